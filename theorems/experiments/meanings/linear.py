"""The two-point feature on which a linear predictor is fooled."""

from theorems.foundations import x1, x2
from theorems.linear.construction import X
from theorems.symbols import c, n
from verify.experiments.draft import Draft
from verify.experiments.numbers import ONE, rationals
from verify.experiments.registry import scene
from verify.experiments.values import Table


@scene
def near_and_far(draft: Draft) -> None:
    if draft.mentions(X) and draft.mentions(c) and draft.mentions(n):
        distance = draft.pick(rationals("1 10 1/2 1000"))
        draft.assign(c, distance)
        draft.assign(n, draft.pick(rationals("2 10 7/2")))
        draft.assign(X, Table((ONE, -distance, draft.pick((ONE, -distance)))))
        draft.assign(x1, 0)
        draft.assign(x2, 1)
