"""JAX: `make_jaxpr` gives a list of primitives, which is then run on formulas."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax
import numpy as np
from jax.extend.core import Literal

from verify.read.code import arrays, scalars
from verify.read.code.arrays import Formulas, Trace, each, formulas, reduced
from verify.read.code.calling import Floats, Loss
from verify.read.code.moving import Tokens
from verify.read.code.numbers import NAN, evaluate
from verify.read.code.source import (
    CONTROL_FLOW,
    RANDOM,
    Line,
    Refusal,
    lacking,
    line_of,
    users_line,
)
from verify.trusted.expr import ZERO, Expr, num

_UNTRACEABLE = (
    jax.errors.ConcretizationTypeError,
    jax.errors.TracerArrayConversionError,
    jax.errors.TracerIntegerConversionError,
    jax.errors.NonConcreteBooleanIndexError,
)
_MOVES = {"gather": (0,), "dynamic_slice": (0,), "pad": (0, 1)}
_MOVES |= {"scatter": (0, 2), "dynamic_update_slice": (0, 1)}
"""Primitives that only rearrange, with the positions of their data. The rest are indices."""


def _broadcast(x: Formulas, shape: Any, broadcast_dimensions: Any, **_: Any) -> Formulas:
    new = [axis for axis in range(len(shape)) if axis not in broadcast_dimensions]
    return np.broadcast_to(np.expand_dims(x, new), shape)


def _select(which: Expr, *cases: Expr) -> Expr:
    if which.is_condition:
        return scalars.where(which, cases[1], cases[0])
    found = cases[-1]
    for k in reversed(range(len(cases) - 1)):
        found = scalars.where(scalars.compare("eq", which, num(k)), cases[k], found)
    return found


def _slice(x: Formulas, start_indices: Any, limit_indices: Any, strides: Any) -> Any:
    return x[tuple(map(slice, start_indices, limit_indices, strides or [1] * x.ndim))]


def _contract(a: Formulas, b: Formulas, dimension_numbers: Any, **_: Any) -> Formulas:
    (a_summed, b_summed), (a_shared, b_shared) = dimension_numbers

    def arranged(x: Formulas, shared: Any, summed: Any) -> Formulas:
        free = [axis for axis in range(x.ndim) if axis not in (*shared, *summed)]
        sizes = [int(np.prod([x.shape[k] for k in group])) for group in (shared, free, summed)]
        return x.transpose([*shared, *free, *summed]).reshape(sizes)

    right = arranged(b, b_shared, b_summed).swapaxes(1, 2)
    return arrays.matrix_product(arranged(a, a_shared, a_summed), right)


def _running_sums(x: Formulas, axis: int, reverse: bool) -> Formulas:
    flipped = (axis,) if reverse else ()
    return np.flip(arrays.running_sums(np.flip(x, flipped), axis), flipped)


def _sort(x: Formulas, *carried: Formulas, dimension: int, **_: Any) -> list[Formulas]:
    order = [arrays.sorting_order(x, dimension)] if carried else []

    def carry(values: Formulas) -> Formulas:
        issued = (tokens := Tokens()).issue(values)
        return tokens.moved(lambda places: np.take_along_axis(issued, places[0], dimension), order)

    return [arrays.ascending(x, dimension), *map(carry, carried)]


def _top(x: Formulas, k: int, axis: int = -1) -> list[Formulas]:
    both = arrays.ascending(x, axis), arrays.sorting_order(x, axis)
    return [np.flip(part, axis).take(range(k), axis) for part in both]


def _elementwise(operation: Callable[..., Expr]) -> Callable[..., Formulas]:
    return lambda *operands, **_: each(operation, *operands)


def _reduction(name: str) -> Callable[..., Formulas]:
    return lambda x, axes, **_: reduced(name, x, axes)


_PRIMITIVES: dict[str, Callable[..., Any]] = {
    **{name: _elementwise(operation) for name, operation in scalars.ELEMENTWISE.items()},
    **{"max": _elementwise(scalars.maximum), "min": _elementwise(scalars.minimum)},
    **{f"reduce_{name}": _reduction(name) for name in ("sum", "prod", "max", "min")},
    **{"reduce_and": _reduction("all"), "reduce_or": _reduction("any")},
    **{name: _reduction(name) for name in ("argmax", "argmin")},
    **dict.fromkeys(
        ("stop_gradient", "copy", "reshape", "squeeze", "device_put"), lambda x, **_: x
    ),
    **{"select_n": _elementwise(_select), "broadcast_in_dim": _broadcast, "slice": _slice},
    **{"dot_general": _contract, "cumsum": _running_sums, "sort": _sort, "top_k": _top},
    "convert_element_type": lambda x, new_dtype, **_: arrays.converted(x, _kind(new_dtype)),
    "integer_pow": lambda x, y: each(scalars.power, x, y),
    "clamp": lambda low, x, high: arrays.clip(x, low, high),
    "transpose": lambda x, permutation: x.transpose(permutation),
    "rev": lambda x, dimensions: np.flip(x, dimensions),
    "concatenate": lambda *parts, dimension: np.concatenate(parts, dimension),
    "stack": lambda *parts, axis: np.stack(parts, axis),
    "split": lambda x, sizes, axis: np.split(x, np.cumsum(sizes)[:-1], axis),
    "iota": lambda shape, dimension, **_: formulas(np.indices(shape)[dimension]),
}


def _kind(dtype: Any) -> str:
    return "f" if jax.numpy.issubdtype(dtype, np.floating) else str(np.dtype(dtype).kind)


def _moved(equation: Any, operands: Sequence[Formulas]) -> Formulas:
    """What a primitive that rearranges its data does, seen by running it on tokens."""
    name, options, tokens = equation.primitive.name, dict(equation.params), Tokens()
    data = {position: tokens.issue(operands[position]) for position in _MOVES[name]}
    if name == "gather":
        options["fill_value"] = int(tokens.issue(NAN))

    def move(places: list[Any]) -> Any:
        waiting = (place.astype(np.int32) for place in places)
        given = [data[k] if k in data else next(waiting) for k in range(len(operands))]
        return equation.primitive.bind(*given, **options)

    return tokens.moved(move, [x for k, x in enumerate(operands) if k not in data])


def _accumulated(equation: Any, base: Formulas, where: Formulas, updates: Formulas) -> Formulas:
    """`x.at[...].add(...)`. Its Jacobian says which entries each update is added to."""
    index, zeros = arrays.indices(where).astype(np.int32), np.zeros(base.shape, np.float32)
    scatter = partial(equation.primitive.bind, zeros, index, **equation.params)
    reach = np.asarray(jax.jacfwd(scatter)(np.zeros(updates.shape, np.float32)), dtype=int)
    added = arrays.matrix_product(reach.reshape(base.size, -1), updates.ravel())
    return each(scalars.add, base, added.reshape(base.shape))


def _apply(equation: Any, operands: list[Formulas], trace: Trace) -> Any:
    name, options = equation.primitive.name, equation.params
    if name.startswith(("random_", "threefry")):
        raise Refusal(RANDOM)
    if name == "cond":
        cases = [_run(branch, operands[1:], trace) for branch in options["branches"]]
        return [each(_select, operands[0], *outputs) for outputs in zip(*cases, strict=True)]
    if name != "scan" and (inner := options.get("call_jaxpr", options.get("jaxpr"))) is not None:
        return _run(inner, operands, trace)
    if name in _MOVES:
        return _moved(equation, operands)
    if name == "scatter-add":
        return _accumulated(equation, *operands)
    whole = name == "div" and _kind(equation.outvars[0].aval.dtype) != "f"
    if name in _PRIMITIVES and not whole:
        return _PRIMITIVES[name](*operands, **options)
    if any(map(arrays.varies, operands)):
        raise Refusal(CONTROL_FLOW) if name == "while" else lacking(name)
    limits = {"inf": "inf", "nan": "nan"}
    plain = [
        np.array([evaluate(x, limits) for x in array.flat], v.aval.dtype).reshape(array.shape)
        for array, v in zip(operands, equation.invars, strict=True)
    ]
    return equation.primitive.bind(*plain, **options)


def _run(program: Any, inputs: Sequence[Formulas], trace: Trace) -> list[Formulas]:
    jaxpr = getattr(program, "jaxpr", program)
    values = dict(zip(jaxpr.invars, inputs, strict=True))
    for name, value in zip(jaxpr.constvars, getattr(program, "consts", ()), strict=True):
        if jax.dtypes.issubdtype(name.aval.dtype, jax.dtypes.prng_key):
            value = ZERO
        values[name] = formulas(value)

    def read(atom: Any) -> Formulas:
        if isinstance(atom, Literal):
            return formulas(np.asarray(atom.val, atom.aval.dtype))
        return values[atom]

    for equation in jaxpr.eqns:
        line, operands = _line(equation), list(map(read, equation.invars))
        try:
            result = _apply(equation, operands, trace)
        except Refusal as refusal:
            raise refusal.at(line) from None
        if equation.primitive.name == "stop_gradient" and arrays.varies(operands[0]):
            trace.cuts.append(line)
        results = result if isinstance(result, list) else [result]
        for name, value in zip(equation.outvars, results, strict=True):
            values[name] = formulas(value).reshape(name.aval.shape)
            trace.record(values[name], line)
    return list(map(read, jaxpr.outvars))


def _line(equation: Any) -> Line | None:
    stack = equation.source_info.traceback
    return users_line(
        (frame.file_name, frame.line_num) for frame in (stack.frames if stack else ())
    )


def _narrow(array: Any) -> Any:
    return array.astype(jax.dtypes.canonicalize_dtype(array.dtype))


def trace(loss: Loss, unknowns: Formulas, scores: Floats, labels: Any) -> Trace:
    def call(scores: Any) -> Any:
        try:
            return loss(scores, _narrow(labels))
        except Refusal as refusal:
            if isinstance(cause := refusal.__cause__, _UNTRACEABLE):
                raise Refusal(CONTROL_FLOW, line_of(cause)) from None
            raise

    result = Trace()
    with jax.disable_jit():
        program = jax.make_jaxpr(call)(_narrow(scores))
    (result.value,) = _run(program, [unknowns], result)
    return result


def runner(loss: Loss, labels: Any) -> Callable[[Floats], tuple[Floats, Floats | None]]:
    def summed(scores: Any) -> tuple[Any, Any]:
        value = jax.numpy.asarray(loss(scores, _narrow(labels)), float)
        return value.sum(), value

    compiled = jax.jit(jax.grad(summed, has_aux=True))

    def run(scores: Floats) -> tuple[Floats, Floats | None]:
        slope, value = compiled(_narrow(scores))
        return np.asarray(value), np.asarray(slope)

    return run


def owns(loss: Loss, scores: Floats, labels: Any) -> bool:
    try:
        jax.eval_shape(lambda scores: loss(scores, _narrow(labels)), _narrow(scores))
    except Refusal as refusal:
        # NumPy's functions ask a tracer for its array; JAX's own code fails in the other ways.
        if not isinstance(refusal.__cause__, jax.errors.ConcretizationTypeError):
            raise
    return True
