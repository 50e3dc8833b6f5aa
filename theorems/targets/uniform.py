"""Calibration is uniform in the label probabilities: `uniformly_calibrated`, `linear_bound`.

Near each point of the simplex, nearly optimal scores stay nearly optimal and a costly decision
stays wrong. The simplex is compact, so one margin serves all of it.
"""

from theorems.analysis import naturals
from theorems.analysis.closed_convex import small_step
from theorems.analysis.notions import natural, tends_to
from theorems.analysis.subsequences import Z, always, common_radius, convergent_subsequence, from_on
from theorems.analysis.subsequences import near, null_sequence
from theorems.analysis.sums import VECTOR, K, each, label, sum_above, sum_below, total, z
from theorems.multiclass.definitions import C, M, Psi, f, inner, q, simplex, v
from theorems.multiclass.geometry.simplex import simplex_entry, simplex_size
from theorems.multiclass.surrogates.loss_sets import start
from theorems.symbols import a, b, c, delta, epsilon, g, h, i, j, k, m, n, t, w
from theorems.targets.concrete import advantage, best_rival, optimum_below
from theorems.targets.notions import L, N, bounded_surrogate, least_surrogate_risk, rule
from theorems.targets.notions import rule_calibrated, surrogate_regret, target_regret
from theorems.targets.regrets import costs_bounded, least_loss_between, least_loss_floor
from theorems.targets.regrets import lowered_mean
from verify.logic import BOOL, REAL, Proof, Term, eq, exists, forall, function, functions, if_else
from verify.logic import implies, lam, lemma, maximum, minimum, some, variables

(r,) = functions("r")  # label probabilities near q
(G,) = variables("G", function(VECTOR, REAL, BOOL))
_bounded, _calibrated = bounded_surrogate(K, C, Psi), rule_calibrated(K, N, L, C, Psi, rule)
_target, _surrogate = target_regret(K, N, L), surrogate_regret(K, C, Psi)
_taken = [C(f), label(N, k), rule(f, k)]


def _for_small(formula: Term) -> Term:
    """The formula holds at every t up to some positive δ."""
    return exists(delta, delta > 0, forall(t, formula, where=t <= delta))


def _nearby(formula: Term) -> Term:
    """The formula holds at every r in the simplex within t of q."""
    return forall(r, formula, where=[simplex(K, r), near(K, r, q, t)])


@lemma(
    "targets.simplex-closed",
    given=forall(t, exists(r, simplex(K, r), near(K, r, q, t)), where=t > 0),
    then=simplex(K, q),
)
def simplex_closed(p: Proof) -> None:
    """The simplex is closed."""
    approached = forall(t, exists(r, simplex(K, r), near(K, r, q, t)), where=t > 0)
    p.obtain(v, p.at(approached, 1))
    p.use(simplex_size(q=v))
    with p.proving(each(q(k) >= 0), fix=[a]):
        p.by_contradiction()
        p.obtain(r, p.at(approached, -q(a)))
        p.use(simplex_entry(q=r))
    with p.proving(~(abs(total(K, q) - 1) > 0)):
        p.obtain(c, eq(2 * c * K, abs(total(K, q) - 1)), witness=[abs(total(K, q) - 1) / (2 * K)])
        p.obtain(r, p.at(approached, c), by=p.times(c, K))
        p.use(sum_below(z=q, g=r, h=r, a=1, b=0))
        p.use(sum_below(z=r, g=q, h=q, a=1, b=0))
        p.show(by=simplex)
    p.show(by=simplex)


_around = forall([t, r], G(r, t), where=[t <= delta, simplex(K, r), near(K, r, q, delta)])
_locally = forall(q, exists(delta, delta > 0, _around), where=simplex(K, q))
_everywhere = exists(t, t > 0, forall(r, G(r, t), where=simplex(K, r)))


