"""A penalty on the norm and a bound on the norm select the same predictors."""

from theorems.analysis.extrema import over_predictors
from theorems.analysis.notions import convex, inf_predictors, natural, unit
from theorems.oracle.selection import G, R, minimises
from theorems.smoothness.parameters import X, Y, empirical_convex, empirical_phi_risk
from theorems.sources import bartlett, dhillon, several
from theorems.symbols import RANDOM, U, V, a, b, c, f, n, phi, r, s, t, w, x
from verify.logic import REAL, Proof, Term, all_of, define, eq, exists, forall, function, iff, lam
from verify.logic import lemma, together, variables

(Omega,) = variables("Omega", function(RANDOM, REAL))
(f_hat,) = variables("f_hat", RANDOM)
C, radius = variables("C lambda")

_sum, _multiple = lam(x, U(x) + V(x)), lam(x, c * U(x))
normed_space = define(
    "normed_space",
    [G, Omega],
    all_of(
        forall([U, V], G(_sum) & (Omega(_sum) <= Omega(U) + Omega(V)), where=[G(U), G(V)]),
        forall([c, U], G(_multiple) & eq(Omega(_multiple), abs(c) * Omega(U)), where=G(U)),
        forall(U, iff(eq(Omega(U), 0), forall(x, eq(U(x), 0))), where=G(U)),
    ),
    "G is a vector space of predictors, of any dimension, and Ω is a norm on it.",
    tex=r"#2 \text{ is a norm on the space } #1",
)
_mixed = lam(x, w * U(x) + (1 - w) * V(x))


def _below_chords(value: Term) -> Term:
    chord = w * value(U) + (1 - w) * value(V)
    return forall([U, V, w], G(_mixed) & (value(_mixed) <= chord), where=[G(U), G(V), unit(w)])


def _ball(size: Term) -> Term:
    return lam(f, G(f) & (Omega(f) <= size))


def _penalised(value: Term) -> Term:
    return lam(f, value(f) + C * Omega(f))


_sample_risk = empirical_phi_risk(phi, n, X, Y)


@lemma(
    "consistency.penalty-to-ball",
    given=[C >= 0, minimises(f_hat, _penalised(_sample_risk), G)],
    then=minimises(f_hat, _sample_risk, _ball(Omega(f_hat))),
)
def penalty_to_ball(p: Proof) -> None:
    """A minimiser of the penalised risk has the least risk among predictors whose Ω is no greater
    than its own. Nothing is asked of φ or Ω."""
    with p.proving(forall(f, _sample_risk(f_hat) <= _sample_risk(f), where=_ball(Omega(f_hat))(f))):
        p.show(by=p.times(Omega(f) <= Omega(f_hat), C))


_convex_problem = [_below_chords(R), _below_chords(Omega), minimises(f_hat, R, _ball(radius))]


@lemma(
    "consistency.value-slopes",
    given=[
        *_convex_problem,
        G(U) & (Omega(U) > radius) & eq(s * (Omega(U) - radius), R(f_hat) - R(U)),
        G(V) & (Omega(V) < radius) & eq(t * (radius - Omega(V)), R(V) - R(f_hat)),
    ],
    then=s <= t,
)
def value_slopes(p: Proof) -> None:
    """Leaving the ball gains less, for each unit of Ω, than staying inside it loses."""
    outside, inside = p.let(a, Omega(U) - radius), p.let(b, radius - Omega(V))
    share = p.solve(w, eq(w * (a + b), b))
    p.have(unit(w) & (w > 0), by=[share, a > 0, b > 0], only=True)
    size, cost = (p.use(p.at(_below_chords(value), U, V, w)) for value in (Omega, R))
    p.have(Omega(_mixed) <= radius, by=[size, share, outside, inside], only=True)
    best = p.have(R(f_hat) <= R(_mixed))
    gain, price = p.have(eq(s * a, R(f_hat) - R(U))), p.have(eq(t * b, R(V) - R(f_hat)))
    hints = [best, cost, gain, price, p.times(gain, w), p.times(price, 1 - w)]
    balance = p.have(w * s * a <= (1 - w) * t * b, by=hints, only=True)
    p.show(by=[balance, share, a > 0, b > 0], only=True)


