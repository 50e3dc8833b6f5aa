"""Fingerprints of the built-in foundations and definitions, so that replay needs no `theorems`."""

import functools
import json
from pathlib import Path

from verify.trusted.certificates.statements import BuiltIn

FILE = Path(__file__).with_name("shipped.json")


@functools.cache
def shipped() -> BuiltIn:
    return BuiltIn(**json.loads(FILE.read_bytes()))
