"""A margin loss is calibrated exactly if the sign rule is: `margin_rule`. With the multiclass
half, that gives `zero_one`."""

from theorems.analysis.notions import unit
from theorems.analysis.sums import VECTOR, argmax, label, small_labels, small_naturals
from theorems.calibration.optimal_risk import h_greatest, h_lower, h_minus_greatest, h_minus_lower
from theorems.calibration.optimal_risk import h_symmetric
from theorems.definitions import H, H_minus, calibrated, conditional_risk, loss, wrong_sign
from theorems.multiclass.definitions import C, Psi, f, inner, q, simplex, unconstrained, v, y
from theorems.multiclass.geometry.simplex import inner_small, simplex_small
from theorems.multiclass.risks.distributions import mistake
from theorems.multiclass.surrogates.optima import vector
from theorems.sources import BARTLETT_JORDAN_MCAULIFFE, TEWARI_BARTLETT, several
from theorems.symbols import HALF, a, alpha, b, c, delta, eta, k, phi
from theorems.targets.notions import L, always_decides, least_surrogate_risk, rule, rule_calibrated
from theorems.targets.notions import surrogate_regret, target_regret
from theorems.targets.regrets import least_loss_between
from theorems.targets.votes import some_rule
from theorems.targets.zero_one import argmax_rule, zero_one_regret, zero_one_target
from verify.logic import REAL, Proof, eq, exists, forall, function, if_else, iff, implies, lam
from verify.logic import lemma, minimum, together, variables

(margin,) = variables("margin", function(VECTOR, REAL))
_mirrored = forall(f, eq(Psi(f, 0), phi(margin(f))) & eq(Psi(f, 1), phi(-margin(f))), where=C(f))
(scores_at,) = variables("scores_at", function(REAL, VECTOR))  # scores with a given margin
_onto = forall(alpha, C(scores_at(alpha)) & eq(margin(scores_at(alpha)), alpha))
_form = [loss(phi), _mirrored, _onto]
_by_sign = forall(
    f, implies(rule(f, 0), margin(f) >= 0) & implies(rule(f, 1), margin(f) <= 0), where=C(f)
)
_setting = [*_form, zero_one_target(2, L), _by_sign]
_calibrated = rule_calibrated(2, 2, L, C, Psi, rule)
_regret = conditional_risk(phi, q(0), margin(f)) - H(phi, q(0))


@lemma(
    "targets.margin-regret",
    given=[*_form, simplex(2, q), C(f)],
    then=eq(surrogate_regret(2, C, Psi, f, q), _regret),
)
def margin_regret(p: Proof) -> None:
    """The surrogate regret is what the margin loses against H."""
    risk, least = conditional_risk(phi, q(0)), least_surrogate_risk(2, C, Psi, q)
    whole = p.have(eq(q(0) + q(1), 1) & unit(q(0)), by=simplex_small())
    same = eq(inner(2, q, Psi(v)), risk(margin(v))) & (H(phi, q(0)) <= inner(2, q, Psi(v)))
    with p.proving(forall(v, same, where=C(v))) as risks:
        p.use(p.at(_mirrored, v))
        products = [
            p.times(q(0), eq(Psi(v, 0), phi(margin(v)))),
            p.times(q(1), eq(Psi(v, 1), phi(-margin(v)))),
            p.times(eq(q(0) + q(1), 1), phi(-margin(v))),
        ]
        p.show(by=[whole, inner_small(z=Psi(v)), h_lower(eta=q(0), alpha=margin(v)), *products])
    with p.proving(forall(alpha, least <= risk(alpha))):
        p.obtain(v, C(v) & eq(margin(v), alpha), witness=[scores_at(alpha)])
        p.use(least_loss_between(K=2, f0=v, c=H(phi, q(0))), by=risks)
        p.show(by=[risks(v), p.same(risk(margin(v)), risk(alpha))])
    p.use(h_greatest(eta=q(0), b=least))
    p.use(least_loss_between(K=2, f0=f, c=H(phi, q(0))), by=risks)
    p.show(by=risks(f))


@lemma(
    "targets.wrong-of-two",
    given=[zero_one_target(2, L), simplex(2, q), label(2, k)],
    then=iff(target_regret(2, 2, L, k, q) > 0, if_else(eq(k, 0), q(0) < HALF, q(0) > HALF)),
)
def wrong_of_two(p: Proof) -> None:
    """Of two labels, the wrong one has a probability below ½."""
    p.use(zero_one_regret(K=2, b=k))
    labels = [small_labels(k=at) for at in (0, 1, ...)]
    p.have(label(2, 0) & label(2, 1), by=labels)
    p.have(eq(q(0) + q(1), 1), by=simplex_small())
    p.show(by=[argmax, *labels, p.have(eq(q(k), if_else(eq(k, 0), q(0), q(1))), by=labels)])


