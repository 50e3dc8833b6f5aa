"""Terms as plain text, with every bracket that the reading needs and no name used twice."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.trusted.kernel.terms import Sort, Term

BINDERS = ("lambda", "forall", "exists", "choice")
# Operator: its sign, how tightly it binds, and how tightly its left and right operands must.
_INFIX = {
    "implies": ("->", 2, 3, 2),
    "or": ("or", 3, 5, 5),
    "and": ("and", 4, 5, 5),
    **{op: (op, 6, 7, 7) for op in ("<", "<=", ">", ">=", "=")},
    "+": ("+", 7, 7, 8),
    "-": ("-", 7, 7, 8),
    "*": ("*", 8, 8, 10),
    "/": ("/", 8, 8, 10),
}
_ATOM = 11


def subterms(term: Term) -> list[Term]:
    """Each distinct subterm once, in reading order. Definitions are not entered."""
    seen: dict[int, Term] = {}
    waiting = [term]
    while waiting:
        if (current := waiting.pop()).key not in seen:
            seen[current.key] = current
            waiting += current.args[::-1]
    return list(seen.values())


def constants(term: Term) -> list[Term]:
    """The constants that a term uses, directly or through definitions, each after its own."""
    found: dict[Term, None] = {}

    def visit(within: Term) -> None:
        for part in subterms(within):
            if part.op == "constant" and part not in found:
                if part.definition is not None:
                    visit(part.definition)
                found[part] = None

    visit(term)
    return list(found)


def bound_name(binder: Term, outer: tuple[str, ...] = ()) -> str:
    """A name for a binder's variable that nothing in its body has, its `outer` ones included."""
    taken = {t.name for t in subterms(binder) if t.op in ("variable", "constant")}
    taken |= {outer[-1 - index] for index, _ in binder.loose if index < len(outer)}
    name = binder.hint.rstrip("·") if binder.hint.rstrip("'·").isidentifier() else "x"
    while name in taken:
        name += "'"
    return name


def text(term: Term, write: Callable[[Term | Sort | str], str] | None = None) -> str:
    """`write` prints the names: it is given each constant, sort and bound variable's name."""
    return _Printer(write or _as_named).text(term)


def _as_named(named: Term | Sort | str) -> str:
    return str(named) if isinstance(named, (str, tuple)) else named.name


class _Printer:
    def __init__(self, write: Callable[[Term | Sort | str], str]) -> None:
        self._write = write
        self._outer: tuple[str, ...] = ()

    def text(self, term: Term, tightness: int = 0) -> str:
        printed, binds = self._binder(term) if term.op in BINDERS else self._print(term)
        return printed if binds >= tightness else f"({printed})"

    def _binder(self, term: Term) -> tuple[str, int]:
        op, outer, names = term.op, self._outer, list[str]()
        while term.op == op and not (names and op == "choice"):
            self._outer += (bound_name(term, self._outer),)
            sort = "" if str(term.bound_sort) == "Real" else f": {self._write(term.bound_sort)}"
            names.append(self._write(self._outer[-1]) + sort)
            term = term.args[0]
        body, self._outer = self.text(term), outer
        return f"{op} {', '.join(names)}. {body}", 0

    def _print(self, term: Term) -> tuple[str, int]:
        op, args, text = term.op, term.args, self.text
        if op == "number":
            value = term.value
            return str(value), 7 if value < 0 else _ATOM if value.denominator == 1 else 8
        if op in ("variable", "constant"):
            return self._write(term), _ATOM
        if op == "bound":
            known = term.index < len(self._outer)
            return self._write(self._outer[-1 - term.index]) if known else f"#{term.index}", _ATOM
        if op == "=" and str(args[0].sort) == "Bool":
            return f"{text(args[0], 3)} <-> {text(args[1], 3)}", 1
        if op in _INFIX:
            sign, binds, left, right = _INFIX[op]
            operands = [text(args[0], left), *(text(arg, right) for arg in args[1:])]
            return (sign if binds == 8 else f" {sign} ").join(operands), binds
        if op == "not" and args[0].op == "=" and str(args[0].args[0].sort) != "Bool":
            return " != ".join(text(side, 7) for side in args[0].args), 6
        if op == "not":
            return f"not {text(args[0], 7)}", 5
        if op == "neg":
            return f"-{text(args[0], 10)}", 9
        if op == "^":
            return f"{text(args[0], _ATOM)}^{term.exponent}", 10
        if op == "if":
            return f"if {text(args[0], 1)} then {text(args[1], 1)} else {text(args[2])}", 0
        head, args = (text(args[0], _ATOM), args[1:]) if op == "apply" else (op, args)
        return f"{head}({', '.join(map(text, args))})" if args else head, _ATOM
