"""Conditions for one-versus-all losses that ask for no convexity and no smoothness."""

from theorems.analysis.notions import natural, nondecreasing
from theorems.analysis.sums import K, argmax, each, greatest_among, label, small_labels
from theorems.analysis.sums import small_naturals, sum_linear, sum_monotone, sum_pair, sum_single
from theorems.analysis.sums import sum_term, total
from theorems.calibration.optimal_risk import h_greatest, h_minus_lower
from theorems.definitions import H, H_minus, calibrated, conditional_risk, loss
from theorems.losses.named import squared
from theorems.multiclass.definitions import argmax_calibrated, f, inner, least_risk, loss_set, q
from theorems.multiclass.definitions import simplex, sum_to_zero, unconstrained
from theorems.multiclass.families.convex import costly
from theorems.multiclass.families.notions import SOURCE, likelier_label, optimum, separable, share
from theorems.multiclass.families.notions import top_nonnegative, u
from theorems.multiclass.families.separable import OVA, alpha, beta, cost, separable_move
from theorems.multiclass.families.separable import separable_nonnegative, separable_risk
from theorems.multiclass.geometry.simplex import likeliest_exists, simplex_entry, simplex_size
from theorems.multiclass.geometry.simplex import simplex_small
from theorems.multiclass.surrogates.loss_sets import scores_lower
from theorems.symbols import a, b, c, epsilon, eta, h, j, k, m, phi, s, t, w
from verify.logic import Proof, between, claim, eq, exists, forall, if_else, lam, lemma, ne
from verify.trusted.kernel.terms import as_term, substitute

_threshold = forall(
    [alpha, beta],
    exists(
        [m, s, t, c],
        c > 0,
        forall(w, cost(alpha, w) >= cost(alpha, s) + c, where=w <= m),
        forall(w, cost(beta, w) >= cost(beta, t) + c, where=w >= m),
    ),
    where=[beta >= 0, beta < alpha, alpha + beta <= 1],
)


@claim(
    "multiclass.one-versus-all-link",
    given=[loss(u), loss(h), _threshold],
    then=argmax_calibrated(K, unconstrained, OVA),
    source=SOURCE,
)
def link(p: Proof) -> None:
    """A one-versus-all loss, convex or not, is calibrated if the good scores for any two
    probabilities lie on the two sides of a threshold, as they do when scores estimate
    probabilities through an increasing link. Least squares meets the condition, as the next claim
    shows.
    """
    threshold = p.have(_threshold)
    p.fix(q, b)
    p.obtain(a, likelier_label())
    p.use(separable_nonnegative(C=unconstrained))
    sides = p.obtain([m, s, t, c], threshold(q(a), q(b)))
    p.take(c)
    with p.proving(costly(unconstrained, c)):
        p.have(f(a) <= f(b), by=argmax)
        p.use(separable_move(C=unconstrained, t=f(b)))
        p.use(separable_move(C=unconstrained, s=f(a)))
        p.show(by=sides)


_squares = {u: squared, h: lam(t, squared(-t))}


@claim(
    "multiclass.one-versus-all-squares",
    then=substitute(link.conclusion, _squares),
    source=SOURCE,
)
def least_squares(p: Proof) -> None:
    """One-versus-all least squares is calibrated: its best score for a probability α is 2α − 1."""
    with p.proving(substitute(_threshold, _squares)):
        middle, gap = alpha + beta - 1, (alpha - beta) ** 2
        sides = []
        for weight, side in ((alpha, w <= middle), (beta, w >= middle)):
            excess = substitute(cost(weight, w) >= cost(weight, 2 * weight - 1) + gap, _squares)
            with p.proving(forall(w, excess, where=side)) as costs_more:
                product = p.times(w - middle, w + middle - 2 * (2 * weight - 1))
                p.show(by=[product, side, beta < alpha], only=True)
            sides.append(costs_more)
        positive = p.have(gap > 0, by=beta < alpha, only=True)
        p.show(by=[*sides, positive], witness=[middle, 2 * alpha - 1, 2 * beta - 1, gap], only=True)
    p.use(link(u=_squares[u], h=_squares[h]))


_mirrored = lam(t, phi(-t))
_TWO = separable(2, phi, _mirrored)


