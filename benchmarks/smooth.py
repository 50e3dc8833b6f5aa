"""Verdicts and times on curved surrogates: `python benchmarks/smooth.py [ID-GLOB…]`.

Each model-labelled row of tests/data/smooth.jsonl is a whole command, start-up included.
"""

import json
import sys
import tempfile
from collections import Counter
from fnmatch import fnmatch
from pathlib import Path

from footprint import COLUMNS, measure

DATA = Path(__file__).parents[1] / "tests" / "data" / "smooth.jsonl"
COMMAND = """
import sys
from verify.cli.main import main
main([*sys.argv[1:], "--json", "--timeout", "300"])
"""


def main() -> None:
    print(f"| problem | outcome | c | {COLUMNS} |\n" + "|---" * 6 + "|")
    outcomes: Counter[str] = Counter()
    for row in map(json.loads, DATA.read_text("utf-8").splitlines()):
        if not any(fnmatch(row["id"], pattern) for pattern in sys.argv[1:] or ["*"]):
            continue
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            if "formula" in row:
                command = ["multiclass", row["formula"], f"--classes={row['classes']}"]
            else:
                problem = {key: row[key] for key in ("surrogate", "where", "target", "rule")}
                (folder / "problem.json").write_text(json.dumps(problem), "utf-8")
                command = ["problem", str(folder / "problem.json")]
            footprint = measure("-c", COMMAND, *command, folder=folder)
            answer = json.loads((folder / "output.log").read_text("utf-8"))
        pairs = [(answer[key], row[key]) for key in ("calibrated", "rule_calibrated") if key in row]
        if any(found not in (None, expected) for found, expected in pairs):
            outcome = "WRONG"
        else:
            outcome = "undecided" if any(found is None for found, _ in pairs) else "right"
        outcomes[outcome] += 1
        constant = (answer["regret_bound"] or {}).get("c", "")
        print(f"| {row['id']} | {outcome} | {constant} | {footprint} |", flush=True)
    print("\n" + ", ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))


if __name__ == "__main__":
    main()
