"""Recognise a typed loss as one of the forms that the theorems speak of, and prove that it is."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

import sympy

from verify.search.calculus.algebra import differentiate
from verify.search.calculus.assumptions import Assumptions, conjunction, relieved
from verify.search.classes.family import INDEX, LABEL, SCORES, Family
from verify.search.classes.rewriting import LEVEL, POINT, Rewriter, Scores, X, without
from verify.search.classes.symbolic import cancelled, lifted, lowered, roots, symbol
from verify.search.tactics import derived
from verify.search.tactics.elementary import exp, log, power
from verify.search.tactics.language import (
    TRUE,
    Q,
    all_of,
    eq,
    exists,
    forall,
    lam,
    strictly_between,
)
from verify.search.targets.steps import folded, for_all
from verify.search.theory import definition
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, substitute, variable

OTHER = variable("z·")
_ZERO = lam(X, 0)


@dataclass(frozen=True, eq=False)
class Shape:
    """A `mixture` is ω·cross-entropy + u(own score) + Σ h(other score) + Σ φ(margin).

    It is `penalised` without φ, `separable` without ω as well, and `pairwise` with φ alone.
    A `maximum` is the greatest φ(margin), and a `pair` is u(own score, other score).
    """

    kind: Literal["separable", "mixture", "penalised", "pairwise", "maximum", "pair"]
    rewriter: Rewriter = field(repr=False)
    Phi: Term = field(repr=False)
    u: Term = _ZERO
    h: Term = _ZERO
    phi: Term = _ZERO
    omega: Term = field(default_factory=partial(Q, 0))
    rate: Term = field(default_factory=partial(Q, 1))
    """The softmax is that of the scores times this."""
    level: Term = field(default_factory=partial(Q, 0))
    """The shift of the scores at which the loss is least."""
    needs: tuple[Term, ...] = ()
    """What must hold of the parameters for the loss to be this."""

    @property
    def scores(self) -> Scores:
        return self.rewriter.scores

    def reduces(self, known: Assumptions) -> Theorem:
        """⊢ the typed loss reduces to `Phi` on the rewriter's domain."""
        family, domain = self.rewriter.family, self.rewriter.domain
        values = {"K": family.K, "C": family.C, "Psi": family.Psi, "Phi": self.Phi}
        where = [domain(POINT), family.label(LABEL)]
        given = [rules.conjunct(rules.assume(all_of(*where)), part) for part in where]
        inner, simple = known.assuming(*where), self.Phi(POINT, LABEL)
        if domain == family.C:
            same = self.rewriter.prove(inner, eq(family.Psi(POINT, LABEL), simple))
            alike = for_all([POINT, LABEL], relieved(same, *given), where)
            return known.apply("multiclass.reduces-alike", alike, **values)
        scores = _scores(self.scores, self.rate)
        above = self.rewriter.prove(inner, family.Psi(scores, LABEL) >= simple)
        bound = for_all([POINT, LABEL, LEVEL], relieved(above, *given), where)
        attained = for_all([POINT], self._attained(inner, scores), where[:1])
        id = (
            "multiclass.reduces-by-softmax"
            if self.scores == "softmax"
            else "multiclass.reduces-by-centring"
        )
        return known.apply(id, family.natural, bound, attained, **values, c=self.rate)

    def _attained(self, known: Assumptions, scores: Term) -> Theorem:
        """⊢ at some level the scores are allowed, and have the same losses."""
        family = self.rewriter.family
        alike = definition("agree")(family.K, family.Psi(scores), self.Phi(POINT))
        goal = exists(LEVEL, family.C(scores), alike)
        level = LEVEL if family.sum_to_zero else self.level
        at_level = partial(substitute, values={LEVEL: level})
        same = self.rewriter.prove(
            known, at_level(eq(family.Psi(scores, LABEL), self.Phi(POINT, LABEL)))
        )
        agree = folded(at_level(alike), for_all([LABEL], same, [family.label(LABEL)]))
        if not family.sum_to_zero:
            allowed = folded(at_level(family.C(scores)), rules.decide(TRUE))
            return derived.exhibit(goal, [level], conjunction([allowed, agree]))
        centred = known.apply(
            "multiclass.logits-centred", family.natural, K=family.K, c=self.rate, v=POINT
        )
        found = derived.exhibit(goal, [LEVEL], conjunction([rules.assume(family.C(scores)), agree]))
        return rules.obtain(LEVEL, centred, found)


