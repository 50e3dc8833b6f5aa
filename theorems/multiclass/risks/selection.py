"""The optimal conditional risk is the limit of its values on finer and finer grids.

Class probabilities are rounded up, so they need not add up to 1: here they are any weights q ≥ 0.
On a grid there are finitely many of them, and scores can be chosen for each.
"""

from theorems.analysis import naturals
from theorems.analysis.expectation import bounded
from theorems.analysis.extrema import over_vectors
from theorems.analysis.notions import expectation, integrable, measurable, natural, tends_to, unit
from theorems.analysis.simple_functions import FIELD, W, above, discrete, discrete_above
from theorems.analysis.simple_functions import falling_means
from theorems.analysis.subsequences import Z, always, falling_null_sequence
from theorems.analysis.sums import K, each, sum_below, sum_nonnegative, total, z
from theorems.foundations import measurable_limit
from theorems.multiclass.definitions import S, inner, least_risk, nonnegative, q, simplex, v
from theorems.multiclass.geometry.simplex import least_greatest, simplex_entry
from theorems.multiclass.risks.bayes_rule import posterior_parts
from theorems.multiclass.risks.distributions import class_posterior, q_X
from theorems.symbols import P, c, delta, epsilon, h, k, m, n, x
from verify.logic import REAL, Proof, between, exists, forall, function, functions, lam, lemma, some
from verify.logic import variables

(r,) = functions("r")
(W_n,) = variables("W_n", function(REAL, FIELD))
_least = least_risk(K, S)
_inhabited = [natural(K), nonnegative(K, S), S(v)]


@lemma(
    "multiclass.weights-shift",
    given=[natural(K), each(z(k) >= 0), each(r(k) <= q(k) + c)],
    then=inner(K, r, z) <= inner(K, q, z) + c * total(K, z),
)
def weights_shift(p: Proof) -> None:
    """Raising each weight by at most c adds at most c times the sum of the losses."""
    with p.proving(each(r(k) * z(k) <= q(k) * z(k) + c * z(k))):
        p.show(by=p.times(z(k), r(k) <= q(k) + c))
    p.use(sum_below(z=lam(k, r(k) * z(k)), g=lam(k, q(k) * z(k)), h=z, a=1, b=c, c=0))
    p.show(by=inner)


@lemma(
    "multiclass.weights-lower",
    given=[*_inhabited, each(q(k) >= 0)],
    then=between(0, _least(q), inner(K, q, v)),
)
def weights_lower(p: Proof) -> None:
    """For any weights, the optimum is nonnegative and no point of S beats it."""
    with p.proving(forall(z, inner(K, q, z) >= 0, where=S(z))):
        with p.proving(each(q(k) * z(k) >= 0)):
            p.show(by=[p.at(nonnegative(K, S), z, k), p.times(q(k), z(k))])
        p.use(sum_nonnegative(g=lam(k, q(k) * z(k))))
        p.show(by=inner)
    for bound in (over_vectors.inf_lower, over_vectors.inf_greatest):
        p.use(bound(D=S, g=inner(K, q), s=v, b=0))
    p.show(by=least_risk)


@lemma(
    "multiclass.weights-monotone",
    given=[*_inhabited, each(between(0, r(k), q(k)))],
    then=between(0, _least(r), _least(q)),
)
def weights_monotone(p: Proof) -> None:
    """Greater weights have a greater optimum."""
    with p.proving(forall(z, _least(r) <= inner(K, q, z), where=S(z))):
        p.use(weights_lower(q=r, v=z))
        p.use(weights_shift(c=0), by=nonnegative)
    p.use(least_greatest(c=_least(r)))
    p.use(weights_lower(q=r))


@lemma(
    "multiclass.weights-semicontinuous",
    given=[*_inhabited, epsilon > 0],
    then=exists(
        delta,
        delta > 0,
        forall(r, _least(r) < _least(q) + epsilon, where=each(between(0, r(k), q(k) + delta))),
    ),
)
def weights_semicontinuous(p: Proof) -> None:
    """Slightly greater weights have an optimum that is only slightly greater."""
    close = S(z) & (inner(K, q, z) < _least(q) + epsilon / 2)
    p.obtain(z, close, by=least_greatest(c=_least(q) + epsilon / 2))
    p.have(each(z(k) >= 0), by=nonnegative)
    size = p.use(sum_nonnegative(g=z))
    small = (delta > 0) & (delta * total(K, z) <= epsilon / 2)
    p.obtain(delta, small, witness=[epsilon / (2 * total(K, z) + 1)], by=size)
    p.take(delta)
    with p.proving(p.goal.args[1]):
        p.use(weights_lower(q=r, v=z))
        p.use(weights_shift(c=delta))


