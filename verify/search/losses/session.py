"""One loss under analysis: searches propose findings, and the checker accepts or rejects them."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from verify.read.names import shortened
from verify.search.losses.calibration import find_calibration
from verify.search.losses.layout import find_layout
from verify.search.losses.refine import Finding, Refiner
from verify.search.losses.shape import find_convexity
from verify.search.reals import decide
from verify.search.workspace import Workspace
from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import Expr, to_json
from verify.trusted.losses import check
from verify.trusted.losses.curve import Curve, Layout
from verify.trusted.losses.facts import Ledger, LossFact
from verify.trusted.losses.numbers import show
from verify.trusted.reals.check import truth_at
from verify.trusted.schema import read

Search = Callable[[Refiner], Iterable[Finding]]

# Most lemmas are guesses, and another route is open if one fails. The unit is about a millisecond.
_LEMMA_EFFORT = 2_000


class NegativeLoss(InputError):
    """The loss is below 0 at a point that the message names."""


class LossSearch:
    """`refiner` is None if the loss could not be shown to be defined and nonnegative in time."""

    def __init__(self, loss: Expr, workspace: Workspace) -> None:
        self.loss, self.workspace = loss, workspace
        self.name = min(loss.variables, default="x")
        self.refiner: Refiner | None = None
        self._findings: list[Finding] = []
        self._layout: list[Any] = []
        workspace.attempt(self._start)

    def _start(self) -> None:
        valid = self.loss >= 0
        decision = decide(valid)
        if decision.witness is not None and decision.verdict in ("refuted", "undefined"):
            self._refuse(decision.witness)
        if decision.proof is None:
            return

        lemmas = self.workspace.lemmas(_LEMMA_EFFORT, {(valid,): decision.proof})
        self._layout = find_layout(self.loss, self.name)
        curve = Curve(self.loss, read(Layout, self._layout), lemmas)
        self.refiner = Refiner(Ledger(curve), self.workspace.spend)

    def _refuse(self, witness: dict[str, Expr]) -> None:
        truth = truth_at(self.loss >= 0, witness)
        place = f"at {self.name} = {witness[self.name]}" if self.loss.variables else "everywhere"
        if truth is None:
            raise InputError(f"the loss {shortened(self.loss)} is undefined {place}")
        if not truth:
            loss, value = shortened(self.loss), shortened(show(self.loss.substitute(witness)))
            raise NegativeLoss(f"the loss {loss} is negative {place}, where it equals {value}")

    def fact(self, kind: str) -> LossFact[Any] | None:
        return None if self.refiner is None else self.refiner.ledger.facts.get(kind)

    def known(self, kind: str) -> Any:
        return None if self.refiner is None else self.refiner.ledger.known(kind)

    def establish(
        self, kind: str, search: Search, share: float = 1.0, work: float = math.inf
    ) -> LossFact[Any] | None:
        """The first finding that the checker accepts, within the limits of `Workspace.attempt`."""
        if self.refiner is None:
            return None
        refiner, ledger = self.refiner, self.refiner.ledger
        before = dict(ledger.facts), ledger.meshes

        def first_accepted() -> tuple[LossFact[Any], Finding] | None:
            # The loss is valid by now, so an InputError is about a number grown too large.
            with suppress(InputError):
                for proposal in search(refiner):
                    finding = {"kind": kind, **proposal}
                    with suppress(Rejected):
                        return check.accept(ledger, finding), finding
            return None

        accepted = self.workspace.attempt(first_accepted, share, work)
        if accepted is None:
            ledger.facts, ledger.meshes = before
            return None
        self._findings.append(accepted[1])
        if kind == "convex" and accepted[0].value:  # Its cells now have tangents below them.
            self.refiner = Refiner(ledger, self.workspace.spend)
        return accepted[0]

    def decide_calibration(self) -> None:
        """Convexity gives the shortest proof, but may not take the time that a verdict needs."""
        self.establish("convex", find_convexity, 1 / 6)
        self.establish("calibrated", find_calibration, 2 / 3)

    def certificate(self) -> dict[str, Any] | None:
        """Everything that was established."""
        if self.refiner is None:
            return None
        return {
            "version": check.VERSION,
            "loss": to_json(self.loss),
            "pieces": self._layout,
            "lemmas": dict(self.refiner.curve.lemmas.used),
            "findings": list(self._findings),
        }

    def certificate_of(self, *kinds: str) -> dict[str, Any] | None:
        """The findings of these kinds, with only the lemmas that checking them asks for."""
        body = self.certificate()
        if body is None:
            return None
        body["findings"] = [finding for finding in self._findings if finding["kind"] in kinds]
        return body | {"lemmas": check.examine(body)[0].lemmas.used}