def _scores(scores: Scores, rate: Term) -> Term:
    own = POINT(INDEX)
    return lam(INDEX, (log(own) + LEVEL) / rate if scores == "softmax" else own + LEVEL)


def recognisers(family: Family) -> Iterator[Callable[[], Shape]]:
    """Each gives a form of the loss, or raises Rejected."""
    yield from (partial(_separable, family, "softmax", rate=rate) for rate in _rates(family))
    yield partial(_separable, family, "centred" if family.sum_to_zero else "free")
    yield partial(_mixture, family)
    if not family.sum_to_zero:
        yield partial(_penalised, family)
        yield partial(_pairwise, family)
        yield partial(_maximum, family)
        yield partial(_separable, family, "centred")
    if family.classes in (None, 2):
        yield partial(_separable, family, "centred", two=True)
        if not family.sum_to_zero:
            yield partial(_pair, family)


def _rates(family: Family) -> list[Term]:
    """The factors of the other scores, where they are exponents within a sum."""
    found: dict[Term, None] = {}
    for part in subterms(family.Psi(SCORES, LABEL)):
        kind, terms = family.reduction(part) or ("", part)
        body = derived.replace(terms(INDEX), SCORES(INDEX), X) if kind.startswith("sum") else X
        for node in subterms(body):
            if node.op == "apply" and node.args[0] in (exp, power) and not node.loose:
                exponent = node.args[1] if node.args[0] == exp else node.args[2] * log(node.args[1])
                with suppress(Rejected):
                    rate = lifted(differentiate(exponent, X))
                    if rate != 0 and not rate.has(symbol(X)) and not rate.is_negative:
                        found[lowered(rate)] = None
    return list(found)


def _function(value: Any, rewriter: Rewriter, *more: Term) -> Term:
    """Of the true label's score, in which nothing else but the parameters may be left."""
    function = lam([X, *more], rewriter.unknowns.lower(value.xreplace({rewriter.own: symbol(X)})))
    if not {name for name, _ in function.free} <= set(rewriter.family.range.parameters):
        raise Rejected(f"the loss has another form: {function} is left")
    return function


def _apart(value: Any, rewriter: Rewriter, plain: dict[Term, Any]) -> tuple[Any, Term]:
    """The value without these plain sums, and the one function whose sum they make together."""
    sums = {term: rewriter.unknowns.lift(term) for term in plain}
    weights = {t: without(value.diff(s), rewriter.own) for t, s in sums.items() if value.has(s)}
    weights = {t: without(w, symbol(LEVEL)) for t, w in weights.items() if w != 0}
    if any(w.has(rewriter.own, *sums.values()) for w in weights.values()):
        raise Rejected("the loss is not linear in its sums")
    function = _function(rewriter.function(weights), rewriter)
    rewriter.combine(weights)
    return value.xreplace(dict.fromkeys(sums.values(), sympy.S.Zero)), function