@lemma("targets.simplex-compact", given=_locally, then=_everywhere)
def simplex_compact(p: Proof) -> None:
    """What holds for all small t near each point of the simplex holds throughout it for one t."""
    # Otherwise it fails at points Z(n), with t tending to 0.
    p.by_contradiction()
    p.idea("Otherwise there are points that fail for ever smaller t.")
    p.obtain(g, null_sequence)
    fails = lam([n, r], simplex(K, r) & ~G(r, g(n)))
    chosen = lam(n, some(r, fails(n, r)))
    with p.proving(always(fails(n, chosen(n)))):
        with p.proving(~forall(r, G(r, g(n)), where=simplex(K, r))):
            p.have(_everywhere, witness=[g(n)])
        p.have(exists(r, fails(n, r)))
    failing = p.obtain(Z, always(fails(n, Z(n))), witness=[chosen])
    p.use(simplex_size(q=Z(0)), by=[naturals.zero, failing(0)])
    with p.proving(always(each(abs(Z(n, k)) <= 1)), fix=[n, k]):
        p.use(simplex_entry(q=Z(n), a=k))
    # They have a limit point q, near which it does not fail.
    p.idea("A subsequence of them converges, to a point of the simplex.")
    p.obtain([h, q], convergent_subsequence(b=1))
    close = exists(m, from_on(m, near(K, Z(h(n)), q, epsilon)))
    converges = forall(epsilon, close, where=epsilon > 0)
    with p.proving(forall(t, exists(r, simplex(K, r), near(K, r, q, t)), where=t > 0)):
        later = p.obtain(m, p.at(converges, t))
        p.obtain(n, naturals.archimedean(b=m))
        p.show(witness=[Z(h(n))], by=[later(n), failing(h(n))])
    p.use(simplex_closed())
    p.idea("Near that point the property holds for all small t, and late members lie there.")
    holds = p.obtain(delta, p.at(_locally, q))
    small = p.obtain(a, p.at(tends_to(g, 0), delta))
    p.obtain(b, p.at(converges, delta))
    p.obtain(n, naturals.archimedean(b=maximum(a, b)))
    p.have(natural(h(n)) & (h(n) >= n))
    p.use(small(h(n)))
    p.use(failing(h(n)))
    p.use(holds(g(h(n)), Z(h(n))))


@lemma(
    "targets.mean-continuous",
    given=[natural(K), epsilon > 0],
    then=_for_small(_nearby(abs(inner(K, r, z) - inner(K, q, z)) < epsilon)),
)
def mean_continuous(p: Proof) -> None:
    """The mean of fixed losses is continuous in the label probabilities."""
    sizes = lam(k, abs(z(k)))
    small = p.obtain(c, small_step(b=total(K, sizes)))
    p.take(c / 2)
    with p.proving(p.goal.args[1], fix=[t, r]):
        for one, other in ((r, q), (q, r)):
            with p.proving(each(one(k) * z(k) <= other(k) * z(k) + c / 2 * sizes(k))):
                gap = p.have(abs(one(k) - other(k)) <= c / 2)
                p.show(by=gap, only=True)
            terms = {"z": lam(k, one(k) * z(k)), "g": lam(k, other(k) * z(k))}
            p.use(sum_below(**terms, h=sizes, a=1, b=c / 2, c=0))
        p.show(by=[inner, small(c / 2)])


@lemma(
    "targets.stays-wrong",
    given=[natural(N), natural(K), epsilon > 0],
    then=_for_small(_nearby(each(implies(_target(k, r) >= epsilon, _target(k, q) > 0), N))),
)
def stays_wrong(p: Proof) -> None:
    """A decision with a regret of ε at probabilities near enough to q is wrong at q."""
    steady = lam([j, t], _nearby(abs(inner(K, r, L(j)) - inner(K, q, L(j))) < epsilon / 2))
    with p.proving(each(_for_small(steady(k, t)), N)):
        p.use(mean_continuous(z=L(k), epsilon=epsilon / 2))
    p.obtain(c, common_radius(K=N, B=steady))
    p.take(c)
    with p.proving(p.goal.args[1], fix=[t, r, i]):
        best = eq(_target(i, r), inner(K, r, L(i)) - inner(K, r, L(j)))
        p.obtain(j, label(N, j) & best, by=best_rival(q=r, k=i))
        p.use(best_rival(k=i))
        p.have(near(K, r, q, c))
        for decision in (i, j):
            p.use(p.at(steady(decision, c), r))


@lemma(
    "targets.keeps-share",
    given=[simplex(K, q), w < 1],
    then=_for_small(_nearby(each(w * q(k) <= r(k)))),
)
def keeps_share(p: Proof) -> None:
    """Near q, every label keeps a share w < 1 of its probability."""
    p.use(simplex_size())
    room = lam([k, t], (w * q(k) <= 0) | (t <= q(k) - w * q(k)))
    with p.proving(each(_for_small(room(k, t))), fix=[a]):
        p.use(simplex_entry())
        signs = [p.times(w, q(a)), p.times(w < 1, q(a))]
        p.show(witness=[if_else(q(a) > 0, q(a) - w * q(a), 1)], by=signs)
    p.obtain(c, common_radius(B=room))
    p.take(c)
    with p.proving(p.goal.args[1], fix=[t, r, a]):
        p.use(simplex_entry(q=r))


