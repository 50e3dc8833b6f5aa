"""The charts that change the scores, and which of them to try.

`Unordered` drops a constraint that the scores be in order, and `Softmax` names their softmax.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from verify.search.calculus.algebra import ONE, ZERO
from verify.search.tactics.elementary import exp, log, to_term
from verify.search.tactics.language import eq, maximum, minimum
from verify.search.targets.smooth import numeric, shapes
from verify.search.targets.smooth.charts import OPTIMUM, Chart, Surrogate, optimal_at, total
from verify.search.targets.smooth.reasoning import (
    by_cases,
    chained,
    congruent,
    elementary,
    following,
    instantiated,
    linear,
    normalised,
    rewritten,
)
from verify.search.targets.steps import cited
from verify.trusted.kernel import rules
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, substitute, variable
from verify.trusted.reals.constants import simplify


class Unordered(Chart):
    """For scores that must be in order, if putting two neighbours in order raises no loss."""

    def __init__(self, surrogate: Surrogate, chain: Sequence[Term]) -> None:
        super().__init__(surrogate)
        self._chain, self.domain = chain, []

    def _optimal(self, domain: Sequence[Theorem]) -> Theorem:
        pairs = list(zip(self._chain, self._chain[1:], strict=False))
        gains = [self._sorting(low, high) for low, high in pairs]
        point, steps = {name: name for name in self.variables}, []
        for size in reversed(range(len(pairs))):  # a bubble sort
            for (low, high), gain in zip(pairs[: size + 1], gains, strict=False):
                steps.append(instantiated(gain, point, following([])))
                ends = point[low], point[high]
                point = {**point, low: minimum(*ends), high: maximum(*ends)}
        typed = optimal_at(rules.assume(self.surrogate.optimality), [*point.values()])
        same = instantiated(self.same_risk, point, following([]))
        risks = {side for fact in (*steps, same) for side in fact.formula.args}
        return linear(self.risk >= OPTIMUM, typed, same, *steps, hiding=risks)

    def _sorting(self, low: Term, high: Term) -> Theorem:
        """⊢ the risk with these two in order ≤ the risk."""
        ordered, gains = rules.assume(low <= high), []
        crossed = rules.assume(~ordered.formula)
        for loss in self.losses:
            exchanged = substitute(loss, {low: high, high: low})
            gain = normalised(loss - exchanged)
            sign = elementary(gain.formula.args[1] >= 0, linear(low > high, crossed))
            gains.append(linear(exchanged <= loss, gain, sign))
        cases, ends = [], {low: minimum(low, high), high: maximum(low, high)}
        for case, names in ((ordered, (low, high)), (crossed, (high, low))):
            values = {x: linear(eq(ends[x], y), case) for x, y in zip(ends, names, strict=True)}
            facts = congruent(self.risk, values), *self.surrogate.mean(gains)
            goal = substitute(self.risk, ends) <= self.risk
            cases.append(linear(goal, *facts[: 1 if case is ordered else None]))
        return by_cases(ordered.formula, *cases)


class Softmax(Chart):
    """The softmax of rate·f, with the logarithm of its denominator. For one score, the sigmoid."""

    def __init__(self, surrogate: Surrogate, rate: Fraction) -> None:
        self.surrogate, self._rate = surrogate, rate
        scores = surrogate.scores
        self._powers = [shapes.normal(rate * f) for f in scores] + [ZERO] * (len(scores) == 1)
        self._parts = [ONE if x == ZERO else exp(x) for x in self._powers]
        self._whole = total(self._parts)
        names = [variable(f"share{n}·") for n in range(len(scores))]
        self.link = {name: x / self._whole for name, x in zip(names, self._parts, strict=False)}
        self.shares = names if scores[1:] else [names[0], 1 - names[0]]
        self.domain = [share > 0 for share in self.shares]
        self._logs = [log(share) for share in self.shares]
        if scores[1:]:
            self.link[level := variable("level·")] = log(self._whole)
            self.domain.append(eq(total(names), 1))
            self._logs.append(level)
        offset = self._logs[-1] if scores[1:] else -self._logs[-1]
        self._section = {f: (x + offset) / rate for f, x in zip(scores, self._logs, strict=False)}
        self._known: dict[Term, Term] = {}
        self._trial = numeric.chosen(surrogate.points, slice(0, 4_000, 20))
        self._trial = numeric.mapped(self.link, self._trial)
        self.typed = [self._recognised(loss) for loss in surrogate.losses]
        self.losses = [shapes.normal(loss) for loss in self.typed]

    def _recognised(self, term: Term) -> Term:
        """With the largest parts that are affine in the shares, or in their logarithms, as such."""
        if term.free and term not in self._known and (found := self._fit(term)) is not None:
            self._known[term] = found
        if not term.free or term in self._known:
            return self._known.get(term, term)
        return shapes.replaced(term, {x: self._recognised(x) for x in shapes.operands(term)})

    def _fit(self, term: Term) -> Term | None:
        seen = numeric.values(term, self._trial).astype(float)
        usable = abs(seen) < 1e4
        bases = [self._logs, *([share] for share in self.link), [*self.link][1:-1]]
        for basis in bases if usable.sum() > 4 * len(self._logs) else ():
            rows = numeric.table([ONE, *basis], self._trial).astype(float)
            finite = usable & (abs(rows) < 12).all(axis=0)
            solution = np.linalg.lstsq(rows.T[finite], seen[finite])[0]
            exact = [
                x for each in solution if (x := numeric.simple(each, 1e-11, 10**5)) is not None
            ]
            if len(exact) == len(solution):
                found = shapes.combined(dict(zip([ONE, *basis], exact, strict=True)))
                guess = numeric.values(found, self._trial)
                if (abs(guess - seen)[finite] < 1e-11).all() and not self._has_live_kink(term):
                    return found
        return None

    def _has_live_kink(self, term: Term) -> bool:
        """Whether it clips some number, perhaps so far out that no trial point shows it."""
        kinks = (node for node in shapes.walk(term) if node.op in shapes.KINKS)
        return any(not part.free and part != ZERO for node in kinks for part in node.args)

    @cached_property
    def same(self) -> list[Theorem]:
        known = [elementary(eq(a, substitute(b, self.link))) for a, b in self._known.items()]
        found = []
        for loss, typed in zip(self.surrogate.losses, self.typed, strict=True):
            tidied = instantiated(normalised(typed), self.link, following([]))
            found.append(chained(rewritten(loss, known), tidied))
        return found

    @cached_property
    def inside(self) -> list[Theorem]:
        return [elementary(substitute(condition, self.link)) for condition in self.domain]

    def wall(self, fact: Theorem) -> tuple[Term, Theorem] | None:
        wall = fact.formula.args[0]
        parts = {x: w / self._rate for x, w in shapes.combination(wall).items() if x.free and w}
        ends = (
            [self.surrogate.scores.index(x) for x in sorted(parts, key=parts.__getitem__)]
            if shapes.is_affine(wall)
            else []
        )
        if len(self.shares) > len(self.surrogate.scores) and ends:
            ends = [1, 0] if max(parts.values()) > 0 else [0, 1]
        elif len(ends) != 2 or sum(parts.values(), Fraction(0)) != 0:
            return None
        constant = substitute(wall, dict.fromkeys(self.surrogate.scores, ZERO))
        odds = to_term(simplify(to_expr(exp(-constant / max(map(abs, parts.values()))))))
        if odds.op != "number":
            return None
        low, high = ends
        found = shapes.normal(self.shares[high] - odds * self.shares[low])
        plain = elementary(self._parts[high] >= odds * self._parts[low], fact)
        signs = [cited("analysis.exp-positive", t=x) for x in self._powers if x != ZERO]
        hiding = [self._parts[low], self._parts[high], *([self._whole] if len(signs) > 1 else [])]
        premises = plain, linear(self._whole > 0, *signs)
        return found, elementary(substitute(found, self.link) >= 0, *premises, hiding=hiding)

    def _optimal(self, domain: Sequence[Theorem]) -> Theorem:
        typed = optimal_at(rules.assume(self.surrogate.optimality), [*self._section.values()])
        there = instantiated(self.same_risk, self._section, following([]))
        back = {x: substitute(formula, self._section) for x, formula in self.link.items()}
        returns = {x: self._returns(x, back[x], domain) for x in back}
        same = chained(there, congruent(self.risk, returns))
        return linear(self.risk >= OPTIMUM, typed, same, hiding=same.formula.args)

    def _returns(self, name: Term, back: Term, domain: Sequence[Theorem]) -> Theorem:
        """⊢ the link, at the scores that give a point, is that point."""
        if len(self.link) == 1:
            return elementary(eq(back, name), *domain)
        whole = total(self.shares)
        middle = name / whole if name in self.shares else name + log(whole)
        last = elementary(eq(middle, name), domain[-1], hiding=[whole])
        return chained(elementary(eq(back, middle), *domain[:-1]), last)


def charts(surrogate: Surrogate) -> Iterator[Chart]:
    """Those that may suit the loss. The first keeps the scores as they are."""
    yield Chart(surrogate)
    if chain := _chain(surrogate.constraints):
        yield Unordered(surrogate, chain)
    parts = {node for loss in surrogate.losses for node in shapes.walk(loss)}
    powers = [node.args[1] for node in parts if shapes.is_applied(node, exp)]
    pieces = [piece for power in powers for piece in shapes.linear_pieces(power)]
    rates = {
        w for x in pieces for name, w in shapes.combination(x).items() if name in surrogate.scores
    }
    if not surrogate.constraints and any(rates):
        rate = max(rates) if max(rates) > 0 else min(rates)
        yield Softmax(surrogate, rate if surrogate.scores[1:] else abs(rate))


def _chain(constraints: Sequence[Term]) -> list[Term]:
    """The scores from least to greatest, if all that the constraints do is to put them in order."""
    parts = [part for c in constraints for part in (c.args if c.op == "and" else [c])]
    pairs = [c.args[:: 1 if c.op == "<=" else -1] for c in parts if c.op in ("<=", ">=")]
    above = {low: high for low, high in pairs if low.op == high.op == "variable"}
    chain = [name for name in above if name not in above.values()]
    while len(above) == len(parts) and chain and chain[-1] in above and len(chain) <= len(parts):
        chain.append(above[chain[-1]])
    return chain if len(chain) == len(parts) + 1 > 1 else []
