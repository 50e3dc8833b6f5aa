"""Mutants of calibrated problems, beside an exact oracle, and mutants of their certificates."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any

from verify.analysis.targets.api import analyze_problem
from verify.claims.shipped import shipped
from verify.search import theory
from verify.search.tactics.steps import certificate, dump_theorem
from verify.stress.certificates import OTHER, REJECTED, SAME
from verify.stress.edits import edited
from verify.stress.inputs import judged
from verify.stress.oracle import Opinion
from verify.stress.oracle.problems import truth
from verify.stress.trials import FALSE, Trial
from verify.trusted.certificates import claims
from verify.trusted.errors import InputError, Rejected
from verify.trusted.kernel.steps import fingerprint, load_theorem

KINDS = ("problem", "certificate")
_SECONDS = 600.0  # The trial's own limit, in CPU time, comes first.
_BATCH = 10
_ERRORS = [["[0]", "[1]", "[1]"], ["[1]", "[0]", "[1]"], ["[1]", "[1]", "[0]"]]
_BINARY = [["[0]", "[1]"], ["[1]", "[0]"]]
# A number in braces is an offset, and one in square brackets a weight or a cost.
_SEEDS: list[tuple[list[str], list[list[str]], list[str]]] = [
    (
        [
            "[1]*Max(0, {1} - f1) + [2]*Max(0, {0} - f1)",
            "[1]*Max(0, {1} + f1) + [2]*Max(0, {0} + f1)",
        ],
        [*_BINARY, ["[1/4]", "[1/4]"]],
        ["f1 > {1/2}", "f1 < {-1/2}", "True"],
    ),
    (
        ["[1]*Min(1, Max(0, {1} - f1))", "[1]*Min(1, Max(0, {1} + f1))"],
        _BINARY,
        ["f1 > {0}", "True"],
    ),
    (
        ["[1]*(1 if f1 <= {0} else 0) + [0]*Abs(f1)", "[1]*(1 if f1 > {0} else 0)"],
        _BINARY,
        ["f1 > {0}", "True"],
    ),
    (
        ["[1]*Abs(f1 - {-1})", "[1]*Abs(f1 - {0})", "[1]*Abs(f1 - {1})"],
        [["[0]", "[1]", "[2]"], ["[1]", "[0]", "[1]"], ["[2]", "[1]", "[0]"]],
        ["f1 < {-1/2}", "f1 < {1/2}", "True"],
    ),
    (
        [
            "[1]*Max(0, {1} + f2 - f1, {1} - f1)",
            "[1]*Max(0, {1} + f1 - f2, {1} - f2)",
            "[1]*Max(0, {1} + f1, {1} + f2)",
        ],
        [*_ERRORS, ["[1/2]", "[1/2]", "[1/2]"]],
        [
            "f1 > {1/2} and f1 - f2 > {1/2}",
            "f2 > {1/2} and f2 - f1 > {1/2}",
            "Max(f1, f2) < {-1/2}",
            "True",
        ],
    ),
    (
        [
            "[1]*Max(0, {1} + f1) + [1]*Max(0, {1} + f2)",
            "[1]*Max(0, {1} - f1) + [1]*Max(0, {1} + f2)",
            "[1]*Max(0, {1} - f1) + [1]*Max(0, {1} - f2)",
        ],
        [["[0]", "[1]", "[2]"], ["[1]", "[0]", "[1]"], ["[2]", "[1]", "[0]"]],
        ["f1 <= {0}", "f2 <= {0}", "True"],
    ),
]
_SPOT = re.compile(r"\{[-/\d]+\}|\[[/\d]+\]|[<>]=?")
_FLIPPED = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_HALF = Fraction(1, 2)


def mutant(random: Random) -> dict[str, Any]:
    """A calibrated problem after a few small changes, within the reach of the oracle."""
    surrogate, target, rule = random.choice(_SEEDS)
    limit = f"f1 {random.choice(list(_FLIPPED))} {random.choice((-1, 0, 1))}"
    fields = {"surrogate": surrogate, "target": target, "where": [limit] * (random.random() < 0.3)}
    text = json.dumps({**fields, "rule": rule if random.random() < 0.85 else None})
    for _ in range(random.choice((1, 1, 2, 3))):
        spot = random.choice(list(_SPOT.finditer(text)))
        text = text[: spot.start()] + _changed(spot[0], random) + text[spot.end() :]
    problem: dict[str, Any] = json.loads(_SPOT.sub(_plain, text))
    return problem


def _changed(spot: str, random: Random) -> str:
    if spot in _FLIPPED:
        return _FLIPPED[spot]
    value = Fraction(spot[1:-1])
    if spot[0] == "{":
        return f"{{{max(-3 * _HALF, min(3 * _HALF, value + random.choice((-_HALF, _HALF))))}}}"
    return f"[{random.choice((2 * value, value + _HALF / 2, max(0, value - _HALF / 2)))}]"


def _plain(spot: re.Match[str]) -> str:
    return (
        spot[0]
        if spot[0] in _FLIPPED
        else f"({spot[0][1:-1]})"
        if "-" in spot[0]
        else spot[0][1:-1]
    )


def answers(problem: dict[str, Any]) -> Iterator[tuple[str, Opinion | None]]:
    def opinion(given: object, right: object) -> Opinion | None:
        return None if given is None else Opinion.AGREES if given == right else Opinion.DISAGREES

    right = truth(problem)
    try:
        analysis = analyze_problem(problem, timeout=_SECONDS)
    except InputError as error:
        yield f"refused: {error}", opinion(True, right is None)
        return
    assert right is not None
    some = analysis.calibrated
    yield "calibrated" if some else "not calibrated", opinion(some, right.calibrated)
    if problem["rule"] is not None:
        given, bound = analysis.rule_calibrated, analysis.regret_bound
        yield f"rule: {given}", opinion(given, right.rule_calibrated)
        if given:
            c = bound.c.value if bound and bound.least else None
            yield f"least constant: {c}", opinion(c, right.constant)


class Problems:
    """Of the batches, every fourth is of mutants of one certificate."""

    def __init__(self, seed: int, kinds: tuple[str, ...]) -> None:
        self._seed, self._kinds = seed, kinds

    def numbers(self, skip: int, count: int) -> range:
        return range(skip, skip + count)

    def plan(self, number: int) -> Trial:
        kind = self._kinds[-1 if number // _BATCH % 4 == 3 else 0]
        seed = f"{self._seed} {number if kind == 'problem' else -1 - number // _BATCH}"
        return Trial(kind, json.dumps(mutant(Random(seed))))

    def run(self, number: int) -> Trial:
        trial = self.plan(number)
        if trial.kind == "problem":
            return judged(trial, answers(json.loads(trial.subject)))
        random, bodies = Random(f"{self._seed} {number}"), _certificates(trial.subject)
        body = random.choice(bodies)
        changed, edit = edited(body, random.choice(bodies), random)
        return replayed(replace(trial, subject=f"{trial.subject}: {edit}"), body, changed)


@lru_cache(maxsize=1)
def _certificates(problem: str) -> list[Any]:
    found = analyze_problem(json.loads(problem), timeout=_SECONDS).findings
    given = [found.calibrated, found.rule_calibrated]
    given += [] if found.regret_bound is None else [found.regret_bound.holds]
    made = (certificate("a", not a, dump_theorem(a.proof), ()) for a in given if a.proof)
    return [json.loads(json.dumps(one.body)) for one in made]


def replayed(trial: Trial, body: Any, changed: Any) -> Trial:
    """A mutant is false if it shows the opposite of the original, or a bound below the least."""
    try:
        shown = claims.replay(changed, shipped())
        if any(fingerprint(theory.theorem(id).statement) != own for id, own in shown.citations):
            return replace(trial, outcome=REJECTED)  # as no certificate in a folder would back it
    except (Rejected, InputError, KeyError):
        return replace(trial, outcome=REJECTED)
    old, new = (load_theorem(record["proof"]).formula for record in (body, changed))
    if new == old:
        return replace(trial, outcome=SAME)
    same_problem = old.op == new.op == "apply" and old.args[:7] == new.args[:7]
    sharper = same_problem and new.args[7].op == "number" and new.args[7].value < old.args[7].value
    false = sharper or new == ~old or old == ~new
    return replace(trial, outcome=FALSE if false else OTHER, detail=str(new))
