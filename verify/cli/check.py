"""`check ID…`: some claims and what they depend on."""

import argparse
import sys

from verify.cli import claims
from verify.cli.common import (
    add_fresh_option,
    add_seed_option,
    add_solver_option,
    add_source_option,
    add_worker_options,
    print_json,
)
from verify.report import terminal
from verify.report.document import document
from verify.runner.examination import Settings
from verify.trusted.solver import confirmed_by_cvc5

_SLOWEST_SHOWN = 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help="an id, or a glob such as 'psi.*'")
    add_source_option(parser)
    add_seed_option(parser)
    add_worker_options(parser, "claim", Settings.timeout)
    add_solver_option(parser)
    add_fresh_option(parser)
    parser.add_argument(
        "--proofs-only",
        action="store_true",
        help="skip the experiments, and try a proof even when it is blocked",
    )
    parser.add_argument("--times", action="store_true", help="show the slowest claims' CPU time")
    parser.add_argument("--quiet", action="store_true", help="show no progress")


def run(options: argparse.Namespace) -> int:
    library, names = claims.choose(options, options.ids)
    names += [other.id for name in names for other in library.claims[name].consequences]
    if options.solver == "cvc5":
        with confirmed_by_cvc5():  # If it is not installed, say so once.
            pass
    settings = Settings(
        seed=options.seed,
        jobs=options.jobs,
        timeout=options.timeout,
        experiments=frozenset() if options.proofs_only else None,
        cvc5=options.solver == "cvc5",
        keep_going=options.proofs_only,
        fresh=options.fresh or options.times,
    )
    results = claims.check(library, names, settings, options.quiet)
    if options.times:
        times = sorted(((r.finding.seconds, name) for name, r in results.items()), reverse=True)
        for seconds, name in [*times[:_SLOWEST_SHOWN], (sum(t for t, _ in times), "in all")]:
            print(f"{seconds:8.2f} s  {name}", file=sys.stderr)
    if options.json:
        print_json(document(results))
    else:
        print(terminal.summary(results))
    return claims.exit_code(results)
