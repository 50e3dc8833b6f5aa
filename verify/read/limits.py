"""How large a formula may be."""

from verify.trusted.errors import InputError
from verify.trusted.expr import Expr, rational_value

MAX_LENGTH = 10_000
MAX_DEPTH = 150
MAX_NODES = 20_000
MAX_DIGITS = 4_000
MOST_EXTRA_SCORES = 20


def within_limits(formula: Expr) -> Expr:
    """The formula itself, unless it is too deep or too large, or computes too large a number."""
    level, count = [formula], 0
    for _ in range(MAX_DEPTH + 1):
        count += len(level)
        if count > MAX_NODES:
            raise InputError(f"the formula expands to more than {MAX_NODES:,} operations")
        level = [argument for node in level for argument in node.args]
    if level:
        raise InputError(f"the formula is more than {MAX_DEPTH} operations deep")
    for node in formula.walk():
        rational_value(node)
    return formula
