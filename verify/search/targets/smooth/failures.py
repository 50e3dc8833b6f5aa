"""Prove that a rule fails, or that every rule does, and tell the witness in words."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice

import numpy as np

from verify.search.answer import Answer
from verify.search.tactics.language import Q, any_of, exists, implies, lam
from verify.search.targets import refutations, steps
from verify.search.targets.bridge import DECISION, GAP, RIVAL, Bridge
from verify.search.targets.findings import LIMIT, Witness
from verify.search.targets.smooth import numeric, words
from verify.search.targets.smooth.bounds import as_stated
from verify.search.targets.smooth.charts import Chart
from verify.search.targets.smooth.floors import prove_floor
from verify.search.targets.smooth.rays import INDEX, LATE, Ray, exact, finite_limit
from verify.search.targets.smooth.reasoning import (
    either,
    elementary,
    following,
    instantiated,
    linear,
    polynomial,
)
from verify.search.targets.smooth.witnesses import Distribution, Landscape
from verify.search.targets.statements import SCORES
from verify.search.targets.steps import cited, conjoin, dot
from verify.search.theory import definition
from verify.trusted.errors import Rejected
from verify.trusted.expr import num
from verify.trusted.kernel import rules
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, as_term, body_at, substitute

_ATTEMPTS = 3


def no_rule(bridge: Bridge, charts: Sequence[Chart], seen: Landscape) -> tuple[Answer, Witness]:
    """That `bridge.calibrated` is false, or Rejected."""
    for ray, clashes in islice(seen.against_every_rule(), _ATTEMPTS):
        with suppress(Rejected):
            ps = list(dict.fromkeys(clash.distribution for clash in clashes))
            floors, near = _approach(bridge, charts, ray, ps, None)
            rivals = [(ps.index(clash.distribution), clash.rival) for clash in clashes]
            proof = refutations.refute_every_rule(bridge, ps, rivals, near)
            reason = words.shared(bridge.problem, seen.surrogate, ray, ps, floors)
            return bridge.answer(bridge.calibrated, proof, reason), _witness(ps, ray, None)
    raise Rejected("no scores were found to be optimal for two different decisions")


def not_the_rule(
    bridge: Bridge, charts: Sequence[Chart], seen: Landscape
) -> tuple[Answer, Witness]:
    """That `bridge.rule_calibrated` is false, by optimal scores that decide wrongly."""
    for ray, clash in islice(seen.against_the_rule(), _ATTEMPTS):
        with suppress(Rejected):
            p, k = clash.distribution, clash.decision
            floors, near = _approach(bridge, charts, ray, [p], k)
            proof = refutations.refute_rule(bridge, p, k, clash.rival, near)
            reason = words.misled(bridge.problem, seen.surrogate, ray, clash, floors[0])
            return bridge.answer(bridge.rule_calibrated, proof, reason), _witness([p], ray, k)
    raise Rejected("no optimal scores were found at which the rule is wrong")


def _witness(ps: Sequence[Distribution], ray: Ray, k: int | None) -> Witness:
    scores = (to_expr(score).substitute({INDEX.name: 1 / LIMIT}) for score in ray.scores)
    return Witness(tuple(tuple(map(num, p)) for p in ps), tuple(scores), k)


def _approach(
    bridge: Bridge, charts: Sequence[Chart], ray: Ray, ps: Sequence[Distribution], k: int | None
) -> tuple[list[Term], Theorem]:
    """The least risks, and ⊢ `refutations.nearness`."""
    surrogate = charts[0].surrogate
    along = dict(zip(surrogate.scores, ray.scores, strict=True))
    used = [loss for y, loss in enumerate(surrogate.losses) if any(p[y] for p in ps)]
    limits = {loss: finite_limit(loss, along) for loss in used}
    risks = [dot(p, [limits.get(loss, Q(0)) for loss in surrogate.losses]) for p in ps]
    floors = [*map(exact, risks)]
    lower = {
        floor <= bridge.risk(p): prove_floor(charts, p, ray, floor)
        for p, floor in zip(ps, floors, strict=True)
    }
    tails = [_tail(substitute(loss, along), limit) for loss, limit in limits.items()]
    rate = max(each for each, _ in tails) + 1
    late = LATE.args[1] + rate / GAP
    reached = polynomial(rate / late < GAP, positive := rules.assume(GAP > 0))
    small = [
        reached,
        polynomial(1 / late > 0, positive),
        polynomial(rate * (1 / late) <= rate / late, positive),
    ]
    known = following([polynomial(substitute(LATE, {INDEX: late}), positive)])
    place = [bridge.allowed(ray.scores), *([] if k is None else [bridge.region(k, ray.scores)])]
    facts = [fact for _, fact in tails] + [either(part, rules.assume(LATE)) for part in place]
    facts = [instantiated(fact, {INDEX: late}, known) for fact in facts]
    facts += [elementary(risk <= floor) for risk, floor in zip(risks, floors, strict=True)]

    def prove(goal: Term) -> Theorem:
        if goal.args[1] in lower:
            return as_stated(surrogate, lower[goal.args[1]], goal)
        return rules.discharge(GAP > 0, linear(goal.args[1], *facts, *small))

    path = [substitute(score, {INDEX: late}) for score in ray.scores]
    return floors, refutations.approach(bridge, ps, floors, path, k, prove)


def _tail(loss: Term, limit: Term) -> tuple[Fraction, Theorem]:
    """A rate c, and ⊢ the loss along a ray ≤ its limit + c/n."""
    if not loss.free:
        return Fraction(0), elementary(loss <= limit)
    seen = numeric.values(
        (loss - limit) * INDEX, {INDEX: np.geomspace(16, 2_000, dtype=np.longdouble)}
    )
    rate = numeric.rounded(8 * float(seen[np.isfinite(seen)].max(initial=0)) + 1, 1, 1)
    return rate, elementary(loss <= limit + rate * (1 / INDEX), rules.assume(LATE))


def right_is_worse(bridge: Bridge, bounded: Theorem, seen: Landscape) -> tuple[Answer, Witness]:
    """That `bridge.rule_calibrated` is false, by scores that beat all at which the rule is right.

    The optimum need have no closed form, but the inequality prover must take the whole risk.
    """
    surrogate, size = seen.surrogate, bridge.problem.decisions
    risks = seen.weights @ seen.losses
    may_err = (~seen.right).astype(float) @ seen.taken > 0
    moderate = (abs(np.array([*seen.points.values()])) < 100).all(axis=0)
    wrong = np.where(may_err & moderate, risks, np.inf)
    with np.errstate(invalid="ignore"):
        gaps = np.nan_to_num(
            np.where(may_err, np.inf, risks).min(axis=1) - wrong.min(axis=1), posinf=1
        )
    if len(surrogate.scores) > 2 or not gaps.max() > 1e-7:
        raise Rejected("the rule seems right at the best scores")
    i = int(np.argmax(gaps > gaps.max() / 3))
    p, place, margin = seen.grid[i], int(wrong[i].argmin()), numeric.rounded(gaps[i] / 4, -1, 1)
    risk = dot(p, surrogate.losses)
    for places in range(1, 8):
        point = [as_term(round(Fraction(float(v[place])), places)) for v in seen.points.values()]
        best = substitute(risk, dict(zip(surrogate.scores, point, strict=True)))
        if numeric.value(best) < wrong[i, place] + margin:
            break
    k = int(np.argmax(seen.taken[:, place] & ~seen.right[i]))
    rival = int(seen.right[i].argmax())

    # Wherever the rule cannot take a wrong decision, the risk is greater.
    weights, vector = steps.vector(p), steps.vector(point)
    mean = definition("inner")(bridge.K, weights, bridge.Psi(SCORES))
    errs = [n for n in range(size) if not seen.right[i, n]]
    level = numeric.rounded(numeric.value(best) + float(margin) / 2, 1, 12)
    right = ~any_of(*(seen.regions[n] for n in errs))
    higher = elementary(risk >= level + margin, *map(rules.assume, (*surrogate.constraints, right)))
    names = {name: SCORES(n) for n, name in enumerate(surrogate.scores)}
    claim = implies(bridge.allowed(), substitute(implies(right, higher.formula), names))
    higher = as_stated(surrogate, rules.discharge(right, higher), claim)
    beaten = bridge.stated_advantage(DECISION, RIVAL, p) > 0
    is_wrong = exists(
        [DECISION, RIVAL],
        steps.label(size, DECISION),
        steps.label(size, RIVAL),
        bridge.rule(SCORES, DECISION),
        beaten,
    )
    facts = [higher, bridge.written_out(p)[0]]
    for n in errs:
        example = body_at(body_at(is_wrong, Q(n)), Q(rival))
        labels = steps.is_label(size, n), steps.is_label(size, rival)
        costs = bridge.written_out(p, n, rival)[2:]
        facts.append(rules.decide(implies(bridge.region(n), example), *labels, *costs))
        facts.append(rules.instance(is_wrong, Q(n), Q(rival)))
    low = lam(SCORES, bridge.allowed() & (bridge.risk(p) <= level))
    plain = elementary(bridge.allowed(point) & (bridge.risk(p, point) <= level))
    stated = rules.decide(implies(low(SCORES), mean <= level), bridge.written_out(p)[0])
    there = steps.to_vector(low, point, plain)
    beats = rules.modus_ponens(steps.at(steps.for_all([SCORES], stated), vector), there)
    worse = (mean >= beats.formula.args[0] + margin) | is_wrong
    everywhere = steps.for_all(
        [SCORES], rules.decide(implies(bridge.allowed(), worse), beats, *facts)
    )
    simplex = bridge.decide(bridge.stated_simplex(p), bridge.written_out(p)[1])
    premises = [steps.natural(size), bounded, simplex, rules.decide(bridge.C(vector), there)]
    premises += linear(as_term(margin) > 0), everywhere
    proof = cited(
        "targets.right-is-worse",
        conjoin(*premises),
        **bridge.variables,
        q=weights,
        g=vector,
        b=margin,
    )
    ray = Ray(tuple(point), (0,) * len(point))
    reason = words.outdone(bridge.problem, ray, p, rival, margin)
    return bridge.answer(bridge.rule_calibrated, proof, reason), _witness([p], ray, k)
