"""Notions that are defined by recursion, computed directly."""

from functools import reduce
from math import comb

from flint import fmpq

from theorems.analysis.coin_tosses import toss_mean
from theorems.analysis.recursion import G
from theorems.symbols import a
from verify.experiments.construction import ValueBuilder
from verify.experiments.numbers import ONE, ZERO, Number
from verify.experiments.piecewise import RealFunction
from verify.experiments.registry import generator, meaning
from verify.experiments.truth import Undecided, meter
from verify.experiments.values import rational
from verify.logic import REAL, function

_LONGEST = 10  # a rule may square its argument at each step


@generator(function(REAL, REAL), priority=1)
def unrolled(builder: ValueBuilder) -> RealFunction | None:
    """The sequence that a first term `a` and a rule `G` define: a witness for recursion."""
    if not (builder.mentions(G) and builder.mentions(a)) or builder.name != "g":
        return None
    first, rule = builder.value(a), builder.value(G)
    if first is None or rule is None:
        return None

    def term(n: Number) -> Number:
        if rational(n) > _LONGEST:
            raise Undecided
        return reduce(lambda value, k: rule(fmpq(k))(value), range(int(n.floor())), first)

    return term


@meaning(toss_mean)
def binomial_mean(eta: Number, n: Number, g: RealFunction) -> Number:
    if rational(n) < 0 or n.q != 1:
        raise Undecided
    meter.spend(tosses := int(n))
    heads, tails = [ONE], [ONE]
    for _ in range(tosses):
        heads.append(heads[-1] * eta)
        tails.append(tails[-1] * (1 - eta))
    terms = (comb(tosses, k) * heads[k] * tails[-1 - k] * g(2 * k - n) for k in range(tosses + 1))
    return sum(terms, ZERO)
