"""The bounds on samples as a bound on the excess error, in a form that numbers can be put into.
`python -m verify loss --samples` applies these to a loss that is typed in."""

from theorems.analysis.notions import inf_predictors, measurable, natural, unit
from theorems.bayes.zero_one import excess_in_unit
from theorems.definitions import excess_phi_risk, excess_risk, finite_risk, loss, posterior
from theorems.definitions import psi_at_least, y
from theorems.oracle.selection import G, f1, minimises
from theorems.oracle.variance import L, lipschitz_within
from theorems.psi.transform import psi_monotone
from theorems.sample.averages import margin_cost
from theorems.sample.finite_class import B, N, confident, e, finite_class, fit, fits_within
from theorems.sample.finite_class import loss_at_most, seen_risk, size_at_most
from theorems.sample.notions import at_each_observation, binary, of_sample
from theorems.sample.probability import following, probably
from theorems.sample.separable import separable
from theorems.sample.statistics import bounded_observable, by_label, cost_within
from theorems.sample.vc_hull import hull_finite, measurable_vc_class, scaled_hull, vc_hull
from theorems.symbols import P, a, b, c, d, delta, eta_X, f, g, n, phi, s, t, u, x
from verify.logic import Proof, all_of, between, define, forall, lam, lemma, log, sqrt

_error = excess_risk(P, eta_X)
_approximates = inf_predictors(G, excess_phi_risk(phi, P, eta_X)) <= a
_errs_little = forall(f1, _error(f1) <= e, where=minimises(f1, seen_risk, G))
_reaches = [loss(phi), psi_at_least(phi, g), unit(e)]
_asked = [*_reaches, natural(n), n >= 1, confident]


@lemma(
    "sample.fit-error",
    given=[
        *_reaches,
        posterior(eta_X),
        forall(f, measurable(f), where=G(f)),
        _approximates,
        fits_within(u),
        a + u < g(e),
    ],
    then=_errs_little,
)
def fit_error(p: Proof) -> None:
    """If ψ of the excess risk is less than ψ(e), the excess risk is less than e."""
    p.fix(f1)
    p.have(G(f1) & measurable(f1))
    facts = [p.use(p.at(fits_within(u), f1)), p.use(p.at(psi_at_least(phi, g), e))]
    facts += [p.use(excess_in_unit(f=f1))]
    p.show(by=[*facts, psi_monotone(s=e, t=_error(f1))])


_losses = [measurable(lam(x, phi(f(x)))), measurable(lam(x, phi(-f(x))))]
_scores = forall(x, abs(f(x)) <= B)
_members = forall(f, all_of(measurable(f), *_losses, _scores), where=G(f))
finite_class_guarantee = define(
    "finite_class_guarantee",
    [phi, n, delta, B, N, a, e],
    forall(
        [P, eta_X, G],
        probably(delta, of_sample(_errs_little)),
        where=[posterior(eta_X), size_at_most(G, N), _members, _approximates],
    ),
    "Under any distribution, take at most N measurable predictors with scores in [−B, B], the best"
    " of which has an excess φ-risk of at most a. With probability 1 − δ over n observations, any"
    " of them with the least empirical φ-risk has an excess risk of at most e.",
    tex=r"\mathrm{finite}_{#1}(#2, #3, #4, #5, #6, #7)",
)
_at_most = forall(t, phi(t) <= c, where=[t >= -B, t <= B])


@lemma(
    "sample.bounded-scores",
    given=[loss(phi), _at_most, measurable(f), *_losses, _scores],
    then=loss_at_most(phi, c, f),
)
def bounded_scores(p: Proof) -> None:
    """Bounded scores have a bounded loss."""
    incurred = margin_cost(phi, f)
    for plain, labelled in zip(_losses, by_label(incurred), strict=True):
        p.same(plain, labelled)
    with p.proving(cost_within(incurred, c)) as size:
        inside = p.have(abs(y * f(x)) <= B, by=[p.at(_scores, x), p.at(binary(y))], only=True)
        p.show(by=[inside, p.at(_at_most, y * f(x)), p.at(loss(phi), y * f(x))], only=True)
    p.use(bounded_observable(cost=incurred, b=c))
    p.have(at_each_observation(incurred(x, y) <= c), by=size, only=True)


