"""Read a loss as a member of each family, and propose its parts to the checker."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from verify.search.multiclass.numeric import evaluate
from verify.search.multiclass.steps import Step, optimum_step
from verify.search.workspace import Workspace
from verify.trusted.errors import InputError
from verify.trusted.expr import ZERO, Expr, to_json
from verify.trusted.multiclass.families import cross_entropy, pairwise
from verify.trusted.multiclass.surrogate import Ray, Surrogate, X
from verify.trusted.multiclass.terms import build, multiplied_out, readable, terms, tidy

_STRIDE = Fraction(1, 10**5)
_FURTHEST, _GRID = 500, 10**4
_MARGIN = 1e-7
_LEADS = (1, 2, 4, 16, 256)


def family_steps(surrogate: Surrogate) -> Iterator[Step]:
    """Every reading of the loss, and of the loss of -f."""
    for negated in (False, True):
        for family, parts in _readings(surrogate.negated if negated else surrogate):
            fields = {
                k: to_json(readable(v)) if isinstance(v, Expr) else v for k, v in parts.items()
            }
            yield {"step": "family", "family": family, "negated": negated, **fields}


def binary_steps(surrogate: Surrogate, workspace: Workspace) -> Iterator[Step]:
    """With two classes, the loss may be a margin loss, or the mean of two."""
    if surrogate.classes != 2:
        return
    from verify.search.losses.decisions import decide_calibration

    for negated in (False, True):
        loss = (surrogate.negated if negated else surrogate).binary_loss
        try:
            decision = decide_calibration(loss, workspace)
        except InputError as error:
            raise InputError(f"at f = {'(-x, x)' if negated else '(x, -x)'}, {error}") from None
        if decision.holds:
            family = "two classes" if surrogate.may_be_centred else "two margins"
            yield {
                "step": "family",
                "family": family,
                "negated": negated,
                "loss": decision.certificate,
            }


def max_family_steps(surrogate: Surrogate) -> Iterator[Step]:
    """Distributions for which f = 0 may be optimal, if the loss takes a maximum."""
    classes = surrogate.classes
    if classes > 2 and any(node.op == "max_others" for node in surrogate.formula.walk()):
        origin = Ray.point([Fraction(0)] * classes)
        yield optimum_step(
            tuple(Fraction(k < 2, 2) for k in range(classes)), origin, "max-midpoint"
        )
        for weight in (10, 1000):
            p = (Fraction(weight + (k == 0), weight * classes + 1) for k in range(classes))
            yield optimum_step(tuple(p), origin, "max-tie")


def _readings(surrogate: Surrogate) -> Iterator[tuple[str, dict[str, Any]]]:
    for rate in _rates(surrogate):
        loss = surrogate.of_probabilities(rate)
        if loss.variables <= {score.name for score in surrogate.scores}:
            rest = Fraction(1, 2 * surrogate.classes)
            u, h = (_section(surrogate, loss, k, rest=rest) for k in (0, 1))
            yield "softmax", {"u": u, "h": h, "rate": rate}
    loss = _centred(surrogate)
    if surrogate.may_be_centred:
        yield "pairwise", {"phi": _section(surrogate, loss, 1, -X)}
        for u, h in _centred_parts(surrogate, loss):
            for high in dict.fromkeys([None, _outruns(u, h)]):
                yield "sum-to-zero", {"u": u, "h": h, **_window(None, high)}
        yield "saturating", {"h": _section(surrogate, loss, 1)}
    if not surrogate.sum_to_zero:
        u, h = (_section(surrogate, surrogate.losses[0], k) for k in (0, 1))
        for ends in dict.fromkeys([(None, None), _good_scores(u, h, surrogate.classes)]):
            yield "one-versus-all", {"u": u, "h": h, **_window(*ends)}
        yield "link", {"u": u, "h": h}
    yield "mixture", _mixture(surrogate, loss)
    if any(node.op == "max_others" for node in surrogate.formula.walk()):
        yield from (("max", {"lead": str(lead)}) for lead in _LEADS)


def _section(
    surrogate: Surrogate, term: Expr, label: int, value: Expr = X, rest: Fraction = Fraction(0)
) -> Expr:
    """The term as one score varies, without its constant part."""
    values = {f.name: value if k == label else ZERO + rest for k, f in enumerate(surrogate.scores)}
    return build({key: c for key, c in terms(term.substitute(values)).items() if key.variables})


def _rates(surrogate: Surrogate) -> list[Expr]:
    """The factors by which the first score appears in an exponential, made positive."""
    name, rates = surrogate.scores[0].name, []
    for node in surrogate.losses[0].walk():
        if node.op == "exp" and node.variables:
            exponent = node.args[0].substitute(dict.fromkeys(node.variables - {name}, 0))
            rate = tidy(exponent.substitute({name: 1}) - exponent.substitute({name: 0}))
            if (value := evaluate(rate, {})) > 0 or value < 0:
                rates.append(rate if value > 0 else tidy(-rate))
    return list(dict.fromkeys(rates))[:3]


def _centred(surrogate: Surrogate) -> Expr:
    """The loss, without the sums of all scores if these may be taken to be zero."""

    def vanish(node: Expr) -> Expr:
        if node.op != "sum_all":
            return node
        summand = node.args[0].rewrite(
            lambda part: X if part == Expr("score", name=node.name) else part
        )
        linear = not any(part.op == "score" for part in summand.walk()) and set(terms(summand)) == {
            X
        }
        return ZERO if linear else node

    if not surrogate.may_be_centred:
        return surrogate.losses[0]
    return Surrogate(surrogate.formula.rewrite(vanish), surrogate.classes, True).losses[0]


def _centred_parts(surrogate: Surrogate, loss: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Where scores sum to zero, the products of two scores add up to squares, and a line may be
    added to both parts."""
    u, h = (_section(surrogate, loss, k) for k in (0, 1))
    f, expanded = surrogate.scores, multiplied_out(loss)
    with_own, among_others = (expanded.get(tidy(f[k] * f[-1]), 0) for k in (0, 1))
    if surrogate.classes == 2:
        among_others = 0
    half = Fraction(among_others) / 2
    u, h = tidy(u + (half - with_own) * X**2), tidy(h - half * X**2)
    for slope in dict.fromkeys([0, terms(h).get(X, 0), terms(u).get(X, 0)]):
        yield tidy(u - slope * X), tidy(h - slope * X)


