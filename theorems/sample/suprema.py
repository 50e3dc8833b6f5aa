"""Rising sequences of numbers, and the supremum of a bounded sequence of statistics."""

from theorems.analysis import naturals
from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import natural, sup, tends_to, unit
from theorems.analysis.sums import argmax, argmax_exists, each, label, last_label, no_label
from theorems.sample import product
from theorems.sample.notions import Ss, X, Y, of_sample, sample_measurable, statistic, surely
from theorems.sample.statistics import agreeing, bounded_statistic, regular, statistic_measurable
from theorems.sample.statistics import within
from theorems.symbols import a, b, epsilon, g, h, i, j, k, m, n, t, w
from verify.logic import Proof, Term, all_of, define, eq, exists, forall, iff, lam, lemma, maximum
from verify.search.tactics.hints import Hint

_ordered = forall([m, n], (g(m) <= g(n)) & (g(n) <= a), where=[natural(m), natural(n), m <= n])
_close = forall(t, exists(k, natural(k), t < g(k)), where=t < a)
rises_to = define(
    "rises_to",
    [g, a],
    _ordered & _close,
    "The sequence g(0), g(1), … never falls, and has the supremum a.",
    tex=r"#{1.body} \uparrow #2 \text{ as } #{1.var} \to \infty",
)


def rising(sequence: Term, limit: Term) -> tuple[Term, ...]:
    """The two parts of `rises_to`: the sequence is ordered, and comes close to its limit."""
    return rises_to.unfolded(sequence, limit).args


@lemma("analysis.rising-parts", then=iff(rises_to(g, a), _ordered & _close))
def rising_parts(p: Proof) -> None:
    """The definition of a rising sequence."""
    p.show(by=rises_to)


@lemma("analysis.rising-limit", given=rises_to(g, a), then=tends_to(g, a))
def rising_limit(p: Proof) -> None:
    """A rising sequence tends to its supremum."""
    p.fix(epsilon)
    p.have(_ordered & _close, by=rising_parts())
    p.obtain(k, p.at(_close, a - epsilon))
    p.take(k)
    p.fix(n)
    p.use(p.at(_ordered, k, n))


_mixed = lam(k, w * g(k) + (1 - w) * h(k))


@lemma(
    "analysis.rising-mixture",
    given=[rises_to(g, a), rises_to(h, b), unit(w)],
    then=rises_to(_mixed, w * a + (1 - w) * b),
)
def rising_mixture(p: Proof) -> None:
    """A mixture of two rising sequences rises to the mixture of their limits."""
    sides, limit = ((g, a, w), (h, b, 1 - w)), w * a + (1 - w) * b
    for sequence, top, _ in sides:
        p.have(
            all_of(*rising(sequence, top)),
            by=[rising_parts(g=sequence, a=top), p.at(rises_to(sequence, top))],
            only=True,
        )
    ordered, close = rising(_mixed, limit)
    with p.proving(ordered):
        hints: list[Hint] = [p.at(unit(w))]
        for sequence, top, share in sides:
            step = p.use(p.at(rising(sequence, top)[0], m, n))
            hints += [step, *(p.times(part, share) for part in step.formula.args)]
        p.show(by=hints, only=True)
    with p.proving(close):
        for index, (sequence, top, _) in zip((i, j), sides, strict=True):
            p.obtain(index, p.at(rising(sequence, top)[1], top - (limit - t) / 2))
        p.obtain(k, natural(k) & (i <= k) & (j <= k), witness=[maximum(i, j)])
        hints = [p.at(unit(w)), t < limit, p.at(natural(k))]
        for index, (sequence, top, share) in zip((i, j), sides, strict=True):
            p.use(p.at(rising(sequence, top)[0], index, k))
            near = p.have(top - (limit - t) / 2 <= sequence(k))
            hints += [near, p.times(near, share)]
        p.show(witness=[k], by=hints, only=True)
    p.show(by=rising_parts(g=_mixed, a=limit))


_bounded = forall(k, abs(g(k)) <= b, where=natural(k))
record = lam([g, n], sup(label(n + 1), g))  # the greatest of g(0), …, g(n)


