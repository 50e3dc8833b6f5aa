"""Terms as plain text, with every bracket that the reading needs and no name used twice."""

from verify.trusted.kernel.terms import BINDERS, BOOL, REAL, Term, body_at, variable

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
    seen: dict[Term, None] = {}
    waiting = [term]
    while waiting:
        if (current := waiting.pop()) not in seen:
            seen[current] = None
            waiting.extend(reversed(current.args))
    return list(seen)


def constants(term: Term) -> list[Term]:
    """The constants that a term uses, directly or through definitions, each after its own."""
    found: dict[Term, None] = {}

    def visit(within: Term) -> None:
        for part in subterms(within):
            if part.op == "constant" and part not in found:
                if part.data[2] is not None:
                    visit(part.data[2])
                found[part] = None

    visit(term)
    return list(found)


def open_binder(binder: Term) -> tuple[Term, Term]:
    """A binder's variable, under a name that nothing in its body has, and the body."""
    taken = {t.data[0] for t in subterms(binder) if t.op in ("variable", "constant")}
    name = binder.hint.rstrip("·") if binder.hint.rstrip("'·").isidentifier() else "x"
    while name in taken:
        name += "'"
    var = variable(name, binder.data)
    return var, body_at(binder, var)


def text(term: Term, tightness: int = 0) -> str:
    printed, binds = _print(term)
    return printed if binds >= tightness else f"({printed})"


def _print(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    if op == "number":
        return str(term.data), 7 if term.data < 0 else _ATOM if term.data.denominator == 1 else 8
    if op in ("variable", "constant"):
        return term.data[0], _ATOM
    if op == "bound":
        return f"#{term.data[0]}", _ATOM
    if op in BINDERS:
        names: list[str] = []
        while term.op == op and not (names and op == "choice"):
            var, term = open_binder(term)
            names.append(var.data[0] + ("" if var.sort == REAL else f": {var.sort}"))
        return f"{op} {', '.join(names)}. {text(term)}", 0
    if op == "=" and args[0].sort == BOOL:
        return f"{text(args[0], 3)} <-> {text(args[1], 3)}", 1
    if op in _INFIX:
        sign, binds, left, right = _INFIX[op]
        operands = [text(args[0], left), *(text(arg, right) for arg in args[1:])]
        return (sign if binds == 8 else f" {sign} ").join(operands), binds
    if op == "not" and args[0].op == "=" and args[0].args[0].sort != BOOL:
        return " != ".join(text(side, 7) for side in args[0].args), 6
    if op == "not":
        return f"not {text(args[0], 7)}", 5
    if op == "neg":
        return f"-{text(args[0], 10)}", 9
    if op == "^":
        return f"{text(args[0], _ATOM)}^{term.data}", 10
    if op == "if":
        return f"if {text(args[0], 1)} then {text(args[1], 1)} else {text(args[2])}", 0
    head, args = (text(args[0], _ATOM), args[1:]) if op == "apply" else (op, args)
    return f"{head}({', '.join(map(text, args))})" if args else head, _ATOM
