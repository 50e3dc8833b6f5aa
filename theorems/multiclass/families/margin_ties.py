"""Losses of the margins f[y] − f[j], summed or at their greatest, in the form that tactics use.

A sum fails for three classes or more wherever a convex φ has a kink (`multiclass.pairwise-kink`),
and for all where it fails for two. A maximum fails if no lead pays (`multiclass.max-no-lead`).
"""

from functools import reduce
from operator import add, mul

from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import inf, natural, nonincreasing
from theorems.analysis.sums import K, argmax, argmin, argmin_exists, each, label, small_labels
from theorems.analysis.sums import small_naturals, small_sums, sum_equal, sum_padded, z
from theorems.definitions import loss
from theorems.losses.named import hinge
from verify.logic import Q
from theorems.multiclass.definitions import argmax_calibrated, cs, f, inner, q, simplex, surrogate
from theorems.multiclass.definitions import unconstrained, ww, y
from theorems.multiclass.families.maximum import max_bounded, max_origin, max_tie
from theorems.multiclass.families.notions import SOURCE, everywhere, likelier_label, optimum
from theorems.multiclass.families.over_labels import classes
from theorems.multiclass.families.reduction import fails, first_likeliest, nearly_best, succeeds
from theorems.multiclass.families.reduction import ties_at_best
from theorems.multiclass.families.separable import alpha, beta
from theorems.multiclass.families.separable_ties import odds, rest_above, rest_equal, short_step
from theorems.multiclass.families.separable_ties import two_weights, weights
from theorems.multiclass.geometry.simplex import inner_shift, inner_small, simplex_small
from theorems.multiclass.surrogates.loss_sets import scores_lower
from theorems.multiclass.surrogates.methods import cs_nonnegative, ww_apart, ww_nonnegative
from theorems.multiclass.surrogates.optima import vector
from theorems.symbols import a, b, c, epsilon, g, j, k, m, n, phi, r, s, t, w
from verify.logic import REAL, Proof, Term, all_of, claim, eq, exists, forall, function, if_else
from verify.logic import implies, lam, lemma, variables
from verify.search.tactics.hints import Fact, Hint
from verify.trusted.kernel.terms import as_term

_WW, _CS, _few = ww(K, phi), cs(K, phi), ww(n, phi)
gamma, left, right = variables("gamma s1 s2")
_falling = [loss(phi), nonincreasing(phi)]


def _near_best(losses: Term, at: Term) -> Term:
    near = forall(
        epsilon, exists(f, nearly_best(unconstrained, losses, epsilon)), where=epsilon > 0
    )
    return lam(q, near)(at)


def _unbeaten(losses: Term, scores: Term, at: Term) -> Term:
    return lam(q, nearly_best(unconstrained, losses, epsilon, scores).args[-1])(at)


_unused = forall(k, eq(q(k), 0), where=k >= n)
_best_of_few = forall(g, inner(n, q, _few(z)) <= inner(n, q, _few(g)))


