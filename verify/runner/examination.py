"""Checking one claim, in a worker: its proof, then the experiments on it."""

import time
from contextlib import nullcontext
from dataclasses import dataclass, replace
from importlib import import_module

from verify.claims.declare import Script
from verify.claims.discovery import Library
from verify.claims.model import Claim, Evidence
from verify.claims.results import Finding
from verify.claims.sources import describe, place
from verify.report.figures import house_style
from verify.report.outline import steps, value
from verify.search.tactics import proof as proofs
from verify.search.tactics.steps import dump_theorem
from verify.trusted import solver
from verify.trusted.certificates.acceptance import citations
from verify.trusted.errors import Rejected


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
    typeset: frozenset[str] = frozenset()  # the claims whose whole outline is wanted as LaTeX
    certificates: bool = False
    # Run a proof even when something that it needs has failed, for its author's sake.
    keep_going: bool = False
    fresh: bool = False  # neither read the cache nor write to it

    def searches(self, claim: Claim) -> bool:
        wanted = self.experiments is None or claim.id in self.experiments
        return wanted or (claim.proof is None and claim.expected != "cited")


def prepare(settings: Settings) -> None:
    """Import what the first claim would, on a worker's own time."""
    import_module("z3")
    if settings.experiments != frozenset():
        import_module("verify.experiments.search")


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
        if settings.searches(claim):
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
    try:
        cites = citations(theorem, ~claim.statement if refute else claim.statement, library.stated)
    except Rejected as fault:
        return Finding("unknown", f"{place(*claim.location)}: {fault}")
    values = tuple(value(*pair) for pair in finished.counterexample.items())
    typeset = claim.id in settings.typeset
    outline = steps(finished.outline, claim, typeset) if settings.outlines else ()
    notes = "".join(f" {note}" for note in finished.notes)
    if refute:
        at = ", ".join(f"{item.name} = {item.text}" for item in values)
        evidence = Evidence("counterexample", f"The kernel refuted it{at and ' at '}{at}.{notes}")
    else:
        evidence = Evidence("proof", f"The kernel accepted a proof.{notes}")
    return Finding(
        "refuted" if refute else "proved",
        cites=tuple(cites),
        evidence=(evidence,),
        outline=outline,
        counterexample=values,
        proof=dump_theorem(theorem) if settings.certificates else None,
    )


def _experiment(library: Library, settings: Settings, claim: Claim, finding: Finding) -> Finding:
    found: list[Evidence] = []
    refutation = None
    if claim.expected != "cited" or library.is_axiom(claim.id):
        from verify.experiments import search

        unproved = finding.outcome == "unknown" and not library.is_axiom(claim.id)
        searched = search.examine(claim, settings.seed, thorough=unproved)
        found, refutation = list(searched.evidence), searched.refutation
    for experiment in library.experiments(claim.id):
        with house_style():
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
