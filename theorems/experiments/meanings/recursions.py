"""Notions that are defined by recursion, computed in closed form."""

from math import comb

from theorems.analysis.coin_tosses import toss_mean
from verify.experiments.numbers import ONE, ZERO, Number
from verify.experiments.piecewise import RealFunction
from verify.experiments.registry import meaning
from verify.experiments.truth import Undecided, meter
from verify.experiments.values import rational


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
