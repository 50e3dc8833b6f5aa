"""Where the optimal score determines the probability."""

from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import unit
from theorems.analysis.turning import slopes_monotone
from theorems.definitions import minimiser
from theorems.probability.minimisers import gamma_range, lowest, plateau_at_kink, range_of_bottom
from theorems.probability.minimisers import share, within_bottom
from theorems.probability.notions import SOURCE, alpha0, below_alpha0, beta, bottoms_out
from theorems.probability.notions import constant_between, eta1, eta2, gamma, invertible, kink, left
from theorems.probability.notions import on_plateau, plateau, plateau_score, right, setting
from theorems.probability.optimality import bottom, falling, first_order, mirror, optimal_between
from theorems.probability.optimality import optimal_sign, slope_before
from theorems.sources import BARTLETT_TEWARI, several
from theorems.symbols import HALF, b, eta, phi, s, t
from verify.logic import Proof, Q, all_of, eq, exists, forall, lam, lemma, maximum, minimum, ne
from verify.logic import strictly_between, together

_beta, _gamma, _alpha0 = beta(phi), gamma(phi), alpha0(phi)
_plateaus = {"D": on_plateau(phi), "g": lam(eta, eta)}


@lemma(
    "probability.beta-upper",
    given=[b >= 0, forall(eta, eta >= 1 - b, where=on_plateau(phi, eta))],
    then=_beta <= b,
)
def beta_upper(p: Proof) -> None:
    """β is at most b if no plateau reaches below 1 − b."""
    with p.case(exists(eta, on_plateau(phi, eta))):
        p.obtain(s, on_plateau(phi, s))
        p.show(by=[beta, over_reals.inf_greatest(**_plateaus, b=1 - b)])
    p.show(by=beta)


@lemma(
    "probability.beta-lower",
    given=[unit(eta), plateau_score(phi, t), minimiser(phi, eta, t)],
    then=eta >= 1 - _beta,
)
def beta_lower(p: Proof) -> None:
    """No plateau of a nonnegative score reaches below 1 − β."""
    p.have(on_plateau(phi, eta), by=on_plateau)
    p.use(over_reals.inf_lower(**_plateaus, s=eta, b=0), by=on_plateau)
    p.show(by=beta)


@lemma(
    "probability.beta-range",
    given=setting,
    then=all_of(_gamma >= 0, _gamma <= _beta, _beta <= HALF),
)
def beta_range(p: Proof) -> None:
    """0 ≤ γ ≤ β ≤ ½."""
    p.use(beta_upper(b=HALF), by=[on_plateau, optimal_sign])
    p.use(gamma_range())
    with p.proving(_beta >= 0):
        p.show(by=[beta, on_plateau, beta_lower])
    with p.case(_gamma > 0):
        p.use(bottom())
        ends = [1 - _gamma, Q(1)]
        for end in ends:
            p.use(range_of_bottom(eta=end))
        p.have(plateau(phi, _alpha0), witness=ends)
        p.use(beta_lower(eta=1 - _gamma, t=_alpha0))


@lemma(
    "probability.shared-score",
    given=[
        *setting,
        strictly_between(0, eta, 1),
        unit(eta1),
        ne(eta, eta1),
        t >= 0,
        minimiser(phi, eta, t),
        minimiser(phi, eta1, t),
    ],
    then=eta >= 1 - _beta,
)
def shared_score(p: Proof) -> None:
    """A nonnegative score that two probabilities share puts them on a plateau."""
    p.use(within_bottom())
    p.have(plateau(phi, t), witness=[minimum(eta, eta1), maximum(eta, eta1)])
    p.use(beta_lower())


@lemma(
    "probability.invertible-inside",
    given=[*setting, strictly_between(_beta, eta, 1 - _beta)],
    then=invertible(phi, eta),
)
def invertible_inside(p: Proof) -> None:
    """Strictly between β and 1 − β, the optimal score determines η."""
    p.fix(t, eta1)
    p.use(beta_range())
    reflected = shared_score(eta=1 - eta, eta1=1 - eta1, t=-t)
    p.show(by=[shared_score(), reflected, mirror(), mirror(eta=eta1)])


