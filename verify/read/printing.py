"""Print a formula as LaTeX."""

import re
from fractions import Fraction

from verify.read.names import FUNCTION_LETTERS
from verify.trusted.expr import ONE, REDUCTIONS, TRUE, Expr
from verify.trusted.expr_text import (
    ATOM,
    OR,
    POWER,
    PRODUCT,
    SIGN,
    TEXT_INFIX,
    is_signed,
    operand_levels,
    precedence,
)
from verify.trusted.names import GREEK

_LATEX_INFIX = {
    **TEXT_INFIX,
    **{"or": r" \lor ", "and": r" \land ", "le": r" \le ", "ge": r" \ge "},
    **{"eq": " = ", "ne": r" \ne ", "lt": r" \lt ", "gt": r" \gt "},
}
_LATEX_NAMES = {"atan": r"\arctan", "erf": r"\mathrm{erf}", "pi": r"\pi"}


def to_latex(node: Expr, context: int = OR) -> str:
    fraction = node.op == "div" or (node.op == "num" and node.value > 0 and precedence(node) < ATOM)
    level = POWER if fraction or (node.op == "exp" and node.args[0] != ONE) else precedence(node)
    if node.op in REDUCTIONS:
        level = PRODUCT
    text = _latex(node)
    return rf"\left({text}\right)" if level < context else text


def _latex(node: Expr) -> str:
    op, args = node.op, node.args
    if op == "num":
        return _latex_number(node.value)
    if op == "var":
        return _latex_name(node.name)
    if op == "score":
        base, space, offset = node.name.partition(" ")
        return f"f_{{{base if base.isdecimal() else _latex_name(base)}{space}{offset}}}"
    if op == "div":
        return rf"\frac{{{to_latex(args[0])}}}{{{to_latex(args[1])}}}"
    if op == "mul":
        levels = [SIGN if args[0].op in REDUCTIONS else PRODUCT, POWER]
        left, right = map(to_latex, args, levels)
        return left + (r" \cdot " if _needs_dot(args[0], left, right) else " ") + right
    if op in _LATEX_INFIX:
        return _LATEX_INFIX[op].join(map(to_latex, args, operand_levels(node)))
    if op == "pow":
        return f"{to_latex(args[0], ATOM)}^{{{_latex_exponent(args[1])}}}"
    if op == "exp":
        return "e" if args[0] == ONE else f"e^{{{_latex_exponent(args[0])}}}"
    if op == "neg":
        return f"-{to_latex(args[0], POWER if is_signed(args[0]) else PRODUCT)}"
    if op == "not":
        return rf"\lnot {to_latex(args[0], ATOM)}"
    if op == "sqrt":
        return rf"\sqrt{{{to_latex(args[0])}}}"
    if op == "abs":
        return rf"\left\lvert {to_latex(args[0])} \right\rvert"
    if op in ("true", "false"):
        return rf"\text{{{op}}}"
    if op == "piecewise":
        rows = [
            to_latex(value)
            + (r" & \text{otherwise}" if test == TRUE else rf" & \text{{if }} {to_latex(test)}")
            for value, test in node.branches
        ]
        return r"\begin{cases} " + r" \cr ".join(rows) + r" \end{cases}"
    if op in REDUCTIONS:
        scope = r" \ne y" if op.endswith("others") else ""
        return rf"\{op[:3]}_{{{_latex_name(node.name)}{scope}}} {to_latex(args[0], PRODUCT)}"
    name = _LATEX_NAMES.get(op, "\\" + op)
    return rf"{name}\left({', '.join(map(to_latex, args))}\right)" if args else name


def _needs_dot(factor: Expr, left: str, right: str) -> bool:
    """Whether the two sides, set next to each other, might not be read as a product."""
    last = factor
    while last.op in ("mul", "neg"):
        last = last.args[-1]
    word = last.op == "var" and _latex_name(last.name).startswith(r"\mathit")
    applied = right.startswith(r"\left(") and FUNCTION_LETTERS.fullmatch(last.name)
    unit = re.search(r"(?<![0-9])[01]$", left)
    return bool(word or applied or unit or re.match(r"[0-9]|\\frac|\\mathit", right))


def _latex_exponent(node: Expr) -> str:
    if node.op == "div":
        return f"{to_latex(node.args[0], PRODUCT)}/{to_latex(node.args[1], ATOM)}"
    return str(node.value) if node.op == "num" else to_latex(node)


def _latex_number(value: Fraction) -> str:
    top, bottom = (
        re.sub(r"^1(0{6,})$", lambda zeros: f"10^{{{len(zeros[1])}}}", str(part))
        for part in (abs(value.numerator), value.denominator)
    )
    sign = "-" if value < 0 else ""
    return sign + (str(abs(value)) if bottom == "1" else rf"\frac{{{top}}}{{{bottom}}}")


def _latex_name(name: str) -> str:
    if indexed := re.fullmatch(r"([^\W\d_]+)_?([0-9]+)", name):
        return f"{_latex_name(indexed[1])}_{{{indexed[2]}}}"
    if name in GREEK or name in GREEK.values():
        return f"\\{GREEK.get(name, name)}"
    return name if len(name) == 1 else r"\mathit{" + name.replace("_", r"\_") + "}"


Expr.views["latex"] = lambda node: f"${to_latex(node)}$"
