"""Certificates of kernel answers, with those of all the built-in claims that they rest on."""

from collections.abc import Mapping

from verify.claims.model import Claim
from verify.search import theory
from verify.search.answer import Answer
from verify.search.tactics.proof import run
from verify.search.tactics.steps import certificate, dump_theorem
from verify.trusted.certificates.store import Certificate
from verify.trusted.losses.bridge import open_citations


def certificates(answers: Mapping[str, Answer]) -> list[Certificate]:
    """A folder's worth that replays alone. Each answer's name should hold its whole question."""
    proofs = {name: answer.proof for name, answer in answers.items() if answer.proof is not None}
    refuted = {name for name, answer in answers.items() if answer.holds is False}
    waiting = list(proofs.values())
    for proof in waiting:
        for id in sorted({id for id, _ in open_citations(proof)} - proofs.keys()):
            claim = theory.theorem(id)
            if isinstance(claim, Claim) and claim.proof is not None:
                proofs[id] = run(claim.statement, claim.proof).theorem
                waiting.append(proofs[id])
    return [
        certificate(name, name in refuted, dump_theorem(proof), ())
        for name, proof in proofs.items()
    ]
