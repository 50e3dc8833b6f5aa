"""AdaBoost with early stopping, and the convergence of population AdaBoost on a finite grid."""

from theorems.analysis import naturals
from theorems.analysis.elementary import exp_negative, exp_positive, exp_sum, square_root
from theorems.analysis.euclidean import termwise
from theorems.analysis.notions import natural, tends_to, unit
from theorems.analysis.subsequences import always
from theorems.analysis.sums import VECTOR, each, label, sum_below, sum_single, total
from theorems.definitions import conditional_risk
from theorems.losses.named import exponential
from theorems.sources import JIANG, dhillon, several
from theorems.symbols import a, b, c, delta, epsilon, eta, g, j, k, m, n, r, s, t
from verify.logic import REAL, Proof, Term, between, cited, claim, define, eq, exp, forall, function
from verify.logic import functions, if_else, implies, lam, lemma, minimum, sqrt, variables
from verify.search.tactics.hints import Hint

SOURCE = several(dhillon("§3.2, process consistency"), JIANG)
q, posteriors, f, f_next = functions("q eta f f1")
(F,) = variables("F", function(REAL, VECTOR))

stump = define(
    "stump",
    [j, k],
    if_else(k >= j, 1, -1),
    "The decision stump that is +1 from the threshold j onwards, and −1 before it.",
    tex=r"\mathrm{stump}_{#1}(#2)",
    transparent=True,
)
grid_risk = define(
    "grid_risk",
    [m, q, posteriors, f],
    total(m, lam(k, q(k) * conditional_risk(exponential, posteriors(k), f(k)))),
    "The exponential risk of f, when X takes the values 0, …, m − 1 with the probabilities q.",
    tex=r"R^{\mathrm{exp}}_{#1, #2, #3}(#4)",
)
_risk = grid_risk(m, q, posteriors)
_grid = [natural(m), each((q(k) >= 0) & unit(posteriors(k)), m)]
_cost = conditional_risk(exponential)
_floor, _edge = (
    lam(eta, 2 * sqrt(eta * (1 - eta))),
    lam([eta, t], eta * exp(-t) - (1 - eta) * exp(t)),
)
_best = total(m, lam(k, q(k) * _floor(posteriors(k))))


def _greedy(before: Term, after: Term) -> Term:
    """No multiple of a stump, added to the first scores, does better than the second."""
    return forall([j, a], _risk(after) <= _risk(lam(k, before(k) + a * stump(j, k))))


@lemma(
    "consistency.exponential-descent",
    given=[unit(eta), c >= 0, abs(a) <= 1],
    then=c * _cost(eta, t + a) <= (1 + a**2) * (c * _cost(eta, t)) - a * (c * _edge(eta, t)),
)
def descent(p: Proof) -> None:
    """A short step lowers the exponential risk at a point in proportion to its edge."""
    halves: list[Hint] = []
    for chance, start, step in ((eta, -t, -a), (1 - eta, t, a)):
        near = p.inequality(exp(step) <= 1 + step + step**2, where=[a >= -1, a <= 1])
        hints: list[Hint] = [near, exp_sum(s=start, t=step), exp_positive(t=start), chance >= 0]
        half = chance * exp(start + step) <= chance * exp(start) * (1 + step + step**2)
        halves.append(p.have(half, by=hints, only=True))
    lower = (1 + a**2) * _cost(eta, t) - a * _edge(eta, t)
    same = p.have(eq(exp(-(t + a)), exp(-t + -a)), only=True)
    bound = p.have(_cost(eta, t + a) <= lower, by=[*halves, same], only=True)
    p.show(by=[bound, c >= 0, p.times(bound, c)], only=True)


