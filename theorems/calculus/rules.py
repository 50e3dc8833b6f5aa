"""The rules of differentiation, in the shapes that a formula is taken apart by: sums, products,
quotients and compositions, and `locally` and `glued` for a function that is given in pieces."""

from theorems.analysis.derivatives import chain_rule, derivative_linear, derivative_quadratic
from theorems.analysis.notions import has_derivative
from theorems.analysis.tangents import derivative_from_remainder
from theorems.symbols import a, b, c, d, delta, epsilon, g, h, r, s, t, u
from verify.logic import Proof, Q, Term, eq, exists, forall, functions, lam, lemma, minimum, ne

(F,) = functions("F")
_both = [has_derivative(g, t, a), has_derivative(h, t, b)]


def _error(function: Term, slope: Term) -> Term:
    return abs(function(t + u) - function(t) - slope * u)


@lemma("calculus.constant", then=has_derivative(lam(s, c), t, 0))
def constant(p: Proof) -> None:
    """A constant has the derivative 0."""
    p.use(derivative_quadratic(F=lam(s, c), a=0, b=0, d=0))


@lemma("calculus.identity", then=has_derivative(lam(s, s), t, 1))
def identity(p: Proof) -> None:
    """The variable has the derivative 1."""
    p.use(derivative_quadratic(F=lam(s, s), a=0, b=1, c=0, d=1))


@lemma("calculus.sum", given=_both, then=has_derivative(lam(s, g(s) + h(s)), t, a + b))
def sum_rule(p: Proof) -> None:
    """The derivative of a sum."""
    p.use(derivative_linear(F=lam(s, g(s) + h(s)), r=a, m=b, a=1, b=1, d=a + b))


@lemma("calculus.difference", given=_both, then=has_derivative(lam(s, g(s) - h(s)), t, a - b))
def difference_rule(p: Proof) -> None:
    """The derivative of a difference."""
    p.use(derivative_linear(F=lam(s, g(s) - h(s)), r=a, m=b, a=1, b=-1, d=a - b))


@lemma("calculus.negation", given=_both[0], then=has_derivative(lam(s, -g(s)), t, -a))
def negation_rule(p: Proof) -> None:
    """The derivative of a negation."""
    p.use(derivative_linear(F=lam(s, -g(s)), h=g, r=a, m=a, a=-1, b=0, d=-a))


@lemma(
    "calculus.composition",
    given=[has_derivative(g, h(t), a), has_derivative(h, t, b)],
    then=has_derivative(lam(s, g(h(s))), t, a * b),
)
def composition_rule(p: Proof) -> None:
    """The chain rule."""
    p.use(chain_rule(F=lam(s, g(h(s))), c=1, d=a * b))


@lemma(
    "calculus.product",
    given=_both,
    then=has_derivative(lam(s, g(s) * h(s)), t, a * h(t) + g(t) * b),
)
def product_rule(p: Proof) -> None:
    """The derivative of a product, which is a quarter of a difference of two squares."""
    square, squares = lam(s, s**2), []
    for rule, inner, slope in (
        (sum_rule, lam(s, g(s) + h(s)), a + b),
        (difference_rule, lam(s, g(s) - h(s)), a - b),
    ):
        p.use(rule())
        p.use(derivative_quadratic(F=square, a=1, b=0, c=0, t=inner(t), d=2 * inner(t)))
        squares.append(p.use(composition_rule(g=square, h=inner, a=2 * inner(t), b=slope)))
    (_, plus, _, r), (_, minus, _, m) = (fact.formula.args for fact in squares)
    whole = {"F": lam(s, g(s) * h(s)), "d": a * h(t) + g(t) * b}
    p.use(derivative_linear(g=plus, h=minus, r=r, m=m, a=Q(1, 4), b=Q(-1, 4), **whole))


_inverse = lam(s, 1 / s)


