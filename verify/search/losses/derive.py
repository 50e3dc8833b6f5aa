"""SymPy's candidates for the minimiser α*(η), H and ψ. None is trusted."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from verify.read.symbolic import from_sympy
from verify.search.degrees import of_low_degree
from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import Expr


@contextmanager
def _sympy_may_fail() -> Iterator[None]:
    """SymPy gives up with errors of many kinds. Each costs a closed form, and nothing more."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:
        raise Rejected(f"SymPy gave up: {error!r}") from error


def _read(value: Any) -> Expr | None:
    try:
        return from_sympy(value)
    except InputError:
        return None


@lru_cache(maxsize=64)
def _positive(term: Expr) -> Any:
    """The SymPy form, told that η and θ are positive."""
    import sympy

    value = of_low_degree(term)
    return value.xreplace({s: sympy.Symbol(s.name, positive=True) for s in value.free_symbols})


@lru_cache(maxsize=64)
@_sympy_may_fail()
def stationary_scores(right: Expr, left: Expr, name: str) -> list[Expr]:
    """Solutions t(η) of η·right + (1 − η)·left = 0, where these are the slopes of φ(t), φ(−t)."""
    import sympy

    # In the odds r = η/(1 − η) the equation is shorter, and r > 0 is all that SymPy must know.
    t, odds, eta = sympy.symbols("t_ odds eta", positive=True)
    right_, left_ = (
        of_low_degree(term).subs(sympy.Symbol(name, real=True), t) for term in (right, left)
    )
    roots = _power_roots(sympy.factor(-left_ / right_), t, odds)
    roots = roots or list(_roots(odds * right_ + left_, t))
    found = [_read(root.subs(odds, eta / (1 - eta))) for root in roots]
    return [root for root in found if root is not None]


def _power_roots(ratio: Any, t: Any, odds: Any) -> list[Any]:
    """Solve c·g(t)^p = odds, for a rational function g, by taking the real root first."""
    import sympy

    constant, rest = ratio.as_independent(t, as_Add=False)
    powers = [factor.as_base_exp() for factor in sympy.Mul.make_args(rest)]
    if not all(exponent.is_Rational and base.is_polynomial(t) for base, exponent in powers):
        return []
    order = sympy.gcd_list([abs(exponent) for _, exponent in powers])
    if order == 1:
        return []
    inner = sympy.Mul(*(base ** (exponent / order) for base, exponent in powers))
    level = sympy.Symbol("level", positive=True)
    roots = [root for sign in (1, -1) for root in _roots(inner - sign * level, t)]
    return [root.subs(level, (odds / abs(constant)) ** (1 / order)) for root in roots]


def _roots(equation: Any, t: Any) -> Iterator[Any]:
    import sympy

    if equation.has(sympy.tanh, sympy.cosh, sympy.sinh):
        equation = equation.rewrite(sympy.exp)
    for factor in sympy.Mul.make_args(sympy.factor(sympy.together(equation).as_numer_denom()[0])):
        if factor.has(t) and len(factor.free_symbols) > 1 and not _needs_lambert(factor, t):
            yield from sympy.solve(
                factor, t, check=False, simplify=False, cubics=False, quartics=False
            )


def _needs_lambert(equation: Any, t: Any) -> bool:
    """Is t both inside and outside a logarithm? Then a root is no formula, and costly to seek."""
    import sympy

    logs = {log: sympy.Dummy() for log in equation.atoms(sympy.log) if log.has(t)}
    return bool(logs and equation.xreplace(logs).has(t))


@_sympy_may_fail()
def simpler(term: Expr) -> list[Expr]:
    """Forms of `term`, neatest first and ending with itself. Its variable lies in (0, 1)."""
    import sympy

    value = _positive(term)
    if has_deep_root(term):
        return [term]
    forms = [value] if is_nested(term) else [sympy.expand(value), sympy.factor(value)]
    if _irrational_parts(value) or value.has(sympy.exp, sympy.tanh, sympy.cosh):
        forms += _with_complement(value)
    found = {_written(variant) for form in forms for variant in _merged(form)}
    ranked = sorted(filter(None, found), key=lambda form: (_clutter(form), str(form)))
    return [*ranked[:2], term]


