"""The set of optimal scores for each η, and the set of η for each score."""

from theorems.analysis.notions import unit
from theorems.analysis.turning import slopes_increase
from theorems.definitions import minimiser
from theorems.probability.notions import SOURCE, alpha0, below_alpha0, bottoms_out, eta1, eta2
from theorems.probability.notions import gamma, kink, left, plateau, right, setting, up_to_alpha0
from theorems.probability.optimality import bottom, falling, first_order, mirror, slope_after
from theorems.probability.optimality import slope_before
from theorems.sources import BARTLETT_TEWARI, several
from theorems.symbols import HALF, a, b, c, d, eta, phi, s, t
from verify.logic import Proof, Term, all_of, between, eq, iff, lemma, strictly_between, together

_optimal, _inner = minimiser(phi, eta), strictly_between(0, eta, 1)
_alpha0, _gamma = alpha0(phi), gamma(phi)


def lowest(t: Term) -> Term:
    """The least η for which the score t is optimal."""
    return right(-t) / (right(-t) + left(t))


def highest(t: Term) -> Term:
    return left(-t) / (left(-t) + right(t))


@lemma(
    "probability.within-bottom",
    given=[*setting, _inner, _optimal(t)],
    then=up_to_alpha0(phi, t) & up_to_alpha0(phi, -t),
)
def within_bottom(p: Proof) -> None:
    """Unless the label is certain, an optimal score lies in [−α₀, α₀]."""
    p.use(first_order())
    products = [p.times(eta, slope(t)) for slope in (left, right)]
    products += [p.times(1 - eta, slope(-t)) for slope in (left, right)]
    p.show(by=[falling(), falling(t=-t), *products])


@lemma(
    "probability.minimisers-increase",
    given=[
        *setting,
        eta1 > 0,
        eta1 < eta2,
        eta2 < 1,
        minimiser(phi, eta1, t),
        minimiser(phi, eta2, s),
    ],
    then=t <= s,
)
def increasing(p: Proof) -> None:
    """Optimal scores increase with η."""
    p.by_contradiction()
    p.use(within_bottom(eta=eta1))
    p.use(within_bottom(eta=eta2, t=s))
    p.have((right(s) < 0) & (left(-s) <= 0), by=[falling(t=s), falling(t=-s)])
    p.have(slope_before(eta1, t) <= 0, by=first_order(eta=eta1))
    p.have(slope_after(eta2, s) >= 0, by=first_order(eta=eta2, t=s))
    here, there = p.use(slopes_increase(g=phi)), p.use(slopes_increase(g=phi, s=-t, t=-s))
    moved = p.times(eta2 - eta1, right(s) + left(-s))
    p.show(by=[p.times(eta1, here), p.times(1 - eta1, there), moved])


@lemma(
    "probability.share",
    given=[a <= 0, b <= 0, a + b < 0],
    then=all_of(
        unit(a / (a + b)),
        iff(a / (a + b) <= eta, eta * b <= (1 - eta) * a),
        iff(eta <= a / (a + b), eta * b >= (1 - eta) * a),
    ),
)
def share(p: Proof) -> None:
    """The first-order conditions, solved for η."""
    p.show(by=[p.times(a / (a + b) - end, a + b) for end in (0, 1, eta)])


@lemma(
    "probability.interval-width",
    given=[c <= a, a < 0, b <= d, d < 0],
    then=(a / (a + b) <= c / (c + d)) & iff(a / (a + b) < c / (c + d), (c < a) | (b < d)),
)
def interval_width(p: Proof) -> None:
    """How the ends of the range of a score compare."""
    p.let(s, a / (a + b))
    at_end = p.have(eq(s * b, (1 - s) * a))
    p.have(strictly_between(0, s, 1), by=[at_end, p.times(s, a + b), p.times(1 - s, a + b)])
    p.use(share(a=c, b=d, eta=s))
    p.show(by=[p.times(s, b <= d), p.times(1 - s, c <= a)])


