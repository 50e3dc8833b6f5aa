"""Replaying a folder: each certificate through its checker, then the claims linked together."""

import importlib
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Literal

from verify.runner.pool import Lost, Pool
from verify.trusted.certificates import claims, store
from verify.trusted.errors import InputError, Rejected
from verify.trusted.solver import confirmed_by_cvc5

_CHECKERS = {
    "inequality": "verify.trusted.reals.check",
    "loss": "verify.trusted.losses.check",
    "multiclass": "verify.trusted.multiclass.check",
}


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
    # What it takes without proof beyond the shipped foundations: (name, statement).
    axioms: set[tuple[str, str]] = field(default_factory=set)
    misleading: dict[str, str] = field(default_factory=dict)


def replay(folder: Path, *, cvc5: bool, jobs: int, timeout: float) -> list[Outcome]:
    """The outcome for each certificate that is in `folder`, or that its manifest lists."""
    if cvc5:
        with confirmed_by_cvc5():  # If it is not installed, say so once.
            pass
    loaded = dict(store.load(folder))
    if not loaded:
        raise InputError(f"{folder} holds no certificates, so nothing was verified")
    certificates = {n: item for n, item in loaded.items() if isinstance(item, store.Certificate)}
    outcomes = {n: Outcome(n, "rejected", str(loaded[n])) for n in loaded if n not in certificates}
    proofs: dict[str, claims.Replayed] = {}
    with Pool(partial(_check, certificates, cvc5), jobs, timeout) as pool:
        for file, answer in pool.map(certificates):
            if isinstance(answer, Lost):
                outcomes[file] = Outcome(file, "undecided", answer.cause)
            elif isinstance(answer, Outcome):
                outcomes[file] = answer
            else:
                proofs[file] = answer
    _link(dict(sorted(proofs.items())), outcomes)
    return [outcomes[file] for file in sorted(outcomes)]


def _check(
    certificates: dict[str, store.Certificate], cvc5: bool, file: str
) -> Outcome | claims.Replayed:
    kind, body = certificates[file].kind, certificates[file].body
    try:
        with confirmed_by_cvc5() if cvc5 else nullcontext():
            if kind == "claim":
                return claims.replay(body)
            statements = list(importlib.import_module(_CHECKERS[kind]).replay(body))
    except (Rejected, InputError) as error:
        return Outcome(file, "rejected", str(error))
    except Exception as error:
        return Outcome(file, "rejected", f"its checker could not read it: {error!r}")
    if not statements:
        return Outcome(file, "rejected", "it establishes nothing")
    return Outcome(file, "verified", statements=statements)


def _link(proofs: dict[str, claims.Replayed], outcomes: dict[str, Outcome]) -> None:
    """A citation stands if another certificate proves that very statement, and not in a circle."""
    provider = {(proof.id, proof.fingerprint): file for file, proof in proofs.items()}
    needs = {
        file: [
            provider[key] for c in proof.citations if (key := (c.name, c.fingerprint)) in provider
        ]
        for file, proof in proofs.items()
    }
    while True:
        try:
            order = list(TopologicalSorter(needs).static_order())
            break
        except CycleError as error:
            circle = error.args[1]
            names = " → ".join(proofs[file].id for file in reversed(circle))
            for file in circle:
                outcomes[file] = Outcome(file, "rejected", f"its proof is circular: {names}")
                needs[file] = []
    for file in order:
        if file not in outcomes:
            outcomes[file] = _conclude(file, proofs[file], provider, outcomes)


def _conclude(
    file: str,
    proof: claims.Replayed,
    provider: dict[tuple[str, str], str],
    outcomes: dict[str, Outcome],
) -> Outcome:
    foundations, axioms = set(proof.foundations), set()
    for citation in proof.citations:
        source = provider.get((citation.name, citation.fingerprint))
        if source is not None and outcomes[source].status == "verified":
            foundations |= outcomes[source].foundations
            axioms |= outcomes[source].axioms
        elif source is None and citation.unproved:
            axioms.add((citation.name, citation.text))
        else:
            expected = outcomes.get(source or store.Certificate("claim", citation.name, {}).file)
            status = "undecided" if expected and expected.status == "undecided" else "rejected"
            cause = (
                f"it cites {citation.name}, and neither a built-in foundation "
                "nor a verified certificate has that statement"
            )
            return Outcome(file, status, cause, proof.id)  # type: ignore[arg-type]
    verdict = "conditional" if axioms else "refuted" if proof.refuted else "proved"
    statement = f"it is false that {proof.text}" if proof.refuted else proof.text
    details = (proof.definitions, foundations, axioms, proof.misleading)
    return Outcome(file, "verified", "", proof.id, verdict, [statement], *details)
