"""`python -m verify.claims.fingerprints` records what `replay` knows as built in."""

import json
from typing import Any

from verify.claims.discovery import discover
from verify.claims.shipped import FILE
from verify.search.theory import definition
from verify.trusted.errors import InputError
from verify.trusted.kernel.elementary import FUNCTIONS
from verify.trusted.kernel.printing import constants
from verify.trusted.kernel.steps import fingerprint


def current() -> dict[str, Any]:
    """The fingerprints of the foundations, and of each notion that a checker or a claim uses."""
    library = discover()
    if library.faults:
        raise InputError(library.faults[0])
    definitions: dict[str, list[str]] = {}
    terms = [
        definition("psi_at_least"),
        *FUNCTIONS.values(),
        *(c.statement for c in library.claims.values()),
    ]
    for constant in {c for term in terms for c in constants(term)}:
        if constant.name.isidentifier():
            definitions.setdefault(constant.name, []).append(fingerprint(constant))
    return {
        "foundations": {n: fingerprint(library.claims[n].statement) for n in library.foundations},
        "definitions": {name: sorted(digests) for name, digests in definitions.items()},
    }


if __name__ == "__main__":
    FILE.write_bytes(json.dumps(current(), indent=1, sort_keys=True).encode() + b"\n")
