"""`show ID`: one claim, checked afresh, with its proof outline and what it rests on."""

import argparse
from dataclasses import asdict

from verify.cli import claims
from verify.cli.common import add_worker_options, print_json
from verify.report import latex, terminal
from verify.report.document import entry
from verify.runner.examination import Settings
from verify.trusted.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    claims.add_source_option(parser)
    claims.add_seed_option(parser)
    add_worker_options(parser, "claim", Settings.timeout)
    parser.add_argument("--proofs-only", action="store_true", help="skip its experiments")


def run(options: argparse.Namespace) -> int:
    library, names = claims.choose(options, [options.id])
    if len(names) > 1:
        raise InputError(f"{options.id!r} matches {len(names)} claims, and `show` takes one")
    settings = Settings(
        seed=options.seed,
        jobs=options.jobs,
        timeout=options.timeout,
        experiments=frozenset(() if options.proofs_only else names),
        outlines=True,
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
