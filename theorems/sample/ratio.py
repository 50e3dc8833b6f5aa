"""The ratio inequalities hold with high probability on a finite class (`ratio_finite`), and so on
nested ones, where they bound the error of the selected classifier (`ratio_selection`)."""

from theorems.analysis import naturals
from theorems.analysis.expectation import averaged
from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import expectation, inf, integrable, natural
from theorems.analysis.sums import sum_empty, sum_step, total
from theorems.bayes.selection import incurred
from theorems.bayes.surrogate import phi_risk_is_mean
from theorems.definitions import cost, excess_phi_risk, excess_risk, finite_risk, loss, psi, y
from theorems.oracle.selection import F, G, I, each_class, f0, f_hat, f_star, k_hat, minimises
from theorems.oracle.selection import nested, ratio_bounds
from theorems.psi.bound import excess_risk_bound
from theorems.sample.averages import average, average_linear, gap, gap_linear, margin_cost, sampled
from theorems.sample.countable import countable_union_bound, every
from theorems.sample.finite_class import B, N, class_size, class_union_bound, confident, e
from theorems.sample.finite_class import risks_as_means, seen_risk, shared_confidence, size_at_most
from theorems.sample.finite_class import true_risk
from theorems.sample.means import on_average
from theorems.sample.moments import squared
from theorems.sample.notions import X, Y, at_each_observation, observable, of_sample, surely
from theorems.sample.observation import cost_integrable, given_point, mean_cost
from theorems.sample.probability import following, likely_both, likely_outside, likely_sure
from theorems.sample.probability import probably
from theorems.sample.statistics import regular
from theorems.sample.tails import confidence, constant_cost, second_moment_tail
from theorems.sources import BARTLETT, bartlett, several
from theorems.symbols import P, c, delta, eta_X, f, j, k, m, n, phi, r, s, x
from verify.logic import Proof, Q, Term, all_of, claim, define, eq, forall, functions, if_else
from verify.logic import implies, lam, lemma, log, maximum
from verify.search.tactics.hints import Hint

_mean = mean_cost(cost)
_tame = lam(
    cost,
    all_of(
        observable(cost),
        at_each_observation(abs(cost(x, y)) <= B),
        mean_cost(squared(cost)) <= c * _mean,
    ),
)
_sharp = 2 * c + 4 * B / 3


@lemma(
    "sample.relative-deviation",
    given=[
        *sampled,
        _tame(cost),
        _mean >= 0,
        B >= 0,
        c >= 0,
        delta > 0,
        r > 0,
        n * r >= log(1 / delta),
        e >= _sharp * r,
    ],
    then=probably(2 * delta, of_sample(2 * abs(gap(cost)) <= _mean + e)),
)
def relative_deviation(p: Proof) -> None:
    """If the second moment of a cost is at most c times its mean, then with probability 1 − 2δ its
    average is within half its mean, plus a term of order log(1/δ)/n."""
    bounded = _tame(cost).args[1]
    signs: list[Hint] = [
        _mean >= 0,
        c >= 0,
        B >= 0,
        r > 0,
        e >= _sharp * r,
        p.times(c, r),
        p.times(B, r),
    ]
    with p.case(eq(B, 0)):
        with p.proving(surely(p.goal.args[-1](X, Y))):
            p.show(by=[p.use(constant_cost(c=0)), *signs], only=True)
        p.use(likely_sure(delta=2 * delta, A=p.goal.args[-1]))
    with p.case(B > 0):
        # Half the mean pays for the variance term of Bernstein's inequality: (a + b)² ≥ 4ab.
        p.idea(
            "Half the mean absorbs the square root in Bernstein's bound, as the variance is at"
            " most c times the mean."
        )
        level = _mean / 2 + c * r + 2 * B * r / 3
        p.have(level > 0, by=[*signs, B > 0], only=True)
        products = [
            p.times(_mean / 2 - c * r, _mean / 2 - c * r),
            p.times(B * r, _mean / 2 + c * r),
        ]
        p.have(
            r * (2 * (c * _mean) + 2 * B * level / 3) <= level**2, by=[*signs, *products], only=True
        )
        p.idea("Apply that bound to the cost and to its negative.")
        opposite = lam([x, y], -cost(x, y))
        for part in (opposite, squared(opposite), squared(cost)):
            regular(p, observable(part))
        on_average(p, mean_cost(squared(opposite)) <= mean_cost(squared(cost)))
        p.use(confidence(r=n * r))
        sides = [of_sample(-gap(part) <= level) for part in (cost, opposite)]
        for part, side in zip((cost, opposite), sides, strict=True):
            p.have(at_each_observation(part(x, y) <= B), by=bounded, only=True)
            tail = p.use(second_moment_tail(cost=part, b=B, v=c * _mean, t=level)).formula.args[1]
            p.use(likely_outside(E=tail.args[0].args[-1], A=side))
        with following(p, p.use(likely_both(s=delta, A1=sides[0], t=delta, A2=sides[1])), p.goal):
            p.use(gap_linear(cost=opposite, c1=cost, c2=cost, a=-1, b=0, c=0))


