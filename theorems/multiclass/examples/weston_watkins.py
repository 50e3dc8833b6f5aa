"""Weston–Watkins with the hinge is not calibrated for three classes or more."""

from theorems.analysis.notions import natural
from theorems.analysis.sums import K, argmax, argmin, small_labels, small_naturals, small_sums
from theorems.analysis.sums import sum_padded, sum_pair
from theorems.losses.named import hinge
from theorems.multiclass.definitions import agree, calibrated_set, f, inner, least_risk, normal
from theorems.multiclass.definitions import unconstrained, ww
from theorems.multiclass.surrogates.hinge_order import ww_order
from theorems.multiclass.surrogates.methods import without, ww_equivariant, ww_nonnegative, ww_set
from theorems.multiclass.surrogates.optima import scores_optimal, three_labels, vector, wrong_scores
from theorems.sources import TEWARI_BARTLETT, bartlett, several
from theorems.symbols import k
from verify.logic import Proof, Q, Term, all_of, eq, forall, lam, lemma, together

_WW, _set = ww(K, hinge), ww_set(K, hinge)
_many = [natural(K), K >= 3]
_tied = vector(1, 1, 0, rest=-1)
RIVALS = vector(Q(2, 5), Q(7, 20), Q(1, 4)), vector(Q(7, 20), Q(2, 5), Q(1, 4))


def _among_three(scores: Term, true: int) -> Term:
    """The loss against the other two of the first three labels."""
    one, other = (hinge(scores(true) - scores(at)) for at in range(3) if at != true)
    return one + other


@lemma(
    "multiclass.ww-three",
    given=_many,
    then=all_of(*(_WW(f, true) >= _among_three(f, true) for true in range(3))),
)
def ww_three(p: Proof) -> None:
    """Further labels only add to the losses of the first three."""
    p.use(small_naturals())
    for true in range(3):
        with p.proving(_WW(f, true) >= _among_three(f, true)):
            terms = without(lam(k, hinge(f(true) - f(k))), true)
            one, other = (at for at in range(3) if at != true)
            p.use(sum_pair(g=terms, a=one, b=other))
            p.show(by=ww)


@lemma("multiclass.ww-tied", given=_many, then=agree(3, _WW(_tied), vector(1, 1, 4)))
def ww_tied(p: Proof) -> None:
    """The scores (1, 1, 0, −1, −1, …) have the losses (1, 1, 4, …)."""
    p.use(small_naturals())
    for true, value in enumerate((1, 1, 4)):
        with p.proving(eq(_WW(_tied, true), value)):
            terms = without(lam(k, hinge(_tied(true) - _tied(k))), true)
            p.use(sum_padded(n=3, g=terms))
            p.show(by=[ww, small_sums(g=terms)])
    p.show(by=small_labels)


def _optimal_for(probabilities: Term) -> Term:
    optimum = least_risk(K, _set, probabilities)
    return normal(K, _set, _WW(_tied), probabilities) & eq(optimum, Q(7, 4))


@lemma("multiclass.ww-optimum", given=_many, then=all_of(*map(_optimal_for, RIVALS)))
def ww_optimum(p: Proof) -> None:
    """They attain the optimum 7/4 under (2/5, 7/20, 1/4, 0, …) and under (7/20, 2/5, 1/4, 0, …)."""
    tied = p.use(ww_tied())
    p.have(
        all_of(*(eq(_WW(_tied, at), value) for at, value in enumerate((1, 1, 4)))),
        by=[small_naturals, *map(tied, range(3))],
    )
    p.use(ww_nonnegative(phi=hinge))
    for weights in RIVALS:
        with p.proving(_optimal_for(weights)):
            p.use(three_labels(q=weights))
            p.have(eq(inner(K, weights, _WW(_tied)), Q(7, 4)))
            with p.proving(forall(f, inner(K, weights, _WW(f)) >= Q(7, 4))):
                p.use(ww_three())
            p.use(scores_optimal(C=unconstrained, Psi=_WW, q=weights, f=_tied))


@lemma("multiclass.ww-not-calibrated", given=_many, then=~calibrated_set(K, _set))
def ww_not_calibrated(p: Proof) -> None:
    """So no predictor is calibrated."""
    p.use(small_naturals())
    p.use(ww_optimum())
    p.have(argmin(K, _WW(_tied), 1), by=[ww_order(f=_tied, y=1), argmax])
    shape = [ww_nonnegative(phi=hinge), ww_equivariant(phi=hinge)]
    p.use(wrong_scores(C=unconstrained, Psi=_WW, f=_tied, q=RIVALS[0], a=0, b=1), by=shape)


ww_claim = together(
    "multiclass.ww",
    "Weston–Watkins with the hinge is not calibrated for any K ≥ 3. One vector of scores, with a"
    " tie at the top, is optimal under two sets of class probabilities whose likeliest labels"
    " differ. Whichever label is predicted from it is wrong for one of them.",
    [ww_tied, ww_optimum, ww_not_calibrated],
    source=several(bartlett("Different behaviors, with a witness added"), TEWARI_BARTLETT),
)
