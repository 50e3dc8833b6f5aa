"""An argument is a few built-in claims at chosen values. Their hypotheses are plain inequalities
and derivatives, which are first tried on one member and then proved for many.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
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
from verify.search.calculus.shapes import along, first
from verify.search.classes.family import Family, inequality, is_polynomial, put
from verify.search.classes.landmarks import Survey, slopes
from verify.search.tactics import derived
from verify.search.tactics.elementary import power
from verify.search.tactics.language import TRUE, Q, eq, lam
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
    if goal.op == "forall" and (falls := _falling(survey, known, goal)):
        return falls
    if goal.op == "forall" and (bounded := _by_taylor(known, goal)):
        return bounded
    if goal.op in ("forall", "implies"):
        return known.introducing(goal, prove)
    if goal.op == "and":
        return conjunction([prove(known, part) for part in goal.args])
    if goal.op == "or":
        part = first(partial(prove, known, part) for part in goal.args if survey.holds(part))
        return schematic(goal, part, opaque=sorted(goal.args, key=lambda arg: -len(str(arg))))
    if goal.op == "apply" and goal.args[0] == theory.definition("has_derivative"):
        return first(
            [partial(derivative, known, *goal.args[1:]), partial(_at_a_power, survey, known, goal)]
        )
    for term in subterms(goal):
        if term.op == "apply" and derived.is_defined(term) and not term.sort.parts:
            equation = rules.unfold(term)
            context = put(goal, equation)
            return rewritten(prove(known, context(equation.formula.args[1])), context, equation)
    return _by_signs(known, goal) or inequality(known, goal, "/")


def _by_signs(known: Assumptions, goal: Term) -> Theorem | None:
    """That u falls faster than h, if one falls and the other rises: each is the easier alone."""
    left, right = goal.args[:2] if goal.op in ("<", "<=") else (goal, goal)
    if right == Q(0) and left.op == "-":
        left, right = left.args
    curved = [part for part in subterms(goal) if part.args[:1] == (power,) and part.args[2].free]
    if left == right or not all(set(curved) & set(subterms(side)) for side in (left, right)):
        return None
    falls = known.attempt(left < 0)
    rises = falls and known.attempt(right > 0)
    return schematic(goal, falls, rises, opaque=[left, right]) if falls and rises else None


def _at_a_power(survey: Survey, known: Assumptions, goal: Term) -> Theorem:
    """A derivative, where a piece such as (1 − x)^p ends at a kink."""
    _, part, point, slope = goal.args
    exponents = [term.args[2] for term in subterms(part(point)) if term.args[:1] == (power,)]
    if not exponents or len(kinks := survey.kinks(part)) != 1:
        raise Rejected(f"no derivative was found of {part}")
    (kink,), at_kink = kinks, lam(point, slope)(kinks[0])
    size = sum((abs(part(kink + step) - part(kink) - at_kink * step) for step in (1, -1)), Q(0))
    values = {"g": part, "w": kink, "d": at_kink, "c": survey.simple(size), "r": exponents[0]}
    there = Step("multiclass.power-remainder", values).prove(known, survey, [])
    cases = [
        rules.discharge(
            eq(point, kink), rewritten(there, lam(point, goal), rules.assume(eq(point, kink)))
        )
    ]
    for side in (point < kink, point > kink):
        cases.append(rules.discharge(side, derivative(known.assuming(side), part, point, slope)))
    return schematic(goal, *cases, opaque=[goal, kink])


def _by_taylor(known: Assumptions, goal: Term) -> Theorem | None:
    """That a curve lies below a parabola at each point, from its second derivative."""
    s, w = variable("s·"), variable("w·")
    body = body_at(goal, s)
    body = body_at(body, w) if body.op == "forall" else body
    if body.op != "<=" or (s - w) ** 2 not in subterms(body) or is_polynomial(body.args[0], "/"):
        return None
    with suppress(Rejected):
        return for_all([s, w], along(known, body, s, w))
    return None


def _falling(survey: Survey, known: Assumptions, goal: Term) -> Theorem | None:
    """That a smooth function never rises on an interval, from the sign of its derivative."""
    s, t = variable("s·"), variable("t·")
    body = body_at(goal, s)
    body = body_at(body, t) if body.op == "forall" else body
    if body.op != "implies" or body.args[1].op != "<=" or _parts(body.args[0])[-1] != (s <= t):
        return None
    part, where = lam(t, body.args[1].args[0]), _parts(body.args[0])
    if body.args[1] != (part(t) <= part(s)) or is_polynomial(part(t), "/") or survey.kinks(part):
        return None
    within = lam(s, where[0] if where[1:] else TRUE)
    step = Step("multiclass.falls-by-slope", {"g": part, "dg": slopes(part), "I": within})
    falls = step.prove(known, survey, [])
    instance = at(falls, s, t)
    given = [
        rules.decide(TRUE) if p == TRUE else rules.assume(p) for p in instance.formula.args[0].args
    ]
    shown = relieved(rules.modus_ponens(instance, conjunction(given)), *supposing(*where))
    return for_all([s, t], shown, where)
