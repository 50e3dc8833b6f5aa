"""Losses for each label, as the `Problem` of predicting the likeliest."""

from collections.abc import Sequence

from verify.problem import Problem
from verify.trusted.expr import Expr, all_of, num, var


def classification(
    names: Sequence[str], losses: Sequence[Expr], constraints: Sequence[Expr] = ()
) -> Problem:
    """The rule is the argmax, or the sign of a single score, however it breaks ties."""
    scores, labels = list(map(var, names)), range(len(losses))
    rule = [all_of(*(own >= other for other in scores if other != own)) for own in scores]
    return Problem(
        tuple(names),
        tuple(losses),
        tuple(tuple(num(int(k != y)) for y in labels) for k in labels),
        tuple(constraints),
        rule=tuple(rule) if scores[1:] else (scores[0] <= 0, scores[0] >= 0),
        breaks_ties_anyhow=True,
    )
