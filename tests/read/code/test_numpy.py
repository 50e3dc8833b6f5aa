import math

import numpy as np
import pytest
from scipy.special import expit, log_softmax, logsumexp, softmax

from verify import InputError
from verify.read.code import numpy_tracer
from verify.read.code.tracing import read_code

WEIGHTS = np.array([1.0, 2.0, 4.0])


def own(f, y):
    return f[np.arange(len(y)), y]


def shifted_by_the_batch(f, y):
    powers = np.exp(np.asarray(f, dtype=float) - f.max())
    return float(-np.log(own(powers / powers.sum(axis=1, keepdims=True), y)).mean())


def in_place(f, y):
    margins = np.maximum(0, f - own(f, y)[:, None] + 1)
    margins[np.arange(len(y)), y] = 0
    return margins.sum() / f.shape[0]


def in_a_loop(f, y):
    total = 0.0
    for score, label in zip(f, y, strict=True):
        total += max(0, 1 - label * score)
    return total / len(y)


def runner_up(f, y):
    others = np.where(np.eye(3)[y] == 1, -np.inf, f)
    return np.logaddexp(0, others.max(axis=1) - own(f, y))


@pytest.mark.parametrize(
    ("loss", "labels", "formulas"),
    [
        (shifted_by_the_batch, "index", ["log(S) - f0", "log(S) - f1"]),
        (lambda f, y: (logsumexp(f, axis=1) - own(f, y)).sum(), "index", ["log(S) - f0"]),
        (lambda f, y: ((softmax(f, 1) - y) ** 2)[:, 0], "one-hot", ["(1 - exp(f0)/S)**2"]),
        (
            lambda f, y: np.average(-own(log_softmax(f, axis=1), y), weights=WEIGHTS[y]),
            "index",
            ["log(S) - f0", "2*(log(S) - f1)", "4*(log(S) - f2)"],
        ),
        (in_place, "index", ["max(0, 1 + f1 - f0) + max(0, 1 + f2 - f0)"]),
        (in_a_loop, "sign", ["max(0, 1 + f)", "max(0, 1 - f)"]),
        (lambda f, y: np.maximum(0, 1 - y * f).mean(), "binary", ["1", "max(0, 1 - f)"]),
        (runner_up, "index", ["log(1 + exp(max(f1, f2) - f0))"]),
        (lambda f, y: 1 - expit(y * f).mean(), "sign", ["1 - 1/(1 + exp(f))"]),
        (lambda y_true, y_pred: (y_true - y_pred) ** 2, "binary", ["f**2", "(1 - f)**2"]),
        (lambda f, y: np.sort(f)[:, -1] - own(f, y), "index", ["max(f0, f1, f2) - f0"]),
    ],
)
def test_formulas(traces_to, loss, labels, formulas):
    traces_to(loss, labels, "numpy", *formulas)


def test_an_index_may_depend_on_the_scores():
    traced = read_code(lambda f, y: own(f, f.argmax(axis=1)) - own(f, y), 3, "index", "numpy")
    assert traced.losses[0].variables == {"f0", "f1", "f2"} and traced.comparison.agreed > 40


def branching(f, y):
    loss = np.exp(-y * f)
    if loss.mean() > 1:
        loss = loss / 2
    return loss


def noisy(f, y):
    noise = np.random.default_rng().normal(size=len(y))
    margin = y * f + noise
    return np.exp(-margin)


def balanced(f, y):
    counts = np.where(y > 0, (y > 0).sum(), (y < 0).sum())
    return (np.exp(-y * f) / counts).sum()


def standardised(f, y):
    centred = f - f.mean()
    return np.abs(centred - y)


@pytest.mark.parametrize(
    ("loss", "message"),
    [
        (branching, r"control flow.*test_numpy.py:\d+: if loss.mean"),
        (noisy, r"random.*margin = y \* f \+ noise"),
        (balanced, "couples the examples.*other labels"),
        (standardised, r"couples the examples.*return np.abs"),
        (lambda f, y: np.sqrt(np.mean((f - y) ** 2)), "couples the examples"),
        (lambda f, y: np.mean((f[:, None] - y) ** 2), "couples the examples"),
        (lambda f, y: (f[:, None] - y) ** 2, r"returns shape \(4, 4\)"),
        (lambda f, y: np.exp(-y * f) * np.arange(len(y)), "place in the batch"),
        (lambda f, y: np.exp(-y * f * (1 if len(y) < 50 else 2)), "size of the batch"),
        (lambda f, y: np.floor(f - y), "`floor` cannot be turned into a formula.*lambda"),
        (lambda f, y: [math.exp(-x) for x in f * y], "plain numbers"),
        (lambda f, y: np.exp(-y * f)[f > 0].sum(), "a mask or an index depends on the scores"),
        (lambda f, y: -np.log(y * f), "undefined at the scores"),
        (lambda f, y: f + np.inf, "is inf"),
        (lambda f, y: 0 * f, "does not depend on the scores"),
        (lambda f, y: None, "returns NoneType"),
        (lambda f, y: f.missing, "AttributeError.*missing"),
    ],
)
def test_refusals(loss, message):
    with pytest.raises(InputError, match=message):
        read_code(loss, 2, "sign", "numpy")


def test_a_faulty_trace_is_caught(monkeypatch):
    monkeypatch.setitem(numpy_tracer._FUNCTIONS, "clip", lambda a, *_: a)
    with pytest.raises(InputError, match="tracing failed"):
        read_code(lambda f, y: np.exp(-np.clip(y * f, -1, 1)), 2, "sign", "numpy")


def test_overflow_is_reported_and_not_refused():
    comparison = read_code(lambda f, y: np.log(1 + np.exp(-y * f)), 2, "sign", "numpy").comparison
    assert comparison.largest_score == 120 and "the code gives inf" in comparison.difference


def test_the_stand_ins_are_removed():
    before = np.asarray, logsumexp, set(globals())
    with pytest.raises(InputError):
        read_code(branching, 2, "sign", "numpy")
    assert (np.asarray, logsumexp, set(globals())) == before


def test_labels_are_inferred_only_where_that_is_safe():
    found = read_code(shifted_by_the_batch, 3, None, None)
    assert (found.labels, found.framework) == ("index", "numpy")
    with pytest.raises(InputError, match=r"say which labels.*binary and on sign"):
        read_code(lambda f, y: np.maximum(0, 1 - y * f), 2, None, None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((in_place, None, "index", None), "number of classes"),
        ((in_place, 3, "sign", None), "for 2 classes, not 3"),
        ((in_place, 1, "index", None), "at least 2"),
        ((in_place, 3, "onehot", None), "one of index, one-hot"),
        ((in_place, 3, "index", "tensorflow"), "one of numpy"),
        (("1 - z", 3, "index", None), "a function or a module, not str"),
        ((dict, 3, "index", None), "give an instance"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(InputError, match=message):
        read_code(*arguments)
