"""A rule is calibrated exactly if it is consistent under every distribution: `consistency`."""

from theorems.analysis import naturals
from theorems.analysis.expectation import measurable_constant, pointwise
from theorems.analysis.notions import expectation, tends_to
from theorems.analysis.subsequences import always, null_sequence
from theorems.analysis.sums import VECTOR, K, label
from theorems.foundations import constant_mean
from theorems.multiclass.definitions import C, Psi, f, inner, q, simplex
from theorems.multiclass.risks.consistency import constant_posterior
from theorems.multiclass.risks.distributions import class_posterior, classifier, f_n, f_X
from theorems.multiclass.risks.distributions import finite_surrogate_risk, h_n, h_X
from theorems.multiclass.risks.distributions import optimal_surrogate_risk, q_X, surrogate_risk
from theorems.sources import RAMASWAMY_AGARWAL, STEINWART, several
from theorems.symbols import P, c, delta, epsilon, g, h, k, m, n, s, t, x
from theorems.targets.concrete import optimum_below
from theorems.targets.notions import L, N, bounded_surrogate, least_surrogate_risk, rule
from theorems.targets.notions import rule_calibrated, surrogate_regret, target_regret
from theorems.targets.regrets import regret_gap
from theorems.targets.risks import excess_surrogate, excess_target, optimal_target_risk
from theorems.targets.risks import surrogate_excess, surrogate_regrets, target_excess
from theorems.targets.risks import target_regrets, target_risk
from theorems.targets.transfer import decided_by_rule, regrets_at_point, well_posed
from theorems.targets.uniform import linear_bound, nearly_linear
from verify.logic import REAL, TRUE, Proof, Term, all_of, between, claim, define, eq, exists, forall
from verify.logic import function, iff, lam, lemma, some, variables

(F_n,) = variables("F_n", function(REAL, VECTOR))  # a sequence of scores
_setting = (K, N, L, C, Psi, rule)
_calibrated, _posterior = rule_calibrated(*_setting), class_posterior(K, q_X)


def surrogate_converges(posterior: Term, scores: Term) -> Term:
    """The surrogate risks of a sequence of score functions tend to the optimum."""
    risks = lam(n, surrogate_risk(K, Psi, P, posterior, scores(n)))
    return tends_to(risks, optimal_surrogate_risk(K, C, Psi, P, posterior))


def _target_converges(posterior: Term, decisions: Term) -> Term:
    risks = lam(n, target_risk(K, L, P, posterior, decisions(n)))
    return tends_to(risks, optimal_target_risk(K, N, L, P, posterior))


def _by_rule(posterior: Term, scores: Term, decisions: Term) -> Term:
    finite = finite_surrogate_risk(K, C, Psi, P, posterior, scores(n))
    follows = forall(x, rule(scores(n, x), decisions(n, x)))
    return always(all_of(finite, classifier(N, decisions(n)), follows))


rule_consistent = define(
    "rule_consistent",
    [K, N, L, C, Psi, rule],
    forall(
        [P, q_X, f_n, h_n],
        _target_converges(q_X, h_n),
        where=[_posterior, _by_rule(q_X, f_n, h_n), surrogate_converges(q_X, f_n)],
    ),
    "Under every distribution, if the surrogate risks of a sequence tend to the optimum, then so"
    " do the target risks of decisions that follow the rule.",
    tex=r"#6 \text{ is consistent from } (#5, #4) \text{ to } #3 \in \mathbb{R}^{#2 \times #1}",
)
_consistent = rule_consistent(*_setting)


@lemma(
    "targets.linear-transfer",
    given=[*well_posed, nearly_linear, *decided_by_rule],
    then=between(0, target_excess, epsilon + c * surrogate_excess),
)
def linear_transfer(p: Proof) -> None:
    """A linear bound between the regrets holds between the excess risks."""
    p.use(excess_target())
    same = p.have(
        eq(surrogate_excess, expectation(P, surrogate_regrets)), by=p.use(excess_surrogate())
    )
    mean = expectation(P, target_regrets)
    with pointwise(p, mean >= 0):
        p.use(regrets_at_point())
    with pointwise(p, mean <= epsilon + c * expectation(P, surrogate_regrets)):
        p.use(regrets_at_point())
        p.use(p.at(nearly_linear, q_X(x), f_X(x), h_X(x)))
    p.show(by=p.times(c, same))


@lemma("targets.calibrated-consistent", given=[*well_posed, _calibrated], then=_consistent)
def calibrated_is_consistent(p: Proof) -> None:
    """A calibrated rule has a linear bound up to any ε, and so is consistent."""
    p.fix(P, q_X, f_n, h_n, s)
    follows = _by_rule(q_X, f_n, h_n)
    p.use(p.at(follows, 0), by=naturals.zero)
    p.obtain(c, linear_bound(f0=f_n(0, some(x, TRUE)), epsilon=s / 2), by=finite_surrogate_risk)
    p.obtain(t, eq(c * t, s / 2), witness=[s / 2 / c])
    close = p.obtain(m, p.at(surrogate_converges(q_X, f_n), t), by=p.times(c, t))
    p.take(m)
    p.fix(n)
    p.use(close(n))
    p.use(p.at(follows, n))
    p.use(linear_transfer(f_X=f_n(n), h_X=h_n(n), epsilon=s / 2))
    risk = surrogate_risk(K, Psi, P, q_X, f_n(n))
    p.show(by=p.times(c, risk - optimal_surrogate_risk(K, C, Psi, P, q_X) < t))


