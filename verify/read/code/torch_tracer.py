"""PyTorch: `make_fx` gives a graph of core ATen operations, which is then run on formulas.

Each tensor's storage has a twin that holds formulas, so views and in-place operations mean what
they do in PyTorch.
"""

from collections.abc import Callable
from functools import cache, partial
from itertools import takewhile
from typing import Any

import numpy as np
import torch
from torch._decomp import core_aten_decompositions
from torch.fx.experimental.proxy_tensor import get_proxy_mode, make_fx
from torch.utils._pytree import tree_leaves, tree_map_only

from verify.read.code import arrays, scalars
from verify.read.code.arrays import Formulas, Trace, each, formulas, reduced
from verify.read.code.calling import Floats, Loss
from verify.read.code.moving import Tokens
from verify.read.code.simplifying import simplified
from verify.read.code.source import CONTROL_FLOW, RANDOM, Line, Refusal, current_line, lacking
from verify.trusted.expr import ZERO, Expr

_aten = torch.ops.aten
_EXPORTS = ("numpy", "tolist", "__array__")
_EXACT_SOFTPLUS = 20
"""From here on softplus(x) and x are the same float32, so its threshold changes no value."""
_DATA = ("self", "tensors", "src", "source", "value", "values")
_MOVES = {
    *("cat", "gather", "index", "index_select", "index_put", "scatter", "flip", "repeat", "roll"),
    *("select_scatter", "slice_scatter", "diagonal_scatter", "masked_select", "masked_scatter"),
    *("constant_pad_nd", "_unsafe_index", "take"),
}


def _softplus(x: Formulas, beta: float = 1, threshold: float = _EXACT_SOFTPLUS) -> Formulas:
    scaled = each(scalars.mul, x, beta)
    smooth = each(scalars.div, each(scalars.softplus, scaled), beta)
    if threshold >= _EXACT_SOFTPLUS:
        return smooth
    return each(scalars.where, each(partial(scalars.compare, "gt"), scaled, threshold), x, smooth)


def _reduction(name: str) -> Callable[..., Formulas]:
    def reduce(x: Formulas, dim: Any = None, keepdim: bool = False, **options: Any) -> Formulas:
        extra = {"correction": int(options.get("correction", 1))} if name == "var" else {}
        return reduced(name, x, None if dim == [] else dim, keepdim, **extra)

    return reduce


def _extreme(name: str) -> Callable[..., Any]:
    def reduce(x: Formulas, dim: int | None = None, keepdim: bool = False) -> Any:
        best = reduced(name, x, dim, keepdim)
        return best if dim is None else (best, reduced(f"arg{name}", x, dim, keepdim))

    return reduce


def _sort(x: Formulas, dim: int = -1, descending: bool = False, **_: Any) -> tuple[Formulas, ...]:
    both = arrays.ascending(x, dim), arrays.sorting_order(x, dim)
    return tuple(np.flip(part, dim) if descending else part for part in both)


def _top(x: Formulas, k: int, dim: int = -1, largest: bool = True, *_: Any) -> tuple[Formulas, ...]:
    return tuple(part.take(range(k), dim) for part in _sort(x, dim, largest))


def _multilabel_margin(x: Formulas, target: Formulas, reduction: int) -> tuple[Formulas, Formulas]:
    """PyTorch's own decomposition also counts the padding after the last target."""
    rows = zip(np.atleast_2d(x), np.atleast_2d(arrays.indices(target)), strict=True)
    losses, marks = [], []
    for scores, listed in rows:
        own = list(takewhile(lambda k: k >= 0, listed))
        marks.append([float(k in own) for k in range(len(scores))])
        gaps = each(scalars.sub, np.delete(scores, own), scores[own][:, None])
        hinges = reduced("sum", arrays.clip(each(scalars.add, 1, gaps), 0), None)
        losses.append(each(scalars.div, hinges, len(scores)).item())
    value = reduced(("mean", "sum")[reduction - 1], losses, None) if reduction else formulas(losses)
    return value, formulas(marks)


def _with_alpha(operation: Callable[[Expr, Expr], Expr]) -> Callable[..., Formulas]:
    return lambda a, b, alpha=1: each(operation, a, each(scalars.mul, b, alpha))


