"""Uniform convergence over a finite class (`finite_class`) and over one that a finite class covers
(`covering`), and what it guarantees of the empirical minimiser."""

from theorems.analysis.elementary import square_root
from theorems.analysis.extrema import over_predictors
from theorems.analysis.notions import inf_predictors, integrable, measurable, natural
from theorems.analysis.sums import each, label
from theorems.bayes.selection import incurred
from theorems.definitions import excess_phi_risk, excess_risk, finite_risk, loss, phi_risk
from theorems.definitions import posterior, psi, y
from theorems.oracle.selection import G, f0, f1, minimises
from theorems.psi.bound import excess_risk_bound
from theorems.sample.averages import average, average_above, gap, margin_cost, sample_risk, sampled
from theorems.sample.means import drawn, on_average
from theorems.sample.notions import EVENT, X, Y, at_each_observation, binary, observable, of_sample
from theorems.sample.observation import cost_integrable, given_point, mean_cost
from theorems.sample.probability import following, likely_sure, probably, union_bound
from theorems.sample.tails import confidence_positive, two_sided
from theorems.sources import bartlett
from theorems.symbols import RANDOM, SET, P, delta, eta_X, f, k, n, phi, r, s, t, x
from verify.logic import REAL, Proof, Term, all_of, between, claim, define, eq, exists, forall
from verify.logic import function, implies, lam, lemma, log, sqrt, strictly_between, variables
from verify.search.tactics.hints import Hint

SOURCE = bartlett("Oracle Inequalities: Uniform Convergence Suffices")
B, L, N, e = variables("B L N e")
(members,) = variables("members", function(REAL, RANDOM))
(Af,) = variables("Af", function(RANDOM, EVENT))  # a statement about the sample, for each predictor
(G1,), (D,) = variables("G1", G.sort), variables("D", SET)

_listed = forall(f, exists(k, label(N, k), eq(f, members(k))), where=G(f))
size_at_most = define(
    "size_at_most",
    [G, N],
    all_of(natural(N), N >= 1, exists(members, _listed)),
    "The class has at most N members, for a whole number N ≥ 1.",
    tex=r"\lvert #1 \rvert \leq #2",
)
loss_at_most = define(
    "loss_at_most",
    [phi, B, f],
    all_of(measurable(f), observable(margin_cost(phi, f)), at_each_observation(phi(y * f(x)) <= B)),
    "The predictor f and its loss are measurable, and the loss never exceeds B.",
    tex=r"#1(y\,#3(x)) \leq #2 \text{ everywhere}",
    transparent=True,
)
true_risk, seen_risk = phi_risk(phi, P, eta_X), sample_risk(phi, n, X, Y)
confident = strictly_between(0, delta, 1)


def deviates_at_most(bound: Term, among: Term = G) -> Term:
    """On the sample (X, Y), the true and the empirical φ-risk of each member are this close."""
    return forall(f, abs(true_risk(f) - seen_risk(f)) <= bound, where=among(f))


def fits_within(slack: Term) -> Term:
    """On the sample (X, Y), ψ of the excess risk of any empirical minimiser is at most the
    approximation error of the class, plus the slack."""
    least = inf_predictors(G, excess_phi_risk(phi, P, eta_X))
    return forall(
        f1, psi(phi, excess_risk(P, eta_X, f1)) <= least + slack, where=minimises(f1, seen_risk, G)
    )


@lemma("sample.class-size", given=size_at_most(G, N), then=natural(N) & (N >= 1))
def class_size(p: Proof) -> None:
    """The size of a class is a positive whole number."""
    p.show(by=size_at_most)


_each_likely = forall(f, probably(delta, Af(f)), where=G(f))


@lemma(
    "sample.class-union-bound",
    given=[*drawn, size_at_most(G, N), delta >= 0, _each_likely],
    then=probably(N * delta, of_sample(forall(f, Af(f, X, Y), where=G(f)))),
)
def class_union_bound(p: Proof) -> None:
    """The union bound over the members of a finite class."""
    p.use(class_size())
    p.obtain(members, p.have(exists(members, _listed), by=size_at_most(G, N), only=True))
    if_member = lam([k, X, Y], implies(G(members(k)), Af(members(k), X, Y)))
    with p.proving(each(probably(delta, if_member(k)), N)):
        with p.case(G(members(k))), following(p, p.use(p.at(_each_likely, members(k))), p.goal):
            p.show()
        with p.case(~G(members(k))):
            p.use(likely_sure(A=if_member(k)))
    with following(p, p.use(union_bound(K=N, As=if_member)), p.goal):
        p.fix(f)
        p.obtain(k, p.at(_listed, f))
        p.use(p.at(each(if_member(k, X, Y), N), k), by=p.same(G(f), G(members(k))))
        p.same(Af(f, X, Y), Af(members(k), X, Y))


