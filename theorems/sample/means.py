"""Means over a sample. They obey their recursion (`mean_inner`) and, by Fubini's theorem, its
mirror image (`mean_outer`). The tactics `on_average` and `averaging` use their linearity."""

from collections.abc import Iterator
from contextlib import contextmanager

from theorems.analysis import naturals
from theorems.analysis.notions import natural
from theorems.definitions import joint_mean, posterior, y
from theorems.foundations import fubini
from theorems.sample import statistics
from theorems.sample.notions import STATISTIC, M, S, T, X, Y, at_each_observation, blank, integrates
from theorems.sample.notions import redrawn, sample_mean, sample_probability, section, statistic
from theorems.sample.notions import surely
from theorems.sample.observation import COSTS, WEIGHTS, combination, cost_inequality, mean_cost
from theorems.sample.statistics import section_observable, within
from theorems.symbols import P, b, eta_X, i, k, m, n, t, x
from verify.logic import Fact, Proof, Q, Term, eq, exists, forall, if_else, implies, lam, lemma
from verify.logic import some, variables
from verify.search.tactics.hints import Hint
from verify.trusted.errors import Rejected
from verify.trusted.kernel.terms import substitute

mean, out = sample_mean(P, eta_X), redrawn(P, eta_X)
drawn = [posterior(eta_X), natural(n)]
(M1,) = variables("M1", M.sort)
_PARTS, _OTHERS = variables("S1 S2 S3 S4", STATISTIC), variables("T1 T2 T3 T4", STATISTIC)


@lemma("sample.table", given=natural(n), then=exists(M, integrates(M, n)))
def table(p: Proof) -> None:
    """The recursion for the means has a solution: add one observation at a time."""
    solvable = lam(n, exists(M, integrates(M, n)))
    p.have(solvable(0), witness=[lam([k, S], S(*blank))], by=naturals.nonnegative)
    with p.proving(forall(m, solvable(m + 1), where=[natural(m), solvable(m)])):
        p.obtain(M, p.have(solvable(m)))
        longer = lam([k, S], if_else(eq(k, m + 1), M(m, out(m, S)), M(k, S)))
        (start, steps), (first, later) = integrates(M, m).args, integrates(longer, m + 1).args
        with p.proving(first):
            p.show(by=[p.at(start, S), p.use(naturals.nonnegative(n=m))], only=True)
        with p.proving(later, fix=[k, S]):
            gap: list[Hint] = [
                naturals.discrete(n=k),
                p.at(natural(m)),
                p.at(natural(k)),
                k < m + 1,
            ]
            p.show(by=[p.at(steps, k, S), *gap], only=True)
        p.show(witness=[longer])
    p.use(naturals.induction(A=solvable))


@lemma(
    "sample.table-unique",
    given=[natural(n), n <= m, integrates(M1, m)],
    then=eq(mean(n, S), M1(n, S)),
)
def table_unique(p: Proof) -> None:
    """Any solution that goes far enough gives the mean."""
    chosen = some(M, integrates(M, n))
    p.have(integrates(chosen, n), by=p.use(table()), only=True)
    (start, steps), (other_start, other_steps) = integrates(chosen, n).args, integrates(M1, m).args
    agree = lam(t, implies(t <= n, forall(T, eq(chosen(t, T), M1(t, T)))))
    with p.proving(agree(0), fix=[T]):
        p.show(by=[p.at(start, T), p.at(other_start, T)], only=True)
    with p.proving(forall(t, agree(t + 1), where=[natural(t), agree(t)]), fix=[t, T]):
        hints = [p.at(steps, t, T), p.at(other_steps, t, T), p.at(agree(t), out(t, T))]
        p.show(by=[*hints, p.at(natural(t)), t + 1 <= n, n <= m], only=True)
    p.show(by=[p.use(naturals.induction(A=agree))(S), sample_mean], only=True)


