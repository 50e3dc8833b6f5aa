"""The checker's arithmetic against mpmath, on random formulas."""

import math
import random
from fractions import Fraction

import mpmath
import pytest

from verify.read.parser import parse_term
from verify.search.reals import decide
from verify.trusted.errors import Rejected
from verify.trusted.expr import FUNCTIONS, PI, apply, num, var
from verify.trusted.reals.calculus import derivative
from verify.trusted.reals.constants import sign, simplify
from verify.trusted.reals.intervals import enclose, enclose_tightly, interval
from verify.trusted.reals.limits import limit

X = var("x")
BINARY = {
    **{"add": mpmath.fadd, "sub": mpmath.fsub, "mul": mpmath.fmul, "div": mpmath.fdiv},
    **{"pow": mpmath.power, "max": max, "min": min},
}


@pytest.fixture(autouse=True)
def precise():
    with mpmath.workdps(80):
        yield


def random_term(generator, depth, leaves=(X, X, X, PI)):
    if depth == 0:
        return generator.choice([*leaves, num(Fraction(generator.randint(-4, 6), 2))])
    op = generator.choice([*FUNCTIONS, *BINARY, "add", "sub", "mul"])
    first = random_term(generator, depth - 1, leaves)
    if op == "pow":
        return first ** Fraction(generator.choice([-2, -1, 1, 3, 4, 6]), 2)
    if op in FUNCTIONS:
        return apply(op, first)
    return apply(op, first, random_term(generator, generator.randrange(depth), leaves))


def real(number):
    return mpmath.mpf(number.numerator) / number.denominator


def value(term, **point):
    """None where the term is undefined."""
    if not term.args:
        return +mpmath.pi if term == PI else real(point.get(term.name, term.value))
    args = [value(argument, **point) for argument in term.args]
    if None in args or any(abs(argument) > 1e4 for argument in args):
        return None
    try:
        result = (BINARY.get(term.op) or getattr(mpmath, term.op, abs))(*args)
    except ZeroDivisionError:
        return None
    return result if isinstance(result, mpmath.mpf) and mpmath.isfinite(result) else None


def holds(enclosure, number):
    low, high = map(float, enclosure)
    low, high = math.nextafter(low, -math.inf), math.nextafter(high, math.inf)
    return number + 1e-60 >= low and number - 1e-60 <= high


def test_enclosures_hold_every_value():
    generator, checked = random.Random(1), 0
    for _ in range(400):
        term = random_term(generator, 3, (X, X, var("y")))
        width = Fraction(1, generator.choice([1, 8, 1000]))
        corner = {name: Fraction(generator.randint(-8, 8), 4) for name in "xy"}
        box = {name: interval(low, low + width) for name, low in corner.items()}
        point = {n: low + width * generator.randint(0, 5) / 5 for n, low in corner.items()}
        if (number := value(term, **point)) is not None:
            checked += 1
            assert holds(enclose(term, box), number), term
            assert holds(enclose_tightly(term, box), number), term
    assert checked > 250


def test_normal_forms_and_derivatives_keep_the_value():
    generator, checked = random.Random(2), 0
    for _ in range(300):
        term = random_term(generator, 3)
        x = Fraction(generator.randint(-(10**25), 10**25), 3 * 10**24 + 1)
        step = Fraction(1, 10**30)
        if None in (values := [value(term, x=x + k * step) for k in (-1, 0, 1)]):
            continue
        try:
            assert holds(enclose(simplify(term.substitute({"x": x})), {}, 512), values[1]), term
            low, high = map(float, enclose(derivative(term, "x"), {"x": interval(x)}, 512))
        except Rejected:
            continue
        checked += 1
        slope = (values[2] - values[0]) / real(2 * step)
        assert low - 1e-14 * (1 + abs(low)) <= slope <= high + 1e-14 * (1 + abs(high)), term
    assert checked > 100


def test_a_random_statement_that_is_proved_holds_at_every_sample():
    generator, verdicts = random.Random(3), []
    samples = [Fraction(n, 8) for n in range(-40, 41, 3)]
    for _ in range(120):
        term = random_term(generator, 2) - random_term(generator, 2)
        low = generator.choice(samples)
        decision = decide(term >= 0, [low <= X], effort=300)
        verdicts.append(decision.verdict)
        if decision.verdict == "proved":
            numbers = [value(term, x=x) for x in samples if x >= low]
            assert all(number is None or number > -1e-60 for number in numbers), (term, low)
    assert min(map(verdicts.count, ("proved", "refuted", "undefined"))) >= 10


@pytest.mark.parametrize(
    ("term", "point", "side", "expected"),
    [
        ("(1 + 1/x)^x", None, 1, "e"),
        ("x*log(x)", "0", 1, "0"),
        ("(exp(x) - 1 - x)/x^2", "0", -1, "1/2"),
        ("x*exp(x^2)*erfc(x)", None, 1, "1/sqrt(pi)"),
        ("x*(pi/2 + atan(x))", None, -1, "-1"),
        ("sqrt(x^2 + x) + x", None, -1, "-1/2"),
        ("log(1 + exp(x)) - x", None, 1, "0"),
        ("(erf(x) - erf(1))/(x - 1)", "1", 1, "2/e/sqrt(pi)"),
        ("|x|/x", "0", -1, "-1"),
        ("0 if x <= 0 else 1", "0", 1, "1"),
        ("exp(1/x)", "0", -1, "0"),
        ("exp(1/x)", "0", 1, math.inf),
        ("log(x)^9 - x^(1/100)", None, 1, -math.inf),
        ("exp(x + exp(-x)) - exp(x)", None, 1, "1"),
    ],
)
def test_limits(term, point, side, expected):
    found = limit(parse_term(term), "x", point and parse_term(point), side)
    if isinstance(expected, float):
        assert found == expected
    else:
        assert sign(found - parse_term(expected)) == 0


def test_a_limit_is_rejected_where_the_term_is_undefined():
    with pytest.raises(Rejected):
        limit(parse_term("x*log(x)"), "x", num(0), -1)


def test_a_constant_that_cannot_be_told_from_zero_has_no_sign():
    assert sign(parse_term("log(6) - log(2) - log(3)")) == 0
    assert sign(parse_term("exp(1e-300) - 1")) == 1
    with pytest.raises(Rejected):
        sign(parse_term("atan(1/2) + atan(1/3) - pi/4"))
