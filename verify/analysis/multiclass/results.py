"""What a multiclass analysis returns, and how it reads as text, Markdown and JSON."""

import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import TYPE_CHECKING, Any

from verify.analysis.proper import Deferred, Properness
from verify.read.printing import to_latex
from verify.report import markdown
from verify.search.answer import Basis
from verify.search.targets.findings import RegretBound
from verify.trusted.expr import ONE, Expr
from verify.trusted.multiclass.surrogate import Surrogate, show
from verify.trusted.multiclass.witness import Witness

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from verify.analysis.multiclass.families import MulticlassFamilyAnalysis
    from verify.analysis.targets.results import ProblemAnalysis

_WORDS = {True: "yes", False: "no", None: "undecided"}
_SUBJECTS = {
    "calibrated": "some rule",
    "argmax_calibrated": "argmax",
    "regret_bound": "regret bound",
}
_WIDTH = 100
_VECTOR, _GLUE = re.compile(r"(\S+ = )?\([^()]*\)|\S+ = "), "\N{NO-BREAK SPACE}"


@dataclass(frozen=True, repr=False)
class MulticlassAnalysis:
    """The checked verdicts on one multiclass loss. None means undecided.

    `calibrated` says whether some prediction rule is calibrated, and `argmax_calibrated` whether
    argmax f is, however ties are broken. `admissible` has the verdict on S^(i) for each i from 2
    to K. `reasons` has the reason for each of the two verdicts, by the name of its field, and
    `theorems` the ids of the claims that were applied.
    """

    loss: Expr
    classes: int | None
    sum_to_zero: bool
    calibrated: bool | None
    argmax_calibrated: bool | None
    admissible: Mapping[int, bool | None]
    witness: Witness | None
    argmax_witness: Witness | None
    reasons: Mapping[str, str]
    theorems: tuple[str, ...]
    certificate: Mapping[str, Any] | None
    deferred: Deferred = field(default_factory=Deferred)
    problem: "ProblemAnalysis | None" = None
    """The whole answer, with its witness, if the loss was decided as a problem with a target."""
    family: "MulticlassFamilyAnalysis | None" = None
    """With parameters, or for every K: the regions, with their reasons and witnesses."""
    rests_on: Mapping[str, Basis | None] = field(default_factory=dict)
    """The checker that accepted each of the two verdicts, by the name of its field."""
    by_kernel: Callable[[], "ProblemAnalysis | None"] = field(default=lambda: None, compare=False)
    """What the methods for any target prove. Unless a verdict needs them, they run on first use."""

    @property
    def regret_bound(self) -> RegretBound | None:
        """For argmax f, if one was found: target regret ≤ c · (surrogate regret)^(1/s)."""
        found = self.by_kernel()
        return None if found is None else found.regret_bound

    @property
    def regions(self) -> dict[str, str] | None:
        """For a family, where it is calibrated, where it is not, and what is undecided."""
        whole = self.problem if self.family is None else self.family
        return None if whole is None or whole.regions is None else whole.regions.conditions()

    @property
    def properness(self) -> Properness:
        return self.deferred.result

    @property
    def proper(self) -> bool | None:
        """Whether best scores exist for each p with no zero entry, and their softmax is p."""
        return self.properness.holds

    def __repr__(self) -> str:
        if self.family is not None:
            return repr(self.family)
        if self.problem is not None:
            asked = self.deferred.problem is not None
            rows = [("Proper for the softmax", self.properness.answer), *self.properness.rows()]
            return "\n".join([repr(self.problem), *(f"{a}: {b}" for a, b in rows if asked)])
        lines = [f"Loss: {self.loss}", f"Classes: {self._setting}"]
        for question, verdict, reason in self._answers():
            lines.append(f"{question}: {verdict}")
            lines += _indented(reason)
        if self.theorems:
            lines += ["Theorems applied:", *_indented(", ".join(self.theorems))]
        return "\n".join(lines)

    def _repr_markdown_(self) -> str:
        if self.family is not None:
            return self.family._repr_markdown_()
        if self.problem is not None:
            return self.problem._repr_markdown_()
        return self.to_markdown(f"$$\\Psi_y(f) = {to_latex(self.loss)}$$")

    @property
    def _setting(self) -> str:
        scores = "scores that sum to zero" if self.sum_to_zero else "free scores"
        return f"{self.classes}, with {scores}"

    def _answers(self) -> list[tuple[str, str, str]]:
        rows = [
            ("Calibrated for some prediction rule", self.calibrated, self.reasons["calibrated"]),
            ("Calibrated for argmax f", self.argmax_calibrated, self.reasons["argmax_calibrated"]),
        ]
        for verdict, run in groupby(self.admissible, self.admissible.get):
            if verdict is None and self.rests_on.get("calibrated") == "kernel":
                continue
            first, *rest = run
            sizes = f"S^({first})" + (f" to S^({rest[-1]})" if rest else "")
            rows.append((f"{sizes} admissible", verdict, ""))
        rows.append(("Proper for the softmax", self.proper, self.properness.answer.reason))
        answers = [(question, _WORDS[verdict], reason) for question, verdict, reason in rows]
        answers += [(heading, words, "") for heading, words in self.properness.rows()]
        if (bound := self.regret_bound) is not None:
            regret = "surrogate regret" if bound.s == ONE else f"(surrogate regret)^({1 / bound.s})"
            answers.append(("Regret bound", f"0-1 regret ≤ {bound.c} · {regret}", ""))
        return answers + [("Rests on", words, "") for words in [self._bases()] if words]

    def _bases(self) -> str:
        """Each checker, with the answers that it accepted."""
        accepted: dict[str, list[str]] = {}
        for name, basis in self._rests_on().items():
            if basis is not None:
                accepted.setdefault(basis, []).append(_SUBJECTS[name])
        if len(accepted) == 1:
            return f"the {next(iter(accepted))}"
        return ", ".join(f"the {basis} ({', '.join(names)})" for basis, names in accepted.items())

    def _rests_on(self) -> dict[str, Basis | None]:
        bound = self.regret_bound
        return {**self.rests_on, "regret_bound": None if bound is None else bound.holds.rests_on}

    def to_markdown(self, heading: str) -> str:
        """The verdicts and the witness, under a line that displays the loss."""
        rows = (map(markdown.escape, row) for row in self._answers())
        parts = [heading, f"Classes: {self._setting}."]
        parts.append(markdown.table(("question", "answer", "why"), [list(row) for row in rows]))
        if witness := self.witness or self.argmax_witness:
            parts.append(_witness_table(witness))
        if self.theorems:
            parts.append(f"Theorems applied: {', '.join(map(markdown.code, self.theorems))}.")
        return "\n\n".join(parts)

    def to_json(self) -> dict[str, Any]:
        """The fields that `python -m verify multiclass --json` prints."""
        if self.family is not None:
            return self.family.to_json()
        general = self.by_kernel()
        fields = {
            "loss": str(self.loss),
            "classes": self.classes,
            "sum_to_zero": self.sum_to_zero,
            "calibrated": self.calibrated,
            "argmax_calibrated": self.argmax_calibrated,
            "admissible": {str(size): holds for size, holds in self.admissible.items()},
            "witness": self.witness and self.witness.to_json(),
            "argmax_witness": self.argmax_witness and self.argmax_witness.to_json(),
            **self.properness.to_json(),
            "regret_bound": None if general is None else general.to_json()["regret_bound"],
            "rests_on": self._rests_on(),
            "reasons": dict(self.reasons),
            "theorems": list(self.theorems),
        }
        if self.problem is None:
            return fields
        own = self.problem.to_json()
        return {**fields, **own, "reasons": {**self.reasons, **own["reasons"]}}

    def plot(self) -> "Figure":
        """For three classes: the boundary of S, S^(2), and where a wrong class is picked."""
        if self.problem is not None:
            return self.problem.plot()
        from verify.analysis.multiclass.plots import geometry

        if self.family is not None:
            return self.family.plot()
        assert self.classes is not None
        return geometry(Surrogate(self.loss, self.classes, self.sum_to_zero))


def _indented(text: str) -> list[str]:
    """Wrapped lines that keep each `name = (vector)` whole."""
    glued = _VECTOR.sub(lambda match: match[0].replace(" ", _GLUE), text)
    lines = textwrap.wrap(glued, _WIDTH - 2, break_on_hyphens=False, break_long_words=False)
    return [f"  {line.replace(_GLUE, ' ')}" for line in lines]


def _witness_table(witness: Witness) -> str:
    vectors = [("score", witness.scores), ("loss", witness.losses)]
    rows = [
        [name, *(markdown.code(show([value])[1:-1]) for value in values)]
        for name, values in (*vectors, *(("probability", p) for p in witness.distributions))
    ]
    return markdown.table(["class", *(str(k + 1) for k in range(len(witness.scores)))], rows)
