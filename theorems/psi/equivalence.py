"""Calibration is just what makes minimising the φ-risk a consistent way to classify."""

from theorems.analysis.naturals import archimedean, constant_limit
from theorems.analysis.notions import continuous_on, natural, tends_to, unit
from theorems.bayes.one_point import constant_phi_risks, constant_risks
from theorems.bayes.zero_one import excess_in_unit
from theorems.calibration.sequences import wrong_sequence
from theorems.definitions import H, bayes_risk, calibrated, conditional_risk, excess_risk
from theorems.definitions import finite_risk, loss, optimal_phi_risk, phi_risk, posterior, psi, risk
from theorems.psi.bound import excess_risk_bound
from theorems.psi.inverse import calibrated_positive, free_error
from theorems.psi.transform import psi_between, psi_continuous, psi_monotone, psi_zero
from theorems.sources import BARTLETT_JORDAN_MCAULIFFE, bartlett, dhillon, several
from theorems.symbols import HALF, RANDOM, P, delta, epsilon, eta, eta_X, g, m, n, phi, s, t, x
from verify.logic import REAL, TRUE, Proof, Term, exists, forall, function, iff, implies, lam, lemma
from verify.logic import minimum, some, together, variables

(fs,) = variables("f", function(REAL, RANDOM))  # a sequence of predictors


def vanish_together(transform: Term) -> Term:
    """Along any sequence in [0, 1], the transform tends to 0 just when the sequence does."""
    return forall(
        g,
        iff(tends_to(lam(n, transform(g(n))), 0), tends_to(g, 0)),
        where=forall(n, unit(g(n)), where=natural(n)),
    )


def minimising(surrogate: Term) -> list[Term]:
    """The φ-risks of the sequence of predictors are finite, and tend to the optimal φ-risk."""
    return [
        posterior(eta_X),
        forall(n, finite_risk(surrogate, P, eta_X, fs(n)), where=natural(n)),
        tends_to(
            lam(n, phi_risk(surrogate, P, eta_X, fs(n))), optimal_phi_risk(surrogate, P, eta_X)
        ),
    ]


reaches_bayes_risk = tends_to(lam(n, risk(P, eta_X, fs(n))), bayes_risk(P, eta_X))
_consistent = forall([P, eta_X, fs], reaches_bayes_risk, where=minimising(phi))
_transformed = tends_to(lam(n, psi(phi, g(n))), 0)


@lemma(
    "psi.small",
    given=[loss(phi), calibrated(phi), epsilon > 0],
    then=exists(delta, delta > 0, forall(t, t < epsilon, where=[unit(t), psi(phi, t) < delta])),
)
def small_psi(p: Proof) -> None:
    """For a calibrated loss, ψ(t) is small only where t is."""
    p.let(s, minimum(epsilon, 1))
    p.show(witness=[psi(phi, s)], by=[calibrated_positive(theta=s), psi_monotone(t=...)])


@lemma("psi.sequences", given=loss(phi), then=iff(calibrated(phi), vanish_together(psi(phi))))
def by_sequences(p: Proof) -> None:
    """A loss is calibrated exactly when, in [0, 1], ψ(θₙ) → 0 is the same as θₙ → 0."""
    with p.proving(implies(calibrated(phi), vanish_together(psi(phi))), fix=[g]):
        with p.proving(implies(_transformed, tends_to(g, 0)), fix=[epsilon]):
            small = p.obtain(delta, small_psi())
            late = p.obtain(m, p.at(_transformed, delta))
            p.take(m)
            p.fix(n)
            p.show(by=[late(n), small(g(n))])
        with p.proving(implies(tends_to(g, 0), _transformed), fix=[epsilon]):
            p.use(psi_continuous())
            small = p.obtain(delta, p.at(continuous_on(psi(phi), 0, 1), 0, epsilon))
            late = p.obtain(m, p.at(tends_to(g, 0), delta))
            p.take(m)
            p.fix(n)
            p.show(by=[late(n), small(g(n)), psi_zero()])
    with p.proving(implies(~calibrated(phi), ~vanish_together(psi(phi)))):
        p.obtain(t, free_error())
        p.use(constant_limit(a=psi(phi, t), b=0))
        p.use(constant_limit(a=t, b=0))
        p.show(by=[p.at(vanish_together(psi(phi)), lam(n, t)), psi_between(theta=t)])


