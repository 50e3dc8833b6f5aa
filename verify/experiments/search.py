"""The search that every claim gets, from its own statement, and the evidence that it gives."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module

from verify.claims.model import Claim, Evidence
from verify.claims.sources import describe
from verify.experiments.cases import Case, Question
from verify.experiments.generation import Effort, Tally, conclude, generate_cases
from verify.experiments.truth import (
    CERTAIN,
    SAMPLED,
    UNKNOWN,
    Exhausted,
    Undecided,
    Unsupported,
    meter,
    metered,
)
from verify.experiments.values import as_text
from verify.search.tactics.proof import Finished
from verify.trusted.errors import InputError
from verify.trusted.kernel.terms import Term

THOROUGH = Effort(cases=300, steps=300_000, aim=True, solve=True)  # for a claim with no proof
_RESULT = Effort(cases=20, steps=5_000, patience=40, together=10)
_LEMMA = Effort(cases=4, steps=800, shrink=False)
_PART = Effort(cases=2, steps=400, shrink=False)  # for each part of a conjunction
_MOST_LEADS = 3  # that are put to the kernel


@dataclass(frozen=True)
class Searched:
    evidence: tuple[Evidence, ...] = ()
    refutation: Finished | None = None


def examine(claim: Claim, seed: int, *, thorough: bool = False) -> Searched:
    """Run a claim on its examples and on generated cases, thoroughly if it has no proof."""
    if claim.parts:
        return Searched((_from_parts(claim, seed),))
    unproved = thorough or (claim.proof is None and claim.role not in ("foundation", "axiom"))
    effort = THOROUGH if unproved else _LEMMA if claim.role == "lemma" else _RESULT
    if claim.expected == "refuted" and not unproved:
        return Searched(tuple(_independent_counterexample(claim, seed)))
    examples: list[Evidence] = []
    try:
        tally = _search(claim, seed, effort, examples)
    except Unsupported as reason:
        return Searched((Evidence("search", f"It cannot be evaluated: {reason}."), *examples))
    suspect = tally.failure or (unproved and tally.leads)
    if suspect and (refutation := _disprove(claim, seed, tally)):
        summary = f"The search found that it fails, after {_count(tally.met)} met the hypotheses."
        return Searched((Evidence("search", summary, tally.met, agrees=False),), refutation)
    if tally.cases and tally.cases[0].values and not (tally.agreed or tally.failure or examples):
        examples.append(Evidence("example", f"The hypotheses hold at {tally.cases[0]}.", cases=1))
    return Searched((_evidence(claim, tally, unproved), *examples))


def counterexample(claim: Claim, seed: int = 0, effort: Effort = THOROUGH) -> Case | None:
    """A case in which the hypotheses hold and the conclusion fails, both for certain."""
    for part in claim.parts:
        if found := counterexample(part, seed, effort):
            return found
    try:
        return None if claim.parts else _search(claim, seed, effort, []).failure
    except Unsupported:
        return None


def generated(claim: Claim, seed: int, count: int) -> list[Case]:
    """Up to `count` cases that meet a claim's hypotheses, for an experiment of another kind."""
    return _search(claim, seed, Effort(count, THOROUGH.steps, shrink=False), []).cases


def _search(claim: Claim, seed: int, effort: Effort, examples: list[Evidence]) -> Tally:
    import_module("theorems.experiments.meanings")
    tally = Tally()
    with metered(THOROUGH.steps):
        try:
            question = Question(claim.statement, aim=effort.aim)
            examples += _examples(claim, question, tally, effort)
            if not tally.failure:
                generate_cases(question, tally, effort, f"{seed} {claim.id}")
            if not tally.failure and (effort.solve or not tally.met):
                _add_solved_cases(question, tally, effort)
        except Unsupported:
            raise
        except RecursionError:
            raise Unsupported("it is nested too deeply") from None
        except Exception as error:  # such as a meaning that is given a value of another kind
            raise Unsupported(f"the evaluator stopped at {describe(error)}") from error
    return tally


def _add_solved_cases(question: Question, tally: Tally, effort: Effort) -> None:
    meter.limit = meter.steps + effort.steps
    for failing in (True, False):
        if effort.solve if failing else not tally.met:
            with suppress(Exhausted, Undecided):
                if case := question.solved_case(failing=failing):
                    tally.add(case, conclude(question, case, effort.steps, tally))


