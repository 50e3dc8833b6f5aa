"""Where η is seldom near ½, disagreeing with the Bayes rule is costly, and the bound improves."""

from theorems.analysis.elementary import exp_positive, exp_zero, log_of, log_one, log_product
from theorems.analysis.expectation import averaged, integrability, pointwise
from theorems.analysis.notions import almost_surely, expectation, indicator, integrable, measurable
from theorems.analysis.notions import minorant, probability, unit
from theorems.analysis.powers import log_order, log_power, power_exp, power_nonnegative, power_one
from theorems.analysis.powers import power_sum, take_root
from theorems.bayes.surrogate import excess_is_mean, excess_phi_nonnegative, regret, setting
from theorems.bayes.zero_one import excess, excess_in_unit, excess_is_mean_error
from theorems.calibration.optimal_risk import h_lower
from theorems.definitions import excess_phi_risk, excess_risk, posterior, psi, psi_tilde, sign
from theorems.psi.bound import pointwise_line
from theorems.psi.transform import gap_nonnegative, psi_least, psi_monotone
from theorems.sources import BARTLETT_JORDAN_MCAULIFFE, dhillon, several
from theorems.symbols import HALF, P, a, alpha, b, c, eta, eta_X, f, k, m, phi, r, t, theta, u, v, x
from verify.logic import Proof, Term, claim, define, eq, exp, forall, lam, lemma, log, ne, power
from verify.logic import together, variables

B, q, margin = variables("B q h")
disagrees = define(
    "disagrees",
    [eta, alpha],
    ne(eta, HALF) & ne(sign(alpha), sign(2 * eta - 1)),
    "One label is likelier, and the score α predicts the other.",
    tex=r"#2 \text{ disagrees with } #1",
    transparent=True,
)

_error, _surrogate = excess_risk(P, eta_X, f), excess_phi_risk(phi, P, eta_X, f)
_predictor = [posterior(eta_X), measurable(f)]
_theta = abs(2 * eta_X(x) - 1)
_differs = lam(x, indicator(disagrees(eta_X(x), f(x))))
_mass = probability(P, lam(x, disagrees(eta_X(x), f(x))))
_near_half = lam(x, (_theta > 0) & (_theta <= t))


@lemma("rates.disagreement", given=_predictor, then=integrable(P, _differs) & (_error <= _mass))
def disagreement(p: Proof) -> None:
    """The excess risk is at most the probability of disagreeing with the Bayes rule."""
    p.use(excess_is_mean_error())
    integrability(p, P, _differs, bound=1)
    averaged(p, expectation(P, excess) <= _mass)


@lemma(
    "rates.threshold",
    given=[*_predictor, t > 0],
    then=_error >= t * (_mass - probability(P, _near_half)),
)
def threshold(p: Proof) -> None:
    """Each disagreement costs at least t, unless |2η − 1| is at most t there."""
    p.use(excess_is_mean_error())
    p.use(disagreement())
    integrability(p, P, lam(x, indicator(_near_half(x))), bound=1)
    averaged(p, expectation(P, excess) >= t * (_mass - probability(P, _near_half)))


def _noise_bound(error: Term) -> Term:
    return 2 * power(B, 1 / (1 + q)) * power(error, q / (1 + q))


@lemma(
    "rates.balance",
    given=[B > 0, q > 0, m > 0, forall(t, r >= t * (m - B * power(t, q)), where=t > 0)],
    then=m <= _noise_bound(r),
)
def balance(p: Proof) -> None:
    """The threshold t with B·t^q = m/2 turns a family of bounds on r into one on m."""
    p.idea("Solve for the threshold, by way of its logarithm.")
    solved = p.solve(u, eq(q * u, log(m / 2) - log(B)))
    p.let(t, exp(u))
    p.have((t > 0) & eq(log(t), u), by=[exp_positive(t=u), log_of(s=u)])
    p.use(log_power(s=q))
    p.use(log_product(s=B, t=power(t, q)))
    half = p.have(
        eq(B * power(t, q), m / 2),
        by=[log_order(s=B * power(t, q), t=m / 2), p.times(B, power(t, q))],
    )
    p.idea("At that threshold, r ≥ t·m/2. In logarithms this is a linear bound on m.")
    p.have(r >= t * (m / 2), by=p.times(half, t))
    p.have(t * (m / 2) > 0, by=p.times(t, m))
    above = p.have(
        log(r) >= u + log(m / 2), by=[log_product(s=t, t=m / 2), log_order(s=t * (m / 2), t=r)]
    )
    mean = 1 / (1 + q) * log(B) + q / (1 + q) * log(r)
    p.have(log(m / 2) <= mean, by=[solved, above, q > 0], only=True)
    p.idea("Return from the logarithms.")
    first, second = power(B, 1 / (1 + q)), power(r, q / (1 + q))
    p.use(log_power(t=B, s=1 / (1 + q)))
    p.use(log_power(t=r, s=q / (1 + q)))
    p.use(log_product(s=first, t=second))
    p.show(by=[log_order(s=m / 2, t=first * second), p.times(first, second)])


