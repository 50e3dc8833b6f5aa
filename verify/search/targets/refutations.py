"""From scores that are nearly optimal to the failure of a rule, of every rule, or of a constant.

The words are those of `bridge`. First `approach` shows that a path comes near the optimum of some
distributions. Each refutation then takes that theorem, which a method may prove in its own way.
"""

from collections.abc import Sequence

from verify.search.tactics import derived
from verify.search.tactics.language import Q, all_of, exists, forall, implies, lam
from verify.search.targets import steps
from verify.search.targets.bridge import DECISION, GAP, WEIGHTS, Bridge, Prover, Terms
from verify.search.targets.statements import SCORES
from verify.search.targets.steps import INDEX, at, cited, detach, for_all, supposing
from verify.search.theory import definition
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, TermLike, as_term, body_at, variable

CONSTANT = variable("c·")


def nearness(bridge: Bridge, ps: Sequence[Terms], k: int | None, slack: TermLike = 0) -> Term:
    """For every `GAP`, some allowed scores, in the region of k if it is given, have a regret
    below slack + `GAP` under each distribution."""
    near = [bridge.risk(p) - bridge.optimum(p) < slack + GAP for p in ps]
    return forall(GAP, exists(SCORES, *_place(bridge, k, None), *near), where=GAP > 0)


def _place(bridge: Bridge, k: int | None, point: Terms | None) -> list[Term]:
    return [bridge.allowed(point), *([] if k is None else [bridge.region(k, point)])]


def approach(
    bridge: Bridge,
    ps: Sequence[Terms],
    floors: Terms,
    path: Terms,
    k: int | None,
    prove: Prover,
    slack: TermLike = 0,
) -> Theorem:
    """⊢ `nearness`. Each distribution p has a floor, which does not mention `GAP`. Asks for:
    allowed → floor ≤ risk(p); and `GAP` > 0 → each of allowed(path), region(k, path) and
    risk(p, path) < floor + slack + `GAP`."""
    (positive,) = supposing(GAP > 0)
    pairs = list(zip(ps, map(as_term, floors), strict=True))

    def wanted(point: Terms | None) -> list[Term]:
        below = [bridge.risk(p, point) < floor + slack + GAP for p, floor in pairs]
        return [*_place(bridge, k, point), *below]

    parts = [detach(prove(implies(GAP > 0, part)), positive) for part in wanted(path)]
    entries, place = [*map(as_term, path)], all_of(*wanted(None))
    there = steps.to_vector(lam(SCORES, place), entries, steps.conjoin(*parts))
    found = derived.exhibit(exists(SCORES, place), [steps.vector(entries)], there)
    above = [_optimum_above(bridge, p, floor, prove) for p, floor in pairs]
    goal = body_at(nearness(bridge, ps, k, slack), GAP).args[1]
    return for_all([GAP], _some_scores(goal, found, *above), [GAP > 0])


def _optimum_above(bridge: Bridge, p: Terms, floor: Term, prove: Prover) -> Theorem:
    """⊢ allowed → floor ≤ optimum(p)"""
    weights = steps.vector(p)
    lower = prove(implies(bridge.allowed(), floor <= bridge.risk(p)))
    mean = definition("inner")(bridge.K, weights, bridge.Psi(SCORES))
    stated = rules.decide(implies(bridge.allowed(), floor <= mean), lower, bridge.written_out(p)[0])
    premises = *supposing(bridge.allowed()), for_all([SCORES], stated)
    proved = cited(
        "targets.optimum-above", *premises, **bridge.variables, f=SCORES, q=weights, b=floor
    )
    return rules.discharge(bridge.allowed(), proved)


def _some_scores(goal: Term, existence: Theorem, *premises: Theorem) -> Theorem:
    """From ∃f. a(f): ∃f. b(f), where arithmetic leads from a to b."""
    here = rules.assume(body_at(existence.formula, SCORES))
    example = rules.decide(body_at(goal, SCORES), here, *premises)
    return rules.obtain(SCORES, existence, derived.exhibit(goal, [SCORES], example))


def _case(bridge: Bridge, p: Terms, k: int, near: Theorem, limit: Term) -> tuple[Theorem, ...]:
    """That p is a distribution, that k is a decision, and that it is taken at regrets near 0."""
    facts = bridge.written_out(p)
    taken = bridge.allowed(), bridge.rule(SCORES, k), bridge.stated_regret(p) < limit
    found = detach(at(near, GAP), *supposing(GAP > 0))
    tempted = for_all([GAP], _some_scores(exists(SCORES, *taken), found, facts[0]), [GAP > 0])
    simplex = bridge.decide(bridge.stated_simplex(p), facts[1])
    return simplex, steps.is_label(bridge.problem.decisions, k), tempted


