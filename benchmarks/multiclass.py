"""How `multiclass` grows with the number of classes: `python benchmarks/multiclass.py [K…]`.

The baseline is what one does without it: solve the conditional risk with CVXPY at 200 random
distributions, and see whether a wrong class reaches the top score. It proves nothing, and it cannot
see a failure that shows only at the boundary of the simplex.
"""

import sys
import tempfile
from pathlib import Path

from footprint import COLUMNS, measure

CLASSES = (3, 6, 10, 20)
# The formula, whether the scores sum to zero, and the loss for label y in CVXPY.
LOSSES = {
    "Weston–Watkins": (
        "Sum(Max(0, 1 - f[y] + f[j]), j != y)",
        False,
        "cp.sum(cp.pos(1 - f[y] + f[others]))",
    ),
    "Crammer–Singer": (
        "Max(Max(0, 1 - f[y] + f[j]), j != y)",
        False,
        "cp.max(cp.pos(1 - f[y] + f[others]))",
    ),
    "Lee–Lin–Wahba": ("Sum(Max(0, 1 + f[j]), j != y)", True, "cp.sum(cp.pos(1 + f[others]))"),
    "cross-entropy": ("log(Sum(exp(f[j]), j)) - f[y]", False, "cp.log_sum_exp(f) - f[y]"),
    "`exp(-f[y])`": ("exp(-f[y])", True, "cp.exp(-f[y])"),
}
COMMAND = """
import sys
from verify.cli.main import main
print({0: "calibrated", 1: "not calibrated", 3: "undecided"}[main(sys.argv[1:])])
"""
BASELINE = """
import cvxpy as cp, numpy as np
K = {classes}
f, p = cp.Variable(K), cp.Parameter(K, nonneg=True)
losses = [{loss} for y in range(K) for others in [np.delete(np.arange(K), y)]]
problem = cp.Problem(cp.Minimize(p @ cp.hstack(losses)), [cp.sum(f) == 0])
wrong = 0
for p.value in np.random.default_rng(0).dirichlet(np.ones(K), 200):
    problem.solve(solver=cp.CLARABEL)
    wrong += np.sum(f.value >= f.value[p.value.argmax()] - 1e-6) > 1
print(wrong, "wrong")
"""


def timed(*arguments: str) -> str:
    """The cells for one run: the last line that it prints, and its footprint."""
    with tempfile.TemporaryDirectory() as name:
        footprint = measure("-c", *arguments, folder=Path(name))
        answer = (Path(name) / "output.log").read_text("utf-8").splitlines()[-1]
    return f"{answer} | {footprint}"


def main() -> None:
    print(f"| loss | K | verdict | {COLUMNS} | baseline | {COLUMNS} |\n{'|---' * 10}|")
    for name, (formula, centred, loss) in LOSSES.items():
        for classes in sys.argv[1:] or map(str, CLASSES):
            constraint = ["--sum-to-zero"] if centred else []
            ours = timed(COMMAND, "multiclass", formula, "--classes", classes, *constraint)
            baseline = timed(BASELINE.format(classes=classes, loss=loss))
            print(f"| {name} | {classes} | {ours} | {baseline} |", flush=True)


if __name__ == "__main__":
    main()
