"""A typed multiclass loss in the kernel's terms, with K and its parameters free."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property

from verify.search.calculus.algebra import number
from verify.search.calculus.assumptions import Assumptions, conjunction, relieved, rewritten
from verify.search.regions import ParameterRange
from verify.search.tactics import derived
from verify.search.tactics.elementary import is_elementary, to_term
from verify.search.tactics.language import TRUE, Q, eq, if_else, lam, ne
from verify.search.targets.steps import VECTOR, at, cited, folded
from verify.search.theory import definition
from verify.trusted.errors import Rejected
from verify.trusted.expr import REDUCTIONS, Expr, var
from verify.trusted.kernel import rules
from verify.trusted.kernel.elementary import FUNCTIONS, PI, POWER
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, body_at, substitute, variable

SCORES = variable("f", VECTOR)
LABEL, INDEX = variable("y·"), variable("j·")
CLASSES = variable("K")


def parameter_range(conditions: Sequence[Expr], classes: int | None) -> ParameterRange:
    """Without a number of classes, K is one more parameter: a whole number from 2 on."""
    if classes is not None:
        return ParameterRange(condition.substitute({"K": classes}) for condition in conditions)
    return ParameterRange(dict.fromkeys([var("K") >= 2, *conditions]), ["K"])


def as_read(condition: Term) -> tuple[Term, list[Theorem]]:
    """K > n for K ≥ n + 1, which leaves no gap beside K ≤ n, and the step from one to the other."""
    if condition.op != ">=" or condition.args[0] != CLASSES or condition.args[1].op != "number":
        return condition, []
    below = math.ceil(condition.args[1].value) - 1
    gap = cited("analysis.natural-gap", m=below, n=CLASSES)
    known = [rules.assume(definition("natural")(CLASSES)), rules.assume(below < CLASSES)]
    return below < CLASSES, [rules.decide(condition, gap, natural(below), *known)]


@cache
def natural(size: int) -> Theorem:
    """⊢ the number is a natural number, by doubling."""
    if size == 0:
        return cited("analysis.natural-zero")
    if size % 2:
        step = cited("analysis.natural-successor", natural(size - 1), n=size - 1)
    else:
        half = natural(size // 2)
        step = cited("analysis.natural-sum", half, half, m=size // 2, n=size // 2)
    return rules.decide(definition("natural")(size), step)


def put(term: Term, equation: Theorem) -> Term:
    """The term as a function of what the equation's left side names."""
    old = equation.formula.args[0]
    hole = variable("hole·", old.sort)
    return lam(hole, derived.replace(term, old, hole))


def inequality(known: Assumptions, goal: Term, *allowed: str) -> Theorem:
    """By the inequality prover, or by the solver, which is quicker on pieces of polynomials."""
    usable = [c for c in known.conditions if is_elementary(c) and is_polynomial(c, "/")]
    with suppress(Rejected):
        if is_polynomial(goal, *allowed):
            return rules.decide(goal, *map(rules.assume, usable))
        if goal.op == "<=" and (orders := _orders(known, goal.args[0], goal.args[1])):
            return rules.decide(goal, *orders, *map(rules.assume, usable))
    return known.prove(goal)


def _orders(known: Assumptions, left: Term, right: Term, inside: bool = False) -> list[Theorem]:
    """For two values of one formula with branches: how its smooth parts compare."""
    if (
        left == right
        or is_polynomial(left)
        or (left.op, len(left.args)) != (right.op, len(right.args))
    ):
        return []
    if any(part.op in ("max", "min") for part in subterms(left)) and left.op != "apply":
        pairs = zip(left.args, right.args, strict=True)
        return [order for pair in pairs for order in _orders(known, *pair, True)]
    return [known.attempt(left <= right) or known.prove(left >= right)] if inside else []


def is_polynomial(term: Term, *allowed: str) -> bool:
    """Whether it is made of sums, products and branches, in its variables and scores."""
    if term.op == "apply":
        return term.args[0] not in (*FUNCTIONS.values(), POWER)
    if term == PI or (term.op == "/" and "/" not in allowed and not number(term.args[1])):
        return False
    return all(is_polynomial(arg, *allowed) for arg in term.args)


