"""Choosing among classes by a penalised empirical risk.

`R` and `R_hat` are any two real functions of a predictor, read as its true and its empirical
risk. The classes `F(k)` are numbered by any set `I` of reals, so there may be any number of them.
"""

from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import inf
from theorems.sources import BARTLETT, bartlett, several
from theorems.symbols import RANDOM, SET, f, j, k
from verify.logic import BOOL, REAL, Proof, Q, Term, claim, define, forall, function, functions, lam
from verify.logic import lemma, variables

R, R_hat = variables("R R_hat", function(RANDOM, REAL))
(G,) = variables("G", function(RANDOM, BOOL))
(F,) = variables("F", function(REAL, RANDOM, BOOL))
(I,) = variables("I", SET)  # noqa: E741
f_hat, f_star = variables("f_hat f_star", function(REAL, RANDOM))
f0, f1 = variables("f0 f1", RANDOM)
eps, penalty = functions("epsilon pen")
k_hat, A, e = variables("k_hat A e")

minimises = define(
    "minimises",
    [f0, R, G],
    G(f0) & forall(f, R(f0) <= R(f), where=G(f)),
    "A member of the class G has the least R there.",
    tex=r"#1 \in \arg\min_{#3} #2",
    transparent=True,
)
nested = define(
    "nested",
    [F, I],
    forall([j, k, f], F(k, f), where=[I(j), I(k), j <= k, F(j, f)]),
    "Each class lies within the later ones.",
    tex=r"#1 \text{ is nested along } #2",
)
ratio_bounds = define(
    "ratio_bounds",
    [R, R_hat, G, f0, e],
    forall(
        f,
        (R(f) - R(f0) <= 2 * (R_hat(f) - R_hat(f0)) + e)
        & (R_hat(f) - R_hat(f0) <= 2 * (R(f) - R(f0)) + e),
        where=G(f),
    ),
    "Throughout the class G, the true and the empirical excess over f0 are each at most twice the"
    " other, plus e.",
    transparent=True,
)

fitted = forall(k, minimises(f_hat(k), R_hat, F(k)) & minimises(f_star(k), R, F(k)), where=I(k))
ratios = forall(k, ratio_bounds(R, R_hat, F(k), f_star(k), eps(k)), where=I(k))
selected_risk = R(f_hat(k_hat))


def selected(penalties: Term) -> list[Term]:
    """`k_hat` minimises the penalised empirical risk. Ties may be broken in any way."""
    score = lam(k, R_hat(f_hat(k)) + penalties(k))
    return [I(k_hat), forall(k, score(k_hat) <= score(k), where=I(k))]


def ratio_setting(weight: Term) -> list[Term]:
    return [nested(F, I), fitted, ratios, *selected(lam(k, weight * eps(k)))]


def oracle_bound(slack: Term) -> Term:
    return lam(k, R(f_star(k)) + slack(k))


def _by_each_class(p: Proof, slack: Term) -> None:
    p.use(over_reals.inf_greatest(D=I, g=oracle_bound(slack), s=k_hat, b=selected_risk))


_twice = lam(k, 2 * penalty(k))


@claim(
    "oracle.uniform",
    given=[
        fitted,
        forall([k, f], abs(R(f) - R_hat(f)) <= penalty(k), where=[I(k), F(k, f)]),
        *selected(penalty),
    ],
    then=selected_risk <= inf(I, oracle_bound(_twice)),
    source=bartlett("Oracle Inequalities: Uniform Convergence Suffices"),
)
def uniform(p: Proof) -> None:
    """If each penalty bounds the deviation between the two risks on its class, the selected
    predictor is within two penalties of the best in any class. The classes need not be nested."""
    with p.proving(forall(k, selected_risk <= oracle_bound(_twice)(k), where=I(k))):
        p.have(selected_risk <= R_hat(f_hat(k_hat)) + penalty(k_hat))
        p.have(selected_risk <= R_hat(f_hat(k)) + penalty(k))
        p.have(selected_risk <= R_hat(f_star(k)) + penalty(k))
    _by_each_class(p, _twice)


@claim(
    "oracle.ratio-erm",
    given=[
        minimises(f1, R_hat, G),
        minimises(f0, R, G),
        forall(f, R(f) - R(f0) <= 2 * (R_hat(f) - R_hat(f0)) + e, where=G(f)),
    ],
    then=R(f1) - R(f0) <= e,
    source=bartlett("Ratio Inequalities Suffice"),
)
def ratio_erm(p: Proof) -> None:
    """Within one class, a ratio inequality bounds the excess risk of the empirical minimiser,
    whose empirical excess is at most 0."""
    p.have(R_hat(f1) - R_hat(f0) <= 0)


@lemma(
    "oracle.ratio-each-class",
    given=[A >= 3, *ratio_setting(A), I(k)],
    then=(eps(k) >= 0) & (selected_risk <= R(f_star(k)) + (2 * A + 1) * eps(k)),
)
def each_class(p: Proof) -> None:
    """With penalties A·ε, A ≥ 3, the selected predictor is within (2A + 1)·ε of a class's best."""
    for index in (k, k_hat):
        p.use(p.at(fitted, index))
        p.use(p.at(ratios, index, f_star(index)))
        p.have(A * eps(index) >= 3 * eps(index), by=p.times(A >= 3, eps(index)))
    p.have(R_hat(f_hat(k_hat)) + A * eps(k_hat) <= R_hat(f_star(k)) + A * eps(k))
    with p.case(k_hat <= k):
        p.use(p.at(nested(F, I), k_hat, k, f_hat(k_hat)))
        p.use(p.at(ratios, k, f_hat(k_hat)))
    with p.case(k < k_hat):
        p.use(p.at(nested(F, I), k, k_hat, f_star(k)))
        p.use(p.at(ratios, k_hat, f_star(k)))
        p.use(p.at(ratios, k_hat, f_hat(k_hat)))


def ratio_guarantee(constant: Term) -> Term:
    return selected_risk <= inf(I, oracle_bound(lam(k, constant * eps(k))))


@lemma("oracle.ratio-general", given=[A >= 3, *ratio_setting(A)], then=ratio_guarantee(2 * A + 1))
def ratio_general(p: Proof) -> None:
    """Penalties A·ε with A ≥ 3 give the constant 2A + 1, whether or not ε is monotone."""
    slack = lam(k, (2 * A + 1) * eps(k))
    with p.proving(forall(k, selected_risk <= oracle_bound(slack)(k), where=I(k))):
        p.use(each_class())
    _by_each_class(p, slack)


@claim(
    "oracle.ratio",
    given=ratio_setting(Q(7, 2)),
    then=ratio_guarantee(Q(9)),
    source=several(bartlett("Oracle Inequalities: Ratio Inequalities Suffice"), BARTLETT),
)
def ratio(p: Proof) -> None:
    """On nested classes, ratio inequalities can stand in for uniform convergence: with penalties
    7ε/2, the selected predictor is within 9ε of the best in any class. ε need not be monotone."""
    p.idea(
        "Compare the selected predictor with the best of each class in turn, and take the infimum."
    )
    slack = lam(k, 9 * eps(k))
    with p.proving(forall(k, selected_risk <= oracle_bound(slack)(k), where=I(k))):
        p.use(each_class(A=Q(7, 2)))
    _by_each_class(p, slack)
