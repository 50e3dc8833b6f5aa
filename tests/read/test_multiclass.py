"""Multiclass losses, read and then written out label by label."""

import pytest

from verify.read.conditions import read_where
from verify.read.multiclass import expand, is_symmetric, read_multiclass
from verify.read.symbolic import read_loss
from verify.trusted.errors import InputError


def written(text, classes=3, **options):
    return list(map(str, expand(read_multiclass(text, classes, **options), classes).losses))


def test_sums_are_written_out():
    assert written("Sum(f[j], j != y)/K") == ["(f2 + f3)/3", "(f1 + f3)/3", "(f1 + f2)/3"]


def test_conditions_give_the_parameters():
    where = read_where(["0 <= lambda < gamma", "f1 < eps"], scores=["f1"])
    assert where.parameters == ("eps", "gamma", "lambda")
    assert list(map(str, where.parameter_range)) == ["0 <= lambda", "lambda < gamma"]
    assert list(map(str, where.constraints)) == ["f1 < eps"]
    assert str(read_loss("lambda*exp(-gamma x)", where.parameters)) == "lambda*exp(-gamma*x)"
    with pytest.raises(InputError, match="could be one variable or two"):
        read_loss("exp(-γ x)", where.parameters)


def test_the_number_of_classes_may_stay_open():
    formula = read_multiclass("lam*exp(-f[y])/K", parameters=["lam"])
    assert formula.variables == {"K", "lam"}
    assert is_symmetric(formula, ["K", "lam"])
    assert not is_symmetric(formula)


@pytest.mark.parametrize("text", ["f[1] - f[y]", "f[K]", "y*f[y]", "Sum(|j - y|*f[j], j)"])
def test_a_loss_that_tells_classes_apart_is_not_symmetric(text):
    assert not is_symmetric(read_multiclass(text, 3))
