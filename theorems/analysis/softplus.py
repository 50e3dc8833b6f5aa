"""The function log(1 + eᵗ), and its derivative, the sigmoid."""

from theorems.analysis.elementary import exp_increasing, exp_negative, exp_positive, exp_sum
from theorems.analysis.elementary import exp_tangent, gibbs, log_increasing, log_of, log_one
from theorems.analysis.elementary import log_product
from theorems.analysis.notions import unit
from theorems.symbols import s, t, w
from verify.logic import Proof, Term, between, eq, exp, iff, lemma, log, ne


def _softplus(point: Term) -> Term:
    return log(1 + exp(point))


@lemma("analysis.softplus-positive", then=_softplus(t) > 0)
def softplus_positive(p: Proof) -> None:
    """log(1 + eᵗ) is positive."""
    p.show(by=[log_increasing(s=1, t=1 + exp(t)), log_one, exp_positive()])


@lemma("analysis.softplus-increasing", given=s <= t, then=_softplus(s) <= _softplus(t))
def softplus_increasing(p: Proof) -> None:
    """It increases."""
    p.show(by=[log_increasing(s=1 + exp(t), t=1 + exp(s)), exp_increasing(s=t, t=s), exp_positive])


@lemma("analysis.softplus-mirror", then=eq(_softplus(t), _softplus(-t) + t))
def softplus_mirror(p: Proof) -> None:
    """Its values at t and −t differ by t."""
    p.use(log_product(s=1 + exp(-t), t=exp(t)), by=exp_positive)
    p.show(by=[exp_negative(), log_of(s=t, t=exp(t))])


_cross = _softplus(-t) + (1 - w) * t
_entropy = -w * log(w) - (1 - w) * log(1 - w)


@lemma(
    "analysis.cross-entropy",
    given=unit(w),
    then=(_cross >= _entropy) & iff(eq(_cross, _entropy), eq((1 - w) * exp(t), w)),
)
def cross_entropy(p: Proof) -> None:
    """Gibbs' inequality for two outcomes: the cross-entropy of the log-odds t is at least the
    entropy of w, and equals it only if t is the log-odds of w."""
    positive = p.use(exp_positive())
    p.solve(s, eq(s * (1 + exp(t)), 1))
    p.have((s > 0) & (s < 1))
    odds = p.have(iff(eq(s, 1 - w), eq((1 - w) * exp(t), w)))
    low = p.have(
        eq(log(s), -_softplus(-t) - t),
        by=[log_product(t=1 + exp(t)), log_one, softplus_mirror(), positive],
    )
    high = p.have(eq(log(1 - s), -_softplus(-t)), by=[log_product(t=exp(t)), log_of(s=t, t=exp(t))])
    terms = [p.use(gibbs(s=s, t=1 - w)), p.use(gibbs(s=1 - s, t=w))]
    p.show(by=[*terms, odds, low, high, p.times(low, w), p.times(high, w)], only=True)


@lemma(
    "analysis.softplus-tangent",
    given=[ne(s, t), eq(w, 1 / (1 + exp(t)))],
    then=_softplus(-s) > _softplus(-t) - w * (s - t),
)
def softplus_tangent(p: Proof) -> None:
    """log(1 + e⁻ᵗ) lies strictly above its tangents."""
    p.use(exp_positive())
    p.have(eq(w * exp(t), 1 - w) & (w > 0) & (w < 1))
    p.have(ne(exp(s), exp(t)), by=[exp_increasing(), exp_increasing(s=t, t=s)])
    p.have(ne(w * exp(s), 1 - w), by=p.times(w, exp(s) - exp(t)))
    p.show(by=[cross_entropy(w=1 - w), cross_entropy(w=1 - w, t=s)])


@lemma("analysis.sigmoid-steady", then=abs(1 / (1 + exp(s)) - 1 / (1 + exp(t))) <= abs(s - t))
def sigmoid_steady(p: Proof) -> None:
    """The sigmoid changes no faster than its argument."""
    for low, high in ((s, t), (t, s)):
        with p.case(low <= high):
            facts = [p.have(low <= high), p.use(exp_positive(t=low))]
            facts.append(p.have(exp(low) <= exp(high), by=exp_increasing(s=high, t=low)))
            tangent = p.have(
                exp(low) >= exp(high) * (1 + low - high),
                by=[exp_sum(s=high, t=low - high), exp_tangent(t=low - high)],
            )
            fall = 1 / (1 + exp(low)) - 1 / (1 + exp(high))
            p.have(between(0, fall, high - low), by=[*facts, tangent], only=True)
