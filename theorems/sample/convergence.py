"""Convergence in probability. `diagonal` finds a sequence that grows slowly enough, and
`error_follows` passes from the φ-risk to the risk."""

from theorems.analysis import naturals
from theorems.analysis.notions import natural
from theorems.analysis.subsequences import B, always, eventually
from theorems.analysis.sums import each, greatest_among, label
from theorems.bayes.zero_one import excess_in_unit
from theorems.definitions import calibrated, excess_phi_risk, excess_risk, finite_risk, loss
from theorems.definitions import posterior
from theorems.psi.bound import excess_risk_bound
from theorems.psi.equivalence import by_consistency, fs, minimising, reaches_bayes_risk, small_psi
from theorems.sample.countable import every
from theorems.sample.means import drawn, on_average
from theorems.sample.notions import EVENT, LABELS, POINTS, A, X, Y, event, of_sample, surely
from theorems.sample.probability import chance, following, likely_sure, probably, unlikely
from theorems.sample.statistics import regular
from theorems.symbols import HALF, RANDOM, P, a, b, delta, epsilon, eta_X, f, g, j, k, n, phi, r
from verify.logic import BOOL, REAL, TRUE, Fact, Proof, Term, define, eq, exists, forall, function
from verify.logic import iff, implies, lam, lemma, maximum, some, variables
from verify.search.tactics.hints import Source

(Z,) = variables("Z", function(REAL, REAL, EVENT))
# method(n, X, Y) is the set of predictors that a learning method may return on a sample of size n.
(method,) = variables("method", function(REAL, POINTS, LABELS, RANDOM, BOOL))

grows = define(
    "grows",
    [g],
    forall(b, eventually(lam(n, g(n) >= b))),
    "The sequence g(0), g(1), … tends to infinity.",
    tex=r"\lim_{#{1.var} \to \infty} #{1.body} = \infty",
)
in_probability = define(
    "in_probability",
    [P, eta_X, Z],
    forall(
        [epsilon, delta],
        eventually(lam(n, probably(delta, Z(n, epsilon)))),
        where=[epsilon > 0, delta > 0],
    ),
    "For each ε > 0, the probability that Z(n, ε) holds of a sample of size n tends to 1.",
    tex=r"\mathbb{P}_{(#1, #2)^{n}}[#3] \to 1",
)


def vanishes_for(excess: Term, returns: Term) -> Term:
    """The excess of whatever the method returns tends to 0 in probability."""
    small = forall(f, excess(f) <= epsilon, where=returns(n, X, Y, f))
    return in_probability(P, eta_X, lam([n, epsilon, X, Y], small))


def for_large_n(p: Proof, *late: Source) -> list[Fact]:
    """For a goal that holds for all large n, fix an n ≥ 1 at which these hold, as each does for all
    large n. Returns them at that n."""
    starts = variables(" ".join(f"m{number}" for number in range(len(late))))
    found = [p.obtain(start, source) for start, source in zip(starts, late, strict=True)]
    p.take(maximum(1, *starts))
    p.fix(n)
    p.have(n >= 1, by=n >= maximum(1, *starts), only=True)
    return [p.use(fact(n)) for fact in found]


@lemma(
    "analysis.diagonal",
    given=every(eventually(B(k))),
    then=exists(g, always(natural(g(n))), grows(g), eventually(lam(n, B(g(n), n)))),
)
def diagonal(p: Proof) -> None:
    """If each of a sequence of things holds eventually, then so does the g(n)-th, for some g that
    grows: take the last of the first n that holds at n."""
    allowed = lam([n, k], eq(k, 0) | B(k, n))
    last = lam(
        [n, a], label(n + 1, a) & allowed(n, a) & each(implies(allowed(n, k), k <= a), n + 1)
    )
    chosen = lam(n, some(a, last(n, a)))
    with p.proving(always(last(n, chosen(n)))):
        p.use(naturals.successor())
        p.use(naturals.nonnegative())
        p.show(
            by=p.use(greatest_among(K=n + 1, b=0, A=allowed(n), z=lam(k, k)), by=naturals.zero),
            only=True,
        )
    found = p.obtain(g, always(last(n, g(n))), witness=[chosen])
    with p.proving(grows(g), fix=[b]):
        p.obtain(j, naturals.archimedean())
        for_large_n(
            p, p.at(every(eventually(B(k))), j), p.have(eventually(lam(n, n >= j)), witness=[j])
        )
        p.use(p.use(found(n))(j))
    with p.proving(eventually(lam(n, B(g(n), n)))):
        for_large_n(p, p.at(grows(g), 1))
        p.use(found(n))
    p.have(always(natural(g(n))), by=found, only=True)
    p.show(witness=[g])


