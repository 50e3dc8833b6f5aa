"""For a strongly convex loss, a predictor that is nearly best in a convex class has nearly the
same loss as the best one, in mean square."""

from theorems.analysis.closed_convex import mixture_between
from theorems.analysis.expectation import averaged, bounded, integrability, measurability
from theorems.analysis.expectation import measurable_arithmetic, measurable_constant, pointwise
from theorems.analysis.notions import expectation, integrable, measurable, unit
from theorems.bayes.selection import incurred
from theorems.bayes.surrogate import phi_risk_is_mean, risk_measurable
from theorems.definitions import conditional_risk, finite_risk, joint_mean, phi_risk, posterior, y
from theorems.foundations import linearity, monotone_measurable, x1
from theorems.losses.named import squared
from theorems.oracle.selection import G, minimises
from theorems.sources import BARTLETT_JORDAN_MCAULIFFE, bartlett, several
from theorems.symbols import HALF, RANDOM, P, U, V, c, eta, eta_X, f, g, m, phi, s, t, u, v, w, x
from verify.logic import TRUE, Proof, Term, all_of, between, claim, define, eq, forall, lam, lemma
from verify.logic import maximum, minimum, some, variables

B, L = variables("B L")
(f_star,) = variables("f_star", RANDOM)

_inside = [abs(s) <= B, abs(t) <= B]
lipschitz_within = define(
    "lipschitz_within",
    [g, L, B],
    (L >= 0) & forall([s, t], abs(g(s) - g(t)) <= L * abs(s - t), where=_inside),
    "On [−B, B], g changes at a rate of at most L.",
    tex=r"#1 \text{ is } #2 \text{-Lipschitz on } [-#3, #3]",
)
strongly_convex_within = define(
    "strongly_convex_within",
    [g, m, B],
    forall(
        [s, t, w],
        g(w * s + (1 - w) * t) <= w * g(s) + (1 - w) * g(t) - m / 2 * w * (1 - w) * (s - t) ** 2,
        where=[*_inside, unit(w)],
    ),
    "On [−B, B], g lies below its chords by at least as much as m·t²/2 does.",
    tex=r"#1 \text{ is } #2 \text{-strongly convex on } [-#3, #3]",
)
convex_class = define(
    "convex_class",
    [G],
    forall([U, V, w], G(lam(x, w * U(x) + (1 - w) * V(x))), where=[G(U), G(V), unit(w)]),
    "The class holds the mixtures of its members.",
    tex=r"#1 \text{ is convex}",
)


def _bounded(score: Term) -> Term:
    return measurable(score) & forall(x, abs(score(x)) <= B)


def _incurred(score: Term) -> Term:
    return lam(x, conditional_risk(phi, eta_X(x), score(x)))


def _by_label(cost: Term) -> Term:
    given_label = lam(y, cost)
    return lam(x, eta_X(x) * given_label(1) + (1 - eta_X(x)) * given_label(-1))


_lipschitz, _risk = lipschitz_within(phi, L, B), phi_risk(phi, P, eta_X)


@lemma(
    "oracle.lipschitz-step",
    given=[_lipschitz, *_inside],
    then=(L >= 0) & (abs(phi(s) - phi(t)) <= L * abs(s - t)),
)
def lipschitz_step(p: Proof) -> None:
    """The Lipschitz condition, at two points."""
    p.show(by=lipschitz_within)


@lemma(
    "oracle.lipschitz-measurable",
    given=[_lipschitz, _bounded(U)],
    then=measurable(lam(x, phi(U(x)))),
)
def lipschitz_measurable(p: Proof) -> None:
    """A Lipschitz function is Borel, since adding a line makes it nondecreasing."""
    clipped = lam(t, maximum(-B, minimum(t, B)))
    rising = lam(t, phi(clipped(t)) + L * clipped(t))
    p.obtain(x1, abs(U(x1)) <= B, witness=[some(x, TRUE)])
    with p.proving(forall([s, t], rising(s) <= rising(t), where=s <= t)):
        names = [p.let(u, clipped(s)), p.let(v, clipped(t))]
        p.have(
            phi(u) + L * u <= phi(v) + L * v,
            by=[p.use(lipschitz_step(s=u, t=v)), u <= v],
            only=True,
        )
        p.show(by=[p.times(name, L) for name in names])
    p.use(monotone_measurable(g=rising))
    p.use(measurable_arithmetic(V=lam(x, -L)), by=measurable_constant(c=-L))
    p.use(measurable_arithmetic(U=lam(x, rising(U(x))), V=lam(x, U(x) * -L)))
    p.same(measurable(lam(x, rising(U(x)) + U(x) * -L)), measurable(lam(x, phi(U(x)))))