@_sympy_may_fail()
def simpler_constant(constant: Expr) -> Expr:
    """A constant that is probably equal, with no root in a denominator."""
    import sympy

    return _written(sympy.expand(sympy.radsimp(of_low_degree(constant)))) or constant


@_sympy_may_fail()
def is_nested(term: Expr) -> bool:
    """Is a root or a logarithm left inside another? Multiplying out then only makes it longer."""
    return any(_irrational_parts(part.args[0]) for part in _irrational_parts(_positive(term)))


@_sympy_may_fail()
def has_deep_root(term: Expr) -> bool:
    """Has it a root of high degree around another? Algebra on that is in a very large field."""
    import sympy

    roots = [power for power in _positive(term).atoms(sympy.Pow) if power.exp.is_Rational]
    return any(root.exp.q > 4 and _irrational_parts(root.base) for root in roots)


def _clutter(form: Expr) -> int:
    text = str(form)
    return len(text) + 3 * text.count("(-") + text.startswith("-") + 3 * text.count(" - 1)")


def _irrational_parts(value: Any) -> list[Any]:
    import sympy

    roots = [power for power in value.atoms(sympy.Pow) if not power.exp.is_Integer]
    return [part for part in (*roots, *value.atoms(sympy.log)) if part.free_symbols]


def _merged(value: Any) -> list[Any]:
    """The value, and variants with its roots under one sign or its logarithms in one."""
    import sympy

    plain = value.subs({s: sympy.Symbol(s.name) for s in value.free_symbols})
    rooted = sympy.powsimp(plain, force=True)
    opened = rooted.replace(sympy.Pow, lambda base, exponent: sympy.expand(base) ** exponent)
    factor, rest = sympy.factor_terms(plain).as_independent(*plain.free_symbols, as_Add=False)
    logs = rest.is_Add and all(isinstance(t.as_coeff_Mul()[1], sympy.log) for t in rest.args)
    return [plain, rooted, opened, *([factor * sympy.logcombine(rest, force=True)] * logs)]


def _written(value: Any) -> Expr | None:
    """The formula, with a term that is added ahead of those that are subtracted."""
    terms = sorted(value.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())
    total = _read(terms[0])
    for term in terms[1:]:
        minus = term.could_extract_minus_sign()
        part = _read(-term if minus else term)
        if total is None or part is None:
            return None
        total = total - part if minus else total + part
    return total


def _with_complement(value: Any) -> list[Any]:
    """Simplify with v = r/(1 + r), which tells SymPy that both v and 1 − v are positive."""
    import sympy

    if not value.free_symbols:
        return [sympy.simplify(value)]
    (variable,) = value.free_symbols
    odds, rest = sympy.symbols("odds rest", positive=True)

    def factored(form: Any) -> Any:
        def has_inside(part: Any) -> bool:
            return bool(isinstance(part, sympy.log | sympy.Pow))

        return form.replace(has_inside, lambda p: p.func(sympy.factor(p.args[0]), *p.args[1:]))

    inner = factored(value.subs(variable, odds / (1 + odds)))
    inner = sympy.factor(sympy.expand_log(inner))
    outer = inner.subs(odds, variable / rest)
    outer = factored(outer).subs(variable + rest, 1)
    outer = sympy.expand_log(outer)
    logs = sorted(outer.atoms(sympy.log), key=str)
    forms = [sympy.factor(outer), sympy.collect(sympy.expand(outer), logs, sympy.factor)]
    forms = [form.subs(variable + rest, 1).subs(rest, 1 - variable) for form in forms]
    logs = [log for log in sorted(forms[0].atoms(sympy.log), key=str) if log.free_symbols]
    collected = sympy.collect(sympy.expand(forms[0]), logs, sympy.factor)
    return [*forms, collected, sympy.factor_terms(collected)]
