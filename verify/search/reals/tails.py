"""Plans for an intricate form towards infinity, where Rolle's theorem would be costly."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from verify.search.reals.context import Context
from verify.search.reals.plans import ABOVE, BELOW, Plan, scale, split, tentative
from verify.search.reals.spans import Span
from verify.trusted.reals.forms import Form, lift, total
from verify.trusted.reals.intervals import Box, enclose, interval
from verify.trusted.reals.rules import Sign
from verify.trusted.reals.signs import NONNEGATIVE, POSITIVE

_REACHES = (1, 8, 100)


def by_tails(context: Context, goal: Sign, span: Span) -> Iterator[Plan]:
    form, name = goal.form, span.name
    atoms = sum(atom.kind != "var" and bool(atom.variables) for atom in form.all_atoms)
    fractional = any(
        a.kind not in ("exp", "root") and q.denominator > 1 and a.variables
        for key in form.top
        for a, q in key
    )
    if atoms + 2 * fractional < 3 or goal.wanted not in (POSITIVE, NONNEGATIVE):
        return
    inside = span.inner_points()[0]
    sides = [side for side, end in ((1, span.high), (-1, span.low)) if end is None]
    terms = [Form.of({key: c}, form.bottom) for key, c in form.top.items()] if sides else []
    for side, reach in product(sides, _REACHES):
        cut = inside + side * reach
        tail = {name: interval(cut, None) if side == 1 else interval(None, cut)}
        probes = [cut + side * step for step in (0, *_REACHES)]
        context.work.spend(form.size)
        plan = _by_dominant_term(context, form, terms, tail, probes) or _without_bounded_terms(
            context, form, terms, tail, probes
        )
        if plan is not None:
            yield tentative(split(name, lift(cut), {ABOVE if side == 1 else BELOW: plan}))
            return


def _by_dominant_term(
    context: Context, form: Form, terms: list[Form], tail: Box, probes: list[Fraction]
) -> Plan | None:
    """Divide by the largest term, after which one enclosure may cover the whole tail."""
    (name,) = tail
    values = [(context.zeros.value(term, name, probes[-1]), term) for term in terms]
    sizes = [(value.mid(), term) for value, term in values if value is not None and value > 0]
    if not sizes:
        return None
    largest = max(sizes, key=lambda pair: pair[0])[1]
    if enclose((form / largest).expr, tail).signs() != POSITIVE:
        return None
    return scale(1 / largest, Plan("bisect", {"cuts": [None], "bits": 128}))


def _without_bounded_terms(
    context: Context, form: Form, terms: list[Form], tail: Box, probes: list[Fraction]
) -> Plan | None:
    """Put a constant in place of the terms that are bounded on the tail."""
    (name,) = tail
    bounded = total(t for t in terms if all(end.is_finite() for end in enclose(t.expr, tail)))
    least = enclose(bounded.expr, tail).fractions()[0]
    if least is None:
        return None
    part = bounded - Fraction(math.floor(least * 64) - 1, 64)
    rest = form - part
    simpler = len(rest.all_atoms) < len(form.all_atoms)
    if simpler and all(context.zeros.sign(rest, name, x) == 1 for x in probes):
        return Plan("addend", {"part": part, "known": POSITIVE})
    return None
