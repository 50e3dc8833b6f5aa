"""When one-versus-all losses are calibrated, with free scores or with scores that add up to 0."""

from theorems.analysis.notions import A, convex
from theorems.analysis.sums import K, argmax, argmin, argmin_exists, each, label, sum_above
from theorems.definitions import loss
from theorems.multiclass.definitions import C, M, argmax_calibrated, f, q, simplex, sum_to_zero
from theorems.multiclass.definitions import surrogate, unconstrained
from theorems.multiclass.families.notions import SOURCE, likelier_label, optimum, replaced
from theorems.multiclass.families.notions import replaced_sum, top_nonnegative, u
from theorems.multiclass.families.separable import OVA, cost, cost_between, cost_increments
from theorems.multiclass.families.separable import cost_sign, gain, parts_break_ties, risk
from theorems.multiclass.families.separable import separable_move, separable_nonnegative
from theorems.multiclass.families.separable import separable_pair, tie_step
from theorems.multiclass.geometry.simplex import simplex_entry
from theorems.symbols import HALF, a, b, c, d, delta, eta, h, j, k, s, t, w
from verify.logic import Proof, Term, all_of, any_of, claim, exists, forall, lemma, minimum
from verify.logic import variables

low, high = variables("L T")
_convex_parts = [loss(u), loss(h), convex(u), convex(h)]
_kept_sum = forall([f, t], C(replaced(f, a, f(a) + t, b, f(b) - t)), where=C(f))


def costly(scores: Term, amount: Term, *conditions: Term) -> Term:
    wrong = [scores(f), argmax(K, f, b), *conditions]
    return forall(f, risk >= optimum(scores, OVA) + amount, where=wrong)


@lemma(
    "multiclass.convex-tie",
    given=[
        *_convex_parts,
        *parts_break_ties,
        simplex(K, q),
        label(K, a),
        label(K, b),
        q(b) < q(a),
        surrogate(K, C, OVA),
        _kept_sum,
    ],
    then=exists(delta, delta > 0, costly(C, delta, A(f(b)))),
)
def convex_tie(p: Proof) -> None:
    """With convex parts, a wrong top score in A costs as much as a tie there would."""
    kept = p.have(_kept_sum)
    p.use(simplex_entry())
    p.use(simplex_entry(a=b))
    p.let(M, abs(optimum(C, OVA)) + 1)
    step = p.obtain([t, gain], tie_step(alpha=q(a), beta=q(b), m=1))
    p.take(minimum(gain, 1))
    with p.proving(costly(C, minimum(gain, 1), A(f(b)))), p.case(risk <= M):
        p.use(separable_pair())
        p.use(cost_sign(w=q(a), t=f(a)))
        p.use(cost_increments(alpha=q(a), s=f(a), w=f(b)), by=argmax)
        p.use(separable_move(s=f(a) + t, t=f(b) - t), by=kept(f, t))
        p.show(by=step(f(b)))


_too_high = all_of(*(cost(odds, high - s) + c <= cost(odds, high) for odds in (0, HALF)))
_too_low = all_of(*(cost(odds, low + s) + c <= cost(odds, low) for odds in (eta, 1)))


@claim(
    "multiclass.one-versus-all",
    given=[
        *_convex_parts,
        *parts_break_ties,
        s > 0,
        c > 0,
        K * eta <= 1,
        forall(w, any_of(A(w), (w >= high) & _too_high, (w <= low) & _too_low)),
    ],
    then=argmax_calibrated(K, unconstrained, OVA),
    source=SOURCE,
)
def one_versus_all(p: Proof) -> None:
    """A one-versus-all loss with convex parts is calibrated if, on a set A, neither part has a
    kink and u − h falls. A may leave out the scores above T, if T is too high for every
    probability up to ½, and those below L, if L is too low for every probability from 1/K on.
    """
    covered = p.have(forall(w, any_of(A(w), (w >= high) & _too_high, (w <= low) & _too_low)))
    p.fix(q, b)
    p.obtain(a, likelier_label())
    p.use(separable_nonnegative(C=unconstrained))
    tie = p.obtain(delta, convex_tie(C=unconstrained))
    p.take(minimum(delta, c))
    with p.proving(costly(unconstrained, minimum(delta, c))):
        with p.case((f(b) >= high) & _too_high):
            p.use(cost_between(m=0, r=HALF, w=q(b), s=high, t=high - s))
            p.use(cost_increments(alpha=q(b), s=high - s, w=f(b) - s, t=s))
            p.use(separable_move(C=unconstrained, s=f(a), t=f(b) - s))
        with p.case((f(b) <= low) & _too_low):
            p.have(eta <= q(a), by=p.times(K, eta <= q(a)))
            p.use(cost_between(m=eta, r=1, w=q(a), s=low, t=low + s))
            p.use(cost_increments(alpha=q(a), s=f(a), w=low, t=s), by=argmax)
            p.use(separable_move(C=unconstrained, s=f(a) + s, t=f(b)))
        p.show(by=[covered(f(b)), tie])


_outruns = all_of(
    *((part(s) - part(0) <= d) & (part(high) - part(high - s) >= d + c) for part in (u, h))
)
_covered = forall(w, A(w) | ((w >= high) & _outruns), where=w >= 0)


@claim(
    "multiclass.sum-to-zero",
    given=[*_convex_parts, *parts_break_ties, s > 0, c > 0, high > 0, _covered],
    then=argmax_calibrated(K, sum_to_zero(K), OVA),
    source=SOURCE,
)
def zero_sum(p: Proof) -> None:
    """For scores that add up to 0, only the nonnegative ones need be in A. Those above T may be
    left out, if both parts rise faster at T than either does at 0. With u = 0 this is the family
    of Lee, Lin and Wahba.
    """
    covered, centred = p.have(_covered), sum_to_zero(K)
    p.fix(q, b)
    p.obtain(a, likelier_label())
    p.use(separable_nonnegative(C=centred))
    with p.proving(
        forall([f, t], centred(replaced(f, a, f(a) + t, b, f(b) - t)), where=centred(f))
    ):
        p.use(replaced_sum(s=f(a) + t, t=f(b) - t))
    p.idea("Within A, a wrong order of two scores costs a fixed amount.")
    tie = p.obtain(delta, convex_tie(C=centred))
    p.take(minimum(delta, c))
    with p.proving(costly(centred, minimum(delta, c))):
        p.use(top_nonnegative())
        with p.case((f(b) >= high) & _outruns):
            p.idea(
                "A top score beyond T is too high: moving a step of it to the least score gains"
                " at least c."
            )
            p.obtain(j, argmin_exists(z=f))
            p.have(label(K, j) & each(f(j) <= f(k)), by=argmin)
            p.use(sum_above(z=f, g=f, h=f, a=0, b=0, c=f(j)))
            p.have(f(j) <= 0, by=p.times(K, f(j)))
            p.use(simplex_entry(a=j))
            p.use(cost_between(m=0, r=1, w=q(b), s=high, t=high - s, c=d + c))
            p.use(cost_between(m=0, r=1, w=q(j), s=0, t=s, c=-d))
            p.use(cost_increments(alpha=q(b), s=high - s, w=f(b) - s, t=s))
            p.use(cost_increments(alpha=q(j), s=f(j), w=0, t=s))
            p.use(replaced_sum(a=j, s=f(j) + s, t=f(b) - s))
            p.use(separable_move(C=centred, a=j, s=f(j) + s, t=f(b) - s))
        p.show(by=[covered(f(b)), tie])
