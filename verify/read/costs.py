"""Read a matrix of costs as a spreadsheet saves it: a row for each decision, a column for each
label, and perhaps a title, a header and the decisions' names."""

import csv
import io
import re
from fractions import Fraction
from pathlib import Path

from verify.read.names import quoted
from verify.read.problems import MOST_DECISIONS, read_text
from verify.trusted.errors import InputError
from verify.trusted.expr import Expr, num

_NUMBER = re.compile(
    r"[-+]?(\d{1,99}[.,]?\d{0,99}|[.,]\d{1,99})([eE][-+]?\d{1,3}|/0*[1-9]\d{0,99})?%?"
)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_TRUTH_FIRST = re.compile(r"(true|truth|actual|label)", re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?(total|sum)s?:?", re.IGNORECASE)
Row = tuple[int, list[str]]
"""A line's number, and its cells."""


def load_costs(file: Path, labels: int) -> tuple[tuple[tuple[Expr, ...], ...], list[str]]:
    """The costs by [decision][label], and the decisions' names if they have any."""
    text = read_text(file).replace("−", "-")
    try:
        tables = [_table(text, delimiter) for delimiter in ";\t,| "]
    except csv.Error as error:
        raise InputError(f"{file} is not a table: {error}") from None
    rows = max(tables, key=lambda table: sum(map(_numbers, table)))
    if not any(map(_numbers, rows)):
        raise InputError(f"{file} has no row of costs")
    start = next(n for n, row in enumerate(rows) if _numbers(row))
    # A row with a gap or a stray word is a faulty row of costs, and no title.
    while start and any(map(_NUMBER.fullmatch, rows[start - 1][1])) and rows[start - 1][1][1:]:
        start -= 1
    start += _is_numbered_header(rows[start:], labels)
    header, body = rows[start - 1][1] if start else [], rows[start:]
    named = not all(_NUMBER.fullmatch(cells[0]) for _, cells in body)
    named = (named or len(header) == labels + 1) and len(body[0][1]) > labels
    if totals := [line for line, cells in body if _TOTAL.fullmatch(cells[0])]:
        raise InputError(f"line {totals[0]} of {file} is a total, and no decision: remove it")
    if named and len(header) == len(body[0][1]) and _TRUTH_FIRST.match(header[0]):
        raise InputError(
            f"the rows of {file} are headed {quoted(header[0])}, but each must be a decision, and"
            " each column a true label: transpose the table"
        )
    if len(body) > MOST_DECISIONS:
        raise InputError(f"{file} has {len(body)} rows, and the limit is {MOST_DECISIONS}")
    entries = [cell for _, cells in body for cell in cells[named:]]
    grouped = [
        cell for cell in entries if "." in cell and _THOUSANDS.fullmatch(cell.replace(".", ","))
    ]
    if grouped and any("," in cell for cell in entries):
        raise InputError(
            f"{file} has decimal commas, so {quoted(grouped[0])} may be thousands: drop the point"
        )
    costs = tuple(_costs(file, line, cells[named:], labels) for line, cells in body)
    names = [" ".join(cells[0].split()) for _, cells in body]
    return costs, names if named and all(n and not _NUMBER.fullmatch(n) for n in names) else []


def _table(text: str, delimiter: str) -> list[Row]:
    """Without comments, empty rows, and empty columns at either side."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    rows = [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith("#")]
    filled = [n for _, cells in rows if sum(map(bool, cells)) > 1 for n, c in enumerate(cells) if c]
    return [(line, cells[min(filled) : max(filled) + 1] or cells) for line, cells in rows if filled]


def _numbers(row: Row) -> int:
    """How many it holds, if it looks like a row of costs."""
    count = sum(bool(_NUMBER.fullmatch(cell)) for cell in row[1])
    return count if count > 1 else 0


def _is_numbered_header(rows: list[Row], labels: int) -> bool:
    """Whether the first row of numbers only counts the classes, beside a corner cell."""
    corner, *rest = rows[0][1]
    counts = rest in ([str(y + first) for y in range(labels)] for first in (0, 1))
    side = [cells[0] for _, cells in rows[1 : labels + 1]]
    return (
        counts
        and bool(rows[1:])
        and (not corner or side == rest or "\\" in corner or "/" in corner)
    )


def _costs(file: Path, line: int, cells: list[str], labels: int) -> tuple[Expr, ...]:
    place = f"line {line} of {file}"
    if len(cells) != labels:
        raise InputError(
            f"{place} has {len(cells)} costs, for {labels} classes: give a row for each decision,"
            " and a column for each class"
        )
    costs = []
    for cell in cells:
        if _THOUSANDS.fullmatch(cell):
            raise InputError(
                f"{place}: {quoted(cell)} may be a decimal or thousands: drop the comma"
            )
        try:
            if not _NUMBER.fullmatch(cell):
                raise ValueError
            value = Fraction(cell.removesuffix("%").replace(",", "."))
        except ValueError:
            found = (
                f"{quoted(cell)} is not a number"
                if cell
                else "a cell is empty: write 0 for no cost"
            )
            raise InputError(f"{place}: {found}") from None
        costs.append(num(value / 100 if cell.endswith("%") else value))
    return tuple(costs)
