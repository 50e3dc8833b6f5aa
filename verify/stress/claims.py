"""Mutants of the built-in claims: the original proof, run on a changed statement."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from importlib import import_module
from random import Random

from verify.claims.discovery import Library, discover
from verify.claims.model import Claim
from verify.experiments.generation import Effort
from verify.experiments.search import THOROUGH, counterexample
from verify.runner.examination import Settings, examine
from verify.search.tactics.language import all_of, forall
from verify.stress.trials import CRASHED, FALSE, Trial
from verify.trusted.kernel.terms import REAL, Term, as_term

KINDS = ("hypothesis", "relation", "constant")
STILL_PROVED = "proved, no counterexample"
_RELATIONS = {"<": (">",), ">": ("<",), "<=": (">=", "<"), ">=": ("<=", ">"), "=": ("<", ">")}
_NUDGE = Fraction(1, 1000)
_PROOF_ONLY = Settings(experiments=frozenset())
# For a mutant that was not proved, a counterexample only shows that the search can find one.
_BRIEF = Effort(cases=20, steps=5_000, shrink=False, aim=True)


@dataclass(frozen=True)
class Mutation:
    kind: str
    original: Claim
    hypotheses: tuple[Term, ...]
    conclusion: Term
    change: str

    def claim(self) -> Claim:
        # A dropped hypothesis may take a variable with it, which the proof still needs fixed.
        statement = forall(self.original.variables, self.conclusion, where=self.hypotheses)
        mutant = restated(self.original, statement)
        mutant.hypotheses, mutant.conclusion = self.hypotheses, self.conclusion
        return mutant


def restated(claim: Claim, statement: Term) -> Claim:
    """A copy with another statement, which no module declares."""
    mutant = copy.copy(claim)
    mutant.statement, mutant.opposite, mutant.parts = statement, None, ()
    return mutant


def mutations(claim: Claim) -> Iterator[Mutation]:
    given, then = claim.hypotheses, claim.conclusion
    for index, hypothesis in enumerate(given):
        before, after = given[:index], given[index + 1 :]
        parts = hypothesis.args if hypothesis.op == "and" else (hypothesis,)
        for part in parts:
            rest = [other for other in parts if other != part]
            kept = (*before, *([all_of(*rest)] if rest else []), *after)
            yield Mutation("hypothesis", claim, kept, then, f"without {part}")
        for kind, new in _variants(hypothesis):
            yield Mutation(kind, claim, (*before, new, *after), then, f"given {new}")
    for kind, new in _variants(then):
        yield Mutation(kind, claim, given, new, f"then {new}")


def _variants(term: Term) -> Iterator[tuple[str, Term]]:
    """The term with one relation or one number changed, under binders too."""
    if term.op == "number":
        yield from (("constant", as_term(term.value + step)) for step in (_NUDGE, -_NUDGE))
    elif term.op in _RELATIONS and term.args[0].sort == REAL:
        yield from (("relation", Term(op, term.args)) for op in _RELATIONS[term.op])
    for index, argument in enumerate(term.args):
        for kind, new in _variants(argument):
            args = (*term.args[:index], new, *term.args[index + 1 :])
            yield kind, Term(term.op, args, term.data, term.hint)


def provable(library: Library) -> list[Claim]:
    """The claims with a proof of their own. A conjunction is tried through its parts."""
    claims = (library.claims[name] for name in sorted(library.own))
    return [c for c in claims if c.expected == "proved" and c.proof and not c.parts]


class Claims:
    """Every mutant once, in a seeded order: those of results and their parts, then of lemmas."""

    def __init__(self, seed: int, kinds: tuple[str, ...], library: Library | None = None) -> None:
        self._seed, self._kinds, self._library = seed, kinds, library or discover()
        import_module("theorems.experiments.meanings")  # once, and not again in every worker
        every = (m for claim in provable(self._library) for m in mutations(claim))
        self._mutations = [mutation for mutation in every if mutation.kind in kinds]
        Random(seed).shuffle(self._mutations)
        self._mutations.sort(key=lambda mutation: mutation.original.role == "lemma")

    def __reduce__(self) -> tuple[object, ...]:
        return Claims, (self._seed, self._kinds, self._library)

    def numbers(self, skip: int, count: int) -> range:
        return range(len(self._mutations))[skip : skip + count]

    def plan(self, number: int) -> Trial:
        mutation = self._mutations[number]
        return Trial(mutation.kind, f"{mutation.original.id} {mutation.change}")

    def run(self, number: int) -> Trial:
        trial, mutant = self.plan(number), self._mutations[number].claim()
        library = replace(self._library, claims={**self._library.claims, mutant.id: mutant})
        finding = examine(library, _PROOF_ONLY, mutant.id)
        if finding.cause.startswith("crashed"):
            return replace(trial, outcome=CRASHED, detail=finding.cause)
        if finding.outcome != "proved":
            refuted = counterexample(mutant, self._seed, _BRIEF)
            return replace(trial, outcome="not proved, refuted" if refuted else "not proved")
        if case := counterexample(mutant, self._seed, THOROUGH):
            return replace(trial, outcome=FALSE, detail=f"it is proved, and false at {case}")
        return replace(trial, outcome=STILL_PROVED)
