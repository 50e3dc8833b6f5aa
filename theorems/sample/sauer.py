"""The VC dimension, and Sauer's lemma: a class of finite VC dimension takes polynomially many
patterns on n points."""

from collections.abc import Iterator
from contextlib import contextmanager

from theorems.analysis import naturals
from theorems.analysis.euclidean import u
from theorems.analysis.notions import natural
from theorems.analysis.powers import power_monotone, power_one, power_sum
from theorems.analysis.sums import VECTOR, each, label, last_label, no_label
from theorems.definitions import sign
from theorems.oracle.selection import G, f0, f1
from theorems.sample.massart import N, W, in_list, vectors_at_most
from theorems.sample.notions import X, Y, binary
from theorems.sample.signs import A
from theorems.symbols import a, b, d, f, i, j, k, m, n, x
from verify.logic import Fact, Proof, Q, Term, claim, define, eq, exists, forall, if_else, lam
from verify.logic import lemma, power, variables
from verify.search.tactics.hints import Hint

(index,), (G1,) = variables("iota", VECTOR), variables("G1", G.sort)
W1, W2 = variables("W1 W2", W.sort)
trace = lam([f, X, k], f(X(k)))  # the values of a predictor at the points X(0), X(1), …

traces = define(
    "traces",
    [G, X, u],
    exists(f, G(f), eq(u, trace(f, X))),
    "The vectors of values that the members of G take at the points X(0), X(1), …",
    tex=r"#3 \in #1 \circ #2",
)
shatters = define(
    "shatters",
    [G, m, X],
    forall(Y, exists(f, G(f), each(eq(f(X(k)), sign(Y(k))), m))),
    "Members of G give the first m points every pattern of signs.",
    tex=r"#1 \text{ shatters the first } #2 \text{ of } #3",
)
_two_valued = lam(G, forall([f, x], binary(f(x)), where=G(f)))
_unshattered = forall(X, ~shatters(G, d + 1, X))
vc_class = define(
    "vc_class",
    [G, d],
    natural(d) & _two_valued(G) & _unshattered,
    "The members of G take the values ±1, and G has VC dimension at most d: it shatters no d + 1"
    " points.",
    tex=r"\mathrm{VC}(#1) \leq #2",
)


@lemma("sample.vc-values", given=vc_class(G, d), then=natural(d) & _two_valued(G))
def vc_values(p: Proof) -> None:
    """A VC dimension is a natural number, and belongs to a class with two values."""
    p.show(by=vc_class)


@lemma("sample.trace", given=G(f), then=traces(G, X, trace(f, X)))
def has_trace(p: Proof) -> None:
    """Each member leaves a trace."""
    p.show(witness=[f])


_of_members = forall(f, A(trace(f, X)), where=G(f))


@lemma("sample.traces", given=_of_members, then=forall(u, A(u), where=traces(G, X, u)))
def all_traces(p: Proof) -> None:
    """And there are no others."""
    p.fix(u)
    p.obtain(f, p.at(traces(G, X, u)))
    p.use(p.at(_of_members, f))
    p.same(A(u), A(trace(f, X)))


@contextmanager
def each_trace(p: Proof, among: Term, formula: Term) -> Iterator[Fact]:
    """Prove a formula of every trace u of a class on the points X, with a block that proves it of
    the trace of any member f."""
    with p.proving(forall(f, lam(u, formula)(trace(f, X)), where=among(f))):
        yield (fact := Fact(forall(u, formula, where=traces(among, X, u))))
    fact.theorem = p.use(all_traces(G=among, A=lam(u, formula))).theorem


# G shatters no m of the first n points.
_limited = lam(
    [G, n, m],
    forall(index, ~shatters(G, m, lam(k, X(index(k)))), where=each(label(n, index(k)), m)),
)
_lists = lam([G, n, N, W], forall(f, in_list(trace(f, X), n, N, W), where=G(f)))
_agree = lam([f, f0], each(eq(f(X(k)), f0(X(k))), n))
# The members whose pattern on n points goes on in both ways at the next one.
_forks = lam(f, G(f) & eq(f(X(n)), 1) & exists(f0, G(f0), _agree(f, f0), eq(f0(X(n)), -1)))


