"""What it means for a surrogate to serve any target loss.

There are K labels and N decisions, each numbered from 0, and L(k, y) is the cost of decision k on
label y. A rule is a relation: rule(f, k) says that it may take decision k at the scores f. So
what is proved of argmax holds however its ties are broken.
"""

from theorems.analysis.notions import inf, inf_vectors
from theorems.analysis.sums import VECTOR, K, label
from theorems.multiclass.definitions import C, Psi, f, inner, q, simplex, y
from theorems.symbols import b, c, delta, j, k, s
from verify.logic import BOOL, REAL, define, exists, forall, function, lam, power, variables

(N,) = variables("N")
(L,) = variables("L", function(REAL, VECTOR))
(rule,) = variables("rule", function(VECTOR, REAL, BOOL))

bounded_surrogate = define(
    "bounded_surrogate",
    [K, C, Psi],
    exists(b, forall([f, y], Psi(f, y) >= b, where=[C(f), label(K, y)])),
    "The surrogate is bounded below on the scores in C.",
    tex=r"#3 \text{ is bounded below on } #2 \times [#1]",
)
least_target_risk = define(
    "least_target_risk",
    [K, N, L, q],
    inf(label(N), lam(j, inner(K, q, L(j)))),
    "The mean cost of a best decision.",
    tex=r"\min_{j < #2} \langle #4, #3(j) \rangle_{#1}",
)
least_surrogate_risk = define(
    "least_surrogate_risk",
    [K, C, Psi, q],
    inf_vectors(C, lam(f, inner(K, q, Psi(f)))),
    "The infimum of the mean surrogate loss over the scores in C.",
    tex=r"\inf_{#2} \langle #4, #3 \rangle_{#1}",
)
target_regret = define(
    "target_regret",
    [K, N, L, k, q],
    inner(K, q, L(k)) - least_target_risk(K, N, L, q),
    "How much more decision k costs than a best one, under the label probabilities q.",
    tex=r"T_{#1, #2, #3}(#4, #5)",
    transparent=True,
)
surrogate_regret = define(
    "surrogate_regret",
    [K, C, Psi, f, q],
    inner(K, q, Psi(f)) - least_surrogate_risk(K, C, Psi, q),
    "How far the scores f are from optimal, under the label probabilities q.",
    tex=r"S_{#1, #2, #3}(#4, #5)",
    transparent=True,
)
always_decides = define(
    "always_decides",
    [N, C, rule],
    forall(f, exists(k, label(N, k), rule(f, k)), where=C(f)),
    "The rule has a decision at all scores in C.",
    tex=r"#3 \text{ maps } #2 \text{ to } [#1]",
)
rule_calibrated = define(
    "rule_calibrated",
    [K, N, L, C, Psi, rule],
    forall(
        q,
        exists(
            delta,
            delta > 0,
            forall(
                [f, k],
                surrogate_regret(K, C, Psi, f, q) >= delta,
                where=[C(f), label(N, k), rule(f, k), target_regret(K, N, L, k, q) > 0],
            ),
        ),
        where=simplex(K, q),
    ),
    "The rule is calibrated: scores at which it may decide wrongly stay away from optimal.",
    tex=r"#6 \text{ is calibrated from } (#5, #4) \text{ to } #3 \in \mathbb{R}^{#2 \times #1}",
)
target_calibrated = define(
    "target_calibrated",
    [K, N, L, C, Psi],
    exists(rule, always_decides(N, C, rule), rule_calibrated(K, N, L, C, Psi, rule)),
    "The surrogate is calibrated for the target: some rule is.",
    tex=r"(#5, #4) \text{ is calibrated for } #3 \in \mathbb{R}^{#2 \times #1}",
)
regret_bound = define(
    "regret_bound",
    [K, N, L, C, Psi, rule, c, s],
    forall(
        [q, f, k],
        target_regret(K, N, L, k, q) <= c * power(surrogate_regret(K, C, Psi, f, q), 1 / s),
        where=[simplex(K, q), C(f), label(N, k), rule(f, k)],
    ),
    "Under the rule, the target regret is at most c times the s-th root of the surrogate regret.",
    tex=r"T_{#1, #2, #3} \leq #7 \, S_{#1, #4, #5}^{1 / #8} \text{ under } #6",
)
