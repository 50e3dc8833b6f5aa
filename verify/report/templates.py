"""What a definition's `tex` template implies: how tightly it binds, and what its arguments must."""

import re
from dataclasses import dataclass
from functools import cache

# How tightly a printed form binds. An operand that binds less than its place needs is bracketed.
BINDER, IFF, IMPLIES, OR, AND, NOT, RELATION, OPEN_ENDED = range(8)
SUM, NEGATIVE, PRODUCT, FRACTION, POWER, ATOM = range(8, 14)

_PLACEHOLDER = re.compile(r"#(?:(\d)|\{(\d+)(?:\.(var|body|sample))?\})")
_SPACE = r"(?:\s|\\[,;! ])*"
_SIGN = r"=|\\(?:in|lt|gt|leq?|geq?|neq?|subseteq|succ|sim|to|mapsto|leftrightarrow)\b"
_OPENING = r"[(\[{,;:]|\\mid|\\l[vV]ert|\\langle"
_CLOSING = r"[)\]},;:]|\\(?:right\b|[bB]igr|mid|r[vV]ert|rangle|\})"
_OPENS = re.compile(rf"(?:{_OPENING}){_SPACE}$")
_CLOSES = re.compile(rf"{_SPACE}(?:{_CLOSING})")
_APART_BEFORE = re.compile(rf"(?:^|{_OPENING}|{_SIGN}|\\text\{{[^{{}}]* \}}){_SPACE}$")
_APART_AFTER = re.compile(rf"{_SPACE}(?:$|{_CLOSING}|{_SIGN}|\\text\{{[ ,])")
_AROUND_ARGUMENTS = re.compile(
    r"(?<!left)(?<!sqrt)(?<![bB]ig)(?<!igl)"
    r"([(\[]|\\\{)((?:[ ,:]*#(?:\d|\{[\w.]+\}))+ ?)([)\]]|\\\})"
)
_BRACKETED_BASE = re.compile(r"^\((#\d)\)\^")  # A base gets its brackets when it needs them.
_BIG_OPERATOR = re.compile(r"\\(inf|sup|sum|prod|lim|int|min|max|arg)")
_SYMBOL = re.compile(r"((?:\\[a-zA-Z]+|[a-zA-Z])(?:_\d)?)(?:\(|\^\{#\d\}$|$)")


@dataclass(frozen=True)
class Slot:
    """A place for an argument or, of a function, for its `var` or its `body`.

    The aspect `sample` is the value of a function of a sample, at the letters X and Y.
    """

    index: int
    aspect: str | None
    needs: int
    is_base: bool  # A script follows it.


@dataclass(frozen=True)
class Template:
    parts: tuple[str | Slot, ...]
    binds: int
    letter: str  # for its variable, if it sums over one or lets it grow, and nothing else names it


@cache
def grown(tex: str) -> str:
    """The template with brackets that grow with the arguments between them."""
    return _AROUND_ARGUMENTS.sub(r"\\left\1\2\\right\3", _BRACKETED_BASE.sub(r"\1^", tex))


@cache
def parse(tex: str, is_formula: bool) -> Template:
    # GitHub refuses \operatorname, and reads a bare <, > or | as markup.
    tex = re.sub(r"\\operatorname\*?(\{[^{}]*\})", r"\\mathop{\\mathrm\1}", tex)
    tex = tex.replace(r"\|", r"\Vert ").replace("|", r"\vert ")
    tex = tex.replace("<", r"\lt ").replace(">", r"\gt ")
    tex = _BRACKETED_BASE.sub(r"\1^", tex)
    tex = re.sub(r"([_^])(#\d)", r"\1{\2}", tex)
    tex = re.sub(r"(?<![\w}^_])\{(#\d)\}(?=['^_])", r"\1", tex)
    parts: list[str | Slot] = []
    position = 0
    for match in _PLACEHOLDER.finditer(tex):
        before, after = tex[: match.start()], tex[match.end() :]
        is_base = after.startswith(("^", "_", "'"))
        needs = ATOM if is_base else _needs(before, after, match[3] == "body")
        slot = Slot(int(match[1] or match[2]) - 1, match[3], needs, is_base)
        parts += [tex[position : match.start()], slot]
        position = match.end()
    letter = "k" if r"\sum" in tex else "n" if r"\to \infty" in tex else ""
    return Template((*parts, tex[position:]), _binding(tex, is_formula), letter)


