"""Probabilities over a sample: the inequalities of Markov and Chernoff, and the rules of `likely`,
among them the union bound. The tactic `following` weakens a likely statement."""

from collections.abc import Iterator
from contextlib import contextmanager

from theorems.analysis.elementary import exp_increasing, exp_positive, exp_sum
from theorems.analysis.notions import natural
from theorems.analysis.sums import K, each, induction_up_to, last_label, no_label
from theorems.sample.means import drawn, mean, on_average
from theorems.sample.notions import EVENT, A, E, S, X, Y, event, likely, of_sample
from theorems.sample.notions import sample_probability, statistic, surely
from theorems.sample.statistics import regular
from theorems.symbols import P, a, delta, eta_X, j, k, n, s, t
from verify.logic import FALSE, REAL, TRUE, Fact, Proof, Term, eq, exp, function, implies, lam
from verify.logic import lemma, variables
from verify.search.tactics.hints import Hint

A1, A2, E1, E2 = variables("A1 A2 E1 E2", EVENT)
(As,) = variables("As", function(REAL, EVENT))  # a sequence of statements about the sample
chance, probably = sample_probability(P, eta_X, n), likely(P, eta_X, n)


def outside(bad: Term, holds: Term) -> Term:
    """The statement holds of every sample outside the event."""
    return surely(implies(~bad(X, Y), holds(X, Y)))


@lemma(
    "sample.likely", given=[event(E), chance(E) <= delta, outside(E, A)], then=probably(delta, A)
)
def likely_outside(p: Proof) -> None:
    """What holds outside an event of small probability is likely."""
    p.show(witness=[E])


@lemma("sample.likely-sure", given=[*drawn, delta >= 0, surely(A(X, Y))], then=probably(delta, A))
def likely_sure(p: Proof) -> None:
    """What holds of every sample is likely."""
    never = of_sample(FALSE)
    regular(p, event(never))
    on_average(p, chance(never) <= 0)
    p.use(likely_outside(E=never))


@lemma("sample.likely-trivial", given=[*drawn, delta >= 1], then=probably(delta, A))
def likely_trivial(p: Proof) -> None:
    """Anything has probability at least 0."""
    ever = of_sample(TRUE)
    regular(p, event(ever))
    on_average(p, chance(ever) <= 1)
    p.use(likely_outside(E=ever))


@lemma(
    "sample.likely-weaker",
    given=[probably(s, A1), s <= delta, surely(implies(A1(X, Y), A(X, Y)))],
    then=probably(delta, A),
)
def likely_weaker(p: Proof) -> None:
    """What follows from a likely statement is likely."""
    p.obtain(E, p.at(probably(s, A1)))
    with p.proving(outside(E, A)):
        p.use(p.at(outside(E, A1), X, Y))
        p.use(p.at(surely(implies(A1(X, Y), A(X, Y))), X, Y))
    p.use(likely_outside())


@contextmanager
def following(p: Proof, known: Fact, wanted: Term) -> Iterator[None]:
    """Prove one `likely` formula from another, whose δ is no greater. The block takes any sample
    (X, Y) of which the known statement holds, and proves the wanted one."""
    law, posterior, size, risk, holds = known.formula.args[1:]
    allowed, follows = wanted.args[-2:]
    with p.proving(surely(implies(holds(X, Y), follows(X, Y)))):
        yield
    p.use(likely_weaker(P=law, eta_X=posterior, n=size, s=risk, A1=holds, delta=allowed, A=follows))


_both = of_sample(A1(X, Y) & A2(X, Y))


@lemma(
    "sample.likely-both",
    given=[*drawn, probably(s, A1), probably(t, A2)],
    then=probably(s + t, _both),
)
def likely_both(p: Proof) -> None:
    """The union bound for two statements: the probabilities of failure add."""
    p.obtain(E1, p.at(probably(s, A1)))
    p.obtain(E2, p.at(probably(t, A2)))
    either = of_sample(E1(X, Y) | E2(X, Y))
    regular(p, event(either))
    on_average(p, chance(either) <= chance(E1) + chance(E2))
    with p.proving(outside(either, _both)):
        p.show(by=[p.at(outside(E1, A1), X, Y), p.at(outside(E2, A2), X, Y)])
    p.use(likely_outside(E=either, delta=s + t, A=_both))


_all = lam([j, X, Y], each(As(k, X, Y), j))


@lemma(
    "sample.union-bound",
    given=[*drawn, natural(K), each(probably(delta, As(k)))],
    then=probably(K * delta, _all(K)),
)
def union_bound(p: Proof) -> None:
    """K statements that each fail with probability δ all hold, except with probability K·δ."""
    holds = lam(j, probably(j * delta, _all(j)))
    p.use(likely_sure(delta=0 * delta, A=_all(0)), by=no_label)
    with p.proving(each(implies(holds(k), holds(k + 1))), fix=[j]):
        p.use(p.at(each(probably(delta, As(k))), j))
        both = p.use(likely_both(s=j * delta, A1=_all(j), t=delta, A2=As(j)))
        with following(p, both, holds(j + 1)):
            p.fix(k)
            p.show(by=[p.at(_all(j, X, Y), k), last_label(n=j)])
    p.use(induction_up_to(A=holds))


@lemma(
    "sample.unlikely",
    given=[*drawn, probably(delta, A), event(E), surely(implies(A(X, Y), ~E(X, Y)))],
    then=chance(E) <= delta,
)
def unlikely(p: Proof) -> None:
    """An event that a likely statement rules out has small probability."""
    p.obtain(E1, p.at(probably(delta, A)))
    rules_out = p.at(surely(implies(A(X, Y), ~E(X, Y))))
    on_average(p, chance(E) <= chance(E1), p.at(outside(E1, A)), rules_out)


_reaches = surely(implies(E(X, Y), S(X, Y) >= t))


@lemma(
    "sample.markov",
    given=[*drawn, statistic(S), surely(S(X, Y) >= 0), event(E), _reaches],
    then=t * chance(E) <= mean(n, S),
)
def markov(p: Proof) -> None:
    """Markov's inequality, for an event on which a nonnegative statistic is at least t."""
    on_average(p, p.goal, p.at(_reaches), p.at(surely(S(X, Y) >= 0)))


_grown = of_sample(exp(S(X, Y)))


@lemma(
    "sample.chernoff",
    given=[*drawn, statistic(S), mean(n, _grown) <= exp(a), event(E), _reaches],
    then=chance(E) <= exp(a - t),
)
def chernoff(p: Proof) -> None:
    """Chernoff's method: Markov's inequality for the exponential of a statistic."""
    regular(p, statistic(_grown))
    p.have(surely(_grown(X, Y) >= 0), by=exp_positive, only=True)
    with p.proving(surely(implies(E(X, Y), _grown(X, Y) >= exp(t)))):
        p.show(by=[p.use(p.at(_reaches, X, Y)), exp_increasing(s=S(X, Y))], only=True)
    bound = p.use(markov(S=_grown, t=exp(t)))
    split = p.have(eq(exp(a), exp(a - t) * exp(t)), by=exp_sum(s=a - t), only=True)
    hints: list[Hint] = [
        bound,
        split,
        mean(n, _grown) <= exp(a),
        exp_positive(),
        p.times(p.goal, exp(t)),
    ]
    p.show(by=hints, only=True)
