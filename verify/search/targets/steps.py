"""Derived rules for citing a theorem, and for sums and quantifiers over a given number of labels.

Most instantiate a law that is proved once, so that no solver sees the user's formulas.
"""

from collections.abc import Sequence
from functools import cache, reduce

from verify.search.tactics import derived
from verify.search.tactics.language import Q, all_of, any_of, eq, exists, forall, iff, implies, lam
from verify.search.targets.statements import table
from verify.search.theory import definition, theorem
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import (
    BOOL,
    REAL,
    Sort,
    Term,
    TermLike,
    as_term,
    function,
    substitute,
    variable,
)

VECTOR = function(REAL, REAL)
INDEX = variable("i·")


def at(universal: Theorem, *values: TermLike) -> Theorem:
    """From ∀x y …. p(x, y, …): p at the values."""
    return reduce(derived.specialise, map(as_term, values), universal)


def detach(implication: Theorem, *premises: Theorem) -> Theorem:
    """From a ∧ b ∧ … → p, and each of a, b, …: p."""
    return rules.modus_ponens(implication, conjoin(*premises))


def cited(id: str, *premises: Theorem, **values: TermLike) -> Theorem:
    """A built-in claim at values of all its variables, less its hypotheses if they are given."""
    claim = theorem(id)
    instance = at(rules.cite(id, claim.statement), *(values[v.name] for v in claim.variables))
    return detach(instance, *premises) if premises else instance


def conjoin(*parts: Theorem) -> Theorem:
    if len(parts) == 1:
        return parts[0]
    law = at(_conjunction(len(parts)), *(part.formula for part in parts))
    return reduce(rules.modus_ponens, parts, law)


@cache
def _conjunction(size: int) -> Theorem:
    names = [variable(f"a{n}·", BOOL) for n in range(size)]
    law = reduce(lambda rest, name: implies(name, rest), reversed(names), all_of(*names))
    return for_all(names, rules.decide(law))


def reflexive(term: Term) -> Theorem:
    """⊢ term = term"""
    return at(_reflexivity(term.sort), term)


@cache
def _reflexivity(sort: Sort) -> Theorem:
    name = variable("a·", sort)
    return for_all([name], rules.decide(eq(name, name)))


def supposing(*conditions: Term) -> list[Theorem]:
    """Each condition, under the one assumption of them all, which `for_all` discharges."""
    whole = rules.assume(all_of(*conditions))
    return conjuncts(whole) if conditions[1:] else [whole]


def conjuncts(whole: Theorem) -> list[Theorem]:
    parts = whole.formula.args
    return [rules.conjunct(whole, part) for part in parts] if whole.formula.op == "and" else [whole]


def for_all(names: Sequence[Term], proved: Theorem, where: Sequence[Term] = ()) -> Theorem:
    """What `forall` states, from its body under the assumption that `supposing` makes."""
    if where:
        proved = rules.discharge(all_of(*where), proved)
    return reduce(lambda body, name: rules.generalise(name, body), reversed(names), proved)


def folded(notion: Term, body: Theorem) -> Theorem:
    """A defined notion, from its definition."""
    return rules.modus_ponens(rules.unfold(notion), body)


def vector(entries: Sequence[TermLike]) -> Term:
    return lam(INDEX, table(INDEX, list(map(as_term, entries))))


def to_vector(predicate: Term, entries: Sequence[Term], proved: Theorem) -> Theorem:
    """⊢ predicate(vector(entries)), from the same with each entry in place of its lookup."""
    return reduce(_across, _lookups(predicate, entries), proved)


def from_vector(predicate: Term, entries: Sequence[Term], proved: Theorem) -> Theorem:
    """The converse of `to_vector`."""
    return reduce(_across, reversed(_lookups(predicate, entries)), proved)


def _across(proved: Theorem, equation: Theorem) -> Theorem:
    return rules.modus_ponens(equation, proved)


def _lookups(predicate: Term, entries: Sequence[Term]) -> list[Theorem]:
    """Equations that put the lookups for the entries, one at a time."""
    found, scores = vector(entries), variable("scores·", VECTOR)
    names = [variable(f"x{n}·") for n in range(len(entries))]
    body = predicate(scores)
    for n, name in enumerate(names):
        body = derived.replace(body, scores(n), name)
    now, equations = dict(zip(names, entries, strict=True)), []
    for n, (name, entry) in enumerate(zip(names, entries, strict=True)):
        context = lam(name, substitute(body, {**now, name: name}))
        law = rules.congruence(context, entry, found(n))
        equations.append(rules.modus_ponens(law, lookup(entries, n)))
        now[name] = found(n)
    return equations


def lookup(entries: Sequence[Term], position: int) -> Theorem:
    """⊢ the entry = vector(entries)(position)"""
    return at(_lookup(len(entries), position, entries[0].sort), *entries)


@cache
def _lookup(size: int, position: int, sort: Sort) -> Theorem:
    names = [variable(f"x{n}·", sort) for n in range(size)]
    return for_all(names, rules.decide(eq(names[position], vector(names)(position))))


