"""What the sign of a derivative proves: an inequality (`along`), and so a tangent bound or a
minimiser; monotonicity; convexity. `by_calculus` picks the tactic from the goal."""

from collections.abc import Callable, Iterable
from functools import partial

from verify.search.calculus.algebra import ONE, ZERO, differentiate, switch
from verify.search.calculus.assumptions import Assumptions
from verify.search.calculus.derivatives import derivative, slope
from verify.search.tactics import derived
from verify.search.tactics.elementary import power
from verify.search.tactics.language import between, forall, lam, maximum, strictly_between
from verify.search.theory import definition
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import REAL, Term, TermLike, as_term

_ORDERS = 2
"""How many derivatives deep a sign is pursued."""


def first(attempts: Iterable[Callable[[], Theorem]]) -> Theorem:
    """What the first attempt to succeed proves. If none does, the first one's fault is raised."""
    faults = []
    for attempt in attempts:
        try:
            return attempt()
        except Rejected as fault:
            faults.append(fault)
    raise faults[0] if faults else Rejected("No tactic applies")


def along(
    known: Assumptions, goal: Term, x: Term, start: TermLike, orders: int = _ORDERS
) -> Theorem:
    """A comparison that holds at x = start, and only gains as the variable x moves from there."""
    if goal.op == "=" and goal.args[0].sort == REAL:
        left, right = goal.args
        halves = [along(known, half, x, start, orders) for half in (left <= right, left >= right)]
        return rules.decide(goal, *halves)
    if goal.op not in ("<", "<=", ">", ">=") or x.op != "variable":
        raise Rejected(f"{goal} is not a comparison, or {x} is not a variable")
    origin = as_term(start)
    gap = lam(x, goal.args[goal.op[0] == "<"] - goal.args[goal.op[0] == ">"])
    ahead = known.attempt(gap(origin) > 0) if len(goal.op) == 1 else None
    begun = ahead or known.prove(gap(origin) >= 0)
    strict = len(goal.op) == 1 and ahead is None

    def side(within: Assumptions) -> Theorem:
        if (x >= origin) in within.conditions:
            gained = _rises(within, gap, origin, x, origin, strict, orders)
        else:
            gained = _rises(within, lam(x, -gap(x)), x, origin, origin, strict, orders)
        return rules.decide(goal, begun, gained)

    return known.cases(x >= origin, side)


def _rises(
    known: Assumptions, g: Term, a: Term, b: Term, origin: Term, strict: bool, orders: int
) -> Theorem:
    t = known.fresh("t", g, a, b)
    found = derivative(known.assuming(*between(a, t, b).args), g, t)
    smooth = known.introducing(forall(t, found.formula, where=between(a, t, b)), lambda *_: found)
    wanted = slope(found) > 0 if strict else slope(found) >= 0
    inside = known.assuming(*strictly_between(a, t, b).args)
    deeper = [partial(along, inside, wanted, t, origin, orders - 1)] if orders > 1 else []
    briefly = inside.assuming(effort=known.effort / 20)
    sign = first([partial(briefly.prove, wanted), *deeper, partial(inside.prove, wanted)])
    signs = known.introducing(forall(t, wanted, where=strictly_between(a, t, b)), lambda *_: sign)
    id = "calculus.strictly-rising" if strict else "calculus.rising"
    return known.apply(id, smooth, signs, g=g, h=lam(t, slope(found)), a=a, b=b)


def monotone(known: Assumptions, g: Term, rising: bool = True) -> Theorem:
    """`nondecreasing(g)`, or `nonincreasing(g)`."""
    law = rules.unfold(definition("nondecreasing" if rising else "nonincreasing")(g))
    return rules.modus_ponens(law, known.introducing(law.formula.args[1], _ordered))


def _ordered(known: Assumptions, goal: Term) -> Theorem:
    """A comparison of the values at two points, whose order was the last thing assumed."""
    low, high = known.conditions[-1].args
    ways = [partial(along, known, goal, high, low, 1), partial(known.prove, goal)]
    return first(ways[::-1] if switch(goal, high) else ways)


def convexity(known: Assumptions, g: Term) -> Theorem:
    """`convex(g)`: from the convexity of its parts, its derivative, or its tangents."""
    x = known.fresh("x", g)
    if switch(g(x), x) is None:
        return first(partial(way, known, g, x) for way in (_by_slopes, _by_parts))
    return first(partial(way, known, g, x) for way in (_by_parts, _by_slopes, _by_tangents))


