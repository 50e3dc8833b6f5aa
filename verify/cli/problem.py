"""Decide whether a surrogate is calibrated for a target loss, and give its regret bound."""

import argparse
from collections.abc import Mapping

from verify.analysis.targets.api import analyse
from verify.analysis.targets.report import PAGE, report_files
from verify.analysis.targets.results import ProblemAnalysis
from verify.cli.common import add_analysis_options, exit_code, path, print_json
from verify.files import publish, require_writable, save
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
    problem = load_problem(options.file)
    for folder in (options.out, options.certificates):
        if folder is not None:
            require_writable(folder)
    analysis = analyse(problem, Workspace(options.timeout))
    return show(analysis, options, analysis.to_json())


def show(
    analysis: ProblemAnalysis, options: argparse.Namespace, fields: Mapping[str, object]
) -> int:
    """Do what --certificates, --out and --json ask, and give the exit code."""
    if options.certificates is not None:
        save(options.certificates, analysis.certificates())
    if options.out is not None:
        publish(options.out, report_files(analysis), "problem")
    if options.json:
        print_json(fields)
    else:
        print(analysis)
        if options.out is not None:
            print(f"Report: {options.out / PAGE}")
    return exit_code(analysis.holds)
