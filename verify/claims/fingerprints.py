"""`python -m verify.claims.fingerprints` records what `replay` knows as built in."""

import json
from typing import Any

from theorems.definitions import psi_at_least
from verify.certificates.shipped import FILE
from verify.claims.discovery import discover
from verify.errors import InputError
from verify.kernel.elementary import FUNCTIONS
from verify.kernel.printing import constants
from verify.kernel.replay import fingerprint


def current() -> dict[str, Any]:
    """The fingerprints of the foundations, and of each notion that a checker or a claim uses."""
    library = discover()
    if library.faults:
        raise InputError(library.faults[0])
    definitions: dict[str, list[str]] = {}
    terms = [psi_at_least, *FUNCTIONS.values(), *(c.statement for c in library.claims.values())]
    for constant in {c for term in terms for c in constants(term)}:
        if constant.data[0].isidentifier():
            definitions.setdefault(constant.data[0], []).append(fingerprint(constant))
    return {
        "foundations": {n: fingerprint(library.claims[n].statement) for n in library.foundations},
        "definitions": {name: sorted(digests) for name, digests in definitions.items()},
    }


if __name__ == "__main__":
    FILE.write_bytes(json.dumps(current(), indent=1, sort_keys=True).encode() + b"\n")
