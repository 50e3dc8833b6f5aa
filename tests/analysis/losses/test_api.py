import math
import time
from fractions import Fraction
from functools import cache, partial

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from verify.analysis.losses import api
from verify.read.parser import parse_loss, parse_term
from verify.read.symbolic import read_loss, read_term, to_sympy
from verify.search.losses.decisions import decide_calibration, decide_psi_bound
from verify.search.losses.transform import find_h
from verify.search.workspace import Workspace
from verify.trusted.errors import InputError
from verify.trusted.expr import num, var
from verify.trusted.losses.check import examine

HINGE, LOGISTIC = "Max(0, 1 - x)", "log(1 + exp(-x))"
WELSCH = "1 - exp(-2*(1 - x)**2)"
HUBER = "Piecewise((Max(0, 1 - x)**2, x > -1), (-4*x, True))"
ENTROPY = "-eta*log(eta) - (1 - eta)*log(1 - eta)"
DIVERGENCE = "((1 + theta)*log(1 + theta) + (1 - theta)*log(1 - theta))/2"
QUADRATIC = ("2*eta - 1", "4*eta*(1 - eta)", "theta**2")
PATIENT = {"timeout": 600}


@cache
def analysis(loss):
    return api.analyze_loss(loss, **PATIENT)


def agree(formula, text):
    difference = to_sympy(formula - parse_term(text))
    points = [sympy.Rational(k, 7) for k in (4, 5, 6)]
    values = [difference.subs(dict.fromkeys(difference.free_symbols, p)) for p in points]
    return all(abs(value.evalf(30)) < 1e-20 for value in values)


@pytest.mark.parametrize(
    ("loss", "minimiser", "h", "psi", "c", "s"),
    [
        (HINGE, "1", "2*(1 - eta)", "theta", "1", 1),
        ("3*Max(0, 2 - 5*x)", "2/5", "12*(1 - eta)", "6*theta", "1/6", 1),
        ("(1 - x)**2", *QUADRATIC, "1", 2),
        ("Max(0, 1 - x)**2", *QUADRATIC, "1", 2),
        (HUBER, *QUADRATIC, "1", 2),
        ("Max(0, 1 - 2*x)**2/4", "eta - 1/2", "eta*(1 - eta)", "theta**2/4", "2", 2),
        (
            "exp(-x)",
            "log(eta/(1 - eta))/2",
            "2*sqrt(eta*(1 - eta))",
            "1 - sqrt(1 - theta**2)",
            "sqrt(2)",
            2,
        ),
        (LOGISTIC, "log(eta/(1 - eta))", ENTROPY, DIVERGENCE, "sqrt(2)", 2),
        (
            "log2(1 + exp(-2*x))",
            "log(eta/(1 - eta))/2",
            f"({ENTROPY})/log(2)",
            f"{DIVERGENCE}/log(2)",
            "sqrt(2*log(2))",
            2,
        ),
        ("Min(1, Max(0, 1 - x))", "1", "1 - eta", "theta", "1", 1),
    ],
)
def test_closed_forms_and_the_best_risk_bound(loss, minimiser, h, psi, c, s):
    forms, bound = analysis(loss).closed_forms, analysis(loss).risk_bound
    assert agree(forms.minimiser, minimiser) and agree(forms.H, h) and agree(forms.psi, psi)
    assert agree(bound.c, c) and (bound.s, bound.best) == (s, True)


def test_an_infimum_that_is_not_attained_has_no_minimiser():
    forms = analysis("1 - tanh(x)").closed_forms
    assert (forms.minimiser, forms.minimisers[0][2]) == (None, "scores tending to +∞")


def test_a_risk_bound_needs_no_closed_form():
    result = api.analyze_loss(WELSCH, theta="1/100", **PATIENT)
    assert result.closed_forms is None and result.risk_bound.s == 1
    slope = result.psi["1/100"].high * 100
    assert 0.8 * slope < 1 / float(to_sympy(result.risk_bound.c)) <= slope


