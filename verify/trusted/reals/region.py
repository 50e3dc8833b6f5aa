"""What is known about the points of interest, and the signs that follow at a glance."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

from flint import fmpq_poly

from verify.trusted.errors import Rejected
from verify.trusted.reals import signs
from verify.trusted.reals.elementary import constant_signs, substitute
from verify.trusted.reals.forms import PI, Form, lift, product
from verify.trusted.reals.intervals import WHOLE_LINE, Ball, Interval, enclose, precision
from verify.trusted.reals.polynomials import Monomial, Polynomial
from verify.trusted.reals.signs import ANY, NONNEGATIVE, NONPOSITIVE, NONZERO, Signs, is_strict

_BITS = 256


class Bound(NamedTuple):
    """A variable minus `point` has a sign among `signs`."""

    point: Form
    signs: Signs


class Region:
    """Facts `form has a sign among signs`, each defined and true at every point of interest.

    The points of interest are any set with that property, so forgetting a fact is always sound.
    """

    def __init__(self, facts: Mapping[Form, Signs] | None = None) -> None:
        self.facts = dict(facts or {})
        self.is_empty = not all(self.facts.values())
        self._signs: dict[Form, Signs] = {}
        self._factor_signs: dict[Form, Signs] = {}
        self._projections: dict[str, Region] = {}
        self._bounds: dict[str, list[Bound]] = {}

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(fact.variables for fact in self.facts))

    def forget(self, form: Form) -> Region:
        return Region({fact: known for fact, known in self.facts.items() if fact != form})

    def without(self, name: str) -> Region:
        if name not in self.variables:
            return self
        if name not in self._projections:
            kept = {fact: known for fact, known in self.facts.items() if name not in fact.variables}
            self._projections[name] = Region(kept)
        return self._projections[name]

    def assume(self, form: Form, known: Signs) -> Region:
        """The points at which the form, which is defined on all of them, has one of these signs."""
        region = self._assume(form, known)
        if region is self and form.variables and form.variables < self.variables:
            # Recorded all the same, if it would be lost with the facts about other variables.
            own = reduce(Region.without, sorted(self.variables - form.variables), self)
            if (wider := own._assume(form, known)) is not own:
                return Region({**self.facts, **wider.facts})
        elif region is not self:
            # A fact about a product may now be a fact about one of its factors.
            for fact in [fact for fact in region.facts if len(_parts(fact)) > 1]:
                if fact in region.facts and not region.is_empty:
                    region = region.forget(fact)._assume(fact, region.facts[fact])
        return region

    def _assume(self, form: Form, known: Signs) -> Region:
        possible = self.signs(form)
        if not possible & known:
            return EMPTY
        if possible <= known:
            return self
        known &= possible
        facts = dict(self.facts)
        if 0 not in known:
            for base, _ in _parts(form):
                if 0 in self._of_factor(base):
                    facts[base] = self._of_factor(base) & NONZERO
        settled, unsettled = (
            Region(facts).unsettled(form) if 0 not in known else self.unsettled(form)
        )
        core = _core(unsettled)
        known = signs.multiply(known, settled)
        if len(unsettled) == 1 and unsettled[0][1] % 2 == 0:
            core, known = unsettled[0][0], known | signs.multiply(known, signs.NEGATIVE)
        if unsettled and known != NONZERO:
            facts[core] = facts.get(core, ANY) & known
        return Region(facts) if unsettled or 1 in known else EMPTY

    def substitute(self, name: str, value: Form) -> Region:
        """The points at which the variable equals `value`, described without it."""
        region = self.without(name)
        for fact, known in sorted(self.facts.items(), key=lambda item: len(item[0].all_atoms)):
            if name in fact.variables and not region.is_empty:
                try:
                    region = region.assume(substitute(fact, name, value, region.signs), known)
                except Rejected:
                    continue
        return region

    def bounds(self, name: str) -> list[Bound]:
        """The facts that are affine in the variable, solved for it."""
        if name not in self._bounds:
            self._bounds[name] = [
                Bound(-line[1] / line[0], signs.multiply(known, slope))
                for fact, known in self.facts.items()
                if (line := fact.affine(name))
                and is_strict(slope := self.without(name).signs(line[0]))
            ]
        return self._bounds[name]

    @cached_property
    def box(self) -> dict[str, Interval]:
        box = {}
        for name in sorted(self.variables):
            low, high = WHOLE_LINE
            for point, known in self.bounds(name):
                value = enclose(
                    point.expr, self.without(name).box if point.variables else {}, _BITS
                )
                low = max(low, value.low) if known <= NONNEGATIVE else low
                high = min(high, value.high) if known <= NONPOSITIVE else high
            box[name] = Interval(low, high)
        return box

    def signs(self, form: Form) -> Signs:
        """Every sign that the form takes at a point of interest where it is defined."""
        if self.is_empty:
            return frozenset()
        if form not in self._signs:
            if not form.variables and len(possible := constant_signs(form)) == 1:
                return possible
            possible, unsettled = self.unsettled(form)
            rest = [signs.power(self._of_factor(base), count) for base, count in unsettled]
            core = reduce(signs.multiply, rest, signs.POSITIVE)
            if len(unsettled) > 1:
                core &= self.facts.get(_core(unsettled), ANY)
            possible = signs.multiply(possible, core)
            if len(possible) > 1 and len(_parts(form)) > 1:
                possible &= signs.multiply(self._termwise(form.top), self._termwise(form.bottom))
            self._signs[form] = possible
        return self._signs[form]

    def unsettled(self, form: Form) -> tuple[Signs, list[tuple[Form, int]]]:
        """The factors whose powers have no known strict sign, and the sign of all the others."""
        settled, unsettled = signs.only(1 if form.factors.constant > 0 else -1), []
        for base, count in _parts(form):
            possible = signs.power(self._of_factor(base), count)
            if is_strict(possible):
                settled = signs.multiply(settled, possible)
            else:
                unsettled.append((base, count))
        return settled, unsettled

    def _of_factor(self, base: Form) -> Signs:
        if base not in self._factor_signs:
            possible = ANY
            for estimate in self._estimates(base):
                possible &= estimate
                if len(possible) <= 1:
                    break
            self._factor_signs[base] = possible
        return self._factor_signs[base]

    def _estimates(self, base: Form) -> Iterator[Signs]:
        yield self.facts.get(base, ANY)
        if not base.variables:
            yield constant_signs(base)
            return
        if len(base.top) > 1:
            yield self._termwise(base.top)
        elif (atom := base.atoms[0]).kind in ("log", "atan", "erf"):
            yield self.signs(atom.argument - 1 if atom.kind == "log" else atom.argument)
        elif atom.kind in ("sin", "cos"):
            angle = atom.argument + (PI / 2 if atom.kind == "cos" else 0)
            if (within := self.signs(angle) | self.signs(PI - angle)) <= NONNEGATIVE:
                yield within | signs.POSITIVE
        for name in sorted(base.variables):
            if line := base.affine(name):
                yield from self._affine_estimates(name, *line)
        yield enclose(base.expr, self.box, _BITS).signs()
        if (roots := real_roots(base)) is not None:
            # With no root in the box, the sign is that at +∞, changed by each root on the right.
            low, high = self.box.get(base.atoms[0].name, WHOLE_LINE)
            if all(root < low or root > high for root, _ in roots):
                crossings = sum(count for root, count in roots if root > high)
                yield signs.only((-1) ** crossings * (1 if base.factors.constant > 0 else -1))

    def _affine_estimates(self, name: str, slope: Form, offset: Form) -> Iterator[Signs]:
        others = self.without(name)
        ends = [(known, others.signs(slope * point + offset)) for point, known in self.bounds(name)]
        for known, value in ends:
            yield signs.add(signs.multiply(others.signs(slope), known), value)
        for above, first in ends:
            for below, second in ends:
                if above <= NONNEGATIVE and below <= NONPOSITIVE:
                    # A mean of the two end values. Both weights are positive in the interior.
                    at_ends = (first if 0 in above else frozenset()) | (
                        second if 0 in below else frozenset()
                    )
                    yield signs.add(first, second) | at_ends

    def _termwise(self, polynomial: Polynomial) -> Signs:
        possible = signs.NULL
        for key, coefficient in polynomial.items():
            term = signs.only(1 if coefficient > 0 else -1)
            for base, count in _atom_parts(key):
                term = signs.multiply(term, signs.power(self._of_factor(base), count))
            possible = signs.add(possible, term)
        return possible


EMPTY = Region({lift(1): frozenset()})


def _atom_parts(key: Monomial) -> list[tuple[Form, int]]:
    """The powers in a monomial that are not positive by their nature."""
    return [
        (atom**1, int(exponent))
        for atom, exponent in key
        if atom.kind not in ("exp", "root", "pi") and exponent.denominator == 1
    ]


@lru_cache(maxsize=4096)
def _parts(form: Form) -> list[tuple[Form, int]]:
    return _atom_parts(form.factors.monomial) + form.factors.powers


def _core(parts: list[tuple[Form, int]]) -> Form:
    """A polynomial with the sign of the product of these powers."""
    return product(base ** (2 - count % 2) for base, count in parts)


@lru_cache(maxsize=1024)
def real_roots(form: Form) -> list[tuple[Ball, int]] | None:
    """Balls around the real roots, with multiplicities, if it is a rational polynomial."""
    if len(form.variables) != 1 or len(form.atoms) != 1 or form.requirements:
        return None
    degrees = {key[0][1] if key else 0: value for key, value in form.top.items()}
    if form.atoms[0].kind != "var" or max(degrees) > 200:
        return None
    polynomial = fmpq_poly([degrees.get(degree, 0) for degree in range(int(max(degrees)) + 1)])
    with precision(_BITS):
        # Arb isolates the roots, and gives a real one an imaginary part of exactly 0.
        return [(root.real, count) for root, count in polynomial.complex_roots() if root.imag == 0]
