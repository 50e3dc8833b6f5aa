"""What goes wrong in smoothing and in boosting without a hypothesis that is left to context."""

from theorems.analysis.derivatives import chain_rule, derivative_linear, derivative_quadratic
from theorems.analysis.distances import one_dimension
from theorems.analysis.elementary import exp_positive, exp_zero, log_one
from theorems.analysis.euclidean import distance, distance_squared, dot, u, v, xi, z
from theorems.analysis.extrema import over_vectors
from theorems.analysis.normal import cdf_derivative, normal_cdf, normal_density, normal_inequality
from theorems.analysis.normal import normal_mean, normal_symmetric, normal_tail
from theorems.analysis.notions import has_derivative, limit_at_infinity, limit_at_minus_infinity
from theorems.analysis.notions import natural
from theorems.analysis.strict_convexity import exp_derivative
from theorems.analysis.sums import small_naturals
from theorems.losses.named import gamma, ramp
from theorems.losses.ramp import ramp_values
from theorems.oracle.boosting import CLASSES, INDICES, SOURCE, boosting, dilated
from theorems.oracle.selection import G, nested
from theorems.oracle.variance import convex_class
from theorems.smoothness.conjugate import conjugate_at_subgradient
from theorems.smoothness.constants import by_derivative, exp_outgrows
from theorems.smoothness.mollification import mollification, sigma
from theorems.smoothness.moreau import GAP_BOUND, dual_gain, moreau
from theorems.smoothness.notions import EVERYWHERE, F, L, beta, conjugate_domain, lipschitz
from theorems.smoothness.notions import lipschitz_in, moreau_envelope, smooth
from theorems.sources import lecture
from theorems.symbols import U, V, b, c, d, epsilon, g, h, k, m, t, w, x
from verify.logic import TRUE, Proof, Q, eq, exists, exp, forall, lam, lemma, log, refutation, some

_lifted = lam(w, exp(sigma**2 / 2) * exp(w))


@lemma("smoothness.mollified-exp", then=normal_mean(lam(t, exp(w + sigma * t)), _lifted(w)))
def mollified_exp(p: Proof) -> None:
    """Gaussian noise only multiplies the exponential by a constant, e^(σ²/2)."""
    p.idea(
        "Complete the square: the integrand is a constant times the normal density, shifted by σ."
    )
    height, shift = _lifted(w), lam(t, t - sigma)
    integral = lam(t, height * normal_cdf(shift(t)))
    weighted, density = exp(w + sigma * t) * normal_density(t), normal_density(shift(t))
    with p.proving(forall(t, has_derivative(integral, t, weighted))) as derivative:
        normal_inequality(p, eq(weighted, height * density * 1))
        p.use(derivative_quadratic(F=shift, a=0, b=1, c=-sigma, d=1))
        p.use(cdf_derivative(t=shift(t)))
        p.use(chain_rule(F=integral, g=normal_cdf, h=shift, a=density, b=1, c=height, d=weighted))
    p.idea("Its antiderivative runs from 0 to that constant.")
    with p.proving(limit_at_minus_infinity(integral, 0), fix=[epsilon]) as start:
        faint = p.obtain(m, normal_tail(c=height))
        p.take(m + sigma)
        p.fix(t)
        p.show(by=p.use(faint(shift(t))), only=True)
    with p.proving(limit_at_infinity(integral, height), fix=[epsilon]) as end:
        faint = p.obtain(m, normal_tail(c=height))
        p.take(sigma - m)
        p.fix(t)
        rest = eq(integral(t) - height, -(height * normal_cdf(-shift(t))))
        p.have(rest, by=normal_symmetric(t=shift(t)), only=True)
        p.show(by=[p.use(faint(-shift(t))), rest], only=True)
    p.show(witness=[integral], by=[derivative, start, end], only=True)


@lemma("smoothness.exp-multiple", given=c > 0, then=~smooth(lam(w, c * exp(w)), beta))
def exp_multiple_rough(p: Proof) -> None:
    """No positive multiple of the exponential is smooth."""
    multiple = lam(w, c * exp(w))
    with p.proving(forall(t, has_derivative(multiple, t, multiple(t)))):
        p.use(exp_derivative())
        p.use(
            derivative_linear(F=multiple, g=exp, h=exp, r=exp(t), m=exp(t), a=c, b=0, d=multiple(t))
        )
    p.use(by_derivative(g=multiple, h=multiple))
    p.by_contradiction()
    p.obtain(t, exp_outgrows(b=c))
    p.show(by=[p.at(lipschitz(multiple, beta), t, 0), exp_zero])


@refutation(
    "smoothness.mollification-needs-lipschitz",
    given=[sigma > 0, forall(w, normal_mean(lam(t, g(w + sigma * t)), h(w)))],
    then=exists(beta, smooth(h, beta)),
    source=lecture("§1"),
    needed_by=(mollification, "f is Lipschitz"),
)
def mollification_needs_lipschitz(p: Proof) -> None:
    """Gaussian noise does not make every function smooth. It turns eʷ into e^(σ²/2)·eʷ, which is
    not β-smooth for any β."""
    blurred = lam(sigma, _lifted)(1)
    p.counterexample(sigma=1, g=exp, h=blurred)
    p.have(forall(w, normal_mean(lam(t, exp(w + 1 * t)), blurred(w))), by=mollified_exp(sigma=1))
    p.obtain(beta, smooth(blurred, beta))
    p.use(exp_multiple_rough(c=exp(Q(1) ** 2 / 2)), by=exp_positive)


