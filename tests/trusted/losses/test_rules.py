"""Each rule must say no. The prover is at hand here, so no false finding fails for want of it."""

from fractions import Fraction
from functools import partial

import pytest

from verify.read.parser import parse_loss, parse_term
from verify.search.losses.forms import find_forms
from verify.search.losses.shape import find_convexity
from verify.search.losses.transform import find_psi
from verify.search.workspace import Workspace
from verify.trusted.errors import Rejected
from verify.trusted.expr import to_json
from verify.trusted.losses import check
from verify.trusted.losses.curve import Curve, Layout
from verify.trusted.losses.numbers import rational
from verify.trusted.schema import read

HINGE, SQUARE, RAMP = "Max(0, 1 - x)", "(1 - x)**2", "Min(1, Max(0, 1 - x))"
DOUBLE_HINGE = "Max(0, 1 - x, 1 - 3*x)"


def term(text):
    return to_json(parse_term(text))


@pytest.fixture
def submit(session):
    """Put a finding to the checker, after the true verdict on convexity and with a fine mesh."""

    def run(loss, kind, rule, *, given=(), **hints):
        started = session(loss)
        started.establish("convex", find_convexity)
        for premise, search in given:
            assert started.establish(premise, search)
        refiner = started.refiner
        for k in range(-4, 5):
            refiner.tighten([rational(Fraction(k, 4))], rational(Fraction(1, 1000)), 40)
        finding = {"kind": kind, "rule": rule, "mesh": refiner.mesh.to_json(), **hints}
        return check.accept(refiner.ledger, finding)

    return run


CALIBRATED = [("calibrated", lambda _: [{"rule": "slopes"}])]
FORMS = [("forms", find_forms)]
SMOOTH = [("probabilities", lambda _: [{"rule": "smooth"}])]


def witness(theta, score, side=0, mirrored=False):
    return {"theta": theta, "score": [score, side], "mirrored": mirrored}


def bound(text, **hints):
    return {"bound": term(text), **hints}


