"""From one member for which an argument works, a condition under which it should work for all.

Each hypothesis is read at the landmarks of the loss, which leaves conditions on the parameters.
Those that some of a crowd of members fail are broken into signs, and the fewest signs are kept.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import product
from typing import Any

import numpy as np
import sympy

from verify.search.calculus.algebra import RELATIONS, switch
from verify.search.classes.family import CLASSES, Family, inequality
from verify.search.classes.landmarks import Survey
from verify.search.classes.members import Values, value
from verify.search.classes.symbolic import lifted, lowered
from verify.search.degrees import factored
from verify.search.tactics import derived
from verify.search.tactics.language import Q, all_of, eq, ne
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.elementary import FUNCTIONS
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.terms import Term, body_at, make, substitute, variable

_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_TURNED = str.maketrans("<>", "><")
_POINTS = [Q(0), Q(1, 2), Q(1), Q(-1), Q(1, 100), Q(99, 100), Q(10), Q(-10)]
_ROUND = [Q(0), Q(1), Q(2), Q(1, 2), Q(-1), Q(-2), Q(-1, 2), Q(3)]
_EFFORT = 100


def guard(
    family: Family, survey: Survey, crowd: Values, hypotheses: Iterable[Term], given: Sequence[Term]
) -> list[Term] | None:
    """Simple conditions, from those `given` on, that the member meets. None if none will do.

    `crowd` holds many members of the range, on which conditions are compared.
    """
    reader, typed = _Reader(survey, crowd), set(subterms(family.Psi))
    kept = [*map(_whole, given), *(eq(name, at) for name, at in survey.pinned.items())]
    failed = [found for part in hypotheses for found in reader.instances(survey.plain(part))]
    failed.sort(key=lambda pair: len(str(pair[0])))
    good = reduce(np.logical_and, (truth for _, truth in failed), value(all_of(*kept), crowd))
    # First the signs that lose no good member, and then whatever else is needed.
    for loses, (instance, truth) in product((False, True), failed):
        wanted = np.any(value(all_of(*kept), crowd) & ~truth)
        for literal in reader.signs(instance) if wanted else ():
            inside, holds = value(all_of(*kept), crowd), value(literal, crowd)
            if not np.any(good & inside & ~holds) or (loses and np.any(inside & ~truth & ~holds)):
                if all(part.op != "apply" or part in typed for part in subterms(literal)):
                    kept.append(literal)
                elif loses and np.any(inside & ~holds):
                    kept += _simpler(literal, survey, crowd, inside)
    if np.any(value(all_of(*kept), crowd) & ~good):
        return None
    return _fewest(family, crowd, kept)


def _fewest(family: Family, crowd: Values, kept: list[Term]) -> list[Term]:
    kept = sorted(dict.fromkeys(kept), key=lambda literal: (len(str(literal)), str(literal)))
    for literal in kept[::-1]:
        others = [other for other in kept if other != literal]
        if np.all(value(literal, crowd) | ~value(all_of(*others), crowd)):
            with suppress(Rejected):
                inequality(family.known.assuming(*others, effort=_EFFORT), literal)
                kept = others
    for low in [literal for literal in kept if literal.op == ">="]:
        if (high := make("<=", *low.args)) in kept:
            kept = [eq(*low.args) if other == low else other for other in kept if other != high]
    return kept


def _served(failed: Sequence[tuple[Term, Any]]) -> float:
    """The share of the crowd that meets all of these instances."""
    return float(np.mean(np.all([truth for _, truth in failed], axis=0)))


def _simpler(literal: Term, survey: Survey, crowd: Values, inside: Any) -> list[Term]:
    """The widest round bound on one parameter that, in the crowd, implies the literal."""
    failing = inside & ~value(literal, crowd)
    bounds = [
        make(relation, variable(*name), bound)
        for name, bound, relation in product(sorted(literal.free), _ROUND, RELATIONS)
    ]
    enough = [b for b in bounds if not np.any(value(b, crowd) & failing) and survey.holds(b)]
    return sorted(enough, key=lambda bound: -np.sum(value(bound, crowd) & inside))[:1]


class _Reader:
    def __init__(self, survey: Survey, crowd: Values) -> None:
        self._survey, self._crowd, self._sample = survey, crowd, survey.sample
        self._points = list(dict.fromkeys([*_POINTS[:3], *survey.sample.marks, *_POINTS]))
        self._signs: dict[Term, list[Term]] = {}

    def _holds(self, formula: Term) -> bool:
        return self._survey.holds(formula)

    def instances(self, formula: Term) -> Iterator[tuple[Term, Any]]:
        """Instances without ∀ that some of the crowd fail, each with who meets it."""
        if not formula.free:
            return
        if derived.is_defined(formula):
            yield from self.instances(rules.unfold(formula).formula.args[1])
        elif formula.op == "and":
            yield from (found for part in formula.args for found in self.instances(part))
        elif formula.op == "forall":
            yield from self._at_points(formula)
        elif formula.op == "or" and any(part.op == "forall" for part in subterms(formula)):
            ways = [list(self.instances(part)) for part in formula.args if self._holds(part)]
            yield from max(ways, key=_served)
        elif not np.all(truth := value(formula, self._crowd)):
            yield formula, truth

    def _at_points(self, formula: Term) -> Iterator[tuple[Term, Any]]:
        names: list[Term] = []
        while formula.op == "forall":
            names.append(variable(f"{len(names)}·"))
            formula = body_at(formula, names[-1])
        size = len(next(iter(self._crowd.values())))
        places = np.array([np.broadcast_to(value(p, self._crowd), size) for p in self._points])
        picks = np.array(list(product(range(len(places)), repeat=len(names))))
        axes = {name: places[picks[:, n]] for n, name in enumerate(names)}
        truths = np.broadcast_to(value(formula, {**self._crowd, **axes}), (len(picks), size))
        # One instance stands for all that the same members fail.
        distinct = {truth.tobytes(): n for n, truth in reversed(list(enumerate(truths)))}
        for n in sorted(distinct.values()):
            if not truths[n].all():
                points = [self._points[pick] for pick in picks[n]]
                yield substitute(formula, dict(zip(names, points, strict=True))), truths[n]

    def signs(self, instance: Term) -> list[Term]:
        """Signs that the member has, and that together imply the instance."""
        if instance not in self._signs:
            found = (sign for part in self.comparisons(instance, True) for sign in self.plain(part))
            self._signs[instance] = list(dict.fromkeys(found))
        return self._signs[instance]

    def comparisons(self, formula: Term, truth: bool) -> Iterator[Term]:
        """Comparisons that hold of the member, and would give the formula this truth value."""
        op, args = formula.op, formula.args
        if not formula.free:
            return
        if derived.is_defined(formula):
            yield from self.comparisons(rules.unfold(formula).formula.args[1], truth)
        elif op == "not":
            yield from self.comparisons(args[0], not truth)
        elif op == "implies":
            yield from self.comparisons(args[1] | ~args[0], truth)
        elif op in ("and", "or"):
            each = [arg for arg in args if self._holds(arg) == truth]
            for arg in each if (op == "and") == truth else each[:1]:
                yield from self.comparisons(arg, truth)
        elif self._holds(formula) == truth:
            yield formula if truth else make(_OPPOSITE[op], *args) if op in _OPPOSITE else ne(*args)

    def plain(self, comparison: Term) -> list[Term]:
        """Signs of formulas without branches that imply it. None if the whole crowd meets it."""
        if np.all(value(comparison, self._crowd)):
            return []
        if comparison.op == "not":
            left, right = comparison.args[0].args
            return self.plain(left > right if self._holds(left > right) else left < right)
        for part in subterms(comparison):
            if part.op == "apply" and derived.is_defined(part):
                return self.plain(
                    derived.replace(comparison, part, rules.unfold(part).formula.args[1])
                )
        for name in sorted(comparison.free):
            if turn := switch(comparison, variable(*name)):
                sign = 1 if self._holds(turn.gap > 0) else -1 if self._holds(turn.gap < 0) else 0
                sides = {1: turn.gap > 0, -1: turn.gap < 0, 0: eq(turn.gap, 0)}
                if turn.relation is None:
                    sides = {1: turn.gap >= 0, -1: turn.gap <= 0, 0: turn.gap >= 0}
                return [*self.plain(sides[sign]), *self.plain(turn.piece(comparison, sign))]
        defined = [self.plain(ne(p.args[1], 0)) for p in subterms(comparison) if p.op == "/"]
        logs = [p.args[1] for p in subterms(comparison) if p.args[:1] == (FUNCTIONS["log"],)]
        defined += [self.plain(inner > 0) for inner in logs]
        return [literal for part in defined for literal in part] + self._by_factors(comparison)

    def _by_factors(self, comparison: Term) -> list[Term]:
        gap = lifted(comparison.args[0] - comparison.args[1])
        if not gap.is_rational_function(*gap.free_symbols):
            return [comparison]
        top, bottom = sympy.fraction(factored(gap))
        found = []
        for side, strict in ((top, comparison.op in "<>"), (bottom, True)):
            for factor in sympy.Mul.make_args(side):
                base, power = factor.as_base_exp()
                if base.free_symbols and (strict or power % 2 or comparison.op == "="):
                    found.append((lowered(base), strict))
        zero = [base for base, _ in found if self._holds(eq(base, 0))]
        if top == 0 or (comparison.op == "=" and zero):
            return [self._tidy(eq(base, 0)) for base in zero[:1]]
        ways = [(base, "<" if self._holds(base < 0) else ">", strict) for base, strict in found]
        # A factor that is 0 at the member may take whichever sign keeps the comparison.
        for flip in (False, True):
            signs = [
                make(("<" if flip and base in zero[:1] else way) + ("" if strict else "="), base, 0)
                for base, way, strict in ways
            ]
            if np.all(value(comparison, self._crowd) | ~value(all_of(*signs), self._crowd)):
                break
        return [self._tidy(sign) for sign in signs if not np.all(value(sign, self._crowd))]

    def _tidy(self, literal: Term) -> Term:
        """With a lone parameter on the left, and whole numbers for K."""
        gap = lifted(literal.args[0])
        if gap.could_extract_minus_sign():
            return self._tidy(make(literal.op.translate(_TURNED), lowered(-gap), 0))
        if len(gap.free_symbols) > 1:
            plain = make(literal.op, lowered(sum(sorted(gap.free_symbols, key=str))), 0)
            same = np.all(value(plain, self._crowd) == value(literal, self._crowd))
            return plain if same else literal
        if not (slope := gap.diff(*gap.free_symbols)).is_Rational:
            return literal
        (name,) = gap.free_symbols
        bound, op = name - gap / slope, literal.op
        op = op if slope > 0 else op.translate(_TURNED)
        return _whole(make(op, lowered(name), lowered(sympy.expand(bound))))


def _whole(literal: Term) -> Term:
    """A bound on K as K = 2, K ≤ n or K ≥ n."""
    if literal.op not in _OPPOSITE or literal.args[0] != CLASSES or literal.args[1].free:
        return literal
    bound = float(value(literal.args[1], {}))
    below = math.floor(bound) if literal.op in ("<=", ">") else math.ceil(bound) - 1
    if literal.op in ("<", "<="):
        return eq(CLASSES, 2) if below == 2 else below >= CLASSES
    return below + 1 <= CLASSES
