"""The vocabulary of real analysis and of expectation. Nothing here mentions a loss."""

from theorems.symbols import POINT, RANDOM, SET, P, U, a, b, d, delta, epsilon, g, k, m, n, s, t, u
from theorems.symbols import w, x
from verify.logic import BOOL, REAL, Sort, Term, between, define, eq, exists, forall, function
from verify.logic import if_else, implies, lam, primitive, some, variables

(A,) = variables("A", SET)
(event,) = variables("event", BOOL)

indicator = define(
    "indicator",
    [event],
    if_else(event, 1, 0),
    "1 if it holds, and 0 if not.",
    tex=r"\mathbf{1}[#1]",
    transparent=True,
)
unit = define(
    "unit",
    [t],
    between(0, t, 1),
    "A number in the closed unit interval.",
    tex=r"#1 \in [0, 1]",
    transparent=True,
)
natural = define(
    "natural",
    [n],
    forall(A, A(n), where=[A(0), forall(k, implies(A(k), A(k + 1)))]),
    "One of 0, 1, 2, …: in every set that holds 0 and is closed under adding 1.",
    tex=r"#1 \in \mathbb{N}",
)
greatest_lower_bound = define(
    "greatest_lower_bound",
    [A, m],
    forall(t, m <= t, where=A(t)) & forall(b, b <= m, where=forall(t, b <= t, where=A(t))),
    "m is the greatest lower bound of the set A.",
)


def _extrema(suffix: str, sort: Sort) -> tuple[Term, Term]:
    """Infimum and supremum of a real function over a set whose members have this sort."""
    (domain,), (z,) = variables("D", function(sort, BOOL)), variables("z", sort)
    (value,) = variables("g", function(sort, REAL))
    values = lam(w, exists(z, domain(z), eq(w, value(z))))
    below = define(
        f"inf{suffix}",
        [domain, value],
        some(m, greatest_lower_bound(values, m)),
        "The infimum of g over D. Nothing is known of it unless D has a member and g is bounded"
        " below there.",
        tex=r"\inf_{#{2.var}} \{ #{2.body} : #{1.body} \}",
    )
    above = define(
        f"sup{suffix}",
        [domain, value],
        -below(domain, lam(z, -value(z))),
        "The supremum of g over D.",
        tex=r"\sup_{#{2.var}} \{ #{2.body} : #{1.body} \}",
    )
    return below, above


inf, sup = _extrema("", REAL)
inf_predictors, sup_predictors = _extrema("_predictors", RANDOM)
inf_vectors, sup_vectors = _extrema("_vectors", function(REAL, REAL))

tends_to = define(
    "tends_to",
    [g, a],
    forall(
        epsilon,
        exists(m, forall(n, abs(g(n) - a) < epsilon, where=[natural(n), n >= m])),
        where=epsilon > 0,
    ),
    "The sequence g(0), g(1), … converges to a.",
    tex=r"\lim_{#{1.var} \to \infty} #{1.body} = #2",
)
continuous_on = define(
    "continuous_on",
    [g, a, b],
    forall(
        [t, epsilon],
        exists(
            delta,
            delta > 0,
            forall(s, abs(g(s) - g(t)) < epsilon, where=[between(a, s, b), abs(s - t) < delta]),
        ),
        where=[between(a, t, b), epsilon > 0],
    ),
    "g is continuous on [a, b].",
    tex=r"#1 \text{ is continuous on } [#2, #3]",
)
has_derivative = define(
    "has_derivative",
    [g, t, d],
    forall(
        epsilon,
        exists(
            delta,
            delta > 0,
            forall(u, abs(g(t + u) - g(t) - d * u) <= epsilon * abs(u), where=abs(u) < delta),
        ),
        where=epsilon > 0,
    ),
    "g is differentiable at t, with derivative d.",
    tex=r"#1 \text{ has derivative } #3 \text{ at } #2",
)
convex = define(
    "convex",
    [g],
    forall([a, b, w], g(w * a + (1 - w) * b) <= w * g(a) + (1 - w) * g(b), where=unit(w)),
    "g lies below its chords.",
    tex=r"#1 \text{ is convex}",
)
subgradient = define(
    "subgradient",
    [g, t, d],
    forall(u, g(u) >= g(t) + d * (u - t)),
    "The line of slope d through the graph of g at t lies below the graph.",
    tex=r"#3 \in \partial #1(#2)",
)
right_slope = define(
    "right_slope",
    [g, t],
    inf(lam(u, u > t), lam(u, (g(u) - g(t)) / (u - t))),
    "The least slope of a chord to the right of t: for convex g, the right derivative.",
    tex=r"{#1}'_{+}(#2)",
)
left_slope = define(
    "left_slope",
    [g, t],
    sup(lam(u, u < t), lam(u, (g(u) - g(t)) / (u - t))),
    "The greatest slope of a chord to the left of t: for convex g, the left derivative.",
    tex=r"{#1}'_{-}(#2)",
)
minorant = define(
    "minorant",
    [g, a, b],
    forall(t, a + b * t <= g(t), where=unit(t)),
    "The line a + bt lies below g on [0, 1].",
)
envelope = define(
    "envelope",
    [g, t],
    sup(lam(w, exists([a, b], minorant(g, a, b), eq(w, a + b * t))), lam(w, w)),
    "The closed convex envelope of g on [0, 1]: the supremum of its affine minorants.",
)