def _by_slopes(known: Assumptions, g: Term, x: Term) -> Theorem:
    found = derivative(known, g, x)
    h = lam(x, slope(found))
    steeper = derived.unfolded(monotone(known, h))
    return known.apply("calculus.convex", rules.generalise(x, found), steeper, g=g, h=h)


def _by_tangents(known: Assumptions, g: Term, x: Term) -> Theorem:
    h = lam(x, differentiate(g(x), x))
    law = rules.unfold(definition("tangent_slopes")(g, h))
    below = rules.modus_ponens(law, known.prove(law.formula.args[1]))
    return known.apply("analysis.convex-from-tangents", below, g=g, h=h)


def _by_parts(known: Assumptions, g: Term, x: Term) -> Theorem:
    formula = g(x)
    op, args = formula.op, formula.args
    varying = [arg for arg in args if x.free <= arg.free]
    if op in ("max", "abs"):
        parts = [lam(x, part) for part in (args if op == "max" else (args[0], -args[0]))]
        found = [convexity(known, part) for part in parts]
        return known.apply("calculus.convex-maximum", *found, F=g, g=parts[0], h=parts[1])
    if op in ("+", "-"):
        parts, weights = [args[0], args[1] if op == "+" else -args[1]], [ONE, ONE]
    elif len(varying) == 1 and (op == "*" or (op == "/" and varying[0] == args[0])):
        parts = varying * 2
        weights = [derived.replace(formula, varying[0], ONE), ZERO]
    elif len(varying) == 1 and op in ("^", "apply") and varying[0] != x:
        return _composed(known, g, x, varying[0])
    else:
        raise Rejected(f"No rule builds the convexity of {formula} from its parts")
    one, other = (lam(x, part) for part in parts)
    found = [convexity(known, part) for part in dict.fromkeys((one, other))]
    return known.apply(
        "calculus.convex-sum", *found, F=g, g=one, h=other, a=weights[0], b=weights[1]
    )


def _composed(known: Assumptions, g: Term, x: Term, inside: Term) -> Theorem:
    """A rising convex function of a convex one. A power is taken to be flat left of 0."""
    formula, inner = g(x), lam(x, inside)
    found = [convexity(known, inner)]
    if formula.op == "^" or formula.args[:2] == (power, inside):
        exponent = as_term(formula.exponent) if formula.op == "^" else formula.args[2]
        outer = lam(x, power(maximum(0, x), exponent))
        both = known.apply("calculus.convex-power", r=exponent)
        found += [rules.conjunct(both, part) for part in both.formula.args]
    else:
        outer = lam(x, derived.replace(formula, inside, x))
        found += [convexity(known, outer), monotone(known, outer)]
    return known.apply("calculus.convex-composition", *found, F=g, g=outer, h=inner)


def limit(known: Assumptions, g: Term, a: Term, side: int = 1, start: TermLike = 1) -> Theorem:
    """That g tends to a at +∞, or with side −1 at −∞, by a bound c/|t| from |t| = start onwards."""
    names = [part for part in subterms(g) if part.op == "variable" and part.sort == REAL]
    bounds = [as_term(64), *(64 / abs(name) for name in names), *(64 * abs(name) for name in names)]
    id = "calculus.limit" if side > 0 else "calculus.limit-left"
    return first(partial(known.apply, id, g=g, a=a, c=c, m=start) for c in bounds)


def by_calculus(
    known: Assumptions, goal: Term, x: Term | None = None, start: TermLike | None = None
) -> Theorem:
    """A derivative, monotonicity, convexity or a limit; or a comparison, along x from the start."""
    if x is not None:
        if start is None:
            raise Rejected(f"Give the value of {x} to start from")
        return along(known, goal, x, start)
    head, *args = goal.args if goal.op == "apply" else [goal]
    tactics: dict[str, Callable[..., Theorem]] = {
        "has_derivative": derivative,
        "convex": convexity,
        "nondecreasing": monotone,
        "nonincreasing": partial(monotone, rising=False),
        "limit_at_infinity": partial(limit, start=1 if start is None else start),
        "limit_at_minus_infinity": partial(limit, side=-1, start=1 if start is None else start),
    }
    for name, tactic in tactics.items():
        if head == definition(name):
            return tactic(known, *args)
    raise Rejected(f"Calculus proves {', '.join(tactics)}, or a comparison `along` a variable")
