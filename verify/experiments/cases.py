"""Cases for a claim: values of its variables, built one at a time to meet its hypotheses."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from verify.experiments.construction import ValueBuilder, conjuncts
from verify.experiments.evaluate import evaluate, judge, name_of
from verify.experiments.operations import Values
from verify.experiments.registry import MODEL
from verify.experiments.solved_cases import is_polynomial, satisfying, violating
from verify.experiments.sweep import Unsweepable, sweep
from verify.experiments.truth import CERTAIN, Grade, Undecided, Unsupported
from verify.experiments.values import show
from verify.search.tactics.language import all_of, implies
from verify.search.tactics.matching import run_of
from verify.trusted.errors import InputError
from verify.trusted.kernel.terms import BOOL, REAL, Term, TermLike, as_term, body_at, variable

_TRIES = 6  # values for one variable, before the case is given up


@dataclass(frozen=True)
class Case:
    values: Values
    met: Grade  # how well the hypotheses hold; if not above 0, some variables may have no value

    def __str__(self) -> str:
        return "; ".join(f"{name} = {show(value)}" for name, value in self.values.items())


class Question:
    """A statement with its leading ∀ opened, and its premises split into conjuncts."""

    def __init__(self, statement: Term, *, aim: bool = False) -> None:
        """With `aim`, the last real variable gets a value that fails, if it has one."""
        self.variables: list[Term] = []
        self.hypotheses: list[Term] = []
        rest = statement
        while rest.op in ("forall", "implies"):
            if rest.op == "implies":
                self.hypotheses += conjuncts(rest.args[0])
                rest = rest.args[1]
                continue
            taken = len(self.variables)
            for binder in run_of(rest):
                name, names = binder.hint, set(map(name_of, self.variables))
                while name in names:
                    name += "'"
                self.variables.append(variable(name, binder.bound_sort))
            rest = body_at(rest, *self.variables[taken:])
        self.conclusion = rest
        self.formula = implies(all_of(*self.hypotheses), rest)
        self._order = sorted(self.variables, key=_rank)
        self._has_functions = any(var.sort.parts for var in self.variables)
        self._aim = aim

    def build(self, choose: Callable[[int], int], *, plain: bool = False) -> Case:
        builder = ValueBuilder(
            choose, self.formula, self.hypotheses, {}, plain=plain, wide=self._aim
        )
        for scene in MODEL.scenes:
            scene(builder)
        return self._complete(builder)

    def example(self, given: Mapping[str, TermLike]) -> Case:
        """The case with an author's values. A variable that has none gets a simple one."""
        sorts = {name_of(var): var.sort for var in self.variables}
        values = {}
        for name, value in given.items():
            term = as_term(value)
            if sorts.get(name) != term.sort or term.free:
                raise InputError(f"An example gives {name} = {term}, which fits no variable.")
            values[name] = evaluate(term)
        return self.extend(values)

    def extend(self, values: Values) -> Case:
        return self._complete(
            ValueBuilder(lambda _: 0, self.formula, self.hypotheses, dict(values))
        )

    def solved_case(self, *, failing: bool) -> Case | None:
        """A case from a solver: it meets the simple hypotheses and, if asked, fails."""
        wanted = [hypothesis for hypothesis in self.hypotheses if is_polynomial(hypothesis)]
        wanted += [~self.conclusion] * failing
        if failing and not is_polynomial(self.formula) and not self._has_functions:
            values = violating(self.hypotheses, self.conclusion)
        elif all(map(is_polynomial, wanted)) and any(condition.free for condition in wanted):
            values = satisfying(wanted)
        else:
            values = None
        return None if values is None else self.extend(values)

    def _complete(self, builder: ValueBuilder) -> Case:
        values, met = builder.values, CERTAIN
        for hypothesis in self.hypotheses:
            if all(name in values for name, _ in hypothesis.free):
                met = min(met, judge(hypothesis, values))
        missing = [var for var in self._order if name_of(var) not in values]
        for var in missing:
            if met <= 0:
                break
            met = min(met, self._assign(builder.about(var)))
        if met > 0 and self._aim and missing and missing[-1].sort == REAL:
            met = self._aimed(name_of(missing[-1]), values) or met
        known = (name for name in map(name_of, self.variables) if name in values)
        return Case({name: values[name] for name in known}, met)

    def _assign(self, builder: ValueBuilder) -> Grade:
        conditions, best = builder.conditions(), -CERTAIN
        for _ in range(_TRIES):
            try:
                value = builder.generate()
            except Undecided:
                return -CERTAIN
            if (best := max(best, builder.grade(conditions, value))) > 0:
                builder.values[name_of(builder.variable)] = value
                break
        return best

    def _aimed(self, name: str, values: Values) -> Grade | None:
        with suppress(Unsweepable, Unsupported):
            for span in sweep(lambda t: judge(self.formula, {**values, name: t})):
                if span.value == -CERTAIN:
                    values[name] = span.inside()
                    return CERTAIN
        return None


def _rank(var: Term) -> int:
    """Sets come before what may belong to them, and reals last, since they can be solved for."""
    if var.sort == REAL:
        return 2
    value = var.sort
    while value.parts:
        value = value.parts[1]
    return 0 if value == BOOL else 1
