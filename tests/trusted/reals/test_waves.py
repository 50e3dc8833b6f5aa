"""sin and cos in each part of the inequality checker, against mpmath."""

from fractions import Fraction
from random import Random

import mpmath
import pytest

from verify.trusted.errors import Rejected
from verify.trusted.expr import PI, ZERO, apply, num, var
from verify.trusted.reals.calculus import derivative
from verify.trusted.reals.check import check_proof
from verify.trusted.reals.constants import constant_form, sign
from verify.trusted.reals.elementary import Evaluation, constant_signs
from verify.trusted.reals.intervals import enclose, enclose_tightly, interval
from verify.trusted.reals.limits import limit

x = var("x")
KINDS = pytest.mark.parametrize("kind", ["sin", "cos"])


def sin(argument):
    return apply("sin", argument)


def holds(enclosure, value):
    return float(enclosure.low) - 1e-12 <= value <= float(enclosure.high) + 1e-12


@KINDS
@pytest.mark.parametrize("method", [enclose, enclose_tightly])
def test_enclosures_hold_every_value(kind, method):
    random = Random(0)
    for _ in range(200):
        low, width = Fraction(random.randint(-999, 999), 70), Fraction(random.randint(0, 80), 10)
        found = method(apply(kind, x), {"x": interval(low, low + width)})
        assert all(
            holds(found, getattr(mpmath, kind)(float(low + width * k / 40))) for k in range(41)
        )


@KINDS
def test_the_normal_form_keeps_the_value_and_the_slope(kind):
    for twelfths in range(-26, 27):
        for slope in (0, 1, -2):
            term = apply(kind, PI * Fraction(twelfths, 12) + slope * x)
            form, at = Evaluation(constant_signs).form(term), {"x": interval(1)}
            angle = mpmath.pi * twelfths / 12 + slope
            assert holds(enclose(form.expr, at), getattr(mpmath, kind)(angle))
            for found in (form.derivative("x").expr, derivative(term, "x")):
                assert holds(
                    enclose(found, at), slope * getattr(mpmath, kind)(angle + mpmath.pi / 2)
                )


def test_exact_values_and_limits():
    assert sign(sin(PI)) == sign(apply("cos", PI / 3) - Fraction(1, 2)) == 0
    assert constant_form(limit((x - sin(x)) / x**3, "x", ZERO, 1)).rational == Fraction(1, 6)
    assert limit(sin(x) / x, "x", None, 1) == ZERO
    assert limit((x + sin(x)) / x, "x", None, 1) == num(1)


@pytest.mark.parametrize(
    ("term", "point"), [(sin(x), None), (x * sin(x), None), (sin(1 / x), ZERO)]
)
def test_a_wave_has_no_limit(term, point):
    with pytest.raises(Rejected):
        limit(term, "x", point, 1)


@pytest.mark.parametrize("last", ["evident", "solver"])
def test_the_sign_of_a_sine_is_not_that_of_its_argument(last):
    one = [["1"]]
    forms = [[[["1", ["var", "x", "1"]]], one], [[["1", ["sin", 0, "1"]]], one]]
    steps = [
        ["cases", {"form": 0, "known": [1]}],
        ["have", {"form": 1, "known": [1]}],
        *([rule, {}] for rule in (last, "evident", "evident")),
    ]
    with pytest.raises(Rejected, match=r"marked evident|did not confirm"):
        check_proof(sin(x) > 0, [x > 0], {"version": 1, "forms": forms, "steps": steps})
