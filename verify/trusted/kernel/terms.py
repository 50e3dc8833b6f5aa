"""Immutable, sorted terms of higher-order logic over the real numbers.

Nothing is simplified as it is built, apart from applying a λ to its argument and writing
λx. f(x) as f. Bound variables are numbered from the binder outwards, so substitution cannot
capture, and terms that differ only in the names of bound variables are equal.

Every function is total. Where mathematics leaves a value undefined, as in 1/0 or log(−1), the
term stands for a number about which nothing can be proved.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, Never, TypeAlias, TypeVar, cast

from verify.trusted.errors import Rejected
from verify.trusted.kernel.printing import BINDERS as BINDERS
from verify.trusted.kernel.printing import text


class Sort(NamedTuple):
    """A nonempty domain: Real, Bool, an unspecified one, or the functions between two sorts."""

    name: str
    parts: tuple[Sort, ...] = ()

    def __str__(self) -> str:
        return f"({self.parts[0]} -> {self.parts[1]})" if self.parts else self.name


REAL = Sort("Real")
BOOL = Sort("Bool")
# Operator: the sort of its operands, how many (None for two or more), and the sort of its value.
_OPERATORS: dict[str, tuple[Sort, int | None, Sort]] = {
    **dict.fromkeys(("+", "-", "*", "/", "max", "min"), (REAL, 2, REAL)),
    **dict.fromkeys(("neg", "abs"), (REAL, 1, REAL)),
    **dict.fromkeys(("<", "<=", ">", ">="), (REAL, 2, BOOL)),
    **dict.fromkeys(("and", "or"), (BOOL, None, BOOL)),
    **dict.fromkeys(("true", "false"), (BOOL, 0, BOOL)),
    "not": (BOOL, 1, BOOL),
    "implies": (BOOL, 2, BOOL),
}
LARGEST_EXPONENT = 64

_keys: dict[tuple[object, ...], int] = {}
_next_key = itertools.count()
# A proof builds the same terms over and over. These tables go by `id`, since equal terms may print
# differently. Each entry keeps alive the objects that its key names, so no id is reused.
_recent: dict[tuple[object, ...], Term] = {}
_instances: dict[tuple[int, ...], tuple[Term, ...]] = {}
_MOST_REMEMBERED = 50_000
_NONE: frozenset[Never] = frozenset()
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")
_Leaf: TypeAlias = tuple[str, Sort]
_Loose: TypeAlias = frozenset[tuple[int, Sort]]


def function(*sorts: Sort) -> Sort:
    """The sort of functions that take the leading sorts, one at a time, to the last."""
    return sorts[0] if len(sorts) == 1 else Sort("->", (sorts[0], function(*sorts[1:])))


class _Fields:
    """A term while it is being made, when it can still be written to."""

    __slots__ = ("args", "data", "free", "hint", "key", "loose", "op", "reach", "sort")
    op: str
    args: tuple[Term, ...]
    data: object
    hint: str
    sort: Sort
    key: int  # the same for equal terms within one process, and only for them
    free: frozenset[tuple[str, Sort]]  # the data of its variables
    loose: _Loose  # the data of bound variables whose binder lies outside
    reach: int  # how many binders out the furthest of those is, counting from 1


class Term(_Fields):
    """A well-sorted term. `==` compares terms; the formula a = b is `eq(a, b)`.

    | op | data | args |
    |---|---|---|
    | number | a Fraction | |
    | variable | (name, sort) | |
    | bound | (how many binders out, sort) | |
    | constant | (name, sort, its defining term or None) | |
    | apply | | the function, then its arguments |
    | a binder | the sort of its variable | the body |
    | ^ | a positive whole exponent | the base |
    | =, if, or an operator | | the operands |

    `hint` is the name under which a binder's variable is printed, and has no meaning.
    """

    __slots__ = ()

    def __new__(
        cls, op: str, args: tuple[Term, ...] = (), data: object = None, hint: str = ""
    ) -> Term:
        # Numbers are checked first, since one of a wrong type may equal one on record.
        sort = None if args and op != "^" else _sort_of(op, args, data)
        recipe = (op, id(data) if op == "constant" else data, hint, *map(id, args))
        if (made := _recent.get(recipe)) is not None:
            return made
        term = _Fields()
        term.op, term.args, term.data, term.hint = op, args, data, hint
        term.sort = sort or _sort_of(op, args, data)
        free = frozenset([cast(_Leaf, data)]) if op == "variable" else _NONE
        loose = frozenset([cast("tuple[int, Sort]", data)]) if op == "bound" else _NONE
        parts = [op, data]
        for arg in args:
            parts.append(arg.key)
            if not arg.free <= free:
                free = _union(free, arg.free) if free else arg.free
            if not arg.loose <= loose:
                loose = _union(loose, arg.loose) if loose else arg.loose
        term.free, binds = free, data if op in BINDERS else None
        term.loose, term.reach = _outside(loose, binds) if loose else (loose, 0)
        term.key = _keys.setdefault(tuple(parts), next(_next_key))
        term.__class__ = cls
        _remember(_recent, recipe, made := cast(Term, term))
        return made

    @property
    def name(self) -> str:
        """Of a variable or a constant."""
        return cast(_Leaf, self.data)[0]

    @property
    def index(self) -> int:
        """Of a bound variable: how many binders out its own is."""
        return cast("tuple[int, Sort]", self.data)[0]

    @property
    def value(self) -> Fraction:
        return cast(Fraction, self.data)

    @property
    def exponent(self) -> int:
        return cast(int, self.data)

    @property
    def bound_sort(self) -> Sort:
        """Of a binder: the sort of its variable."""
        return cast(Sort, self.data)

    @property
    def definition(self) -> Term | None:
        return cast("tuple[str, Sort, Term]", self.data)[2] if self.op == "constant" else None

    def unfolded(self, *args: TermLike) -> Term:
        """The definition of a constant, at these arguments."""
        if self.definition is None:
            raise Rejected(f"{self} has no definition")
        return self.definition(*args)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a term cannot be changed")

    def __reduce__(self) -> tuple[object, ...]:
        return Term, (self.op, self.args, self.data, self.hint)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self.key == other.key

    def __hash__(self) -> int:
        return self.key

    def __bool__(self) -> bool:
        raise TypeError(
            "a formula has no truth value in Python: write (a < b) & (b < c), | and ~"
            " in place of a < b < c, and, or, not"
        )

    def __repr__(self) -> str:
        return text(self)

    def __call__(self, *args: TermLike) -> Term:
        return apply(self, *map(as_term, args))

    def __add__(self, other: TermLike) -> Term:
        return make("+", self, other)

    def __radd__(self, other: TermLike) -> Term:
        return make("+", other, self)

    def __sub__(self, other: TermLike) -> Term:
        return make("-", self, other)

    def __rsub__(self, other: TermLike) -> Term:
        return make("-", other, self)

    def __mul__(self, other: TermLike) -> Term:
        return make("*", self, other)

    def __rmul__(self, other: TermLike) -> Term:
        return make("*", other, self)

    def __truediv__(self, other: TermLike) -> Term:
        return make("/", self, other)

    def __rtruediv__(self, other: TermLike) -> Term:
        return make("/", other, self)

    def __pow__(self, exponent: int) -> Term:
        return Term("^", (self,), exponent)

    def __neg__(self) -> Term:
        return make("neg", self)

    def __abs__(self) -> Term:
        return make("abs", self)

    def __lt__(self, other: TermLike) -> Term:
        return make("<", self, other)

    def __le__(self, other: TermLike) -> Term:
        return make("<=", self, other)

    def __gt__(self, other: TermLike) -> Term:
        return make(">", self, other)

    def __ge__(self, other: TermLike) -> Term:
        return make(">=", self, other)

    def __and__(self, other: Term) -> Term:
        return make("and", *(self.args if self.op == "and" else [self]), other)

    def __or__(self, other: Term) -> Term:
        return make("or", *(self.args if self.op == "or" else [self]), other)

    def __invert__(self) -> Term:
        return make("not", self)


TermLike: TypeAlias = Term | int | Fraction
_Replacer: TypeAlias = Callable[[Term, int], Term]
_Names: TypeAlias = frozenset[object] | None


def _remember(table: dict[_Key, _Value], key: _Key, value: _Value) -> None:
    if len(table) >= _MOST_REMEMBERED:
        table.clear()
    table[key] = value


# Terms share these sets, which would otherwise take more memory than the terms do.
_union = lru_cache(_MOST_REMEMBERED)(frozenset.union)


@lru_cache(_MOST_REMEMBERED)
def _outside(loose: _Loose, bound: Sort | None) -> tuple[_Loose, int]:
    """What stays loose under a binder of this sort, if there is one, and how far it reaches."""
    if bound is not None:
        if any(index == 0 and sort != bound for index, sort in loose):
            raise Rejected("a bound variable has another sort than its binder gives it")
        loose = frozenset((index - 1, sort) for index, sort in loose if index)
    return loose, max((index + 1 for index, _ in loose), default=0)


def _sort_of(op: str, args: tuple[Term, ...], data: object) -> Sort:
    sorts = [arg.sort for arg in args]
    if op in _OPERATORS and data is None:
        operand, count, value = _OPERATORS[op]
        if sorts == [operand] * (max(2, len(sorts)) if count is None else count):
            return value
    elif op == "apply" and len(args) > 1 and data is None:
        sort = sorts[0]
        for given in sorts[1:]:
            if not sort.parts or sort.parts[0] != given:
                listed = ", ".join(map(str, sorts[1:]))
                raise Rejected(f"{args[0]} has sort {sorts[0]} and cannot be applied to {listed}")
            sort = sort.parts[1]
        return sort
    elif op == "number" and not args and type(data) is Fraction:
        return REAL
    elif op in ("variable", "bound", "constant") and not args and isinstance(data, tuple):
        label, own, *rest = data
        named = type(label) is str if op != "bound" else type(label) is int and label >= 0
        if not (named and isinstance(own, Sort) and len(rest) == (op == "constant")):
            raise Rejected(f"a {op} term needs its name or its binder's number, and a sort")
        # A constant holds its own definition, which must exist first and so cannot mention it.
        body = rest[0] if rest else None
        if body is not None and (body.free or body.loose or body.sort != own):
            names = ", ".join(sorted(name for name, _ in body.free))
            raise Rejected(f"the definition of {label} is not closed, or ill-sorted: {names}")
        return own
    elif op == "lambda" and len(args) == 1 and isinstance(data, Sort):
        return function(data, sorts[0])
    elif op in BINDERS and sorts == [BOOL] and isinstance(data, Sort):
        return data if op == "choice" else BOOL
    elif op == "^" and sorts == [REAL] and type(data) is int and 1 <= data <= LARGEST_EXPONENT:
        return REAL
    elif op == "=" and len(args) == 2 and sorts[0] == sorts[1] and data is None:
        return BOOL
    elif op == "if" and len(args) == 3 and sorts[:2] == [BOOL, sorts[2]] and data is None:
        return sorts[1]
    operands = ", ".join(f"{arg}: {arg.sort}" for arg in args)
    raise Rejected(f"ill-formed term: `{op}` of [{operands}]" + (f", {data}" if data else ""))


def as_term(value: TermLike) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, bool):
        raise TypeError("Python's True or False is not a formula: write eq(a, b) for a == b")
    if isinstance(value, int | Fraction):
        return _number(value.numerator, value.denominator)
    raise TypeError(f"{value!r} is not exact, or not a term: write numbers as 2 or Q(1, 3)")


@lru_cache(_MOST_REMEMBERED)
def _number(numerator: int, denominator: int) -> Term:
    return Term("number", (), Fraction(numerator, denominator))


@lru_cache(_MOST_REMEMBERED)
def _bound(index: int, sort: Sort) -> Term:
    return Term("bound", (), (index, sort))


def make(op: str, *args: TermLike) -> Term:
    return Term(op, tuple(map(as_term, args)))


def variable(name: str, sort: Sort = REAL) -> Term:
    return Term("variable", (), (name, sort))


def constant(name: str, sort: Sort, body: Term | None = None) -> Term:
    """A name for `body`. Without a body it is primitive: only foundations can speak of it."""
    return Term("constant", (), (name, sort, body))


def bind(op: str, var: Term, body: Term, *inner: Term) -> Term:
    """A binder of `var`, and within it one of each `inner` variable, around `body`."""
    bound = (var, *inner)
    if any(each.op != "variable" for each in bound) or body.loose:
        raise Rejected(f"only a variable can be bound, not {', '.join(map(str, bound))}")
    index = {each.data: len(inner) - position for position, each in enumerate(bound)}
    body = _replace(body, lambda t, depth: _bound(depth + index[t.data], t.sort), frozenset(index))
    for each in reversed(bound):
        body = _rebuild(op, (body,), each.sort, each.name)
    return body


def body_at(binder: Term, *values: Term) -> Term:
    """The body of a binder, or of a run of like binders, with `values` for their variables."""
    if (known := _instances.get(key := (id(binder), *map(id, values)))) is not None:
        return known[0]
    body, count = binder, len(values)
    for value in values:
        if body.op not in BINDERS or body.op != binder.op or body.data != value.sort:
            raise Rejected(f"{value}, of sort {value.sort}, cannot be put into {body}")
        body = body.args[0]

    def leaf(term: Term, depth: int) -> Term:
        if (outside := term.index - depth) < count:
            return _shift(values[-1 - outside], depth)
        return _bound(term.index - count, term.sort)

    body = _replace(body, leaf)
    _remember(_instances, key, (body, binder, *values))
    return body


def apply(head: Term, *args: Term) -> Term:
    while args and head.op == "lambda":
        count, inner = 1, head.args[0]
        while count < len(args) and inner.op == "lambda":
            count, inner = count + 1, inner.args[0]
        head, args = body_at(head, *args[:count]), args[count:]
    if not args:
        return head
    return Term("apply", (*head.args, *args) if head.op == "apply" else (head, *args))


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace variables, all at once."""
    for var, value in values.items():
        if var.op != "variable" or var.sort != value.sort or value.loose:
            raise Rejected(f"{value} cannot stand for {var}")
    return _replace(term, lambda t, _: values[t], frozenset([var.data for var in values]))


