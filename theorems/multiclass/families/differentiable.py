"""One-versus-all losses whose parts have a derivative wherever the top scores may tie.

The scores are probabilities (`multiclass.probabilities-differentiable`), or are free
(`multiclass.one-versus-all-differentiable`), or add up to 0 (`multiclass.sum-to-zero-kinked`).
The parts need not be convex if u − h never rises.
"""

from theorems.analysis.notions import natural
from theorems.analysis.sums import K, argmax, each, label, small_labels, small_naturals, sum_below
from theorems.analysis.sums import sum_constant, sum_monotone, sum_pair, total
from theorems.multiclass.definitions import C, M, argmax_calibrated, f, q, simplex, sum_to_zero
from theorems.multiclass.definitions import unconstrained
from theorems.multiclass.families.wrong_order import breaks_ties, confined, movable, well_shaped
from theorems.multiclass.families.wrong_order import wrong_order
from theorems.multiclass.families.intervals import high, low, open_interval, sigma, span
from theorems.multiclass.families.notions import SOURCE, everywhere, likelier_label, optimum
from theorems.multiclass.families.notions import replaced, replaced_sum, top_nonnegative, u
from theorems.multiclass.families.over_labels import classes
from theorems.multiclass.families.reduction import succeeds
from theorems.multiclass.families.separable import OVA, cost, cost_between, cost_sign, risk
from theorems.multiclass.families.separable import separable_move, separable_nonnegative
from theorems.multiclass.families.separable import separable_pair
from theorems.multiclass.families.softmax import open_simplex
from theorems.multiclass.geometry.simplex import simplex_entry
from theorems.symbols import HALF, a, b, c, d, delta, h, j, k, m, r, s, t, w
from verify.logic import Proof, Term, all_of, between, claim, eq, exists, forall, if_else, implies
from verify.logic import lam, lemma, maximum, minimum, ne, strictly_between
from verify.trusted.kernel import rules

inside = lam(w, strictly_between(0, w, 1))
_centred, _odds = sum_to_zero(K), open_simplex(K)


def signs(within: Term = span) -> Term:
    return forall(w, (u(w) >= 0) & (h(w) >= 0), where=within(w))


def _meaning(formula: Term) -> Term:
    return rules.unfold(formula).formula.args[1]


@lemma(
    "multiclass.confined-scores",
    given=classes,
    then=confined(K, _centred, everywhere, 0) & confined(K, _odds, inside, 1),
)
def confined_scores(p: Proof) -> None:
    """Scores that add up to 0, and positive probabilities, are limited by an interval and a sum."""
    with p.proving(confined(K, _centred, everywhere, 0), fix=[f]):
        p.have(each(everywhere(f(k))))
    with p.proving(confined(K, _odds, inside, 1), fix=[f]):
        with p.proving(implies(_odds(f), each(inside(f(k)))), fix=[a]):
            rival = if_else(eq(a, 0), 1, 0)
            p.have(label(K, rival), by=small_naturals)
            p.have((f(rival) > 0) & (f(a) > 0) & eq(total(K, f), 1), by=open_simplex)
            p.use(sum_pair(g=f, b=rival), by=open_simplex)
        p.have(implies(each(inside(f(k))) & eq(total(K, f), 1), _odds(f)), by=open_simplex)
        p.show(by=open_simplex)


@lemma(
    "multiclass.confined-movable",
    given=[natural(K), open_interval(span), confined(K, C, span, sigma)],
    then=movable(K, C, span),
)
def confined_movable(p: Proof) -> None:
    """Such limits let score move from one label to another."""
    _, members, closed = _meaning(movable(K, C, span)).args
    with p.proving(members):
        p.have(each(span(f(k))), by=p.at(confined(K, C, span, sigma), f))
    with p.proving(closed):
        moved = replaced(f, a, s, b, t)
        p.have(each(span(f(k))) & eq(total(K, f), sigma), by=p.at(confined(K, C, span, sigma), f))
        p.have(each(span(moved(k))))
        p.use(replaced_sum())
        p.show(by=p.at(confined(K, C, span, sigma), moved))
    p.show(by=movable)


_domains = ((unconstrained, everywhere), (_centred, everywhere), (_odds, inside))


