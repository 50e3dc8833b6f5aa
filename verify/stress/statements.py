"""The oracle's opinion of each sentence that a replayed certificate prints."""

import math
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from verify.stress.inputs import multiclass_opinion, point_of
from verify.stress.oracle import Opinion, inequalities
from verify.stress.oracle.formulas import constant
from verify.stress.oracle.losses import LossOracle
from verify.stress.oracle.multiclass import MOST_CLASSES, MulticlassOracle
from verify.trusted.multiclass import check as multiclass


def of_inequality(sentence: str, _: Any) -> Opinion:
    verdict, _, rest = sentence.partition(": ")
    question, _, witness = rest.partition("; false at ")
    statement, *conditions = question.split(", where ")
    formula = inequalities.implication(statement, conditions)
    if verdict == "proved":
        return inequalities.judge_proof(formula)[0]
    return inequalities.judge_witness(formula, point_of(witness))


_loss_oracle = cache(LossOracle)


def of_loss(sentence: str, _: Any) -> Opinion:
    heading, _, fact = sentence.partition(": ")
    for pattern, judge in _loss_sentences(_loss_oracle(heading.partition(" = ")[2])):
        if match := re.fullmatch(pattern, fact):
            return judge(*match.groups())
    raise ValueError(f"the oracle has no reading of: {fact}")


def _loss_sentences(loss: LossOracle) -> Iterator[tuple[str, Callable[..., Opinion]]]:
    def constant_is(prime: str, low: str, high: str | None = None) -> Opinion:
        return loss.least_constant(1 + len(prime), constant(low), constant(high or low))

    def breaks(*lists: str | None) -> Opinion:
        kinks, jumps = (re.split(r", (?![^()]*\))", text) if text else [] for text in lists)
        if not any(" and " in kink for kink in kinks):
            return loss.breaks(kinks, jumps)
        ends = [kink.removeprefix("a point between ").split(" and ") for kink in kinks]
        return loss.rough_breaks([(texts[0], texts[-1]) for texts in ends], jumps)

    def forms(h: str, reached: str, psi: str) -> Opinion:
        ranges = re.findall(r"(?:^|; )(.*?) for .*? < eta < ([^;]*)", reached)
        branches = ", ".join(f"({score}, eta <= {end})" for score, end in ranges)
        return loss.closed_forms(h, psi, None if "score" in branches else f"Piecewise({branches})")

    def link(name: str, parts: str) -> Opinion:
        pieces = (part.split(" for ") for part in parts.split("; ") if part)
        ends = rf" < {name}(?: < )?"
        return loss.link([(formula, *re.split(ends, where)) for formula, where in pieces])

    yield "φ is defined and nonnegative", loss.valid
    yield "φ is (not )?convex", lambda no: loss.convex(not no)
    yield "φ is (not )?calibrated", lambda no: loss.calibrated(not no)
    yield r"φ\(α\) \+ φ\(−α\) is (not )?constant", lambda no: loss.symmetric(not no)
    yield "probabilities can(not)? be .*", lambda no: loss.recovers_probabilities(not no)
    yield r"(\S+) ≤ H\((.*)\) ≤ (\S+)", lambda a, at, b: loss.h(at, float(a), float(b))
    yield r"(\S+) ≤ ψ\((.*)\) ≤ (\S+)", lambda a, at, b: loss.psi(at, float(a), float(b))
    yield r"an excess φ-risk of at most (\S+) .* at most (\S+)", loss.excess_error
    yield r"ψ\(theta\) ≥ (.*) for 0 ≤ theta ≤ 1", loss.psi_at_least
    yield r"ψ\(theta\) < (.*) at theta = (.*)", loss.psi_below
    yield r"ΔR ≤ (?:(.*) · )?ΔR_φ(?:\^(.*))?", lambda c, p: loss.risk_bound(c or "1", f"1/{p or 1}")
    yield "H = (.*?) for 1/2 < eta < 1, reached by (.*); ψ = (.*) for 0 < theta < 1", forms
    yield r"an optimal score (\w+) has η = (.*)", link
    yield "φ has (?:no kinks|kinks at (.*)) and (?:no jumps|jumps at (.*))", breaks
    yield (
        "φ(′?) has no Lipschitz constant",
        lambda p: loss.least_constant(1 + len(p), math.inf, math.inf),
    )
    yield "the least Lipschitz constant of φ(′?) is (.*)", constant_is
    yield "the least Lipschitz constant of φ(′?) lies between (.*) and (.*)", constant_is


def of_multiclass(sentence: str, body: Any) -> Opinion | None:
    """None for a sentence on admissibility, which the oracle has no way to judge."""
    match = re.fullmatch(r"for (.*) with (\d+) classes(.*): (.*) is (not )?calibrated", sentence)
    if match is None:
        return None
    loss, classes, centred, subject, no = match.groups()
    if int(classes) > MOST_CLASSES:
        return Opinion.UNSURE
    findings, argmax = multiclass.examine(body), subject == "argmax f"
    answer = findings.argmax if argmax else findings.calibrated
    witness = answer.witness.to_json() if answer and answer.witness else None
    oracle = MulticlassOracle(loss, int(classes), bool(centred))
    return multiclass_opinion(oracle, witness, argmax, not no)