@lemma(
    "sample.forks-shatter-less",
    given=[natural(n), natural(m), _limited(G, n + 1, m + 1)],
    then=_limited(_forks, n, m),
)
def forks_shatter_less(p: Proof) -> None:
    """Whatever the forking members shatter, G shatters together with the next point."""
    p.fix(index)
    p.by_contradiction()
    within = each(label(n, index(k)), m)
    longer = lam(k, if_else(eq(k, m), n, index(k)))
    with p.proving(each(label(n + 1, longer(k)), m + 1)):
        hints: list[Hint] = [
            p.at(within, k),
            last_label(n=m),
            natural(m),
            natural(n),
            label(m + 1, k),
        ]
        p.show(by=hints, only=True)
    ruled_out = p.use(p.at(_limited(G, n + 1, m + 1), longer))
    with p.proving(ruled_out.formula.args[0], fix=[Y]):
        fits = p.obtain(f, p.at(shatters(_forks, m, lam(k, X(index(k)))), Y)).formula.args[-1]
        p.obtain(f0, p.at(_forks(f).args[-1]))
        for one, side in ((f, Y(m) > 0), (f0, Y(m) <= 0)):
            with p.case(side):
                with p.proving(each(eq(one(X(longer(k))), sign(Y(k))), m + 1)):
                    hints = [p.at(within, k), p.at(fits, k), p.at(_agree(f, f0), index(k))]
                    hints += [last_label(n=m), natural(m), label(m + 1, k), side]
                    p.show(by=[*hints, eq(f(X(n)), 1), eq(f0(X(n)), -1)], only=True)
                p.show(witness=[one])


_falls = lam(j, exists(f0, G(f0), each(eq(f0(X(k)), W1(j, k)), n), eq(f0(X(n)), -1)))
_joined = lam(
    [j, k],
    if_else(
        j < a,
        if_else(eq(k, n), if_else(_falls(j), -1, 1), W1(j, k)),
        if_else(eq(k, n), 1, W2(j - a, k)),
    ),
)


@lemma(
    "sample.patterns-step",
    given=[
        *map(natural, (n, a, b)),
        _two_valued(G),
        _lists(G, n, a, W1),
        _lists(_forks, n, b, W2),
    ],
    then=exists(W, _lists(G, n + 1, a + b, W)),
)
def patterns_step(p: Proof) -> None:
    """Each pattern on n points goes on in one way, and those of the forking members in a second."""
    p.take(_joined)
    p.fix(f)
    p.use(p.at(_two_valued(G), f, X(n)))
    old = p.obtain(i, p.at(_lists(G, n, a, W1), f)).formula.args[-1]

    longer = p.use(naturals.nonnegative(n=b))

    def is_entry(place: Term, pattern: Term, *known: Fact) -> None:
        with p.proving(each(eq(f(X(k)), _joined(place, k)), n + 1)) as found:
            hints: list[Hint] = [p.at(pattern, k), last_label(), natural(n), label(n + 1, k)]
            p.show(by=[*hints, *known], only=True)
        inside = p.have(label(a + b, place), by=[*known, natural(place), longer], only=True)
        p.show(witness=[place], by=[found, inside], only=True)

    with p.case(eq(f(X(n)), -1)):
        is_entry(i, old, p.have(_falls(i), witness=[f]), p.have((i < a) & eq(f(X(n)), -1)))
    with p.case(eq(f(X(n)), 1) & ~_falls(i)):
        is_entry(i, old, p.have((i < a) & eq(f(X(n)), 1) & ~_falls(i)))
    with p.case(eq(f(X(n)), 1) & _falls(i)):
        other = p.obtain(f1, p.at(_falls(i))).formula.args[1]
        with p.proving(_agree(f, f1)):
            p.show(by=[p.use(p.at(old, k)), p.use(p.at(other, k))], only=True)
        p.have(_forks(f).args[-1], witness=[f1])
        new = p.obtain(m, p.at(_lists(_forks, n, b, W2), f)).formula.args[-1]
        p.use(naturals.addition(m=a, n=m))
        is_entry(a + m, new, p.use(naturals.nonnegative(n=m)), p.have((m < b) & eq(f(X(n)), 1)))


_most = lam([n, m], if_else(eq(m, 0), 0, power(n + 1, m - 1)))


@lemma(
    "analysis.sauer-recursion",
    given=[n >= 0, natural(m)],
    then=(_most(0, m + 1) >= 1) & (_most(n, m + 1) + _most(n, m) <= _most(n + 1, m + 1)),
)
def sauer_recursion(p: Proof) -> None:
    """(n + 1)ᵐ + (n + 1)ᵐ⁻¹ is at most (n + 2)ᵐ."""
    p.use(naturals.cases(n=m))
    p.inequality(eq(power(1, m), 1))
    bases = n + 1, n + 1 + 1
    for base in bases:
        p.inequality(eq(power(base, 0), 1), where=n >= 0)
    with p.case(m >= 1):
        p.have(m - 1 >= 0)
        lower = p.have(
            power(bases[0], m - 1) <= power(bases[1], m - 1),
            by=power_monotone(a=bases[0], b=bases[1], s=m - 1),
        )
        for base in bases:
            p.rewrite(p.use(power_sum(t=base, a=m - 1, b=1)), power_one(t=base))
        p.show(by=p.times(lower, n + 2))