@lemma("sample.likely-somewhere", given=[*drawn, probably(HALF, A)], then=exists([X, Y], A(X, Y)))
def likely_somewhere(p: Proof) -> None:
    """What is likely is true of some sample."""
    p.by_contradiction()
    ever = of_sample(TRUE)
    regular(p, event(ever))
    on_average(p, chance(ever) >= 1)
    p.use(unlikely(delta=HALF, E=ever))


_surrogate, _error = excess_phi_risk(phi, P, eta_X), excess_risk(P, eta_X)


def _premises(returns: Term) -> list[Term]:
    finite = forall(
        [n, X, Y, f], finite_risk(phi, P, eta_X, f), where=[natural(n), returns(n, X, Y, f)]
    )
    return [posterior(eta_X), finite, vanishes_for(_surrogate, returns)]


@lemma(
    "sample.error-vanishes",
    given=[loss(phi), calibrated(phi), *_premises(method)],
    then=vanishes_for(_error, method),
)
def error_vanishes(p: Proof) -> None:
    """For a calibrated loss, if a method's excess φ-risk vanishes in probability, so does its
    excess risk."""
    _, finite, vanishes = _premises(method)
    p.fix(epsilon, delta)
    small = p.obtain(r, small_psi())
    (found,) = for_large_n(p, p.at(vanishes, r / 2, delta))
    with following(p, found, p.goal):
        p.fix(f)
        p.use(p.at(finite, n, X, Y, f))
        facts = [p.use(excess_risk_bound()), p.use(excess_in_unit())]
        facts.append(p.use(p.at(found.formula.args[-1](X, Y), f)))
        p.show(by=[*facts, small(_error(f)), r > 0], only=True)


_transfers = forall([P, eta_X, method], vanishes_for(_error, method), where=_premises(method))


@lemma("consistency.error-follows", given=loss(phi), then=iff(calibrated(phi), _transfers))
def error_follows(p: Proof) -> None:
    """A loss is calibrated exactly when, under every distribution, a method whose excess φ-risk
    vanishes in probability has an excess risk that does so too."""
    with p.proving(implies(calibrated(phi), _transfers), fix=[P, eta_X, method]):
        p.use(error_vanishes())
    # Conversely, a sequence of predictors is a method that ignores the sample.
    ignores = lam([n, X, Y, f], eq(f, fs(n)))
    _, finite, vanishes = _premises(ignores)
    consistent = forall([P, eta_X, fs], reaches_bayes_risk, where=minimising(phi))
    with p.proving(implies(_transfers, consistent), fix=[P, eta_X, fs]):
        with p.proving(finite):
            p.same(p.use(p.at(minimising(phi)[1], n)).formula, p.goal)
        with p.proving(vanishes, fix=[epsilon, delta]):
            for_large_n(p, p.at(minimising(phi)[2], epsilon))
            with p.proving(surely(p.goal.args[-1](X, Y))):
                p.same(_surrogate(f), _surrogate(fs(n)))
            p.use(likely_sure(A=p.goal.args[-1]))
        converges = p.use(p.at(_transfers, P, eta_X, ignores))
        p.fix(epsilon)
        (found,) = for_large_n(p, converges(epsilon / 2, HALF))
        close = p.obtain([X, Y], likely_somewhere(A=found.formula.args[-1]))
        p.use(p.at(minimising(phi)[1], n))
        p.show(by=[p.use(close(fs(n))), p.use(excess_in_unit(f=fs(n))), epsilon > 0], only=True)
    p.show(by=p.use(by_consistency()))
