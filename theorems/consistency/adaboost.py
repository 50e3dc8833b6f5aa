"""The line search in one round of AdaBoost, on a sample of any size."""

from theorems.analysis import naturals
from theorems.analysis.elementary import exp_positive, exp_sum, means
from theorems.analysis.notions import indicator, natural
from theorems.analysis.sums import each, sum_linear, sum_term, total
from theorems.definitions import conditional_risk
from theorems.losses.exponential import exponential_excess
from theorems.losses.named import exponential
from theorems.sources import bartlett, dhillon, several
from theorems.symbols import a, g, k, m, n, r, s, t
from verify.logic import Proof, Q, Term, all_of, define, eq, functions, if_else, iff, lam, lemma
from verify.logic import log, ne, sqrt, strictly_between, together, variables

y, F = functions("y F")
(e,) = variables("e")

sample_exponential_risk = define(
    "sample_exponential_risk",
    [n, y, F],
    total(n, lam(k, exponential(y(k) * F(k)))) / n,
    "The mean exponential loss of the scores F on n examples with the labels y.",
    tex=r"\hat{R}^{\mathrm{exp}}_{#1, #2}(#3)",
)
_weights = lam(k, exponential(y(k) * F(k)))
_missed = lam(k, indicator(ne(g(k), y(k))) * _weights(k))
weighted_error = define(
    "weighted_error",
    [n, y, F, g],
    total(n, _missed) / total(n, _weights),
    "The error of g on the sample, under weights proportional to exp(−y·F).",
    tex=r"\mathrm{err}_{#1, #2, #3}(#4)",
)
_round = [
    natural(n),
    n > 0,
    each(eq(abs(y(k)), 1) & eq(abs(g(k)), 1), n),
    eq(e, weighted_error(n, y, F, g)),
]
_before = sample_exponential_risk(n, y, F)
_best = log((1 - e) / e) / 2
_factor = 2 * sqrt(e * (1 - e))


def _after(step: Term) -> Term:
    return sample_exponential_risk(n, y, lam(k, F(k) + step * g(k)))


@lemma(
    "consistency.adaboost-weight",
    given=[eq(abs(s), 1), eq(abs(t), 1)],
    then=eq(
        exponential(s * (m + a * t)),
        exponential(a) * exponential(s * m)
        + (exponential(-a) - exponential(a)) * (indicator(ne(t, s)) * exponential(s * m)),
    ),
)
def reweighted(p: Proof) -> None:
    """A vote t of size a multiplies the weight of an example with the label s by e⁻ᵃ if it is
    right, and by eᵃ if it is wrong."""
    for agreement, step in ((eq(t, s), a), (ne(t, s), -a)):
        with p.case(agreement):
            p.have(eq(s * (m + a * t), s * m + step))
            product = exponential(s * m) * exponential(step)
            p.have(eq(exponential(s * (m + a * t)), product), by=exp_sum(s=-(s * m), t=-step))


@lemma(
    "consistency.adaboost-ratio",
    given=_round,
    then=(_before > 0) & eq(_after(a), conditional_risk(exponential, 1 - e, a) * _before),
)
def step_ratio(p: Proof) -> None:
    """A step a along g multiplies the risk by the conditional risk of a at η = 1 − e."""
    updated = lam(k, exponential(y(k) * (F(k) + a * g(k))))
    right, wrong = exponential(a), exponential(-a)
    regrouped = right * _weights(k) + (wrong - right) * _missed(k) + 0
    with p.proving(each(eq(updated(k), regrouped), n)):
        p.use(p.at(_round[2], k))
        p.use(reweighted(s=y(k), t=g(k), m=F(k)))
    split = p.use(sum_linear(K=n, z=updated, a=right, g=_weights, b=wrong - right, h=_missed, c=0))
    p.use(sum_term(K=n, g=_weights, a=0), by=[exp_positive, naturals.zero])
    positive = p.have(total(n, _weights) > 0, by=exp_positive)
    error = p.have(eq(e * total(n, _weights), total(n, _missed)), by=weighted_error)
    ratio = conditional_risk(exponential, 1 - e, a)
    sums = p.have(
        eq(total(n, updated), ratio * total(n, _weights)),
        by=[split, error, p.times(error, wrong - right)],
        only=True,
    )
    p.let(r, ratio)
    p.have(_before > 0, by=[sample_exponential_risk, positive, n > 0], only=True)
    scaled = p.have(eq(total(n, updated), r * total(n, _weights)), by=sums)
    p.have(eq(_after(a), r * _before), by=[sample_exponential_risk, scaled, n > 0], only=True)


@lemma(
    "consistency.adaboost-best",
    given=[*_round, strictly_between(0, e, 1)],
    then=all_of(
        _after(_best) <= _after(a),
        iff(eq(_after(a), _after(_best)), eq(a, _best)),
        eq(_after(_best), _factor * _before),
        _factor <= 1,
    ),
)
def best_step(p: Proof) -> None:
    """So the best step is the best score of the exponential loss there, and the factor is its H."""
    ratio = conditional_risk(exponential, 1 - e)
    odds = p.have(eq(log((1 - e) / (1 - (1 - e))) / 2, _best), by=e > 0, only=True)
    root = p.have(eq(2 * sqrt((1 - e) * (1 - (1 - e))), _factor), only=True)
    p.have(_factor <= 1, by=[means(s=e, t=1 - e, r=e * (1 - e)), e > 0, e < 1], only=True)
    p.let(m, _factor)
    facts = []
    for step, name in ((a, s), (_best, t)):
        p.let(name, ratio(step))
        facts.append(
            p.have((_before > 0) & eq(_after(step), name * _before), by=step_ratio(a=step))
        )
        excess = p.use(exponential_excess(eta=1 - e, alpha=step))
        facts.append(
            p.have((name >= m) & iff(eq(name, m), eq(step, _best)), by=[excess, odds, root])
        )
    p.show(by=[*facts, eq(m, _factor), _factor <= 1], only=True)


adaboost_step = together(
    "consistency.adaboost-step",
    """AdaBoost's step size is an exact line search. If the ±1-valued g has the weighted error e in
    (0, 1), the exponential risk of F + a·g is least at a = ½·log((1 − e)/e), where it is
    2√(e(1 − e)) times that of F.""",
    [step_ratio, best_step],
    source=several(bartlett("Large Margin Algorithms"), dhillon("§3")),
)
_ONE_MISS = {
    "n": Q(4),
    "y": lam(k, 1),
    "g": lam(k, if_else(k < 1, -1, 1)),
    "F": lam(k, 0),
    "e": Q(1, 4),
}
step_ratio.examples.append(_ONE_MISS)
best_step.examples.append(_ONE_MISS)
