"""Binary losses as they are pasted from papers and from code."""

import pytest

from verify.read.binary import read_binary
from verify.trusted.errors import InputError

LOGISTIC, HINGE = "log(1 + exp(-z))", "Max(0, 1 - z)"
STEP = "Piecewise((1, z <= 0), (0, True))"


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("phi(z) = log(1 + exp(-z))", LOGISTIC),
        ("lambda z: np.log(1 + np.exp(-z))", LOGISTIC),
        ("def phi(z): return jax.nn.softplus(-z)", LOGISTIC),
        (r"$\ell_{\text{log}}(z) := \ln\left(1 + \mathrm{e}^{-z}\right)$.", LOGISTIC),
        (r"\[ \log\bigl(1 + e^{-yf(x)}\bigr), \]", LOGISTIC),
        (r"\log(1 + \exp(-y_i w^\top x_i))", LOGISTIC),
        ("log(1 + e^{-yf(x)})", LOGISTIC),
        ("np.mean(np.log1p(np.exp(-y_true*y_pred)))", LOGISTIC),
        (r"\begin{equation} \max\{0, 1 - z\} \label{eq:hinge} \end{equation}", HINGE),
        (r"L(y, z) = \max(0, 1 - yz)", HINGE),
        (r"\left[1 - y \hat{y}\right]_{+}", HINGE),
        ("(1 - z)^+", HINGE),
        ("(1 - z)⁺", HINGE),
        ("[1 - z]+", HINGE),
        ("max(0,1-z)", HINGE),
        ("max(0,1-z,1-2z)", "Max(0, 1 - z, 1 - 2*z)"),
        ("z^+ - z", "Max(0, z) - z"),
        ("(1 - z).clamp(min=0).pow(2).mean()", "Max(1 - z, 0)**2"),
        ("np.clip(1 - z, -np.inf, 2)", "Min(1 - z, 2)"),
        ("-log(σ(z))", "-log(1/(1 + exp(-z)))"),
        ("exp(-2*y*f(x))", "exp(-2*z)"),
        ("exp(-y)", "exp(-y)"),
        ("½(1 - z)²", "1/2*(1 - z)**2"),
        (r"\tfrac12 (1-z)^2", "1/2*(1 - z)**2"),
        (r"0{,}5\,\lvert 1 - z \rvert", "1/2*Abs(1 - z)"),
        (r"\sqrt[3]{1 + z^2}", "(1 + z**2)**(1/3)"),
        (r"\log_2(1 + e^{-z})", f"{LOGISTIC}/log(2)"),
        (r"1 - \tanh^2 z", "1 - tanh(z)**2"),
        (r"\operatorname{erf}(z)", "erf(z)"),
        *((typed, STEP) for typed in ("1{z <= 0}", "𝟙[z ≤ 0]", "I(z <= 0)", "(z <= 0).float()")),
        *((typed, STEP) for typed in (r"\mathbb{1}[z \le 0]", r"\mathbf{1}_{\{z \leq 0\}}")),
        ("[z <= 0]", STEP),
        ("(z <= 0)*z", f"{STEP}*z"),
        (r"\begin{cases} 1, & \text{if } z \le 0, \\ 0, & \text{otherwise.} \end{cases}", STEP),
        (r"\left\{\begin{array}{ll} 1 & z \le 0 \\[2pt] 0 & \mbox{else} \end{array}\right.", STEP),
    ],
)
def test_a_margin_loss_means_what_it_looks_like(typed, understood):
    loss = read_binary(typed)
    assert (str(loss.formula), loss.is_margin_loss) == (understood, True)


def test_a_probability_is_the_sigmoid_of_the_margin():
    focal = read_binary(r"-(1 - p_t)^\gamma \log p_t", "gamma >= 0", probability=True)
    assert str(focal.formula) == "(1/(1 + exp(z)))**gamma*log(1 + exp(-z))"
    assert (focal.margin, focal.conditions.parameters) == ("z", ("gamma",))
    both = read_binary("-y*log(p) - (1 - y)*log(1 - p)", probability=True)
    assert (str(both.formula), both.is_margin_loss) == (LOGISTIC, True)


@pytest.mark.parametrize(
    ("typed", "labels", "losses"),
    [
        ("2*exp(-s) if y == 1 else exp(s)", None, ["2*exp(-s)", "exp(s)"]),
        ("exp(s) if y == 0 else 2*exp(-s)", None, ["2*exp(-s)", "exp(s)"]),
        ("(2 if y > 0 else 1)*exp(-y*f(x))", None, ["2*exp(-z)", "exp(z)"]),
        ("(y - s)^2", "binary", ["(1 - s)**2", "(-s)**2"]),
        ("(y - s)^2", "sign", ["(1 - s)**2", "(-1 - s)**2"]),
    ],
)
def test_a_loss_may_treat_the_labels_differently(typed, labels, losses):
    assert list(map(str, read_binary(typed, labels=labels).problem.surrogate)) == losses


@pytest.mark.parametrize(
    ("typed", "where", "constraints"),
    [
        ("1 - z", "z in [-1, 1]", ["-1 <= z", "z <= 1"]),
        ("c - z", ["c > 0", "z <= c"], ["z <= c", "-z <= c"]),
        ("1 - y*f(x)", "0 <= f(x) <= 1", ["0 <= z", "z <= 1"]),
    ],
)
def test_a_condition_on_the_margin_confines_the_score(typed, where, constraints):
    assert list(map(str, read_binary(typed, where).problem.constraints)) == constraints


@pytest.mark.parametrize(
    ("typed", "where", "cause"),
    [
        ("exp(-y*f)", (), "f or y"),
        ("(y - f(x))^2", (), "--labels"),
        ("log(1 + exp(f(x))) - y*f(x)", (), "--labels"),
        ("phi(y) = exp(-a*y)", (), "a or y"),
        ("exp(-y*f(x)) + exp(-y*h(x))", (), "f or h"),
        ("phi(-z) = exp(z)", (), "left side"),
        ("phi(z) = exp(-a)", (), "not an argument"),
        ("exp(-a*b)", ["a > 0", "b > 0"], "could be a or b"),
        ("exp(-z.mean())", (), "couples the examples"),
        (r"\phi(1 - z)", (), "unknown function"),
        (r"\begin{cases} 1 \\ 0 \end{cases}", (), "a row of `cases`"),
        (r"\frac{1}", (), "lacks an argument"),
        (r"\sum_j z", (), "multiclass"),
        ("z <= 0", (), "is a condition"),
    ],
)
def test_a_fault_is_named(typed, where, cause):
    with pytest.raises(InputError, match=cause):
        read_binary(typed, where)
