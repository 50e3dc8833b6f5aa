"""Other units for the scores and for the loss, in which its constants are rational.

Neither unit bears on calibration. So a hinge with the margin sqrt(2), or divided by log(2), is
decided like any other piecewise-linear loss.
"""

from dataclasses import dataclass, replace

from verify.trusted.errors import Rejected
from verify.trusted.expr import CONNECTIVES, ONE, REDUCTIONS, RELATIONS, Expr, rational_value
from verify.trusted.multiclass.relaxation import is_piecewise_linear
from verify.trusted.multiclass.surrogate import Surrogate

_HOMOGENEOUS = ("add", "sub", "neg", "abs", "max", "min", *REDUCTIONS, *RELATIONS)
_MOST_CONSTANTS = 4


@dataclass(frozen=True)
class Rescaled:
    """The typed loss at `score_unit * f` is `loss_unit` times this surrogate's at f."""

    surrogate: Surrogate
    score_unit: Expr = ONE
    loss_unit: Expr = ONE


def rescaled(surrogate: Surrogate) -> Rescaled:
    """Positive units in which the loss is piecewise linear and rational, or else the units 1."""
    constants = [
        n for n in surrogate.formula.walk() if _is_constant(n) and rational_value(n) is None
    ]
    if is_piecewise_linear(surrogate.losses[0]) or not constants:
        return Rescaled(surrogate)
    for unit in (ONE, *(u for c in constants[-_MOST_CONSTANTS:] for u in (c, 1 / c))):
        try:
            score_unit, _ = _split_constant(unit)
            loss_unit, formula = _split(surrogate.formula, score_unit)
        except Rejected:
            continue
        if is_piecewise_linear((found := replace(surrogate, formula=formula)).losses[0]):
            return Rescaled(found, score_unit, loss_unit)
    return Rescaled(surrogate)


def _is_constant(node: Expr) -> bool:
    return not any(part.is_condition or part.op in ("score", *REDUCTIONS) for part in node.walk())


def _split_constant(constant: Expr) -> tuple[Expr, Expr]:
    from verify.trusted.reals.constants import sign

    direction = sign(constant)
    return direction * constant if direction else ONE, ONE * direction


def _split(node: Expr, score_unit: Expr) -> tuple[Expr, Expr]:
    """A positive constant and a rational formula whose product is the node, in the new scores."""
    from verify.trusted.reals.constants import simplify

    if node.op == "score":
        return score_unit, node
    if _is_constant(node):
        return _split_constant(node)
    parts = [_split(argument, score_unit) for argument in node.args]
    if node.op in ("mul", "div", *CONNECTIVES):
        units, formulas = ([part[k] for part in parts] for k in (0, 1))
        return ONE if node.is_condition else node.with_args(*units), node.with_args(*formulas)
    if node.op not in (*_HOMOGENEOUS, "piecewise"):
        raise Rejected(f"{node} is not piecewise linear")
    # A zero, like a condition, suits any unit.
    free = [formula.is_condition or rational_value(formula) == 0 for _, formula in parts]
    common = next((unit for (unit, _), skip in zip(parts, free, strict=True) if not skip), ONE)
    formulas = []
    for (unit, formula), skip in zip(parts, free, strict=True):
        ratio = 1 if skip else rational_value(simplify(unit / common))
        if ratio is None:
            raise Rejected(f"the parts of {node} have no common unit")
        formulas.append(formula if ratio == 1 else ratio * formula)
    return common, node.with_args(*formulas)
