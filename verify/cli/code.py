"""Trace a loss in PyTorch, JAX or NumPy, and analyse the formula that it computes."""

import argparse
import sys
from contextlib import redirect_stdout

from verify.analysis.code.api import analyze_code
from verify.cli.common import add_analysis_options, exit_code, print_json
from verify.files import require_writable, save
from verify.read.code.calling import FRAMEWORKS, LABELS
from verify.read.code.source import load


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "loss",
        metavar="FILE.py:NAME",
        help="a function or module that takes a batch of scores and a batch of labels;"
        " this command runs FILE, so give only code that you trust",
    )
    parser.add_argument(
        "--classes", type=int, metavar="K", help="the number of classes (2 for binary and sign)"
    )
    parser.add_argument(
        "--labels",
        choices=LABELS,
        help="whole numbers from 0 or one-hot rows, with K scores; or 0/1 or -1/+1, with one score"
        " (default: inferred where that is safe)",
    )
    parser.add_argument("--framework", choices=FRAMEWORKS, help="default: inferred")
    add_analysis_options(parser)


def run(options: argparse.Namespace) -> int:
    if options.certificates is not None:
        require_writable(options.certificates)
    with redirect_stdout(sys.stderr):  # What the user's code prints is no part of the answer.
        analysis = analyze_code(
            load(options.loss),
            options.classes,
            labels=options.labels,
            framework=options.framework,
            timeout=options.timeout,
        )
    if options.certificates is not None:
        save(options.certificates, analysis.certificates())
    if options.json:
        print_json(analysis.to_json())
    else:
        print(analysis)
    return exit_code(analysis.rule_calibrated)
