"""From plain algebra about a problem's formulas to the notions of theorems/targets.

Labels and decisions are numbered from 0. A *point* is one term for each score, and `None` stands
for the arbitrary scores f(0), f(1), …. A *path* is a point whose terms may mention `GAP`, any
positive number: it says where to go to come within `GAP` of a limit. A distribution is one term
for each label, and `None` stands for the arbitrary one, q(0), q(1), ….

A tactic asks its `prove` for formulas without quantifiers, in the scores, `GAP` and the parameters.
Every theorem may assume the parameters' range (`given`), which `close` discharges.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeAlias

from verify.search.answer import Answer, settled
from verify.search.tactics import derived
from verify.search.tactics.elementary import certified, power, to_term
from verify.search.tactics.language import Q, all_of, any_of, eq, exists, forall, implies, lam
from verify.search.targets import steps
from verify.search.targets.statements import SCORES, Statements
from verify.search.targets.steps import INDEX, VECTOR, at, cited, detach, dot, for_all, supposing
from verify.search.theory import definition
from verify.trusted.expr import Expr
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, TermLike, as_term, body_at, substitute, variable

Terms: TypeAlias = Sequence[TermLike]
Prover: TypeAlias = Callable[[Term], Theorem]

GAP, WEIGHTS = variable("gap·"), variable("q", VECTOR)
DECISION, RIVAL = variable("decision·"), variable("rival·")


class Bridge(Statements):
    """The tactics that every method ends with."""

    # The formulas, written out.

    def at_point(self, formula: Expr, point: Terms | None = None) -> Term:
        if point is None:
            return self.term(formula)
        names = map(variable, self.problem.scores)
        return substitute(to_term(formula), dict(zip(names, map(as_term, point), strict=True)))

    def losses(self, point: Terms | None = None) -> list[Term]:
        return [self.at_point(loss, point) for loss in self.problem.surrogate]

    def allowed(self, point: Terms | None = None) -> Term:
        return all_of(*(self.at_point(part, point) for part in self.problem.constraints))

    def region(self, k: int, point: Terms | None = None) -> Term:
        return self.at_point(self.problem.regions[k], point)

    def weights(self, p: Terms | None = None) -> list[Term]:
        return [WEIGHTS(y) for y in range(self.problem.labels)] if p is None else [*map(as_term, p)]

    def is_distribution(self, p: Terms | None = None) -> Term:
        return steps.distribution(self.weights(p))

    def risk(self, p: Terms | None = None, point: Terms | None = None) -> Term:
        return dot(self.weights(p), self.losses(point))

    def advantage(self, k: int, j: int, p: Terms | None = None) -> Term:
        """What the rival j saves over the decision k."""
        own, rival = ([*map(to_term, self.problem.target[n])] for n in (k, j))
        return dot(self.weights(p), own) - dot(self.weights(p), rival)

    def optimum(self, p: Terms | None = None) -> Term:
        """The least surrogate risk. To arithmetic it is one more unknown."""
        return definition("least_surrogate_risk")(self.K, self.C, self.Psi, weight_vector(p))

    # The parameters.

    @cached_property
    def given(self) -> list[Theorem]:
        conditions = [*map(to_term, self.problem.parameter_range)]
        return supposing(*conditions) if conditions else []

    def decide(self, goal: Term, *premises: Theorem) -> Theorem:
        """The kernel's rule, within the parameters' range. It serves as a `Prover`."""
        return rules.decide(goal, *premises, *self.given)

    def sign(self, c: Term) -> Theorem:
        """⊢ c ≥ 0, for the constant of a regret bound, which may be a root."""
        return certified(c >= 0, []) if c.op == "apply" else self.decide(c >= 0)

    def close(self, proved: Theorem) -> Theorem:
        """⊢ `throughout` its formula."""
        names = [*map(variable, self.problem.parameters)]
        return for_all(names, proved, where=[fact.formula for fact in self.given])

    def opened(self, closed: Theorem | None) -> Theorem:
        """The converse of `close`, for the proof of an answer."""
        assert closed is not None
        there = at(closed, *map(variable, self.problem.parameters))
        return detach(there, *self.given) if self.given else there

    def answer(self, statement: Term, proved: Theorem, reason: str = "") -> Answer:
        """Yes if the statement is proved for all the parameters, and no if refuted for all."""
        holds = proved.formula == statement
        whole = self.throughout(statement if holds else ~statement)
        found = settled(whole, self.close(proved), reason)
        return replace(found, holds=found.holds is holds)

    # What makes a problem well posed.

    def prove_bounded(self, floor: TermLike, prove: Prover) -> Theorem:
        """⊢ `bounded`. Asks for: allowed → loss ≥ floor, for each label."""
        (allowed,) = supposing(self.allowed())
        above = [detach(prove(implies(self.allowed(), x >= floor)), allowed) for x in self.losses()]
        where = [self.allowed(), steps.label(self.problem.labels, INDEX)]
        here = implies(all_of(*where), self.Psi(SCORES, INDEX) >= floor)
        proved = rules.decide(here, rules.discharge(self.allowed(), steps.conjoin(*above)))
        existence = rules.unfold(self.bounded).formula.args[1]
        everywhere = for_all([SCORES, INDEX], proved)
        return steps.folded(self.bounded, derived.exhibit(existence, [as_term(floor)], everywhere))

    def prove_decides(self, prove: Prover) -> Theorem:
        """⊢ `always_decides`. Asks for: allowed → some region."""
        size = self.problem.decisions
        covered = prove(implies(self.allowed(), any_of(*map(self.region, range(size)))))
        chosen = steps.some_label(size, self.rule(SCORES), covered, *supposing(self.allowed()))
        return steps.folded(self.always_decides, for_all([SCORES], chosen, [self.allowed()]))

    # Calibration, and the regret bound.

    def optimum_below(self, bounded: Theorem, point: Terms | None = None) -> Theorem:
        """⊢ is_distribution() ∧ allowed(point) → optimum() ≤ risk(None, point)"""
        law = cited("targets.optimum-below", **self.variables, q=WEIGHTS, f=SCORES)
        goal = implies(
            all_of(self.is_distribution(), self.allowed()), self.optimum() <= self.risk()
        )
        proved = rules.decide(goal, law, bounded, *self.written_out(None))
        if point is None:
            return proved
        entries = [*map(as_term, point)]
        there = at(for_all([SCORES], proved), steps.vector(entries))
        return steps.from_vector(lam(SCORES, goal), entries, there)

    def apart(self, k: int, margin: TermLike) -> Term:
        """allowed ∧ region(k) → risk() − optimum() ≥ margin"""
        return implies(
            all_of(self.allowed(), self.region(k)), self.risk() - self.optimum() >= margin
        )

    def calibrated_by_pairs(self, margin: Callable[[int, int], tuple[Term, Theorem]]) -> Theorem:
        """⊢ `rule_calibrated`. For each decision k and other decision j, `margin` gives a term d in
        q alone, and ⊢ is_distribution() ∧ advantage(k, j) > 0 → d > 0 ∧ apart(k, d)."""

        def goal(k: TermLike) -> Term:
            where = [self.allowed(), self.rule(SCORES, k)]
            return exists(
                GAP, GAP > 0, forall(SCORES, self.stated_regret(None) >= GAP, where=where)
            )

        def beaten(k: TermLike, j: TermLike) -> Term:
            return all_of(self.stated_simplex(None), self.stated_advantage(k, j, None) > 0)

        def case(k: int, j: int) -> Theorem:
            if k == j:
                return rules.decide(implies(beaten(k, j), goal(k)))
            d, proved = margin(k, j)
            facts = [proved, rules.assume(beaten(k, j)), *self.written_out(None, k, j)]
            positive, away = body_at(goal(k), d).args
            everywhere = for_all([SCORES], rules.decide(body_at(away, SCORES), *facts))
            both = steps.conjoin(rules.decide(positive, *facts), everywhere)
            return rules.discharge(beaten(k, j), derived.exhibit(goal(k), [d], both))

        size = self.problem.decisions
        pair = self._each_pair(implies(beaten(DECISION, RIVAL), goal(DECISION)), case)
        simplex, positive = beaten(DECISION, RIVAL).args
        where = [simplex, steps.label(size, DECISION), steps.label(size, RIVAL), positive]
        proved = rules.decide(implies(all_of(*where), goal(DECISION)), pair)
        every = for_all([WEIGHTS, DECISION, RIVAL], proved)
        return cited("targets.by-pairs", steps.natural(size), every, **self.variables)

    def root(self, s: TermLike) -> Term:
        """The s-th root of risk() − optimum()."""
        return power(self.risk() - self.optimum(), 1 / as_term(s))

    def bound_by_pairs(
        self, c: TermLike, s: TermLike, bound: Callable[[int, int], Theorem]
    ) -> Theorem:
        """⊢ `regret_bound(c, s)`. For all decisions k and j, equal ones too, `bound` gives
        ⊢ is_distribution() ∧ allowed ∧ region(k) → advantage(k, j) ≤ c · root(s)."""
        root = power(self.stated_regret(None), 1 / as_term(s))
        same = rules.decide(eq(root, self.root(s)), *self.written_out(None))
        scaled = rules.congruence(lam(GAP, as_term(c) * GAP), root, self.root(s))
        same = rules.modus_ponens(scaled, same)
        size, taken = self.problem.decisions, self.rule(SCORES, DECISION)
        within = self.stated_advantage(DECISION, RIVAL, None) <= as_term(c) * root
        claim = implies(all_of(self.stated_simplex(None), self.allowed(), taken), within)

        def case(k: int, j: int) -> Theorem:
            goal = substitute(claim, {DECISION: Q(k), RIVAL: Q(j)})
            return rules.decide(goal, bound(k, j), same, *self.written_out(None, k, j)[1:])

        where = [self.stated_simplex(None), self.allowed(), steps.label(size, DECISION), taken]
        goal = implies(all_of(*where, steps.label(size, RIVAL)), within)
        proved = rules.decide(goal, self._each_pair(claim, case))
        every = for_all([WEIGHTS, SCORES, DECISION, RIVAL], proved)
        return cited(
            "targets.bound-by-pairs", steps.natural(size), every, **self.variables, c=c, s=s
        )

    def bound_calibrates(self, bounded: Theorem, bound: Theorem) -> Theorem:
        """⊢ `rule_calibrated`, from `regret_bound(c, s)`."""
        *_, c, s = bound.formula.args
        facts = steps.natural(self.problem.decisions), bounded, self.sign(c), self.decide(s > 0)
        return cited("targets.bound-calibrates", *facts, bound, **self.variables, c=c, s=s)

    def some_rule(self, decides: Theorem, calibrated: Theorem) -> Theorem:
        """⊢ `calibrated`, from `always_decides` and `rule_calibrated`."""
        existence = rules.unfold(self.calibrated).formula.args[1]
        example = derived.exhibit(existence, [self.rule], steps.conjoin(decides, calibrated))
        return steps.folded(self.calibrated, example)

    def no_rule(self, decides: Theorem, refuted: Theorem) -> Theorem:
        """⊢ ¬`rule_calibrated`, from `always_decides` and ¬`calibrated`."""
        supposed = self.some_rule(decides, rules.assume(self.rule_calibrated))
        return rules.decide(
            ~self.rule_calibrated, rules.discharge(self.rule_calibrated, supposed), refuted
        )

    # What the tactics share.

    @property
    def variables(self) -> dict[str, Term]:
        """The problem, by the names that the theorems give its parts."""
        names = {"K": self.K, "N": self.N, "L": self.L, "C": self.C, "Psi": self.Psi}
        return names if self.problem.rule is None else {**names, "rule": self.rule}

    def stated_simplex(self, p: Terms | None) -> Term:
        return definition("simplex")(self.K, weight_vector(p))

    def _mean(self, p: Terms | None, losses: Term) -> Term:
        return definition("inner")(self.K, weight_vector(p), losses)

    def stated_regret(self, p: Terms | None) -> Term:
        return definition("surrogate_regret")(self.K, self.C, self.Psi, SCORES, weight_vector(p))

    def stated_advantage(self, k: TermLike, j: TermLike, p: Terms | None) -> Term:
        return self._mean(p, self.L(k)) - self._mean(p, self.L(j))

    def written_out(self, p: Terms | None, *decisions: int) -> list[Theorem]:
        """What the surrogate regret, a distribution and these decisions' costs come to."""
        size, weights = self.problem.labels, weight_vector(p)
        risk = steps.inner(size, weights, self.Psi(SCORES))
        plain = eq(self.stated_regret(p), self.risk(p) - self.optimum(p))
        both = all_of(plain, eq(risk.formula.args[0], self.risk(p)))
        if both not in self._known:
            self._known[both] = rules.decide(both, rules.unfold(self.stated_regret(p)), risk)
        costs = [steps.inner(size, weights, self.L(k)) for k in decisions]
        return [self._known[both], steps.simplex(size, weights), *costs]

    @cached_property
    def _known(self) -> dict[Term, Theorem]:
        return {}

    def _each_pair(self, claim: Term, case: Callable[[int, int], Theorem]) -> Theorem:
        """⊢ `DECISION` and `RIVAL` are decisions → claim"""
        size = self.problem.decisions
        holds = lam([DECISION, RIVAL], claim)
        rows = [steps.each(size, holds(k), *(case(k, j) for j in range(size))) for k in range(size)]
        row = lam(DECISION, forall(RIVAL, claim, where=steps.label(size, RIVAL)))
        return derived.at_values(steps.each(size, row, *rows), [DECISION, RIVAL])


def weight_vector(p: Terms | None) -> Term:
    return WEIGHTS if p is None else steps.vector(p)
