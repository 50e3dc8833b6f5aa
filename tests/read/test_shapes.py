import pytest

from theorems.definitions import H
from theorems.symbols import a, b, eta, phi
from verify.logic import Q, eq, forall, log, maximum, ne, power
from verify.read.shapes import is_shape, occurs, read_shape, tree
from verify.trusted.errors import InputError

DEFINITIONS = {"H", "log", "power"}


@pytest.mark.parametrize(
    ("shape", "fits", "misses"),
    [
        ("log(_ * _)", 1 + log(a * b), log(a + b)),
        ("log(x * x)", log(a * a), log(a * b)),
        ("H(phi, _) <= _", forall(eta, a >= H(phi, eta)), a <= H(phi, eta)),
        ("H(φ, 0.5) ≤ φ(0)", H(phi, Q(1, 2)) <= phi(0), H(phi, Q(1, 2)) <= log(0)),
        ("x*2 + x", b + 2 * b, a + 2 * b),
        ("_ - 1", a - 1, 1 - a),
        ("_ = -1/2", eq(Q(-1, 2), a), eq(Q(1, 2), a)),
        ("_ != 0", ne(a, 0), eq(a, 0)),
        ("x²", a**2, a**3),
        ("lambda^_", power(a, b), a * b),
        ("max(0, _)", maximum(a, 0), maximum(a, 1)),
    ],
)
def test_where_a_shape_fits(shape, fits, misses):
    assert is_shape(shape)
    assert occurs(read_shape(shape, DEFINITIONS), tree(fits))
    assert not occurs(read_shape(shape, DEFINITIONS), tree(misses))


@pytest.mark.parametrize("words", ["excess_risk", "psi.excess-risk-bound", "the 0-1 loss"])
def test_names_and_ids_are_words(words):
    assert not is_shape(words)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("log(_", "cannot read"),
        ("logg(_)", "nearest: log"),
        ("f(_).real", "cannot hold"),
        ("0 < _ < 1", "one comparison"),
        ("_ < 1e999", "cannot hold"),
        ("_ = True", "cannot hold"),
        ("_+" * 200 + "_", "up to 300"),
    ],
)
def test_bad_shapes(text, cause):
    with pytest.raises(InputError, match=cause):
        read_shape(text, DEFINITIONS)
