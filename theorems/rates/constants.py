"""The best exponent and constant in the power bound, for each convex loss that has a name."""

from theorems.analysis.elementary import exp_increasing, exp_positive, exp_zero, gibbs, log_of
from theorems.analysis.elementary import log_one, log_product, log_tangent, square_root
from theorems.analysis.notions import convex, unit
from theorems.analysis.powers import log_order, log_power, power_nonnegative, power_of_zero
from theorems.analysis.powers import power_one, power_sum
from theorems.bayes.surrogate import setting
from theorems.calibration.convex import necessary
from theorems.calibration.optimal_risk import h_symmetric
from theorems.definitions import H, calibrated, excess_phi_risk, excess_risk, loss, psi
from theorems.losses.exponential import exponential_calibrated, exponential_convex, exponential_psi
from theorems.losses.hinge import hinge_calibrated, hinge_convex, hinge_psi
from theorems.losses.logistic import logistic_calibrated, logistic_convex, logistic_psi
from theorems.losses.named import exponential, half_squared, hinge, logistic, modified_huber
from theorems.losses.named import squared, squared_hinge
from theorems.losses.quadratic import half_squared_convex, halved, of_huber, of_squared
from theorems.losses.quadratic import of_squared_hinge
from theorems.psi.convex import psi_calibrated
from theorems.psi.transform import psi_between
from theorems.rates.power import power_bound
from theorems.sources import lecture
from theorems.symbols import HALF, P, b, c, d, eta, eta_X, f, m, phi, r, s, t, theta, u
from verify.logic import Proof, Q, Term, all_of, between, define, eq, exp, forall, iff, implies
from verify.logic import lemma, log, power, sqrt, together
from verify.trusted.kernel.terms import TermLike

has_rate = define(
    "has_rate",
    [phi, c, s],
    forall(eta, abs(2 * eta - 1) <= c * power(phi(0) - H(phi, eta), 1 / s), where=unit(eta)),
    "The hypothesis of the power bound holds with the constant c and the exponent s.",
    tex=r"(#2, #3) \in \mathrm{Rates}_{#1}",
)
best_rate = define(
    "best_rate",
    [phi, c, s],
    has_rate(phi, c, s)
    & forall([d, t], (t > s) | (eq(t, s) & (d >= c)), where=[d > 0, t > 0, has_rate(phi, d, t)]),
    "(c, s) is a rate: the hypothesis of the power bound holds with c and s."
    " No rate has a smaller exponent, or that exponent and a smaller constant.",
    tex=r"(#2, #3) = \min \mathrm{Rates}_{#1}",
)
_calibrated = [loss(phi), convex(phi), calibrated(phi)]
_psi = psi(phi, theta)


def _root_bound(constant: Term, exponent: TermLike) -> Term:
    return forall(theta, theta <= constant * power(_psi, Q(1) / exponent), where=unit(theta))


@lemma(
    "rates.constants-bound",
    given=[*setting, convex(phi), calibrated(phi), c > 0, s >= 1, has_rate(phi, c, s)],
    then=excess_risk(P, eta_X, f) <= c * power(excess_phi_risk(phi, P, eta_X, f), 1 / s),
)
def rate_bound(p: Proof) -> None:
    """A rate of a calibrated convex loss, as each of these is, bounds the excess risk."""
    p.use(necessary())
    p.use(power_bound(), by=has_rate)


@lemma("rates.by-psi", given=_calibrated, then=iff(has_rate(phi, c, s), _root_bound(c, s)))
def rate_by_psi(p: Proof) -> None:
    """For such a loss, a rate is a bound on ψ from below."""
    with p.proving(implies(has_rate(phi, c, s), _root_bound(c, s)), fix=[theta]):
        p.use(p.at(has_rate(phi, c, s), (1 + theta) / 2))
        p.have(
            eq(power(_psi, 1 / s), power(phi(0) - H(phi, (1 + theta) / 2), 1 / s)),
            by=psi_calibrated(),
        )
    with p.proving(implies(_root_bound(c, s), has_rate(phi, c, s)), fix=[eta]):
        gap = abs(2 * eta - 1)
        p.use(p.at(_root_bound(c, s), gap))
        p.have(
            eq(psi(phi, gap), phi(0) - H(phi, eta)), by=[psi_calibrated(theta=gap), h_symmetric()]
        )
        p.have(eq(power(psi(phi, gap), 1 / s), power(phi(0) - H(phi, eta), 1 / s)))


_flat = forall(theta, _psi <= b * power(theta, m), where=[theta > 0, theta <= 1])


