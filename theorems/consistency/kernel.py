"""Kernel methods are consistent: over balls that grow slowly (`by_balls`), or with a penalty on the
norm that fades slowly (`by_penalty`)."""

from theorems.analysis import naturals
from theorems.analysis.convexity import slopes_ordered, supporting_line
from theorems.analysis.elementary import square_root
from theorems.analysis.notions import convex, left_slope, measurable, natural, tends_to, unit
from theorems.analysis.powers import power_monotone, power_nonnegative, power_of_zero, take_root
from theorems.analysis.subsequences import always, eventually
from theorems.calibration.optimal_risk import h_order
from theorems.consistency.sieves import empirical_nonnegative
from theorems.definitions import (
    H,
    calibrated,
    excess_phi_risk,
    excess_risk,
    finite_risk,
    loss,
    posterior,
    y,
)
from theorems.oracle.selection import G, f0, minimises
from theorems.oracle.variance import bounded_losses, lipschitz_within
from theorems.rates.power import positive_minimisers, power_calibrated, zhang_condition, zhang_slope
from theorems.sample.averages import average_linear, margin_cost, sample_risk
from theorems.sample.convergence import (
    diagonal,
    error_vanishes,
    for_large_n,
    grows,
    in_probability,
    method,
    vanishes_for,
)
from theorems.sample.countable import every
from theorems.sample.finite_class import deviates_at_most, seen_risk
from theorems.sample.kernel_ball import (
    ball,
    ball_values,
    bounded_kernel,
    inner,
    is_zero,
    kappa,
    kernel_ball,
    radius,
    section,
    zero,
)
from theorems.sample.notions import X, Y, at_each_observation, binary, blank
from theorems.sample.probability import following
from theorems.sample.sauer import traces
from theorems.sample.signs import rademacher
from theorems.sample.uniform import bounded_by, lipschitz_spans, separable, uniform_deviation
from theorems.sources import ZHANG, dhillon, several
from theorems.symbols import (
    HALF,
    P,
    a,
    b,
    c,
    d,
    delta,
    epsilon,
    eta,
    eta_X,
    f,
    g,
    k,
    n,
    phi,
    r,
    s,
    t,
    x,
)
from verify.logic import (
    Fact,
    Proof,
    Term,
    eq,
    exists,
    forall,
    functions,
    lam,
    lemma,
    log,
    minimum,
    power,
    sqrt,
    together,
)

radii, slopes, weight = functions("rho L w")
_surrogate, _error = excess_phi_risk(phi, P, eta_X), excess_risk(P, eta_X)
_measurable = forall(f, measurable(f), where=G(f))
_separable = forall(radius, separable(P, ball(radius)), where=radius > 0)
_rich = forall(epsilon, exists(f0, G(f0), _surrogate(f0) < epsilon), where=epsilon > 0)
_kernel = [posterior(eta_X), *bounded_kernel, _measurable, _separable]
_steep = always((radii(n) > 0) & lipschitz_within(phi, slopes(n), kappa * radii(n)))
_rate = lam(n, radii(n) * slopes(n) / sqrt(n))
_slow = [_steep, grows(radii), tends_to(_rate, 0)]
_setting = [loss(phi), calibrated(phi), *_kernel, _rich, *_slow]
_uniformly = in_probability(
    P, eta_X, lam([n, epsilon, X, Y], deviates_at_most(epsilon, ball(radii(n))))
)


@lemma(
    "kernel.ball-bounded",
    given=[*bounded_kernel, _measurable, radius > 0],
    then=forall(f, bounded_by(f, kappa * radius), where=ball(radius, f)),
)
def ball_bounded(p: Proof) -> None:
    """The members of a ball are measurable and bounded."""
    p.fix(f)
    p.use(p.at(_measurable, f))
    with p.proving(p.goal.args[1]):
        p.use(ball_values())


