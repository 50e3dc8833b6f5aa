"""The notions in which the optimal scores of a convex, calibrated loss are described."""

from theorems.analysis.notions import convex, has_derivative, inf, left_slope, right_slope
from theorems.analysis.notions import subgradient, sup, unit
from theorems.definitions import H, calibrated, loss, minimiser
from theorems.sources import bartlett
from theorems.symbols import alpha, d, eta, phi, s, t
from verify.logic import define, eq, exists, forall, if_else, implies, lam, some, strictly_between
from verify.logic import variables

eta1, eta2, eta_hat = variables("eta1 eta2 eta_hat")
SOURCE = bartlett("Estimating Conditional Probabilities")
setting = [loss(phi), convex(phi), calibrated(phi)]
left, right = left_slope(phi), right_slope(phi)

bottoms_out = define(
    "bottoms_out",
    [phi],
    exists(alpha, subgradient(phi, alpha, 0)),
    "The loss attains its infimum, so α₀ is finite.",
    tex=r"\bar\alpha_0(#1) < \infty",
)
alpha0 = define(
    "alpha0",
    [phi],
    inf(lam(alpha, subgradient(phi, alpha, 0)), lam(alpha, alpha)),
    "Where a loss that attains its infimum first does so.",
    tex=r"\alpha_0(#1)",
)
below_alpha0 = define(
    "below_alpha0",
    [phi, t],
    implies(bottoms_out(phi), t < alpha0(phi)),
    "t < α₀, with α₀ read as ∞ if the loss never attains its infimum.",
    tex=r"#2 < \bar\alpha_0(#1)",
    transparent=True,
)
up_to_alpha0 = define(
    "up_to_alpha0",
    [phi, t],
    implies(bottoms_out(phi), t <= alpha0(phi)),
    "t ≤ α₀, with α₀ read as ∞ if the loss never attains its infimum.",
    tex=r"#2 \leq \bar\alpha_0(#1)",
    transparent=True,
)
kink = define(
    "kink",
    [phi, t],
    left(t) < right(t),
    "The two one-sided slopes differ.",
    tex=r"#1 \text{ has a kink at } #2",
    transparent=True,
)
gamma = define(
    "gamma",
    [phi],
    if_else(bottoms_out(phi), left(alpha0(phi)) / (left(alpha0(phi)) + right(-alpha0(phi))), 0),
    "The length of the range of η for which α₀ is an optimal score.",
    tex=r"\gamma(#1)",
)
plateau = define(
    "plateau",
    [phi, t],
    exists(
        [eta1, eta2],
        eta1 >= 0,
        eta1 < eta2,
        eta2 <= 1,
        minimiser(phi, eta1, t),
        minimiser(phi, eta2, t),
    ),
    "The score t is optimal for more than one η, and so for an interval of them.",
    tex=r"|I_{#1}(#2)| > 0",
)
plateau_score = define(
    "plateau_score",
    [phi, t],
    (t >= 0) & up_to_alpha0(phi, t) & plateau(phi, t),
    "A score in [0, α₀] that is optimal for more than one η.",
    tex=r"#2 \in T_{#1}",
    transparent=True,
)
on_plateau = define(
    "on_plateau",
    [phi, eta],
    unit(eta) & exists(t, plateau_score(phi, t), minimiser(phi, eta, t)),
    "η has an optimal score in [0, α₀] that it shares with another η.",
)
beta = define(
    "beta",
    [phi],
    if_else(exists(eta, on_plateau(phi, eta)), 1 - inf(on_plateau(phi), lam(eta, eta)), 0),
    "How far in from η = 1 the plateaus reach.",
    tex=r"\beta(#1)",
)
invertible = define(
    "invertible",
    [phi, eta],
    forall(
        [t, eta1],
        eq(eta1, eta),
        where=[minimiser(phi, eta, t), unit(eta1), minimiser(phi, eta1, t)],
    ),
    "No optimal score for η is optimal for another probability.",
    tex=r"\alpha^{\ast}_{#1} \text{ is invertible at } #2",
)
constant_between = define(
    "constant_between",
    [phi, eta1, eta2],
    exists(t, forall(eta, minimiser(phi, eta, t), where=[eta1 <= eta, eta <= eta2])),
    "One score is optimal for every η in an interval.",
    tex=r"\alpha^{\ast}_{#1} \text{ is constant on } [#2, #3]",
)
link = define(
    "link",
    [phi, t],
    sup(
        lam(
            eta,
            eq(eta, 0) | (strictly_between(0, eta, 1) & exists(s, s <= t, minimiser(phi, eta, s))),
        ),
        lam(eta, eta),
    ),
    "The probability that a score stands for: the largest η with an optimal score up to t.",
    tex=r"\mathrm{link}_{#1}(#2)",
)
H_slope = define(
    "H_slope",
    [phi, eta],
    some(d, has_derivative(H(phi), eta, d)),
    "The derivative of H, where it has one.",
    tex=r"H'_{#1}(#2)",
)
bregman = define(
    "bregman",
    [phi, eta_hat, eta],
    H(phi, eta_hat) + H_slope(phi, eta_hat) * (eta - eta_hat) - H(phi, eta),
    "The Bregman divergence of −H: how far H lies below its tangent at the estimate.",
    tex=r"d_{H_{#1}}(#2, #3)",
)
