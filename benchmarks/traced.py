"""`analyze_code` on every row of a corpus, in one process, so that imports are paid for once.

    python benchmarks/traced.py [CORPUS]

Prints a Markdown table, and on standard error the rows that were missed. A framework's import
includes what its tracer loads on first use, which one warm-up call for each stands for.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from verify import InputError, analyze_code
from verify.read.code.source import load
from verify.read.code.tracing import read_code

OUTCOMES = ("right", "undecided", "wrong")


def judge(loss: object, row: dict[str, Any]) -> str:
    try:
        found = analyze_code(loss, row["classes"], labels=row["labels"], framework=row["framework"])
    except InputError:
        return "right" if "refused" in row else "undecided"
    pairs = [(getattr(found, key), row.get(key)) for key in ("rule_calibrated", "proper")]
    if "refused" in row or any(answer not in (None, truth) for answer, truth in pairs):
        return "wrong"
    return "right" if all(answer == truth for answer, truth in pairs) else "undecided"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    default = Path(__file__).parents[1] / "tests" / "data" / "code.jsonl"
    parser.add_argument("corpus", nargs="?", type=Path, default=default)
    rows = list(map(json.loads, parser.parse_args().corpus.read_text("utf-8").splitlines()))
    os.environ["KERAS_BACKEND"] = "torch"
    for framework in {row["framework"] for row in rows}:
        read_code(lambda f, y: (f - y) ** 2, 2, "sign", framework)

    counts, seconds = Counter[str](), []
    with tempfile.TemporaryDirectory() as folder:
        for row in rows:
            file = Path(folder, f"{row['id']}.py")
            file.write_text(f"{row['setup']}\n\ncriterion = {row['loss']}\n", "utf-8")
            loss, start = load(f"{file}:criterion"), time.process_time()
            counts[outcome := judge(loss, row)] += 1
            seconds.append(time.process_time() - start)
            if outcome != "right":
                print(f"{row['id']}: {outcome}", file=sys.stderr)
    print(f"| {' | '.join(OUTCOMES)} | median CPU s | slowest CPU s |\n{'|--:' * 5}|")
    times = (f"{value:.1f}" for value in (statistics.median(seconds), max(seconds)))
    print(f"| {' | '.join([*(str(counts[name]) for name in OUTCOMES), *times])} |")


if __name__ == "__main__":
    main()