@lemma(
    "probability.first-plateau",
    given=[*setting, plateau_score(phi, t), forall(s, t <= s, where=plateau_score(phi, s))],
    then=exists(
        b,
        b >= 0,
        b < _beta,
        constant_between(phi, b, _beta),
        constant_between(phi, 1 - _beta, 1 - b),
    ),
)
def first_plateau(p: Proof) -> None:
    """If there is a least score with a plateau, that plateau begins at 1 − β, and its mirror
    image ends at β. So it is when the loss has finitely many kinks, and β > 0."""
    p.idea(
        "Start from the least η at which t is optimal. Slopes rise with the score, so no later"
        " score is optimal at a smaller η."
    )
    p.use(falling())
    p.use(falling(t=-t))
    start = lowest(t)
    with p.proving(
        forall([eta, s], start <= eta, where=[unit(eta), t <= s, minimiser(phi, eta, s)])
    ) as later:
        p.have(slope_before(eta, s) <= 0, by=first_order(t=s))
        p.use(slopes_monotone(g=phi, s=t, t=s))
        p.use(slopes_monotone(g=phi, s=-s, t=-t))
        products = [p.times(eta, left(s) - left(t)), p.times(1 - eta, right(-t) - right(-s))]
        p.show(by=[share(a=right(-t), b=left(t)), *products])
    p.idea("No earlier score has a plateau, so this η is 1 − β.")
    p.use(share(a=right(-t), b=left(t), eta=start))
    products = [p.times(start, right(t) - left(t)), p.times(1 - start, right(-t) - left(-t))]
    p.have(minimiser(phi, start, t), by=[first_order(eta=start), *products])
    p.use(beta_lower(eta=start))
    p.use(beta_upper(b=1 - start), by=[on_plateau, later])
    p.idea("The score t stays optimal from there to the end of its plateau.")
    p.obtain([eta1, eta2], p.at(plateau(phi, t)))
    p.have(start < eta2, by=later(eta1, t))
    with p.proving(
        forall(eta, minimiser(phi, eta, t), where=[1 - _beta <= eta, eta <= eta2])
    ) as flat:
        p.use(optimal_between(eta1=start))
    p.have(constant_between(phi, 1 - _beta, 1 - (1 - eta2)), witness=[t])
    p.idea("By symmetry, −t is optimal on the mirror image.")
    with p.proving(constant_between(phi, 1 - eta2, _beta)):
        p.take(-t)
        p.fix(eta)
        p.show(by=[flat(1 - eta), mirror(eta=1 - eta)])
    p.show(witness=[1 - eta2])


invertibility = together(
    "probability.invertibility",
    "The optimal score determines η on an open interval (β, 1 − β) about ½. If some score is the"
    " least with a plateau, it stays optimal for a stretch of η just beyond that interval.",
    [beta_range, invertible_inside, first_plateau],
    source=several(SOURCE, BARTLETT_TEWARI),
)


@lemma(
    "probability.beta-without-kinks",
    given=[*setting, forall(t, ~kink(phi, t), where=[below_alpha0(phi, t), below_alpha0(phi, -t)])],
    then=eq(_beta, _gamma),
)
def beta_without_kinks(p: Proof) -> None:
    """With no kink strictly between −α₀ and α₀, β is γ."""
    p.use(beta_range())
    with p.proving(forall(eta, eta >= 1 - _gamma, where=on_plateau(phi, eta))):
        p.obtain(t, plateau_score(phi, t) & minimiser(phi, eta, t), by=on_plateau)
        p.have(bottoms_out(phi) & eq(t, _alpha0), by=[plateau_at_kink(), bottom()])
        p.show(by=[range_of_bottom(), on_plateau])
    p.use(beta_upper(b=_gamma))