_posterior = class_posterior(K, q_X)
_optima = lam(x, _least(q_X(x)))
_falling = always(forall(x, each(between(q_X(x, k), W_n(n + 1, x, k), W_n(n, x, k)))))
_converges = forall(x, tends_to(lam(n, _least(W_n(n, x))), _optima(x)))
_rounded = always(discrete(W_n(n)) & above(W_n(n), q_X, 0, 1))


@lemma(
    "multiclass.finer-grids",
    given=_posterior,
    then=exists([h, W_n], tends_to(h, 0), _rounded, _falling, always(above(W_n(n), q_X, 0, h(n)))),
)
def finer_grids(p: Proof) -> None:
    """A posterior is the limit of a falling sequence of discrete weights."""
    p.use(posterior_parts())
    falling = p.obtain(h, falling_null_sequence)
    with p.proving(forall(x, each(unit(q_X(x, k))))):
        p.use(simplex_entry(q=q_X(x), a=k))
    wanted = lam([n, W], discrete(W) & above(W, q_X, h(n + 1), h(n)))
    chosen = lam(n, some(W, wanted(n, W)))
    with p.proving(always(wanted(n, chosen(n)))):
        p.use(discrete_above(X=q_X, s=h(n + 1), t=h(n)))
    within = always(above(W_n(n), q_X, h(n + 1), h(n)))
    p.obtain(W_n, always(discrete(W_n(n))) & within, witness=[chosen])
    with p.proving(_falling, fix=[n, x, k]):
        p.use(naturals.successor())
        p.show(by=[p.at(within, n, x, k), p.at(within, n + 1, x, k), falling(n + 1)])
    for high in (1, h(n)):
        with p.proving(always(above(W_n(n), q_X, 0, high)), fix=[n, x, k]):
            p.show(by=[p.at(within, n, x, k), falling(n)])
    p.show(witness=[h, W_n])


@lemma(
    "multiclass.optimum-limit",
    given=[
        *_inhabited,
        simplex(K, q),
        tends_to(h, 0),
        always(each(between(0, Z(n, k) - q(k), h(n)))),
    ],
    then=tends_to(lam(n, _least(Z(n))), _least(q)),
)
def optimum_limit(p: Proof) -> None:
    """As weights fall to the class probabilities, so do their optima."""
    p.fix(epsilon)
    p.have(each(q(k) >= 0), by=simplex)
    close = p.obtain(delta, weights_semicontinuous())
    small = p.obtain(m, p.at(tends_to(h, 0), delta))
    p.take(m)
    p.fix(n)
    p.use(small(n))
    p.use(close(Z(n)))
    p.use(weights_monotone(r=q, q=Z(n)))


@lemma(
    "multiclass.optimum-integrable",
    given=[*_inhabited, _posterior, above(W, q_X, 0, 1), measurable(lam(x, _least(W(x))))],
    then=integrable(P, lam(x, _least(W(x)))),
)
def optimum_integrable(p: Proof) -> None:
    """The optimum for weights between q and q + 1 is bounded, so integrable if measurable."""
    ceiling = lam(k, 2)
    p.use(posterior_parts())
    with p.proving(forall(x, abs(_least(W(x))) <= _least(ceiling))):
        p.use(weights_monotone(r=W(x), q=ceiling), by=simplex_entry(q=q_X(x), a=...))
    p.use(bounded(U=lam(x, _least(W(x))), c=_least(ceiling)))


_on_grid = lam(x, _least(W(x)))


@lemma(
    "multiclass.optimum-on-grid",
    given=[*_inhabited, _posterior, epsilon > 0],
    then=exists(
        W,
        discrete(W),
        above(W, q_X, 0, 1),
        integrable(P, _optima),
        integrable(P, _on_grid),
        expectation(P, _on_grid) < expectation(P, _optima) + epsilon,
    ),
)
def optimum_on_grid(p: Proof) -> None:
    """The optimal conditional risk is integrable, and a fine grid adds less than ε to its mean."""
    p.use(posterior_parts())
    p.obtain([h, W_n], finer_grids())
    optima = lam([n, x], _least(W_n(n, x)))
    with p.proving(_converges):
        p.use(optimum_limit(q=q_X(x), Z=lam(n, W_n(n, x))))
    with p.proving(always(measurable(optima(n)) & integrable(P, optima(n)))):
        p.use(p.at(_rounded, n))
        p.use(p.at(discrete(W_n(n)), _least))
        p.use(optimum_integrable(W=W_n(n)))
    p.use(measurable_limit(F=optima, U=_optima))
    p.use(optimum_integrable(W=q_X))
    with p.proving(always(forall(x, optima(n + 1, x) <= optima(n, x))), fix=[n, x]):
        nested = [p.at(_falling, n, x), simplex_entry(q=q_X(x), a=...)]
        p.use(weights_monotone(r=W_n(n + 1, x), q=W_n(n, x)), by=nested)
    p.obtain(n, falling_means(F=optima, U=_optima))
    p.use(p.at(_rounded, n))
    p.show(witness=[W_n(n)])