@lemma(
    "rates.least-exponent",
    given=[*_calibrated, b > 0, _flat, c > 0, s > 0, has_rate(phi, c, s)],
    then=s >= m,
)
def least_exponent(p: Proof) -> None:
    """If ψ is at most a multiple of θᵐ, no exponent below m will do: take logarithms, and let θ
    tend to 0."""
    p.by_contradiction()
    bound = p.have(_root_bound(c, s), by=rate_by_psi())
    limit = s * log(c) + log(b)
    p.solve(r, eq((s - m) * r, abs(limit) + 1))
    p.have(r < 0, by=p.times(s - m, r))
    p.let(theta, exp(r))
    p.have((theta > 0) & (theta < 1), by=[exp_positive(t=r), exp_increasing(s=r, t=0), exp_zero])
    tiny = p.use(log_of(s=r, t=theta))
    root = power(_psi, 1 / s)
    below = p.use(bound(theta))
    p.have(root > 0, by=p.times(c, root))
    p.have(_psi > 0, by=[psi_between(), power_of_zero(s=1 / s)])
    logs = [log_order(s=theta, t=c * root), log_product(s=c, t=root), log_power(t=_psi, s=1 / s)]
    low = p.have(r <= log(c) + 1 / s * log(_psi), by=[below, *logs])
    size = power(theta, m)
    p.use(log_power(t=theta, s=m))
    logs = [log_order(s=_psi, t=b * size), log_product(s=b, t=size)]
    high = p.have(log(_psi) <= log(b) + m * r, by=[p.at(_flat, theta), *logs, p.times(tiny, m)])
    p.show(by=[low, high, s > 0, eq((s - m) * r, abs(limit) + 1)], only=True)


@lemma(
    "rates.square-root",
    given=[c > 0, t >= 0, u >= 0],
    then=iff(t <= c * power(u, Q(1) / 2), t**2 <= c**2 * u),
)
def squared_bound(p: Proof) -> None:
    """A bound by a square root can be squared."""
    p.let(r, power(u, HALF))
    p.have(r >= 0, by=power_nonnegative(t=u, s=HALF))
    by = [power_sum(t=u, a=HALF, b=HALF), power_one(t=u), power_of_zero(s=HALF)]
    square = p.have(eq(r * r, u), by=by)
    p.have(iff(t <= c * r, t**2 <= c**2 * u), by=[square, r >= 0, c > 0, t >= 0], only=True)


_parabolic = forall(
    theta, between(theta**2, c**2 * _psi, theta**2 * (1 + theta)), where=unit(theta)
)


@lemma("rates.parabolic", given=[*_calibrated, c > 0, _parabolic], then=best_rate(phi, c, 2))
def parabolic(p: Proof) -> None:
    """If ψ lies above (θ/c)², and agrees with it to second order at 0, the best rate is (c, 2)."""
    p.idea("The lower bound on ψ is the rate (c, 2).")
    with p.proving(_root_bound(c, 2)):
        p.use(squared_bound(t=theta, u=_psi), by=psi_between())
        p.use(p.at(_parabolic, theta))
    p.have(has_rate(phi, c, 2), by=rate_by_psi(s=2))
    p.idea("As ψ is also at most a multiple of θ², no smaller exponent will do.")
    scale = p.solve(b, (b > 0) & eq(b * c**2, 2))
    with p.proving(forall(theta, _psi <= b * power(theta, 2), where=[theta > 0, theta <= 1])):
        by = [power_sum(t=theta, a=1, b=1), power_one(t=theta)]
        square = p.have(eq(power(theta, 2), theta**2), by=by)
        p.show(by=[p.use(p.at(_parabolic, theta)), square, scale, unit(theta)], only=True)
    rivals = [d > 0, t > 0, has_rate(phi, d, t)]
    with p.proving(forall([d, t], (t > 2) | (eq(t, 2) & (d >= c)), where=rivals)):
        p.use(least_exponent(m=2, c=d, s=t))
        p.idea("A smaller constant fails at a small θ, where ψ is nearly (θ/c)².")
        with p.proving(~(eq(t, 2) & (d < c))):
            bound = p.have(_root_bound(d, 2), by=rate_by_psi(c=d, s=2))
            near = p.solve(theta, eq(theta * c, c - d))
            inside = p.have((theta > 0) & (theta < 1), by=[near, d > 0, d < c], only=True)
            p.use(squared_bound(c=d, t=theta, u=_psi), by=psi_between())
            low = p.have(theta**2 <= d**2 * _psi, by=bound(theta))
            high = p.have(c**2 * _psi <= theta**2 * (1 + theta), by=p.at(_parabolic, theta))
            p.show(by=[low, high, near, inside, c > 0], only=True)
    p.show(by=best_rate)


