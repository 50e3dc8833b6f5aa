"""`list`: the index of claims. Nothing is checked, so it shows the verdicts that they expect."""

import argparse
import textwrap

from verify.cli import claims
from verify.cli.common import HOLDS, print_json
from verify.report.document import declaration


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="an id, or a glob such as 'psi.*'")
    claims.add_source_option(parser)
    parser.add_argument("--lemmas", action="store_true", help="also list lemmas and axioms")


def run(options: argparse.Namespace) -> int:
    library, names = claims.choose(options, options.ids)
    listed = [library.claims[name] for name in sorted(names)]
    if options.json:
        print_json(
            {
                "claims": [declaration(c) for c in listed if not library.is_axiom(c.id)],
                "axioms": {c.id: declaration(c) for c in listed if library.is_axiom(c.id)},
            }
        )
        return HOLDS
    shown = listed if options.lemmas else [c for c in listed if c.role == "result"] or listed
    rows = [("ID", "EXPECTED", "CLAIM")] + [
        (
            claim.id,
            claim.role if library.is_axiom(claim.id) else claim.expected,
            textwrap.shorten(claim.description or str(claim.statement), 90, placeholder=" …"),
        )
        for claim in shown
    ]
    width = max(len(row[0]) for row in rows)
    for name, expected, words in rows:
        print(f"{name:<{width}}  {expected:<11}  {words}")
    if len(shown) < len(listed):
        print(f"\n--lemmas shows {len(listed) - len(shown)} more")
    return HOLDS
