"""What the one-line claims share."""

import functools
from collections.abc import Callable
from difflib import get_close_matches
from typing import Literal, cast

from verify.claims.discovery import built_in
from verify.claims.sources import place
from verify.logic import Claim, Proof, StepFailed
from verify.search import theory
from verify.trusted.errors import InputError, Rejected

__tracebackhide__ = True  # A claim made here is located where its caller declares it.

Expected = Literal["proved", "refuted"]
SECONDS = 100  # for a search; inside the runner's default limit for one claim


def theorem(id: str) -> Claim:
    """The built-in claim with this id, for a proof to cite."""
    try:
        return cast(Claim, theory.theorem(str(id)))
    except KeyError:
        nearest = ", ".join(get_close_matches(str(id), built_in(), cutoff=0))
        raise InputError(f"no built-in claim has the id {id}; the nearest are {nearest}") from None


def explain(p: Proof, reason: str) -> None:
    """Set an analyser's reason beside the result."""
    p.note(f"The reason: {reason.removesuffix('.')}.")


def either_way(claim: Claim, expected: Expected, script: Callable[[bool, Proof], None]) -> Claim:
    """Give a claim a script that proves it when told True, and refutes it when told False."""
    if expected not in ("proved", "refuted"):
        raise InputError(f"{claim.id} can expect 'proved' or 'refuted', not {expected!r}")

    def located(wanted: bool, p: Proof) -> None:
        try:
            script(wanted, p)
        except (InputError, Rejected) as error:
            raise StepFailed(f"{place(*claim.location)}: {error}") from None

    claim.expected = expected
    claim.proof = functools.partial(located, expected == "proved")
    claim.opposite = functools.partial(located, expected != "proved")
    return claim
