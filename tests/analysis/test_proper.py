from fractions import Fraction

import pytest

from verify import analyze_loss, analyze_multiclass
from verify.analysis.proper import binary_properness, properness
from verify.read.binary import read_binary
from verify.read.code.classification import classification
from verify.read.code.numbers import evaluate
from verify.read.multiclass import expand, read_multiclass
from verify.read.parser import parse_condition, parse_term
from verify.search.proper import gibbs, rivals
from verify.search.proper.maps import Equations
from verify.search.proper.question import Question
from verify.search.proper.recovery import Recovery
from verify.search.workspace import Workspace
from verify.trusted.errors import Rejected
from verify.trusted.expr import num

CE = "log(Sum(exp(f[j]), j)) - f[y]"
CLIPPED = "-log(max(1e-7, sigmoid(z)))"


def binary(positive, negative=None):
    texts = (negative or positive).replace("z", "(-f)"), positive.replace("z", "f")
    return classification(["f"], list(map(parse_term, texts)))


def multiclass(formula, classes=3, where=()):
    scores, losses = expand(read_multiclass(formula, classes), classes)
    return classification(scores, losses, list(map(parse_condition, where)))


@pytest.mark.parametrize(
    ("problem", "holds"),
    [
        (binary("log(1 + exp(-z))"), True),
        (binary("exp(-z/2)"), True),
        (binary("exp(-z)", "-z"), True),
        (binary("exp(-z)"), False),
        (binary("max(0, 1 - z)"), False),
        (binary(CLIPPED), False),
        (binary("-log(sigmoid(z) + 1e-12)"), False),
        (multiclass(CE, 2), True),
        (multiclass(CE, 3, ["f1 + f2 + f3 == 0"]), True),
        (multiclass("Sum(softmax(f)[j]**2, j) - 2*softmax(f)[y]"), True),
        (multiclass("Sum(exp(f[j]), j) - f[y]"), True),
        (multiclass("Sum(log(1 + exp(f[j] - f[y])), j != y)"), True),
        (multiclass("Sum(exp(f[j] - f[y]), j != y)"), False),
        (multiclass("Sum(max(0, 1 + f[j]), j != y)", 3, ["f1 + f2 + f3 == 0"]), False),
    ],
)
def test_verdicts(problem, holds):
    found = properness(problem, Workspace(3000), with_maps=False)
    assert found.holds is holds
    assert bool(found) == holds and (found.witness is None) == holds


def test_a_clip_fails_only_at_a_rare_class():
    assert min(properness(binary(CLIPPED), Workspace(3000)).witness.probabilities) < 1e-7


@pytest.mark.parametrize(
    ("problem", "p", "link"),
    [
        (binary("(1 - z)**2"), {"p": 0.75}, [0.377541, 0.622459]),
        (binary("3*log(1 + exp(-z))", "log(1 + exp(-z))"), {"p": 0.5}, [0.25, 0.75]),
        (
            multiclass(f"[1, 2, 4][y]*({CE})"),
            {"p1": 0.5, "p2": 0.25, "p3": 0.25},
            [0.25, 0.25, 0.5],
        ),
        (multiclass("-sqrt(softmax(f)[y])", 2), {"p1": 0.75, "p2": 0.25}, [0.9, 0.1]),
    ],
)
def test_the_maps_between_a_minimiser_and_p(problem, p, link):
    found = properness(problem, Workspace(3000))
    assert found.link.answer and found.recovery.answer
    shares = [evaluate(formula, p) for formula in found.link.formulas]
    assert list(map(float, shares)) == pytest.approx(link, abs=1e-6)
    logs = [evaluate(parse_term("log(s)"), {"s": share}) for share in shares]
    scores = {"f": logs[1] - logs[0]} | {f"f{k + 1}": own for k, own in enumerate(logs)}
    recovered = [float(evaluate(formula, scores)) for formula in found.recovery.formulas]
    assert recovered[-len(p) :] == pytest.approx(list(p.values()))


def test_the_kernel_rejects_a_loss_that_is_proper_only_near_the_sample():
    with pytest.raises(Rejected):
        gibbs.prove_proper(Question(binary(CLIPPED)))


@pytest.mark.parametrize("score", ["log(3) + 1/100", "log(3)"])
def test_the_kernel_rejects_a_rival_that_is_worse_or_the_same_score(score):
    rival = rivals.Rival((Fraction(1, 4), Fraction(3, 4)), (parse_term(score),))
    with pytest.raises(Rejected):
        rivals._refutation(Question(binary("log(1 + exp(-z))")), rival)


def test_the_kernel_rejects_a_wrong_map():
    problem = binary("(1 - z)**2")
    equations = Equations.of(problem)
    equations.base = [equations.base[0] + num(Fraction(1, 1000))]
    with pytest.raises(Rejected):
        Recovery(Question(problem), equations).probabilities()


def test_loss_and_multiclass_answer_it():
    two_sided = "-y*log(sigmoid(f)) - (1 - y)*log(1 - sigmoid(f))"
    assert binary_properness(read_binary(two_sided, labels="binary"), Workspace(3000)).result
    assert analyze_loss("max(0, 1 - z)", timeout=3000).to_json()["proper"] is False
    assert (
        analyze_multiclass("[1, 2][y]*Sum(max(0, 1 - f[y] + f[j]), j != y)", 2, timeout=3000).proper
        is False
    )
    assert "Proper for the softmax: yes" in repr(analyze_multiclass(CE, 3, timeout=3000))


def test_a_loss_with_no_minimiser_is_not_called_proper():
    assert not properness(multiclass(f"{CE} + 1/Sum(exp(f[j]), j)"), Workspace(3000))
