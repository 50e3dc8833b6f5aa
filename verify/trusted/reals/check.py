"""The checker for real inequalities. It knows nothing of how a proof or a witness was found."""

from collections.abc import Mapping, Sequence

from verify.trusted.errors import Rejected
from verify.trusted.expr import RELATIONS, Expr, all_of, from_json, legible
from verify.trusted.reals.constants import constant_form
from verify.trusted.reals.elementary import Evaluation, Undefined, constant_signs
from verify.trusted.reals.forms import Form
from verify.trusted.reals.intervals import certain_truth, enclose
from verify.trusted.reals.proofs import decode
from verify.trusted.reals.region import Region
from verify.trusted.reals.rules import RULES, Goal, Statement
from verify.trusted.schema import call, reading
from verify.trusted.shown import Shown

_PRECISIONS = (128, 1024)


def implication(statement: Expr, conditions: Sequence[Expr]) -> Expr:
    return ~all_of(*conditions) | statement if conditions else statement


def check_proof(statement: Expr, conditions: Sequence[Expr], proof: object) -> None:
    """Accept a proof that the statement holds under the conditions, or raise Rejected.

    What is proved: at every real point, the conditions, read from the left, are defined until
    one is false, and if all are true then the statement is defined and true.
    """
    with reading("proof"):
        goals: list[Goal] = [Statement(Region(), implication(statement, conditions))]
        for rule, arguments in decode(proof):
            goals += reversed(RULES[rule](goals.pop(), **arguments))
    if goals:
        raise Rejected("the proof leaves a goal open")


def undefined_part(condition: Expr, point: Mapping[str, Expr]) -> Expr | None:
    """The subformula that makes a condition undefined at an exact point, if one does."""
    outcome = _evaluate(condition, point)
    return outcome if isinstance(outcome, Expr) else None


def truth_at(condition: Expr, point: Mapping[str, Expr]) -> bool | None:
    """The truth value at an exact point, None if undefined there. Rejected if it cannot tell."""
    outcome = _evaluate(condition, point)
    return None if isinstance(outcome, Expr) else outcome


def _evaluate(condition: Expr, point: Mapping[str, Expr]) -> bool | Expr:
    if missing := condition.variables - point.keys():
        raise Rejected(f"the point gives no value to {min(missing)}")
    values = {name: constant_form(value) for name, value in point.items()}
    try:
        return _AtPoint(values).truth(condition)
    except Undefined as fault:
        return fault.term


class _AtPoint(Evaluation):
    """Enclosures are tried first, as exact arithmetic cannot raise to a power such as 10**12."""

    def __init__(self, values: Mapping[str, Form]) -> None:
        super().__init__(constant_signs, values)

    def truth(self, node: Expr) -> bool:
        for bits in _PRECISIONS if node.op in RELATIONS else ():
            box = {name: enclose(self._values[name].expr, {}, bits) for name in node.variables}
            if (truth := certain_truth(node, box, bits)) is not None:
                return truth
        return super().truth(node)


def replay(body: object) -> list[Shown]:
    """Check the body of an `inequality` certificate, and return what it shows."""
    with reading("certificate"):
        return [call(_examine, body)]


def _examine(
    statement: Expr,
    conditions: tuple[Expr, ...],
    proof: object = None,
    witness: dict[str, object] | None = None,
) -> Shown:
    formula = legible(implication(statement, conditions))
    claim = f"{statement}" + (f", where {all_of(*conditions)}" if conditions else "")
    if witness is None:
        check_proof(statement, conditions, proof)
        return Shown(f"proved: {claim}", claim, 1, 1)
    point = {name: from_json(value) for name, value in witness.items()}
    if point.keys() != formula.variables or truth_at(formula, point) is not False:
        raise Rejected("the witness is not a counterexample")
    at = ", ".join(f"{name} = {value}" for name, value in sorted(point.items()))
    return Shown(f"refuted: {claim}" + (f"; false at {at}" if at else ""), claim, 0, 0)