_regret = lam([f, x, y], phi(y * f(x)) - phi(y * f0(x)))
variance_condition = define(
    "variance_condition",
    [phi, P, eta_X, f0, B, c, f],
    finite_risk(phi, P, eta_X, f) & _tame(_regret(f)),
    "The φ-risk of f is finite, and the difference Δ between its loss and that of f0 is measurable,"
    " with |Δ| ≤ B and E Δ² ≤ c·E Δ.",
    tex=r"#7 \in \mathcal{V}^{#1}_{#2, #3}(#4, #5, #6)",
)


@lemma(
    "sample.excess-as-mean",
    given=[
        *sampled,
        finite_risk(phi, P, eta_X, f),
        finite_risk(phi, P, eta_X, f0),
        observable(_regret(f)),
    ],
    then=eq(true_risk(f) - true_risk(f0), mean_cost(_regret(f)))
    & forall([X, Y], eq(seen_risk(f) - seen_risk(f0), average(_regret(f)))),
)
def excess_as_mean(p: Proof) -> None:
    """The true and the empirical excess are the mean and the average of Δ."""
    one, other = (lam(f, incurred)(score) for score in (f, f0))
    p.use(cost_integrable(cost=_regret(f)))
    p.have(integrable(P, one) & integrable(P, other))
    averaged(
        p, eq(expectation(P, given_point(_regret(f))), expectation(P, one) - expectation(P, other))
    )
    p.have(p.goal.args[0], by=[phi_risk_is_mean(), phi_risk_is_mean(f=f0)])
    with p.proving(p.goal.args[1]):
        costs = {"c1": margin_cost(phi, f), "c2": margin_cost(phi, f0)}
        linear = p.use(average_linear(cost=_regret(f), **costs, a=1, b=-1, c=0))
        p.show(by=[linear, risks_as_means(), risks_as_means(f=f0)], only=True)


def _class(among: Term, best: Term, size: Term, bound: Term, factor: Term) -> list[Term]:
    condition = forall(f, variance_condition(phi, P, eta_X, best, bound, factor, f), where=among(f))
    return [
        size_at_most(among, size),
        minimises(best, true_risk, among),
        condition,
        bound >= 0,
        factor >= 0,
    ]


_setting = [*sampled, confident, *_class(G, f0, N, B, c)]
_log = log(2 * N / delta)
_ratios = lam([e, X, Y], ratio_bounds(true_risk, seen_risk, G, f0, e))


