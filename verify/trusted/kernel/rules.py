"""The inference rules: the only makers of a Theorem.

A Theorem says that its formula holds wherever its assumptions do, provided that each statement
it cites is true. Citing is free, so whoever reads a Theorem must look at `citations`.
"""

from __future__ import annotations

from collections.abc import Callable

from verify.trusted import solver
from verify.trusted.errors import Rejected
from verify.trusted.kernel.obligation import Obligation
from verify.trusted.kernel.terms import BOOL, Term, bind, body_at, make, variable

_FROM_A_RULE = object()


class Theorem:
    """A proved formula. `RULES[rule](*inputs)` makes it again, which is how it is replayed."""

    __slots__ = ("assumptions", "citations", "formula", "inputs", "rule")
    formula: Term
    assumptions: frozenset[Term]
    citations: frozenset[tuple[str, Term]]
    rule: str
    inputs: tuple[object, ...]

    def __new__(cls, permit: object = None) -> Theorem:
        if permit is not _FROM_A_RULE:
            raise TypeError("only an inference rule makes a Theorem")
        return object.__new__(cls)

    def __init_subclass__(cls) -> None:
        raise TypeError("only an inference rule makes a Theorem")

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Theorem cannot be changed")

    def __repr__(self) -> str:
        return f"{', '.join(sorted(map(repr, self.assumptions)))} ⊢ {self.formula}".lstrip()


def _conclude(
    formula: Term, rule: str, *inputs: object, assumptions: frozenset[Term] | None = None
) -> Theorem:
    """Unless told otherwise, a Theorem inherits all that its premises assume and cite."""
    if formula.sort != BOOL or formula.loose:
        raise Rejected(f"{formula} is not a formula")
    assumed: frozenset[Term] = frozenset()
    cited = frozenset[object]([inputs]) if rule == "cite" else assumed
    for premise in [given for given in inputs if isinstance(given, Theorem)]:
        assumed = assumed | premise.assumptions if assumed else premise.assumptions
        cited = cited | premise.citations if cited else premise.citations
    theorem = Theorem(_FROM_A_RULE)
    fields = assumed if assumptions is None else assumptions, cited, formula, inputs, rule
    for slot, value in zip(Theorem.__slots__, fields, strict=True):
        object.__setattr__(theorem, slot, value)
    return theorem


def _formula(premise: Theorem) -> Term:
    if not isinstance(premise, Theorem):
        raise Rejected(f"{premise!r} is not a Theorem")
    return premise.formula


def assume(formula: Term) -> Theorem:
    """p ⊢ p"""
    return _conclude(formula, "assume", formula, assumptions=frozenset([formula]))


def cite(name: str, statement: Term) -> Theorem:
    """⊢ p, on the credit of the foundation or claim called `name`."""
    if type(name) is not str:
        raise Rejected("it cites something that has no name")
    if statement.free:
        raise Rejected(f"the statement of {name} has free variables")
    return _conclude(statement, "cite", name, statement)


def discharge(assumption: Term, premise: Theorem) -> Theorem:
    """From Γ, p ⊢ q: Γ ⊢ p → q."""
    formula = make("implies", assumption, _formula(premise))
    left = premise.assumptions - {assumption}
    return _conclude(formula, "discharge", assumption, premise, assumptions=left)


def modus_ponens(major: Theorem, minor: Theorem) -> Theorem:
    """From p and one of p → q, p = q and q = p: q."""
    link, known = _formula(major), _formula(minor)
    if link.op in ("implies", "=") and link.args[0] == known:
        return _conclude(link.args[1], "modus_ponens", major, minor)
    if link.op == "=" and link.args[1] == known:
        return _conclude(link.args[0], "modus_ponens", major, minor)
    raise Rejected(f"{link} does not lead on from {known}")


def conjunct(premise: Theorem, part: Term) -> Theorem:
    """From … ∧ p ∧ …: p."""
    if _formula(premise).op != "and" or part not in premise.formula.args:
        raise Rejected(f"{part} is not a conjunct of {premise.formula}")
    return _conclude(part, "conjunct", premise, part)


def generalise(var: Term, premise: Theorem, *more: Term) -> Theorem:
    """From Γ ⊢ p(x, …), where Γ mentions none of x, …: Γ ⊢ ∀x …. p(x, …)."""
    formula = bind("forall", var, _formula(premise), *more)
    for each in (var, *more):
        if any(each.data in assumption.free for assumption in premise.assumptions):
            raise Rejected(f"{each} is not arbitrary: an assumption mentions it")
    return _conclude(formula, "generalise", var, premise, *more)


