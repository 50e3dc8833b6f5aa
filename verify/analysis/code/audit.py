"""Analyse every loss of some libraries, and write what was found as one page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import metadata
from typing import Any

from verify.analysis.code.api import analyze_code
from verify.analysis.code.libraries import Library
from verify.analysis.code.results import CAVEAT, CodeAnalysis
from verify.read.code.calling import ONE_SCORE
from verify.read.code.source import Refusal, missing
from verify.report import markdown
from verify.search.answer import WORDS, Answer

PAGE = "libraries.md"
CLASSES = 3
_LONGEST = 400
_OUTCOMES = ("calibrated", "not calibrated", "undecided", "refused")


@dataclass(frozen=True)
class Entry:
    library: Library
    call: str
    labels: str
    result: CodeAnalysis | Refusal

    @property
    def outcome(self) -> str:
        if isinstance(self.result, Refusal):
            return "refused"
        return _OUTCOMES[(True, False, None).index(self.result.rule_calibrated)]

    def to_json(self) -> dict[str, Any]:
        result, library = self.result, self.library
        found = {"refused": result.cause} if isinstance(result, Refusal) else result.to_json()
        named = {"library": library.distribution, "version": version(library), "call": self.call}
        return {**named, "labels": self.labels, **found}


def version(library: Library) -> str:
    try:
        return metadata.version(library.distribution)
    except metadata.PackageNotFoundError:
        raise missing(library.distribution) from None


def audit(libraries: Sequence[Library], timeout: float) -> Iterator[Entry]:
    for library in libraries:
        version(library)
    for library in libraries:
        names: dict[str, Any] = {}
        exec(library.setup, names)
        for labels, calls in library.calls.items():
            for call in calls:
                result: CodeAnalysis | Refusal
                try:
                    result = analyze_code(
                        eval(f"lambda f, y: {call}", names),
                        2 if labels in ONE_SCORE else CLASSES,
                        labels=labels,
                        framework=library.framework,
                        timeout=timeout,
                    )
                except Refusal as refusal:
                    result = refusal
                yield Entry(library, call, labels, result)


def page(libraries: Sequence[Library], entries: Sequence[Entry]) -> str:
    parts = [
        "# The classification losses of torch.nn, optax and Keras",
        "`python -m verify audit` writes this page. It traces each call, in the scores `f` and the"
        f" labels `y`, with {CLASSES} classes or with one score for two. *Calibrated* says that the"
        " argmax, or the sign, of optimal scores is a likeliest class, however ties are broken."
        " *Proper* says that their softmax, or sigmoid, is the true probabilities p. A weight or a"
        f" clip may be meant to break either. {CAVEAT} See [the manual](../docs/code.md).",
    ]
    rows, sections = [], []
    for library in libraries:
        own = [entry for entry in entries if entry.library is library]
        counts = Counter(entry.outcome for entry in own)
        proper = sum(isinstance(e.result, CodeAnalysis) and e.result.proper is True for e in own)
        numbers = [len(own), *(counts[outcome] for outcome in _OUTCOMES), proper]
        rows.append([library.name, version(library), *map(str, numbers)])
        sections += [f"## {library.name}", markdown.block(library.setup, "python")]
        header = ("call", "labels", "formula", "calibrated", "proper")
        sections += [markdown.table(header, map(_row, own)), "Left out:"]
        reasons = library.left_out.items()
        sections.append(
            "\n".join(f"- {', '.join(map(markdown.code, n))}. {why}." for why, n in reasons)
        )
    summary = markdown.table(("library", "version", "calls", *_OUTCOMES, "proper"), rows)
    return "\n\n".join([*parts, summary, *sections]) + "\n"


def _row(entry: Entry) -> list[str]:
    start, result = [markdown.code(entry.call), entry.labels], entry.result
    if isinstance(result, Refusal):
        return [*start, f"**refused**: {markdown.escape(result.cause)}", "", ""]
    formulas = (f"{case}: {_formula(str(loss))}" for case, loss in result.formulas())
    rule, proper = result.calibration.answer, result.properness
    notes = [] if proper else [proper.answer.reason, *(words for _, words in proper.rows())]
    return [
        *start,
        "<br>".join(formulas),
        _cell(rule, [result.failure_in_words(), "" if rule else rule.reason]),
        _cell(proper.answer, notes),
    ]


def _formula(text: str) -> str:
    if len(text) > _LONGEST:
        return f"a formula of {len(text):,} characters, which `--json` prints"
    return markdown.code(text)


def _cell(answer: Answer, notes: Sequence[str]) -> str:
    verdict = f"**{WORDS[answer.holds]}**" + (f" ({answer.rests_on})" if answer.rests_on else "")
    return "<br>".join([verdict, *map(markdown.escape, filter(None, notes))])
