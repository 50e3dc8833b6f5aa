"""Smoothness and convexity, on the line and in ℝ^d.

A function with values in (−∞, +∞] is a pair: the set D where it is finite, and its values there.
"""

from theorems.analysis.euclidean import between_points, distance, dot, squared_distance
from theorems.analysis.euclidean import squared_norm, u, v, w, xi, z
from theorems.analysis.notions import has_derivative, inf_vectors, sup_vectors, unit
from theorems.analysis.sums import VECTOR
from theorems.symbols import b, c, d, delta, epsilon, g, h, s, t
from verify.logic import BOOL, REAL, TRUE, define, exists, forall, function, lam, variables

beta, lambda_, L = variables("beta lambda L")
(F,) = variables("F", function(VECTOR, REAL))
(D,) = variables("D", function(VECTOR, BOOL))
(G,) = variables("G", function(VECTOR, VECTOR))
EVERYWHERE = lam(u, TRUE)

lipschitz = define(
    "lipschitz",
    [g, L],
    forall([s, t], abs(g(s) - g(t)) <= L * abs(s - t)),
    "g changes at a rate of at most L.",
    tex=r"#1 \text{ is } #2 \text{-Lipschitz}",
)
smooth = define(
    "smooth",
    [g, beta],
    exists(h, forall(t, has_derivative(g, t, h(t))), lipschitz(h, beta)),
    "g has a derivative everywhere, and that derivative is β-Lipschitz.",
    tex=r"#1 \text{ is } #2 \text{-smooth}",
)
lipschitz_in = define(
    "lipschitz_in",
    [d, F, L],
    forall([u, v], abs(F(u) - F(v)) <= L * distance(d, u, v)),
    "F changes at a rate of at most L on ℝ^d.",
    tex=r"#2 \text{ is } #3 \text{-Lipschitz on } \mathbb{R}^{#1}",
)
remainder = define(
    "remainder",
    [d, F, w, xi, u],
    F(u) - F(w) - (dot(d, u, xi) - dot(d, w, xi)),
    "How far F(u) lies above the plane of slope ξ through the graph of F at w.",
    transparent=True,
)
has_gradient = define(
    "has_gradient",
    [d, F, w, xi],
    forall(
        epsilon,
        exists(
            delta,
            delta > 0,
            forall(
                u,
                abs(remainder(d, F, w, xi, u)) <= epsilon * distance(d, u, w),
                where=distance(d, u, w) < delta,
            ),
        ),
        where=epsilon > 0,
    ),
    "F is differentiable at the point w of ℝ^d, with gradient ξ.",
    tex=r"\nabla #2(#3) = #4 \text{ in } \mathbb{R}^{#1}",
)
smooth_in = define(
    "smooth_in",
    [d, F, beta],
    exists(
        G,
        forall(w, has_gradient(d, F, w, G(w))),
        forall([u, v], distance(d, G(u), G(v)) <= beta * distance(d, u, v)),
    ),
    "F has a gradient everywhere in ℝ^d, and that gradient is β-Lipschitz.",
    tex=r"#2 \text{ is } #3 \text{-smooth on } \mathbb{R}^{#1}",
)

_mixed, _chord = between_points(t, u, v), t * F(u) + (1 - t) * F(v)
convex_over = define(
    "convex_over",
    [D, F],
    forall([u, v, t], D(_mixed) & (F(_mixed) <= _chord), where=[D(u), D(v), unit(t)]),
    "D is a convex set of vectors, and F lies below its chords there.",
    tex=r"#2 \text{ is convex on } #1",
)
strongly_convex_over = define(
    "strongly_convex_over",
    [d, D, F, lambda_],
    forall(
        [u, v, t],
        D(_mixed) & (F(_mixed) <= _chord - lambda_ / 2 * t * (1 - t) * squared_distance(d, u, v)),
        where=[D(u), D(v), unit(t)],
    ),
    "D is convex, and F lies at least as far below its chords as λ‖·‖²/2 does.",
    tex=r"#3 \text{ is } #4 \text{-strongly convex on } #2 \subseteq \mathbb{R}^{#1}",
)
approached = define(
    "approached",
    [d, D, F, z, c],
    forall(
        epsilon,
        exists(u, D(u), squared_distance(d, u, z) < epsilon, F(u) < c + epsilon),
        where=epsilon > 0,
    ),
    "(z, c) is in the closure of the epigraph of F.",
    tex=r"(#4, #5) \in \mathrm{cl}_{#1}\, \mathrm{epi}_{#2}\, #3",
)
closed_function = define(
    "closed_function",
    [d, D, F],
    forall([z, c], D(z) & (F(z) <= c), where=approached(d, D, F, z, c)),
    "The function that is F on D and +∞ elsewhere has a closed epigraph.",
    tex=r"#3 \text{ is closed, with domain } #2 \subseteq \mathbb{R}^{#1}",
)
proper = define(
    "proper",
    [D],
    exists(u, D(u)),
    "The domain has a point, so a function with this domain is proper.",
    tex=r"#1 \neq \emptyset",
    transparent=True,
)
conjugate_domain = define(
    "conjugate_domain",
    [d, D, F, xi],
    exists(b, forall(u, dot(d, u, xi) - F(u) <= b, where=D(u))),
    "The conjugate of F is finite at ξ.",
    tex=r"#3^{\ast}_{#2, #1}(#4) < \infty",
)
conjugate = define(
    "conjugate",
    [d, D, F, xi],
    sup_vectors(D, lam(u, dot(d, u, xi) - F(u))),
    "The convex conjugate of the function that is F on D and +∞ elsewhere.",
    tex=r"#3^{\ast}_{#2, #1}(#4)",
)
moreau_envelope = define(
    "moreau_envelope",
    [d, D, F, beta, z],
    conjugate(
        d,
        conjugate_domain(d, D, F),
        lam(xi, conjugate(d, D, F, xi) + squared_norm(d, xi) / (2 * beta)),
        z,
    ),
    "The conjugate of F* + ‖·‖²/(2β).",
    tex=r"\mathrm{M}^{#4}_{#2, #1}[#3](#5)",
)
infimal_convolution = define(
    "infimal_convolution",
    [d, D, F, beta, z],
    inf_vectors(D, lam(u, F(u) + beta / 2 * squared_distance(d, z, u))),
    "The least value of F(u) + (β/2)‖z − u‖².",
    transparent=True,
)
