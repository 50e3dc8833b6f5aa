"""Sums of cross-entropy, a pairwise loss and a penalty, whose parts have no convex kink.

Only scores of bounded loss matter, so the parts need no bound on their second derivative: convex
and differentiable is enough. The main result is `multiclass.gentle-mixture`.
"""

from theorems.analysis.notions import has_derivative, natural, nonincreasing
from theorems.analysis.sums import K, argmax, each, exchange, label, sum_below, sum_linear
from theorems.analysis.sums import sum_nonnegative, sum_swapped, sum_term, swapped, total, z
from theorems.definitions import loss
from theorems.multiclass.definitions import C, M, Psi, argmax_calibrated, equivariant, f, inner
from theorems.multiclass.definitions import loss_set, q, simplex, sum_to_zero, surrogate
from theorems.multiclass.definitions import unconstrained, v, ww, y
from theorems.multiclass.families.mixture import cross_entropy_regular
from theorems.multiclass.families.intervals import above_tangents, dg, first, high, low, near_line
from theorems.multiclass.families.intervals import second, slopes_rise, third, uniform_radius
from theorems.multiclass.families.notions import SOURCE, cross_entropy, difference, everywhere
from theorems.multiclass.families.notions import likelier_label, optimum, replaced_sum, separable, u
from theorems.multiclass.families.over_labels import classes, sum_others
from theorems.multiclass.families.pairwise import pairwise_gap
from theorems.multiclass.families.reduction import succeeds
from theorems.multiclass.families.regular import by_sum, kinkless, limited_symmetric, parted
from theorems.multiclass.families.regular import parts_at, parts_ties, two_labels
from theorems.multiclass.families.separable import OVA, separable_apart
from theorems.multiclass.families.separable_ties import short_step
from theorems.multiclass.geometry.exchange import swap_difference, swap_optimum, swap_simplex
from theorems.multiclass.geometry.projections import support_bounded
from theorems.multiclass.geometry.simplex import simplex_entry
from theorems.multiclass.surrogates.loss_sets import loss_set_member, loss_set_nonnegative
from theorems.multiclass.surrogates.loss_sets import loss_set_symmetric, scores_lower
from theorems.multiclass.surrogates.methods import without, ww_equivariant, ww_nonnegative
from theorems.symbols import a, b, c, d, delta, epsilon, g, h, k, m, phi, r, s, t, w
from verify.logic import Proof, Q, Term, all_of, between, claim, define, eq, exists, forall, if_else
from verify.logic import implies, lam, lemma, minimum, variables


def _bends(part: Term, rate: Term, reach: Term) -> Term:
    small = [part(w) <= M, abs(s) <= t, t <= reach]
    return forall([w, s, t], part(w + s) + part(w - s) <= 2 * part(w) + rate * t, where=small)


gentle = define(
    "gentle",
    [g],
    forall([M, epsilon], exists(delta, delta > 0, _bends(g, epsilon, delta)), where=epsilon > 0),
    "g has no convex kink, uniformly wherever it is at most M.",
    tex=r"#1 \text{ is gentle}",
)
_convex = above_tangents(g, dg, everywhere)
_smooth = forall(w, has_derivative(g, w, dg(w)))
_line = {"I": everywhere}


@lemma(
    "multiclass.slopes-settle",
    given=[loss(g), _convex, epsilon > 0],
    then=exists(high, forall(w, dg(w + 1) - dg(w - 1) <= epsilon, where=[w >= high, g(w) <= M])),
)
def slopes_settle(p: Proof) -> None:
    """Far to the right, a nonnegative convex function is either large or nearly flat."""
    above = p.have(_convex)

    def settled(start: Term) -> Term:
        return forall(w, dg(w + 1) - dg(w - 1) <= epsilon, where=[w >= start, g(w) <= M])

    with p.case(exists(a, dg(a) > 0)):
        p.obtain(a, dg(a) > 0)
        p.obtain(s, eq(s * dg(a), M + 1), witness=[(M + 1) / dg(a)])
        with p.proving(settled(a + s)):
            p.show(by=[above(w, a), p.times(dg(a), w - a - s), p.at(loss(g), a)])
        p.show(witness=[a + s])
    with p.case(~exists(a, dg(a) > 0)):
        p.obtain(s, (s >= 0) & eq(s * epsilon, g(0)), witness=[g(0) / epsilon], by=p.at(loss(g), 0))
        with p.proving(settled(s + 2)):
            p.have(dg(w + 1) <= 0)
            signs = p.times(dg(w - 1) + epsilon, w - 1), p.times(epsilon, w - 1 - s)
            p.show(by=[above(0, w - 1), p.at(loss(g), w - 1), *signs])
        p.show(witness=[s + 2])


