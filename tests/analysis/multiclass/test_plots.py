import numpy as np
import pytest

from verify.analysis.multiclass.api import read_surrogate
from verify.analysis.multiclass.plots import geometry, optimal_losses, picks_wrong
from verify.trusted.errors import InputError

P = np.array([[0.4, 0.35, 0.25], [0.45, 0.3, 0.25], [0.6, 0.3, 0.1], [0.6, 0.4, 0.0]])


@pytest.mark.parametrize(
    ("formula", "centred", "wrong"),
    [
        ("Sum(Max(0, 1 - f[y] + f[j]), j != y)", False, [True, False, False, False]),
        ("Max(Max(0, 1 - f[y] + f[j]), j != y)", False, [True, True, False, False]),
        ("Sum(Max(0, 1 + f[j]), j != y)", True, [False] * 4),
        ("exp(-f[y])", True, [False, False, False, True]),
        ("log(Sum(exp(f[j]), j)) - f[y]", False, [False] * 4),
    ],
)
def test_the_region_of_wrong_classes(formula, centred, wrong):
    assert list(picks_wrong(read_surrogate(formula, 3, centred), P)) == wrong


def test_the_boundary_of_cross_entropy():
    surrogate = read_surrogate("log(Sum(exp(f[j]), j)) - f[y]", 3, False)
    assert optimal_losses(surrogate, P[:3]) == pytest.approx(-np.log(P[:3]), abs=1e-3)


@pytest.mark.parametrize("formula", ["0", "exp(-f[y])", "1e400*exp(f[y])"])
def test_a_degenerate_loss_is_drawn(formula):
    assert len(geometry(read_surrogate(formula, 3, False)).axes) == 3


def test_other_numbers_of_classes_are_refused():
    with pytest.raises(InputError, match="3 classes"):
        geometry(read_surrogate("exp(-f[y])", 4, True))


@pytest.mark.filterwarnings("error")
def test_the_figure_reads_no_uninitialised_memory(monkeypatch):
    def poisoned(shape, dtype=float, **_):
        array = np.zeros(shape, dtype)
        if array.ndim == 3 and array.dtype == float:
            array[::2], array[1::2] = 1.7e308, -1.7e308
        return array

    monkeypatch.setattr(np, "empty", poisoned)
    space = geometry(read_surrogate("exp(-f[y])", 3, True)).axes[-1]
    assert space.xy_dataLim.x1 <= space.get_xlim()[1] + 1e-9