@pytest.mark.parametrize(
    ("loss", "kind", "rule", "hints"),
    [
        (RAMP, "convex", "proof", {"parts": None}),
        ("1 - tanh(x)", "convex", "proof", {"parts": None}),
        ("Piecewise((2 - x, x < 0), (Max(0, 1 - x), True))", "convex", "proof", {"parts": None}),
        ("Piecewise((1, Eq(x, 0)), (0, True))", "convex", "proof", {"parts": None}),
        ("2 + (-1)*exp(-x**2)", "convex", "proof", {"parts": [[[None, None]]]}),
        ("Max(x, -1)**2", "convex", "proof", {"parts": [[[None, [term("x"), term("-x")]]]]}),
        ("Max(x, 0)**(1/2)", "convex", "proof", {"parts": [[[None, [term("x"), term("-x")]]]]}),
        (HINGE, "convex", "witness", {"joint": [1, 1]}),
        (HINGE, "convex", "witness", {"joint": [-1, 1]}),
        (HINGE, "convex", "witness", {"chord": ["-2", "-1", "0"]}),
        (SQUARE, "convex", "witness", {"chord": ["0", "2", "1"]}),
        (RAMP, "calibrated", "slopes", {}),
        (HINGE, "calibrated", "witness", witness("1/1000000000000", "0")),
        (HINGE, "calibrated", "witness", witness("0", "0")),
        (HINGE, "calibrated", "witness", witness("-1", "1")),
        (HINGE, "calibrated", "witness", witness("1", "-1")),
        (HINGE, "calibrated", "witness", witness("1", None, -1)),
        (HINGE, "calibrated", "witness", witness("1", "1/2", 1)),
        (HINGE, "calibrated", "witness", witness("1/2", "0", mirrored=True)),
        (DOUBLE_HINGE, "calibrated", "witness", witness("500000000001/1000000000000", "0")),
        ("Piecewise((1, x <= 0), (0, True))", "calibrated", "witness", witness("1", "0")),
        ("Piecewise((0, Eq(x, 3)), (1, True))", "calibrated", "witness", witness("1", "0")),
        (SQUARE, "calibrated", "witness", witness("1/1000000000000", "0")),
        (HINGE, "H", "mesh", {"eta": "3/2"}),
        (HINGE, "H", "mesh", {"eta": "1/2", "mesh": [["1/2"], ["1/2"]]}),
        (HINGE, "H", "mesh", {"eta": "1/2", "mesh": [["1/4", "1/2"], ["2"]]}),
        (HINGE, "H", "mesh", {"eta": "1/2", "mesh": [["1/2", "1/4", "3/4"], ["2"]]}),
        (HINGE, "psi", "mesh", {"theta": "-1/2"}),
        (HINGE, "excess", "mesh", {"excess": "1/10", "theta": "99/1000"}),
        (DOUBLE_HINGE, "excess", "mesh", {"excess": "0", "theta": "0"}),
        (DOUBLE_HINGE, "excess", "mesh", {"excess": "0", "theta": "1/4"}),
        (HINGE, "bound", "proof", bound("theta", trial="closed")),
        (HINGE, "bound", "proof", bound("1.000001*theta", trial="closed", given=FORMS)),
        (HINGE, "bound", "proof", bound("1 if theta == 0 else 0", trial="closed", given=FORMS)),
        (HINGE, "bound", "proof", bound("2 if theta == 1 else 0", trial="closed", given=FORMS)),
        (HINGE, "bound", "proof", bound("log(theta)", trial="closed", given=FORMS)),
        (HINGE, "bound", "proof", bound("1.01*theta", trial="mirror", slope="101/100")),
        (HINGE, "bound", "proof", bound("1.01*theta", trial="mirror", slope="1")),
        (SQUARE, "bound", "proof", bound("theta/1000", trial="mirror", slope="1/1000")),
        (SQUARE, "bound", "proof", bound("1.01*theta**2", trial=term("theta"), until="1")),
        (SQUARE, "bound", "proof", bound("2*theta**3", trial=term("theta"), until="1/4")),
        (SQUARE, "bound", "proof", bound("1.01*theta**2", trial={"speed": "1"}, until="1")),
        (HINGE, "bound", "proof", bound("2*theta**2", trial={"speed": "2"}, until="1")),
        (DOUBLE_HINGE, "bound", "proof", bound("theta**2/9", trial={"speed": "1/2"}, until="1")),
        ("(1 + x)**2", "bound", "proof", bound("theta**2", trial=term("-theta"), until="1")),
        (HINGE, "bound", "witness", bound("theta", theta="1/2")),
        (HINGE, "bound", "witness", bound("theta", theta="1/2", mesh=None, given=FORMS)),
        (HINGE, "rate", "power", {"k": "2", "s": "1", "trial": "closed", "given": FORMS}),
        (HINGE, "rate", "power", {"k": "-1", "s": "1", "trial": "closed", "given": FORMS}),
        (RAMP, "probabilities", "convex", {}),
        (DOUBLE_HINGE, "probabilities", "convex", {"given": CALIBRATED}),
        (HINGE, "probabilities", "smooth", {}),
        ("1 - tanh(x)", "probabilities", "smooth", {}),
        ("x**2", "probabilities", "smooth", {}),
        (SQUARE, "probabilities", "witness", {"score": ["1/2", 0], "thetas": ["1/2", "3/4"]}),
        (SQUARE, "probabilities", "witness", {"score": ["1/2", 0], "thetas": ["1/2", "1/2"]}),
        (SQUARE, "link", "slopes", {"formulas": [term("(1 + x)/2")]}),
        (SQUARE, "link", "slopes", {"formulas": [term("x")], "given": SMOOTH}),
        (SQUARE, "link", "slopes", {"formulas": [None], "given": SMOOTH}),
        ("Piecewise((1, exp(x) < 2 + x), (0, True))", "breaks", "joints", {}),
        (HINGE, "symmetric", "sum", {"differs": None}),
        (HINGE, "symmetric", "sum", {"differs": "1/2"}),
        (HINGE, "lipschitz", "peak", {"peak": [1, 0, 1], "bound": None}),
        (HINGE, "lipschitz", "peak", {"peak": [0, 0, 1], "bound": "999/1000"}),
        (HINGE, "lipschitz", "peak", {"peak": [0, 0, "2"], "bound": None}),
        (SQUARE, "smoothness", "peak", {"peak": None, "bound": None}),
    ],
)
def test_a_false_or_unfounded_finding_is_rejected(submit, loss, kind, rule, hints):
    with pytest.raises(Rejected):
        submit(loss, kind, rule, **hints)


