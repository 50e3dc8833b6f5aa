"""Risks with K labels. The pair (X, Y) is given by the law P of X and by the class probabilities
q_X(x) at each point, as every joint law can be."""

from theorems.analysis.notions import expectation, inf, inf_predictors, integrable, measurable
from theorems.analysis.notions import tends_to
from theorems.analysis.simple_functions import FIELD
from theorems.analysis.subsequences import always
from theorems.analysis.sums import K, argmax, each, label, total
from theorems.multiclass.definitions import C, Psi, inner, q, simplex, y
from theorems.symbols import RANDOM, P, a, k, n, w, x
from verify.logic import REAL, all_of, define, eq, exists, forall, function, if_else, lam, some
from verify.logic import variables

q_X, f_X = variables("q_X f_X", FIELD)  # class probabilities, and scores, at each point
(h_X,) = variables("h_X", RANDOM)  # a label at each point
(L,) = variables("L", function(REAL, REAL, REAL))  # L(y, k): the cost of predicting k for y
(cost,) = variables("cost", FIELD)
(f_n,) = variables("f_n", function(REAL, FIELD))  # a sequence of score functions
(h_n,) = variables("h_n", function(REAL, RANDOM))  # and of classifiers

largest = define(
    "largest",
    [K, q],
    q(some(a, argmax(K, q, a))),
    "The greatest entry of q.",
    tex=r"\max_{[#1]} #2",
)
class_posterior = define(
    "class_posterior",
    [K, q_X],
    forall(x, simplex(K, q_X(x))) & each(measurable(lam(x, q_X(x, k)))),
    "The conditional probabilities of K labels: measurable, with values in the simplex.",
    tex=r"#2 \text{ is a posterior on } [#1]",
)
classifier = define(
    "classifier",
    [K, h_X],
    measurable(h_X) & forall(x, label(K, h_X(x))),
    "A measurable choice of a label at each point.",
    tex=r"#2 : \mathcal{X} \to [#1]",
    transparent=True,
)
label_mean = define(
    "label_mean",
    [K, P, q_X, cost],
    expectation(P, lam(x, total(K, lam(y, q_X(x, y) * cost(x, y))))),
    "The mean of cost(X, Y), for a label Y among K.",
    tex=r"\mathbb{E}^{#1}_{#2, #3}[#4]",
)
table_risk = define(
    "table_risk",
    [K, L, P, q_X, h_X],
    label_mean(K, P, q_X, lam([x, y], L(y, h_X(x)))),
    "The mean of L(Y, h(X)), for a table L of costs.",
    tex=r"R^{#1}_{#3, #4}(#5; #2)",
)
mistake = define(
    "mistake",
    [y, k],
    if_else(eq(y, k), 0, 1),
    "The 0-1 table: any wrong label costs 1.",
    tex=r"\mathbf{1}[#1 \neq #2]",
    transparent=True,
)
error = define(
    "error",
    [K, P, q_X, h_X],
    table_risk(K, mistake, P, q_X, h_X),
    "The probability that h(X) is not Y.",
    tex=r"R^{#1}_{#2, #3}(#4)",
)
bayes_error = define(
    "bayes_error",
    [K, P, q_X],
    inf_predictors(classifier(K), error(K, P, q_X)),
    "The least error of any classifier.",
    tex=r"R^{#1 \ast}_{#2, #3}",
)
surrogate_risk = define(
    "surrogate_risk",
    [K, Psi, P, q_X, f_X],
    label_mean(K, P, q_X, lam(x, Psi(f_X(x)))),
    "The Ψ-risk: the mean loss of the scores f(X) on the label Y.",
    tex=r"R^{#1, #2}_{#3, #4}(#5)",
)
finite_surrogate_risk = define(
    "finite_surrogate_risk",
    [K, C, Psi, P, q_X, f_X],
    all_of(
        forall(x, C(f_X(x))),
        each(measurable(lam(x, f_X(x, k)))),
        integrable(P, lam(x, inner(K, q_X(x), Psi(f_X(x))))),
    ),
    "f is measurable, has its values in C, and has a finite Ψ-risk. An f of infinite Ψ-risk meets"
    " every upper bound by its excess Ψ-risk, and does not bear on the optimal Ψ-risk.",
    tex=r"#6 : \mathcal{X} \to #2 \text{ has } R^{#1, #3}_{#4, #5} < \infty",
)
reached_risks = lam(
    w,
    exists(
        f_X,
        finite_surrogate_risk(K, C, Psi, P, q_X, f_X),
        eq(w, surrogate_risk(K, Psi, P, q_X, f_X)),
    ),
)
optimal_surrogate_risk = define(
    "optimal_surrogate_risk",
    [K, C, Psi, P, q_X],
    inf(reached_risks, lam(w, w)),
    "The infimum of the Ψ-risk over all measurable f with values in C.",
    tex=r"R^{#1, #2, #3 \ast}_{#4, #5}",
)
argmax_consistent = define(
    "argmax_consistent",
    [K, C, Psi],
    forall(
        [P, q_X, f_n, h_n],
        tends_to(lam(n, error(K, P, q_X, h_n(n))), bayes_error(K, P, q_X)),
        where=[
            class_posterior(K, q_X),
            always(finite_surrogate_risk(K, C, Psi, P, q_X, f_n(n))),
            always(measurable(h_n(n)) & forall(x, argmax(K, f_n(n, x), h_n(n, x)))),
            tends_to(
                lam(n, surrogate_risk(K, Psi, P, q_X, f_n(n))),
                optimal_surrogate_risk(K, C, Psi, P, q_X),
            ),
        ],
    ),
    "Under every distribution, if the Ψ-risk of a sequence tends to the optimum, then the error of"
    " predicting its greatest score tends to the Bayes error, however ties are broken.",
    tex=r"#3 \text{ on } #2 \text{ is consistent for } #1 \text{ classes by argmax}",
)
