"""Two scores in the wrong order can be improved, by an amount that is uniform on an interval.

`multiclass.wrong-order` asks of the two parts of a one-versus-all loss only a derivative, where
the scores may tie, and that they be convex or that their difference never rise.
"""

from theorems.analysis.derivatives import derivative_linear
from theorems.analysis.notions import has_derivative
from theorems.analysis.sums import K, each, label, total
from theorems.multiclass.definitions import C, f, q, simplex, surrogate
from theorems.multiclass.families.notions import difference, optimum, replaced, u
from theorems.multiclass.families.separable import OVA, alpha, beta, cost, risk, separable_move
from theorems.multiclass.geometry.simplex import simplex_entry
from theorems.symbols import a, b, delta, h, k, r, s, t, w
from verify.logic import Proof, Term, all_of, between, define, eq, exists, forall, iff, implies, lam
from verify.logic import lemma, maximum, ne

from theorems.multiclass.families.intervals import B, dh, du, high, low, sigma, span, step, x1, x2
from theorems.multiclass.families.intervals import open_interval, above_tangents, never_rises
from theorems.multiclass.families.intervals import in_interval, uniform_radius, steps_grow
from theorems.multiclass.families.intervals import steepens_within, around_each, locally
from theorems.multiclass.families.near_ties import in_order, near_tie

_members = forall([f, k], span(f(k)), where=[C(f), label(K, k)])
_closed = forall(
    [f, a, s, b, t],
    C(replaced(f, a, s, b, t)),
    where=[C(f), label(K, a), label(K, b), ne(a, b), span(s), span(t), eq(s + t, f(a) + f(b))],
)
movable = define(
    "movable_scores",
    [K, C, span],
    all_of(open_interval(span), _members, _closed),
    "The scores in C lie in the open interval I, and any two may be replaced by others in I with"
    " the same sum.",
    tex=r"#2 \text{ is closed under transfers in } {#3}^{#1}",
)
confined = define(
    "confined_scores",
    [K, C, span, sigma],
    forall(f, iff(C(f), each(span(f(k))) & eq(total(K, f), sigma))),
    "C holds just the scores in I that add up to σ.",
    tex=r"#2 = \{ f \in {#3}^{#1} : \sum f = #4 \}",
)


def well_shaped(within: Term = span) -> Term:
    """u − h never rises, or both parts are convex."""
    convex = above_tangents(u, du, within) & above_tangents(h, dh, within)
    return never_rises(difference, within) | convex


def breaks_ties(*where: Term) -> Term:
    """At these scores w, both parts have a derivative and u − h falls."""
    smooth = all_of(du(w) < dh(w), has_derivative(u, w, du(w)), has_derivative(h, w, dh(w)))
    return forall(w, smooth, where=where)


@lemma(
    "multiclass.transfer-within",
    given=[movable(K, C, span), C(f), label(K, a), label(K, b), ne(a, b)],
    then=all_of(
        open_interval(span),
        span(f(a)),
        span(f(b)),
        implies(span(f(a) + t) & span(f(b) - t), C(replaced(f, a, f(a) + t, b, f(b) - t))),
    ),
)
def transfer_within(p: Proof) -> None:
    """What it means for two scores that they are movable."""
    parts = open_interval(span), _members, _closed
    interval, members, closed = (
        p.have(x, by=[movable, movable(K, C, span)], only=True) for x in parts
    )
    known = [C(f), label(K, a), label(K, b), ne(a, b)]
    moved = closed(f, a, f(a) + t, b, f(b) - t)
    p.show(by=[interval, members(f, a), members(f, b), moved, *known], only=True)


@lemma(
    "multiclass.costs-steepen",
    given=[steepens_within(u), steepens_within(h), between(0, alpha, 1)],
    then=steepens_within(cost(alpha)),
)
def costs_steepen(p: Proof) -> None:
    """The term of a label is convex if both parts are."""
    p.fix(x1, x2, t)
    own, other = (p.use(p.at(steepens_within(part), x1, x2, t)) for part in (u, h))
    p.show(
        by=[own, other, between(0, alpha, 1), p.times(alpha, own), p.times(1 - alpha, other)],
        only=True,
    )


