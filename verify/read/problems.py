"""Read a problem from a JSON or TOML file, or from the same four fields in Python."""

import difflib
import json
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from numbers import Real
from pathlib import Path

from verify.problem import Problem
from verify.read.conditions import read_where
from verify.read.names import quoted
from verify.read.symbolic import read_condition, read_term
from verify.trusted.errors import InputError
from verify.trusted.expr import FALSE, TRUE, Expr, num, var

KEYS = ("surrogate", "target", "rule", "where")
MOST_LABELS, MOST_DECISIONS, MOST_SCORES = 40, 200, 40
_MOST_BYTES = 1_000_000
_SCORE = re.compile(r"f_?([0-9]+)")


def read_text(file: Path) -> str:
    try:
        if file.stat().st_size > _MOST_BYTES:
            raise InputError(f"{file} is larger than the limit of 1 MB")
        return file.read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{file} is not UTF-8 text: save it with that encoding") from None


def read_problem(surrogate: object, target: object, rule: object, where: object) -> Problem:
    """From its parts, or from a path or a dictionary in place of the first."""
    if target is not None or not isinstance(surrogate, str | os.PathLike | Mapping):
        return problem_from(
            {"surrogate": surrogate, "target": target, "rule": rule, "where": where}
        )
    if rule is not None or where:
        raise InputError(
            "a file or a dictionary holds the whole problem: put `rule` and `where` in it"
        )
    return (
        problem_from(surrogate) if isinstance(surrogate, Mapping) else load_problem(Path(surrogate))
    )


def load_problem(file: Path) -> Problem:
    """TOML, unless the name ends in .json. A decimal is read exactly as it is written."""
    kind, loads = (
        ("JSON", json.loads) if file.suffix.lower() == ".json" else ("TOML", tomllib.loads)
    )
    text = read_text(file)
    try:
        fields = loads(text, parse_float=str)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file} is not valid {kind}: {error}") from None
    return problem_from(fields)


def problem_from(fields: object) -> Problem:
    if not isinstance(fields, Mapping):
        raise InputError("a problem is a table with the keys surrogate and target")
    for key in fields:
        if key not in KEYS:
            near = difflib.get_close_matches(str(key).lower(), KEYS, n=1)
            hint = f"did you mean `{near[0]}`?" if near else f"the keys are {', '.join(KEYS)}"
            raise InputError(f"unknown key {quoted(key)}: {hint}")
    for key in KEYS[:2]:
        if fields.get(key) is None:
            raise InputError(f"the problem has no `{key}`")
    surrogate = _each(fields["surrogate"], "surrogate", "formula", _term, MOST_LABELS)
    target = read_matrix(fields["target"])
    rule = None
    if fields.get("rule") is not None:
        rule = _each(fields["rule"], "rule", "condition", _condition, MOST_DECISIONS) or None
    where = fields.get("where")
    where = [where] if isinstance(where, str | Expr) else () if where is None else where
    conditions = _each(where, "where", "condition", _condition, MOST_DECISIONS)
    names = {name for part in (*surrogate, *conditions, *(rule or ())) for name in part.variables}
    scores = _scores(names)
    read = read_where(conditions, scores)
    return checked(
        Problem(scores, surrogate, target, read.constraints, rule, False, read.parameter_range)
    )


def read_matrix(rows: object) -> tuple[tuple[Expr, ...], ...]:
    return tuple(
        _each(row, f"row {k} of target", "cost", _term, MOST_LABELS)
        for k, row in enumerate(_listed(rows, "target", "row", MOST_DECISIONS), 1)
    )


def _listed(source: object, key: str, item: str, most: int) -> list[object]:
    if isinstance(source, str | Mapping) or not isinstance(source, Iterable):
        raise InputError(f"{key} must be a list of {item}s, not {quoted(source)}")
    if len(items := list(source)) > most:
        raise InputError(f"{key} has {len(items)} {item}s, and the limit is {most}")
    return items


def _each(
    source: object, key: str, item: str, read: Callable[[object], Expr], most: int
) -> tuple[Expr, ...]:
    found = []
    for position, entry in enumerate(_listed(source, key, item, most), 1):
        try:
            found.append(read(entry))
        except InputError as error:
            raise InputError(f"{item} {position} of {key}: {error}") from None
    return tuple(found)


def _term(source: object) -> Expr:
    if isinstance(source, bool | list | dict) or source is None:
        raise InputError(f"{quoted(source)} is not a number or a formula")
    if isinstance(source, int | Fraction):
        return num(source)
    return _plain(read_term(str(source) if isinstance(source, Real) else source))


def _condition(source: object) -> Expr:
    if isinstance(source, bool):
        return TRUE if source else FALSE
    if isinstance(source, Real | list | dict) or source is None:
        raise InputError(f"{quoted(source)} is not a condition")
    return _plain(read_condition(source))


def _plain(formula: Expr) -> Expr:
    """With f1 for f_1, and for f[1]."""

    def step(node: Expr) -> Expr:
        if node.op == "var" and (numbered := _SCORE.fullmatch(node.name)):
            return var(f"f{int(numbered[1])}")
        return var(f"f{node.name}") if node.op == "score" and node.name.isdecimal() else node

    return formula.rewrite(step)


def _scores(names: set[str]) -> tuple[str, ...]:
    """f1 up to the last that is mentioned, or the single score f."""
    numbers = {int(found[1]) for name in names if (found := _SCORE.fullmatch(name))}
    if not numbers:
        return ("f",) if "f" in names else ("f1",)
    if 0 in numbers:
        raise InputError("scores are numbered from 1: write f1 for the first, not f0")
    if max(numbers) > MOST_SCORES:
        raise InputError(f"there is a score f{max(numbers)}, and the limit is {MOST_SCORES} scores")
    return tuple(f"f{n}" for n in range(1, max(numbers) + 1))


def checked(problem: Problem) -> Problem:
    """The problem, if its parts fit each other and it names nothing unknown."""
    labels, decisions = problem.labels, problem.decisions
    if labels < 2:
        raise InputError("surrogate needs one formula for each label, and at least two labels")
    if not decisions:
        raise InputError("target needs one row for each decision, and has none")
    for k, row in enumerate(problem.target, 1):
        if len(row) != labels:
            turned = decisions == labels and len(set(map(len, problem.target))) == 1
            raise InputError(
                f"row {k} of target has {len(row)} costs, but the surrogate has {labels} labels"
                + (": write a row for each decision, and a column for each label" * turned)
            )
    if problem.rule is not None and len(problem.rule) != decisions:
        raise InputError(
            f"rule has {len(problem.rule)} conditions, but target has {decisions} decisions:"
            " give one for each row, and end with `True` for all other scores"
        )
    costs = [cost for row in problem.target for cost in row]
    for cost in costs:
        if scores := cost.variables.intersection(problem.scores):
            raise InputError(f"the cost {quoted(cost)} depends on the score {min(scores)}")
    for part in (*problem.surrogate, *costs, *problem.constraints, *(problem.rule or ())):
        if strangers := part.variables.difference(problem.scores, problem.parameters):
            raise InputError(
                f"unknown name {quoted(min(strangers))} in {quoted(part)}: the scores are f1, f2,"
                " …, and a parameter needs a condition of its own in `where`"
            )
        if any(node.op == "score" for node in part.walk()):
            raise InputError(f"{quoted(part)} has an index: write each score as f1, f2, …")
    return problem
