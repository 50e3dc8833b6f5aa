"""The rules of real powers. Taking logarithms reduces each of them to arithmetic."""

from theorems.analysis.elementary import exp_log, exp_positive, exp_sum, log_increasing, log_of
from theorems.analysis.elementary import log_product
from theorems.symbols import a, b, c, s, t
from verify.logic import Proof, eq, exp, iff, lemma, log, power


@lemma("analysis.power-exp", given=t > 0, then=eq(power(t, s), exp(s * log(t))))
def power_exp(p: Proof) -> None:
    """A power of a positive number is an exponential."""
    p.inequality(p.goal, where=t > 0)


@lemma("analysis.power-of-zero", given=s > 0, then=eq(power(0, s), 0))
def power_of_zero(p: Proof) -> None:
    """A positive power of 0 is 0."""
    p.inequality(p.goal, where=s > 0)


@lemma("analysis.log-power", given=t > 0, then=(power(t, s) > 0) & eq(log(power(t, s)), s * log(t)))
def log_power(p: Proof) -> None:
    """A power of a positive number is positive, and the logarithm brings its exponent down."""
    p.use(power_exp())
    p.use(log_of(s=s * log(t), t=power(t, s)))
    p.use(exp_positive(t=s * log(t)))


@lemma(
    "analysis.log-order",
    given=[s > 0, t > 0],
    then=iff(log(s) <= log(t), s <= t) & iff(eq(log(s), log(t)), eq(s, t)),
)
def log_order(p: Proof) -> None:
    """Positive numbers compare as their logarithms do."""
    p.show(by=[log_increasing(), log_increasing(s=t, t=s)])


@lemma("analysis.power-one", given=t >= 0, then=eq(power(t, 1), t))
def power_one(p: Proof) -> None:
    """The first power of a number is the number."""
    p.show(by=[power_of_zero(s=1), power_exp(s=1), exp_log()])


@lemma("analysis.power-nonnegative", given=[t >= 0, s > 0], then=power(t, s) >= 0)
def power_nonnegative(p: Proof) -> None:
    """A power is not negative."""
    p.show(by=[power_of_zero(), log_power()])


@lemma("analysis.power-monotone", given=[a >= 0, a <= b, s > 0], then=power(a, s) <= power(b, s))
def power_monotone(p: Proof) -> None:
    """A positive power is nondecreasing in its base."""
    with p.case(a > 0):
        ordered = p.have(log(a) <= log(b), by=log_order(s=a, t=b))
        logs = [log_power(t=a), log_power(t=b), log_order(s=power(a, s), t=power(b, s))]
        p.show(by=[*logs, p.times(ordered, s)])
    p.show(by=[power_of_zero(), power_nonnegative(t=b)])


@lemma(
    "analysis.root",
    given=[a >= 0, b >= 0, c > 0, s > 0, power(a, s) <= power(c, s) * b],
    then=a <= c * power(b, 1 / s),
)
def take_root(p: Proof) -> None:
    """Roots can be taken of both sides of an inequality."""
    root = power(b, 1 / s)
    p.have(1 / s > 0)
    with p.case(eq(a, 0)):
        p.show(by=[power_nonnegative(t=b, s=1 / s), p.times(c, root)])
    with p.case(a > 0):
        p.use(log_power(t=a))
        p.use(log_power(t=c))
        p.have(b > 0, by=p.times(power(c, s), b))
        p.use(log_power(t=b, s=1 / s))
        p.use(log_product(s=power(c, s), t=b))
        p.use(log_product(s=c, t=root))
        logs = p.have(
            s * log(a) <= s * log(c) + log(b), by=log_order(s=power(a, s), t=power(c, s) * b)
        )
        p.have(log(a) <= log(c) + 1 / s * log(b), by=[logs, s > 0], only=True)
        p.show(by=[log_order(s=a, t=c * root), p.times(c, root)])


@lemma("analysis.power-sum", given=t > 0, then=eq(power(t, a) * power(t, b), power(t, a + b)))
def power_sum(p: Proof) -> None:
    """Exponents add."""
    powers = [power_exp(s=exponent) for exponent in (a, b, a + b)]
    p.show(by=[*powers, exp_sum(s=a * log(t), t=b * log(t))])
