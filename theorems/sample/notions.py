"""Samples, their statistics, and means and probabilities over them. Every notion is defined.

A sample is a pair of sequences: observation i is the point X(i) with the label sign Y(i). Any X
and Y are a sample, so no statement needs a guard on them. A sample of size n is drawn by drawing
each of the observations 0, …, n − 1 in turn from the joint law of (P, η).
"""

from theorems.analysis.notions import indicator, measurable, natural, nondecreasing, tends_to
from theorems.definitions import cost, joint_mean, y
from theorems.symbols import POINT, P, U, b, delta, eta_X, g, i, k, n, x
from verify.logic import BOOL, REAL, TRUE, Term, define, eq, exists, forall, function, if_else
from verify.logic import implies, lam, some, variables
from verify.trusted.kernel.terms import TermLike

POINTS, LABELS = function(REAL, POINT), function(REAL, REAL)
STATISTIC, EVENT = function(POINTS, LABELS, REAL), function(POINTS, LABELS, BOOL)

(X,), (Y,) = variables("X", POINTS), variables("Y", LABELS)
S, T = variables("S T", STATISTIC)
E, A = variables("E A", EVENT)
(Ss,) = variables("Ss", function(REAL, STATISTIC))  # a sequence of statistics
(C,) = variables("C", function(STATISTIC, BOOL))
(M,) = variables("M", function(REAL, STATISTIC, REAL))


def of_sample(term: TermLike) -> Term:
    """The term as a function of the sample (X, Y)."""
    return lam([X, Y], term)


def surely(formula: Term) -> Term:
    """The formula holds for every sample (X, Y)."""
    return forall([X, Y], formula)


binary = define(
    "binary", [y], eq(y, 1) | eq(y, -1), "A label.", tex=r"#1 \in \{\pm 1\}", transparent=True
)


def at_each_observation(formula: Term) -> Term:
    """The formula holds at every point x, with either label y."""
    return forall([x, y], formula, where=binary(y))


observable = define(
    "observable",
    [cost],
    measurable(lam(x, cost(x, 1)))
    & measurable(lam(x, cost(x, -1)))
    & exists(b, at_each_observation(abs(cost(x, y)) <= b)),
    "A bounded measurable function of a point and its label.",
    tex=r"#1 \text{ is bounded and measurable}",
)


def closure(member: Term) -> list[Term]:
    """A class of functions of a sample has the coordinates, and is closed under sums and products,
    nondecreasing maps and pointwise limits."""
    combined = member(of_sample(S(X, Y) + T(X, Y))) & member(of_sample(S(X, Y) * T(X, Y)))
    converge = surely(tends_to(lam(n, Ss(n, X, Y)), S(X, Y)))
    return [
        forall([U, i], member(of_sample(U(X(i)))), where=measurable(U)),
        forall(i, member(of_sample(Y(i)))),
        forall([S, T], combined, where=[member(S), member(T)]),
        forall([g, S], member(of_sample(g(S(X, Y)))), where=[nondecreasing(g), member(S)]),
        forall([Ss, S], member(S), where=[forall(n, member(Ss(n)), where=natural(n)), converge]),
    ]


sample_measurable = define(
    "sample_measurable",
    [S],
    forall(C, C(S), where=closure(C)),
    "S is measurable for the product σ-algebra: it is in the least class that has the coordinates"
    " and is closed under sums, products, nondecreasing maps and pointwise limits.",
    tex=r"#1 \text{ is measurable}",
)
statistic = define(
    "statistic",
    [S],
    sample_measurable(S) & exists(b, surely(abs(S(X, Y)) <= b)),
    "A bounded measurable function of the sample.",
    tex=r"#1 \text{ is a bounded statistic}",
)


def event(holds: Term) -> Term:
    """The samples where it holds are a measurable set."""
    return statistic(of_sample(indicator(holds(X, Y))))


# section(S, i, X, Y) is S as a function of observation i, while the others stay as in (X, Y).
section = lam(
    [S, i, X, Y, x, y], S(lam(k, if_else(eq(k, i), x, X(k))), lam(k, if_else(eq(k, i), y, Y(k))))
)
# holding(S, i, x, y) is S as a function of the others, while observation i stays at (x, y).
holding = lam([S, i, x, y, X, Y], section(S, i, X, Y, x, y))
redrawn = define(
    "redrawn",
    [P, eta_X, i, S, X, Y],
    joint_mean(P, eta_X, section(S, i, X, Y)),
    "The mean of S when observation i of the sample (X, Y) is drawn afresh.",
    tex=r"\mathbb{E}^{(#3)}_{#1, #2}[#4](#5, #6)",
)

# Any one sample. It stands in for the observations that are never drawn.
blank = lam(k, some(x, TRUE)), lam(k, 1)


def integrates(table: Term, size: TermLike) -> Term:
    """table(k, S) is the mean of S over k observations, for each k up to the size."""
    step = forall(S, eq(table(k + 1, S), table(k, redrawn(P, eta_X, k, S))))
    return forall(S, eq(table(0, S), S(*blank))) & forall(k, step, where=[natural(k), k < size])


sample_mean = define(
    "sample_mean",
    [P, eta_X, n, S],
    some(M, integrates(M, n))(n, S),
    "The mean of S over samples of n independent observations. It is defined by integrating out"
    " one observation at a time.",
    tex=r"\mathbb{E}_{(#1, #2)^{#3}}[#4]",
)
sample_probability = define(
    "sample_probability",
    [P, eta_X, n, E],
    sample_mean(P, eta_X, n, of_sample(indicator(E(X, Y)))),
    "The probability of an event, over samples of n independent observations.",
    tex=r"\mathbb{P}_{(#1, #2)^{#3}}[#4]",
    transparent=True,
)
likely = define(
    "likely",
    [P, eta_X, n, delta, A],
    exists(
        E,
        event(E),
        sample_probability(P, eta_X, n, E) <= delta,
        surely(implies(~E(X, Y), A(X, Y))),
    ),
    "With probability at least 1 − δ: A holds of every sample of size n outside a measurable event"
    " of probability at most δ.",
    tex=r"\mathbb{P}_{(#1, #2)^{#3}}[#5] \geq 1 - #4",
)