@lemma(
    "consistency.two-steps",
    given=[
        unit(eta),
        c >= 0,
        abs(a) <= 1,
        eq(r**2, a**2) & eq(s**2, a**2),
        eq((r + s) * (c * _edge(eta, t)), 2 * b),
    ],
    then=c * _cost(eta, t + r) + c * _cost(eta, t + s)
    <= 2 * (1 + a**2) * (c * _cost(eta, t)) - 2 * b,
)
def two_steps(p: Proof) -> None:
    """Two steps of equal length gain only in so far as they point the same way."""
    cost, edge = p.let(m, c * _cost(eta, t)), p.let(n, c * _edge(eta, t))
    facts = [
        p.have(
            eq((r + s) * n, 2 * b), by=[edge, eq((r + s) * edge.formula.args[1], 2 * b)], only=True
        )
    ]
    for step in (r, s):
        length = p.have(eq(step**2, a**2))
        p.have(abs(step) <= 1, by=[length, abs(a) <= 1], only=True)
        bound = p.rewrite(p.use(descent(a=step)), length)
        for name in (cost, edge):
            bound = p.rewrite(bound, p.have(eq(*reversed(name.formula.args))))
        facts.append(bound)
    total_cost = c * _cost(eta, t + r) + c * _cost(eta, t + s)
    p.rewrite(p.have(total_cost <= 2 * (1 + a**2) * m - 2 * b, by=facts, only=True), cost)


@lemma(
    "consistency.edge-bounds-excess",
    given=[unit(eta), c >= 0],
    then=between(0, c * _cost(eta, t) - c * _floor(eta), abs(c * _edge(eta, t))),
)
def edge_bounds_excess(p: Proof) -> None:
    """The edge at a point is at least the excess risk there."""
    plus, minus = p.let(a, eta * exp(-t)), p.let(b, (1 - eta) * exp(t))
    signs = p.have(
        (a >= 0) & (b >= 0), [plus, minus, unit(eta), exp_positive(), exp_positive(t=-t)], only=True
    )
    product = p.have(eq(a * b, eta * (1 - eta)), by=[plus, minus, exp_negative()], only=True)
    p.have(eta * (1 - eta) >= 0, by=unit(eta), only=True)
    root = p.use(square_root(t=eta * (1 - eta)))
    named = p.let(r, sqrt(eta * (1 - eta)))
    mean = p.have((r >= 0) & eq(r**2, a * b), by=[root, product, named], only=True)
    p.have(between(0, a + b - 2 * r, abs(a - b)), by=[signs, mean], only=True)
    excess, edge = _cost(eta, t) - _floor(eta), _edge(eta, t)
    gap = p.have(between(0, excess, abs(edge)))
    products = [p.times(excess, c), p.times(excess - edge, c), p.times(excess + edge, c)]
    p.show(by=[gap, c >= 0, *products], only=True)


@lemma(
    "consistency.one-point-gain",
    given=eq(r, if_else(eq(k, j), 2 * a, 0)),
    then=eq(r * c, 2 * if_else(eq(k, j), a * c, 0)),
)
def at_one_point(p: Proof) -> None:
    """Steps that cancel away from the point j gain nothing there."""


def _at(scores: Term) -> Term:
    return lam(k, q(k) * _cost(posteriors(k), scores(k)))


_edges = lam(k, q(k) * _edge(posteriors(k), f(k)))
_gain = (1 + a**2) * _risk(f) - _risk(f_next)


@lemma(
    "consistency.stump-pair",
    given=[*_grid, _greedy(f, f_next), label(m, j), abs(a) <= 1],
    then=a * _edges(j) <= _gain,
)
def stump_pair(p: Proof) -> None:
    """Two neighbouring stumps differ at one point only, so one of them gains from its edge."""
    steps = ((j, a), (j + 1, -a))
    first, second = (_at(lam(k, f(k) + size * stump(at, k))) for at, size in steps)
    single = lam(k, if_else(eq(k, j), a * _edges(k), 0))
    moves = [p.use(p.at(_greedy(f, f_next), *step)) for step in steps]
    pair = first(k) + second(k) <= 2 * (1 + a**2) * _at(f)(k) - 2 * single(k)
    with p.proving(each(pair, m)) as pairs:
        one, other = (size * stump(at, k) for at, size in steps)
        gap = p.have((k < j) | eq(k, j) | (k >= j + 1), by=naturals.discrete(m=j, n=k))
        meet = p.have(eq(one + other, if_else(eq(k, j), 2 * a, 0)), by=gap, only=True)
        for step in (one, other):
            p.have(eq(step**2, a**2), only=True)
        p.use(at_one_point(r=one + other, c=_edges(k)), by=meet)
        p.use(two_steps(eta=posteriors(k), c=q(k), t=f(k), r=one, s=other, b=single(k)))
    summed = 2 * (1 + a**2) * total(m, _at(f)) - 2 * total(m, single)
    both = termwise(p, total(m, first) + total(m, second) <= summed, pairs)
    alone = p.use(sum_single(K=m, a=j, c=0, g=single))
    p.show(by=[both, alone, *moves, grid_risk], only=True)


