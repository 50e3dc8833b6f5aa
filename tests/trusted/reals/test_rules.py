"""Each rule of the checker on a proof that it must accept, and on proofs that it must not."""

from fractions import Fraction

import pytest

from verify.read.parser import parse_condition, parse_term
from verify.search.reals.proofs import ProofTree, encode
from verify.trusted.errors import Rejected
from verify.trusted.reals.check import check_proof
from verify.trusted.reals.elementary import Evaluation
from verify.trusted.reals.region import Region
from verify.trusted.reals.rules import RULES, Sign, Statement
from verify.trusted.reals.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, NULL, POSITIVE

SIGNS = {
    **{"gt": POSITIVE, "ge": NONNEGATIVE, "eq": NULL},
    **{"lt": NEGATIVE, "le": NONPOSITIVE, "ne": NONZERO},
}


def form(text):
    """The normal form, on the assumption that the formula is defined."""
    return Evaluation(lambda _: POSITIVE).form(parse_term(text))


def fact(text):
    relation = parse_condition(text)
    return form(f"{relation.args[0]} - ({relation.args[1]})"), SIGNS[relation.op]


def goal(text, *facts):
    region = Region()
    for known in facts:
        region = region.assume(*fact(known))
    return Sign(region, *fact(text))


def closes(goal, rule, **arguments):
    """Whether the rule applies and leaves only evident subgoals."""
    forms = {key: form(v) for key, v in arguments.items() if isinstance(v, str) and key != "name"}
    try:
        return all(subgoal.is_evident for subgoal in RULES[rule](goal, **{**arguments, **forms}))
    except Rejected:
        return False


def line(low=None, high=None, strict=False, **more):
    return {"name": "x", "low": low, "high": high, "strict": strict, **more}


def halved(*cuts):
    return {"cuts": [cut and ("x", Fraction(cut)) for cut in cuts], "bits": 64}


