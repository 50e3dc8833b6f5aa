"""Analyse binary margin losses: convexity, calibration, H, ψ and the risk bound."""

import argparse

from verify.analysis.losses.api import analyze_loss
from verify.analysis.losses.summary import as_text
from verify.cli.common import (
    add_analysis_options,
    exit_code,
    path,
    print_json,
)
from verify.files import publish, require_writable, save
from verify.read.parser import parse_loss
from verify.trusted.certificates.store import Certificate


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "formulas",
        nargs="+",
        metavar="FORMULA",
        help="a loss in one variable, the margin y·f(x); several are compared",
    )
    for flag, purpose in (
        ("--eta", "enclose H at this probability"),
        ("--theta", "enclose ψ at this point of [0, 1]"),
        ("--excess-risk", "bound the excess error, given this excess φ-risk"),
    ):
        parser.add_argument(
            flag, action="append", default=[], metavar="Q", help=f"{purpose} (may be repeated)"
        )
    parser.add_argument(
        "--mirror", action="store_true", help="the variable is −y·f(x), as in log(1 + exp(z))"
    )
    parser.add_argument("--out", type=path, metavar="DIR", help="write a report with plots to DIR")
    add_analysis_options(parser)


def run(options: argparse.Namespace) -> int:
    losses = [parse_loss(text) for text in options.formulas]
    for folder in (options.out, options.certificates):
        if folder is not None:
            require_writable(folder)
    analyses = [
        analyze_loss(
            loss,
            eta=options.eta,
            theta=options.theta,
            excess_risk=options.excess_risk,
            mirror=options.mirror,
            timeout=options.timeout,
        )
        for loss in losses
    ]
    if options.certificates is not None:
        certified = [analysis for analysis in analyses if analysis.certificate is not None]
        save(
            options.certificates,
            [Certificate("loss", str(a.loss), a.certificate) for a in certified],
        )
    if options.out is not None:
        from verify.analysis.losses.report import PAGE, report_files

        publish(options.out, report_files(analyses), "loss")
    if not options.json:
        print(as_text(analyses))
        if options.out is not None:
            print(f"Report: {options.out / PAGE}")
    elif len(analyses) == 1:
        print_json(analyses[0].to_json())
    else:
        print_json({"losses": [analysis.to_json() for analysis in analyses]})
    return exit_code(*(analysis.calibrated for analysis in analyses))
