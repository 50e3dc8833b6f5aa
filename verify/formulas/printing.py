"""Print a formula as text that the parser reads back, or as LaTeX."""

import re
from fractions import Fraction

from verify.formulas.expr import ONE, REDUCTIONS, TRUE, Expr

_OR, _AND, _NOT, _RELATION, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(9)
_LEVEL = {
    **{"or": _OR, "and": _AND, "not": _NOT, "add": _SUM, "sub": _SUM},
    **{"mul": _PRODUCT, "div": _PRODUCT, "neg": _SIGN, "pow": _POWER},
    **dict.fromkeys(("lt", "le", "gt", "ge", "eq", "ne"), _RELATION),
}
_TEXT_INFIX = {
    **{"or": " or ", "and": " and ", "add": " + ", "sub": " - ", "mul": "*", "div": "/"},
    **{"lt": " < ", "le": " <= ", "gt": " > ", "ge": " >= ", "eq": " == ", "ne": " != "},
}
_LATEX_INFIX = {
    **_TEXT_INFIX,
    **{"or": r" \lor ", "and": r" \land ", "le": r" \le ", "ge": r" \ge "},
    **{"eq": " = ", "ne": r" \ne ", "lt": r" \lt ", "gt": r" \gt "},
}
_TEXT_NAMES = {"abs": "Abs", "max": "Max", "min": "Min", "true": "True", "false": "False"}
_LATEX_NAMES = {"atan": r"\arctan", "erf": r"\mathrm{erf}", "pi": r"\pi"}
GREEK = dict(
    zip(
        "αβγδεζηθκλμνξρστφχψω",
        re.findall(
            r"\w+",
            "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi rho sigma tau "
            "phi chi psi omega",
        ),
        strict=True,
    )
)


def _level(node: Expr) -> int:
    if node.op == "num":
        return _PRODUCT if node.value.denominator > 1 else _SIGN if node.value < 0 else _ATOM
    return _LEVEL.get(node.op, _ATOM)


def _is_signed(node: Expr) -> bool:
    """Whether it is printed with a leading minus, which reads badly after another operator."""
    if node.op in ("mul", "div"):
        return _is_signed(node.args[0])
    return node.op == "neg" or node.value < 0


def _operand_levels(node: Expr) -> list[int]:
    """How tightly each operand of an infix node must bind to need no brackets."""
    level = _LEVEL[node.op]
    if node.is_condition:
        return [level + 1] * len(node.args)
    return [level, _POWER if _is_signed(node.args[1]) else level + 1]


def to_text(node: Expr, context: int = _OR) -> str:
    text = _text(node)
    return f"({text})" if _level(node) < context else text


def _text(node: Expr) -> str:
    op, args = node.op, node.args
    if op == "num":
        return str(node.value)
    if op == "var":
        return node.name
    if op == "score":
        return f"f[{node.name}]"
    if op in _TEXT_INFIX:
        return _TEXT_INFIX[op].join(map(to_text, args, _operand_levels(node)))
    if op == "pow":
        return f"{to_text(args[0], _ATOM)}**{to_text(args[1], _ATOM)}"
    if op == "neg":
        return f"-{to_text(args[0], _POWER)}"
    if op == "not":
        return f"not {to_text(args[0], _ATOM)}"
    if op == "piecewise":
        return f"Piecewise({', '.join(f'({value}, {test})' for value, test in node.branches)})"
    if op in REDUCTIONS:
        scope = " != y" if op.endswith("others") else ""
        return f"{op[:3].title()}({args[0]}, {node.name}{scope})"
    name = _TEXT_NAMES.get(op, op)
    return f"{name}({', '.join(map(to_text, args))})" if args else name


def to_latex(node: Expr, context: int = _OR) -> str:
    fraction = node.op == "div" or (node.op == "num" and node.value > 0 and _level(node) < _ATOM)
    level = _POWER if fraction or (node.op == "exp" and node.args[0] != ONE) else _level(node)
    if node.op in REDUCTIONS:
        level = _PRODUCT
    text = _latex(node)
    return rf"\left({text}\right)" if level < context else text


def _latex(node: Expr) -> str:
    op, args = node.op, node.args
    if op == "num":
        return _latex_number(node.value)
    if op == "var":
        return _latex_name(node.name)
    if op == "score":
        return f"f_{{{_latex_name(node.name)}}}"
    if op == "div":
        return rf"\frac{{{to_latex(args[0])}}}{{{to_latex(args[1])}}}"
    if op == "mul":
        levels = [_SIGN if args[0].op in REDUCTIONS else _PRODUCT, _POWER]
        left, right = map(to_latex, args, levels)
        numeric = re.match(r"[0-9]|\\frac", right)
        return left + (r" \cdot " if numeric else " ") + right
    if op in _LATEX_INFIX:
        return _LATEX_INFIX[op].join(map(to_latex, args, _operand_levels(node)))
    if op == "pow":
        return f"{to_latex(args[0], _ATOM)}^{{{_latex_exponent(args[1])}}}"
    if op == "exp":
        return "e" if args[0] == ONE else f"e^{{{_latex_exponent(args[0])}}}"
    if op == "neg":
        return f"-{to_latex(args[0], _POWER if _is_signed(args[0]) else _PRODUCT)}"
    if op == "not":
        return rf"\lnot {to_latex(args[0], _ATOM)}"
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
        return rf"\{op[:3]}_{{{_latex_name(node.name)}{scope}}} {to_latex(args[0], _PRODUCT)}"
    name = _LATEX_NAMES.get(op, "\\" + op)
    return rf"{name}\left({', '.join(map(to_latex, args))}\right)" if args else name


def _latex_exponent(node: Expr) -> str:
    if node.op == "div":
        return f"{to_latex(node.args[0], _PRODUCT)}/{to_latex(node.args[1], _ATOM)}"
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
