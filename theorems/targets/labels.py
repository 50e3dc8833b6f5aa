"""Calibration is consistency for K labels (`consistency`), so under three surrogates that are not
calibrated the error can fail to converge (`inconsistent_risks`)."""

from theorems.analysis import naturals
from theorems.analysis.elementary import exp_positive
from theorems.analysis.notions import inf_predictors, measurable, natural, tends_to
from theorems.analysis.subsequences import always
from theorems.analysis.sums import K, label, small_naturals
from theorems.losses.named import hinge
from theorems.multiclass.definitions import C, Psi, calibrated_set, cs, f, loss_set, pred
from theorems.multiclass.definitions import sum_to_zero, surrogate, unconstrained, ww, y
from theorems.multiclass.examples.crammer_singer import hinge_not_calibrated
from theorems.multiclass.examples.exponential_inconsistent import exp_not_calibrated
from theorems.multiclass.examples.exponential_set import EXP_METHOD, exp_loss
from theorems.multiclass.examples.weston_watkins import ww_not_calibrated
from theorems.multiclass.risks.distributions import bayes_error, class_posterior, classifier, error
from theorems.multiclass.risks.distributions import f_n, finite_surrogate_risk, h_n, h_X, mistake
from theorems.multiclass.risks.distributions import q_X, table_risk
from theorems.multiclass.surrogates.methods import cs_nonnegative, ww_nonnegative
from theorems.sources import TEWARI_BARTLETT, bartlett, several
from theorems.symbols import P, epsilon, k, m, n, x
from theorems.targets.consistency import calibrated_is_consistent, consistent_is_calibrated
from theorems.targets.consistency import rule_consistent, surrogate_converges
from theorems.targets.notions import always_decides, bounded_surrogate
from theorems.targets.regrets import nonnegative_is_bounded
from theorems.targets.risks import optimal_target_risk, target_risk
from theorems.targets.votes import as_label, rule_calibrates_set
from theorems.targets.zero_one import predictor_calibrates_rule
from verify.logic import Proof, Term, all_of, claim, define, eq, exists, forall, iff, implies, lam
from verify.logic import lemma, together, variables
from verify.trusted.kernel.terms import TermLike

(decide,) = variables("decide", pred.sort)  # a label for each vector of scores
_decisions = lam([n, x], decide(f_n(n, x)))


def _names_labels(size: TermLike, scores: Term) -> Term:
    return forall(f, label(size, decide(f)), where=scores(f))


_finite = finite_surrogate_risk(K, C, Psi, P, q_X, f_n(n))
_learning = [
    class_posterior(K, q_X),
    always(_finite & measurable(_decisions(n))),
    surrogate_converges(q_X, f_n),
]
_errors_converge = tends_to(lam(n, error(K, P, q_X, _decisions(n))), bayes_error(K, P, q_X))
_always_converges = forall([P, q_X, f_n], _errors_converge, where=_learning)
consistent_by = define(
    "consistent_by",
    [K, C, Psi, decide],
    _names_labels(K, C) & _always_converges,
    "A label is decided from the scores so that, under every distribution, if the Ψ-risks of a"
    " sequence tend to the optimum, then its errors tend to the Bayes error.",
    tex=r"#3 \text{ on } #2 \text{ is consistent for } #1 \text{ classes by } #4",
)

_set, _costs = loss_set(K, C, Psi), lam([k, y], mistake(y, k))
_setting = [natural(K), K > 0, bounded_surrogate(K, C, Psi)]
_rule = lam([f, k], eq(k, decide(f)))
_as_target = {"N": K, "L": _costs, "rule": _rule}
_rule_consistent = rule_consistent(K, K, _costs, C, Psi, _rule)
_consistent = consistent_by(K, C, Psi, decide)
_target_risk = target_risk(K, _costs, P, q_X)
_least_target_risk = optimal_target_risk(K, K, _costs, P, q_X)


@lemma(
    "multiclass.error-is-target-risk",
    then=forall(h_X, eq(_target_risk(h_X), error(K, P, q_X, h_X)))
    & eq(_least_target_risk, bayes_error(K, P, q_X)),
)
def error_is_target_risk(p: Proof) -> None:
    """The error is the risk of the 0-1 target."""
    same = p.have(p.goal.args[0], by=[target_risk, error, table_risk])
    least = inf_predictors(classifier(K))
    p.same(least(_target_risk), least(error(K, P, q_X)), by=same)
    p.show(by=[optimal_target_risk, bayes_error])


@lemma(
    "multiclass.consistent-as-rule",
    given=_names_labels(K, C),
    then=iff(_consistent, _rule_consistent),
)
def consistent_as_rule(p: Proof) -> None:
    """So a way to decide labels is consistent exactly if it is as a rule for that target."""
    converges = lam(h_n, tends_to(lam(n, _target_risk(h_n(n))), _least_target_risk))
    with p.proving(implies(_rule_consistent, _always_converges), fix=[P, q_X, f_n]):
        with p.proving(always(forall(x, C(f_n(n, x))))):
            p.show(by=[p.have(_finite), finite_surrogate_risk])
        p.use(p.at(_rule_consistent, P, q_X, f_n, _decisions))
        p.same(converges(_decisions), p.goal, by=p.use(error_is_target_risk()))
    with p.proving(implies(_always_converges, _rule_consistent), fix=[P, q_X, f_n, h_n, epsilon]):
        with p.proving(always(eq(h_n(n), _decisions(n)))) as same:
            p.have(forall(x, eq(h_n(n, x), _decisions(n, x))))
        with p.proving(always(_finite & measurable(_decisions(n)))):
            p.rewrite(p.have(measurable(h_n(n))), same(n))
        p.use(p.at(_always_converges, P, q_X, f_n))
        close = p.obtain(m, p.at(_errors_converge, epsilon))
        p.take(m)
        p.fix(n)
        p.rewrite(_target_risk(h_n(n)), same(n))
        p.show(by=[close(n), error_is_target_risk()])
    p.show(by=consistent_by)


