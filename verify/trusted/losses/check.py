"""The checker of every verdict on a binary loss. It imports no SymPy and no search code.

A certificate holds the loss, its pieces, proofs of inequalities in one variable, and a list of
findings. Each finding names the rule that justifies it. A rule computes the fact itself, from the
loss and the finding's hints, so a certificate has no place for a conclusion to be taken on trust.
"""

from collections.abc import Callable, Mapping
from typing import Any

from verify.trusted.errors import MALFORMED, Rejected
from verify.trusted.expr import from_json
from verify.trusted.lemmas import Lemmas
from verify.trusted.losses import calibration, forms, probability, rates, shape, transform
from verify.trusted.losses.curve import Curve
from verify.trusted.losses.facts import THEOREMS, Ledger, LossFact

__all__ = ["THEOREMS", "VERSION", "accept", "examine", "replay"]

VERSION = 1

# For each kind of fact, the rules that can establish it.
_RULES: Mapping[str, Mapping[str, Callable[[Ledger, Any], LossFact[Any]]]] = {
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


def accept(ledger: Ledger, finding: Mapping[str, Any]) -> LossFact[Any]:
    """Check one finding and enter it in the ledger, or raise Rejected."""
    fact = _RULES[finding["kind"]][finding["rule"]](ledger, finding)
    ledger.enter(finding["kind"], fact)
    return fact


def examine(body: Any) -> tuple[Curve, list[tuple[str, LossFact[Any]]]]:
    """The curve of a certificate and the kind and fact of each finding, or Rejected."""
    try:
        if body["version"] != VERSION:
            raise Rejected(f"this release reads loss certificates of version {VERSION} only")
        ledger = Ledger(Curve(from_json(body["loss"]), body["pieces"], Lemmas(body["lemmas"])))
        return ledger.curve, [(item["kind"], accept(ledger, item)) for item in body["findings"]]
    except MALFORMED as error:
        raise Rejected(f"malformed loss certificate: {error}") from None


def replay(body: Any) -> list[str]:
    """The statements that a certificate proves, printed from what was checked."""
    curve, found = examine(body)
    statements = ["φ is defined and nonnegative", *(fact.statement for _, fact in found)]
    return [f"for φ({curve.name}) = {curve.loss}: {statement}" for statement in statements]
