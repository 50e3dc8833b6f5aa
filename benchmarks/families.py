"""Families of margin losses as whole commands, and the kernel's tactics beside the loss checker.

    python benchmarks/families.py [CORPUS]
    python benchmarks/families.py --single [N]

The first runs `loss --where` on each row, and compares the regions with the row's. The second asks
both paths whether each of N generated losses, and each loss of tests/data/binary.jsonl, is
calibrated. A disagreement is a fault in one of them.
"""

import json
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from inequalities import HEADER, HERE, Run, line, run

from verify import InputError, prove
from verify.read.binary import read_binary
from verify.search.families import calibration
from verify.search.families.family import Family
from verify.search.losses import decisions
from verify.search.regions import ParameterRange
from verify.search.workspace import Workspace
from verify.stress import generators

DATA = HERE.parent / "tests" / "data"
SECONDS = 30


def rows_of(corpus: Path) -> list[dict[str, Any]]:
    return [json.loads(text) for text in corpus.read_text("utf-8").splitlines()]


def analyse(row: dict[str, Any]) -> Run:
    """Proved if the regions are the row's, and refuted if they contradict it."""
    flags = [word for condition in row["where"] for word in ("--where", condition)]
    output, cost = run("-m", "verify", "loss", row["formula"], *flags, "--json")
    answer = json.loads(output)
    yes, no, left = answer["regions"].values()
    sound = f"(not ({yes}) or ({row['region']})) and not (({no}) and ({row['region']}))"
    verdict = prove(sound, where=row["where"]).verdict
    if verdict == "proved" and left not in ("False", answer["no_loss"]):
        verdict = "unknown"
    if verdict != "proved":
        print(f"{row['id']}: {answer['regions']}", file=sys.stderr)
    return verdict, cost


def by_kernel(formula: str) -> bool | None:
    read = read_binary(formula)
    family = Family(read.formula, read.margin, ParameterRange(()))
    return calibration.decide_calibration(family, Workspace(SECONDS)).verdict


def by_checker(formula: str) -> bool | None:
    return decisions.decide_calibration(read_binary(formula).formula, Workspace(SECONDS)).holds


def timed(decide: Callable[[], bool | None]) -> tuple[bool | None, float]:
    started = time.process_time()
    try:
        return decide(), time.process_time() - started
    except InputError:
        return None, time.process_time() - started


def compare(name: str, formulas: list[str]) -> None:
    counts = Counter[str]()
    seconds: tuple[list[float], list[float]] = [], []
    for formula in formulas:
        (new, a), (old, b) = (timed(partial(path, formula)) for path in (by_kernel, by_checker))
        only = {(True, True): "neither", (True, False): "checker", (False, True): "kernel"}
        result = only.get((new is None, old is None), "agree" if new == old else "disagree")
        counts[result] += 1
        if result != "neither":
            seconds[0].append(a)
            seconds[1].append(b)
        if result in ("disagree", "checker"):
            print(f"{formula}: kernel {new}, loss checker {old}", file=sys.stderr, flush=True)
    cells = [counts[key] for key in ("agree", "disagree", "kernel", "checker", "neither")]
    medians = [f"{statistics.median(times):.2f}" for times in seconds]
    print("|", " | ".join(map(str, [name, *cells, *medians])), "|", flush=True)


def main() -> None:
    if sys.argv[1:2] == ["--single"]:
        print(
            "| | agree | disagree | kernel only | checker only | neither | kernel s | checker s |"
        )
        print("|---|" + "--:|" * 7)
        compare("corpus", [row["formula"] for row in rows_of(DATA / "binary.jsonl")])
        count = int(sys.argv[2]) if sys.argv[2:] else 200
        compare("generated", [generators.loss(Random(seed)) for seed in range(count)])
        return
    rows = rows_of(Path(sys.argv[1]) if sys.argv[1:] else DATA / "families.jsonl")
    print(HEADER)
    print(line("`python -m verify loss --where`", list(map(analyse, rows)), [True] * len(rows)))


if __name__ == "__main__":
    main()
