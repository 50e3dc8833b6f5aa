"""Analyse a margin loss with parameters. Every answer is a kernel theorem."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from verify.analysis.certificates import certificates
from verify.read.binary import BinaryLoss
from verify.read.names import quoted
from verify.report import markdown
from verify.search.families.calibration import decide_calibration
from verify.search.families.convexity import decide_convexity
from verify.search.families.family import Family, Sample
from verify.search.families.forms import Forms, find_forms
from verify.search.regions import ParameterRange, Regions, where, written
from verify.search.workspace import Workspace
from verify.trusted.certificates.store import Certificate
from verify.trusted.errors import InputError
from verify.trusted.expr import TRUE, Expr, num, var
from verify.trusted.expr_text import PRODUCT, to_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SIDE_SHARE = 1 / 4


@dataclass(frozen=True, repr=False)
class FamilyAnalysis:
    """Where a family is calibrated and convex. It is true only if every member is calibrated."""

    loss: Expr
    variable: str
    regions: Regions
    convexity: Regions
    closed_forms: tuple[Forms, ...]
    shift: Expr | None = None
    """What was added to make the loss nonnegative. All that is said of it includes that."""
    obstacle: str = ""
    """Why some members are undecided."""

    @property
    def calibrated(self) -> bool | None:
        return self.regions.verdict

    def __bool__(self) -> bool:
        return self.calibrated is True

    @property
    def heading(self) -> str:
        within = self.regions.range
        return f"φ({self.variable}) = {self.loss}" + (
            f", where {within}" if within.conditions else ""
        )

    def rows(self) -> list[tuple[str, str]]:
        rows = (
            [] if self.shift is None else [("shifted by", f"{self.shift}, which is included below")]
        )
        rows += self.regions.rows() + [("", self.obstacle)] * bool(self.obstacle)
        shapes = self.convexity.named("convex")
        rows += [(name, where(region.condition)) for name, region in shapes.items()]
        for forms in self.closed_forms:
            optimum, bound = forms.optimum, forms.optimum.bound
            if forms.condition != TRUE:
                rows.append(("closed forms", where(forms.condition)))
            H, psi = str(optimum.H), str(optimum.psi)
            if optimum.by_score is not None:
                H, psi = f"{optimum.by_score.H}, at {self.variable} = α*(η)", "φ(0) − H((1 + θ)/2)"
            rows += [("α*(η), η > 1/2", str(optimum.score)), ("H(η), η > 1/2", H)]
            rows += [] if optimum.psi is None else [("ψ(θ)", psi)]
            if bound is not None:
                factor = f"{to_text(bound.c, PRODUCT)} · " * (bound.c != num(1))
                rows.append(
                    ("risk bound", f"ΔR ≤ {factor}ΔR_φ" + f"^(1/{bound.s})" * (bound.s > 1))
                )
        return [*rows, ("rests on", "the kernel")]

    def __repr__(self) -> str:
        rows = self.rows()
        width = max(len(label) for label, _ in rows) + 2
        return "\n".join([self.heading, *(f"  {label:<{width}}{text}" for label, text in rows)])

    def _repr_markdown_(self) -> str:
        body = [list(map(markdown.escape, row)) for row in self.rows()]
        return markdown.table(["property", markdown.code(self.heading)], body)

    def to_json(self) -> dict[str, Any]:
        def text(formula: object) -> str | None:
            return None if formula is None else str(formula)

        return {
            **self.regions.to_json(),
            "convex": self.convexity.verdict,
            "convex_regions": self.convexity.conditions("convex"),
            "shifted_by": text(self.shift),
            "formulas": [
                {
                    "where": written(forms.condition),
                    "minimiser": str(forms.optimum.score),
                    "H": str(forms.optimum.H),
                    "psi": text(forms.optimum.psi),
                    "risk_bound": (b := forms.optimum.bound) and {"c": str(b.c), "s": str(b.s)},
                }
                for forms in self.closed_forms
            ],
        }

    def certificates(self) -> list[Certificate]:
        subject = str(self.loss if self.shift is None else self.loss + self.shift)
        answers = self.regions.answers(subject) | self.convexity.answers(subject, "convex")
        for forms in self.closed_forms:
            name = f"the closed forms of {subject} where {self.regions.range}, {forms.condition}"
            answers[name] = forms.answer
        return certificates(answers)

    def plot(self) -> "Figure":
        """The regions, for one or two parameters."""
        from verify.analysis.families.figure import region_figure

        return region_figure(self.regions)


def analyse_family(
    read: BinaryLoss, workspace: Workspace, allow_negative: bool = False
) -> FamilyAnalysis:
    """Raises InputError if the range is empty, or if none of its members is a loss."""
    family = Family(read.formula, read.margin, ParameterRange(read.conditions.parameter_range))
    if (shift := _shift(family) if allow_negative else None) is not None:
        family = Family(read.formula + shift, read.margin, family.range)
    regions = decide_calibration(family, workspace)
    if regions.no_loss.condition == TRUE:
        scope = f" where {family.range}" * bool(family.range.parameters)
        raise InputError(
            f"{quoted(read.formula)} is no loss{scope}: {regions.no_loss.parts[0].reason}"
        )
    obstacle = workspace.obstacle("") if regions.undecided != regions.no_loss.condition else ""
    forms = find_forms(family, regions.holds.condition, workspace, _SIDE_SHARE)
    convexity = decide_convexity(family, workspace, _SIDE_SHARE)
    return FamilyAnalysis(
        read.formula, read.margin, regions, convexity, tuple(forms), shift, obstacle
    )


def forms_of_one(loss: Expr, margin: str, workspace: Workspace, share: float) -> Forms | None:
    """The closed forms of a calibrated loss with no parameters, if they reach as far as ψ."""
    found = find_forms(Family(loss, margin, ParameterRange(())), TRUE, workspace, share)
    return next((forms for forms in found if forms.optimum.psi is not None), None)


def _shift(family: Family) -> Expr | None:
    """The first of some constants, and of some that grow with the parameters, that is enough."""
    sample = Sample(family, (), family.range.member)
    with np.errstate(all="ignore"):
        least = np.fmin(sample.loss(sample.scores), sample.loss(-sample.scores))
    growth = sum((var(name) ** 2 for name in family.range.parameters), num(1))
    shifts = [num(4**k) for k in range(4)] + [4**k * growth for k in range(4)]
    enough = (shift for shift in shifts if not np.any(least + sample.of(shift) < 0))
    if family.never_negative:
        return None
    return next(
        (s for s in enough if Family(family.loss + s, family.margin, family.range).never_negative),
        None,
    )
