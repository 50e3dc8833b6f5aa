"""The zeros of a form in one variable, located by Rolle's theorem.

Seen as a polynomial in its topmost atom, a form is divided by one coefficient and differentiated,
which leaves it fewer powers of that atom. Between the zeros of the coefficient and of the
derivative it has at most one zero. All this is numerical, and only guides the search.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from flint import arb

from verify.search.reals.equations import solutions
from verify.search.reals.points import (
    ACCURACY,
    between,
    position,
    sign_of,
    simplest,
    to_rational,
    value_at,
    vanishes_at,
)
from verify.search.reals.spans import CLOSE, Span, Zero, coincide, merged
from verify.search.work import Work
from verify.trusted.errors import Rejected
from verify.trusted.reals.elementary import constant_signs, logarithm, power
from verify.trusted.reals.forms import ONE, PI, Form, by_power, exponential, lift
from verify.trusted.reals.intervals import Ball, ball, precision
from verify.trusted.reals.limits import eventual_signs
from verify.trusted.reals.region import real_roots
from verify.trusted.reals.signs import is_strict

_LARGEST = 120
_DEEPEST = 40
_ALLOWANCE = 1_000
_MOST_STEPS = 800
_GRID_LEVELS = 6


def divisors(base: Form, name: str) -> list[Form]:
    """Coefficients whose removal makes the derivative simpler than the form, the best first."""
    atoms = [atom for atom in base.atoms if name in atom.variables]
    inner = {nested for atom in atoms for nested in atom.argument.all_atoms}
    outer = [atom for atom in reversed(atoms) if atom not in inner]
    outer.sort(key=lambda atom: {"var": 3, "root": 2, "exp": 1}.get(atom.kind, 0))
    found = []
    for atom in outer:
        parts = by_power(base.top, atom)
        if atom.kind in ("log", "atan", "erf"):
            found.append(parts[max(parts)])
        else:
            ends = [parts[q] * atom**q for q in (min(parts), max(parts))]
            found += ends[:1] if atom.kind == "var" else sorted(ends, key=_weight)
    return [divisor if name in divisor.variables else ONE for divisor in found]


def defies_rolle(form: Form) -> bool:
    """Whether no derivative is simpler, as with a wave or several variable exponents."""
    moving = [atom for atom in form.all_atoms if atom.variables]
    bases = {
        inner
        for atom in moving
        if atom.kind == "exp"
        for inner in atom.argument.atoms
        if inner.kind == "log" and inner.variables
    }
    return any(atom.kind in ("sin", "cos") for atom in moving) or (len(bases) > 1 and form.size > 2)


def _weight(form: Form) -> tuple[int, int]:
    return (form.size > 1) * len(form.all_atoms), form.size


class Zeros:
    """Finds zeros, and remembers them."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._known: dict[Form, list[tuple[Span, list[Zero]]]] = {}
        self._depth, self._patience = 0, 0.0

    def of(self, form: Form, span: Span) -> list[Zero]:
        """The zeros and poles of the form in the span, in order."""
        if not form.variables:
            return []
        _, key, powers = form.factors
        bases = [atom**1 for atom, _ in key if atom.kind not in ("exp", "root")]
        bases += [base for base, _ in powers]
        return merged(z for base in bases if base.variables for z in self._of_base(base, span))

    def value(self, form: Form, name: str, x: Fraction, accuracy: int = 4) -> Ball | None:
        self._work.spend(0.05 + form.size / 50)
        return value_at(form, {name: lift(x)}, accuracy)

    def sign(self, form: Form, name: str, x: Fraction) -> int | None:
        return sign_of(self.value(form, name, x))

    def _of_base(self, base: Form, span: Span) -> list[Zero]:
        known = self._known.setdefault(base, [])
        zeros = next((zeros for wider, zeros in known if wider.covers(span)), None)
        if zeros is None:
            self._work.spend(1 + base.size / 2)
            if not self._depth:
                self._patience = self._work.done + _ALLOWANCE
            self._depth += 1
            try:
                found = [zero for zero in self._locate(base, span) if span.holds(zero.near)]
            finally:
                self._depth -= 1
            zeros = merged(_identified(base, span, zero) for zero in found)
            known.append((span, zeros))
        return [zero for zero in zeros if span.holds(zero.near)]

    def _locate(self, base: Form, span: Span) -> Iterator[Zero]:
        if line := base.affine(span.name):
            yield Zero(position(-line[1] / line[0]), -line[1] / line[0])
        elif (roots := real_roots(base)) is not None:
            yield from (Zero(to_rational(root) or Fraction(0)) for root, _ in roots)
        elif not is_strict(span.region.signs(base)):
            yield from self._between_cuts(base, span, self._cuts(base, span))

    def _cuts(self, base: Form, span: Span) -> list[Zero]:
        """Points between which the form has at most one zero, if it is small enough to tell."""
        cuts = [zero for needed, _ in base.requirements for zero in self.of(needed, span)]
        within_reach = base.size <= _LARGEST and self._depth <= _DEEPEST
        if within_reach and self._work.done < self._patience and not defies_rolle(base):
            with suppress(Rejected):
                divisor = divisors(base, span.name)[0]
                slope = (base / divisor).derivative(span.name).numerator
                return merged([*cuts, *self.of(divisor, span), *self.of(slope, span)])
        for _ in range(_GRID_LEVELS):
            cuts = merged([*cuts, *(Zero(x) for x in span.inner_points(cuts) if abs(x) < 2**64)])
        return cuts

    def _between_cuts(self, base: Form, span: Span, cuts: list[Zero]) -> Iterator[Zero]:
        low, before = span.start, self._end_sign(base, span, 1)
        for cut in cuts:
            step = span.room(cut.near, cuts) / 2**50
            left, centre, right = (
                self.value(base, span.name, cut.near + side * step) for side in (-1, 0, 1)
            )
            yield from self._crossing(base, span, (low, cut.near - step), before, sign_of(left))
            beside = [value for value in (left, right) if value is not None and sign_of(value)]
            if centre is not None and any(abs(centre) * 2**20 < abs(value) for value in beside):
                yield cut
            low, before = cut.near + step, sign_of(right)
        after = self._end_sign(base, span, -1)
        yield from self._crossing(base, span, (low, span.stop), before, after)

    def _end_sign(self, base: Form, span: Span, side: int) -> int | None:
        """The sign just inside the low end (side 1) or the high end (side -1)."""
        end = span.low if side == 1 else span.high
        if end is not None and (sign := sign_of(value_at(base, {span.name: end}))):
            return sign
        self._work.spend(2 * base.size)
        with suppress(Rejected):
            return min(eventual_signs(base, span.name, end, -side if end is None else side))
        inside = span.inner_points()[0]
        near = inside - side * 1000 if end is None else _towards(position(end), inside, 100)
        return self.sign(base, span.name, near)

    def _crossing(
        self,
        base: Form,
        span: Span,
        ends: tuple[Fraction | None, Fraction | None],
        before: int | None,
        after: int | None,
    ) -> Iterator[Zero]:
        """The point at which the sign changes: bisection until it is bracketed, then secants."""
        if not before or not after or before == after:
            return
        low, high = ends
        recent: list[tuple[Fraction, Ball]] = []
        for count in range(_MOST_STEPS):
            if low is None or high is None:
                x = between(low, high)
            elif coincide(low, low + 32 * (high - low)):
                break
            elif (guess := _secant(recent)) is not None and low < guess < high:
                x = guess
            elif count % 2 and count > 4 and (low == ends[0] or high == ends[1]):
                x = _towards(*((low, high) if low == ends[0] else (high, low)), count * count // 4)
            else:
                x = between(low, high)
            value = self.value(base, span.name, x, 100)
            if value is None or abs(x) > 2**4096:
                return
            if (sign := sign_of(value)) is None:
                yield Zero(x)
                return
            low, high = (x, high) if sign == before else (low, x)
            recent = [*recent[-2:], (x, value)]
        if low is not None and high is not None:
            yield Zero((low + high) / 2)


def _towards(end: Fraction, other: Fraction, bits: int) -> Fraction:
    return end + (other - end) / (1 << bits)


def _secant(recent: list[tuple[Fraction, Ball]]) -> Fraction | None:
    """The next point, while the steps shrink. A last step is made long enough to cross the zero."""
    if len(recent) < 3:
        return None
    (earlier, _), (a, fa), (b, fb) = recent
    with precision(ACCURACY + 32):
        exact = ball(a - b) * fb.mid() / (fb.mid() - fa.mid())
        step = to_rational(exact) if exact.is_finite() else None
        if step is None or abs(step) > min(abs(b - a), abs(a - earlier) / 4):
            return None
        least = abs(b) * CLOSE / 256
        return to_rational(ball(b + step + (least if step > 0 else -least)))


def _identified(base: Form, span: Span, zero: Zero) -> Zero:
    """The zero with its closed form, if one can be found."""
    if zero.exact is not None and vanishes_at(base, {span.name: zero.exact}):
        return zero
    for candidate in _closed_forms(base, span, zero.near):
        with suppress(Rejected):
            near = position(candidate)
            if coincide(near, zero.near) and vanishes_at(base, {span.name: candidate}):
                return Zero(near, candidate)
    return zero


def _closed_forms(base: Form, span: Span, x: Fraction) -> Iterator[Form]:
    if (rational := _recognised(x)) is not None:
        yield lift(rational)
    yield from solutions(base, span.name, constant_signs)
    if not 0 < abs(x) < 1000:
        return
    with precision(ACCURACY + 32):
        value = ball(x)
        images = [value.exp(), abs(value).log(), value * value, value / arb.pi()]
    grown, shrunk, square, turns = (_recognised(to_rational(image)) for image in images)
    sign = 1 if x > 0 else -1
    if grown:
        yield logarithm(lift(grown), constant_signs)
    if shrunk:
        yield exponential(lift(shrunk)) * sign
    if square:
        yield power(lift(square), Fraction(1, 2), constant_signs) * sign
    if turns:
        yield PI * turns


def _recognised(x: Fraction | None) -> Fraction | None:
    """A rational far simpler than chance would put this near."""
    if x is None:
        return None
    simple = simplest(x - abs(x) * CLOSE, x + abs(x) * CLOSE)
    bits = simple.numerator.bit_length() + simple.denominator.bit_length()
    return simple if bits < ACCURACY * 2 // 3 else None