def test_a_curved_loss_without_closed_forms_has_a_quadratic_bound():
    bound = api.analyze_loss("log(1 + exp(-x)) + x**2/100", **PATIENT).risk_bound
    assert bound.s == 2 and agree(bound.c, "sqrt(54/25)") and bound.best


def test_shape():
    hinge, logistic = analysis(HINGE), analysis(LOGISTIC)
    assert (hinge.kinks, hinge.jumps, hinge.symmetric) == ((num(1),), (), False)
    assert (hinge.lipschitz.exact, hinge.smoothness.enclosure.low) == (num(1), math.inf)
    assert (logistic.lipschitz.exact, logistic.smoothness.exact) == (num(1), num(Fraction(1, 4)))
    assert analysis("exp(-x)").lipschitz.enclosure.low == math.inf
    assert analysis(HUBER).kinks == ()
    step = analysis("Piecewise((1, x < 0), (1/2, x <= 0), (0, True))")
    assert (step.jumps, step.symmetric) == ((num(0),), True)
    assert agree(analysis("1 - tanh(x)").smoothness.exact, "4/sqrt(27)")


def test_a_kink_with_no_closed_form_is_enclosed():
    result = api.analyze_loss("Max(exp(-x), 2 - x)", **PATIENT)
    assert (result.convex, result.calibrated, result.kinks, result.jumps) == (True, True, None, ())
    # The roots of exp(−x) = 2 − x are 2 + W(−e⁻²), on the two real branches of Lambert's W.
    roots = (-1.1461932206205825, 1.8414056604369606)
    for (low, high), root in zip(result.kink_enclosures, roots, strict=True):
        assert root - 1e-12 < low <= high < root + 1e-12
    assert result.smoothness.enclosure.low == math.inf


def test_the_lipschitz_constant_needs_no_closed_form_for_a_kink():
    result = api.analyze_loss("Min(log(1 + exp(-x)), log(cosh(1 - x)))", **PATIENT)
    assert result.lipschitz.exact == num(1)


def test_a_kink_past_the_floats_is_given_exactly():
    result = api.analyze_loss("Max(0, 1e400 - x)", **PATIENT)
    assert (result.kinks, result.kink_enclosures) == ((num(10**400),), None)


def test_the_bottom_of_a_double_well_is_optimal_at_every_probability():
    assert api.analyze_loss("(x^2 - 3)^2", **PATIENT).recovers_probabilities is False


def test_probabilities():
    assert (analysis(HINGE).recovers_probabilities, analysis(HINGE).link) == (False, None)
    assert analysis("1 - tanh(x)").recovers_probabilities is False
    assert agree(analysis(LOGISTIC).link, "1/(1 + exp(-x))")
    assert agree(analysis(HUBER).link, "(1 + x)/2")


@pytest.mark.parametrize(
    ("loss", "eta", "score"),
    [
        ("Max(0, 1 - x, 1 - 3*x)", "3/4", "0"),
        ("Min((1 - x)**2, (x + 5)**2)", "1", "-5"),
        ("(x - 1)**2*(x**2 - 2)**2", "1", "-sqrt(2)"),
        ("Piecewise((2/3, x < -4), (exp(-x), x <= 4), (3/2, True))", "9/13", "-16"),
        ("1 + Min((1 - 7*x/3e9)**2, (7*x/3e9 + 5)**2)", "1", "-15e9/7"),
    ],
)
def test_a_failure_names_its_eta_and_score(session, loss, eta, score):
    started = session(loss)
    started.decide_calibration()
    failure = started.known("failure")
    assert agree(failure.eta, eta) and agree(failure.score, score) and failure.side == 0


def test_the_excess_error_is_the_inverse_of_psi_rounded_up():
    points = [0, "1/50", 0.25, 7]
    errors = api.analyze_loss("(1 - x)**2", excess_risk=points, **PATIENT).excess_error
    for excess, exact in zip(points, (0, math.sqrt(1 / 50), 1 / 2, 1), strict=True):
        assert exact <= errors[excess] <= exact * 1.002


def test_the_ends_of_the_unit_interval():
    result = api.analyze_loss("exp(-x)", eta=[0, 1], theta=[0, 1], **PATIENT)
    assert [*result.H.values(), result.psi[0]] == [(0, 0)] * 3
    assert 1 - 1e-6 <= result.psi[1].low <= 1 <= result.psi[1].high


