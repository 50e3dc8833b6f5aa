"""One loss under analysis: searches propose steps, and the checker accepts or rejects them."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from verify.search.deadline import OutOfTime, time_limit
from verify.search.multiclass.polyhedral import polyhedral_steps
from verify.search.multiclass.steps import Prover, Step
from verify.search.multiclass.validity import refuse_faulty, refuse_negative
from verify.trusted.errors import Rejected
from verify.trusted.multiclass.check import Findings
from verify.trusted.multiclass.relaxation import is_piecewise_linear
from verify.trusted.multiclass.surrogate import Surrogate


class MulticlassSearch:
    """`findings` is None if the loss was not shown to be defined. `obstacle` says what is open."""

    def __init__(self, surrogate: Surrogate, timeout: float) -> None:
        self.findings: Findings | None = None
        self.obstacle = "no family's condition was proved, and no counterexample was confirmed"
        self._timeout, self._prover = timeout, Prover()
        self._late = f"the time limit of {timeout:g} s ran out"
        try:
            with time_limit(timeout):
                self._run(surrogate)
        except OutOfTime:
            self.obstacle = self._late
        except Rejected as fault:
            self.obstacle = str(fault)

    def _run(self, surrogate: Surrogate) -> None:
        try:
            findings = Findings(surrogate, self._prover)
        except Rejected:
            refuse_faulty(surrogate)
            raise
        refuse_negative(surrogate)
        self.findings = findings
        if is_piecewise_linear(findings.surrogate.losses[0]):
            for step in polyhedral_steps(findings.surrogate):
                findings.accept(step)
            return
        from verify.search.multiclass.counterexamples import counterexample_steps
        from verify.search.multiclass.families import binary_steps, family_steps, max_family_steps

        searches: list[Callable[[], Iterable[Step]]] = [
            lambda: family_steps(surrogate),
            lambda: max_family_steps(surrogate),
            lambda: binary_steps(surrogate),
            lambda: counterexample_steps(surrogate, "least loss", self._prover),
        ]
        for search in searches:
            if findings.calibrated is None:
                self._try(findings, search, 1 if search is searches[-1] else 1 / 2)
        if findings.argmax is None or not (findings.argmax.holds or findings.argmax.witness):
            self._try(findings, lambda: counterexample_steps(surrogate, "argmax", self._prover), 1)

    def _try(self, findings: Findings, search: Callable[[], Iterable[Step]], share: float) -> None:
        """Keep the first step that the checker accepts within a share of the time limit."""
        needed = dict(self._prover.stored)
        try:
            with time_limit(share * self._timeout), suppress(Rejected):
                for step in search():
                    self._prover.stored = dict(needed)
                    with suppress(Rejected):
                        findings.accept(step)
                        return
        except OutOfTime:
            self.obstacle = self._late
        self._prover.stored = needed
