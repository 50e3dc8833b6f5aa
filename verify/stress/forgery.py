"""Patching an edited certificate as a forger would, with the toolkit's own provers.

After most edits a stored lemma no longer fits, and the checker stops there. A patched mutant has a
proof of each true lemma that the checker asks for, and has lost the steps that it rejects. So only
the checker's rules stand between it and a false statement.
"""

import math
from contextlib import suppress
from functools import cache
from typing import Any

from verify.search.losses.layout import find_layout
from verify.search.multiclass.steps import LEMMA_EFFORT
from verify.search.workspace import Workspace
from verify.trusted.expr import from_json
from verify.trusted.losses.check import accept
from verify.trusted.losses.curve import Curve, Layout
from verify.trusted.losses.facts import Ledger
from verify.trusted.multiclass.check import Findings
from verify.trusted.multiclass.surrogate import Surrogate
from verify.trusted.schema import read

KINDS = ("loss", "multiclass")
_EFFORT = 300


def patched(kind: str, body: Any) -> Any:
    """A body that is too damaged to patch is returned as it is. Its replay is what is judged."""
    with suppress(Exception):
        return _loss(body) if kind == "loss" else _multiclass(body)
    return body


@cache
def _workspace() -> Workspace:
    return Workspace(math.inf)


def _loss(body: Any) -> Any:
    loss, pieces, lemmas = from_json(body["loss"]), body["pieces"], _workspace().lemmas(_EFFORT)
    curve = Curve(loss, read(Layout, pieces), lemmas)
    if not all(piece.smooth for piece in curve.pieces):
        curve = Curve(loss, read(Layout, pieces := find_layout(loss, curve.name)), lemmas)
    ledger, kept = Ledger(curve), []
    for finding in body["findings"]:
        with suppress(Exception):
            accept(ledger, finding)
            kept.append(finding)
    return {**body, "pieces": pieces, "lemmas": lemmas.used, "findings": kept}


def _multiclass(body: Any) -> Any:
    surrogate = Surrogate(from_json(body["loss"]), body["classes"], body["sum_to_zero"])
    findings = Findings(surrogate, _workspace().lemmas(LEMMA_EFFORT))
    for step in body["steps"]:
        with suppress(Exception):
            findings.accept(step)
    return findings.certificate()