def test_a_symmetric_loss_with_an_interior_optimum(session):
    fact = session("1 - x*exp(-x**2)").establish("H", partial(find_h, eta=Fraction(3, 4)))
    low, high = fact.value
    assert low <= 1 - math.exp(-1 / 2) / math.sqrt(8) <= high <= low + 1e-6


def test_the_mirrored_convention():
    assert analysis("Max(0, 1 + z)").mirror_calibrated is True
    assert "--mirror" in repr(analysis("Max(0, 1 + z)"))
    assert "mirror" not in repr(analysis("Max(0, -x)"))
    flipped = api.analyze_loss("Max(0, 1 + z)", mirror=True, **PATIENT)
    assert (str(flipped.loss), flipped.calibrated) == ("Max(0, 1 - z)", True)


def test_sympy_input_and_notebook_display():
    result = api.analyze_loss(sympy.Max(0, 1 - sympy.Symbol("theta")), **PATIENT)
    assert (result.variable, result.calibrated) == ("theta", True)
    assert r"| ψ(θ) | $\theta$ |" in result._repr_markdown_()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"loss": "1/(1 + x)**2"}, "undefined at x = -1"),
        ({"loss": "x/x"}, "undefined at x = 0"),
        ({"loss": "-1"}, "negative everywhere"),
        ({"loss": HINGE, "eta": "3/2"}, "eta must be between 0 and 1"),
        ({"loss": HINGE, "theta": "1/pi"}, "exact rational"),
        ({"loss": HINGE, "excess_risk": -1}, "at least 0"),
        ({"loss": HINGE, "timeout": 0}, "timeout"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        api.analyze_loss(**arguments)


def test_without_time_everything_is_undecided():
    result = api.analyze_loss("log(1 + exp(-x**3))", eta="1/2", timeout=1e-6)
    assert (result.calibrated, result.H) == (None, {"1/2": None})
    assert "undecided" in repr(result)


def test_a_search_that_never_ends_costs_only_its_own_property(session):
    def endless(_):
        while True:
            time.sleep(0.01)

    started = session(HINGE)
    assert started.establish("symmetric", endless, share=1e-5) is None
    started.decide_calibration()
    assert started.known("calibrated") is True


@pytest.mark.parametrize(
    ("loss", "bound", "holds"),
    [
        (LOGISTIC, "t**2/2", True),
        (LOGISTIC, "t**2/2 + t**4/11", False),
        (HINGE, "t + 1e-30", False),
        (WELSCH, "t/10", True),
        (WELSCH, "t", False),
    ],
)
def test_a_bound_on_psi_has_its_own_certificate(loss, bound, holds):
    decision = decide_psi_bound(read_loss(loss), read_term(bound), Workspace(3000))
    curve, found = examine(decision.certificate)
    assert (decision.holds, found[-1][1].value.holds) == (holds, holds)
    assert curve.loss == parse_loss(loss)


def test_a_certificate_of_calibration_holds_nothing_else():
    certificate = decide_calibration(read_loss("1 - tanh(x)"), Workspace(3000)).certificate
    assert [kind for kind, _ in examine(certificate)[1]] == ["calibrated"]


FACTORS = st.builds(
    lambda p, q, k: Fraction(p, q) * Fraction(10) ** k,
    st.integers(1, 9),
    st.integers(1, 9),
    st.integers(-12, 12),
)
VERDICTS = [
    (HINGE, True),
    (LOGISTIC, True),
    ("1 - tanh(x)", True),
    ("Min(1, Max(0, 1 - x))", True),
    ("log(1 + (1 - x)**2)", True),
    ("Max(0, 1 - x) + Abs(x)/10**12", False),
    ("Min((1 - x)**2, (x + 5)**2)", False),
    ("2/(1 + (x + 1)**2)", False),
    ("Piecewise((2/3, x < -4), (exp(-x), x <= 4), (3/2, True))", False),
]


@pytest.mark.parametrize(("loss", "calibrated"), VERDICTS)
@settings(derandomize=True, deadline=None, max_examples=3, database=None)
@given(height=FACTORS, speed=FACTORS, lift=st.integers(0, 2))
def test_verdicts_survive_rescaling(loss, calibrated, height, speed, lift):
    rescaled = height * parse_loss(loss).substitute({"x": speed * var("x")}) + lift
    assert decide_calibration(read_loss(rescaled), Workspace(3000)).holds is calibrated


def test_generalised_cross_entropy_has_its_closed_form_in_powers():
    result = api.analyze_loss("(1 - (1 + exp(-x))**(-0.7))/0.7", timeout=300)
    H = sympy.sympify(result.closed_forms.H)
    assert not H.has(sympy.exp, sympy.log)
    (eta,) = H.free_symbols
    norm = (0.75 ** (10 / 3) + 0.25 ** (10 / 3)) ** 0.3
    assert float(H.subs(eta, sympy.Rational(3, 4))) == pytest.approx((1 - norm) / 0.7)


@pytest.mark.parametrize(
    ("loss", "lipschitz", "smooth"),
    [
        ("Max(exp(-x), 2 - x)", False, False),  # as exp(-x) grows ever steeper
        ("Max(1/(1 + exp(x)), 2 - x) + (1 if x < 0 else 0)", False, False),
        ("Max(1/(1 + exp(x)), 2 - x) + Abs(x)", True, False),
        ("Max(1/(1 + exp(x)), 2 - x)", True, False),
    ],
)
def test_a_break_with_no_closed_form_does_not_hide_what_happens_elsewhere(loss, lipschitz, smooth):
    said = api.analyze_loss(loss, **PATIENT).to_json()
    found = [said[key] and said[key]["exists"] for key in ("lipschitz", "smoothness")]
    assert found == [lipschitz, smooth]


def test_a_steep_loss_has_its_closed_forms():
    forms = api.analyze_loss("exp(-10^6*x)", **PATIENT).closed_forms
    assert str(forms.minimiser) == "log(eta/(1 - eta))/2000000"


@pytest.mark.parametrize(
    ("loss", "calibrated"),
    [
        ("Max(0, 1 - x)*(1 - exp(-(x + 10^6)^2))", False),
        ("log(1 + exp(-x)) + 1 - exp(-(x - 10^6)^2)", True),
    ],
)
def test_a_narrow_dip_far_out(loss, calibrated):
    result = api.analyze_loss(loss, **PATIENT)
    assert (result.valid, result.convex, result.calibrated) == (True, False, calibrated)


def test_the_link_is_in_lowest_terms():
    assert str(analysis("2^-x").link) == "2**(2*x)/(2**(2*x) + 1)"


@pytest.mark.parametrize(
    ("loss", "minimiser", "h"),
    [
        ("(1 - x)^2", "2*eta - 1", "4*eta*(1 - eta)"),
        ("(1 - tanh(x))^2", "log(eta/(1 - eta))/2", "4*eta*(1 - eta)"),
        ("log(1 + exp(-x))", "log(eta/(1 - eta))", "-eta*log(eta) - (1 - eta)*log(1 - eta)"),
        ("sqrt(1 + x^2) - x", "(2*eta - 1)/(2*sqrt(eta*(1 - eta)))", "2*sqrt(eta*(1 - eta))"),
        ("exp(-1.337*x)", "500*log(eta/(1 - eta))/1337", "2*sqrt(eta*(1 - eta))"),
    ],
)
def test_closed_forms_read_as_in_a_textbook(loss, minimiser, h):
    forms = analysis(loss).closed_forms
    assert (str(forms.minimiser), str(forms.H)) == (minimiser, h)


@pytest.mark.parametrize(("p", "root"), [("4", "1/3"), ("3", "1/2"), ("5/2", "2/3"), ("3/2", "2")])
def test_a_power_loss_has_its_minimiser(p, root):
    right, left = f"eta^({root})", f"(1 - eta)^({root})"
    found = analysis(f"abs(1 - x)^({p})").closed_forms.minimiser
    assert agree(found, f"({right} - {left})/({right} + {left})")
