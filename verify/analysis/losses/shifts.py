"""A loss that is negative somewhere is analysed with a constant added, which moves only H."""

import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from verify.analysis.losses.results import ClosedForms, Enclosure
from verify.read.names import quoted
from verify.search.losses.session import LossSearch, NegativeLoss
from verify.search.workspace import Workspace
from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import Expr, piecewise
from verify.trusted.multiclass.terms import readable, tidy
from verify.trusted.reals.limits import limit

_SHIFTS = [4**k for k in range(21)]


def nonnegative(loss: Expr, allow_negative: bool, workspace: Workspace) -> tuple[LossSearch, int]:
    """The search on the loss plus the first shift that no point refutes, and that shift."""
    try:
        return LossSearch(loss, workspace), 0
    except NegativeLoss as fault:
        name = min(loss.variables, default="x")
        if end := workspace.attempt(lambda: _bottomless_end(loss, name), 1 / 10):
            raise InputError(
                f"{fault}, and unbounded below as {name} → {end}: confine the score, as with"
                f' --where "-1 <= {name} <= 1"'
            ) from None
        if not allow_negative:
            raise InputError(
                f"{fault}: if it is bounded below, pass --allow-negative"
                " (in Python, allow_negative=True)"
            ) from None
    for shift in _SHIFTS:
        with suppress(NegativeLoss):
            return LossSearch(loss + shift, workspace), shift
    raise InputError(f"the loss {quoted(loss)} is unbounded below, or falls below the limit, -4^20")


def _bottomless_end(loss: Expr, name: str) -> str:
    for side, end in ((1, "∞"), (-1, "−∞")):
        with suppress(Rejected, InputError):
            if limit(loss, name, None, side) == -math.inf:
                return end
    return ""


def lowered(ends: Enclosure, shift: int) -> Enclosure:
    """The enclosure less the shift, rounded outward."""

    def moved(end: float, outward: float) -> float:
        exact = math.isinf(end) or Fraction(end - shift) == Fraction(end) - shift
        return end - shift if exact else math.nextafter(end - shift, outward)

    return Enclosure(moved(ends.low, -math.inf), moved(ends.high, math.inf))


def lowered_forms(forms: ClosedForms, shift: int) -> ClosedForms:
    def lower(h: Expr) -> Expr:
        if h.op == "piecewise":
            return piecewise(*((lower(value), test) for value, test in h.branches))
        return min(readable(tidy(h - shift)), h - shift, key=lambda form: len(str(form)))

    return replace(forms, H=lower(forms.H)) if shift else forms
