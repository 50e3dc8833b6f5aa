"""Refine the mesh until H, ψ and the inverse of ψ are as tight as promised."""

from bisect import bisect_left
from collections.abc import Iterator
from fractions import Fraction

from flint import fmpq

from verify.search.losses.refine import Finding, Refiner
from verify.trusted.losses.numbers import Q, rational
from verify.trusted.losses.transform import psi_bounds, psi_floor

# A little inside the promised widths of 1e-6 and 1e-4.
H_WIDTH = fmpq(9, 10**7)
PSI_WIDTH = fmpq(9, 10**5)


def find_h(refiner: Refiner, eta: Fraction) -> Iterator[Finding]:
    theta = rational(2 * eta - 1)
    refiner.tighten([theta, -theta], H_WIDTH * refiner.scale)
    yield {"rule": "mesh", "eta": str(eta), "mesh": refiner.mesh.to_json()}


def find_psi(refiner: Refiner, theta: Fraction) -> Iterator[Finding]:
    width = H_WIDTH if refiner.ledger.known("convex") else PSI_WIDTH
    tighten_psi(refiner, rational(theta), width * refiner.scale)
    yield {"rule": "mesh", "theta": str(theta), "mesh": refiner.mesh.to_json()}


def tighten_psi(refiner: Refiner, theta: Q, width: Q) -> tuple[Q, Q]:
    """Cutting planes: tighten ψ̃ at the two corners that hold up the convex closure at θ."""
    step = width * 64
    while True:
        low, high = psi_bounds(refiner.ledger, refiner.mesh, theta)
        if high - low <= max(width, high / 10**14):
            return low, high
        if theta == 1 or refiner.ledger.known("convex"):
            nodes, step = [theta], min(step, width / 2)
        else:
            floor = psi_floor(refiner.mesh)
            index = max(1, bisect_left(floor, theta, key=lambda point: point[0]))
            nodes = [floor[index - 1][0], floor[index][0]]
            step = min(step, max((high - low) / 8, width / 3))
        cuts = [refiner.tighten([sign * node], step) for node in nodes for sign in (1, -1)]
        if not any(cuts):
            if step < width / 64:
                return low, high
            step /= 2


def find_excess(refiner: Refiner, excess: Fraction) -> Iterator[Finding]:
    """The least θ of four digits at which ψ is shown to reach `excess`."""

    def reaches(theta: Fraction) -> bool:
        target, exact = rational(excess), rational(theta)
        low, high = psi_bounds(refiner.ledger, refiner.mesh, exact)
        finest = target / 10**5 if excess else refiner.scale / 10**9
        width = high - low
        while not (low >= target and low > 0) and high >= target and width > finest:
            width /= 16
            low, high = tighten_psi(refiner, exact, max(width, finest))
        return bool(low >= target and low > 0)

    def finding(theta: Fraction) -> Finding:
        mesh = refiner.mesh.to_json()
        return {"rule": "mesh", "excess": str(excess), "theta": str(theta), "mesh": mesh}

    if excess == 0 and refiner.ledger.known("calibrated"):
        yield finding(Fraction(0))
        return
    best, unit = finding(Fraction(1)), Fraction(1)
    while unit > Fraction(1, 10**20) and reaches(unit / 10):
        unit /= 10
        best = finding(unit)
    low, high = 1000, 10_000
    while high - low > 1:
        middle = (low + high) // 2
        if reaches(theta := unit * middle / 10_000):
            high, best = middle, finding(theta)
        else:
            low = middle
    yield best
