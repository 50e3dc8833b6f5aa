import numpy as np

from verify.analysis.losses.plots import panel


def curves(kind, loss):
    return [line.get_xydata().T for line in panel(kind, {"loss": loss}).axes[0].lines]


def test_the_curves_are_those_of_the_loss():
    (eta, least), (_, wrong) = curves("H", "(1 - x)**2")
    assert np.allclose(least, 4 * eta * (1 - eta), atol=1e-3) and np.allclose(wrong, 1)
    ((eta, score),) = curves("minimiser", "(1 - x)**2")
    assert np.allclose(score, 2 * eta - 1, atol=0.02)
    ((theta, psi),) = curves("psi", "(1 - x)**2")
    assert np.allclose(psi, theta**2, atol=1e-3)


def test_a_needle_that_a_grid_would_miss_shows_in_psi():
    (_, psi), *_ = curves("psi", "Min(Max(0, 1 - x)**2, 10**14*(x + 1.37)**2)")
    assert np.allclose(psi, 0, atol=1e-3)


def test_no_line_is_drawn_across_a_jump():
    *_, (scores, values) = curves("loss", "1 if x <= 0 else 0")
    assert np.isnan(values[scores == 0]).all()
