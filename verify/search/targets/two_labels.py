"""Refute the argmax, or the sign, at a distribution on two labels alone.

Class weights, margins and priors tilt the boundary between two labels. The losses of those two
only fall as the other scores do, so what remains is one inequality in the gap between their scores.
The problem must have the 0-1 target, and the argmax or the sign of `classification` as its rule.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations

import numpy as np

from verify.problem import Problem
from verify.read.code.numbers import evaluate
from verify.read.code.simplifying import simplified
from verify.search.answer import Answer
from verify.search.calculus.assumptions import Assumptions, schematic
from verify.search.multiclass.numeric import evaluate as in_floats
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import Q, any_of, implies, lam
from verify.search.targets import steps
from verify.search.targets.bridge import Bridge
from verify.search.targets.findings import Witness
from verify.search.targets.statements import SCORES
from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import ZERO, Expr, num, var
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import as_term, body_at, substitute

_GAP = var("d")
_SHARES = tuple(Fraction(n + 1, 2 * n + 1) for n in (1, 2, 4, 10, 50, 500))
_FAR, _REACH = 20, 8
_EFFORT = 3_000


@dataclass(frozen=True)
class _Lead:
    """With probability `share` on the label `likely`, the negative `gap` beats all from 0 up by
    more than `margin`. `losses` are those of `likely` and `chosen`, in `_GAP`."""

    likely: int
    chosen: int
    losses: tuple[Expr, Expr]
    share: Fraction
    gap: Fraction
    margin: Fraction


def refute_on_two_labels(problem: Problem) -> tuple[Answer, Witness] | None:
    """None if no such distribution is seen. Rejected if its proof fails."""
    lead = min(_leads(problem), key=lambda lead: (-lead.share, -lead.margin), default=None)
    return None if lead is None else _refutation(Bridge(problem), lead)


def _point(problem: Problem, a: int, b: int, gap: Expr) -> list[Expr]:
    """Scores at which label a leads label b by the gap, and the rest are far behind."""
    if len(problem.scores) == 1:
        return [gap if a > b else simplified(-gap)]
    return [{a: gap, b: ZERO}.get(k, num(-_FAR)) for k in range(problem.labels)]


def _limit(problem: Problem, y: int, a: int, b: int) -> Expr | None:
    """The loss in `_GAP`, as the other scores fall, if at a sample it lies below the loss."""
    names, loss = problem.scores, problem.surrogate[y]
    others = {name for k, name in enumerate(names) if names[1:] and k not in (a, b)}
    without = loss.rewrite(lambda x: ZERO if x.op == "exp" and x.variables & others else x)
    if without.variables & others:
        return None
    try:
        found = simplified(
            without.substitute(dict(zip(names, _point(problem, a, b, _GAP), strict=True)))
        )
    except InputError:
        return None
    if found.variables - {_GAP.name}:
        return None
    for level in (-3.0, 3.0) if names[1:] else ():
        scores = dict.fromkeys(names, level - 5) | {names[a]: level + 0.5, names[b]: level}
        if not evaluate(loss, scores) >= evaluate(found, {_GAP.name: 0.5}) - 1e-60:
            return None
    return found


def _leads(problem: Problem) -> Iterator[_Lead]:
    gaps = np.arange(-_REACH * 1000, 4 * _REACH * 1000, 5) / 1000
    for a, b in combinations(range(problem.labels), 2):
        first, second = (_limit(problem, y, a, b) for y in (a, b))
        if first is None or second is None:
            continue
        turned = [simplified(loss.substitute({_GAP.name: -_GAP})) for loss in (second, first)]
        for likely, chosen, (own, other) in ((a, b, (first, second)), (b, a, turned)):
            values = [in_floats(loss, {_GAP.name: gaps}) + 0 * gaps for loss in (own, other)]
            for share in _SHARES:
                risks = float(share) * values[0] + float(1 - share) * values[1]
                floor = np.nanmin(risks[gaps >= 0], initial=np.inf)
                best = np.nanmin(risks[gaps < 0], initial=np.inf)
                if not 1e-8 < floor - best < np.inf:
                    continue
                good = gaps[(gaps < 0) & (risks < best + (floor - best) / 4)]
                exact = (Fraction(round(gap * 1000), 1000) for gap in good)
                gap = min(exact, key=lambda gap: (gap.denominator, -gap))
                margin = Fraction(1, 10 ** int(np.ceil(-np.log10(min(1, (floor - best) / 4)))))
                yield _Lead(likely, chosen, (own, other), share, gap, margin)
                break


def _refutation(bridge: Bridge, lead: _Lead) -> tuple[Answer, Witness]:
    problem, (a, b), known = bridge.problem, (lead.likely, lead.chosen), Assumptions(effort=_EFFORT)
    p = [{a: lead.share, b: 1 - lead.share}.get(y, Fraction(0)) for y in range(problem.labels)]
    scores = _point(problem, a, b, num(lead.gap))
    point = list(map(to_term, scores))
    at = {name: evaluate(score, {}) for name, score in zip(problem.scores, scores, strict=True)}
    risk = sum(float(p[y]) * float(evaluate(problem.surrogate[y], at)) for y in (a, b))
    level = (round(risk / float(lead.margin) * 10) + 2) * lead.margin / 10

    weights, vector, mean = steps.vector(p), steps.vector(point), bridge.written_out(p)[0]
    stated = mean.formula.args[1].args[0]
    low = steps.to_vector(
        lam(SCORES, bridge.risk(p) <= level), point, known.prove(bridge.risk(p, point) <= level)
    )
    law = rules.decide(implies(bridge.risk(p) <= level, stated <= level), mean)
    beats = rules.modus_ponens(steps.at(steps.for_all([SCORES], law), vector), low)

    values = {**bridge.variables, "q": weights, "g": vector, "b": as_term(lead.margin)}
    theorem = steps.cited("targets.right-is-worse", **values)
    claim = body_at(theorem.formula.args[0].args[-1], SCORES)
    is_wrong = claim.args[1].args[1]
    facts = [beats, mean, _floor(bridge, lead, p, level + lead.margin, known)]
    wrong = [k for k in range(problem.labels) if k != a]
    for k in wrong:
        example = body_at(body_at(is_wrong, Q(k)), Q(a))
        labels = (steps.is_label(problem.labels, n) for n in (k, a))
        costs = bridge.written_out(p, k, a)[2:]
        facts.append(rules.decide(implies(bridge.region(k), example), *labels, *costs))
        facts.append(rules.instance(is_wrong, Q(k), Q(a)))
    gap = facts[2].formula.args[0].args[0]
    facts.append(rules.decide(any_of(gap >= 0, *map(bridge.region, wrong))))
    opaque = [bridge.risk(p), stated, beats.formula.args[0], bridge.optimum(p)]
    everywhere = steps.for_all([SCORES], schematic(claim, *facts, opaque=opaque))

    simplex = bridge.decide(bridge.stated_simplex(p), bridge.written_out(p)[1])
    try:
        bounded = bridge.prove_bounded(0, known.prove)
    except Rejected:
        bounded = bridge.prove_bounded(-(10**6), known.prove)
    premises = steps.natural(problem.labels), bounded, simplex, rules.decide(bridge.C(vector))
    proof = steps.detach(theorem, *premises, rules.decide(as_term(lead.margin) > 0), everywhere)
    reason = (
        f"The scores ({', '.join(map(str, scores))}) predict {problem.label(b)}, and their risk is"
        f" lower by more than {lead.margin} than that of any that predict {problem.label(a)} alone."
    )
    witness = Witness((tuple(map(num, p)),), tuple(scores), b)
    return bridge.answer(bridge.rule_calibrated, proof, reason), witness


def _floor(
    bridge: Bridge, lead: _Lead, p: list[Fraction], floor: Fraction, known: Assumptions
) -> Theorem:
    """⊢ the likelier label leads the other → the risk is at least the floor."""
    a, b, d = lead.likely, lead.chosen, to_term(_GAP)
    gap = SCORES(a) - SCORES(b) if bridge.problem.scores[1:] else SCORES(0) if a else -SCORES(0)
    limits = list(map(to_term, lead.losses))
    line = known.prove(implies(d >= 0, p[a] * limits[0] + p[b] * limits[1] >= floor))
    there = [substitute(limit, {d: gap}) for limit in limits]
    losses = [bridge.losses()[y] for y in (a, b)]
    above = [known.prove(loss >= limit) for loss, limit in zip(losses, there, strict=True)]
    goal = implies(gap >= 0, bridge.risk(p) >= floor)
    return rules.decide(goal, steps.at(steps.for_all([d], line), gap), *above)
