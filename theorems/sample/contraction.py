"""The contraction principle: a Lipschitz map of each coordinate raises a Rademacher average by at
most its constant, and taking the convex hull does not raise it at all."""

from theorems.analysis.euclidean import dot, termwise, u, v
from theorems.analysis.notions import natural, sup_vectors, unit
from theorems.analysis.sums import each, induction_up_to, label
from theorems.multiclass.definitions import convex_set, hull, mixture
from theorems.sample.offsets import by_vector
from theorems.sample.signs import SCORE, A, below_best, bounding, capped, correlation, dot_bounded
from theorems.sample.signs import in_box, over_signs, rademacher, sigma, sign_mean, u0
from theorems.symbols import b, c, k, m, n, w
from verify.logic import REAL, Proof, Term, eq, forall, function, implies, lam, lemma, together
from verify.logic import variables

h, g1, g2, rest = variables("h g1 g2 rest", SCORE)
(H,) = variables("H", function(REAL, REAL, REAL))  # H(k) maps coordinate k
(L,) = variables("L")
(T,) = variables("T", A.sort)
mapped, _scaled = lam([u, k], H(k, u(k))), lam([u, k], L * u(k))


def _tops(term: Term) -> list[Term]:
    return [sup_vectors(A, lam(u, part + rest(u))) for part in (h(u) + term(u), h(u) - term(u))]


_sizes = forall(u, (h(u) + rest(u) <= c) & (abs(g2(u)) <= b), where=A(u))
_closer = forall([u, v], g1(u) - g1(v) <= abs(g2(u) - g2(v)), where=[A(u), A(v)])
_before, _after = _tops(g1), _tops(g2)


@lemma(
    "sample.contraction-step",
    given=[A(u0), _sizes, _closer],
    then=_before[0] + _before[1] <= _after[0] + _after[1],
)
def one_sign(p: Proof) -> None:
    """Contraction for one sign. Of any two members, the one with the greater g2 takes the +."""
    above = []
    for top in _after:
        with capped(p, top, c + b, u) as fact:
            p.show(by=p.use(p.at(_sizes, u)), only=True)
        above.append(fact)
    whole = _after[0] + _after[1]
    with bounding(p, _before[0], whole - _before[1], u, u0) as found:
        with bounding(p, _before[1], whole - _before[0].args[2](u), v, u0) as least:
            values = [p.use(fact(one)) for fact in above for one in (u, v)]
            p.show(by=[*values, p.use(p.at(_closer, u, v))], only=True)
        p.show(by=least, only=True)
    p.show(by=found, only=True)


contracts = forall(
    [k, u, v], H(k, u(k)) - H(k, v(k)) <= L * abs(u(k) - v(k)), where=[label(n, k), A(u), A(v)]
)
_bounded = [natural(n), A(u0), in_box(A, b)]
_setting = [*_bounded, L >= 0, contracts]
_no_more = lam([m, h], by_vector.mean(m, A, h, mapped) <= by_vector.mean(m, A, h, _scaled))
_at_most = lam([h, c], forall(u, h(u) <= c, where=A(u)))
_holds = lam(m, forall([h, c], _no_more(m, h), where=_at_most(h, c)))
_small = forall([k, u], abs(L * u(k)) <= L * b, where=[label(n, k), A(u)])
_gaps = forall(
    [k, u, v], H(k, u(k)) - H(k, v(k)) <= abs(L * u(k) - L * v(k)), where=[label(n, k), A(u), A(v)]
)


@lemma(
    "sample.contraction-next",
    given=[A(u0), _small, _gaps, label(n, m), _holds(m), _at_most(h, c)],
    then=_no_more(m + 1, h),
)
def next_coordinate(p: Proof) -> None:
    """The last coordinate joins the offset while the others are contracted, and then it is
    contracted in its turn."""
    p.have(natural(m))
    last, plain = lam(u, mapped(u, m)), lam(u, _scaled(u, m))
    facts = [p.use(by_vector.step(n=m, D=A, W=vectors)) for vectors in (mapped, _scaled)]
    with p.proving(
        forall([u, v], last(u) - last(v) <= abs(plain(u) - plain(v)), where=[A(u), A(v)])
    ):
        p.use(p.at(_gaps, m, u, v))
    p.idea(
        "Average over the last sign. Each of its two values gives a bounded offset, to which the"
        " induction applies."
    )
    offsets = [[lam(u, h(u) + one(u)), lam(u, h(u) - one(u))] for one in (last, plain)]
    with p.proving(forall(u, abs(last(u) - last(u0)) <= 2 * (L * b), where=A(u))) as near:
        hints = [p.use(p.at(_gaps, m, *pair)) for pair in ((u, u0), (u0, u))]
        p.show(by=[*hints, *(p.use(p.at(_small, m, one)) for one in (u, u0))], only=True)
    cap = c + abs(last(u0)) + 2 * (L * b)
    for offset in offsets[0]:
        with p.proving(_at_most(offset, cap)):
            p.show(by=[p.use(near(u)), p.use(p.at(_at_most(h, c), u))], only=True)
        facts.append(p.use(p.at(_holds(m), offset, cap)))
    before, after = ([by_vector.mean(m, A, one, _scaled) for one in pair] for pair in offsets)
    p.idea("For fixed earlier signs, the contraction of one coordinate finishes the step.")
    with over_signs(p, before[0] + before[1] <= after[0] + after[1]) as contracted:
        earlier, top = lam(u, dot(m, sigma, _scaled(u))), c + L * b * m
        with p.proving(lam([rest, g2, c, b], _sizes)(earlier, plain, top, L * b)):
            with p.proving(each(abs(_scaled(u, k)) <= L * b, m)):
                p.show(by=[p.at(_small, k, u), A(u), label(m, k), label(n, m)], only=True)
            hints = [p.use(dot_bounded(n=m, u=_scaled(u), b=L * b)), p.use(p.at(_small, m, u))]
            p.show(by=[*hints, p.use(p.at(_at_most(h, c), u))], only=True)
        p.use(one_sign(g1=last, g2=plain, rest=earlier, c=top, b=L * b))
    p.show(by=[*facts, contracted], only=True)


