"""Mutants of certificates, given straight to the checkers, past the manifest and its digests."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from importlib import import_module
from random import Random
from typing import Any

from verify.analysis.inequalities import prove
from verify.analysis.losses.api import analyze_loss
from verify.analysis.multiclass.api import analyze_multiclass
from verify.claims.discovery import Library, discover
from verify.claims.shipped import shipped
from verify.claims.sources import describe
from verify.experiments import search
from verify.read.symbolic import read_loss, read_term
from verify.runner.examination import Settings, examine
from verify.search.losses.decisions import decide_psi_bound
from verify.search.tactics.steps import certificate
from verify.search.workspace import Workspace
from verify.stress import forgery, generators, statements
from verify.stress.claims import restated
from verify.stress.edits import edited
from verify.stress.oracle import Opinion
from verify.stress.trials import CRASHED, FALSE, Trial
from verify.trusted.certificates import claims
from verify.trusted.errors import InputError, Rejected
from verify.trusted.kernel.steps import fingerprint, load_theorem
from verify.trusted.losses import check as losses
from verify.trusted.multiclass import check as multiclass
from verify.trusted.reals import check as reals

KINDS = ("claim", "inequality", "loss", "multiclass")
REJECTED, SAME, OTHER = "rejected", "replayed, nothing new", "replayed, new and not contradicted"
_BATCH = 20  # mutants of one certificate, which is made once
_SECONDS = 5.0
_CHECKERS = {
    "inequality": (reals, statements.of_inequality),
    "loss": (losses, statements.of_loss),
    "multiclass": (multiclass, statements.of_multiclass),
}
_WITH_CERTIFICATE = Settings(experiments=frozenset(), certificates=True)


class Certificates:
    """The kinds take turns, a batch each. A batch borrows from the one before of its kind."""

    def __init__(self, seed: int, kinds: tuple[str, ...]) -> None:
        self._seed, self._kinds = seed, kinds
        if "claim" in kinds:
            import_module("theorems.experiments.meanings")
            _library()

    def numbers(self, skip: int, count: int) -> range:
        return range(skip, skip + count)

    def plan(self, number: int) -> Trial:
        turn, position = divmod(number // _BATCH, len(self._kinds))
        return Trial(self._kinds[position], f"{self._kinds[position]} certificate {turn}")

    def run(self, number: int) -> Trial:
        kind, turn = self.plan(number).kind, number // _BATCH // len(self._kinds)
        (name, body), (_, donor) = (original(kind, f"{self._seed} {n}") for n in (turn, turn - 1))
        random = Random(f"{self._seed} {number}")
        mutant, edit = edited(body, donor, random)
        if kind in forgery.KINDS and random.random() < 1 / 2:
            mutant, edit = forgery.patched(kind, mutant), f"{edit}, patched"
        return replayed(Trial(kind, f"{name}: {edit}"), body, mutant)


def replayed(trial: Trial, body: Any, mutant: Any) -> Trial:
    """What becomes of a mutant of `body`, a certificate of the trial's kind."""
    try:
        if trial.kind == "claim":
            shown: claims.Replayed | list[str] = claims.replay(mutant, shipped())
        else:
            shown = [result.text for result in _CHECKERS[trial.kind][0].replay(mutant)]
    except (Rejected, InputError):
        return replace(trial, outcome=REJECTED)
    except Exception as error:
        return replace(trial, outcome=CRASHED, detail=describe(error))
    if isinstance(shown, claims.Replayed):
        return _claim(trial, body, mutant, shown)
    if not shown:
        return replace(trial, outcome=REJECTED)
    judge, before = _CHECKERS[trial.kind][1], _sentences(trial.kind, json.dumps(body))
    opinions = {sentence: judge(sentence, mutant) for sentence in shown if sentence not in before}
    counts = Counter(str(opinion or "not judged") for opinion in opinions.values())
    if false := [
        sentence for sentence, opinion in opinions.items() if opinion == Opinion.DISAGREES
    ]:
        return replace(trial, outcome=FALSE, detail="; ".join(false), answers=counts)
    unsure = "; ".join(s for s, opinion in opinions.items() if opinion == Opinion.UNSURE)
    return replace(trial, outcome=OTHER if opinions else SAME, detail=unsure, answers=counts)


@lru_cache(maxsize=1)
def _sentences(kind: str, body: str) -> list[str]:
    return [result.text for result in _CHECKERS[kind][0].replay(json.loads(body))]


def _claim(trial: Trial, body: Any, mutant: Any, shown: claims.Replayed) -> Trial:
    library = _library()
    for name, digest in shown.citations:
        cited = library.claims.get(name)
        if cited is None or fingerprint(cited.statement) != digest:
            return replace(trial, outcome=REJECTED)  # as no certificate in a folder would back it
    claim = library.claims[body["id"]]
    if shown.fingerprint == fingerprint(~claim.statement if body["refuted"] else claim.statement):
        return replace(trial, outcome=SAME)
    formula = load_theorem(mutant["proof"]).formula
    if shown.statement.text == str(claim.statement) and not shown.statement.misleading:
        return replace(trial, outcome=FALSE, detail="another statement is printed as the original")
    other = restated(claim, formula)
    other.examples = []
    if case := search.counterexample(other):
        return replace(trial, outcome=FALSE, detail=f"{formula} is false at {case}")
    return replace(trial, outcome=OTHER, detail=str(formula))


@lru_cache(maxsize=1)
def _library() -> Library:
    return discover()


@lru_cache(maxsize=2 * len(KINDS))
def original(kind: str, seed: str) -> tuple[str, Any]:
    """A random certificate that the toolkit itself made, and what it is about."""
    random = Random(f"{kind} {seed}")
    while True:
        with suppress(InputError):
            name, body = _attempt(kind, random)
            if body is not None:
                return name, json.loads(json.dumps(body))


def _attempt(kind: str, random: Random) -> tuple[str, Any]:
    if kind == "inequality":
        answer = prove(*generators.inequality(random), timeout=_SECONDS)
        # A witness has little to edit, so most are passed over.
        return answer.question, answer.certificate if answer or random.random() < 1 / 4 else None
    if kind == "multiclass":
        text, classes, centred = generators.surrogate(random)
        analysis = analyze_multiclass(text, classes, sum_to_zero=centred, timeout=_SECONDS)
        return text, analysis.certificate
    if kind == "loss":
        text, point = generators.loss(random), generators.probability(random)
        if random.random() < 1 / 4:
            bound = random.choice(("theta/2", "theta**2/2", "theta**2", "theta**3/10"))
            return text, decide_psi_bound(
                read_loss(text), read_term(bound), Workspace(_SECONDS)
            ).certificate
        asked = {"eta": point, "theta": point, "excess_risk": "1/100"}
        return text, analyze_loss(text, timeout=_SECONDS, **asked).certificate  # type: ignore[arg-type]
    library = _library()
    name = random.choice([name for name in sorted(library.own) if library.claims[name].proof])
    finding = examine(library, _WITH_CERTIFICATE, name)
    refuted = finding.outcome == "refuted"
    return name, finding.proof and certificate(name, refuted, finding.proof, []).body
