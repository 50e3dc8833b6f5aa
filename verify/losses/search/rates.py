"""Look for lower bounds on ψ: a given formula, or the best power of θ."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from flint import fmpq

from verify.errors import Rejected
from verify.formulas.expr import ZERO, Expr, num, rational_value, to_json, var
from verify.losses.check.forms import THETA, Forms
from verify.losses.check.mesh import Cell
from verify.losses.check.numbers import (
    at_most,
    bounds,
    bounds_on,
    compare,
    fraction,
    rational,
    tidy,
)
from verify.losses.check.rates import above_from, power, too_cheap
from verify.losses.search.refine import Finding, Refiner, simplest
from verify.losses.search.transform import tighten_psi
from verify.reals.calculus import derivative
from verify.reals.limits import limit

_GRID = [Fraction(k, 16) for k in range(16, 0, -1)]
_LONGEST = 120


def find_bound(refiner: Refiner, bound: Expr) -> Iterator[Finding]:
    """A proof of ψ ≥ `bound`, or a θ where it fails."""
    stated = {"bound": to_json(bound)}
    closed = _short_forms(refiner) is not None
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


def _short_forms(refiner: Refiner) -> Forms | None:
    """The closed forms, unless they are so long that the mesh is the easier route."""
    forms: Forms | None = refiner.ledger.known("forms")
    return forms if forms and all(len(str(s.formula)) <= _LONGEST for s in forms.psi) else None


def _proofs(refiner: Refiner, bound: Expr) -> Iterator[Finding]:
    if _short_forms(refiner) is not None:
        yield {"trial": "closed"}
        return
    if (slope := _slope(refiner)) is not None:
        yield {"trial": "mirror", "slope": str(slope), "mesh": refiner.mesh.to_json()}
    start = _start(refiner)
    for until in (Fraction(1), Fraction(1, 4), Fraction(0)) if start else (Fraction(0),):
        for depth in (4, 6, 8) if until < 1 else ():
            if above_from(refiner.mesh, bound, until):
                break
            for k in range(1, 2**depth + 1):
                for sign in (1, -1):
                    theta = rational(Fraction(sign * k, 2**depth))
                    refiner.tighten([theta], refiner.scale / 4 ** (depth + 2))
        trial = to_json(start.trial if start else ZERO)
        yield {"trial": trial, "until": str(until), "mesh": refiner.mesh.to_json()}


class _Start(NamedTuple):
    """For small θ the score `trial` does about k·θ^s better than the score 0."""

    trial: Expr
    k: Expr
    s: Fraction


def _start(refiner: Refiner) -> _Start | None:
    """From the leading powers a·tⁿ of φ(−t) − φ(t) and b·tᵐ of φ(t) + φ(−t) − 2φ(0)."""
    piece, origin = refiner.curve.pieces[0], refiner.curve.joints[0].right
    try:
        a, n = _leading(piece.left - piece.right, piece.name)
        b, m = _leading(piece.left + piece.right - 2 * origin, piece.name)
    except Rejected:
        return None
    if not 0 < n < m or at_most(a, ZERO) or at_most(b, ZERO):
        return None
    ratio, order = tidy(a * n / (b * m)), 1 / (m - n)
    k = tidy(a * ratio ** (n * order) * (m - n) / (2 * m))
    return _Start(power(tidy(ratio**order), order), k, m * order)


def _leading(term: Expr, name: str) -> tuple[Expr, Fraction]:
    """The coefficient and the exponent of the power that `term` behaves like just above 0."""
    order = limit(var(name) * derivative(term, name) / term, name, ZERO, 1)
    exponent = None if isinstance(order, float) else rational_value(order)
    if exponent is not None:
        coefficient = limit(term / var(name) ** exponent, name, ZERO, 1)
        if not isinstance(coefficient, float):
            return tidy(coefficient), exponent
    raise Rejected(f"{term} is not like a power at 0")


def _slope(refiner: Refiner) -> Fraction | None:
    """Where ψ has a corner at 0: a k just below its slope there, with a mesh that shows ψ ≥ kθ."""
    scale = refiner.scale
    coarse, fine = (
        tighten_psi(refiner, theta, scale * theta / 200)[0] / theta
        for theta in (fmpq(1, 2**7), fmpq(1, 2**11))
    )
    if fine <= 0 or fine < coarse * 3 / 4:
        return None
    slope = _rounded_down(fraction(fine)).value
    for _ in range(40):
        suspects = too_cheap(refiner.mesh, rational(slope))
        if not suspects:
            return slope
        if not refiner.split([cell for cell in suspects if isinstance(cell, Cell)][:100]):
            break
    return None


def find_rate(refiner: Refiner) -> Iterator[Finding]:
    forms = _short_forms(refiner)
    candidates = _from_mesh(refiner) if forms is None else _from_forms(forms)
    for k, s in candidates:
        for proof in _proofs(refiner, power(k, s)):
            yield {"rule": "power", "k": to_json(k), "s": str(s), **proof}


def _rounded_down(value: Fraction) -> Expr:
    return num(simplest(value * Fraction(97, 100), value * Fraction(99, 100)))


def _from_forms(forms: Forms) -> Iterator[tuple[Expr, Fraction]]:
    """The order s of ψ at 0, and the least of ψ/θ^s at 0, at the joints and on a grid."""
    leading, s = _leading(forms.psi[0].formula, THETA.name)
    values: list[Expr | float] = [leading]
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


def _from_mesh(refiner: Refiner) -> Iterator[tuple[Expr, Fraction]]:
    if (slope := _slope(refiner)) is not None:
        yield num(slope), Fraction(1)
    start = _start(refiner)
    if start is None:
        return
    ratios = [
        fraction(tighten_psi(refiner, rational(theta), refiner.scale / 10**4)[1])
        / Fraction(float(theta) ** float(start.s))
        for theta in _GRID[::4]
    ]
    leading = fraction(bounds(start.k)[0])
    if min(ratios) >= leading:
        yield start.k, start.s
    if (least := min(*ratios, leading)) > 0:
        yield _rounded_down(least * Fraction(19, 20)), start.s