@lemma(
    "multiclass.movable-scores",
    given=classes,
    then=all_of(*(movable(K, scores, within) for scores, within in _domains)),
)
def movable_scores(p: Proof) -> None:
    """So it may among free scores, scores that add up to 0, and positive probabilities."""
    for within, room in ((everywhere, 1), (inside, minimum(w, 1 - w) / 2)):
        connected, is_open = _meaning(open_interval(within)).args
        p.have(connected)
        with p.proving(is_open):
            p.show(witness=[room])
        p.have(open_interval(within), by=open_interval)
    p.use(confined_scores())
    p.use(confined_movable(C=_centred, I=everywhere, sigma=0))
    p.use(confined_movable(C=_odds, I=inside, sigma=1))
    p.have(movable(K, unconstrained, everywhere), by=movable)


def _begin(p: Proof, scores: Term, within: Term) -> None:
    p.use(movable_scores())
    members = p.have(_meaning(movable(K, scores, within)).args[1], by=movable)
    nonnegative = p.have(signs(within))
    with p.proving(forall(f, each((u(f(k)) >= 0) & (h(f(k)) >= 0)), where=scores(f)), fix=[f, k]):
        p.show(by=[members(f, k), nonnegative(f(k))])
    p.use(separable_nonnegative(C=scores))


def _wrong_top(scores: Term, amount: Term) -> Term:
    return forall(f, risk >= optimum(scores, OVA) + amount, where=[scores(f), argmax(K, f, b)])


@claim(
    "multiclass.probabilities-differentiable",
    given=[
        *classes,
        signs(inside),
        K * m <= 1,
        breaks_ties(w > 0, between(m, w, HALF)),
        well_shaped(inside),
    ],
    then=succeeds(_odds, OVA),
    source=SOURCE,
)
def probabilities(p: Proof) -> None:
    """A one-versus-all loss of positive probabilities is calibrated if u′ < h′ from 1/K to ½, and
    u − h never rises or both parts are convex.
    """
    _begin(p, _odds, inside)
    with p.proving(argmax_calibrated(K, _odds, OVA), fix=[q, b]):
        p.obtain(a, likelier_label())
        uniform = p.obtain(r, eq(r * K, 1), witness=[1 / K])
        p.have(all_of(r > 0, r <= HALF, m <= r), by=[uniform, K >= 2, K * m <= 1], only=True)
        costly = p.obtain(delta, wrong_order(C=_odds, I=inside, L=r, T=HALF))
        p.take(delta)
        with p.proving(_wrong_top(_odds, delta)):
            p.have(each(f(k) > 0) & eq(total(K, f), 1), by=open_simplex)
            p.have(each(f(k) <= f(b)), by=argmax)
            p.use(sum_pair(g=f))
            p.use(sum_below(z=f, g=f, h=f, a=0, b=0, c=f(b)))
            p.have(f(b) >= r, by=p.times(K, f(b) >= r))
            p.use(costly(f))


_rises = (c > 0) & forall(w, h(w) >= c * (w - high), where=w >= high)
_falls = (d > 0) & forall(w, u(w) >= d * (low - w), where=w <= low)


@lemma(
    "multiclass.top-bounded",
    given=[
        simplex(K, q),
        label(K, a),
        label(K, b),
        q(b) < q(a),
        q(a) + q(b) <= 1,
        signs(everywhere),
        _rises,
    ],
    then=exists(t, forall(f, f(b) <= t, where=risk <= M)),
)
def top_bounded(p: Proof) -> None:
    """If h grows without bound, a bounded risk bounds the score of a less likely label."""
    p.use(simplex_entry())
    p.use(simplex_entry(a=b))
    p.obtain(s, eq(s * c, 2 * M), witness=[2 * M / c])
    p.take(maximum(high, high + s))
    with p.proving(forall(f, f(b) <= maximum(high, high + s), where=risk <= M)):
        p.use(separable_pair())
        p.use(cost_sign(w=q(a), t=f(a)))
        p.have(h(f(b)) <= 2 * M, by=[p.times(q(b), u(f(b))), p.times(HALF - q(b), h(f(b)))])
        p.show(by=p.times(c, f(b) - high - s))


