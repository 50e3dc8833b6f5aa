"""Every statement that the theory takes without proof. Each is a textbook fact, and none is
about losses. The elementary functions need none: the inequality checker speaks for them."""

from theorems.analysis.notions import A, expectation, greatest_lower_bound, integrable, measurable
from theorems.analysis.notions import natural, tends_to, unit
from theorems.definitions import posterior
from theorems.sample.notions import S, X, Y, redrawn, sample_measurable, statistic
from theorems.symbols import POINT, RANDOM, P, U, V, a, b, c, eta_X, g, i, j, m, n, s, t, w, x
from verify.claims.declare import foundation
from verify.logic import REAL, all_of, eq, exists, forall, function, if_else, implies, lam, ne
from verify.logic import variables

(W,) = variables("W", RANDOM)
x1, x2 = variables("x1 x2", POINT)

completeness = foundation(
    "reals.completeness",
    "Completeness of ℝ: a nonempty set that is bounded below has a greatest lower bound.",
    given=[A(s), forall(t, b <= t, where=A(t))],
    then=exists(m, greatest_lower_bound(A, m)),
)
measurable_operations = foundation(
    "measurable.operations",
    "Constants are measurable. So are sums and products of measurable functions, and a choice"
    " between two of them on a measurable event.",
    then=all_of(
        forall(c, measurable(lam(x, c))),
        forall([U, V], measurable(lam(x, U(x) + V(x))), where=[measurable(U), measurable(V)]),
        forall([U, V], measurable(lam(x, U(x) * V(x))), where=[measurable(U), measurable(V)]),
        forall(
            [W, U, V],
            measurable(lam(x, if_else(W(x) > 0, U(x), V(x)))),
            where=[measurable(W), measurable(U), measurable(V)],
        ),
    ),
)
domination = foundation(
    "expectation.domination",
    "An integrable function is measurable, and a measurable function is integrable if an"
    " integrable one dominates it.",
    given=integrable(P, V),
    then=measurable(V)
    & forall(U, integrable(P, U), where=[measurable(U), forall(x, abs(U(x)) <= V(x))]),
)
constant_mean = foundation(
    "expectation.constant",
    "A probability measure has total mass 1: a constant is its own mean.",
    then=integrable(P, lam(x, c)) & eq(expectation(P, lam(x, c)), c),
)
_combination = lam(x, a * U(x) + b * V(x))
linearity = foundation(
    "expectation.linear",
    "Linearity of expectation.",
    given=[integrable(P, U), integrable(P, V)],
    then=integrable(P, _combination)
    & eq(expectation(P, _combination), a * expectation(P, U) + b * expectation(P, V)),
)
monotonicity = foundation(
    "expectation.monotone",
    "Monotonicity of expectation.",
    given=[integrable(P, U), integrable(P, V), forall(x, U(x) <= V(x))],
    then=expectation(P, U) <= expectation(P, V),
)
two_points = foundation(
    "expectation.two-points",
    "A mixture of two Dirac measures is a probability measure.",
    given=unit(w),
    then=exists(
        P,
        forall(
            U,
            integrable(P, U) & eq(expectation(P, U), w * U(x1) + (1 - w) * U(x2)),
            where=measurable(U),
        ),
    ),
)
monotone_measurable = foundation(
    "measurable.monotone",
    "A nondecreasing function on ℝ is Borel, so it keeps a measurable function measurable.",
    given=[forall([s, t], g(s) <= g(t), where=s <= t), measurable(U)],
    then=measurable(lam(x, g(U(x)))),
)
(F,) = variables("F", function(REAL, POINT, REAL))
monotone_convergence = foundation(
    "expectation.monotone-convergence",
    "Beppo Levi's theorem: a bound on the means of an increasing sequence holds for its limit.",
    given=[
        measurable(U),
        forall(n, integrable(P, F(n)) & (expectation(P, F(n)) <= b), where=natural(n)),
        forall([n, x], F(n, x) <= F(n + 1, x), where=natural(n)),
        forall(x, tends_to(lam(n, F(n, x)), U(x))),
    ],
    then=integrable(P, U) & (expectation(P, U) <= b),
)
measurable_limit = foundation(
    "measurable.limit",
    "A pointwise limit of measurable functions is measurable.",
    given=[
        forall(n, measurable(F(n)), where=natural(n)),
        forall(x, tends_to(lam(n, F(n, x)), U(x))),
    ],
    then=measurable(U),
)
_once = redrawn(P, eta_X, i, S)
_twice = lam([i, j], redrawn(P, eta_X, j, _once, X, Y))
fubini = foundation(
    "expectation.fubini",
    "Fubini's theorem, for a bounded measurable function of independent observations: its mean over"
    " one of them is measurable in the others, and two may be integrated out in either order.",
    given=[posterior(eta_X), statistic(S)],
    then=sample_measurable(_once) & implies(ne(i, j), eq(_twice(i, j), _twice(j, i))),
)
