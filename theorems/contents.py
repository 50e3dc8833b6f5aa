"""The topics in reading order, each with its opening paragraph and the headings of its results."""

from theorems import notation, openings  # noqa: F401
from verify.claims.notes import Topic
from verify.report.chapters import Chapter

TOPICS = (
    Chapter(
        "bayes",
        "The Bayes rule",
        "A label Y is +1 with probability η(X), and a score f(X) predicts it by its sign; a score "
        "of 0 predicts −1. No classifier beats the sign of 2η − 1, and the excess error of any "
        "other is the mass of its disagreements, each weighted by |2η − 1|.",
        opening=openings.BAYES,
        headings={
            "conditional-risk": "Risk as a mean of conditional risks",
            "joint-risk": "The risks under the joint law",
            "excess-identity": "The excess risk of a classifier",
            "zero-risk": "When the Bayes risk is 0",
            "general-loss": "Several labels, and any costs",
            "optimal-phi-risk": "The optimal φ-risk",
        },
    ),
    Chapter(
        "calibration",
        "Calibration",
        "The error is hard to minimise, so one minimises a surrogate φ of the margin Y·f(X). At a "
        "single point, H(η) is the least expected loss, and H⁻(η) the least among scores of the "
        "wrong sign. The loss is calibrated if a wrong sign always costs something: H⁻ > H "
        "whenever η ≠ 1/2. For a convex loss this is settled by its behaviour at 0 alone.",
        opening=openings.CALIBRATION,
        headings={
            "h-basic": "First properties of H and H⁻",
            "h-concave": "H is concave",
            "sequences": "Calibration by sequences",
            "wrong-sign-convex": "The wrong sign under a convex loss",
            "convex": "When a convex loss is calibrated",
            "kink-example": "A kink at 0",
            "dominates-zero-one": "Dominating the 0-1 loss",
            "lin": "Lin's conditions",
            "lin-risk": "Lin's conditions and the Bayes risk",
            "lin-not-cc": "Lin's conditions do not give calibration",
            "convex-minimiser-sign": "The sign of the best score",
        },
        appendix=(
            "Criteria for any loss",
            "The command `verify loss` applies these to a loss that is typed in, convex or not.",
        ),
    ),
    Chapter(
        "psi",
        "The ψ-transform",
        "Calibration says that a wrong sign costs something, and ψ says how much. It is the convex "
        "envelope of the gap H⁻ − H as a function of θ = |2η − 1|, and it turns a bound on the "
        "excess surrogate risk into a bound on the excess error.",
        opening=openings.PSI,
        headings={
            "properties": "Properties of ψ",
            "convex-closed": "A convex loss needs no envelope",
            "convex-formula": "ψ of a convex loss",
            "pointwise": "The bound at one point",
            "excess-risk-bound": "The excess risk bound",
            "tightness": "The bound is tight",
            "positive": "Calibration makes ψ positive",
            "inverse": "The bound inverted",
            "equivalence": "Calibration is consistency",
            "scaling": "Rescaling a loss",
            "nonconvex-example": "A loss that needs the envelope",
        },
    ),
    Chapter(
        "losses",
        "Concrete losses",
        "The best score, H and ψ of the losses in common use, and how those losses compare with "
        "the 0-1 loss and with each other.",
        opening=openings.LOSSES,
        headings={
            "hinge": "The hinge",
            "squared": "The squared loss",
            "squared-hinge": "The squared hinge",
            "neural-net": "Other target margins",
            "modified-huber": "The modified Huber loss",
            "exponential": "The exponential loss",
            "logistic": "The logistic loss",
            "ramp": "The ramp",
            "shape": "Convexity and kinks",
            "upper-bound": "Upper bounds of the 0-1 loss",
            "hinge-minimal": "The hinge is a minimal bound",
            "tails": "The cost of a gross error",
        },
    ),
    Chapter(
        "rates",
        "Rates and low noise",
        "When ψ is at least a power of θ, the excess error is at most a root of the excess "
        "surrogate risk. The exponent improves when η is seldom near 1/2.",
        opening=openings.RATES,
        headings={
            "power-bound": "The power bound",
            "zhang": "Zhang's bound",
            "constants": "Constants of the common losses",
            "noise-exponent": "Tsybakov's noise condition",
            "low-noise": "The bound under low noise",
            "hard-margin": "η bounded away from ½",
            "fast-rates": "Fast rates",
        },
    ),
    Chapter(
        "separable",
        "The separable case",
        "When some predictor makes no error, the surrogate risk bounds the error directly, and a "
        "loss that vanishes at large margins loses nothing.",
        opening=openings.SEPARABLE,
        headings={
            "markov": "Markov's inequality for the error",
            "zero-infimum": "The surrogate risk can vanish",
            "excess-bound": "A linear excess risk bound",
        },
    ),
    Chapter(
        "linear",
        "Linear predictors",
        "Calibration concerns the best of all functions. Within a small class it promises nothing: "
        "one far point can make the best linear predictor for a convex loss wrong on nearly all "
        "the others.",
        opening=openings.LINEAR,
        headings={
            "construction": "Two points on a line",
            "minimisers-exist": "A best weight exists",
            "fooled": "Convex losses are fooled",
            "fooled-instances": "Three losses fooled",
            "hardness": "Minimising the error is hard",
        },
    ),
    Chapter(
        "smoothness",
        "Smoothness",
        "What an optimiser needs of a loss: convexity in the parameters, Lipschitz and smoothness "
        "constants, and two ways to smooth a loss that has a kink.",
        opening=openings.SMOOTHNESS,
        headings={
            "parameter-convexity": "Convexity in the parameters",
            "linear-risk": "Smoothness of a linear risk",
            "constants": "Constants of the common losses",
            "mollification": "Gaussian smoothing",
            "conjugate": "Conjugates of strongly convex functions",
            "moreau": "The Moreau envelope",
        },
    ),
    Chapter(
        "probability",
        "Estimating probabilities",
        "The best score is a function of η, so a score reveals η wherever that function can be "
        "inverted. A kink in the loss sends a whole interval of probabilities to one score.",
        opening=openings.PROBABILITY,
        headings={
            "minimisers": "The set of best scores",
            "kinks": "Kinks make plateaus",
            "gamma": "The plateaus at the ends",
            "invertibility": "Where the best score is invertible",
            "examples": "The common losses",
            "link": "The link function",
            "non-identifiable": "When η cannot be recovered",
            "supergradient": "The slope of H",
            "bregman": "Excess risk as a Bregman divergence",
            "certain-labels": "Labels that are certain",
            "bregman-examples": "Three divergences",
        },
    ),
    Chapter(
        "oracle",
        "Oracle inequalities",
        "Given nested classes of predictors, a penalty on each lets the data choose among them. An "
        "oracle inequality compares the choice with the best class in hindsight.",
        opening=openings.ORACLE,
        headings={
            "uniform": "From uniform convergence",
            "ratio": "From ratio inequalities",
            "ratio-sharp": "The sharp constant",
            "to-classification": "From φ-risk to error",
            "variance-condition": "The variance condition",
            "ratio-erm": "The empirical minimiser in one class",
            "quadratic-rate": "The rate 1/n for a quadratic loss",
            "boosting": "Regularised boosting",
        },
    ),
    Chapter(
        "sample",
        "Samples",
        "A sample is n independent observations of (X, Y). An average over it is close to its mean "
        "with high probability, and so is each of many averages at once. That supplies what the "
        "oracle inequalities assume, and ψ then bounds the error of a classifier fitted to data.",
        opening=openings.SAMPLE,
        headings={
            "hoeffding": "Hoeffding's inequality",
            "bernstein": "Bernstein's inequality",
            "bounded-differences": "Bounded differences",
            "finite-class": "A finite class",
            "covering": "A covered class",
            "ratio-finite": "Ratio inequalities on a finite class",
            "ratio-finite-sharp": "A smaller constant",
            "ratio-selection": "From a sample to a guarantee",
            "symmetrisation": "Symmetrisation",
            "contraction": "The contraction principle",
            "massart": "Massart's lemma",
            "sauer": "Sauer's lemma",
            "vc-hull": "The hull of a VC class",
            "kernel-ball": "A ball in a kernel's space",
        },
    ),
    Chapter(
        "consistency",
        "Consistency",
        "A method is consistent if its error tends to the Bayes error as the sample grows. With a "
        "calibrated loss it is enough that its surrogate risk tends to the least possible.",
        opening=openings.CONSISTENCY,
        headings={
            "decomposition": "Estimation and approximation",
            "sieves": "The method of sieves",
            "penalty-ball": "Penalties and balls",
            "kernel": "Kernel methods",
            "lv-lemma": "Strictly convex costs",
            "lugosi-vayatis": "Boosting with a bounded norm",
            "adaboost-step": "One step of AdaBoost",
            "jiang": "AdaBoost stopped early",
        },
        sequels={"gram-represents": "kernel", "radius-growth": "lugosi-vayatis"},
    ),
    Chapter(
        "multiclass",
        "Several classes",
        "With K classes, a vector of scores has K losses, one for each true label. These vectors "
        "form a set S, and calibration is a property of its shape. Natural extensions of the hinge "
        "loss differ in whether they have it.",
        opening=openings.MULTICLASS,
        headings={
            "inner-risk": "Risk as an inner product",
            "swap": "Exchanging two labels",
            "argmin-predictor": "Predicting the least loss",
            "admissibility-shortcuts": "Where admissibility is automatic",
            "bounded": "Admissibility and bounded sequences",
            "projections": "The Tewari–Bartlett criterion",
            "consistency": "Calibration is consistency",
            "binary": "Two classes",
            "ww": "Weston–Watkins",
            "cs-normals": "Crammer–Singer with a convex loss",
            "cs": "Crammer–Singer with the hinge",
            "llw": "Lee–Lin–Wahba",
            "exp-set": "An admissible exponential loss",
            "exp-inconsistent": "Admissible, yet not calibrated",
            "inconsistent-risks": "Errors that fail to converge",
        },
        appendix=(
            "Criteria for families of losses",
            "The command `verify multiclass` applies these to a surrogate that is typed in.",
        ),
    ),
    Chapter(
        "targets",
        "Other targets",
        "The aim need not be the fewest errors. A target gives the cost of each decision on each "
        "label, and a rule turns scores into decisions. Both the target and the surrogate have a "
        "regret at a single point, and how the two compare there settles how the risks compare "
        "under every distribution.",
        opening=openings.TARGETS,
        headings={
            "consistency": "Calibration is consistency",
            "regret-transfer": "From regrets to risks",
            "improvement": "A criterion for calibration",
            "shared-minimiser": "How calibration fails",
            "zero-one": "The 0-1 target",
            "abstain": "Abstaining",
        },
    ),
    Chapter(
        "proper",
        "Proper losses",
        "A loss is proper if the softmax, or the sigmoid, of its minimiser is the vector of true "
        "probabilities. That asks more than calibration, which needs only their order. The "
        "commands `loss`, `multiclass` and `code` apply these results.",
        opening=openings.PROPER,
        appendix=("Criteria", "Each reduces the question to inequalities in one variable."),
    ),
    Chapter(
        "errata",
        "Errata",
        "Some statements in the sources do not hold as printed. Each is given here with an exact "
        "counterexample and the claim that holds in its place. Most come from a constant, a sign "
        "or a boundary case, and leave the surrounding argument intact.",
        opening=openings.ERRATA,
        headings={
            "psi-convex-definition": "The formula for ψ of a convex loss",
            "ties-as-errors": "Ties counted as errors",
            "psi-range": "The range of ψ",
            "variance-condition": "A square in the variance condition",
            "uniform-convexity": "Uniform convexity is not enough",
            "invertibility-plateau": "A plateau next to β",
            "invertibility-endpoint-kink": "A kink at α₀",
            "half-squared-constant": "The constant of half the squared loss",
            "modified-huber-constant": "The exponent of the modified Huber loss",
            "least-squares-identity": "Least squares as a margin loss",
            "subgradient-sign": "The sign of a subgradient bound",
            "squared-minimiser": "The best score for the squared loss",
            "logistic-upper-bound": "The logistic loss as an upper bound",
        },
        sequels={
            "psi-convex-sequences": "psi-convex-definition",
            "ties-consistency": "ties-as-errors",
            "half-squared-constant-bound": "half-squared-constant",
            "modified-huber-constant-bound": "modified-huber-constant",
            "subgradient-sign-second-step": "subgradient-sign",
        },
    ),
    Topic("analysis", "Analysis"),
    Topic("calculus", "Calculus"),
)
