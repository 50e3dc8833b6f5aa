"""Enclosures of H and ψ, and the bound on the excess error that ψ gives."""

from fractions import Fraction
from typing import Annotated, cast

from flint import fmpq

from verify.trusted.errors import Rejected
from verify.trusted.expr import num
from verify.trusted.losses import facts
from verify.trusted.losses.calibration import Failure
from verify.trusted.losses.envelope import Envelope, Point, interpolate, lower_hull
from verify.trusted.losses.facts import Ledger, LossFact
from verify.trusted.losses.mesh import Cuts, Mesh
from verify.trusted.losses.numbers import (
    Q,
    at_most,
    float_above,
    float_below,
    fraction,
    rational,
)

Enclosure = tuple[float, float]
Unit = Annotated[Fraction, lambda value: 0 <= value <= 1]


def least_risk(mesh: Mesh, theta: Q) -> tuple[Q, Q]:
    """Bounds on H at η = (1 + θ)/2."""
    low = min(mesh.below.at(theta), mesh.below.at(-theta))
    return max(low, fmpq(0)), min(mesh.upper(theta), mesh.upper(-theta))


def gap(mesh: Mesh, theta: Q) -> tuple[Q, Q]:
    """Bounds on ψ̃(θ) = H⁻ − H = max(0, F(−θ) − F(θ))."""
    low = mesh.below.at(-theta) - mesh.upper(theta)
    high = mesh.upper(-theta) - mesh.below.at(theta)
    return max(low, fmpq(0)), max(high, fmpq(0))


def _difference(wrong: Envelope, right: Envelope) -> list[Point]:
    """The lower hull of max(0, wrong(−θ) − right(θ)) on [0, 1]."""
    inner = [t for t in (*right.knots, *(-knot for knot in wrong.knots)) if 0 < t < 1]
    points: list[Point] = []
    before = None
    for theta in sorted({fmpq(0), fmpq(1), *inner}):
        value = wrong.at(-theta) - right.at(theta)
        if before is not None and before[1] * value < 0:
            root = theta - value * (theta - before[0]) / (value - before[1])
            points.append((root, fmpq(0)))
        points.append((theta, max(value, fmpq(0))))
        before = theta, value
    return lower_hull(points)


def psi_floor(mesh: Mesh) -> list[Point]:
    """The vertices of a convex function below ψ̃, and so below ψ."""
    return _difference(mesh.below, mesh.above)


def psi_ceiling(mesh: Mesh) -> list[Point]:
    """The vertices of a function above ψ: being convex, ψ is below each chord of ψ̃."""
    points = _difference(mesh.above, mesh.below)
    return lower_hull([(fmpq(0), fmpq(0)), *points, (fmpq(1), gap(mesh, fmpq(1))[1])])


def psi_bounds(ledger: Ledger, mesh: Mesh, theta: Q) -> tuple[Q, Q]:
    """ψ never falls, so it is 0 up to any point where calibration fails."""
    failure = cast(Failure | None, ledger.known("failure"))
    if theta == 0 or (failure is not None and at_most(num(fraction(1 + theta) / 2), failure.eta)):
        return fmpq(0), fmpq(0)
    if theta == 1 or ledger.known("convex"):
        return gap(mesh, theta)
    return interpolate(psi_floor(mesh), theta), interpolate(psi_ceiling(mesh), theta)


def _used(ledger: Ledger) -> tuple[str, ...]:
    closed = (facts.PSI_CONVEX_CLOSED,) if ledger.known("convex") else ()
    return (facts.H_BASIC, facts.PSI_PROPERTIES, *closed)


def h_value(ledger: Ledger, eta: Unit, mesh: Cuts) -> LossFact[Enclosure]:
    low, high = least_risk(ledger.meshes.read(mesh), rational(2 * eta - 1))
    ends = float_below(low), float_above(high)
    return LossFact(ends, f"{ends[0]!r} ≤ H({eta}) ≤ {ends[1]!r}", subject=str(eta))


def psi_value(ledger: Ledger, theta: Unit, mesh: Cuts) -> LossFact[Enclosure]:
    low, high = psi_bounds(ledger, ledger.meshes.read(mesh), rational(theta))
    ends = float_below(low), float_above(high)
    return LossFact(ends, f"{ends[0]!r} ≤ ψ({theta}) ≤ {ends[1]!r}", "", _used(ledger), str(theta))


def excess_error(ledger: Ledger, excess: Fraction, theta: Unit, mesh: Cuts = ()) -> LossFact[float]:
    """ψ rises strictly where it is positive, so ψ(θ) ≥ q > 0 and ψ(ΔR) ≤ q give ΔR ≤ θ."""
    if excess < 0:
        raise Rejected("an excess risk is not negative")
    if excess == 0 and theta == 0:
        ledger.require("calibrated")
    elif theta < 1:
        low = psi_bounds(ledger, ledger.meshes.read(mesh), rational(theta))[0]
        if low <= 0 or low < rational(excess):
            raise Rejected(f"ψ({theta}) is not shown to reach {excess}")
    statement = f"an excess φ-risk of at most {excess} gives an excess error of at most {theta}"
    used = (*_used(ledger), facts.PSI_POSITIVE, facts.EXCESS_RISK_BOUND)
    return LossFact(float_above(rational(theta)), statement, "", used)
