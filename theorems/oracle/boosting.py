"""Regularised boosting: the exponential loss over growing multiples of a convex hull."""

from theorems.analysis.elementary import exp_increasing, exp_log, exp_negative, exp_positive
from theorems.analysis.elementary import exp_sum, log_increasing, log_one
from theorems.analysis.notions import measurable, natural, unit
from theorems.definitions import optimal_phi_risk, phi_risk, posterior
from theorems.losses.named import exponential
from theorems.oracle import selection, variance
from theorems.oracle.selection import F, G, I, R, each_class, minimises, nested
from theorems.oracle.variance import convex_class, lipschitz_within, strongly_convex_within
from theorems.oracle.variance import variance_condition
from theorems.sources import bartlett
from theorems.symbols import HALF, P, U, a, b, c, d, eta_X, f, g, j, k, m, phi, r, s, t, u, w, x
from verify.logic import Proof, Q, Term, between, cited, define, eq, exists, exp, forall, if_else
from verify.logic import lam, lemma, log, together
from verify.search.tactics.hints import Hint

SOURCE = bartlett("Ratio Inequalities Suffice")
dilated = define(
    "dilated",
    [r, G, f],
    exists(U, G(U), forall(x, eq(f(x), r * U(x)))),
    "f is r times a member of the class G.",
    tex=r"#3 \in #1 \cdot #2",
)
CLASSES, INDICES = lam(k, dilated(log(k), G)), lam(k, natural(k) & (k >= 1))
_exponent = (d + 2) / (2 * d + 2)


@lemma("oracle.boosting-exponent", given=d >= 0, then=(_exponent > HALF) & (_exponent <= 1))
def exponent(p: Proof) -> None:
    """The power of n in the leading term lies above ½ and is at most 1, whatever the VC dimension
    d is."""


@lemma(
    "oracle.exponential-range", given=[k >= 1, abs(t) <= log(k)], then=between(1 / k, exp(-t), k)
)
def exponential_range(p: Proof) -> None:
    """On [−log k, log k] the exponential loss lies between 1/k and k."""
    top = p.use(exp_log(t=k))
    p.have(eq(exp(-log(k)), 1 / k), by=[top, exp_negative(t=log(k)), k >= 1], only=True)
    p.show(by=[exp_increasing(s=log(k), t=-t), exp_increasing(s=-t, t=-log(k))])


_above_tangent = exp(-u) - exp(-t) + exp(-t) * (u - t)


@lemma(
    "oracle.exponential-curvature",
    given=[m <= exp(-t), m <= exp(-u)],
    then=_above_tangent >= m / 2 * (u - t) ** 2,
)
def curvature(p: Proof) -> None:
    """Between two points, the exponential loss bends at least as much as its least value there."""
    step = p.let(s, t - u)
    product = p.have(eq(exp(-u), exp(-t) * exp(s)), by=exp_sum(s=-t, t=s))
    for side, least, factor in ((s >= 0, exp(-t), Q(1)), (s <= 0, exp(-u), exp(s))):
        with p.case(side):
            bends = p.inequality(exp(s) - 1 - s >= factor * s**2 / 2, where=side)
            hints = [bends, product, exp_positive(t=-t)]
            far = p.have(exp(-u) - exp(-t) - exp(-t) * s >= least * s**2 / 2, by=hints, only=True)
            p.show(by=[far, step, m <= least], only=True)


@lemma(
    "oracle.boosting-constants",
    given=k >= 1,
    then=lipschitz_within(exponential, k, log(k))
    & strongly_convex_within(exponential, 1 / k, log(k)),
)
def constants(p: Proof) -> None:
    """On [−log k, log k] the exponential loss is k-Lipschitz and (1/k)-strongly convex."""
    p.idea(
        "On this interval the slope is at most k in size, and the function lies above its tangents."
    )
    inside = [abs(s) <= log(k), abs(t) <= log(k)]
    with p.proving(
        forall([s, t], abs(exponential(s) - exponential(t)) <= k * abs(s - t), where=inside)
    ):
        facts: list[Hint] = [p.use(exponential_range(t=at)) for at in (s, t)]
        for first, second in ((s, t), (t, s)):
            facts += [
                p.use(curvature(t=first, u=second, m=0), by=exp_positive),
                exp_positive(t=-first),
            ]
            facts += [p.times(exp(-first) <= k, s - t), p.times(exp(-first), s - t)]
        p.show(by=facts, only=True)
    p.have(lipschitz_within(exponential, k, log(k)), by=lipschitz_within)
    p.idea(
        "Its curvature is at least 1/k. Expand both ends of a chord about the point between them."
    )
    with p.proving(strongly_convex_within(exponential, 1 / k, log(k)), fix=[s, t, w]):
        middle = p.let(r, w * s + (1 - w) * t)
        p.have(abs(r) <= log(k), by=[middle, *inside, unit(w)], only=True)
        for at in (r, s, t):
            p.use(exponential_range(t=at))
        for at in (s, t):
            p.use(curvature(t=r, u=at, m=1 / k))
        p.use(chord_from_tangents(g=exponential, c=-exp(-r), m=1 / k))