@lemma(
    "oracle.bounded-losses",
    given=[_lipschitz, posterior(eta_X), _bounded(f)],
    then=all_of(
        measurable(lam(x, phi(f(x)))), measurable(lam(x, phi(-f(x)))), finite_risk(phi, P, eta_X, f)
    ),
)
def bounded_losses(p: Proof) -> None:
    """So a bounded measurable predictor has a finite φ-risk."""
    measurability(p, lam(x, -f(x)))
    for score in (f, lam(x, -f(x))):
        p.use(lipschitz_measurable(U=score))
    p.let(c, abs(phi(0)) + L * B)
    with p.proving(forall(s, abs(phi(s)) <= c, where=abs(s) <= B)) as size:
        p.show(by=[p.use(lipschitz_step(t=0)), p.times(L, B - abs(s))])
    with p.proving(forall(x, abs(incurred(x)) <= c)):
        p.show(by=[p.use(size(f(x))), p.use(size(-f(x))), unit(eta_X(x))], only=True)
    p.use(bounded(U=incurred), by=risk_measurable())


_change = phi(y * f(x)) - phi(y * f_star(x))
mean_change = joint_mean(P, eta_X, lam([x, y], _change))
mean_squared_change = joint_mean(P, eta_X, lam([x, y], _change**2))
_distance = lam(x, (f(x) - f_star(x)) ** 2)
_pair = [_lipschitz, posterior(eta_X), _bounded(f), _bounded(f_star)]


@lemma(
    "oracle.distance-integrable",
    given=[_bounded(f), _bounded(f_star)],
    then=integrable(P, _distance),
)
def distance_integrable(p: Proof) -> None:
    """Two bounded predictors have a finite mean square distance."""
    with p.proving(forall(x, abs(_distance(x)) <= 4 * B**2)):
        p.show(by=[abs(f(x)) <= B, abs(f_star(x)) <= B], only=True)
    integrability(p, P, _distance, bound=4 * B**2)


@lemma(
    "oracle.squared-step",
    given=[_lipschitz, *_inside],
    then=between(0, (phi(s) - phi(t)) ** 2, L**2 * (s - t) ** 2),
)
def squared_step(p: Proof) -> None:
    """The Lipschitz condition, squared."""
    p.show(by=p.use(lipschitz_step()), only=True)


@lemma(
    "oracle.change-above", given=_pair, then=mean_squared_change <= L**2 * expectation(P, _distance)
)
def change_above(p: Proof) -> None:
    """The Lipschitz constant bounds the mean square change of the loss by that of the score."""
    plus, minus = ((phi(f(x)) - phi(f_star(x))) ** 2, (phi(-f(x)) - phi(-f_star(x))) ** 2)
    square = lam(x, eta_X(x) * plus + (1 - eta_X(x)) * minus)
    p.same(expectation(P, _by_label(_change**2)), expectation(P, square))
    for score in (f, f_star):
        p.use(bounded_losses(f=score))
    p.use(distance_integrable())
    p.use(linearity(a=L**2, U=_distance, b=0, V=_distance))
    with p.proving(forall(x, between(0, square(x), L**2 * _distance(x)))) as below:
        steps = [
            p.use(squared_step(s=f(x), t=f_star(x))),
            p.use(squared_step(s=-f(x), t=-f_star(x))),
        ]
        mixed = mixture_between(u=0, v=L**2 * _distance(x), s=plus, t=minus, w=eta_X(x))
        p.show(by=[*steps, mixed, unit(eta_X(x))], only=True)
    integrability(p, P, square, bound=lam(x, L**2 * _distance(x) + 0 * _distance(x)), by=below)
    averaged(p, expectation(P, square) <= L**2 * expectation(P, _distance), by=below)
    p.show(by=joint_mean)