@claim(
    "sample.ratio-finite-sharp",
    given=[*_setting, e >= _sharp * _log / n],
    then=probably(delta, _ratios(e)),
    source=bartlett("Ratio Inequalities Suffice (constant supplied)"),
)
def ratio_finite_sharp(p: Proof) -> None:
    """The ratio inequalities hold as soon as ε is (2c + 4B/3)·log(2N/δ)/n. Bernstein's inequality
    needs no centring, so the range of Δ enters as B, and not as 2B."""
    condition = _setting[-3]
    p.use(class_size())
    p.obtain(s, eq(2 * N * s, delta), witness=[delta / (2 * N)])
    p.use(shared_confidence())
    rate = p.obtain(r, eq(n * r, _log), witness=[_log / n])
    p.have(
        (r > 0) & (e >= _sharp * r), by=[rate, n >= 1, _log > 0, e >= _sharp * _log / n], only=True
    )
    least = p.have(forall(f, true_risk(f0) <= true_risk(f), where=G(f)))
    p.have(
        finite_risk(phi, P, eta_X, f0),
        by=[p.use(p.at(condition, f0)), variance_condition],
        only=True,
    )
    true, seen = true_risk(f) - true_risk(f0), seen_risk(f) - seen_risk(f0)
    within = lam([f, X, Y], (true <= 2 * seen + e) & (seen <= 2 * true + e))
    p.idea(
        "For each member, the excess loss over f₀ meets the variance condition, so its average is"
        " near its mean."
    )
    with p.proving(forall(f, probably(2 * s, within(f)), where=G(f))):
        met = p.use(p.at(condition, f))
        p.have(
            finite_risk(phi, P, eta_X, f) & _tame(_regret(f)),
            by=[met, variance_condition],
            only=True,
        )
        as_mean, as_average = p.use(excess_as_mean()).formula.args
        p.have(mean_cost(_regret(f)) >= 0, by=[as_mean, p.use(least(f))], only=True)
        close = p.use(relative_deviation(cost=_regret(f), delta=s))
        with following(p, close, p.goal):
            p.show(
                by=[p.at(close.formula.args[-1](X, Y)), as_mean, p.at(as_average, X, Y)], only=True
            )
    p.idea("Take the union over the N members.")
    with following(p, p.use(class_union_bound(delta=2 * s, Af=within)), p.goal):
        p.show(by=forall(f, within(f, X, Y), where=G(f)), only=True)


def slack(size: Term, bound: Term, factor: Term) -> Term:
    """The ε of a class, when it may fail with probability δ."""
    return (2 * factor + 8 * bound / 3) * log(2 * size / delta) / n


@claim(
    "sample.ratio-finite",
    given=_setting,
    then=probably(delta, _ratios(slack(N, B, c))),
    source=bartlett("Ratio Inequalities Suffice"),
)
def ratio_finite(p: Proof) -> None:
    """Take a class of at most N predictors that meets the variance condition about its best member
    f0. With probability 1 − δ, the true and the empirical excess over f0 are each at most twice the
    other, plus ε = (2c + 8B/3)·log(2N/δ)/n. This ε is of order 1/n, and not 1/√n."""
    p.use(class_size())
    p.obtain(s, eq(2 * N * s, delta), witness=[delta / (2 * N)])
    p.use(shared_confidence())
    p.have(slack(N, B, c) >= _sharp * _log / n, by=[B >= 0, _log > 0, n >= 1], only=True)
    p.use(ratio_finite_sharp(e=slack(N, B, c)))


_share = lam(k, if_else(k >= 1, delta / (k * (k + 1)), 0))


@lemma("analysis.shares", given=[delta > 0, natural(j)], then=total(j, _share) <= delta)
def shares(p: Proof) -> None:
    """The numbers δ/(k(k + 1)) add up to δ, since the sum telescopes."""
    holds = lam(j, eq(total(j, _share), delta - delta / maximum(j, 1)))
    p.have(holds(0), by=sum_empty(g=_share), only=True)
    with p.proving(forall(m, holds(m + 1), where=[natural(m), holds(m)])):
        step = p.use(sum_step(g=_share, n=m))
        with p.case(m >= 1):
            split = p.have(
                eq(delta / (m * (m + 1)), delta / m - delta / (m + 1)), by=m >= 1, only=True
            )
            p.show(by=[step, split, holds(m), m >= 1], only=True)
        p.show(by=naturals.cases(n=m))
    p.show(by=[p.use(naturals.induction(A=holds, n=j)), delta > 0], only=True)


sizes, bounds, factors = functions("N B c")
_epsilon = lam(k, slack(sizes(k) * k * (k + 1), bounds(k), factors(k)))
_classes = forall(
    k,
    all_of(natural(k), k >= 1, *_class(F(k), f_star(k), sizes(k), bounds(k), factors(k))),
    where=I(k),
)
_all_ratios = forall(
    k, ratio_bounds(true_risk, seen_risk, F(k), f_star(k), _epsilon(k)), where=I(k)
)