_counted = lam([G, n, m], exists([N, W], natural(N), _most(n, m) >= N, _lists(G, n, N, W)))


@lemma("sample.no-patterns", given=_limited(G, n, 0), then=_lists(G, i, 0, W))
def no_patterns(p: Proof) -> None:
    """Only the empty class fails to shatter the empty set."""
    p.fix(f)
    ruled_out = p.use(p.at(_limited(G, n, 0), lam(k, 0)), by=no_label)
    with p.proving(ruled_out.formula.args[0], fix=[Y]):
        p.show(witness=[f], by=no_label)


@lemma(
    "sample.patterns",
    given=[natural(n), natural(m), _two_valued(G), _limited(G, n, m)],
    then=_counted(G, n, m),
)
def patterns(p: Proof) -> None:
    """Sauer's lemma among n given points, by induction on n for all classes at once."""
    premises = lam(n, natural(d) & _two_valued(G1) & _limited(G1, n, d))
    holds = lam(n, forall([G1, d], _counted(G1, n, d), where=premises(n)))
    nothing = lam([j, k], 0)
    p.use(naturals.zero)

    def unless_empty(size: Term) -> None:
        with p.case(eq(d, 0)):
            p.rewrite(p.at(_limited(G1, size, d)), p.at(eq(d, 0)))
            none = p.use(no_patterns(G=G1, n=size, i=size, W=nothing))
            p.show(witness=[0, nothing], by=[none, naturals.zero, eq(d, 0)], only=True)
        p.use(naturals.cases(n=d))

    with p.proving(holds(0)):
        unless_empty(Q(0))
        with p.case(natural(d - 1) & (d >= 1)):
            one = p.use(naturals.successor(n=0))
            with p.proving(_lists(G1, 0, 1, nothing)) as found:
                p.show(witness=[0], by=[no_label, naturals.zero], only=True)
            size = p.use(sauer_recursion(n=0, m=d - 1))
            p.show(witness=[1, nothing], by=[found, one, size, d >= 1], only=True)
    with p.proving(forall(i, holds(i + 1), where=[natural(i), holds(i)]), fix=[i, G1, d]):
        unless_empty(i + 1)
        with p.case(natural(d - 1) & (d >= 1)):
            p.idea(
                "Patterns on one more point are the old ones, plus one for each old pattern that"
                " forks at the new point."
            )
            forks = lam([G, n], _forks)(G1, i)
            with p.proving(_limited(G1, i, d), fix=[index]):
                wider = each(label(i + 1, index(k)), d)
                p.have(wider, by=each(label(i, index(k)), d), only=True)
                p.use(p.at(_limited(G1, i + 1, d), index))
            p.idea("Those that fork shatter one point fewer, so the induction counts both kinds.")
            p.rewrite(p.at(_limited(G1, i + 1, d)), p.have(eq(d, d - 1 + 1), only=True))
            p.use(forks_shatter_less(G=G1, n=i, m=d - 1))
            p.have(_two_valued(forks), by=_two_valued(G1), only=True)
            counts = [p.obtain([a, W1], p.at(holds(i), G1, d))]
            counts.append(p.obtain([b, W2], p.at(holds(i), forks, d - 1)))
            found = p.obtain(W, patterns_step(G=G1, n=i))
            p.use(naturals.nonnegative(n=i))
            p.idea("The bounds add up as binomial coefficients do.")
            hints: list[Hint] = [
                p.use(sauer_recursion(n=i, m=d - 1)),
                *(c.formula.args[1] for c in counts),
            ]
            size = p.have(a + b <= _most(i + 1, d), by=hints, only=True)
            hints = [found, size, p.use(naturals.addition(m=a, n=b))]
            p.show(witness=[a + b, W], by=hints, only=True)
    p.use(p.use(naturals.induction(A=holds))(G, m))


@claim(
    "sample.sauer",
    given=[natural(n), vc_class(G, d)],
    then=vectors_at_most(n, traces(G, X), power(n + 1, d)),
    source="N. Sauer (1972), On the density of families of sets; S. Shelah (1972);"
    " V. Vapnik and A. Chervonenkis (1971)",
)
def sauer(p: Proof) -> None:
    """Sauer's lemma. A class of VC dimension at most d takes at most (n + 1)ᵈ patterns on any n
    points."""
    p.use(vc_values())
    p.use(naturals.successor(n=d))
    never = p.have(_unshattered, by=[vc_class(G, d)], only=True)
    with p.proving(_limited(G, n, d + 1), fix=[index]):
        p.use(never(lam(k, X(index(k)))))
    count = p.obtain([N, W], patterns(m=d + 1))
    with each_trace(p, G, in_list(u, n, N, W)) as found:
        p.use(p.at(_lists(G, n, N, W), f))
    p.show(witness=[N, W], by=[found, count, p.use(naturals.nonnegative(n=d))], only=True)
