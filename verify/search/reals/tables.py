"""Tables of a term's smooth pieces, or of its signs, along one variable.

A table guides a search and proves nothing. Its cells run from left to right over an open
interval, and are open intervals and single points by turns.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from verify.search.reals.points import simplest
from verify.search.reals.spans import Span, Zero
from verify.search.reals.zeros import Zeros
from verify.search.work import OutOfWork, Work
from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr
from verify.trusted.reals.constants import constant_form
from verify.trusted.reals.elementary import Evaluation, Open, Undefined, constant_signs
from verify.trusted.reals.forms import Form, lift
from verify.trusted.reals.signs import ANY, Signs, only

_EFFORT = 5_000
_FENCE = Fraction(1, 10**20)


class SignCell(NamedTuple):
    """The open interval from `low` to `high`, or one point if they are equal. None is infinite.

    `term` has no Abs, Max, Min or Piecewise, and equals the table's term on the cell. It and
    `sign` are None where they are undefined or unknown, as in the narrow cell around a zero that
    has no closed form.
    """

    low: Expr | None
    high: Expr | None
    term: Expr | None
    sign: int | None


_Entry = tuple[Expr | None, int | None]
_Reader = Callable[[Evaluation, Callable[[Form], Signs]], _Entry]


def pieces(
    term: Expr, name: str, low: Expr | None = None, high: Expr | None = None
) -> list[SignCell] | None:
    """The branch that the term takes on each cell, or None if no table was found."""
    return _table(lambda evaluation, _: (_branch(term, evaluation), None), name, low, high)


def sign_table(
    term: Expr, name: str, low: Expr | None = None, high: Expr | None = None
) -> list[SignCell] | None:
    """The branch and the sign of the term on each cell, or None if no table was found."""

    def read(evaluation: Evaluation, oracle: Callable[[Form], Signs]) -> _Entry:
        form = evaluation.form(term)
        if len(possible := oracle(form)) != 1:
            raise Open(form, possible)
        return _branch(term, evaluation), min(possible)

    return _table(read, name, low, high)


def _branch(term: Expr, evaluation: Evaluation) -> Expr:
    if term.op in ("abs", "max", "min", "piecewise"):
        return _branch(evaluation.branch(term), evaluation)
    return term.with_args(*(_branch(argument, evaluation) for argument in term.args))


def _table(read: _Reader, name: str, low: Expr | None, high: Expr | None) -> list[SignCell] | None:
    try:
        start, stop = (None if end is None else constant_form(end) for end in (low, high))
        cells = list(_cells(read, Span(name, start, stop), Zeros(Work(_EFFORT))))
    except (Rejected, OutOfWork):
        return None
    table = [cells[0]._replace(low=low)]
    for point, cell in zip(cells[1::2], cells[2::2], strict=True):
        if point.term is not None and table[-1][2:] == point[2:] == cell[2:]:
            table[-1] = table[-1]._replace(high=cell.high)
        else:
            table += [point, cell]
    return [*table[:-1], table[-1]._replace(high=high)]


def _cells(read: _Reader, span: Span, zeros: Zeros) -> Iterator[SignCell]:
    def oracle(form: Form) -> Signs:
        if not form.variables:
            return constant_signs(form)
        if form.variables != {span.name}:
            raise Rejected("a table has one variable")
        sign = None if zeros.of(form, span) else zeros.sign(form, span.name, span.inner_points()[0])
        return ANY if sign is None else only(sign)

    entry: _Entry = None, None
    try:
        entry = read(Evaluation(oracle), oracle)
    except Undefined:
        pass
    except Open as question:
        if cuts := zeros.of(question.form, span):
            yield from _parts(read, span, zeros, cuts)
            return
    yield SignCell(_end(span.low), _end(span.high), *entry)


def _parts(read: _Reader, span: Span, zeros: Zeros, cuts: list[Zero]) -> Iterator[SignCell]:
    ends, fenced = [span.low], set()
    for cut in cuts:
        if cut.exact is not None:
            ends.append(cut.exact)
        else:
            step = span.room(cut.near, cuts) * _FENCE
            ends += [
                lift(simplest(cut.near + k * step, cut.near + (k + 1) * step)) for k in (-2, 1)
            ]
            fenced.add(ends[-1])
    for low, high in pairwise([*ends, span.high]):
        if low is not None and low is not span.low:
            try:
                entry = read(Evaluation(constant_signs, {span.name: low}), constant_signs)
            except Rejected:
                entry = None, None
            yield SignCell(low.expr, low.expr, *entry)
        if high in fenced:
            yield SignCell(_end(low), _end(high), None, None)
        else:
            yield from _cells(read, Span(span.name, low, high), zeros)


def _end(end: Form | None) -> Expr | None:
    return None if end is None else end.expr
