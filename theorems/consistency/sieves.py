"""The method of sieves: minimise the empirical φ-risk over a class that grows with the sample.

`sieve_bound` is the bound for one class. `slow_growth` and `slow_penalty` make it vanish in
probability, and `sieves` adds that the error then follows exactly when the loss is calibrated.
"""

from theorems.analysis import naturals
from theorems.analysis.extrema import over_predictors
from theorems.analysis.notions import inf_predictors, natural, sup_predictors, tends_to
from theorems.analysis.subsequences import always, eventually
from theorems.definitions import excess_phi_risk, excess_risk, finite_risk, loss, optimal_phi_risk
from theorems.definitions import phi_risk, posterior, psi
from theorems.oracle.selection import F, G, R_hat, f0, f1, minimises, nested
from theorems.psi.bound import excess_risk_bound
from theorems.sample.averages import average_above, margin_cost, sample_risk
from theorems.sample.convergence import diagonal, error_follows, for_large_n, grows, in_probability
from theorems.sample.convergence import vanishes_for
from theorems.sample.countable import every
from theorems.sample.finite_class import deviates_at_most, seen_risk
from theorems.sample.notions import X, Y
from theorems.sample.probability import following, probably
from theorems.sources import bartlett, dhillon, several
from theorems.symbols import RANDOM, P, b, delta, epsilon, eta_X, f, g, h, j, k, n, phi, t
from verify.logic import REAL, Proof, Term, claim, eq, exists, forall, function, functions, lam
from verify.logic import lemma, maximum, together, variables
from verify.search.tactics.hints import Hint

SOURCE = several(
    bartlett("Method of sieves; The Approximation/Estimation Decomposition"), dhillon("§2")
)
_true = phi_risk(phi, P, eta_X)
_deviation = lam(f, abs(_true(f) - R_hat(f)))
_largest = sup_predictors(G, _deviation)
_approximation = inf_predictors(G, _true) - optimal_phi_risk(phi, P, eta_X)
_excess = excess_phi_risk(phi, P, eta_X, f1)


@claim(
    "consistency.sieve-bound",
    given=[
        loss(phi),
        posterior(eta_X),
        forall(f, finite_risk(phi, P, eta_X, f) & (_deviation(f) <= b), where=G(f)),
        minimises(f1, R_hat, G),
    ],
    then=(psi(phi, excess_risk(P, eta_X, f1)) <= _excess)
    & (_excess <= 2 * _largest + _approximation),
    source=SOURCE,
)
def sieve_bound(p: Proof) -> None:
    """The empirical minimiser over a class has an excess φ-risk of at most twice the largest gap
    between the true and the empirical φ-risk, plus the approximation error of the class. This
    bounds ψ of its excess risk too. The number b only says that the largest gap is finite."""
    p.use(excess_risk_bound(f=f1))
    with p.proving(forall(f, _deviation(f) <= _largest, where=G(f))):
        p.use(over_predictors.sup_upper(D=G, g=_deviation, s=f))
    p.use(over_predictors.inf_greatest(D=G, g=_true, s=f1, b=_true(f1) - 2 * _largest))


(weight,), (Omega,) = functions("w"), variables("Omega", function(RANDOM, REAL))
_excess_of = excess_phi_risk(phi, P, eta_X)


def _converges(classes: Term) -> Term:
    """The empirical φ-risk converges uniformly over the n-th class, in probability."""
    return in_probability(P, eta_X, lam([n, epsilon, X, Y], deviates_at_most(epsilon, classes(n))))


def _on_each(classes: Term) -> Term:
    return every(_converges(lam(n, classes(k))))


def _along(classes: Term) -> list[Term]:
    return [always(natural(g(n))), grows(g), _converges(lam(n, classes(g(n))))]


@lemma("consistency.schedule", given=_on_each(F), then=exists(g, *_along(F)))
def schedule(p: Proof) -> None:
    """If the empirical φ-risk converges uniformly on each class, it does so on a growing one: move
    on to class k once the sample makes its deviation 1/(k + 1) with probability 1 − 1/(k + 1)."""
    fine = lam(k, 1 / (k + 1))
    ready = lam([k, n], probably(fine(k), lam([X, Y], deviates_at_most(fine(k), F(k)))))
    with p.proving(every(eventually(ready(k)))):
        p.have(fine(k) > 0, by=p.use(naturals.nonnegative(n=k)), only=True)
        p.use(p.use(p.at(_on_each(F), k))(fine(k), fine(k)))
    late = p.obtain(g, diagonal(B=ready)).formula.args[-1]
    with p.proving(_along(F)[-1], fix=[epsilon, delta]):
        level = maximum(1 / epsilon, 1 / delta)
        found, large = for_large_n(p, p.at(late), p.at(grows(g), level))
        hints: list[Hint] = [large, epsilon > 0, delta > 0]
        small = p.have((fine(g(n)) <= epsilon) & (fine(g(n)) <= delta), by=hints, only=True)
        with following(p, found, p.goal):
            p.fix(f)
            p.show(by=[p.use(p.at(deviates_at_most(fine(g(n)), F(g(n))), f)), small], only=True)
    p.show(witness=[g])


def _approximates(among: Term) -> Term:
    return forall(epsilon, exists(f0, among(f0), _excess_of(f0) < epsilon), where=epsilon > 0)


_union = lam(f, exists(j, natural(j), F(j, f)))
_slow = [always(natural(h(n))), grows(h), eventually(lam(n, h(n) <= g(n)))]
_fits = vanishes_for(_excess_of, lam([n, X, Y, f], minimises(f, seen_risk, F(h(n)))))