@lemma(
    "multiclass.consistent-calibrated", given=[*_setting, _consistent], then=calibrated_set(K, _set)
)
def consistent_calibrated(p: Proof) -> None:
    """If any way to decide a label from the scores is consistent, then S is calibrated."""
    p.use(consistent_as_rule(), by=consistent_by)
    p.use(consistent_is_calibrated(**_as_target))
    with p.proving(always_decides(K, C, _rule), fix=[f]):
        p.show(witness=[decide(f)], by=consistent_by)
    p.use(rule_calibrates_set(L=_costs, rule=_rule))


@claim(
    "multiclass.consistency",
    given=_setting,
    then=iff(calibrated_set(K, _set), exists(pred, consistent_by(K, C, Psi, lam(f, pred(Psi(f)))))),
    source=several(bartlett("Consistency; Classification Calibration"), TEWARI_BARTLETT),
)
def consistency(p: Proof) -> None:
    """The set S of a surrogate is calibrated exactly if some predictor is consistent: under every
    distribution, and for every sequence of score functions whose Ψ-risks tend to the optimum, the
    errors tend to the Bayes error. This is the case of the 0-1 target in `targets.consistency`.
    S need not be symmetric."""
    with p.proving(implies(*p.goal.args)):
        p.obtain(pred, p.at(calibrated_set(K, _set)))
        chosen = lam(f, as_label(Psi(f)))
        following = lam([f, k], eq(k, chosen(f)))
        p.use(predictor_calibrates_rule(L=_costs, rule=following))
        p.use(calibrated_is_consistent(N=K, L=_costs, rule=following))
        p.use(consistent_as_rule(decide=chosen), by=naturals.zero)
        p.show(witness=[as_label])
    with p.proving(implies(*p.goal.args[::-1])):
        p.obtain(pred, p.have(exists(pred, consistent_by(K, C, Psi, lam(f, pred(Psi(f)))))))
        p.use(consistent_calibrated(decide=lam(f, pred(Psi(f)))))


goes_astray = define(
    "goes_astray",
    [K, C, Psi, decide],
    exists([P, q_X, f_n], *_learning, ~_errors_converge),
    "Under some distribution, a sequence has Ψ-risks that tend to the optimum, while the errors of"
    " the labels decided from it do not tend to the Bayes error.",
    tex=r"#3 \text{ on } #2 \text{ goes astray for } #1 \text{ classes by } #4",
)


@lemma(
    "multiclass.uncalibrated-astray",
    given=[natural(K), K > 0, surrogate(K, C, Psi), ~calibrated_set(K, _set), _names_labels(K, C)],
    then=goes_astray(K, C, Psi, decide),
)
def uncalibrated_astray(p: Proof) -> None:
    """If S is not calibrated, then however labels are decided from the scores, some sequence has
    Ψ-risks that tend to the optimum and errors that do not tend to the Bayes error."""
    p.use(nonnegative_is_bounded())
    p.have(~_always_converges, by=[consistent_calibrated(), consistent_by])
    p.obtain([P, q_X, f_n], all_of(*_learning, ~_errors_converge))
    p.show(witness=[P, q_X, f_n])


_many = [natural(K), K >= 3, _names_labels(K, unconstrained)]


@lemma(
    "multiclass.ww-astray", given=_many, then=goes_astray(K, unconstrained, ww(K, hinge), decide)
)
def ww_astray(p: Proof) -> None:
    """That is so for Weston–Watkins with the hinge."""
    p.use(ww_nonnegative(phi=hinge))
    p.use(uncalibrated_astray(C=unconstrained, Psi=ww(K, hinge)), by=ww_not_calibrated())


@lemma(
    "multiclass.cs-astray", given=_many, then=goes_astray(K, unconstrained, cs(K, hinge), decide)
)
def cs_astray(p: Proof) -> None:
    """And for Crammer–Singer with the hinge."""
    p.use(cs_nonnegative(phi=hinge))
    p.use(uncalibrated_astray(C=unconstrained, Psi=cs(K, hinge)), by=hinge_not_calibrated())


@lemma(
    "multiclass.exp-astray",
    given=_names_labels(3, sum_to_zero(3)),
    then=goes_astray(3, sum_to_zero(3), exp_loss, decide),
)
def exp_astray(p: Proof) -> None:
    """And for the exponential loss on three scores that add up to 0."""
    p.have(surrogate(3, sum_to_zero(3), exp_loss), by=[surrogate, exp_positive(t=...)])
    p.use(uncalibrated_astray(**EXP_METHOD), by=[small_naturals, exp_not_calibrated])


inconsistent_risks = together(
    "multiclass.inconsistent-risks",
    "Take Weston–Watkins or Crammer–Singer with the hinge and K ≥ 3, or the exponential loss on"
    " three scores that add up to 0. However a label is decided from the scores, there are a"
    " distribution and a sequence whose Ψ-risks tend to the optimum, while its errors do not tend"
    " to the Bayes error.",
    [ww_astray, cs_astray, exp_astray],
    source=several(bartlett("Different behaviors; Example 2"), TEWARI_BARTLETT),
)