def _examples(claim: Claim, question: Question, tally: Tally, effort: Effort) -> Iterator[Evidence]:
    for given in claim.examples:
        shown = "; ".join(f"{name} = {as_text(value)}" for name, value in given.items())
        try:
            case = question.example(given)
        except (Undecided, Exhausted):
            case = Case({}, UNKNOWN)
        except InputError as error:
            yield Evidence("example", str(error), agrees=False)
            continue
        tally.add(case, conclude(question, case, 4 * effort.steps, tally))
        if case.met > 0:
            yield Evidence("example", f"The hypotheses hold at {shown}.", cases=1)
        elif case.met == -CERTAIN and len(given) == len(question.variables):
            yield Evidence("example", f"The hypotheses fail at {shown}.", agrees=False)
        else:
            yield Evidence("example", f"The hypotheses could not be confirmed at {shown}.")


def _disprove(claim: Claim, seed: int, tally: Tally) -> Finished | None:
    from verify.experiments.disproof import disprove

    leads = [case for _, case in sorted(tally.leads, key=lambda lead: -lead[0])]
    for case in [tally.failure] if tally.failure else leads[:_MOST_LEADS]:
        if finished := disprove(claim, case):
            return finished
    if not tally.failure or not all(map(_may_have_term, claim.variables)):
        return None
    # The kernel may yet follow a plainer case than the first that failed.
    for attempt in range(_MOST_LEADS):
        plain = _search(claim, seed + attempt, replace(THOROUGH, plain=True), []).failure
        if plain is None:
            break
        if finished := disprove(claim, plain):
            return finished
    return None


def _may_have_term(var: Term) -> bool:
    """Sets and functions of functions are generated as tables, which have no terms."""
    return not any(part.parts for part in var.sort.parts)


def _count(number: int, noun: str = "case") -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _evidence(claim: Claim, tally: Tally, unproved: bool) -> Evidence:
    def at(case: Case) -> str:
        return f" at {case}" if case.values else ""

    if tally.failure:
        summary = f"In exact arithmetic it fails{at(tally.failure)}."
        return Evidence("search", summary, tally.met, agrees=False)
    if unproved and (leads := [case for grade, case in tally.leads if grade == SAMPLED]):
        summary = f"It seems to fail{at(leads[0])}, by samples or estimates that prove nothing."
        return Evidence("search", summary, tally.met, agrees=False)
    if tally.agreed:
        return Evidence("search", _agreement(tally), tally.met)
    if tally.obstacle:
        return Evidence("search", f"It cannot be evaluated: {tally.obstacle}.")
    if tally.met:
        return Evidence(
            "search",
            f"It cannot be evaluated: in the {_count(tally.met)} that met the hypotheses, the"
            " conclusion needs a witness or a value that the search could not compute.",
        )
    if tally.unclear:
        return Evidence("search", "It cannot be evaluated: no case settled its hypotheses.")
    summary = f"None of {_count(tally.tried)} met the hypotheses."
    if claim.role == "lemma":
        return Evidence("search", summary)
    advice = " If some values do, add them to the claim's `examples`."
    return Evidence("search", summary + advice, 0, agrees=False)


def _agreement(tally: Tally) -> str:
    ways = [
        (tally.exact, "held exactly"),
        (tally.agreed - tally.exact, "held on samples or within rounding"),
        (tally.met - tally.agreed, "could not be decided"),
    ]
    counts = ", ".join(f"{number} {words}" for number, words in ways if number)
    return f"{_count(tally.met)} met the hypotheses, of {tally.tried} tried: {counts}."


def _leaves(claim: Claim) -> list[Claim]:
    return [leaf for part in claim.parts for leaf in _leaves(part)] if claim.parts else [claim]


def _from_parts(claim: Claim, seed: int) -> Evidence:
    """A few cases of each part. The parts have their own, longer searches."""
    parts, tallies = _leaves(claim), []
    for part in parts:
        try:
            tallies.append(tally := _search(part, seed, _PART, []))
        except Unsupported:
            continue
        if tally.failure:
            summary = f"In exact arithmetic its part {part.id} fails at {tally.failure}."
            return Evidence("search", summary, tally.met, agrees=False)
    agreed = [tally.agreed for tally in tallies if tally.agreed]
    if not agreed:
        return Evidence("search", "It is evaluated part by part: see each.")
    return Evidence(
        "search",
        f"It held in {_count(sum(agreed))} that met the hypotheses, drawn from {len(agreed)} of its"
        f" {_count(len(parts), 'part')}. Each part has a longer search of its own.",
        sum(agreed),
    )


def _independent_counterexample(claim: Claim, seed: int) -> Iterator[Evidence]:
    try:
        tally = _search(claim, seed, Effort(cases=20, steps=2_000, shrink=False, aim=True), [])
    except Unsupported:
        return
    if tally.failure and tally.failure.values:
        summary = f"A search that knows nothing of the disproof finds it false at {tally.failure}."
        yield Evidence("search", summary, tally.met)