def _mixture(surrogate: Surrogate, loss: Expr) -> dict[str, Any]:
    f = surrogate.scores
    entropy = tidy(cross_entropy(f))
    weight = next((terms(loss).get(key, 0) for key in terms(entropy) if key.op == "log"), 0)
    rest = terms(loss - weight * entropy)
    joint = build({key: c for key, c in rest.items() if key.variables == {f[0].name, f[1].name}})
    phi = _section(surrogate, joint, 0)
    u, h = (_section(surrogate, build(rest) - pairwise(phi, f), k) for k in (0, 1))
    return {"weight": str(weight), "u": u, "h": h, "phi": phi}


def _window(low: Fraction | None, high: Fraction | None) -> dict[str, Any]:
    ends = {"low": low, "high": high, "stride": _STRIDE}
    return {name: None if value is None else str(value) for name, value in ends.items()}


def _rise(part: Expr, start: float) -> float:
    ends = (evaluate(part, {X.name: start + step}) for step in (0.0, float(_STRIDE)))
    first, second = map(float, ends)
    return (second - first) / float(_STRIDE)


def _first(beyond: Callable[[float], bool], start: int = -_FURTHEST) -> Fraction | None:
    """The first point of a fine grid from which on a condition holds, if there is one."""
    low, high = start * _GRID, _GRID
    while not beyond(high / _GRID):
        low, high = high, 2 * high
        if high > _FURTHEST * _GRID:
            return None
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if beyond(middle / _GRID) else (middle, high)
    return Fraction(high + 1, _GRID)


def _good_scores(u: Expr, h: Expr, classes: int) -> tuple[Fraction | None, Fraction | None]:
    """A range that holds the best scores for the probabilities from 1/K to 1/2."""
    high = _first(lambda x: min(_rise(h, x), _rise(u, x) + _rise(h, x)) > _MARGIN)
    low = _first(
        lambda x: max(_rise(u, -x), _rise(u, -x) + (classes - 1) * _rise(h, -x)) < -_MARGIN
    )
    return None if low is None else -low, high


def _outruns(u: Expr, h: Expr) -> Fraction | None:
    """A score at which both parts rise faster than either does at 0."""
    level = max(_rise(u, 0), _rise(h, 0)) + _MARGIN
    return _first(lambda x: min(_rise(u, x), _rise(h, x)) > level, start=0)