_cost = margin_cost(phi, f)


@lemma(
    "sample.risks-as-means",
    then=eq(true_risk(f), mean_cost(_cost)) & eq(seen_risk(f), average(_cost)),
)
def risks_as_means(p: Proof) -> None:
    """The two φ-risks are the mean and the average of the same cost."""
    p.show(by=[phi_risk, sample_risk])


@lemma(
    "sample.bounded-loss-finite",
    given=[posterior(eta_X), measurable(f), observable(_cost)],
    then=finite_risk(phi, P, eta_X, f),
)
def bounded_loss_finite(p: Proof) -> None:
    """A bounded measurable loss has a finite φ-risk."""
    p.use(cost_integrable(cost=_cost))
    p.same(integrable(P, given_point(_cost)), integrable(P, incurred))


_finite_risks = forall(f, finite_risk(phi, P, eta_X, f), where=G(f))


@lemma(
    "sample.fit",
    given=[loss(phi), posterior(eta_X), _finite_risks, deviates_at_most(e)],
    then=fits_within(2 * e),
)
def fit(p: Proof) -> None:
    """A uniform deviation of e costs the empirical minimiser at most 2e in φ-risk."""
    p.fix(f1)
    excess = excess_phi_risk(phi, P, eta_X)
    best = p.have(forall(f, seen_risk(f1) <= seen_risk(f), where=G(f)))
    p.have(G(f1))
    with p.proving(forall(f, excess(f1) - 2 * e <= excess(f), where=G(f))):
        close = [p.use(p.at(deviates_at_most(e), one)) for one in (f, f1)]
        p.show(by=[*close, p.use(best(f))], only=True)
    p.use(over_predictors.inf_greatest(D=G, g=excess, s=f1, b=excess(f1) - 2 * e))
    p.use(p.at(_finite_risks, f1))
    p.use(excess_risk_bound(f=f1))


_log = log(2 * N / delta)
_radius = sqrt(_log / (2 * n))
bounded_class = [size_at_most(G, N), forall(f, loss_at_most(phi, B, f), where=G(f)), B >= 0]
_setting = [*sampled, confident, loss(phi), *bounded_class]


@lemma(
    "sample.shared-confidence",
    given=[confident, N >= 1, eq(2 * N * s, delta)],
    then=(s > 0) & eq(log(1 / s), _log) & (_log > 0),
)
def shared_confidence(p: Proof) -> None:
    """Each of 2N events may fail with probability δ/2N."""
    p.have(strictly_between(0, s, 1), by=[p.times(N, s), p.times(N - 1, s)])
    p.have(eq(1 / s, 2 * N / delta))
    p.use(confidence_positive(delta=s))


@lemma(
    "sample.finite-deviation",
    given=_setting,
    then=probably(delta, of_sample(deviates_at_most(B * _radius))),
)
def finite_deviation(p: Proof) -> None:
    """Hoeffding's inequality holds on both sides of every member at once."""
    p.use(class_size())
    p.obtain(s, eq(2 * N * s, delta), witness=[delta / (2 * N)])
    p.use(shared_confidence())
    root: list[Hint] = [square_root(t=_log / (2 * n)), _log > 0, n >= 1, p.times(_log / (2 * n), n)]
    p.have(
        (_radius > 0) & (2 * n * _radius**2 >= log(1 / s)),
        by=[*root, eq(log(1 / s), _log)],
        only=True,
    )
    close = lam([f, X, Y], abs(gap(_cost)) <= B * _radius)
    with p.proving(forall(f, probably(2 * s, close(f)), where=G(f))):
        bounded = p.use(p.at(bounded_class[1], f))
        p.have(observable(_cost), by=bounded, only=True)
        p.have(
            at_each_observation(between(0, _cost(x, y), 0 + B)),
            by=[bounded, p.at(loss(phi))],
            only=True,
        )
        p.use(two_sided(cost=_cost, a=0, c=B, r=_radius, delta=s))
    with following(p, p.use(class_union_bound(delta=2 * s, Af=close)), p.goal):
        p.fix(f)
        p.show(
            by=[p.use(p.at(forall(f, close(f, X, Y), where=G(f)), f)), risks_as_means()], only=True
        )


