"""Small kernel steps. Each hides from the solver what it need not see, and is searched for once.

A theorem here may have open assumptions, and `instantiated` puts terms for their variables.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache, reduce

from verify.search.calculus.algebra import ONE
from verify.search.tactics.elementary import certified
from verify.search.tactics.language import eq, implies
from verify.search.targets.smooth import shapes
from verify.search.targets.smooth.shapes import rational
from verify.search.targets.steps import at, cited, conjoin, for_all
from verify.trusted.errors import Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import REAL, Term, TermLike, bind, substitute, variable

EFFORT = 2_500
"""The work that the inequality prover may spend on one step."""


def _abstracted(
    formulas: Sequence[Term], hidden: Callable[[Term], bool]
) -> tuple[list[Term], dict[Term, Term]]:
    """The formulas with a variable for each hidden number, and which stands for which."""
    names: dict[Term, Term] = {}
    done: dict[Term, Term] = {}

    def visit(node: Term) -> Term:
        if node not in done:
            if node.sort == REAL and rational(node) is None and hidden(node):
                done[node] = names[node] = variable(f"hidden{len(names)}·")
            elif node.args:
                done[node] = Term(node.op, tuple(map(visit, node.args)), node.data)
        return done.get(node, node)

    return [visit(formula) for formula in formulas], names


def _decided(goal: Term, premises: Sequence[Theorem], hidden: Callable[[Term], bool]) -> Theorem:
    known = {premise.formula: premise for premise in premises}
    if goal in known:
        return known[goal]
    (wanted, *given), names = _abstracted([goal, *known], hidden)
    if not names:
        return rules.decide(goal, *known.values())
    pattern = reduce(lambda rest, premise: implies(premise, rest), reversed(given), wanted)
    return reduce(rules.modus_ponens, known.values(), at(_law(pattern, *names.values()), *names))


@lru_cache(maxsize=2_000)
def _law(pattern: Term, *names: Term) -> Theorem:
    return for_all(names, rules.decide(pattern))


def linear(goal: Term, *premises: Theorem, hiding: Collection[Term] = ()) -> Theorem:
    """By linear arithmetic, in which each product and each function's value is an unknown."""

    def hidden(term: Term) -> bool:
        return term in hiding or (term.op in ("apply", "*", "/", "^") and shapes.is_atom(term))

    return _decided(goal, premises, hidden)


def polynomial(goal: Term, *premises: Theorem, hiding: Collection[Term] = ()) -> Theorem:
    """By real algebra, in which these terms and each function's value are unknowns."""
    return _decided(goal, premises, lambda term: term in hiding or term.op == "apply")


def elementary(
    goal: Term, *premises: Theorem, hiding: Collection[Term] = (), effort: float = EFFORT
) -> Theorem:
    """By the inequality prover, with these terms as unknowns."""
    formulas = [goal, *(premise.formula for premise in premises)]
    patterns, names = _abstracted(formulas, lambda term: term in hiding or term.op == "variable")
    if (law := _inequality(tuple(patterns), tuple(names.values()), effort)) is None:
        raise Rejected(f"no proof was found of {goal}")
    found = at(law, *names)
    return rules.modus_ponens(found, conjoin(*premises)) if premises else found


@lru_cache(maxsize=2_000)
def _inequality(parts: tuple[Term, ...], names: tuple[Term, ...], effort: float) -> Theorem | None:
    return attempt(lambda: for_all(names, certified(parts[0], parts[1:], effort)))


def attempt(prove: Callable[[], Theorem]) -> Theorem | None:
    try:
        return prove()
    except Rejected:
        return None


def either(goal: Term, *premises: Theorem) -> Theorem:
    """By linear arithmetic, or else by the inequality prover."""
    return attempt(lambda: linear(goal, *premises)) or elementary(goal, *premises)


def lemma(id: str, *premises: Theorem, **values: TermLike) -> Theorem:
    """The conclusion of a built-in claim, whose hypotheses follow linearly from the premises."""
    instance = cited(id, **values)
    return rules.modus_ponens(instance, linear(instance.formula.args[0], *premises))


