"""What is the same for every convex loss that has a name."""

from collections.abc import Sequence

from theorems.analysis.notions import convex, has_derivative, unit
from theorems.analysis.tangents import convex_mirrored
from theorems.calibration.convex import convex_criterion
from theorems.calibration.minimisers import infinite_minimisers, minus_infinity_minimises
from theorems.calibration.minimisers import plus_infinity_minimises
from theorems.definitions import calibrated, loss
from theorems.losses.named import mirrored
from theorems.symbols import d, eta, phi, s
from verify.logic import Claim, Proof, Term, eq, iff, lam, lemma


@lemma(
    "losses.falls-at-zero",
    given=[loss(phi), convex(phi), has_derivative(phi, 0, d), d < 0],
    then=calibrated(phi),
)
def falls_at_zero(p: Proof) -> None:
    """A convex loss with a negative derivative at 0 is calibrated."""
    p.use(convex_criterion())


def infinite_scores(name: str, named: Term, *facts: Claim, given: Sequence[Term] = ()) -> Claim:
    """State and prove where ±∞ are best, from the facts that the loss is convex, calibrated and
    nonincreasing."""

    @lemma(
        f"losses.{name}-infinite",
        given=[*given, unit(eta)],
        then=iff(plus_infinity_minimises(named, eta), eq(eta, 1))
        & iff(minus_infinity_minimises(named, eta), eq(eta, 0)),
    )
    def infinite(p: Proof) -> None:
        """+∞ is a best score only at η = 1, and −∞ only at η = 0."""
        for fact in facts:
            p.use(fact())
        p.use(infinite_minimisers(phi=named))

    return infinite


@lemma("losses.mirrored-convex", given=convex(phi), then=convex(mirrored(phi)))
def mirrored_convex(p: Proof) -> None:
    """A convex loss is convex as a function of minus the margin too."""
    p.use(convex_mirrored(g=phi))
    p.same(convex(mirrored(phi)), convex(lam(s, phi(-s))))
