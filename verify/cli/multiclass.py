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
from verify.read.multiclass import named_constants
from verify.read.targets import TARGETS
from verify.trusted.certificates.store import Certificate


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "formula",
        metavar="FORMULA",
        help="the loss for the true label y, such as 'Sum(Max(0, 1 - f[y] + f[j]), j != y)'",
    )
    parser.add_argument(
        "--classes",
        type=int,
        metavar="K",
        help="the number of classes; without it, the answer is for every K ≥ 2",
    )
    parser.add_argument(
        "--where",
        action="append",
        default=[],
        metavar="CONDITION",
        help="the range of a parameter, such as '0 <= eps <= 1' (may be repeated)",
    )
    parser.add_argument("--sum-to-zero", action="store_true", help="the scores must add up to 0")
    parser.add_argument(
        "--target", metavar="NAME", help=f"the loss that it stands in for: {TARGETS}"
    )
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
    for folder in (options.out, options.certificates):
        if folder is not None:
            require_writable(folder)
    analysis = analyze_multiclass(
        options.formula,
        options.classes,
        sum_to_zero=options.sum_to_zero,
        target=options.target,
        where=options.where,
        constants=named_constants(options.constant),
        probability=options.probability,
        timeout=options.timeout,
    )
    if analysis.problem is not None:
        from verify.cli.problem import show

        return show(analysis.problem, options, analysis.to_json())
    if options.certificates is not None and analysis.family is not None:
        save(options.certificates, analysis.family.certificates())
    elif options.certificates is not None:
        surrogate = read_surrogate(analysis.loss, options.classes, options.sum_to_zero)
        body = analysis.certificate
        own = [] if body is None else [Certificate("multiclass", str(surrogate), body)]
        general = analysis.by_kernel()
        found = (
            own
            + analysis.properness.certificates()
            + (general.certificates() if general is not None else [])
        )
        save(options.certificates, list({each.name: each for each in found}.values()))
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
