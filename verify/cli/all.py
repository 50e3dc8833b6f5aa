"""`all`: every claim in dependency order, then the reports or the comparison with them."""

import argparse
import sys
import textwrap
from dataclasses import asdict
from pathlib import Path

from verify.claims import baseline
from verify.claims.results import Results
from verify.cli import claims
from verify.cli.common import FAILS, add_worker_options, path, print_json
from verify.files import publish, require_writable, save
from verify.report import junit, pages, terminal
from verify.report.document import document
from verify.report.layout import INDEX
from verify.runner.examination import Settings
from verify.search.tactics.steps import certificate
from verify.trusted.certificates.manifest import read_manifest
from verify.trusted.certificates.store import Certificate


def configure(parser: argparse.ArgumentParser) -> None:
    claims.add_source_option(parser)
    parser.add_argument(
        "--out", type=path, default=Path("reports"), metavar="DIR", help="default: reports"
    )
    parser.add_argument(
        "--check", action="store_true", help="compare with DIR/claims.json, and leave DIR alone"
    )
    parser.add_argument(
        "--certificates", type=path, metavar="DIR", help="write certificates for `replay` to DIR"
    )
    parser.add_argument("--junit", type=path, metavar="FILE", help="write JUnit XML to FILE")
    claims.add_seed_option(parser)
    add_worker_options(parser, "claim", Settings.timeout)
    parser.add_argument("--quiet", action="store_true", help="show no progress")


def run(options: argparse.Namespace) -> int:
    committed = baseline.read(options.out) if options.check else None
    for folder in (None if options.check else options.out, options.certificates):
        if folder:
            require_writable(folder)
    if options.junit:
        junit.require_replaceable(options.junit)
    library, names = claims.choose(options, [])
    settings = Settings(
        seed=options.seed,
        jobs=options.jobs,
        timeout=options.timeout,
        experiments=frozenset(names) if options.source else None,
        outlines=not options.check,
        certificates=options.certificates is not None,
    )
    results = claims.check(library, names, settings, options.quiet)

    current = document(results)
    regressions = baseline.compare(committed, current, library.on_loan) if committed else []
    if not options.json:
        print(terminal.summary(results), flush=True)
    if options.junit:
        junit.write(options.junit, results, regressions)
    # A killed worker is no reason to replace a verdict on record with `unknown`.
    killed = any(result.finding.killed for result in results.values())
    if options.certificates and _may_write(options.certificates, killed):
        owner = f"all --from {options.source.resolve().name}" if options.source else "all"
        save(options.certificates, _certificates(results), owner)
    if not options.check and _may_write(options.out, killed):
        publish(options.out, pages.report(library, results), "all")
        if not options.json:
            print(f"reports: {options.out / INDEX}")

    if options.json:
        print_json(current | ({"regressions": list(map(asdict, regressions))} if committed else {}))
    elif committed:
        print(_comparison(regressions, options.out / baseline.FILE))
    return FAILS if regressions else claims.exit_code(results)


def _may_write(folder: Path, killed: bool) -> bool:
    if killed and read_manifest(folder):
        print(f"a worker was killed, so {folder} is left as it was", file=sys.stderr)
        return False
    return True


def _certificates(results: Results) -> list[Certificate]:
    without_proof = {name for name, r in results.items() if r.verdict in ("tested", "cited")}
    return [
        certificate(
            name,
            result.verdict == "refuted",
            result.finding.proof,
            [n for n in result.uses if n in without_proof and not results[n].is_foundation],
        )
        for name, result in results.items()
        if result.verdict in ("proved", "conditional", "refuted")
    ]


def _comparison(regressions: list[baseline.Regression], file: Path) -> str:
    if not regressions:
        return f"no regression from {file}"
    listed = "".join(
        f"\n{lost.id}: {lost.kind}\n{textwrap.indent(lost.detail, '    ')}" for lost in regressions
    )
    return f"\nregressions from {file}:{listed}\n\nIf these are intended, run without --check."
