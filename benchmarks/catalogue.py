"""The built-in claims, cold and warm: `python benchmarks/catalogue.py`.

Each command is a new process, on a copy of the two packages with a cache of its own. Its time is
also given as a ratio to the median of nine imports of SymPy and CVXPY, around the cold run.
"""

import os
import re
import shutil
import statistics
import tempfile
from pathlib import Path

from footprint import COLUMNS, compile_packages, measure

ROOT = Path(__file__).parent.parent
BASELINE = "import sympy, cvxpy"
OWN_CLAIMS = """
from theorems.declare import holds, is_calibrated

is_calibrated("mine.safe", "sqrt(1 + x^2) - x")
holds("mine.tangent", "exp(x) >= 1 + x")
"""


def edit_a_proof(folder: Path) -> None:
    file = folder / "theorems" / "calibration" / "convex.py"
    text, edits = re.subn(
        r"\n    p\.", "\n    p.have(eta <= eta)\n    p.", file.read_text("utf-8"), count=1
    )
    assert edits
    file.write_text(text, "utf-8")


def report(folder: Path) -> None:
    imports = [measure("-c", BASELINE, folder=folder) for _ in range(5)]
    cold = measure("-m", "verify", "all", "--fresh", folder=folder)
    imports += [measure("-c", BASELINE, folder=folder) for _ in range(4)]
    baseline = statistics.median(cost.wall for cost in imports)
    print(f"| command | ratio | {COLUMNS} |\n|---|--:|--:|--:|--:|")
    print(f"| `{BASELINE}` | 1 | {next(c for c in imports if c.wall == baseline)} |")

    def run(command: str, note: str | None = "") -> None:
        cost = measure("-m", "verify", *command.split(), folder=folder)
        if note is not None:
            print(f"| `{command}`{note} | {cost.wall / baseline:.1f} | {cost} |", flush=True)

    print(f"| `all --fresh` | {cold.wall / baseline:.1f} | {cold} |", flush=True)
    run("all", None)
    run("all", ", nothing changed")
    run("list")
    run("show calibration.convex")
    (folder / "claims.py").write_text(OWN_CLAIMS, "utf-8")
    run("all --from claims.py --out own", None)
    run("all --from claims.py --out own", ", again")
    edit_a_proof(folder)
    run("all", ", one proof edited")
    run("all --check --certificates proofs", None)
    run("replay proofs")
    run("replay proofs --solver cvc5")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for package in ("verify", "theorems"):
            shutil.copytree(ROOT / package, Path(name, package))
        compile_packages(Path(name))
        os.environ["SURROGATE_VERIFY_CACHE"] = str(Path(name, "cache"))
        report(Path(name))
