"""Terms as LaTeX that GitHub renders, broken into lines that fit a page."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from verify.kernel.printing import open_binder, subterms
from verify.kernel.terms import BINDERS, BOOL, REAL, Sort, Term, variable
from verify.report.symbols import name, words
from verify.tactics.language import DEFINITIONS, Definition, all_of

# How tightly a printed form binds. An operand that binds less than its place needs is bracketed.
_BINDER, _IFF, _IMPLIES, _OR, _AND, _NOT, _RELATION, _OPEN_ENDED = range(8)
_SUM, _NEGATIVE, _PRODUCT, _FRACTION, _POWER, _ATOM = range(8, 14)

_RELATIONS = {"<": r"\lt", "<=": r"\le", ">": r"\gt", ">=": r"\ge", "=": "="}
_QUANTIFIERS = {"forall": r"\forall", "exists": r"\exists"}
_PLACEHOLDER = re.compile(r"#(?:(\d)|\{(\d+)(?:\.(var|body))?\})")
_OPENS = re.compile(r"(^|[(\[{,;:]|\\mid|\\l[vV]ert|\\langle)(\s|\\[,;! ])*$")
_CLOSES = re.compile(r"(\s|\\[,;! ])*($|[)\]},;:]|\\(right|[bB]igr|mid|r[vV]ert|rangle|\}))")
_BIG_OPERATOR = re.compile(r"\\(inf|sup|sum|prod|lim|int|min|max|arg)")
WIDTH = 74
_LONGEST_UNFOLDED = 26

Row = tuple[int, str]  # an indentation, and LaTeX


def formula(term: Term, tightness: int = _BINDER) -> str:
    """A term on one line."""
    printed, binds = _print(term)
    return printed if binds >= tightness else _bracket(printed)


def rows(term: Term, tightness: int = _BINDER, room: int = WIDTH) -> list[Row]:
    """A term on as many lines as it needs, broken at its outermost operators."""
    printed, binds = _print(term)
    pieces = _pieces(term) if width(printed) > room else None
    if pieces is None:
        return [(0, printed if binds >= tightness else _bracket(printed))]
    lines: list[Row] = []
    for sign, operand, needs in pieces[0]:
        broken = rows(operand, needs, room - 5)
        lead = f"{sign} {broken[0][1]}"
        if lines and binds == _SUM and width(lines[-1][1] + lead) < room and not broken[1:]:
            lines[-1] = lines[-1][0], f"{lines[-1][1]} {lead}"
            continue
        if width(lead) > room and width(sign) > 6:
            lines += [(0, sign), *((depth + 1, text) for depth, text in broken)]
            continue
        lines.append((0, f"{{}}{lead}" if sign else broken[0][1]))
        lines += [(depth + 1, text) for depth, text in broken[1:]]
    if binds < tightness:
        lines[0] = lines[0][0], rf"\Bigl({lines[0][1]}"
        lines[-1] = lines[-1][0], rf"{lines[-1][1]}\Bigr)"
    return lines


def statement(variables: Sequence[Term], hypotheses: Sequence[Term], conclusion: Term) -> str:
    """A display that reads: for all these, if these, then that."""
    labelled = [("for all", [(0, _declare(variables))])] if variables else []
    given: list[Row] = []
    for hypothesis in hypotheses:
        broken = rows(hypothesis, _RELATION if len(hypotheses) > 1 else _BINDER)
        if (
            given
            and not broken[1:]
            and not given[-1][0]
            and width(given[-1][1] + broken[0][1]) < 60
        ):
            given[-1] = 0, rf"{given[-1][1]},\quad {broken[0][1]}"
        else:
            given[-1:] = [(depth, f"{text},") for depth, text in given[-1:]]
            given += broken
    labelled += [("if", given)] if given else []
    labelled.append(("then" if given else "", rows(conclusion)))
    return _aligned(labelled)


def definition(constant: Term) -> str:
    """A constant at its parameters and, unless it is primitive, what that stands for."""
    known, body = DEFINITIONS.get(constant), constant.data[2]
    parameters = known.parameters if known else ()
    head = _named(constant, parameters)[0]
    if body is None:
        return head
    sign = r"\iff" if body(*parameters).sort == BOOL else ":="
    (_, first), *rest = rows(body(*parameters))
    if not rest and width(head + first) < WIDTH:
        return rf"{head} \;{sign}\; {first}"
    lines = [(0, rf"{head} \;{sign}"), (1, first), *((depth + 1, text) for depth, text in rest)]
    return _aligned([("", lines)])


def width(latex: str) -> int:
    """Roughly how many characters wide this will be."""
    unseen = r"\\(left|right|[bB]ig[lr]?|math[a-z]+|text|t?frac|(begin|end)\{\w+\})|[{}^_ ]"
    lines = re.sub(unseen, "", re.sub(r"\\(implies|iff)", "xxxxx", latex)).split(r"\\")
    spaced = r"\\(le|lt|ge|gt|ne|land|lor|quad|to|mapsto|in[f]?|sup|max|min)\b|[=+-]"
    return max(len(re.sub(r"\\[a-zA-Z]+|\\.", "x", re.sub(spaced, "xxx", line))) for line in lines)


def _aligned(labelled: Sequence[tuple[str, Sequence[Row]]]) -> str:
    lines = [
        (rf"\text{{{label}}}\quad " if label and not number else "")
        + "& "
        + r"\quad " * depth
        + text
        for label, broken in labelled
        for number, (depth, text) in enumerate(broken)
    ]
    if len(lines) == 1:
        return lines[0].removeprefix("& ")
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"


def _bracket(latex: str) -> str:
    return rf"\left({latex}\right)"


def _sort(sort: Sort, nested: bool = False) -> str:
    if sort.parts:
        arrow = rf"{_sort(sort.parts[0], True)} \to {_sort(sort.parts[1])}"
        return f"({arrow})" if nested else arrow
    return r"\mathbb{R}" if sort == REAL else words(sort.name, r"\mathsf")


def _declare(variables: Sequence[Term], show_real: bool = True) -> str:
    groups = []
    for sort, members in groupby(variables, key=lambda var: var.sort):
        names = ", ".join(name(var.data[0]) for var in members)
        sign = r"\colon" if sort.parts else r"\in"
        groups.append(rf"{names} {sign} {_sort(sort)}" if show_real or sort != REAL else names)
    return r",\;\; ".join(groups)


def _chain(terms: Sequence[Term]) -> bool:
    """Whether these are a ≤ b and b < c, to be printed as one."""
    rising = all(term.op in ("<", "<=") for term in terms)
    return rising and all(a.args[1] == b.args[0] for a, b in pairwise(terms))


def _restricted(quantifier: str, bound: list[Term], body: Term) -> tuple[str, Term]:
    """What to write after a quantifier, and what is left: ∀ε > 0. p for ∀ε. ε > 0 → p."""
    if len(bound) == 1 and body.op == ("implies" if quantifier == "forall" else "and"):
        guard, *rest = body.args
        subject, *others = guard.args[guard.op == "apply" :] or [guard]
        printed = formula(guard)
        simple = guard.op in _RELATIONS or printed.startswith(rf"{{{formula(bound[0])}}} \in ")
        alone = not any(bound[0].data in other.free for other in others)
        if simple and subject == bound[0] and alone and bound[0].sort == REAL:
            return printed, all_of(*rest)
    return _declare(bound, show_real=False), body


def _pieces(term: Term) -> tuple[list[tuple[str, Term, int]], int] | None:
    """The operands of an infix form, each with the sign before it and the tightness it needs."""
    op, args = term.op, term.args
    if op in _QUANTIFIERS:
        bound = []
        while term.op == op:
            var, term = open_binder(term)
            bound.append(var)
        declared, term = _restricted(op, bound, term)
        return [(rf"{_QUANTIFIERS[op]} {declared}.\;", term, _BINDER)], _BINDER
    if op == "and" and _chain(args):
        links = [(_RELATIONS[link.op], link.args[1], _OPEN_ENDED) for link in args]
        return [("", args[0].args[0], _OPEN_ENDED), *links], _RELATION
    if op in ("and", "or"):
        sign, binds = (r"\;\land\;", _AND) if op == "and" else (r"\;\lor\;", _OR)
        return [(sign if n else "", arg, _NOT) for n, arg in enumerate(args)], binds
    if op == "implies":
        return [("", args[0], _OR), (r"\implies", args[1], _OR)], _IMPLIES
    if op == "=" and args[0].sort == BOOL:
        return [("", args[0], _OR), (r"\iff", args[1], _OR)], _IFF
    if op in _RELATIONS:
        return [("", args[0], _OPEN_ENDED), (_RELATIONS[op], args[1], _OPEN_ENDED)], _RELATION
    if op == "not" and args[0].op == "=" and args[0].args[0].sort != BOOL:
        left, right = args[0].args
        return [("", left, _OPEN_ENDED), (r"\ne", right, _OPEN_ENDED)], _RELATION
    if op in ("+", "-"):
        summands = []
        while term.op in ("+", "-"):
            summands.append((term.op, term.args[1], _PRODUCT))
            term = term.args[0]
        return [("", term, _SUM), *reversed(summands)], _SUM
    return None


def _print(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    if pieces := _pieces(term):
        parts = (f"{sign} {formula(operand, needs)}" for sign, operand, needs in pieces[0])
        return " ".join(parts).strip(), pieces[1]
    if op == "number":
        size = abs(term.data)
        whole = size.denominator == 1
        digits = str(size) if whole else rf"\tfrac{{{size.numerator}}}{{{size.denominator}}}"
        return (
            (f"-{digits}", _NEGATIVE) if term.data < 0 else (digits, _ATOM if whole else _FRACTION)
        )
    if op == "variable":
        return name(term.data[0]), _ATOM
    if op in ("constant", "apply"):
        return _application(*(args or [term]))
    if op in BINDERS:
        var, body = open_binder(term)
        if op == "lambda":
            return rf"{formula(var)} \mapsto {formula(body)}", _BINDER
        return rf"\text{{some }} {formula(var)} \text{{ with }} {formula(body)}", _BINDER
    if op == "*":
        return _product(*args)
    if op == "/":
        return rf"\frac{{{formula(args[0])}}}{{{formula(args[1])}}}", _FRACTION
    if op == "^":
        return f"{{{formula(args[0], _ATOM)}}}^{{{term.data}}}", _POWER
    if op == "neg":
        return f"-{formula(args[0], _PRODUCT)}", _NEGATIVE
    if op == "not":
        return rf"\lnot {formula(args[0], _ATOM)}", _NOT
    if op == "abs":
        return rf"\left\lvert {formula(args[0])} \right\rvert", _ATOM
    if op == "if":
        return _cases(term)
    if op in ("max", "min"):
        return rf"\{op}{_arguments(args)}", _ATOM
    return words(op), _ATOM


def _product(left: Term, right: Term) -> tuple[str, int]:
    first, binds = _print(left)
    first = first if binds >= _NEGATIVE else _bracket(first)
    second = formula(right, _PRODUCT)
    # Side by side, 2·3 would read as 23, and f(x)·(y) as an application.
    misleading = re.match(r"\{*(\d|\\t?frac)", second) or (
        second.lstrip("{").startswith(r"\left(") and left.op not in ("number", "+", "-")
    )
    sign = r" \cdot " if misleading else r"\,"
    return f"{first}{sign}{second}", _NEGATIVE if binds == _NEGATIVE else _PRODUCT


def _cases(term: Term) -> tuple[str, int]:
    condition, *values = term.args
    if [value.op == "number" and str(value.data) for value in values] == ["1", "0"]:
        return rf"\mathbf{{1}}\left[{formula(condition)}\right]", _ATOM
    lines: list[str] = []
    while term.op == "if":
        condition, value, term = term.args
        lines.append(
            rf"{formula(value)} & \text{{{'else ' if lines else ''}if }} {formula(condition)}"
        )
    lines.append(rf"{formula(term)} & \text{{otherwise}}")
    return r"\begin{cases} " + r" \\ ".join(lines) + r" \end{cases}", _OPEN_ENDED


def _arguments(args: Sequence[Term]) -> str:
    listed = ", ".join(map(formula, args))
    tall = r"\frac" in listed or r"\begin" in listed
    return rf"\mathopen{{}}{_bracket(listed)}" if tall else f"({listed})"


def _application(head: Term, *args: Term) -> tuple[str, int]:
    """A short abbreviation with no notation of its own reads better as what it stands for."""
    known = DEFINITIONS.get(head)
    if known and known.transparent and known.tex is None and len(args) == len(known.parameters):
        unfolded = _print(head.data[2](*args))
        if width(unfolded[0]) <= _LONGEST_UNFOLDED:
            return unfolded
    return _named(head, args)


def _named(head: Term, args: Sequence[Term]) -> tuple[str, int]:
    known = DEFINITIONS.get(head)
    if known is None or known.tex is None:
        printed = (
            name(head.data[0], upright=True) if head.op == "constant" else formula(head, _ATOM)
        )
        return printed + (_arguments(args) if args else ""), _ATOM
    count = len(known.parameters)
    if len(args) < count:
        var, body = _opened(head(*args), known.parameters[len(args)].data[0])
        return rf"{formula(var)} \mapsto {formula(body)}", _BINDER
    printed, binds = _fill(known, known.tex, args[:count])
    if args[count:]:
        return (printed if binds == _ATOM else _bracket(printed)) + _arguments(args[count:]), _ATOM
    return printed, binds


def _opened(function: Term, hint: str) -> tuple[Term, Term]:
    """A function as a variable and its value there."""
    if function.op == "lambda":
        return open_binder(function)
    taken = {t.data[0] for t in subterms(function) if t.op in ("variable", "constant")}
    while hint in taken:
        hint += "'"
    var = variable(hint, function.sort.parts[0])
    return var, function(var)


def _fill(known: Definition, template: str, args: Sequence[Term]) -> tuple[str, int]:
    """Put arguments into a template, bracketing those that it does not itself enclose."""
    outside = _PLACEHOLDER.sub("x", template)
    while (shorter := re.sub(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}", "", outside)) != outside:
        outside = shorter
    binds = _binding(outside, known.constant(*args).sort)
    if named := [m for m in _PLACEHOLDER.finditer(template) if m[3]]:
        # All the functions that a template opens share one variable, free in none of them.
        opened = [args[int(match[2]) - 1] for match in named]
        first = next((term for term in opened if term.op == "lambda"), opened[0])
        hint = _opened(first, "t" if first.sort.parts[0] == REAL else "x")[0].data[0]
        taken = {t.data[0] for a in args for t in subterms(a) if t.op in ("variable", "constant")}
        while hint in taken:
            hint += "'"

    def put(match: re.Match[str]) -> str:
        term = args[int(match[1] or match[2]) - 1]
        if match[3]:
            var = variable(hint, term.sort.parts[0])
            term = var if match[3] == "var" else term(var)
            if term.op == "true":  # No condition on the variable: say where it ranges.
                return _declare([var])
        before, after = template[: match.start()], template[match.end() :]
        if before and after and _OPENS.search(before) and _CLOSES.match(after):
            return formula(term)
        if after.startswith(("^", "_", "(", "'", r"\left(")) or before.endswith(("^", "_")):
            return f"{{{formula(term, _ATOM)}}}"
        loosest = _SUM if binds <= _RELATION and not re.search(r"[+-]", outside) else _PRODUCT
        return f"{{{formula(term, loosest if binds <= _SUM else _POWER)}}}"

    # GitHub refuses \operatorname, and reads a bare < or | as markup.
    filled = _PLACEHOLDER.sub(put, template).replace(r"\operatorname*", r"\operatorname")
    filled = re.sub(r"\\operatorname(\{[^{}]*\})", r"\\mathop{\\mathrm\1}", filled)
    filled = filled.replace(r"\|", r"\Vert ").replace("|", r"\vert ")
    return filled.replace("<", r"\lt ").replace(">", r"\gt "), binds


def _binding(outside: str, sort: Sort) -> int:
    """How tightly a template binds, judged by what stands outside its brackets."""
    if sort == BOOL:
        return _BINDER if re.search(r"\\(forall|exists|land|lor|implies)", outside) else _RELATION
    if _BIG_OPERATOR.search(outside) and outside.rstrip().endswith("x"):
        return _OPEN_ENDED
    if re.search(r"(?<![_^])[+-]|\\(cup|cap|circ|setminus)\b", outside):
        return _SUM
    if re.search(r"x\s*(/|\\cdot|\\,)?\s*x|[\s,]x\s*$", outside):
        return _PRODUCT
    if outside.endswith("^") or outside.endswith("^x"):
        return _POWER
    return _FRACTION if "frac" in outside else _ATOM