@dataclass(frozen=True)
class Family:
    """The loss for the true label y, which tells classes apart only through y."""

    formula: Expr
    range: ParameterRange
    classes: int | None
    sum_to_zero: bool
    mirrored: bool = False
    """The formula is read at −f."""

    @cached_property
    def K(self) -> Term:
        return CLASSES if self.classes is None else Q(self.classes)

    @cached_property
    def C(self) -> Term:
        if self.sum_to_zero:
            return definition("sum_to_zero")(self.K)
        return definition("unconstrained")

    @cached_property
    def Psi(self) -> Term:
        scores = lam(INDEX, -SCORES(INDEX)) if self.mirrored else SCORES
        return lam([SCORES, LABEL], substitute(self._term(self.formula), {SCORES: scores}))

    @property
    def mirror(self) -> Family:
        return replace(self, mirrored=True)

    @property
    def calibrated(self) -> Term:
        return definition("calibrated_set")(
            self.K, definition("loss_set")(self.K, self.C, self.Psi)
        )

    @property
    def argmax_calibrated(self) -> Term:
        return definition("argmax_calibrated")(self.K, self.C, self.Psi)

    def label(self, index: Term) -> Term:
        return definition("label")(self.K, index)

    def sum_others(self, terms: Term, true: Term = LABEL) -> Term:
        k = variable("k·")
        return definition("total")(self.K, lam(k, if_else(eq(k, true), 0, terms(k))))

    def max_others(self, terms: Term, true: Term = LABEL) -> Term:
        k = variable("k·")
        return definition("sup")(lam(k, self.label(k) & ne(k, true)), terms)

    def _term(self, node: Expr) -> Term:
        """Scores and reductions are named, so that the rest is an ordinary formula."""
        named: dict[Term, Term] = {CLASSES: self.K}

        def name(part: Expr) -> Expr:
            if part.op != "score" and part.op not in REDUCTIONS:
                return part.with_args(*map(name, part.args))
            index = variable(f"{part.name}·")
            value = SCORES(index) if part.op == "score" else self._reduction(part, index)
            named[variable(key := f"{len(named)}·")] = value
            return var(key)

        return substitute(to_term(name(node)), named)

    def _reduction(self, node: Expr, index: Term) -> Term:
        terms = lam(index, self._term(node.args[0]))
        return self._over(terms, LABEL)[REDUCTIONS.index(node.op)]

    def _over(self, terms: Term, true: Term) -> tuple[Term, ...]:
        """In the order of `REDUCTIONS`."""
        whole, greatest = definition("total")(self.K, terms), definition("sup")
        return (
            whole,
            self.sum_others(terms, true),
            greatest(definition("label")(self.K), terms),
            self.max_others(terms, true),
        )

    def reduction(self, term: Term, true: Term = LABEL) -> tuple[str, Term] | None:
        """If the term is a sum or a maximum over labels: which, and of what function."""
        if term.op != "apply" or term.loose or len(term.args) != 3:
            return None
        if term.args[0] not in (definition("total"), definition("sup")):
            return None
        body = term.args[2](INDEX)
        for terms in [*([lam(INDEX, body.args[2])] if body.op == "if" else []), term.args[2]]:
            if term in (kinds := self._over(terms, true)):
                return REDUCTIONS[kinds.index(term)], terms
        return None

    @cached_property
    def natural(self) -> Theorem:
        """⊢ K is a natural number. For every K, the range says so."""
        if self.classes is None:
            return rules.assume(definition("natural")(CLASSES))
        return natural(self.classes)

    @cached_property
    def known(self) -> Assumptions:
        return Assumptions(self.range.given)

    @cached_property
    def limited(self) -> Theorem:
        """⊢ C limits only the sum of the scores."""
        both = cited("multiclass.limited-scores", K=self.K)
        return rules.conjunct(both, definition("limited_by_sum")(self.K, self.C))

    @cached_property
    def equivariant(self) -> Theorem:
        """⊢ the loss treats all labels alike, one sum or maximum at a time."""
        free = definition("unconstrained")
        goal = definition("equivariant")(self.K, free, self.Psi)
        law = rules.unfold(goal).formula.args[1]
        a, b = variable("a·"), variable("b·")
        premise, wanted = body_at(body_at(body_at(law, SCORES), a), b).args
        known = self.known.assuming(*premise.args, self.label(LABEL))
        alike = rules.generalise(LABEL, rules.discharge(self.label(LABEL), self._swap(known, a, b)))
        allowed = folded(wanted.args[0], rules.decide(TRUE))
        parts = [rules.conjunct(rules.assume(premise), part) for part in premise.args]
        theorem = rules.discharge(premise, relieved(conjunction([allowed, alike]), *parts))
        for name in (b, a, SCORES):
            theorem = rules.generalise(name, theorem)
        values = {"K": self.K, "C": self.C, "Psi": self.Psi}
        premises = self.natural, self.limited, folded(goal, theorem)
        return cited("multiclass.limited-symmetric", *premises, **values)

    def _swap(self, known: Assumptions, a: Term, b: Term) -> Theorem:
        swapped, image = definition("swapped"), definition("exchange")(a, b, LABEL)
        after = swapped(self.Psi(SCORES), a, b, LABEL)
        theorem = rules.unfold(after)
        theorem = rewritten(at(_reflexive(), after), lam(INDEX, eq(INDEX, after)), theorem)
        found = [
            (t, kind)
            for t in set(subterms(self.Psi(SCORES, image)))
            if (kind := self.reduction(t, image))
        ]
        for term, (_, terms) in sorted(found, key=lambda pair: (-len(str(pair[0])), str(pair[0]))):
            values = {"K": self.K, "a": a, "b": b, "y": LABEL, "g": terms}
            laws = known.apply("multiclass.others-swapped", self.natural, **values)
            law = rules.conjunct(laws, next(x for x in laws.formula.args if x.args[1] == term))
            side = derived.replace(theorem.formula.args[0], term, INDEX)
            theorem = rewritten(theorem, lam(INDEX, eq(side, after)), law)
        moved = variable("moved·", VECTOR)
        context = lam(moved, eq(self.Psi(moved, LABEL), after))
        return rewritten(theorem, context, rules.unfold(swapped(SCORES, a, b)))


@cache
def _reflexive() -> Theorem:
    return rules.generalise(INDEX, rules.decide(eq(INDEX, INDEX)))