def _shift(term: Term, by: int) -> Term:
    if not (term.reach and by):
        return term
    return _replace(term, lambda t, _: _bound(t.index + by, t.sort))


def _replace(term: Term, leaf: _Replacer, names: _Names = None) -> Term:
    """Replace the variables with these `names` or, without them, the loose bound variables.

    `leaf` gets each, with the number of binders passed on the way to it.
    """
    is_affected = term.reach if names is None else names & term.free
    return _replaced(term, 0, leaf, names, {}) if is_affected else term


def _replaced(
    term: Term, depth: int, leaf: _Replacer, names: _Names, done: dict[tuple[int, int], Term]
) -> Term:
    if not term.args:
        return leaf(term, depth)
    if (new := done.get(key := (id(term), depth))) is None:
        inner, args = depth + (term.op in BINDERS), []
        for arg in term.args:
            same = arg.reach <= inner if names is None else names.isdisjoint(arg.free)
            args.append(arg if same else _replaced(arg, inner, leaf, names, done))
        new = done[key] = _rebuild(term.op, tuple(args), term.data, term.hint)
    return new


def _rebuild(op: str, args: tuple[Term, ...], data: object, hint: str) -> Term:
    if op == "apply" and args[0].op in ("apply", "lambda"):
        return apply(*args)
    if op == "lambda" and args[0].op == "apply":
        *front, last = args[0].args
        unused = all(index for part in front for index, _ in part.loose)
        if unused and last.op == "bound" and last.data == (0, data):
            return _shift(apply(*front), -1)
    return Term(op, args, data, hint)
