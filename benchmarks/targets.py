"""The time and memory of `problem` and `multiclass --target`: `python benchmarks/targets.py`.

Each row is a whole command, start-up included. The expected verdict on some rule is from the
literature or model-labelled, and a run that gives another is marked.
"""

import json
import statistics
import sys
import tempfile
from itertools import product
from pathlib import Path

from footprint import COLUMNS, measure

CS = "Max(0, 1 + Max(f[j], j != y) - f[y])"
WW = "Sum(Max(0, 1 + f[j] - f[y]), j != y)"
OVA = "Max(0, 1 - f[y]) + Sum(Max(0, 1 + f[j]), j != y)"
LLW = "Sum(Max(0, 1 + f[j]), j != y)"
THRESHOLDS = "Sum(Max(0, 1 - f[j]), j < y) + Sum(Max(0, 1 + f[j]), y <= j < K)"
RAMP = "Min(1, Max(0, 1 + Max(f[j], j != y) - f[y]))"
CE = "log(Sum(exp(f[j]), j)) - f[y]"
# The name, the formula, the classes, the target, other flags, and whether some rule is calibrated.
NAMED = [
    ("Crammer–Singer", CS, 3, "abstain:1/2", (), True),
    ("Crammer–Singer", CS, 5, "abstain:1/2", (), True),
    ("Crammer–Singer", CS, 5, "abstain:1/3", (), False),
    ("Crammer–Singer", CS, 8, "abstain:1/2", (), True),
    ("one-versus-all hinge", OVA, 5, "abstain:1/2", (), True),
    ("one-versus-all hinge", OVA, 8, "abstain:1/2", (), True),
    ("Weston–Watkins", WW, 5, "zero-one", (), False),
    ("Weston–Watkins", WW, 4, "top:2", (), False),
    ("Lee–Lin–Wahba", LLW, 5, "zero-one", ("--sum-to-zero",), True),
    ("multiclass ramp", RAMP, 4, "zero-one", (), True),
    ("all-threshold hinge", THRESHOLDS, 5, "ordinal", (), True),
    ("absolute error", "Abs(f[1] - y)", 5, "zero-one", (), False),
    ("cross-entropy", CE, 4, "top:2", (), True),
]
COMMAND = """
import sys
from verify.cli.main import main
main([*sys.argv[1:], "--json", "--timeout", "300"])
"""


def binary_encoding(bits: int) -> dict[str, object]:
    """Abstention at a cost of 1/2, with one score for each bit of the label."""
    codes = [list(enumerate(code, 1)) for code in product("+-", repeat=bits)]
    labels = range(len(codes))
    return {
        "surrogate": [f"Max(0, {', '.join(f'1 - {s}f{i}' for i, s in code)})" for code in codes],
        "target": [*([int(y != k) for y in labels] for k in labels), ["1/2"] * len(codes)],
        "rule": [*(" and ".join(f"{s}f{i} > 1/2" for i, s in code) for code in codes), "True"],
    }


def main() -> None:
    print(f"| surrogate | labels | target | calibrated | c | {COLUMNS} |\n" + "|---" * 8 + "|")
    small = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        runs = [
            (
                title,
                k,
                target,
                right,
                ["multiclass", loss, f"--classes={k}", "--target", target, *more],
            )
            for title, loss, k, target, more, right in NAMED
        ]
        for bits in (2, 3, 4):
            (file := folder / f"bits{bits}.json").write_text(json.dumps(binary_encoding(bits)))
            runs.append(("binary encoding", 2**bits, "abstain:1/2", True, ["problem", str(file)]))
        for title, labels, target, right, arguments in runs:
            footprint = measure("-c", COMMAND, *arguments, folder=folder)
            answer = json.loads((folder / "output.log").read_text("utf-8"))
            verdict = f"{answer.get('calibrated')}" + " (unexpected)" * (
                answer.get("calibrated") != right
            )
            c = (answer.get("regret_bound") or {}).get("c", "")
            print(f"| {title} | {labels} | {target} | {verdict} | {c} | {footprint} |")
            sys.stdout.flush()
            small += [footprint] * (labels <= 5)
    wall, cpu = (statistics.median(getattr(f, kind) for f in small) for kind in ("wall", "cpu"))
    print(f"\nMedian with up to 5 labels: {wall:.1f} s, and {cpu:.1f} s of CPU.")


if __name__ == "__main__":
    main()
