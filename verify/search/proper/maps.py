"""Guess the maps between a minimiser and the probabilities, and put them in words.

With x the coordinate of label k, a minimiser has p[k]·own(x) + every(x) = 0 if x is a score. If x
is a share of a softmax, that is a multiple of x. So p[k] = base(x) + m·scale(x) for some m.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, reduce
from operator import add
from typing import TypeVar

from verify.problem import Problem
from verify.read.code.simplifying import simplified
from verify.read.code.sums import total
from verify.search.proper import shapes
from verify.search.proper.shapes import Separable, X, near_sample
from verify.trusted.expr import ZERO, Expr, exp, log, num, var
from verify.trusted.kernel.terms import Term
from verify.trusted.reals import forms

_Formula = TypeVar("_Formula", Expr, Term)
_P, _SAMPLE_SHARE = var("p"), 0.59375


def added(parts: Sequence[_Formula]) -> _Formula:
    return reduce(add, parts)


def _shortest(formula: Expr, sample: float = _SAMPLE_SHARE) -> Expr:
    options = simplified(formula), simplified(near_sample(formula, sample).expr)
    return min(options, key=lambda option: len(str(option)))


class Equations:
    """Each row has a formula in `X` for each coordinate."""

    def __init__(self, problem: Problem, shape: Separable) -> None:
        self.softmax, self._names = shape.softmax, problem.scores
        own, every = ([*map(shapes.slope, row)] for row in (shape.own, shape.every))
        base = [simplified(-h / u) for u, h in zip(own, every, strict=True)]
        scale = [simplified(-exp(X) / u) for u in own]
        change = {X.name: log(X)} if shape.softmax else {}
        self.own, self.every, self.base, self.scale = (
            [_shortest(part.substitute(change)) for part in row]
            for row in (own, every, base, scale)
        )
        self.is_proportional = all(part == ZERO for part in self.base)
        self.coordinates = list(map(var, self._names))
        if shape.softmax:
            terms = shape.softmax.terms(self._names)
            self.coordinates = [term.formula / total(terms).formula for term in terms]

    @staticmethod
    def of(problem: Problem) -> "Equations | None":
        if shapes.has_kinks(problem) or problem.constraints:
            return None
        shape = shapes.in_scores(problem) or shapes.in_softmax(problem)
        if shape is None or shape.rest != ZERO or not all(part.variables for part in shape.own):
            return None
        found = Equations(problem, shape)
        # If p does not move with the scores, minimisers exist for one p at most.
        moving = (*found.base, *found.scale) if shape.softmax else found.base
        return found if any(part.variables for part in moving) else None

    @property
    def shares(self) -> list[Expr]:
        """The names of the probabilities: p for the second of two, and else like the scores'."""
        return self._named("p") if self._names[1:] else [var("1 - p"), _P]

    def _named(self, symbol: str) -> list[Expr]:
        return [var(symbol + name[1:]) for name in self._names]

    def _listed(self, name: str, row: Sequence[Expr], unknown: str, symbol: str, verb: str) -> str:
        """As one formula in symbol[k] if all labels have the same, and else as a vector."""
        if len(set(row)) == 1:
            return f"{name}[k] {verb} {row[0].substitute({unknown: var(f'{symbol}[k]')})}"
        pairs = zip(row, self._named(symbol), strict=True)
        return f"{name} {verb} ({', '.join(str(a.substitute({unknown: x})) for a, x in pairs)})"

    def in_scores(self, row: Sequence[Expr]) -> list[Expr]:
        return [part.substitute({X.name: x}) for part, x in zip(row, self.coordinates, strict=True)]

    @cached_property
    def _multiplier(self) -> Expr:
        return (1 - added(self.in_scores(self.base))) / added(self.in_scores(self.scale))

    @cached_property
    def _explicit(self) -> list[Expr] | None:
        """p[k] in the coordinate of label k alone, if m is a constant."""
        if self.softmax is None:
            return self.base
        if any(
            near_sample(shapes.slope(part), _SAMPLE_SHARE).variables
            for part in (*self.base, *self.scale)
        ):
            return None
        m = near_sample(self._multiplier)
        pairs = zip(self.base, self.scale, strict=True)
        return None if m.variables else [_shortest(b + m.expr * a) for b, a in pairs]

    def probabilities(self) -> tuple[list[Expr], str]:
        """p in the scores, as formulas and in words."""
        symbol, where = "f", ""
        if self.softmax:
            rate, weights = self.softmax.rate, ", ".join(map(str, self.softmax.weights))
            offset = f" + log({weights})" if len(set(self.softmax.weights)) > 1 else ""
            symbol, where = "s", f", where s = softmax({simplified(rate * var('f'))}{offset})"
        if row := self._explicit:
            formulas = self.in_scores(row)
            if len(formulas) == 1:
                return [1 - formulas[0], *formulas], f"P(y = 1) = {formulas[0]}"
            return formulas, self._listed("p", row, X.name, symbol, "=") + where
        base, scale = self.in_scores(self.base), self.in_scores(self.scale)
        if self.is_proportional:
            words = self._listed("p", self.scale, X.name, symbol, "is proportional to")
            return [a / added(scale) for a in scale], words + where
        row = [b + var("m") * a for b, a in zip(self.base, self.scale, strict=True)]
        words = (
            f"{self._listed('p', row, X.name, symbol, '=')}{where}, and m makes these add up to 1"
        )
        return [b + self._multiplier * a for b, a in zip(base, scale, strict=True)], words

    def link(self) -> tuple[list[Expr], str] | None:
        """The softmax or the sigmoid of the scores in the `shares`, as formulas and in words."""
        if self._explicit is None and not self.is_proportional:
            return None
        powers = []
        for k, formula in enumerate(self._explicit or self.scale):
            if (x := _inverse(formula)) is None:
                return None
            if self.softmax:
                powers.append(_shortest((x / self.softmax.weights[k]) ** (1 / self.softmax.rate)))
            else:
                powers.append(_shortest(exp(x)))
        if len(powers) == 1:
            share = _shortest(1 / (1 + 1 / powers[0]))
            words = f"sigmoid(f) = {share}, where p = P(y = 1)"
            return [1 - share, share], words
        formulas = [a.substitute({_P.name: p}) for a, p in zip(powers, self.shares, strict=True)]
        if self._explicit and self.softmax and self.softmax.is_plain:
            return formulas, self._listed("softmax(f)", powers, _P.name, "p", "=")
        words = self._listed("softmax(f)", powers, _P.name, "p", "is proportional to")
        return [part / added(formulas) for part in formulas], words


def _inverse(formula: Expr) -> Expr | None:
    """X in p = formula, if that is (a·t + b)/(c·t + d) with t a power of X or of exp(X)."""
    form = near_sample(formula, _SAMPLE_SHARE)
    atoms = [atom for atom in form.atoms if atom.variables]
    if len(atoms) != 1 or (atoms[0].kind != "var" and atoms[0] is not _exponential()):
        return None
    top, bottom = (forms.by_power(part, atoms[0]) for part in (form.top, form.bottom))
    if len(exponents := sorted({*top, *bottom})) != 2:
        return None
    b, a, d, c = (row.get(q, forms.ZERO) for row in (top, bottom) for q in exponents)
    p = forms.variable(_P.name)
    t, rate = ((d * p - b) / (a - c * p)).expr, Fraction(exponents[1] - exponents[0])
    return t ** num(1 / rate) if atoms[0].kind == "var" else log(t) / num(rate)


def _exponential() -> forms.Atom:
    return forms.Atom.of("exp", forms.variable(X.name))
