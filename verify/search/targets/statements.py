"""A `Problem` in the kernel's terms, and the statements that may be asked of it."""

from collections.abc import Sequence
from functools import cached_property

from verify.problem import Problem
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import Q, all_of, any_of, eq, forall, if_else, lam
from verify.search.theory import definition
from verify.trusted.expr import Expr
from verify.trusted.kernel.terms import REAL, Term, TermLike, function, substitute, variable

SCORES = variable("f", function(REAL, REAL))
_LABEL, _DECISION = variable("y·"), variable("k·")


def table(index: Term, entries: Sequence[Term]) -> Term:
    """The entry at an index from 0. Any other index gives the last."""
    result = entries[-1]
    for position in reversed(range(len(entries) - 1)):
        result = if_else(eq(index, position), entries[position], result)
    return result


class Statements:
    """K, N, L, C, Psi and rule are what theorems/targets calls so. Score i is f(i − 1)."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.K, self.N = Q(problem.labels), Q(problem.decisions)
        rows = [table(_LABEL, list(map(to_term, row))) for row in problem.target]
        self.L = lam([_DECISION, _LABEL], table(_DECISION, rows))
        self.C = lam(SCORES, all_of(*map(self.term, problem.constraints)))
        self.Psi = lam([SCORES, _LABEL], table(_LABEL, list(map(self.term, problem.surrogate))))

    def term(self, formula: Expr) -> Term:
        """A formula of the problem, at the scores `SCORES`."""
        scores = {variable(name): SCORES(i) for i, name in enumerate(self.problem.scores)}
        return substitute(to_term(formula), scores)

    @cached_property
    def rule(self) -> Term:
        regions = enumerate(map(self.term, self.problem.regions))
        return lam([SCORES, _DECISION], any_of(*(eq(_DECISION, k) & own for k, own in regions)))

    @property
    def _setting(self) -> tuple[Term, ...]:
        return self.K, self.N, self.L, self.C, self.Psi

    @property
    def bounded(self) -> Term:
        return definition("bounded_surrogate")(self.K, self.C, self.Psi)

    @property
    def always_decides(self) -> Term:
        return definition("always_decides")(self.N, self.C, self.rule)

    @property
    def calibrated(self) -> Term:
        return definition("target_calibrated")(*self._setting)

    @property
    def rule_calibrated(self) -> Term:
        return definition("rule_calibrated")(*self._setting, self.rule)

    def regret_bound(self, c: TermLike, s: TermLike) -> Term:
        return definition("regret_bound")(*self._setting, self.rule, c, s)

    def throughout(self, statement: Term) -> Term:
        """The statement for all values of the parameters within their range."""
        names = list(map(variable, self.problem.parameters))
        return forall(names, statement, where=list(map(to_term, self.problem.parameter_range)))