def scaled(nonnegative: Theorem, inequality: Theorem) -> Theorem:
    """From c ≥ 0 and a ≤ b: c·a ≤ c·b."""
    c, (a, b) = nonnegative.formula.args[0], inequality.formula.args
    names = [variable(f"hidden{n}·") for n in range(3)]
    x, y, z = names
    law = _law(implies(x >= 0, implies(y <= z, x * y <= x * z)), *names)
    return reduce(rules.modus_ponens, (nonnegative, inequality), at(law, c, a, b))


def by_cases(condition: Term, holds: Theorem, fails: Theorem) -> Theorem:
    """One formula, from a proof that assumes the condition and one that assumes its negation."""
    halves = rules.discharge(condition, holds), rules.discharge(~condition, fails)
    return linear(holds.formula, *halves)


def instantiated(
    theorem: Theorem, values: Mapping[Term, Term], prove: Callable[[Term], Theorem]
) -> Theorem:
    """With terms for variables. `prove` is asked for each assumption that this changes."""
    names = [name for name, term in values.items() if name != term]
    changed = [a for a in theorem.assumptions if any(name.free <= a.free for name in names)]
    for assumption in sorted(changed, key=shapes.order):
        theorem = rules.discharge(assumption, theorem)
    theorem = at(for_all(names, theorem), *(values[name] for name in names))
    for _ in changed:
        theorem = rules.modus_ponens(theorem, prove(theorem.formula.args[0]))
    return theorem


def following(facts: Iterable[Theorem]) -> Callable[[Term], Theorem]:
    """What proves a formula from these facts by linear arithmetic."""
    known = {fact.formula: fact for fact in facts}
    plain = [fact for formula, fact in known.items() if formula.op != "forall"]
    return lambda goal: known.get(goal) or linear(goal, *plain)


# Equations.


def congruent(term: Term, equations: Mapping[Term, Theorem]) -> Theorem:
    """From an equation for each of these variables: ⊢ term at the left sides = at the right."""
    now = {name: equation.formula.args[0] for name, equation in equations.items()}
    start, hole = substitute(term, now), variable("hole·")
    theorem = at(_law(eq(hole, hole), hole), start)
    for name, equation in equations.items():
        old, new = equation.formula.args
        if old != new and name.free <= term.free:
            context = bind("lambda", hole, eq(start, substitute(term, {**now, name: hole})))
            link = rules.modus_ponens(rules.congruence(context, old, new), equation)
            theorem, now[name] = rules.modus_ponens(link, theorem), new
    return theorem


def rewritten(term: Term, equations: Iterable[Theorem]) -> Theorem:
    """⊢ the term = itself with each equation's right side for its left."""
    named = {variable(f"place{n}·"): equation for n, equation in enumerate(equations)}
    holes = {equation.formula.args[0]: name for name, equation in named.items()}
    return congruent(shapes.replaced(term, holes), named)


def chained(*equations: Theorem) -> Theorem:
    """From a = b, b = c, …, each perhaps turned round: ⊢ a = the last."""
    first, last = equations[0].formula.args
    for equation in equations[1:]:
        last = equation.formula.args[equation.formula.args[0] == last]
    sides = {side for equation in equations for side in equation.formula.args}
    return linear(eq(first, last), *equations, hiding=sides)


@lru_cache(maxsize=5_000)
def normalised(term: Term) -> Theorem:
    """⊢ the term = its normal form."""
    goal = eq(term, shapes.normal(term))
    if shapes.normal(term) == term:
        return congruent(term, {})
    if not shapes.is_atom(term):
        atoms = [atom for atom in shapes.combination(term) if atom != ONE]
        changed = [normalised(atom) for atom in atoms if shapes.normal(atom) != atom]
        forms = {part for atom in atoms for part in shapes.combination(shapes.normal(atom))}
        return linear(goal, *changed, hiding={*atoms, *forms})
    inside = rewritten(term, map(normalised, dict.fromkeys(shapes.operands(term))))
    if inside.formula == goal:
        return inside
    middle = inside.formula.args[1]
    parts = middle.args if middle.op == "*" else shapes.alike(middle)
    return chained(inside, polynomial(eq(middle, shapes.normal(term)), hiding=parts))


def equal(first: Term, second: Term, *conditions: Theorem) -> Theorem:
    """⊢ first = second, by their normal forms, or else by the inequality prover."""
    difference = normalised(first - second)
    rest = difference.formula.args[1]
    if rational(rest) is not None:
        return linear(eq(first, second), difference)
    return linear(eq(first, second), difference, elementary(eq(rest, 0), *conditions))
