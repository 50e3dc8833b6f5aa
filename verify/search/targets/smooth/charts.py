"""Other coordinates for the scores, in which a loss is easier to see.

`Chart` keeps the scores, `Unordered` drops a constraint that they be in order, and `Softmax`
names their softmax. Each proves that the losses are the same in its terms, and that the least
risk `OPTIMUM` bounds the risk at each of its points.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from verify.problem import Problem
from verify.search.calculus.algebra import ONE, ZERO
from verify.search.tactics.elementary import exp, log, to_term
from verify.search.tactics.language import all_of, eq, forall, maximum, minimum
from verify.search.targets.smooth import numeric, shapes
from verify.search.targets.smooth.numeric import Points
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
    scaled,
)
from verify.search.targets.steps import at, cited, dot, for_all, supposing
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, substitute, variable
from verify.trusted.reals.constants import simplify

OPTIMUM = variable("optimum·")
_SCALES, _POINTS = (0.3, 1, 3, 10, 100, 1000), 6_000


class Surrogate:
    """A problem's formulas as terms, with a variable for the probability of each label."""

    def __init__(self, problem: Problem) -> None:
        self.scores = [variable(name) for name in problem.scores]
        self.losses = [to_term(loss) for loss in problem.surrogate]
        self.constraints = [to_term(constraint) for constraint in problem.constraints]
        self.weights = [variable(f"p{y}·") for y in range(problem.labels)]
        self.costs = [[_rational(to_term(cost)) for cost in row] for row in problem.target]
        self.distribution = [*(p >= 0 for p in self.weights), eq(total(self.weights), 1)]
        self.optimality = _optimality(self.scores, self.constraints, dot(self.weights, self.losses))

    def saving(self, k: int, j: int) -> list[Fraction]:
        """What the rival j saves over the decision k, on each label."""
        return [own - rival for own, rival in zip(self.costs[k], self.costs[j], strict=True)]

    def advantage(self, k: int, j: int) -> Term:
        return dot(self.saving(k, j), self.weights)

    def mean(self, inequalities: Sequence[Theorem]) -> list[Theorem]:
        """One inequality for each label, times that label's probability."""
        pairs = zip(self.weights, inequalities, strict=True)
        return [scaled(rules.assume(p >= 0), inequality) for p, inequality in pairs]

    @cached_property
    def points(self) -> Points:
        """Allowed scores of many sizes, the small ones first."""
        sizes = np.repeat(_SCALES, _POINTS // len(_SCALES))
        drawn = np.random.default_rng(0).normal(size=(len(self.scores), len(sizes))) * sizes
        points = dict(zip(self.scores, drawn.astype(np.longdouble), strict=True))
        for equation in (part for part in self.constraints if part.op == "="):
            parts = shapes.combination(equation.args[0] - equation.args[1])
            if solved := [name for name in self.scores if parts.get(name)]:
                miss = numeric.values(equation.args[0] - equation.args[1], points)
                points[solved[-1]] = points[solved[-1]] - miss / float(parts[solved[-1]])
        return numeric.satisfying([c for c in self.constraints if c.op != "="], points)


def _rational(cost: Term) -> Fraction:
    if (value := shapes.rational(cost)) is None:
        raise Rejected(f"the cost {cost} is not rational")
    return value


def total(terms: Sequence[Term]) -> Term:
    return dot([1] * len(terms), terms)


def _optimality(names: Sequence[Term], domain: Sequence[Term], risk: Term) -> Term:
    return forall(names, risk >= OPTIMUM, where=all_of(*domain))


def optimal_at(optimality: Theorem, point: Sequence[Term], *facts: Theorem) -> Theorem:
    """⊢ `OPTIMUM` ≤ the risk at a point, which the facts show to be in the domain."""
    there = at(optimality, *point)
    return rules.modus_ponens(there, linear(there.formula.args[0], *facts))


class Chart:
    """`link` gives each variable in terms of the scores, and `domain` says what they meet."""

    def __init__(self, surrogate: Surrogate) -> None:
        self.surrogate = surrogate
        self.link = {score: score for score in surrogate.scores}
        self.domain = surrogate.constraints
        self.typed = surrogate.losses
        self.losses = [shapes.normal(loss) for loss in self.typed]

    @property
    def variables(self) -> list[Term]:
        return [*self.link]

    @cached_property
    def risk(self) -> Term:
        return dot(self.surrogate.weights, self.losses)

    @cached_property
    def optimality(self) -> Term:
        return _optimality(self.variables, self.domain, self.risk)

    @cached_property
    def points(self) -> Points:
        everything = numeric.mapped(self.link, self.surrogate.points)
        return {name: everything[name] for name in self.link}

    def optimal(self, moved: dict[Term, Term], *facts: Theorem) -> Theorem:
        """⊢ `OPTIMUM` ≤ the risk after a move from a point of the domain, assuming `optimality`."""
        point = [moved.get(name, name) for name in self.variables]
        known = *map(rules.assume, self.domain), *facts
        return optimal_at(rules.assume(self.optimality), point, *known)

    @cached_property
    def same(self) -> list[Theorem]:
        """⊢ each loss as typed = this chart's, at the link."""
        return [normalised(loss) for loss in self.surrogate.losses]

    @cached_property
    def same_risk(self) -> Theorem:
        names = [variable(f"loss{y}·") for y in range(len(self.losses))]
        risk = dot(self.surrogate.weights, names)
        return congruent(risk, dict(zip(names, self.same, strict=True)))

    @cached_property
    def inside(self) -> list[Theorem]:
        """⊢ the domain at the link, assuming the constraints."""
        return [*map(rules.assume, self.surrogate.constraints)]

    def wall(self, fact: Theorem) -> tuple[Term, Theorem] | None:
        """From w ≥ 0 in the scores: a term in the variables, and ⊢ it is ≥ 0 at the link."""
        return fact.formula.args[0], fact

    def prove_optimality(self) -> Theorem:
        """⊢ `optimality`, assuming that of the surrogate."""
        return for_all(
            self.variables, self._optimal(supposing(*self.domain)), [all_of(*self.domain)]
        )

    def _optimal(self, domain: Sequence[Theorem]) -> Theorem:
        typed = optimal_at(rules.assume(self.surrogate.optimality), self.variables, *domain)
        return linear(self.risk >= OPTIMUM, typed, self.same_risk)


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
        elif len(ends) != 2 or sum(parts.values()):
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
