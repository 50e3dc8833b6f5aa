"""Prove a formula in the elementary functions with the inequality prover."""

import json
from collections.abc import Sequence

from verify.search.tactics import derived
from verify.search.tactics.language import DEFINITIONS, Definition, forall, if_else, ne, variables
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr, rational_value
from verify.trusted.kernel import elementary, rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import LARGEST_EXPONENT, REAL, Term, as_term, make, variable

exp, log, sqrt, tanh, cosh, sinh, atan, erf, sin, cos = elementary.FUNCTIONS.values()
power, pi = elementary.POWER, elementary.PI
_TERM_OPERATORS = {name: op for op, name in elementary.OPERATORS.items()}
_SYMBOLS = {**elementary.FUNCTIONS, "pow": power, "pi": pi}


def _describe(symbol: Term, parameters: str, description: str, tex: str) -> None:
    DEFINITIONS[symbol] = Definition(symbol, tuple(variables(parameters)), description, tex, False)


_describe(exp, "x", "The exponential function.", r"e^{#1}")
_describe(log, "x", "The natural logarithm, for x > 0.", r"\log(#1)")
_describe(sqrt, "x", "The square root, for x ≥ 0.", r"\sqrt{#1}")
_describe(tanh, "x", "The hyperbolic tangent.", r"\tanh(#1)")
_describe(cosh, "x", "The hyperbolic cosine.", r"\cosh(#1)")
_describe(sinh, "x", "The hyperbolic sine.", r"\sinh(#1)")
_describe(atan, "x", "The inverse tangent.", r"\arctan(#1)")
_describe(erf, "x", "The error function.", r"\mathrm{erf}(#1)")
_describe(sin, "x", "The sine.", r"\sin(#1)")
_describe(cos, "x", "The cosine.", r"\cos(#1)")
_describe(power, "x s", "x to a real power, for x > 0, and for x = 0 < s.", r"(#1)^{#2}")
_describe(pi, "", "Half the circumference of the unit circle.", r"\pi")


def to_term(node: Expr) -> Term:
    """The kernel's term for a parsed formula. It has the same value wherever that is defined."""
    if node.op == "num":
        return as_term(node.value)
    if node.op == "var":
        return variable(node.name)
    args = [to_term(arg) for arg in node.args]
    if node.op == "pow" and rational_value(node.args[1]) in range(1, LARGEST_EXPONENT + 1):
        return args[0] ** int(rational_value(node.args[1]) or 0)
    if node.op in _SYMBOLS:
        return _SYMBOLS[node.op](*args)
    if node.op == "ne":
        return ne(*args)
    if node.op == "piecewise":
        branches = list(zip(args[::2], args[1::2], strict=True))
        # Past the last condition the formula is undefined, as 0/0 is.
        result = branches.pop()[0] if args[-1].op == "true" else make("/", 0, 0)
        for value, condition in reversed(branches):
            result = if_else(condition, value, result)
        return result
    while node.op in ("max", "min") and len(args) > 2:
        args[-2:] = [make(node.op, *args[-2:])]
    return make(_TERM_OPERATORS[node.op], *args)


def _abstract(term: Term, unknowns: dict[Term, Term]) -> Term:
    """The term with a variable in place of each number that is not elementary, such as φ(0)."""
    if term.op == "apply" and term.args[0] in _SYMBOLS.values():
        return term.args[0](*(_abstract(arg, unknowns) for arg in term.args[1:]))
    if term.sort == REAL and term.op in ("variable", "apply", "constant", "choice") and term != pi:
        return unknowns.setdefault(term, variable(f"v{len(unknowns)}"))
    if term.op in elementary.OPERATORS or term.op in ("^", "if", "implies"):
        return Term(term.op, tuple(_abstract(arg, unknowns) for arg in term.args), term.data)
    return term


def is_elementary(formula: Term) -> bool:
    """Whether the inequality prover can read it."""
    try:
        elementary.to_expr(_abstract(formula, {}))
    except Rejected:
        return False
    return True


def certified(formula: Term, conditions: Sequence[Term], effort: float | None = None) -> Theorem:
    """⊢ conditions → formula"""
    from verify.search.reals import EFFORT, find_proof

    unknowns: dict[Term, Term] = {}
    pattern = _abstract(forall([], formula, where=conditions), unknowns)
    statement = forall(list(unknowns.values()), pattern)
    proof = find_proof(*elementary.question(statement), effort or EFFORT)
    if proof is None:
        raise Rejected(f"The inequality prover found no proof of: {statement}")
    theorem = rules.inequality(statement, json.dumps(proof, sort_keys=True))
    return derived.specialise(theorem, *unknowns)
