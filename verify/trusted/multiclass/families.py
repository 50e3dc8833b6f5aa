"""The hypotheses of the family theorems, checked for a given loss.

A step names a family and its parts. Each function here first confirms that the parts add up to the
loss, apart from a constant, which changes no verdict. So a part need only be bounded below where
its theorem asks that it be nonnegative.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated

from verify.trusted.errors import Rejected
from verify.trusted.expr import ONE, ZERO, Expr, apply, exp, log, var
from verify.trusted.lemmas import Lemmas
from verify.trusted.multiclass.shapes import End, Shape
from verify.trusted.multiclass.surrogate import InX, Surrogate, Vector, X
from verify.trusted.multiclass.terms import multiplied_out, pivoted, tidy, total
from verify.trusted.multiclass.witness import compare
from verify.trusted.reals.calculus import derivative
from verify.trusted.reals.constants import Number, sign
from verify.trusted.reals.limits import limit

_Stride = Annotated[Fraction, lambda stride: stride > 0]
_NOUGHT = Fraction(0)


def _at(part: Expr, argument: Expr) -> Expr:
    if not part.variables <= {X.name}:
        raise Rejected(f"{part} is not a function of {X} alone")
    return part.substitute({X.name: argument})


def separable(u: Expr, h: Expr, scores: Sequence[Expr]) -> Expr:
    return total([_at(u, scores[0]), *(_at(h, score) for score in scores[1:])])


def pairwise(phi: Expr, scores: Sequence[Expr]) -> Expr:
    return total([_at(phi, scores[0] - score) for score in scores[1:]])


def cross_entropy(scores: Sequence[Expr]) -> Expr:
    return log(total([exp(score) for score in scores])) - scores[0]


def _is_constant(term: Expr) -> bool:
    return not tidy(term).variables or not any(
        key.variables for key in multiplied_out(pivoted(term))
    )


def _require_form(surrogate: Surrogate, form: Expr, centred: bool) -> None:
    """The loss is the form plus a constant: at all scores, or at those that sum to zero."""
    rest = tidy(surrogate.losses[0] - form)
    *others, last = surrogate.scores
    if _is_constant(rest):
        return
    if not (centred and _is_constant(rest.substitute({last.name: -total(others)}))):
        raise Rejected("the parts do not add up to the loss")


def _shapes(u: Expr, h: Expr, lemmas: Lemmas, probability: bool = False) -> list[Shape]:
    """u, h and u - h, with u and h bounded below."""
    shapes = [Shape(part, lemmas, probability) for part in (u, h, tidy(u - h))]
    for shape in shapes[:2]:
        shape.require_bounded_below()
    return shapes


def _require_ties_broken(shapes: Sequence[Shape], low: End, high: End) -> None:
    own, other, difference = shapes
    own.require_rounded(low, high)
    other.require_rounded(low, high)
    difference.require_steep(low, high)


def _require_positive(*constants: Expr) -> None:
    if any(sign(constant) <= 0 for constant in constants):
        raise Rejected("scores beyond the stated range are not shown to be poor")


def one_versus_all(
    surrogate: Surrogate, lemmas: Lemmas, u: InX, h: InX, low: End, high: End, stride: _Stride
) -> str:
    if surrogate.sum_to_zero:
        raise Rejected("this family needs free scores")
    _require_form(surrogate, separable(u, h, surrogate.scores), centred=False)
    own, other, _ = shapes = _shapes(u, h, lemmas)
    _require_ties_broken(shapes, low, high)
    if high is not None:
        du, dh = (part.at(high) - part.at(high - stride) for part in (own, other))
        _require_positive(dh, du + dh)
    if low is not None:
        du, dh = (part.at(low) - part.at(low + stride) for part in (own, other))
        _require_positive(du, du + (surrogate.classes - 1) * dh)
    own.require_convex()
    other.require_convex()
    return f"it is one-versus-all with {_convex_parts(u, h)}"


def sum_to_zero(
    surrogate: Surrogate, lemmas: Lemmas, u: InX, h: InX, high: End, stride: _Stride
) -> str:
    if not surrogate.may_be_centred:
        raise Rejected("this family needs scores that sum to zero")
    _require_form(surrogate, separable(u, h, surrogate.scores), centred=True)
    shapes = _shapes(u, h, lemmas)
    _require_ties_broken(shapes, _NOUGHT, high)
    if high is not None:
        there = [part.at(high) - part.at(high - stride) for part in shapes[:2]]
        here = [part.at(stride) - part.at(_NOUGHT) for part in shapes[:2]]
        _require_positive(ZERO + high, *(a - b for a in there for b in here))
    for part in shapes[:2]:
        part.require_convex()
    return f"on scores that sum to zero it is one-versus-all with {_convex_parts(u, h)}"


def _convex_parts(u: Expr, h: Expr) -> str:
    return (
        f"convex parts u(x) = {u} and h(x) = {h}; where two good top scores can tie, neither has a"
        " kink and u - h falls"
    )


def link(surrogate: Surrogate, lemmas: Lemmas, u: InX, h: InX) -> str:
    """The risk of a score x at probability p has the slope (h' - u') * (rho(x) - p).

    If h' - u' is positive and rho rises from 0 to 1/2, any x at which rho lies between two
    probabilities is a threshold between their good scores.
    """
    if surrogate.sum_to_zero:
        raise Rejected("this family needs free scores")
    _require_form(surrogate, separable(u, h, surrogate.scores), centred=False)
    du, dh = derivative(u, X.name), derivative(h, X.name)
    rho = dh / (dh - du)
    _shapes(u, h, lemmas)
    lemmas.require(dh - du > 0)
    lemmas.require(derivative(rho, X.name) >= 0)
    first, last = (limit(rho, X.name, None, side) for side in (-1, 1))
    if compare(first, ZERO) > 0 or compare(last, ONE / 2) < 0:
        raise Rejected("the link does not reach every probability")
    return (
        f"it is one-versus-all with u(x) = {u} and h(x) = {h}, and the best score rises with the"
        " probability of its class"
    )


def saturating(surrogate: Surrogate, lemmas: Lemmas, h: InX) -> str:
    if not surrogate.may_be_centred:
        raise Rejected("this family needs scores that sum to zero")
    _require_form(surrogate, separable(ZERO, h, surrogate.scores), centred=True)
    Shape(tidy(-h), lemmas).require_nonincreasing()
    floor, ceiling = (limit(h, X.name, None, side) for side in (-1, 1))
    if not (isinstance(floor, Expr) and isinstance(ceiling, Expr) and sign(ceiling - floor) > 0):
        raise Rejected(f"{h} does not rise between two finite limits")
    lemmas.require(h + _at(h, -X) >= floor + ceiling, [X >= 0])
    return (
        f"on scores that sum to zero it is the sum over the other labels of h(x) = {h}, which rises"
        " between two limits whose sum is at most h(x) + h(-x)"
    )


def softmax(surrogate: Surrogate, lemmas: Lemmas, u: InX, h: InX, rate: Number) -> str:
    if sign(rate) <= 0:
        raise Rejected("the softmax needs a positive rate")
    if not _is_constant(surrogate.of_probabilities(rate) - separable(u, h, surrogate.scores)):
        raise Rejected("the parts do not add up to the loss")
    shapes = _shapes(u, h, lemmas, probability=True)
    _require_ties_broken(shapes, Fraction(1, 2 * surrogate.classes), Fraction(3, 4))
    shapes[2].require_nonincreasing()
    return (
        f"it is one-versus-all in the softmax of {'f' if rate == ONE else rate * var('f')}, with"
        f" u(x) = {u} and h(x) = {h};"
        " u - h falls, and there is no kink where two top probabilities can tie"
    )


def _regular_margin(phi: Expr, lemmas: Lemmas) -> Shape:
    shape = Shape(phi, lemmas)
    shape.require_bounded_below()
    shape.require_rounded(None, None)
    shape.require_nonincreasing()
    return shape


def pairwise_sum(surrogate: Surrogate, lemmas: Lemmas, phi: InX) -> str:
    _require_form(surrogate, pairwise(phi, surrogate.scores), surrogate.may_be_centred)
    _regular_margin(phi, lemmas).require_steep(_NOUGHT, _NOUGHT)
    return f"it is pairwise with φ(x) = {phi}, which never rises, falls at 0 and has no convex kink"


def mixture(
    surrogate: Surrogate, lemmas: Lemmas, u: InX, h: InX, phi: InX, weight: Fraction
) -> str:
    if weight < 0:
        raise Rejected("cross-entropy needs a nonnegative weight")
    f = surrogate.scores
    form = weight * cross_entropy(f) + separable(u, h, f) + pairwise(phi, f)
    _require_form(surrogate, form, surrogate.may_be_centred)
    own, other, difference = _shapes(u, h, lemmas)
    own.require_rounded(None, None)
    other.require_rounded(None, None)
    difference.require_nonincreasing()
    margin = _regular_margin(phi, lemmas)
    if not weight and phi.variables:
        margin.require_steep(_NOUGHT, _NOUGHT)
    elif not weight:
        difference.require_steep(_NOUGHT if surrogate.may_be_centred else None, None)
    kinds = (
        (weight, "cross-entropy"),
        (u.variables | h.variables, f"a one-versus-all loss with u(x) = {u} and h(x) = {h}"),
        (phi.variables, f"a pairwise loss with φ(x) = {phi}"),
    )
    named = " plus ".join(words for present, words in kinds if present)
    return f"it is {named}, which keeps the order of the scores, parts ties and has no convex kink"


def _max_margin(surrogate: Surrogate, lemmas: Lemmas, nonincreasing: bool) -> Expr:
    """The φ for which the loss is the greatest φ(f[y] - f[j])."""
    phi, (own, *others) = surrogate.margin_loss, surrogate.scores
    if surrogate.classes < 3:
        raise Rejected("the max family needs three classes")
    lemmas.require(phi >= 0)
    greatest = apply("max", *(_at(phi, own - score) for score in others))
    if not _is_constant(surrogate.losses[0] - greatest):
        _require_form(surrogate, _at(phi, own - apply("max", *others)), centred=False)
        nonincreasing = True
    if nonincreasing:
        Shape(phi, lemmas).require_nonincreasing()
    return phi


def max_bounded(surrogate: Surrogate, lemmas: Lemmas, lead: Fraction) -> str:
    phi, gain = _max_margin(surrogate, lemmas, nonincreasing=True), ZERO + lead
    ahead, level, behind = (_at(phi, margin) for margin in (gain, ZERO, -gain))
    if sign(level - ahead) <= 0 or sign(surrogate.classes * (level - behind) + behind - ahead) < 0:
        raise Rejected("the lead costs more than a tie")
    return (
        f"it is the greatest φ(f[y] - f[j]) for φ(x) = {phi}, which never rises, and for which a"
        f" lead of {lead} pays whenever the classes are not equally likely"
    )


def max_midpoint(surrogate: Surrogate, p: Vector, lemmas: Lemmas) -> None:
    """That f = 0 is optimal for p."""
    if p[:2] != (Fraction(1, 2),) * 2:
        raise Rejected("the midpoint bound needs two classes of probability 1/2")
    phi = _max_margin(surrogate, lemmas, nonincreasing=False)
    lemmas.require(phi + _at(phi, -X) >= 2 * _at(phi, ZERO), [X >= 0])


def max_tie(surrogate: Surrogate, p: Vector, lemmas: Lemmas) -> None:
    """That f = 0 is optimal for p."""
    phi = _max_margin(surrogate, lemmas, nonincreasing=True)
    lemmas.require(max(p) * phi + (1 - max(p)) * _at(phi, -X) >= _at(phi, ZERO), [X >= 0])


def two_classes(surrogate: Surrogate, lemmas: Lemmas, loss: object) -> str:
    if not surrogate.may_be_centred:
        raise Rejected("this step needs scores that sum to zero")
    return f"at f = (x, -x) it is the margin loss {_binary(surrogate, loss)}, which is calibrated"


def two_margins(surrogate: Surrogate, lemmas: Lemmas, loss: object) -> str:
    if surrogate.sum_to_zero:
        raise Rejected("this step needs free scores")
    phi = _binary(surrogate, loss)
    _require_form(surrogate, separable(phi, _at(phi, -X), surrogate.scores) / 2, centred=False)
    return f"it is the mean of the calibrated margin loss {phi} at x = f[y] and at x = -f[j]"


def _binary(surrogate: Surrogate, certificate: object) -> Expr:
    """The loss at the scores (x, -x), once it is shown to be calibrated as a margin loss."""
    from verify.trusted.losses.check import examine

    curve, facts = examine(certificate)
    if surrogate.classes != 2 or curve.loss != surrogate.binary_loss:
        raise Rejected("the binary certificate is about another loss")
    if not any(kind == "calibrated" and fact.value is True for kind, fact in facts):
        raise Rejected("the binary loss is not shown to be calibrated")
    return curve.loss
