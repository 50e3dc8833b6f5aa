"""A loss is calibrated if it keeps the order of the scores, has no kinks, and parts tied scores.

The three properties pass to sums, so they serve mixtures of the families as well.
"""

from theorems.analysis.notions import natural
from theorems.analysis.sums import K, argmax, each, exchange, label, sum_below, sum_linear
from theorems.analysis.sums import sum_swapped, swapped, total, z
from theorems.multiclass.definitions import C, Psi, argmax_calibrated, equivariant, f, inner
from theorems.multiclass.definitions import loss_set, q, simplex, surrogate, unconstrained, v, y
from theorems.multiclass.families.notions import SOURCE, Phi, likelier_label, optimum, replaced
from theorems.multiclass.families.notions import replaced_sum
from theorems.multiclass.geometry.exchange import swap_difference, swap_optimum, swap_simplex
from theorems.multiclass.surrogates.loss_sets import loss_set_symmetric, scores_lower
from theorems.symbols import a, b, c, d, delta, epsilon, g, k, m, r, s, t, w
from verify.logic import Proof, Term, all_of, between, claim, define, eq, exists, forall, lam, lemma
from verify.logic import minimum, ne, variables
from verify.trusted.kernel.terms import TermLike

two_labels = [label(K, a), label(K, b), ne(a, b)]
first, second = variables("delta1 delta2")


def parted(amount: TermLike) -> Term:
    """The scores f, with an amount moved from label a to label b."""
    return replaced(f, a, f(a) - amount, b, f(b) + amount)


def bends_little(losses: Term, rate: Term, reach: Term) -> Term:
    return forall(
        [f, a, b, y, t],
        losses(parted(t), y) + losses(parted(-t), y)
        <= 2 * losses(f, y) + rate * t * (1 + losses(f, y)),
        where=[*two_labels, label(K, y), between(0, t, reach)],
    )


def parts_at(losses: Term, rate: Term, reach: Term) -> Term:
    return forall(
        [f, a, b, t],
        losses(parted(t), a) >= losses(parted(t), b) + rate * t,
        where=[C(f), argmax(K, f, b), *two_labels, between(0, t, reach)],
    )


def in_order(losses: Term) -> Term:
    return forall(
        [f, a, b], losses(f, b) <= losses(f, a), where=[label(K, a), label(K, b), f(a) <= f(b)]
    )


keeps_order = define(
    "keeps_order",
    [K, Psi],
    in_order(Psi),
    "A label with a higher score has no greater loss.",
    tex=r"#2 \text{ keeps the order of } #1 \text{ scores}",
)
kinkless = define(
    "kinkless",
    [K, Psi],
    forall(epsilon, exists(delta, delta > 0, bends_little(Psi, epsilon, delta)), where=epsilon > 0),
    "Moving a little score from one label to another, or back, raises no loss to first order on"
    " average.",
    tex=r"#2 \text{ has no kink in } \mathbb{R}^{#1}",
)
parts_ties = define(
    "parts_ties",
    [K, C, Psi],
    exists([c, delta], c > 0, delta > 0, parts_at(Psi, c, delta)),
    "Moving a little score to the top label puts its loss below the other's, at some common rate.",
    tex=r"#3 \text{ parts ties among } #1 \text{ scores in } #2",
)
regular = define(
    "regular_loss",
    [K, Psi],
    all_of(
        surrogate(K, unconstrained, Psi),
        equivariant(K, unconstrained, Psi),
        keeps_order(K, Psi),
        kinkless(K, Psi),
    ),
    "A nonnegative loss that treats all labels alike, keeps the order of the scores and has no"
    " kink.",
    tex=r"#2 \text{ is regular in } \mathbb{R}^{#1}",
    transparent=True,
)
by_sum = define(
    "limited_by_sum",
    [K, C],
    forall([f, v], C(v), where=[C(f), eq(total(K, v), total(K, f))]),
    "Whether scores are in C depends on their sum alone: all scores, say, or those that add up to"
    " 0.",
    tex=r"#2 \text{ limits only the sum of } #1 \text{ scores}",
)


