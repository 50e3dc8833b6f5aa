"""What the analysis of a problem returns, and how it reads as text, Markdown and JSON."""

import hashlib
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from verify.problem import Problem
from verify.read.printing import to_latex
from verify.report import markdown
from verify.search.answer import WORDS, Answer
from verify.search.targets.findings import LIMIT, Findings, RegretBound, Witness
from verify.trusted.certificates.store import Certificate
from verify.trusted.expr import ONE, TRUE, Expr

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from verify.search.regions import Regions

_WIDTH = 100
_VECTOR, _GLUE = re.compile(r"(\S+ = )?\([^()]*\)|\S+ = "), "\N{NO-BREAK SPACE}"


@dataclass(frozen=True, repr=False)
class ProblemAnalysis:
    """The checked verdicts on one problem. None means undecided.

    It is true only if the given rule is calibrated or, if none was given, some rule is.
    """

    problem: Problem
    findings: Findings
    any_rule_will_do: bool = False
    """The rule is only a proposal, so the question is whether some rule is calibrated."""

    @property
    def calibrated(self) -> bool | None:
        """Whether some rule is calibrated."""
        return self.findings.calibrated.holds

    @property
    def rule_calibrated(self) -> bool | None:
        """Whether the given rule is."""
        return self.findings.rule_calibrated.holds

    @property
    def holds(self) -> bool | None:
        some = self.any_rule_will_do or self.problem.rule is None
        return self.calibrated if some else self.rule_calibrated

    @property
    def regret_bound(self) -> RegretBound | None:
        """That of the given rule or, if none was given, of the one that was found."""
        found = self.findings
        return found.found_bound if self.problem.rule is None else found.regret_bound

    @property
    def found_rule(self) -> tuple[Expr, ...] | None:
        """A calibrated rule, if none was given or the given one fails."""
        return self.findings.found_rule

    @property
    def witness(self) -> Witness | None:
        """Against every rule if there is one, and else against the given rule."""
        return self.findings.witness or self.findings.rule_witness

    @property
    def regions(self) -> "Regions | None":
        """With parameters: where some rule is calibrated."""
        return self.findings.regions

    @property
    def rule_regions(self) -> "Regions | None":
        """With parameters: where the given rule is calibrated."""
        return self.findings.rule_regions

    @property
    def theorems(self) -> tuple[str, ...]:
        """The ids of the built-in claims that the answers apply."""
        return tuple(sorted({id for answer in self._answers().values() for id in answer.theorems}))

    def __bool__(self) -> bool:
        return self.holds is True

    def _answers(self) -> dict[str, Answer]:
        found = self.findings
        answers = {"calibrated": found.calibrated, "rule-calibrated": found.rule_calibrated}
        for name, bound in (("regret-bound", found.regret_bound), ("found", found.found_bound)):
            if bound is not None:
                answers |= {name: bound.holds, f"{name}-least": bound.least}
        for name, split in (("some rule", found.regions), ("the rule", found.rule_regions)):
            answers |= split.answers(name) if split is not None else {}
        return answers | {"excess-risk-bound": found.excess_risk_bound}

    def certificates(self) -> list[Certificate]:
        """The proofs of the answers and of all that they cite, as `replay` takes them."""
        from verify.analysis.certificates import certificates

        mark = hashlib.sha256(repr(self.problem).encode()).hexdigest()[:10]
        return certificates({f"problem-{mark}.{n}": a for n, a in self._answers().items()})

    def verdicts(self) -> list[tuple[str, str, str]]:
        """Each question, its answer, and why."""
        found, rows = self.findings, []
        if self.problem.rule is not None:
            rows.append(_row("The rule is calibrated", found.rule_calibrated))
            rows += _region_rows(found.rule_regions)
        rows.append(_row("Some rule is calibrated", found.calibrated))
        rows += _region_rows(found.regions)
        for title, bound in (
            ("Regret bound", found.regret_bound),
            ("Regret bound of the rule that was found", found.found_bound),
        ):
            if bound is not None:
                everywhere = "It holds between the excess risks under every distribution."
                words = [everywhere * bool(found.excess_risk_bound), bound.holds.reason]
                words.append(bound.least.reason if bound.least else "")
                rows.append((title, _inequality(bound), " ".join(filter(None, words))))
        return rows

    def __repr__(self) -> str:
        lines = describe(self.problem)
        for question, verdict, reason in self.verdicts():
            lines += [
                f"{question}: {verdict}",
                *_indented(reason, "    " if question[0] == " " else "  "),
            ]
        if self.found_rule is not None:
            lines += ["A calibrated rule:", *_rule_lines(self.problem, self.found_rule)]
        return "\n".join(lines)

    @property
    def latex(self) -> str:
        """The surrogate, a line for each label."""
        losses = enumerate(map(to_latex, self.problem.surrogate), 1)
        lines = r" \\ ".join(rf"\Psi_{{{y}}} &= {loss}" for y, loss in losses)
        return rf"\begin{{aligned}} {lines} \end{{aligned}}"

    def _repr_markdown_(self) -> str:
        return self.to_markdown(f"$${self.latex}$$")

    def to_markdown(self, heading: str) -> str:
        """The problem and the verdicts, under a block that displays the surrogate."""
        problem, parts = self.problem, [heading]
        if conditions := problem.constraints + problem.parameter_range:
            parts.append(f"Where {', '.join(markdown.code(str(c)) for c in conditions)}.")
        rules = {"rule": problem.rule, "a calibrated rule": self.found_rule}
        shown = {title: rule for title, rule in rules.items() if rule is not None}
        header = ["cost", *map(problem.label, range(problem.labels)), *shown]
        rows = [
            [markdown.escape(str(cell)) for cell in (problem.decision(k), *row)]
            + [markdown.code(str(rule[k])) for rule in shown.values()]
            for k, row in enumerate(problem.target)
        ]
        parts.append(markdown.table(list(map(markdown.escape, header)), rows))
        answers = [list(map(markdown.escape, row)) for row in self.verdicts()]
        return "\n\n".join([*parts, markdown.table(("question", "answer", "why"), answers)])

    def to_json(self) -> dict[str, Any]:
        problem, found = self.problem, self.findings
        family = {} if found.regions is None else found.regions.to_json()
        if found.rule_regions is not None:
            family["rule_regions"] = found.rule_regions.conditions()
        return {
            **family,
            "calibrated": self.calibrated,
            "rule_calibrated": self.rule_calibrated,
            "regret_bound": self._bound_json(self.regret_bound),
            "witness": self._witness_json(self.witness),
            "rule_witness": self._witness_json(found.rule_witness),
            "found_rule": _texts(self.found_rule),
            "found_rule_regret_bound": self._bound_json(found.found_bound),
            "reasons": {
                "calibrated": found.calibrated.reason,
                "rule_calibrated": found.rule_calibrated.reason,
            },
            "theorems": list(self.theorems),
            "problem": {
                "surrogate": _texts(problem.surrogate),
                "where": _texts(problem.constraints + problem.parameter_range),
                "target": list(map(_texts, problem.target)),
                "rule": _texts(problem.rule),
            },
        }

    def plot(self) -> "Figure":
        """For three labels: the best decisions on the simplex, the pieces, and the witness."""
        from verify.analysis.targets.figure import simplex_figure

        return simplex_figure(self.problem, self.findings)

    def _bound_json(self, bound: RegretBound | None) -> dict[str, Any] | None:
        if bound is None:
            return None
        case = self._witness_json(bound.case)
        return {"c": str(bound.c), "s": str(bound.s), "best": bool(bound.least), "case": case}

    def _witness_json(self, witness: Witness | None) -> dict[str, Any] | None:
        if witness is None:
            return None
        moves = any(LIMIT.name in score.variables for score in witness.scores)
        return {
            "distributions": list(map(_texts, witness.distributions)),
            "scores": dict(zip(self.problem.scores, map(str, witness.scores), strict=True)),
            "limit": f"{LIMIT} -> 0+" if moves else None,
            "decision": None if witness.decision is None else witness.decision + 1,
        }