def _leaky(x: Formulas, slope: float = 0.01) -> Formulas:
    return each(scalars.add, arrays.clip(x, 0), each(scalars.mul, arrays.clip(x, None, 0), slope))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **{name: partial(each, operation) for name, operation in scalars.ELEMENTWISE.items()},
    **{name: _reduction(name) for name in arrays.REDUCTIONS},
    **{"amax": _reduction("max"), "amin": _reduction("min")},
    **{"max": _extreme("max"), "min": _extreme("min"), "sort": _sort, "topk": _top},
    **{"add": _with_alpha(scalars.add), "sub": _with_alpha(scalars.sub)},
    **dict.fromkeys(("mm", "bmm"), arrays.matrix_product),
    **dict.fromkeys(
        ("clone", "_to_copy", "lift_fresh_copy", "_unsafe_view"), lambda x, *_, **__: x
    ),
    **dict.fromkeys(("full_like", "full", "fill"), lambda _, value, **__: formulas(value)),
    "scalar_tensor": lambda value, **_: formulas(value),
    "copy": lambda _, source, *__: source,
    "clamp": lambda x, min=None, max=None: arrays.clip(x, min, max),
    "hardtanh": lambda x, low=-1, high=1: arrays.clip(x, low, high),
    "leaky_relu": _leaky,
    "softplus": _softplus,
    "multilabel_margin_loss_forward": _multilabel_margin,
    "_softmax": lambda x, dim, _: arrays.softmax(x, dim),
    "_log_softmax": lambda x, dim, _: arrays.log_softmax(x, dim),
    "cumsum": lambda x, dim, **_: arrays.running_sums(x, dim),
    "addmm": lambda bias, a, b: each(scalars.add, bias, arrays.matrix_product(a, b)),
}


@cache
def _decompositions() -> dict[Any, Any]:
    whole = (_aten.softplus.default, _aten.multilabel_margin_loss_forward.default)
    return {op: rule for op, rule in core_aten_decompositions().items() if op not in whole}