def refute_rule(
    bridge: Bridge, p: Terms, k: int, j: int, near: Theorem, prove: Prover | None = None
) -> Theorem:
    """⊢ ¬`rule_calibrated`, from `nearness([p], k)`. Asks for: advantage(k, j, p) > 0."""
    size = bridge.problem.decisions
    simplex, decision, tempted = _case(bridge, p, k, near, GAP)
    saves = (prove or bridge.decide)(bridge.advantage(k, j, p) > 0)
    beaten = rules.decide(
        bridge.stated_advantage(k, j, p) > 0, saves, *bridge.written_out(p, k, j)[2:]
    )
    premises = steps.natural(size), simplex, decision, steps.is_label(size, j), beaten, tempted
    return cited("targets.rule-fails", *premises, **bridge.variables, q=steps.vector(p), k=k, j=j)


def least_constant(bridge: Bridge, c: TermLike) -> Term:
    """No linear regret bound has a smaller constant."""
    return forall(CONSTANT, c <= CONSTANT, where=[CONSTANT >= 0, bridge.regret_bound(CONSTANT, 1)])


def prove_least(
    bridge: Bridge,
    bounded: Theorem,
    c: TermLike,
    p: Terms,
    k: int,
    j: int,
    near: Theorem,
    slack: TermLike,
) -> Theorem:
    """⊢ `least_constant`, from `nearness([p], k, slack)`, where advantage(k, j, p) = c · slack."""
    size = bridge.problem.decisions
    simplex, decision, tempted = _case(bridge, p, k, near, slack + GAP)
    where = [CONSTANT >= 0, bridge.regret_bound(CONSTANT, 1)]
    premises = [steps.natural(size), bounded, simplex, decision, steps.is_label(size, j), tempted]
    values = {**bridge.variables, "q": steps.vector(p), "c": CONSTANT}
    case = cited(
        "targets.constant-at-least", *premises, *supposing(*where), **values, k=k, j=j, w=slack
    )
    proved = bridge.decide(c <= CONSTANT, case, *bridge.written_out(p, k, j)[2:])
    return for_all([CONSTANT], proved, where)


def refute_every_rule(
    bridge: Bridge, ps: Sequence[Terms], rivals: Sequence[tuple[int, int]], near: Theorem
) -> Theorem:
    """⊢ ¬`calibrated`, from `nearness(ps, None)`. For each decision in turn, `rivals` has the
    position of a distribution and a decision that is better under it."""
    size, count = bridge.problem.decisions, len(ps)
    weights = [steps.vector(p) for p in ps]
    listed = steps.vector(weights)

    def about(i: int, predicate: Term, proved: Theorem) -> Theorem:
        """The same of entry i of the list."""
        same = steps.lookup(weights, i)
        law = rules.modus_ponens(rules.congruence(predicate, weights[i], listed(i)), same)
        return rules.modus_ponens(law, proved)

    simplex = lam(WEIGHTS, bridge.stated_simplex(None))
    cases = [
        about(i, simplex, bridge.decide(simplex(weights[i]), bridge.written_out(p)[1]))
        for i, p in enumerate(ps)
    ]
    distributions = steps.each(count, lam(INDEX, simplex(listed(INDEX))), *cases)

    found = detach(at(near, GAP), *supposing(GAP > 0))
    here = rules.assume(body_at(found.formula, SCORES))
    close = lam(WEIGHTS, bridge.stated_regret(None) < GAP)
    cases = [
        about(i, close, rules.decide(close(weights[i]), here, bridge.written_out(p)[0]))
        for i, p in enumerate(ps)
    ]
    all_close = steps.each(count, lam(INDEX, close(listed(INDEX))), *cases)
    example = steps.conjoin(rules.conjunct(here, bridge.allowed()), all_close)
    shared = derived.exhibit(exists(SCORES, example.formula), [SCORES], example)
    shared = for_all([GAP], rules.obtain(SCORES, found, shared), [GAP > 0])

    regret = definition("target_regret")(bridge.K, bridge.N, bridge.L)
    wrong = lam([DECISION, WEIGHTS], regret(DECISION, WEIGHTS) > 0)
    fails = lam(DECISION, exists(INDEX, steps.label(count, INDEX), wrong(DECISION, listed(INDEX))))
    cases = []
    for k, (i, j) in enumerate(rivals):
        known = steps.natural(size), steps.is_label(size, k)
        best = cited("targets.best-rival", *known, **bridge.variables, k=k, q=weights[i])
        saves = detach(at(rules.conjunct(best, best.formula.args[1]), j), steps.is_label(size, j))
        beaten = bridge.decide(wrong(k, weights[i]), saves, *bridge.written_out(ps[i], k, j)[2:])
        example = steps.conjoin(steps.is_label(count, i), about(i, wrong(k), beaten))
        cases.append(derived.exhibit(fails(k), [Q(i)], example))
    premises = steps.natural(count), distributions, shared, steps.each(size, fails, *cases)
    return cited(
        "targets.nearly-shared-minimiser", *premises, **bridge.variables, M=count, R=listed
    )