@lemma(
    "psi.consistent", given=[loss(phi), calibrated(phi), *minimising(phi)], then=reaches_bayes_risk
)
def consistent(p: Proof) -> None:
    """For a calibrated loss, predictors whose φ-risk tends to its infimum reach the Bayes risk."""
    p.fix(epsilon)
    small = p.obtain(delta, small_psi())
    late = p.obtain(m, p.at(minimising(phi)[-1], delta))
    p.take(m)
    p.fix(n)
    p.use(excess_risk_bound(f=fs(n)))
    p.use(excess_in_unit(f=fs(n)))
    p.show(by=[late(n), small(excess_risk(P, eta_X, fs(n)))])


@lemma(
    "psi.stuck",
    given=[
        loss(phi),
        eta > HALF,
        eta <= 1,
        forall(n, g(n) <= 0, where=natural(n)),
        tends_to(lam(n, conditional_risk(phi, eta, g(n))), H(phi, eta)),
    ],
    then=exists([eta_X, fs], *minimising(phi), ~reaches_bayes_risk),
)
def stuck(p: Proof) -> None:
    """A minimising sequence of scores of the wrong sign, taken as constant predictors under a
    constant η, has the optimal φ-risk as its limit and stays away from the Bayes risk."""
    chance, scores = lam(x, eta), lam([n, x], g(n))
    optimum = optimal_phi_risk(phi, P, chance)
    with p.proving(tends_to(lam(n, phi_risk(phi, P, chance, scores(n))), optimum), fix=[epsilon]):
        limit = tends_to(lam(n, conditional_risk(phi, eta, g(n))), H(phi, eta))
        late = p.obtain(m, p.at(limit, epsilon))
        p.take(m)
        p.fix(n)
        p.show(by=[late(n), constant_phi_risks(alpha=g(n))])
    reaches = tends_to(lam(n, risk(P, chance, scores(n))), bayes_risk(P, chance))
    with p.proving(~reaches):
        late = p.obtain(m, p.at(reaches, 2 * eta - 1))
        p.obtain(n, archimedean(b=m))
        p.show(by=[late(n), constant_risks(alpha=g(n))])
    with p.proving(forall(n, finite_risk(phi, P, chance, scores(n)), where=natural(n))):
        p.use(constant_phi_risks(alpha=g(n)))
    p.show(witness=[chance, scores], by=constant_risks(alpha=0))


@lemma("psi.consistency", given=loss(phi), then=iff(calibrated(phi), _consistent))
def by_consistency(p: Proof) -> None:
    """A loss is calibrated exactly when, for every distribution and every sequence of predictors,
    reaching the optimal φ-risk means reaching the Bayes risk."""
    with p.proving(implies(calibrated(phi), _consistent), fix=[P, eta_X, fs]):
        p.use(consistent())
    with p.proving(implies(~calibrated(phi), ~_consistent)):
        p.obtain(t, free_error())
        wrong = p.obtain(g, wrong_sequence(eta=(1 + t) / 2))
        with p.proving(forall(n, g(n) <= 0, where=natural(n))):
            p.show(by=[wrong, p.times(g(n), t)])
        p.obtain(P, TRUE, witness=[some(P, TRUE)])
        p.obtain([eta_X, fs], stuck(eta=(1 + t) / 2))
        p.show(by=p.at(_consistent, P, eta_X, fs))


equivalence = together(
    "psi.equivalence",
    "Three things are the same: the loss is calibrated; ψ tends to 0 only as its argument does; and"
    " minimising the φ-risk minimises the risk, under every distribution. A sequence whose φ-risks"
    " converge has finite φ-risks from some point on, and the statement starts it there.",
    [by_sequences, by_consistency],
    source=several(
        bartlett("The Relationship between Excess Risk and Excess φ-risk, part 3"),
        dhillon("§3.1"),
        BARTLETT_JORDAN_MCAULIFFE,
    ),
)
