"""Prove or refute a real inequality."""

import argparse
from dataclasses import replace
from functools import partial

from verify.analysis.inequalities import Inequality, answer, out_of_time, read_question
from verify.cli.common import add_analysis_options, exit_code, print_json
from verify.files import require_writable, save
from verify.runner.pool import Lost, Pool
from verify.trusted.certificates.store import Certificate
from verify.trusted.errors import InputError

_GRACE_SECONDS = 0.5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("statement", metavar="STATEMENT", help='such as "log(x) <= x - 1"')
    parser.add_argument(
        "--where",
        action="append",
        default=[],
        metavar="CONDITION",
        help='limit the domain, as in "0 < x < 1" (may be repeated)',
    )
    add_analysis_options(parser)


def run(options: argparse.Namespace) -> int:
    question = read_question(options.statement, options.where)
    if options.certificates is not None:
        require_writable(options.certificates)
    result = _in_worker(question, options.timeout)
    if options.certificates is not None and result.certificate is not None:
        save(options.certificates, [Certificate("inequality", result.question, result.certificate)])
    if options.json:
        print_json(result.to_json())
    else:
        print(result)
    return exit_code(result.holds)


def _in_worker(question: Inequality, timeout: float) -> Inequality:
    """Only a separate process can be stopped in the middle of a call into FLINT or z3."""
    with Pool(partial(_work, question, timeout), 1, timeout + _GRACE_SECONDS) as pool:
        ((_, outcome),) = pool.map(["prove"])
    if isinstance(outcome, Exception):
        raise outcome
    if not isinstance(outcome, Lost):
        return outcome
    if outcome.cause.startswith("stopped"):
        return out_of_time(question, timeout)
    return replace(question, note=f"The search was lost: {outcome.cause}.")


def _work(question: Inequality, timeout: float, _: str) -> Inequality | InputError:
    try:
        return answer(question, timeout)
    except InputError as error:
        return error
