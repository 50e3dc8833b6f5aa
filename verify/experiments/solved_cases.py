"""Values that no generator would hit upon, from z3 or from the inequality prover."""

from collections.abc import Sequence

from flint import arb, fmpq

from verify.experiments.evaluate import evaluate, name_of
from verify.experiments.operations import Values
from verify.search.tactics.derived import is_defined
from verify.search.tactics.elementary import to_term
from verify.trusted.errors import InputError, Rejected
from verify.trusted.kernel import rules
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.obligation import Obligation
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.terms import BINDERS, REAL, Term, variable

_RESOURCES = 300_000
_EFFORT = 1_000
_DIGITS = 40  # of an irrational value


def is_polynomial(formula: Term) -> bool:
    return all(part.op not in ("apply", "constant", *BINDERS) for part in subterms(formula))


def satisfying(conditions: Sequence[Term]) -> Values | None:
    """Values of the reals that meet these polynomial conditions, if z3 finds some."""
    import z3

    unknowns = [variable(*data) for data in sorted({d for c in conditions for d in c.free})]
    unknowns = [var for var in unknowns if var.sort == REAL]
    problem = Obligation()
    for condition in conditions:
        problem.require(problem.write(condition))
    for number, var in enumerate(unknowns):
        problem.commands.append(f"(declare-const value{number} Real)")
        problem.require(f"(= value{number} {problem.write(var)})")
    context = z3.Context()
    solver = z3.SolverFor("QF_NRA", ctx=context)
    solver.set(rlimit=_RESOURCES, ctrl_c=False)
    solver.from_string("\n".join(problem.commands))
    if solver.check() != z3.sat:
        return None
    values = {}
    for number, var in enumerate(unknowns):
        found = solver.model().eval(z3.Real(f"value{number}", context), True)
        exact = z3.is_rational_value(found)
        near = fmpq((found if exact else found.approx(_DIGITS)).as_string())
        values[name_of(var)] = near if exact else arb(near, fmpq(1, 10**_DIGITS))
    return values


def _written_out(term: Term) -> Term:
    if term.op in BINDERS:
        raise Rejected("it has a quantifier")
    if is_defined(term) and not term.sort.parts:
        return _written_out(rules.unfold(term).formula.args[1])
    return Term(term.op, tuple(map(_written_out, term.args)), term.data) if term.args else term


def violating(hypotheses: Sequence[Term], conclusion: Term) -> Values | None:
    """Values at which a statement in the elementary functions fails, if the prover finds some."""
    from verify.search.reals import decide

    try:
        relation, *conditions = (to_expr(_written_out(f)) for f in (conclusion, *hypotheses))
        decision = decide(relation, conditions, effort=_EFFORT)
    except (InputError, Rejected):
        return None
    if decision.verdict != "refuted" or not decision.witness:
        return None
    return {name: evaluate(to_term(value)) for name, value in decision.witness.items()}
