"""Kernel methods are consistent: over balls that grow slowly (`by_balls`), or with a penalty on the
norm that fades slowly (`by_penalty`)."""

from theorems.analysis.elementary import square_root
from theorems.analysis.notions import convex, natural, tends_to, unit
from theorems.analysis.powers import power_monotone, power_nonnegative, power_of_zero, take_root
from theorems.analysis.subsequences import always, eventually
from theorems.calibration.optimal_risk import h_order
from theorems.consistency.kernel_radii import ball_bounded, converges, in_large_balls, radii, slopes
from theorems.consistency.kernel_radii import slow, slow_radii, steep_as, usable_kernel
from theorems.consistency.sieves import empirical_nonnegative
from theorems.definitions import H, calibrated, excess_phi_risk, excess_risk, finite_risk, loss, y
from theorems.oracle.selection import G, f0, minimises
from theorems.oracle.variance import bounded_losses
from theorems.rates.power import positive_minimisers, power_calibrated, zhang_condition, zhang_slope
from theorems.sample.averages import average_linear, margin_cost, sample_risk
from theorems.sample.convergence import error_vanishes, for_large_n, method, vanishes_for
from theorems.sample.finite_class import deviates_at_most, seen_risk
from theorems.sample.kernel_ball import ball, bounded_kernel, inner, is_zero, kappa, section, zero
from theorems.sample.notions import X, Y, at_each_observation, binary, blank
from theorems.sample.probability import following
from theorems.sources import ZHANG, dhillon, several
from theorems.symbols import HALF, P, c, delta, epsilon, eta, eta_X, f, n, phi, s, t, x
from verify.logic import Fact, Proof, Term, eq, exists, forall, functions, lam, lemma, power, sqrt
from verify.logic import together
from verify.search.tactics.hints import Hint

(weight,) = functions("w")
_surrogate, _error = excess_phi_risk(phi, P, eta_X), excess_risk(P, eta_X)
_rich = forall(epsilon, exists(f0, G(f0), _surrogate(f0) < epsilon), where=epsilon > 0)
_setting = [loss(phi), calibrated(phi), *usable_kernel, _rich, *slow]

# A method stays within the n-th ball, and fits nearly as well as any given member does in the end.
_confined = forall([n, X, Y, f], ball(radii(n), f), where=[natural(n), n >= 1, method(n, X, Y, f)])
_as_good = lam(
    [f0, epsilon, n],
    forall([X, Y, f], seen_risk(f) <= seen_risk(f0) + epsilon, where=method(n, X, Y, f)),
)
_competes = forall([f0, epsilon], eventually(_as_good(f0, epsilon)), where=[G(f0), epsilon > 0])


@lemma(
    "consistency.kernel-method",
    given=[*_setting, _confined, _competes],
    then=vanishes_for(_surrogate, method) & vanishes_for(_error, method),
)
def kernel_method(p: Proof) -> None:
    """A method is consistent if it stays within the balls, and in the end fits the sample nearly as
    well as any one member does."""
    with p.proving(p.goal.args[0], fix=[epsilon, delta]) as surrogate:
        e = epsilon / 4
        p.idea(
            "Compare with one member f₀ that is nearly optimal. For large n it lies in the ball."
        )
        p.obtain(f0, p.at(_rich, e))
        late = p.use(converges())(e, delta), in_large_balls(), p.at(_competes, f0, e)
        found, _, fits = for_large_n(p, *late)
        p.idea(
            "Both empirical risks are close to the true ones, and the method fits nearly as well"
            " as f₀."
        )
        with following(p, found, p.goal):
            p.fix(f)
            p.use(p.at(_confined, n, X, Y, f))
            close = [p.use(p.at(deviates_at_most(e, ball(radii(n))), one)) for one in (f, f0)]
            p.show(by=[*close, p.use(fits(X, Y, f)), _surrogate(f0) < e], only=True)
    # A sample of size 0 says nothing, and plays no part in the limit.
    p.idea(
        "Scores in a ball are bounded, so each φ-risk is finite and ψ carries the result to the"
        " error."
    )
    proper = lam([n, X, Y, f], (n >= 1) & method(n, X, Y, f))
    finite = finite_risk(phi, P, eta_X, f)
    with p.proving(forall([n, X, Y, f], finite, where=[natural(n), proper(n, X, Y, f)])):
        p.use(p.at(_confined, n, X, Y, f))
        p.use(p.at(steep_as, n))
        p.use(p.use(ball_bounded(**{"lambda": radii(n)}))(f))
        p.use(bounded_losses(L=slopes(n), B=kappa * radii(n)))

    def transfer(known: Fact, wanted: Term) -> None:
        with p.proving(wanted, fix=[epsilon, delta]):
            (found,) = for_large_n(p, known(epsilon, delta))
            with following(p, found, p.goal):
                p.fix(f)
                p.use(p.at(found.formula.args[-1](X, Y), f))

    transfer(surrogate, vanishes_for(_surrogate, proper))
    transfer(p.use(error_vanishes(method=proper)), p.goal.args[1])