_tsybakov = forall(t, probability(P, _near_half) <= B * power(t, q), where=t > 0)


@claim(
    "rates.noise-exponent",
    given=[*_predictor, B > 0, q > 0, _tsybakov],
    then=_mass <= _noise_bound(_error),
    source=dhillon("§4"),
)
def noise_exponent(p: Proof) -> None:
    """Tsybakov's low-noise condition. If η is within t/2 of ½ with probability of order t^q, a
    predictor with a small excess risk seldom disagrees with the Bayes rule: with probability of
    the order of that risk to the power q/(1 + q)."""
    with p.proving(forall(t, _error >= t * (_mass - B * power(t, q)), where=t > 0)):
        rare = p.use(p.at(_tsybakov, t))
        p.show(by=[p.use(threshold()), p.times(rare, t)])
    with p.case(_mass > 0):
        p.use(balance(m=_mass, r=_error))
    p.use(excess_in_unit())
    first = p.use(power_nonnegative(t=B, s=1 / (1 + q)))
    second = p.use(power_nonnegative(t=_error, s=q / (1 + q)))
    p.show(by=p.times(first, second))


@lemma(
    "rates.on-disagreements",
    given=[*setting, m > 0, _mass <= m],
    then=unit(_error / m) & (m * psi(phi, _error / m) <= _surrogate),
)
def on_disagreements(p: Proof) -> None:
    """If f disagrees with the Bayes rule with probability at most m, the excess risk bound can be
    applied to that part of the distribution alone."""
    p.use(excess_is_mean_error())
    p.use(excess_is_mean())
    p.use(disagreement())
    inside = p.have(unit(_error / m), by=[p.use(excess_in_unit()), _error <= m, m > 0], only=True)
    line = minorant(psi_tilde(phi), a, b)
    with p.proving(forall([a, b], a + b * (_error / m) <= _surrogate / m, where=line)):
        p.have(a <= 0, by=[p.at(line, 0), gap_nonnegative()])
        with pointwise(p, a * _mass + b * expectation(P, excess) <= expectation(P, regret)):
            at_x = {"eta": eta_X(x), "alpha": f(x)}
            p.show(by=[p.use(pointwise_line(**at_x)), h_lower(**at_x)])
        total = p.have(a * m + b * _error <= _surrogate, by=p.times(a, m - _mass))
        p.show(by=[total, m > 0], only=True)
    below = p.use(psi_least(theta=_error / m, m=_surrogate / m))
    p.show(by=[inside, below, m > 0], only=True)


_low_noise = [*setting, a > 0, a <= 1, c > 0, _error > 0, _mass <= c * power(_error, a)]
_weight, _scaled = c * power(_error, a), power(_error, 1 - a) / c


@lemma(
    "rates.low-noise-bound",
    given=_low_noise,
    then=unit(_scaled) & (_weight * psi(phi, _scaled) <= _surrogate),
)
def low_noise_bound(p: Proof) -> None:
    """Under low noise, ψ is applied to a larger number than the excess risk."""
    p.idea(
        "All of the excess risk arises where f and the Bayes rule disagree. Apply the bound on"
        " that event alone, whose probability is at most c·(ΔR)ᵃ."
    )
    positive = p.use(log_power(t=_error, s=a))
    p.have(_weight > 0, by=p.times(c, power(_error, a)))
    whole = p.have(
        eq(power(_error, a) * power(_error, 1 - a), _error),
        by=[power_sum(t=_error, b=1 - a), power_one(t=_error)],
    )
    p.have(eq(_error / _weight, _scaled), by=[whole, positive.formula.args[0], c > 0], only=True)
    same = p.have(eq(psi(phi, _error / _weight), psi(phi, _scaled)))
    p.show(by=[p.use(on_disagreements(m=_weight)), p.times(same, _weight)])