@lemma("rates.constants-hinge", then=best_rate(hinge, 1, 1))
def hinge_rate(p: Proof) -> None:
    """The hinge has c = 1 and s = 1."""
    p.use(hinge_convex())
    p.use(hinge_calibrated())
    with p.proving(
        forall(theta, eq(power(psi(hinge, theta), 1), theta), where=unit(theta))
    ) as root:
        p.show(by=[hinge_psi(), power_one(t=theta)])
    with p.proving(has_rate(hinge, 1, 1)):
        p.show(by=[rate_by_psi(phi=hinge, c=1, s=1), root])
    rivals = [d > 0, t > 0, has_rate(hinge, d, t)]
    with p.proving(forall([d, t], (t > 1) | (eq(t, 1) & (d >= 1)), where=rivals)):
        p.use(least_exponent(phi=hinge, b=1, m=1, c=d, s=t), by=[hinge_psi, power_one])
        with p.case(eq(t, 1)):
            bound = forall(
                theta, theta <= d * power(psi(hinge, theta), Q(1) / 1), where=unit(theta)
            )
            p.use(p.have(bound, by=rate_by_psi(phi=hinge, c=d, s=1))(1))
            p.have(eq(power(psi(hinge, 1), Q(1) / 1), 1), by=root(1))
    p.show(by=best_rate)


_quadratics = {squared: of_squared, squared_hinge: of_squared_hinge, modified_huber: of_huber}


@lemma("rates.constants-quadratic", then=all_of(*(best_rate(named, 1, 2) for named in _quadratics)))
def quadratic_rates(p: Proof) -> None:
    """The squared loss, the squared hinge and the modified Huber loss have c = 1 and s = 2."""
    for named, facts in _quadratics.items():
        p.use(parabolic(phi=named, c=1), by=[facts.convex, facts.calibrated, facts.psi])


def _twice(transform: Term) -> Term:
    return between(theta**2, 2 * transform, theta**2 * (1 + theta))


@lemma(
    "rates.parabolic-half",
    given=[*_calibrated, forall(theta, _twice(_psi), where=unit(theta))],
    then=best_rate(phi, sqrt(2), 2),
)
def half_parabolic(p: Proof) -> None:
    """In particular, θ²/2 gives the constant √2."""
    root = p.use(square_root(t=2))
    bounds = between(theta**2, sqrt(2) ** 2 * _psi, theta**2 * (1 + theta))
    with p.proving(forall(theta, bounds, where=unit(theta))):
        p.have(eq(sqrt(2) ** 2 * _psi, 2 * _psi), by=root, only=True)
    p.use(parabolic(c=sqrt(2)))


@lemma("rates.constants-half-squared", then=best_rate(half_squared, sqrt(2), 2))
def half_squared_rate(p: Proof) -> None:
    """Half the squared loss has c = √2 and s = 2."""
    with p.proving(forall(theta, _twice(psi(half_squared, theta)), where=unit(theta))):
        p.use(halved(eta=0))
    p.use(half_parabolic(phi=half_squared), by=[half_squared_convex, halved(eta=0, theta=0)])


@lemma("rates.constants-exponential", then=best_rate(exponential, sqrt(2), 2))
def exponential_rate(p: Proof) -> None:
    """So has the exponential loss."""
    with p.proving(forall(theta, _twice(psi(exponential, theta)), where=unit(theta))):
        p.use(exponential_psi())
        p.use(square_root(t=1 - theta**2))
    p.use(half_parabolic(phi=exponential), by=[exponential_convex, exponential_calibrated])


_divergence = (1 + theta) * log(1 + theta) + (1 - theta) * log(1 - theta)


@lemma("rates.pinsker", given=unit(theta), then=_twice(_divergence / 2))
def pinsker(p: Proof) -> None:
    """Pinsker's inequality for a coin against a fair one, which is sharp to second order."""
    with p.case(theta < 1):
        p.inequality(_divergence >= theta**2, where=[theta >= 0, theta < 1])
        p.inequality(_divergence <= theta**2 * (1 + theta), where=[theta >= 0, theta < 1])
    with p.case(eq(theta, 1)):
        p.have(eq(log(1 + theta), log(2)))
        p.show(by=[gibbs(s=1, t=2), log_tangent(t=2), log_one])


@lemma("rates.constants-logistic", given=b > 0, then=best_rate(logistic(b), sqrt(2), 2))
def logistic_rate(p: Proof) -> None:
    """And so has the logistic loss, in natural logarithms and with any slope."""
    with p.proving(forall(theta, _twice(psi(logistic(b), theta)), where=unit(theta))):
        p.show(by=[logistic_psi(), pinsker()])
    p.use(half_parabolic(phi=logistic(b)), by=[logistic_convex(), logistic_calibrated()])


constants = together(
    "rates.constants",
    """The least exponent s in the power bound, and the least constant c for that s. Only the hinge
    passes its excess risk on linearly: the smooth losses all lose a square root.""",
    [hinge_rate, quadratic_rates, half_squared_rate, exponential_rate, logistic_rate, rate_bound],
    source=lecture("§2b (two rows corrected)"),
)
rate_bound.examples.append({"phi": hinge, "c": 1, "s": 1})