@lemma(
    "analysis.record-bounds",
    given=[_bounded, natural(n)],
    then=forall(k, g(k) <= record(g, n), where=label(n + 1, k))
    & exists(k, label(n + 1, k), eq(record(g, n), g(k))),
)
def record_bounds(p: Proof) -> None:
    """The supremum of finitely many numbers is the greatest of them."""
    p.use(naturals.successor())
    p.obtain(j, argmax_exists(K=n + 1, z=g), by=naturals.nonnegative())
    p.have(label(n + 1, j) & each(g(k) <= g(j), n + 1), by=argmax)
    for bound in (over_reals.sup_upper, over_reals.sup_least):
        p.use(bound(D=label(n + 1), s=j, b=g(j)))
    p.have(p.goal.args[1], witness=[j])


@lemma(
    "analysis.record-step",
    given=[_bounded, natural(n)],
    then=eq(record(g, 0), g(0)) & eq(record(g, n + 1), maximum(record(g, n), g(n + 1))),
)
def record_step(p: Proof) -> None:
    """The record so far is kept, or broken by the next term."""
    p.use(naturals.successor())
    p.use(naturals.zero)
    for size in (0, n, n + 1):
        p.use(record_bounds(n=size))
    p.have(p.goal.args[0], by=[last_label(n=0, k=...), no_label])
    p.show(by=last_label(n=n + 1, k=...))


_top = sup(natural, g)


@lemma("analysis.record-limit", given=_bounded, then=rises_to(record(g), _top) & (abs(_top) <= b))
def record_limit(p: Proof) -> None:
    """The records rise to the supremum."""
    p.use(naturals.zero)
    p.have(forall(k, g(k) <= b, where=natural(k)))
    ordered, close = rising(record(g), _top)
    with p.proving(ordered):
        p.obtain(i, p.have(p.use(record_bounds(n=m)).formula.args[1]))
        later, attained = p.use(record_bounds()).formula.args
        p.obtain(j, p.have(attained))
        p.show(by=[p.at(later, i), p.use(over_reals.sup_upper(D=natural, s=j))])
    with p.proving(close):
        p.obtain(j, over_reals.sup_approach(D=natural, s=0, b=t))
        p.show(witness=[j], by=p.at(p.use(record_bounds(n=j)).formula.args[0], j))
    for bound in (over_reals.sup_upper, over_reals.sup_least):
        p.use(bound(D=natural, s=0))
    p.show(by=[rising_parts(g=record(g), a=_top), p.at(_bounded, 0)])


statistics = forall(k, statistic(Ss(k)), where=natural(k))
_uniformly = forall(k, within(Ss(k), b), where=natural(k))
_values = lam(k, Ss(k, X, Y))
_records, _supremum = lam([n, X, Y], record(_values, n)), of_sample(sup(natural, _values))


def _bounded_at_sample(p: Proof) -> None:
    with p.proving(forall(k, abs(_values(k)) <= b, where=natural(k))):
        p.use(p.at(_uniformly, k, X, Y))


@lemma(
    "sample.record-statistic",
    given=[statistics, _uniformly, natural(n)],
    then=statistic(_records(n)),
)
def record_statistic(p: Proof) -> None:
    """The greatest of finitely many statistics is a statistic."""
    holds = lam(n, p.goal)
    with agreeing(p, p.use(p.at(statistics, 0), by=naturals.zero).formula, holds(0)):
        _bounded_at_sample(p)
        p.use(record_step(g=_values))
    with p.proving(forall(m, holds(m + 1), where=[natural(m), holds(m)])):
        p.use(p.at(statistics, m + 1), by=naturals.successor(n=m))
        greater = regular(p, statistic(of_sample(maximum(_records(m, X, Y), Ss(m + 1, X, Y)))))
        with agreeing(p, greater.formula, holds(m + 1)):
            _bounded_at_sample(p)
            p.use(record_step(g=_values, n=m))
    p.use(naturals.induction(A=holds))


@lemma("sample.supremum-statistic", given=[statistics, _uniformly], then=statistic(_supremum))
def supremum_statistic(p: Proof) -> None:
    """So is the supremum of a sequence of statistics with a common bound."""
    with p.proving(forall(n, sample_measurable(_records(n)), where=natural(n))):
        p.use(record_statistic())
        p.use(statistic_measurable(S=_records(n)))
    with p.proving(surely(tends_to(record(_values), _supremum(X, Y)))):
        _bounded_at_sample(p)
        p.use(record_limit(g=_values))
        p.use(rising_limit(g=record(_values), a=_supremum(X, Y)))
    with p.proving(within(_supremum, b)):
        _bounded_at_sample(p)
        p.use(record_limit(g=_values))
    p.use(product.of_limit(Ss=_records, S=_supremum))
    p.use(bounded_statistic(S=_supremum))
