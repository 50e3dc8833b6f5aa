"""One question about a margin loss at a time, for a claim or another analysis to build on."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from verify.search.answer import Answer
from verify.search.losses.forms import find_forms
from verify.search.losses.rates import find_bound
from verify.search.losses.session import LossSearch
from verify.search.losses.shape import find_convexity
from verify.search.workspace import Workspace
from verify.trusted.errors import InputError
from verify.trusted.expr import Expr
from verify.trusted.losses.facts import CONVEX_CALIBRATION
from verify.trusted.losses.forms import THETA


@dataclass(frozen=True)
class Decision(Answer):
    """An answer of the loss checker, with the certificate that it accepted."""

    statement: str = "undecided"
    certificate: dict[str, Any] | None = None


def decide_calibration(loss: Expr, workspace: Workspace) -> Decision:
    """Whether the loss is calibrated, and nothing else."""
    search = LossSearch(loss, workspace)
    search.decide_calibration()
    fact = search.fact("calibrated")
    premises = ("convex",) if fact and CONVEX_CALIBRATION in fact.theorems else ()
    return _decision(search, search.known("calibrated"), *premises, "calibrated")


def decide_psi_bound(loss: Expr, bound: Expr, workspace: Workspace) -> Decision:
    """Whether ψ(θ) ≥ `bound` for every θ in [0, 1]. The bound has one variable, of any name."""
    if len(bound.variables) > 1:
        raise InputError(f"a bound on ψ has one variable, and {bound} has more")
    formula = bound.substitute(dict.fromkeys(bound.variables, THETA))
    search = LossSearch(loss, workspace)
    search.establish("convex", find_convexity, 1 / 6)
    search.establish("forms", find_forms, 1 / 4)
    fact = search.establish("bound", partial(find_bound, bound=formula))
    return _decision(search, None if fact is None else fact.value.holds, "convex", "forms", "bound")


def _decision(search: LossSearch, holds: bool | None, *kinds: str) -> Decision:
    """The fact of the last kind, which rests on facts of the other kinds."""
    fact = search.fact(kinds[-1])
    if fact is None:
        return Decision(None)
    certificate = search.certificate_of(*kinds)
    return Decision(
        holds, fact.reason, fact.theorems, "loss checker", None, fact.statement, certificate
    )