def _curved_tangent(at: Term) -> Term:
    return g(at) >= g(r) + c * (at - r) + m / 2 * (at - r) ** 2


@lemma(
    "analysis.strong-chord",
    given=[unit(w), eq(r, w * s + (1 - w) * t), _curved_tangent(s), _curved_tangent(t)],
    then=g(w * s + (1 - w) * t) <= w * g(s) + (1 - w) * g(t) - m / 2 * w * (1 - w) * (s - t) ** 2,
)
def chord_from_tangents(p: Proof) -> None:
    """A parabola that supports a function from below keeps it that far below its chords."""
    first, second = (_curved_tangent(at).args[1] for at in (s, t))
    mean = w * first + (1 - w) * second
    exact = eq(mean, g(r) + m / 2 * w * (1 - w) * (s - t) ** 2)
    p.have(exact, by=eq(r, w * s + (1 - w) * t), only=True)
    p.let(a, first)
    p.let(b, second)
    p.have(
        w * a + (1 - w) * b <= w * g(s) + (1 - w) * g(t),
        by=[unit(w), g(s) >= a, g(t) >= b],
        only=True,
    )
    p.have(eq(mean, w * a + (1 - w) * b), by=[eq(a, first), eq(b, second)], only=True)


_risk = phi_risk(exponential, P, eta_X)
_squared_change, _change = (
    lam(phi, mean)(exponential) for mean in (variance.mean_squared_change, variance.mean_change)
)


@lemma(
    "oracle.boosting-variance",
    given=[
        k >= 1,
        posterior(eta_X),
        convex_class(G),
        forall(U, measurable(U) & forall(x, abs(U(x)) <= log(k)), where=G(U)),
        minimises(variance.f_star, _risk, G),
        G(f),
    ],
    then=_squared_change <= 4 * k**3 * _change,
)
def boosting_variance(p: Proof) -> None:
    """So on a convex class of scores in that range, the variance condition has the constant 4k³."""
    p.use(constants())
    p.have(1 / k > 0, by=k >= 1, only=True)
    bound = p.use(variance_condition(phi=exponential, B=log(k), L=k, m=1 / k))
    p.show(by=[bound, p.have(eq(4 * k**2 / (1 / k), 4 * k**3), by=k >= 1, only=True)], only=True)


_hull = [convex_class(G), G(lam(x, 0))]


@lemma("oracle.boosting-nested", given=_hull, then=nested(CLASSES, INDICES))
def boosting_nested(p: Proof) -> None:
    """If a convex class G holds 0, the classes log(k)·G are nested."""
    p.fix(j, k, f)
    order = [log_one, log_increasing(s=j, t=1), log_increasing(s=k, t=j)]
    sizes = p.have(between(0, log(j), log(k)), by=order)
    share = if_else(log(k) > 0, log(j) / log(k), 0)
    p.have(unit(share) & eq(log(j), log(k) * share), by=sizes, only=True)
    ratio = p.obtain(w, unit(w) & eq(log(j), log(k) * w), witness=[share])
    member = p.obtain(U, p.have(dilated(log(j), G, f)))
    shrunk = p.use(p.at(convex_class(G), U, lam(x, 0), w))
    p.show(witness=[shrunk.formula.args[1]], by=[shrunk, member, ratio], only=True)


_boosted = {"F": CLASSES, "I": INDICES, "R": _risk}
_least = optimal_phi_risk(exponential, P, eta_X)
_, *_selection = (
    lam([F, I, R], part)(*_boosted.values()) for part in selection.ratio_setting(Q(7, 2))
)


@lemma(
    "oracle.boosting-selection",
    given=[*_hull, *_selection, INDICES(k)],
    then=_risk(selection.f_hat(selection.k_hat)) - _least
    <= _risk(selection.f_star(k)) - _least + 9 * selection.eps(k),
)
def boosting_selection(p: Proof) -> None:
    """Once the ratio inequalities hold, the oracle inequality follows for every k, with c₁ = 7/2
    and c₂ = 9."""
    p.use(boosting_nested())
    p.use(each_class(A=Q(7, 2), **_boosted))


deterministic_steps = together(
    "oracle.boosting-steps",
    "All of the argument for regularised boosting but its one probabilistic step, which is that the"
    " variance condition makes the ratio inequalities likely.",
    [exponent, constants, boosting_variance, boosting_nested, boosting_selection],
    source=SOURCE,
)
boosting = cited(
    "oracle.boosting",
    """Take the exponential loss, and a class 𝒢 of ±1-valued functions that has VC dimension d and
    holds 0 in its convex hull. Let the k-th class be log(k) times that hull. With probability at
    least 1 − δ, the ratio inequalities hold on all these classes with
    ε(k) = c·(k·log(k)/n^((d + 2)/(2d + 2)) + k³·log(k/δ)/n), for a constant c that is not given.
    With the penalties c₁·ε(k), the selected predictor's excess φ-risk is then at most the
    approximation error of class k plus c₂·ε(k), for every k.""",
    source=SOURCE,
    consequences=[deterministic_steps],
)
