"""Analyse the classification losses of torch.nn, optax and Keras, and write one report."""

import argparse
import sys
from pathlib import Path

from verify.analysis.code.audit import PAGE, audit, page
from verify.analysis.code.libraries import LIBRARIES
from verify.cli.common import HOLDS, path, print_json, seconds
from verify.files import publish, require_writable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=path,
        default=Path("reports"),
        metavar="DIR",
        help=f"write {PAGE} to DIR (default reports)",
    )
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=60.0,
        metavar="SECONDS",
        help="the limit for each loss (default 60)",
    )


def run(options: argparse.Namespace) -> int:
    require_writable(options.out)
    entries = []
    for entry in audit(LIBRARIES, options.timeout):
        print(f"{entry.outcome:<15}{entry.call}", file=sys.stderr, flush=True)
        entries.append(entry)
    publish(options.out, {PAGE: page(LIBRARIES, entries)}, "audit")
    if options.json:
        print_json({"losses": [entry.to_json() for entry in entries]})
    else:
        print(f"Report: {options.out / PAGE}")
    return HOLDS
