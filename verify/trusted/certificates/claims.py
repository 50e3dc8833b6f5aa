"""The certificate of one claim: its Theorem's steps, to be run again by the kernel's rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from verify.trusted.certificates import shipped
from verify.trusted.certificates.store import Certificate
from verify.trusted.errors import Rejected
from verify.trusted.kernel.printing import constants, text
from verify.trusted.kernel.steps import fingerprint, load_theorem
from verify.trusted.kernel.terms import Term


@dataclass(frozen=True)
class Citation:
    """A statement that a proof takes on credit, and that is not a shipped foundation."""

    name: str
    fingerprint: str
    text: str
    unproved: bool  # The certificate itself says that no other will back it.


@dataclass(frozen=True)
class Replayed:
    """What the steps of one certificate prove, provided that its citations are true."""

    id: str
    refuted: bool
    text: str
    fingerprint: str  # of what was proved: for a refutation, the negated statement
    foundations: tuple[str, ...]
    citations: tuple[Citation, ...]
    definitions: dict[str, str]  # those of its statement and axioms that are not shipped
    misleading: dict[str, str]  # names that would make a reader misread it, and why


def certificate(name: str, refuted: bool, proof: Any, unproved: Sequence[str]) -> Certificate:
    body = {"id": name, "refuted": refuted, "unproved": list(unproved), "proof": proof}
    return Certificate("claim", name, body)


def replay(body: Any) -> Replayed:
    """Run every step again, and read off what the resulting Theorem says and needs."""
    types = {"id": str, "refuted": bool, "unproved": list, "proof": dict}
    if not isinstance(body, dict) or any(type(body.get(key)) is not types[key] for key in types):
        raise Rejected(f"a claim's certificate needs the fields {', '.join(types)}")
    theorem = load_theorem(body["proof"])
    formula = theorem.formula
    if theorem.assumptions:
        raise Rejected(f"its proof still assumes {min(map(text, theorem.assumptions))}")
    if formula.free:
        raise Rejected(f"its conclusion is not a closed statement: {text(formula)}")
    if body["refuted"] and formula.op != "not":
        raise Rejected(f"its proof refutes nothing: {text(formula)}")
    foundations, citations = [], []
    shown: list[Term] = [formula]
    for name, statement in sorted(theorem.citations, key=lambda pair: str(pair[0])):
        if not isinstance(name, str):
            raise Rejected("it cites something that has no name")
        digest = fingerprint(statement)
        if shipped.table()["foundations"].get(name) == digest:
            foundations.append(name)
        else:
            citations.append(Citation(name, digest, text(statement), name in body["unproved"]))
            shown += [statement] if citations[-1].unproved else []
    own = [c for term in shown for c in constants(term) if not shipped.is_shipped(c)]
    return Replayed(
        body["id"],
        body["refuted"],
        text(formula.args[0] if body["refuted"] else formula),
        fingerprint(formula),
        tuple(foundations),
        tuple(citations),
        {c.data[0]: text(c.data[2]) for c in own if c.data[2] is not None},
        dict(shipped.misleading_names(formula)),
    )