@lemma(
    "consistency.slow-growth",
    given=[nested(F, natural), _approximates(_union), _on_each(F)],
    then=exists(g, always(natural(g(n))), grows(g), forall(h, _fits, where=_slow)),
)
def slow_growth(p: Proof) -> None:
    """Take increasing classes whose union comes as close to the optimal φ-risk as one likes, and on
    each of which the empirical φ-risk converges uniformly in probability. There is a pace g such
    that minimising over class h(n) makes the excess φ-risk vanish in probability, whenever h grows
    and is no faster than g."""
    p.obtain(g, schedule())
    with p.proving(forall(h, _fits, where=_slow), fix=[h, epsilon, delta]):
        p.obtain(f0, p.at(_approximates(_union), epsilon / 3))
        p.obtain(j, p.at(_union(f0)))
        uniform = p.at(_along(F)[-1], epsilon / 3, delta)
        found, *_ = for_large_n(p, uniform, p.at(grows(h), j), p.at(_slow[-1]))
        for index in (g, h):
            p.use(p.at(always(natural(index(n))), n))
        p.use(p.at(nested(F, natural), j, h(n), f0))
        with following(p, found, p.goal):
            p.fix(f)
            best = p.have(F(h(n), f) & (seen_risk(f) <= seen_risk(f0)))
            close = []
            for one in (f, f0):
                p.use(p.at(nested(F, natural), h(n), g(n), one))
                close.append(p.use(p.at(deviates_at_most(epsilon / 3, F(g(n))), one)))
            p.show(by=[best, *close, _excess_of(f0) < epsilon / 3], only=True)
    p.show(witness=[g])


_balls = lam([k, f], G(f) & (Omega(f) <= k))
_sizes = forall(f, Omega(f) >= 0, where=G(f))
_fading = [always(weight(n) > 0), tends_to(weight, 0), grows(lam(n, weight(n) * g(n)))]
_penalised = lam(f, seen_risk(f) + weight(n) * Omega(f))
_selects = vanishes_for(_excess_of, lam([n, X, Y, f], minimises(f, _penalised, G)))


@lemma(
    "consistency.empirical-nonnegative",
    given=[loss(phi), natural(n), n >= 1],
    then=seen_risk(f) >= 0,
)
def empirical_nonnegative(p: Proof) -> None:
    """An empirical φ-risk is not negative."""
    incurred = margin_cost(phi, f)
    p.use(average_above(cost=incurred, c1=incurred, c2=incurred, a=0, b=0, c=0))
    p.show(by=sample_risk)


@lemma(
    "consistency.slow-penalty",
    given=[loss(phi), _sizes, _approximates(G), _on_each(_balls)],
    then=exists(g, always(natural(g(n))), grows(g), forall(weight, _selects, where=_fading)),
)
def slow_penalty(p: Proof) -> None:
    """The same holds of minimising the empirical φ-risk plus w(n)·Ω, where the classes are the sets
    Ω ≤ k. The weight must tend to 0 so slowly that w·g grows, as w = 1/√(g + 1) does."""
    p.obtain(g, schedule(F=_balls))
    with p.proving(forall(weight, _selects, where=_fading), fix=[weight, epsilon, delta]):
        e = epsilon / 4
        p.idea("Compare with one nearly optimal f₀. For large n its penalty is small.")
        p.obtain(f0, p.at(_approximates(G), e))
        size = p.use(p.at(_sizes, f0))
        light = p.obtain(t, (t > 0) & eq(t * (Omega(f0) + 1), e), witness=[e / (Omega(f0) + 1)])
        limits = [
            p.at(_fading[1], t),
            p.at(_fading[2], _true(f0) + 2 * e),
            p.at(grows(g), Omega(f0)),
        ]
        found, small, heavy, _ = for_large_n(p, p.at(_along(_balls)[-1], e, delta), *limits)
        positive = p.use(p.at(_fading[0], n))
        hints = [size, light, small, positive, p.times(t - weight(n), Omega(f0))]
        cheap = p.have(weight(n) * Omega(f0) <= e, by=hints, only=True)
        with following(p, found, p.goal):
            p.fix(f)
            close = p.at(deviates_at_most(e, _balls(g(n))))
            best = p.have(G(f) & (_penalised(f) <= _penalised(f0)))
            known = [best, cheap, positive, p.use(close(f0))]
            # The penalty of f is at most the penalised risk of f0, which confines f to class g(n).
            p.idea(
                "A minimiser pays no more than f₀ does, which puts it in the class whose"
                " deviation is small."
            )
            hints = [p.use(empirical_nonnegative()), heavy, p.times(weight(n), g(n) - Omega(f))]
            p.have(Omega(f) <= g(n), by=[*known, *hints], only=True)
            hints = [p.use(close(f)), p.use(p.at(_sizes, f)), p.times(weight(n), Omega(f))]
            p.show(by=[*known, *hints, _excess_of(f0) < e], only=True)
    p.show(witness=[g])


sieves = together(
    "consistency.sieves",
    """If the class grows slowly enough with n, or a penalty's weight falls to 0 slowly enough, the
    φ-risk of the empirical minimiser tends to the optimal one in probability. That makes the risk
    tend to the Bayes risk under every distribution exactly when φ is calibrated. The usual sieves
    are combinations of k members of a VC class, k times its convex hull, and the ball of radius k
    in a reproducing kernel Hilbert space.""",
    [slow_growth, slow_penalty, error_follows],
    source=SOURCE,
)
