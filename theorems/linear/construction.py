"""Two points on a line, both labelled +1, and the predictors x ↦ wx.

The loss is written here as ℓ(z) = φ(−z), a function of minus the margin.
"""

from theorems.analysis import naturals
from theorems.analysis.expectation import averaged, integrability, measurability
from theorems.analysis.notions import expectation, indicator, measurable, natural, probability
from theorems.bayes.surrogate import phi_risk_is_mean
from theorems.bayes.zero_one import risk_is_mean
from theorems.definitions import conditional_risk, phi_risk, risk, sign
from theorems.foundations import two_points, x1, x2
from theorems.losses.named import mirrored
from theorems.sources import lecture
from theorems.symbols import RANDOM, P, c, epsilon, g, k, m, n, phi, r, t, u, w, x
from verify.logic import Proof, Q, all_of, between, define, eq, exists, forall, functions, if_else
from verify.logic import implies, lam, lemma, ne, strictly_between, together, variables

(ell,) = functions("ell")
(X,) = variables("X", RANDOM)

construction = define(
    "construction",
    [epsilon, r, n, c],
    all_of(
        strictly_between(0, epsilon, 1),
        (Q(0) < r) & (r <= 1),
        natural(n) & (n - 1 < 1 / epsilon) & (1 / epsilon <= n),
        eq(c, n / r),
    ),
    "For ε in (0, 1) and r in (0, 1], n is ⌈1/ε⌉ and c is n/r.",
    tex=r"(#3, #4) \text{ is built from } (#1, #2)",
    transparent=True,
)
linear_error = define(
    "linear_error",
    [n, c, w],
    ((n - 1) * indicator(ne(sign(w), 1)) + indicator(ne(sign(-c * w), 1))) / n,
    "The error of x ↦ wx, if the point 1 has mass (n − 1)/n, the point −c has mass 1/n, and the"
    " label is always +1.",
    tex=r"R^{\mathrm{lin}}_{#1, #2}(#3)",
    transparent=True,
)
linear_risk = define(
    "linear_risk",
    [ell, n, c, w],
    ((n - 1) * ell(-w) + ell(c * w)) / n,
    "The ℓ-risk of x ↦ wx on those two points.",
    tex=r"J^{#1}_{#2, #3}(#4)",
    transparent=True,
)
best_weight = define(
    "best_weight",
    [ell, n, c, w],
    forall(u, linear_risk(ell, n, c, w) <= linear_risk(ell, n, c, u)),
    "No linear predictor has a smaller ℓ-risk than x ↦ wx.",
    tex=r"#4 \in \arg\min J^{#1}_{#2, #3}",
)
built = construction(epsilon, r, n, c)
_error = linear_error(n, c)


@lemma(
    "linear.construction-exists",
    given=[strictly_between(0, epsilon, 1), r > 0, r <= 1],
    then=exists([n, c], built),
)
def construction_exists(p: Proof) -> None:
    """Every ε and r in range have their n and c."""
    p.have(1 / epsilon > 0)
    with p.proving(exists(n, natural(n), n - 1 < 1 / epsilon, 1 / epsilon <= n)) as ceiling:
        p.by_contradiction()
        p.obtain(m, naturals.archimedean(b=1 / epsilon))
        with p.proving(forall(k, k + 1 < 1 / epsilon, where=[natural(k), k < 1 / epsilon])):
            p.use(naturals.successor(n=k))
        p.use(naturals.induction(A=lam(k, k < 1 / epsilon), n=m))
    p.obtain(n, ceiling)
    p.show(witness=[n, n / r])


@lemma(
    "linear.construction-sizes",
    given=built,
    then=all_of(n >= 2, c > 0, between(epsilon / 2, 1 / n, epsilon), (n - 1) / n >= 1 - epsilon),
)
def sizes(p: Proof) -> None:
    """The far point has a mass between ε/2 and ε."""
    p.use(naturals.successor(n=0), by=naturals.zero)
    p.have(n > 1)
    p.use(naturals.discrete(m=1))


@lemma(
    "linear.errors",
    given=[n >= 2, c > 0],
    then=implies(w > 0, _error(w) <= _error(u))
    & eq(_error(w), if_else(w > 0, 1 / n, if_else(w < 0, (n - 1) / n, 1))),
)
def errors(p: Proof) -> None:
    """A positive weight errs only on the far point, a negative one only on the near point, and 0
    on both. So every positive weight is a best linear classifier."""


_feature = [
    measurable(X),
    forall(x, eq(X(x), 1) | eq(X(x), -c)),
    eq(probability(P, lam(x, eq(X(x), 1))), (n - 1) / n),
]
_certain, _score = lam(x, 1), lam(x, w * X(x))


@lemma(
    "linear.law-exists",
    given=[n >= 2, c > 0, measurable(X), eq(X(x1), 1), eq(X(x2), -c)],
    then=exists(P, _feature[2]),
)
def law_exists(p: Proof) -> None:
    """A feature that takes the values 1 and −c does so with these masses under some law."""
    mixture = p.obtain(P, two_points(w=(n - 1) / n))
    near = lam(x, indicator(eq(X(x), 1)))
    measurability(p, near)
    p.use(mixture(near))
    p.show(witness=[P])


@lemma(
    "linear.two-point-mean",
    given=[n >= 2, c > 0, *_feature],
    then=eq(expectation(P, lam(x, g(X(x)))), ((n - 1) * g(1) + g(-c)) / n),
)
def two_point_mean(p: Proof) -> None:
    """Under such a law, a mean is a weighted sum of two values."""
    near, rise = lam(x, indicator(eq(X(x), 1))), g(1) - g(-c)
    mixed = lam(x, g(-c) + rise * near(x))
    agree = p.same(expectation(P, lam(x, g(X(x)))), expectation(P, mixed), by=_feature[1])
    integrability(p, P, near, 1)
    integrability(p, P, mixed, abs(g(1)) + abs(g(-c)))
    linear = averaged(p, eq(expectation(P, mixed), g(-c) + rise * expectation(P, near)))
    p.show(by=[agree, linear, _feature[2], n >= 2], only=True)


@lemma(
    "linear.risks",
    given=[n >= 2, c > 0, *_feature],
    then=eq(risk(P, _certain, _score), _error(w))
    & eq(phi_risk(phi, P, _certain, _score), linear_risk(mirrored(phi), n, c, w)),
)
def risks(p: Proof) -> None:
    """Under any such law, R(w) and J(w) are the error and the φ-risk of the score wX."""
    error = lam(t, 1 * indicator(w * t <= 0) + (1 - Q(1)) * indicator(w * t > 0))
    cost = lam(t, conditional_risk(phi, 1, w * t))
    for closed, unfolded, value in (
        (_error(w), risk_is_mean(eta_X=_certain, f=_score), error),
        (
            linear_risk(mirrored(phi), n, c, w),
            phi_risk_is_mean(eta_X=_certain, f=_score),
            cost,
        ),
    ):
        law, mean = p.use(unfolded), p.use(two_point_mean(g=value))
        p.have(eq(law.formula.args[0], closed), by=[law, mean], only=True)


two_point_problem = together(
    "linear.construction",
    """Put nearly all the mass at x = 1, the rest far away at x = −c, and label both +1. A linear
    predictor with a positive weight errs with probability at most ε, and one with a negative weight
    errs with probability at least 1 − ε.""",
    [construction_exists, sizes, errors, law_exists, risks],
    source=lecture("§2a"),
)
sizes.examples.append({"epsilon": Q(1, 10), "r": 1, "n": 10, "c": 10})
