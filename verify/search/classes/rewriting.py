"""Rewrite the sums and maxima of a loss, innermost first, until only plain ones are left.

What is left is an elementary formula in the true label's score and in these plain ones, so the
inequality prover can compare two losses.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal, TypeAlias

import sympy

from verify.search.calculus.assumptions import Assumptions, relieved, rewritten
from verify.search.classes.family import INDEX, LABEL, Family, inequality, put
from verify.search.classes.symbolic import Unknowns, cancelled, symbol
from verify.search.degrees import factored
from verify.search.tactics import derived
from verify.search.tactics.language import Q, eq, forall, lam
from verify.search.targets.steps import VECTOR, at, cited, folded
from verify.search.theory import definition
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, variable

Scores: TypeAlias = Literal["free", "centred", "softmax"]
POINT = variable("v·", VECTOR)
LEVEL, X = variable("t·"), variable("x·")
_Pieces: TypeAlias = tuple[list[tuple[Term, Term]], Term]
"""Functions of the label, each with its weight, and a constant."""
_LOSSES = ("separable_loss", "ww", "cs", "cross_entropy")


@dataclass(frozen=True)
class _Law:
    new: Term
    prove: Callable[[Assumptions], Theorem]


class Rewriter:
    """For losses at the vector `POINT`, which holds free scores, centred ones or probabilities."""

    def __init__(self, family: Family, scores: Scores, two: bool = False) -> None:
        self.family, self.scores, self.two = family, scores, two
        self.unknowns = Unknowns()
        self.own, self._other = (self.unknowns.lift(POINT(k)) for k in (LABEL, INDEX))
        self.of_scores: dict[Term, Any] = {}
        """The plain sums of a function of the score `X`, with that function."""
        self.of_margins: dict[Term, Any] = {}
        """Those of a function of the margin `X`."""
        self._pieces: dict[Term, _Pieces] = {}
        self._laws: dict[Term, _Law | None] = {}

    @property
    def domain(self) -> Term:
        if self.scores == "free":
            return self.family.C
        name = "sum_to_zero" if self.scores == "centred" else "open_simplex"
        return definition(name)(self.family.K)

    def plain(self, term: Term) -> Any:
        """The term, in SymPy, with only plain sums and maxima."""
        while step := self._next(term):
            term = derived.replace(term, step[0], step[1].new)
        value = self.unknowns.lift(term)
        return cancelled(value, {symbol(LEVEL)}) if self.scores == "softmax" else value

    def combine(self, parts: dict[Term, Any]) -> None:
        """Note that a sum to come is that of these plain sums, with these weights."""
        pieces = [(self.unknowns.lower(w), self._terms(plain)) for plain, w in parts.items()]
        margins = any(plain in self.of_margins for plain in parts)
        self._pieces[self._summand(self.function(parts), margins)] = pieces, Q(0)

    def function(self, parts: dict[Term, Any]) -> Any:
        known = self.of_scores | self.of_margins
        return sympy.Add(*(weight * known[plain] for plain, weight in parts.items()))

    def prove(self, known: Assumptions, goal: Term) -> Theorem:
        """A comparison of two losses, for `POINT` in the domain and the label `LABEL`."""
        if step := self._next(goal):
            equation = step[1].prove(known)
            context = put(goal, equation)
            return rewritten(self.prove(known, context(step[1].new)), context, equation)
        return self._elementary(known, goal, LABEL)

    def _elementary(self, known: Assumptions, goal: Term, *labels: Term) -> Theorem:
        facts = self._bounds(known, labels)
        return relieved(inequality(known.assuming(*(fact.formula for fact in facts)), goal), *facts)

    def _bounds(self, known: Assumptions, labels: tuple[Term, ...]) -> list[Theorem]:
        if self.scores == "softmax":
            each = rules.conjunct(self._confined, self._confined.formula.args[0])
            label = self.family.label
            both = [rules.modus_ponens(at(each, k), rules.assume(label(k))) for k in labels]
            return [rules.conjunct(x, part) for x in both for part in x.formula.args]
        # A sum of exponentials is not negative, so its logarithm with one more is defined.
        return [
            self._nonnegative(known, plain)
            for plain, g in self.of_scores.items()
            if isinstance(g, sympy.exp) and labels == (LABEL,)
        ]

    def _nonnegative(self, known: Assumptions, plain: Term) -> Theorem:
        terms, k = plain.args[2], variable("k·")
        signs = forall(k, terms(k) >= 0, where=self.family.label(k))
        positive = known.prove(self._terms(plain)(k) > 0)
        each = known.introducing(signs, lambda _, goal: rules.decide(goal, positive))
        return cited(
            "analysis.sum-nonnegative", self.family.natural, each, K=self.family.K, g=terms
        )

    @cached_property
    def _confined(self) -> Theorem:
        """⊢ the entries of `POINT` are in their interval, and their sum is 0 or 1."""
        family = self.family
        both = family.known.apply("multiclass.confined-scores", family.natural, K=family.K)
        notion = rules.conjunct(both, both.formula.args[self.scores == "softmax"])
        return rules.modus_ponens(
            at(derived.unfolded(notion), POINT), rules.assume(self.domain(POINT))
        )

    def _next(self, term: Term) -> tuple[Term, _Law] | None:
        for arg in term.args:
            if step := self._next(arg):
                return step
        if term.op != "apply" or term.loose or term.sort.parts:
            return None
        if term not in self._laws:
            self._laws.setdefault(term, self._law(term))
        return (term, law) if (law := self._laws[term]) else None

    def _terms(self, reduction: Term) -> Term:
        found = self.family.reduction(reduction)
        assert found is not None
        return found[1]

    def _cite(self, id: str, known: Assumptions, *premises: Theorem, **values: Term) -> Theorem:
        family = self.family
        return known.apply(id, family.natural, *premises, K=family.K, y=LABEL, **values)

    def _law(self, term: Term) -> _Law | None:
        family = self.family
        if term.args[0].op == "constant" and term.args[0].name in _LOSSES:
            equation = rules.unfold(term)
            return _Law(equation.formula.args[1], lambda _: equation)
        if self.two and self.scores == "centred" and term == POINT(1 - LABEL):
            return _Law(-POINT(LABEL), self._opposite)
        kind, terms = family.reduction(term) or ("", term)
        if kind == "sum_all":
            apart = terms(LABEL) + family.sum_others(terms)
            return _Law(apart, partial(self._cite, "multiclass.sum-apart", g=terms))
        if not kind or (kind.startswith("max") and self.scores != "free" and not self.two):
            return None
        if kind == "max_all":
            apart = Term("max", (terms(LABEL), family.max_others(terms)))
            return _Law(apart, partial(self._cite, "multiclass.max-apart", g=terms))
        if self.two:
            return _Law(terms(1 - LABEL), partial(self._one_other, term, terms))
        if kind == "max_others":
            return None if terms == POINT else self._maximum(terms)
        if terms == POINT and self.scores != "free":
            return _Law(int(self.scores == "softmax") - POINT(LABEL), self._remainder)
        return self._sum(terms)

    def _one_other(self, term: Term, terms: Term, known: Assumptions) -> Theorem:
        laws = self._cite("multiclass.one-other", known, g=terms)
        return rules.conjunct(laws, eq(term, terms(1 - LABEL)))

    def _remainder(self, known: Assumptions) -> Theorem:
        goal = eq(self.family.sum_others(POINT), int(self.scores == "softmax") - POINT(LABEL))
        return rules.decide(
            goal, self._confined, self._cite("multiclass.sum-apart", known, g=POINT)
        )

    def _opposite(self, known: Assumptions) -> Theorem:
        other = self._one_other(self.family.sum_others(POINT), POINT, known)
        return rules.decide(eq(POINT(1 - LABEL), -POINT(LABEL)), other, self._remainder(known))

    def _maximum(self, terms: Term) -> _Law:
        g = lam(X, derived.replace(terms(INDEX), POINT(INDEX), X))
        if INDEX.free <= g.free:
            raise Rejected("a maximum is not over a function of one score")

        def prove(known: Assumptions) -> Theorem:
            rising = definition("nondecreasing")(g)
            fact = folded(
                rising, known.introducing(rules.unfold(rising).formula.args[1], inequality)
            )
            return self._cite("multiclass.max-rising", known, fact, g=g, f=POINT)

        return _Law(g(self.family.max_others(POINT)), prove)

    def _sum(self, terms: Term) -> _Law | None:
        family = self.family
        if family.sum_others(terms) in self.of_scores | self.of_margins:
            return None
        pieces, constant = self._pieces.get(terms) or self._split(terms)
        if len(pieces) > 2:
            parts = [weight * g(INDEX) for weight, g in pieces[1:]]
            rest = lam(INDEX, sum(parts[1:], parts[0]))
            self._pieces[rest], pieces = (pieces[1:], Q(0)), [pieces[0], (Q(1), rest)]
        if family.sum_others(terms) in self.of_scores | self.of_margins:
            return None
        spare = Q(0), pieces[0][1] if pieces else self._plain_sum(symbol(X), margin=False)
        (a, g), (b, h) = [*pieces, spare, spare][:2]

        def prove(known: Assumptions) -> Theorem:
            inside = family.label(INDEX)
            same = eq(terms(INDEX), a * g(INDEX) + b * h(INDEX) + constant)
            each = rules.generalise(
                INDEX, rules.discharge(inside, self._elementary(known, same, LABEL, INDEX))
            )
            values = {"z": terms, "a": a, "g": g, "b": b, "h": h, "c": constant}
            return self._cite("multiclass.others-linear", known, each, **values)

        new = a * family.sum_others(g) + b * family.sum_others(h) + constant * (family.K - 1)
        return _Law(new, prove)

    def _summand(self, function: Any, margin: bool) -> Term:
        at = POINT(LABEL) - POINT(INDEX) if margin else POINT(INDEX)
        return lam(INDEX, lam(X, self.unknowns.lower(function))(at))

    def _plain_sum(self, function: Any, margin: bool) -> Term:
        terms = self._summand(function, margin)
        if terms != POINT or self.scores == "free":
            (self.of_margins if margin else self.of_scores)[self.family.sum_others(terms)] = (
                function
            )
        return terms

    def _split(self, terms: Term) -> _Pieces:
        """A function of the other score, one of the margin, and what the true label weighs."""
        body, x, other = terms(INDEX), symbol(X), self._other
        if any(part.op == "lambda" and INDEX.free <= part.free for part in subterms(body)):
            raise Rejected("a sum within a sum depends on the outer index")
        value = self.unknowns.lift(body)
        fixed = {symbol(variable(name)) for name in self.family.range.parameters}
        varying = value.free_symbols - fixed - {other}
        if self.scores == "softmax":
            value = cancelled(value, varying)
        elif (
            self.scores == "free"
            and varying
            and not (whole := self._of_margin(value)).has(*varying)
        ):
            return [(Q(1), self._plain_sum(whole, margin=True))], Q(0)
        alone: list[Any] = []
        margins: list[Any] = []
        weights: dict[Any, Any] = {}
        waiting = [(part, True) for part in sympy.Add.make_args(value)]
        for part, typed in waiting:
            weight, g = part.as_independent(other, as_Add=False)
            if not part.has(*varying):
                alone.append(part.xreplace({other: x}))
            elif self.scores == "free" and not (of := self._of_margin(part)).has(*varying):
                margins.append(of)
            elif not g.has(*varying):
                g = g.xreplace({other: x})
                weights[g] = weights.get(g, 0) + weight
            elif typed:
                waiting += [(piece, False) for piece in sympy.Add.make_args(sympy.expand(part))]
            else:
                raise Rejected(f"the terms of a sum do not come apart: {body}")
        constant, own = weights.pop(1, 0), sympy.Add(*alone)
        if margins and not own.has(x):
            margins, own = [*margins, own], sympy.S.Zero
        if (slope := own.diff(x)).free_symbols <= fixed and own.is_polynomial(x):
            constant, own = constant + own.subs(x, 0), sympy.S.Zero
            weights[x] = weights.get(x, 0) + slope
        found = [(w, g, False) for g, w in (*weights.items(), (own, 1)) if w * g != 0]
        found += [(1, sympy.Add(*margins), True)] if margins else []
        lower = self.unknowns.lower
        return [(lower(w), self._plain_sum(g, margin)) for w, g, margin in found], lower(constant)

    def _of_margin(self, part: Any) -> Any:
        moved = part.xreplace({self._other: self.own - symbol(X)})
        return sympy.bottom_up(moved, lambda node: without(node, self.own))


def without(value: Any, name: Any) -> Any:
    """Written without the symbol, if it cancels once multiplied out."""
    if value.has(name) and (value.is_Add or value.is_Mul):
        other = factored(sympy.expand(value))
        return value if other.has(name) else other
    return value
