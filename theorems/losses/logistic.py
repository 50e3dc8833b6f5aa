"""The logistic loss, with any slope b > 0."""

from theorems.analysis.elementary import exp_log, exp_positive, exp_zero, log_odds, log_one
from theorems.analysis.elementary import log_product, log_tangent
from theorems.analysis.notions import convex, has_derivative, nonincreasing, unit
from theorems.analysis.softplus import cross_entropy, sigmoid_steady, softplus_increasing
from theorems.analysis.softplus import softplus_mirror, softplus_positive, softplus_tangent
from theorems.analysis.tangents import derivative_from_tangents, strict_tangents
from theorems.calibration.minimisers import h_attained, h_vanishes, minimiser_attains
from theorems.definitions import H, calibrated, conditional_risk, loss, minimiser, psi
from theorems.losses.method import falls_at_zero, infinite_scores
from theorems.losses.named import logistic
from theorems.psi.convex import psi_calibrated
from theorems.sources import ZHANG, bartlett, dhillon, kim, lecture, several
from theorems.symbols import alpha, b, epsilon, eta, s, t, theta, u, w
from verify.logic import Proof, all_of, eq, exists, exp, forall, iff, lam, lemma, log, ne
from verify.logic import strictly_between, together, variables

_logistic = logistic(b)
logistic_slope = lam(t, -b / (1 + exp(b * t)))
_risk = conditional_risk(_logistic, eta)
_entropy = -eta * log(eta) - (1 - eta) * log(1 - eta)
_best = log(eta / (1 - eta)) / b
_optimal = strictly_between(0, eta, 1) & eq(alpha, _best)


@lemma("losses.logistic-mirror", then=eq(_logistic(-t), _logistic(t) + b * t))
def logistic_mirror(p: Proof) -> None:
    """The logistic losses of a margin and of its opposite differ by a linear term."""
    p.show(by=softplus_mirror(t=b * t))


@lemma(
    "losses.logistic-tangents",
    given=[b > 0, ne(u, t)],
    then=_logistic(u) > _logistic(t) + logistic_slope(t) * (u - t),
)
def logistic_tangents(p: Proof) -> None:
    """The logistic loss lies strictly above its tangents."""
    p.use(exp_positive(t=b * t))
    p.let(w, 1 / (1 + exp(b * t)))
    slope = p.have(eq(logistic_slope(t), -b * w))
    p.have(ne(b * u, b * t), by=p.times(b, u - t))
    above = p.use(softplus_tangent(s=b * u, t=b * t))
    p.show(by=[above, p.times(slope, u - t)])


@lemma(
    "losses.logistic-convex",
    given=b > 0,
    then=all_of(loss(_logistic), convex(_logistic), nonincreasing(_logistic)),
)
def logistic_convex(p: Proof) -> None:
    """It is nonnegative, convex and nonincreasing."""
    p.use(strict_tangents(g=_logistic, h=logistic_slope), by=logistic_tangents(u=..., t=...))
    with p.proving(loss(_logistic), fix=[t]):
        p.show(by=softplus_positive(t=-b * t))
    with p.proving(nonincreasing(_logistic), fix=[s, t]):
        p.use(softplus_increasing(s=-b * t, t=-b * s), by=p.times(b, s <= t))


@lemma(
    "losses.logistic-derivative", given=b > 0, then=has_derivative(_logistic, t, logistic_slope(t))
)
def logistic_derivative(p: Proof) -> None:
    """Its derivative is −b/(1 + eᵇᵗ)."""
    p.use(strict_tangents(g=_logistic, h=logistic_slope), by=logistic_tangents(u=..., t=...))
    change = logistic_slope(t + u) - logistic_slope(t)
    with p.proving(forall(u, abs(change) <= b**2 * abs(u), where=abs(u) < 1)):
        near, here = variables("near here")
        facts = [p.have(b > 0)]
        for name, point in ((near, t + u), (here, t)):
            named = [p.let(name, 1 / (1 + exp(b * point))), exp_positive(t=b * point)]
            facts.append(p.have(eq(logistic_slope(point), -b * name), by=named, only=True))
        steady = sigmoid_steady(s=b * (t + u), t=b * t)
        facts.append(p.have(abs(near - here) <= abs(b * u), by=steady))
        p.show(by=facts, only=True)
    p.use(derivative_from_tangents(g=_logistic, h=logistic_slope, r=1, c=b**2))


