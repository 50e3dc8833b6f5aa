"""What an analysis returns. None always means undecided, unless a field says otherwise."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from verify.trusted.expr import Expr
from verify.trusted.losses.calibration import Failure
from verify.trusted.losses.rates import RiskBound

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Enclosure(NamedTuple):
    """Floats on both sides of an exact value."""

    low: float
    high: float


@dataclass(frozen=True)
class ClosedForms:
    """H(eta) and a minimiser for 1/2 < eta < 1, and ψ(theta) for 0 < theta < 1.

    H(1 − η) = H(η), α*(1 − η) = −α*(η), and H and ψ are continuous on [0, 1]. `minimiser` is None
    if for some η the infimum is only approached. `minimisers` then says how, range by range.
    """

    minimiser: Expr | None
    H: Expr
    psi: Expr
    minimisers: tuple[tuple[Expr, Expr, Expr | str], ...]


@dataclass(frozen=True)
class LeastConstant:
    """A least Lipschitz constant. Both ends are math.inf if there is none."""

    enclosure: Enclosure
    exact: Expr | None


@dataclass(frozen=True, repr=False)
class LossAnalysis:
    """The checked properties of one margin loss.

    `H`, `psi` and `excess_error` are keyed by the points as they were given. `reasons` has the
    reason for each verdict in words, and `theorems` the ids of the claims that were applied.
    """

    loss: Expr
    variable: str
    valid: bool | None = None
    convex: bool | None = None
    calibrated: bool | None = None
    failure: Failure | None = None
    mirror_calibrated: bool | None = None
    H: Mapping[str | Fraction | float, Enclosure | None] = field(default_factory=dict)
    psi: Mapping[str | Fraction | float, Enclosure | None] = field(default_factory=dict)
    excess_error: Mapping[str | Fraction | float, float | None] = field(default_factory=dict)
    closed_forms: ClosedForms | None = None
    risk_bound: RiskBound | None = None
    recovers_probabilities: bool | None = None
    link: Expr | None = None
    kinks: tuple[Expr, ...] | None = None
    jumps: tuple[Expr, ...] | None = None
    lipschitz: LeastConstant | None = None
    smoothness: LeastConstant | None = None
    symmetric: bool | None = None
    reasons: Mapping[str, str] = field(default_factory=dict)
    theorems: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    certificate: Mapping[str, Any] | None = None

    def __repr__(self) -> str:
        from verify.analysis.losses.summary import as_text

        return as_text([self])

    def _repr_markdown_(self) -> str:
        from verify.analysis.losses.summary import as_markdown

        return as_markdown([self], notebook=True)

    def to_json(self) -> dict[str, Any]:
        """The fields that `python -m verify loss --json` prints."""
        from verify.analysis.losses.summary import as_json

        return as_json(self)

    def plot(self) -> "Figure":
        """φ, H with H⁻, α* and ψ on one Matplotlib figure."""
        from verify.analysis.losses.plots import overview

        return overview({str(self.loss): self.loss})
