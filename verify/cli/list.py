"""`list`: the index of claims. Nothing is checked, so it shows the verdicts that they expect."""

import argparse
import textwrap
from typing import TYPE_CHECKING, Any

from verify.cache import Cache, release_key
from verify.claims.selection import select
from verify.cli.common import HOLDS, add_source_option, print_json

if TYPE_CHECKING:
    from verify.claims.discovery import Library

_AXIOMS = ("foundation", "axiom")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="an id, or a glob such as 'psi.*'")
    add_source_option(parser)
    parser.add_argument("--lemmas", action="store_true", help="also list lemmas and axioms")


def run(options: argparse.Namespace) -> int:
    cache = Cache(fresh=options.source is not None)
    if (declared := cache.get("list", release_key())) is None:
        from verify.cli import claims

        library, _ = claims.choose(options, options.ids)
        declared, own = keep_declarations(library, cache), library.own
    else:
        own = list(declared)
    listed = [declared[name] for name in sorted(select(options.ids, declared) or own)]
    if options.json:
        print_json(
            {
                "claims": [claim for claim in listed if claim["role"] not in _AXIOMS],
                "axioms": {claim["id"]: claim for claim in listed if claim["role"] in _AXIOMS},
            }
        )
        return HOLDS
    shown = listed if options.lemmas else [c for c in listed if c["role"] == "result"] or listed
    rows = [("ID", "EXPECTED", "CLAIM")] + [
        (
            claim["id"],
            claim["role" if claim["role"] in _AXIOMS else "expected"],
            textwrap.shorten(claim["description"] or claim["statement"], 90, placeholder=" …"),
        )
        for claim in shown
    ]
    width = max(len(row[0]) for row in rows)
    for name, expected, words in rows:
        print(f"{name:<{width}}  {expected:<11}  {words}")
    if len(shown) < len(listed):
        print(f"\n--lemmas shows {len(listed) - len(shown)} more")
    return HOLDS


def keep_declarations(library: "Library", cache: Cache) -> dict[str, Any]:
    from verify.report.document import declaration

    declared = {name: declaration(claim) for name, claim in library.claims.items()}
    if not library.faults:
        cache.put("list", release_key(), declared)
    return declared
