"""Analyse binary margin losses: convexity, calibration, H, ψ and the risk bound."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from verify.cli.common import (
    add_analysis_options,
    exit_code,
    path,
    print_json,
)
from verify.cli.loss_properness import Meanwhile
from verify.cli.loss_samples import add_sample_options, sample_bounds
from verify.files import publish, require_writable, save
from verify.read.binary import read_binary
from verify.trusted.certificates.store import Certificate
from verify.trusted.errors import InputError

if TYPE_CHECKING:
    from verify.analysis.losses.results import LossAnalysis

_FIRST_LINES = 4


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
    parser.add_argument(
        "--probability",
        action="store_true",
        help="the variable is the true class's probability, sigmoid(y·f(x))",
    )
    parser.add_argument(
        "--labels",
        choices=("sign", "binary"),
        help="whether a label y in the formula is -1 or 1, or else 0 or 1",
    )
    parser.add_argument(
        "--where",
        action="append",
        default=[],
        metavar="CONDITION",
        help="confine the score, or give the range of a parameter (may be repeated)",
    )
    parser.add_argument(
        "--allow-negative", action="store_true", help="accept any loss that is bounded below"
    )
    parser.add_argument(
        "--kernel", action="store_true", help="give only answers that are kernel theorems"
    )
    parser.add_argument("--out", type=path, metavar="DIR", help="write a report with plots to DIR")
    add_analysis_options(parser)
    add_sample_options(parser)


def run(options: argparse.Namespace) -> int:
    apart = not (options.formulas[1:] or options.certificates or options.kernel)
    with Meanwhile(options.timeout, apart) as properness:
        return _run(options, properness)


def _run(options: argparse.Namespace, properness: Meanwhile) -> int:
    # These come after the worker has started, since it needs none of them.
    from verify.analysis.losses.api import analyze_loss
    from verify.analysis.losses.summary import UNDECIDED, as_text

    reading = {
        name: getattr(options, name) for name in ("where", "probability", "labels", "mirror")
    }
    losses = [read_binary(text, **reading) for text in options.formulas]
    if len(losses) > 1 and not all(
        a.is_margin_loss and not a.conditions.parameters for a in losses
    ):
        raise InputError("only margin losses with no conditions are compared: give one formula")
    if len(losses) > 1 and options.kernel:
        raise InputError("--kernel takes one formula")
    for folder in (options.out, options.certificates):
        if folder is not None:
            require_writable(folder)
    bounds = sample_bounds(options, losses)
    told: list[list[str]] = []

    def tell(analysis: LossAnalysis) -> None:
        """The heading, and the lines up to calibration that are settled."""
        for line in str(analysis).splitlines()[:_FIRST_LINES]:
            if not line.endswith(UNDECIDED):
                told.append(line.split())
                print(line, flush=True)

    properness.ask(losses[0])
    analyses = [
        analyze_loss(
            text,
            eta=options.eta,
            theta=options.theta,
            excess_risk=options.excess_risk,
            allow_negative=options.allow_negative,
            kernel=options.kernel,
            timeout=options.timeout,
            on_verdict=None if options.json or losses[1:] else tell,
            **reading,
        )
        for text in options.formulas
    ]
    analyses[0] = properness.completed(analyses[0])
    if options.certificates is not None:
        from verify.analysis.samples import sample_certificates

        found = [one for a in analyses for one in _certificates(a)]
        save(options.certificates, [*found, *sample_certificates(*bounds.values())])
    if options.out is not None:
        from verify.analysis.losses.report import PAGE, report_files

        publish(options.out, report_files(analyses), "loss")
    if not options.json:
        text = as_text(analyses) if len(analyses) > 1 else str(analyses[0])
        rest = "\n".join(line for line in text.splitlines() if line.split() not in told)
        print(rest, *bounds.values(), sep="\n\n")
        if options.out is not None:
            print(f"Report: {options.out / PAGE}")
    elif len(analyses) == 1:
        print_json(analyses[0].to_json() | {key: b.to_json() for key, b in bounds.items()})
    else:
        print_json({"losses": [analysis.to_json() for analysis in analyses]})
    proved = (bound.answer.holds for bound in bounds.values())
    return exit_code(*(analysis.calibrated for analysis in analyses), *proved)


def _certificates(analysis: LossAnalysis) -> list[Certificate]:
    from verify.analysis.certificates import certificates

    if analysis.family is not None:
        return analysis.family.certificates()
    proper = analysis.properness.certificates()
    if analysis.forms_answer is not None:
        forms = certificates({f"the closed forms of {analysis.shifted}": analysis.forms_answer})
        proper += [one for one in forms if one not in proper]
    if analysis.problem is not None:
        return analysis.problem.certificates() + proper
    body = analysis.certificate
    return proper if body is None else [Certificate("loss", str(analysis.shifted), body), *proper]
