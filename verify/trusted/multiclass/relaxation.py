"""Conditions on the scores as problems for the solver.

The translation is exact for piecewise-linear formulas. Every other function becomes an unknown of
which only a few true facts are known, so `unsat` still proves that no scores meet the conditions.
The formulas must be defined at all scores.
"""

from fractions import Fraction

from verify.trusted.expr import ONE, RELATIONS, Expr, apply
from verify.trusted.multiclass.surrogate import Surrogate
from verify.trusted.multiclass.terms import factors, terms, total
from verify.trusted.solver import unsatisfiable

_SYMBOLS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=", "ne": "distinct"}
_KNOWN = ("mul", "exp", "log", "pow")
_HIGHEST_POWER = 8
# Linear problems must be settled by the solver's first, linear, attempt.
_LINEAR_EFFORT = 2000


def is_piecewise_linear(node: Expr) -> bool:
    """Whether a tidy formula is made of rational multiples, sums, maxima and cases alone."""
    if node.is_condition:
        return all(map(is_piecewise_linear, node.args))
    return all(
        key == ONE
        or (key.op in ("var", "max", "piecewise") and all(map(is_piecewise_linear, key.args)))
        for key in terms(node)
    )


def impossible(surrogate: Surrogate, *conditions: Expr) -> bool:
    """True only if no feasible scores meet all the conditions."""
    problem = Relaxation(surrogate, *conditions)
    if unsatisfiable(problem.linear_text, _LINEAR_EFFORT):
        return True
    return problem.text != problem.linear_text and unsatisfiable(problem.text)


class Relaxation:
    def __init__(self, surrogate: Surrogate, *conditions: Expr) -> None:
        self._names: dict[Expr, str] = {}
        self._lines: list[str] = []
        self._products: list[str] = []
        for score in surrogate.scores:
            self.term(score)
        if surrogate.sum_to_zero:
            conditions = (apply("eq", total(surrogate.scores), 0), *conditions)
        for condition in conditions:
            self._assert(self.condition(condition))

    @property
    def linear_text(self) -> str:
        """The problem without the facts that multiply two unknowns."""
        return "\n".join(self._lines)

    @property
    def text(self) -> str:
        return "\n".join([*self._lines, *(f"(assert {fact})" for fact in self._products)])

    def condition(self, node: Expr) -> str:
        if node.op in RELATIONS:
            return f"({_SYMBOLS[node.op]} {self.term(node.args[0] - node.args[1])} 0.0)"
        return f"({node.op} {' '.join(map(self.condition, node.args))})" if node.args else node.op

    def term(self, node: Expr) -> str:
        parts = [
            _number(c) if key == ONE else f"(* {_number(c)} {self._unknown(key)})"
            for key, c in terms(node).items()
        ]
        return f"(+ 0.0 {' '.join(parts)})" if parts else "0.0"

    def _assert(self, fact: str) -> None:
        self._lines.append(f"(assert {fact})")

    def _unknown(self, node: Expr) -> str:
        if node not in self._names:
            name = self._names[node] = node.name if node.op == "var" else f"t{len(self._names)}"
            self._lines.append(f"(declare-const {name} Real)")
            for fact in self._facts(node, name):
                self._assert(fact)
        return self._names[node]

    def _facts(self, node: Expr, name: str) -> list[str]:
        """What is known of a monomial. A branch not taken may be undefined: any value suits it."""
        if node.op == "var":
            return []
        if node.op == "max":
            arguments = [self.term(argument) for argument in node.args]
            attained = " ".join(f"(<= {name} {argument})" for argument in arguments)
            return [*(f"(>= {name} {argument})" for argument in arguments), f"(or {attained})"]
        if node.op == "piecewise":
            value = "0.0"
            for branch, condition in reversed(node.branches):
                value = f"(ite {self.condition(condition)} {self.term(branch)} {value})"
            return [f"(= {name} {value})"]
        return self._curve(node, name) + (
            [] if node.variables and node.op in _KNOWN else _bounds(node, name)
        )

    def _curve(self, node: Expr, name: str) -> list[str]:
        if node.op not in _KNOWN:
            return []
        if node.op == "mul":
            left, right = map(self.term, node.args)
            self._products.append(f"(= {name} (* {left} {right}))")
            return [f"(=> (and (>= {left} 0.0) (>= {right} 0.0)) (>= {name} 0.0))"]
        argument = self.term(node.args[0])
        if node.op == "exp":
            return [f"(> {name} 0.0)"]
        if node.op == "log":
            return [f"(= ({sign} {name} 0.0) ({sign} {argument} 1.0))" for sign in "<>"] + [
                f"(>= {name} {self.term(exponent)})" for exponent in _dominated(node.args[0])
            ]
        count = factors(node).get(node.args[0])
        if count is not None and abs(count) <= _HIGHEST_POWER:
            power = f"(* 1.0 {' '.join([argument] * abs(count))})"
            inverse = f"(or (= {argument} 0.0) (= (* {name} {power}) 1.0))"
            self._products.append(f"(= {name} {power})" if count > 0 else inverse)
        facts = [f"(=> (> {argument} 0.0) (> {name} 0.0))"]
        if count is not None and count % 2 == 0:
            facts.append(f"(>= {name} 0.0)")
        exponent = node.args[1]
        if exponent.op == "num" and exponent.value > 0:
            facts.append(f"(=> (= {argument} 0.0) (= {name} 0.0))")
            facts.append(f"(=> (>= {argument} 0.0) (= (<= {name} 1.0) (<= {argument} 1.0)))")
        return facts


def _dominated(argument: Expr) -> list[Expr]:
    """The a for which the argument is exp(a) or more, plus other positive terms."""
    parts = terms(argument)
    if not all(c > 0 and (key == ONE or key.op == "exp") for key, c in parts.items()):
        return []
    return [key.args[0] for key, c in parts.items() if c >= 1 and key != ONE]


def _bounds(node: Expr, name: str) -> list[str]:
    from verify.trusted.reals.intervals import enclose, interval

    low, high = enclose(node, dict.fromkeys(node.variables, interval(None, None))).fractions()
    ends = ((">=", low), ("<=", high))
    return [f"({sign} {name} {_number(end)})" for sign, end in ends if end is not None]


def _number(value: Fraction) -> str:
    size = f"{abs(value.numerator)}.0"
    if value.denominator > 1:
        size = f"(/ {size} {value.denominator}.0)"
    return f"(- {size})" if value < 0 else size
