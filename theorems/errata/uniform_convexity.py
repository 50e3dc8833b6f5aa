"""Uniform convexity does not give the variance condition: that takes a modulus of order t²."""

from theorems.analysis.notions import convex
from theorems.analysis.tangents import convex_from_tangents, tangent_slopes
from theorems.definitions import joint_mean, loss, y
from theorems.errata.variance import CONSTANTS, LAW_OF_X, TOSS, ZERO_SCORE, constants_convex, moment
from theorems.errata.variance import zero_is_best
from theorems.foundations import constant_mean
from theorems.oracle.selection import G
from theorems.oracle.variance import B, lipschitz_problem, lipschitz_within, mean_change
from theorems.oracle.variance import mean_squared_change, variance_condition
from theorems.sources import bartlett
from theorems.symbols import HALF, alpha, c, delta, epsilon, f, g, phi, s, t, u, x
from verify.logic import Proof, all_of, define, eq, exists, forall, lam, lemma, refutation

_apart = [abs(s) <= B, abs(t) <= B, abs(s - t) >= epsilon]
uniformly_convex_within = define(
    "uniformly_convex_within",
    [g, B],
    forall(
        epsilon,
        exists(
            delta,
            delta > 0,
            forall([s, t], g((s + t) / 2) <= (g(s) + g(t)) / 2 - delta, where=_apart),
        ),
        where=epsilon > 0,
    ),
    "On [−B, B], g lies below the middle of a chord by an amount that depends only on its width.",
    tex=r"#1 \text{ is uniformly convex on } [-#2, #2]",
)
quartic = define(
    "quartic",
    [alpha],
    alpha**4 - alpha + 1,
    "A convex loss with no curvature at 0.",
    tex=r"\varphi_{\mathrm{quartic}}(#1)",
    transparent=True,
)


@lemma(
    "errata.quartic-regular",
    then=all_of(
        loss(quartic),
        convex(quartic),
        lipschitz_within(quartic, 5, 1),
        uniformly_convex_within(quartic, 1),
    ),
)
def quartic_regular(p: Proof) -> None:
    """The loss α⁴ − α + 1 is convex, and on [−1, 1] it is 5-Lipschitz and uniformly convex."""
    p.have(loss(quartic), only=True)
    with p.proving(tangent_slopes(quartic, lam(t, 4 * t**3 - 1)), fix=[t, u]):
        squares = [p.times(u**2 - t**2, u**2 - t**2), p.times(t * (u - t), t * (u - t))]
        p.show(by=squares, only=True)
    p.use(convex_from_tangents(g=quartic, h=lam(t, 4 * t**3 - 1)))
    inside = [abs(s) <= 1, abs(t) <= 1]
    with p.proving(forall([s, t], abs(quartic(s) - quartic(t)) <= 5 * abs(s - t), where=inside)):
        slope = (s + t) * (s**2 + t**2) - 1
        small = p.have(abs(slope) <= 5, by=inside, only=True)
        p.show(by=[small, p.times(s - t, 5 - slope), p.times(s - t, 5 + slope)], only=True)
    with p.proving(uniformly_convex_within(quartic, 1), fix=[epsilon]):
        p.take(epsilon**4 / 16)
        p.have(p.goal.args[0], by=epsilon > 0, only=True)
        with p.proving(p.goal.args[1]):
            wide = p.have(
                (s - t) ** 4 >= epsilon**4, by=[abs(s - t) >= epsilon, epsilon > 0], only=True
            )
            p.show(by=[wide, p.times(s**2 - t**2, s**2 - t**2)], only=True)
    p.show(by=lipschitz_within)


_change = quartic(y * t) - quartic(y * 0)


@lemma(
    "errata.quartic-moments",
    then=eq(moment(_change), t**4) & eq(moment(_change**2), t**8 + t**2),
)
def quartic_moments(p: Proof) -> None:
    """If the label is a coin toss, moving the score from 0 to t changes this loss by t⁴ in the
    mean, and by t⁸ + t² in mean square."""
    for cost in (_change, _change**2):
        given_label = lam(y, cost)
        p.use(constant_mean(c=HALF * given_label(1) + (1 - HALF) * given_label(-1)))
    p.show(by=joint_mean)


@refutation(
    "errata.uniform-convexity",
    given=[*lipschitz_problem, loss(phi), convex(phi), uniformly_convex_within(phi, B)],
    then=exists(c, forall(f, mean_squared_change <= c * mean_change, where=G(f))),
    source=bartlett("Oracle Inequalities: Ratio Inequalities Suffice"),
    corrected_by=[variance_condition],
)
def uniform_convexity(p: Proof) -> None:
    """Even without the stray square, the slides derive the variance condition from a Lipschitz and
    uniformly convex loss. Take α⁴ − α + 1, η = ½ and the constants in [−1, 1], of which 0 is best.
    At the constant t the ratio of the two sides is t⁴ + 1/t², so no constant will do. The bound
    holds if the modulus of convexity is of order t²."""
    p.counterexample(eta_X=TOSS, G=CONSTANTS, B=1, f_star=ZERO_SCORE, phi=quartic, P=LAW_OF_X, L=5)
    p.use(quartic_regular())
    zero_is_best(p, quartic)
    change = quartic(y * f(x)) - quartic(y * 0)
    mean, square = (joint_mean(LAW_OF_X, TOSS, lam([x, y], value)) for value in (change, change**2))
    bound = p.obtain(c, forall(f, square <= c * mean, where=CONSTANTS(f)), by=constants_convex)
    small = p.obtain(t, (t > 0) & (t <= 1) & (c * t**2 <= 1), witness=[1 / (abs(c) + 1)])
    p.have(CONSTANTS(lam(x, t)), witness=[t])
    p.show(by=[p.use(bound(lam(x, t))), quartic_moments(P=LAW_OF_X), small], only=True)