def _consistent(returns: Term) -> Term:
    return vanishes_for(_surrogate, returns) & vanishes_for(_error, returns)


_in_ball = lam([n, X, Y, f], minimises(f, seen_risk, ball(radii(n))))


@lemma("consistency.kernel-balls", given=_setting, then=_consistent(_in_ball))
def by_balls(p: Proof) -> None:
    """Take a calibrated loss, and a bounded kernel whose space comes as close to the optimal φ-risk
    as one likes. Let the radii ρ(n) grow while ρ(n)·L(n)/√n tends to 0, where L(n) is a Lipschitz
    constant of φ on the scores of the n-th ball. Minimising the empirical φ-risk over that ball
    makes the excess φ-risk and the excess risk vanish in probability."""
    p.have(lam(method, _confined)(_in_ball), only=True)
    with p.proving(lam(method, _competes)(_in_ball)):
        (inside,) = for_large_n(p, in_large_balls())
        p.fix(X, Y, f)
        p.show(by=[_in_ball(n, X, Y, f), inside, epsilon > 0], only=True)
    p.use(kernel_method(method=_in_ball))


_size = lam(f, power(sqrt(inner(f, f)), s))
_penalised = lam(f, seen_risk(f) + weight(n) * _size(f))
_penalises = lam([n, X, Y, f], minimises(f, _penalised, G))
_heavy = always((weight(n) > 0) & (phi(0) < weight(n) * power(radii(n), s)))


@lemma(
    "consistency.penalty-confines",
    given=[loss(phi), *bounded_kernel, s > 0, steep_as, _heavy],
    then=lam(method, _confined)(_penalises),
)
def penalty_confines(p: Proof) -> None:
    """The function 0 has the penalised risk φ(0), so a minimiser has no greater penalty."""
    p.fix(n, X, Y, f)
    p.idea("Compare with the function 0, which pays no penalty.")
    p.obtain(f0, zero())
    p.have(G(f))
    best = p.have(_penalised(f) <= _penalised(f0), by=[_penalises(n, X, Y, f), G(f0)], only=True)
    incurred = margin_cost(phi, f0)
    constant = eq(incurred(x, y), 0 * incurred(x, y) + 0 * incurred(x, y) + phi(0))
    with p.proving(at_each_observation(constant)):
        p.show(by=[p.at(is_zero(f0).args[2], x), binary(y)], only=True)
    flat = p.use(average_linear(cost=incurred, c1=incurred, c2=incurred, a=0, b=0, c=phi(0)))
    hints: list[Hint] = [p.use(p.at(is_zero(f0).args[1], f0)), square_root(t=inner(f0, f0))]
    p.have(eq(sqrt(inner(f0, f0)), 0), by=hints, only=True)
    free = p.have(eq(_size(f0), 0), by=p.use(power_of_zero()))
    hints = [
        best,
        flat,
        p.use(empirical_nonnegative()),
        free,
        p.times(free, weight(n)),
        sample_risk,
    ]
    p.idea(
        "The empirical risk is nonnegative, so the penalty alone is at most φ(0). That bounds the"
        " norm."
    )
    cheap = p.have(weight(n) * _size(f) <= phi(0), by=hints, only=True)
    p.use(section(x=blank[0](0)))
    norm, heavy = sqrt(inner(f, f)), p.use(p.at(_heavy, n))
    root, positive = p.use(square_root(t=inner(f, f))), p.have(radii(n) > 0, by=p.at(steep_as, n))
    order = [power_monotone(a=radii(n), b=norm), p.times(weight(n), _size(f) - power(radii(n), s))]
    short = p.have(norm <= radii(n), by=[cheap, heavy, positive, s > 0, *order], only=True)
    p.show(by=[short, root, G(f), p.times(radii(n) - norm, radii(n) + norm)], only=True)


