"""The notions of classification with K labels, for every K at once.

Labels are 0, 1, …, K − 1, and a vector is a function that is read there. A set of functions
stands for the set of vectors that they give, and every subset of ℝ^K arises in this way. A
predictor is shown the whole function, but gains nothing by it: see `tempting.first_least`.
"""

from theorems.analysis.notions import inf_vectors, natural, sup, tends_to, unit
from theorems.analysis.subsequences import Z, eventually
from theorems.analysis.sums import VECTOR, K, argmax, argmin, each, label, swapped, total, z
from theorems.symbols import a, b, delta, epsilon, k, n, phi, w
from verify.logic import BOOL, REAL, TRUE, define, eq, exists, forall, function, functions, if_else
from verify.logic import lam, ne, variables

q, v, f = functions("q v f")  # class probabilities, a second loss vector, and scores
S, T, C = variables("S T C", function(VECTOR, BOOL))  # sets of loss vectors, and of scores
(Psi,) = variables("Psi", function(VECTOR, VECTOR))  # Psi(f, y): the loss of scores f on label y
(pred,) = variables("pred", function(VECTOR, REAL))
y, M = variables("y M")

simplex = define(
    "simplex",
    [K, q],
    natural(K) & each(q(k) >= 0) & eq(total(K, q), 1),
    "q gives the probabilities of K classes.",
    tex=r"#2 \in \Delta_{#1}",
)
inner = define(
    "inner",
    [K, q, z],
    total(K, lam(k, q(k) * z(k))),
    "The mean of the losses z under the class probabilities q.",
    tex=r"\langle #2, #3 \rangle_{#1}",
)
agree = define(
    "agree",
    [K, z, v],
    each(eq(z(k), v(k))),
    "The same vector of length K.",
    tex=r"#2 =_{#1} #3",
    transparent=True,
)
nonnegative = define(
    "nonnegative",
    [K, S],
    forall([z, k], z(k) >= 0, where=[S(z), label(K, k)]),
    "No vector of S has a negative entry.",
    tex=r"#2 \subseteq \mathbb{R}_{+}^{#1}",
)
symmetric = define(
    "symmetric",
    [K, S],
    forall([z, a, b], S(swapped(z, a, b)), where=[S(z), label(K, a), label(K, b)]),
    "S is invariant under exchanging two coordinates, and so under permuting them.",
    tex=r"#2 \text{ is symmetric in } \mathbb{R}^{#1}",
)
mixture = define(
    "mixture",
    [w, z, v, k],
    w * z(k) + (1 - w) * v(k),
    "The vector wz + (1 − w)v.",
    transparent=True,
)
convex_set = define(
    "convex_set",
    [S],
    forall([z, v, w], S(mixture(w, z, v)), where=[S(z), S(v), unit(w)]),
    "S holds the segment between any two of its points.",
    tex=r"#1 \text{ is convex}",
)
closure = define(
    "closure",
    [K, S, z],
    forall(epsilon, exists(v, S(v), each(abs(v(k) - z(k)) < epsilon)), where=epsilon > 0),
    "z is in the closure of S.",
    tex=r"#3 \in \mathrm{cl}_{#1}\, #2",
)
projection = define(
    "projection",
    [K, S, z],
    exists(v, S(v), agree(K, z, v)),
    "The projection of S on its first K coordinates.",
    tex=r"#3 \in {#2}^{(#1)}",
)
least_risk = define(
    "least_risk",
    [K, S, q],
    inf_vectors(S, inner(K, q)),
    "The optimal conditional risk: the infimum of ⟨q, z⟩ over z in S.",
    tex=r"\inf_{#2} \langle #3, \cdot \rangle_{#1}",
)
normal = define(
    "normal",
    [K, S, z, q],
    simplex(K, q) & eq(inner(K, q, z), least_risk(K, S, q)),
    "q is a nonnegative normal of S at z: class probabilities for which z is optimal.",
    tex=r"#4 \in N_{#1, #2}(#3)",
    transparent=True,
)
admissible = define(
    "admissible",
    [K, S],
    forall(
        [z, q, b], argmax(K, q, b), where=[closure(K, S, z), normal(K, S, z, q), argmin(K, z, b)]
    ),
    "At each point of the closure of S, a label of least loss is likeliest under every normal.",
    tex=r"#2 \text{ is admissible in } \mathbb{R}^{#1}",
)
minimising = define(
    "minimising",
    [K, S, q, Z],
    forall(n, S(Z(n)), where=natural(n)) & tends_to(lam(n, inner(K, q, Z(n))), least_risk(K, S, q)),
    "A sequence in S whose conditional risk under q tends to the optimum.",
    tex=r"#4 \text{ minimises } \langle #3, \cdot \rangle_{#1} \text{ over } #2",
)
right_along = define(
    "right_along",
    [K, S, pred, Z],
    forall(
        q,
        eventually(lam(n, argmax(K, q, pred(Z(n))))),
        where=[simplex(K, q), minimising(K, S, q, Z)],
    ),
    "Whatever class probabilities the sequence is minimising for, the predictor ends up naming"
    " only likeliest labels.",
)
calibrated_by = define(
    "calibrated_by",
    [K, S, pred],
    forall(Z, right_along(K, S, pred, Z)),
    "The predictor is eventually right along every minimising sequence.",
    tex=r"#2 \text{ is calibrated in } \mathbb{R}^{#1} \text{ by } #3",
)
calibrated_set = define(
    "calibrated_set",
    [K, S],
    exists(pred, calibrated_by(K, S, pred)),
    "Classification-calibrated: one predictor is eventually right along every minimising sequence.",
    tex=r"#2 \text{ is calibrated in } \mathbb{R}^{#1}",
)
box = define(
    "box",
    [K, M, z],
    each(abs(z(k)) <= M),
    "No entry of z exceeds M in size.",
    tex=r"#3 \in [-#2, #2]^{#1}",
)
calibrated_if_bounded = define(
    "calibrated_if_bounded",
    [K, S],
    exists(
        pred,
        forall(
            [Z, M], right_along(K, S, pred, Z), where=forall(n, box(K, M, Z(n)), where=natural(n))
        ),
    ),
    "One predictor is eventually right along every bounded minimising sequence.",
    tex=r"#2 \text{ is calibrated in } \mathbb{R}^{#1} \text{ on bounded sequences}",
)
picks_least = define(
    "picks_least",
    [K, pred],
    forall(z, argmin(K, z, pred(z))),
    "The predictor names a label of least loss.",
)

