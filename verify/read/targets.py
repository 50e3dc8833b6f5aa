"""The usual targets by name, each with its usual rule: `multiclass_problem`."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import combinations
from pathlib import Path

from verify.problem import Problem
from verify.read.conditions import read_where
from verify.read.costs import load_costs
from verify.read.multiclass import expand
from verify.read.names import quoted
from verify.read.problems import MOST_DECISIONS, checked, read_matrix
from verify.read.symbolic import read_term
from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import ONE, TRUE, ZERO, Expr, all_of, apply, exp, num, rational_value, var
from verify.trusted.reals.check import truth_at

TARGETS = "zero-one, abstain:COST, top:K, ordinal, defer, defer:COST or costs:FILE"
EXPERT = "expert"
"""In a loss for deferral, this name is 1 if the expert is right, and 0 if not."""


def names_in(target: object) -> tuple[str, ...]:
    """The names that a loss for this target may use besides its parameters."""
    return (EXPERT,) if isinstance(target, str) and _split(target)[0] == "defer" else ()


def multiclass_problem(
    formula: Expr,
    classes: int,
    target: object = None,
    sum_to_zero: bool = False,
    where: object = (),
) -> Problem:
    """The problem of a multiclass loss, for a target by name or a matrix of costs."""
    scores, losses = expand(formula, classes)
    conditions = read_where(where, scores)
    centred = (apply("eq", reduce(Expr.__add__, map(var, scores[:classes])), 0),) * sum_to_zero
    names = tuple(f"class {y}" for y in range(1, classes + 1))
    errors = tuple(tuple(num(int(y != k)) for y in range(classes)) for k in range(classes))
    constraints, parameter_range = centred + conditions.constraints, conditions.parameter_range
    base = Problem(scores, losses, errors, constraints, None, False, parameter_range, names, names)
    target = "zero-one" if target is None else target
    if not isinstance(target, str):
        return checked(_with_costs(base, read_matrix(target), ()))
    kind, argument = _split(target)
    if kind in ("zero-one", "0-1", "ordinal") and not argument:
        return checked(_ordinal(base) if kind == "ordinal" else _argmax(base, classes))
    if kind == "defer":
        return checked(_defer(base, _cost(argument or "0")))
    if kind == "abstain" and argument:
        return checked(_abstain(base, _cost(argument)))
    if kind == "top" and argument:
        return checked(_top(base, argument))
    if kind == "costs" and argument:
        return checked(_with_costs(base, *load_costs(Path(argument).expanduser(), classes)))
    raise InputError(f"{quoted(target)} is not a target: choose {TARGETS}")


def _split(target: str) -> tuple[str, str]:
    kind, _, argument = target.partition(":")
    return kind.strip().lower(), argument.strip()


def _cost(text: str) -> Expr:
    try:
        cost = read_term(text)
    except InputError as error:
        raise InputError(f"the cost {quoted(text)} of the target: {error}") from None
    value = rational_value(cost)
    return cost if value is None else num(value)


def _is_top(k: int, scores: Sequence[str]) -> Expr:
    return all_of(*(var(scores[k]) >= var(other) for other in scores if other != scores[k]))


def _argmax(problem: Problem, count: int) -> Problem:
    rule = tuple(_is_top(k, problem.scores[:count]) for k in range(count))
    return replace(problem, rule=rule, breaks_ties_anyhow=True)


def _extreme(op: str, scores: Sequence[str]) -> Expr:
    return apply(op, *map(var, scores)) if scores[1:] else var(scores[0])


def _with_costs(
    base: Problem, costs: tuple[tuple[Expr, ...], ...], names: Sequence[str]
) -> Problem:
    """Argmax, if there is a score for each decision, and otherwise no rule."""
    usual = base.decision_names if len(costs) == base.labels else ()
    problem = replace(base, target=costs, decision_names=tuple(names) or usual)
    return _argmax(problem, len(costs)) if len(costs) == len(base.scores) else problem


def _abstain(base: Problem, cost: Expr) -> Problem:
    size, scores = base.labels, base.scores
    target, names = (*base.target, (cost,) * size), (*base.decision_names, "abstain")
    problem = replace(base, target=target, decision_names=names)
    if len(scores) > size:
        return _argmax(problem, size + 1)
    others = [_extreme("max", scores[:k] + scores[k + 1 :]) for k in range(size)]
    leads = list(zip(map(var, scores), others, strict=True))
    if any(node.op in ("exp", "log") for node in base.surrogate[0].walk()):
        # Chow's rule, with the softmax for the probabilities.
        level = (1 - cost) * reduce(Expr.__add__, (exp(var(score)) for score in scores))
        if (value := rational_value(cost)) is not None:
            level = level.with_args(num(1 - value), level.args[1])
        rule = [(own >= rest) & (exp(own) > level) for own, rest in leads]
    elif base.constraints or _ignores_shifts(base):
        rule = [own - rest > Fraction(1, 2) for own, rest in leads]
    else:
        rule = [(own >= rest) & (own > 0) for own, rest in leads]
    return replace(problem, rule=(*rule, TRUE))


def _at(problem: Problem, y: int, level: int) -> Expr:
    return problem.surrogate[y].substitute(dict.fromkeys(problem.scores, level))


def _is_true(condition: Expr) -> bool:
    """With 1/2 for any parameter. It only chooses which rule to propose."""
    try:
        return bool(truth_at(condition, dict.fromkeys(condition.variables, num(Fraction(1, 2)))))
    except Rejected:
        return False


def _ignores_shifts(problem: Problem) -> bool:
    return all(_is_true(apply("eq", _at(problem, 0, 0), _at(problem, 0, x))) for x in (-7, 7))


def _top(base: Problem, argument: str) -> Problem:
    size = base.labels
    if not (argument.isdecimal() and len(argument) < 9 and 1 <= int(argument) < size):
        raise InputError(f"top:{argument} needs a whole number from 1 to {size - 1}")
    if (count := math.comb(size, int(argument))) > MOST_DECISIONS:
        raise InputError(f"top:{argument} has {count} decisions, and the limit is {MOST_DECISIONS}")
    sets = list(combinations(range(size), int(argument)))

    def scores(chosen: Sequence[int], inside: bool) -> list[str]:
        return [base.scores[y] for y in range(size) if (y in chosen) == inside]

    return replace(
        base,
        target=tuple(tuple(num(int(y not in s)) for y in range(size)) for s in sets),
        rule=tuple(
            _extreme("min", scores(s, True)) >= _extreme("max", scores(s, False)) for s in sets
        ),
        breaks_ties_anyhow=True,
        decision_names=tuple("{" + ", ".join(str(y + 1) for y in s) + "}" for s in sets),
    )


def _ordinal(base: Problem) -> Problem:
    """The absolute error. A single score is rounded, and thresholds are read up to the first that
    is not passed. Other scores go to argmax."""
    size = base.labels
    target = tuple(tuple(num(abs(k - y)) for y in range(size)) for k in range(size))
    used = frozenset[str]().union(*(x.variables for x in (*base.surrogate, *base.constraints)))
    problem = replace(base, target=target)
    if size > 2 and used.intersection(base.scores) == {"f1"}:
        rule = [var("f1") < Fraction(2 * k + 1, 2) for k in range(1, size)]
        return replace(problem, scores=("f1",), rule=(*rule, TRUE))
    for sign in (1, -1):
        first, last = ([_at(base, y, x) for x in (sign, -sign)] for y in (0, size - 1))
        if _is_true((first[0] < last[0]) & (first[1] > last[1])):
            rule = [var(f) >= 0 if sign > 0 else var(f) <= 0 for f in base.scores[: size - 1]]
            scores = base.scores if base.scores[-1] in used else base.scores[:-1]
            return replace(problem, scores=scores, rule=(*rule, TRUE))
    return _argmax(problem, size)


def _defer(base: Problem, fee: Expr) -> Problem:
    """A label is a class, and whether the expert gets it right."""
    size = base.labels
    if len(base.scores) == size or not any(EXPERT in loss.variables for loss in base.surrogate):
        raise InputError(
            f"a loss for deferral needs the score f[K+1] for deferring, and the name {EXPERT},"
            " which is 1 if the expert is right and 0 if not"
        )
    labels = [(y, right) for y in range(size) for right in (1, 0)]
    value = rational_value(fee)
    deferring = (fee, 1 + fee if value is None else num(1 + value)) * size
    problem = replace(
        base,
        surrogate=tuple(_given_expert(base.surrogate[y], right) for y, right in labels),
        target=(*(tuple(row[y] for y, _ in labels) for row in base.target), deferring),
        label_names=tuple(f"class {y + 1}, expert {('wrong', 'right')[r]}" for y, r in labels),
        decision_names=(*base.decision_names, "defer"),
    )
    return _argmax(problem, size + 1)


def _given_expert(loss: Expr, right: int) -> Expr:
    """Without the terms that the expert's answer switches off."""

    def step(node: Expr) -> Expr:
        if node.op == "var" and node.name == EXPERT:
            return num(right)
        if node.op not in ("add", "sub", "mul"):
            return node
        a, b = node.args
        if a.op == b.op == "num":
            return num(rational_value(node) or 0)
        if node.op == "mul":
            return ZERO if ZERO in node.args else b if a == ONE else a if b == ONE else node
        return a if b == ZERO else (b if node.op == "add" else -b) if a == ZERO else node

    return loss.rewrite(step)
