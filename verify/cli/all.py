"""`all`: every claim in dependency order, then the reports or the comparison with them."""

import argparse
import sys
import textwrap
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verify.cache import Cache, key_of, release_key
from verify.claims import baseline
from verify.cli.common import (
    CLAIM_SECONDS,
    FAILS,
    HOLDS,
    add_fresh_option,
    add_seed_option,
    add_source_option,
    add_worker_options,
    path,
    print_json,
)
from verify.cli.list import keep_declarations
from verify.cli.show import pages_key
from verify.files import INDEX, publish, require_writable, save
from verify.manifest import read_manifest
from verify.memory import building_for_good
from verify.trusted.certificates.store import Certificate

if TYPE_CHECKING:
    from verify.claims.results import Results


@dataclass(frozen=True)
class _Run:
    """All that the command says or writes, but for certificates and JUnit."""

    code: int
    summary: str
    document: dict[str, Any]
    reports: dict[str, str]


def configure(parser: argparse.ArgumentParser) -> None:
    add_source_option(parser)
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
    add_seed_option(parser)
    add_worker_options(parser, "claim", CLAIM_SECONDS)
    add_fresh_option(parser)
    parser.add_argument("--quiet", action="store_true", help="show no progress")


def run(options: argparse.Namespace) -> int:
    committed = baseline.read(options.out) if options.check else None
    for folder in (None if options.check else options.out, options.certificates):
        if folder:
            require_writable(folder)
    # With nothing of the user's in it, a whole run depends on the release and the seed alone.
    cache = Cache(fresh=any((options.fresh, options.source, options.certificates, options.junit)))
    slot, key = ("all", options.check), key_of(release_key(), options.seed)
    if known := cache.get(slot, key):
        done = _Run(**known)
        regressions = baseline.compare(committed, done.document) if committed else []
        if not options.json:
            print(done.summary)
    else:
        done, regressions = _check(options, committed, cache)
        if done.code == HOLDS:
            cache.put(slot, key, vars(done))
    if done.reports:
        publish(options.out, done.reports, "all")
        if not options.json:
            print(f"reports: {options.out / INDEX}")

    if options.json:
        lost = {"regressions": list(map(asdict, regressions))} if committed else {}
        print_json(done.document | lost)
    elif committed:
        print(_comparison(regressions, options.out / baseline.FILE))
    return FAILS if regressions else done.code


def _check(
    options: argparse.Namespace, committed: baseline.Document | None, whole_runs: Cache
) -> tuple[_Run, list[baseline.Regression]]:
    from verify.cli import claims
    from verify.report import junit, pages, terminal
    from verify.report.document import document
    from verify.runner.examination import Settings

    if options.junit:
        junit.require_replaceable(options.junit)
    library, names = claims.choose(options, [], options.source and Cache(fresh=options.fresh))
    settings = Settings(
        seed=options.seed,
        jobs=options.jobs,
        timeout=options.timeout,
        experiments=frozenset(names) if options.source else None,
        outlines=not options.check,
        certificates=options.certificates is not None,
        fresh=options.fresh,
    )
    rehearsal = () if options.check else pages.rehearsal(library.claims[name] for name in names)
    results = claims.check(library, names, settings, options.quiet, rehearsal)

    with building_for_good():
        current, summary = document(results), terminal.summary(results)
    code = claims.exit_code(results)
    regressions = baseline.compare(committed, current, library.on_loan) if committed else []
    if not options.json:
        print(summary, flush=True)
    if options.junit:
        junit.write(options.junit, results, regressions)
    # A killed worker is no reason to replace a verdict on record with `unknown`.
    killed = any(result.finding.killed for result in results.values())
    if options.certificates and _may_write(options.certificates, killed):
        owner = f"all --from {options.source.resolve().name}" if options.source else "all"
        save(options.certificates, _certificates(results), owner)
    reports = {}
    if not options.check and _may_write(options.out, killed):
        with building_for_good():
            written = pages.report(library, results).items()
        reports = {n: c if isinstance(c, str) else c.decode() for n, c in written}
    if reports and code == HOLDS and whole_runs.folder:
        shown = {name: terminal.details(result, results) for name, result in results.items()}
        whole_runs.put("show", pages_key(options.seed), shown)
        keep_declarations(library, whole_runs)
    return _Run(code, summary, current, reports), regressions


def _may_write(folder: Path, killed: bool) -> bool:
    if killed and read_manifest(folder):
        print(f"a worker was killed, so {folder} is left as it was", file=sys.stderr)
        return False
    return True


def _certificates(results: "Results") -> list[Certificate]:
    from verify.search.tactics.steps import certificate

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
