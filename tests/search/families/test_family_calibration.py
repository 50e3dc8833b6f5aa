import json
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from verify import prove
from verify.read.binary import read_binary
from verify.read.symbolic import read_term
from verify.search.cells import holds_at
from verify.search.families import arguments
from verify.search.families.calibration import decide_calibration
from verify.search.families.family import Family
from verify.search.losses import decisions
from verify.search.regions import ParameterRange
from verify.search.workspace import Workspace
from verify.stress import generators
from verify.trusted.errors import Rejected
from verify.trusted.expr import FALSE, ONE, ZERO, all_of, num

CORPUS = Path(__file__).parents[2] / "data" / "families.jsonl"
ROWS = {row["id"]: row for row in map(json.loads, CORPUS.read_text("utf-8").splitlines())}
# One for each kind of argument and of boundary. benchmarks/families.py runs them all.
CHOSEN = [
    *("focal", "offset-ramp", "double-hinge", "zero-one-tie-cost"),
    *("trunc-double", "taylor-ce", "step-margin"),
]


def family_of(formula, where=()):
    read = read_binary(formula, where)
    return Family(read.formula, read.margin, ParameterRange(read.conditions.parameter_range))


def by_checker(loss):
    return decisions.decide_calibration(loss, Workspace(600)).holds


def members(family, region, random):
    """The region's own member, and a random one with quarters for values if there is one."""
    inside = all_of(*family.range.conditions, region.condition)
    draws = [
        {name: num(Fraction(random.randint(-16, 16), 4)) for name in family.range.parameters}
        for _ in range(50)
    ]
    return [region.member, *[member for member in draws if holds_at(inside, member)][:1]]


@pytest.mark.parametrize("id", CHOSEN)
def test_the_regions_are_right_and_their_members_agree_with_the_loss_checker(id):
    row, random = ROWS[id], Random(id)
    family = family_of(row["formula"], row["where"])
    found = decide_calibration(family, Workspace(600))
    yes, no, wanted = found.holds.condition, found.fails.condition, row["region"]
    assert found.undecided == FALSE
    assert prove(f"({yes}) and ({wanted}) or ({no}) and not ({wanted})", where=row["where"])
    for region, verdict in ((found.holds, True), (found.fails, False)):
        for member in members(family, region, random) if region.parts else ():
            assert region.answer.rests_on == "kernel"
            assert by_checker(family.loss.substitute(member)) is verdict, member


@pytest.mark.parametrize("seed", range(4))
def test_one_generated_loss_gets_the_verdict_of_the_loss_checker(seed):
    family = family_of(generators.loss(Random(seed)))
    found = decide_calibration(family, Workspace(600))
    if not found.no_loss.parts:
        assert found.verdict is by_checker(family.loss) is not None


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("Min(exp(-x), exp(-2*x))", "a small positive score"),
        ("Piecewise((1 - x, x < 0), (5, x <= 0), (Max(0, 1 - x), True))", "or to 1"),
        ("Piecewise((5, x == 0), (exp(-x), True))", "loses at least 1"),
        ("Piecewise((1/2, x < -1), (1, x <= 0), (0, True))", "its mirror image"),
        ("Piecewise((1/(1 - x), x < 0), (1, x <= 0), (1/2, True))", "tend to −∞"),
    ],
)
def test_losses_that_need_the_rarer_arguments(formula, reason):
    family = family_of(formula)
    found = decide_calibration(family, Workspace(600))
    assert reason in found.holds.answer.reason + found.fails.answer.reason
    assert found.verdict is by_checker(family.loss)


def test_a_kink_has_its_witness_in_the_parameters():
    found = decide_calibration(family_of("Max(0, 1 - x, 1 - a*x)", "a > 1"), Workspace(600))
    assert found.fails.to_json()[0]["witness"] == {"eta": "a/(a + 1)", "score": "0"}


@pytest.mark.parametrize(
    "argument",
    [
        arguments.Level(None, arguments.BySlope(num(-1))),
        arguments.Level(None, arguments.ByScore(read_term("m"))),
        arguments.Matched(ONE, ZERO, (0, 1)),
        arguments.MirrorGains(ONE),
        arguments.Negative(ONE),
        arguments.Gap(ZERO),
    ],
    ids=lambda argument: type(argument).__name__,
)
def test_an_argument_is_rejected_across_a_boundary(argument):
    family = family_of("Max(0, m - x)", "m >= 0")
    with pytest.raises(Rejected):
        argument.prove(family, family.known)