@lemma("oracle.mean-change", given=_pair, then=eq(mean_change, _risk(f) - _risk(f_star)))
def change_is_excess(p: Proof) -> None:
    """The mean change of the loss is the difference of the φ-risks."""
    for score in (f, f_star):
        p.use(bounded_losses(f=score))
        p.use(phi_risk_is_mean(f=score))
    p.use(linearity(a=1, U=incurred, b=-1, V=_incurred(f_star)))
    difference = lam(x, 1 * incurred(x) + -1 * _incurred(f_star)(x))
    p.same(expectation(P, _by_label(_change)), expectation(P, difference))
    p.show(by=joint_mean)


_strong = strongly_convex_within(phi, m, B)
_midpoint = lam(x, HALF * f(x) + (1 - HALF) * f_star(x))


@lemma(
    "oracle.midpoint-step",
    given=[_strong, unit(eta), *_inside],
    then=conditional_risk(phi, eta, HALF * s + (1 - HALF) * t)
    <= (conditional_risk(phi, eta, s) + conditional_risk(phi, eta, t)) / 2 - m / 8 * (s - t) ** 2,
)
def midpoint_step(p: Proof) -> None:
    """The conditional risk is as strongly convex as the loss, at midpoints."""
    plus, minus = p.use(p.at(_strong, s, t, HALF)), p.use(p.at(_strong, -s, -t, HALF))
    p.have(eq(phi(HALF * -s + (1 - HALF) * -t), phi(-(HALF * s + (1 - HALF) * t))))
    p.show(by=[p.times(plus, eta), p.times(minus, 1 - eta)])


@lemma(
    "oracle.midpoint-gains",
    given=[*_pair, _strong, _bounded(_midpoint)],
    then=_risk(_midpoint) <= (_risk(f) + _risk(f_star)) / 2 - m / 8 * expectation(P, _distance),
)
def midpoint_gains(p: Proof) -> None:
    """By strong convexity, the midpoint of two predictors beats their average φ-risk."""
    scores = (f, f_star, _midpoint)
    p.use(distance_integrable())
    for score in scores:
        p.use(bounded_losses(f=score))
    one, other, middle = (expectation(P, _incurred(score)) for score in (f, f_star, _midpoint))
    with pointwise(p, middle <= (one + other) / 2 - m / 8 * expectation(P, _distance)):
        p.use(midpoint_step(eta=eta_X(x), s=f(x), t=f_star(x)))
    p.show(by=[phi_risk_is_mean(f=score) for score in scores])


lipschitz_problem = [
    posterior(eta_X),
    convex_class(G),
    forall(U, _bounded(U), where=G(U)),
    minimises(f_star, _risk, G),
    _lipschitz,
]
strongly_convex_problem = [*lipschitz_problem, _strong, m > 0]


@claim(
    "oracle.variance-condition",
    given=[*strongly_convex_problem, G(f)],
    then=mean_squared_change <= 4 * L**2 / m * mean_change,
    source=several(
        bartlett("Oracle Inequalities: Ratio Inequalities Suffice"), BARTLETT_JORDAN_MCAULIFFE
    ),
)
def variance_condition(p: Proof) -> None:
    """Let f* have the least φ-risk in a bounded convex class, and let Δ be the loss of another
    member minus that of f*. If φ is L-Lipschitz and m-strongly convex, the mean of Δ² is at most
    4L²/m times the mean of Δ. So a small excess risk has a small variance, which is what makes
    rates faster than 1/√n possible."""
    p.use(p.at(convex_class(G), f, f_star, HALF))
    for score in (f, f_star, _midpoint):
        p.use(p.at(strongly_convex_problem[2], score))
    above = p.use(change_above())
    p.have(_risk(f_star) <= _risk(_midpoint))
    p.use(midpoint_gains())
    p.use(change_is_excess())
    below = p.have(m / 4 * expectation(P, _distance) <= mean_change)
    p.show(by=[above, below, m > 0], only=True)


variance_condition.examples.append(
    {
        "phi": squared,
        "B": 1,
        "L": 4,
        "m": 2,
        "G": lam(U, measurable(U) & forall(x, abs(U(x)) <= 1)),
        "eta_X": lam(x, HALF),
        "f_star": lam(x, 0),
        "f": lam(x, HALF),
    }
)