@lemma(
    "consistency.kernel-penalty",
    given=[*_setting, s > 0, _heavy, tends_to(weight, 0)],
    then=_consistent(_penalises),
)
def by_penalty(p: Proof) -> None:
    """The same holds of minimising the empirical φ-risk plus w(n)·‖f‖ˢ over the whole space, for
    any s > 0. The weight must tend to 0, but so slowly that w(n)·ρ(n)ˢ exceeds φ(0) for such
    radii."""
    p.use(penalty_confines())

    def nonnegative(member: Term) -> Fact:
        p.use(section(f=member, x=blank[0](0)))
        p.use(square_root(t=inner(member, member)))
        return p.use(power_nonnegative(t=sqrt(inner(member, member))))

    with p.proving(lam(method, _competes)(_penalises)):
        size = nonnegative(f0)
        room = p.obtain(t, eq(t * (_size(f0) + 1), epsilon), witness=[epsilon / (_size(f0) + 1)])
        p.have(t > 0, by=[room, size, epsilon > 0, p.times(t, _size(f0) + 1)], only=True)
        (light,) = for_large_n(p, p.at(tends_to(weight, 0), t))
        p.fix(X, Y, f)
        hints: list[Hint] = [_penalises(n, X, Y, f), G(f0)]
        best = p.have(G(f) & (_penalised(f) <= _penalised(f0)), by=hints, only=True)
        signs: list[Hint] = [size, nonnegative(f), p.use(p.at(_heavy, n)), t > 0]
        products = [p.times(weight(n), _size(f)), p.times(t - weight(n), _size(f0))]
        p.show(by=[best, light, room, *signs, *products], only=True)
    p.use(kernel_method(method=_penalises))


@lemma(
    "consistency.zhang-calibrated",
    given=[loss(phi), convex(phi), positive_minimisers, c > 0, s >= 1, zhang_condition],
    then=calibrated(phi),
)
def zhang_calibrated(p: Proof) -> None:
    """A loss that meets the conditions of Zhang's power bound is calibrated."""
    p.use(zhang_slope())
    gain = phi(0) - H(phi, eta)
    with p.proving(forall(eta, abs(2 * eta - 1) <= 2 * c * power(gain, 1 / s), where=unit(eta))):
        p.use(take_root(a=abs(HALF - eta), b=gain), by=[h_order(), p.at(zhang_condition, eta)])
    p.use(power_calibrated(c=2 * c))


kernel = together(
    "consistency.kernel",
    """Take a convex loss that meets the conditions of Zhang's power bound, and a bounded kernel
    whose space comes as close to the optimal φ-risk as one likes. Minimise the empirical φ-risk
    over a ball whose radius grows slowly with n, or with a penalty on the norm whose weight falls
    slowly to 0. Then the risk tends to the Bayes risk in probability (Zhang). Each ball must have a
    countable dense part.""",
    [by_balls, by_penalty, slow_radii, zhang_calibrated],
    source=several(dhillon("§2, §3"), ZHANG),
)
