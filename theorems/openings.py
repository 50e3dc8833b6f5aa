"""The main result of each chapter, in a textbook's notation. The claim that it names is exact."""

from verify.report.chapters import Opening

_RISKS = (
    r"X has the law P, and $\eta_X(x)$ is the probability that Y = +1 given X = x. $R(f)$ is the "
    r"error of f, and $R_\varphi(f)$ its φ-risk. "
    "A star marks the least possible value, and Δ the excess over it."
)
_CLASSES = (
    "There are K labels, 0 to K − 1, and a sum runs over them unless it says otherwise. The "
    "letters f, q, v, w and z are vectors: f has the scores, q the probabilities of the labels, "
    "and z their losses. C is the set of scores that are allowed, and Ψ(f) the vector of losses "
    "of f. A subscript K appears only where the number of labels is something else."
)

BAYES = Opening(
    "excess-identity",
    r"Let $f^\ast = \eta - \tfrac12$. It has the least error $R^\ast$, and for every measurable f,",
    r"R(f) - R^\ast = \mathbb E\bigl[\,\lvert 2\eta(X) - 1\rvert \;"
    r"\mathbf 1[\mathrm{sign}\, f(X) \ne \mathrm{sign}\, f^\ast(X)]\,\bigr].",
    "A disagreement matters little where the label is nearly a coin toss.",
    picture="bayes.excess-identity",
    notation=_RISKS,
)
CALIBRATION = Opening(
    "convex",
    "For a convex loss φ ≥ 0,",
    r"\varphi \text{ is calibrated} \iff "
    r"\varphi \text{ is differentiable at } 0 \text{ and } \varphi'(0) \lt 0.",
    "So the hinge, squared, exponential and logistic losses are calibrated.",
    picture="calibration.convex",
)
PSI = Opening(
    "excess-risk-bound",
    "For every loss φ ≥ 0, every distribution and every f,",
    r"\psi\bigl(R(f) - R^\ast\bigr) \le R_\varphi(f) - R_\varphi^\ast.",
    "No larger function can take the place of ψ (`psi.tightness`). It is positive on (0, 1] "
    "exactly when φ is calibrated (`psi.positive`).",
    picture="psi.excess-risk-bound",
    notation=_RISKS,
)
LOSSES = Opening(
    "hinge",
    "For the hinge φ(α) = max(0, 1 − α),",
    r"H(\eta) = 2\min(\eta, 1 - \eta), \qquad \psi(\theta) = \theta.",
    "Its excess risk thus bounds the excess error directly. For the squared loss ψ(θ) is θ², and "
    "for the exponential loss it is 1 − √(1 − θ²).",
    picture="losses.upper-bound",
)
RATES = Opening(
    "low-noise",
    r"Suppose that f and the Bayes rule disagree with probability at most $c\,(R(f) - R^\ast)^a$, "
    "where 0 < a ≤ 1. If ψ(θ) ≥ kθ² with k > 0, then",
    r"R(f) - R^\ast \le \Bigl(\frac ck\,\bigl(R_\varphi(f) - R_\varphi^\ast\bigr)\Bigr)^{1/(2-a)}.",
    "Without the condition the bound is a square root. It becomes linear as a rises to 1.",
    picture="rates.low-noise",
    notation=_RISKS,
)
SEPARABLE = Opening(
    "excess-bound",
    "Let φ ≥ 0 be nonincreasing, with φ(0) > 0 and φ(α) → 0 as α → ∞. Suppose that a class G is "
    "closed under positive multiples, and that a member has Y·g(X) > 0 almost surely. Then",
    r"R(f) - R^\ast \le \frac{R_\varphi(f) - \inf_{g \in G} R_\varphi(g)}{\varphi(0)}.",
    "The bound is linear, and needs neither convexity nor calibration.",
    picture="separable.excess-bound",
    notation="This chapter writes a loss as a rising cost ℓ, with φ(α) = ℓ(−α).",
)
LINEAR = Opening(
    "fooled",
    "For every ε in (0, 1) there is a distribution on two points of the line on which, for every "
    "calibrated convex loss φ,",
    r"\min_w R(x \mapsto wx) \le \varepsilon, \qquad R(x \mapsto w_\varphi x) \ge 1 - \varepsilon.",
    r"Here $w_\varphi$ is any weight of least φ-risk.",
    picture="linear.fooled-instances",
)
SMOOTHNESS = Opening(
    "moreau",
    "Let F be convex and L-Lipschitz, and let β > 0. Then its Moreau envelope is β-smooth, and",
    r"F_\beta(z) = \inf_u \Bigl(F(u) + \frac\beta2 \lVert z - u \rVert^2\Bigr), \qquad "
    r"0 \le F - F_\beta \le \frac{L^2}{2\beta}.",
    "For the hinge this gives a Huber-like loss.",
    picture="smoothness.moreau",
)
PROBABILITY = Opening(
    "bregman",
    "Suppose that H is differentiable on (0, 1), and that each score f(x) is the best one for an "
    "estimate η̂(x) in (0, 1). Then",
    r"R_\varphi(f) - R_\varphi^\ast = "
    r"\mathbb E\bigl[H(\hat\eta) + H'(\hat\eta)\,(\eta - \hat\eta) - H(\eta)\bigr].",
    "The excess φ-risk is the mean Bregman divergence of −H between the estimate and the truth.",
    picture="probability.bregman",
    notation=_RISKS,
)
ORACLE = Opening(
    "ratio",
    "Let the classes F₁ ⊆ F₂ ⊆ … meet the ratio inequalities with slacks ε₁, ε₂, …. Fit a "
    "predictor in each by the empirical risk, and select f̂ by that risk plus 7ε/2. Then",
    r"R(\hat f) \le \inf_k \Bigl(\min_{f \in F_k} R(f) + 9\,\varepsilon_k\Bigr).",
    "Here R is any risk. `sample.ratio-selection` shows when a sample gives those inequalities.",
    picture="oracle.quadratic-rate",
)
SAMPLE = Opening(
    "ratio-selection",
    "Take nested classes F₁ ⊆ F₂ ⊆ …, where class k has at most Nₖ members and meets the variance "
    "condition with constants Bₖ and cₖ. Fit a predictor in each, and select f̂ by its empirical "
    "φ-risk plus 7εₖ/2. With probability at least 1 − δ,",
    r"\begin{gathered} \psi\bigl(R(\hat f) - R^\ast\bigr) \le \inf_k \Bigl(\min_{f \in F_k} "
    r"R_\varphi(f) - R_\varphi^\ast + 8\,\varepsilon_k\Bigr), \\ \text{where } \varepsilon_k = "
    r"\Bigl(2c_k + \frac83 B_k\Bigr) \frac{\log(2 N_k\, k(k+1)/\delta)}n. \end{gathered}",
    "The data choose a class nearly as well as one could in hindsight.",
    picture="sample.hoeffding",
    notation=f"{_RISKS} A sample is two sequences X and Y, and 𝔼ₙ and ℙₙ are the mean and the "
    "probability over its first n observations.",
)
CONSISTENCY = Opening(
    "sieves",
    "Take nested classes whose φ-risks come arbitrarily near the optimum, and on each of which "
    "the empirical φ-risk converges uniformly. Let f̂ₙ minimise it over a class that grows slowly "
    "enough with n. If φ is calibrated, then in probability",
    r"R_\varphi(\hat f_n) \to R_\varphi^\ast \quad\text{and}\quad R(\hat f_n) \to R^\ast.",
    "Kernel methods and boosting are the main examples.",
    picture="consistency.sieves",
    notation=_RISKS,
)
MULTICLASS = Opening(
    "projections",
    "Let S be the convex hull of the loss vectors Ψ(f) ≥ 0, and suppose that it is "
    "symmetric. Write $S^{(i)}$ for its projection on the first i coordinates. Then",
    r"S \text{ is calibrated} \iff S^{(2)}, \dots, S^{(K)} \text{ are all admissible}.",
    "Calibrated means that, for every q, losses z that approach inf ⟨q, S⟩ come to reveal a "
    "likeliest label. Admissible means that, where a q supports S at z, the least losses belong "
    "to likeliest labels. With the hinge, `multiclass.llw` is calibrated, while `multiclass.ww` "
    "and `multiclass.cs` are not.",
    picture="multiclass.ww",
    notation=_CLASSES,
)
TARGETS = Opening(
    "regret-transfer",
    "Let c ≥ 0 and s ≥ 1. Suppose that at every single point the target regret is at most c times "
    "the s-th root of the surrogate regret. Then, under every distribution,",
    r"\mathcal L(\mathrm{rule} \circ f) - \mathcal L^\ast \le "
    r"c\,\bigl(R_\Psi(f) - R_\Psi^\ast\bigr)^{1/s}.",
    "Without a rate, calibration at each point is the same as consistency (`targets.consistency`).",
    picture="targets.abstain",
    notation=f"{_CLASSES} There are N decisions. Decision k costs L(k, y) on the label y, and ℒ is "
    "the mean cost.",
)
PROPER = Opening(
    "binary",
    "Let a score t cost g(t) on the label 1 and h(t) on the label 0. The pair is proper if, for "
    "every t,",
    r"\mathrm{argmin}_\alpha \bigl(e^t g(\alpha) + h(\alpha)\bigr) = \lbrace t \rbrace.",
    "The best score is then the logarithm of the odds, and its sigmoid is the probability.",
    picture="proper.binary",
)
ERRATA = Opening(
    "psi-convex-definition",
    "The formula below is printed for every convex loss. It needs a loss that does not rise into "
    "0, as a calibrated one does not.",
    r"\psi(\theta) = \varphi(0) - H\Bigl(\frac{1 + \theta}2\Bigr)",
    "For φ(α) = (1 + α)² it gives θ². Yet where the label is always +1, the score −1 has no excess "
    "φ-risk and always errs.",
    picture="errata.psi-convex-definition",
)
