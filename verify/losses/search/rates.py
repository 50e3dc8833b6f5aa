"""Look for lower bounds on ψ: a given formula, or the best power of θ."""

from collections.abc import Iterator
from fractions import Fraction

from verify.errors import Rejected
from verify.formulas.expr import ZERO, Expr, num, to_json
from verify.losses.check.curve import START
from verify.losses.check.forms import THETA, Forms
from verify.losses.check.numbers import (
    at_most,
    bounds,
    bounds_on,
    compare,
    fraction,
    rational,
    tidy,
)
from verify.losses.check.rates import above_from, power
from verify.losses.check.shape import derivatives
from verify.losses.search.refine import Finding, Refiner, simplest
from verify.losses.search.transform import tighten_psi
from verify.reals.calculus import derivative
from verify.reals.limits import limit

_GRID = [Fraction(k, 16) for k in range(16, 0, -1)]


def find_bound(refiner: Refiner, bound: Expr) -> Iterator[Finding]:
    """A proof of ψ ≥ `bound`, or a θ where it fails."""
    stated = {"bound": to_json(bound)}
    closed = refiner.ledger.known("forms") is not None
    for theta in (
        Fraction(0),
        *_GRID,
        *(Fraction(1, 10**k) for k in range(2, 13 if closed else 4)),
    ):
        if not closed:
            tighten_psi(refiner, rational(theta), refiner.scale * rational(theta**2) / 10**4)
        mesh = None if closed else refiner.mesh.to_json()
        yield {"rule": "witness", "theta": str(theta), "mesh": mesh, **stated}
    for proof in _proofs(refiner, bound):
        yield {"rule": "proof", **proof, **stated}


def _proofs(refiner: Refiner, bound: Expr) -> Iterator[Finding]:
    if refiner.ledger.known("forms") is not None:
        yield {"trial": "closed"}
        return
    trial = _trial(refiner)
    for until in (Fraction(1), Fraction(1, 4), Fraction(0)) if trial else (Fraction(0),):
        for depth in (4, 6, 8) if until < 1 else ():
            if above_from(refiner.mesh, bound, until):
                break
            for k in range(1, 2**depth + 1):
                for sign in (1, -1):
                    theta = rational(Fraction(sign * k, 2**depth))
                    refiner.tighten([theta], refiner.scale / 4 ** (depth + 2))
        mesh = refiner.mesh.to_json()
        yield {"trial": to_json((trial or (ZERO,))[0] * THETA), "until": str(until), "mesh": mesh}


def _trial(refiner: Refiner) -> tuple[Expr, Expr] | None:
    """Where φ is curved at 0: λ and k such that the score λθ gains about kθ² for small θ."""
    piece = refiner.curve.pieces[0]
    try:
        slope = piece.limit(derivatives(piece, 1)[1], START)
        right, left = (piece.limit(bend, START) for bend in derivatives(piece, 2))
    except Rejected:
        return None
    if isinstance(slope, float) or isinstance(right, float) or isinstance(left, float):
        return None
    if at_most(right + left, ZERO) or at_most(slope, ZERO):
        return None
    return tidy(2 * slope / (right + left)), tidy(slope**2 / (right + left))


def find_rate(refiner: Refiner) -> Iterator[Finding]:
    forms: Forms | None = refiner.ledger.known("forms")
    candidates = _from_curvature(refiner) if forms is None else _from_forms(forms)
    for k, s in candidates:
        for proof in _proofs(refiner, power(k, s)):
            yield {"rule": "power", "k": to_json(k), "s": str(s), **proof}


def _rounded_down(value: Fraction) -> Expr:
    return num(simplest(value * Fraction(97, 100), value * Fraction(99, 100)))


def _from_forms(forms: Forms) -> Iterator[tuple[Expr, Fraction]]:
    """The order s of ψ at 0, and the least of ψ/θ^s at 0, at the joints and on a grid."""
    first = forms.psi[0].formula
    order = limit(THETA * derivative(first, THETA.name) / first, THETA.name, ZERO, 1)
    if isinstance(order, float) or tidy(order).op != "num":
        return
    s = tidy(order).value
    values = [limit(first / THETA**s, THETA.name, ZERO, 1)]
    values += [limit(p.formula / THETA**s, THETA.name, p.high, -1) for p in forms.psi]
    finite = [value for value in values if not isinstance(value, float)]
    k = next(a for a in finite if all(compare(a, b) <= 0 for b in finite))
    yield tidy(k), s
    inner = [fraction(bounds(k)[0])]
    for part in forms.psi:
        low, high = fraction(bounds(part.low)[1]), fraction(bounds(part.high)[0])
        for theta in (low + (high - low) * step for step in _GRID[1:]):
            inner.append(fraction(bounds_on(part.formula / THETA**s, THETA.name, theta, theta)[0]))
    yield _rounded_down(min(inner)), s


def _from_curvature(refiner: Refiner) -> Iterator[tuple[Expr, Fraction]]:
    trial = _trial(refiner)
    if trial is None:
        return
    k, square = trial[1], Fraction(2)
    ratios = [
        fraction(tighten_psi(refiner, rational(theta), refiner.scale / 10**4)[1]) / theta**2
        for theta in _GRID[::4]
    ]
    if min(ratios) >= fraction(bounds(k)[0]):
        yield k, square
    least = min(*ratios, fraction(bounds(k)[0]))
    if least > 0:
        yield _rounded_down(least * Fraction(19, 20)), square
