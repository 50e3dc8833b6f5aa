"""The least smoothness constants of the named losses."""

from theorems.analysis.derivatives import derivative_quadratic, derivative_unique
from theorems.analysis.elementary import exp_positive, exp_tangent, exp_zero
from theorems.analysis.notions import has_derivative
from theorems.losses.exponential import exponential_derivative, exponential_slope
from theorems.losses.logistic import logistic_derivative, logistic_slope
from theorems.losses.named import exponential, half_squared, hinge, logistic, modified_huber
from theorems.losses.named import squared, squared_hinge
from theorems.losses.quadratic import of_huber, of_squared, of_squared_hinge
from theorems.losses.shapes import hinge_kink
from theorems.smoothness.notions import beta, lipschitz, smooth
from theorems.sources import lecture
from theorems.symbols import HALF, b, g, h, s, t, u
from verify.logic import Claim, Proof, Term, eq, exists, exp, forall, functions, iff, implies, lam
from verify.logic import lemma, together

(other,) = functions("q")


@lemma(
    "smoothness.by-derivative",
    given=forall(t, has_derivative(g, t, h(t))),
    then=iff(smooth(g, beta), lipschitz(h, beta)),
)
def by_derivative(p: Proof) -> None:
    """Smoothness is a property of the derivative, of which there is only one."""
    with p.proving(implies(lipschitz(h, beta), smooth(g, beta))):
        p.show(witness=[h])
    with p.proving(implies(smooth(g, beta), lipschitz(h, beta))):
        p.obtain(other, p.have(smooth(g, beta)))
        p.fix(s, t)
        for point in (s, t):
            p.use(derivative_unique(t=point, a=h(point), b=other(point)))
        p.use(p.at(lipschitz(other, beta), s, t))


def _piecewise_quadratic(name: str, named: Term, derivative: Claim, least: int) -> Claim:
    slope = lam(t, derivative.conclusion.args[-1])

    @lemma(f"smoothness.{name}", then=iff(smooth(named, beta), beta >= least))
    def constant(p: Proof) -> None:
        """The derivative changes fastest on [0, 1], where the loss is a parabola."""
        p.use(by_derivative(g=named, h=slope), by=derivative(t=...))
        with p.proving(implies(beta >= least, lipschitz(slope, beta))):
            p.fix(s, t)
            p.show(by=p.times(beta >= least, s - t))
        with p.proving(implies(lipschitz(slope, beta), beta >= least)):
            p.use(p.at(lipschitz(slope, beta), 1, 0))

    return constant


@lemma("smoothness.half-squared-derivative", then=has_derivative(half_squared, t, t - 1))
def half_squared_derivative(p: Proof) -> None:
    """The derivative of half the squared loss."""
    p.use(derivative_quadratic(F=half_squared, a=HALF, b=-1, c=HALF, d=t - 1))


half_squared_constant = _piecewise_quadratic(
    "half-squared", half_squared, half_squared_derivative, 1
)
quadratic_constants = [
    _piecewise_quadratic("squared", squared, of_squared.derivative, 2),
    _piecewise_quadratic("squared-hinge", squared_hinge, of_squared_hinge.derivative, 2),
    _piecewise_quadratic("modified-huber", modified_huber, of_huber.derivative, 2),
]
_sigmoid = lam(t, 1 / (1 + exp(t)))
_drop = _sigmoid(s) - _sigmoid(t)


@lemma("analysis.sigmoid-slope", given=s <= t, then=(_drop >= 0) & (_drop <= (t - s) / 4))
def sigmoid_slope(p: Proof) -> None:
    """The function 1/(1 + eᵗ) falls at a rate of at most ¼."""
    p.inequality(_drop >= 0, where=s <= t)
    p.inequality(_drop <= (t - s) / 4, where=s <= t)


@lemma("smoothness.logistic-slope", then=eq(logistic_slope(t), -b * _sigmoid(b * t)))
def logistic_as_sigmoid(p: Proof) -> None:
    """The derivative of the logistic loss is a rescaled sigmoid."""
    p.use(exp_positive(t=b * t))