def describe(problem: Problem) -> list[str]:
    """The problem as it was understood."""
    lines = ["Surrogate:"]
    lines += [f"  {problem.label(y)}: {loss}" for y, loss in enumerate(problem.surrogate)]
    if conditions := problem.constraints + problem.parameter_range:
        lines.append(f"Where: {', '.join(map(str, conditions))}")
    cells = [[f"{problem.decision(k)}:", *map(str, row)] for k, row in enumerate(problem.target)]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    lines.append("Target, with a column for each label:")
    for name, *row in cells:
        lines.append(f"  {name:{first}} " + "  ".join(map(str.rjust, row, widths)))
    if problem.rule is not None:
        order = "any that applies" if problem.breaks_ties_anyhow else "the first that applies"
        lines += [f"Rule, {order}:", *_rule_lines(problem, problem.rule)]
    return lines


def _rule_lines(problem: Problem, rule: Sequence[Expr]) -> list[str]:
    """Without the decisions that are never taken."""
    rule = rule[: rule.index(TRUE) + 1] if TRUE in rule else rule
    return [
        f"  {problem.decision(k)}" + (" otherwise" if condition == TRUE else f" if {condition}")
        for k, condition in enumerate(rule)
        if condition.op != "false"
    ]


def _row(question: str, answer: Answer) -> tuple[str, str, str]:
    return question, WORDS[answer.holds], answer.reason


def _region_rows(split: "Regions | None") -> list[tuple[str, str, str]]:
    """Each region with one of its arguments, which is enough to read. The JSON has them all."""
    if split is None:
        return []
    reasons = {name: max((p.reason for p in r.parts), key=len) for name, r in split.named().items()}
    return [(f"  {name}", text, reasons.get(name, "")) for name, text in split.rows() if name]


def _inequality(bound: RegretBound) -> str:
    c = f"({bound.c})" if bound.c.op in ("add", "sub") else str(bound.c)
    regret = "surrogate regret" if bound.s == ONE else f"(surrogate regret)^({1 / bound.s})"
    return f"target regret ≤ {c} · {regret}"


def _texts(formulas: Sequence[Expr] | None) -> list[str] | None:
    return None if formulas is None else list(map(str, formulas))


def _indented(reason: str, indent: str) -> list[str]:
    """Wrapped, but never inside a short vector."""
    glued = _VECTOR.sub(lambda found: found[0].replace(" ", _GLUE), reason)
    lines = textwrap.wrap(
        glued, _WIDTH, initial_indent=indent, subsequent_indent=indent, break_long_words=False
    )
    return [line.replace(_GLUE, " ") for line in lines]