@lemma(
    "multiclass.right-sign-gains",
    given=[loss(phi), calibrated(phi), between(0, eta, 1), 2 * eta > 1],
    then=exists(
        [s, c],
        c > 0,
        forall(w, conditional_risk(phi, eta, w) >= conditional_risk(phi, eta, s) + c, where=w <= 0),
    ),
)
def right_sign_gains(p: Proof) -> None:
    """Under a calibrated loss, one score beats all those of the wrong sign by a fixed amount."""
    binary = conditional_risk(phi, eta)
    p.use(p.at(calibrated(phi), eta))
    p.let(m, (H(phi, eta) + H_minus(phi, eta)) / 2)
    p.obtain(s, binary(s) < m, by=h_greatest(b=m))
    p.take(s, H_minus(phi, eta) - m)
    with p.proving(forall(w, binary(w) >= binary(s) + (H_minus(phi, eta) - m), where=w <= 0)):
        p.use(h_minus_lower(alpha=w), by=p.times(w, 2 * eta - 1))


@claim(
    "multiclass.one-versus-all-two",
    given=[loss(phi), calibrated(phi)],
    then=argmax_calibrated(2, unconstrained, _TWO),
    source=SOURCE,
)
def two_margins(p: Proof) -> None:
    """With two classes, one-versus-all is calibrated for every calibrated margin loss."""
    parts = {"K": as_term(2), "C": unconstrained, "u": phi, "h": _mirrored}
    p.fix(q, b)
    p.obtain(a, likelier_label(K=2))
    mass = p.have(eq(q(a) + q(b), 1), by=[simplex_small, small_labels(k=a), small_labels(k=b)])
    p.use(separable_nonnegative(**parts))
    gains = p.obtain([s, c], right_sign_gains(eta=q(a)))
    p.take(c)
    least = least_risk(2, loss_set(2, unconstrained, _TWO), q)
    with p.proving(
        forall(f, inner(2, q, _TWO(f)) >= least + c, where=[unconstrained(f), argmax(2, f, b)])
    ):
        p.have(f(a) <= f(b), by=argmax)
        with p.case(f(a) <= 0):
            p.use(separable_move(**parts, t=f(b)))
            p.show(by=gains(f(a)))
        p.use(separable_move(**parts, s=f(a), t=-s))
        p.have(eq(_mirrored(-f(b)), phi(f(b))) & eq(_mirrored(-s), phi(s)))
        scaled = [p.times(mass, phi(value)) for value in (s, -s, f(b), -f(b))]
        p.show(
            by=[
                gains(-f(b)),
                *scaled,
                p.times(q(a), eq(_mirrored(-f(b)), phi(f(b)))),
                p.times(q(b), eq(_mirrored(-s), phi(s))),
            ]
        )


_nothing = lam(t, 0)
_LLW, _centred = separable(K, _nothing, h), sum_to_zero(K)
_others = lam(k, h(f(k)))
_vanishes = forall(epsilon, exists(t, h(t) < epsilon), where=epsilon > 0)
_saturating = [loss(h), nondecreasing(h), forall(t, h(t) <= c), _vanishes]


@lemma(
    "multiclass.saturating-optimum",
    given=[*_saturating, simplex(K, q), label(K, a)],
    then=optimum(_centred, _LLW) <= (1 - q(a)) * c,
)
def saturating_optimum(p: Proof) -> None:
    """All scores but one may be as low as one likes."""
    p.use(simplex_entry())
    p.use(simplex_size())
    p.by_contradiction()
    p.idea(
        "Put all other scores so low that h is below ε there. The one high score costs at most c."
    )
    p.obtain(
        epsilon,
        eq(2 * epsilon * K, optimum(_centred, _LLW) - (1 - q(a)) * c),
        witness=[(optimum(_centred, _LLW) - (1 - q(a)) * c) / (2 * K)],
    )
    p.have(epsilon > 0, by=p.times(epsilon, K))
    p.obtain(t, p.have(_vanishes)(epsilon))
    lead = lam(k, if_else(eq(k, a), -t * (K - 1), t))
    p.use(sum_single(g=lead, c=t))
    p.use(separable_nonnegative(C=_centred, u=_nothing))
    p.use(scores_lower(C=_centred, Psi=_LLW, f=lead))
    p.use(separable_risk(u=_nothing, f=lead))
    costs = lam(k, share(_nothing, h, q(k), lead(k)))
    bound = lam(k, if_else(eq(k, a), (1 - q(a)) * c, epsilon))
    with p.proving(each(costs(k) <= bound(k))):
        p.use(simplex_entry(a=k))
        p.show(
            by=[
                p.times(1 - q(k), h(lead(k)) <= c),
                p.times(q(k), h(lead(k))),
                p.times(eq(q(k), q(a)), c),
            ]
        )
    p.use(sum_monotone(g=costs, h=bound))
    p.use(sum_single(g=bound, c=epsilon))
    p.show(by=p.times(epsilon, K))


