"""The topics in reading order, each with the paragraph that opens its page in the reports."""

from verify.claims.notes import Topic

TOPICS = (
    Topic(
        "bayes",
        "The Bayes rule",
        "A label Y is +1 with probability η(X), and a score f(X) predicts it by its sign; a score "
        "of 0 predicts −1. No classifier beats the sign of 2η − 1, and the excess error of any "
        "other is the mass of its disagreements, each weighted by |2η − 1|.",
        order="conditional-risk excess-identity zero-risk general-loss optimal-phi-risk",
    ),
    Topic(
        "calibration",
        "Calibration",
        "The error is hard to minimise, so one minimises a surrogate φ of the margin Y·f(X). At a "
        "single point, H(η) is the least expected loss, and H⁻(η) the least among scores of the "
        "wrong sign. The loss is calibrated if a wrong sign always costs something: H⁻ > H "
        "whenever η ≠ 1/2. For a convex loss this is settled by its behaviour at 0 alone.",
        order="h-basic h-concave sequences wrong-sign-convex convex kink-example "
        "dominates-zero-one lin lin-not-cc convex-minimiser-sign",
    ),
    Topic(
        "psi",
        "The ψ-transform",
        "Calibration says that a wrong sign costs something, and ψ says how much. It is the convex "
        "envelope of the gap H⁻ − H as a function of θ = |2η − 1|, and it turns a bound on the "
        "excess surrogate risk into a bound on the excess error.",
        order="properties convex-closed convex-formula pointwise excess-risk-bound tightness "
        "positive inverse equivalence scaling nonconvex-example",
    ),
    Topic(
        "losses",
        "Concrete losses",
        "The best score, H and ψ of the losses in common use, and how those losses compare with "
        "the 0-1 loss and with each other.",
        order="hinge squared squared-hinge neural-net modified-huber exponential logistic ramp "
        "shape upper-bound hinge-minimal tails",
    ),
    Topic(
        "rates",
        "Rates and low noise",
        "When ψ is at least a power of θ, the excess error is at most a root of the excess "
        "surrogate risk. The exponent improves when η is seldom near 1/2.",
        order="power-bound zhang constants noise-exponent low-noise hard-margin fast-rates",
    ),
    Topic(
        "separable",
        "The separable case",
        "When some predictor makes no error, the surrogate risk bounds the error directly, and a "
        "loss that vanishes at large margins loses nothing.",
        order="markov zero-infimum excess-bound",
    ),
    Topic(
        "linear",
        "Linear predictors",
        "Calibration concerns the best of all functions. Within a small class it promises nothing: "
        "one far point can make the best linear predictor for a convex loss wrong on nearly all "
        "the others.",
        order="construction minimisers-exist fooled fooled-instances hardness",
    ),
    Topic(
        "smoothness",
        "Smoothness",
        "What an optimiser needs of a loss: convexity in the parameters, Lipschitz and smoothness "
        "constants, and two ways to smooth a loss that has a kink.",
        order="parameter-convexity linear-risk constants mollification conjugate moreau",
    ),
    Topic(
        "probability",
        "Estimating probabilities",
        "The best score is a function of η, so a score reveals η wherever that function can be "
        "inverted. A kink in the loss sends a whole interval of probabilities to one score.",
        order="minimisers kinks gamma invertibility examples link non-identifiable supergradient "
        "bregman bregman-examples",
    ),
    Topic(
        "oracle",
        "Oracle inequalities",
        "Given nested classes of predictors, a penalty on each lets the data choose among them. An "
        "oracle inequality compares the choice with the best class in hindsight.",
        order="uniform ratio ratio-sharp to-classification variance-condition ratio-erm "
        "quadratic-rate boosting",
    ),
    Topic(
        "consistency",
        "Consistency",
        "A method is consistent if its error tends to the Bayes error as the sample grows. With a "
        "calibrated loss it is enough that its surrogate risk tends to the least possible.",
        order="decomposition sieves penalty-ball kernel lv-lemma lugosi-vayatis adaboost-step "
        "jiang",
    ),
    Topic(
        "multiclass",
        "Several classes",
        "With K classes, a vector of scores has K losses, one for each true label. These vectors "
        "form a set S, and calibration is a property of its shape. Natural extensions of the hinge "
        "loss differ in whether they have it.",
        order="inner-risk swap argmin-predictor admissibility-shortcuts bounded projections "
        "consistency binary ww cs-normals cs llw exp-set exp-inconsistent",
    ),
    Topic(
        "errata",
        "Errata",
        "Some statements in the sources do not hold as printed. Each is given here with an exact "
        "counterexample and the claim that holds in its place. Most come from a constant, a sign "
        "or a boundary case, and leave the surrounding argument intact.",
        order="psi-convex-definition ties-as-errors psi-range variance-condition "
        "invertibility-plateau invertibility-endpoint-kink half-squared-constant "
        "modified-huber-constant least-squares-identity subgradient-sign squared-minimiser "
        "logistic-upper-bound",
    ),
)
