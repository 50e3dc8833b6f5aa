"""NumPy: the code is run on an array of formulas, to which NumPy hands each operation.

A few functions, such as `np.asarray`, `float` and SciPy's `logsumexp`, never hand over. While the
trace lasts, their names are bound to stand-ins that do.
"""

import builtins
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial, reduce
from typing import Any

import numpy as np

from verify.read.code import arrays, scalars
from verify.read.code.arrays import Formulas, Trace, each, formulas, reduced
from verify.read.code.calling import Floats, Loss
from verify.read.code.moving import Tokens
from verify.read.code.simplifying import simplified
from verify.read.code.source import CONTROL_FLOW, Refusal, current_line, is_users, lacking
from verify.trusted.expr import TRUE, Expr

_MOVES = {
    *("reshape", "ravel", "squeeze", "transpose", "swapaxes", "copy", "take", "repeat", "flip"),
    *("expand_dims", "moveaxis", "broadcast_to", "take_along_axis", "concatenate", "stack"),
    *("hstack", "vstack", "column_stack", "delete", "append", "tile", "roll", "diagonal"),
    *("atleast_1d", "atleast_2d", "shape", "ndim", "size"),
}
_ADDS_UP = {"add": "sum", "multiply": "prod", "maximum": "max", "minimum": "min"}
_ADDS_UP |= {"logaddexp": "logsumexp"}


def _reduction(name: str) -> Callable[..., Formulas]:
    def reduce(
        a: Any, axis: Any = None, dtype: Any = None, keepdims: bool = False, ddof: int = 0
    ) -> Formulas:
        return reduced(name, a, axis, keepdims, **({"correction": ddof} if ddof else {}))

    return reduce


def _average(a: Any, axis: Any = None, weights: Any = None) -> Formulas:
    if weights is None:
        return reduced("mean", a, axis)
    spread = formulas(weights)
    if spread.shape != np.shape(a):
        spread = np.expand_dims(spread, [k for k in range(a.ndim) if k != axis % a.ndim])
    parts = each(scalars.mul, a, spread), np.broadcast_to(spread, a.shape)
    return each(scalars.div, *(reduced("sum", part, axis) for part in parts))


def _norm(x: Any, ord: int | None = None, axis: Any = None, keepdims: bool = False) -> Formulas:
    if ord not in (None, 1, 2) or (ord and axis is None and x.ndim > 1):
        raise lacking(f"norm of order {ord}")
    if ord == 1:
        return reduced("sum", each(scalars.absolute, x), axis, keepdims)
    return each(scalars.sqrt, reduced("sum", each(scalars.power, x, 2), axis, keepdims))


def _filled(a: Any, fill_value: Any, dtype: Any = None) -> Formulas:
    return arrays.converted(formulas(np.full(a.shape, fill_value)), np.dtype(dtype).kind)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _reduction(name) for name in arrays.REDUCTIONS},
    **{"amax": _reduction("max"), "amin": _reduction("min"), "average": _average, "norm": _norm},
    **dict.fromkeys(("dot", "matmul"), arrays.matrix_product),
    "where": partial(each, scalars.where),
    "clip": lambda a, a_min=None, a_max=None, min=None, max=None: arrays.clip(
        a, min if a_min is None else a_min, max if a_max is None else a_max
    ),
    "sort": lambda a, axis=-1: arrays.ascending(a, axis),
    "cumsum": lambda a, axis=None: arrays.running_sums(a.ravel() if axis is None else a, axis or 0),
    "softmax": lambda x, axis=None: arrays.softmax(x, axis),
    "log_softmax": lambda x, axis=None: arrays.log_softmax(x, axis),
    "softplus": partial(each, scalars.softplus),
    "full_like": _filled,
    "ones_like": lambda a, dtype=None: _filled(a, 1, dtype),
    **dict.fromkeys(("zeros_like", "empty_like"), lambda a, dtype=None: _filled(a, 0, dtype)),
    "astype": lambda a, dtype, copy=True: arrays.converted(a, np.dtype(dtype).kind),
    **dict.fromkeys(
        ("asarray", "asanyarray", "ascontiguousarray"), lambda a, dtype=None: _as_array(a)
    ),
    "array": lambda a, dtype=None, copy=True: _as_array(a).copy(),
    "flatten": lambda a: a.flatten(),
    "item": lambda a: a.reshape(()),
}


