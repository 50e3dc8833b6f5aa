"""Lower bounds on the curved parts of a risk that are tight along given scores."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from verify.search.multiclass.steps import Step
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr, exp, to_json
from verify.trusted.lemmas import Lemmas
from verify.trusted.multiclass.bounds import exponentials
from verify.trusted.multiclass.relaxation import is_piecewise_linear
from verify.trusted.multiclass.surrogate import Ray, X
from verify.trusted.multiclass.terms import Terms, build, terms, tidy
from verify.trusted.reals.limits import limit


def tight_bounds(term: Expr, ray: Ray, lemmas: Lemmas) -> Iterator[Step]:
    """Gather the terms that vary with one quantity, bound each group, and go on inside."""
    groups: dict[Expr, dict[Expr, Fraction]] = defaultdict(dict)
    inside: list[Expr] = []
    for key, coefficient in terms(term).items():
        if not key.variables or is_piecewise_linear(key):
            continue
        varying = [part for part in key.args if part.variables and not part.is_condition]
        if len(drivers := _drivers(key)) == 1:
            groups[drivers.pop()][key] = coefficient
        elif key.op == "log" and exponentials(key.args[0]):
            yield from _gibbs(key.args[0], ray)
        elif len(varying) == 1 and key.op not in ("max", "mul", "piecewise"):
            groups[_leading_with_one(terms(varying[0]))][key] = coefficient
        else:
            inside += varying
    for driver, group in groups.items():
        curve = _in_terms_of(build(group), driver)
        with suppress(Rejected):
            for line in dict.fromkeys(_tangents(curve, ray.limit(driver))):
                if lemmas.hold(curve >= line):
                    yield {"statement": to_json(curve >= line), "at": to_json(driver)}
    for part in (*inside, *groups):
        yield from tight_bounds(part, ray, lemmas)


def _leading_with_one(parts: Terms) -> Expr:
    varying = {key: c for key, c in parts.items() if key.variables}
    lead = varying[min(varying, key=str)]
    return build({key: c / lead for key, c in varying.items()})


def _drivers(node: Expr) -> set[Expr]:
    """The sums, scaled to lead with 1, through which a monomial depends on the scores."""
    found: set[Expr] = set()
    for argument in node.args:
        if argument.is_condition:
            found |= _drivers(argument)
            continue
        plain = {}
        for key, coefficient in terms(argument).items():
            if len(deeper := _drivers(key)) == 1:
                found |= deeper
            elif key.variables:
                plain[key] = coefficient
        if plain:
            found.add(_leading_with_one(plain))
    return found


def _in_terms_of(term: Expr, driver: Expr) -> Expr:
    lead = min(terms(driver), key=str)
    solved = X - tidy(driver - lead)

    def replace(node: Expr) -> Expr:
        return solved if node == lead else node.with_args(*map(replace, node.args))

    return tidy(replace(term))


def _tangents(curve: Expr, point: Expr | float) -> Iterator[Expr]:
    """The tangents on both sides of a point, or the asymptote at an infinite one."""
    if not isinstance(point, Expr):
        side = 1 if point > 0 else -1
        slope = limit(curve / X, X.name, None, side)
        if isinstance(slope, Expr):
            height = limit(curve - slope * X, X.name, None, side)
            yield from [tidy(height + slope * X)] if isinstance(height, Expr) else []
        return
    level = curve.substitute({X.name: point})
    for side in (-1, 1):
        if isinstance(slope := limit((curve - level) / (X - point), X.name, point, side), Expr):
            yield tidy(level + slope * (X - point))


def _gibbs(term: Expr, ray: Ray) -> Iterator[Step]:
    shares = [ray.limit(c * exp(a) / term) for c, a in exponentials(term) or ()]
    weights = [to_json(share) for share in shares if isinstance(share, Expr)]
    if weights:
        yield {"at": to_json(term), "weights": weights}
