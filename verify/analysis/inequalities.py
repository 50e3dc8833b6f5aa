"""Prove or refute a real inequality, given as text or as a SymPy relation."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from verify.read.conditions import read_together, refuse_bounded_constant
from verify.read.names import quoted
from verify.read.printing import to_latex
from verify.read.symbolic import assumptions
from verify.search.reals import EFFORT, decide
from verify.search.workspace import Workspace
from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import FALSE, Expr, all_of, rational_value, to_json
from verify.trusted.reals.check import implication, truth_at, undefined_part
from verify.trusted.reals.intervals import HOLDS_FOR_SIGNS, enclose

_EFFORT_PER_SECOND = 2_000
_VACUITY_EFFORT = 500
_VACUOUS = "The conditions hold at no point, so any statement follows from them."


@dataclass(frozen=True, repr=False)
class Inequality:
    """A statement as it was understood, and what the checker accepted about it."""

    statement: Expr
    conditions: tuple[Expr, ...]
    verdict: Literal["proved", "refuted", "unknown"] = "unknown"
    witness: dict[str, Expr] | None = None
    """If refuted, an exact value for each variable."""
    note: str = ""
    certificate: dict[str, Any] | None = field(default=None, compare=False)

    @property
    def holds(self) -> bool | None:
        return {"proved": True, "refuted": False, "unknown": None}[self.verdict]

    def __bool__(self) -> bool:
        """True only if proved, so that `assert prove(...)` means what it says."""
        return self.verdict == "proved"

    @property
    def question(self) -> str:
        where = f", where {' and '.join(map(_grouped, self.conditions))}" if self.conditions else ""
        return f"{self.statement}{where}"

    def to_json(self) -> dict[str, Any]:
        values = None if self.witness is None else {n: str(v) for n, v in self.witness.items()}
        return {
            "verdict": self.verdict,
            "statement": str(self.statement),
            "where": [str(condition) for condition in self.conditions],
            "witness": values,
            "note": self.note,
        }

    def __repr__(self) -> str:
        lines = [f"{self.verdict}: {self.question}"]
        if self.witness:
            lines.append(f"False at {_place(self.witness)}.")
        return "\n".join(filter(None, [*lines, self.note]))

    def _repr_markdown_(self) -> str:
        text = f"**{self.verdict.title()}:** ${to_latex(self.statement)}$"
        if self.conditions:
            text += f", where ${to_latex(all_of(*self.conditions))}$"
        place = ", ".join(
            f"${to_latex(Expr('var', name=name))} = {to_latex(value)}$"
            for name, value in (self.witness or {}).items()
        )
        return "\n\n".join(filter(None, [text, place and f"False at {place}.", self.note]))


def prove(statement: object, where: object = (), *, timeout: float = 30.0) -> Inequality:
    """Decide whether the statement holds at every real point that meets the conditions.

    `where` is one condition or several. A SymPy symbol's sign assumptions are conditions too.
    Raises InputError if the statement is malformed, or is undefined at such a point. The verdict
    is `unknown` if neither a proof nor a counterexample is found within `timeout` seconds.
    """
    return answer(read_question(statement, where), timeout)


def read_question(statement: object, where: object) -> Inequality:
    """The statement and its conditions, not yet decided."""
    several = isinstance(where, Iterable) and not isinstance(where, str)
    sources = [statement, *(where if several else [where])]  # type: ignore[misc]
    *given, claim = read_together([*sources[1:], statement])
    given += [assumed for source in sources for assumed in assumptions(source)]
    refuse_bounded_constant(given)
    parts = [part for c in given for part in (c.args if c.op == "and" else [c])]
    # The checker reads conditions from the left, so x > 0 must come before log(x) > 1.
    return Inequality(claim, tuple(sorted(dict.fromkeys(parts), key=_partial_operations)))


def answer(question: Inequality, timeout: float) -> Inequality:
    workspace = Workspace(timeout)
    result = out_of_time(question, timeout)

    def search() -> None:
        nonlocal result
        result = _decided(question, max(EFFORT, timeout * _EFFORT_PER_SECOND))
        result = replace(result, note=_note(result))

    workspace.attempt(search)
    return result


def out_of_time(question: Inequality, timeout: float) -> Inequality:
    return replace(question, note=f"No proof and no counterexample was found in {timeout:g} s.")


def _decided(question: Inequality, effort: float) -> Inequality:
    statement, conditions = question.statement, question.conditions
    decision = decide(statement, conditions, effort)
    if decision.verdict == "unknown":
        return question
    if decision.verdict == "undefined":
        point = decision.witness or {}
        part = undefined_part(implication(statement, conditions), point)
        if not point:
            raise InputError(f"{quoted(part)} is undefined")
        raise InputError(
            f"{quoted(part)} is undefined at {_place(point)}:"
            " add a condition that leaves such points out"
        )
    certificate = _certificate(statement, conditions, decision.proof, decision.witness)
    return replace(
        question, verdict=decision.verdict, witness=decision.witness, certificate=certificate
    )


def _certificate(
    statement: Expr,
    conditions: Sequence[Expr],
    proof: Any = None,
    witness: Mapping[str, Expr] | None = None,
) -> dict[str, Any]:
    """What `replay` reads: a statement and its conditions, with a proof or with a witness."""
    body = {"statement": to_json(statement), "conditions": [to_json(c) for c in conditions]}
    if witness is None:
        return {**body, "proof": proof}
    return {**body, "witness": {name: to_json(value) for name, value in sorted(witness.items())}}


def _note(result: Inequality) -> str:
    if result.verdict == "unknown":
        return "The search found no proof and no counterexample."
    if result.witness is not None:
        return _margin(result.statement, result.witness)
    vacuous = result.conditions and decide(FALSE, result.conditions, _VACUITY_EFFORT).proof
    return _VACUOUS if vacuous else ""


def _margin(statement: Expr, witness: dict[str, Expr]) -> str:
    """By how much a single comparison fails."""
    if statement.op not in HOLDS_FOR_SIGNS:
        return ""
    left, right = statement.args
    with suppress(Rejected):
        if truth_at(Expr("eq", (left, right)), witness):
            return "The two sides are equal."
    for bits in (128, 1024, 8192):
        low, high = enclose((left - right).substitute(witness), {}, bits)
        if (gap := low.union(high)).rel_accuracy_bits() > 20:
            size, side = abs(gap).str(3, radius=False), "larger" if gap > 0 else "smaller"
            return f"The left side is {side} by about {size}."
    return ""


def _partial_operations(condition: Expr) -> int:
    return sum(
        node.op in ("log", "sqrt", "piecewise")
        or (node.op == "div" and bool(node.args[1].variables))
        or (node.op == "pow" and rational_value(node.args[1]) not in range(100))
        for node in condition.walk()
        if node.variables
    )


def _grouped(condition: Expr) -> str:
    return f"({condition})" if condition.op == "or" else str(condition)


def _place(point: dict[str, Expr]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())