@lemma(
    "sample.ratio-sequence",
    given=[*sampled, confident, _classes],
    then=probably(delta, of_sample(_all_ratios)),
)
def ratio_sequence(p: Proof) -> None:
    """The ratio inequalities hold on all the classes at once, if class k may fail with probability
    δ/(k(k + 1))."""
    on_class = lam(
        [k, X, Y], implies(I(k), ratio_bounds(true_risk, seen_risk, F(k), f_star(k), _epsilon(k)))
    )
    p.idea("Apply the bound for one finite class, with class k's share of δ.")
    with p.proving(every(probably(_share(k), on_class(k)))):
        allowed = delta / (k * (k + 1))
        small = p.have(
            implies(k >= 1, (allowed > 0) & (allowed < 1)), by=p.at(confident), only=True
        )
        with p.case(~I(k)):
            p.have(_share(k) >= 0, by=small, only=True)
            p.use(likely_sure(delta=_share(k), A=on_class(k)))
        with p.case(I(k)):
            p.use(p.at(_classes, k))
            p.use(small)
            values = {"G": F(k), "f0": f_star(k), "N": sizes(k), "B": bounds(k), "c": factors(k)}
            found = p.use(ratio_finite(**values, delta=allowed))
            whole = 2 * (sizes(k) * k * (k + 1)) / delta
            same = p.have(eq(2 * sizes(k) / allowed, whole), by=[k >= 1, delta > 0], only=True)
            with following(p, p.rewrite(found, same), p.goal):
                p.show()
    p.idea("The shares add up to at most δ, so the union over all classes does too.")
    with p.proving(forall(j, total(j, _share) <= delta, where=natural(j))):
        p.use(shares())
    with following(p, p.use(countable_union_bound(g=_share, As=on_class)), p.goal):
        p.fix(k)
        p.use(p.at(_classes, k))
        p.use(p.at(every(on_class(k, X, Y)), k))


_fitted = forall(k, minimises(f_hat(k), seen_risk, F(k)), where=I(k))
_score = lam(k, seen_risk(f_hat(k)) + Q(7, 2) * _epsilon(k))
_selected = [_fitted, I(k_hat), forall(k, _score(k_hat) <= _score(k), where=I(k))]
_promise = lam(k, excess_phi_risk(phi, P, eta_X, f_star(k)) + 8 * _epsilon(k))
_error = psi(phi, excess_risk(P, eta_X, f_hat(k_hat)))


@claim(
    "sample.ratio-selection",
    given=[*sampled, confident, loss(phi), nested(F, I), _classes],
    then=probably(
        delta, of_sample(forall([f_hat, k_hat], _error <= inf(I, _promise), where=_selected))
    ),
    source=several(bartlett("Oracle Inequalities"), BARTLETT),
)
def ratio_selection(p: Proof) -> None:
    """From a sample to a guarantee. Take nested finite classes, numbered by any set I of positive
    whole numbers, that each meet the variance condition. Fit a predictor in each, and select the
    one whose empirical φ-risk plus 7ε/2 is least, where ε = (2c + 8B/3)·log(2N·k(k + 1)/δ)/n for
    class k. With probability 1 − δ, ψ of its excess risk is at most the approximation error of any
    class, plus 8ε. This holds however ties are broken."""
    with following(p, p.use(ratio_sequence()), p.goal):
        p.fix(f_hat, k_hat)
        both = minimises(f_hat(k), seen_risk, F(k)) & minimises(f_star(k), true_risk, F(k))
        with p.proving(forall(k, both, where=I(k))):
            p.use(p.at(_fitted, k))
            p.use(p.at(_classes, k))
        # The selected predictor has a finite φ-risk, so ψ of its excess risk is at most its excess.
        p.have(F(k_hat, f_hat(k_hat)), by=p.use(p.at(_fitted, k_hat)), only=True)
        condition = p.use(p.at(_classes, k_hat)).formula.args[-3]
        met = p.use(p.at(condition, f_hat(k_hat)))
        p.have(finite_risk(phi, P, eta_X, f_hat(k_hat)), by=[met, variance_condition], only=True)
        bound = p.use(excess_risk_bound(f=f_hat(k_hat)))
        with p.proving(forall(k, _error <= _promise(k), where=I(k))):
            p.have(Q(7, 2) >= 3, only=True)
            oracle = p.use(each_class(A=Q(7, 2), R=true_risk, R_hat=seen_risk, epsilon=_epsilon))
            p.show(by=[oracle, bound], only=True)
        p.use(over_reals.inf_greatest(D=I, g=_promise, s=k_hat, b=_error))
