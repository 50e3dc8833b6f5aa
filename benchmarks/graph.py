"""How `all` and `replay` grow with the number of claims: `python benchmarks/graph.py [N…]`.

The claims bound a number of which only an axiom says anything, so each needs those that it
cites. In the chain each cites the one before. In the wide graph each cites the first, and one
more joins them all. The baseline runs the same proofs in a plain loop, with no workers,
experiments, reports or certificates.
"""

import sys
import tempfile
from pathlib import Path

from footprint import COLUMNS, measure

FIRST = """
from verify.logic import *
a = primitive("a", [], REAL, "Some number.")
c0 = axiom("t0.c0", then=a >= 0)
"""
CLAIM = """
@claim("t{topic}.c{k}", then=a >= -{k}, expected="conditional")
def c{k}(proof):
    proof.show(by=c{cited})
"""
JOIN = """
together("t0.whole", "All of them.", [{parts}]).expected = "conditional"
"""
LOOP = """
import generated
from verify.search.tactics.proof import run
for claim in generated.__claims__[1:]:
    run(claim.statement, claim.proof)
"""


def claims(shape: str, size: int) -> str:
    numbers = range(1, size + 1)
    text = FIRST + "".join(
        CLAIM.format(k=k, topic=k // 50, cited=k - 1 if shape == "chain" else 0) for k in numbers
    )
    return text + JOIN.format(parts=", ".join(f"c{k}" for k in numbers)) * (shape == "wide")


def main() -> None:
    print(f"| shape | claims | command | {COLUMNS} |\n|---|---|---|---|---|---|")
    run_all = ("-m", "verify", "all", "--from", "generated.py", "--certificates", "proofs")
    commands = {
        "plain loop": ("-c", LOOP),
        "`all`": run_all,
        "`replay`": ("-m", "verify", "replay", "proofs", "--allow", "t0.c0"),
    }
    for shape in ("chain", "wide"):
        for size in map(int, sys.argv[1:] or (375, 750, 1500)):
            with tempfile.TemporaryDirectory() as name:
                Path(name, "generated.py").write_text(claims(shape, size))
                for label, arguments in commands.items():
                    cost = measure(*arguments, folder=Path(name))
                    print(f"| {shape} | {size} | {label} | {cost} |", flush=True)


if __name__ == "__main__":
    main()
