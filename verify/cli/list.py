"""`list`: the index of claims. Nothing is checked, so it shows the verdicts that they expect."""

import argparse
import textwrap
from typing import Any

from verify.cache import Cache, release_key
from verify.claims.selection import select
from verify.cli.common import HOLDS, add_source_option, print_json

_AXIOMS = ("foundation", "axiom")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="an id, or a glob such as 'psi.*'")
    add_source_option(parser)
    parser.add_argument("--lemmas", action="store_true", help="also list lemmas and axioms")


def run(options: argparse.Namespace) -> int:
    cache = Cache(fresh=options.source is not None)
    if (declared := cache.get("list", release_key())) is None:
        declared, own = _declarations(options, cache)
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


def _declarations(options: argparse.Namespace, cache: Cache) -> tuple[dict[str, Any], list[str]]:
    """Those of every claim, and the ids that are listed by default."""
    from verify.cli import claims
    from verify.report.document import declaration

    library, _ = claims.choose(options, options.ids)
    declared = {name: declaration(claim) for name, claim in library.claims.items()}
    if not library.faults:
        cache.put("list", release_key(), declared)
    return declared, library.own
