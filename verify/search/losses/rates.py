"""Look for lower bounds on ψ: a given formula, or the best power of θ."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple, cast

from flint import fmpq

from verify.search.losses.refine import Finding, Refiner, simplest
from verify.search.losses.settle import settle
from verify.search.losses.transform import tighten_psi
from verify.trusted.errors import Rejected
from verify.trusted.expr import ZERO, Expr, num, rational_value, to_json, var
from verify.trusted.losses.envelope import interpolate
from verify.trusted.losses.forms import THETA, Forms, approaching
from verify.trusted.losses.mesh import MeshCell
from verify.trusted.losses.numbers import (
    Q,
    at_most,
    bounds_on,
    compare,
    finite_bounds,
    fraction,
    rational,
    tidy,
)
from verify.trusted.losses.rates import above_from, power, taylor_gain, too_cheap
from verify.trusted.losses.transform import psi_floor
from verify.trusted.reals.calculus import derivative
from verify.trusted.reals.limits import limit

_GRID = [Fraction(k, 16) for k in range(16, 0, -1)]
_LONGEST = 120


class _Start(NamedTuple):
    """For small θ the score `speed`·θ^`order` does about k·θ^s better than the score 0."""

    speed: Expr
    order: Fraction
    k: Expr
    s: Fraction


def find_bound(refiner: Refiner, bound: Expr) -> Iterator[Finding]:
    """A proof of ψ ≥ `bound`, or a θ where it fails."""
    stated = {"bound": to_json(bound)}
    closed = _short_forms(refiner) is not None
    small = [Fraction(1, 10**k) for k in range(2, 13 if closed else 4)]
    for theta in (Fraction(0), *_GRID, *small):
        if not closed and theta:
            _tighten(refiner, [theta], bound)
        mesh = None if closed else refiner.mesh.to_json()
        yield {"rule": "witness", "theta": str(theta), "mesh": mesh, **stated}
    for proof in _proofs(refiner, bound):
        yield {"rule": "proof", **proof, **stated}


def find_rate(refiner: Refiner) -> Iterator[Finding]:
    """The best constants where ψ has a closed form, and else a coefficient a little too small."""
    if (forms := _short_forms(refiner)) is not None:
        for k, s in _from_forms(forms):
            yield _rate(k, s, {"trial": "closed"})
    if (start := _start(refiner)) is not None:
        k = _rounded_down(min(_least_ratio(refiner, start), _lower(start.k)))
        yield from (_rate(k, start.s, p) for p in _from_zero(refiner, start, power(k, start.s)))
    elif (proof := _linear(refiner)) is not None:
        yield _rate(num(Fraction(proof["slope"])), Fraction(1), proof)


def find_best_rate(refiner: Refiner) -> Iterator[Finding]:
    """The leading coefficient of ψ at 0, where the ratio ψ/θ^s seems to be least there."""
    start = _start(refiner)
    if start is not None and _least_ratio(refiner, start, finest=Fraction(1, 2)) >= _lower(start.k):
        for proof in _by_trial(refiner, start, power(start.k, start.s)):
            yield _rate(start.k, start.s, proof)


def _rate(k: Expr, s: Fraction, proof: Finding) -> Finding:
    return {"rule": "power", "k": to_json(k), "s": str(s), **proof}


def _short_forms(refiner: Refiner) -> Forms | None:
    """The closed forms, unless they are so long that the mesh is the easier route."""
    forms = cast(Forms | None, refiner.ledger.known("forms"))
    return forms if forms and all(len(str(s.formula)) <= _LONGEST for s in forms.psi) else None


def _proofs(refiner: Refiner, bound: Expr) -> Iterator[Finding]:
    if _short_forms(refiner) is not None:
        yield {"trial": "closed"}
    if (start := _start(refiner)) is not None:
        yield from _from_zero(refiner, start, bound)
    elif (proof := _linear(refiner)) is not None:
        yield proof
    yield from _then_mesh(refiner, bound, None, Fraction(0))


def _from_zero(refiner: Refiner, start: _Start, bound: Expr) -> Iterator[Finding]:
    """Taylor's theorem is quick but needs a margin. A lemma on the trial score needs none."""
    for until in (Fraction(1, 4**k) for k in range(1, 6) if start.s == 2):
        wanted = bounds_on(bound / THETA**2, THETA.name, until, until)[1]
        if wanted is None or wanted <= 0:
            break
        # A slower score stays where the derivatives are known best, and still gains enough.
        speed = _lower(start.speed) * min(Fraction(1), fraction(wanted) / _lower(start.k))
        speed = _rounded_down(speed).value
        try:
            enough = taylor_gain(refiner.curve, speed, until) >= wanted
        except Rejected:
            continue
        if enough:
            yield from _then_mesh(refiner, bound, {"speed": str(speed)}, until)
            break
    yield from _by_trial(refiner, start, bound)


def _by_trial(refiner: Refiner, start: _Start, bound: Expr) -> Iterator[Finding]:
    trial = to_json(power(start.speed, start.order))
    for until in (Fraction(1, 4), Fraction(1)):
        yield from _then_mesh(refiner, bound, trial, until)