@lemma(
    "targets.share-of-risk",
    given=[simplex(K, q), simplex(K, r), each(w * q(k) <= r(k)), each(z(k) >= b)],
    then=w * (inner(K, q, z) - b) <= inner(K, r, z) - b,
)
def share_of_risk(p: Proof) -> None:
    """Then losses keep that share of their mean height above a floor."""
    p.use(simplex_size())
    height = lam(k, z(k) - b)
    with p.proving(each(w * (q(k) * height(k)) <= r(k) * height(k))):
        p.show(by=p.times(w * q(k) <= r(k), height(k)))
    terms = {"z": lam(k, r(k) * height(k)), "g": lam(k, q(k) * height(k))}
    p.use(sum_above(**terms, h=z, a=w, b=0, c=0))
    lowered = [p.use(lowered_mean(q=weights)) for weights in (q, r)]
    spelt_out = p.have(eq(total(K, terms["g"]), inner(K, q, z) - b), by=inner)
    p.show(by=[inner, lowered[1], p.times(w, spelt_out)])


_stays_far = forall(f, _surrogate(f, r) >= epsilon / 2, where=[C(f), _surrogate(f, q) >= epsilon])


@lemma(
    "targets.stays-far",
    given=[_bounded, simplex(K, q), C(start), epsilon > 0],
    then=_for_small(_nearby(_stays_far)),
)
def stays_far(p: Proof) -> None:
    """Scores with a regret of ε at q have half of it at all probabilities near enough to q. Their
    losses need not be bounded above: their risk can only fall by a small share."""
    least = least_surrogate_risk(K, C, Psi, q)
    p.use(simplex_size())
    p.obtain(b, p.at(_bounded))
    p.use(least_loss_floor())
    # Near q the optimum rises by less than ε/4, as the risk of nearly optimal scores does.
    good = C(v) & (inner(K, q, Psi(v)) < least + epsilon / 8)
    p.obtain(v, good, by=least_loss_between(c=least + epsilon / 8))
    steady = p.obtain(a, mean_continuous(z=Psi(v), epsilon=epsilon / 8))
    # And a risk of ε above the optimum falls by at most ε/4.
    height = least + epsilon - b
    p.obtain(w, eq(w * height, height - epsilon / 4), witness=[1 - epsilon / 4 / height])
    p.have((w > 0) & (w < 1), by=[p.times(w, height), p.times(w < 1, height)])
    shares = p.obtain(c, keeps_share())
    p.take(minimum(a, c))
    with p.proving(p.goal.args[1], fix=[t, r, f]):
        p.use(steady(t, r))
        p.use(shares(t, r))
        p.use(least_loss_floor(q=r, f0=v))
        p.use(share_of_risk(z=Psi(f)))
        p.show(by=p.times(w, inner(K, q, Psi(f)) >= least + epsilon))


_margin = lam(
    [r, t], forall([f, k], _surrogate(f, r) >= t, where=[*_taken, _target(k, r) >= epsilon])
)


@lemma(
    "targets.uniformly-calibrated",
    given=[natural(N), _bounded, C(start), _calibrated, epsilon > 0],
    then=exists(t, t > 0, forall(r, _margin(r, t), where=simplex(K, r))),
)
def uniformly_calibrated(p: Proof) -> None:
    """Under a calibrated rule, a target regret of ε takes a surrogate regret of some t > 0 that
    does not depend on the label probabilities."""
    around = forall([t, r], _margin(r, t), where=[t <= delta, simplex(K, r), near(K, r, q, delta)])
    with p.proving(forall(q, exists(delta, delta > 0, around), where=simplex(K, q))):
        p.use(simplex_size())
        apart = p.obtain(c, p.at(_calibrated, q))
        wrong = p.obtain(a, stays_wrong())
        far = p.obtain(b, stays_far(epsilon=c))
        p.let(delta, minimum(a, b, c / 2))
        p.take(delta)
        with p.proving(around, fix=[t, r, f, j]):
            p.use(wrong(delta, r, j))
            p.use(apart(f, j))
            p.use(far(delta, r, f))
    p.use(simplex_compact(G=_margin))


nearly_linear = forall(
    [q, f, k], _target(k, q) <= epsilon + c * _surrogate(f, q), where=[simplex(K, q), *_taken]
)


@lemma(
    "targets.nearly-linear",
    given=[natural(N), _bounded, C(start), _calibrated, epsilon > 0],
    then=exists(c, c > 0, nearly_linear),
)
def linear_bound(p: Proof) -> None:
    """So up to any ε the target regret, being bounded, is at most a multiple of the other."""
    apart = p.obtain(t, uniformly_calibrated())
    sizes = p.obtain(M, costs_bounded())
    p.obtain(c, eq(c * t, 2 * M), witness=[2 * M / t])
    p.have(c > 0, by=p.times(c, t))
    p.take(c)
    with p.proving(nearly_linear):
        p.obtain(j, label(N, j) & eq(_target(k, q), advantage), by=best_rival())
        p.use(optimum_below())
        products = [p.times(c, _surrogate(f, q)), p.times(c, _surrogate(f, q) >= t)]
        p.show(by=[apart(q, f, k), sizes(q, k), sizes(q, j), *products])