@lemma(
    "consistency.kernel-noise",
    given=[n >= 1, t > 0],
    then=(sqrt(n) > 0) & (sqrt(t / 2) >= 0) & eq(sqrt(t / (2 * n)) * sqrt(n), sqrt(t / 2)),
)
def noise(p: Proof) -> None:
    """The term for the confidence also falls like 1/√n."""
    p.show(by=[square_root(t=one) for one in (n, t / 2, t / (2 * n))])


@lemma("consistency.kernel-uniform", given=[*_kernel, *_slow], then=_uniformly)
def converges(p: Proof) -> None:
    """On the n-th ball the deviation is a multiple of λ·L/√n, which tends to 0."""
    p.fix(epsilon, delta)
    p.obtain(d, (d > 0) & (d < 1) & (d <= delta), witness=[minimum(delta, HALF)])
    level = log(2 / d)
    p.inequality(level > 0, where=[d > 0, d < 1])
    factor = 2 * kappa * (1 + sqrt(level / 2))
    hints = [square_root(t=level / 2), level > 0, kappa >= 0, p.times(kappa, sqrt(level / 2))]
    sign = p.have(factor >= 0, by=hints, only=True)
    room = p.obtain(t, eq(t * (factor + 1), epsilon), witness=[epsilon / (factor + 1)])
    p.have(t > 0, by=[room, sign, epsilon > 0, p.times(t, factor + 1)], only=True)
    (small,) = for_large_n(p, p.at(_slow[-1], t))
    p.use(p.at(_steep, n))
    size, steep, roots = radii(n), slopes(n), p.use(noise(t=level))
    rho = size * kappa / sqrt(n)
    with p.proving(forall(X, rademacher(n, traces(ball(size), X)) <= n * rho)):
        p.show(by=[p.use(kernel_ball(**{"lambda": size})), n >= 1], only=True)
    p.have(rho >= 0, by=[size > 0, kappa >= 0, sqrt(n) > 0], only=True)
    p.use(ball_bounded(**{"lambda": size}))
    p.use(p.at(_separable, size))
    reach = kappa * size
    p.use(lipschitz_spans(L=steep, r=reach))
    interval = {"a": phi(0) - steep * reach, "B": 2 * steep * reach}
    found = p.use(uniform_deviation(G=ball(size), L=steep, r=reach, rho=rho, delta=d, **interval))
    bound = 2 * steep * rho + 2 * steep * reach * sqrt(level / (2 * n))
    same = p.have(eq(bound, factor * _rate(n)), by=roots, only=True)
    hints = [same, small, room, sign, t > 0, p.times(factor, t - _rate(n))]
    enough = p.have(bound <= epsilon, by=hints, only=True)
    with following(p, found, p.goal):
        p.fix(f)
        p.show(by=[p.use(p.at(deviates_at_most(bound, ball(size)), f)), enough], only=True)