@lemma(
    "multiclass.costs-shaped",
    given=[open_interval(span), well_shaped(), beta >= 0, beta < alpha, alpha <= 1],
    then=in_order(cost(alpha), cost(beta), span),
)
def costs_shaped(p: Proof) -> None:
    """The terms of a likelier and a less likely label inherit the shape of the parts."""
    falling, convex = well_shaped().args
    with p.case(falling):
        with p.proving(never_rises(lam(t, cost(alpha, t) - cost(beta, t)))) as falls:
            p.show(by=p.times(alpha - beta, p.use(p.at(falling, s, t))))
        p.show(by=[in_order, falls], only=True)
    with p.case(convex):
        for part, slope in ((u, du), (h, dh)):
            p.use(steps_grow(g=part, dg=slope))
        p.show(by=[in_order, *(p.use(costs_steepen(alpha=x)) for x in (alpha, beta))], only=True)


def costs_more(amount: Term, *conditions: Term) -> Term:
    """Scores in C with f(a) ≤ f(b) that meet the conditions miss the optimum by this amount."""
    return forall(f, risk >= optimum(C, OVA) + amount, where=[C(f), f(a) <= f(b), *conditions])


@lemma(
    "multiclass.wrong-order",
    given=[
        simplex(K, q),
        label(K, a),
        label(K, b),
        q(b) < q(a),
        movable(K, C, span),
        surrogate(K, C, OVA),
        well_shaped(),
        all_of(span(low), span(high), low <= high),
        breaks_ties(between(low, w, high)),
    ],
    then=exists(delta, delta > 0, costs_more(delta, f(a) <= high, f(b) >= low)),
)
def wrong_order(p: Proof) -> None:
    """Two scores in the wrong order cost a fixed amount, if a point of [L, T] lies between them."""
    smooth = p.have(breaks_ties(between(low, w, high)))
    p.have(open_interval(span), by=[movable, movable(K, C, span)], only=True)
    p.use(simplex_entry())
    p.use(simplex_entry(a=b))
    p.use(costs_shaped(alpha=q(a), beta=q(b)))
    costly = lam([s, r], costs_more(r, f(a) <= s, s <= f(b)))
    p.idea(
        "At each point of [L, T] the two terms have different slopes, so nearby a transfer of"
        " score gains."
    )
    with p.proving(lam(B, around_each)(costly)):
        p.use(in_interval(s=low, t=high))
        falls = p.have(du(w) < dh(w), by=smooth(w))
        slopes = [odds * du(w) + (1 - odds) * dh(w) for odds in (q(a), q(b))]
        p.have(slopes[0] < slopes[1], by=p.times(q(a) - q(b), falls))
        for odds, slope in zip((q(a), q(b)), slopes, strict=True):
            parts = {"g": u, "t": w, "r": du(w), "m": dh(w)}
            p.use(
                derivative_linear(**parts, F=cost(odds), a=odds, b=1 - odds, d=slope), by=smooth(w)
            )
        better = p.obtain(delta, near_tie(g=cost(q(a)), h=cost(q(b)), a=slopes[0], b=slopes[1]))
        p.take(delta)
        with p.proving(lam(B, locally)(costly)), p.proving(costly(s, r)):
            p.use(transfer_within(t=0))
            p.obtain(step, p.at(better.formula.args[-1], f(a), f(b)))
            p.use(transfer_within(t=step))
            p.use(separable_move(s=f(a) + step, t=f(b) - step))
    p.idea("The interval is compact, so one gain serves all its points.")
    uniform = p.obtain(r, uniform_radius(B=costly))
    p.take(r)
    with p.proving(costs_more(r, f(a) <= high, f(b) >= low)):
        p.use(uniform(maximum(f(a), low), f))
