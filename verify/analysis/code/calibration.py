"""Is the argmax, or the sign, of a traced loss calibrated, however ties are broken?

A loss that treats its labels alike goes to the analysers of `loss` or of `multiclass`. Any other is
first tried on two labels at a time. What is still open is decided as a `Problem`.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from verify.read.code.folding import symmetric_loss
from verify.read.code.numbers import evaluate
from verify.read.code.simplifying import simplified
from verify.read.code.source import Refusal
from verify.read.code.tracing import TracedLoss
from verify.search.answer import Answer
from verify.search.reals import find_proof
from verify.search.workspace import Workspace
from verify.trusted.certificates.store import Certificate
from verify.trusted.errors import InputError
from verify.trusted.expr import Expr, apply, lift, var

MARGIN = var("z")
_EFFORT = 500
_SHARE = 1 / 3


@dataclass(frozen=True)
class Failure:
    """Under these probabilities the rule may predict a label that is not the likeliest.

    The scores are optimal, or else beat all that predict rightly. Scores that mention n or t do so
    in the limit, as n grows or t tends to 0+.
    """

    probabilities: tuple[Expr, ...]
    scores: tuple[Expr, ...]
    predicted: int

    @property
    def likeliest(self) -> int:
        return max(
            range(len(self.probabilities)), key=lambda k: evaluate(self.probabilities[k], {})
        )


@dataclass(frozen=True)
class RuleVerdict:
    answer: Answer
    failure: Failure | None = None
    certificate: Certificate | None = None
    """That of a checker other than the kernel."""


_Method = Callable[[Expr, int, Workspace], RuleVerdict | None]


def fold(traced: TracedLoss) -> Expr | None:
    """A margin loss in z, or a formula in f[y] and f[j], if the labels are treated alike."""
    if not traced.has_one_score:
        return symmetric_loss(traced.losses, traced.problem.scores)
    (name,) = traced.problem.scores
    sides = zip(traced.losses, (-MARGIN, MARGIN), strict=True)
    mirrored, own = (simplified(loss.substitute({name: score})) for loss, score in sides)
    alike = all(abs(evaluate(own - mirrored, {MARGIN.name: z})) < 1e-60 for z in (-1.5, 0.25))
    proved = own == mirrored or (alike and find_proof(apply("eq", own, mirrored), (), _EFFORT))
    return own if proved else None


def decide_rule(traced: TracedLoss, folded: Expr | None, workspace: Workspace) -> RuleVerdict:
    methods = [_as_margin_loss] if traced.has_one_score else [_as_multiclass_loss, _by_family]
    if folded is not None:
        for method in methods:
            if verdict := _folded(method, folded, len(traced.losses), workspace):
                return verdict
    else:
        from verify.search.targets.two_labels import refute_on_two_labels

        if found := workspace.attempt(lambda: refute_on_two_labels(traced.problem), _SHARE):
            answer, witness = found
            return RuleVerdict(answer, _wrong_leader(witness.distributions, witness.scores))
    return _as_problem(traced, workspace)


def _folded(method: _Method, loss: Expr, classes: int, workspace: Workspace) -> RuleVerdict | None:
    """These analysers refuse a loss that is negative somewhere. A constant changes no regret."""
    for constant in (0, 1, 1000):
        with suppress(InputError):
            share = Workspace(min(workspace.timeout * _SHARE, workspace.remaining))
            verdict = method(loss + constant if constant else loss, classes, share)
            if verdict is None or not constant:
                return verdict
            reason = f"with {constant} added to the loss, {verdict.answer.reason}"
            return replace(verdict, answer=replace(verdict.answer, reason=reason))
    return None


def _as_margin_loss(loss: Expr, _: int, workspace: Workspace) -> RuleVerdict | None:
    from verify.search.losses.session import LossSearch

    search = LossSearch(loss, workspace)
    search.decide_calibration()
    if (fact := search.fact("calibrated")) is None:
        return None
    failure = None
    if (found := search.known("failure")) is not None:
        score = -var("n") if found.score is None else found.score
        near = score if found.score is None else simplified(score + found.side * var("t"))
        failure = Failure((simplified(1 - found.eta), found.eta), (near,), 0)
    answer = Answer(fact.value, fact.reason, fact.theorems, "loss checker")
    body = search.certificate()
    return RuleVerdict(answer, failure, Certificate("loss", str(loss), body) if body else None)


def _as_multiclass_loss(loss: Expr, classes: int, workspace: Workspace) -> RuleVerdict | None:
    from verify.search.multiclass.session import MulticlassSearch
    from verify.trusted.multiclass.surrogate import Surrogate

    surrogate = Surrogate(loss, classes, False)
    findings = MulticlassSearch(surrogate, workspace).findings
    if findings is None or (argmax := findings.argmax) is None:
        return None
    shown = argmax if argmax.witness or findings.calibrated is None else findings.calibrated
    witness = shown.witness
    failure = _wrong_leader(witness.distributions, witness.scores) if witness else None
    if not (argmax.holds or failure):
        return None
    reason = argmax.reason if argmax.holds else shown.reason
    theorems = tuple(dict.fromkeys((*shown.theorems, *argmax.theorems)))
    certificate = Certificate("multiclass", str(surrogate), findings.certificate())
    return RuleVerdict(
        Answer(argmax.holds, reason, theorems, "multiclass checker"), failure, certificate
    )


def _by_family(loss: Expr, classes: int, workspace: Workspace) -> RuleVerdict | None:
    from verify.analysis.multiclass.families import analyse_family, read_family

    regions = analyse_family(read_family(loss, classes), workspace).argmax_regions
    return RuleVerdict(regions.holds.answer) if regions.verdict else None


def _wrong_leader(
    distributions: Sequence[Sequence[Expr | Fraction]], scores: Sequence[Expr]
) -> Failure | None:
    """Of scores that are optimal for all the distributions: one where a top score is wrong."""
    values = [evaluate(score, {"n": 1e20, "t": 1e-20}) for score in scores]
    values = values if values[1:] else [-values[0], values[0]]
    leaders = [k for k, value in enumerate(values) if max(values) - value < 1e-50]
    for p in (tuple(map(lift, row)) for row in distributions):
        shares = [evaluate(share, {}) for share in p]
        for k in leaders:
            if max(shares) - shares[k] > 1e-70:
                return Failure(p, tuple(scores), k)
    return None


def _as_problem(traced: TracedLoss, workspace: Workspace) -> RuleVerdict:
    from verify.search.targets.methods import decide_problem

    try:
        findings = decide_problem(traced.problem, workspace)
    except InputError as error:
        raise Refusal(str(error), traced.line) from None
    answer, witness = findings.rule_calibrated, findings.rule_witness or findings.witness
    if witness is None:
        return RuleVerdict(answer)
    if witness.decision is not None:
        return RuleVerdict(
            answer, Failure(witness.distributions[0], witness.scores, witness.decision)
        )
    answer = replace(answer, reason=findings.calibrated.reason)
    return RuleVerdict(answer, _wrong_leader(witness.distributions, witness.scores))
