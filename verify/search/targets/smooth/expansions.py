"""How a formula changes along a straight step `STEP`: its slope, and a bound on the error.

The rules are those of theorems/targets/expansions.py. A function of one inner term is compared
with its tangent by the inequality prover, on the range of that term, so kinks elsewhere do no harm.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from verify.search.calculus.algebra import ONE, ZERO
from verify.search.tactics.elementary import exp
from verify.search.tactics.language import between, eq
from verify.search.targets.smooth import numeric, shapes
from verify.search.targets.smooth.ranges import HIGH, LOW, Ranges, within
from verify.search.targets.smooth.reasoning import lemma, linear, polynomial
from verify.search.targets.smooth.shapes import Combination
from verify.search.targets.smooth.tangents import bend_of, near_tangent
from verify.search.targets.steps import cited, dot
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, TermLike, as_term, substitute, variable

STEP = variable("step·")
SHORT = between(-1, STEP, 1)
"""What an expansion assumes if it does not hold for every step."""


@dataclass(frozen=True)
class Expansion:
    """`fact` is: side·(moved − term − slope·STEP) ≤ error·STEP²."""

    slope: Term
    error: Fraction
    fact: Theorem


class Move:
    """The step from the variables to variables + STEP·direction, from anywhere in a region."""

    def __init__(self, direction: Mapping[Term, Fraction], ranges: Ranges) -> None:
        self.direction = {name: rate for name, rate in direction.items() if rate}
        self.end = {name: name + rate * STEP for name, rate in self.direction.items()}
        self.ranges = ranges
        self._found: dict[tuple[Term, int, bool], Expansion] = {}

    def moved(self, term: Term) -> Term:
        return substitute(term, self.end)

    def rate(self, affine: Term) -> Fraction:
        parts = shapes.combination(affine).items()
        return sum((w * self.direction.get(atom, 0) for atom, w in parts), Fraction(0))

    def above(self, term: Term) -> Expansion:
        """A bound from above, which is all that a loss needs."""
        return self._expansion(term, HIGH, outermost=True)

    def _expansion(self, term: Term, side: int, outermost: bool = False) -> Expansion:
        if (term, side, outermost) not in self._found:
            self._found[term, side, outermost] = self._find(term, side, outermost)
        return self._found[term, side, outermost]

    def _claim(self, term: Term, side: int, slope: Term, error: Fraction) -> Term:
        return side * (self.moved(term) - term - slope * STEP) <= error * STEP**2

    def _find(self, term: Term, side: int, outermost: bool) -> Expansion:
        if shapes.is_affine(term) or self.moved(term) == term:
            slope = as_term(self.rate(term))
            return Expansion(
                slope, Fraction(0), linear(self._claim(term, side, slope, Fraction(0)))
            )
        is_function = shapes.is_function(term)
        if not shapes.is_atom(term) and not (is_function and shapes.has_kink(term)):
            return self._of_sum(term, side, outermost)
        parts = shapes.log_sum(term) if outermost and side == HIGH else None
        if parts and all(atom == ONE or shapes.is_affine(atom.args[1]) for atom in parts):
            return self._of_log_sum(term, parts)
        if is_function:
            return self._of_function(term, side)
        if term.op in ("*", "/"):
            return self._of_product(term, side)
        raise Rejected(f"{term} may have a kink here")

    def _of_sum(self, term: Term, side: int, outermost: bool) -> Expansion:
        summands: list[tuple[Term, Fraction]] = []
        for group in shapes.by_core(shapes.combination(term)).values():
            together = len(group) > 1 and any(map(shapes.has_kink, group))
            summands += [(shapes.combined(group), Fraction(1))] if together else group.items()
        moving = [(part, w) for part, w in summands if self.moved(part) != part]
        found = [self._expansion(part, side if w > 0 else -side, outermost) for part, w in moving]
        weights = [w for _, w in moving]
        slope = dot(weights, [each.slope for each in found])
        error = sum((abs(w) * e.error for w, e in zip(weights, found, strict=True)), Fraction(0))
        atoms = [atom for atom in shapes.combination(term) if atom.op != "variable"]
        hiding = {*atoms, *map(self.moved, atoms), *(each.slope for each in found)}
        claim = self._claim(term, side, slope, error)
        return Expansion(slope, error, polynomial(claim, *(e.fact for e in found), hiding=hiding))

    def _of_log_sum(self, term: Term, parts: Combination) -> Expansion:
        rates = {atom: Fraction(0) if atom == ONE else self.rate(atom.args[1]) for atom in parts}
        low, high = min(rates.values()), max(rates.values())
        high += Fraction(low == high, 8)
        shares = {atom: (high - rate) / (high - low) for atom, rate in rates.items()}
        ends: dict[str, TermLike] = {"low": low, "high": high, "t": STEP}
        facts = []
        for atom, rate in rates.items():
            power = ZERO if atom == ONE else atom.args[1]
            names: dict[str, TermLike] = {"a": atom, "b": self.moved(atom), "u": power}
            names |= {"s": self.moved(power), "v": rate, "w": shares[atom]}
            facts.append(lemma("targets.exp-chord", **names, **ends))
            facts += [cited("analysis.exp-positive", t=x) for x in (power, self.moved(power))]
        slow = dot([parts[atom] * shares[atom] for atom in parts], [*parts])
        fast = dot([parts[atom] * (1 - shares[atom]) for atom in parts], [*parts])
        rise = dot([parts[atom] * rates[atom] for atom in parts], [*parts])
        total, error = term.args[1], (high - low) ** 2 / 8
        chord = self.moved(total) <= slow * exp(low * STEP) + fast * exp(high * STEP)
        facts.append(polynomial(chord, *facts[::3]))
        names = {"a": self.moved(total), "a0": total, "u": slow, "v": fast, "da": rise, "M": error}
        bound = lemma("targets.hoeffding", *facts, **names, **ends)
        claim = self._claim(term, HIGH, rise / total, error)
        return Expansion(rise / total, error, linear(claim, bound))

    def _of_function(self, term: Term, side: int) -> Expansion:
        inner, function = shapes.core(term), shapes.outer(term)
        there, is_affine = self.moved(inner), shapes.is_affine(inner)
        bend = bend_of(side * function, None, None) if is_affine else None
        conditions: list[Theorem] = []
        if bend is None:
            conditions, low, high = self._reach(inner)
            if (bend := bend_of(side * function, low, high)) is None:
                raise Rejected(f"{term} has a kink here, or bends without bound")
        tangent, fact = near_tangent(function, side, bend, (inner, there), conditions)
        if is_affine:
            slope, error = self.rate(inner) * tangent, bend * self.rate(inner) ** 2
            claim = self._claim(term, side, slope, error)
            hiding = (term, self.moved(term), tangent)
            return Expansion(slope, error, polynomial(claim, fact, hiding=hiding))
        facts, inside, steep, rough = self._both_sides(inner)
        size = self.ranges.size(tangent)
        exact = size * rough + bend * (steep + rough) ** 2
        names: dict[str, TermLike] = {"a": there, "a0": inner, "da": inside, "Da": steep}
        names |= {"Ma": rough, "b": self.moved(term), "b0": term, "s": tangent, "S": size}
        names |= {"B": bend, "side": side, "t": STEP}
        bound = lemma("targets.chain-expansion", fact, *facts, *self.ranges.known(tangent), **names)
        return self._concluded(term, side, tangent * inside, exact, bound)

    def _of_product(self, term: Term, side: int) -> Expansion:
        (a, b), size = term.args, self.ranges.size
        (first, da, steep_a, rough_a), (second, db, steep_b, rough_b) = map(
            self._both_sides, (a, b)
        )
        names: dict[str, TermLike] = {"a": self.moved(a), "a0": a, "da": da, "Da": steep_a}
        names |= {"b": self.moved(b), "b0": b, "db": db, "Db": steep_b}
        names |= {"Ma": rough_a, "Mb": rough_b, "t": STEP}
        facts = [*first, *second]
        if term.op == "*":
            error = (
                size(a) * rough_b + size(b) * rough_a + (steep_a + rough_a) * (steep_b + rough_b)
            )
            facts += [*self.ranges.known(a), *self.ranges.known(b)]
            names |= {"A": size(a), "B": size(b)}
            bound = lemma("targets.product-expansion", *facts, **names)
            return self._concluded(term, side, a * db + b * da, error, bound)
        reach, low, high = self._reach(b)
        least = low if self.ranges.sign(b) > 0 else high and -high
        if least is None or least <= 0:
            raise Rejected(f"{b} may come near 0")
        slope, inverse = (da - term * db) / b, numeric.rounded(1 / least, HIGH)
        rough = rough_a + size(term) * rough_b
        steep = steep_a + size(term) * steep_b + rough
        error = inverse * rough + inverse**2 * steep * (steep_b + rough_b)
        for quotient in (self.moved(term), term, slope):
            top, bottom = quotient.args
            nonzero = linear(~eq(bottom, 0), *reach)
            facts.append(polynomial(eq(quotient * bottom, top), nonzero, hiding=quotient.args))
        names |= {"u": self.moved(term), "v": term, "s": slope, "A": size(term), "B": inverse}
        facts += [*reach, *self.ranges.known(term)]
        bound = lemma("targets.quotient-expansion", *facts, **names)
        return self._concluded(term, side, slope, error, bound)

    def _concluded(
        self, term: Term, side: int, slope: Term, error: Fraction, bound: Theorem
    ) -> Expansion:
        error = numeric.rounded(error, HIGH, 3)
        claim = self._claim(term, side, slope, error)
        return Expansion(slope, error, linear(claim, bound, square()))

    def _both_sides(self, term: Term) -> tuple[list[Theorem], Term, Fraction, Fraction]:
        """The slope, a bound on its size and one on the error either way, after their proofs."""
        below, above = self._expansion(term, LOW), self._expansion(term, HIGH)
        facts = [below.fact, above.fact, *self.ranges.known(above.slope), square()]
        steepness = self.ranges.size(above.slope)
        return [*facts, rules.assume(SHORT)], above.slope, steepness, max(below.error, above.error)

    def _reach(self, term: Term) -> tuple[list[Theorem], Fraction | None, Fraction | None]:
        """Bounds on a term both before and after a short step, after their proofs."""
        facts, slope, steep, rough = self._both_sides(term)
        there = self.moved(term)
        names: dict[str, TermLike] = {"a": there, "a0": term, "da": slope, "Da": steep, "Ma": rough}
        change = lemma("targets.short-step", *facts, **names, t=STEP)
        found: list[Theorem] = []
        ends: list[Fraction | None] = []
        for side, end in zip((LOW, HIGH), self.ranges.ends(term), strict=True):
            # The variables that move share one range, so that one proof serves them all.
            alike = [self.ranges.bound(x, side) for x in self.direction if term in self.direction]
            far = max(side * each.value for each in (end, *alike) if each) if end else None
            wider = (
                None
                if far is None
                else side * numeric.rounded(far + (steep + rough) * 17 / 16, HIGH, 4)
            )
            ends.append(wider)
            if end and wider is not None:
                known = end.fact, change, rules.assume(SHORT)
                goals = (within(x, side, wider, wider != end.value) for x in (term, there))
                found += [linear(goal, *known, hiding=(term, there)) for goal in goals]
        return found, ends[0], ends[1]


def square() -> Theorem:
    return polynomial(STEP**2 >= 0, hiding=[STEP])
