"""The built-in claims, cold and warm: `python benchmarks/catalogue.py`.

Each command is a new process, on a copy of the two packages with a cache of its own. A machine's
speed drifts, so each row is the median of five runs. A run's ratio is to the median of the imports
of SymPy and CVXPY that are timed just before and just after it.
"""

import os
import re
import shutil
import statistics
import tempfile
from pathlib import Path

from footprint import COLUMNS, Footprint, compile_packages, measure

ROOT = Path(__file__).parent.parent
BASELINE = "import sympy, cvxpy"
RUNS = 5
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
    imports: list[Footprint] = []

    def time_imports() -> None:
        imports.extend(measure("-c", BASELINE, folder=folder) for _ in range(2))

    def run(command: str) -> Footprint:
        return measure("-m", "verify", *command.split(), folder=folder)

    def row(command: str, note: str = "", *, edit: bool = False) -> None:
        runs = []
        time_imports()
        for _ in range(RUNS):
            if edit:
                edit_a_proof(folder)
            cost = run(command)
            time_imports()
            runs.append((cost.wall / statistics.median(c.wall for c in imports[-4:]), cost))
        runs.sort(key=lambda pair: pair[0])
        (ratio, cost), spread = runs[RUNS // 2], f"{runs[0][0]:.1f} to {runs[-1][0]:.1f}"
        print(f"| `{command}`{note} | {ratio:.1f} | {spread} | {cost} |", flush=True)

    print(f"| command | ratio | range | {COLUMNS} |\n|---|--:|--:|--:|--:|--:|")
    measure("-c", BASELINE, folder=folder)  # The first would also read the libraries from disk.
    row("all --fresh")
    run("all")
    row("all", ", nothing changed")
    row("list")
    row("show calibration.convex", ", after `all`")
    (folder / "claims.py").write_text(OWN_CLAIMS, "utf-8")
    run("all --from claims.py --out own")
    row("all --from claims.py --out own", ", again")
    row("all", ", one proof edited", edit=True)
    run("all --check --certificates proofs")
    row("replay proofs")
    row("replay proofs --solver cvc5")
    usual = sorted(imports, key=lambda cost: cost.wall)[len(imports) // 2]
    print(f'| `python -c "{BASELINE}"` | 1 | | {usual} |')


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for package in ("verify", "theorems"):
            shutil.copytree(ROOT / package, Path(name, package))
        compile_packages(Path(name))
        os.environ["SURROGATE_VERIFY_CACHE"] = str(Path(name, "cache"))
        report(Path(name))