@lemma(
    "consistency.greedy-progress",
    given=[*_grid, _greedy(f, f_next), unit(a)],
    then=a * (_risk(f) - _best) <= m * _gain,
)
def greedy_progress(p: Proof) -> None:
    """A greedy round gains a share of the excess risk."""
    excess = lam(k, a * (_at(f)(k) - q(k) * _floor(posteriors(k))))
    p.let(c, _gain)
    with p.proving(each(excess(k) <= c, m)):
        edge = p.let(s, _edges(k))
        gains = [p.use(stump_pair(j=k, a=size)) for size in (a, -a)]
        steep = p.have(a * abs(s) <= c, by=[*gains, edge, eq(c, _gain)], only=True)
        gap = p.let(t, excess(k).args[1])
        p.use(edge_bounds_excess(eta=posteriors(k), c=q(k), t=f(k)))
        small = p.have(a * t <= c, by=[steep, t <= abs(s), a >= 0], only=True)
        p.show(by=[small, gap], only=True)
    summed = p.use(sum_below(K=m, z=excess, g=q, h=q, a=0, b=0))
    linear = termwise(p, eq(total(m, excess), a * (total(m, _at(f)) - _best)))
    p.show(by=[summed, linear, grid_risk, eq(c, _gain)], only=True)


@lemma("consistency.grid-floor", given=_grid, then=between(0, _best, _risk(f)))
def grid_floor(p: Proof) -> None:
    """No scores have a risk below the mean of 2√(η(1 − η))."""
    least = q(k) * _floor(posteriors(k))
    with p.proving(each(between(0, least, _at(f)(k)), m)) as above:
        p.use(edge_bounds_excess(eta=posteriors(k), c=q(k), t=f(k)))
        variance = posteriors(k) * (1 - posteriors(k))
        p.have(variance >= 0, by=unit(posteriors(k)), only=True)
        p.have(least >= 0, by=[p.use(square_root(t=variance)), q(k) >= 0], only=True)
    termwise(p, _best >= 0, above)
    termwise(p, _best <= total(m, _at(f)), above)
    p.show(by=grid_risk)


_progress = forall(
    [n, a], a * (g(n) - b) <= m * ((1 + a**2) * g(n) - g(n + 1)), where=[natural(n), unit(a)]
)


