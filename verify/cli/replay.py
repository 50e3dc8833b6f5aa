"""`replay DIR`: certificates through the checkers, with none of the code that found them."""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path

from verify.claims.shipped import shipped
from verify.cli.certificate_folder import load
from verify.cli.common import (
    FAILS,
    HOLDS,
    UNDECIDED,
    add_solver_option,
    add_worker_options,
    path,
    print_json,
)
from verify.runner.pool import Lost, Pool
from verify.trusted.certificates.replay import Checked, Outcome, check, link
from verify.trusted.certificates.store import Certificate
from verify.trusted.errors import InputError
from verify.trusted.solver import confirmed_by_cvc5


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=path, metavar="DIR")
    add_solver_option(parser)
    parser.add_argument(
        "--allow",
        action="append",
        default=[],
        metavar="NAME",
        help="accept this flagged axiom or definition (may be repeated)",
    )
    add_worker_options(parser, "certificate", 600)


def run(options: argparse.Namespace) -> int:
    cvc5 = options.solver == "cvc5"
    outcomes = _replay(options.folder, cvc5, options.jobs, options.timeout)
    flags = sorted({flag for outcome in outcomes for flag in _flags(outcome)})
    counts = Counter(outcome.status for outcome in outcomes)
    if options.json:
        print_json(
            {
                "solver": options.solver,
                "certificates": [_fields(outcome) for outcome in outcomes],
                "flags": [{"name": name, "cause": cause} for name, cause in flags],
            }
        )
    else:
        ordered = sorted(outcomes, key=lambda outcome: outcome.status != "verified")
        lines = [line for outcome in ordered for line in _lines(outcome)]
        if foundations := sorted({name for o in outcomes for name in o.foundations}):
            lines.append(f"built-in foundations used: {', '.join(foundations)}")
        lines += [
            f"FLAGGED {name if name.isascii() else ascii(name)} {cause}" for name, cause in flags
        ]
        totals = ", ".join(f"{count} {status}" for status, count in counts.most_common())
        solvers = "z3 and cvc5" if cvc5 else "z3"
        lines.append(f"{totals}{f', {len(flags)} flagged' if flags else ''} ({solvers})")
        print("\n".join(map(_printable, lines)))
    if counts["rejected"]:
        return FAILS
    open_flags = [name for name, _ in flags if name not in options.allow]
    return UNDECIDED if counts["undecided"] or open_flags else HOLDS


def _replay(folder: Path, cvc5: bool, jobs: int, timeout: float) -> list[Outcome]:
    """The outcome for each certificate that is in `folder`, or that its manifest lists."""
    if cvc5:
        with confirmed_by_cvc5():  # If it is not installed, say so once.
            pass
    loaded = dict(load(folder))
    if not loaded:
        raise InputError(f"{folder} holds no certificates, so nothing was verified")
    certificates = {file: item for file, item in loaded.items() if isinstance(item, Certificate)}
    checked: dict[str, Checked] = {
        file: Outcome(file, "rejected", str(loaded[file])) for file in loaded.keys() - certificates
    }
    with Pool(partial(_check, certificates, cvc5), jobs, timeout) as pool:
        for file, answer in pool.map(certificates):
            if isinstance(answer, Lost):
                answer = Outcome(file, "undecided", answer.cause, certificates[file].name)
            checked[file] = answer
    return link(checked, shipped())


def _check(certificates: dict[str, Certificate], cvc5: bool, file: str) -> Checked:
    return check(file, certificates[file], shipped(), cvc5)


def _flags(outcome: Outcome) -> Iterator[tuple[str, str]]:
    for name, statement in outcome.axioms:
        yield name, f"is an axiom, not a built-in foundation: {statement}"
    yield from outcome.misleading.items()


def _fields(outcome: Outcome) -> dict[str, object]:
    sets = {"foundations": sorted(outcome.foundations), "axioms": _axiom_names(outcome)}
    return asdict(outcome) | sets


def _axiom_names(outcome: Outcome) -> list[str]:
    return sorted({name for name, _ in outcome.axioms})


def _lines(outcome: Outcome) -> Iterator[str]:
    if outcome.status != "verified":
        yield f"{outcome.status.upper()} {outcome.file}: {outcome.cause}"
        return
    yield f"{outcome.verdict} {outcome.id}" if outcome.verdict else f"verified {outcome.file}"
    yield from (f"    {statement}" for statement in outcome.statements)
    yield from (f"    where {name} := {body}" for name, body in outcome.definitions.items())
    if outcome.axioms:
        yield f"    only if these hold: {', '.join(_axiom_names(outcome))}"


def _printable(line: str) -> str:
    """Names come from the certificate, and must not start a line or steer the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in line)
