"""Decide whether a multiclass surrogate is calibrated, for some prediction rule and for argmax."""

import argparse

from verify.analysis.multiclass.api import analyze_multiclass, read_surrogate
from verify.cli.common import (
    add_analysis_options,
    exit_code,
    path,
    print_json,
)
from verify.files import publish, require_writable, save
from verify.read.multiclass import named_constants, read_multiclass
from verify.trusted.certificates.store import Certificate
from verify.trusted.multiclass.surrogate import MOST_CLASSES


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "formula",
        metavar="FORMULA",
        help="the loss for the true label y, such as 'Sum(Max(0, 1 - f[y] + f[j]), j != y)'",
    )
    parser.add_argument(
        "--classes",
        type=int,
        required=True,
        metavar="K",
        help=f"the number of classes, from 2 to {MOST_CLASSES}",
    )
    parser.add_argument("--sum-to-zero", action="store_true", help="the scores must add up to 0")
    parser.add_argument(
        "--constant",
        action="append",
        default=[],
        metavar="NAME=VALUES",
        help="a value for each class, such as w=1,2,4 for w[y] (may be repeated)",
    )
    parser.add_argument(
        "--probability", action="store_true", help="p[y] and p[j] are the softmax of the scores"
    )
    parser.add_argument(
        "--out", type=path, metavar="DIR", help="write a report to DIR, with figures if K is 3"
    )
    add_analysis_options(parser)


def run(options: argparse.Namespace) -> int:
    constants = named_constants(options.constant)
    formula = read_multiclass(
        options.formula, options.classes, constants=constants, probability=options.probability
    )
    surrogate = read_surrogate(formula, options.classes, options.sum_to_zero)
    for folder in (options.out, options.certificates):
        if folder is not None:
            require_writable(folder)
    analysis = analyze_multiclass(
        surrogate.formula, options.classes, sum_to_zero=options.sum_to_zero, timeout=options.timeout
    )
    if options.certificates is not None:
        body = analysis.certificate
        own = [] if body is None else [Certificate("multiclass", str(surrogate), body)]
        save(options.certificates, own + analysis.properness.certificates())
    if options.out is not None:
        from verify.analysis.multiclass.report import PAGE, report_files

        publish(options.out, report_files(analysis), "multiclass")
    if options.json:
        print_json(analysis.to_json())
    else:
        print(analysis)
        if options.out is not None:
            print(f"Report: {options.out / PAGE}")
    return exit_code(analysis.calibrated)