def _then_mesh(refiner: Refiner, bound: Expr, trial: object, until: Fraction) -> Iterator[Finding]:
    """A trial score up to `until`, if the mesh can be refined to show the bound from there on."""
    for fineness in (1, 4) if until < 1 else (0,):
        if fineness:
            _tighten(refiner, _ladder(until or Fraction(1, 64), fineness), bound / fineness**2)
        if until == 1 or above_from(refiner.mesh, bound, until):
            yield {"trial": trial, "until": str(until), "mesh": refiner.mesh.to_json()}
            return


def _ladder(finest: Fraction, fineness: int = 1) -> list[Fraction]:
    """Values of θ from 1 down to `finest`, in about equal ratios."""
    ladder, ratio = [Fraction(1)], 1 - Fraction(1, 6 * fineness)
    while ladder[-1] > finest:
        ladder.append(max(finest, (ladder[-1] * ratio).limit_denominator(10**6)))
    return ladder


def _tighten(refiner: Refiner, thetas: list[Fraction], size: Expr) -> None:
    """Bound ψ̃ at these points to within half a percent of `size`, a formula in θ."""
    for theta in thetas:
        value = bounds_on(size, THETA.name, theta, theta)[0]
        if value is not None and value > 0:
            for sign in (1, -1):
                refiner.tighten([rational(sign * theta)], value / 400, 2000)


def _least_ratio(refiner: Refiner, start: _Start, finest: Fraction = Fraction(1, 16)) -> Fraction:
    """About the least value of ψ/θ^s from `finest` to 1."""
    ladder = _ladder(finest)
    size = min(_lower(start.k), _lower(refiner.curve.joints[0].right))
    _tighten(refiner, ladder, power(num(simplest(size / 2, size)), start.s))
    floor = psi_floor(refiner.mesh)
    return min(
        fraction(interpolate(floor, rational(theta))) / Fraction(float(theta) ** float(start.s))
        for theta in ladder
    )


def _lower(constant: Expr | float) -> Fraction:
    if isinstance(constant, float):
        raise Rejected("the constant is infinite")
    return fraction(finite_bounds(constant)[0])


def _rounded_down(value: Fraction) -> Expr:
    if value <= 0:
        raise Rejected("ψ is not shown to be positive")
    return num(simplest(value * Fraction(95, 100), value * Fraction(97, 100)))


def _start(refiner: Refiner) -> _Start | None:
    """From the leading powers a·tⁿ of φ(−t) − φ(t) and b·tᵐ of φ(t) + φ(−t) − 2φ(0).

    None unless the score 0 is the best of the wrong sign at every θ.
    """
    piece, origin = refiner.curve.pieces[0], refiner.curve.joints[0].right
    if isinstance(origin, float):
        return None
    try:
        a, n = _leading(piece.left - piece.right, piece.name)
        b, m = _leading(piece.left + piece.right - 2 * origin, piece.name)
    except Rejected:
        return None
    if not 0 < n < m or at_most(a, ZERO) or at_most(b, ZERO):
        return None
    convex = refiner.ledger.known("convex")
    if not (convex or all(settle(refiner, theta, origin) for theta in (ZERO, num(-1)))):
        return None
    ratio, order = tidy(a * n / (b * m)), 1 / (m - n)
    k = tidy(a * ratio ** (n * order) * (m - n) / (2 * m))
    return _Start(tidy(ratio**order), order, k, m * order)


def _leading(term: Expr, name: str) -> tuple[Expr, Fraction]:
    """The coefficient and the exponent of the power that `term` behaves like just above 0."""
    order = limit(var(name) * derivative(term, name) / term, name, ZERO, 1)
    exponent = None if isinstance(order, float) else rational_value(order)
    if exponent is not None:
        coefficient = limit(term / var(name) ** exponent, name, ZERO, 1)
        if not isinstance(coefficient, float):
            return tidy(coefficient), exponent
    raise Rejected(f"{term} is not like a power at 0")


def _linear(refiner: Refiner) -> Finding | None:
    """Where ψ has a corner at 0: a proof of ψ ≥ kθ, with k just below the slope there."""

    def ratio(theta: Q) -> Q:
        return tighten_psi(refiner, theta, refiner.scale * theta / 200)[0] / theta

    coarse, fine = ratio(fmpq(1, 2**7)), ratio(fmpq(1, 2**11))
    if fine <= 0 or fine < coarse * 3 / 4:
        return None
    slope = _rounded_down(fraction(fine)).value
    for _ in range(40):
        suspects = too_cheap(refiner.mesh, rational(slope))
        if not suspects:
            return {"trial": "mirror", "slope": str(slope), "mesh": refiner.mesh.to_json()}
        if not refiner.split([cell for cell in suspects if isinstance(cell, MeshCell)][:100]):
            break
    return None


def _from_forms(forms: Forms) -> Iterator[tuple[Expr, Fraction]]:
    """The order s of ψ at 0, and the least of ψ/θ^s at 0, at the joints and on a grid."""
    leading, s = _leading(forms.psi[0].formula, THETA.name)
    values = [leading, *(approaching(p, THETA, p.high) / p.high**s for p in forms.psi)]
    k = next(a for a in values if all(compare(a, b) <= 0 for b in values))
    yield tidy(k), s
    inner = [_lower(k)]
    for part in forms.psi:
        low, high = _lower(part.low), _lower(part.high)
        for theta in (low + (high - low) * step for step in _GRID[1:]):
            inner.append(_lower((part.formula / THETA**s).substitute({THETA.name: theta})))
    yield _rounded_down(min(inner)), s