@lemma("targets.margin-calibrates-rule", given=[*_setting, calibrated(phi)], then=_calibrated)
def margin_calibrates_rule(p: Proof) -> None:
    """Under a calibrated loss, a wrong decision by the sign costs at least H⁻ − H."""
    p.fix(q)
    p.have(unit(q(0)), by=simplex_small())
    gap = H_minus(phi, q(0)) - H(phi, q(0))
    p.take(if_else(eq(q(0), HALF), 1, gap))
    p.have(p.goal.args[0], by=p.at(calibrated(phi), q(0)))
    with p.proving(p.goal.args[1]):
        p.use(margin_regret())
        p.use(wrong_of_two())
        signs = [small_labels(), p.at(_by_sign, f), p.times(margin(f), 2 * q(0) - 1)]
        p.use(h_minus_lower(eta=q(0), alpha=margin(f)), by=signs)


_decides = always_decides(2, C, rule)
_costly = forall(
    [f, k],
    conditional_risk(phi, eta, margin(f)) >= H(phi, eta) + delta,
    where=[C(f), label(2, k), rule(f, k), if_else(eq(k, 0), eta < HALF, eta > HALF)],
)


@lemma(
    "targets.wrong-sign-costs",
    given=[*_setting, _calibrated, unit(eta)],
    then=exists(delta, delta > 0, _costly),
)
def wrong_sign_costs(p: Proof) -> None:
    """What a calibrated rule says in terms of η."""
    p.obtain(q, eq(q(0), eta) & eq(q(1), 1 - eta), witness=[vector(eta, 1 - eta)])
    p.have(simplex(2, q), by=simplex_small())
    apart = p.obtain(delta, p.at(_calibrated, q))
    p.take(delta)
    with p.proving(_costly):
        p.use(wrong_of_two())
        p.use(margin_regret())
        p.use(apart(f, k))
        p.same(conditional_risk(phi, q(0), margin(f)), conditional_risk(phi, eta, margin(f)))


@lemma(
    "targets.rule-calibrates-margin", given=[*_setting, _decides, _calibrated], then=calibrated(phi)
)
def rule_calibrates_margin(p: Proof) -> None:
    """If the sign rule is calibrated, so is the loss. At the margin 0 the rule is wrong for η or
    for 1 − η, and both have the same conditional risk there and the same H."""
    p.fix(eta)
    own = p.obtain(a, wrong_sign_costs())
    mirrored = p.obtain(b, wrong_sign_costs(eta=1 - eta))
    p.use(h_symmetric())
    p.let(c, H(phi, eta) + minimum(a, b))
    risk = conditional_risk(phi, eta)
    with p.proving(forall(alpha, c <= risk(alpha), where=wrong_sign(eta, alpha))):
        p.obtain(f, C(f) & eq(margin(f), alpha), witness=[scores_at(alpha)])
        p.obtain(k, p.at(_decides, f))
        p.same(risk(margin(f)), risk(alpha))
        with p.case(eq(alpha, 0)):
            for chance in (eta, 1 - eta):
                at_zero = p.same(
                    conditional_risk(phi, chance, margin(f)), conditional_risk(phi, chance, 0)
                )
                p.have(eq(at_zero.formula.args[1], phi(0)), only=True)
            p.show(by=[own(f, k), mirrored(f, k)])
        signs = [small_labels(), p.at(_by_sign, f), p.times(alpha, 2 * eta - 1)]
        p.show(by=[own(f, k), *signs])
    p.use(h_minus_greatest(b=c))


@lemma("targets.margin-rule", given=[*_setting, _decides], then=iff(_calibrated, calibrated(phi)))
def margin_rule(p: Proof) -> None:
    """Let two labels have the losses φ(α) and φ(−α), for a margin α that takes every value. A rule
    that follows its sign, with any choice at 0, is calibrated exactly if φ is."""
    p.show(by=[margin_calibrates_rule(), rule_calibrates_margin()])


_losses = lam([f, y], if_else(eq(y, 0), phi(f(0)), phi(-f(0))))
_sign = lam([f, k], eq(k, if_else(f(0) > 0, 0, 1)))


@lemma(
    "targets.sign-rule",
    given=loss(phi),
    then=iff(rule_calibrated(2, 2, mistake, unconstrained, _losses, _sign), calibrated(phi)),
)
def sign_rule(p: Proof) -> None:
    """So a margin loss is calibrated exactly if the sign of one score is a calibrated rule."""
    with p.proving(always_decides(2, unconstrained, _sign), fix=[f]):
        p.show(witness=[if_else(f(0) > 0, 0, 1)], by=small_naturals)
    one_score = {"margin": lam(f, f(0)), "scores_at": lam(alpha, vector(alpha))}
    p.use(margin_rule(L=mistake, C=unconstrained, Psi=_losses, rule=_sign, **one_score))


zero_one = together(
    "targets.zero-one",
    "For the 0-1 target these notions are the earlier ones. A margin loss is calibrated exactly if"
    " the sign rule is, and a multiclass loss exactly if some rule is. A rule speaks only of"
    " scores. At a mixture of their losses, a predictor follows the decision with the most weight.",
    [sign_rule, margin_rule, argmax_rule, some_rule],
    source=several("Supplied here", BARTLETT_JORDAN_MCAULIFFE, TEWARI_BARTLETT),
)