SOUND = [
    (goal("x^2 + exp(x) > 0"), "evident", {}),
    (goal("x^3 > 0", "x > 1"), "have", {"form": "x", "known": POSITIVE}),
    (goal("x^2 >= 0", "x > 1"), "forget", {"form": "x - 1"}),
    (goal("x^2 >= 0"), "cases", {"form": "x", "known": POSITIVE}),
    (goal("x*atan(x) >= 0"), "split", {"name": "x", "point": "0"}),
    (goal("x > 0", "x > 1"), "scale", {"factor": "exp(x)"}),
    (goal("(x-y)^2 + exp(x) > 0"), "addend", {"part": "exp(x)", "known": POSITIVE}),
    (goal("log(x^2+2) - log(x^2+1) > 0"), "exponentiate", {}),
    (goal("exp(x) - exp(y) > 0", "x > y"), "logarithms", {"part": "exp(x)"}),
    (goal("x > atan(x)", "x > 0"), "monotone", line("0", side=1, strict=True)),
    (goal("atan(x) + atan(1/x) == pi/2", "x > 0"), "monotone", line("0", side=-1)),
    (goal("log(1+x) >= x*log(2)", "x > 0", "x < 1"), "concave", line("0", "1")),
    (goal("x^2 + y^2 >= x*y"), "solver", {}),
    (goal("exp(x) > 2*x", "x >= 0", "x <= 1"), "bisect", halved("1/2", None, None)),
]
# Each goal is false, and each step is one that a careless rule would let through.
UNSOUND = [
    (goal("x^2 > 0"), "evident", {}),
    (goal("x*y > 0", "x >= 0", "y > 0"), "evident", {}),
    (goal("x^2 - 2 > 0", "x > 1.414"), "evident", {}),
    (goal("x > 0", "x^2 > 0"), "evident", {}),
    (goal("x > 0"), "have", {"form": "x", "known": POSITIVE}),
    (goal("x > 0"), "have", {"form": "sqrt(x)", "known": POSITIVE}),
    (goal("x > 0"), "forget", {"form": "x"}),
    (goal("x > 0"), "cases", {"form": "x", "known": POSITIVE}),
    (goal("x > 0"), "cases", {"form": "x^(1/3)", "known": POSITIVE}),
    (goal("x^2 > 0"), "split", {"name": "x", "point": "0"}),
    (goal("x > 0", "x >= 0"), "split", {"name": "x", "point": "x + 1"}),
    (goal("x^2 > 0"), "split", {"name": "x", "point": "log(-y^2 - 1)"}),
    (goal("x >= 0"), "scale", {"factor": "x"}),
    (goal("x >= 0"), "scale", {"factor": "0"}),
    (goal("x > 0", "x != 0"), "scale", {"factor": "1/x"}),
    (goal("x^2 > 0"), "addend", {"part": "x^2", "known": NONNEGATIVE}),
    (goal("-1 >= 0"), "addend", {"part": "-1", "known": NEGATIVE}),
    (goal("x^2 == 0"), "addend", {"part": "x^2", "known": NONNEGATIVE}),
    (goal("log(x^2+1) > 0"), "exponentiate", {}),
    (goal("x + 1 > 0", "x < -1"), "logarithms", {"part": "x"}),
    (goal("x^3 >= 0"), "monotone", line(side=1)),
    (goal("x >= 0"), "monotone", line("0", side=1)),
    (goal("x > 0", "x >= 0"), "monotone", line("0", side=1, strict=True)),
    (goal("x - 1 >= 0", "x > 0"), "monotone", line("x/2", side=1)),
    (goal("-1/x >= 0", "x != 0"), "monotone", line(side=1)),
    (goal("1 - x >= 0", "x > 0"), "monotone", line("0", side=1)),
    (goal("x == 0", "x > 0"), "monotone", line("0", side=1, strict=True)),
    (goal("x*y^2 > 0", "x > 0"), "monotone", line("0", side=1)),
    (goal("exp(x) >= 1e-30"), "monotone", line(side=1)),
    (goal("x^2 >= 1", "x > -1", "x < 1"), "concave", line("-1", "1")),
    (goal("1 - x^2 >= 0", "x > 0"), "concave", line("0")),
    (goal("y^2*(1 - x^2) > 0", "x > -1", "x < 1"), "concave", line("-1", "1")),
    (goal("x^2 + y^2 > 2*x*y"), "solver", {}),
    (goal("exp(x) >= 1"), "solver", {}),
    (goal("x^2 >= 2*pi*x - 9.8696044"), "solver", {}),
    (goal("1/x >= 0", "x != 0"), "solver", {}),
    (goal("x - 1/4 > 0", "x >= 0", "x <= 1"), "bisect", halved(None)),
    (goal("3/4 - x > 0", "x >= 0", "x <= 1"), "bisect", halved("1/2", None)),
    (goal("3/4 - x > 0", "x >= 0", "x <= 1"), "bisect", halved()),
    (goal("1 - x > 0", "x >= 0", "x <= 1"), "bisect", halved("1", None, None)),
]


def label(value):
    return f"{value.form}" if isinstance(value, Sign) else value if isinstance(value, str) else ""


@pytest.mark.parametrize(("goal", "rule", "arguments"), SOUND, ids=label)
def test_a_sound_step_is_accepted(goal, rule, arguments):
    assert closes(goal, rule, **arguments)


@pytest.mark.parametrize(("goal", "rule", "arguments"), UNSOUND, ids=label)
def test_an_unsound_step_is_not(goal, rule, arguments):
    assert not closes(goal, rule, **arguments)


def test_every_rule_is_tested_both_ways():
    assert {rule for _, rule, _ in SOUND} == {rule for _, rule, _ in UNSOUND} == set(RULES)


@pytest.mark.parametrize(
    "text",
    [
        "x/x == 1",
        "exp(log(x)) == x",
        "sqrt(x)^2 == x",
        "sqrt(x^2) == x",
        "0*log(x) == 0",
        "x^(-1)*x == 1",
        "(x^(1/3))^3 == x",
        "0^x == 0",
        "Piecewise((1, x > 0)) == 1",
        "max(1, 1/0) > 0",
        "log(x) > 0 or True",
    ],
)
def test_a_statement_is_judged_as_typed(text):
    with pytest.raises(Rejected):
        check_proof(parse_condition(text), [], encode(ProofTree("evident", {}, [])))


def test_a_rule_about_signs_does_not_take_a_statement():
    assert not closes(Statement(Region(), parse_condition("x^2 >= x/x - 1")), "solver")
