"""Losses in floating point, at many scores at once. They guide searches and draw figures."""

import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verify.trusted.expr import Expr
from verify.trusted.multiclass.surrogate import Surrogate

Floats = NDArray[np.float64]
HUGE = 1e30

_OPERATIONS: Mapping[str, Callable[..., Any]] = {
    **{name: getattr(np, name) for name in ("exp", "log", "sqrt", "tanh", "cosh", "sinh", "atan")},
    **{"add": np.add, "sub": np.subtract, "mul": np.multiply, "div": np.divide, "pow": np.pow},
    **{"lt": np.less, "le": np.less_equal, "gt": np.greater, "ge": np.greater_equal},
    **{"eq": np.equal, "ne": np.not_equal, "neg": np.negative, "not": np.logical_not},
    **{"abs": np.abs, "pi": lambda: math.pi, "true": lambda: True, "false": lambda: False},
    **{"sin": np.sin, "cos": np.cos},
    "erf": np.vectorize(math.erf, otypes=[float]),
    "max": lambda *parts: reduce(np.maximum, parts),
    "min": lambda *parts: reduce(np.minimum, parts),
    "and": lambda *parts: reduce(np.logical_and, parts),
    "or": lambda *parts: reduce(np.logical_or, parts),
    "piecewise": lambda *parts: np.select(list(parts[1::2]), list(parts[::2]), math.nan),
}


def evaluate(term: Expr, values: Mapping[str, Floats | float]) -> Any:
    """The term's values, with nan or an infinity where it is undefined or overflows."""
    found: dict[Expr, Any] = {}
    with np.errstate(all="ignore"):
        for node in term.walk():
            if node.op == "var":
                found[node] = values[node.name]
            elif node.op == "num":
                found[node] = np.float64(Decimal(node.value.numerator) / node.value.denominator)
            else:
                found[node] = _OPERATIONS[node.op](*(found[argument] for argument in node.args))
    return found[term]


def at_scores(surrogate: Surrogate, term: Expr, scores: Floats) -> Floats:
    """The term at each vector of scores, these being along the last axis."""
    values = {f.name: scores[..., k] for k, f in enumerate(surrogate.scores)}
    return np.broadcast_to(evaluate(term, values), scores.shape[:-1]).astype(float)


def loss_vectors(surrogate: Surrogate, scores: Floats) -> Floats:
    """The losses for all labels, with HUGE for one that overflows."""
    losses = np.stack([at_scores(surrogate, loss, scores) for loss in surrogate.losses], axis=-1)
    return np.where(np.abs(losses) < HUGE, losses, HUGE)


def feasible(surrogate: Surrogate, scores: Floats) -> Floats:
    return scores - scores.mean(axis=-1, keepdims=True) if surrogate.sum_to_zero else scores


def cloud(surrogate: Surrogate, scales: tuple[float, ...], count: int) -> Floats:
    """The same random scores on every run, `count` at each scale."""
    draws = np.random.default_rng(0).normal(size=(len(scales), count, surrogate.classes))
    return feasible(surrogate, np.concatenate(draws * np.array(scales)[:, None, None]))
