"""Formulas with holes, such as `log(_ * _)`, and where they fit.

`read_shape` parses one, and evaluates nothing. `occurs` looks for it in the tree of a term.
"""

import ast
import difflib
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from typing import TypeAlias

from verify.read.names import quoted
from verify.trusted.errors import InputError
from verify.trusted.kernel.terms import Term
from verify.trusted.names import GREEK

# A leaf is a constant's name, a number, or `?` and a variable. Any other tree is its operator and
# then its operands. In a shape, `?_` and the variables are holes. JSON can hold a tree.
Tree: TypeAlias = "str | list[Tree]"
_Holes: TypeAlias = dict[str, Tree]

_LONGEST = 300
_ANYTHING = "?_"
_SIGNS = {"^": "**", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "·": "*", "×": "*"}
_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
_RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "=", ast.NotEq: "!="}
_SYMMETRIC = ("+", "*", "=", "max", "min")


def is_shape(text: str) -> bool:
    """Whether it is a formula, and not words."""
    return re.search(r"[(<>=*+/^≤≥≠·×²³]|\b_\b", text) is not None


def tree(term: Term) -> Tree:
    if term.op in ("variable", "bound"):
        return f"?{term.name if term.op == 'variable' else term.index}"
    if term.op in ("constant", "number"):
        return term.name if term.op == "constant" else str(term.value)
    exponent: list[Tree] = [str(term.exponent)] if term.op == "^" else []
    return _node(term.op, [*map(tree, term.args), *exponent])


def _node(op: str, operands: list[Tree]) -> Tree:
    """One tree for the usual spellings of one thing: a > b is b < a, and −(1) is a number."""
    if op in (">", ">="):
        return [op.replace(">", "<"), *reversed(operands)]
    if op == "!=":
        return ["not", ["=", *operands]]
    if op == "apply" and operands[0] == "power" and len(operands) == 3:
        return ["^", *operands[1:]]
    numbers = [Fraction(x) for x in operands if isinstance(x, str) and re.match(r"-?\d", x)]
    if op == "neg" and numbers:
        return str(-numbers[0])
    if op == "/" and len(numbers) == 2 and numbers[1]:
        return str(numbers[0] / numbers[1])
    return [op, *operands]


def read_shape(text: str, definitions: Collection[str]) -> Tree:
    """A name that is not among the definitions is a hole."""
    if len(text) > _LONGEST:
        raise InputError(f"a shape may have up to {_LONGEST} characters")
    plain = unicodedata.normalize("NFKC", re.sub("[²³]", r"^\g<0>", text))
    plain = plain.translate(str.maketrans(_SIGNS | GREEK)).strip()
    plain = re.sub(r"\blambda\b", "lambda_", re.sub(r"(?<![<>=!])=(?!=)", "==", plain))
    try:
        parsed = ast.parse(plain, mode="eval")
    except (SyntaxError, ValueError):
        raise InputError(
            f"cannot read {quoted(text)} as a shape: write one such as `H(phi, _) <= 2*_`"
        ) from None

    def read(node: ast.expr) -> Tree:
        match node:
            case ast.Name(name):
                return name if name in definitions else f"?{name}"
            case ast.Constant(int() | float() as number) if re.match(r"\d", str(number)):
                return str(Fraction(str(number)))
            case ast.UnaryOp(ast.USub() | ast.Not() as op, operand):
                return _node("neg" if isinstance(op, ast.USub) else "not", [read(operand)])
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                return _node(_ARITHMETIC[type(op)], [read(left), read(right)])
            case ast.Compare(left, [relation], [right]) if type(relation) in _RELATIONS:
                return _node(_RELATIONS[type(relation)], [read(left), read(right)])
            case ast.Call(ast.Name("abs" | "max" | "min" as name), args, []):
                return _node(name, list(map(read, args)))
            case ast.Call(ast.Name(name), args, []):
                _require_function(name, definitions)
                return _node("apply", list(map(read, [node.func, *args])))
        raise InputError(
            f"a shape cannot hold {quoted(ast.unparse(node))}: it has names, numbers, `_`, "
            "arithmetic, applications and one comparison"
        )

    return read(parsed.body)


def _require_function(name: str, definitions: Collection[str]) -> None:
    """A misspelt definition must not pass for a hole."""
    letters = re.split(r"[_\d]", name)[0]
    if not (name in definitions or len(letters) < 2 or letters in (*GREEK.values(), "ell")):
        near = difflib.get_close_matches(name, definitions, n=3)
        advice = f"nearest: {', '.join(near)}" if near else "write `_` for any function"
        raise InputError(f"no definition is called {quoted(name)}; {advice}")


def occurs(shape: Tree, within: Tree) -> bool:
    """Whether the shape fits the tree or some part of it."""
    if next(_fits(shape, within, {}), None) is not None:
        return True
    return isinstance(within, list) and any(occurs(shape, part) for part in within[1:])


def _fits(shape: Tree, target: Tree, holes: _Holes) -> Iterator[_Holes]:
    """Each way to fill the holes. One name stands for one term."""
    if isinstance(shape, str):
        if not shape.startswith("?") or shape in holes:
            yield from [holes] if holes.get(shape, shape) == target else []
        else:
            yield holes if shape == _ANYTHING else {**holes, shape: target}
    elif isinstance(target, list) and (shape[0], len(shape)) == (target[0], len(target)):
        yield from _all_fit(shape[1:], target[1:], holes)
        if shape[0] in _SYMMETRIC:
            yield from _all_fit(shape[1:], target[:0:-1], holes)


def _all_fit(shapes: Sequence[Tree], targets: Sequence[Tree], holes: _Holes) -> Iterator[_Holes]:
    if not shapes:
        yield holes
        return
    for filled in _fits(shapes[0], targets[0], holes):
        yield from _all_fit(shapes[1:], targets[1:], filled)
