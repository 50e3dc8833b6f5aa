"""The kinks, turning points, slopes and limits of a loss's parts, as formulas in the parameters.

They are read off at one member, which decides which piece of a formula applies where.
"""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, partial

from verify.search.calculus.algebra import differentiate, switch
from verify.search.cells import Member
from verify.search.classes.members import Sample, value
from verify.search.classes.rewriting import X
from verify.search.classes.symbolic import lifted, lowered, neat, roots, symbol
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import all_of, eq, implies, lam
from verify.search.theory import definition
from verify.trusted.errors import Rejected
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.terms import Term, TermLike, as_term, substitute
from verify.trusted.reals.elementary import Evaluation
from verify.trusted.reals.forms import Form
from verify.trusted.reals.limits import form_limit
from verify.trusted.reals.signs import Signs, only

_NEAR, _FAR = 1e-7, 1e7
_MOST_PIECES = 32


def slopes(part: Term) -> Term:
    """The derivative as a function, with one side's value at a kink."""
    return lam(X, differentiate(part(X), X))


@cache
def _zeros(term: Term) -> list[Term]:
    found = []
    for root in roots(lifted(term), symbol(X)):
        with suppress(Rejected):
            found.append(lowered(root))
    return found


@cache
def _pieces(term: Term) -> list[tuple[Term, Term | None]]:
    """Each formula that the term has on the way to a piece, with the gap that parts it, if any."""
    found: list[tuple[Term, Term | None]] = []
    waiting = [term]
    for formula in waiting:
        turn = switch(formula, X)
        found.append((formula, turn.gap if turn else None))
        if turn and len(waiting) < _MOST_PIECES:
            waiting += [p for p in (turn.piece(formula, s) for s in (1, -1)) if p not in waiting]
    return found


class Survey:
    """`pinned` parameters stand for their values at the member, in all that is read off."""

    def __init__(self, member: Member, pinned: Mapping[Term, Term]) -> None:
        self.sample, self.pinned = Sample(member), pinned
        self._known: dict[Term, bool] = {}

    def simple(self, term: TermLike) -> Term:
        """In lowest terms. What SymPy finds undefined is left as it is."""
        with suppress(Rejected):
            return lowered(neat(lifted(substitute(as_term(term), self.pinned))))
        return as_term(term)

    def piece(self, part: Term, near: float) -> Term:
        """The formula in `X` that the function has at a score."""
        formula = substitute(part(X), self.pinned)
        while turn := switch(formula, X):
            gap = value(turn.gap, {**self.sample.values, X: near})
            formula = turn.piece(formula, 1 if gap > 0 else -1 if gap < 0 else 0)
        return formula

    def _beside(self, part: Term, point: Term, side: int) -> Term:
        at = self.sample(point)
        return self.piece(part, at + side * _NEAR * (abs(at) or 1))

    def slope(self, part: Term, point: Term, side: int) -> Term:
        return self.simple(lam(X, differentiate(self._beside(part, point, side), X))(point))

    def at(self, part: Term, point: Term) -> Term:
        return self.simple(lam(X, self.piece(part, self.sample(point)))(point))

    def limit(self, part: Term, side: int) -> Term | None:
        """At +∞ or −∞, if it is finite."""

        def sign(form: Form) -> Signs:
            found = value(to_term(form.expr), {**self.sample.values, X: side * 30.0})
            return only(1 if found > 0 else -1 if found < 0 else 0)

        with suppress(Rejected, ZeroDivisionError):
            form = Evaluation(sign).form(to_expr(self.piece(part, side * _FAR)))
            if isinstance(found := form_limit(form, X.name, None, side, sign), Form):
                return self.simple(to_term(found.expr))
        return None

    def _in_order(self, points: list[Term]) -> list[Term]:
        places = {round(at, 12): p for p in reversed(points) if math.isfinite(at := self.sample(p))}
        self.sample.mark(places.values())
        return [places[at] for at in sorted(places)]

    def kinks(self, *parts: Term) -> list[Term]:
        """Where pieces meet, from left to right."""
        found = []
        for part in parts:
            for _, gap in _pieces(substitute(part(X), self.pinned)):
                for point in _zeros(gap) if gap is not None else ():
                    if self._beside(part, point, 1) != self._beside(part, point, -1):
                        found.append(point)
        return self._in_order(found)

    def turns(self, part: Term) -> list[Term]:
        """Where the derivative vanishes, from left to right."""
        return self.zeros(part, partial(differentiate, point=X))

    def zeros(self, part: Term, of: Callable[[Term], Term] = as_term) -> list[Term]:
        """Where the function vanishes, or what `of` makes of each of its pieces."""
        return self._in_order(
            [
                point
                for formula, gap in _pieces(substitute(part(X), self.pinned))
                if gap is None
                for point in _zeros(of(formula))
                if self.piece(part, self.sample(point)) == formula
            ]
        )

    def holds(self, formula: Term) -> bool:
        if formula not in self._known:
            self._known[formula] = self.sample.holds(self.plain(formula))
        return self._known[formula]

    def plain(self, formula: Term) -> Term:
        """Without derivatives: each is said to exist if the slopes agree at the kinks."""
        if formula.op == "apply" and formula.args[0] == definition("has_derivative"):
            part, point = formula.args[1:3]
            return all_of(
                *(implies(eq(point, kink), self._smooth(part, kink)) for kink in self.kinks(part))
            )
        if formula.op in ("and", "or", "implies", "forall"):
            return Term(
                formula.op, tuple(map(self.plain, formula.args)), formula.data, formula.hint
            )
        return formula

    def _smooth(self, part: Term, kink: Term) -> Term:
        values = [self.simple(lam(X, self._beside(part, kink, side))(kink)) for side in (1, -1)]
        return eq(*values) & eq(*(self.slope(part, kink, side) for side in (1, -1)))
