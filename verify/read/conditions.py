"""Read `--where`: the range of the parameters, and the constraints on the scores."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from verify.read.ambiguity import refuse_run_together
from verify.read.names import quoted, refuse_two_spellings
from verify.read.symbolic import assumptions, read_condition
from verify.trusted.errors import InputError
from verify.trusted.expr import PI, RELATIONS, Expr, all_of, exp


@dataclass(frozen=True)
class Conditions:
    parameters: tuple[str, ...]
    """Each name that a condition mentions, the scores aside, in alphabetical order."""
    parameter_range: tuple[Expr, ...]
    """The conditions that mention no score."""
    constraints: tuple[Expr, ...]
    """The conditions that mention a score."""


def read_where(where: object, scores: Collection[str] = ()) -> Conditions:
    """One condition or several. A chain such as `0 < t < 1` is split into its comparisons."""
    sources = list(where) if isinstance(where, Iterable) and not isinstance(where, str) else [where]
    given = read_together(sources, scores)
    given += [assumed for source in sources for assumed in assumptions(source)]
    refuse_bounded_constant(given)
    parts = list(dict.fromkeys(part for condition in given for part in _conjuncts(condition)))
    names = all_of(*parts).variables
    return Conditions(
        parameters=tuple(sorted(names.difference(scores))),
        parameter_range=tuple(part for part in parts if part.variables.isdisjoint(scores)),
        constraints=tuple(part for part in parts if not part.variables.isdisjoint(scores)),
    )


def read_together(sources: Iterable[object], variables: Collection[str] = ()) -> list[Expr]:
    """Conditions that share their variables. The first spelling of a name is kept."""
    conditions, names = [], {*variables}
    for source in sources:
        conditions.append(read_condition(source, names))
        names |= conditions[-1].variables
    refuse_two_spellings(names)
    refuse_run_together(names)
    return conditions


def _conjuncts(condition: Expr) -> list[Expr]:
    if condition.op != "and":
        return [condition]
    return [part for argument in condition.args for part in _conjuncts(argument)]


def refuse_bounded_constant(conditions: Iterable[Expr]) -> None:
    """Whoever assumes 0 < pi < 1 means a class prior, and would be told that anything follows."""
    for node in all_of(*conditions).walk():
        for name, constant in (("pi", PI), ("e", exp(1))):
            if node.op in RELATIONS and not node.variables and constant in node.args:
                raise InputError(
                    f"the condition {quoted(node)} has no variable, since {name} is a constant:"
                    " give the variable another name"
                )