def _as_array(value: Any) -> Formulas:
    if isinstance(value, list | tuple):
        return np.stack([_as_array(part) for part in value])
    return value if isinstance(value, np.ndarray) and value.dtype == object else formulas(value)


def _unwrapped(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_unwrapped, value))
    return value.values if isinstance(value, Traced) else value


def _traced_among(values: Any) -> "Traced | None":
    if isinstance(values, list | tuple):
        return next((found for part in values if (found := _traced_among(part)) is not None), None)
    return values if isinstance(values, Traced) else None


class Traced(np.lib.mixins.NDArrayOperatorsMixin):
    """An array of formulas that passes for an array of floats."""

    dtype = np.dtype(float)

    def __init__(self, values: Any, trace: Trace) -> None:
        exact = isinstance(values, np.ndarray) and all(isinstance(x, Expr) for x in values.flat)
        self.values: Formulas = values if exact else formulas(values)
        self._trace = trace
        trace.record(self.values, current_line())

    def call(self, name: str, *args: Any, **options: Any) -> Any:
        """NumPy's or SciPy's function of this name."""
        operation = getattr(np, name) if name in _MOVES else _FUNCTIONS.get(name)
        out, options = options.pop("out", None), {k: _unwrapped(v) for k, v in options.items()}
        if operation is None and name in scalars.ELEMENTWISE:
            operation = partial(each, scalars.ELEMENTWISE[name])
        if operation is None:
            raise lacking(name)
        if name in ("take", "take_along_axis", "delete") and len(args) > 1:
            args = (args[0], _index(args[1]), *args[2:])
        try:
            result = operation(*_unwrapped(args), **options)
        except TypeError:
            raise lacking(f"{name}, with these arguments,") from None
        if name in ("shape", "ndim", "size"):
            return result
        target = out[0] if isinstance(out, tuple) else out
        if isinstance(target, Traced):
            target[...] = Traced(result, self._trace)
            return target
        if target is not None:
            raise Refusal(_PLAIN)
        return Traced(result, self._trace)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if method == "reduce" and ufunc.__name__ in _ADDS_UP:
            return self.call(_ADDS_UP[ufunc.__name__], *inputs, **{"axis": 0, **options})
        if method != "__call__":
            raise lacking(f"{ufunc.__name__}.{method}")
        return self.call(ufunc.__name__, *inputs, **options)

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        return self.call(function.__name__, *args, **options)

    def __getattr__(self, name: str) -> Any:
        if name in ("shape", "ndim", "size"):
            return getattr(self.values, name)
        if name == "T":
            return self.call("transpose", self)
        if name in ("reshape", "transpose"):
            return lambda *sizes: Traced(getattr(self.values, name)(*sizes), self._trace)
        if name.startswith("_") or not hasattr(np.ndarray, name):
            raise AttributeError(f"'numpy.ndarray' object has no attribute {name!r}")
        return partial(self.call, name, self)

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator["Traced"]:
        return (self[k] for k in range(len(self)))

    def __getitem__(self, key: Any) -> "Traced":
        parts, tokens = key if isinstance(key, tuple) else (key,), Tokens()
        places = [part.values for part in parts if isinstance(part, Traced)]
        if not any(map(arrays.varies, places)):
            return Traced(self.values[_index(key)], self._trace)
        issued = tokens.issue(self.values)

        def move(places: list[Any]) -> Any:
            waiting = iter(places)
            return issued[tuple(next(waiting) if isinstance(x, Traced) else x for x in parts)]

        return Traced(tokens.moved(move, places), self._trace)

    def __setitem__(self, key: Any, value: Any) -> None:
        given = formulas(_unwrapped(value))
        self.values[_index(key)] = given if given.ndim else given.item()

    def __bool__(self) -> bool:
        if (known := simplified(scalars.truth(self.values.item()))).variables:
            raise Refusal(CONTROL_FLOW)
        return known == TRUE

    def __array__(self, *_: Any, **__: Any) -> Any:
        raise Refusal(_PLAIN)

    __float__ = __int__ = __index__ = __array__


