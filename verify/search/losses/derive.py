"""Candidates for the minimiser α*(η), H and ψ where the best score moves. None is trusted.

They are derived in the weights u = η and v = 1 − η of the two labels, taken as independent. That
keeps both positive, and lets a root of either cancel like any other power.
"""

import math
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction

from verify.search.losses.refine import centre_of
from verify.search.reals.equations import solutions
from verify.search.reals.points import rational_point
from verify.search.reals.sampling import signs_on
from verify.search.spellings import neatest, spellings
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr, var
from verify.trusted.losses.curve import Arc
from verify.trusted.losses.forms import ETA, THETA
from verify.trusted.losses.numbers import finite_bounds, fraction
from verify.trusted.reals.elementary import Evaluation, constant_signs, power
from verify.trusted.reals.forms import ONE, Form, product, variable
from verify.trusted.reals.signs import ANY, NULL, POSITIVE, Signs

_U, _V = var("weight_u"), var("weight_v")
_SHARES = [Fraction(n, 101) for n in (37, 1, 71, 100)]
_MOST_TERMS = 40
_MOST_SPELLINGS = 2


class Stationary:
    """The score within one piece at which the risk is stationary, for low < η < high."""

    def __init__(self, piece: Arc, low: Expr, high: Expr) -> None:
        self._piece = piece
        start, end = fraction(finite_bounds(low)[1]), fraction(finite_bounds(high)[0])
        centre = centre_of(*piece.inner)
        scores = [centre, centre_of(piece.inner[0], centre), centre_of(centre, piece.inner[1])]
        points = [
            {piece.name: t, _U.name: eta, _V.name: 1 - eta, ETA.name: eta, THETA.name: 2 * eta - 1}
            for share, t in zip(_SHARES, [*scores, centre], strict=True)
            for eta in [start + share * (end - start)]
        ]
        self._points = list(map(rational_point, points))
        self._score = self._solved()
        self._risk = self._at_score(_U * piece.right + _V * piece.left, self._score)
        if _has_deep_root(self._risk):
            raise Rejected("the kernel's tactics write this H through the score")

    def _at_score(self, term: Expr, score: Form) -> Form:
        return Evaluation(self._signs, {self._piece.name: score}).form(term)

    def _signs(self, form: Form) -> Signs:
        """Those that it takes at a few points, where a proof would need all."""
        if not form.variables:
            return constant_signs(form)
        return signs_on(form, self._points) or ANY

    def _equations(self) -> list[Form]:
        """The slopes are as the weights. If their ratio is a power, its root is taken first."""
        right, left = map(Evaluation(self._signs).form, self._piece.slopes)
        u, v, ratio = variable(_U.name), variable(_V.name), -left / right
        exponents = _exponents(ratio)
        common = math.lcm(*(q.denominator for q in exponents.values()))
        order = Fraction(math.gcd(*(int(q * common) for q in exponents.values())), common)
        if order not in (0, 1):
            inner = product(base ** int(q / order) for base, q in exponents.items())
            scale = ratio / power(inner * max(self._signs(inner)), order, self._signs)
            if not scale.variables:
                level = power(u / v / scale * min(self._signs(scale)), 1 / order, self._signs)
                return [inner - level, inner + level]
        return [u * right + v * left]

    def _solved(self) -> Form:
        piece, (start, end) = self._piece, self._piece.outer
        slope = _U * piece.slopes[0] + _V * piece.slopes[1]
        for root in (r for e in self._equations() for r in solutions(e, piece.name, self._signs)):
            with suppress(Rejected):
                inside = self._signs(root - start) | self._signs(end - root if end else ONE)
                if inside == POSITIVE and self._signs(self._at_score(slope, root)) in (ANY, NULL):
                    return root
        raise Rejected("no formula for the minimiser was found")

    def minimiser(self) -> Expr:
        for formula in self._written(self._score, ETA, 1 - ETA):
            return formula
        raise Rejected("the minimiser is too long")

    def H(self) -> list[Expr]:
        return self._written(self._risk, ETA, 1 - ETA)

    def psi(self, origin: Expr) -> list[Expr]:
        """Given φ(0). Doubling both weights doubles the risk."""
        gain = Evaluation(constant_signs).form(origin) - self._risk / 2
        return self._written(gain, 1 + THETA, 1 - THETA)

    def _written(self, form: Form, u: Expr, v: Expr) -> list[Expr]:
        """The neatest few spellings at these weights."""
        if form.size > _MOST_TERMS:
            return []
        weights = {_U.name: u, _V.name: v}
        found = [text.substitute(weights) for text in spellings(form, self._signs)]
        with suppress(Rejected):
            plain = Evaluation(self._signs).form(found[0])
            found += spellings(plain, self._signs) if plain.size <= _MOST_TERMS else ()
        return neatest(found, self._signs)[:_MOST_SPELLINGS]


def _exponents(form: Form) -> dict[Form, Fraction]:
    """The power of each factor that varies, under a root or not. Exponentials are left out."""
    _, monomial, powers = form.factors
    found: defaultdict[Form, Fraction] = defaultdict(Fraction)
    for base, count in powers:
        found[base] += count
    for atom, q in monomial:
        if atom.kind == "root":
            for base, inner in _exponents(atom.argument).items():
                found[base] += q * inner
        elif atom.kind != "exp":
            found[atom**1] += q
    return {base: q for base, q in found.items() if q and base.variables}


def _has_deep_root(form: Form) -> bool:
    """One of high degree, around another root. Algebra on that is in a very large field."""
    roots = [
        (atom, q) for key in (*form.top, *form.bottom) for atom, q in key if atom.kind == "root"
    ]
    return any(
        q.denominator > 4 and any(r.denominator > 1 for key in atom.argument.top for _, r in key)
        for atom, q in roots
    )


def simpler_constant(constant: Expr) -> Expr:
    """A constant that is probably equal, with no square root in a denominator."""
    return neatest(spellings(Evaluation(constant_signs).form(constant)))[0]
