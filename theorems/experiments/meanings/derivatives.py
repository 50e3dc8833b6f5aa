"""Differentiability, read from the two one-sided slopes instead of by a search for a derivative."""

from theorems.analysis import notions
from theorems.experiments.meanings.analysis import has_derivative
from verify.experiments.numbers import rationals
from verify.experiments.piecewise import RealFunction, tabulate
from verify.experiments.registry import meaning
from verify.experiments.sweep import Unsweepable
from verify.experiments.truth import CERTAIN, SAMPLED, Grade, at_most

_SAMPLES = rationals("-3 -1 -1/2 0 1/2 1 2")


@meaning(notions.everywhere_differentiable, costly=True)
def everywhere_differentiable(g: RealFunction) -> Grade:
    try:
        points, confidence = list(tabulate(g).breaks), CERTAIN
    except Unsweepable:
        points, confidence = list(_SAMPLES), SAMPLED
    grades = (CERTAIN if has_derivative(g, t).members else -CERTAIN for t in points)
    return at_most(confidence, min(grades, default=CERTAIN))
