"""The product σ-algebra. `sample_measurable` has the closure properties that define it, and
survives re-indexing a sample (`reindexed`) or holding all but one observation (`section`)."""

from theorems.analysis.expectation import measurable_arithmetic, measurable_constant
from theorems.analysis.notions import A as kept
from theorems.analysis.notions import measurable, natural, nondecreasing, tends_to
from theorems.definitions import y
from theorems.foundations import measurable_limit, monotone_measurable
from theorems.sample.notions import LABELS, POINTS, C, S, Ss, T, X, Y, closure, of_sample
from theorems.sample.notions import sample_measurable, section, surely
from theorems.symbols import U, c, g, h, i, j, k, m, n, s, t, x
from verify.logic import Proof, eq, forall, if_else, lam, lemma, variables

(X1,), (Y1,) = variables("X1", POINTS), variables("Y1", LABELS)
(S1,) = variables("S1", S.sort)
_point, _label, _arithmetic, _monotone, _limit = closure(C)
_sum, _product = of_sample(S(X, Y) + T(X, Y)), of_sample(S(X, Y) * T(X, Y))


@lemma("sample.point-measurable", given=measurable(U), then=sample_measurable(of_sample(U(X(i)))))
def of_point(p: Proof) -> None:
    """A measurable function of one point is a measurable function of the sample."""
    p.fix(C)
    p.use(p.at(_point, U, i))


@lemma("sample.label-measurable", then=sample_measurable(of_sample(Y(i))))
def of_label(p: Proof) -> None:
    """So is one label."""
    p.fix(C)
    p.use(p.at(_label, i))


@lemma("sample.constant-measurable", then=sample_measurable(of_sample(c)))
def of_constant(p: Proof) -> None:
    """So is a constant."""
    p.use(measurable_constant())
    p.use(of_point(U=lam(x, c), i=0))


@lemma(
    "sample.arithmetic-measurable",
    given=[sample_measurable(S), sample_measurable(T)],
    then=sample_measurable(_sum) & sample_measurable(_product),
)
def of_arithmetic(p: Proof) -> None:
    """So are sums and products of measurable functions."""
    for combined in (_sum, _product):
        with p.proving(sample_measurable(combined), fix=[C]):
            for part in (S, T):
                p.use(p.at(sample_measurable(part), C))
            p.use(p.at(_arithmetic, S, T))


@lemma(
    "sample.monotone-measurable",
    given=[nondecreasing(g), sample_measurable(S)],
    then=sample_measurable(of_sample(g(S(X, Y)))),
)
def of_monotone(p: Proof) -> None:
    """So is a nondecreasing function of a measurable one."""
    p.fix(C)
    p.use(p.at(sample_measurable(S), C))
    p.use(p.at(_monotone, g, S))


_terms = forall(n, sample_measurable(Ss(n)), where=natural(n))
_converge = surely(tends_to(lam(n, Ss(n, X, Y)), S(X, Y)))


@lemma("sample.limit-measurable", given=[_terms, _converge], then=sample_measurable(S))
def of_limit(p: Proof) -> None:
    """So is a pointwise limit of measurable functions."""
    p.fix(C)
    with p.proving(forall(n, C(Ss(n)), where=natural(n))):
        p.use(p.use(p.at(_terms, n))(C))
    p.use(p.at(_limit, Ss, S))


_points, _labels = (lam(k, if_else(kept(k), old(k), new(h(k)))) for old, new in ((X1, X), (Y1, Y)))
_moved = lam([S, X, Y], S(_points, _labels))


@lemma("sample.reindexed", given=sample_measurable(S1), then=sample_measurable(_moved(S1)))
def reindexed(p: Proof) -> None:
    """A function stays measurable when the observations in a set A are held at those of another
    sample, and the rest are re-indexed by any h."""
    # The functions for which this holds have all the closure properties.
    member = lam(S, sample_measurable(_moved(S)))
    point, label, arithmetic, monotone, limit = closure(member)
    for clause, read, old, new in (
        (point, of_sample(U(X(i))), U(X1(i)), of_point(i=h(i))),
        (label, of_sample(Y(i)), Y1(i), of_label(i=h(i))),
    ):
        with p.proving(clause):
            for case, source in ((kept(i), of_constant(c=old)), (~kept(i), new)):
                with p.case(case):
                    p.same(p.use(source).formula, member(read))
    with p.proving(arithmetic):
        p.use(of_arithmetic(S=_moved(S), T=_moved(T)))
    with p.proving(monotone):
        p.use(of_monotone(S=_moved(S)))
    with p.proving(limit):
        with p.proving(surely(tends_to(lam(n, _moved(Ss(n), X, Y)), _moved(S, X, Y)))):
            p.use(p.at(_converge, _points, _labels))
        p.use(of_limit(Ss=lam(n, _moved(Ss(n))), S=_moved(S)))
    p.use(p.at(sample_measurable(S1), member))


_along = lam([S, x], section(S, j, X1, Y1, x, y))


@lemma("sample.section-measurable", given=sample_measurable(S1), then=measurable(_along(S1)))
def section_measurable(p: Proof) -> None:
    """A measurable function of the sample is measurable in each point, while the rest is held."""
    member = lam(S, measurable(_along(S)))
    point, label, arithmetic, monotone, limit = closure(member)
    with p.proving(point):
        with p.case(eq(i, j)):
            p.same(measurable(U), p.goal)
        with p.case(~eq(i, j)):
            p.same(p.use(measurable_constant(c=U(X1(i)))).formula, p.goal)
    with p.proving(label):
        p.use(measurable_constant(c=if_else(eq(i, j), y, Y1(i))))
    with p.proving(arithmetic):
        p.use(measurable_arithmetic(U=_along(S), V=_along(T)))
    with p.proving(monotone):
        p.have(forall([s, t], g(s) <= g(t), where=s <= t), by=nondecreasing(g), only=True)
        p.use(monotone_measurable(U=_along(S)))
    with p.proving(limit):
        with p.proving(forall(x, tends_to(lam(m, _along(Ss(m), x)), _along(S, x)))):
            p.use(p.at(_converge, *_along(S, x).args[1:]))
        p.use(measurable_limit(F=lam(n, _along(Ss(n))), U=_along(S)))
    p.use(p.at(sample_measurable(S1), member))