@lemma("smoothness.logistic", given=b > 0, then=iff(smooth(logistic(b), beta), beta >= b**2 / 4))
def logistic_constant(p: Proof) -> None:
    """The derivative of the logistic loss changes fastest at 0, at the rate b²/4."""
    p.idea(
        "The derivative is b times a sigmoid of bt, and a sigmoid has a slope of at most ¼. So"
        " b²/4 suffices."
    )
    p.use(by_derivative(g=logistic(b), h=logistic_slope), by=logistic_derivative(t=...))
    with p.proving(implies(beta >= b**2 / 4, lipschitz(logistic_slope, beta))):
        p.fix(s, t)
        drop = _sigmoid(b * s) - _sigmoid(b * t)
        both = [sigmoid_slope(s=b * s, t=b * t), sigmoid_slope(s=b * t, t=b * s)]
        slow = p.have(abs(drop) <= abs(b * s - b * t) / 4, by=both, only=True)
        change = p.let(u, drop)
        scaled = p.have(
            abs(b * u) <= beta * abs(s - t), by=[slow, change, b > 0, beta >= b**2 / 4], only=True
        )
        same = p.have(eq(b * u, b * drop), by=change, only=True)
        p.show(by=[scaled, same, logistic_as_sigmoid(t=s), logistic_as_sigmoid()], only=True)
    p.idea(
        "For the converse, compare the derivative at 0 with that at a small t, and let t shrink."
    )
    with p.proving(implies(lipschitz(logistic_slope, beta), beta >= b**2 / 4)):
        p.have(beta >= 0, by=p.at(lipschitz(logistic_slope, beta), 1, 0), only=False)
        with p.proving(forall(t, b**2 <= 2 * beta * (2 + b * t), where=t > 0)) as steep:
            steady = p.use(p.at(lipschitz(logistic_slope, beta), t, 0))
            above = p.use(exp_tangent(t=b * t))
            start = p.have(eq(logistic_slope(0), -b / 2), by=exp_zero, only=True)
            value = p.let(u, logistic_slope(t))
            rise = p.have(u + b / 2 <= beta * t, by=[steady, start, value, t > 0], only=True)
            low = p.have(u * (2 + b * t) >= -b, by=[value, above, b > 0, t > 0], only=True)
            p.show(by=[rise, low, b > 0, t > 0], only=True)
        p.by_contradiction()
        p.use(steep(1))
        p.have(beta > 0, by=[b**2 <= 2 * beta * (2 + b * 1), b > 0], only=True)
        gap = b**2 - 4 * beta
        short = p.solve(t, (t > 0) & eq(4 * beta * b * t, gap))
        p.show(by=[p.use(steep(t)), short, gap > 0], only=True)


@lemma("smoothness.hinge", then=~smooth(hinge, beta))
def hinge_rough(p: Proof) -> None:
    """The hinge is not smooth, since it has no derivative at 1."""
    p.by_contradiction()
    p.obtain(h, p.have(smooth(hinge, beta)))
    p.have(has_derivative(hinge, 1, h(1)))
    p.show(by=hinge_kink(t=1))


@lemma("analysis.exp-outgrows", given=b > 0, then=exists(t, t > 0, b * (exp(t) - 1) > beta * t))
def exp_outgrows(p: Proof) -> None:
    """The exponential outgrows every line."""
    far = p.obtain(t, (t > 0) & (b * t > 2 * beta), witness=[2 * abs(beta) / b + 1])
    above = p.inequality(exp(t) - 1 >= t**2 / 2, where=t > 0)
    p.show(witness=[t], by=[far, above, b > 0], only=True)


@lemma("smoothness.exponential", then=~smooth(exponential, beta))
def exponential_rough(p: Proof) -> None:
    """Nor is the exponential loss, whose derivative changes ever faster towards −∞."""
    p.use(by_derivative(g=exponential, h=exponential_slope), by=exponential_derivative(t=...))
    p.by_contradiction()
    p.obtain(t, exp_outgrows(b=1))
    p.show(by=[p.at(lipschitz(exponential_slope, beta), 0, -t), exp_zero])


constants = together(
    "smoothness.constants",
    "The least β for which a loss is β-smooth is 1 for half the squared loss; 2 for the squared"
    " loss, the squared hinge and the modified Huber loss; and b²/4 for the logistic loss. No β"
    " serves for the hinge or the exponential loss.",
    [
        half_squared_constant,
        *quadratic_constants,
        logistic_constant,
        hinge_rough,
        exponential_rough,
    ],
    source=lecture("§1"),
)
