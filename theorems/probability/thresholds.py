"""Ways to find α₀, γ and β for a given loss."""

from theorems.analysis.convexity import derivative_is_slope, subgradients, supporting_line
from theorems.analysis.notions import has_derivative, subgradient
from theorems.probability.invertibility import beta_without_kinks, invertible_inside
from theorems.probability.minimisers import gamma_range
from theorems.probability.notions import alpha0, beta, bottoms_out, gamma, invertible, kink, setting
from theorems.probability.optimality import bottom, bottom_before
from theorems.symbols import eta, h, m, phi, t, u
from verify.logic import Proof, all_of, eq, forall, lemma, strictly_between


@lemma(
    "probability.bottom-at",
    given=[*setting, forall(u, phi(m) <= phi(u)), forall(u, phi(m) < phi(u), where=u < m)],
    then=bottoms_out(phi) & eq(alpha0(phi), m),
)
def bottom_at(p: Proof) -> None:
    """α₀ is the least minimiser of the loss."""
    p.have(subgradient(phi, m, 0), by=subgradient)
    p.use(bottom_before(b=m), by=subgradients)
    p.use(supporting_line(g=phi, t=alpha0(phi), d=0, u=m))


@lemma("probability.no-bottom", given=forall(u, phi(u + 1) < phi(u)), then=~bottoms_out(phi))
def no_bottom(p: Proof) -> None:
    """A loss that keeps falling has α₀ = ∞."""
    p.by_contradiction()
    p.obtain(m, p.at(bottoms_out(phi)))
    p.show(by=[p.at(subgradient(phi, m, 0), m + 1), p.have(phi(m + 1) < phi(m))])


@lemma(
    "probability.differentiable-loss",
    given=[*setting, forall(t, has_derivative(phi, t, h(t)))],
    then=all_of(
        eq(gamma(phi), 0),
        eq(beta(phi), 0),
        forall(eta, invertible(phi, eta), where=strictly_between(0, eta, 1)),
    ),
)
def differentiable_loss(p: Proof) -> None:
    """A differentiable loss has γ = β = 0, so its optimal score determines η throughout (0, 1)."""
    with p.proving(forall(t, ~kink(phi, t))) as smooth:
        p.use(derivative_is_slope(g=phi, d=h(t)))
    p.use(beta_without_kinks())
    p.have(eq(gamma(phi), 0), by=[gamma_range(), bottom(), smooth(alpha0(phi))])
    p.show(by=invertible_inside)