def _separable(
    family: Family, scores: Scores, rate: Term | None = None, two: bool = False
) -> Shape:
    rewriter, level, rate = (
        Rewriter(family, scores, two),
        symbol(LEVEL),
        Q(1) if rate is None else rate,
    )
    moved = rewriter.domain != family.C
    value = rewriter.plain(family.Psi(_scores(scores, rate) if moved else POINT, LABEL))
    own, h = _apart(value, rewriter, rewriter.of_scores)
    own, best = without(own, level), sympy.S.Zero
    needs = [rate > 0, *([eq(family.K, 2)] if two else [])]
    if own.has(level):
        # A term that a shift removes: the loss is least where its slope in the level vanishes.
        slope = sympy.expand(own.diff(level))
        best = (
            next(iter(r for r in roots(slope, level) if not r.has(rewriter.own)), None)
            if slope != 0
            else best
        )
        if best is None or (family.sum_to_zero and slope != 0):
            raise Rejected("the loss depends on the level of the scores")
        shifted = _function(own, rewriter, LEVEL)
        inside = [strictly_between(0, X, 1)] if scores == "softmax" else []
        needs.append(
            forall([X, LEVEL], shifted(X, LEVEL) >= shifted(X, lowered(best)), where=inside)
        )
    u = _function(own.xreplace({level: best}), rewriter)
    Phi = definition("separable_loss")(family.K, u, h)
    return Shape(
        "separable", rewriter, Phi, u, h, rate=rate, level=lowered(best), needs=tuple(needs)
    )


def _mixture(family: Family) -> Shape:
    rewriter, K = Rewriter(family, "free"), family.K
    value = rewriter.plain(family.Psi(POINT, LABEL))
    entropy, omega = rewriter.plain(definition("cross_entropy")(K, POINT, LABEL)), sympy.S.Zero
    (partition,) = entropy.atoms(sympy.log)
    if value.has(mass := partition.args[0]):
        name = sympy.Dummy(positive=True)
        value = cancelled(value.subs(mass, name), {name}).subs(sympy.log(name), name)
        omega = value.diff(name)
        value = value.subs(name, rewriter.own)
        if omega.has(name, rewriter.own):
            raise Rejected("the loss is not linear in the cross-entropy")
    value, h = _apart(value, rewriter, rewriter.of_scores)
    value, phi = _apart(value, rewriter, rewriter.of_margins)
    u, weight = _function(value, rewriter), _function(omega, rewriter)(X)
    if weight == Q(0) and phi == _ZERO:
        raise Rejected("the loss is one-versus-all")
    parts = weight * definition("cross_entropy")(K, SCORES, LABEL)
    parts += definition("separable_loss")(K, u, h, SCORES, LABEL)
    Phi = lam([SCORES, LABEL], parts + definition("ww")(K, phi, SCORES, LABEL))
    return Shape("mixture", rewriter, Phi, u, h, phi, weight)


def _penalised(family: Family) -> Shape:
    shape = _mixture(family)
    if shape.phi != _ZERO:
        raise Rejected("the loss has terms of margins")
    return replace(
        shape, kind="penalised", Phi=lam([SCORES, LABEL], shape.Phi(SCORES, LABEL).args[0])
    )


def _pairwise(family: Family) -> Shape:
    shape = _mixture(family)
    if not (shape.omega == Q(0) and shape.u == shape.h == _ZERO):
        raise Rejected("the loss has other terms than those of margins")
    return replace(shape, kind="pairwise", Phi=definition("ww")(family.K, shape.phi))


def _maximum(family: Family) -> Shape:
    rewriter = Rewriter(family, "free")
    value = rewriter.plain(family.Psi(POINT, LABEL))
    rival = rewriter.unknowns.lift(family.max_others(POINT))
    if not value.has(rival):
        raise Rejected("the loss has no maximum")
    phi = _function(value.xreplace({rival: sympy.S.Zero}), rewriter)
    both = _function(value.xreplace({rival: symbol(LEVEL)}), rewriter, LEVEL)
    needs = (forall([X, LEVEL], eq(both(X, LEVEL), phi(X - LEVEL))),)
    return Shape("maximum", rewriter, definition("cs")(family.K, phi), phi=phi, needs=needs)


def _pair(family: Family) -> Shape:
    rewriter = Rewriter(family, "free", two=True)
    other = rewriter.unknowns.lift(POINT(1 - LABEL))
    value = rewriter.plain(family.Psi(POINT, LABEL)).xreplace({other: symbol(OTHER)})
    u = _function(value, rewriter, OTHER)
    Phi = lam([SCORES, LABEL], u(SCORES(LABEL), SCORES(1 - LABEL)))
    return Shape("pair", rewriter, Phi, u, needs=(eq(family.K, 2),))