@lemma(
    "probability.range-of-score",
    given=[*setting, below_alpha0(phi, t), below_alpha0(phi, -t)],
    then=all_of(
        lowest(t) >= 0,
        lowest(t) <= highest(t),
        highest(t) <= 1,
        iff(unit(eta) & _optimal(t), between(lowest(t), eta, highest(t))),
    ),
)
def range_of_score(p: Proof) -> None:
    """A score strictly within (−α₀, α₀) is optimal on an interval of η, given by four slopes."""
    p.use(falling())
    p.use(falling(t=-t))
    p.use(share(a=right(-t), b=left(t)))
    p.use(share(a=left(-t), b=right(t)))
    p.have(
        lowest(t) <= highest(t), by=interval_width(a=right(-t), b=left(t), c=left(-t), d=right(t))
    )
    p.show(by=first_order())


@lemma(
    "probability.plateau-at-kink",
    given=[*setting, below_alpha0(phi, t), below_alpha0(phi, -t)],
    then=iff(plateau(phi, t), kink(phi, t) | kink(phi, -t)),
)
def plateau_at_kink(p: Proof) -> None:
    """That interval has positive length exactly when the loss has a kink at t or at −t."""
    p.use(falling())
    p.use(falling(t=-t))
    p.use(interval_width(a=right(-t), b=left(t), c=left(-t), d=right(t)))
    with p.case(lowest(t) < highest(t)):
        ends = [lowest(t), highest(t)]
        p.have(plateau(phi, t), by=[range_of_score(eta=end) for end in ends], witness=ends)
    with p.case(plateau(phi, t)):
        p.obtain([eta1, eta2], p.at(plateau(phi, t)))
        p.show(by=[range_of_score(eta=eta1), range_of_score(eta=eta2)])


kinks = together(
    "probability.kinks",
    "Each kink strictly between −α₀ and α₀ gives two mirrored intervals of η on which the optimal"
    " score does not move, and nothing else there does.",
    [range_of_score, mirror, plateau_at_kink],
    source=several(SOURCE, BARTLETT_TEWARI),
)


@lemma(
    "probability.gamma-range",
    given=setting,
    then=between(0, _gamma, HALF) & iff(_gamma > 0, bottoms_out(phi) & (left(_alpha0) < 0)),
)
def gamma_range(p: Proof) -> None:
    """γ lies in [0, ½], and is positive exactly when the loss runs into α₀ at an angle."""
    with p.case(bottoms_out(phi)):
        p.use(bottom())
        p.use(falling(t=-_alpha0))
        p.use(slopes_increase(g=phi, s=-_alpha0, t=_alpha0))
        p.show(
            by=[gamma, *(share(a=left(_alpha0), b=right(-_alpha0), eta=end) for end in (0, HALF))]
        )
    p.show(by=gamma)


@lemma(
    "probability.range-of-bottom",
    given=[*setting, bottoms_out(phi), unit(eta)],
    then=iff(_optimal(-_alpha0), eta <= _gamma) & iff(_optimal(_alpha0), eta >= 1 - _gamma),
)
def range_of_bottom(p: Proof) -> None:
    """−α₀ is optimal for η in [0, γ], and α₀ for η in [1 − γ, 1]."""
    p.use(bottom())
    p.use(falling(t=-_alpha0))
    p.have(eq(_gamma, left(_alpha0) / (left(_alpha0) + right(-_alpha0))), by=gamma)
    for weight in (eta, 1 - eta):
        p.use(share(a=left(_alpha0), b=right(-_alpha0), eta=weight))
        products = [p.times(weight, left(-_alpha0)), p.times(1 - weight, right(_alpha0))]
        conditions = first_order(eta=weight, t=-_alpha0)
        p.have(iff(minimiser(phi, weight, -_alpha0), weight <= _gamma), by=[conditions, *products])
    p.show(by=mirror(t=_alpha0))


gamma_claim = together(
    "probability.gamma",
    "A loss that reaches its minimum at an angle gives the same score to all η near 0, and to all"
    " near 1. γ is how near.",
    [gamma_range, range_of_bottom],
    source=several(SOURCE, BARTLETT_TEWARI),
)
