"""The derivative of a formula, as a Theorem that says `has_derivative(g, t, d)`."""

import functools

from verify.search.calculus.algebra import DERIVATIVES, ONE, Switch, number, switch, tidy
from verify.search.calculus.assumptions import Assumptions, rewritten, schematic
from verify.search.tactics import derived
from verify.search.tactics.elementary import power
from verify.search.tactics.language import eq, if_else, lam
from verify.search.theory import definition
from verify.trusted.errors import Rejected
from verify.trusted.kernel import elementary, rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, TermLike, as_term, variable

_BINARY = {"+": "calculus.sum", "-": "calculus.difference", "*": "calculus.product"}


def derivative(known: Assumptions, g: Term, t: TermLike, d: TermLike | None = None) -> Theorem:
    """That the function g, a λ, has a derivative at t: d if it is given, and else a tidy formula.

    The assumptions must put t inside the domain. Where pieces meet, they must meet smoothly. An
    unknown function needs a `has_derivative` among the assumptions.
    """
    at = as_term(t)
    point = known.fresh("s", g, at)
    found = _Differentiation(known, point, at).of(g(point))
    return _with_slope(known, found, tidy(slope(found)) if d is None else as_term(d))


def slope(found: Theorem) -> Term:
    """The d of `has_derivative(g, t, d)`."""
    return found.formula.args[-1]


def _with_slope(known: Assumptions, found: Theorem, wanted: Term) -> Theorem:
    if wanted == slope(found):
        return found
    head, g, t, _ = found.formula.args
    return rewritten(found, head(g, t), known.prove(eq(slope(found), wanted)))


