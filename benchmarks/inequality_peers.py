"""Put one inequality to z3, cvc5 or SymPy, and print `proved`, `refuted` or `unknown`.

    python benchmarks/inequality_peers.py z3|cvc5|sympy CPU_SECONDS STATEMENT [CONDITION ...]

A peer is not asked whether the statement is defined, and gives no certificate.
"""

import resource
import sys
from fractions import Fraction
from functools import reduce

from verify.read.parser import parse_condition
from verify.read.symbolic import to_sympy
from verify.trusted.expr import Expr, all_of, rational_value

_TEMPLATES = {
    **{"add": "(+ {} {})", "sub": "(- {} {})", "mul": "(* {} {})", "div": "(/ {} {})"},
    **{"lt": "(< {} {})", "le": "(<= {} {})", "gt": "(> {} {})", "ge": "(>= {} {})"},
    **{"eq": "(= {} {})", "ne": "(distinct {} {})", "not": "(not {})", "neg": "(- {})"},
    **{"pi": "real.pi", "true": "true", "false": "false"},
    **{"exp": "(exp {})", "atan": "(arctan {})", "abs": "(ite (< {0} 0) (- {0}) {0})"},
    **{"sin": "(sin {})", "cos": "(cos {})"},
    "cosh": "(/ (+ (exp {0}) (exp (- {0}))) 2)",
    "sinh": "(/ (- (exp {0}) (exp (- {0}))) 2)",
    "tanh": "(- 1 (/ 2 (+ 1 (exp (* 2 {})))))",
}
_FOLDS = {
    **{"and": "(and {} {})", "or": "(or {} {})"},
    **{"max": "(ite (< {0} {1}) {1} {0})", "min": "(ite (< {0} {1}) {0} {1})"},
}


class Script:
    """SMT-LIB, with a fresh variable for each logarithm and root. Neither solver has erf."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._terms: dict[Expr, str] = {}

    def term(self, node: Expr) -> str:
        if node not in self._terms:
            self._terms[node] = self._term(node, [self.term(part) for part in node.args])
        return self._terms[node]

    def _fresh(self, law: str = "true") -> str:
        name = f"v{len(self.lines)}"
        self.lines.append(f"(declare-const {name} Real) (assert {law.format(name)})")
        return name

    def _term(self, node: Expr, args: list[str]) -> str:
        if (value := rational_value(node)) is not None:
            size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
            return size if value >= 0 else f"(- {size})"
        if node.op in _FOLDS:
            return reduce(_FOLDS[node.op].format, args)
        if node.op == "var":
            return self._fresh()
        if node.op == "log":
            return self._fresh(f"(= (exp {{0}}) {args[0]})")
        if node.op == "sqrt":
            return self._power(args[0], Fraction(1, 2))
        if node.op == "pow" and (exponent := rational_value(node.args[1])) is not None:
            return self._power(args[0], exponent)
        if node.op == "pow":
            return f"(exp (* {args[1]} {self.term(Expr('log', node.args[:1]))}))"
        return _TEMPLATES[node.op].format(*args)

    def _power(self, base: str, exponent: Fraction) -> str:
        if exponent.denominator > 1:
            base = self._fresh(f"(and (>= {{0}} 0) (= (*{' {0}' * exponent.denominator}) {base}))")
        product = f"(* 1.0 1.0{f' {base}' * abs(exponent.numerator)})"
        return product if exponent >= 0 else f"(/ 1.0 {product})"


def negated(statement: Expr, conditions: list[Expr]) -> str:
    script = Script()
    negation = script.term(all_of(*conditions, ~statement))
    return "\n".join([*script.lines, f"(assert {negation})"])


def by_z3(statement: Expr, conditions: list[Expr]) -> str:
    """z3 has no exp, so that is written as a power of its constant e."""
    import z3

    text = negated(statement, conditions).replace("(exp ", "(^ euler ")
    solver = z3.Solver()
    solver.from_string(text.replace("real.pi", "pi").replace("arctan", "atan"))
    return {"unsat": "proved", "sat": "refuted"}.get(str(solver.check()), "unknown")


def by_cvc5(statement: Expr, conditions: list[Expr]) -> str:
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setLogic("QF_NRAT")
    parser = cvc5.InputParser(solver)
    text = negated(statement, conditions)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, text, "inequality")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, parser.getSymbolManager())
    answer = solver.checkSat()
    return "proved" if answer.isUnsat() else "refuted" if answer.isSat() else "unknown"


def by_sympy(statement: Expr, conditions: list[Expr]) -> str:
    """`solveset` on the negation in one variable, and `simplify` and `ask` in several."""
    import sympy

    claim, domain = to_sympy(statement), to_sympy(all_of(*conditions))
    if len(claim.free_symbols) == 1:
        (symbol,) = claim.free_symbols
        inside = domain.as_set() if conditions else sympy.Reals
        holds = sympy.solveset(~claim, symbol, inside).is_empty
    else:
        holds = sympy.ask(sympy.simplify(claim), domain)
    return {True: "proved", False: "refuted", None: "unknown"}[holds]


if __name__ == "__main__":
    peer, seconds, *texts = sys.argv[1:]
    resource.setrlimit(resource.RLIMIT_CPU, (int(seconds), int(seconds)))
    first, *rest = map(parse_condition, texts)
    print({"z3": by_z3, "cvc5": by_cvc5, "sympy": by_sympy}[peer](first, rest))