@lemma(
    "multiclass.inner-bend",
    given=[simplex(K, q), each(v(k) + g(k) <= 2 * z(k) + s * (1 + z(k)))],
    then=inner(K, q, v) + inner(K, q, g) <= 2 * inner(K, q, z) + s * (1 + inner(K, q, z)),
)
def inner_bend(p: Proof) -> None:
    """A bound on the second difference of each loss is one on that of the risk."""
    p.have(natural(K) & each(q(k) >= 0), by=simplex)
    mass = p.have(eq(total(K, q), 1), by=simplex)
    both, weighted = lam(k, q(k) * (v(k) + g(k))), lam(k, q(k) * z(k))
    with p.proving(each(both(k) <= (2 + s) * weighted(k) + s * q(k))):
        p.show(by=p.times(q(k), v(k) + g(k) <= 2 * z(k) + s * (1 + z(k))))
    p.use(sum_below(z=both, g=weighted, h=q, a=2 + s, b=s, c=0))
    p.use(sum_linear(z=both, g=lam(k, q(k) * v(k)), h=lam(k, q(k) * g(k)), a=1, b=1, c=0))
    unfolded = p.have(eq(inner(K, q, z), total(K, weighted)), by=inner)
    p.show(by=[inner, p.times(mass, s), p.times(unfolded, s)])


@lemma(
    "multiclass.limited-symmetric",
    given=[natural(K), by_sum(K, C), equivariant(K, unconstrained, Psi)],
    then=equivariant(K, C, Psi),
)
def limited_symmetric(p: Proof) -> None:
    """A limit on the sum of the scores treats all labels alike."""
    p.fix(f, a, b)
    p.use(sum_swapped(g=f, h=swapped(f, a, b)))
    p.use(p.at(by_sum(K, C), f, swapped(f, a, b)))
    p.use(p.at(equivariant(K, unconstrained, Psi), f, a, b))


@claim(
    "multiclass.regular",
    given=[regular(K, Psi), by_sum(K, C), parts_ties(K, C, Psi)],
    then=argmax_calibrated(K, C, Psi),
    source=SOURCE,
)
def regular_calibrated(p: Proof) -> None:
    """A regular loss that parts ties is calibrated, whether or not it is convex. Moving a little
    score either way costs nothing to first order, and exchanging two scores then gains.
    """
    p.fix(q, b)
    p.obtain(a, likelier_label())
    least, exchanged = optimum(C, Psi), swapped(q, a, b)
    p.have(surrogate(K, C, Psi), by=surrogate)
    p.use(limited_symmetric())
    p.use(swap_optimum(S=loss_set(K, C, Psi)), by=loss_set_symmetric())
    p.use(swap_simplex())
    parts = p.obtain([c, first], p.have(parts_ties(K, C, Psi)))
    p.let(d, (q(a) - q(b)) * c)
    p.have(d > 0, by=p.times(q(a) - q(b), c))
    p.let(m, abs(least) + 2)
    small = p.obtain(epsilon, (epsilon > 0) & eq(4 * epsilon * m, d), witness=[d / (4 * m)])
    bends = p.obtain(second, p.at(kinkless(K, Psi), epsilon))
    p.let(t, minimum(first, second))
    p.have((d * t > 0) & (epsilon * t > 0), by=[p.times(d, t), p.times(epsilon, t)])
    p.let(r, minimum(d * t / 8, 1))
    p.take(r)
    now, up, down = Psi(f), Psi(parted(t)), Psi(parted(-t))
    with (
        p.proving(forall(f, inner(K, q, now) >= least + r, where=[C(f), argmax(K, f, b)])),
        p.case(inner(K, q, now) <= least + 1),
    ):
        for amount in (t, -t):
            p.use(replaced_sum(s=f(a) - amount, t=f(b) + amount))
            p.use(p.at(by_sum(K, C), f, parted(amount)))
            for weights in (q, exchanged):
                p.use(scores_lower(q=weights, f=parted(amount)))
        p.idea(
            "Exchanging the two probabilities does not raise the risk of scores in the wrong order."
        )
        order = p.use(p.at(keeps_order(K, Psi), f, a, b), by=argmax)
        p.have(
            inner(K, exchanged, now) <= inner(K, q, now),
            by=[swap_difference(z=now), p.times(q(a) - q(b), order)],
        )
        p.idea("After a step towards the wrong label, that exchange gains d·t.")
        gap = p.use(parts(f, a, b, t))
        p.have(
            inner(K, exchanged, up) <= inner(K, q, up) - d * t,
            by=[
                swap_difference(z=up),
                p.times(q(a) - q(b), gap),
                p.times(eq(d, (q(a) - q(b)) * c), t),
            ],
        )
        p.idea(
            "But steps each way add little to either risk. So the present risk was not the least."
        )
        with p.proving(each(up(k) + down(k) <= 2 * now(k) + epsilon * t * (1 + now(k)))):
            p.show(by=bends(f, a, b, k, t))
        for weights in (q, exchanged):
            risk = inner(K, weights, now)
            bent = p.use(inner_bend(q=weights, v=up, g=down, z=now, s=epsilon * t))
            p.have(
                inner(K, weights, up) + inner(K, weights, down) <= 2 * risk + d * t / 4,
                by=[
                    bent,
                    p.times(epsilon * t, 1 + risk <= m),
                    p.times(eq(4 * epsilon * m, d), t),
                    small,
                ],
            )


