"""SymPy's candidates for the minimiser α*(η), for H, ψ and the link. None is trusted."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

from verify.errors import InputError
from verify.formulas.expr import Expr
from verify.formulas.symbolic import from_sympy, to_sympy


def _read(value: Any) -> Expr | None:
    try:
        return from_sympy(value)
    except InputError:
        return None


def _positive(term: Expr) -> Any:
    """The SymPy form, told that η, θ and the score are positive."""
    import sympy

    value = to_sympy(term)
    return value.subs({s: sympy.Symbol(s.name, positive=True) for s in value.free_symbols})


@lru_cache(maxsize=64)
def stationary_scores(right: Expr, left: Expr, name: str) -> list[Expr]:
    """Solutions t(η) of η·right + (1 − η)·left = 0, where these are the slopes of φ(t), φ(−t)."""
    import sympy

    # In the odds r = η/(1 − η) the equation is shorter, and r > 0 is all that SymPy must know.
    t, odds, eta = sympy.symbols("t_ odds eta", positive=True)
    right_, left_ = (
        to_sympy(term).subs(sympy.Symbol(name, real=True), t) for term in (right, left)
    )
    equation = odds * right_ + left_
    try:
        roots = list(_roots(equation, t))
    except (NotImplementedError, ValueError, TypeError, sympy.PolynomialError):
        return []
    found = [_read(sympy.factor(root.subs(odds, eta / (1 - eta)), deep=True)) for root in roots]
    return [root for root in found if root is not None]


def _roots(equation: Any, t: Any) -> Iterator[Any]:
    import sympy

    if equation.has(sympy.tanh, sympy.cosh, sympy.sinh):
        equation = equation.rewrite(sympy.exp)
    for factor in sympy.Mul.make_args(sympy.factor(sympy.together(equation).as_numer_denom()[0])):
        if factor.has(t) and len(factor.free_symbols) > 1:
            yield from sympy.solve(
                factor, t, check=False, simplify=False, cubics=False, quartics=False
            )


def simpler(term: Expr, upper: Fraction | None = Fraction(1)) -> list[Expr]:
    """Forms of `term`, shortest first and ending with itself. Its variable lies in (0, upper)."""
    import sympy

    value = _positive(term)
    forms = [sympy.expand(value), sympy.factor(value)]
    if any(
        node.op in ("exp", "log", "sqrt", "tanh", "cosh") or _is_root(node) for node in term.walk()
    ):
        forms += _with_complement(value) if upper == 1 else [sympy.simplify(value)]
    found = {form for form in map(_read, forms) if form is not None}
    ranked = sorted(found, key=lambda form: (len(str(form)), str(form)))
    return [*ranked[:2], term]


def _is_root(node: Expr) -> bool:
    return node.op == "pow" and node.args[1].value.denominator != 1


def _with_complement(value: Any) -> list[Any]:
    """Simplify with v = r/(1 + r), which tells SymPy that both v and 1 − v are positive."""
    import sympy

    if not value.free_symbols:
        return [sympy.simplify(value)]
    (variable,) = value.free_symbols
    odds, rest = sympy.symbols("odds rest", positive=True)

    def factored(form: Any) -> Any:
        def is_nested(part: Any) -> bool:
            return bool(isinstance(part, sympy.log | sympy.Pow))

        return form.replace(is_nested, lambda p: p.func(sympy.factor(p.args[0]), *p.args[1:]))

    inner = factored(value.subs(variable, odds / (1 + odds)))
    inner = sympy.factor(sympy.expand_log(inner))
    outer = inner.subs(odds, variable / rest)
    outer = factored(outer).subs(variable + rest, 1)
    outer = sympy.expand_log(outer)
    logs = sorted(outer.atoms(sympy.log), key=str)
    forms = [sympy.factor(outer), sympy.collect(sympy.expand(outer), logs, sympy.factor)]
    forms = [form.subs(variable + rest, 1).subs(rest, 1 - variable) for form in forms]
    return [*forms, *(sympy.collect(sympy.expand(f), list(f.atoms(sympy.log))) for f in forms[:1])]
