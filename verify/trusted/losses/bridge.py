"""The bridge from the kernel to the checker of binary losses.

The kernel knows nothing of that checker. A proof cites it, under a name that holds a certificate,
and whoever accepts the proof settles that debt here.
"""

import json
from functools import lru_cache

from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.rules import Theorem, cite
from verify.trusted.kernel.terms import Term, variable
from verify.trusted.schema import reading

_NAME = "the loss checker, given "


def analysis(statement: Term, certificate: str) -> Theorem:
    """A property of a loss given by a formula, on the credit of the loss checker."""
    _check(statement, certificate)
    return cite(_NAME + certificate, statement)


def open_citations(theorem: Theorem) -> list[tuple[str, Term]]:
    """All that a Theorem cites but the loss checker, whose word is checked."""
    for name, statement in theorem.citations:
        if name.startswith(_NAME):
            _check(statement, name.removeprefix(_NAME))
    left = [pair for pair in theorem.citations if not pair[0].startswith(_NAME)]
    return sorted(left, key=lambda pair: pair[0])


@lru_cache(maxsize=64)
def _check(statement: Term, certificate: str) -> None:
    """Accept a conjunction of notions and their negations, all about the certified loss."""
    from verify.trusted.losses import check, notions, rates

    if statement.free:
        raise Rejected(f"{statement} has free variables")
    with reading("loss certificate"):
        curve, facts = check.examine(json.loads(certificate))
        shown: list[tuple[Term, object, Expr | None]] = [(notions.LOSS, True, None)]
        for kind, fact in facts:
            if kind in ("convex", "calibrated"):
                notion = notions.CONVEX if kind == "convex" else notions.CALIBRATED
                shown.append((notion, fact.value, None))
            elif isinstance(fact.value, rates.PsiBound):
                shown.append((notions.PSI_AT_LEAST, fact.value.holds, fact.value.formula))
        for part in statement.args if statement.op == "and" else [statement]:
            atom = part.args[0] if part.op == "not" else part
            if atom.op != "apply":
                raise Rejected(f"the loss checker does not speak of {atom}")
            head, loss, *rest = atom.args
            if to_expr(loss(variable(curve.name))) != curve.loss:
                raise Rejected(f"the certificate is about another loss: {curve.loss}")
            bound = to_expr(rest[0](variable("theta"))) if rest else None
            if (head, part.op != "not", bound) not in shown:
                raise Rejected(f"the certificate does not show {part}")
