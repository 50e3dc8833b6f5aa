"""Ways to state a claim. Free variables of a statement are universally quantified."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from verify.claims.model import Claim, Role, Verdict
from verify.search.tactics.language import all_of, forall, listed
from verify.search.tactics.proof import Proof, caller
from verify.trusted.errors import InputError
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.terms import BOOL, Term, as_term, constant

Script = Callable[[Proof], None]
Given = Term | Sequence[Term]


def state(id: str, given: Given, then: Term, description: str, **fields: Any) -> Claim:
    hypotheses, conclusion = tuple(map(as_term, listed(given))), as_term(then)
    for formula in (*hypotheses, conclusion):
        if formula.sort != BOOL:
            raise InputError(f"claim {id}: {formula} is not a formula")
    mentioned = subterms(all_of(*hypotheses, conclusion))
    variables = tuple(term for term in mentioned if term.op == "variable")
    if len({var.name for var in variables}) < len(variables):
        raise InputError(f"claim {id}: two variables of different sorts share a name")
    statement = forall(variables, conclusion, where=hypotheses)
    description = inspect.cleandoc(description)
    return Claim(id, statement, variables, hypotheses, conclusion, description, caller(), **fields)


def _with_proof(id: str, given: Given, then: Term, **fields: Any) -> Callable[[Script], Claim]:
    stated = state(id, given, then, "", **fields)

    def decorate(script: Script) -> Claim:
        stated.proof, stated.description = script, inspect.getdoc(script) or ""
        return stated

    return decorate


def claim(
    id: str, *, given: Given = (), then: Term, source: str = "", expected: Verdict = "proved"
) -> Callable[[Script], Claim]:
    """Decorate a proof of `then` from `given`. Its docstring says the claim in words."""
    return _with_proof(id, given, then, source=source, expected=expected)


def lemma(id: str, *, given: Given = (), then: Term) -> Callable[[Script], Claim]:
    """A claim that serves other proofs, and that the reports keep in the background."""
    return _with_proof(id, given, then, role="lemma")


def refutation(
    id: str,
    *,
    given: Given = (),
    then: Term,
    source: str = "",
    corrected_by: Sequence[Claim] = (),
    needed_by: tuple[Claim, str] | None = None,
) -> Callable[[Script], Claim]:
    """Decorate a disproof, which begins with `proof.counterexample(...)`."""
    links = {"corrected_by": tuple(corrected_by), "needed_by": needed_by}
    return _with_proof(id, given, then, source=source, expected="refuted", **links)


def conjecture(
    id: str, description: str = "", *, given: Given = (), then: Term, source: str = ""
) -> Claim:
    """A claim with no proof yet. It is searched for a counterexample."""
    return state(id, given, then, description, source=source, expected="tested")


def together(id: str, description: str, parts: Sequence[Claim], *, source: str = "") -> Claim:
    """The conjunction of several claims. Lemmas among them are shown as its parts."""
    for part in parts:
        if part.role == "lemma":
            part.role = "part"
    whole = all_of(*(part.statement for part in parts))
    stated = state(id, (), whole, description, source=source, parts=tuple(parts))
    stated.proof = lambda proof: proof.gather(parts)
    return stated


def cited(id: str, description: str, *, source: str, consequences: Sequence[Claim] = ()) -> Claim:
    """A result taken from the literature, stated in words only."""
    words = constant(" ".join(description.split()), BOOL)
    links = tuple(consequences)
    return state(id, (), words, description, source=source, expected="cited", consequences=links)


def _unproved(role: Role, id: str, description: str, given: Given, then: Term) -> Claim:
    return state(id, given, then, description, role=role, expected="cited")


def foundation(id: str, description: str, *, given: Given = (), then: Term) -> Claim:
    """A textbook fact that the built-in theory starts from."""
    return _unproved("foundation", id, description, given, then)


def axiom(id: str, description: str = "", *, given: Given = (), then: Term) -> Claim:
    """A statement taken without proof. Whatever uses it is only `conditional`."""
    return _unproved("axiom", id, description, given, then)
