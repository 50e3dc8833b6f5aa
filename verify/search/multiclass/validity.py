"""Look for scores at which a loss is negative or undefined, and refuse it if there are any."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from verify.search.multiclass.polyhedral import find_scores
from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import ZERO, Expr, num
from verify.trusted.multiclass.relaxation import is_piecewise_linear
from verify.trusted.multiclass.rescaling import rescaled
from verify.trusted.multiclass.surrogate import Surrogate, Vector, X, show
from verify.trusted.multiclass.terms import tidy

_SCALES = (0.3, 1.0, 3.0, 10.0, 100.0, 1e4)
_MOST_SUSPECTS = 5
_EFFORT = 400


class NegativeLoss(InputError):
    """The checker for symmetric losses does not take it, though it may be bounded below."""


def refuse_negative(surrogate: Surrogate) -> None:
    """For a loss that is defined everywhere. The search is complete if it is piecewise linear."""
    units = rescaled(surrogate)
    loss = units.surrogate.losses[0]
    if (scores := find_scores(units.surrogate, loss < 0)) is None:
        return
    if is_piecewise_linear(loss):
        _refuse_at(surrogate, [tidy(score * units.score_unit) for score in scores])
    refuse_faulty(surrogate)


def refuse_faulty(surrogate: Surrogate) -> None:
    """Try random scores, and then every point of a few lines."""
    from verify.search.reals import decide

    for scores in _suspects(surrogate):
        _refuse_at(surrogate, [num(score) for score in scores])
    classes = surrogate.classes
    for moved in ([0], [1], [0, 1], range(1, classes), range(classes)):
        direction = surrogate.feasible([Fraction(k in moved) for k in range(classes)])
        line = [tidy(step * X) for step in direction]
        with suppress(Rejected):
            decision = decide(surrogate.typed(0, line) >= 0, effort=_EFFORT)
            if decision.witness is not None:
                point = {X.name: ZERO, **decision.witness}
                _refuse_at(surrogate, [tidy(score.substitute(point)) for score in line])


def _suspects(surrogate: Surrogate) -> Iterator[Vector]:
    import numpy as np

    from verify.search.multiclass.numeric import at_scores, cloud, feasible

    scores = np.round(8 * cloud(surrogate, _SCALES, 300)) / 8
    scores = np.concatenate([np.zeros_like(scores[:1]), np.round(scores), scores])
    scores = scores[np.argsort(np.abs(scores).sum(axis=1), kind="stable")]
    values = at_scores(surrogate, surrogate.typed(0), feasible(surrogate, scores))
    for faulty in (values < 0, ~np.isfinite(values)):
        for row in scores[faulty][:_MOST_SUSPECTS]:
            yield surrogate.feasible([Fraction(score) for score in row])


def _refuse_at(surrogate: Surrogate, scores: list[Expr]) -> None:
    from verify.trusted.reals.check import truth_at
    from verify.trusted.reals.constants import simplify

    loss, place = surrogate.typed(0, scores), f"at f = {show(scores)} with y = 1"
    with suppress(Rejected):
        nonnegative = truth_at(loss >= 0, {})
        if nonnegative is None:
            raise InputError(f"the loss {surrogate.formula} is undefined {place}")
        if not nonnegative:
            value = simplify(loss)
            raise NegativeLoss(
                f"the loss {surrogate.formula} is negative {place}: it equals {value}"
            )