def obtain(var: Term, existence: Theorem, premise: Theorem) -> Theorem:
    """From ∃x. p(x) and p(w) ⊢ q, where nothing else mentions w: q."""
    if _formula(existence).op != "exists" or var.op != "variable":
        raise Rejected(f"no witness {var} can be taken from {existence.formula}")
    formula = _formula(premise)
    left = premise.assumptions - {body_at(existence.formula, var)}
    if any(var.data in other.free for other in (*left, existence.formula, formula)):
        raise Rejected(f"the witness {var} is not fresh, or appears in the conclusion")
    both = left | existence.assumptions
    return _conclude(formula, "obtain", var, existence, premise, assumptions=both)


def instance(quantified: Term, value: Term, *more: Term) -> Theorem:
    """⊢ (∀x …. p(x, …)) → p(t, …), and ⊢ p(t, …) → ∃x …. p(x, …)."""
    if quantified.op not in ("forall", "exists") or any(t.loose for t in (value, *more)):
        raise Rejected(f"{quantified} has no instance at {value}")
    pair = (quantified, body_at(quantified, value, *more))
    formula = make("implies", *(pair if quantified.op == "forall" else pair[::-1]))
    return _conclude(formula, "instance", quantified, value, *more)


def chosen(quantified: Term) -> Term:
    """An example for ∃x. p(x), or a counterexample to ∀x. p(x), if there is one."""
    body = quantified.args[0] if quantified.op == "exists" else ~quantified.args[0]
    return Term("choice", (body,), quantified.data, quantified.hint)


def choice(quantified: Term) -> Theorem:
    """Hilbert's ε: ⊢ (∃x. p(x)) → p(εx. p(x)), and ⊢ p(εx. ¬p(x)) → ∀x. p(x)."""
    if quantified.op not in ("forall", "exists"):
        raise Rejected(f"{quantified} is not quantified")
    pair = (quantified, body_at(quantified, chosen(quantified)))
    formula = make("implies", *(pair if quantified.op == "exists" else pair[::-1]))
    return _conclude(formula, "choice", quantified)


def unfold(term: Term) -> Theorem:
    """⊢ c(a, …) = the definition of c at a, …"""
    head, *args = term.args if term.op == "apply" else [term]
    return _conclude(make("=", term, head.unfolded(*args)), "unfold", term)


def congruence(context: Term, left: Term, right: Term) -> Theorem:
    """⊢ a = b → f(a) = f(b)"""
    formula = make("implies", make("=", left, right), make("=", context(left), context(right)))
    return _conclude(formula, "congruence", context, left, right)


def extensionality(left: Term, right: Term) -> Theorem:
    """⊢ (∀x. f(x) = g(x)) → f = g"""
    equal = make("=", left, right)
    if not left.sort.parts:
        raise Rejected(f"{left} is not a function")
    name = "x"
    while (name, left.sort.parts[0]) in equal.free:
        name += "'"
    x = variable(name, left.sort.parts[0])
    everywhere = bind("forall", x, make("=", left(x), right(x)))
    return _conclude(make("implies", everywhere, equal), "extensionality", left, right)


def decide(goal: Term, *premises: Theorem) -> Theorem:
    """A goal that follows from the premises by propositional logic, equality and arithmetic."""
    if goal.loose:
        raise Rejected(f"{goal} is not a formula")
    obligation = Obligation()
    for formula in (*map(_formula, premises), ~goal):
        obligation.require(obligation.write(formula))
    if not solver.unsatisfiable("\n".join(obligation.commands)):
        raise Rejected(f"the solver did not confirm {goal}")
    return _conclude(goal, "decide", goal, *premises)


def inequality(statement: Term, certificate: str) -> Theorem:
    """A statement in exp, log and the like, whose certificate the inequality checker accepts."""
    from verify.trusted.kernel.elementary import check

    check(statement, certificate)
    return _conclude(statement, "inequality", statement, certificate)


RULES: dict[str, Callable[..., Theorem]] = {
    rule.__name__: rule
    for rule in (
        *(assume, cite, discharge, modus_ponens, conjunct, generalise, obtain, instance, choice),
        *(unfold, congruence, extensionality, decide, inequality),
    )
}
