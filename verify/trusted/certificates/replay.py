"""Replaying a folder: each certificate through its checker, then the claims linked together."""

import importlib
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import Literal

from verify.trusted.certificates import claims
from verify.trusted.certificates.acceptance import Linker
from verify.trusted.certificates.claims import Citation, Replayed
from verify.trusted.certificates.statements import BuiltIn, Printed, Suffixes
from verify.trusted.certificates.store import Certificate
from verify.trusted.errors import InputError, Rejected
from verify.trusted.shown import Shown, contradictions
from verify.trusted.solver import confirmed_by_cvc5

_CHECKERS = {"inequality": "reals", "loss": "losses", "multiclass": "multiclass"}


@dataclass
class Outcome:
    """What became of one file."""

    file: str
    status: Literal["verified", "rejected", "undecided"]
    cause: str = ""
    id: str | None = None
    verdict: str | None = None  # of a claim: proved, conditional or refuted
    statements: list[str] = field(default_factory=list)
    definitions: dict[str, str] = field(default_factory=dict)
    foundations: set[str] = field(default_factory=set)
    # What it takes without proof beyond the built-in foundations: (name, statement).
    axioms: set[tuple[str, str]] = field(default_factory=set)
    misleading: dict[str, str] = field(default_factory=dict)


Checked = Outcome | Replayed | list[Shown]
"""A failure, a proof that is yet to be linked, or what stands on its own."""


def check(file: str, certificate: Certificate, built_in: BuiltIn, cvc5: bool) -> Checked:
    """One certificate through its checker."""
    try:
        with confirmed_by_cvc5() if cvc5 else nullcontext():
            if certificate.kind == "claim":
                return claims.replay(certificate.body, built_in)
            checker = importlib.import_module(f"verify.trusted.{_CHECKERS[certificate.kind]}.check")
            shown: list[Shown] = checker.replay(certificate.body)
    except (Rejected, InputError) as error:
        return Outcome(file, "rejected", str(error))
    except Exception as error:
        return Outcome(file, "rejected", f"its checker could not read it: {error!r}")
    return shown or Outcome(file, "rejected", "it establishes nothing")


def link(checked: Mapping[str, Checked], built_in: BuiltIn) -> list[Outcome]:
    """The outcome of each file, once citations are settled and results are compared."""
    outcomes = {file: own for file, own in checked.items() if isinstance(own, Outcome)}
    shown = {file: own for file, own in checked.items() if isinstance(own, list)}
    proofs = {file: own for file, own in sorted(checked.items()) if isinstance(own, Replayed)}
    for file, results in shown.items():
        outcomes[file] = Outcome(file, "verified", statements=[result.text for result in results])
    _Claims(proofs, built_in, outcomes).settle()
    for file, proof in proofs.items():
        if outcomes[file].status == "verified":
            subject, truth = proof.subject
            shown[file] = [Shown(outcomes[file].statements[0], subject, truth, truth)]
    for file, cause in contradictions(shown).items():
        outcomes[file] = Outcome(file, "rejected", cause, outcomes[file].id)
    return [outcomes[file] for file in sorted(outcomes)]


class _Claims:
    """A citation stands if another certificate proves that very statement, and not in a circle."""

    def __init__(
        self, proofs: dict[str, Replayed], built_in: BuiltIn, outcomes: dict[str, Outcome]
    ) -> None:
        self._proofs, self._outcomes = proofs, outcomes
        self._linker = Linker[Citation](built_in.foundations.items())
        self._provider = {
            key: file
            for file, proof in proofs.items()
            if (key := (proof.id, proof.fingerprint)) not in self._linker.foundations
        }
        self._axioms = {
            key: statement
            for proof in proofs.values()
            for key, statement in proof.unproved.items()
            if key not in self._provider and key not in self._linker.foundations
        }
        statements = [*(proof.statement for proof in proofs.values()), *self._axioms.values()]
        self._plain = Suffixes({d: n for s in statements for d, n in s.names.items()}, built_in)

    def settle(self) -> None:
        needs = {
            file: [self._provider[key] for key in proof.citations if key in self._provider]
            for file, proof in self._proofs.items()
        }
        for key in self._axioms:
            self._linker.assume(key)
        while True:
            try:
                order = list(TopologicalSorter(needs).static_order())
                break
            except CycleError as error:
                names = " → ".join(self._proofs[file].id for file in reversed(error.args[1]))
                for file in error.args[1]:
                    self._outcomes[file] = Outcome(
                        file, "rejected", f"its proof is circular: {names}"
                    )
                    needs[file] = []
        for file in order:
            if file not in self._outcomes:
                self._outcomes[file] = self._unbacked(file) or self._conclude(file)

    def _unbacked(self, file: str) -> Outcome | None:
        proof = self._proofs[file]
        for key in proof.citations:
            source = self._outcomes.get(self._provider.get(key, ""))
            if key in self._linker.foundations or (key in self._axioms and key in proof.unproved):
                continue
            if source is None or source.status != "verified":
                late = any(
                    o.status == "undecided" and o.id == key[0] for o in self._outcomes.values()
                )
                cause = (
                    f"it cites {key[0]}, and neither a built-in foundation "
                    "nor a verified certificate has that statement"
                )
                return Outcome(file, "undecided" if late else "rejected", cause, proof.id)
        return None

    def _conclude(self, file: str) -> Outcome:
        proof, plain = self._proofs[file], self._plain
        key = (proof.id, proof.fingerprint)
        standing = self._linker.prove(
            key if self._provider.get(key) == file else None, proof.citations
        )
        verdict = "refuted" if proof.refuted and standing == "proved" else standing
        statement = f"{'it is false that ' * proof.refuted}{plain(proof.statement.text)}"
        outcome = Outcome(file, "verified", "", proof.id, verdict, [statement])
        parts: list[Printed] = [proof.statement]
        for cited in sorted(self._linker.burden(proof.citations)):
            if cited in self._linker.foundations:
                outcome.foundations.add(cited[0])
            else:
                parts.append(self._axioms[cited])
                outcome.axioms.add((cited[0], plain(parts[-1].text)))
        names = list({digest: n for part in parts for digest, n in part.names.items()}.values())
        for name in (name for name in names if names.count(name) > 1):
            outcome.misleading[name] = "is the name of two different definitions"
        for part in parts:
            outcome.definitions |= {plain(n): plain(body) for n, body in part.definitions.items()}
            outcome.misleading |= part.misleading
        return outcome
