"""Slips of notation in the sources. The claims use the intended reading of each."""

from verify.claims.notes import Misprint

_BARTLETT = "Bartlett, slides"
_DHILLON = "Dhillon, survey"
_LECTURE = "Lecture 14"
_KIM = "Kim, notes"

MISPRINTS = (
    Misprint(
        f"{_BARTLETT}, Large Margin Algorithms",
        "max(0, (0.8 − α)²), in which the maximum has no effect",
        "likely max(0, 0.8 − α)²; `losses.neural-net` treats both",
    ),
    Misprint(
        f"{_BARTLETT}, Estimating Conditional Probabilities",
        "α*(η) as a set in one place and a point in another; no value for γ when α₀ = ∞",
        "a set throughout; γ = 0",
    ),
    Misprint(f"{_BARTLETT}, Example 2", "z ∈ ℝ₊", "z ∈ ℝ₊³"),
    Misprint(f"{_DHILLON}, §2 and §3", "𝒢 ∈ {±1}^𝒳", "𝒢 ⊆ {±1}^𝒳"),
    Misprint(
        f"{_DHILLON}, §3.1",
        "calibration by sequences, with α in the limit and no condition on η",
        "αᵢ, and η ≠ 1/2: see `calibration.sequences`",
    ),
    Misprint(
        f"{_DHILLON}, §3.2",
        "minimising Q yields φ; A, 𝓕, f̂_n^λ, F_B and L_∞ appear without definitions",
        "it yields f; the claims on consistency fix the notation",
    ),
    Misprint(
        f"{_DHILLON}, §3.2",
        "F_∞^(t_n) for AdaBoost on the sample as well as on the population",
        "F_n^(t_n) on the sample",
    ),
    Misprint(
        f"{_DHILLON}, §4",
        "an unfinished sentence on uniformly convex losses, which gives no rate",
        "see `rates.fast-rates`",
    ),
    Misprint(f"{_LECTURE}, §2", "R_z(f) = P(f(X) ≠ Y) for a real score f", "P(sign f(X) ≠ Y)"),
    Misprint(
        f"{_LECTURE}, §2, separable case",
        "a division by ℓ(0), which is 0 for ℓ(z) = max(0, z)",
        "with the hypothesis ℓ(0) > 0",
    ),
    Misprint(
        f"{_LECTURE}, §2, separable case, proof",
        "one letter τ for a negative and a positive threshold; f in place of f̄; "
        "r left free in the last equality",
        "see `separable.zero-infimum`",
    ),
    Misprint(
        f"{_LECTURE}, §2, general case",
        "the sum of the two conditional probabilities of error",
        "their difference",
    ),
    Misprint(
        f"{_LECTURE}, §2a",
        "r ∈ [0, 1], though c = n/r and r·max ∂ℓ(0) > 0 both exclude 0",
        "r ∈ (0, 1]",
    ),
    Misprint(
        f"{_LECTURE}, §2a, proof",
        "R(z) = 1/n; R_ℓ(ŵ) ≥ (n − 1)/n; min R_ℓ(0); min ∂R_ℓ(w)",
        "R_z(w̄); R_z(ŵ); and min ∂R_ℓ(0) for both of the others",
    ),
    Misprint(f"{_LECTURE}, §2b", "(2p − 1) ≤ 0; inf_g (sgn g)", "α(2p − 1) ≤ 0; inf_g R_z(sgn g)"),
    Misprint(
        f"{_LECTURE}, §2b, proof",
        "the power 1/s inside the expectation after Jensen's inequality; s also as a subgradient",
        "the power outside the expectation",
    ),
    Misprint(f"{_KIM}, §4", "Lin's conditions called necessary", "sufficient"),
    Misprint(
        f"{_KIM}, §5",
        "tails of order z, z² and exp(z) as z → ∞",
        "those orders in |z|, as z → −∞",
    ),
    Misprint(
        f"{_KIM}, §5",
        "rates √n and n; “≥ O_p(1/√n)”",
        "errors of order 1/√n and 1/n; a lower bound",
    ),
)
