"""Analyse a multiclass loss with parameters, or for every number of classes at once.

Every answer is a kernel theorem about the formula as typed.
"""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from verify.analysis.certificates import certificates
from verify.read.conditions import read_where
from verify.read.multiclass import is_symmetric, read_multiclass
from verify.read.names import quoted
from verify.report import markdown
from verify.search.answer import Answer
from verify.search.classes.decide import decide_family
from verify.search.classes.family import Family, parameter_range
from verify.search.classes.regret import RegretBound
from verify.search.regions import Regions, where
from verify.search.theory import theorem
from verify.search.workspace import Workspace
from verify.trusted.certificates.store import Certificate
from verify.trusted.errors import InputError
from verify.trusted.expr import FALSE, TRUE, Expr
from verify.trusted.multiclass.surrogate import require_classes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_CLASSES = 10**6
_WIDTH = 100


def read_family(
    formula: object,
    classes: int | None,
    sum_to_zero: bool = False,
    where: object = (),
    *,
    constants: Mapping[str, object] | None = None,
    probability: bool = False,
) -> Family:
    """Raises InputError unless the loss treats all classes alike, and the range has a member."""
    if type(classes) is int and classes > MOST_CLASSES:
        raise InputError(f"the limit is {MOST_CLASSES:,} classes: give no number, to ask about all")
    if classes is not None:
        require_classes(min(classes, 2) if type(classes) is int else classes)
    conditions = read_where(where, ["K"])
    names = conditions.parameters
    loss = read_multiclass(formula, None, names, constants=constants, probability=probability)
    if not is_symmetric(loss, [*names, "K"]):
        raise InputError(
            f"{quoted(loss)} tells classes apart by their number: give the number of classes, at"
            " most 20, and no parameters"
        )
    within = parameter_range((*conditions.parameter_range, *conditions.constraints), classes)
    return Family(loss, within, classes, bool(sum_to_zero))


@dataclass(frozen=True, repr=False)
class MulticlassFamilyAnalysis:
    """Where a family is calibrated. It is true only if every member is, for some rule.

    `regions` speaks of some prediction rule, and `argmax_regions` of argmax f, however ties are
    broken. `classes` is None if K is a parameter.
    """

    loss: Expr
    classes: int | None
    sum_to_zero: bool
    regions: Regions
    argmax_regions: Regions
    regret_bounds: tuple[RegretBound, ...] = ()
    obstacle: str = ""
    """Why some members are undecided."""

    @property
    def calibrated(self) -> bool | None:
        return self.regions.verdict

    @property
    def argmax_calibrated(self) -> bool | None:
        return self.argmax_regions.verdict

    @property
    def reasons(self) -> dict[str, str]:
        """For each of the two verdicts, by the name of its field."""
        both = {"calibrated": self.regions, "argmax_calibrated": self.argmax_regions}
        return {
            name: {True: r.holds.answer.reason, False: r.fails.answer.reason, None: self.obstacle}[
                r.verdict
            ]
            for name, r in both.items()
        }

    @property
    def theorems(self) -> tuple[str, ...]:
        """The ids of the results on multiclass losses that were applied."""
        used = {id for answer in self._answers().values() for id in answer.theorems}
        ours = (id for id in sorted(used) if id.startswith("multiclass."))
        return tuple(id for id in ours if theorem(id).role == "result")

    def __bool__(self) -> bool:
        return self.calibrated is True

    @property
    def _setting(self) -> list[tuple[str, str]]:
        scores = "scores that sum to zero" if self.sum_to_zero else "free scores"
        given = [c for c in self.regions.range.conditions if str(c) != "K >= 2" and c.variables]
        rows = [("Classes", f"{self.classes or 'every K >= 2'}, with {scores}")]
        return rows + [("Range", ", ".join(map(str, given)))] * bool(given)

    def rows(self) -> list[tuple[str, str]]:
        rows = self.regions.rows() + [("", self.obstacle)] * bool(self.obstacle)
        if (holds := self.argmax_regions.holds).parts:
            alike = holds.condition == self.regions.holds.condition != TRUE
            scope = "wherever one exists" if alike else where(holds.condition)
            rows.append(("argmax f", f"is a calibrated rule {scope}"))
        for bound in self.regret_bounds:
            rows.append(
                ("regret", f"ΔR ≤ {bound.c} · ΔR_Ψ^(1/2) at each p, {where(bound.condition)}")
            )
        if self.theorems:
            rows += [("theorems", ", ".join(self.theorems)), ("rests on", "the kernel")]
        return rows

    def __repr__(self) -> str:
        lines = [f"Loss: {self.loss}", *(f"{name}: {text}" for name, text in self._setting)]
        indent = max(len(label) for label, _ in self.rows()) + 4
        for label, text in self.rows():
            first, later = f"  {label}".ljust(indent), " " * (indent + 2)
            wrapper = textwrap.TextWrapper(
                _WIDTH, first, later, break_on_hyphens=False, break_long_words=False
            )
            lines += wrapper.wrap(text)
        return "\n".join(lines)

    def _repr_markdown_(self) -> str:
        rows = [list(map(markdown.escape, row)) for row in (*self._setting, *self.rows())]
        return markdown.table(["Loss", markdown.code(str(self.loss))], rows)

    def to_json(self) -> dict[str, Any]:
        """The fields that `python -m verify multiclass --json` prints."""
        fields = self.regions.to_json()
        return {
            "loss": str(self.loss),
            "classes": self.classes,
            "sum_to_zero": self.sum_to_zero,
            **fields,
            "witness": next((part["witness"] for part in fields["parts"]["not_calibrated"]), None),
            "argmax_calibrated": self.argmax_calibrated,
            "argmax_regions": self.argmax_regions.conditions(),
            "regret_bounds": [
                {"where": str(b.condition), "c": str(b.c), "s": "2"} for b in self.regret_bounds
            ],
            "reasons": self.reasons,
            "theorems": list(self.theorems),
        }

    def _answers(self) -> dict[str, Answer]:
        subject = f"{self.loss} ({self._setting[0][1]})"
        by_argmax = self.argmax_regions.answers(subject, "calibrated by argmax")
        bounds = {
            f"the regret of {subject} where {self.regions.range}, {bound.condition}": bound.answer
            for bound in self.regret_bounds
        }
        return by_argmax | bounds | self.regions.answers(subject)

    def certificates(self) -> list[Certificate]:
        """Those of the answers, and of the built-in claims that they rest on."""
        return certificates(self._answers())

    def plot(self) -> "Figure":
        """The regions, for one or two parameters, K among them."""
        from verify.analysis.families.figure import region_figure

        return region_figure(self.regions)


def analyse_family(family: Family, workspace: Workspace) -> MulticlassFamilyAnalysis:
    """Raises InputError if no member of the family is a loss."""
    found = decide_family(family, workspace)
    regions = found.calibrated
    if regions.no_loss.condition == TRUE:
        raise InputError(f"{quoted(family.formula)} is no loss: {regions.no_loss.parts[0].reason}")
    open_ = regions.undecided not in (FALSE, regions.no_loss.condition)
    obstacle = workspace.obstacle("no theorem for every K was found to apply") if open_ else ""
    return MulticlassFamilyAnalysis(
        family.formula,
        family.classes,
        family.sum_to_zero,
        regions,
        found.argmax,
        found.bounds,
        obstacle,
    )
