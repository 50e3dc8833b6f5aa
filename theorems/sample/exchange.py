"""The order in which observations are drawn does not matter, by Fubini's theorem."""

from theorems.analysis import naturals
from theorems.analysis.notions import natural
from theorems.definitions import y
from theorems.foundations import fubini
from theorems.sample.means import drawn, mean, mean_empty, mean_inner, out, redrawn_statistic
from theorems.sample.notions import S, T, X, Y, blank, holding, observable, redrawn, section
from theorems.sample.notions import statistic
from theorems.sample.observation import mean_cost
from theorems.sample.statistics import agreeing, same_statistic, section_observable
from theorems.symbols import POINT, i, j, m, n, x
from verify.logic import Fact, Proof, Term, eq, forall, lam, lemma, ne, variables

(x1,), (y1,) = variables("x1", POINT), variables("y1")
_first, _second = holding(out(i, S), j, x, y), out(i, holding(S, j, x, y))


@lemma("sample.held-redrawn", given=ne(i, j), then=eq(_first, _second))
def held_redrawn(p: Proof) -> None:
    """Holding one observation commutes with integrating out another."""
    with p.proving(forall([X, Y], eq(_first(X, Y), _second(X, Y)))):
        one, other = section(S, i, *_first(X, Y).args[-2:]), section(holding(S, j, x, y), i, X, Y)
        with p.proving(forall([x1, y1], eq(one(x1, y1), other(x1, y1)))) as pointwise:
            p.same(one(x1, y1), other(x1, y1))
        p.show(by=[p.same(mean_cost(one), mean_cost(other), by=pointwise), redrawn], only=True)
    p.use(same_statistic(S=_first, T=_second))


_given = lam([n, S, x, y], mean(n, holding(S, j, x, y)))  # the mean of S, given observation j
_exchanged = lam([n, S], observable(_given(n, S)) & eq(mean(n, out(j, S)), mean_cost(_given(n, S))))


@lemma("sample.mean-exchanged", given=[*drawn, n <= j, statistic(S)], then=_exchanged(n, S))
def mean_exchanged(p: Proof) -> None:
    """A further observation may be integrated out before the sample, or after it."""
    p.idea("Use induction on the size of the sample.")
    holds = lam(n, forall(T, _exchanged(n, T), where=[n <= j, statistic(T)]))

    def through(old: Term, new: Term, agree: Fact) -> None:
        p.have(eq(old, new), by=agree, only=True)
        p.same(observable(old), observable(new))
        p.same(mean_cost(old), mean_cost(new))

    with p.proving(holds(0)):
        start = section(T, j, *blank)
        with p.proving(forall([x, y], eq(start(x, y), _given(0, T, x, y)))) as agree:
            p.use(mean_empty(S=holding(T, j, x, y)))
        through(start, _given(0, T), agree)
        p.use(section_observable(S=T, i=j, X=blank[0], Y=blank[1]))
        p.show(by=[mean_empty(S=out(j, T)), redrawn])
    with p.proving(forall(m, holds(m + 1), where=[natural(m), holds(m)]), fix=[m, T]):
        p.have(ne(m, j))
        p.use(redrawn_statistic(S=T, i=m))
        p.use(p.at(holds(m), out(m, T)))
        with p.proving(
            forall([x, y], eq(_given(m, out(m, T), x, y), _given(m + 1, T, x, y)))
        ) as agree:
            p.use(held_redrawn(S=T, i=m))
            moved = p.same(_given(m, out(m, T), x, y), mean(m, out(m, holding(T, j, x, y))))
            p.show(by=[moved, p.use(mean_inner(n=m, S=holding(T, j, x, y)))], only=True)
        through(_given(m, out(m, T)), _given(m + 1, T), agree)
        p.idea("Fubini's theorem exchanges the further observation with the last one.")
        with agreeing(p, mean(m, out(j, out(m, T))), mean(m, out(m, out(j, T)))):
            p.show(by=fubini(S=T, i=m))
        p.use(mean_inner(n=m, S=out(j, T)))
    p.use(p.use(naturals.induction(A=holds))(S))


_last = lam([x, y], mean(n, holding(S, n, x, y)))


@lemma(
    "sample.mean-outer",
    given=[*drawn, statistic(S)],
    then=observable(_last) & eq(mean(n + 1, S), mean_cost(_last)),
)
def mean_outer(p: Proof) -> None:
    """So the last observation may be integrated out last."""
    p.use(mean_exchanged(j=n))
    p.use(mean_inner())
