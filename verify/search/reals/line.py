"""Plans for a goal in one variable: cut the line until each factor keeps a sign, then Rolle."""

from collections.abc import Iterator
from fractions import Fraction

from verify.search.reals.algebra import by_solver, multiples_of_facts, to_core
from verify.search.reals.boxes import by_bisection
from verify.search.reals.contacts import by_contacts
from verify.search.reals.context import Context
from verify.search.reals.plans import (
    ABOVE,
    BELOW,
    Counterexample,
    Plan,
    forget,
    have,
    scale,
    split,
    tentative,
)
from verify.search.reals.points import has_sign, lies_in, sign_of, simplest, value_at
from verify.search.reals.spans import Span, Zero, merged, span_of
from verify.search.reals.tails import by_tails
from verify.search.reals.zeros import defies_rolle, divisors
from verify.trusted.reals import signs
from verify.trusted.reals.forms import ONE, Form, lift, variable
from verify.trusted.reals.intervals import enclose, interval
from verify.trusted.reals.rules import Sign, holds_on_box
from verify.trusted.reals.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NULL,
    POSITIVE,
    is_strict,
)

_FEW_BOXES, _SOME_BOXES, _MANY_BOXES = 16, 150, 1_500
_LARGEST, _FEW_TERMS = 400, 8
_FAR = 2**30
_FENCE = ((-1, Fraction(-1, 2)), (Fraction(1, 2), 1))
_FENCE_BITS = (2, 4, 6, 9, 13, 18, 25, 35, 50, 70, 100, 140, 190)


def plans(context: Context, goal: Sign) -> Iterator[Plan]:
    (name,) = goal.form.variables | goal.region.variables
    span = span_of(goal.region, name)
    has_slack = _has_slack_at_ends(goal, span)
    if has_slack:
        yield from by_bisection(context, goal, _FEW_BOXES)
    for end in (span.low, span.high):
        if end is not None and 0 in goal.region.signs(variable(name) - end):
            yield split(name, end)
            return
    if has_slack and len(goal.form.all_atoms) > 3:
        # Rolle's theorem grows costly with many atoms.
        yield from by_bisection(context, goal, _SOME_BOXES)
    if defies_rolle(goal.form):
        yield from _without_rolle(context, goal, span, has_slack)
    yield from by_tails(context, goal, span)
    if goal.form.size <= _LARGEST:
        yield from _on_open_span(context, goal, span)
    yield from multiples_of_facts(context, goal)
    yield from by_solver(context, goal)
    if has_slack:
        yield from by_bisection(context, goal, _MANY_BOXES)
    yield from _in_two_parts(context, goal)


def _in_two_parts(context: Context, goal: Sign) -> Iterator[Plan]:
    """A dip far out defeats Rolle's theorem, but the constant term alone may pay for it."""
    form, region = goal.form, goal.region
    if goal.wanted not in (POSITIVE, NONNEGATIVE) or not 2 < len(form.top) <= _FEW_TERMS:
        return
    if () not in form.top or form.denominator != ONE:
        return
    points = context.points(region, form)
    for key, coefficient in form.top.items():
        if key and region.signs(Form({key: coefficient})) <= NONPOSITIVE:
            part = Form({key: coefficient, (): form.top[()]})
            context.work.spend(len(points) * form.size / 20)
            if not any(has_sign(f, p, NEGATIVE) for f in (part, form - part) for p in points):
                yield tentative(Plan("addend", {"part": part, "known": NONNEGATIVE}))


def _without_rolle(context: Context, goal: Sign, span: Span, has_slack: bool) -> Iterator[Plan]:
    divided = goal.form.denominator != ONE or any(
        q < 0 and atom.kind != "exp" for key in goal.form.top for atom, q in key
    )
    if divided and (factor := to_core(goal)) != ONE:
        yield tentative(Plan("scale", {"factor": factor}))
    yield from by_contacts(context, goal, span)
    if has_slack:
        yield from by_bisection(context, goal, _MANY_BOXES)
    _refute(goal, span, context.zeros.of(goal.form, span))
    yield from by_solver(context, goal)


def _has_slack_at_ends(goal: Sign, span: Span) -> bool:
    """Whether bisection could finish: at each end the form is clear of 0, or an enclosure holds."""
    inside = span.inner_points()[0]
    for end, near, side in ((span.low, span.start, 1), (span.high, span.stop, -1)):
        if end is None or near is None:
            far = inside - side * _FAR * (1 + abs(inside))
            edge = interval(None, far) if side == 1 else interval(far, None)
        elif sign_of(value_at(goal.form, {span.name: end})):
            continue
        else:
            edge = interval(*sorted((near, near + (inside - near) / _FAR)))
        if not enclose(goal.form.expr, {span.name: edge}).signs() <= goal.wanted:
            return False
    return True


