"""The rules of exp, log and square roots. The inequality checker proves the first few, and the
rest follow by algebra."""

from theorems.analysis.notions import unit
from theorems.symbols import HALF, r, s, t
from verify.logic import Proof, eq, exp, iff, implies, lemma, log, ne, sqrt, strictly_between


@lemma("analysis.exp-zero", then=eq(exp(0), 1))
def exp_zero(p: Proof) -> None:
    """e⁰ = 1."""
    p.inequality(p.goal)


@lemma("analysis.exp-positive", then=exp(t) > 0)
def exp_positive(p: Proof) -> None:
    """The exponential is positive."""
    p.inequality(p.goal)


@lemma("analysis.exp-sum", then=eq(exp(s + t), exp(s) * exp(t)))
def exp_sum(p: Proof) -> None:
    """The exponential turns sums into products."""
    p.inequality(p.goal)


@lemma("analysis.exp-above-tangent", given=ne(t, 0), then=exp(t) > 1 + t)
def exp_above_tangent(p: Proof) -> None:
    """The exponential lies strictly above its tangent at 0, away from 0."""
    p.inequality(p.goal, where=ne(t, 0))


@lemma("analysis.exp-log", given=t > 0, then=eq(exp(log(t)), t))
def exp_log(p: Proof) -> None:
    """The exponential undoes the logarithm."""
    p.inequality(p.goal, where=t > 0)


@lemma("analysis.sqrt", given=t >= 0, then=(sqrt(t) >= 0) & eq(sqrt(t) ** 2, t))
def square_root(p: Proof) -> None:
    """The square root is the nonnegative number with the given square."""
    p.inequality(sqrt(t) >= 0, where=t >= 0)
    p.inequality(eq(sqrt(t) ** 2, t), where=t >= 0)


@lemma("analysis.exp-tangent", then=exp(t) >= 1 + t)
def exp_tangent(p: Proof) -> None:
    """The exponential lies above its tangent at 0."""
    p.show(by=[exp_above_tangent(), exp_zero])


@lemma("analysis.exp-negative", then=eq(exp(t) * exp(-t), 1))
def exp_negative(p: Proof) -> None:
    """The exponentials of opposite numbers are reciprocal."""
    p.show(by=[exp_sum(s=t, t=-t), exp_zero])


@lemma("analysis.exp-increasing", then=iff(exp(s) < exp(t), s < t))
def exp_increasing(p: Proof) -> None:
    """The exponential is strictly increasing."""
    for low, high in ((s, t), (t, s)):
        with p.proving(implies(low < high, exp(low) < exp(high))):
            p.have(eq(exp(high), exp(low) * exp(high - low)), by=exp_sum(s=low, t=high - low))
            grows = p.have(exp(high - low) > 1, by=exp_tangent(t=high - low))
            p.show(by=[exp_positive(t=low), p.times(grows, exp(low))])


@lemma("analysis.exp-near-zero", given=abs(t) <= HALF, then=abs(exp(t) - 1) <= 2 * abs(t))
def exp_near_zero(p: Proof) -> None:
    """Near 0 the exponential stays close to 1."""
    below = p.use(exp_tangent(t=-t))
    p.have(exp(t) * (1 - t) <= 1, by=[exp_negative(), exp_positive(), p.times(below, exp(t))])
    p.use(exp_tangent())


@lemma("analysis.log-of", given=eq(exp(s), t), then=eq(log(t), s))
def log_of(p: Proof) -> None:
    """The logarithm undoes the exponential."""
    p.use(exp_log(), by=exp_positive(t=s))
    p.show(by=[exp_increasing(t=log(t)), exp_increasing(s=log(t), t=s)])


@lemma("analysis.log-one", then=eq(log(1), 0))
def log_one(p: Proof) -> None:
    """log 1 = 0."""
    p.use(log_of(s=0, t=1), by=exp_zero)


