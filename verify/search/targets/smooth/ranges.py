"""Rational bounds on the parts of a formula, over a region, each with its proof."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product

import numpy as np

from verify.search.calculus.algebra import ONE
from verify.search.tactics.elementary import log, power, sqrt
from verify.search.targets.smooth import numeric, optimise, shapes
from verify.search.targets.smooth.numeric import Array
from verify.search.targets.smooth.reasoning import attempt, elementary, linear, polynomial
from verify.search.targets.smooth.shapes import ARGUMENT
from verify.trusted.errors import Rejected
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, substitute

LOW, HIGH = -1, 1
_RATIOS = (1, 2, 4, 16, 256)


@dataclass(frozen=True)
class Bound:
    """One end of a range. It is `strict` if the term never reaches it."""

    value: Fraction
    strict: bool
    fact: Theorem


def within(term: Term, side: int, value: Fraction, strict: bool = False) -> Term:
    if side == HIGH:
        return term < value if strict else term <= value
    return term > value if strict else term >= value


class Ranges:
    """The region is where some facts hold, of which the linear ones count."""

    def __init__(self, facts: Sequence[Theorem]) -> None:
        self.facts = [
            fact for fact in facts if all(map(shapes.is_affine, shapes.operands(fact.formula)))
        ]
        parts = (part for fact in self.facts for part in shapes.operands(fact.formula))
        constants = {atom: None for part in parts for atom in shapes.combination(part)}
        self._bounds: dict[tuple[Term, int], Bound | None] = {}
        self.facts += [f for atom in constants if not atom.free for f in self.known(atom)]

    def bound(self, term: Term, side: int) -> Bound | None:
        if (term, side) not in self._bounds:
            try:
                self._bounds[term, side] = self._find(term, side)
            except Rejected:
                self._bounds[term, side] = None
        return self._bounds[term, side]

    def ends(self, term: Term) -> tuple[Bound | None, Bound | None]:
        return self.bound(term, LOW), self.bound(term, HIGH)

    def known(self, term: Term) -> list[Theorem]:
        return [end.fact for end in self.ends(term) if end]

    def size(self, term: Term) -> Fraction:
        """A bound on the term's absolute value, which `known` shows. Or Rejected."""
        low, high = self.ends(term)
        if low is None or high is None:
            raise Rejected(f"no bound was found on {term}")
        return max(-low.value, high.value)

    def _find(self, term: Term, side: int) -> Bound | None:
        if (value := shapes.rational(term)) is not None:
            return Bound(value, False, linear(within(term, side, value)))
        if not term.free:
            near = numeric.value(term)
            end = numeric.rounded(near + side * 1e-9 * abs(near), side, 4)
            return Bound(end, False, elementary(within(term, side, end)))
        if shapes.is_affine(term) and all(a.free or a == ONE for a in shapes.combination(term)):
            found = optimise.extreme(term, side, [fact.formula for fact in self.facts])
            return found and Bound(*found, linear(within(term, side, *found), *self.facts))
        varying = [
            atom for atom, weight in shapes.combination(term).items() if atom.free and weight
        ]
        if shapes.is_function(term) and (shapes.is_atom(term) or varying[1:]):
            return self._of_function(term, side)
        if not shapes.is_atom(term):
            return self._of_sum(term, side)
        if term.op in ("max", "min"):
            return self._of_choice(term, side)
        return self._of_product(term, side) if term.op in ("*", "/") else None

    def _of_sum(self, term: Term, side: int) -> Bound | None:
        summands: list[tuple[Term, Fraction]] = []
        affine: dict[Term, Fraction] = {}
        for inner, group in shapes.by_core(shapes.combination(term)).items():
            if inner.op == "variable" and list(group) == [inner]:
                affine |= group
            elif inner.free and len(group) > 1:
                summands.append((shapes.combined(group), Fraction(1)))
            else:
                summands += group.items()
        summands += [(shapes.combined(affine), Fraction(1))] if affine else []
        ends = [(self.bound(part, side if w > 0 else -side), w) for part, w in summands]
        found = [(end, w) for end, w in ends if end]
        if len(found) < len(ends):
            return None
        value = sum((w * end.value for end, w in found), Fraction(0))
        strict = any(end.strict for end, _ in found)
        facts = [end.fact for end, _ in found]
        return Bound(value, strict, linear(within(term, side, value, strict), *facts))

    def _of_choice(self, term: Term, side: int) -> Bound | None:
        found = [end for arg in term.args if (end := self.bound(arg, side))]
        if len(found) < (2 if (term.op == "max") == (side == HIGH) else 1):
            return None
        value = (max if term.op == "max" else min)(end.value for end in found)
        facts = [end.fact for end in found]
        return Bound(value, False, linear(within(term, side, value), *facts, hiding=term.args))

    def _of_function(self, term: Term, side: int) -> Bound | None:
        inner, function = shapes.core(term), shapes.outer(term)
        ends = [None if end is None else float(end.value) for end in self.ends(inner)]
        near, far = (
            side * numeric.values(function, {ARGUMENT: grid(ends[0], ends[1], d)}) for d in (3, 7)
        )
        if np.isnan(near).any() or not np.nanmax(far) <= near.max() + abs(near.max()) / 4 + 0.1:
            return None
        for value, strict in _roundings(float(np.nanmax(far)), side):
            goal = within(substitute(function, {ARGUMENT: inner}), side, value, strict)
            if fact := attempt(lambda: elementary(goal, *self.known(inner), hiding=[inner])):  # noqa: B023
                return Bound(value, strict, fact)
        return None

    def _of_product(self, term: Term, side: int) -> Bound | None:
        a, b = term.args
        facts = [*self.known(a), *self.known(b)]
        first, second = (
            [_end(e, s) for e, s in zip(self.ends(x), (LOW, HIGH), strict=True)] for x in (a, b)
        )
        if term.op == "/":
            sign = self.sign(b)
            second = [1 / end if end else sign * np.inf for end in second]
        largest = max(side * x * y if x and y else 0 for x, y in product(first, second))
        if np.isfinite(largest):
            value = side * numeric.rounded(largest + 1e-9 * abs(largest), HIGH, 3)
            strict = not value and all(self._is_signed(x) for x in (a, b))
            goal = within(term, side, value, strict)
            return Bound(value, strict, polynomial(goal, *facts, hiding=term.args))
        if term.op == "*":
            return None
        # Both are unbounded, but the numerator may be made of terms of the denominator.
        atoms = {atom: None for part in (a, b) for atom in shapes.combination(part)}
        facts = [fact for atom in atoms for fact in self.known(atom)]
        for ratio in _RATIOS:
            below = side * sign * a <= ratio * sign * b
            if part := attempt(lambda: linear(below, *facts)):  # noqa: B023
                goal = within(term, side, Fraction(side * ratio))
                whole = polynomial(goal, part, *self.known(b), hiding=term.args)
                return Bound(Fraction(side * ratio), False, whole)
        return None

    def _is_signed(self, term: Term) -> bool:
        ends = zip(self.ends(term), (LOW, HIGH), strict=True)
        return any(e and (s * e.value < 0 or (not e.value and e.strict)) for e, s in ends)

    def defines(self, node: Term) -> bool:
        """Whether its operands stay where its outermost operation is defined."""
        if node.op == "/":
            return self._is_signed(node.args[1])
        if not any(shapes.is_applied(node, partial) for partial in (log, sqrt, power)):
            return True
        low = self.bound(node.args[1], LOW)
        closed = shapes.is_applied(node, sqrt) or (
            len(node.args) > 2 and (shapes.rational(node.args[2]) or 0) > 0
        )
        return low is not None and low.value >= 0 and (closed or self._is_signed(node.args[1]))

    def sign(self, term: Term) -> int:
        """Of a term that `known` shows never to be 0. Or Rejected."""
        if not self._is_signed(term):
            raise Rejected(f"{term} may be 0")
        low = self.bound(term, LOW)
        return 1 if low and low.value >= 0 else -1


