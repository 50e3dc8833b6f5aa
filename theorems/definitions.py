"""The notions of binary classification with a margin loss. All of them are defined, so
whatever the claims say of them is derived.

The pair (X, Y) is given by the law P of X and by η(x) = P(Y = 1 | X = x), as every joint law
can be. A score of 0 predicts the label −1.
"""

from theorems.analysis.notions import envelope, expectation, indicator, inf, inf_predictors
from theorems.analysis.notions import integrable, measurable, sup, unit
from theorems.symbols import HALF, POINT, P, alpha, eta, eta_X, f, g, phi, theta, u, x
from verify.logic import REAL, TRUE, define, forall, function, if_else, lam, ne, variables

(y,) = variables("y")
(cost,) = variables("cost", function(POINT, REAL, REAL))

loss = define(
    "loss",
    [phi],
    forall(alpha, phi(alpha) >= 0),
    "A margin loss: any function from ℝ to [0, ∞).",
    tex=r"#1 \geq 0",
    transparent=True,
)
conditional_risk = define(
    "conditional_risk",
    [phi, eta, alpha],
    eta * phi(alpha) + (1 - eta) * phi(-alpha),
    "The mean loss of the score α where the label is 1 with probability η.",
    tex=r"C_{#1}(#2, #3)",
    transparent=True,
)
wrong_sign = define(
    "wrong_sign",
    [eta, alpha],
    alpha * (2 * eta - 1) <= 0,
    "The score α does not side strictly with the likelier label.",
    transparent=True,
)
H = define(
    "H",
    [phi, eta],
    inf(lam(alpha, TRUE), lam(alpha, conditional_risk(phi, eta, alpha))),
    "The optimal conditional risk.",
    tex=r"H_{#1}(#2)",
)
H_minus = define(
    "H_minus",
    [phi, eta],
    inf(lam(alpha, wrong_sign(eta, alpha)), lam(alpha, conditional_risk(phi, eta, alpha))),
    "The optimal conditional risk among scores of the wrong sign.",
    tex=r"H^{-}_{#1}(#2)",
)
minimiser = define(
    "minimiser",
    [phi, eta, alpha],
    forall(u, conditional_risk(phi, eta, alpha) <= conditional_risk(phi, eta, u)),
    "The real score α has the least conditional risk at η.",
    tex=r"#3 \in \alpha^{\ast}_{#1}(#2)",
)
calibrated = define(
    "calibrated",
    [phi],
    forall(eta, H_minus(phi, eta) > H(phi, eta), where=[unit(eta), ne(eta, HALF)]),
    "Classification-calibrated: the wrong sign costs strictly more at each η but ½, 0 and 1"
    " included.",
    tex=r"#1 \text{ is calibrated}",
)
psi_tilde = define(
    "psi_tilde",
    [phi, theta],
    H_minus(phi, (1 + theta) / 2) - H(phi, (1 + theta) / 2),
    "What the wrong sign costs where |2η − 1| = θ.",
    tex=r"\tilde\psi_{#1}(#2)",
    transparent=True,
)
psi = define(
    "psi",
    [phi, theta],
    envelope(psi_tilde(phi), theta),
    "The ψ-transform: the closed convex envelope of the cost of the wrong sign.",
    tex=r"\psi_{#1}(#2)",
)
psi_at_least = define(
    "psi_at_least",
    [phi, g],
    forall(theta, psi(phi, theta) >= g(theta), where=unit(theta)),
    "g is a lower bound of ψ on [0, 1].",
    tex=r"\psi_{#1}(#{2.var}) \geq #{2.body} \text{ on } [0, 1]",
)
psi_inverse = define(
    "psi_inverse",
    [phi, u],
    sup(lam(theta, unit(theta) & (psi(phi, theta) <= u)), lam(theta, theta)),
    "The largest θ in [0, 1] with ψ(θ) ≤ u.",
    tex=r"\psi^{-1}_{#1}(#2)",
)

sign = define(
    "sign",
    [alpha],
    if_else(alpha > 0, 1, -1),
    "The label that a score predicts.",
    tex=r"\mathrm{sign}(#1)",
    transparent=True,
)
posterior = define(
    "posterior",
    [eta_X],
    measurable(eta_X) & forall(x, unit(eta_X(x))),
    "A conditional probability of the label 1: measurable, with values in [0, 1].",
    tex=r"#1 \text{ is a posterior}",
    transparent=True,
)
joint_mean = define(
    "joint_mean",
    [P, eta_X, cost],
    expectation(P, lam(x, eta_X(x) * cost(x, 1) + (1 - eta_X(x)) * cost(x, -1))),
    "The mean of cost(X, Y).",
    tex=r"\mathbb{E}_{#1, #2}[#3]",
)
risk = define(
    "risk",
    [P, eta_X, f],
    joint_mean(P, eta_X, lam([x, y], indicator(ne(sign(f(x)), y)))),
    "The probability that the sign of f(X) is not Y.",
    tex=r"R_{#1, #2}(#3)",
)
phi_risk = define(
    "phi_risk",
    [phi, P, eta_X, f],
    joint_mean(P, eta_X, lam([x, y], phi(y * f(x)))),
    "The mean of φ(Y f(X)).",
    tex=r"R^{#1}_{#2, #3}(#4)",
)
finite_risk = define(
    "finite_risk",
    [phi, P, eta_X, f],
    measurable(f) & integrable(P, lam(x, conditional_risk(phi, eta_X(x), f(x)))),
    "f is measurable and its φ-risk is finite. An f of infinite φ-risk meets every upper bound"
    " by its excess φ-risk, and does not bear on the optimal φ-risk.",
    tex=r"R^{#1}_{#2, #3}(#4) < \infty",
    transparent=True,
)
bayes_risk = define(
    "bayes_risk",
    [P, eta_X],
    inf_predictors(measurable, risk(P, eta_X)),
    "The least risk of any measurable f.",
    tex=r"R^{\ast}_{#1, #2}",
)
optimal_phi_risk = define(
    "optimal_phi_risk",
    [phi, P, eta_X],
    inf_predictors(finite_risk(phi, P, eta_X), phi_risk(phi, P, eta_X)),
    "The infimum of the φ-risk over all measurable f.",
    tex=r"R^{#1 \ast}_{#2, #3}",
)
excess_risk = define(
    "excess_risk",
    [P, eta_X, f],
    risk(P, eta_X, f) - bayes_risk(P, eta_X),
    "How much more often f errs than it must.",
    tex=r"\Delta R_{#1, #2}(#3)",
    transparent=True,
)
excess_phi_risk = define(
    "excess_phi_risk",
    [phi, P, eta_X, f],
    phi_risk(phi, P, eta_X, f) - optimal_phi_risk(phi, P, eta_X),
    "How far f is from the optimal φ-risk.",
    tex=r"\Delta R^{#1}_{#2, #3}(#4)",
    transparent=True,
)
