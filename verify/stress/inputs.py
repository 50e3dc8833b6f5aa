"""Random losses and inequalities: every answer beside the oracle's opinion of it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from random import Random
from typing import Any, TypeAlias

from verify.analysis.inequalities import prove
from verify.analysis.losses.api import analyze_loss
from verify.analysis.multiclass.api import analyze_multiclass
from verify.stress import generators
from verify.stress.oracle import Opinion, inequalities
from verify.stress.oracle.losses import LossOracle
from verify.stress.oracle.multiclass import MulticlassOracle
from verify.stress.trials import FALSE, Trial
from verify.trusted.errors import InputError

KINDS = ("loss", "inequality", "multiclass")
_SHARES = {"loss": 4, "inequality": 5, "multiclass": 1}
_SECONDS = 20.0
_EXCESS = "1/100"

# What was answered, and the opinion of it. None is an answer left undecided. The first is the
# verdict that sets the exit code.
Answers: TypeAlias = Iterator[tuple[str, Opinion | None]]


class Inputs:
    def __init__(self, seed: int, kinds: tuple[str, ...]) -> None:
        self._seed, self._kinds = seed, kinds

    def numbers(self, skip: int, count: int) -> range:
        return range(skip, skip + count)

    def _draw(self, number: int) -> tuple[Trial, Callable[[], Answers]]:
        random = Random(f"{self._seed} {number}")
        kind = random.choices(self._kinds, [_SHARES[kind] for kind in self._kinds])[0]
        if kind == "inequality":
            statement, conditions = generators.inequality(random)
            subject = " where ".join([statement, *conditions])
            return Trial(kind, subject), partial(inequality_answers, statement, conditions)
        if kind == "loss":
            loss = generators.loss(random)
            eta, theta = generators.probability(random), generators.probability(random)
            subject = f"{loss} at eta = {eta}, theta = {theta}"
            return Trial(kind, subject), partial(loss_answers, loss, eta, theta)
        formula, classes, centred = generators.surrogate(random)
        subject = f"{formula} with {classes} classes{', summing to zero' * centred}"
        return Trial(kind, subject), partial(multiclass_answers, formula, classes, centred)

    def plan(self, number: int) -> Trial:
        return self._draw(number)[0]

    def run(self, number: int) -> Trial:
        trial, answers = self._draw(number)
        return judged(trial, answers())


def judged(trial: Trial, given: Iterable[tuple[str, Opinion | None]]) -> Trial:
    answers = list(given)
    counts = Counter(str(opinion or "undecided") for _, opinion in answers)
    if false := [answer for answer, opinion in answers if opinion == Opinion.DISAGREES]:
        return replace(trial, outcome=FALSE, detail="; ".join(false), answers=counts)
    open_ones = (f"{a}: {o or 'undecided'}" for a, o in answers if o != Opinion.AGREES)
    verdict, opinion = answers[0]
    outcome = "undecided" if opinion is None else verdict.partition(":")[0]
    return replace(trial, outcome=outcome, detail="; ".join(open_ones), answers=counts)


def inequality_answers(statement: str, conditions: list[str]) -> Answers:
    formula = inequalities.implication(statement, conditions)
    try:
        result = prove(statement, conditions, timeout=_SECONDS).to_json()
    except InputError as error:
        yield _refusal(formula, error)
        return
    if result["verdict"] == "proved":
        opinion, reason = inequalities.judge_proof(formula)
        yield f"proved: {reason}", opinion
    elif result["verdict"] == "refuted":
        yield (
            f"refuted: {result['witness']}",
            inequalities.judge_witness(formula, result["witness"]),
        )
    else:
        yield "verdict", None


def _refusal(formula: str, error: InputError) -> tuple[str, Opinion]:
    """Generated input is well formed, so a refusal must name a point where it is at fault."""
    place = re.search(
        r"is (undefined|negative)(?: at (.*?))?(: add|, where| everywhere|$)", str(error)
    )
    if place is None:
        return f"refused: {error}", Opinion.DISAGREES
    point = point_of(place[2] or "")
    opinion = inequalities.judge_witness(formula, point, undefined=place[1] == "undefined")
    return f"refused: {error}", opinion


def point_of(text: str) -> dict[str, str]:
    """The values in `x = 1/2, y = sqrt(2)`."""
    return dict(re.findall(r"(\w+) = (.*?)(?:, (?=\w+ = )|$)", text))


def _verdict(
    name: str, holds: bool | None, judge: Callable[[bool], Opinion]
) -> tuple[str, Opinion | None]:
    return (name, None) if holds is None else (name if holds else f"not {name}", judge(holds))


def loss_answers(loss: str, eta: str, theta: str) -> Answers:
    try:
        analysis = analyze_loss(loss, eta=eta, theta=theta, excess_risk=_EXCESS, timeout=_SECONDS)
    except InputError as error:
        yield _refusal(f"{loss} >= 0", error)
        return
    said, oracle = analysis.to_json(), LossOracle(loss)
    failure = said["witness"] and said["witness"]["eta"]
    yield _verdict("calibrated", said["calibrated"], partial(oracle.calibrated, eta=failure))
    yield _verdict("valid", said["valid"], lambda _: oracle.valid())
    for name in ("convex", "symmetric", "recovers_probabilities"):
        yield _verdict(name, said[name], getattr(oracle, name))
    for name, point, judge in (("H", eta, oracle.h), ("psi", theta, oracle.psi)):
        ends = said[name][point]
        yield (f"{name}({point}) in {ends}", judge(point, *ends)) if ends else (name, None)
    if (error_bound := said["excess_error"][_EXCESS]) is not None:
        yield f"excess {error_bound}", oracle.excess_error(_EXCESS, str(Fraction(error_bound)))
    for order, least in enumerate((analysis.lipschitz, analysis.smoothness), 1):
        name = f"Lipschitz constant of order {order}"
        yield (
            (f"{name} {least}", oracle.least_constant(order, *least.enclosure))
            if least
            else (name, None)
        )
    if said["kinks"] is not None:
        yield "breaks", oracle.breaks(said["kinks"], said["jumps"])
    elif spans := said["kink_enclosures"]:
        yield "breaks", oracle.rough_breaks([list(map(repr, s)) for s in spans], said["jumps"])
    else:
        yield "breaks", None
    # These need not exist, so their absence is no open question.
    if forms := said["closed_forms"]:
        yield f"{forms}", oracle.closed_forms(forms["H"], forms["psi"], forms["minimiser"])
    if bound := said["risk_bound"]:
        yield f"risk bound {bound}", oracle.risk_bound(bound["c"], bound["s"])
    if said["link"]:
        yield f"link {said['link']}", oracle.link([(said["link"], "0", "")])


def multiclass_answers(formula: str, classes: int, sum_to_zero: bool) -> Answers:
    analysis = analyze_multiclass(formula, classes, sum_to_zero=sum_to_zero, timeout=_SECONDS)
    said, oracle = analysis.to_json(), MulticlassOracle(formula, classes, sum_to_zero)
    for prefix in ("", "argmax_"):
        judge = partial(multiclass_opinion, oracle, said[f"{prefix}witness"], bool(prefix))
        yield _verdict(f"{prefix}calibrated", said[f"{prefix}calibrated"], judge)


def multiclass_opinion(
    oracle: MulticlassOracle, witness: Any, argmax: bool, holds: bool
) -> Opinion:
    if holds or witness is None:
        return oracle.calibrated(holds, argmax=argmax)
    if not argmax and len(witness["probabilities"]) < 2:
        return Opinion.DISAGREES
    return oracle.witness(witness["probabilities"], witness["scores"], witness["risk"])
