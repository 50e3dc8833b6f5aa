"""The two-point feature on which a linear predictor is fooled."""

from theorems.foundations import x1, x2
from theorems.linear.construction import X
from theorems.symbols import c, n
from verify.experiments.construction import ValueBuilder
from verify.experiments.numbers import ONE, rationals
from verify.experiments.registry import scene
from verify.experiments.values import Table


@scene
def near_and_far(builder: ValueBuilder) -> None:
    if builder.mentions(X) and builder.mentions(c) and builder.mentions(n):
        distance = builder.pick(rationals("1 10 1/2 1000"))
        builder.assign(c, distance)
        builder.assign(n, builder.pick(rationals("2 10 7/2")))
        builder.assign(X, Table((ONE, -distance, builder.pick((ONE, -distance)))))
        builder.assign(x1, 0)
        builder.assign(x2, 1)