@lemma("sample.mean-empty", then=eq(mean(0, S), S(*blank)))
def mean_empty(p: Proof) -> None:
    """With no observation to draw, the mean is a value."""
    p.use(naturals.zero)
    p.obtain(M, table(n=0))
    p.show(by=[p.use(table_unique(n=0, m=0, M1=M)), p.at(integrates(M, 0).args[0], S)], only=True)


@lemma("sample.mean-inner", given=natural(n), then=eq(mean(n + 1, S), mean(n, out(n, S))))
def mean_inner(p: Proof) -> None:
    """The last observation is integrated out first."""
    p.use(naturals.successor())
    p.obtain(M, table(n=n + 1))
    facts = [
        p.use(table_unique(n=size, m=n + 1, M1=M, S=part))
        for size, part in ((n + 1, S), (n, out(n, S)))
    ]
    p.show(by=[*facts, p.use(p.at(integrates(M, n + 1).args[1], n, S))], only=True)


_MEANS = (joint_mean, sample_mean)
_AT = {joint_mean: (*variables("x0", x.sort), *variables("y0")), sample_mean: statistics.SAMPLE}


def _means_in(term: Term, notion: Term) -> Iterator[tuple[Term, Term]]:
    """Each mean of this kind among the operands: as it is written, and as a mean."""
    if term.op != "apply":
        for arg in term.args:
            yield from _means_in(arg, notion)
    elif term.args[0] == notion:
        yield term, term
    elif term.args[0] == sample_probability and notion == sample_mean:
        yield term, sample_probability.unfolded(*term.args[1:])


def _kind(relation: Term) -> tuple[Term, dict[Term, Term]]:
    for notion in (sample_mean, joint_mean):
        if found := dict(_means_in(relation, notion)):
            if len(found) > len(WEIGHTS):
                break
            return notion, found
    raise Rejected(f"one to {len(WEIGHTS)} means are needed in: {relation}")


def _put(term: Term, values: dict[Term, Term]) -> Term:
    if term in values or term.op == "apply" or not term.args:
        return values.get(term, term)
    return Term(term.op, tuple(_put(arg, values) for arg in term.args), term.data)


def _everywhere(relation: Term) -> Term:
    """The relation with each mean replaced by its function, at every observation or sample."""
    notion, means = _kind(relation)
    point, quantify = ((x, y), at_each_observation) if notion == joint_mean else ((X, Y), surely)
    return quantify(_put(relation, {term: found.args[-1](*point) for term, found in means.items()}))


def _by_means(p: Proof, relation: Term, everywhere: Fact) -> Fact:
    notion, means = _kind(relation)
    left, right = relation.args
    law, chance, *size, first = next(iter(means.values())).args[1:]
    inequality, names = (sample_inequality, _PARTS) if size else (cost_inequality, COSTS)
    facts = []
    for gap in {"<=": [right - left], ">=": [left - right], "=": [left - right, right - left]}[
        relation.op
    ]:
        # The gap is linear in the means, so its values at 0 and the unit vectors give its weights.
        zeros = dict.fromkeys(means, Q(0))
        constant = _put(gap, zeros)
        terms = [
            (_put(gap, zeros | {term: Q(1)}) - constant, found.args[-1])
            for term, found in means.items()
        ]
        terms += [(Q(0), first)] * (len(WEIGHTS) - len(terms))
        values = {"P": law, "eta_X": chance, "c": constant} | ({"n": size[0]} if size else {})
        for weight, name, (factor, function) in zip(WEIGHTS, names, terms, strict=True):
            values |= {weight.name: factor, name.name: function}
        premise = substitute(
            inequality.hypotheses[-1], {var: values[var.name] for var in inequality.variables}
        )
        with p.proving(premise, fix=_AT[notion]):
            p.show(by=p.use(everywhere(*_AT[notion])), only=True)
        facts.append(p.use(inequality(**values)))
    return p.have(relation, by=facts, only=True)