@lemma(
    "multiclass.pairwise-padded",
    given=[
        *classes,
        *_falling,
        all_of(natural(n), n >= 2, n <= K),
        simplex(n, q),
        first_likeliest,
        _unused,
        eq(z(0), z(1)),
        _best_of_few,
    ],
    then=fails(unconstrained, _WW),
)
def pairwise_padded(p: Proof) -> None:
    """A tie that is best among n labels stays so, when the others have probability 0 and scores
    far below."""
    best = p.have(_best_of_few)
    p.use(ww_nonnegative())
    p.use(sum_padded(g=q))
    p.have(simplex(K, q), by=simplex)
    with p.proving(forall(f, eq(inner(K, q, f), inner(n, q, f)))) as alike:
        with p.proving(each(implies(k >= n, eq(q(k) * f(k), 0)))):
            p.show(by=p.times(q(k), f(k)))
        p.use(sum_padded(g=lam(k, q(k) * f(k))))
        p.show(by=inner)
    p.let(m, inf(everywhere, phi))
    with p.proving(forall(w, phi(w) >= m)):
        p.use(over_reals.inf_lower(D=everywhere, g=phi, s=w, b=0))
    p.obtain(j, argmin_exists(K=n, z=z))
    p.idea("Put the new scores so far below that each adds nearly the infimum of φ to every loss.")
    with p.proving(_near_best(_WW, q)):
        p.obtain(t, short_step(M=K - n))
        p.obtain(r, over_reals.inf_approach(D=everywhere, g=phi, s=0, b=m + t))
        scores = lam(k, if_else(k < n, z(k), z(j) - r))
        far = phi(z(y) - z(j) + r)
        with p.proving(
            forall(y, eq(_WW(scores, y), _few(z, y) + (K - n) * far), where=label(n, y))
        ) as value:
            terms = lam(k, phi(scores(y) - scores(k)))
            p.use(rest_equal(g=terms, c=far))
            p.use(sum_equal(K=n, g=terms, h=lam(k, phi(z(y) - z(k)))))
            p.show(by=[ww_apart(f=scores), ww_apart(K=n, f=z)])
        with p.proving(each(_WW(scores, k) <= _few(z, k) + (K - n) * (m + t), n), fix=[y]):
            p.have(far <= m + t, by=[argmin, p.at(nonincreasing(phi), r, z(y) - z(j) + r)])
            p.show(by=[value(y), p.times(K - n, far <= m + t)])
        p.use(inner_shift(K=n, z=_WW(scores), v=_few(z), c=(K - n) * (m + t)))
        p.idea("No scores can add less, and on the first n labels the tie was best.")
        with p.proving(_unbeaten(_WW, scores, q)):
            with p.proving(each(_few(g, k) <= _WW(g, k) + -(K - n) * m, n), fix=[y]):
                p.use(rest_above(g=lam(k, phi(g(y) - g(k))), c=m))
                p.show(by=[ww_apart(f=g), ww_apart(K=n, f=g)])
            p.use(inner_shift(K=n, z=_few(g), v=_WW(g), c=-(K - n) * m))
            p.show(by=[best(g), alike(_WW(g)), alike(_WW(scores))])
        p.use(small_naturals())
        p.have(eq(_WW(scores, 0), _WW(scores, 1)), by=[ww_apart(f=scores, y=at) for at in (0, 1)])
        p.show(witness=[scores])
    p.show(by=ties_at_best)


def _written_out(p: Proof, odds: list[Term], scores: Term, margins: list[list[Term]]) -> Fact:
    """The risk of scores among two or three labels, from each label's margins over the others."""
    size, weights, losses = len(odds), vector(*odds), ww(len(odds), phi, scores)
    values = [reduce(add, map(phi, row)) for row in margins]
    products = []
    for own, (odd, value) in enumerate(zip(odds, values, strict=True)):
        apart = ww_apart(K=size, f=scores, y=own)
        known = [small_naturals, apart, small_sums(g=lam(k, phi(scores(own) - scores(k))))]
        fact = p.have(eq(losses(own), value), by=known, only=True)
        products.append(p.have(eq(weights(own) * losses(own), odd * value), by=fact, only=True))
    risk = reduce(add, map(mul, odds, values))
    known = [inner_small(q=weights, z=losses), *products]
    return p.have(eq(inner(size, weights, losses), risk), by=known, only=True)


def _pad(p: Proof, odds: list[Term], scores: Term) -> None:
    p.use(small_naturals())
    p.have(simplex(len(odds), vector(*odds)), by=simplex_small(q=vector(*odds)))
    p.use(pairwise_padded(n=len(odds), q=vector(*odds), z=scores))


_no_sign = forall(t, alpha * phi(t) + (1 - alpha) * phi(-t) >= phi(0))


@claim(
    "multiclass.pairwise-two-tie",
    given=[*classes, 2 * alpha > 1, alpha <= 1, _no_sign, *_falling],
    then=fails(unconstrained, _WW, vector(alpha, 1 - alpha)),
    source=SOURCE,
)
def pairwise_two_tie(p: Proof) -> None:
    """If the margin 0 is best for two classes at some α > ½, the loss fails for every K."""
    odds, origin = [alpha, 1 - alpha], lam(k, 0)
    at_tie = _written_out(p, odds, origin, [[as_term(0)], [as_term(0)]])
    risk = lam(g, inner(2, vector(*odds), ww(2, phi, g)))
    with p.proving(forall(g, risk(origin) <= risk(g))):
        lead = g(0) - g(1)
        elsewhere = _written_out(p, odds, g, [[lead], [-lead]])
        p.show(by=[at_tie, elsewhere, p.at(_no_sign, lead)], only=True)
    _pad(p, odds, origin)


