"""What an analysis returns. None always means undecided, unless a field says otherwise."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from verify.analysis.losses.summary import as_json, as_markdown, as_text
from verify.analysis.proper import Deferred, Properness
from verify.read.printing import to_latex
from verify.read.symbolic import to_sympy
from verify.search.answer import Answer, Basis
from verify.trusted.errors import InputError
from verify.trusted.expr import Expr
from verify.trusted.losses.calibration import Failure
from verify.trusted.losses.rates import RiskBound

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from verify.analysis.families.losses import FamilyAnalysis
    from verify.analysis.targets.results import ProblemAnalysis

Point: TypeAlias = str | Fraction | float


class Enclosure(NamedTuple):
    """Floats on both sides of an exact value."""

    low: float
    high: float


class Values(dict[Point, Enclosure | None]):
    """A function's enclosures, by the points asked for. To SymPy it is its closed form."""

    def __init__(
        self, enclosures: Mapping[Point, Enclosure | None], formula: Expr | None = None
    ) -> None:
        super().__init__(enclosures)
        self._formula = formula

    @property
    def __sympy__(self) -> None:
        """`sympify` asks this first. Without a converter of its own, this would be any dict."""
        import_module("sympy.core.sympify").converter[Values] = Values._sympy_

    def _repr_latex_(self) -> str | None:
        return None if self or not self._formula else f"${to_latex(self._formula)}$"

    def _sympy_(self) -> Any:
        if self._formula is None:
            raise InputError("no closed form was found: ask for values with `eta` or `theta`")
        return to_sympy(self._formula)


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

    def _repr_latex_(self) -> str:
        forms = {r"\alpha^*(\eta)": self.minimiser, r"H(\eta)": self.H, r"\psi(\theta)": self.psi}
        lines = [f"{name} &= {to_latex(form)}" for name, form in forms.items() if form]
        return r"$\begin{aligned}" + r" \\ ".join(lines) + r"\end{aligned}$"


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
    H: Mapping[Point, Enclosure | None] = field(default_factory=dict)
    psi: Mapping[Point, Enclosure | None] = field(default_factory=dict)
    excess_error: Mapping[Point, float | None] = field(default_factory=dict)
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
    shift: int = 0
    """What was added to make the loss nonnegative. The reasons and the certificate include it."""
    problem: "ProblemAnalysis | None" = None
    """For a two-sided loss or a confined score, the analysis on which `calibrated` rests."""
    forms_answer: Answer | None = None
    """The kernel's theorem, if the closed forms rest on that and not on the loss checker."""
    family: "FamilyAnalysis | None" = None
    """For a loss with parameters, its regions and its formulas in them."""
    kink_enclosures: tuple[Enclosure, ...] | None = None
    """One for each kink. They may be known when `kinks`, which needs closed forms, is not."""
    deferred: Deferred = field(default_factory=Deferred)

    @property
    def properness(self) -> Properness:
        return self.deferred.result

    @property
    def proper(self) -> bool | None:
        """Whether best scores exist for 0 < η < 1, and their sigmoid is η."""
        return self.properness.holds

    @property
    def regions(self) -> dict[str, str] | None:
        """For a family, where it is calibrated, where it is not, and what is undecided."""
        return None if self.family is None else self.family.regions.conditions()

    @property
    def rests_on(self) -> Basis:
        """The checker that accepted the verdicts."""
        return "loss checker" if self.family is None and self.problem is None else "kernel"

    @property
    def shifted(self) -> Expr:
        return self.loss + self.shift if self.shift else self.loss

    def __repr__(self) -> str:
        if self.family is not None:
            return repr(self.family)
        if self.problem is None:
            return as_text([self])
        return f"{self.problem!r}\nProper for the sigmoid: {self.properness.answer}"

    def _repr_markdown_(self) -> str:
        if self.family is not None:
            return self.family._repr_markdown_()
        if self.problem is not None:
            return self.problem._repr_markdown_()
        return as_markdown([self], notebook=True)

    def to_json(self) -> dict[str, Any]:
        """The fields that `python -m verify loss --json` prints."""
        return as_json(self) | ({} if self.family is None else self.family.to_json())

    def plot(self) -> "Figure":
        """φ, H with H⁻, α* and ψ on one Matplotlib figure."""
        from verify.analysis.losses.plots import overview

        if self.family is not None:
            return self.family.plot()
        if self.problem is not None:
            raise InputError("the plots are for a margin loss on the whole line")
        return overview({str(self.shifted): self.shifted})