@claim(
    "sample.finite-class",
    given=_setting,
    then=probably(
        delta, of_sample(deviates_at_most(B * _radius) & fits_within(B * sqrt(2 * _log / n)))
    ),
    source=SOURCE,
)
def finite_class(p: Proof) -> None:
    """Take a class of at most N predictors whose losses lie in [0, B]. With probability 1 − δ the
    empirical φ-risk of every member is within B·√(log(2N/δ)/2n) of the true one. Then ψ of the
    excess risk of an empirical minimiser is at most twice that, plus the approximation error."""
    p.use(class_size())
    p.obtain(s, eq(2 * N * s, delta), witness=[delta / (2 * N)])
    p.use(shared_confidence())
    roots: list[Hint] = [
        square_root(t=_log / (2 * n)),
        square_root(t=2 * _log / n),
        _log > 0,
        n >= 1,
    ]
    twice = p.have(eq(2 * _radius, sqrt(2 * _log / n)), by=roots, only=True)
    slack = p.have(eq(2 * (B * _radius), B * sqrt(2 * _log / n)), by=p.times(twice, B))
    with p.proving(_finite_risks):
        p.use(bounded_loss_finite(), by=p.use(p.at(bounded_class[1], f)))
    with following(p, p.use(finite_deviation()), p.goal):
        p.rewrite(p.use(fit(e=B * _radius)), slack)


_lipschitz = forall([s, t], abs(phi(s) - phi(t)) <= L * abs(s - t), where=[D(s), D(t)])
_margins = lam(f, observable(_cost) & at_each_observation(D(y * f(x))))
_near = forall(x, abs(f(x) - f0(x)) <= r)


@lemma(
    "sample.near-deviation",
    given=[*sampled, L >= 0, _lipschitz, _margins(f), _margins(f0), _near],
    then=abs(true_risk(f) - seen_risk(f)) <= abs(true_risk(f0) - seen_risk(f0)) + 2 * L * r,
)
def near_deviation(p: Proof) -> None:
    """Moving a predictor by r moves each of its two φ-risks by at most L·r."""
    costs = _cost, margin_cost(phi, f0)
    with p.proving(at_each_observation(abs(costs[0](x, y) - costs[1](x, y)) <= L * r)) as close:
        for one in (f, f0):
            p.use(p.at(_margins(one).args[1], x, y))
        apart = p.have(
            abs(y * f(x) - y * f0(x)) <= r, by=[p.at(_near, x), p.at(binary(y))], only=True
        )
        p.show(
            by=[p.use(p.at(_lipschitz, y * f(x), y * f0(x))), apart, L >= 0, p.times(apart, L)],
            only=True,
        )
    facts: list[Hint] = [risks_as_means(), risks_as_means(f=f0)]
    for one, other in (costs, costs[::-1]):
        facts.append(on_average(p, mean_cost(one) >= mean_cost(other) - L * r, close))
        facts.append(
            p.use(average_above(cost=one, c1=other, c2=other, a=1, b=0, c=-L * r), by=close)
        )
    p.show(by=facts, only=True)


_covered = forall(f, exists(f0, G(f0), _near), where=G1(f))
_in_range = forall(f, _margins(f), where=G(f) | G1(f))


@claim(
    "sample.covering",
    given=[*_setting, L >= 0, _lipschitz, _in_range, _covered],
    then=probably(delta, of_sample(deviates_at_most(B * _radius + 2 * L * r, G1))),
    source="The covering argument, behind " + SOURCE,
)
def covering(p: Proof) -> None:
    """Let every member of a class G1 be uniformly within r of a member of the finite class G, and
    let φ be L-Lipschitz on a set D that holds the margins of both. Then the deviation over G1 is at
    most 2Lr more than over G."""
    with following(p, p.use(finite_deviation()), p.goal):
        p.fix(f)
        p.obtain(f0, p.at(_covered, f))
        for one in (f, f0):
            p.use(p.at(_in_range, one))
        p.show(
            by=[p.use(near_deviation()), p.use(p.at(deviates_at_most(B * _radius), f0))], only=True
        )
