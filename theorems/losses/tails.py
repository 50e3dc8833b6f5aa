"""What each loss charges for a margin that is very wrong."""

from theorems.analysis.elementary import exp_increasing, exp_positive, exp_zero, log_chord
from theorems.analysis.elementary import log_tangent
from theorems.analysis.notions import limit_at_minus_infinity
from theorems.analysis.softplus import softplus_increasing, softplus_mirror, softplus_positive
from theorems.analysis.tangents import limit_from_decay
from theorems.losses.named import exponential, gamma, hinge, logistic, ramp, squared, zero_one
from theorems.sources import kim, lecture, several
from theorems.symbols import alpha, t
from verify.logic import Proof, all_of, between, eq, exp, forall, implies, lam, lemma, log, maximum
from verify.logic import together

_ell = log(1 + exp(t))


@lemma(
    "losses.tails-exact",
    given=[gamma > 0, alpha <= 0],
    then=all_of(
        eq(zero_one(alpha), 1), eq(ramp(gamma, alpha), 1), eq(exponential(alpha), exp(abs(alpha)))
    ),
)
def exact_tails(p: Proof) -> None:
    """At negative margins the 0-1 and ramp losses stay at 1, and the exponential loss is the
    exponential of |α|."""


@lemma(
    "losses.tails-logistic-linear",
    then=(maximum(t, 0) < _ell) & (_ell <= maximum(t, 0) + log(2)),
)
def logistic_linear(p: Proof) -> None:
    """At the margin −t, the logistic loss is within log 2 of max(t, 0)."""
    p.use(softplus_mirror())
    for point in (t, -t):
        p.use(softplus_positive(t=point))
        p.have(
            implies(point <= 0, log(1 + exp(point)) <= log(2)),
            by=[softplus_increasing(s=point, t=0), exp_zero],
        )


@lemma(
    "losses.tails-logistic-exponential", given=t <= 0, then=between(exp(t) * log(2), _ell, exp(t))
)
def logistic_exponential(p: Proof) -> None:
    """Where the prediction is right, it is within a factor log 2 of the exponential loss."""
    p.use(exp_positive())
    p.have(exp(t) <= 1, by=[exp_increasing(s=0), exp_zero])
    p.use(log_chord(t=exp(t)))
    p.use(log_tangent(t=1 + exp(t)))


_ratios = [
    lam(alpha, hinge(alpha) / abs(alpha)),
    lam(alpha, logistic(1, alpha) / abs(alpha)),
    lam(alpha, squared(alpha) / alpha**2),
]


@lemma(
    "losses.tails-growth", then=all_of(*(limit_at_minus_infinity(ratio, 1) for ratio in _ratios))
)
def growth(p: Proof) -> None:
    """As α tends to −∞, the hinge and logistic losses grow like |α|, and the squared loss like
    α²."""
    p.use(log_tangent(t=2))
    for ratio in _ratios:
        with p.proving(forall(t, abs(ratio(t) - 1) * -t <= 3, where=t <= -1)):
            if ratio == _ratios[1]:
                p.have(between(-t, logistic(1, t), 1 - t), by=logistic_linear(t=-t))
        p.use(limit_from_decay(g=ratio, a=1, c=3))


tails = together(
    "losses.tails",
    """A badly misclassified point costs a bounded amount under the ramp loss, a linear amount under
    the hinge and logistic losses, a quadratic one under the squared loss and an exponential one
    under the exponential loss. That is their order of sensitivity to outliers.""",
    [exact_tails, growth, logistic_linear, logistic_exponential],
    source=several(kim("§5"), lecture("§1")),
)