@lemma("losses.logistic-calibrated", given=b > 0, then=calibrated(_logistic))
def logistic_calibrated(p: Proof) -> None:
    """It is calibrated, since its slope at 0 is −b/2."""
    p.use(logistic_convex())
    p.use(logistic_derivative(t=0))
    p.have(eq(exp(b * 0), 1), by=exp_zero)
    p.use(falls_at_zero(phi=_logistic, d=logistic_slope(0)))


@lemma(
    "losses.logistic-excess",
    given=[b > 0, unit(eta)],
    then=(_risk(alpha) >= _entropy) & iff(eq(_risk(alpha), _entropy), _optimal),
)
def logistic_excess(p: Proof) -> None:
    """The conditional risk exceeds the entropy by the Kullback–Leibler divergence between η and
    the probability 1/(1 + e⁻ᵇᵅ) that the score stands for."""
    cross = log(1 + exp(-(b * alpha))) + (1 - eta) * (b * alpha)
    mirror = p.use(logistic_mirror(t=alpha))
    total = p.have(eq(_risk(alpha), cross), by=p.times(mirror, eta))
    compared = p.use(cross_entropy(w=eta, t=b * alpha))
    odds = p.use(log_odds(s=b * alpha, t=eta))
    solved = p.have(iff(eq(b * alpha, log(eta / (1 - eta))), eq(alpha, _best)), by=b > 0, only=True)
    p.show(by=[total, compared, odds, solved], only=True)


@lemma("losses.logistic-h", given=[b > 0, unit(eta)], then=eq(H(_logistic, eta), _entropy))
def logistic_h(p: Proof) -> None:
    """H is the entropy of the label, in which 0·log 0 is 0."""
    p.use(logistic_convex())
    with p.case(strictly_between(0, eta, 1)):
        p.use(h_attained(phi=_logistic, b=_entropy, t=_best), by=logistic_excess(alpha=...))
    with p.proving(forall(epsilon, exists(t, _logistic(t) < epsilon), where=epsilon > 0)):
        p.obtain(t, eq(-b * t, log(epsilon)), witness=[-log(epsilon) / b])
        p.show(witness=[t], by=[exp_log(t=epsilon), log_tangent(t=1 + epsilon)])
    p.use(h_vanishes(phi=_logistic))
    p.show(by=log_one)


@lemma(
    "losses.logistic-psi",
    given=[b > 0, unit(theta)],
    then=eq(
        psi(_logistic, theta), ((1 + theta) * log(1 + theta) + (1 - theta) * log(1 - theta)) / 2
    ),
)
def logistic_psi(p: Proof) -> None:
    """ψ(θ) is log 2 less the entropy of (1 + θ)/2, whatever b is."""
    high = (1 + theta) / 2
    facts = [
        p.use(psi_calibrated(phi=_logistic), by=[logistic_convex(), logistic_calibrated()]),
        p.use(logistic_h(eta=high)),
        p.have(eq(_logistic(0), log(2)), by=exp_zero),
    ]
    for whole, half in ((1 + theta, high), (1 - theta, 1 - high)):
        split = eq(whole * log(half), whole * (log(whole) - log(2)))
        facts.append(p.have(split, by=[log_product(s=2, t=half), unit(theta)], only=True))
    p.show(by=facts, only=True)


@lemma(
    "losses.logistic-minimisers",
    given=[b > 0, unit(eta)],
    then=iff(minimiser(_logistic, eta, alpha), _optimal),
)
def logistic_minimisers(p: Proof) -> None:
    """The best score is the log-odds over b. Where the label is certain, no real score is best."""
    p.use(minimiser_attains(phi=_logistic), by=logistic_convex())
    p.show(by=[logistic_h(), logistic_excess()])


logistic_loss = together(
    "losses.logistic",
    """The logistic loss log(1 + exp(−bα)) is calibrated for every b > 0. Its best score is the
    log-odds of the label divided by b. Its H, the entropy of the label, does not depend on b, and
    nor does its ψ.""",
    [
        logistic_calibrated,
        logistic_minimisers,
        infinite_scores("logistic", _logistic, logistic_convex, logistic_calibrated, given=[b > 0]),
        logistic_h,
        logistic_psi,
    ],
    source=several(
        kim("§3–4"), lecture("§1"), bartlett("Large Margin Algorithms"), dhillon("§3.2"), ZHANG
    ),
)
