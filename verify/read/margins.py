"""Binary losses that are written in a label and a score, or in a probability."""

from collections.abc import Collection

from verify.read.indices import Y, worked_out
from verify.read.names import quoted
from verify.read.setting import SCORE
from verify.trusted.errors import InputError
from verify.trusted.expr import FALSE, ONE, TRUE, ZERO, Expr, exp, log, num, piecewise, var

_PRODUCT = var("y*f")
NEGATIVE_LABEL = {"sign": -1, "binary": 0}
"""The positive label is 1 in either coding."""


def margin_name(taken: Collection[str]) -> str:
    return next(name for name in ("z", "x", "u", "t", "m", "margin") if name not in taken)


def in_margin(formula: Expr, score: str = SCORE) -> Expr | None:
    """The formula with the score standing for the margin, if y and it occur only as a product."""
    collapsed = _collapsed(formula, score)
    if not collapsed.variables.isdisjoint({"y", score}):
        return None
    return collapsed.substitute({_PRODUCT.name: var(score)})


def _collapsed(formula: Expr, score: str) -> Expr:
    def collapse(node: Expr) -> Expr:
        if node.op == "mul" and (rest := _without(node, Y, ONE)) is not None:
            return _without(rest, var(score), _PRODUCT) or node
        return node

    return formula.rewrite(collapse)


def _without(product: Expr, factor: Expr, replacement: Expr) -> Expr | None:
    """The product with one of its factors replaced, or None if that is not among them."""
    if product == factor:
        return replacement
    for position in {"mul": (0, 1), "neg": (0,), "div": (0,)}.get(product.op, ()):
        if (rest := _without(product.args[position], factor, replacement)) is not None:
            args = (*product.args[:position], rest, *product.args[position + 1 :])
            return _tidy(product.with_args(*args))
    return None


def _tidy(node: Expr) -> Expr:
    """Drop a factor 1, a term 0 or a double minus at the top. The domain is the same."""
    if node.op not in ("neg", "add", "sub", "mul"):
        return node
    a, b = node.args[0], node.args[-1]
    if node.op == "mul":
        for unit, other in ((a, b), (b, a)):
            if unit in (ONE, -ONE, num(-1)):
                return other if unit == ONE else _tidy(-other)
        signs = [part.op == "neg" for part in (a, b)]
        return a.args[0] * b.args[0] if all(signs) else node
    if b.op == "neg":
        return _tidy({"neg": b.args[0], "add": a - b.args[0], "sub": a + b.args[0]}[node.op])
    if b == ZERO:
        return a
    return (b if node.op == "add" else _tidy(-b)) if a == ZERO else node


def mirrored(loss: Expr, name: str) -> Expr:
    """The loss with this variable negated."""

    def cancel(node: Expr) -> Expr:
        return _tidy(node) if node.op != "mul" and node.args and node.args[-1].op == "neg" else node

    return loss.substitute({name: -var(name)}).rewrite(cancel)


def of_sigmoid(formula: Expr, probability: str, margin: str) -> Expr:
    """The formula at p = sigmoid(margin), with 1 - p and the logarithms of both in closed form."""
    z = var(margin)
    p, q = 1 / (1 + exp(-z)), 1 / (1 + exp(z))
    forms = {var(probability): p, 1 - p: q, log(p): -log(p.args[1]), log(q): -log(q.args[1])}
    return formula.rewrite(lambda node: forms.get(node) or _tidy(node))


def for_label(formula: Expr, label: int) -> Expr:
    """The formula at y = label. A term that the label multiplies by 0 is left out."""

    def step(node: Expr) -> Expr:
        if "y" not in node.variables:
            return node
        if node.op == "var":
            return num(label)
        args = [step(argument) for argument in node.args]
        if node.op == "piecewise":
            kept = [pair for pair in zip(args[::2], args[1::2], strict=True) if pair[1] != FALSE]
            if not kept:
                raise InputError(f"{quoted(node)} has no value for y = {label}")
            return kept[0][0] if kept[0][1] == TRUE else piecewise(*kept)
        off = any(new == ZERO != old for new, old in zip(args, node.args, strict=True))
        return ZERO if node.op == "mul" and off else _tidy(worked_out(node.with_args(*args)))

    return step(formula)


def coding(formula: Expr, score: str, probability: bool) -> str:
    """Whether the labels are ±1 or 0 and 1, where the formula leaves no doubt."""
    users = [node for node in formula.walk() if Y in node.args]
    if probability and 1 - Y in users and not {1 + Y, Y + 1}.intersection(users):
        return "binary"
    tests = [node for node in users if node.is_condition and node.variables == {"y"}]
    # If the score occurs only in the margin, then y is a sign.
    collapsed = _collapsed(formula, score)
    compared = all(node in tests for node in collapsed.walk() if Y in node.args)
    signed = compared and score not in collapsed.variables
    for name, negative in NEGATIVE_LABEL.items():
        outcomes = [{for_label(test, label) for label in (1, negative)} for test in tests]
        fits = tests == users or (signed and name == "sign")
        if fits and all(seen == {TRUE, FALSE} for seen in outcomes):
            return name
    raise InputError(
        "the label y could be -1 or 1, or else 0 or 1: pass --labels sign or --labels binary"
    )
