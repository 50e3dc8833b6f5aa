"""Finite classes of predictors, with risks and slacks that meet the oracle inequalities' terms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from theorems.experiments.meanings.distributions import POINTS, Random
from theorems.oracle import selection
from theorems.symbols import RANDOM
from verify.experiments.construction import ValueBuilder
from verify.experiments.numbers import ONE, ZERO, Number, compare, rationals
from verify.experiments.registry import generator, scene
from verify.experiments.truth import CERTAIN, Grade, grade_of
from verify.experiments.values import Collection, Lookup, ParametricSet, Table, rational
from verify.logic import BOOL, REAL, Term, function

_MOST = 6  # predictors
_PREDICTORS = [Table((fmpq(number),) * len(POINTS)) for number in range(_MOST)]
_RISKS = rationals("0 1 2 3 4 8 1/2")


def _number(f: Random) -> int | None:
    table = Table(tuple(rational(f(x)) for x in POINTS))
    return _PREDICTORS.index(table) if table in _PREDICTORS else None


def _class(size: int) -> Collection:
    def contains(f: Random) -> Grade:
        return grade_of(_number(f) in range(size))

    return Collection(_PREDICTORS[:size], contains, complete=True)


@dataclass(frozen=True)
class _Risk:
    values: tuple[Number, ...]

    def __call__(self, f: Random) -> Number:
        number = _number(f)
        return ZERO if number is None or number >= len(self.values) else self.values[number]

    def __str__(self) -> str:
        return (
            f"[{', '.join(f'{f} ↦ {r}' for f, r in zip(_PREDICTORS, self.values, strict=False))}]"
        )


def multiples(base: Table, allowed: Callable[[Number], Grade], words: str) -> ParametricSet:
    def contains(f: Random) -> Grade:
        scale = f(0) / base(0)
        return min(allowed(scale), *(compare("=", f(x), scale * base(x)) for x in POINTS))

    def path(scale: Number) -> Table:
        return Table(tuple(scale * entry for entry in base.entries))

    return ParametricSet(path, allowed, contains, f"{{c·{base} : {words}}}")


@generator(function(RANDOM, BOOL))
def class_of_predictors(builder: ValueBuilder) -> Collection:
    """A few constants or, for real risks, also a segment, a ray or a line of predictors."""
    kinds = ["finite"]
    if not builder.mentions(selection.R):
        kinds = ["line", "segment"] if builder.conditions() else ["finite", "segment", "line"]
    if (kind := builder.pick(kinds)) == "finite":
        return _class(builder.pick(range(1, _MOST + 1)))
    base = Table((ONE, *(builder.pick(rationals("1 -1 1/2 -2")) for _ in POINTS[1:])))
    if kind == "line":
        return multiples(base, lambda _: CERTAIN, "c real")
    return multiples(base, lambda scale: compare("<=", abs(scale), ONE), "|c| ≤ 1")


@generator(function(REAL, RANDOM, BOOL))
def classes(builder: ValueBuilder) -> Lookup:
    first, later = (class_of_predictors(builder) for _ in range(2))
    return Lookup([(ZERO, first)], later)


@generator(function(RANDOM, REAL))
def risk_functional(builder: ValueBuilder) -> _Risk:
    return _Risk(tuple(builder.pick(_RISKS) for _ in _PREDICTORS))


def _best(risks: list[Number], size: int) -> int:
    """Of equals, the last: a later predictor is the one that a smaller class lacks."""
    return min(reversed(range(size)), key=risks.__getitem__)


def _least_slack(true: list[Number], seen: list[Number], size: int) -> Number:
    best = _best(true, size)
    excesses = [(true[n] - true[best], seen[n] - seen[best]) for n in range(size)]
    return max(max(a - 2 * b, b - 2 * a) for a, b in excesses)


def _risks(builder: ValueBuilder, count: int) -> tuple[list[Number], list[Number]]:
    """From one predictor to the next, one risk often moves as far as a ratio bound lets it."""
    true, seen = [fmpq(40)], [fmpq(40)]
    for _ in range(1, count):
        slack = builder.pick(rationals("1 2 1/2"))
        small = slack * builder.pick(rationals("0 1 2 3 7/2 4"))
        large = 2 * small + slack
        moves = builder.pick(
            [(-large, -small), (-small, -large), (large, -small), (-large, -small)]
        )
        true.append(true[-1] + moves[0])
        seen.append(seen[-1] + moves[1])
    return true, seen


def setting(
    true: list[Number], seen: list[Number], sizes: Sequence[int], extra: Sequence[Number]
) -> dict[Term, Any]:
    """Classes of the first so many predictors, with the least penalties allowed, plus `extra`."""
    indices = [fmpq(k) for k in range(len(sizes))]
    margins = list(zip(sizes, extra, strict=True))
    gaps = [abs(a - b) for a, b in zip(true, seen, strict=True)]
    columns: dict[Term, list[Any]] = {
        selection.F: [_class(size) for size in sizes],
        selection.f_hat: [_PREDICTORS[_best(seen, size)] for size in sizes],
        selection.f_star: [_PREDICTORS[_best(true, size)] for size in sizes],
        selection.eps: [_least_slack(true, seen, size) + more for size, more in margins],
        selection.penalty: [max(gaps[:size]) + more for size, more in margins],
    }
    return {
        **{v: Lookup(list(zip(indices, c, strict=True)), c[0]) for v, c in columns.items()},
        selection.I: Collection(indices),
        selection.R: _Risk(tuple(true)),
        selection.R_hat: _Risk(tuple(seen)),
    }


@scene
def nested_classes(builder: ValueBuilder) -> None:
    if builder.mentions(selection.I) and builder.mentions(selection.R):
        sizes = builder.pick([(1, 2), (1, 2), (1,), (2, 3), (1, 2, 3), (2, 2, 4), (1, 2, 3, 4)])
        tight = builder.pick((True, True, False))
        extra = [ZERO if tight else builder.pick(rationals("0 1/100 1 2")) for _ in sizes]
        for var, value in setting(*_risks(builder, sizes[-1]), sizes, extra).items():
            builder.assign(var, value)
    else:
        builder.assign(selection.I, Collection(rationals("0 1")))