hull = define(
    "hull",
    [S, z],
    forall(T, T(z), where=[convex_set(T), forall(v, T(v), where=S(v))]),
    "The convex hull of S: what lies in every convex set that contains S.",
    tex=r"#2 \in \mathrm{conv}\, #1",
)
loss_vectors = define(
    "loss_vectors",
    [K, C, Psi, z],
    exists(f, C(f), agree(K, z, Psi(f))),
    "The vectors (Ψ₀(f), Ψ₁(f), …) of the scores f in C.",
    tex=r"#4 \in {#3}_{#1}(#2)",
)
loss_set = define(
    "loss_set",
    [K, C, Psi, z],
    hull(loss_vectors(K, C, Psi), z),
    "The set S of a surrogate: the convex hull of its loss vectors.",
    tex=r"#4 \in S_{#1}(#2, #3)",
)
surrogate = define(
    "surrogate",
    [K, C, Psi],
    forall([f, y], Psi(f, y) >= 0, where=[C(f), label(K, y)]),
    "A multiclass loss: Ψ is nonnegative on the scores in C.",
    tex=r"#3 \geq 0 \text{ on } #2 \times [#1]",
)
equivariant = define(
    "equivariant",
    [K, C, Psi],
    forall(
        [f, a, b],
        C(swapped(f, a, b)) & each(eq(Psi(swapped(f, a, b), k), swapped(Psi(f), a, b, k))),
        where=[C(f), label(K, a), label(K, b)],
    ),
    "The surrogate treats all labels alike: exchanging two scores exchanges the two losses.",
)
argmax_calibrated = define(
    "argmax_calibrated",
    [K, C, Psi],
    forall(
        [q, b],
        exists(
            delta,
            delta > 0,
            forall(
                f,
                inner(K, q, Psi(f)) >= least_risk(K, loss_set(K, C, Psi), q) + delta,
                where=[C(f), argmax(K, f, b)],
            ),
        ),
        where=[simplex(K, q), label(K, b), ~argmax(K, q, b)],
    ),
    "Predicting the greatest score is calibrated, however ties are broken: scores that put a"
    " less likely label on top stay away from the optimal conditional risk.",
    tex=r"#3 \text{ on } #2 \text{ is calibrated for } #1 \text{ classes by argmax}",
)

unconstrained = define(
    "unconstrained", [f], TRUE, "Any scores.", tex=r"#1 \in \mathbb{R}^{\bullet}", transparent=True
)
sum_to_zero = define(
    "sum_to_zero",
    [K, f],
    eq(total(K, f), 0),
    "Scores that add up to 0.",
    tex=r"#2 \in \mathbf{1}_{#1}^{\perp}",
    transparent=True,
)
ww = define(
    "ww",
    [K, phi, f, y],
    total(K, lam(k, if_else(eq(k, y), 0, phi(f(y) - f(k))))),
    "The Weston–Watkins loss: the sum of φ over the margins against the other labels.",
    tex=r"\Psi^{\mathrm{WW}}_{#1, #2}(#3, #4)",
)
cs = define(
    "cs",
    [K, phi, f, y],
    sup(lam(k, label(K, k) & ne(k, y)), lam(k, phi(f(y) - f(k)))),
    "The Crammer–Singer loss: the greatest φ of a margin against another label.",
    tex=r"\Psi^{\mathrm{CS}}_{#1, #2}(#3, #4)",
)
llw = define(
    "llw",
    [K, phi, f, y],
    total(K, lam(k, if_else(eq(k, y), 0, phi(-f(k))))),
    "The Lee–Lin–Wahba loss: the sum of φ(−f) over the other labels, for scores that add up to 0.",
    tex=r"\Psi^{\mathrm{LLW}}_{#1, #2}(#3, #4)",
)