_lines = (as_term(0), a), (-t, b), (t, right), (t, left)
_supports = [forall(w, phi(w) >= phi(at) + slope * (w - at)) for at, slope in _lines]
_balance = [
    eq((alpha - beta) * a + alpha * right, gamma * b),
    eq((beta - alpha) * a + beta * left, gamma * b),
]


_gains = variables("g0 g1 g2")
_sloped = [
    _gains[0] >= a * s - a * r + right * s,
    _gains[1] >= a * r - a * s + left * r,
    _gains[2] >= -b * s - b * r,
]


@lemma(
    "multiclass.balanced-slopes",
    given=[alpha >= 0, beta >= 0, gamma >= 0, *_balance, *_sloped],
    then=alpha * _gains[0] + beta * _gains[1] + gamma * _gains[2] >= 0,
)
def balanced_slopes(p: Proof) -> None:
    """When the slopes balance, moving two scores by s and r gains nothing."""
    odds = alpha, beta, gamma
    slacks = [odd * (x.args[0] - x.args[1]) for odd, x in zip(odds, _sloped, strict=True)]
    tilts = [(x.args[0] - x.args[1]) * move for x, move in zip(_balance, (s, r), strict=True)]
    terms = [*slacks, *tilts]
    # The solver sees only the names of these products, since it would lose itself in them.
    named = variables("z1 z2 z3 z4 z5")
    law = implies(all_of(*(x >= 0 for x in named), eq(w, reduce(add, named))), w >= 0)
    adds_up = p.have(forall([*named, w], law), only=True)
    for term, known in zip(
        slacks, zip((odd >= 0 for odd in odds), _sloped, strict=True), strict=True
    ):
        p.have(term >= 0, by=known, only=True)
    for term, balance in zip(tilts, _balance, strict=True):
        p.have(term >= 0, by=[balance, p.times(*term.args)], only=True)
    p.inequality(eq(p.goal.args[0], reduce(add, terms)))
    p.use(adds_up(*terms, p.goal.args[0]))


@claim(
    "multiclass.pairwise-kink",
    given=[
        natural(K),
        K >= 3,
        all_of(beta >= 0, gamma >= 0, beta < alpha, gamma < alpha, eq(alpha + beta + gamma, 1)),
        *_balance,
        *_supports,
        *_falling,
    ],
    then=fails(unconstrained, _WW, vector(alpha, beta, gamma)),
    source=SOURCE,
)
def pairwise_kink(p: Proof) -> None:
    """With three classes or more, the scores (t, t, 0) are best for unequal α and β, if φ has two
    supporting lines at t whose slopes balance those at 0 and −t.
    """
    supports = list(map(p.have, _supports))
    odds, scores = [alpha, beta, gamma], vector(t, t)
    margins = [[as_term(0), t], [as_term(0), t], [-t, -t]]
    risk = lam(g, inner(3, vector(*odds), ww(3, phi, g)))
    at_tie = _written_out(p, odds, scores, margins)
    with p.proving(forall(g, risk(scores) <= risk(g))):
        leads = [[g(own) - g(at) for at in range(3) if at != own] for own in range(3)]
        elsewhere = _written_out(p, odds, g, leads)
        moves = [p.let(move, g(own) - g(2) - t) for own, move in enumerate((s, r))]
        gains, named = [], []
        for own, lines in enumerate(((0, 2), (0, 3), (1, 1))):
            values = [reduce(add, map(phi, row[own])) for row in (leads, margins)]
            gains.append(p.let(_gains[own], values[0] - values[1]))
            below = [supports[line](lead) for line, lead in zip(lines, leads[own], strict=True)]
            p.have(_sloped[own], by=[gains[own], *below, *moves], only=True)
            product = eq(odds[own] * _gains[own], odds[own] * values[0] - odds[own] * values[1])
            named.append(p.have(product, by=gains[own], only=True))
        p.show(by=[at_tie, elsewhere, *named, p.use(balanced_slopes())], only=True)
    _pad(p, odds, scores)


