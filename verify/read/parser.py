"""Read a formula as people type it. The text is parsed, and never evaluated.

It is cut into tokens (`tokens`), LaTeX is made plain (`latex`), set phrases are rewritten
(`phrases`), names get their roles (`roles`), what has two readings is refused (`ambiguity`), and
one grammar builds the formula (`grammar`).
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from lark.exceptions import UnexpectedToken

from verify.read.ambiguity import refuse_ambiguity, refuse_run_together, with_plus_parts
from verify.read.grammar import build
from verify.read.indices import Y, entry, index_of, is_vector, named_apart
from verify.read.latex import from_latex, is_latex
from verify.read.limits import MAX_DEPTH, MAX_LENGTH, MOST_EXTRA_SCORES, within_limits
from verify.read.margins import in_margin, margin_name
from verify.read.names import quoted, refuse_two_spellings, shortened
from verify.read.phrases import rephrased
from verify.read.roles import RANGE_HINT, with_roles
from verify.read.setting import SCORE, Setting
from verify.read.tokens import Misread, lex
from verify.trusted.errors import InputError
from verify.trusted.expr import REDUCTIONS, Expr, rational_value, var

_HINTS = {
    **dict.fromkeys("'\"“”‘’`", ": leave the quotation marks out"),
    ",": ": join conditions with `and`, and write decimals with a point",
    "∈": f": {RANGE_HINT}",
    "⁻": ": write a negative part as max(0, -x) or min(0, x)",
}


class Parsed(NamedTuple):
    formula: Expr
    arguments: tuple[str, ...]
    """The names in a heading such as `phi(x) =`."""


def parse(text: str, setting: Setting) -> Parsed:
    if len(text) > MAX_LENGTH:
        raise InputError(f"the formula is too long: the limit is {MAX_LENGTH:,} characters")
    if not text.strip():
        raise InputError("the formula is empty")
    if subscript := re.search(r"(?<![^\W\d])(?<![₀-₉])[₀-₉]", text):
        raise _pointed(text, "a subscript must follow a name", subscript.start())
    # Python makes a form feed and `rac` of "\\frac".
    if escape := re.search(r"[\a\b]|\f(?=rac)|\t(?=ext|frac|anh|imes|heta|au)|\r(?=ight)", text):
        raise _pointed(text, "a backslash was lost: put LaTeX in a raw string", escape.start())
    try:
        return _parse(text, setting)
    except Misread as fault:
        raise _pointed(text, str(fault), fault.position) from None
    except UnexpectedToken as fault:
        token = fault.token
        if token.type == "$END":
            raise _pointed(text, "the formula ends too early", len(text.rstrip())) from None
        message = f"unexpected {quoted(token)}{_HINTS.get(token.value, '')}"
        if token.type == "COMMAND":
            message = f"the LaTeX command {quoted(token)} is not understood"
        raise _pointed(text, message, token.start_pos) from None
    except RecursionError:
        raise InputError(f"the formula is more than {MAX_DEPTH} operations deep") from None
    except InputError as fault:
        raise InputError(re.sub("`([^`]*)`", lambda found: quoted(found[1]), str(fault))) from None


def _parse(text: str, setting: Setting) -> Parsed:
    tokens = lex(text)
    if latex := is_latex(tokens):
        tokens = from_latex(tokens, {*setting.parameters, *setting.constants})
    tokens, arguments = rephrased(tokens, setting)
    tokens = with_roles(with_plus_parts(tokens), setting, latex)
    refuse_ambiguity(tokens, setting.parameters)
    formula = within_limits(build(tokens, setting))
    if setting.kind != "multiclass":
        refuse_run_together({*formula.variables, *setting.parameters})
    return Parsed(formula, arguments)


def _pointed(text: str, message: str, position: int) -> InputError:
    start = max(0, position - 60)
    excerpt = "".join(c if c.isprintable() else " " for c in text[start : position + 30])
    return InputError(
        f"{message} (column {position + 1})\n  {excerpt}\n  {' ' * (position - start)}^"
    )


def as_term(formula: Expr) -> Expr:
    return _without_scores(with_value(formula))


def with_value(formula: Expr) -> Expr:
    if formula.is_condition:
        raise InputError(f"{quoted(formula)} is a condition, but a formula with a value is needed")
    return formula


def as_condition(formula: Expr) -> Expr:
    if not formula.is_condition:
        raise InputError(f"{quoted(formula)} compares nothing: use <, <=, >, >=, == or !=")
    return _without_scores(formula)


def as_loss(formula: Expr, parameters: Collection[str] = ()) -> Expr:
    refuse_two_spellings({*formula.variables, *parameters})
    names = sorted(as_term(formula).variables.difference(parameters))
    if len(names) > 1:
        raise InputError(
            "a binary loss has one variable, the margin, which could be"
            f" {shortened(' or '.join(names))}: write y*f(x) or one name for it, and give each"
            " parameter a value, or a range with --where"
        )
    return formula


def _without_scores(formula: Expr) -> Expr:
    for node in formula.walk():
        if node.op == "score" or node.op in REDUCTIONS:
            raise InputError(
                f"{quoted(node)} belongs in a multiclass loss: use the multiclass command"
            )
    return formula


def parse_term(text: str) -> Expr:
    """A real-valued formula in any variables."""
    return as_term(parse(text, Setting()).formula)


def parse_loss(text: str, parameters: Collection[str] = ()) -> Expr:
    """A formula in the parameters and the margin, which keeps the name it was typed with."""
    formula = parse(text, Setting("binary", parameters)).formula
    if SCORE in formula.variables:
        if (loss := in_margin(formula)) is None:
            raise InputError("a margin loss has y and f(x) only in the product y*f(x)")
        formula = loss.substitute({SCORE: var(margin_name({*loss.variables, *parameters}))})
    return as_loss(formula, parameters)


def parse_condition(text: str, variables: Collection[str] = ()) -> Expr:
    """A statement or a condition. A chain such as `0 < t < 1` becomes a conjunction.

    A name that is one of `variables` in another spelling is given theirs.
    """
    return as_condition(parse(text, Setting(parameters=variables)).formula)


def parse_number(text: str) -> Fraction:
    """An exact rational, such as `3/4`, `0.1` or `1 - 10**-9`."""
    value = rational_value(parse(text, Setting()).formula)
    if value is None:
        raise InputError(f"{quoted(text)} is not an exact rational number, such as 3/4 or 0.1")
    return value


def parse_multiclass(
    text: str,
    classes: int | None = None,
    parameters: Collection[str] = (),
    constants: Mapping[str, tuple[Expr, ...]] | None = None,
    probability: bool = False,
) -> Expr:
    """The loss for the true label y. Given `classes`, the name K stands for that number."""
    setting = Setting("multiclass", parameters, classes, constants or {}, probability)
    formula = parse(text, setting).formula
    fixed = [index_of(node) for node in formula.walk() if node.op == "score"]
    past = [k if base else k - (classes or k) for base, k in fixed if base in ("", "K")]
    if 0 < max(past, default=0) <= MOST_EXTRA_SCORES:
        # A score for rejecting is an entry of f, so softmax(f) is read again, with it.
        formula = parse(text, replace(setting, extra_scores=max(past))).formula
    if probability and is_vector(formula) and not re.search(r"[_\[]", text):
        formula = entry(formula, Y)
    return as_multiclass(formula, classes, parameters)


def as_multiclass(formula: Expr, classes: int | None, parameters: Collection[str]) -> Expr:
    if clash := {"f", "y"}.intersection(parameters):
        raise InputError(f"`{min(clash)}` cannot be a parameter of a multiclass loss")
    refuse_two_spellings({*formula.variables, *parameters})
    formula = within_limits(named_apart(with_value(formula), parameters))
    return formula if classes is None else formula.substitute({"K": classes})
