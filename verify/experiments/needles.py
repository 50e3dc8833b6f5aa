"""Values that no generator would hit upon, found by z3 where the conditions are polynomial."""

from collections.abc import Sequence

from flint import arb, fmpq

from verify.experiments.evaluate import Values, name_of
from verify.kernel.obligation import Obligation
from verify.kernel.printing import subterms
from verify.kernel.terms import BINDERS, REAL, Term, variable

_RESOURCES = 300_000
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