def _on_open_span(context: Context, goal: Sign, span: Span) -> Iterator[Plan]:
    zeros, name = context.zeros, span.name
    facts = [*goal.region.facts.items(), *goal.form.requirements]
    borders = merged(zero for fact, _ in facts for zero in zeros.of(fact, span))
    _refute(goal, span, borders)
    if borders:
        yield from _cut(context, goal, span, borders, exactly=True)
        return
    inside = span.inner_points()[0]
    for fact, known in facts:
        sign = zeros.sign(fact, name, inside)
        if sign is not None and sign not in known:
            yield have(fact, signs.only(sign), by=forget(fact))
            return
    if goal.form.is_zero:
        return
    if name in goal.form.variables and goal.form.derivative(name).is_zero:
        for side in (1, -1):
            ends = {"name": name, "low": span.low, "high": span.high}
            yield Plan("monotone", {**ends, "side": side, "strict": False})
    unsettled = [
        base
        for base, count in goal.region.unsettled(goal.form)[1]
        if count % 2 or 0 not in goal.wanted
    ]
    crossings = merged(zero for base in unsettled for zero in zeros.of(base, span))
    _refute(goal, span, crossings)
    if crossings:
        yield from _cut(context, goal, span, crossings, exactly=True)
    elif unsettled and goal.wanted != NULL:
        base = unsettled[0]
        if (sign := _sign_inside(context, base, span)) is None:
            return
        if goal.wanted == POSITIVE and goal.form == base * sign:
            yield from _by_rolle(context, goal, span)
        else:
            yield have(base, signs.only(sign))


def _sign_inside(context: Context, form: Form, span: Span) -> int | None:
    """The sign of a form that has no zero in the span."""
    inside = span.inner_points()[0]
    others = span.inner_points([Zero(inside)])
    return next(
        filter(None, (context.zeros.sign(form, span.name, x) for x in (inside, *others))), None
    )


def _refute(goal: Sign, span: Span, cuts: list[Zero]) -> None:
    values = [*map(lift, span.inner_points(cuts)), *(cut.exact for cut in cuts if cut.exact)]
    for point in ({span.name: value} for value in values):
        if has_sign(goal.form, point, ANY - goal.wanted) and lies_in(goal.region, point):
            raise Counterexample(point)


def _by_rolle(context: Context, goal: Sign, span: Span) -> Iterator[Plan]:
    """For an irreducible form that seems positive all over the span."""
    name, zeros = span.name, context.zeros
    for divisor in dict.fromkeys([*divisors(goal.form, name)[:2], ONE]):
        if poles := zeros.of(divisor, span):
            yield from map(tentative, _cut(context, goal, span, poles))
            continue
        if (sign := _sign_inside(context, divisor, span)) is None:
            continue
        slope = (goal.form / divisor * sign).derivative(name)
        if turns := zeros.of(slope.numerator, span):
            yield from map(tentative, _cut(context, goal, span, turns))
            continue
        side = _sign_inside(context, slope, span)
        ends = {"name": name, "low": span.low, "high": span.high}
        plan = Plan("monotone", {**ends, "side": side or 1, "strict": side is not None})
        if divisor != ONE:
            plan = scale(sign / divisor, plan)
            if not is_strict(goal.region.signs(divisor)):
                plan = have(divisor, signs.only(sign), plan)
        yield tentative(plan)


def _cut(
    context: Context, goal: Sign, span: Span, cuts: list[Zero], *, exactly: bool = False
) -> Iterator[Plan]:
    """Split at a cut, or else fence it into an interval so small that an enclosure settles it."""
    for cut in cuts:
        if cut.exact is not None and (exactly or cut.exact.rational is not None):
            yield split(span.name, cut.exact)
            return
    cut = cuts[len(cuts) // 2]
    room = span.room(cut.near, cuts)
    for bits in _FENCE_BITS:
        step = room / 2**bits
        low, high = (simplest(cut.near + a * step, cut.near + b * step) for a, b in _FENCE)
        context.work.spend(1 + goal.form.size / 5)
        precision = 128 + 4 * bits
        if holds_on_box(goal, {span.name: interval(low, high)}, precision):
            enclosure = Plan("bisect", {"cuts": [None], "bits": precision})
            beyond = split(span.name, lift(high), {BELOW: enclosure})
            yield split(span.name, lift(low), {ABOVE: beyond})
            return
    if cut.exact is not None:
        yield split(span.name, cut.exact)
