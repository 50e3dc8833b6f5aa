"""The certificate of one claim: its Theorem's steps, to be run again by the kernel's rules."""

from dataclasses import dataclass

from verify.trusted.certificates.statements import BuiltIn, Printed, printed
from verify.trusted.errors import Rejected
from verify.trusted.kernel.rules import RULES
from verify.trusted.kernel.steps import fingerprint, load_theorem
from verify.trusted.losses.bridge import analysis, open_citations
from verify.trusted.schema import call

Citation = tuple[str, str]
"""A name, and the fingerprint of what it is said to state."""
# Format 1 was released with the loss checker as a rule.
_RULES = {**RULES, "analysis": analysis}


@dataclass(frozen=True)
class Replayed:
    """What the steps of one certificate prove, provided that its citations are true."""

    id: str
    refuted: bool
    statement: Printed
    fingerprint: str  # of what was proved: for a refutation, the negated statement
    subject: tuple[str, bool]  # that of the statement without its negations, and its truth
    citations: tuple[Citation, ...]
    unproved: dict[Citation, Printed]  # The certificate itself says that no other will back these.


def replay(body: object, built_in: BuiltIn) -> Replayed:
    """Run every step again, and read off what the resulting Theorem says and needs."""
    return call(_replay, body, built_in)


def _replay(
    built_in: BuiltIn, id: str, refuted: bool, unproved: tuple[str, ...], proof: object
) -> Replayed:
    theorem = load_theorem(proof, _RULES)
    formula = core = theorem.formula
    if theorem.assumptions:
        raise Rejected(f"its proof still assumes {min(map(str, theorem.assumptions))}")
    if formula.free:
        raise Rejected(f"its conclusion is not a closed statement: {formula}")
    if refuted and formula.op != "not":
        raise Rejected(f"its proof refutes nothing: {formula}")
    truth = True
    while core.op == "not":
        core, truth = core.args[0], not truth
    cited = {(name, fingerprint(term)): term for name, term in open_citations(theorem)}
    return Replayed(
        id,
        refuted,
        printed(formula.args[0] if refuted else formula, built_in),
        fingerprint(formula),
        (fingerprint(core), truth),
        tuple(cited),
        {key: printed(term, built_in) for key, term in cited.items() if key[0] in unproved},
    )