_ramp = lam(u, ramp(gamma, u(0)))


@lemma(
    "smoothness.ramp-conjugate",
    given=[gamma > 0, conjugate_domain(1, EVERYWHERE, _ramp, xi)],
    then=eq(xi(0), 0),
)
def ramp_conjugate(p: Proof) -> None:
    """The ramp is bounded, so its conjugate is finite at the slope 0 alone."""
    bound = p.obtain(b, p.have(conjugate_domain(1, EVERYWHERE, _ramp, xi)))
    p.by_contradiction()
    far = p.solve(t, eq(t * xi(0), b + 2))
    hints = [p.use(bound(lam(k, t))), one_dimension(u=lam(k, t), v=xi), p.use(ramp_values()), far]
    p.show(by=hints, only=True)


@lemma(
    "smoothness.moreau-ramp",
    given=[gamma > 0, beta > 0],
    then=eq(moreau_envelope(1, EVERYWHERE, _ramp, beta, z), 0),
)
def ramp_envelope(p: Proof) -> None:
    """The Moreau envelope of the ramp is 0, for every β."""
    p.idea("The slope 0 gains nothing, since the least value of the ramp is 0.")
    gain, finite = dual_gain(_ramp, EVERYWHERE, 1), conjugate_domain(1, EVERYWHERE, _ramp)
    foot, flat = lam(k, gamma), lam(k, 0)
    p.use(ramp_values(t=gamma))
    with p.proving(forall(xi, eq(gain(xi), 0), where=eq(xi(0), 0))) as level:
        lines = [one_dimension(u=foot, v=xi), one_dimension(u=xi, v=z)]
        with p.proving(forall(u, (_ramp(u) >= 0) & eq(dot(1, u, xi), 0))):
            p.show(by=[p.use(ramp_values(t=u(0))), one_dimension(v=xi), eq(xi(0), 0)], only=True)
        p.use(conjugate_at_subgradient(d=1, D=EVERYWHERE, F=_ramp, z=foot))
        p.show(by=lines)
    p.idea("The ramp is bounded, so its conjugate is infinite at every other slope.")
    with p.proving(forall(xi, gain(xi) <= 0, where=finite(xi))):
        p.use(ramp_conjugate())
        p.use(level(xi))
    with p.proving(finite(flat)):
        p.take(0)
        p.fix(u)
        p.show(by=[p.use(ramp_values(t=u(0))), one_dimension(v=flat)], only=True)
    p.idea("The supremum is thus over the slope 0 alone.")
    facts = [p.use(level(flat))]
    for bound in (over_vectors.sup_upper, over_vectors.sup_least):
        facts.append(p.use(bound(D=finite, g=gain, s=flat, b=0)))
    outer = moreau_envelope.unfolded(1, EVERYWHERE, _ramp, beta, z)
    p.show(by=[*facts, moreau_envelope, outer], only=True)


@refutation(
    "smoothness.moreau-needs-convexity",
    given=[natural(d), beta > 0, lipschitz_in(d, F, L)],
    then=GAP_BOUND,
    source=lecture("§1"),
    needed_by=(moreau, "f is convex"),
)
def moreau_needs_convexity(p: Proof) -> None:
    """Conjugation sees only the convex envelope, and that of the ramp loss is 0. So the ramp's
    Moreau envelope is 0 for every β, and stays 1 below it at every negative margin."""
    unit_ramp, origin = lam(gamma, _ramp)(1), lam(k, 0)
    p.counterexample(d=1, beta=1, F=unit_ramp, L=1, z=origin)
    p.use(small_naturals())
    with p.proving(lipschitz_in(1, unit_ramp, 1), fix=[u, v]):
        facts = [p.use(distance_squared(d=1)), one_dimension()]
        p.have(eq(distance(1, u, v), abs(u(0) - v(0))), by=facts, only=True)
    p.use(ramp_envelope(gamma=1, beta=1, z=origin))


@refutation(
    "oracle.boosting-needs-zero",
    given=[convex_class(G), forall([U, x], abs(U(x)) <= 1, where=G(U))],
    then=nested(CLASSES, INDICES),
    source=SOURCE,
    needed_by=(
        boosting,
        "the convex hull of the base class holds 0, so that the classes are nested",
    ),
)
def boosting_needs_zero(p: Proof) -> None:
    """A base class with one member g is its own convex hull G. Then class k holds log(k)·g alone,
    and no class lies within another."""
    single, zero = lam(U, forall(x, eq(U(x), 1))), lam(x, 0)
    p.counterexample(G=single)
    with p.proving(convex_class(single), fix=[U, V, w, x]):
        p.show(by=[p.at(single(U), x), p.at(single(V), x)])
    p.have(forall([U, x], abs(U(x)) <= 1, where=single(U)))
    p.have(dilated(log(1), single, zero), witness=[lam(x, 1)], by=log_one)
    p.use(small_naturals())
    p.obtain(U, p.use(p.at(nested(lam(G, CLASSES)(single), INDICES), 1, 2, zero)))
    p.inequality(log(2) > 0)
    p.obtain(x, eq(U(x), 1) & eq(0, log(2) * U(x)), witness=[some(x, TRUE)])
