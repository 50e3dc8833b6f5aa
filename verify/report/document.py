"""A run as the JSON object that `all` and `check` print, and that `claims.json` keeps."""

import json
from collections.abc import Iterable
from functools import cache
from typing import Any

from verify.claims.baseline import SCHEMA
from verify.claims.model import Claim, Evidence
from verify.claims.results import Result, Results
from verify.trusted.kernel.printing import constants, subterms
from verify.trusted.kernel.terms import Term


def document(results: Results) -> dict[str, Any]:
    """Nothing in it depends on the clock, the machine or the number of workers."""
    return {
        "schema": SCHEMA,
        "claims": [entry(result, results) for result in results.values() if not result.is_axiom],
        "axioms": {
            name: entry(result, results) for name, result in results.items() if result.is_axiom
        },
        "definitions": _definitions(result.claim for result in results.values()),
    }


def encode(fields: dict[str, Any]) -> str:
    """One line for each field of a claim, which keeps both the file and its diffs short."""
    return _lines(fields, 3) + "\n"


def _lines(value: Any, depth: int) -> str:
    if depth and value and isinstance(value, dict):
        items = (f"{_lines(key, 0)}: {_lines(item, depth - 1)}" for key, item in value.items())
        return "{\n" + ",\n".join(items) + "\n}"
    if depth and value and isinstance(value, list):
        return "[" + ", ".join(_lines(item, depth - 1) for item in value) + "]"
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def declaration(claim: Claim) -> dict[str, Any]:
    """What is known of a claim before it is checked."""
    return {
        "id": claim.id,
        "statement": _statement(claim),
        "expected": claim.expected,
        "role": claim.role,
        "description": claim.description,
        "source": claim.source,
    }


@cache
def identity(claim: Claim) -> dict[str, Any]:
    """What tells whether a claim still means the same."""
    names = sorted({constant.name for constant in _defined(claim)})
    return {"definitions": names, "fingerprint": claim.fingerprint}


def entry(result: Result, results: Results) -> dict[str, Any]:
    claim = result.claim
    fields = {
        **declaration(claim),
        "verdict": result.verdict,
        "depends_on": [name for name in result.uses if not results[name].is_axiom],
        "rests_on": sorted(result.rests_on),
        "evidence": [_evidence(item) for item in result.finding.evidence],
        **identity(claim),
    }
    if result.is_axiom:
        fields["role"] = "foundation" if result.is_foundation else "axiom"
    optional = {
        "cause": result.cause,
        "counterexample": {value.name: value.text for value in result.finding.counterexample},
        "parts": [part.id for part in claim.parts],
        "corrected_by": [other.id for other in claim.corrected_by],
        "consequences": [other.id for other in claim.consequences],
    }
    return fields | {key: value for key, value in optional.items() if value}


def _evidence(item: Evidence) -> dict[str, Any]:
    fields: dict[str, Any] = {"kind": item.kind}
    if item.cases is not None:
        fields["cases"] = int(item.cases)
    if item.kind != "proof":
        fields["summary"] = item.summary
    return fields if item.agrees else {**fields, "agrees": False}


@cache
def _statement(claim: Claim) -> str:
    return str(claim.statement)


@cache
def _defined(claim: Claim) -> set[Term]:
    direct = (term for term in subterms(claim.statement) if term.op == "constant")
    return {term for each in direct for term in _beneath(each) if term.definition is not None}


_beneath = cache(constants)


def _definitions(claims: Iterable[Claim]) -> dict[str, dict[str, str]]:
    texts: dict[str, set[str]] = {}
    for constant in {constant for claim in claims for constant in _defined(claim)}:
        texts.setdefault(constant.name, set()).add(str(constant.definition))
    return {name: {"statement": "; ".join(sorted(texts[name]))} for name in sorted(texts)}
