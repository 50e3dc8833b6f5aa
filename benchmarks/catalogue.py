"""The built-in claims from cold: `python benchmarks/catalogue.py`.

Each command is a new process in an empty folder, and the toolkit keeps no cache. The baseline
is the cost of importing the libraries that the experiments need.
"""

import tempfile
from pathlib import Path

from footprint import COLUMNS, measure

COMMANDS = (
    "all --jobs 2",
    "all --jobs 1 --certificates proofs",
    "check * --jobs 2 --proofs-only",
    "replay proofs --jobs 2",
    "replay proofs --jobs 2 --solver cvc5",
)


def main() -> None:
    print(f"| command | {COLUMNS} |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        imports = "import sympy, cvxpy, hypothesis, matplotlib.figure, networkx, z3"
        print(f"| importing the libraries | {measure('-c', imports, folder=Path(name))} |")
        for command in COMMANDS:
            cost = measure("-m", "verify", *command.split(), folder=Path(name))
            print(f"| `{command}` | {cost} |", flush=True)


if __name__ == "__main__":
    main()
