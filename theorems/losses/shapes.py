"""How the four classical losses compare in shape, and with the 0-1 loss."""

from theorems.analysis.convexity import derivative_is_slope, subgradients
from theorems.analysis.elementary import exp_positive, exp_tangent, exp_zero, log_increasing
from theorems.analysis.elementary import log_one
from theorems.analysis.notions import convex, has_derivative, nonincreasing, strictly_convex
from theorems.analysis.notions import subgradient
from theorems.analysis.softplus import softplus_increasing, softplus_positive
from theorems.analysis.tangents import strict_tangents
from theorems.losses.exponential import exponential_convex, exponential_derivative
from theorems.losses.exponential import exponential_slope, exponential_tangents
from theorems.losses.hinge import hinge_convex, hinge_derivative
from theorems.losses.logistic import logistic_convex, logistic_derivative, logistic_slope
from theorems.losses.logistic import logistic_tangents
from theorems.losses.named import exponential, hinge, logistic, logistic_bits, mirrored, squared
from theorems.losses.named import zero_one
from theorems.losses.quadratic import of_squared
from theorems.sources import kim
from theorems.symbols import HALF, alpha, b, d, t
from verify.logic import Proof, all_of, claim, eq, exists, exp, forall, iff, implies, lam, lemma
from verify.logic import log, ne, together

_logistic = logistic(b)
_smooth = (exponential, squared, _logistic)


@lemma("losses.shape-convex", given=b > 0, then=all_of(*map(convex, (*_smooth, hinge))))
def all_convex(p: Proof) -> None:
    """The exponential, squared, logistic and hinge losses are convex."""
    p.show(by=[exponential_convex, of_squared.convex, logistic_convex(), hinge_convex])


@lemma("losses.shape-strict", given=b > 0, then=all_of(*map(strictly_convex, _smooth)))
def three_strictly_convex(p: Proof) -> None:
    """The first three are strictly convex."""
    p.use(strict_tangents(g=squared, h=lam(t, -2 * (1 - t))))
    p.use(strict_tangents(g=exponential, h=exponential_slope), by=exponential_tangents)
    p.use(strict_tangents(g=_logistic, h=logistic_slope), by=logistic_tangents(u=..., t=...))


@lemma(
    "losses.shape-differentiable",
    given=b > 0,
    then=all_of(*(exists(d, has_derivative(named, t, d)) for named in _smooth)),
)
def three_differentiable(p: Proof) -> None:
    """They are also differentiable everywhere."""
    p.show(by=[exponential_derivative(), of_squared.derivative(), logistic_derivative()])


@lemma(
    "losses.shape-hinge-affine",
    then=all_of(
        forall(alpha, eq(hinge(alpha), 1 - alpha), where=alpha <= 1),
        forall(alpha, eq(hinge(alpha), 0), where=alpha >= 1),
        ~strictly_convex(hinge),
    ),
)
def hinge_affine(p: Proof) -> None:
    """The hinge is affine on each side of 1, so it is not strictly convex."""
    with p.proving(~strictly_convex(hinge)):
        p.use(p.at(strictly_convex(hinge), 1, 3, HALF))


@lemma("losses.shape-hinge-kink", then=iff(exists(d, has_derivative(hinge, t, d)), ne(t, 1)))
def hinge_kink(p: Proof) -> None:
    """It is differentiable everywhere but at 1, where the slopes −1 and 0 meet."""
    p.use(hinge_convex())
    with p.proving(~exists(d, has_derivative(hinge, 1, d))):
        p.obtain(d, has_derivative(hinge, 1, d))
        p.use(derivative_is_slope(g=hinge, t=1))
        for slope in (-1, 0):
            p.have(subgradient(hinge, 1, slope), by=subgradient)
            p.use(subgradients(g=hinge, t=1, d=slope))
    p.show(by=hinge_derivative())


@lemma(
    "losses.shape-monotone",
    given=b > 0,
    then=all_of(
        *map(nonincreasing, (exponential, _logistic, hinge)),
        ~nonincreasing(squared),
        ~nonincreasing(mirrored(squared)),
    ),
)
def three_monotone(p: Proof) -> None:
    """The squared loss alone is not monotone: it falls up to the margin 1, and then rises."""
    for named, low in ((squared, 1), (mirrored(squared), -1)):
        with p.proving(~nonincreasing(named)):
            p.use(p.at(nonincreasing(named), low, low + 1))
    p.show(by=[exponential_convex, logistic_convex(), hinge_convex])


shape = together(
    "losses.shape",
    """The exponential, squared, logistic and hinge losses are all convex. The hinge alone has a
    kink and straight pieces, and the squared loss alone charges for being too right.""",
    [
        all_convex,
        three_strictly_convex,
        three_differentiable,
        hinge_affine,
        hinge_kink,
        three_monotone,
    ],
    source=kim("§3"),
)


@claim(
    "losses.upper-bound",
    then=all_of(
        *(named(alpha) >= zero_one(alpha) for named in (exponential, squared, hinge, logistic_bits))
    ),
    source=kim("§3 (corrected)"),
)
def upper_bound(p: Proof) -> None:
    """The exponential, squared and hinge losses lie above the 0-1 loss. So does the logistic loss,
    if its logarithm is to base 2."""
    p.have(exponential(alpha) >= zero_one(alpha), by=[exp_tangent(t=-alpha), exp_positive])
    p.have(log(2) > 0, by=[log_increasing(s=1, t=2), log_one])
    p.use(softplus_positive(t=-alpha))
    p.have(
        implies(alpha <= 0, log(1 + exp(-alpha)) >= log(2)),
        by=[softplus_increasing(s=0, t=-alpha), exp_zero],
    )
    p.have(logistic_bits(alpha) >= zero_one(alpha))