def _needs(before: str, after: str, is_body: bool) -> int:
    if _OPENS.search(before) and _CLOSES.match(after):
        return BINDER
    apart = _APART_BEFORE.search(before), _APART_AFTER.match(after)
    if all(apart):
        return RELATION if is_body and not before and "text" in after[:7] else SUM
    left = apart[0] or before.rstrip().endswith(("+", "-")) or is_body
    right = apart[1] or after.lstrip().startswith(("+", "-", r"\text{-"))
    return PRODUCT if left and right else ATOM


def _binding(tex: str, is_formula: bool) -> int:
    """Judged by what stands outside its brackets."""
    outside = _PLACEHOLDER.sub("x", tex)
    enclosed = r"\([^()]*\)|\[[^\[\]]*\]|\\?\{[^{}]*\}|\\l(angle|[vV]ert)\b.*?\\r\1"
    while (shorter := re.sub(enclosed, "", outside)) != outside:
        outside = shorter
    if is_formula:
        connects = re.search(r"\\(forall|exists|land|lor|implies|iff|wedge|vee)", outside)
        return BINDER if connects or re.match(r"#\{\d+\.body", tex) else RELATION
    if _BIG_OPERATOR.search(outside) and re.search(r"(?<![a-z])x\s*$", outside):
        return OPEN_ENDED
    if re.search(r"(?<![_^])[+-]|\\(cup|cap|circ|setminus|pm|bmod)\b|/", outside):
        return SUM
    if re.search(r"(?<![a-z])x\s*(\\cdot|\\times|\\,)?\s*x|[\s,\d]x\s*$", outside):
        return PRODUCT
    if outside.endswith(("^", "^x")) and not tex.endswith(")"):
        return POWER
    return FRACTION if "frac" in outside else ATOM


@cache
def unapplied(tex: str, given: int, count: int, is_formula: bool) -> str | None:
    """A template for the function or set that is left when only `given` arguments are there."""
    missing = [f"#{number}" for number in range(given + 1, count + 1)]
    applied = f"({', '.join(missing)})"
    if is_formula:
        member = rf"{missing[0]} \in "
        is_set = len(missing) == 1 and tex.startswith(member) and r"\text" not in tex
        rest = tex.removeprefix(member) if is_set else tex
    elif tex.endswith(applied):
        rest = tex.removesuffix(applied) if _binding(tex, False) == ATOM else tex
    else:
        rest = re.sub(rf", #{count}\)$", r", \\cdot)", tex) if _binding(tex, False) == ATOM else tex
    return rest if rest != tex and max(slots(rest), default=-1) < given else None


@cache
def negated(tex: str) -> str | None:
    """A template for the opposite, where it can be said plainly."""
    if re.match(r"#\d \\text\{ is ", tex) and not re.search(r"\\text\{[^}]*(,| and | or )", tex):
        return tex.replace(" is ", " is not ", 1)
    if re.match(r"#\d \\in ", tex) and not re.search(r"\\(text|land|lor|implies)", tex):
        return tex.replace(r"\in ", r"\notin ", 1)
    return None


@cache
def symbol(tex: str) -> str | None:
    """The letter that the template uses just as a variable could be used: γ in γ(φ), e in eˣ."""
    match = _SYMBOL.match(tex)
    return match[1] if match else None


@cache
def slots(tex: str) -> frozenset[int]:
    """The arguments that it shows, counted from 0."""
    return frozenset(int(match[1] or match[2]) - 1 for match in _PLACEHOLDER.finditer(tex))