@lemma("calculus.reciprocal", given=ne(t, 0), then=has_derivative(_inverse, t, -1 / t**2))
def reciprocal(p: Proof) -> None:
    """The derivative of 1/t."""
    bend, near = 2 / abs(t) ** 3, abs(u) < abs(t) / 2
    p.inequality(bend > 0, where=ne(t, 0))
    with p.proving(forall(u, _error(_inverse, -1 / t**2) <= bend * u**2, where=near)):
        p.inequality(p.goal, where=near)
    p.use(derivative_from_remainder(g=_inverse, d=-1 / t**2, r=abs(t) / 2, c=bend))


@lemma(
    "calculus.stays-positive",
    given=[has_derivative(h, t, b), h(t) > 0],
    then=exists(r, r > 0, forall(u, h(t + u) > 0, where=abs(u) < r)),
)
def stays_positive(p: Proof) -> None:
    """A function that is differentiable and positive at a point is positive nearby."""
    near = p.obtain(delta, p.at(has_derivative(h, t, b), 1))
    reach = p.obtain(c, (c > 0) & eq(c * (abs(b) + 1), h(t)), witness=[h(t) / (abs(b) + 1)])
    with p.proving(forall(u, h(t + u) > 0, where=abs(u) < minimum(c, delta))):
        small = p.have(abs(b * u) + abs(u) < h(t), by=[reach, abs(u) < c], only=True)
        p.show(by=[p.use(near(u)), small], only=True)
    p.show(witness=[minimum(c, delta)])


_agree = forall(s, eq(F(s), g(s)), where=h(s) > 0)


@lemma("calculus.locally", given=[*_both, h(t) > 0, _agree], then=has_derivative(F, t, a))
def locally(p: Proof) -> None:
    """Functions that agree around a point, here wherever h is positive, have one derivative."""
    p.fix(epsilon)
    inside = p.obtain(r, stays_positive())
    near = p.obtain(delta, p.at(has_derivative(g, t, a), epsilon))
    with p.proving(forall(u, _error(F, a) <= epsilon * abs(u), where=abs(u) < minimum(r, delta))):
        p.show(by=[inside(u), near(u), p.at(_agree, t), p.at(_agree, t + u)])
    p.show(witness=[minimum(r, delta)])


_either = forall(s, eq(F(s), g(s)) | eq(F(s), h(s)))


@lemma(
    "calculus.glued",
    given=[has_derivative(g, t, d), has_derivative(h, t, d), eq(g(t), h(t)), _either],
    then=has_derivative(F, t, d),
)
def glued(p: Proof) -> None:
    """A function that follows one or the other of two that touch has their common derivative."""
    p.fix(epsilon)
    first = p.obtain(r, p.at(has_derivative(g, t, d), epsilon))
    second = p.obtain(delta, p.at(has_derivative(h, t, d), epsilon))
    with p.proving(forall(u, _error(F, d) <= epsilon * abs(u), where=abs(u) < minimum(r, delta))):
        p.show(by=[first(u), second(u), p.at(_either, t), p.at(_either, t + u)])
    p.show(witness=[minimum(r, delta)])


_quotient, _quotient_slope = lam(s, g(s) / h(s)), a / h(t) - g(t) * b / h(t) ** 2


@lemma(
    "calculus.quotient",
    given=[*_both, ne(h(t), 0)],
    then=has_derivative(_quotient, t, _quotient_slope),
)
def quotient_rule(p: Proof) -> None:
    """The derivative of a quotient, which is a product wherever the denominator is not 0."""
    product, falling = lam(s, g(s) * (1 / h(s))), -1 / h(t) ** 2
    p.use(reciprocal(t=h(t)))
    p.use(composition_rule(g=_inverse, a=falling))
    slope = p.use(product_rule(h=lam(s, 1 / h(s)), b=falling * b)).formula.args[-1]
    square = p.use(product_rule(g=h, a=b)).formula.args
    with p.proving(forall(s, eq(_quotient(s), product(s)), where=h(s) * h(s) > 0)):
        p.inequality(p.goal, where=h(s) * h(s) > 0)
    p.have(h(t) * h(t) > 0, by=p.times(h(t), h(t)))
    found = p.use(locally(F=_quotient, g=product, h=square[1], a=slope, b=square[-1]))
    p.rewrite(found, p.inequality(eq(slope, _quotient_slope), where=ne(h(t), 0)))