@lemma(
    "kernel.in-large-balls",
    given=[*bounded_kernel, G(f0), grows(radii)],
    then=eventually(lam(n, ball(radii(n), f0))),
)
def in_large_balls(p: Proof) -> None:
    """Every member is in all the later balls."""
    p.use(section(f=f0, x=blank[0](0)))
    (large,) = for_large_n(p, p.at(grows(radii), inner(f0, f0) + 1))
    p.show(by=[large, G(f0), inner(f0, f0) >= 0, p.times(radii(n), radii(n) - 1)], only=True)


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
        p.obtain(f0, p.at(_rich, e))
        late = p.use(converges())(e, delta), in_large_balls(), p.at(_competes, f0, e)
        found, _, fits = for_large_n(p, *late)
        with following(p, found, p.goal):
            p.fix(f)
            p.use(p.at(_confined, n, X, Y, f))
            close = [p.use(p.at(deviates_at_most(e, ball(radii(n))), one)) for one in (f, f0)]
            p.show(by=[*close, p.use(fits(X, Y, f)), _surrogate(f0) < e], only=True)
    # A sample of size 0 says nothing, and plays no part in the limit.
    proper = lam([n, X, Y, f], (n >= 1) & method(n, X, Y, f))
    finite = finite_risk(phi, P, eta_X, f)
    with p.proving(forall([n, X, Y, f], finite, where=[natural(n), proper(n, X, Y, f)])):
        p.use(p.at(_confined, n, X, Y, f))
        p.use(p.at(_steep, n))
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
    constant of φ on the scores of the n-th ball. Minimising the empirical φ-risk over that ball makes
    the excess φ-risk and the excess risk vanish in probability."""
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
    given=[loss(phi), *bounded_kernel, s > 0, _steep, _heavy],
    then=lam(method, _confined)(_penalises),
)
def penalty_confines(p: Proof) -> None:
    """The function 0 has the penalised risk φ(0), so a minimiser has no greater penalty."""
    p.fix(n, X, Y, f)
    p.obtain(f0, zero())
    p.have(G(f))
    best = p.have(_penalised(f) <= _penalised(f0), by=[_penalises(n, X, Y, f), G(f0)], only=True)
    incurred = margin_cost(phi, f0)
    constant = eq(incurred(x, y), 0 * incurred(x, y) + 0 * incurred(x, y) + phi(0))
    with p.proving(at_each_observation(constant)):
        p.show(by=[p.at(is_zero(f0).args[2], x), binary(y)], only=True)
    flat = p.use(average_linear(cost=incurred, c1=incurred, c2=incurred, a=0, b=0, c=phi(0)))
    hints = [p.use(p.at(is_zero(f0).args[1], f0)), square_root(t=inner(f0, f0))]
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
    cheap = p.have(weight(n) * _size(f) <= phi(0), by=hints, only=True)
    p.use(section(x=blank[0](0)))
    norm, heavy = sqrt(inner(f, f)), p.use(p.at(_heavy, n))
    root, positive = p.use(square_root(t=inner(f, f))), p.have(radii(n) > 0, by=p.at(_steep, n))
    order = [power_monotone(a=radii(n), b=norm), p.times(weight(n), _size(f) - power(radii(n), s))]
    short = p.have(norm <= radii(n), by=[cheap, heavy, positive, s > 0, *order], only=True)
    p.show(by=[short, root, G(f), p.times(radii(n) - norm, radii(n) + norm)], only=True)


@lemma(
    "consistency.kernel-penalty",
    given=[*_setting, s > 0, _heavy, tends_to(weight, 0)],
    then=_consistent(_penalises),
)
def by_penalty(p: Proof) -> None:
    """The same holds of minimising the empirical φ-risk plus w(n)·‖f‖ˢ over the whole space, for any
    s > 0. The weight must tend to 0, but so slowly that w(n)·ρ(n)ˢ exceeds φ(0) for such radii."""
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
        hints = [_penalises(n, X, Y, f), G(f0)]
        best = p.have(G(f) & (_penalised(f) <= _penalised(f0)), by=hints, only=True)
        signs = [size, nonnegative(f), p.use(p.at(_heavy, n)), t > 0]
        products = [p.times(weight(n), _size(f)), p.times(t - weight(n), _size(f0))]
        p.show(by=[best, light, room, *signs, *products], only=True)
    p.use(kernel_method(method=_penalises))


_ends = lam(r, phi(r + 1) + phi(-r - 1))


@lemma(
    "analysis.convex-lipschitz",
    given=[loss(phi), convex(phi)],
    then=lipschitz_within(phi, _ends(r), r),
)
def convex_lipschitz(p: Proof) -> None:
    """A convex loss is Lipschitz on each interval, since a steep tangent would pass above it."""
    ends = [p.at(loss(phi), end) for end in (r + 1, -r - 1)]
    falls = phi(s) - phi(t) <= _ends(r) * abs(s - t)
    with p.proving(forall([s, t], falls, where=abs(s) <= r)) as one_way:
        p.let(d, left_slope(phi, s))
        p.use(slopes_ordered(g=phi, t=s))
        near, *far = (p.use(supporting_line(g=phi, t=s, u=at)) for at in (t, r + 1, -r - 1))
        hints = [*far, *ends, p.at(loss(phi), s), p.times(d, r - s), p.times(d, r + s)]
        size = p.have(abs(d) <= _ends(r), by=[*hints, abs(s) <= r], only=True)
        products = [p.times(_ends(r) + side, s - t) for side in (d, -d)]
        p.show(by=[near, size, *products], only=True)
    law = lipschitz_within.unfolded(phi, _ends(r), r).args[1]
    with p.proving(law) as both:
        p.show(by=[p.use(one_way(s, t)), p.use(one_way(t, s))], only=True)
    p.show(by=[both, *ends, lipschitz_within], only=True)


@lemma(
    "consistency.slow-radii",
    given=[loss(phi), convex(phi)],
    then=exists([radii, slopes], *_slow),
)
def slow_radii(p: Proof) -> None:
    """For a convex loss there are such radii."""
    steep = lam(k, _ends(kappa * (k + 1)))
    rate = lam([k, n], (k + 1) * steep(k) / sqrt(n))
    ready = lam([k, n], abs(rate(k, n)) * (k + 1) <= 1)
    with p.proving(every(eventually(ready(k)))):
        p.use(naturals.nonnegative(n=k))
        size = p.let(a, steep(k))
        p.take(1 + ((k + 1) ** 2 * a) ** 2)
        p.fix(n)
        large = p.have(n >= 1 + ((k + 1) ** 2 * a) ** 2)
        root = p.have(
            (sqrt(n) > 0) & (abs((k + 1) ** 2 * a) <= sqrt(n)),
            by=[large, square_root(t=n)],
            only=True,
        )
        p.show(by=[root, size, k >= 0], only=True)
    late = p.obtain(g, diagonal(B=ready)).formula.args[-1]
    p.take(lam(n, g(n) + 1), lam(n, steep(g(n))))
    bounded, growing, vanishing = p.goal.args
    with p.proving(bounded):
        p.use(p.at(always(natural(g(n))), n))
        p.use(naturals.nonnegative(n=g(n)))
        p.use(convex_lipschitz(r=kappa * (g(n) + 1)))
    with p.proving(growing, fix=[b]):
        p.show(by=for_large_n(p, p.at(grows(g), b)), only=True)
    with p.proving(vanishing, fix=[epsilon]):
        found = for_large_n(p, p.at(late), p.at(grows(g), 1 / epsilon))
        value = p.let(a, rate(g(n), n))
        p.show(by=[*found, value, epsilon > 0], only=True)


@lemma(
    "consistency.zhang-calibrated",
    given=[loss(phi), convex(phi), positive_minimisers, c > 0, s >= 1, zhang_condition],
    then=calibrated(phi),
)
def zhang_calibrated(p: Proof) -> None:
    """A loss that meets the conditions of Zhang's power bound is calibrated, so all this applies."""
    p.use(zhang_slope())
    gain = phi(0) - H(phi, eta)
    with p.proving(forall(eta, abs(2 * eta - 1) <= 2 * c * power(gain, 1 / s), where=unit(eta))):
        p.use(take_root(a=abs(HALF - eta), b=gain), by=[h_order(), p.at(zhang_condition, eta)])
    p.use(power_calibrated(c=2 * c))


kernel = together(
    "consistency.kernel",
    """Take a convex loss that meets the conditions of Zhang's power bound, and a bounded kernel whose
    space comes as close to the optimal φ-risk as one likes. Minimise the empirical φ-risk over a
    ball whose radius grows slowly with n, or with a penalty on the norm whose weight falls slowly to
    0. Then the risk tends to the Bayes risk in probability (Zhang).""",
    [by_balls, by_penalty, slow_radii, zhang_calibrated],
    source=several(dhillon("§2, §3"), ZHANG),
)
