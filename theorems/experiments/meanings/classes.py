"""Finite classes of predictors, with risks and slacks that meet the oracle inequalities' terms."""

from dataclasses import dataclass

from flint import fmpq

from theorems.experiments.meanings.distributions import POINTS, Random
from theorems.oracle import selection
from theorems.symbols import RANDOM
from verify.experiments.draft import Draft
from verify.experiments.numbers import ZERO, Number, rationals
from verify.experiments.registry import generator, scene
from verify.experiments.truth import Grade, grade_of
from verify.experiments.values import Collection, Lookup, Table, rational
from verify.logic import BOOL, REAL, function

_MOST = 4  # predictors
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


@generator(function(RANDOM, BOOL))
def class_of_predictors(draft: Draft) -> Collection:
    return _class(draft.pick(range(1, _MOST + 1)))


@generator(function(RANDOM, REAL))
def risk_functional(draft: Draft) -> _Risk:
    return _Risk(tuple(draft.pick(_RISKS) for _ in _PREDICTORS))


def _best(risks: list[Number], size: int) -> int:
    """Of equals, the last: a later predictor is the one that a smaller class lacks."""
    return min(reversed(range(size)), key=risks.__getitem__)


def _least_slack(true: list[Number], seen: list[Number], size: int) -> Number:
    best = _best(true, size)
    excesses = [(true[n] - true[best], seen[n] - seen[best]) for n in range(size)]
    return max(max(a - 2 * b, b - 2 * a) for a, b in excesses)


def _risks(draft: Draft, count: int) -> tuple[list[Number], list[Number]]:
    """Each predictor's excesses over the last lie anywhere, or where a ratio bound is tight."""
    true, seen = [fmpq(20)], [fmpq(20)]
    for _ in range(1, count):
        change, slack = -draft.pick(_RISKS), draft.pick(_RISKS[:3])
        true.append(true[-1] + draft.pick((change, -change)))
        gain = true[-1] - true[-2]
        seen.append(seen[-1] + draft.pick(((gain + slack) / 2, (gain - slack) / 2, -gain, gain)))
    return true, seen


@scene
def nested_classes(draft: Draft) -> None:
    """Each penalty is the least that its hypothesis allows, or a little more."""
    if not (draft.mentions(selection.F) and draft.mentions(selection.I)):
        return
    sizes = draft.pick([(1, 2), (1,), (2, 3), (1, 2, 3), (1, 3, 4), (2, 2, 4), (1, 2, 3, 4)])
    true, seen = _risks(draft, sizes[-1])
    indices = [fmpq(k) for k in range(len(sizes))]
    extra = [draft.pick(rationals("0 1/100 1 2")) for _ in sizes]
    slacks = [
        _least_slack(true, seen, size) + more for size, more in zip(sizes, extra, strict=True)
    ]
    deviations = [
        max(abs(true[n] - seen[n]) for n in range(size)) + more
        for size, more in zip(sizes, extra, strict=True)
    ]
    for var, entries in (
        (selection.F, [_class(size) for size in sizes]),
        (selection.f_hat, [_PREDICTORS[_best(seen, size)] for size in sizes]),
        (selection.f_star, [_PREDICTORS[_best(true, size)] for size in sizes]),
        (selection.eps, slacks),
        (selection.penalty, deviations),
    ):
        draft.assign(var, Lookup(list(zip(indices, entries, strict=True)), entries[0]))
    draft.assign(selection.I, Collection(indices))
    draft.assign(selection.R, _Risk(tuple(true)))
    draft.assign(selection.R_hat, _Risk(tuple(seen)))
