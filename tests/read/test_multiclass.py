"""Multiclass losses, read and then written out label by label."""

import random

import pytest

from verify.read.conditions import read_where
from verify.read.indices import worked_out
from verify.read.multiclass import expand, is_symmetric, named_constants, read_multiclass
from verify.read.printing import to_latex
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
    assert str(read_loss("exp(-γ x)", where.parameters)) == "exp(-gamma*x)"


def test_the_number_of_classes_may_stay_open():
    formula = read_multiclass("lam*exp(-f[y])/K", parameters=["lam"])
    assert formula.variables == {"K", "lam"}
    assert is_symmetric(formula, ["K", "lam"])
    assert not is_symmetric(formula)


@pytest.mark.parametrize("text", ["f[1] - f[y]", "f[K]", "y*f[y]", "Sum(|j - y|*f[j], j)"])
def test_a_loss_that_tells_classes_apart_is_not_symmetric(text):
    assert not is_symmetric(read_multiclass(text, 3))


CROSS_ENTROPY = "-log(exp(f[y])/Sum(exp(f[j]), j))"
HINGE = "Sum(Max(0, 1 + f[j] - f[y]), j != y)"


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("-log(softmax(f)[y])", CROSS_ENTROPY),
        ("-torch.log(F.softmax(logits, dim=-1)[y])", CROSS_ENTROPY),
        (r"-\log \frac{e^{f_y}}{\sum_{j=1}^K e^{f_j}}", CROSS_ENTROPY),
        (r"\ell(z, y) = -\log\frac{\exp z_y}{\sum_{j=1}^{C}\exp z_j}.", CROSS_ENTROPY),
        (r"-\log \operatorname{softmax}(f(x))_y", CROSS_ENTROPY),
        (r"-\sum_j y_j \log \mathrm{softmax}_j(f)", CROSS_ENTROPY),
        ("-sum(one_hot(y)*log(softmax(f)))", CROSS_ENTROPY),
        ("-log_softmax(f)[y]", "-(f[y] - log(Sum(exp(f[j]), j)))"),
        ("logsumexp(f) - f[y]", "log(Sum(exp(f[j]), j)) - f[y]"),
        (r"\log\sum_je^{f_j}-f_y", "log(Sum(exp(f[j]), j)) - f[y]"),
        ("f.exp().sum().log() - f[y]", "log(Sum(exp(f[j]), j)) - f[y]"),
        (r"\sum_{j \neq y} (1 + f_j - f_y)_+", HINGE),
        (r"\sum_{\substack{j=1 \\ j \ne y}}^{K} [1 + f_j(x) - f_y(x)]_+", HINGE),
        (r"\sum_{j \in [K] \setminus \{y\}} \max\{0, 1 + s_j - s_y\}", HINGE),
        (r"\sum_{y' \neq y} \max(0, 1 + h(x, y') - h(x, y))", HINGE),
        (r"\sum_{j\neq y_i} \max(0, 1 + s_j - s_{y_i})", HINGE),
        ("∑_{j≠y} max(0, 1 + f_j − f_y)", HINGE),
        ("sum(max(0, 1 + f[j] - f[y]) for j in range(K) if j != y)", HINGE),
        (r"\max_{j \neq y} f_j - f_y", "Max(f[j], j != y) - f[y]"),
        (r"\sum_j |f_j|", "Sum(Abs(f[j]), j)"),
        ("Sum(f[j], (j, 1, K))", "Sum(f[j], j)"),
        ("Sum(f[j], (j, 1, 3))", "Sum(f[j], j)"),
        ("Sum(f[j]/Sum(f[j], j), j)", "Sum(f[j]/Sum(f[k], k), j)"),
        ("Sum(softmax(f)[j]^2, j)", "Sum((exp(f[j])/Sum(exp(f[k]), k))**2, j)"),
        ("Sum(f[j], j < y)", "Sum(Piecewise((f[j], j < y), (0, True)), j)"),
        ("f1 + f_2 + f[K] + f[reject]", "f[1] + f[2] + f[K] + f[K + 1]"),
    ],
)
def test_a_loss_means_what_it_looks_like(typed, understood):
    formula = read_multiclass(typed, 3)
    assert str(formula) == understood
    assert read_multiclass(understood, 3) == formula == read_multiclass(to_latex(formula), 3)