@claim(
    "multiclass.one-versus-all-differentiable",
    given=[*classes, signs(everywhere), _rises, _falls, breaks_ties(), well_shaped(everywhere)],
    then=succeeds(unconstrained, OVA),
    source=SOURCE,
)
def one_versus_all(p: Proof) -> None:
    """A one-versus-all loss of free scores is calibrated if u′ < h′ everywhere, u grows at least
    linearly to the left, and h to the right.
    """
    _begin(p, unconstrained, everywhere)
    with p.proving(argmax_calibrated(K, unconstrained, OVA), fix=[q, b]):
        p.obtain(a, likelier_label())
        p.let(M, optimum(unconstrained, OVA) + 1)
        bounded = p.obtain(t, top_bounded())
        p.have(q(a) * d > 0, by=p.times(q(a), d))
        p.obtain(s, eq(s * (q(a) * d), M), witness=[M / (q(a) * d)])
        p.let(r, minimum(t, low, low - s))
        costly = p.obtain(delta, wrong_order(C=unconstrained, I=everywhere, L=r, T=t))
        p.take(minimum(delta, 1))
        with p.proving(_wrong_top(unconstrained, minimum(delta, 1))), p.case(risk <= M):
            p.have(f(a) <= f(b), by=argmax)
            p.use(bounded(f))
            p.use(separable_pair())
            p.use(cost_sign(w=q(b), t=f(b)))
            p.have(q(a) * u(f(a)) <= M, by=p.times(1 - q(a), h(f(a))))
            with p.proving(~(f(a) < r)):
                grows = p.have(u(f(a)) >= d * (low - f(a)))
                p.show(by=[p.times(q(a), grows), p.times(q(a) * d, f(a) - low + s)])
            p.use(costly(f))


_too_high = (c > 0) & forall(w, (h(w) >= h(s) + c) & (u(w) >= u(s)), where=w >= high)
_too_low = (d > 0) & forall(w, (u(w) >= u(r) + d) & (h(w) >= h(r)), where=w <= low)


@claim(
    "multiclass.one-versus-all-banded",
    given=[
        *classes,
        signs(everywhere),
        low <= high,
        _too_high,
        _too_low,
        breaks_ties(between(low, w, high)),
        well_shaped(everywhere),
    ],
    then=succeeds(unconstrained, OVA),
    source=SOURCE,
)
def banded(p: Proof) -> None:
    """u′ < h′ is needed only from L to T, if one score beats all those above T, and one beats all
    those below L.
    """
    _begin(p, unconstrained, everywhere)
    with p.proving(argmax_calibrated(K, unconstrained, OVA), fix=[q, b]):
        p.obtain(a, likelier_label())
        p.use(simplex_entry())
        p.use(simplex_entry(a=b))
        p.have(q(a) * d > 0, by=p.times(q(a), d))
        costly = p.obtain(delta, wrong_order(C=unconstrained, I=everywhere))
        gap = minimum(delta, c / 2, q(a) * d)
        p.take(gap)
        with p.proving(_wrong_top(unconstrained, gap)):
            p.have(f(a) <= f(b), by=argmax)
            with p.case(f(b) >= high):
                others, own = p.use(p.at(_too_high.args[1], f(b))).formula.args
                shares = [p.times(q(b), own), p.times(1 - q(b), others), p.times(HALF - q(b), c)]
                p.have(cost(q(b), f(b)) >= cost(q(b), s) + c / 2, by=shares)
                p.use(separable_move(C=unconstrained, s=f(a), t=s))
            with p.case(f(a) <= low):
                own, others = p.use(p.at(_too_low.args[1], f(a))).formula.args
                shares = [p.times(q(a), own), p.times(1 - q(a), others)]
                p.have(cost(q(a), f(a)) >= cost(q(a), r) + q(a) * d, by=shares)
                p.use(separable_move(C=unconstrained, s=r, t=f(b)))
            p.show(by=costly(f))


banded.examples.append(
    {
        "K": 3,
        "u": lam(t, (t - 1) ** 2),
        "h": lam(t, t**2),
        "du": lam(t, 2 * t - 2),
        "dh": lam(t, 2 * t),
        **{"L": -1, "r": 0, "d": 3, "T": 2, "s": 1, "c": 3},
    }
)


@claim(
    "multiclass.sum-to-zero-differentiable",
    given=[*classes, signs(everywhere), _rises, breaks_ties(w >= 0), well_shaped(everywhere)],
    then=succeeds(_centred, OVA),
    source=SOURCE,
)
def zero_sum(p: Proof) -> None:
    """For scores that add up to 0, u′ < h′ is needed only from 0 on, and only h need grow."""
    _begin(p, _centred, everywhere)
    with p.proving(argmax_calibrated(K, _centred, OVA), fix=[q, b]):
        p.obtain(a, likelier_label())
        p.let(M, optimum(_centred, OVA) + 1)
        bounded = p.obtain(t, top_bounded())
        costly = p.obtain(delta, wrong_order(C=_centred, I=everywhere, L=0, T=maximum(t, 0)))
        p.take(minimum(delta, 1))
        with p.proving(_wrong_top(_centred, minimum(delta, 1))), p.case(risk <= M):
            p.have(f(a) <= f(b), by=argmax)
            p.use(top_nonnegative())
            p.use(bounded(f))
            p.use(costly(f))