@lemma(
    "analysis.steady-descent",
    given=[m >= 0, b >= 0, always(between(b, g(n + 1), g(n))), _progress],
    then=tends_to(g, b),
)
def steady_descent(p: Proof) -> None:
    """A falling sequence converges to b if it falls by a fixed amount while it is ε above b."""
    p.idea(
        "Choose a step a so short that its quadratic term costs at most half of its gain, and let"
        " δ be the fall that it secures."
    )
    falling = p.have(always(between(b, g(n + 1), g(n))))
    p.fix(epsilon)
    p.use(naturals.zero())
    p.use(falling(0))
    size = p.let(c, m * g(0))
    p.have(c >= 0, by=[size, m >= 0, g(0) >= 0], only=True)
    short = (a > 0) & (a <= 1) & (c * a <= epsilon / 2)
    value = minimum(1, epsilon / (2 * c + 2))
    p.have(lam(a, short)(value), by=[c >= 0, epsilon > 0], only=True)
    p.obtain(a, short, witness=[value])
    share = a * epsilon / (2 * m + 2)
    p.have((share > 0) & (m * share < a * epsilon / 2), by=[a > 0, epsilon > 0, m >= 0], only=True)
    p.obtain(delta, (delta > 0) & (m * delta < a * epsilon / 2), witness=[share])
    p.idea("By induction, g(n) is within ε of b, or has fallen by nδ.")
    holds = lam(n, (g(n) <= g(0)) & ((g(n) < b + epsilon) | (g(n) <= g(0) - n * delta)))
    with p.proving(forall(k, holds(k + 1), where=[natural(k), holds(k)])):
        p.use(falling(k))
        with p.proving(implies(g(k) >= b + epsilon, g(k) - g(k + 1) >= delta)):
            bounded = p.have(m * g(k) <= c, by=[size, m >= 0, g(k) <= g(0)], only=True)
            slack = p.have(a**2 * (m * g(k)) <= a * epsilon / 2, by=[bounded, short], only=True)
            hints: list[Hint] = [
                p.use(p.at(_progress, k, a)),
                slack,
                p.times(g(k) >= b + epsilon, a),
                a > 0,
                g(k) >= b + epsilon,
            ]
            gain = p.have(m * (g(k) - g(k + 1)) >= a * epsilon / 2, by=hints, only=True)
            p.show(by=[gain, m >= 0, m * delta < a * epsilon / 2], only=True)
    p.idea("It cannot fall by more than g(0), so from some n on it is within ε.")
    p.take(g(0) / delta + 1)
    p.fix(n)
    late = p.have(n * delta > g(0), by=[n >= g(0) / delta + 1, delta > 0], only=True)
    p.show(
        by=[p.use(naturals.induction(A=holds)), p.use(falling(n)), late, b >= 0, epsilon > 0],
        only=True,
    )


@claim(
    "consistency.population-adaboost",
    given=[*_grid, always(_greedy(F(n), F(n + 1)))],
    then=always(_risk(F(n + 1)) <= _risk(F(n))) & tends_to(lam(n, _risk(F(n))), _best),
    source=SOURCE,
)
def population_adaboost(p: Proof) -> None:
    """Run AdaBoost with stumps on the true distribution over a finite grid, so that each round does
    at least as well as the best multiple of any one stump. From any start, the exponential risk
    falls monotonically to its least value, the mean of 2√(η(1 − η))."""
    risks, rounds = lam(n, _risk(F(n))), p.have(always(_greedy(F(n), F(n + 1))))
    with p.proving(always(between(_best, risks(n + 1), risks(n)))):
        idle = lam(k, F(n, k) + 0 * stump(0, k))
        p.use(rounds(n, 0, 0))
        p.same(_risk(idle), _risk(F(n)))
        p.use(grid_floor(f=F(n + 1)))
    with p.proving(lam([g, b], _progress)(risks, _best)):
        p.use(rounds(n))
        p.use(greedy_progress(f=F(n), f1=F(n + 1)))
    p.use(grid_floor(f=F(0)))
    p.use(steady_descent(g=risks, b=_best), by=naturals.nonnegative(n=m))


jiang = cited(
    "consistency.jiang",
    """Let X lie in [0, 1]^d, and assume that (1) X has a density; (2) half the log-odds,
    ½·log(η/(1 − η)), is continuous; and that the ±1-valued base class (3) has a span that is dense
    in L₂, (4) has finite VC dimension and (5) is compact in L₂, all under the law of X. By (1)–(3),
    AdaBoost on the true distribution takes finite steps and converges in L₂ to half the log-odds.
    By (1)–(5), there are stopping times t(n) at which the expected risk of AdaBoost on n examples
    tends to the Bayes risk; so, then, does its least expected risk over all times. No rate is given
    for t(n) (Jiang).""",
    source=SOURCE,
    consequences=[population_adaboost],
)