def on_average(p: Proof, relation: Term, *by: Hint) -> Fact:
    """Prove a linear ≤, ≥ or = among up to four means from the same relation among their functions,
    which must be `regular` in scope. They are all means or probabilities over a sample, or all
    means over one observation. The relation among the functions may use only `by`."""
    return _by_means(p, relation, p.have(_everywhere(relation), by=by, only=True))


@contextmanager
def averaging(p: Proof, relation: Term) -> Iterator[Fact]:
    """`on_average`, with a block that proves the relation at any (X, Y), or any (x, y)."""
    with p.proving(_everywhere(relation)) as everywhere:
        yield (fact := Fact(relation))
    fact.theorem = _by_means(p, relation, everywhere).theorem


@lemma(
    "sample.redrawn-statistic", given=[posterior(eta_X), statistic(S)], then=statistic(out(i, S))
)
def redrawn_statistic(p: Proof) -> None:
    """Integrating out an observation leaves a statistic."""
    size = p.obtain(b, statistics.statistic_bounded())
    p.use(fubini(j=i, X=blank[0], Y=blank[1]))
    with p.proving(within(out(i, S), b)):
        part = section(S, i, X, Y)
        p.use(section_observable())
        sides = []
        for relation in (mean_cost(part) <= b, mean_cost(part) >= -b):
            with averaging(p, relation) as side:
                p.show(by=size(*part(x, y).args[1:]), only=True)
            sides.append(side)
        p.show(by=[*sides, redrawn], only=True)
    p.use(statistics.bounded_statistic(S=out(i, S)))


def _nonnegative(parts: list[Term]) -> list[Term]:
    return [*map(statistic, parts), surely(combination([part(X, Y) for part in parts]) >= 0)]


@lemma(
    "sample.mean-inequality",
    given=[*drawn, *_nonnegative(_PARTS)],
    then=combination([mean(n, part) for part in _PARTS]) >= 0,
)
def sample_inequality(p: Proof) -> None:
    """A linear inequality that holds for every sample holds for the means."""
    premises = _nonnegative(_OTHERS)
    holds = lam(
        n, forall(_OTHERS, combination([mean(n, part) for part in _OTHERS]) >= 0, where=premises)
    )
    with p.proving(holds(0)):
        found = p.use(p.at(premises[-1], *blank))
        for part in _OTHERS:
            found = p.rewrite(
                found, p.have(eq(part(*blank), mean(0, part)), by=mean_empty(S=part), only=True)
            )
    with p.proving(forall(m, holds(m + 1), where=[natural(m), holds(m)]), fix=[m, *_OTHERS]):
        p.idea(
            "Integrate out the last observation. The inequality passes to its mean, for each"
            " value of the others."
        )
        fewer = [out(m, part) for part in _OTHERS]
        sections = [section(part, m, X, Y) for part in _OTHERS]
        with p.proving(_nonnegative(fewer)[-1]):
            for part in _OTHERS:
                p.use(section_observable(S=part, i=m))
            with p.proving(
                at_each_observation(combination([part(x, y) for part in sections]) >= 0)
            ):
                p.use(p.at(premises[-1], *sections[0](x, y).args[1:]))
            found = p.use(
                cost_inequality(**{f"c{number}": part for number, part in enumerate(sections, 1)})
            )
            for part, whole in zip(sections, fewer, strict=True):
                found = p.rewrite(
                    found, p.have(eq(mean_cost(part), whole(X, Y)), by=redrawn, only=True)
                )
        for part in _OTHERS:
            p.use(redrawn_statistic(S=part, i=m))
        p.idea("Then the induction applies.")
        found = p.use(p.at(holds(m), *fewer))
        for part, whole in zip(_OTHERS, fewer, strict=True):
            step = p.use(mean_inner(n=m, S=part))
            found = p.rewrite(
                found, p.have(eq(mean(m, whole), mean(m + 1, part)), by=step, only=True)
            )
    p.use(p.use(naturals.induction(A=holds))(*_PARTS))
