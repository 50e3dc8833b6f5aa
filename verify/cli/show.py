"""`show ID`: one claim, with its proof outline and what it rests on."""

import argparse
import os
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
from verify.trusted.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    add_source_option(parser)
    add_seed_option(parser)
    add_worker_options(parser, "claim", CLAIM_SECONDS)
    add_fresh_option(parser)
    parser.add_argument("--proofs-only", action="store_true", help="skip its experiments")


def pages_key(seed: int) -> str:
    """Under this key `all` leaves what `show` prints of each claim, with paths as seen from here."""
    return key_of(release_key(), seed, os.getcwd())


def run(options: argparse.Namespace) -> int:
    if not (options.source or options.json or options.proofs_only):
        pages = Cache(fresh=options.fresh).get("show", pages_key(options.seed)) or {}
        if options.id in pages:
            print(pages[options.id])
            return HOLDS
    return _checked(options)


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
