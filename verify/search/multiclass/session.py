"""One loss under analysis: searches propose steps, and the checker accepts or rejects them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from verify.search.multiclass.polyhedral import polyhedral_steps
from verify.search.multiclass.steps import LEMMA_EFFORT, Step
from verify.search.multiclass.validity import refuse_faulty, refuse_negative
from verify.search.workspace import Workspace
from verify.trusted.errors import InputError, Rejected
from verify.trusted.multiclass.check import Findings
from verify.trusted.multiclass.relaxation import is_piecewise_linear
from verify.trusted.multiclass.surrogate import Surrogate


def _within_size(steps: Iterable[Step]) -> Iterator[Step]:
    """A number that a search makes too large is no fault of the loss."""
    with suppress(InputError):
        yield from steps


class MulticlassSearch:
    """`findings` is None if the loss was not shown to be defined. `obstacle` says what is open."""

    def __init__(
        self, surrogate: Surrogate, workspace: Workspace, settled: Callable[[], bool] = bool
    ) -> None:
        """If no family fits, `settled` may say that counterexamples need not be looked for."""
        self._settled = settled
        self.findings: Findings | None = None
        self._fault = "no family's condition was proved, and no counterexample was confirmed"
        self._workspace, self._lemmas = workspace, workspace.lemmas(LEMMA_EFFORT)
        workspace.attempt(partial(self._noting_faults, surrogate))

    @property
    def obstacle(self) -> str:
        return self._workspace.obstacle(self._fault)

    def _noting_faults(self, surrogate: Surrogate) -> None:
        try:
            self._run(surrogate)
        except Rejected as fault:
            self._fault = str(fault)

    def _run(self, surrogate: Surrogate) -> None:
        try:
            findings = Findings(surrogate, self._lemmas)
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
            lambda: _within_size(family_steps(surrogate)),
            lambda: _within_size(max_family_steps(surrogate)),
            lambda: binary_steps(surrogate, self._workspace),
            lambda: counterexample_steps(surrogate, "least loss", self._lemmas),
        ]
        for search in searches:
            if findings.calibrated is None:
                if search is searches[-1] and self._settled():
                    return
                self._try(findings, search, 1 / 2)
        if findings.argmax is None or not (findings.argmax.holds or findings.argmax.witness):
            self._try(findings, lambda: counterexample_steps(surrogate, "argmax", self._lemmas), 1)

    def _try(self, findings: Findings, search: Callable[[], Iterable[Step]], share: float) -> None:
        """Keep the first step that the checker accepts within a share of the time limit."""
        needed = dict(self._lemmas.used)

        def first_accepted() -> bool:
            for step in search():
                self._lemmas.used = dict(needed)
                with suppress(Rejected):
                    findings.accept(step)
                    return True
            return False

        if not self._workspace.attempt(first_accepted, share):
            self._lemmas.used = needed
