"""What the commands share: exit codes, JSON output and the options of an analysis."""

import argparse
import json
import math
import os
import sys
from collections.abc import Mapping
from pathlib import Path

HOLDS = 0
FAILS = 1
BAD_INPUT = 2
UNDECIDED = 3
INTERRUPTED = 130

SCHEMA = 1
CLAIM_SECONDS = 120.0
_MOST_JOBS = 60  # Windows can wait on no more pipes than 63.


def exit_code(*answers: bool | None) -> int:
    """It fails if any answer is no, and holds only if all are yes."""
    return FAILS if False in answers else UNDECIDED if None in answers else HOLDS


def print_json(fields: Mapping[str, object]) -> None:
    """Print the command's one JSON object. `schema` is added; NaN and infinity are not JSON."""
    print(json.dumps({"schema": SCHEMA, **fields}, indent=2, allow_nan=False))


def seconds(text: str) -> float:
    """The argparse type of a time limit."""
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value <= 1e6:
        raise argparse.ArgumentTypeError(
            f"expected a number of seconds above 0 and at most 1000000, got {text!r}"
        )
    return value


def path(text: str) -> Path:
    """The argparse type of a path. An unset shell variable must not mean the current folder."""
    if not text.strip():
        raise argparse.ArgumentTypeError("the path is empty")
    try:
        return Path(text).expanduser()
    except RuntimeError:
        raise argparse.ArgumentTypeError(f"{Path(text).parts[0]} is nobody's home folder") from None


def add_analysis_options(parser: argparse.ArgumentParser) -> None:
    """Add `--certificates` (a Path or None) and `--timeout` (seconds)."""
    parser.add_argument(
        "--certificates", type=path, metavar="DIR", help="write certificates for `replay` to DIR"
    )
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=30.0,
        metavar="SECONDS",
        help="report what is still open after this long as undecided (default 30)",
    )


def add_worker_options(parser: argparse.ArgumentParser, task: str, timeout: float) -> None:
    """Add `--jobs`, and `--timeout` for each task."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    parser.add_argument(
        "--jobs",
        type=_jobs,
        default=min(cores, 8),
        metavar="N",
        help="worker processes (default: one a core, at most 8)",
    )
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=timeout,
        metavar="SECONDS",
        help=f"give up on a {task} after this long (default {timeout:g})",
    )


def add_source_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--from", dest="source", type=path, metavar="PATH", help="your own file or folder of claims"
    )


def add_seed_option(parser: argparse.ArgumentParser) -> None:
    def seed(text: str) -> int:
        if not (text.isdecimal() and int(text) < 2**32):
            raise argparse.ArgumentTypeError(f"expected a whole number below 2^32, got {text!r}")
        return int(text)

    parser.add_argument(
        "--seed", type=seed, default=0, metavar="N", help="seed of the experiments (default 0)"
    )


def add_fresh_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fresh", action="store_true", help="check everything, without the cache")


def add_solver_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--solver",
        choices=("z3", "cvc5"),
        default="z3",
        help="with cvc5, both solvers must confirm every obligation",
    )


def _jobs(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= _MOST_JOBS):
        raise argparse.ArgumentTypeError(f"expected a number from 1 to {_MOST_JOBS}, got {text!r}")
    return int(text)