measurable = primitive(
    "measurable",
    [U],
    BOOL,
    "U is a measurable function on the feature space.",
    tex=r"#1 \text{ is measurable}",
)
integrable = primitive(
    "integrable",
    [P, U],
    BOOL,
    "U is measurable, and |U(X)| has a finite mean when X has law P.",
    tex=r"#2 \in L^1(#1)",
)
expectation = primitive(
    "expectation",
    [P, U],
    REAL,
    "The mean of an integrable U(X), when X has law P.",
    tex=r"\mathbb{E}_{#{2.var} \sim #1}[#{2.body}]",
)

limit_at_infinity = define(
    "limit_at_infinity",
    [g, a],
    forall(epsilon, exists(m, forall(t, abs(g(t) - a) < epsilon, where=t >= m)), where=epsilon > 0),
    "g(t) tends to a as the real number t tends to +∞.",
    tex=r"\lim_{#{1.var} \to +\infty} #{1.body} = #2",
)
limit_at_minus_infinity = define(
    "limit_at_minus_infinity",
    [g, a],
    forall(epsilon, exists(m, forall(t, abs(g(t) - a) < epsilon, where=t <= m)), where=epsilon > 0),
    "g(t) tends to a as the real number t tends to −∞.",
    tex=r"\lim_{#{1.var} \to -\infty} #{1.body} = #2",
)
strictly_convex = define(
    "strictly_convex",
    [g],
    forall(
        [a, b, w],
        g(w * a + (1 - w) * b) < w * g(a) + (1 - w) * g(b),
        where=[a < b, w > 0, w < 1],
    ),
    "g lies strictly below its chords, between their ends.",
    tex=r"#1 \text{ is strictly convex}",
)
(holds,) = variables("holds", function(POINT, BOOL))
probability = define(
    "probability",
    [P, holds],
    expectation(P, lam(x, indicator(holds(x)))),
    "The probability of an event about X.",
    tex=r"\mathbb{P}_{#{2.var} \sim #1}[#{2.body}]",
    transparent=True,
)
almost_surely = define(
    "almost_surely",
    [P, holds],
    eq(probability(P, lam(x, ~holds(x))), 0),
    "It fails with probability 0.",
    tex=r"#{2.body} \text{ for } #1 \text{-almost every } #{2.var}",
    transparent=True,
)
nonincreasing = define(
    "nonincreasing",
    [g],
    forall([s, t], g(t) <= g(s), where=s <= t),
    "g never rises.",
    tex=r"#1 \text{ is nonincreasing}",
)
nondecreasing = define(
    "nondecreasing",
    [g],
    forall([s, t], g(s) <= g(t), where=s <= t),
    "g never falls.",
    tex=r"#1 \text{ is nondecreasing}",
)
everywhere_differentiable = define(
    "everywhere_differentiable",
    [g],
    forall(t, exists(d, has_derivative(g, t, d))),
    "g has a derivative at every point.",
    tex=r"#1 \text{ is differentiable}",
)
