"""How the reports write the theory: what they leave out, and what they take as known."""

from theorems.symbols import LAW, POINT
from verify.report.notation import STANDARD
from verify.report.shorthand import BRIEF, LETTERS, ROUTINE
from verify.report.symbols import SORTS

SORTS[POINT] = r"\mathcal{X}", "The feature space: any nonempty measurable space."
SORTS[LAW] = r"\mathcal{P}(\mathcal{X})", "The probability measures on it."
STANDARD.update(
    {"inf", "inf_predictors", "inf_vectors", "sup", "sup_predictors", "sup_vectors", "total"},
    {"unit", "natural", "indicator", "tends_to", "limit_at_infinity", "limit_at_minus_infinity"},
    {"convex", "strictly_convex", "convex_set", "convex_class", "hull", "proper", "eventually"},
    {"continuous_on", "has_derivative", "everywhere_differentiable"},
    {"nondecreasing", "nonincreasing", "measurable", "expectation", "probability", "almost_surely"},
)
ROUTINE.update(
    {"measurable", "integrable", "posterior", "finite_risk", "natural", "label", "unit"},
    {"statistic", "observable", "sample_measurable", "classifier", "class_posterior"},
)

# The distribution (P, η) and the size n of a sample go without saying.
BRIEF.update(
    joint_mean=(r"\mathbb{E}[#3]",),
    risk=("R(#3)",),
    phi_risk=("R_{#1}(#4)",),
    finite_risk=(r"R_{#1}(#4) < \infty",),
    bayes_risk=(r"R^{\ast}",),
    optimal_phi_risk=(r"R^{\ast}_{#1}",),
    excess_risk=(r"\Delta R(#3)",),
    excess_phi_risk=(r"\Delta R_{#1}(#4)",),
    margin_error=(r"\mathbb{P}[Y #3(X) \leq 0]",),
    variance_condition=(r"#7 \in \mathcal{V}_{#1}(#4, #5, #6)",),
    sample_risk=(r"\hat R_{#1}(#5)",),
    redrawn=(r"\mathbb{E}^{(#3)}[#4](#5, #6)",),
    sample_mean=(r"\mathbb{E}_{#3}[#{4.sample}]",),
    sample_probability=(r"\mathbb{P}_{#3}[#{4.sample}]",),
    likely=(r"\mathbb{P}_{#3}[#{5.sample}] \geq 1 - #4",),
    in_probability=(r"\mathbb{P}_{n}[#{3.sample}] \to 1 \text{ for all } \varepsilon > 0",),
    rademacher_complexity=(r"\mathrm{Rad}_{#3}(#4)",),
)

# So do the K classes, their probabilities q, and the set C of the scores that are allowed.
BRIEF.update(
    total=(r"\sum_{#{2.var}} #{2.body}",),
    inner=(r"\langle #2, #3 \rangle",),
    argmax=(r"#3 \in \mathrm{argmax}\, #2",),
    argmin=(r"#3 \in \mathrm{argmin}\, #2",),
    largest=(r"\max(#2)",),
    closure=(r"#3 \in \mathrm{cl}(#2)",),
    least_risk=(r"\inf \langle #3, #2 \rangle",),
    normal=(r"#4 \in N_{#2}(#3)",),
    symmetric=(r"#2 \text{ is symmetric}",),
    admissible=(r"#2 \text{ is admissible}",),
    minimising=(r"#4 \text{ minimises } \langle #3, \cdot \rangle \text{ over } #2",),
    right_along=(r"#3 \text{ ends up right along } #4 \text{ in } #2",),
    picks_least=(r"#2 \text{ picks a least entry}",),
    calibrated_by=(r"#2 \text{ is calibrated by } #3",),
    calibrated_set=(r"#2 \text{ is calibrated}",),
    calibrated_if_bounded=(r"#2 \text{ is calibrated on bounded sequences}",),
    loss_vectors=(r"#4 \in #3(#2)",),
    loss_set=(r"#4 \in S_{#3}", r"#4 \in S_{#3}(#2)"),
    surrogate=(r"#3 \geq 0 \text{ on } #2",),
    bounded_surrogate=(r"#3 \text{ is bounded below on } #2",),
    equivariant=(r"#3 \text{ treats the labels alike on } #2",),
    argmax_calibrated=(r"#3 \text{ is argmax-calibrated on } #2",),
    argmax_consistent=(r"#3 \text{ is argmax-consistent on } #2",),
    consistent_by=(r"#3 \text{ is consistent on } #2 \text{ by } #4",),
    goes_astray=(r"#3 \text{ goes astray on } #2 \text{ by } #4",),
    parts_ties=(r"#3 \text{ parts ties on } #2",),
    regular_loss=(r"#2 \text{ is regular}",),
    reduces_to=(r"#3 \text{ on } #2 \text{ reduces to } #5 \text{ on } #4",),
    sum_to_zero=(r"#2 \in \mathbf{1}^{\perp}",),
    softmax=(r"\mathrm{softmax}(#2, #3)",),
    ww=(r"\Psi^{\mathrm{WW}}_{#2}(#3, #4)",),
    cs=(r"\Psi^{\mathrm{CS}}_{#2}(#3, #4)",),
    llw=(r"\Psi^{\mathrm{LLW}}_{#2}(#3, #4)",),
    separable_loss=(r"\Psi^{\mathrm{OVA}}_{#2, #3}(#4, #5)",),
    cross_entropy=(r"\Psi^{\mathrm{CE}}(#2, #3)",),
    class_posterior=(r"#2 \text{ is a posterior}",),
    label_mean=(r"\mathbb{E}[#4]",),
    table_risk=(r"R(#5; #2)",),
    error=("R(#4)",),
    bayes_error=(r"R^{\ast}",),
    surrogate_risk=("R_{#2}(#5)",),
    finite_surrogate_risk=(r"#6 : \mathcal{X} \to #2 \text{ has } R_{#3} < \infty",),
    optimal_surrogate_risk=(r"R^{\ast}_{#3}", r"R^{\ast}_{#3}(#2)"),
)
LETTERS.update(loss_set="S")

# For any target, so do its N decisions and its table L of costs.
BRIEF.update(
    target_risk=(r"\mathcal{L}(#5)",),
    optimal_target_risk=(r"\mathcal{L}^{\ast}",),
    least_target_risk=(r"\min_{j} \langle #4, #3(j) \rangle",),
    least_surrogate_risk=(r"\inf \langle #4, #3(#2) \rangle",),
    target_regret=(r"\mathrm{regret}_{#3}(#4, #5)",),
    surrogate_regret=(r"\mathrm{regret}_{#3}(#4, #5)", r"\mathrm{regret}_{#3, #2}(#4, #5)"),
    rule_calibrated=(r"(#5, #6) \text{ is calibrated for } #3",),
    rule_consistent=(r"(#5, #6) \text{ is consistent for } #3",),
    target_calibrated=(r"#5 \text{ is calibrated for } #3",),
    regret_bound=(
        r"\mathrm{regret}_{#3} \leq #7 \, \mathrm{regret}_{#5}^{1 / #8} \text{ under } #6",
    ),
    excess_risk_bounded=(
        r"\Delta \mathcal{L} \leq #7 \, \Delta R_{#5}^{1 / #8} \text{ under } #6",
    ),
)
