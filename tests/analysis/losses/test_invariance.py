"""A formula that is respelled, rescaled or reordered has the same answers."""

from fractions import Fraction
from random import Random

import pytest

from verify import analyze_loss, analyze_multiclass, prove

SPELLINGS = [
    ("sqrt(2) + sqrt(3)", "sqrt(5 + 2*sqrt(6))"),
    ("log(6)", "log(2) + log(3)"),
    ("1/(sqrt(2) - 1)", "1 + sqrt(2)"),
    ("3/2", "sqrt(9/4)"),
    ("1", "tanh(1)^2 + 1/cosh(1)^2"),
]
QUESTIONS = ("convex", "calibrated", "recovers_probabilities", "symmetric")
SECONDS = 3000


def parts(random, a, b):
    """The arguments of a maximum, with the two spellings of one constant on either side of 0."""
    slope = random.choice([1, 2])
    main = random.choice(["1 - z", "(1 - z)/2", "-z", "1 - 2*z"])
    return ["0", main, f"z - 4 - ({a})", f"-{slope + 2}*z - {slope + 1}*(4 + {b}) + 1"]


def agree(*answers):
    """Undecided contradicts nothing, but someone must have answered."""
    return len(set(answers) - {None}) == 1


@pytest.mark.parametrize("seed", range(len(SPELLINGS)))
def test_losses(seed):
    a, b = SPELLINGS[seed]
    plain, respelled = parts(Random(seed), a, a), parts(Random(seed), a, b)
    Random(seed).shuffle(respelled)
    formulas = [f"max({', '.join(plain)})", f"max({', '.join(respelled)})"]
    formulas.append(f"3*{formulas[1].replace('z', '(z/2)')}")
    results = [analyze_loss(formula, eta="4/5", timeout=SECONDS) for formula in formulas]
    for question in QUESTIONS:
        assert agree(*(getattr(result, question) for result in results)), (question, formulas)
    assert agree(*(None if r.kinks is None else len(r.kinks) for r in results))
    ends = [
        [Fraction(end) / unit for end in r.H["4/5"]]
        for r, unit in zip(results, (1, 1, 3), strict=True)
    ]
    assert max(low for low, _ in ends) <= min(high for _, high in ends)


@pytest.mark.parametrize("seed", range(4))
def test_multiclass_losses(seed):
    random = Random(seed)
    margin, cap = random.choice([1, 2]), random.choice([1, 2, 9])
    outer = random.choice(["Sum", "Max"])
    formulas = [
        f"{outer}(Min({cap}, Max(0, {margin} - f[y] + f[j])), j != y)",
        f"{outer}(({margin} + f[k] - f[y])_+ - relu(f[k] + {margin - cap} - f[y]), k != y)",
        f"5*{outer}(Min(Max(3*f[j] + {margin} - 3*f[y], 0), {cap}), j != y)",
    ]
    results = [analyze_multiclass(formula, 3, timeout=SECONDS) for formula in formulas]
    assert len({(result.calibrated, result.argmax_calibrated) for result in results}) == 1
    assert results[0].calibrated is not None


@pytest.mark.parametrize(("a", "b"), SPELLINGS)
@pytest.mark.parametrize("relation", [">", ">="])
def test_inequalities(a, b, relation):
    statements = [f"(x - ({a}))^2 {relation} 0", f"7*(({b}) - x)*(({a}) - x) {relation} 0"]
    assert agree(*(prove(statement, timeout=60).holds for statement in statements))