_steady = lam([s, r], dg(s + r) - dg(s - r) <= epsilon)


@lemma(
    "multiclass.slopes-steady",
    given=[_convex, _smooth, epsilon > 0],
    then=exists(r, r > 0, forall(s, _steady(s, r), where=between(low, s, high))),
)
def slopes_steady(p: Proof) -> None:
    """The slope of a differentiable convex function is uniformly continuous on an interval."""
    above = p.have(_convex)
    locally = forall([s, r], _steady(s, r), where=[abs(s - w) <= delta, r > 0, r <= delta])
    with p.proving(forall(w, exists(delta, delta > 0, locally), where=between(low, w, high))):
        p.use(p.at(_smooth, w))
        line = p.obtain(delta, near_line(d=dg(w), epsilon=epsilon / 4))
        ends = w - 2 * delta, w + 2 * delta
        close = [line(delta, w + step * delta) for step in (-3, -2, 2, 3)]
        outer = above(w - 3 * delta, ends[0]), above(w + 3 * delta, ends[1])
        spread = dg(ends[1]) - dg(ends[0]) - epsilon
        p.have(delta * spread <= 0, by=[*close, *outer, delta > 0], only=True)
        p.have(spread <= 0, by=p.times(delta, spread))
        with p.proving(locally):
            p.use(slopes_rise(**_line, x1=ends[0], x2=s - r))
            p.use(slopes_rise(**_line, x1=s + r, x2=ends[1]))
        p.show(witness=[delta])
    p.use(uniform_radius(B=_steady))


@lemma("multiclass.convex-gentle", given=[loss(g), _convex, _smooth], then=gentle(g))
def convex_gentle(p: Proof) -> None:
    """A nonnegative, convex and differentiable function is gentle."""
    above = p.have(_convex)
    p.fix(M, epsilon)
    mirror, slope = lam(t, g(-t)), lam(t, -dg(-t))
    with p.proving(above_tangents(mirror, slope, everywhere)):
        p.show(by=above(-s, -w))
    right = p.obtain(high, slopes_settle())
    left = p.obtain(low, slopes_settle(g=mirror, dg=slope))
    middle = p.obtain(r, slopes_steady(L=-low))
    p.take(minimum(r, 1))
    with p.proving(_bends(g, epsilon, minimum(r, 1))):
        p.let(c, if_else(between(-low, w, high), r, 1))
        p.have(_steady(w, c), by=[right(w), left(-w), middle(w)])
        for end in (w + s, w - s):
            p.use(slopes_rise(**_line, x1=w - c, x2=end))
            p.use(slopes_rise(**_line, x1=end, x2=w + c))
        turn = dg(w + s) - dg(w - s)
        p.have(s * turn <= epsilon * t, by=[abs(turn) <= epsilon, abs(s) <= t], only=True)
        p.show(by=[above(w, w + s), above(w, w - s)])


_curved = (c >= 0) & forall([s, w], g(s) <= g(w) + dg(w) * (s - w) + c * (s - w) ** 2)


@lemma("multiclass.curved-gentle", given=_curved, then=gentle(g))
def curved_gentle(p: Proof) -> None:
    """So is a function that lies below a parabola of one width at each point."""
    below = p.have(_curved.args[1])
    p.fix(M, epsilon)
    p.obtain(r, short_step(M=2 * c))
    p.take(r)
    with p.proving(_bends(g, epsilon, r)):
        square = p.have(s * s <= r * t, by=[abs(s) <= t, t <= r], only=True)
        p.have(
            2 * c * s * s <= epsilon * t, by=[p.times(c, square), p.times(t, 2 * c * r <= epsilon)]
        )
        p.show(by=[below(w + s, w), below(w - s, w)])