pairwise_kink.examples.append(
    {
        "K": 3,
        "phi": hinge,
        "t": 1,
        "a": -1,
        "b": -1,
        "s1": -1,
        "s2": 0,
        "alpha": Q(1, 2),
        "beta": Q(1, 3),
        "gamma": Q(1, 6),
    }
)
_no_lead = forall(t, alpha * phi(t) + (1 - alpha) * phi(-t) >= phi(0), where=t >= 0)


@claim(
    "multiclass.max-no-lead",
    given=[*classes, *odds, _no_lead, *_falling],
    then=fails(unconstrained, _CS, weights),
    source=SOURCE,
)
def max_no_lead(p: Proof) -> None:
    """The Crammer–Singer construction fails if no lead pays at some probability above 1/K."""
    origin = lam(k, 0)
    p.use(cs_nonnegative())
    p.use(two_weights())
    p.use(max_tie(q=weights, eta=alpha))
    p.use(max_origin(q=weights))
    with p.proving(_near_best(_CS, weights)):
        with p.proving(_unbeaten(_CS, origin, weights)):
            p.use(scores_lower(C=unconstrained, Psi=_CS, q=weights, f=g))
        p.show(witness=[origin], by=small_naturals)
    p.show(by=ties_at_best)


@lemma(
    "multiclass.max-lead-pays",
    given=[*classes, phi(t) < phi(0), phi(t) + (K - 1) * phi(-t) <= K * phi(0), *_falling],
    then=succeeds(unconstrained, _CS),
)
def max_lead_pays(p: Proof) -> None:
    """It is calibrated if some lead pays at 1/K."""
    p.use(cs_nonnegative())
    p.use(max_bounded())


(pair,) = variables("F", function(REAL, REAL, REAL))
_two = lam([f, y], pair(f(y), f(1 - y)))
_leads = forall(
    [s, t],
    (pair(s, t) + pair(t, s) >= pair(w, r) + pair(r, w)) & (pair(s, t) >= pair(w, r) + c),
    where=s <= t,
)


@claim(
    "multiclass.two-lead",
    given=[eq(K, 2), c > 0, forall([s, t], pair(s, t) >= 0), _leads],
    then=succeeds(unconstrained, _two),
    source=SOURCE,
)
def two_lead(p: Proof) -> None:
    """With two classes, a loss F(own score, other score) is calibrated if some scores (w, r) are
    best at even odds, and serve their first label better than any scores that do not lead with it.
    """
    leads = p.have(_leads)
    p.have(surrogate(K, unconstrained, _two), by=surrogate)
    with p.proving(argmax_calibrated(K, unconstrained, _two), fix=[q, b]):
        p.obtain(a, likelier_label())
        p.use(simplex_small())
        p.let(m, (q(a) - q(b)) * c)
        p.have(m > 0, by=p.times(q(a) - q(b), c))
        p.take(m)
        costly = inner(K, q, _two(f)) >= optimum(unconstrained, _two) + m
        with p.proving(forall(f, costly, where=[unconstrained(f), argmax(K, f, b)])):
            p.have(f(a) <= f(b), by=argmax)
            even, own = p.use(leads(f(a), f(b))).formula.args
            better = lam(k, if_else(eq(k, a), w, r))
            p.use(scores_lower(C=unconstrained, Psi=_two, f=better))
            labels = p.have(
                (eq(a, 0) & eq(b, 1)) | (eq(a, 1) & eq(b, 0)),
                by=[small_labels(k=a), small_labels(k=b)],
            )
            for scores, first, second in ((f, f(a), f(b)), (better, w, r)):
                risk = q(a) * pair(first, second) + q(b) * pair(second, first)
                known: list[Hint] = [labels, eq(K, 2), inner_small(z=_two(scores))]
                p.have(eq(inner(K, q, _two(scores)), risk), by=known, only=True)
            p.show(by=[p.times(q(b), even), p.times(q(a) - q(b), own)])


two_lead.examples.append({"K": 2, "F": lam([s, t], hinge(s - t)), "w": 1, "r": 0, "c": 1})