@lemma(
    "sample.contraction-lipschitz",
    given=_setting,
    then=by_vector.plain(n, A, mapped) <= L * rademacher(n, A),
)
def lipschitz_contraction(p: Proof) -> None:
    """Take a bounded set A of vectors in ℝⁿ, and for each coordinate k a map H(k) that is
    L-Lipschitz on the values that A has there. The maps raise the Rademacher average of A by a
    factor of at most L."""
    with p.proving(_small):
        entry = p.use(p.use(p.at(in_box(A, b), u))(k))
        p.show(by=[entry, L >= 0, p.times(L, b - u(k)), p.times(L, b + u(k))], only=True)
    with p.proving(_gaps):
        p.show(by=[p.use(p.at(contracts, k, u, v)), L >= 0, p.times(L, u(k) - v(k))], only=True)
    with p.proving(_holds(0)):
        p.show(by=[by_vector.empty(D=A, W=vectors) for vectors in (mapped, _scaled)], only=True)
    with p.proving(each(implies(_holds(k), _holds(k + 1)), n), fix=[m, h, c]):
        p.use(next_coordinate())
    p.have(_at_most(lam(u, 0), 0), only=True)
    found = p.use(p.use(induction_up_to(K=n, A=_holds))(lam(u, 0), 0))
    stretched = by_vector.plain(n, A, _scaled)
    with over_signs(p, stretched <= L * sign_mean(n, correlation(A))) as scaled:
        best = p.use(below_best())
        with bounding(p, p.goal.args[0], p.goal.args[1], u, u0):
            pulled = termwise(p, dot(n, sigma, _scaled(u)) <= L * dot(n, sigma, u))
            member = p.use(best(u))
            p.show(by=[pulled, member, L >= 0, p.times(member, L)], only=True)
    named = p.have(eq(sign_mean(n, correlation(A)), rademacher(n, A)), by=rademacher, only=True)
    hints = [by_vector.none(D=A, W=vectors) for vectors in (mapped, _scaled)]
    p.show(by=[found, p.rewrite(scaled, named), *hints], only=True)


_mixed = mixture(w, u, v)


@lemma(
    "signs.mixture-below",
    given=[natural(n), unit(w), dot(n, sigma, u) <= c, dot(n, sigma, v) <= c],
    then=dot(n, sigma, _mixed) <= c,
)
def mixture_below(p: Proof) -> None:
    """A half-space is convex."""
    one, other = dot(n, sigma, u), dot(n, sigma, v)
    termwise(p, dot(n, sigma, _mixed) <= w * one + (1 - w) * other, mixture)
    p.show(by=[p.times(one <= c, w), p.times(other <= c, 1 - w)])


@lemma("sample.contraction-hull", given=_bounded, then=eq(rademacher(n, hull(A)), rademacher(n, A)))
def hull_average(p: Proof) -> None:
    """A bounded set has the same Rademacher average as its convex hull."""
    with p.proving(forall(u, hull(A, u), where=A(u)), fix=[u, T]) as inside:
        p.use(p.at(forall(v, T(v), where=A(v)), u))
    p.use(inside(u0))
    with over_signs(p, eq(*(sign_mean(n, correlation(one)) for one in (hull(A), A)))) as found:
        wide, narrow = p.goal.args
        p.use(below_best())
        half_space = lam(u, dot(n, sigma, u) <= narrow)
        with p.proving(convex_set(half_space), fix=[u, v, w]):
            p.use(mixture_below(c=narrow))
        with capped(p, wide, narrow, u) as above:
            p.use(p.at(hull(A, u), half_space))
        with bounding(p, wide, narrow, u, u0) as one:
            p.use(p.at(hull(A, u), half_space))
        with bounding(p, narrow, wide, u, u0) as other:
            p.use(inside(u))
            p.use(above(u))
        p.show(by=[one, other], only=True)
    p.show(by=[found, rademacher], only=True)


contraction = together(
    "sample.contraction",
    "The contraction principle. Lipschitz maps of the coordinates raise the Rademacher average of a"
    " bounded set by at most their constant, and its convex hull has the same average.",
    [lipschitz_contraction, hull_average],
    source="M. Ledoux and M. Talagrand (1991), Probability in Banach Spaces",
)
