"""What the commands on claims share."""

import argparse
import sys
from collections.abc import Iterable

from verify.cache import Cache
from verify.claims.discovery import Library, discover
from verify.claims.results import Results
from verify.claims.selection import select
from verify.cli.common import FAILS, HOLDS, UNDECIDED
from verify.memory import building_for_good
from verify.runner.examination import Settings
from verify.runner.progress import Progress
from verify.runner.scheduler import Runner
from verify.trusted.errors import InputError


def choose(
    options: argparse.Namespace, patterns: list[str], cache: Cache | None = None
) -> tuple[Library, list[str]]:
    """The library, and the ids that match the patterns or, with none given, all its own."""
    with building_for_good():
        library = discover(options.source, cache)
    if library.faults and not patterns and options.source is None:
        raise InputError(library.faults[0])
    for fault in dict.fromkeys(text.partition(" (while importing")[0] for text in library.faults):
        print(f"warning: some built-in claims are left out: {fault}", file=sys.stderr)
    return library, select(patterns, library.claims) if patterns else library.own


def check(
    library: Library,
    names: Iterable[str],
    settings: Settings,
    quiet: bool,
    chores: Iterable[object] = (),
) -> Results:
    with Progress(quiet) as progress, Runner(library, settings, progress) as runner:
        return runner.check(names, chores)


def exit_code(results: Results) -> int:
    if any(result.failed for result in results.values()):
        return FAILS
    return HOLDS if all(result.as_expected for result in results.values()) else UNDECIDED
