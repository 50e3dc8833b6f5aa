"""Certificates as versioned JSON."""

import json
from dataclasses import dataclass

from verify.trusted.errors import Rejected

SCHEMA = 1
KINDS = ("claim", "inequality", "loss", "multiclass")


@dataclass(frozen=True)
class Certificate:
    """What a checker needs to confirm one result.

    `name` only chooses the file, and nothing is concluded from it. A certificate replaces an
    earlier one of the same kind and name, so the name should hold the whole question: the
    formula with its conditions, or its number of classes.
    """

    kind: str
    name: str
    body: object


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A reader of the file might see the first of two values, and the checker the second."""
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("a field is given twice")
    return fields


def parse(content: bytes) -> Certificate:
    try:
        fields = json.loads(content, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise Rejected(f"it is truncated or damaged: {error}") from None
    if not isinstance(fields, dict) or "schema" not in fields:
        raise Rejected("it is not a certificate")
    if type(fields["schema"]) is not int or fields["schema"] != SCHEMA:
        raise Rejected(f"it has schema {fields['schema']!r}, and this version reads {SCHEMA}")
    kind, name = fields.get("kind"), fields.get("name")
    if kind not in KINDS or not isinstance(name, str) or "body" not in fields:
        raise Rejected("it is not a certificate of a known kind")
    return Certificate(kind, name, fields["body"])
