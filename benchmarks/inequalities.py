"""`prove` beside z3, cvc5 and SymPy, each as a whole command on every row (Linux and macOS).

    python benchmarks/inequalities.py [CORPUS] [--peer-seconds N] [--no-peers]

Prints a Markdown table, and on standard error the rows that `prove` missed.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from footprint import Footprint, compile_packages, wait_for

HERE = Path(__file__).parent
BASELINE = "import sympy, cvxpy"
HEADER = """| | right | undecided | wrong | median s | slowest s | median CPU s | peak MiB |
|---|--:|--:|--:|--:|--:|--:|--:|"""
Run = tuple[str, Footprint]


def run(*arguments: str | Path) -> Run:
    """What a Python command prints, and what it costs. A crash prints nothing."""
    compile_packages()
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *arguments], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        output = process.stdout.read() if process.stdout else ""
        return output, wait_for(process, started)


def outcome(output: str, truth: bool) -> str:
    if not output.startswith(("proved", "refuted")):
        return "undecided"
    return "right" if output.startswith("proved") == truth else "wrong"


def line(name: str, runs: list[Run], truths: list[bool]) -> str:
    outcomes = [outcome(output, truth) for (output, _), truth in zip(runs, truths, strict=False)]
    counts = [str(outcomes.count(k)) if truths else "" for k in ("right", "undecided", "wrong")]
    walls = [cost.wall for _, cost in runs]
    costs = [
        f"{statistics.median(walls):.2f}",
        f"{max(walls):.1f}",
        f"{statistics.median(cost.cpu for _, cost in runs):.2f}",
        f"{max(cost.mebibytes for _, cost in runs):.0f}",
    ]
    return f"| {' | '.join([name, *counts, *costs])} |"


def read_corpus(description: str, name: str) -> tuple[argparse.Namespace, list[Any]]:
    parser = argparse.ArgumentParser(description=description)
    default = HERE.parent / "tests" / "data" / name
    parser.add_argument("corpus", nargs="?", type=Path, default=default)
    parser.add_argument("--peer-seconds", default="3", help="CPU seconds for each row (default 3)")
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    return options, [json.loads(text) for text in options.corpus.read_text("utf-8").splitlines()]


def main() -> None:
    options, rows = read_corpus(__doc__, "inequalities.jsonl")
    truths = [row["true"] for row in rows]

    print(HEADER)
    runs = []
    for row in rows:
        where = [f"--where={condition}" for condition in row["where"]]
        runs.append(run("-m", "verify", "prove", row["statement"], *where))
        if (result := outcome(runs[-1][0], row["true"])) != "right":
            print(f"{row['id']}: {result}", file=sys.stderr)
    print(line("`python -m verify prove`", runs, truths), flush=True)
    print(line(f'`python -c "{BASELINE}"`', [run("-c", BASELINE) for _ in range(5)], []))
    for peer in () if options.no_peers else ("z3", "cvc5", "SymPy"):
        command = HERE / "inequality_peers.py", peer.lower(), options.peer_seconds
        runs = [run(*command, row["statement"], *row["where"]) for row in rows]
        print(line(peer, runs, truths), flush=True)


if __name__ == "__main__":
    main()