class _Watcher(torch.overrides.TorchFunctionMode):
    """Marks each node with the user's line, and notes where a gradient is cut."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name, kwargs = getattr(func, "__name__", ""), kwargs or {}
        if name in _EXPORTS:
            args[0].sum().item()  # Leaves a node, which is refused if it depends on the scores.
        result, line = func(*args, **kwargs), current_line()
        for node in reversed(get_proxy_mode().tracer.graph.nodes):
            if "line" in node.meta:
                break
            node.meta["line"] = line
        if (
            isinstance(result, torch.Tensor)
            and result.is_floating_point()
            and not (result.requires_grad or name.endswith("_like") or name.startswith("new_"))
            and any(getattr(x, "requires_grad", False) for x in tree_leaves(args))
        ):
            self._trace.cuts.append(line)
        return result


class _Interpreter(torch.fx.Interpreter):
    def __init__(self, module: torch.fx.GraphModule, trace: Trace) -> None:
        super().__init__(module)
        self.extra_traceback = False
        self._trace = trace
        self._line: Line | None = None
        self._twins: dict[int, tuple[torch.Tensor, Formulas]] = {}

    def _places(self, tensor: torch.Tensor) -> tuple[Formulas, Any]:
        storage = tensor.untyped_storage()
        size = storage.nbytes() // tensor.element_size()
        if storage.data_ptr() not in self._twins or not size:
            whole = tensor.as_strided((size,), (1,), 0)
            self._twins[storage.data_ptr()] = tensor, formulas(_array(whole))
        places = torch.arange(size).as_strided(
            tensor.shape, tensor.stride(), tensor.storage_offset()
        )
        return self._twins[storage.data_ptr()][1], places.numpy()

    def read(self, tensor: torch.Tensor) -> Formulas:
        twin, places = self._places(tensor)
        return formulas(twin[places])

    def write(self, tensor: torch.Tensor, values: Any) -> None:
        kind = "b" if tensor.dtype == torch.bool else "f" if tensor.is_floating_point() else "i"
        array = formulas(values)
        if kind != "i" or not arrays.varies(array):
            array = arrays.converted(array, kind)
        self._trace.record(array, self._line)
        fitted = array.reshape(tensor.shape) if array.size == tensor.numel() else array
        self._store(tensor, fitted)

    def _store(self, tensor: torch.Tensor, values: Formulas) -> None:
        storage = tensor.untyped_storage()
        blank = np.full(storage.nbytes() // tensor.element_size(), ZERO, dtype=object)
        self._twins.setdefault(storage.data_ptr(), (tensor, blank))
        twin, places = self._places(tensor)
        twin[places.ravel()] = np.broadcast_to(values, places.shape).ravel()

    def run_node(self, n: torch.fx.Node) -> Any:
        self._line = n.meta.get("line")
        try:
            return super().run_node(n)
        except Refusal as refusal:
            raise refusal.at(self._line) from None

    def call_function(self, target: Any, args: Any, kwargs: Any) -> Any:
        if not isinstance(target, torch._ops.OpOverload):
            return target(*args, **kwargs)
        if torch.Tag.nondeterministic_seeded in target.tags:
            raise Refusal(RANDOM)
        name = target.overloadpacket.__name__.removesuffix("_")
        given, options = tree_map_only(torch.Tensor, self.read, (args, dict(kwargs)))
        read = [x for x in tree_leaves((given, options)) if isinstance(x, np.ndarray)]
        varies = any(map(arrays.varies, read))
        moved = self._moved(target, args, kwargs) if name in _MOVES else None
        result = target(*args, **kwargs)
        outputs = [x for x in tree_leaves(result) if isinstance(x, torch.Tensor)]
        if target.is_view or name.startswith(("empty", "new_empty")):
            return result
        if name == "_local_scalar_dense":
            if varies and simplified(given[0].item()).variables:
                raise Refusal(CONTROL_FLOW)
            return result
        exact = varies or all(x.is_floating_point() for x in outputs)
        if moved is not None:
            values: Any = moved
        elif exact and name in _OPERATIONS and not kwargs.get("rounding_mode"):
            if (
                name == "_to_copy"
                and args[0].is_floating_point()
                and not result.is_floating_point()
            ):
                given = (arrays.converted(given[0], "b" if result.dtype == torch.bool else "i"),)
            options.pop("rounding_mode", None)
            values = _OPERATIONS[name](*given, **options)
        elif varies and outputs:
            raise lacking(f"aten.{name}")
        else:
            values = tuple(map(_array, outputs))
        for output, value in zip(
            outputs, values if isinstance(values, tuple) else [values], strict=True
        ):
            self.write(output, value)
        return result

    def _moved(self, target: Any, args: Any, kwargs: Any) -> Formulas:
        """What an operation that only rearranges its data does, seen by running it on tokens."""
        tokens, parameters = Tokens(), target._schema.arguments

        def token(data: Any) -> Any:
            if isinstance(data, torch.Tensor):
                return torch.from_numpy(tokens.issue(self.read(data)))
            return list(map(token, data)) if isinstance(data, list) else int(tokens.issue(data))

        given = {p.name: p.default_value for p in parameters} | kwargs
        given |= {p.name: value for p, value in zip(parameters, args, strict=False)}
        if given.get("accumulate") or given.get("reduce"):
            raise lacking(target)
        data = {name: token(given.pop(name)) for name in _DATA if name in given}

        def move(places: list[Any]) -> Any:
            waiting = map(torch.from_numpy, places)
            named = tree_map_only(torch.Tensor, lambda _: next(waiting), given)
            named |= tree_map_only(torch.Tensor, torch.clone, data)
            leading = [named.pop(p.name) for p in parameters if not p.kwarg_only]
            return target(*leading, **named).numpy()

        places = [self.read(x) for x in tree_leaves(given) if isinstance(x, torch.Tensor)]
        return tokens.moved(move, places)


def _array(tensor: torch.Tensor) -> Any:
    return (tensor.float() if tensor.dtype == torch.bfloat16 else tensor).detach().numpy()


def _tensors(scores: Floats, labels: Any) -> tuple[torch.Tensor, torch.Tensor]:
    kind = torch.int64 if labels.dtype.kind == "i" else torch.get_default_dtype()
    return torch.tensor(scores, dtype=torch.get_default_dtype()), torch.tensor(labels, dtype=kind)


def trace(loss: Loss, unknowns: Formulas, scores: Floats, labels: Any) -> Trace:
    result = Trace()

    def watched(scores: torch.Tensor, labels: torch.Tensor) -> Any:
        with torch.enable_grad(), _Watcher(result):
            return torch.as_tensor(loss(scores.clone(), labels.clone()))

    inputs = _tensors(scores, labels)
    tracer = make_fx(watched, _decompositions(), _error_on_data_dependent_ops=False)
    interpreter = _Interpreter(tracer(inputs[0].clone().requires_grad_(), inputs[1]), result)
    interpreter.write(inputs[0], unknowns)
    with torch.no_grad():
        result.value = interpreter.read(interpreter.run(*inputs))
    return result


def runner(loss: Loss, labels: Any) -> Callable[[Floats], tuple[Floats, Floats | None]]:
    def run(scores: Floats) -> tuple[Floats, Floats | None]:
        leaf, targets = _tensors(scores, labels)
        with torch.enable_grad():
            value = torch.as_tensor(loss(leaf.requires_grad_().clone(), targets))
            if value.requires_grad:
                (slope,) = torch.autograd.grad(value.sum(), leaf, materialize_grads=True)
                return _array(value), _array(slope)
        return _array(value), np.zeros_like(scores)

    return run


def owns(loss: Loss, scores: Floats, labels: Any) -> bool:
    return isinstance(loss(*_tensors(scores, labels)), torch.Tensor)