@pytest.mark.parametrize(
    ("typed", "losses"),
    [
        ("Sum(f[j], j < y)", ["0", "f1", "f1 + f2"]),
        ("Sum(f[j], y <= j < K)", ["f1 + f2", "f2", "0"]),
        (r"\sum_{j=y+1}^{K} f_{j-1}", ["f1 + f2", "f2", "0"]),
        ("Max(f[j], j >= y)", ["Max(f1, f2, f3)", "Max(f2, f3)", "f3"]),
        ("Min(f[j], j <= y)", ["-(-f1)", "-Max(-f1, -f2)", "-Max(-f1, -f2, -f3)"]),
        ("(f[1] - y)^2", ["(f1 - 1)**2", "(f1 - 2)**2", "(f1 - 3)**2"]),
        ("Sum(|j - y|*f[j], j != y)", ["1*f2 + 2*f3", "1*f1 + 1*f3", "2*f1 + 1*f2"]),
        ("[1, 2, 4][y]*f[y]", ["1*f1", "2*f2", "4*f3"]),
        ("[1, 2, 4][K]*f[y]", ["4*f1", "4*f2", "4*f3"]),
        ("Largest(2, f[j], j != y)", ["Min(f2, f3)", "Min(f1, f3)", "Min(f1, f2)"]),
        ("f_{(2)}", ["Max(Min(f1, f2), Min(f1, f3), Min(f2, f3))"] * 3),
        ("sum(f) - f[defer]", ["f1 + f2 + f3 + f4 - f4"] * 3),
        ("Sum(f[j], (j, 1, K + 1))", ["f1 + f2 + f3 + f4"] * 3),
    ],
)
def test_indices_are_worked_out(typed, losses):
    assert written(typed) == losses == written(to_latex(read_multiclass(typed, 3)))


def test_the_kth_largest_is_the_one_that_sorting_gives():
    generator = random.Random(0)
    for rank in range(1, 5):
        scores, losses = expand(read_multiclass(f"Largest({rank}, f[j], j != y)", 5), 5)
        for label, loss in enumerate(losses):
            values = [generator.randrange(4) for _ in scores]
            others = sorted(values[:label] + values[label + 1 :], reverse=True)
            at = loss.substitute(dict(zip(scores, values, strict=True)))
            assert at.rewrite(worked_out).value == others[rank - 1]


def test_an_extra_score_is_counted():
    assert expand(read_multiclass("f[y] - f[reject]"), 2).scores == ("f1", "f2", "f3")


def test_constants_have_a_value_for_each_class():
    assert written("w_y f_y", constants={"w": "1, 1/2, 4"}) == ["1*f1", "1/2*f2", "4*f3"]
    adjusted = written(r"\sum_j \pi_j e^{f_j}", 2, constants={"pi": [0.9, 0.1]})
    assert adjusted == ["9/10*exp(f1) + 1/10*exp(f2)"] * 2


@pytest.mark.parametrize("typed", ["-log(p[y])", r"-\log p_y", "-log(p)", r"-\log p(y \mid x)"])
def test_a_loss_may_be_written_in_probabilities(typed):
    assert str(read_multiclass(typed, 3, probability=True)) == CROSS_ENTROPY


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("softmax(f)", "is a vector"),
        ("softmax(f[y])", "takes the vector"),
        ("-log(p[y])", "pass --probability"),
        ("w[y]*f[y]", "--constant"),
        ("σ(f)[y]", "softmax or sigmoid"),
        ("-sum(y*log_softmax(f))", r"one_hot\(y\)"),
        ("[1, 2][y]*f[y]", "2 values, for 3 classes"),
        ("Sum(f[y][j], j)", "takes no index"),
        ("f[0]", "numbered from 1"),
        ("f[-1]", "numbered from 1"),
        ("Sum(f[j], (j, 0, K - 1))", "numbered from 1"),
        ("sum(j*f[j] for j in range(K))", "counts from 0"),
        ("f[5]", r"no score f\[5\]"),
        ("f[y + 1]", "asks for score 4"),
        ("f[2*y]", "an index such as"),
        ("Max(f[j], j < y)", "no value for y = 1"),
        ("Largest(4, f)", "no value"),
        ("Largest(1/2, f)", "whole number"),
        (r"\sum_j f_j + f_j", "stray index"),
        (r"\log \sum_j e^{f_j} / 2", "add brackets"),
        (r"f_y / \sum_j f_j \cdot 2", "add brackets"),
        ("softmax(" * 30 + "f" + ")" * 30 + "[y]", "operations"),
    ],
    ids=lambda value: value[:24],
)
def test_a_fault_is_named(typed, cause):
    with pytest.raises(InputError, match=cause):
        written(typed)


@pytest.mark.parametrize(
    ("definitions", "cause"),
    [
        (["w"], "must give a new name"),
        (["w=1,2,4", "w=1,1,1"], "must give a new name"),
        (["w=0,5,1,2"], "4 values, for 3 classes"),
        (["y=1,2,4"], "cannot name a constant"),
        (["w=1,2,a"], "unknown name `a`"),
    ],
)
def test_a_faulty_constant_is_refused(definitions, cause):
    with pytest.raises(InputError, match=cause):
        written("w[y]*f[y]", constants=named_constants(definitions))
