"""The checker of every verdict on a binary loss. It imports no SymPy and no search code.

A certificate holds the loss, its pieces, proofs of inequalities in one variable, and a list of
findings. Each finding names the rule that justifies it. A rule computes the fact itself, from the
loss and the finding's hints, so a certificate has no place for a conclusion to be taken on trust.
"""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple, cast

from verify.trusted.expr import var
from verify.trusted.lemmas import Lemmas
from verify.trusted.losses import calibration, forms, probability, rates, shape, transform
from verify.trusted.losses.curve import Curve, Formula, Layout
from verify.trusted.losses.facts import Ledger, LossFact
from verify.trusted.schema import call, reading
from verify.trusted.shown import Shown

VERSION = 1

# For each kind of fact, the rules that can establish it.
_RULES: Mapping[str, Mapping[str, Callable[..., LossFact[object]]]] = {
    "convex": {"proof": shape.convex, "witness": shape.not_convex},
    "calibrated": {
        "slopes": calibration.by_slopes,
        "cover": calibration.by_cover,
        "witness": calibration.by_witness,
    },
    "H": {"mesh": transform.h_value},
    "psi": {"mesh": transform.psi_value},
    "excess": {"mesh": transform.excess_error},
    "forms": {"segments": forms.closed_forms},
    "rate": {"power": rates.risk_bound},
    "bound": {"proof": rates.psi_at_least, "witness": rates.psi_below},
    "probabilities": {
        "convex": probability.of_convex,
        "smooth": probability.of_smooth,
        "witness": probability.shared_score,
    },
    "link": {"slopes": probability.link},
    "breaks": {"joints": shape.breaks},
    "symmetric": {"sum": shape.symmetric},
    "lipschitz": {"peak": shape.modulus},
    "smoothness": {"peak": shape.modulus},
}


class _Body(NamedTuple):
    version: Literal[1]
    loss: Formula
    pieces: Layout
    lemmas: dict[str, object]
    findings: tuple[dict[str, object], ...]


def accept(ledger: Ledger, finding: dict[str, object]) -> LossFact[object]:
    """Check one finding and enter it in the ledger, or raise Rejected."""
    kind = str(finding["kind"])
    fact = call(_RULES[kind][str(finding["rule"])], finding, ledger)
    ledger.enter(kind, fact)
    return fact


def examine(data: object) -> tuple[Curve, list[tuple[str, LossFact[object]]]]:
    """The curve of a certificate and the kind and fact of each finding, or Rejected."""
    with reading("loss certificate"):
        body = call(_Body, data)
        ledger = Ledger(Curve(body.loss, body.pieces, Lemmas(body.lemmas)))
        return ledger.curve, [(str(item["kind"]), accept(ledger, item)) for item in body.findings]


def replay(body: object) -> list[Shown]:
    """The statements that a certificate proves, printed from what was checked."""
    curve, found = examine(body)
    about, loss = (
        f"for φ({curve.name}) = {curve.loss}",
        curve.loss.substitute({curve.name: var("x")}),
    )
    shown = [Shown(f"{about}: φ is defined and nonnegative")]
    for kind, fact in found:
        value = fact.value.holds if isinstance(fact.value, rates.PsiBound) else fact.value
        ends = (value, value) if isinstance(value, bool) else value if kind in ("H", "psi") else ()
        subject = f"{kind} {fact.subject} of {loss}"
        shown.append(Shown(f"{about}: {fact.statement}", subject, *cast(tuple[float, float], ends)))
    return shown
