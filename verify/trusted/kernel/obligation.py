"""Write formulas as a quantifier-free problem in real arithmetic.

Whatever is not arithmetic or a connective (an application, a quantified formula) becomes a
fresh unknown. Two such terms of the same shape are equal when the values that fill the shape
are. Values of other sorts are numbered by reals, which loses nothing, since only equality is
asked of them. So every model of the formulas gives a model of the problem, and `unsat` is sound.
"""

from verify.trusted.kernel.terms import BOOL, Term

_SAME_IN_SMTLIB = frozenset(("+", "-", "*", "<", "<=", ">", ">=", "=", "and", "or", "not"))
_TEMPLATES = {
    "true": "true",
    "false": "false",
    "neg": "(- {0})",
    "implies": "(=> {0} {1})",
    "if": "(ite {0} {1} {2})",
    "abs": "(ite (< {0} 0.0) (- {0}) {0})",
    "max": "(ite (< {0} {1}) {1} {0})",
    "min": "(ite (< {0} {1}) {0} {1})",
}
_LONGEST_INLINE = 200


def smt_sort(term: Term) -> str:
    return "Bool" if term.sort == BOOL else "Real"


def shape(term: Term, fillers: list[Term]) -> object:
    """A term with holes for its largest self-contained values, which are added to `fillers`."""
    parts: list[object] = [term.op, term.data]
    for arg in term.args:
        if not arg.loose and not arg.sort.parts:
            fillers.append(arg)
            parts.append(arg.sort)
        else:
            parts.append(shape(arg, fillers) if arg.args and arg.op != "choice" else arg.key)
    return tuple(parts)


class Obligation:
    """SMT-LIB commands under construction. No name from a term ever reaches the text."""

    def __init__(self) -> None:
        self.commands: list[str] = []
        self._written: dict[int, str] = {}
        self._by_shape: dict[object, list[tuple[str, list[Term]]]] = {}

    def require(self, formula: str) -> None:
        self.commands.append(f"(assert {formula})")

    def write(self, term: Term) -> str:
        if (written := self._written.get(term.key)) is None:
            written = self._translate(term)
            if len(written) > _LONGEST_INLINE:
                name = f"d{len(self.commands)}"
                self.commands.append(f"(define-fun {name} () {smt_sort(term)} {written})")
                written = name
            self._written[term.key] = written
        return written

    def declare(self, term: Term) -> str:
        name = f"x{len(self.commands)}"
        self.commands.append(f"(declare-const {name} {smt_sort(term)})")
        return name

    def opaque(self, term: Term) -> str:
        fillers: list[Term] = []
        alike = self._by_shape.setdefault(shape(term, fillers), [])
        name = self.declare(term)
        earlier = list(alike)
        alike.append((name, fillers))
        self._written[term.key] = name
        for other, others in earlier:
            pairs = [(a, b) for a, b in zip(fillers, others, strict=True) if a != b]
            if not any(a.op == b.op == "number" for a, b in pairs):
                same = " ".join(f"(= {self.write(a)} {self.write(b)})" for a, b in pairs)
                self.require(f"(=> (and true true {same}) (= {name} {other}))")
        return name

    def _translate(self, term: Term) -> str:
        if term.op == "number":
            size = f"(/ {abs(term.value.numerator)}.0 {term.value.denominator}.0)"
            return f"(- {size})" if term.value < 0 else size
        if term.op in _SAME_IN_SMTLIB:
            return f"({term.op} {' '.join(map(self.write, term.args))})"
        if term.op in _TEMPLATES:
            return _TEMPLATES[term.op].format(*map(self.write, term.args))
        if term.op == "^":
            return f"(* 1.0{f' {self.write(term.args[0])}' * term.exponent})"
        if term.op == "/":
            top, bottom = map(self.write, term.args)
            if term.args[1].op == "number" and term.args[1].value:
                return f"(/ {top} {bottom})"
            quotient = self.opaque(term)
            self.require(f"(or (= {bottom} 0.0) (= (* {quotient} {bottom}) {top}))")
            return quotient
        return self.opaque(term) if term.args and term.op != "choice" else self.declare(term)
