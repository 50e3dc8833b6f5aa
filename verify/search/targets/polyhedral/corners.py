"""The kernel's proof that only the corners matter.

Let the losses u have a mean of at least c times the least risk at each corner. On a piece with
the loss vector z, the vector u − c·z is then a nonnegative combination of the piece's walls, by
Farkas's lemma, so its mean is nonnegative throughout the piece. The proof names the weights of
that combination. Every distribution lies in some piece.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial, reduce
from itertools import accumulate

from verify.search.tactics import derived
from verify.search.tactics.language import (
    all_of,
    any_of,
    eq,
    exists,
    forall,
    implies,
    lam,
    maximum,
    minimum,
    variables,
)
from verify.search.targets import steps
from verify.search.targets.bridge import GAP, WEIGHTS, Bridge
from verify.search.targets.polyhedral.cells import mean
from verify.search.targets.polyhedral.cones import Cone, Ray, independent_first, product
from verify.search.targets.polyhedral.linear import Names
from verify.search.targets.polyhedral.minima import Approach
from verify.search.targets.polyhedral.subdivision import Subdivision
from verify.search.targets.statements import SCORES
from verify.search.targets.steps import INDEX, VECTOR, at, cited, detach, dot, for_all, supposing
from verify.search.theory import definition
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, as_term, substitute, variable

LOSSES = variable("u·", VECTOR)
_PAIRS_AT_ONCE = 40
"""Of rays on opposite sides of a wall, so that a step stays within the budget of either solver."""


def path(way: Approach) -> list[Term]:
    """Scores at which every loss is less than `GAP` above its limit."""
    if way.is_attained:
        return [*map(as_term, way.limit)]
    rise = max(abs(a - b) for a, b in zip(way.start_losses, way.losses, strict=True))
    t = minimum(1, 1 / (rise + 1) * GAP)
    return [a + (b - a) * t for a, b in zip(way.limit, way.start, strict=True)]


def corners_suffice(
    bridge: Bridge, bounded: Theorem, subdivision: Subdivision, c: Fraction
) -> Theorem:
    """⊢ ⟨p, u⟩ ≥ c · (least risk at p) at each corner → u is matched with weight c, for `LOSSES`"""
    size, q = bridge.problem.labels, bridge.weights()
    u = [LOSSES(y) for y in range(size)]
    where = [dot(v.weights, u) >= c * v.height for v in subdivision.corners]
    above = dict(zip(subdivision.corners, supposing(*where), strict=True))
    (simplex,) = supposing(bridge.stated_simplex(None))
    signs = rules.modus_ponens(steps.simplex(size, WEIGHTS), simplex)
    # The distribution lies in a piece whose risk is least.
    names = Names(bridge)
    risks = {piece: names.let(dot(piece.losses, q)) for piece in subdivision.pieces}
    least, under, reached = _least(names, list(risks.values()))
    lower = dict(zip(risks, under, strict=True))
    average, cases = names.let(dot(q, u)), []
    goal = c * bridge.optimum() <= average
    for piece, corners in subdivision.pieces.items():
        here, walls = least >= risks[piece], independent_first(subdivision.walls(piece))
        others = (other for other, its in subdivision.pieces.items() if set(its) & set(corners))
        near = [
            fact for other in others for fact in (lower[other], names.definitions[risks[other]])
        ]
        inside = all_of(*(dot(wall, q) >= 0 for wall in walls))
        within = rules.decide(inside, rules.assume(here), signs, *near)
        high = _on_piece(bridge, c, piece, walls, within, [above[v] for v in corners])
        reach = detach(at(derived.unfolded(_is_matched(bridge, bounded, piece)), WEIGHTS), simplex)
        written = steps.inner(size, WEIGHTS, steps.vector(piece.losses))
        shown = rules.decide(goal, high, reach, written, names.definitions[average])
        cases.append(rules.discharge(here, shown))
    matched = definition("matched")(bridge.K, bridge.C, bridge.Psi, LOSSES, c)
    written = steps.inner(size, WEIGHTS, LOSSES)
    stated = c * bridge.optimum() <= written.formula.args[0]
    shown = rules.decide(goal, reached, *cases)
    shown = names.release(rules.decide(stated, shown, written, names.definitions[average]))
    return for_all([], steps.folded(matched, for_all([WEIGHTS], shown, [simplex.formula])), where)


def _least(names: Names, values: Sequence[Term]) -> tuple[Term, list[Theorem], Theorem]:
    """The least of the values, that it is below each, and that it is above one."""
    if len(values) == 1:
        (only,) = values
        below, above = steps.conjuncts(at(_reflexive(), only))
        return only, [below], above
    halves = [
        _least(names, part) for part in (values[: len(values) // 2], values[len(values) // 2 :])
    ]
    least, under = names.plain(minimum(*(half[0] for half in halves))), []
    law = names.law(least)
    for half, known, _ in halves:
        step = rules.conjunct(law, half >= least)
        under += [
            detach(at(_transitive(), least, *fact.formula.args), step, fact) for fact in known
        ]
    reached = any_of(*(least >= value for value in values))
    return least, under, rules.decide(reached, law, *(half[2] for half in halves))


@cache
def _reflexive() -> Theorem:
    a = variable("a·")
    return for_all([a], rules.decide((a <= a) & (a >= a)))


@cache
def _transitive() -> Theorem:
    a, b, c = names = variables("a· b· c·")
    return for_all(names, rules.decide(implies((b >= a) & (b <= c), a <= c)))


def _on_piece(
    bridge: Bridge,
    c: Fraction,
    piece: Approach,
    walls: Sequence[Ray],
    inside: Theorem,
    above: Sequence[Theorem],
) -> Theorem:
    """⊢ ⟨q, u⟩ ≥ c·⟨q, z⟩, where q is inside the walls and u is high enough at the corners."""
    size, q, names = bridge.problem.labels, bridge.weights(), Names(bridge, "μ")
    u = [LOSSES(y) for y in range(size)]
    cone = Cone(walls[:size])
    stages = [cone.rays]
    scales = {r: Fraction(1, product(r, wall)) for r, wall in zip(cone.rays, walls, strict=False)}
    for wall in walls[size:]:
        cone.cut(wall)
        stages.append(cone.rays)
    weights: dict[Ray, Term] = {}

    def terms(r: Ray) -> list[Term]:
        """Those of the product of a ray with what is left of u − c·z."""
        factors = [*r, *(-product(r, wall) for wall in weights)]
        pairs = zip(factors, [*u, *weights.values()], strict=True)
        scale = scales.get(r, Fraction(1))
        return [
            as_term(-scale * c * mean(r, piece.losses)),
            *(scale * a * x for a, x in pairs if a),
        ]

    def rest(r: Ray) -> Term:
        return reduce(Term.__add__, terms(r))

    def split(proved: Sequence[Theorem]) -> list[Theorem]:
        return [part for whole in proved for part in steps.conjuncts(whole)]

    rays = stages.pop()
    known = dict(
        zip(rays, split([rules.decide(all_of(*(rest(r) >= 0 for r in rays)), *above)]), strict=True)
    )
    signs: list[tuple[list[Term], Theorem]] = []
    # Undo the cuts. Each wall gets the least weight that leaves the rest nonnegative on the rays
    # that it cut off. That is not too much for another ray, since between the two lies the wall.
    for wall, rays in zip(walls[: size - 1 : -1], reversed(stages), strict=True):
        rooms = {r: scales.get(r, Fraction(1)) * product(r, wall) for r in rays}
        needs = [1 / room * rest(r) for r, room in rooms.items() if room < 0]
        weights[wall] = names.plain(maximum(0, *needs))
        law = names.law(weights[wall])
        signs.append(([weights[wall]], rules.conjunct(law, weights[wall] >= 0)))
        on_wall = [fact for r, fact in known.items() if not product(r, wall)]
        count, proved = 1 + _PAIRS_AT_ONCE // len(needs), []
        for start in range(0, len(rays), count):
            batch = rays[start : start + count]
            goal = all_of(*(rest(r) >= 0 for r in batch))
            facts = *on_wall, *(known[r] for r in batch if r in known)
            proved.append(rules.decide(goal, law, *facts))
        known = dict(zip(rays, split(proved), strict=True))
    # What is left is a combination of the first walls, with a weight for each of their rays.
    factors = [*((terms(r), fact) for r, fact in known.items()), *signs[::-1]]
    products = [
        detach(at(_product(len(parts)), side.formula.args[0], *parts), sign, side)
        for (parts, sign), side in zip(factors, steps.conjuncts(inside), strict=True)
    ]
    parts = [proved.formula.args[0] for proved in products]
    identity = rules.decide(eq(dot(q, u) - c * dot(piece.losses, q), reduce(Term.__add__, parts)))
    law = at(_sum(len(parts)), identity.formula.args[0], *parts)
    return names.release(detach(law, identity, *products))


@cache
def _sum(size: int) -> Theorem:
    """⊢ a sum of nonnegative terms is nonnegative."""
    whole, *parts = (variable(f"a{n}·") for n in range(size + 1))
    given = all_of(eq(whole, reduce(Term.__add__, parts)), *(part >= 0 for part in parts))
    return for_all([whole, *parts], rules.decide(implies(given, whole >= 0)))


@cache
def _product(size: int) -> Theorem:
    """⊢ a sum times b is nonnegative if both are. It is multiplied out, which z3 would not do."""
    b, *parts = (variable(f"a{n}·") for n in range(size + 1))
    x, y = variable("x·"), variable("y·")
    if size == 1:
        return for_all([b, x], rules.decide(implies((x >= 0) & (b >= 0), x * b >= 0)))
    sums, spread = list(accumulate(parts)), reduce(Term.__add__, (a * b for a in parts))
    law = for_all([x, y], rules.decide(eq((x + y) * b, x * b + y * b)))
    same = rules.decide(eq(sums[-1] * b, spread), *map(partial(at, law), sums, parts[1:]))
    signs = lam(x, implies((sums[-1] >= 0) & (b >= 0), x >= 0))
    link = detach(rules.congruence(signs, *same.formula.args), same)
    return for_all([b, *parts], rules.modus_ponens(link, at(_product(1), b, sums[-1])))


def _is_matched(bridge: Bridge, bounded: Theorem, piece: Approach) -> Theorem:
    """⊢ scores come as close as one likes to the loss vector of the piece, which is so matched."""
    losses, point = steps.vector(piece.losses), path(piece)
    close = lam(INDEX, bridge.Psi(SCORES, INDEX) <= losses(INDEX) + GAP)
    every = forall(INDEX, close(INDEX), where=steps.label(bridge.problem.labels, INDEX))
    scores = steps.vector(point)
    allowed, there = (substitute(t, {SCORES: scores}) for t in (bridge.allowed(), close))
    positive = supposing(GAP > 0)
    near = steps.decide_each(bridge.problem.labels, there, *positive, *bridge.given)
    example = steps.conjoin(bridge.decide(allowed, *positive), near)
    shown = derived.exhibit(exists(SCORES, bridge.allowed(), every), [scores], example)
    within = for_all([GAP], shown, [GAP > 0])
    return cited("targets.matched-scores", bounded, within, **bridge.variables, z=losses)
