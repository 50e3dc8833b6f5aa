"""A formula as text that the parser reads back."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.trusted.expr import Expr

OR, AND, NOT, RELATION, SUM, PRODUCT, SIGN, POWER, ATOM = range(9)
_LEVEL = {
    **{"or": OR, "and": AND, "not": NOT, "add": SUM, "sub": SUM},
    **{"mul": PRODUCT, "div": PRODUCT, "neg": SIGN, "pow": POWER},
    **dict.fromkeys(("lt", "le", "gt", "ge", "eq", "ne"), RELATION),
}
TEXT_INFIX = {
    **{"or": " or ", "and": " and ", "add": " + ", "sub": " - ", "mul": "*", "div": "/"},
    **{"lt": " < ", "le": " <= ", "gt": " > ", "ge": " >= ", "eq": " == ", "ne": " != "},
}
_TEXT_NAMES = {"abs": "Abs", "max": "Max", "min": "Min", "true": "True", "false": "False"}


def precedence(node: Expr) -> int:
    if node.op == "num":
        return PRODUCT if node.value.denominator > 1 else SIGN if node.value < 0 else ATOM
    return _LEVEL.get(node.op, ATOM)


def is_signed(node: Expr) -> bool:
    """Whether it is printed with a leading minus, which reads badly after another operator."""
    if node.op in ("mul", "div"):
        return is_signed(node.args[0])
    return node.op == "neg" or node.value < 0


def operand_levels(node: Expr) -> list[int]:
    """How tightly each operand of an infix node must bind to need no brackets."""
    level = _LEVEL[node.op]
    if node.is_condition:
        return [level + 1] * len(node.args)
    return [level, POWER if is_signed(node.args[1]) else level + 1]


def to_text(node: Expr, context: int = OR) -> str:
    text = _text(node)
    return f"({text})" if precedence(node) < context else text


def _text(node: Expr) -> str:
    op, args = node.op, node.args
    if op == "num":
        return str(node.value)
    if op == "var":
        return node.name
    if op == "score":
        return f"f[{node.name}]"
    if op in TEXT_INFIX:
        return TEXT_INFIX[op].join(map(to_text, args, operand_levels(node)))
    if op == "pow":
        return f"{to_text(args[0], ATOM)}**{to_text(args[1], ATOM)}"
    if op == "neg":
        return f"-{to_text(args[0], POWER)}"
    if op == "not":
        return f"not {to_text(args[0], ATOM)}"
    if op == "piecewise":
        return f"Piecewise({', '.join(f'({value}, {test})' for value, test in node.branches)})"
    if node.name:
        scope = " != y" if op.endswith("others") else ""
        return f"{op[:3].title()}({args[0]}, {node.name}{scope})"
    name = _TEXT_NAMES.get(op, op)
    return f"{name}({', '.join(map(to_text, args))})" if args else name