@lemma("analysis.log-product", given=[s > 0, t > 0], then=eq(log(s * t), log(s) + log(t)))
def log_product(p: Proof) -> None:
    """The logarithm turns products into sums."""
    by = [exp_sum(s=log(s), t=log(t)), exp_log(t=s), exp_log()]
    p.use(log_of(s=log(s) + log(t), t=s * t), by=by)


@lemma("analysis.log-quotient", given=[s > 0, t > 0], then=eq(log(s / t), log(s) - log(t)))
def log_quotient(p: Proof) -> None:
    """The logarithm turns quotients into differences."""
    p.have(eq(s / t * t, s))
    p.use(log_product(s=s / t))


@lemma("analysis.log-increasing", given=[s > 0, t > 0], then=iff(log(s) < log(t), s < t))
def log_increasing(p: Proof) -> None:
    """The logarithm is strictly increasing."""
    p.show(by=[exp_increasing(s=log(s), t=log(t)), exp_log(t=s), exp_log()])


@lemma(
    "analysis.log-tangent",
    given=t > 0,
    then=(log(t) <= t - 1) & iff(eq(log(t), t - 1), eq(t, 1)),
)
def log_tangent(p: Proof) -> None:
    """The logarithm lies below its tangent at 1, and touches it only there."""
    p.show(by=[exp_above_tangent(t=log(t)), exp_log(), exp_zero, log_one])


_divergence = t * log(t) - t * log(s) - t + s


@lemma(
    "analysis.gibbs",
    given=[t >= 0, s > 0],
    then=(_divergence >= 0) & iff(eq(_divergence, 0), eq(s, t)),
)
def gibbs(p: Proof) -> None:
    """One term of Gibbs' inequality: t·log(t/s) ≥ t − s, with equality only at s = t."""
    with p.case(eq(s, t)):
        p.have(eq(log(s), log(t)))
    with p.case((t > 0) & ne(s, t)):
        p.have((s / t > 0) & ne(s / t, 1))
        below = p.have(log(s) - log(t) < s / t - 1, by=[log_quotient(), log_tangent(t=s / t)])
        p.have(_divergence > 0, by=p.times(below, t))


@lemma(
    "analysis.log-odds",
    given=unit(t),
    then=iff(eq((1 - t) * exp(s), t), strictly_between(0, t, 1) & eq(s, log(t / (1 - t)))),
)
def log_odds(p: Proof) -> None:
    """The odds t/(1 − t) are the exponential of just one number, if t is neither 0 nor 1."""
    p.use(exp_positive(t=s))
    with p.case(strictly_between(0, t, 1)):
        odds = t / (1 - t)
        p.have(odds > 0)
        p.have(iff(eq((1 - t) * exp(s), t), eq(exp(s), odds)))
        p.show(by=[log_of(t=odds), exp_log(t=odds)])


@lemma(
    "analysis.means",
    given=[s >= 0, t >= 0, eq(s * t, r)],
    then=(s + t >= 2 * sqrt(r)) & iff(eq(s + t, 2 * sqrt(r)), eq(s, t)),
)
def means(p: Proof) -> None:
    """The arithmetic mean is at least the geometric mean, and equals it only for equal numbers."""
    p.use(square_root(t=r))


@lemma("analysis.log-chord", given=unit(t), then=t * log(2) <= log(1 + t))
def log_chord(p: Proof) -> None:
    """Between 1 and 2 the logarithm lies above its chord."""
    p.solve(r, eq(r * (1 + t), 1))
    p.have(r > 0)
    inverse = p.have(eq(log(r), -log(1 + t)), by=[log_product(s=r, t=1 + t), log_one])
    low = p.have(-log(1 + t) <= r - 1, by=[inverse, log_tangent(t=r)])
    high = p.have(
        log(2) - log(1 + t) <= 2 * r - 1, by=[log_product(s=2, t=r), log_tangent(t=2 * r)]
    )
    p.show(by=[p.times(low, 1 - t), p.times(high, t)])
