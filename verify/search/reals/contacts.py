"""Plans in one variable for a form that touches 0 at a few points, and has slack elsewhere.

Rolle's theorem never ends on a sine, and is costly on a power with a variable exponent. Here each
point of contact gets a small neighbourhood and Taylor's theorem, and bisection gets the rest.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from verify.search.reals.context import Context
from verify.search.reals.plans import ABOVE, BELOW, LAST, Plan, split, tentative
from verify.search.reals.points import position, sign_of, simplest, value_at, vanishes_at
from verify.search.reals.spans import Span
from verify.trusted.errors import Rejected
from verify.trusted.reals.elementary import constant_signs
from verify.trusted.reals.forms import ZERO, Atom, Form, lift, total, variable
from verify.trusted.reals.intervals import enclose_tightly, interval
from verify.trusted.reals.limits import form_limit
from verify.trusted.reals.rules import Sign
from verify.trusted.reals.signs import NONNEGATIVE, POSITIVE

_HIGHEST_ORDER = 12
_HALVINGS = 24
_LARGEST = 600


def by_contacts(context: Context, goal: Sign, span: Span) -> Iterator[Plan]:
    if goal.wanted not in (POSITIVE, NONNEGATIVE):
        return
    form, name = goal.form, span.name
    for end, side in ((span.low, 1), (span.high, -1)):
        if end is not None and not sign_of(value_at(form, {name: end})):
            with suppress(Rejected):
                regular = all(sign_of(value_at(need, {name: end})) for need, _ in form.requirements)
                near = (_by_taylor if regular else _by_parts)(context, goal, span, end, side)
                yield from map(tentative, near)
            return
    for turn in context.zeros.of(form.derivative(name).numerator, span):
        if turn.exact is not None and vanishes_at(form, {name: turn.exact}):
            yield tentative(split(name, turn.exact))
            return


def _reaches(span: Span, end: Form, side: int) -> Iterator[Fraction]:
    """Simple points of the span, ever nearer to the end."""
    start, other = position(end), span.stop if side == 1 else span.start
    step = Fraction(2 * side) if other is None else (other - start) * 3 / 4
    for _ in range(_HALVINGS):
        yield simplest(*sorted((start + step * 3 / 4, start + step)))
        step /= 2


def _by_taylor(context: Context, goal: Sign, span: Span, end: Form, side: int) -> Iterator[Plan]:
    """The first derivative that does not vanish at the end keeps its sign near it."""
    form, name, order, strict = goal.form, span.name, 0, goal.wanted == POSITIVE
    while not sign_of(value_at(form, {name: end})):
        form, order = form.derivative(name) * side, order + 1
        context.work.spend(1 + form.size / 2)
        if order > _HIGHEST_ORDER or form.size > _LARGEST:
            return
    for cut in _reaches(span, end, side):
        context.work.spend(1 + form.size / 4)
        box = {name: interval(*sorted((position(end), cut)))}
        if enclose_tightly(form.expr, box).signs() == POSITIVE:
            low, high = (end, lift(cut))[::side]
            rise = {"name": name, "low": low, "high": high, "side": side, "strict": strict}
            plan = Plan("bisect", {"cuts": [None], "bits": 128})
            for _ in range(order):
                plan = Plan("monotone", rise, {LAST: plan})
            yield split(name, lift(cut), {BELOW if side == 1 else ABOVE: plan})
            return


def _by_parts(context: Context, goal: Sign, span: Span, end: Form, side: int) -> Iterator[Plan]:
    """Where the form is singular, bound each of its exponentials by a polynomial of its own."""
    form, name, distance = goal.form, span.name, (variable(span.name) - end) * side
    groups: dict[frozenset[Atom], list[Form]] = {}
    for key, coefficient in form.top.items():
        if powers := frozenset(a for a, _ in key if a.kind == "exp" and a.variables):
            groups.setdefault(powers, []).append(Form.of({key: coefficient}, form.bottom))

    def coefficient_of(part: Form, order: int) -> Form:
        context.work.spend(5 * part.size)
        found = form_limit(part / distance**order, name, end, side, constant_signs)
        if not isinstance(found, Form):
            raise Rejected("it has no Taylor polynomial")
        return found

    if len(groups) < 2:
        return
    try:
        order = next(k for k in range(_HIGHEST_ORDER // 2) if not coefficient_of(form, k).is_zero)
    except (Rejected, StopIteration):
        order = 0  # Each part may still move away from its limit in the right direction.
    slack, parts = coefficient_of(form, order) / (len(groups) + 1) * distance**order, []
    for terms in groups.values():
        polynomial, own = ZERO, total(terms)
        for k in range(order + 1):
            polynomial += coefficient_of(own - polynomial, k) * distance**k
        parts.append(own - polynomial + slack)
    plan = None
    for part in parts:
        plan = Plan("addend", {"part": part, "known": POSITIVE}, {LAST: plan})
    cuts = list(_reaches(span, end, side))
    parts += [] if (rest := form - total(parts)).is_zero else [rest]
    failing = [x for x in cuts if any(context.zeros.sign(part, name, x) != 1 for part in parts)]
    if good := cuts[cuts.index(failing[-1]) + 1 :] if failing else cuts:
        yield split(name, lift(good[0]), {BELOW if side == 1 else ABOVE: plan})