def _summed(points: Term) -> Term:
    return sum_others(lam(k, g(points(k))))


_opposite = each(eq(v(k) + f(k), 2 * z(k)) & (abs(v(k) - z(k)) <= t))


@lemma(
    "multiclass.others-bend",
    given=[
        natural(K),
        loss(g),
        _bends(g, epsilon, delta),
        _opposite,
        _summed(z) <= M,
        all_of(epsilon > 0, t >= 0, t <= delta),
    ],
    then=_summed(v) + _summed(f) <= 2 * _summed(z) + epsilon * t * K,
)
def others_bend(p: Proof) -> None:
    """The second differences of the terms of a bounded sum add up."""
    bends = p.have(_bends(g, epsilon, delta))
    up, down, now = (without(lam(k, g(points(k))), y) for points in (v, f, z))
    both = lam(k, up(k) + down(k))
    p.have(each(now(k) >= 0))
    with p.proving(each(both(k) <= 2 * now(k) + 0 * now(k) + epsilon * t)):
        p.use(sum_term(g=now, a=k))
        p.show(by=[bends(z(k), v(k) - z(k), t), p.times(epsilon, t)])
    p.use(sum_below(z=both, g=now, h=now, a=2, b=0, c=epsilon * t))
    p.use(sum_linear(z=both, g=up, h=down, a=1, b=1, c=0))


def _loss_bends(losses: Term, rate: Term, reach: Term) -> Term:
    small = [*two_labels, label(K, y), between(0, t, reach), losses(f, y) <= M]
    bend = losses(parted(t), y) + losses(parted(-t), y) <= 2 * losses(f, y) + rate * t
    return forall([f, a, b, y, t], bend, where=small)


def _gentle_loss(losses: Term) -> Term:
    small = exists(delta, delta > 0, _loss_bends(losses, epsilon, delta))
    return forall([M, epsilon], small, where=epsilon > 0)


@lemma(
    "multiclass.gentle-calibrated",
    given=[
        surrogate(K, C, Psi),
        equivariant(K, C, Psi),
        by_sum(K, C),
        _gentle_loss(Psi),
        parts_ties(K, C, Psi),
    ],
    then=argmax_calibrated(K, C, Psi),
)
def gentle_calibrated(p: Proof) -> None:
    """Moving a little score to a wrong top label leaves much to gain by an exchange, and moving it
    back gains as much to first order. So the scores themselves were not best.
    """
    smooth = p.have(_gentle_loss(Psi))
    p.fix(q, b)
    p.obtain(a, likelier_label())
    least, losses = optimum(C, Psi), loss_set(K, C, Psi)
    p.use(swap_optimum(S=losses), by=loss_set_symmetric())
    p.use(swap_simplex())
    p.idea("Scores that are nearly best have bounded losses, so one step size t serves them all.")
    bounded = p.obtain(M, support_bounded(S=losses, c=least + 1), by=loss_set_nonnegative())
    parts = p.obtain([c, first], p.have(parts_ties(K, C, Psi)))
    p.let(d, (q(a) - q(b)) * c)
    p.have(d > 0, by=p.times(q(a) - q(b), c))
    bends = p.obtain(second, smooth(M, d / 2))
    p.let(t, minimum(first, second))
    p.let(r, d * t)
    p.have(r > 0, by=p.times(d, t))
    p.take(minimum(r / 4, 1))
    now, up, down = Psi(f), Psi(parted(t)), Psi(parted(-t))
    costly = inner(K, q, now) >= least + minimum(r / 4, 1)
    with (
        p.proving(forall(f, costly, where=[C(f), argmax(K, f, b)])),
        p.case(inner(K, q, now) <= least + 1),
    ):
        for amount, weights in ((t, swapped(q, a, b)), (-t, q)):
            p.use(replaced_sum(s=f(a) - amount, t=f(b) + amount))
            p.use(p.at(by_sum(K, C), f, parted(amount)))
            p.use(scores_lower(q=weights, f=parted(amount)))
        p.idea("A step towards the wrong label widens the gap, and an exchange would then gain r.")
        gap = p.use(parts(f, a, b, t))
        rate = p.times(eq(d, (q(a) - q(b)) * c), t)
        p.have(
            inner(K, q, up) >= least + r,
            by=[swap_difference(z=up), p.times(q(a) - q(b), gap), rate],
        )
        p.use(loss_set_member(z=now))
        p.idea(
            "The steps each way cost at most r/2 more than twice the present risk. So that is not"
            " the least."
        )
        weighted = [lam(k, q(k) * x(k)) for x in (up, down, now)]
        both = lam(k, weighted[0](k) + weighted[1](k))
        with p.proving(each(both(k) <= 2 * weighted[2](k) + r / 2 * q(k) + 0)):
            p.use(simplex_entry(a=k))
            bend = up(k) + down(k) <= 2 * now(k) + r / 2
            p.have(implies(q(k) > 0, bend), by=[bounded(now, k), bends(f, a, b, k, t)])
            p.show(by=p.times(q(k), bend))
        p.use(sum_below(z=both, g=weighted[2], h=q, a=2, b=r / 2, c=0))
        p.use(sum_linear(z=both, g=weighted[0], h=weighted[1], a=1, b=1, c=0))
        p.show(by=[inner, p.times(r, p.have(eq(total(K, q), 1), by=simplex))])


