"""Short, fixed combinations of kernel rules."""

import functools
from collections.abc import Mapping, Sequence

from verify.search.tactics.language import all_of, eq, implies
from verify.search.tactics.matching import head, run_of
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import BINDERS, Term, body_at, variable


def is_defined(term: Term) -> bool:
    return head(term).op == "constant" and head(term).definition is not None


def specialise(theorem: Theorem, *values: Term) -> Theorem:
    """Give values to the leading ∀."""
    while values:
        count = max(1, min(len(values), len(run_of(theorem.formula))))
        theorem = rules.modus_ponens(rules.instance(theorem.formula, *values[:count]), theorem)
        values = values[count:]
    return theorem


def unfolded(theorem: Theorem) -> Theorem:
    return rules.modus_ponens(rules.unfold(theorem.formula), theorem)


def exhibit(existence: Term, values: Sequence[Term], example: Theorem) -> Theorem:
    """From p(a, b, …): ∃x y …. p(x, y, …)."""
    if not values:
        return example
    inner = exhibit(body_at(existence, values[0]), values[1:], example)
    return rules.modus_ponens(rules.instance(existence, values[0]), inner)


def at_values(theorem: Theorem, values: Sequence[Term]) -> Theorem:
    """Give values to the next universal quantifiers, passing premises and definitions."""
    formula = theorem.formula
    if not values:
        return theorem
    if formula.op == "forall":
        count = len(run_of(formula))
        return at_values(specialise(theorem, *values[:count]), values[count:])
    if formula.op == "implies":
        premise = formula.args[0]
        conclusion = rules.modus_ponens(theorem, rules.assume(premise))
        return rules.discharge(premise, at_values(conclusion, values))
    if is_defined(formula):
        return at_values(unfolded(theorem), values)
    if formula.op == "and" and len(parts := [p for p in formula.args if p.op == "forall"]) == 1:
        return at_values(rules.conjunct(theorem, parts[0]), values)
    raise Rejected(f"there is no single ∀ to take the value {values[0]} in: {formula}")


def at_names(theorem: Theorem, names: Sequence[str], values: Mapping[str, Term]) -> Theorem:
    """Give values to some of the leading quantifiers, called `names`. The others remain."""
    while names and names[-1] not in values:
        names = names[:-1]
    chosen, kept, binder = [], [], theorem.formula
    for name in names:
        if name not in values:
            kept.append(variable(f"{name}·", binder.bound_sort))
        chosen.append(values[name] if name in values else kept[-1])
        binder = binder.args[0]
    theorem = specialise(theorem, *chosen)
    return rules.generalise(kept[0], theorem, *kept[1:]) if kept else theorem


def sign_of_product(left: Term, right: Term) -> Theorem:
    """⊢ the sign of left·right, in each case of the signs of the factors."""
    return at_values(_rule_of_signs(), [left, right])


@functools.cache
def _rule_of_signs() -> Theorem:
    a, b = variable("a·"), variable("b·")
    law = all_of(
        implies(eq(a, 0) | eq(b, 0), eq(a * b, 0)),
        implies(((a > 0) & (b > 0)) | ((a < 0) & (b < 0)), a * b > 0),
        implies(((a > 0) & (b < 0)) | ((a < 0) & (b > 0)), a * b < 0),
    )
    return rules.generalise(a, rules.generalise(b, rules.decide(law)))


def replace(term: Term, old: Term, new: Term) -> Term:
    """Put `new` for each occurrence of `old`, also where `old` is applied to arguments."""
    if term == old:
        return new
    if not term.args or not old.free <= term.free:
        return term
    args = [replace(arg, old, new) for arg in term.args]
    if term.op == "apply":
        if old.op == "apply" and term.args[: len(old.args)] == old.args:
            return new(*args[len(old.args) :])
        return args[0](*args[1:])
    return Term(term.op, tuple(args), term.data, term.hint if term.op in BINDERS else "")


def quotient(var: Term, condition: Term) -> Term:
    """d/c, for a condition that ends with var·c = d."""
    equation = condition.args[-1] if condition.op == "and" else condition
    if equation.op == "=" and (factor := _cofactor(var, equation.args[0])) is not None:
        value = equation.args[1] / factor
        if var.data not in value.free:
            return value
    raise Rejected(f"to solve for {var}, end with an equation {var}*c = d, with no {var} in c or d")


def _cofactor(var: Term, product: Term) -> Term | None:
    if product.op != "*":
        return None
    left, right = product.args
    if var in (left, right):
        return right if left == var else left
    rest = _cofactor(var, left)
    return None if rest is None else rest * right