@lemma(
    "rates.low-noise-usual",
    given=_low_noise,
    then=_weight * psi(phi, power(_error, 1 - a) / (2 * c)) <= _surrogate,
)
def low_noise_usual(p: Proof) -> None:
    """The form usually quoted has 2c inside ψ, and is weaker."""
    halved = power(_error, 1 - a) / (2 * c)
    p.use(low_noise_bound())
    p.have(eq(2 * halved, _scaled), by=c > 0, only=True)
    lower = p.use(psi_monotone(s=halved, t=_scaled))
    p.have(_weight > 0, by=[log_power(t=_error, s=a), p.times(c, power(_error, a))])
    p.show(by=p.times(lower, _weight))


_quadratic = forall(theta, psi(phi, theta) >= k * theta**2, where=unit(theta))


@lemma(
    "rates.low-noise-quadratic",
    given=[*_low_noise, k > 0, _quadratic],
    then=_error <= power(c * _surrogate / k, 1 / (2 - a)),
)
def low_noise_quadratic(p: Proof) -> None:
    """If ψ(θ) ≥ kθ², the exponent of the excess φ-risk rises from ½ to 1/(2 − a)."""
    p.idea("Put the quadratic bound on ψ into the bound under low noise.")
    bound = p.use(low_noise_bound())
    curved = p.use(p.at(_quadratic, _scaled))
    names = [p.let(var, power(_error, exponent)) for var, exponent in ((u, a), (v, 1 - a))]
    positive = p.have(u > 0, by=log_power(t=_error, s=a))
    squared = p.have(
        c * u * k * (v / c) ** 2 <= _surrogate,
        by=[bound, curved, positive, c > 0, *names],
        only=True,
    )
    p.idea("Collect the powers of the excess risk, and take the root.")
    whole = p.have(
        eq(u * v, _error), by=[*names, power_sum(t=_error, b=1 - a), power_one(t=_error)]
    )
    more = p.have(
        eq(power(_error, 2 - a), _error * v),
        by=[*names, power_sum(t=_error, a=1, b=1 - a), power_one(t=_error)],
    )
    right = c * _surrogate / k
    p.have(power(_error, 2 - a) <= right, by=[squared, whole, more, c > 0, k > 0], only=True)
    p.have(eq(power(1, 2 - a), 1), by=[power_exp(t=1, s=2 - a), log_one, exp_zero])
    p.use(take_root(a=_error, b=right, c=1, s=2 - a), by=log_power(t=_error, s=2 - a))


low_noise = together(
    "rates.low-noise",
    "If the probability of disagreeing with the Bayes rule is at most c·(ΔR)^a, the excess risk"
    " bound improves. For a loss with a quadratic ψ, the square root becomes a linear bound as a"
    " rises to 1.",
    [low_noise_bound, low_noise_quadratic, low_noise_usual],
    source=several(dhillon("§4"), BARTLETT_JORDAN_MCAULIFFE),
)

_clear = lam(x, eq(eta_X(x), HALF) | (_theta >= margin))


@claim(
    "rates.hard-margin",
    given=[*setting, margin > 0, margin <= 1, almost_surely(P, _clear)],
    then=_error * psi(phi, margin) / margin <= _surrogate,
    source=dhillon("§4"),
)
def hard_margin(p: Proof) -> None:
    """If |2η − 1| is almost surely either 0 or at least h, the excess risk is at most a constant
    times the excess φ-risk, for every loss with ψ(h) > 0."""
    p.use(excess_is_mean_error())
    p.use(disagreement())
    integrability(p, P, lam(x, indicator(~_clear(x))), bound=1)
    unclear = probability(P, lam(x, ~_clear(x)))
    averaged(p, expectation(P, excess) >= margin * (_mass - unclear))
    costly = p.have(_error >= margin * _mass, by=p.times(unclear, margin))
    with p.case(_error > 0):
        p.let(m, _error / margin)
        known = [costly.formula, eq(m, _error / margin), _error > 0, margin > 0]
        p.have((m > 0) & (_mass <= m) & eq(_error / m, margin), by=known, only=True)
        p.show(by=[p.use(on_disagreements()), eq(_error / m, margin), *known[1:]], only=True)
    with p.case(eq(_error, 0)):
        p.show(by=[p.use(excess_phi_nonnegative()), eq(_error, 0), margin > 0], only=True)
    p.use(excess_in_unit())