mixed = lam([f, y], w * Psi(f, y) + Phi(f, y))
_both = [w >= 0, regular(K, Psi), regular(K, Phi)]


@lemma("multiclass.mixture-kinkless", given=_both, then=kinkless(K, mixed))
def mixture_kinkless(p: Proof) -> None:
    """A weighted sum of losses without kinks has none."""
    p.fix(epsilon)
    small = p.obtain(s, (s > 0) & eq(s * (1 + w), epsilon), witness=[epsilon / (1 + w)])
    one = p.obtain(first, p.at(kinkless(K, Psi), s))
    other = p.obtain(second, p.at(kinkless(K, Phi), s))
    p.take(minimum(first, second))
    with p.proving(bends_little(mixed, epsilon, minimum(first, second))):
        bends = p.use(one(f, a, b, y, t)), p.use(other(f, a, b, y, t))
        p.have((Psi(f, y) >= 0) & (Phi(f, y) >= 0), by=surrogate)
        p.have(mixed(f, y) >= 0, by=p.times(w, Psi(f, y)))
        p.have(s * t * w >= 0, by=[p.times(s, t), p.times(s * t, w)])
        rate = p.times(eq(s * (1 + w), epsilon), t * (1 + mixed(f, y)))
        p.show(by=[p.times(w, bends[0]), bends[1], rate, small, p.times(s * t * w, mixed(f, y))])


@lemma("multiclass.mixture-regular", given=_both, then=regular(K, mixed))
def mixture_regular(p: Proof) -> None:
    """A weighted sum of regular losses is regular."""
    p.use(mixture_kinkless())
    with p.proving(surrogate(K, unconstrained, mixed), fix=[f, y]):
        p.show(by=[surrogate, p.times(w, Psi(f, y))])
    with p.proving(keeps_order(K, mixed), fix=[f, a, b]):
        p.use(p.at(keeps_order(K, Phi), f, a, b))
        p.show(by=p.times(w, p.use(p.at(keeps_order(K, Psi), f, a, b))))
    with p.proving(equivariant(K, unconstrained, mixed), fix=[f, a, b]):
        for losses in (Psi, Phi):
            p.use(p.at(equivariant(K, unconstrained, losses), f, a, b))
        moved = swapped(f, a, b)
        with p.proving(each(eq(mixed(moved, k), swapped(mixed(f), a, b, k)))):
            p.show(by=p.times(w, eq(Psi(moved, k), Psi(f, exchange(a, b, k)))))


@lemma(
    "multiclass.mixture-parts-ties",
    given=[*_both, ((w > 0) & parts_ties(K, C, Psi)) | parts_ties(K, C, Phi)],
    then=parts_ties(K, C, mixed),
)
def mixture_parts_ties(p: Proof) -> None:
    """It parts ties if one of its terms does."""
    for losses, rate, case in (
        (Psi, w * c, (w > 0) & parts_ties(K, C, Psi)),
        (Phi, c, parts_ties(K, C, Phi)),
    ):
        with p.case(case):
            parts = p.obtain([c, delta], p.have(parts_ties(K, C, losses)))
            p.have(rate > 0, by=p.times(w, c))
            p.take(rate, delta)
            with p.proving(parts_at(mixed, rate, delta)):
                p.have(f(a) <= f(b), by=argmax)
                gap = p.use(parts(f, a, b, t))
                orders = [p.use(p.at(keeps_order(K, x), parted(t), a, b)) for x in (Psi, Phi)]
                p.show(by=p.times(w, gap if losses == Psi else orders[0]))
