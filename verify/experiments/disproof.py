"""Turning a failing case into a disproof that the kernel accepts."""

from verify.claims.model import Claim
from verify.experiments.cases import Case
from verify.tactics.proof import Finished


def disprove(claim: Claim, case: Case) -> Finished | None:
    return None
