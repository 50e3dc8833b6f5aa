"""The losses that have names. Each is a function of the margin α; some take a parameter first."""

from theorems.analysis.notions import indicator
from theorems.symbols import alpha, b, m, phi, t
from verify.logic import Term, define, exp, if_else, log, maximum, minimum, variables

(gamma,) = variables("gamma")


def _loss(name: str, parameters: list[Term], value: Term, words: str, label: str) -> Term:
    subscript = ", #1" if parameters else ""
    tex = rf"\varphi_{{\mathrm{{{label}}}{subscript}}}(#{len(parameters) + 1})"
    return define(name, [*parameters, alpha], value, words, tex=tex, transparent=True)


zero_one = _loss(
    "zero_one", [], indicator(alpha <= 0), "The 0-1 loss, with a margin of 0 as an error.", "01"
)
hinge = _loss(
    "hinge", [], maximum(1 - alpha, 0), "The hinge loss of support vector machines.", "hinge"
)
squared = _loss("squared", [], (1 - alpha) ** 2, "The loss of least squares.", "sq")
half_squared = _loss("half_squared", [], (1 - alpha) ** 2 / 2, "Half the squared loss.", "sq/2")
squared_hinge = _loss(
    "squared_hinge",
    [],
    maximum(1 - alpha, 0) ** 2,
    "The squared hinge, of 2-norm support vector machines.",
    "sqhinge",
)
squared_to = _loss(
    "squared_to", [m], (m - alpha) ** 2, "The squared loss with the target margin m.", "sq"
)
squared_hinge_to = _loss(
    "squared_hinge_to",
    [m],
    maximum(m - alpha, 0) ** 2,
    "The squared hinge with the target margin m.",
    "sqhinge",
)
modified_huber = _loss(
    "modified_huber",
    [],
    if_else(alpha < -1, -4 * alpha, maximum(1 - alpha, 0) ** 2),
    "The squared hinge, continued along its tangent below −1.",
    "huber",
)
exponential = _loss("exponential", [], exp(-alpha), "The exponential loss of AdaBoost.", "exp")
logistic = _loss(
    "logistic",
    [b],
    log(1 + exp(-b * alpha)),
    "The logistic loss with slope b, in natural logarithms.",
    "log",
)
logistic_bits = _loss(
    "logistic_bits",
    [],
    log(1 + exp(-alpha)) / log(2),
    "The logistic loss in logarithms to base 2.",
    "bits",
)
ramp = _loss(
    "ramp",
    [gamma],
    maximum(0, minimum(1, 1 - alpha / gamma)),
    "The ramp loss, which falls from 1 at the margin 0 to 0 at the margin γ.",
    "ramp",
)
mirrored = define(
    "mirrored",
    [phi, t],
    phi(-t),
    "The loss as a function ℓ of minus the margin, as some texts write it.",
    tex=r"\ell_{#1}(#2)",
    transparent=True,
)