@lemma(
    "consistency.multiplier",
    given=[*_convex_problem, G(f), Omega(f) < radius],
    then=exists(C, C >= 0, minimises(f_hat, _penalised(R), G)),
)
def multiplier(p: Proof) -> None:
    """Lagrange duality under Slater's condition. The multiplier is the least rate at which R rises
    as Ω falls below the radius: the slope of the value function."""
    p.idea(
        "Let C be the least rate over the predictors strictly inside the ball. It is nonnegative,"
        " as f̂ is optimal there."
    )
    inside = lam(V, G(V) & (Omega(V) < radius))
    rate = lam(V, (R(V) - R(f_hat)) / (radius - Omega(V)))
    with p.proving(forall(V, rate(V) >= 0, where=inside(V))):
        p.show(by=[R(f_hat) <= R(V), Omega(V) < radius], only=True)
    p.let(C, inf_predictors(inside, rate))
    p.use(over_predictors.inf_greatest(D=inside, g=rate, s=f, b=0))
    p.idea(
        "Inside the ball, the Lagrangian bound is the definition of C. Outside, convexity makes"
        " the rate of gain at most every rate of loss inside."
    )
    with p.proving(forall(U, R(f_hat) <= R(U) + C * (Omega(U) - radius), where=G(U))) as supports:
        with p.case(Omega(U) < radius):
            p.use(over_predictors.inf_lower(D=inside, g=rate, s=U, b=0))
            p.show(by=[rate(U) >= C, Omega(U) < radius], only=True)
        with p.case(Omega(U) > radius):
            beyond, gain = Omega(U) - radius, R(f_hat) - R(U)
            p.solve(r, eq(r * beyond, gain))
            with p.proving(forall(V, r <= rate(V), where=inside(V))):
                p.use(value_slopes(s=r, t=rate(V)))
            p.use(over_predictors.inf_greatest(D=inside, g=rate, s=f, b=r))
            p.show(by=[r <= C, beyond > 0, eq(r * beyond, gain)], only=True)
        with p.case(eq(Omega(U), radius)):
            p.show(by=[R(f_hat) <= R(U), eq(Omega(U), radius)], only=True)
    p.idea("The penalty of f̂ itself is at most the radius.")
    within = p.have(C * (Omega(f_hat) - radius) <= 0, by=p.times(Omega(f_hat) <= radius, C))
    p.show(witness=[C], by=[supports, within, C >= 0, G(f_hat)], only=True)


@lemma("consistency.norm-convex", given=normed_space(G, Omega), then=_below_chords(Omega))
def norm_convex(p: Proof) -> None:
    """A norm is a convex function."""
    p.fix(U, V, w)
    triangle, homogeneous, _ = normed_space.unfolded(G, Omega).args
    laws = [p.have(law, by=normed_space) for law in (triangle, homogeneous)]
    first, second = lam(x, w * U(x)), lam(x, (1 - w) * V(x))
    hints = [laws[1](w, U), laws[1](1 - w, V), laws[0](first, second)]
    p.show(by=[*hints, G(U), G(V), unit(w)], only=True)


@lemma(
    "consistency.ball-to-penalty",
    given=[
        convex(phi),
        natural(n),
        n >= 1,
        normed_space(G, Omega),
        radius > 0,
        minimises(f_hat, _sample_risk, _ball(radius)),
    ],
    then=exists(C, C >= 0, minimises(f_hat, _penalised(_sample_risk), G)),
)
def ball_to_penalty(p: Proof) -> None:
    """For a convex loss and a norm, a minimiser on a ball of positive radius minimises the
    penalised risk for some weight C ≥ 0."""
    chords = p.use(norm_convex())
    with p.proving(_below_chords(_sample_risk)):
        p.use(chords(U, V, w))
        p.use(empirical_convex(f=_mixed, t=w))
    homogeneous = p.have(normed_space.unfolded(G, Omega).args[1], by=normed_space)
    p.use(homogeneous(0, f_hat))
    p.use(multiplier(R=_sample_risk, f=lam(x, 0 * f_hat(x))))


penalty_ball = together(
    "consistency.penalty-ball",
    "Penalising Ω and bounding Ω give the same predictors. Which weight C goes with which radius λ"
    " depends on the sample: the proof takes for C a rate at which the least empirical risk falls"
    " as λ grows.",
    [penalty_to_ball, ball_to_penalty],
    source=several(dhillon("§3, (2)–(3)"), bartlett("Method of sieves")),
)
