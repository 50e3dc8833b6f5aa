"""Checking one claim, in a worker: its proof, then the experiments on it."""

import time
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace

from verify.claims.declare import Script
from verify.claims.discovery import Library
from verify.claims.model import Claim, Evidence
from verify.claims.results import Finding
from verify.claims.sources import describe, place
from verify.errors import Rejected
from verify.kernel import solver
from verify.kernel.replay import dump_theorem
from verify.kernel.rules import Theorem
from verify.report.outline import step, value
from verify.tactics import proof as proofs


@dataclass(frozen=True)
class Settings:
    """How much to do for each claim."""

    seed: int = 0
    jobs: int = 1
    timeout: float = 120.0
    # The claims that get their experiments; None for all. One with no proof is always searched.
    experiments: frozenset[str] | None = None
    cvc5: bool = False
    outlines: bool = False
    certificates: bool = False
    # Run a proof even when something that it needs has failed, for its author's sake.
    keep_going: bool = False


def examine(library: Library, settings: Settings, name: str) -> Finding:
    """All that can be found about one claim alone. Whatever it raises becomes its cause."""
    started = time.process_time()
    claim = library.claims[name]
    finding = Finding("cited" if claim.expected == "cited" else "unknown")
    try:
        if claim.proof is not None:
            refute = claim.expected == "refuted"
            finding = _prove(library, settings, claim, claim.proof, refute)
            if finding.outcome == "unknown" and claim.opposite is not None:
                reverse = _prove(library, settings, claim, claim.opposite, not refute)
                if reverse.outcome != "unknown":
                    finding = replace(reverse, cause=reverse.evidence[0].summary)
        wanted = settings.experiments is None or name in settings.experiments
        if wanted or (claim.proof is None and claim.expected != "cited"):
            finding = _experiment(library, settings, claim, finding)
    except BaseException as error:
        crash = f"crashed at {describe(error)}"
        cause = f"{finding.cause}\nthen its experiments {crash}" if finding.cause else crash
        finding = replace(finding, outcome="unknown", cause=cause)
    return replace(finding, seconds=time.process_time() - started)


def _prove(
    library: Library, settings: Settings, claim: Claim, script: Script, refute: bool
) -> Finding:
    try:
        with solver.confirmed_by_cvc5() if settings.cvc5 else nullcontext():
            finished = proofs.run(claim.statement, script, refute=refute)
    except proofs.StepFailed as failure:
        return Finding("unknown", str(failure))
    except Rejected as error:
        return Finding("unknown", describe(error))
    return _accept(library, settings, claim, finished, refute)


def _accept(
    library: Library, settings: Settings, claim: Claim, finished: proofs.Finished, refute: bool
) -> Finding:
    """Tactics are not trusted: only the Theorem counts, and only if it says this very thing."""
    theorem = finished.theorem
    if fault := next(_faults(library, claim, theorem, refute), None):
        return Finding("unknown", f"{place(*claim.location)}: {fault}")
    values = tuple(value(*pair) for pair in finished.counterexample.items())
    outline = tuple(map(step, finished.outline)) if settings.outlines else ()
    notes = "".join(f" {note}" for note in finished.notes)
    if refute:
        at = ", ".join(f"{item.name} = {item.text}" for item in values)
        evidence = Evidence("counterexample", f"The kernel refuted it{at and ' at '}{at}.{notes}")
    else:
        evidence = Evidence("proof", f"The kernel accepted a proof.{notes}")
    return Finding(
        "refuted" if refute else "proved",
        cites=tuple(sorted({name for name, _ in theorem.citations})),
        evidence=(evidence,),
        outline=outline,
        counterexample=values,
        proof=dump_theorem(theorem) if settings.certificates else None,
    )


def _faults(library: Library, claim: Claim, theorem: Theorem, refute: bool) -> Iterator[str]:
    if type(theorem) is not Theorem:
        yield "the proof gave no Theorem"
    if theorem.formula != (~claim.statement if refute else claim.statement):
        yield f"the proof shows another statement: {theorem.formula}"
    if theorem.assumptions:
        yield f"the proof still assumes {min(map(str, theorem.assumptions))}"
    for name, statement in sorted(theorem.citations, key=lambda pair: str(pair[0])):
        if name not in library.claims:
            yield f"the proof cites {name}, which no file declares when it is imported"
        elif library.claims[name].statement != statement:
            yield f"the proof cites {name} for what it does not state: {statement}"


def _experiment(library: Library, settings: Settings, claim: Claim, finding: Finding) -> Finding:
    found: list[Evidence] = []
    refutation = None
    if claim.expected != "cited" or library.is_axiom(claim.id):
        from verify.experiments import search

        unproved = finding.outcome == "unknown" and not library.is_axiom(claim.id)
        searched = search.examine(claim, settings.seed, thorough=unproved)
        found, refutation = list(searched.evidence), searched.refutation
    for experiment in claim.experiments:
        given = experiment(settings.seed)
        for item in given if isinstance(given, list | tuple) else [given]:
            if not isinstance(item, Evidence):
                raise TypeError(f"an experiment on {claim.id} returned {item!r}, not Evidence")
            found.append(item)

    if refutation is not None and finding.outcome != "refuted":
        refuted = _accept(library, settings, claim, refutation, refute=True)
        if refuted.outcome == "refuted":
            cause = refuted.evidence[0].summary
            if finding.outcome == "proved":
                return _disagreement(finding, found, cause)
            return replace(refuted, cause=cause, evidence=(*refuted.evidence, *found))
    objections = [item.summary for item in found if not item.agrees]
    objections += [
        "no generated case met the hypotheses"
        for item in found
        if item.kind == "search" and item.cases == 0 and finding.outcome != "refuted"
    ]
    if objections and finding.outcome != "unknown":
        return _disagreement(finding, found, objections[0])
    finding = replace(finding, evidence=(*finding.evidence, *found))
    if claim.proof is not None or claim.expected == "cited":
        return replace(finding, cause="\n".join([finding.cause, *objections[:1]]))
    if not objections and any(item.kind == "search" and item.cases for item in found):
        return replace(finding, outcome="tested")
    reasons = objections or [item.summary for item in found] or ["it could not be evaluated"]
    return replace(finding, cause=f"{place(*claim.location)}: it has no proof; {reasons[0]}")


def _disagreement(finding: Finding, found: list[Evidence], objection: str) -> Finding:
    return replace(
        finding,
        outcome="unknown",
        cause=f"DISAGREEMENT: it would be {finding.outcome}, but an experiment says: {objection}",
        disagreement=True,
        evidence=(*finding.evidence, *found),
    )
