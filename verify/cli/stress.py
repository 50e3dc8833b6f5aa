"""`stress TARGET`: seeded attempts to get a false verdict."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from importlib import import_module

from verify.cli.common import FAILS, HOLDS, UNDECIDED, add_worker_options, print_json
from verify.stress.trials import TIMED_OUT, Campaign, Trial, run_trials
from verify.trusted.errors import InputError

_MOST_TRIALS = 1_000_000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", choices=("claims", "certificates", "inputs", "problems"))
    parser.add_argument(
        "--count", type=_number, default=100, metavar="N", help="how many trials (default 100)"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default 0")
    parser.add_argument(
        "--skip",
        type=_number,
        default=0,
        metavar="N",
        help="start at this trial, to go on with a run or to repeat one trial",
    )
    parser.add_argument(
        "--kind", action="append", metavar="KIND", help="only trials of this kind (may be repeated)"
    )
    add_worker_options(parser, "trial", 20)


def run(options: argparse.Namespace) -> int:
    module = import_module(f"verify.stress.{options.target}")
    if unknown := set(options.kind or ()) - set(module.KINDS):
        raise InputError(f"unknown kind {min(unknown)!r}: choose from {', '.join(module.KINDS)}")
    kinds = tuple(kind for kind in module.KINDS if kind in (options.kind or module.KINDS))
    campaign: Campaign = getattr(module, options.target.title())(options.seed, kinds)
    numbers = campaign.numbers(options.skip, options.count)
    if not numbers:
        raise InputError(f"--skip {options.skip} with --count {options.count} leaves no trial")
    trials = []
    for trial in run_trials(campaign, numbers, options.jobs, options.timeout):
        trials.append(trial)
        if trial.is_fault:  # at once, so that an interrupted run has not found it in vain
            print(_line(trial), file=sys.stderr)
    trials.sort(key=lambda trial: trial.number)
    faults = sum(trial.is_fault for trial in trials)
    if options.json:
        print_json(
            {
                "target": options.target,
                "seed": options.seed,
                "faults": faults,
                "outcomes": {kind: _outcomes(trials, kind) for kind in kinds},
                "unnecessary": _unnecessary(trials),
                "trials": [vars(trial) for trial in trials],
            }
        )
    else:
        print("\n".join(_summary(trials, kinds)))
        print(f"trials: {len(trials)}, seed: {options.seed}, faults: {faults}")
    if all(trial.outcome == TIMED_OUT for trial in trials):
        return UNDECIDED
    return FAILS if faults else HOLDS


def _outcomes(trials: list[Trial], kind: str) -> Counter[str]:
    return Counter(trial.outcome for trial in trials if trial.kind == kind)


def _unnecessary(trials: list[Trial]) -> list[str]:
    dropped = (trial for trial in trials if trial.kind == "hypothesis")
    return sorted(trial.subject for trial in dropped if trial.outcome.startswith("proved"))


def _summary(trials: list[Trial], kinds: tuple[str, ...]) -> Iterator[str]:
    yield from (f"unnecessary: {subject}" for subject in _unnecessary(trials))
    for kind in kinds:
        if outcomes := _outcomes(trials, kind):
            yield f"{kind}: {_counts(outcomes)}"
        if answers := sum((t.answers for t in trials if t.kind == kind), Counter[str]()):
            yield f"  answers: {_counts(answers)}"


def _counts(counts: Counter[str]) -> str:
    return "; ".join(f"{count} {name}" for name, count in counts.most_common())


def _line(trial: Trial) -> str:
    return f"{trial.outcome.upper()} in trial {trial.number}: {trial.subject}\n    {trial.detail}"


def _number(text: str) -> int:
    if not (text.isdecimal() and len(text) < 10 and int(text) <= _MOST_TRIALS):
        raise argparse.ArgumentTypeError(f"expected a number up to {_MOST_TRIALS}, got {text!r}")
    return int(text)