_slack = c * sqrt(2 * log(2 * N / delta) / n)


@lemma(
    "sample.finite-guarantee",
    given=[*_asked, _at_most, c >= 0, a + _slack < g(e)],
    then=finite_class_guarantee(phi, n, delta, B, N, a, e),
)
def finite_guarantee(p: Proof) -> None:
    """A finite class meets the guarantee once ψ(e) exceeds its approximation error plus twice its
    deviation."""
    p.fix(P, eta_X, G)
    with p.proving(forall(f, loss_at_most(phi, c, f), where=G(f))):
        p.use(p.at(_members, f))
        p.use(bounded_scores())
    p.have(forall(f, measurable(f), where=G(f)), by=_members, only=True)
    with following(p, p.use(finite_class(B=c)), p.goal):
        p.use(fit_error(u=_slack))


_ordered = [s >= -B, s <= t, t <= B]
_steepness = [
    forall([s, t], change <= L * (t - s), where=_ordered)
    for change in (phi(t) - phi(s), phi(s) - phi(t))
]


@lemma("sample.lipschitz-by-order", given=[L >= 0, *_steepness], then=lipschitz_within(phi, L, B))
def lipschitz_by_order(p: Proof) -> None:
    """A Lipschitz condition need only be checked from left to right."""
    with p.proving(lipschitz_within.unfolded(phi, L, B).args[1]):
        inside = p.at((abs(s) <= B) & (abs(t) <= B))
        for low, high in ((s, t), (t, s)):
            with p.case(low <= high):
                steps = [p.at(bound, low, high) for bound in _steepness]
                p.show(by=[*steps, inside, low <= high], only=True)
    p.show(by=lipschitz_within)


_hull = scaled_hull(G, B)
_in_hull = lam(G, _errs_little)(_hull)
vc_hull_guarantee = define(
    "vc_hull_guarantee",
    [phi, n, delta, B, d, a, e],
    forall(
        [P, eta_X, G],
        probably(delta, of_sample(_in_hull)),
        where=[
            posterior(eta_X),
            *measurable_vc_class,
            separable(P, _hull),
            lam(G, _approximates)(_hull),
        ],
    ),
    "Under any distribution, take B times the convex hull of measurable ±1-valued predictors of VC"
    " dimension at most d. Let it have a countable dense part, and a least excess φ-risk of at most"
    " a. With probability 1 − δ over n observations, any member with the least empirical φ-risk has"
    " an excess risk of at most e.",
    tex=r"\mathrm{hull}_{#1}(#2, #3, #4, #5, #6, #7)",
)
_at_least = forall(t, b <= phi(t), where=[t >= -B, t <= B])
_deviation = 2 * L * B * sqrt(2 * d * log(n + 1) / n) + (c - b) * sqrt(log(2 / delta) / (2 * n))


@lemma(
    "sample.vc-guarantee",
    given=[*_asked, _at_most, _at_least, *_steepness, L >= 0, B >= 0, a + 2 * _deviation < g(e)],
    then=vc_hull_guarantee(phi, n, delta, B, d, a, e),
)
def vc_guarantee(p: Proof) -> None:
    """So does the hull of a VC class."""
    p.fix(P, eta_X, G)
    p.use(lipschitz_by_order())
    spans = forall(t, between(b, phi(t), b + (c - b)), where=abs(t) <= B)
    p.have(spans, by=[_at_most, _at_least], only=True)
    with p.proving(forall(f, finite_risk(phi, P, eta_X, f), where=_hull(f))) as finite:
        p.use(hull_finite(**{"lambda": B}))
    p.have(forall(f, measurable(f), where=_hull(f)), by=finite, only=True)
    with following(p, p.use(vc_hull(a=b, B=c - b, **{"lambda": B})), p.goal):
        p.use(fit(G=_hull, e=_deviation))
        p.use(fit_error(G=_hull, u=2 * _deviation))
