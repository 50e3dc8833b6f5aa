"""Infima and suprema behave as they should, by completeness. None is taken to be attained."""

from dataclasses import dataclass

from theorems.analysis import notions
from theorems.analysis.notions import greatest_lower_bound
from theorems.foundations import completeness
from theorems.symbols import b, m, w
from verify.logic import Claim, Proof, Term, all_of, eq, exists, forall, lam, lemma, some, variables


@dataclass(frozen=True)
class Extrema:
    """Lemmas in a set D, a function g, a member s of D and a number b."""

    inf_lower: Claim  # if b is a lower bound, inf ≤ g(s)
    inf_greatest: Claim  # if b is a lower bound, b ≤ inf
    inf_approach: Claim  # if inf < b, some member has a value below b
    sup_upper: Claim
    sup_least: Claim
    sup_approach: Claim


def _extrema(inf: Term, sup: Term) -> Extrema:
    set_sort, rest = inf.sort.parts
    (D,), (g,) = variables("D", set_sort), variables("g", rest.parts[0])
    s, z = variables("s z", set_sort.parts[0])
    low, high = (f"analysis.{name.name.replace('_', '-')}" for name in (inf, sup))
    below, above = forall(z, b <= g(z), where=D(z)), forall(z, g(z) <= b, where=D(z))
    negated = lam(z, -g(z))

    @lemma(f"{low}-bounds", given=[D(s), below], then=all_of(b <= inf(D, g), inf(D, g) <= g(s)))
    def bounds(p: Proof) -> None:
        """The infimum lies between any lower bound and any value."""
        values = lam(w, exists(z, D(z), eq(w, g(z))))
        p.have(values(g(s)), witness=[s])
        bounded = p.have(forall(w, b <= w, where=values(w)))
        p.use(completeness(A=values, s=g(s)))
        chosen = some(m, greatest_lower_bound(values, m))
        best = p.have(greatest_lower_bound(values, chosen))
        p.have(eq(inf(D, g), chosen), by=inf)
        p.have(forall(w, chosen <= w, where=values(w)), by=[best, greatest_lower_bound])
        p.have(chosen <= g(s), by=p.at(forall(w, chosen <= w, where=values(w)), g(s)))
        p.show(by=[best, bounded, greatest_lower_bound])

    @lemma(f"{low}-lower", given=[D(s), below], then=inf(D, g) <= g(s))
    def inf_lower(p: Proof) -> None:
        """An infimum is a lower bound."""
        p.show(by=bounds())

    @lemma(f"{low}-greatest", given=[D(s), below], then=b <= inf(D, g))
    def inf_greatest(p: Proof) -> None:
        """An infimum is the greatest lower bound."""
        p.show(by=bounds())

    @lemma(f"{low}-approach", given=[D(s), inf(D, g) < b], then=exists(z, D(z), g(z) < b))
    def inf_approach(p: Proof) -> None:
        """Values come as close to the infimum as one likes."""
        p.show(by=bounds())

    @lemma(f"{high}-upper", given=[D(s), above], then=g(s) <= sup(D, g))
    def sup_upper(p: Proof) -> None:
        """A supremum is an upper bound."""
        p.show(by=[sup, bounds(g=negated, b=-b)])

    @lemma(f"{high}-least", given=[D(s), above], then=sup(D, g) <= b)
    def sup_least(p: Proof) -> None:
        """A supremum is the least upper bound."""
        p.show(by=[sup, bounds(g=negated, b=-b)])

    @lemma(f"{high}-approach", given=[D(s), b < sup(D, g)], then=exists(z, D(z), b < g(z)))
    def sup_approach(p: Proof) -> None:
        """Values come as close to the supremum as one likes."""
        p.show(by=sup_least())

    return Extrema(inf_lower, inf_greatest, inf_approach, sup_upper, sup_least, sup_approach)


over_reals = _extrema(notions.inf, notions.sup)
over_predictors = _extrema(notions.inf_predictors, notions.sup_predictors)
over_vectors = _extrema(notions.inf_vectors, notions.sup_vectors)