_CE, _WW = cross_entropy(K), ww(K, phi)
(weight,) = variables("omega")
_mixture = lam([f, y], weight * _CE(f, y) + OVA(f, y) + _WW(f, y))
_signs = [weight >= 0, loss(u), loss(h), loss(phi)]
_gentle_parts = [gentle(u), gentle(h), gentle(phi)]


@lemma(
    "multiclass.mixture-terms",
    given=[*classes, *_signs, label(K, y)],
    then=all_of(
        weight * _CE(f, y) >= 0, _CE(f, y) >= 0, sum_others(lam(k, h(f(k)))) >= 0, _WW(f, y) >= 0
    ),
)
def mixture_terms(p: Proof) -> None:
    """Each term of the mixture is nonnegative."""
    p.use(cross_entropy_regular(C=unconstrained))
    p.use(ww_nonnegative())
    p.use(sum_nonnegative(g=without(lam(k, h(f(k))), y)))
    p.show(by=[surrogate, p.times(weight, _CE(f, y))])


@lemma(
    "multiclass.mixture-gentle",
    given=[*classes, *_signs, *_gentle_parts],
    then=_gentle_loss(_mixture),
)
def mixture_gentle(p: Proof) -> None:
    """A mixture of gentle parts has no kink where it is bounded."""
    p.fix(M, epsilon)
    p.use(cross_entropy_regular(C=unconstrained))
    scale = weight + M + 1 + 3 * K
    p.obtain(m, short_step(M=scale))
    p.idea("Each part bends little over a short step. Take the shortest of these steps.")
    reaches = first, second, third
    own, _, _ = (
        p.obtain(reach, p.at(gentle(part), M, m))
        for part, reach in zip((u, h, phi), reaches, strict=True)
    )
    entropy = p.obtain(delta, p.at(kinkless(K, _CE), m))
    p.let(r, minimum(delta, first, second, third / 2))
    p.take(r)
    with p.proving(_loss_bends(_mixture, epsilon, r)):
        p.idea(
            "Add up the bends of the own score, the other scores, the margins and the cross-"
            " entropy."
        )
        p.use(mixture_terms())
        up, down = parted(t), parted(-t)
        p.have(eq(OVA(f, y), u(f(y)) + sum_others(lam(k, h(f(k))))) & (u(f(y)) >= 0), by=separable)
        p.have(u(up(y)) + u(down(y)) <= 2 * u(f(y)) + m * t, by=own(f(y), up(y) - f(y), t))
        p.use(others_bend(g=h, epsilon=m, delta=second, v=up, f=down, z=f))
        margins = {name: lam(k, x(y) - x(k)) for name, x in (("v", up), ("f", down), ("z", f))}
        p.use(others_bend(g=phi, epsilon=m, delta=third, t=2 * t, **margins), by=ww)
        bend = p.use(entropy(f, a, b, y, t))
        p.have(m * t >= 0, by=p.times(m, t))
        p.show(
            by=[
                separable,
                ww,
                p.times(weight, bend),
                p.times(m * t, weight * _CE(f, y) <= M),
                p.times(t, scale * m <= epsilon),
            ]
        )


