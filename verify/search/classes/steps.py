"""An argument is a few built-in claims at chosen values. Their hypotheses are plain inequalities
and derivatives, which are first tried on one member and then proved for many.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from verify.search import theory
from verify.search.calculus.assumptions import (
    Assumptions,
    conjunction,
    relieved,
    rewritten,
    schematic,
)
from verify.search.calculus.derivatives import derivative
from verify.search.calculus.shapes import first
from verify.search.classes.family import Family, inequality, is_polynomial, put
from verify.search.classes.landmarks import Survey, slopes
from verify.search.tactics import derived
from verify.search.tactics.language import TRUE, lam
from verify.search.targets.steps import at, cited, for_all, supposing
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr
from verify.trusted.kernel import rules
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, TermLike, as_term, body_at, substitute, variable

_NOTIONS = ("natural", "gentle", "limited_by_sum", "confined_scores")
"""Hypotheses that the family or an earlier step gives."""


def _parts(formula: Term) -> tuple[Term, ...]:
    return formula.args if formula.op == "and" else (formula,)


@dataclass(frozen=True)
class Step:
    id: str
    values: Mapping[str, TermLike]

    @cached_property
    def instance(self) -> Theorem:
        return cited(self.id, **self.values)

    @property
    def hypotheses(self) -> list[Term]:
        """Those that are about numbers."""
        return _numerical(self.instance.formula)

    def prove(self, known: Assumptions, survey: Survey, facts: Sequence[Theorem]) -> Theorem:
        given = {fact.formula: fact for fact in facts}
        for fact in facts:
            given |= {
                p: rules.conjunct(fact, p) for p in fact.formula.args if fact.formula.op == "and"
            }
        parts = _parts(self.instance.formula.args[0])
        found = [given.get(part) or _prove(survey, known, part) for part in parts]
        return rules.modus_ponens(self.instance, conjunction(found))


def _numerical(claim: Term) -> list[Term]:
    def is_notion(part: Term) -> bool:
        return (
            part.op == "apply" and part.args[0].op == "constant" and part.args[0].name in _NOTIONS
        )

    return [part for part in _parts(claim.args[0]) if not is_notion(part)]


def choose(
    id: str,
    survey: Survey,
    values: Mapping[str, TermLike],
    *groups: Iterable[Mapping[str, TermLike]],
) -> Step | None:
    """The claim, with the first values from each group at which its hypotheses hold of a member."""
    claim = theory.theorem(id)
    names, body = {name.name: name for name in claim.variables}, claim.statement
    for name in claim.variables:
        body = body_at(body, name)
    waiting = sorted(_numerical(body), key=lambda part: part.op == "forall")
    chosen: dict[str, TermLike] = {}
    for group in ([values], *groups):
        for option in group:
            trial = {names[k]: as_term(v) for k, v in {**chosen, **option}.items() if k in names}
            ready = [
                part for part in waiting if part.free <= frozenset().union(*(k.free for k in trial))
            ]
            if all(survey.holds(substitute(part, trial)) for part in ready):
                chosen, waiting = {**chosen, **option}, [p for p in waiting if p not in ready]
                break
        else:
            return None
    return Step(id, chosen)


@dataclass(frozen=True)
class Argument:
    """Steps, of which the last shows that a form of the loss is calibrated or ties at its best."""

    steps: Sequence[Step]
    reason: str
    witness: Mapping[str, Expr | Sequence[Expr] | str] = field(default_factory=dict)
    hints: Sequence[Term] = ()
    """Conditions that the hypotheses need, though no one instance of them shows it."""

    def prove(self, family: Family, known: Assumptions, survey: Survey) -> Theorem:
        confined = known.apply("multiclass.confined-scores", family.natural, K=family.K)
        facts = [family.natural, family.limited, confined]
        for step in self.steps:
            facts.append(step.prove(known, survey, facts))
        return facts[-1]


def _prove(survey: Survey, known: Assumptions, goal: Term) -> Theorem:
    """Of alternatives, only those are tried that hold of the member."""
    prove = partial(_prove, survey)
    if goal.op == "forall":
        return first(
            [partial(_falling, survey, known, goal), partial(known.introducing, goal, prove)]
        )
    if goal.op == "implies":
        return known.introducing(goal, prove)
    if goal.op == "and":
        return conjunction([prove(known, part) for part in goal.args])
    if goal.op == "or":
        part = first(partial(prove, known, part) for part in goal.args if survey.holds(part))
        return schematic(goal, part, opaque=sorted(goal.args, key=lambda arg: -len(str(arg))))
    if goal.op == "apply" and goal.args[0] == theory.definition("has_derivative"):
        return derivative(known, *goal.args[1:])
    for term in subterms(goal):
        if term.op == "apply" and derived.is_defined(term) and not term.sort.parts:
            equation = rules.unfold(term)
            context = put(goal, equation)
            return rewritten(prove(known, context(equation.formula.args[1])), context, equation)
    return inequality(known, goal, "/")


def _falling(survey: Survey, known: Assumptions, goal: Term) -> Theorem:
    """That a smooth function never rises on an interval, from the sign of its derivative."""
    s, t = variable("s·"), variable("t·")
    body = body_at(goal, s)
    body = body_at(body, t) if body.op == "forall" else body
    if body.op != "implies" or _parts(body.args[0])[-1] != (s <= t):
        raise Rejected("this is another kind of statement")
    part, where = lam(t, body.args[1].args[0]), _parts(body.args[0])
    if survey.kinks(part) or is_polynomial(part(t), "/"):
        raise Rejected("the derivative would not help")
    within = lam(s, where[0] if where[1:] else TRUE)
    step = Step("multiclass.falls-by-slope", {"g": part, "dg": slopes(part), "I": within})
    falls = step.prove(known, survey, [])
    instance = at(falls, s, t)
    given = [
        rules.decide(TRUE) if p == TRUE else rules.assume(p) for p in instance.formula.args[0].args
    ]
    shown = relieved(rules.modus_ponens(instance, conjunction(given)), *supposing(*where))
    return for_all([s, t], shown, where)