def label(size: int, index: TermLike) -> Term:
    return definition("label")(size, index)


@cache
def natural(size: int) -> Theorem:
    """⊢ the number is a natural number."""
    if size == 0:
        return cited("analysis.natural-zero")
    following = cited("analysis.natural-successor", natural(size - 1), n=size - 1)
    return rules.decide(definition("natural")(size), following)


@cache
def labels(size: int) -> Theorem:
    """⊢ ∀i. i is a label ↔ i = 0 ∨ … ∨ i = size − 1"""
    steps = [cited("analysis.last-label", natural(n), n=n, k=INDEX) for n in range(size)]
    listed = iff(label(size, INDEX), any_of(*(eq(INDEX, n) for n in range(size))))
    return for_all([INDEX], rules.decide(listed, cited("analysis.no-label", k=INDEX), *steps))


@cache
def is_label(size: int, index: int) -> Theorem:
    return rules.decide(label(size, index), at(labels(size), index))


def each(size: int, predicate: Term, *cases: Theorem) -> Theorem:
    """⊢ the predicate holds of every label, from its cases or from their conjunction."""
    return detach(at(_by_cases(size), predicate), *cases)


def decide_each(size: int, predicate: Term, *premises: Theorem) -> Theorem:
    """⊢ the predicate holds of every label, where arithmetic shows each case."""
    return each(size, predicate, rules.decide(all_of(*map(predicate, range(size))), *premises))


@cache
def _by_cases(size: int) -> Theorem:
    holds = variable("A·", function(REAL, BOOL))
    cases = [holds(n) for n in range(size)]
    here = implies(label(size, INDEX), holds(INDEX))
    proved = rules.decide(here, rules.assume(all_of(*cases)), at(labels(size), INDEX))
    return for_all([holds], for_all([INDEX], proved), where=cases)


def some_label(size: int, predicate: Term, *premises: Theorem) -> Theorem:
    """⊢ the predicate holds of some label, where arithmetic shows that one case does."""
    cases = rules.decide(any_of(*map(predicate, range(size))), *premises)
    return detach(at(_one_case(size), predicate), cases)


@cache
def _one_case(size: int) -> Theorem:
    holds = variable("A·", function(REAL, BOOL))
    goal = exists(INDEX, label(size, INDEX), holds(INDEX))
    examples = [rules.instance(goal, Q(n)) for n in range(size)]
    known = [is_label(size, n) for n in range(size)]
    law = implies(any_of(*map(holds, range(size))), goal)
    return for_all([holds], rules.decide(law, *examples, *known))


def dot(left: Sequence[TermLike], right: Sequence[TermLike]) -> Term:
    """The sum of the products, without the terms whose left factor is the number 0."""
    pairs = zip(map(as_term, left), right, strict=True)
    terms = [b if a == Q(1) else a * b for a, b in pairs if a != Q(0)]
    return reduce(Term.__add__, map(as_term, terms)) if terms else Q(0)


def total(size: int, summand: Term) -> Theorem:
    """⊢ the sum is its terms, written out."""
    return at(_total(size), summand)


@cache
def _total(size: int) -> Theorem:
    g = variable("g·", VECTOR)
    steps = [cited("analysis.sum-recursion", natural(n), n=n, g=g) for n in range(size)]
    written = dot([1] * size, [g(n) for n in range(size)])
    return for_all([g], rules.decide(eq(definition("total")(size, g), written), *steps))


def inner(size: int, weights: Term, losses: Term) -> Theorem:
    """⊢ ⟨weights, losses⟩ is its terms, written out."""
    return at(_inner(size), weights, losses)


@cache
def _inner(size: int) -> Theorem:
    q, z = variable("q·", VECTOR), variable("z·", VECTOR)
    mean = rules.unfold(definition("inner")(size, q, z))
    written = total(size, lam(INDEX, q(INDEX) * z(INDEX)))
    law = eq(mean.formula.args[0], written.formula.args[1])
    return for_all([q, z], rules.decide(law, mean, written))


def simplex(size: int, weights: Term) -> Theorem:
    """⊢ the weights are a distribution ↔ none is negative and they add up to 1."""
    return at(_simplex(size), weights)


def distribution(weights: Sequence[TermLike]) -> Term:
    return all_of(*(as_term(w) >= 0 for w in weights), eq(dot([1] * len(weights), weights), 1))


@cache
def _simplex(size: int) -> Theorem:
    q = variable("q·", VECTOR)
    notion = definition("simplex")(size, q)
    signs = forall(INDEX, q(INDEX) >= 0, where=label(size, INDEX))
    facts = [rules.unfold(notion), natural(size), total(size, q)]
    facts += [at(_by_cases(size), lam(INDEX, q(INDEX) >= 0))]
    facts += [
        fact for n in range(size) for fact in (rules.instance(signs, Q(n)), is_label(size, n))
    ]
    law = iff(notion, distribution([q(n) for n in range(size)]))
    return for_all([q], rules.decide(law, *facts))
