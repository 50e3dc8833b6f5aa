"""The time and memory of `multiclass` on families: `python benchmarks/every_k.py [CORPUS]`.

Each row is a whole command, start-up included. Its regions are compared with the row's label on a
grid of members.
"""

import json
import statistics
import sys
import tempfile
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import Any

from footprint import COLUMNS, measure

from verify.read.symbolic import read_condition
from verify.search.cells import holds_at
from verify.trusted.expr import all_of, num

DATA = Path(__file__).parents[1] / "tests" / "data" / "multiclass_families.jsonl"
VALUES = [Fraction(n, 6) for n in range(-24, 25)]
COMMAND = """
import contextlib, sys
from verify.cli.main import main
with open(sys.argv[1], "w") as file, contextlib.redirect_stdout(file):
    main([*sys.argv[2:], "--json"])
"""


def judged(row: dict[str, Any], answer: dict[str, Any]) -> str:
    names, outcomes = answer["parameters"], set()
    within = all_of(*(read_condition(text, names) for text in answer["where"]))
    texts = row["region"], answer["regions"]["calibrated"], answer["regions"]["not_calibrated"]
    conditions = [read_condition(text, names) for text in texts]
    for values in product(*((2, 3, 4, 50) if name == "K" else VALUES for name in names)):
        member = dict(zip(names, map(num, values), strict=True))
        if holds_at(within, member):
            truth, yes, no = (holds_at(condition, member) for condition in conditions)
            outcomes.add(
                "WRONG" if (no if truth else yes) else "right" if yes or no else "undecided"
            )
    return next(word for word in ("WRONG", "undecided", "right") if word in outcomes)


def main() -> None:
    print(f"| family | calibrated where | answer | {COLUMNS} |\n" + "|---" * 6 + "|")
    seconds = []
    with tempfile.TemporaryDirectory() as name:
        file = Path(name, "answer.json")
        for row in map(json.loads, Path(*sys.argv[1:] or [DATA]).read_text("utf-8").splitlines()):
            flags = [f"--where={condition}" for condition in row["where"]]
            flags += [f"--classes={row['classes']}"] * bool(row["classes"])
            flags += ["--sum-to-zero"] * (row["constraint"] == "sum-to-zero")
            words = "multiclass", row["formula"], *flags
            cost = measure("-c", COMMAND, file, *words, folder=Path(name))
            answer = json.loads(file.read_text("utf-8"))
            seconds.append(cost.cpu)
            region = answer["regions"]["calibrated"]
            print(f"| {row['id']} | `{region}` | {judged(row, answer)} | {cost} |")
    print(f"\nThe median is {statistics.median(seconds):.1f} CPU seconds.")


if __name__ == "__main__":
    main()
