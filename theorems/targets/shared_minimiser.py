"""How calibration fails: scores that are as good as optimal, and yet lead to a wrong decision.

`rule_fails` refutes one rule with one distribution. `shared_minimiser` refutes every rule with
several distributions that have no best decision in common.
"""

from theorems.analysis import naturals
from theorems.analysis.notions import natural, tends_to
from theorems.analysis.subsequences import Z
from theorems.analysis.sums import VECTOR, K, each, induction_up_to, label, last_label, no_label
from theorems.multiclass.definitions import C, M, Psi, f, q, simplex
from theorems.sources import RAMASWAMY_AGARWAL
from theorems.symbols import a, b, delta, i, j, k, m, n, t
from theorems.targets.concrete import advantage, best_rival, common_margin, excess, setting
from theorems.targets.notions import L, N, always_decides, rule, rule_calibrated, surrogate_regret
from theorems.targets.notions import target_calibrated, target_regret
from verify.logic import REAL, Proof, Term, claim, exists, forall, function, implies, lam, lemma
from verify.logic import maximum, variables

(R,) = variables("R", function(REAL, VECTOR))  # R(i) is a distribution on the labels
_tempted = forall(delta, exists(f, C(f), rule(f, k), excess < delta), where=delta > 0)


@lemma(
    "targets.rule-fails",
    given=[natural(N), simplex(K, q), label(N, k), label(N, j), advantage > 0, _tempted],
    then=~rule_calibrated(*setting),
)
def rule_fails(p: Proof) -> None:
    """A rule that takes a beaten decision at scores as near optimal as one likes is not
    calibrated."""
    p.by_contradiction()
    apart = p.obtain(a, p.at(rule_calibrated(*setting), q))
    p.obtain(f, p.at(_tempted, a))
    p.use(best_rival())
    p.use(apart(f, k))


def _regret(scores: Term, at: Term) -> Term:
    return surrogate_regret(K, C, Psi, scores, R(at))


_distributions = forall(i, simplex(K, R(i)), where=label(M, i))
_shared = forall(
    delta, exists(f, C(f), forall(i, _regret(f, i) < delta, where=label(M, i))), where=delta > 0
)
_no_common_best = forall(
    k, exists(i, label(M, i), target_regret(K, N, L, k, R(i)) > 0), where=label(N, k)
)


@lemma(
    "targets.nearly-shared-minimiser",
    given=[natural(M), _distributions, _shared, _no_common_best],
    then=~target_calibrated(K, N, L, C, Psi),
)
def nearly_shared(p: Proof) -> None:
    """No rule is calibrated if the same scores come as near optimal as one likes for each of
    several distributions that have no best decision in common."""
    p.by_contradiction()
    p.obtain(rule, p.have(target_calibrated(K, N, L, C, Psi)))
    # One margin serves all the distributions. Scores within it leave the rule no decision.
    wrong = [C(f), label(N, k), rule(f, k), target_regret(K, N, L, k, R(i)) > 0]
    margin = lam([i, t], forall([f, k], _regret(f, i) >= t, where=wrong))
    with p.proving(forall(i, exists(t, t > 0, margin(i, t)), where=label(M, i))):
        p.use(p.at(rule_calibrated(*setting), R(i)))
    common = p.obtain(a, common_margin(B=margin))
    near = p.obtain(f, p.at(_shared, a))
    p.obtain(k, p.at(always_decides(N, C, rule), f))
    p.obtain(i, p.at(_no_common_best, k))
    apart = p.obtain(t, common(i))
    p.show(by=[apart(f, k), near(i)])


_minimising = forall(i, tends_to(lam(n, _regret(Z(n), i)), 0), where=label(M, i))


@claim(
    "targets.shared-minimiser",
    given=[
        natural(M),
        _distributions,
        forall(n, C(Z(n)), where=natural(n)),
        _minimising,
        _no_common_best,
    ],
    then=~target_calibrated(K, N, L, C, Psi),
    source=RAMASWAMY_AGARWAL,
)
def shared_minimiser(p: Proof) -> None:
    """If one sequence of scores is minimising for each of finitely many distributions that have
    no best decision in common, no rule is calibrated."""
    with p.proving(_shared):
        # Each distribution is within δ from some index on, and so all are from the latest.
        settled = lam([i, m], forall(n, _regret(Z(n), i) < delta, where=[natural(n), n >= m]))
        all_by = lam(j, exists(m, forall(i, settled(i, m), where=label(j, i))))
        p.have(all_by(0), witness=[0], by=no_label)
        with p.proving(each(implies(all_by(k), all_by(k + 1)), M), fix=[j]):
            earlier = p.obtain(a, p.have(all_by(j)))
            last = p.obtain(b, p.use(p.at(_minimising, j))(delta))
            p.take(maximum(a, b))
            p.fix(i, n)
            p.show(by=[last_label(n=j, k=i), earlier(i, n), last(n)])
        latest = p.obtain(m, induction_up_to(K=M, A=all_by))
        p.obtain(n, naturals.archimedean(b=m))
        with p.proving(forall(i, _regret(Z(n), i) < delta, where=label(M, i))):
            p.use(latest(i, n))
        p.show(witness=[Z(n)])
    p.use(nearly_shared())
