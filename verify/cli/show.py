"""`show ID`: one claim, with its proof outline and what it rests on; or one definition."""

import argparse
import os
import textwrap
from dataclasses import asdict

from verify.cache import Cache, key_of, release_key
from verify.cli.common import (
    CLAIM_SECONDS,
    HOLDS,
    add_fresh_option,
    add_seed_option,
    add_source_option,
    add_worker_options,
    print_json,
)
from verify.cli.entries import Entry, entries, public
from verify.trusted.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="a claim's id, or a definition's name")
    add_source_option(parser)
    add_seed_option(parser)
    add_worker_options(parser, "claim", CLAIM_SECONDS)
    add_fresh_option(parser)
    parser.add_argument("--proofs-only", action="store_true", help="skip its experiments")


def pages_key(seed: int) -> str:
    """Under this key `all` leaves what `show` prints of each claim. Its paths start from here."""
    return key_of(release_key(), seed, os.getcwd())


def run(options: argparse.Namespace) -> int:
    if not (options.source or options.json or options.proofs_only):
        pages = Cache(fresh=options.fresh).get("show", pages_key(options.seed)) or {}
        if options.id in pages:
            print(pages[options.id])
            return HOLDS
    if (name := options.id.strip()).isidentifier():
        named = [entry for entry in entries(options) if entry["id"] == name]
        if named and all(entry["role"] == "definition" for entry in named):
            # A user's own definition comes after a built-in one of the same name.
            print_json(public(named[-1])) if options.json else print(_defined(named[-1]))
            return HOLDS
    return _checked(options)


def _defined(entry: Entry) -> str:
    kind = "primitive" if entry["primitive"] else "definition"
    unfolding = "Every step unfolds it." if entry["transparent"] else "A hint in `by` unfolds it."
    sections = [
        entry["description"],
        entry["statement"],
        "\n".join(f"{name}: {sort}" for name, sort in entry["parameters"].items()),
        "" if entry["primitive"] else unfolding,
    ]
    indented = (textwrap.indent(text, "  ") for text in sections if text)
    return "\n\n".join([f"{entry['id']}: {kind}", *indented])


def _checked(options: argparse.Namespace) -> int:
    from verify.cli import claims
    from verify.report import latex, terminal
    from verify.report.document import entry
    from verify.runner.examination import Settings

    library, names = claims.choose(options, [options.id])
    if len(names) > 1:
        raise InputError(f"{options.id!r} matches {len(names)} claims, and `show` takes one")
    settings = Settings(
        seed=options.seed,
        jobs=options.jobs,
        timeout=options.timeout,
        experiments=frozenset(() if options.proofs_only else names),
        outlines=True,
        typeset=frozenset(names if options.json else ()),
        fresh=options.fresh,
    )
    results = claims.check(library, names, settings, quiet=True)
    result = results[names[0]]
    if options.json:
        outline = [asdict(step) for step in result.finding.outline]
        formula = latex.formula(result.claim.statement)
        print_json({**entry(result, results), "latex": formula, "outline": outline})
    else:
        print(terminal.details(result, results))
    return claims.exit_code(results)
