"""What the analysis of code returns, and how it reads as text, Markdown and JSON."""

import textwrap
from dataclasses import dataclass
from typing import Any

from verify.analysis.code.calibration import Failure, RuleVerdict
from verify.analysis.proper import Properness
from verify.read.code.tracing import TracedLoss
from verify.read.printing import to_latex
from verify.report import markdown
from verify.search.answer import WORDS, Answer
from verify.trusted.certificates.store import Certificate
from verify.trusted.expr import Expr
from verify.trusted.multiclass.surrogate import show

CAVEAT = "The verdicts are about the printed formula, in real arithmetic."
_WIDTH = 100


@dataclass(frozen=True, repr=False)
class CodeAnalysis:
    """The checked verdicts on the formula that a loss computes. None means undecided.

    It is true only if the rule, the argmax or the sign, is calibrated however it breaks ties.
    """

    traced: TracedLoss
    formula: Expr | None
    """In the margin z, or in f[y] and f[j], if the loss treats its labels alike."""
    calibration: RuleVerdict
    properness: Properness

    @property
    def losses(self) -> tuple[Expr, ...]:
        """One formula for each label."""
        return self.traced.losses

    @property
    def rule_calibrated(self) -> bool | None:
        return self.calibration.answer.holds

    @property
    def proper(self) -> bool | None:
        return self.properness.holds

    @property
    def witness(self) -> Failure | None:
        return self.calibration.failure

    def __bool__(self) -> bool:
        return self.rule_calibrated is True

    def formulas(self) -> list[tuple[str, Expr]]:
        """The loss as it is printed, each formula with the case that it is for."""
        if self.formula is not None:
            return [("margin z" if self.traced.has_one_score else "label y", self.formula)]
        return [(self.traced.problem.label(y), loss) for y, loss in enumerate(self.losses)]

    def failure_in_words(self) -> str:
        if (found := self.witness) is None:
            return ""
        problem, p = self.traced.problem, found.probabilities
        case = f"P(y = 1) = {p[1]}" if self.traced.has_one_score else f"p = {show(p)}"
        return (
            f"At {case} it may predict {problem.label(found.predicted)}, though"
            f" {problem.label(found.likeliest)} is likelier."
        )

    def _rows(self) -> list[tuple[str, str, str]]:
        rule, link = ("sign", "sigmoid") if self.traced.has_one_score else ("argmax", "softmax")
        answer, proper = self.calibration.answer, self.properness.answer
        why = f"Why: {answer.reason}" if self.witness else answer.reason
        return [
            (
                f"The {rule} is calibrated",
                _verdict(answer),
                f"{self.failure_in_words()} {why}".strip(),
            ),
            (f"Proper for the {link}", _verdict(proper), proper.reason),
            *((heading, words, "") for heading, words in self.properness.rows()),
        ]

    def __repr__(self) -> str:
        lines = [f"Loss of one example, traced with {self.traced.setting}:"]
        lines += [f"  {case}: {formula}" for case, formula in self.formulas()]
        for question, verdict, reason in self._rows():
            lines += [f"{question}: {verdict}", *_wrapped(reason, "  ")]
        return "\n".join([*lines, *_wrapped(f"{CAVEAT} {self.traced.comparison}", "")])

    def _repr_markdown_(self) -> str:
        cases = (rf"\text{{{case}}}: &\quad {to_latex(loss)}" for case, loss in self.formulas())
        rows = [list(map(markdown.escape, row)) for row in self._rows()]
        return "\n\n".join(
            [
                "$$\\begin{aligned}" + r" \\ ".join(cases) + "\\end{aligned}$$",
                markdown.table(("question", "answer", "why"), rows),
                markdown.escape(f"{CAVEAT} {self.traced.comparison}"),
            ]
        )

    def to_json(self) -> dict[str, Any]:
        """The fields that `python -m verify code --json` prints."""
        answer, found = self.calibration.answer, self.witness
        return {
            "rule_calibrated": self.rule_calibrated,
            **self.properness.to_json(),
            "witness": found
            and {
                "probabilities": list(map(str, found.probabilities)),
                "scores": list(map(str, found.scores)),
                "predicted": found.predicted,
            },
            "reason": answer.reason,
            "rests_on": answer.rests_on,
            "theorems": list(answer.theorems),
            "formula": self.formula and str(self.formula),
            "losses": list(map(str, self.losses)),
            "classes": len(self.losses),
            "labels": self.traced.labels,
            "framework": self.traced.framework,
            "comparison": vars(self.traced.comparison),
        }

    def certificates(self) -> list[Certificate]:
        """The proofs of the answers and of all that they cite, as `replay` takes them."""
        from verify.analysis.certificates import certificates

        proper, own = self.properness, self.calibration.certificate
        answers = {f"{proper.subject}.rule-calibrated": self.calibration.answer}
        return [*([own] if own else []), *certificates(answers | proper.answers())]


def _verdict(answer: Answer) -> str:
    return WORDS[answer.holds] + (f" (checked by the {answer.rests_on})" if answer.rests_on else "")


def _wrapped(text: str, indent: str) -> list[str]:
    return textwrap.wrap(
        text, _WIDTH, initial_indent=indent, subsequent_indent=indent, break_long_words=False
    )
