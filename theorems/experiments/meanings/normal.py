"""Means under the standard normal law, from its truncated moments."""

from flint import arb

from theorems.analysis.normal import normal_mean
from theorems.experiments.meanings.analysis import is_continuous, only
from verify.experiments.numbers import ZERO, Number
from verify.experiments.piecewise import RealFunction, tabulate
from verify.experiments.registry import meaning
from verify.experiments.sweep import UNIT
from verify.experiments.truth import Undecided
from verify.experiments.values import Collection


def _moment(degree: int, end: Number | None, side: int) -> Number:
    """The mean of t^degree over t ≤ end, where an end of None lies at infinity on this side."""
    if degree == 0:
        return arb(int(side > 0)) if end is None else (-end / arb(2).sqrt()).erfc() / 2
    edge = 0 if end is None else end ** (degree - 1) * arb(-(end**2) / 2).exp()
    lower = (degree - 1) * _moment(degree - 2, end, side) if degree > 1 else 0
    return lower - edge / (2 * arb.pi()).sqrt()


@meaning(normal_mean)
def mean(g: RealFunction) -> Collection:
    table, total = tabulate(g), ZERO
    if not is_continuous(table) or any(piece.bottom is not UNIT for piece in table.pieces):
        raise Undecided
    for low, high, piece, _ in table.intervals():
        for degree, coefficient in enumerate(piece.top.coeffs()):
            total += coefficient * (_moment(degree, high, 1) - _moment(degree, low, -1))
    return only(total)
