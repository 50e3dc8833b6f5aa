"""Decide whether a surrogate is calibrated for a target loss, and give its regret bound."""

import argparse

from verify.analysis.targets.api import analyse
from verify.cli.common import add_analysis_options, exit_code, path, print_json
from verify.files import require_writable, save
from verify.problem import Problem
from verify.read.problems import load_problem
from verify.search.workspace import Workspace


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        type=path,
        metavar="FILE",
        help="JSON or TOML, with the keys surrogate and target, and perhaps rule and where",
    )
    parser.add_argument(
        "--out", type=path, metavar="DIR", help="write a report to DIR, with a figure for 3 labels"
    )
    add_analysis_options(parser)


def run(options: argparse.Namespace) -> int:
    return run_problem(load_problem(options.file), options)


def run_problem(problem: Problem, options: argparse.Namespace) -> int:
    """What a command does once it has a problem: --timeout, --certificates, --out and --json."""
    for folder in (options.out, options.certificates):
        if folder is not None:
            require_writable(folder)
    analysis = analyse(problem, Workspace(options.timeout))
    if options.certificates is not None:
        save(options.certificates, analysis.certificates())
    if options.json:
        print_json(analysis.to_json())
    else:
        print(analysis)
    return exit_code(analysis.holds)