@lemma(
    "multiclass.runner-up",
    given=[natural(K), K >= 2, sum_to_zero(K, f), argmax(K, f, b)],
    then=exists(j, label(K, j), ne(j, b), f(j) >= -f(b)),
)
def runner_up(p: Proof) -> None:
    """Of scores that add up to 0, the second greatest is at least minus the greatest."""
    p.use(top_nonnegative())
    p.have(label(K, b), by=argmax)
    p.obtain(
        j, greatest_among(A=lam(k, ne(k, b)), z=f, b=if_else(eq(b, 0), 1, 0)), by=small_naturals
    )
    bound = lam(k, if_else(eq(k, b), f(b), f(j)))
    p.use(sum_monotone(g=f, h=bound))
    p.use(sum_single(g=bound, a=b, c=f(j)))
    p.show(witness=[j], by=p.times(K >= 2, f(j)))


@claim(
    "multiclass.sum-to-zero-bounded",
    given=[*_saturating, c > 0, forall(t, h(t) + h(-t) >= c)],
    then=argmax_calibrated(K, _centred, _LLW),
    source=SOURCE,
)
def saturating(p: Proof) -> None:
    """The construction of Lee, Lin and Wahba is calibrated if h rises from 0 to at most c, and
    h(t) + h(−t) ≥ c, as for the sigmoid.
    """
    mirror = p.have(forall(t, h(t) + h(-t) >= c))
    p.fix(q, b)
    p.obtain(a, likeliest_exists())
    p.have(natural(K) & each(q(k) <= q(a)) & (q(b) < q(a)), by=[argmax, simplex])
    p.obtain(m, likelier_label())
    p.use(simplex_entry())
    p.idea("The least risk is at most (1 − q(a))·c, for the likeliest label a.")
    p.use(saturating_optimum())
    gap = (q(a) - q(b)) * c / 2
    p.have(gap > 0, by=p.times(q(a) - q(b), c))
    p.take(gap)
    with p.proving(
        forall(
            f,
            inner(K, q, _LLW(f)) >= optimum(_centred, _LLW) + gap,
            where=[_centred(f), argmax(K, f, b)],
        )
    ):
        p.use(top_nonnegative())
        p.idea(
            "The two top scores alone make Σ h at least c, and the wrong top one has h at least"
            " c/2."
        )
        p.obtain(j, runner_up())
        p.use(sum_pair(g=_others, a=j))
        whole = p.have(
            total(K, _others) >= c, by=[mirror(f(b)), p.at(nondecreasing(h), -f(b), f(j))]
        )
        half = p.have(h(f(b)) >= c / 2, by=[mirror(f(b)), p.at(nondecreasing(h), -f(b), f(b))])
        p.idea("So the risk exceeds that bound by (q(a) − q(b))·c/2.")
        costs, regret = lam(k, share(_nothing, h, q(k), f(k))), lam(k, (q(a) - q(k)) * h(f(k)))
        with p.proving(each(regret(k) >= 0)):
            p.show(by=p.times(q(a) - q(k), h(f(k))))
        p.use(sum_term(g=regret, a=b))
        p.use(sum_linear(z=costs, g=_others, h=regret, a=1 - q(a), b=1, c=0))
        p.use(separable_risk(u=_nothing))
        p.show(by=[p.times(1 - q(a), whole), p.times(q(a) - q(b), half)])
