"""Simple scores, and straight sequences of them, among which a witness is looked for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, islice, product
from typing import TypeAlias

import numpy as np

from verify.search.calculus.algebra import ONE, ZERO, tidy
from verify.search.tactics.elementary import exp, log, to_term
from verify.search.targets.smooth import numeric, shapes
from verify.search.targets.smooth.charts import Surrogate, total
from verify.search.targets.smooth.numeric import Points
from verify.search.targets.smooth.reasoning import attempt, either
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.terms import BOOL, Term, as_term, substitute, variable
from verify.trusted.reals.constants import simplify
from verify.trusted.reals.limits import limit

INDEX = variable("n")
"""It tends to infinity along a ray."""
LATE = INDEX >= 16

_Entry: TypeAlias = tuple[Term, int]
_UP, _DOWN = (ZERO, 1), (ZERO, -1)
_PLAIN = [(ZERO, 0), _UP, _DOWN]
_MOST = 1_500
_FAR = min(3_000.0, float(np.log(np.finfo(np.longdouble).max)) / 3)


@dataclass(frozen=True)
class Ray:
    """The scores start + n·direction. It is one point if the direction is 0."""

    start: tuple[Term, ...]
    direction: tuple[int, ...]

    @property
    def scores(self) -> list[Term]:
        return [tidy(a + b * INDEX) for a, b in zip(self.start, self.direction, strict=True)]

    @property
    def is_plain(self) -> bool:
        return all(entry == ZERO for entry in self.start)


def exact(constant: Term) -> Term:
    return to_term(simplify(to_expr(constant)))


@cache
def limit_of(term: Term) -> Term | float:
    """The limit of a term in `INDEX`: a constant or ±inf. Or Rejected."""
    if not term.free:
        return exact(term)
    found = limit(to_expr(term), INDEX.name, None, 1)
    return found if isinstance(found, float) else to_term(found)


def finite_limit(term: Term, along: dict[Term, Term]) -> Term:
    if isinstance(found := limit_of(substitute(term, along)), float):
        raise Rejected(f"{term} is not bounded along these scores")
    return found


def holds_at_last(condition: Term) -> bool:
    """Whether a condition on `INDEX` is proved for all large values of it."""
    return attempt(lambda: either(condition, rules.assume(LATE))) is not None


def far_points(scores: Sequence[Term], rays: Sequence[Ray]) -> Points:
    """For each ray, a point far along it."""
    size = cache(lambda constant: numeric.values(constant, {})[0])
    starts = np.array([[*map(size, ray.start)] for ray in rays])
    found = starts + _FAR * np.array([ray.direction for ray in rays])
    return dict(zip(scores, found.T, strict=True))


def candidates(surrogate: Surrogate, regions: Sequence[Term]) -> list[Ray]:
    """The simplest first. Not all of them need be allowed."""
    size = len(surrogate.scores)
    parts = {node: None for loss in surrogate.losses for node in shapes.walk(loss)}
    marks = landmarks([*surrogate.losses, *regions])
    numbers = [ONE, *marks, as_term(2), as_term(Fraction(1, 2))]
    if size <= 2:  # there is room for a finer grid
        numbers += [
            as_term(Fraction(n, d)) for d in (1, 2, 3, 4, 5) for n in range(1, 8 * d // size)
        ]
    signed = [(exact(sign * x), 0) for x in numbers for sign in (1, -1)]
    logs = [(exact(log(as_term(n))), 0) for n in range(1, 7)]
    found = [
        *_products(_PLAIN, size),
        *_products([(ZERO, 0), *signed[:14], _DOWN, _UP, *signed], size),
    ]
    if any(shapes.is_applied(node, exp) for node in parts):
        levelled = [
            _levelled(entries)
            for entries in _products(
                [(ZERO, 0), *signed[:2], (as_term(2), 0), (as_term(-2), 0)], size, 130
            )
        ]
        found += [*_products([logs[0], _DOWN, *logs[1:]], size), *levelled, *_at_kinks(marks, size)]
    return [*map(_ray, dict.fromkeys(found))]


def plain(size: int) -> list[Ray]:
    """Those that start at 0."""
    return [*map(_ray, dict.fromkeys(_products(_PLAIN, size)))]


def _ray(entries: tuple[_Entry, ...]) -> Ray:
    return Ray(tuple(start for start, _ in entries), tuple(step for _, step in entries))


def landmarks(formulas: Sequence[Term]) -> list[Term]:
    """The sizes of a few constants at which a formula has a kink, or a condition changes."""
    nodes = (node for formula in formulas for node in shapes.walk(formula))
    tests = (node for node in nodes if node.op in shapes.KINKS or node.sort == BOOL)
    sides = (side for node in tests for side in shapes.operands(node))
    return list(dict.fromkeys(x for side in sides for x in _constants(side)))[:4]


def _constants(side: Term) -> Iterator[Term]:
    """What is added to the varying part of a term, in size."""
    constant = shapes.combined({x: w for x, w in shapes.combination(side).items() if not x.free})
    if constant != ZERO:
        yield exact(abs(constant))


def _products(entries: list[_Entry], size: int, most: int = _MOST) -> Iterator[tuple[_Entry, ...]]:
    """All tuples of the first few entries, and then sorted tuples of more."""
    entries = list(dict.fromkeys(entries))
    few = entries[: int(most ** (1 / size))]
    yield from sorted(product(few, repeat=size), key=lambda found: max(map(few.index, found)))
    yield from islice(combinations_with_replacement(entries, size), most)


def _levelled(entries: tuple[_Entry, ...]) -> tuple[_Entry, ...]:
    """Shifted alike, so that their exponentials add up to 1."""
    level = log(total([ONE if start == ZERO else exp(start) for start, _ in entries]))
    return tuple((tidy(start - level), 0) for start, _ in entries)


def _at_kinks(marks: Sequence[Term], size: int) -> Iterator[tuple[_Entry, ...]]:
    """Scores whose softmax, or its logarithm, is at a marked value on several labels."""
    for share in (x for mark in marks for x in (exp(-mark), mark)):
        for count in range(1, size):
            if count * numeric.value(share) < 1:
                rest = (exact(log(1 - count * share)), 0), *[_DOWN] * (size - count - 1)
                yield *[(exact(log(share)), 0)] * count, *rest
