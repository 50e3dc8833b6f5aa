"""The state of a proof: nested blocks, each with a goal, its variables and its facts."""

import contextlib
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import FrameType

from verify.search.tactics import derived
from verify.search.tactics.hints import Citable, Fact, Instance, Source
from verify.search.tactics.matching import run_of
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, body_at, variable

_MACHINERY = (str(Path(__file__).parents[2] / "_")[:-1], contextlib.__file__)


def caller() -> tuple[str, int]:
    """The innermost file and line on the stack that is not part of the toolkit."""
    frame: FrameType | None = sys._getframe()
    while frame is not None and (
        frame.f_code.co_filename.startswith(_MACHINERY) or "__tracebackhide__" in frame.f_globals
    ):
        frame = frame.f_back
    return (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)


def leading_variables(goal: Term) -> list[Term]:
    """Those of its leading ∀, under their own names."""
    return [variable(b.hint, b.bound_sort) for b in run_of(goal)] if goal.op == "forall" else []


@dataclass
class Block:
    goal: Term
    fixed: list[Term] = field(default_factory=list)
    assumed: list[Term] = field(default_factory=list)
    facts: list[Theorem] = field(default_factory=list)
    # Applied last first, these turn a proof of `goal` into one of the goal it began with.
    closers: list[Callable[[Theorem], Theorem]] = field(default_factory=list)
    shown: Theorem | None = None


class Scope:
    def __init__(self, goal: Term) -> None:
        self.blocks = [Block(goal)]

    @property
    def block(self) -> Block:
        return self.blocks[-1]

    @property
    def facts(self) -> list[Theorem]:
        return [fact for block in self.blocks for fact in block.facts]

    @property
    def fixed(self) -> list[Term]:
        return [var for block in self.blocks for var in block.fixed]

    @property
    def _in_use(self) -> set[object]:
        return {var.data for block in self.blocks for var in block.fixed}

    def learn(self, theorem: Theorem) -> None:
        if theorem.formula.op == "and":
            for part in theorem.formula.args:
                self.learn(rules.conjunct(theorem, part))
        else:
            self.block.facts.append(theorem)

    def suppose(self, formula: Term) -> Theorem:
        self.block.assumed.append(formula)
        return rules.assume(formula)

    def name(self, var: Term) -> None:
        if var.op != "variable":
            raise Rejected(f"{var} is not a variable")
        if var.data in self._in_use:
            raise Rejected(f"{var} is already in use here: name another variable")
        self.block.fixed.append(var)

    def require_fixed(self, term: Term) -> None:
        if strangers := term.free - self._in_use:
            names = ", ".join(sorted(name for name, _ in strangers))
            raise Rejected(f"not introduced here: {names}. Quantify, fix or obtain it first")

    def unfold_goal(self) -> None:
        equation = rules.unfold(self.block.goal)
        self.block.goal = equation.formula.args[1]
        self.block.closers.append(partial(rules.modus_ponens, equation))

    def assume_premise(self) -> Term:
        premise, self.block.goal = self.block.goal.args
        self.learn(self.suppose(premise))
        self.block.closers.append(partial(rules.discharge, premise))
        return premise

    def fix_variables(self, names: Sequence[Term]) -> None:
        """Put these for the variables of the goal's leading ∀."""
        if len(names) > (count := len(leading_variables(self.block.goal))):
            raise Rejected(f"the goal has no ∀ left for {names[count]}")
        for var in names:
            self.name(var)
        self.block.goal = body_at(self.block.goal, *names)
        self.block.closers.append(lambda theorem: rules.generalise(names[0], theorem, *names[1:]))

    def close(self, theorem: Theorem) -> Theorem:
        for closer in reversed(self.block.closers):
            theorem = closer(theorem)
        self.blocks.pop()
        return theorem

    def resolve(self, source: Source) -> Theorem:
        if isinstance(source, Citable):
            return rules.cite(source.id, source.statement)
        if isinstance(source, Instance):
            return self._instantiate(source)
        if not isinstance(source, Fact):
            raise Rejected(f"{source!r} is not a fact, a claim, a definition or a formula")
        assumed = {formula.key for block in self.blocks for formula in block.assumed}
        if source.theorem is None or any(a.key not in assumed for a in source.theorem.assumptions):
            raise Rejected(f"this fact is not in scope: {source.formula}")
        return source.theorem

    def _instantiate(self, instance: Instance) -> Theorem:
        theorem = self.resolve(instance.source)
        values = {name: value for name, value in instance.named.items() if value is not None}
        for value in (*instance.values, *values.values()):
            self.require_fixed(value)
        names: Sequence[str] = ()
        if isinstance(instance.source, Citable):
            own = {var.name: var for var in instance.source.variables}
            in_use = self._in_use
            for name, var in own.items():
                if name not in instance.named and var.data in in_use:
                    values[name] = var
            names = list(own)
            if instance.values and (left := [name for name in names if name not in values]):
                raise Rejected(f"give {', '.join(left)} of {instance.source.id} by keyword")
        if strangers := sorted(instance.named.keys() - set(names)):
            known = f"it has {', '.join(names)}" if names else "give values by position"
            raise Rejected(f"no variable {strangers[0]} in {theorem.formula}: {known}")
        theorem = derived.at_names(theorem, names, values)
        try:
            return derived.at_values(theorem, instance.values)
        except Rejected as error:
            advice = (
                f"; a claim's own variables ({', '.join(names)}) go by keyword" if names else ""
            )
            raise Rejected(f"{error}{advice}") from None
