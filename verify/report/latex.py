"""Terms as LaTeX that reads in one way only."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import count, groupby

from verify.report import shorthand, symbols, templates
from verify.report.templates import (
    AND,
    ATOM,
    BINDER,
    FRACTION,
    IFF,
    IMPLIES,
    NEGATIVE,
    NOT,
    OPEN_ENDED,
    OR,
    POWER,
    PRODUCT,
    RELATION,
    SUM,
    Slot,
)
from verify.report.typesetting import bracket, group, is_tall, one_line, unmarked, width
from verify.search.tactics.language import DEFINITIONS, all_of, eq
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.terms import BOOL, REAL, Sort, Term, as_term, variable
from verify.trusted.kernel.terms import body_at as at

_RELATIONS = {"<": r"\lt", "<=": r"\le", ">": r"\gt", ">=": r"\ge", "=": "="}
_QUANTIFIERS = {"forall": r"\forall", "exists": r"\exists"}
_LONGEST_UNFOLDED = 26
_SUM = r"\sum_{#{2.var}} "  # over all the classes

Printed = tuple[str, int]  # LaTeX with its possible breaks marked, and how tightly it binds


def formula(term: Term) -> str:
    """A term on one line."""
    return one_line(Printer([term]).show(term))


@cache
def is_unfolded(constant: Term) -> bool:
    """A short abbreviation with no notation of its own reads better as what it stands for."""
    known = DEFINITIONS.get(constant)
    if known is None or known.tex is not None or not known.transparent:
        return False
    return width(formula(constant.unfolded(*known.parameters))) <= _LONGEST_UNFOLDED


@cache
def visible(term: Term) -> tuple[Term, ...]:
    """The constants that a reader meets in a term, in reading order."""
    found = (t for t in subterms(term) if t.op == "constant")
    inner = (visible(t.definition) if is_unfolded(t) else (t,) for t in found)
    return tuple(dict.fromkeys(constant for each in inner for constant in each))


@cache
def _letter(constant: Term) -> str | None:
    known = DEFINITIONS.get(constant)
    if known and known.tex is not None:
        return templates.symbol(known.tex)
    return one_line(symbols.name(constant.name, upright=True))


class Printer:
    """Prints terms that are read together, so that no symbol has two meanings among them.

    Given the statement or definition that they are `within`, it writes a textbook's shorthand.
    """

    def __init__(self, terms: Iterable[Term], within: Term | None = None) -> None:
        whole = list(terms)
        self._is_brief = within is not None
        self._has_vectors = within is not None and shorthand.has_classes(within)
        shown = {constant for term in whole for constant in visible(term)}
        self._letters = set(map(_letter, shown))
        for constant in shown if self._is_brief else ():
            self._letters.update(map(templates.symbol, shorthand.BRIEF.get(constant.name, ())))
        self._spelling: dict[str, str] = {}
        for text in sorted({text for term in whole for text, _ in term.free}):
            printed = _symbol(text)
            clash = printed in self._spelling.values()
            self._spelling[text] = symbols.words(text, r"\mathtt") if clash else printed
        self._in_scope = list(self._spelling.values())

    def show(self, term: Term, needs: int = BINDER) -> str:
        return _within(self.print(term), needs)

    def declare(self, variables: Sequence[Term], show_real: bool = True) -> list[str]:
        """One declaration for each run of variables of one sort."""
        runs = []

        def typing(var: Term) -> str:
            if self._has_vectors and shorthand.goes_without_saying(var):
                return ""
            return symbols.typing(var.sort) if show_real or var.sort != REAL else ""

        for kind, members in groupby(variables, key=typing):
            runs.append(f"{', '.join(map(self.show, members))} {kind}".rstrip())
        return runs

    def conjuncts(self, formulas: Sequence[Term]) -> list[Printed]:
        """The formulas in order, with a ≤ b and b < c joined as a ≤ b < c."""
        chains: list[list[Term]] = []
        for link in formulas:
            last = chains[-1][-1] if chains else None
            if last is not None and _rises(link):
                if last.op in (">", ">=") and last.args[0] == link.args[0]:
                    last = chains[-1][-1] = Term(last.op.replace(">", "<"), last.args[::-1])
                if _rises(last) and last.args[1] == link.args[0] and link.args[0].op != "number":
                    chains[-1].append(link)
                    continue
            chains.append([link])
        return [self._chain(chain) if chain[1:] else self.print(chain[0]) for chain in chains]

    def print(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op == "variable":
            return self._spelt(term.name), ATOM
        if op == "number":
            return _number(term)
        if op in ("constant", "apply"):
            head, *given = args or [term]
            if head.op == "constant" and is_unfolded(head):
                return self.print(head.unfolded(*given))
            return self.applied(head, given)
        if op in _QUANTIFIERS:
            return self._quantified(term)
        if op == "lambda":
            return self._function(term, term.hint)
        if op == "choice":
            var = self._fresh(term.hint, term.bound_sort, [term])
            condition = self.show(at(term, var))
            return rf"\text{{some }} {self.declare([var])[0]} \text{{ with }} {condition}", BINDER
        if term.sort == BOOL and op != "if":
            return self._logical(term)
        return self._arithmetical(term)

    def _logical(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op == "and":
            parts = self.conjuncts(args)
            return _infix(parts, r"\;\land\;", NOT, AND) if parts[1:] else parts[0]
        if op == "or":
            return _infix(map(self.print, args), r"\;\lor\;", NOT, OR)
        if op == "implies":
            return _infix(map(self.print, args), r"\implies", OR, IMPLIES)
        if op == "=" and args[0].sort == BOOL:
            return _infix(map(self.print, args), r"\iff", OR, IFF)
        if op in _RELATIONS:
            return self._chain([term])
        if op != "not":
            return symbols.words(op), ATOM
        (denied,) = args
        if denied.op == "=" and denied.args[0].sort != BOOL:
            return _infix(map(self.print, denied.args), r"\ne", OPEN_ENDED, RELATION)
        if denied.op == "apply" and (tex := self._template(denied.args[0], denied.args[1:])):
            known, opposite = DEFINITIONS[denied.args[0]], templates.negated(tex)
            if opposite and len(known.parameters) == len(denied.args) - 1:
                return self._fill(opposite, denied.args[1:], True)
        return rf"\lnot {self.show(denied, ATOM)}", NOT

    def _arithmetical(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op in ("+", "-"):
            summands = []
            while term.op in ("+", "-"):
                summands.append(f" {term.op} {self.show(term.args[1], PRODUCT)}")
                term = term.args[0]
            return group([self.show(term, SUM), *reversed(summands)]), SUM
        if op == "*":
            return self._product(*args)
        if op == "/":
            return rf"\frac{{{self.show(args[0])}}}{{{self.show(args[1])}}}", FRACTION
        if op == "^":
            return f"{_base(self.show(args[0], ATOM))}^{{{term.data}}}", POWER
        if op == "neg":
            return f"-{self.show(args[0], PRODUCT)}", NEGATIVE
        if op == "abs":
            return bracket(self.show(args[0]), r"\lvert ", r"\rvert "), ATOM
        if op == "if":
            return self._cases(term)
        return rf"\{op}{self._arguments(args)}", ATOM

    def _chain(self, links: Sequence[Term]) -> Printed:
        rest = (f" {_RELATIONS[link.op]} {self.show(link.args[1], OPEN_ENDED)}" for link in links)
        return group([self.show(links[0].args[0], OPEN_ENDED), *rest]), RELATION

    def _product(self, left: Term, right: Term) -> Printed:
        first, second = self.print(left), self.show(right, PRODUCT)
        # Side by side, 2·3 would read as 23, and f·(y) as an application.
        start = unmarked(second).lstrip("{")
        misleading = re.match(r"\d|\\t?frac|\\mathbf\{1|(\\left)?\(-", start) or (
            start.startswith(("(", r"\left(")) and left.op not in ("number", "+", "-")
        )
        sign = r" \cdot " if misleading else r"\,"
        return _within(first, NEGATIVE) + sign + second, NEGATIVE if first[
            1
        ] == NEGATIVE else PRODUCT

    def _cases(self, term: Term) -> Printed:
        condition, *values = term.args
        if [value.op == "number" and str(value.data) for value in values] == ["1", "0"]:
            return r"\mathbf{1}" + bracket(self.show(condition), "[", "]"), ATOM
        return self.by_cases(term)

    def by_cases(self, term: Term) -> Printed:
        lines: list[str] = []
        while term.op == "if":
            condition, value, term = term.args
            word = "else if" if lines else "if"
            lines.append(rf"{self.show(value)} & \text{{{word} }} {self.show(condition)}")
        cases = r" \\ ".join([*lines, rf"{self.show(term)} & \text{{otherwise}}"])
        # The closing brace keeps what follows from reading as part of a condition.
        return rf"\left.\begin{{cases}} {cases} \end{{cases}}\right\}}", ATOM

    def _quantified(self, term: Term) -> Printed:
        op = term.op
        bound: list[Term] = []
        while term.op == op:
            bound.append(self._fresh(term.hint, term.bound_sort, [term, *bound]))
            term = at(term, bound[-1])
        declared = r",\; ".join(self.declare(bound, show_real=False))
        if not bound[1:] and term.op == ("implies" if op == "forall" else "and"):
            guard, *rest = term.args
            if restriction := self.restriction(bound[0], guard):
                declared, term = restriction, all_of(*rest)
        self._in_scope += map(self.show, bound)
        body = self.show(term)
        del self._in_scope[-len(bound) :]
        return group([rf"{_QUANTIFIERS[op]} {declared}.\; ", body]), BINDER

    def restriction(self, var: Term, guard: Term) -> str | None:
        """The guard, if it can follow a quantifier: ∀ε > 0, ∃k ∈ [K]."""
        mentions = [arg for arg in guard.args if var.data in arg.free]
        if mentions != [var] or not (guard.op == "apply" or guard.op in _RELATIONS):
            return None
        printed, binds = self.print(guard)
        printed = unmarked(printed)
        subject = re.match(rf"{re.escape(self.show(var))} \\(in|lt|le|gt|ge) ", printed)
        return printed if subject and binds == RELATION and r"\text" not in printed else None

    def _function(self, term: Term, hint: str) -> Printed:
        """A function by its value at a variable. One that is true or false is a set."""
        var = self._fresh(hint, term.sort.parts[0], [term])
        body = term(var)
        if body.op == "true":
            return symbols.sort_name(var.sort, nested=True), ATOM
        if entries := _entries(var, body):
            return bracket(", ".join(map(self.show, entries)) + r", \dots"), ATOM
        if body.sort == BOOL:
            return bracket(f"{self.show(var)} : {self.show(body)}", r"\{", r"\}"), ATOM
        bound = [var]
        while body.op == "lambda" and body.args[0].sort != BOOL:
            inner = self._fresh(body.hint, body.bound_sort, [body, *bound])
            if _entries(inner, value := at(body, inner)):
                break
            bound, body = [*bound, inner], value
        names = ", ".join(map(self.show, bound))
        return rf"{bracket(names) if bound[1:] else names} \mapsto {self.show(body)}", BINDER

    def applied(self, head: Term, args: Sequence[Term]) -> Printed:
        """A constant in its own notation, or any other function, at some of its arguments."""
        tex, whole = self._template(head, args), head(*args)
        if self._has_vectors and (entry := self._entry(head, args)):
            return entry, ATOM
        if tex is None:
            if head.op == "constant":
                printed = self._constant(head)
            elif args[1:] and whole.sort == BOOL and all(arg.sort.parts for arg in args[-2:]):
                pair = bracket(", ".join(map(self.show, args[-2:])))  # such as a sample (X, Y)
                return rf"{pair} \in {self.show(head(*args[:-2]), ATOM)}", RELATION
            elif args and whole.sort == BOOL:
                members = self.show(head(*args[:-1]), ATOM)
                return rf"{self.show(args[-1], SUM)} \in {members}", RELATION
            else:
                printed = self.show(head, ATOM)
            return printed + (self._arguments(args) if args else ""), ATOM
        parameters = DEFINITIONS[head].parameters
        is_formula = head(*parameters).sort == BOOL
        if len(args) < len(parameters):
            if short := templates.unapplied(tex, len(args), len(parameters), is_formula):
                return self._fill(short, args, False)
            return self._function(whole, parameters[len(args)].name)
        filled = self._fill(tex, args, is_formula)
        if more := args[len(parameters) :]:
            return _within(filled, ATOM) + self._arguments(more), ATOM
        return filled

    def _entry(self, head: Term, args: Sequence[Term]) -> str | None:
        """An entry of a vector has its index below: q_k, and Ψ_y(f)."""
        if not (len(args) == 1 and shorthand.is_vector(head)) and not (
            len(args) == 2 and shorthand.is_loss(head)
        ):
            return None
        name = self.show(head)
        below = f"{bracket(name) if re.search('[_^]', name) else name}_{{{self.show(args[-1])}}}"
        return below + (self._arguments(args[:1]) if args[1:] else "")

    def _template(self, head: Term, args: Sequence[Term]) -> str | None:
        """A constant gives up a notation where a variable has the same letter."""
        if (known := DEFINITIONS.get(head)) is None:
            return None
        brief = shorthand.template(head, args) if self._is_brief else None
        if brief and templates.symbol(brief) not in self._spelling.values():
            return brief
        return known.tex if _letter(head) not in self._spelling.values() else None

    def _constant(self, head: Term) -> str:
        if _letter(head) in self._spelling.values():
            return symbols.words(head.name)
        return symbols.name(head.name, upright=True)

    def _fill(self, tex: str, args: Sequence[Term], is_formula: bool) -> Printed:
        template = templates.parse(tex, is_formula)
        slots = [part for part in template.parts if isinstance(part, Slot)]
        opened = [args[slot.index] for slot in slots if slot.aspect in ("var", "body")]
        if opened:
            # All the functions that a template opens share one variable, free in no argument.
            sort = opened[0].sort.parts[0]
            usual = _usual_name(opened[0], template.letter)
            hint = next((t.hint for t in opened if t.op == "lambda"), usual)
            var = self._fresh(hint, sort, args)
            if tex.startswith(_SUM) and (skipping := _skipping(var, opened[0](var))):
                index, summand = self.show(var), self.show(skipping[1], PRODUCT)
                return rf"\sum_{{{index} \ne {self.show(skipping[0])}}} {summand}", template.binds

        def put(slot: Slot) -> str:
            term = args[slot.index]
            if slot.aspect == "sample":
                return self._at_sample(term)
            if slot.aspect:
                term = var if slot.aspect == "var" else term(var)
                if term.op == "true":  # No condition on the variable: say where it ranges.
                    return self.declare([var])[0]
            printed = self.show(term, slot.needs)
            return _base(printed) if slot.is_base else printed

        filled = list(map(put, slots))
        sized = templates.grown(tex) if any(map(is_tall, filled)) else tex
        text, values = "", iter(filled)
        for part in templates.parse(sized, is_formula).parts:
            piece = part if isinstance(part, str) else next(values)
            # Two letters that meet could lengthen the name of a command.
            text += " " * (piece[:1].isalpha() and text[-1:].isalpha()) + piece
        return text, template.binds

    def _at_sample(self, term: Term) -> str:
        """The binders of an event are left out, if their usual letters mean nothing else here."""
        sorts, sort = list[Sort](), term.sort
        while sort.parts:
            sorts, sort = [*sorts, sort.parts[0]], sort.parts[1]
        bound = list(map(variable, shorthand.SAMPLE[-len(sorts) :], sorts))
        if term.op != "lambda" or any(self._fresh(v.name, v.sort, [term]) != v for v in bound):
            return self.show(term)
        self._in_scope += map(self.show, bound)
        body = self.show(term(*bound))
        del self._in_scope[-len(bound) :]
        return body

    def _arguments(self, args: Sequence[Term]) -> str:
        *front, last = map(self.show, args)
        return bracket(group([*(f"{arg}, " for arg in front), last]) if front else last)

    def _spelt(self, text: str) -> str:
        return self._spelling.get(text) or _symbol(text)

    def _fresh(self, hint: str, sort: Sort, within: Sequence[Term]) -> Term:
        """A variable that looks like no constant, none in scope, and none that is free `within`."""
        taken = {self._spelt(text) for term in within for text, _ in term.free}
        taken.update(filter(None, self._letters), self._in_scope)
        names = _variants(hint.rstrip("·") if hint.rstrip("'·").isidentifier() else "x", sort)
        return variable(next(text for text in names if self._spelt(text) not in taken), sort)


def _variants(hint: str, sort: Sort) -> Iterator[str]:
    # A prime on a function would read as its derivative.
    stem = hint.rstrip("'") if sort.parts else hint
    yield stem
    yield from (f"{stem}_{n}" if sort.parts else stem + "'" * n for n in count(1))


def _entries(index: Term, value: Term) -> list[Term]:
    """[a, b, c, c] if the value is a at the index 0, b at 1, and c everywhere else."""
    entries: list[Term] = []
    while index.sort == REAL and value.op == "if" and value.args[0] == eq(index, len(entries)):
        entries.append(value.args[1])
        value = value.args[2]
    is_listed = entries[1:] and not any(index.data in term.free for term in (*entries, value))
    return [*entries, value, value] if is_listed and value.sort == REAL else []


def _skipping(index: Term, value: Term) -> tuple[Term, Term] | None:
    """The one index at which a summand is set to 0, and the summand elsewhere."""
    if value.op == "if" and value.args[0].op == "=" and value.args[1] == as_term(0):
        left, right = value.args[0].args
        if left == index and index.data not in right.free:
            return right, value.args[2]
    return None


def _usual_name(function: Term, letter: str) -> str:
    head, *args = function.args if function.op == "apply" else [function]
    if (known := DEFINITIONS.get(head)) and known.parameters[len(args) :]:
        return str(known.parameters[len(args)].name)
    domain = function.sort.parts[0]
    return (letter or "t") if domain == REAL else "f" if domain.parts else "x"


@cache
def _symbol(text: str) -> str:
    return one_line(symbols.name(text))


def _rises(link: Term) -> bool:
    return link.op in ("<", "<=")


def _number(term: Term) -> Printed:
    size = abs(term.value)
    whole = size.denominator == 1
    digits = str(size) if whole else rf"\tfrac{{{size.numerator}}}{{{size.denominator}}}"
    return (f"-{digits}", NEGATIVE) if term.value < 0 else (digits, ATOM if whole else FRACTION)


def _within(printed: Printed, needs: int) -> str:
    return printed[0] if printed[1] >= needs else bracket(printed[0])


def _infix(operands: Iterable[Printed], sign: str, needs: int, binds: int) -> Printed:
    first, *rest = (_within(operand, needs) for operand in operands)
    return group([first, *(f" {sign} {text}" for text in rest)], binds in (AND, OR)), binds


def _base(printed: str) -> str:
    """An atom that can take a script."""
    single = re.fullmatch(r"\\[a-zA-Z]+|\w", printed)
    return printed if single or printed.endswith(")") else f"{{{printed}}}"