_PLAIN = (
    "the scores are turned into plain numbers, which cannot be traced: use NumPy's functions and"
    " not `math`, and make an array to fill with `np.zeros_like(scores)`"
)


def _index(key: Any) -> Any:
    if isinstance(key, tuple):
        return tuple(map(_index, key))
    return arrays.indices(key.values) if isinstance(key, Traced) else key


def _stand_in(name: str, original: Callable[..., Any]) -> Callable[..., Any]:
    def function(*args: Any, **options: Any) -> Any:
        if (traced := _traced_among(args)) is None:
            return original(*args, **options)
        if original in (builtins.max, builtins.min) and not options:
            return reduce(getattr(np, f"{name}imum"), args if args[1:] else args[0])
        return traced.call(name, *args, **options)

    return function


class _FloatType(type):
    def __instancecheck__(cls, value: object) -> bool:
        return isinstance(value, float)


class _Float(float, metaclass=_FloatType):
    dtype = np.dtype(float)

    def __new__(cls, value: Any = 0.0) -> Any:
        return value.item() if isinstance(value, Traced) else float(value)


@contextmanager
def _handing_over(loss: Loss) -> Iterator[None]:
    special = sys.modules.get("scipy.special")
    homes = [(np, ("asarray", "asanyarray", "ascontiguousarray", "array"))]
    homes += [(special, ("logsumexp", "softmax", "log_softmax", "softplus"))] if special else []
    stand_ins = {
        id(original): _stand_in(name, original)
        for module, names in homes
        for name in names
        if (original := getattr(module, name, None)) is not None
    }
    shadows = {"float": _Float, "max": _stand_in("max", max), "min": _stand_in("min", min)}
    modules = [vars(m) for m in list(sys.modules.values()) if isinstance(m, type(sys))]
    users = [names for names in modules if is_users(names.get("__file__") or np.__file__)]
    users.append(getattr(loss.function, "__globals__", {}))
    with ExitStack() as stack:
        for names in (*users, *(vars(module) for module, _ in homes)):
            for name in [name for name, value in names.items() if id(value) in stand_ins]:
                stack.callback(names.__setitem__, name, names[name])
                names[name] = stand_ins[id(names[name])]
        for names in users:
            for name in shadows.keys() - names.keys():
                stack.callback(names.pop, name)
                names[name] = shadows[name]
        yield


def trace(loss: Loss, unknowns: Formulas, scores: Floats, labels: Any) -> Trace:
    result = Trace()
    with _handing_over(loss), np.errstate(all="ignore"):
        value = loss(Traced(unknowns.copy(), result), labels.copy())
    result.value = _as_array(_unwrapped(value))
    return result


def runner(loss: Loss, labels: Any) -> Callable[[Floats], tuple[Floats, Floats | None]]:
    def run(scores: Floats) -> tuple[Floats, Floats | None]:
        with np.errstate(all="ignore"):
            return np.asarray(loss(scores.copy(), labels.copy()), dtype=float), None

    return run


def owns(loss: Loss, scores: Floats, labels: Any) -> bool:
    with np.errstate(all="ignore"):
        return isinstance(
            loss(scores.copy(), labels.copy()), np.ndarray | np.generic | float | list
        )