_third = [label(K, j), ne(j, a), ne(j, b), f(j) <= low]


@lemma(
    "multiclass.third-score",
    given=[
        natural(K),
        label(K, a),
        label(K, b),
        ne(a, b),
        _centred(f),
        f(a) + f(b) + (K - 2) * low > 0,
    ],
    then=exists(j, *_third),
)
def third_score(p: Proof) -> None:
    """If two scores are high and all add up to 0, a third is low."""
    level = lam(k, low)
    floor = replaced(level, a, f(a), b, f(b))
    p.by_contradiction()
    with p.proving(each(floor(k) <= f(k))):
        p.have(implies(lam(j, all_of(*_third))(k), exists(j, *_third)))
    p.use(sum_monotone(g=floor, h=f))
    p.use(replaced_sum(f=level, s=f(a), t=f(b)))
    p.use(sum_constant(g=level, c=low))


_saved = (cost(HALF, w) - cost(HALF, w - s) >= d) & (h(w) - h(w - s) >= d + c)
_saves = forall(w, _saved, where=w >= high)
_spends = forall(w, (u(w + s) - u(w) <= d) & (h(w + s) - h(w) <= d), where=w <= low)
_outruns = all_of(c > 0, _saves, _spends)


@claim(
    "multiclass.sum-to-zero-kinked",
    given=[
        *classes,
        signs(everywhere),
        high >= 0,
        2 * high + (K - 2) * low >= 0,
        eq(K, 2) | _outruns,
        breaks_ties(between(0, w, high)),
        well_shaped(everywhere),
    ],
    then=succeeds(_centred, OVA),
    source=SOURCE,
)
def zero_sum_kinked(p: Proof) -> None:
    """The parts may have kinks above T, if two scores above T force a third below L, and a step
    down from the first saves more than a step up from the third costs. With two classes T = 0.
    """
    _begin(p, _centred, everywhere)
    with p.proving(argmax_calibrated(K, _centred, OVA), fix=[q, b]):
        p.obtain(a, likelier_label())
        p.idea("A wrong order costs a fixed amount, unless both scores are above T.")
        costly = p.obtain(delta, wrong_order(C=_centred, I=everywhere, L=0))
        p.let(r, (1 - 2 * q(b)) * c)
        p.have(implies(c > 0, r > 0), by=p.times(1 - 2 * q(b), c))
        gap = if_else(c > 0, minimum(delta, r), delta)
        p.take(gap)
        with p.proving(_wrong_top(_centred, gap)):
            p.have(f(a) <= f(b), by=argmax)
            p.use(top_nonnegative())
            with p.case(f(a) > high):
                p.idea(
                    "Then a third score is below L. Moving a step from the wrong top score to it"
                    " gains."
                )
                p.obtain(j, third_score())
                p.have(_outruns, by=[small_labels(k=at) for at in (a, b, j)])
                p.use(simplex_entry(a=j))
                p.use(p.at(_spends, f(j)))
                p.use(cost_between(m=0, r=1, w=q(j), s=f(j), t=f(j) + s, c=-d))
                known = [q(b) >= 0, 2 * q(b) < 1, eq(r, (1 - 2 * q(b)) * c)]
                even, own = p.use(p.at(_saves, f(b))).formula.args
                p.have(
                    cost(q(b), f(b)) - cost(q(b), f(b) - s) >= d + r,
                    by=[even, own, *known, p.times(q(b), even), p.times(1 - 2 * q(b), own)],
                    only=True,
                )
                p.use(replaced_sum(a=j, s=f(j) + s, t=f(b) - s))
                p.use(separable_move(C=_centred, a=j, s=f(j) + s, t=f(b) - s))
            p.show(by=costly(f))


zero_sum_kinked.examples.append(
    {
        "K": 2,
        "u": lam(t, 0),
        "h": lam(t, (1 + t) ** 2),
        "du": lam(t, 0),
        "dh": lam(t, 2 + 2 * t),
        "T": 0,
        "L": 0,
        "s": 0,
        "c": 0,
        "d": 0,
    }
)
