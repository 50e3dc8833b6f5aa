"""Where a family is calibrated, where it is not, and what is left: `Regions`.

A search proves `Part`s of a `ParameterRange`, however it likes. `regions` joins them, writes each
region as a reader would, and has the kernel prove that very condition.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from verify.read.names import quoted
from verify.search import theory
from verify.search.answer import Answer, settled, undecided
from verify.search.calculus.assumptions import Assumptions, relieved, schematic
from verify.search.cells import Member, Partition, any_of, find_member, holds_at
from verify.search.reals import decide
from verify.search.tactics import language
from verify.search.tactics.elementary import to_term
from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import FALSE, TRUE, Expr, all_of
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, variable

_EFFORT = 3_000


class ParameterRange:
    """The conditions on the parameters. Those named in `whole` are natural numbers.

    `facts` follow from `given` but not by real arithmetic, as K = 2 ∨ K ≥ 3 does.
    Raises InputError if the conditions are undefined somewhere, or cannot be met.
    """

    def __init__(
        self, conditions: Iterable[Expr], whole: Sequence[str] = (), facts: Sequence[Theorem] = ()
    ) -> None:
        self.conditions = tuple(sorted(conditions, key=_partial_operations))
        self.whole, self.facts = tuple(whole), tuple(facts)
        self.parameters = tuple(sorted(all_of(*self.conditions).variables))
        if (found := decide(TRUE, self.conditions, _EFFORT)).verdict == "undefined":
            raise InputError(
                f"{quoted(self)} is undefined at {at(found.witness or {})}: add a condition that"
                " leaves such values out"
            )
        member = find_member(self.conditions, self.whole)
        if member is None:
            empty = decide(FALSE, self.conditions, _EFFORT).verdict == "proved"
            raise InputError(f"no values {'' if empty else 'were found that '}meet {quoted(self)}")
        self.member = member

    def __str__(self) -> str:
        return str(all_of(*self.conditions))

    @cached_property
    def given(self) -> tuple[Term, ...]:
        whole = [theory.definition("natural")(variable(name)) for name in self.whole]
        return (*whole, *map(to_term, self.conditions))

    def partition(self) -> Partition:
        return Partition(self.conditions, self.member, self.whole)

    def throughout(self, statement: Term, condition: Expr = TRUE) -> Term:
        """The statement for all members that meet the condition."""
        names = list(map(variable, self.parameters))
        return language.forall(names, statement, where=self._hypotheses(condition))

    def _hypotheses(self, condition: Expr) -> list[Term]:
        return [*self.given, *([] if condition == TRUE else [to_term(condition)])]

    def close(self, proof: Theorem, condition: Expr = TRUE) -> Theorem:
        """`throughout`, from a proof whose assumptions follow from the range and the condition."""
        if not (hypotheses := self._hypotheses(condition)):
            return self.under(Assumptions(), proof)
        premise = language.all_of(*hypotheses)
        whole = rules.assume(premise)
        parts = [rules.conjunct(whole, p) for p in premise.args] if premise.op == "and" else [whole]
        theorem = relieved(self.under(Assumptions(part.formula for part in parts), proof), *parts)
        theorem = rules.discharge(premise, theorem)
        for name in reversed(self.parameters):
            theorem = rules.generalise(variable(name), theorem)
        return theorem

    def under(self, known: Assumptions, proof: Theorem) -> Theorem:
        """The proof, assuming only what is known."""
        helped = known.assuming(*(fact.formula for fact in self.facts))
        others = sorted(proof.assumptions - set(known.conditions), key=str)
        return relieved(relieved(proof, *map(helped.prove, others)), *self.facts)


def _partial_operations(condition: Expr) -> int:
    """Conditions with fewer are read first, so that `a > 0` guards `log(a) < 1` in any order."""
    return sum(n.op in ("log", "sqrt", "div", "pow") for n in condition.walk() if n.variables)


def at(member: Member) -> str:
    return ", ".join(f"{name} = {value}" for name, value in sorted(member.items()))


@dataclass(frozen=True)
class Part:
    """Members for which one argument works."""

    condition: Expr
    proof: Theorem = field(repr=False)
    """With the parameters free. Its assumptions follow from the range and the condition."""
    reason: str = ""
    witness: Mapping[str, Expr | Sequence[Expr] | str] = field(default_factory=dict)
    """Where it fails, as formulas in the parameters."""


@dataclass(frozen=True)
class Region:
    """The members of the range that meet a condition. `answer` proves what is said of them all."""

    condition: Expr = FALSE
    answer: Answer = field(default_factory=undecided)
    parts: tuple[Part, ...] = ()
    member: Member | None = None
    """One of them."""

    def to_json(self) -> list[dict[str, Any]]:
        def text(value: Expr | Sequence[Expr] | str) -> object:
            return str(value) if isinstance(value, Expr | str) else list(map(str, value))

        return [
            {
                "where": str(part.condition),
                "reason": part.reason,
                "witness": {name: text(value) for name, value in part.witness.items()} or None,
            }
            for part in self.parts
        ]


@dataclass(frozen=True)
class Regions:
    """Three conditions that split a range. It is true only if all of the range is in `holds`."""

    range: ParameterRange
    holds: Region
    fails: Region
    undecided: Expr
    no_loss: Region = field(default_factory=Region)
    """The members that are no loss. They are among the undecided."""

    @property
    def verdict(self) -> bool | None:
        if self.fails.member is not None:
            return False
        return True if self.holds.answer and self.holds.condition == TRUE else None

    def __bool__(self) -> bool:
        return self.verdict is True

    def named(self, word: str = "calibrated") -> dict[str, Region]:
        """The regions that are not empty, by what is said of them."""
        regions = {word: self.holds, f"not {word}": self.fails, "not a loss": self.no_loss}
        return {name: region for name, region in regions.items() if region.parts}

    def answers(self, subject: str, word: str = "calibrated") -> dict[str, Answer]:
        """For `certificates`: each theorem, by a name that holds its whole question."""
        return {
            f"{subject} is {name} where {all_of(*self.range.conditions, r.condition)}": r.answer
            for name, r in self.named(word).items()
        }

    def rows(self, word: str = "calibrated") -> list[tuple[str, str]]:
        """A label and a line of text for each region, and for each argument within it."""
        rows = []
        for name, region in self.named(word).items():
            rows.append((name, where(region.condition)))
            for part in filter(lambda part: part.reason, region.parts):
                scope = f"if {part.condition}: " if region.parts[1:] else ""
                rows.append(("", scope + part.reason))
        if self.undecided not in (FALSE, self.no_loss.condition):
            rows.append(("undecided", where(self.undecided)))
        return rows

    def conditions(self, word: str = "calibrated") -> dict[str, str]:
        return {
            word: written(self.holds.condition),
            f"not_{word}": written(self.fails.condition),
            "undecided": written(self.undecided),
        }

    def to_json(self) -> dict[str, Any]:
        """The fields that a command prints for a family."""
        member = self.fails.member
        return {
            "parameters": list(self.range.parameters),
            "where": list(map(str, self.range.conditions)),
            "calibrated": self.verdict,
            "regions": self.conditions(),
            "no_loss": written(self.no_loss.condition),
            "failing_member": None if member is None else {k: str(v) for k, v in member.items()},
            "parts": {
                "calibrated": self.holds.to_json(),
                "not_calibrated": self.fails.to_json(),
                "no_loss": self.no_loss.to_json(),
            },
        }


def where(condition: Expr) -> str:
    return "throughout" if condition == TRUE else f"where {written(condition)}"


def written(condition: Expr) -> str:
    """With brackets around each conjunction within a disjunction."""
    if condition.op != "or":
        return str(condition)
    return " or ".join(f"({part})" if part.op == "and" else str(part) for part in condition.args)


def regions(
    within: ParameterRange, statement: Term, parts: Sequence[Part], no_loss: Sequence[Part] = ()
) -> Regions:
    """Join parts that prove the statement or its negation, in which the parameters are free.

    A part of `no_loss` may prove anything that shows why its members are no loss.
    """
    partition = within.partition()
    partition.divide_by(part.condition for part in (*parts, *no_loss))
    if strange := [p for p in parts if p.proof.formula not in (statement, ~statement)]:
        raise Rejected(f"a part proves another statement: {strange[0].proof.formula}")
    holds, fails = (
        _joined(within, partition, [part for part in parts if part.proof.formula == goal])
        for goal in (statement, ~statement)
    )
    decided = any_of(*(region.condition for region in (holds, fails) if region.parts))
    inside = partition.inside(decided)
    rest = partition.describe([cell for cell in partition.cells if cell not in inside])
    known = Assumptions((*within.given, *(fact.formula for fact in within.facts)))
    if decided != FALSE and not known.attempt(to_term((decided | rest) & ~(decided & rest))):
        rest = ~decided
    return Regions(within, holds, fails, rest, _joined(within, partition, no_loss))


def _joined(within: ParameterRange, partition: Partition, parts: Sequence[Part]) -> Region:
    parts = [part for part in parts if part.condition != FALSE]
    if not parts:
        return Region()
    union = any_of(*(part.condition for part in parts))
    cells = partition.inside(union)
    shortest = partition.describe(cells)
    try:
        condition, answer = shortest, _proved(within, parts, shortest if cells else union)
    except Rejected:
        condition, answer = union, _proved(within, parts, union)
    inside = all_of(*within.conditions, condition)
    members = (cell.member for cell in cells if holds_at(inside, cell.member))
    return Region(condition if cells else union, answer, tuple(parts), next(members, None))


def _proved(within: ParameterRange, parts: Sequence[Part], condition: Expr) -> Answer:
    """Each member that meets the condition lies in a part, and so has what that part proves."""
    known, goals = Assumptions(within.given), [part.proof.formula for part in parts]
    cases = [to_term(part.condition) for part in parts]
    links = []
    for part, case in zip(parts, cases, strict=True):
        whole = rules.assume(case)
        pieces = [rules.conjunct(whole, piece) for piece in case.args if case.op == "and"]
        inner = known.assuming(case, *(piece.formula for piece in pieces))
        links.append(rules.discharge(case, relieved(within.under(inner, part.proof), *pieces)))
    goal, union = language.any_of(*dict.fromkeys(goals)), language.any_of(*cases)
    opaque = list(dict.fromkeys([*goals, *sorted(cases, key=lambda case: -len(str(case)))]))
    proof = schematic(goal, rules.assume(union), *links, opaque=opaque)
    reason = "; ".join(dict.fromkeys(part.reason for part in parts if part.reason))
    return settled(within.throughout(goal, condition), within.close(proof, condition), reason)