_wrong = lam([f, k], all_of(C(f), label(N, k), rule(f, k), target_regret(K, N, L, k, q) > 0))
_optimal = tends_to(lam(n, inner(K, q, Psi(F_n(n)))), least_surrogate_risk(K, C, Psi, q))


@lemma(
    "targets.misleading-sequence",
    given=[bounded_surrogate(K, C, Psi), ~_calibrated],
    then=exists([q, F_n, g], simplex(K, q), always(_wrong(F_n(n), g(n))), _optimal),
)
def misleading_sequence(p: Proof) -> None:
    """If a rule is not calibrated, then under some label probabilities it may decide wrongly all
    along a sequence of scores whose risk tends to the optimum."""
    regret = surrogate_regret(K, C, Psi, f, q)
    apart = forall([f, k], regret >= delta, where=list(_wrong(f, k).args))
    p.obtain(q, simplex(K, q) & ~exists(delta, delta > 0, apart), by=rule_calibrated)
    p.obtain(h, null_sequence)
    misleads = lam([n, f], exists(k, _wrong(f, k)) & (regret < h(n)))
    scores = lam(n, some(f, misleads(n, f)))
    with p.proving(always(misleads(n, scores(n)))):
        with p.proving(~lam(delta, apart)(h(n))):
            p.have(exists(delta, delta > 0, apart), witness=[h(n)])
        p.obtain([f, k], _wrong(f, k) & (regret < h(n)))
        p.have(exists(k, _wrong(f, k)), witness=[k])
        p.have(exists(f, misleads(n, f)), witness=[f])
    chosen = p.obtain(F_n, always(misleads(n, F_n(n))), witness=[scores])
    decisions = lam(n, some(k, _wrong(F_n(n), k)))
    with p.proving(always(_wrong(F_n(n), decisions(n)))):
        p.use(chosen(n))
    with p.proving(_optimal, fix=[epsilon]):
        small = p.obtain(m, p.at(tends_to(h, 0), epsilon))
        p.take(m)
        p.fix(n)
        p.use(chosen(n))
        p.show(by=[small(n), optimum_below(f=F_n(n))])
    p.show(witness=[q, F_n, decisions])


_constant = lam(x, q)


@lemma(
    "targets.one-point",
    given=[*well_posed, simplex(K, q), C(f), label(N, k)],
    then=all_of(
        finite_surrogate_risk(K, C, Psi, P, _constant, lam(x, f)),
        classifier(N, lam(x, k)),
        eq(
            lam([q_X, f_X], surrogate_excess)(_constant, lam(x, f)),
            surrogate_regret(K, C, Psi, f, q),
        ),
        eq(lam([q_X, h_X], target_excess)(_constant, lam(x, k)), target_regret(K, N, L, k, q)),
    ),
)
def one_point(p: Proof) -> None:
    """Where nothing depends on X, the excess risks are the regrets."""
    p.use(constant_posterior())
    p.use(constant_mean(c=inner(K, q, Psi(f))))
    p.have(p.goal.args[0], by=[finite_surrogate_risk, measurable_constant])
    p.use(measurable_constant(c=k))
    p.use(excess_surrogate(q_X=_constant, f_X=lam(x, f)))
    p.use(excess_target(q_X=_constant, h_X=lam(x, k)))
    for regret in (surrogate_regret(K, C, Psi, f, q), target_regret(K, N, L, k, q)):
        p.use(constant_mean(c=regret))


@lemma("targets.consistent-calibrated", given=[*well_posed, _consistent], then=_calibrated)
def consistent_is_calibrated(p: Proof) -> None:
    """A consistent rule is calibrated. Otherwise a misleading sequence, taken as constants, has
    target regrets that stay away from 0."""
    p.by_contradiction()
    p.obtain([q, F_n, g], misleading_sequence())
    p.use(constant_posterior())
    p.obtain(P, TRUE)
    scores, decisions = lam([n, x], F_n(n)), lam([n, x], g(n))
    here = one_point(f=F_n(n), k=g(n))
    with p.proving(_by_rule(_constant, scores, decisions)):
        p.use(here)
    with p.proving(surrogate_converges(_constant, scores), fix=[epsilon]):
        close = p.obtain(m, p.at(_optimal, epsilon))
        p.take(m)
        p.fix(n)
        p.use(here)
        p.use(close(n))
    p.use(p.at(_consistent, P, _constant, scores, decisions))
    gap = p.obtain(t, regret_gap())
    close = p.obtain(m, p.at(_target_converges(_constant, decisions), t))
    p.obtain(n, naturals.archimedean(b=m))
    p.use(here)
    p.show(by=[close(n), gap(g(n))])


@claim(
    "targets.consistency",
    given=well_posed,
    then=iff(_calibrated, _consistent),
    source=several(STEINWART, RAMASWAMY_AGARWAL),
)
def consistency(p: Proof) -> None:
    """A rule is calibrated exactly if, under every distribution, an excess surrogate risk that
    tends to 0 forces the excess target risk to 0. The simplex is compact, so calibration is
    uniform: up to any ε, the target regret is at most a multiple of the surrogate regret, and that
    can be averaged. For the converse one point is enough."""
    p.show(by=[calibrated_is_consistent(), consistent_is_calibrated()])