def _end(bound: Bound | None, side: int) -> float:
    return side * np.inf if bound is None else float(bound.value)


def _roundings(largest: float, side: int) -> Iterator[tuple[Fraction, bool]]:
    """Bounds to try, if side times the function seems to come up to this."""
    if (exact := numeric.simple(largest, 1e-6, 4)) is not None:
        yield from ((side * exact, strict) for strict in (True, False))
    yield side * numeric.rounded(largest + max(abs(largest) / 100, 1e-12), HIGH), True


def grid(low: float | None, high: float | None, depth: int) -> Array:
    """Points inside an interval, which come nearer to its ends the greater the depth."""
    steps = np.linspace(0, 1, 401, dtype=np.longdouble)[1:-1]
    small = np.longdouble(10) ** -np.linspace(2, 2 ** (depth - 1), 40)
    large = np.longdouble(10) ** np.linspace(0, depth / 2, 200)
    if low is not None and high is not None:
        width = high - low
        found = np.concatenate([low + width * steps, low + width * small, high - width * small])
    else:
        outward = np.concatenate([small, steps, large])
        start = np.longdouble(low if low is not None else high or 0)
        found = np.concatenate(
            [start + s * outward for s, e in ((-1, low), (1, high)) if e is None]
        )
    inside = found[(found != low) & (found != high)]
    return inside if len(inside) else found
