"""Ask cvc5 or SymPy whether a loss is calibrated, and print `proved`, `refuted` or `unknown`.

    python benchmarks/loss_peers.py cvc5|sympy CPU_SECONDS FORMULA

A peer is given valid losses only, and is asked for nothing but this one verdict.
"""

import resource
import sys

from inequality_peers import Script

from verify.read.parser import parse_loss
from verify.read.symbolic import to_sympy
from verify.trusted.expr import Expr, var


class CaseScript(Script):
    """A valid loss always has a branch, so the last needs no condition."""

    def _term(self, node: Expr, args: list[str]) -> str:
        if node.op != "piecewise":
            return super()._term(node, args)
        text = args[-2]
        for position in range(len(args) - 4, -1, -2):
            text = f"(ite {args[position + 1]} {args[position]} {text})"
        return text


def by_cvc5(loss: Expr) -> str:
    """The definition: at each η > 1/2, some score beats every wrong-signed one by a margin."""
    import cvc5

    def risk(score: str) -> Expr:
        right, left = (
            loss.substitute(dict.fromkeys(loss.variables, t)) for t in (var(score), -var(score))
        )
        return var("eta") * right + (1 - var("eta")) * left

    # Each logarithm and root is a fresh variable, bound where its score is.
    script = CaseScript()
    try:
        eta, margin, _ = (script.term(var(name)) for name in ("eta", "margin", "good"))
        good = script.term(risk("good"))
        outer = len(script.lines)
        score, bad = script.term(var("bad")), script.term(risk("bad"))
    except KeyError:
        return "unknown"
    binders = [f"(v{index} Real)" for index in range(len(script.lines))]
    laws = [line.partition("(assert ")[2][:-1] for line in script.lines]
    text = (
        f"(declare-const {eta} Real) (assert (and (< 0.5 {eta}) (<= {eta} 1.0)))"
        f"(assert (forall ({' '.join(binders[1:outer])})"
        f" (=> (and (> {margin} 0.0) {' '.join(laws[:outer])})"
        f" (exists ({' '.join(binders[outer:])})"
        f" (and (<= {score} 0.0) {' '.join(laws[outer:])} (< {bad} (+ {good} {margin})))))))"
    )
    solver = cvc5.Solver(cvc5.TermManager())
    solver.setLogic("NRAT")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "loss")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    answer = solver.checkSat()
    return "proved" if answer.isUnsat() else "refuted" if answer.isSat() else "unknown"


def by_sympy(loss: Expr) -> str:
    """`is_convex`, and then the criterion on the one-sided slopes at 0."""
    import sympy

    phi = to_sympy(loss).rewrite(sympy.Piecewise)
    x = min(phi.free_symbols, default=sympy.Symbol("x", real=True))
    if not sympy.calculus.util.is_convex(phi, x):
        return "unknown"
    left, right = (sympy.limit(phi.diff(x), x, 0, side) for side in "-+")
    return "proved" if sympy.simplify(left - right) == 0 and right < 0 else "refuted"


if __name__ == "__main__":
    peer, seconds, formula = sys.argv[1:]
    resource.setrlimit(resource.RLIMIT_CPU, (int(seconds), int(seconds)))
    print({"cvc5": by_cvc5, "sympy": by_sympy}[peer](parse_loss(formula)))
