"""The claims and definitions as `search` and `show` look them up. Nothing is checked."""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

from verify.cache import Cache, release_key

if TYPE_CHECKING:
    from verify.claims.discovery import Library

Entry: TypeAlias = dict[str, Any]
_FOR_SEARCHING = ("heading", "tree")


def entries(options: argparse.Namespace) -> list[Entry]:
    """The theory takes seconds to import, so they are kept for as long as it stays the same."""
    cache = Cache(fresh=options.source is not None)
    found: list[Entry] | None = cache.get("entries", release_key())
    if found is None:
        from verify.cli import claims

        library, _ = claims.choose(options, [])
        found = [*_definitions(), *_claims(library)]
        if not library.faults:
            cache.put("entries", release_key(), found)
    return found


def public(entry: Entry) -> Entry:
    return {key: value for key, value in entry.items() if key not in _FOR_SEARCHING}


def _claims(library: "Library") -> Iterator[Entry]:
    from verify.read.shapes import tree
    from verify.report.chapters import headings
    from verify.report.document import declaration

    titles = headings(library.topics.values())
    for name, claim in library.claims.items():
        # A claim in parts says nothing that they do not, so a shape finds the parts alone.
        shape = "" if claim.parts else tree(claim.statement)
        yield {**declaration(claim), "heading": titles.get(name, ""), "tree": shape}


def _definitions() -> Iterator[Entry]:
    from verify.read.shapes import tree
    from verify.search.tactics.language import DEFINITIONS

    for constant, known in list(DEFINITIONS.items()):
        head = constant(*known.parameters)
        body = None if constant.definition is None else constant.unfolded(*known.parameters)
        yield {
            "id": constant.name,
            "role": "definition",
            "description": known.description,
            "statement": str(head) if body is None else f"{head} := {body}",
            "parameters": {var.name: str(var.sort) for var in known.parameters},
            "primitive": body is None,
            "transparent": known.transparent,
            "heading": "",
            "tree": tree(head) if body is None else [":=", tree(head), tree(body)],
        }
