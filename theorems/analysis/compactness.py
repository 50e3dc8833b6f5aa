"""The extreme value theorem and the Bolzano–Weierstrass theorem, from completeness."""

from theorems.analysis import naturals
from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import continuous_on, inf, natural, tends_to
from theorems.symbols import a, b, c, delta, epsilon, g, h, k, m, n, r, s, t, u, v
from verify.logic import Proof, all_of, between, exists, forall, if_else, lam, lemma, maximum, some

_itself = lam(t, t)


@lemma(
    "analysis.extreme-value",
    given=[a <= b, continuous_on(g, a, b)],
    then=exists(s, between(a, s, b), forall(t, g(s) <= g(t), where=between(a, t, b))),
)
def extreme_value(p: Proof) -> None:
    """The extreme value theorem: a continuous function on a closed interval has a least value."""
    below = lam([u, s], forall(t, g(u) <= g(t), where=between(a, t, s)))
    matched = lam(s, exists(u, between(a, u, b), below(u, s)))
    p.idea(
        "Suppose that there is none. Call s matched if one value lies below all those up to s, and"
        " let m be the infimum of the points that are not."
    )
    p.by_contradiction()
    # The s such that no value of g lies below all those on [a, s].
    unmatched = lam(s, between(a, s, b) & ~matched(s))
    p.let(m, inf(unmatched, _itself))
    p.use(over_reals.inf_greatest(D=unmatched, g=_itself, s=b, b=a))
    p.use(over_reals.inf_lower(D=unmatched, g=_itself, s=b, b=a))
    p.idea("The value at m is not the least, so by continuity a lower one beats all those near m.")
    with p.proving(~below(m, b)):
        p.have(matched(b), witness=[m])
    p.obtain(v, between(a, v, b) & (g(v) < g(m)))
    p.obtain(delta, p.at(continuous_on(g, a, b), m, g(m) - g(v)))
    p.idea("Take an unmatched r near m. A point just before m is matched.")
    p.obtain(r, over_reals.inf_approach(D=unmatched, g=_itself, s=b, b=m + delta))
    start = m - delta / 2
    with p.proving(matched(start)):
        with p.case(start < a):
            p.show(witness=[a])
        p.show(by=over_reals.inf_lower(D=unmatched, g=_itself, s=start, b=a))
    p.obtain(u, p.have(matched(start)))
    p.idea("The lower of the two values then matches r.")
    lower = if_else(g(u) <= g(v), u, v)
    with p.proving(below(lower, r)):
        p.show(by=p.at(below(u, start), t))
    p.have(matched(r), witness=[lower])


@lemma(
    "analysis.cluster-point",
    given=forall(n, abs(g(n)) <= b, where=natural(n)),
    then=exists(
        a,
        forall(
            [epsilon, m], exists(n, natural(n), n >= m, abs(g(n) - a) < epsilon), where=epsilon > 0
        ),
    ),
)
def cluster_point(p: Proof) -> None:
    """A bounded sequence keeps returning as close as one likes to its upper limit."""
    bounds_from = lam([c, m], forall(n, g(n) <= c, where=[natural(n), n >= m]))
    ceiling = lam(c, exists(m, bounds_from(c, m)))
    p.have(ceiling(b), witness=[0])
    with p.proving(forall(c, -b <= c, where=ceiling(c))):
        late = p.obtain(s, bounds_from(c, s))
        p.obtain(k, naturals.archimedean(b=s))
        p.show(by=late(k))
    p.let(a, inf(ceiling, _itself))
    p.take(a)
    p.fix(epsilon, m)
    p.obtain(c, over_reals.inf_approach(D=ceiling, g=_itself, s=b, b=a + epsilon))
    late = p.obtain(s, bounds_from(c, s))
    p.have(
        ~ceiling(a - epsilon), by=over_reals.inf_lower(D=ceiling, g=_itself, s=a - epsilon, b=-b)
    )
    with p.proving(~bounds_from(a - epsilon, maximum(m, s))):
        p.have(ceiling(a - epsilon), witness=[maximum(m, s)])
    p.obtain(k, all_of(natural(k), k >= maximum(m, s), g(k) > a - epsilon))
    p.show(witness=[k], by=late(k))


@lemma(
    "analysis.subsequence",
    given=forall(n, abs(g(n)) <= b, where=natural(n)),
    then=exists(
        [h, a],
        forall(n, natural(h(n)) & (h(n) >= n), where=natural(n)),
        tends_to(lam(n, g(h(n))), a),
    ),
)
def subsequence(p: Proof) -> None:
    """The Bolzano–Weierstrass theorem: a bounded sequence converges along indices of which the
    n-th is at least n."""
    returns = p.obtain(a, cluster_point())
    good = lam([n, k], all_of(natural(k), k >= n, abs(g(k) - a) < 1 / (n + 1)))
    index = lam(n, some(k, good(n, k)))
    with p.proving(forall(n, good(n, index(n)), where=natural(n))) as found:
        p.use(naturals.nonnegative())
        p.use(returns(1 / (n + 1), n))
    p.take(index, a)
    with p.proving(tends_to(lam(n, g(index(n))), a), fix=[epsilon]):
        p.take(1 / epsilon)
        p.fix(n)
        p.have(1 / (n + 1) < epsilon, by=[epsilon > 0, n >= 1 / epsilon], only=True)
        p.show(by=found(n))