_steep = (weight > 0) | ((d < 0) & has_derivative(phi, 0, d))
_ordered = [nonincreasing(difference), nonincreasing(phi)]


@lemma(
    "multiclass.mixture-parts",
    given=[*classes, weight >= 0, *_ordered, _steep],
    then=parts_ties(K, C, _mixture),
)
def mixture_parts(p: Proof) -> None:
    """It parts ties if the cross-entropy is present, or φ falls at 0."""

    def falls(rate: Term, reach: Term) -> Term:
        return forall(t, weight * t + phi(0) - phi(t) >= rate * t, where=between(0, t, reach))

    with p.proving(exists([c, delta], c > 0, delta > 0, falls(c, delta))):
        with p.case(weight > 0):
            with p.proving(falls(weight, Q(1))):
                p.show(by=p.at(nonincreasing(phi), 0, t))
            p.show(witness=[weight, 1])
        with p.case(_steep.args[1]):
            line = p.obtain(r, near_line(g=phi, w=0, epsilon=-d / 2))
            with p.proving(falls(-d / 2, r)):
                p.show(by=[line(t, t), p.times(weight, t)])
            p.show(witness=[-d / 2, r])
    drop = p.obtain([c, delta], all_of(c > 0, delta > 0, falls(c, delta)))
    p.take(c, delta)
    with p.proving(parts_at(_mixture, c, delta)):
        moved = parted(t)
        p.have(moved(b) - moved(a) >= t, by=argmax)
        p.use(pairwise_gap(f=moved))
        p.use(p.at(nonincreasing(phi), t, moved(b) - moved(a)))
        p.use(p.at(nonincreasing(difference), moved(a), moved(b)))
        lead = p.have(_CE(moved, a) - _CE(moved, b) >= t, by=cross_entropy)
        apart = [separable_apart(f=moved, y=at) for at in (a, b)]
        p.show(by=[*apart, drop(t), p.times(weight, lead)])


@claim(
    "multiclass.gentle-mixture",
    given=[*classes, by_sum(K, C), *_signs, _steep, *_ordered, *_gentle_parts],
    then=succeeds(C, _mixture),
    source=SOURCE,
)
def gentle_mixture(p: Proof) -> None:
    """A sum of cross-entropy, a one-versus-all loss and a pairwise loss is calibrated if its parts
    are gentle, neither φ nor u − h rises, and the cross-entropy is present or φ′(0) < 0.
    """
    with p.proving(surrogate(K, C, _mixture), fix=[f, y]):
        p.use(mixture_terms())
        p.show(by=separable)
    p.use(cross_entropy_regular(C=unconstrained))
    p.use(ww_equivariant())
    with p.proving(equivariant(K, unconstrained, _mixture), fix=[f, a, b]):
        for losses in (_CE, _WW):
            p.use(p.at(equivariant(K, unconstrained, losses), f, a, b))
        moved = swapped(f, a, b)
        with p.proving(each(eq(_mixture(moved, k), swapped(_mixture(f), a, b, k))), fix=[y]):
            image = exchange(a, b, y)
            p.have(label(K, image))
            p.use(sum_swapped(g=lam(k, h(f(k))), h=lam(k, h(moved(k)))))
            apart = separable_apart(f=moved), separable_apart(y=image)
            p.show(by=[*apart, p.times(weight, eq(_CE(moved, y), _CE(f, image)))])
    p.use(limited_symmetric(Psi=_mixture))
    p.use(mixture_gentle())
    p.use(mixture_parts())
    p.use(gentle_calibrated(Psi=_mixture))


@lemma("multiclass.limited-scores", then=by_sum(K, unconstrained) & by_sum(K, sum_to_zero(K)))
def limited_scores(p: Proof) -> None:
    """Free scores, and those that add up to 0, are limited by their sum alone."""
    p.show(by=by_sum)