@pytest.mark.parametrize("level", [None, ["0", 0], ["1", 0]])
@pytest.mark.parametrize(
    "loss",
    [
        DOUBLE_HINGE,
        "1",
        "Max(0, 1 - x) + Abs(x)/10**12",
        "1 - tanh(x) + Min(1, Abs(x))/10**12",
        "Piecewise((1, x < 0), (0, True))",
        "Piecewise((2/3, x < -4), (exp(-x), x <= 4), (3/2, True))",
        "Min((1 - x)**2, (x + 5)**2)",
        "(1 - x)**2*exp(x)",
        "Piecewise((1 + x**2, x < 0), (1/(1 + x**4), True))",
        "Piecewise((1 - 3*x, x < 0), (5, x <= 0), (Max(0, 1 - x), True))",
    ],
)
def test_no_cover_proves_an_uncalibrated_loss(submit, loss, level):
    with pytest.raises(Rejected, match="not shown to be beaten"):
        submit(loss, "calibrated", "cover", level=level)


def test_true_findings_pass_through_the_same_door(submit):
    assert submit(RAMP, "calibrated", "cover", level=["1", 0]).value is True
    assert submit(DOUBLE_HINGE, "calibrated", "witness", **witness("1/2", "0")).value is False
    assert submit(SQUARE, "bound", "proof", **bound("theta**2", trial=term("theta"), until="1"))
    assert submit(HINGE, "bound", "proof", **bound("theta/2", trial="mirror", slope="1/2"))
    assert submit(SQUARE, "bound", "proof", **bound("theta**2", trial={"speed": "1"}, until="1"))


def test_a_rate_that_is_true_but_loose_is_not_called_best(submit):
    def best(k, s):
        return submit(SQUARE, "rate", "power", k=k, s=s, trial="closed", given=FORMS).value.best

    assert [best("1", "2"), best("1/2", "2"), best("1", "3")] == [True, False, False]


@pytest.mark.parametrize(
    ("loss", "change"),
    [
        (SQUARE, {"minimiser": term("eta")}),
        (SQUARE, {"H": term("4*eta*(1 - eta) + 1e-30")}),
        (SQUARE, {"until": "1/2"}),
        (HINGE, {"score": ["1/2", 0], "H": term("3/2 - eta")}),
        (HINGE, {"negated": True, "H": term("2*eta")}),
        (DOUBLE_HINGE, {"until": "3/5"}),
        (DOUBLE_HINGE, {"H": term("0 if eta == 3/4 else 1")}),
    ],
)
def test_a_wrong_closed_form_is_rejected(session, loss, change):
    started = session(loss)
    started.establish("convex", find_convexity)
    finding = {"kind": "forms", **next(find_forms(started.refiner))}
    assert check.accept(started.refiner.ledger, finding)
    wrong_psi = finding | {"psi": [term("theta**3")] * len(finding["psi"])}
    finding["optimal"] = [finding["optimal"][0] | change, *finding["optimal"][1:]]
    for forged in (finding, wrong_psi):
        with pytest.raises(Rejected):
            check.accept(started.refiner.ledger, forged)


def test_psi_is_the_convex_closure(session):
    """Here ψ̃(1/2) = 1/4, yet ψ̃ comes within 1e-6 of 0 at 1."""
    started = session("Min((1 - x)**2, (x + 5)**2 + 1e-6)")
    assert started.establish("psi", partial(find_psi, theta=Fraction(1, 2))).value[1] < 1e-4


@pytest.mark.parametrize(
    ("loss", "layout"),
    [
        ("1 - x", [[None, None]]),
        ("x/x", [[None, None]]),
        ("x**2", [["1", None]]),
        ("x**2", [["2", None], ["1", None], [None, None]]),
        ("x**2", [[None, None], [None, None]]),
        ("x**2", [[None, [term("y"), term("y")]]]),
    ],
)
def test_a_curve_needs_a_valid_loss_and_pieces_that_cover_it(loss, layout):
    with pytest.raises(Rejected):
        Curve(parse_loss(loss), read(Layout, layout), Workspace(3000).lemmas(30_000))


@pytest.mark.parametrize(
    ("loss", "branches"),
    [(HINGE, ["1 - x", "1 + x"]), ("sqrt((1 - x)**2)", ["sqrt((1 - x)**2)", "1 + x"])],
)
def test_a_branch_that_is_wrong_or_has_a_corner_is_not_used(loss, branches):
    curve = Curve(
        parse_loss(loss),
        read(Layout, [[None, list(map(term, branches))]]),
        Workspace(3000).lemmas(30_000),
    )
    assert not curve.pieces[0].smooth
