import numpy as np
import pytest
from scipy.special import softmax

from verify import InputError, analyze_code


def test_a_loss_that_is_negative_somewhere_is_decided():
    result = analyze_code(lambda f, y: -(y * softmax(f, axis=1)).sum(axis=1), 3, timeout=3000)
    assert result and result.proper is False and result.traced.labels == "one-hot"


def test_labels_that_are_alike_only_after_algebra_are_folded():
    def clipped(f, y):
        p = np.clip(1 / (1 + np.exp(-f)), 0.25, 0.75)
        return np.abs(y - p)

    assert analyze_code(clipped, labels="binary", timeout=3000).formula.variables == {"z"}


def test_what_is_open_when_the_time_is_up_is_undecided_and_not_true():
    result = analyze_code(lambda f, y: np.exp(-y * f), labels="sign", timeout=1e-9)
    assert (bool(result), result.rule_calibrated, result.proper) == (False, None, None)
    assert "time limit" in repr(result)


@pytest.mark.parametrize("loss", [lambda f, y: -np.log1p(np.exp(y * f)), lambda f, y: -(f**2) + y])
def test_a_loss_that_is_unbounded_below_is_refused_with_its_line(loss):
    with pytest.raises(InputError, match=r"unbounded below.*test_api.py:\d+"):
        analyze_code(loss, labels="sign")


def test_a_bad_time_limit_is_refused_before_the_code_runs():
    with pytest.raises(InputError, match="positive number"):
        analyze_code(lambda f, y: pytest.fail("it ran"), labels="sign", timeout=0)