class _Differentiation:
    """Of formulas in the variable `point`, where that has the value `at`."""

    def __init__(self, known: Assumptions, point: Term, at: Term) -> None:
        self._known, self._point, self._at = known, point, at
        self._done: dict[Term, Theorem] = {}

    def of(self, formula: Term) -> Theorem:
        if formula not in self._done:
            turn = switch(formula, self._point)
            self._done[formula] = self._pieces(formula, turn) if turn else self._smooth(formula)
        return self._done[formula]

    def _function(self, formula: Term) -> Term:
        return lam(self._point, formula)

    def _value(self, formula: Term) -> Term:
        return self._function(formula)(self._at)

    def _smooth(self, formula: Term) -> Theorem:
        known, t, args = self._known, self._at, formula.args
        if formula == self._point:
            return known.apply("calculus.identity", t=t)
        if not self._point.free <= formula.free:
            return known.apply("calculus.constant", c=formula, t=t)
        if formula.op in _BINARY:
            return self._rule(_BINARY[formula.op], *args)
        if formula.op == "/":
            return self._rule("calculus.quotient", *args)
        if formula.op == "neg":
            return self._rule("calculus.negation", args[0], args[0])
        if formula.op == "^":
            outer = derived.specialise(_monomial(formula.exponent), self._value(args[0]))
            return self._chain(outer, args[0])
        if formula.op == "apply" and args[0] == power:
            whole = number(args[2])
            if whole is None or whole.denominator > 1 or whole >= 0:
                return self._rule("calculus.power", *args[1:])
            return self._chain(_inverse_power(known, args[2], self._value(args[1])), args[1])
        if formula.op == "apply" and not any(self._point.free <= arg.free for arg in args[:-1]):
            return self._chain(self._outer(args[0](*args[1:-1]), self._value(args[-1])), args[-1])
        raise Rejected(f"There is no rule for the derivative of {formula}")

    def _rule(self, id: str, first: Term, second: Term) -> Theorem:
        one, other = self.of(first), self.of(second)
        functions = {"g": self._function(first), "h": self._function(second)}
        slopes = {"a": slope(one), "b": slope(other)}
        return self._known.apply(id, one, other, t=self._at, **functions, **slopes)

    def _outer(self, function: Term, at: Term) -> Theorem:
        if function in elementary.FUNCTIONS.values():
            return self._known.apply(DERIVATIVES[function.name], t=at)
        for fact in self._known.conditions:
            if fact.args[:3] == (definition("has_derivative"), function, at):
                return rules.assume(fact)
        raise Rejected(f"Nothing gives the derivative of {function} at {at}")

    def _chain(self, outer: Theorem, inside: Term) -> Theorem:
        if inside == self._point:
            return outer
        inner = self.of(inside)
        values = {"g": outer.formula.args[1], "h": self._function(inside), "t": self._at}
        slopes = {"a": slope(outer), "b": slope(inner)}
        return self._known.apply("calculus.composition", outer, inner, **values, **slopes)

    def _under(self, known: Assumptions) -> "_Differentiation":
        return _Differentiation(known, self._point, self._at)

    def _pieces(self, formula: Term, turn: Switch) -> Theorem:
        """By the sign of the gap at the point, with a case for each sign that it may have."""
        known, gap = self._known, self._value(turn.gap)
        signs = {1: gap > 0, -1: gap < 0, 0: eq(gap, 0)}
        possible = [sign for sign, case in signs.items() if not known.attempt(~case)] or [1]
        if len(possible) == 1:
            return self._piece(formula, turn, possible[0])
        found = {
            sign: self._under(known.assuming(signs[sign]))._piece(formula, turn, sign)
            for sign in possible
        }
        # Where the pieces meet, either one's derivative will do.
        first, *others = [sign for sign in possible if sign]
        whole = tidy(slope(found[first]))
        whole = if_else(signs[first], whole, tidy(slope(found[others[0]]))) if others else whole
        cases = [
            rules.discharge(signs[sign], _with_slope(known.assuming(signs[sign]), each, whole))
            for sign, each in found.items()
        ]
        cases += [known.prove(~case) for sign, case in signs.items() if sign not in possible]
        return schematic(cases[0].formula.args[1], *cases, opaque=[cases[0].formula.args[1], gap])

    def _piece(self, formula: Term, turn: Switch, sign: int) -> Theorem:
        known, point, F = self._known, self._point, self._function(formula)
        if sign or not point.free <= turn.gap.free:
            piece = turn.piece(formula, sign)
            found = self.of(piece)
            if not point.free <= turn.gap.free:
                return self._throughout(formula, turn, sign, found)
            gap = turn.gap if sign > 0 else -turn.gap
            steady = self.of(gap)
            same = rules.modus_ponens(
                self._replacing(formula, turn, sign),
                rules.decide(eq(turn.node, turn.branch(sign)), rules.assume(gap > 0)),
            )
            agree = rules.generalise(point, rules.discharge(gap > 0, same))
            values = {"g": self._function(piece), "h": self._function(gap), "t": self._at}
            slopes = {"a": slope(found), "b": slope(steady)}
            return known.apply("calculus.locally", found, steady, agree, F=F, **values, **slopes)
        other = -1 if turn.branch(1) != turn.branch(-1) else 0
        first, second = (turn.piece(formula, side) for side in (1, other))
        one = self.of(first)
        two = _with_slope(known, self.of(second), slope(one))
        links = [self._replacing(formula, turn, side) for side in (1, other)]
        which = rules.decide(links[0].formula.args[0] | links[1].formula.args[0])
        goal = links[0].formula.args[1] | links[1].formula.args[1]
        equations = [side for link in links for side in link.formula.args]
        either = rules.generalise(point, schematic(goal, which, *links, opaque=equations))
        functions = {"g": self._function(first), "h": self._function(second), "F": F}
        return known.apply(
            "calculus.glued", one, two, either, t=self._at, d=slope(one), **functions
        )

    def _replacing(self, formula: Term, turn: Switch, sign: int) -> Theorem:
        """⊢ node = branch → formula = piece"""
        hole = variable("hole·")
        context = lam(hole, derived.replace(formula, turn.node, hole))
        return rules.congruence(context, turn.node, turn.branch(sign))

    def _throughout(self, formula: Term, turn: Switch, sign: int, found: Theorem) -> Theorem:
        """For a switch on a parameter, the piece is the whole function."""
        case = self._known.prove((eq(turn.gap, 0), turn.gap > 0, turn.gap < 0)[sign])
        same = rules.decide(eq(turn.node, turn.branch(sign)), case)
        same = rules.modus_ponens(self._replacing(formula, turn, sign), same)
        head, piece, t, d = found.formula.args
        law = rules.extensionality(self._function(formula), piece)
        hole = variable("hole·", piece.sort)
        equal = rules.modus_ponens(law, rules.generalise(self._point, same))
        return rewritten(found, lam(hole, head(hole, t, d)), equal)


def _inverse_power(known: Assumptions, exponent: Term, at: Term) -> Theorem:
    s = known.fresh("s", at)
    plain, square = lam(s, 1 / s ** -int(tidy(exponent).value)), lam(s, s**2)
    found, steady = derivative(known, plain, at), derivative(known, square, at)
    values = {"F": lam(s, power(s, exponent)), "g": plain, "h": square, "t": at}
    return known.apply("calculus.locally", found, steady, a=slope(found), b=slope(steady), **values)


@functools.cache
def _monomial(degree: int) -> Theorem:
    """⊢ ∀t. has_derivative(λs. sⁿ, t, n·tⁿ⁻¹)"""
    known, s, t = Assumptions(), variable("s"), variable("t")
    lower = s ** (degree - 1) if degree > 1 else ONE
    found = derivative(known, lam(s, s * lower), t, tidy(degree * lam(s, lower)(t)))
    head, product, _, d = found.formula.args
    law = rules.extensionality(lam(s, s**degree), product)
    hole = variable("hole·", product.sort)
    equal = rules.modus_ponens(law, known.prove(law.formula.args[0]))
    return rules.generalise(t, rewritten(found, lam(hole, head(hole, t, d)), equal))
