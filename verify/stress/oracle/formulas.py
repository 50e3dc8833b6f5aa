"""A printed formula as a Python function, read by Python's own parser and never executed."""

import ast
import operator
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

from verify.stress.oracle.arithmetic import PRECISE, Floats, NoValue

# Values by name. For a multiclass loss, "f" holds the scores, and "y" and each index a class.
Function: TypeAlias = Callable[[Mapping[str, Any]], Any]

_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_SIGNS = {
    **{ast.Lt: (-1,), ast.LtE: (-1, 0), ast.Eq: (0,)},
    **{ast.Gt: (1,), ast.GtE: (0, 1), ast.NotEq: (-1, 1)},
}
_LEAST_SIGN = {"log": 1, "sqrt": 0}


def read(text: str, arithmetic: Floats = PRECISE) -> Function:
    """The function raises ArithmeticError where it has no value, or cannot compute one."""
    return _Reader(arithmetic).read(_tree(text))


def constant(text: str) -> Any:
    return PRECISE.rounded(read(text)({}))


def variables(text: str) -> list[str]:
    nodes = list(ast.walk(_tree(text)))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    return sorted({n.id for n in nodes if isinstance(n, ast.Name) and n not in called} - {"pi"})


def switches(text: str) -> Iterator[str]:
    """Terms that change sign where the formula passes to another branch, or out of its domain."""
    for node in ast.walk(_tree(text)):
        match node:
            case ast.Compare(left=left, comparators=[right]):
                yield f"({ast.unparse(left)}) - ({ast.unparse(right)})"
            case (
                ast.Call(func=ast.Name(id="Abs" | "log" | "sqrt"), args=[inner])
                | ast.BinOp(op=ast.Div(), right=inner)
            ) if not isinstance(inner, ast.Constant):
                yield ast.unparse(inner)
            case ast.Call(func=ast.Name(id="Max" | "Min"), args=parts):
                texts = [ast.unparse(part) for part in parts]
                yield from (f"({a}) - ({b})" for n, a in enumerate(texts) for b in texts[:n])


def _tree(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _is_index(node: ast.expr) -> bool:
    return isinstance(node, ast.Compare) or (isinstance(node, ast.Name) and node.id in ("j", "k"))


class _Reader:
    def __init__(self, arithmetic: Floats) -> None:
        self._arithmetic = arithmetic
        self._subtract = arithmetic.binary(operator.sub)

    def read(self, node: ast.expr) -> Function:
        arithmetic = self._arithmetic
        match node:
            case ast.Constant(value=bool(truth)):
                return lambda _: truth
            case ast.Constant(value=int() | float() as digits):
                number = arithmetic.number(Fraction(repr(digits)))
                return lambda _: number
            case ast.Name(id="pi"):
                return lambda _: arithmetic.pi
            case ast.Name(id=name):
                return lambda at: at[name]
            case ast.Subscript(slice=ast.Name(id=index)):
                return lambda at: at["f"][at[index]]
            case ast.UnaryOp(op=op, operand=operand):
                inner = self.read(operand)
                unary = operator.not_ if isinstance(op, ast.Not) else operator.neg
                return lambda at: unary(inner(at))
            case ast.BinOp(left=left, op=op, right=right):
                a, b, binary = self.read(left), self.read(right), self._operator(op, right)
                return lambda at: binary(a(at), b(at))
            case ast.Compare(left=left, ops=[relation], comparators=[right]):
                a, b, signs = self.read(left), self.read(right), _SIGNS[type(relation)]
                return lambda at: arithmetic.sign(self._subtract(a(at), b(at))) in signs
            case ast.BoolOp(op=connective, values=values):
                parts = [self.read(value) for value in values]
                join = all if isinstance(connective, ast.And) else any
                return lambda at: join(part(at) for part in parts)
            case ast.Call(func=ast.Name(id="Piecewise"), args=branches):
                return self._piecewise(branches)
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return self._call(name, arguments)
        raise ValueError(f"the oracle cannot read {ast.unparse(node)}")

    def _operator(self, op: ast.operator, right: ast.expr) -> Callable[[Any, Any], Any]:
        arithmetic = self._arithmetic
        if type(op) in _OPERATORS:
            return arithmetic.binary(_OPERATORS[type(op)])
        quotient = arithmetic.binary(operator.truediv)
        rational = not any(isinstance(n, ast.Name | ast.Call) for n in ast.walk(right))

        def divide(top: Any, bottom: Any) -> Any:
            if not arithmetic.sign(bottom):
                raise NoValue
            return quotient(top, bottom)

        def power(base: Any, exponent: Any) -> Any:
            if rational and exponent == int(exponent):
                if exponent < 0 and not arithmetic.sign(base):
                    raise NoValue
            elif (sign := arithmetic.sign(base)) <= 0:
                if sign < 0 or arithmetic.sign(exponent) <= 0:
                    raise NoValue
                return base
            return arithmetic.power(base, exponent)

        return divide if isinstance(op, ast.Div) else power

    def _piecewise(self, branches: list[ast.expr]) -> Function:
        pairs = [list(map(self.read, b.elts)) for b in branches if isinstance(b, ast.Tuple)]

        def first(at: Mapping[str, Any]) -> Any:
            for value, condition in pairs:
                if condition(at):
                    return value(at)
            raise NoValue

        return first

    def _call(self, name: str, arguments: list[ast.expr]) -> Function:
        arithmetic, inner = self._arithmetic, self.read(arguments[0])
        joins: dict[str, Callable[[Any, Any], Any]] = {
            "Sum": arithmetic.binary(operator.add),
            "Max": lambda a, b: a if self._subtract(a, b) >= 0 else b,
            "Min": lambda a, b: a if self._subtract(a, b) <= 0 else b,
        }
        if name in joins and _is_index(arguments[-1]):
            index, _, others = ast.unparse(arguments[-1]).partition(" != ")

            def over_classes(at: Mapping[str, Any]) -> Any:
                classes = (k for k in range(len(at["f"])) if not others or k != at["y"])
                return reduce(joins[name], (inner({**at, index: k}) for k in classes))

            return over_classes
        if name in joins:
            parts = [inner, *map(self.read, arguments[1:])]
            return lambda at: reduce(joins[name], [part(at) for part in parts])
        if name == "Abs":
            return lambda at: abs(inner(at))

        def elementary(at: Mapping[str, Any]) -> Any:
            value = inner(at)
            if name in _LEAST_SIGN and arithmetic.sign(value) < _LEAST_SIGN[name]:
                raise NoValue
            return arithmetic.function(name, value)

        return elementary
