"""The squared loss on a convex set of combinations of d orthonormal functions. `ratio_from_moments`
bounds the excess φ-risk by the errors of d² + d sample moments, squared."""

from theorems.analysis.euclidean import compare_squares, squared_norm
from theorems.analysis.notions import expectation, indicator, measurable, natural
from theorems.analysis.sums import each, induction_up_to, label, sum_above, sum_below, sum_empty
from theorems.analysis.sums import sum_equal, sum_linear, sum_single, sum_step, sum_term, total
from theorems.definitions import cost, joint_mean, phi_risk, y
from theorems.losses.named import squared
from theorems.oracle.selection import G, f0, minimises
from theorems.oracle.variance import convex_class
from theorems.sample.averages import gap, gap_linear, margin_cost, sample_risk, sampled
from theorems.sample.finite_class import risks_as_means
from theorems.sample.means import averaging, on_average
from theorems.sample.notions import X, Y, at_each_observation, binary, blank, observable
from theorems.sample.observation import given_point, mean_cost
from theorems.sample.statistics import bounded_observable, regular
from theorems.sample.tails import constant_cost
from theorems.symbols import HALF, RANDOM, P, U, V, a, b, d, eta_X, f, i, j, k, n, t, x
from verify.logic import REAL, Proof, Q, Term, all_of, define, eq, exists, forall, function
from verify.logic import functions, implies, lam, lemma, variables

(basis,), (W,) = variables("basis", function(REAL, RANDOM)), variables("W")
v, w, w0 = functions("v w w0")
plain = lam([f, x, y], f(x))  # a function of the point, as a cost
_times = lam([cost, f, x, y], cost(x, y) * f(x))
_tested = lam([cost, k, x, y], basis(k, x) * cost(x, y))
pair, with_label = lam([j, k], _tested(plain(basis(j)), k)), _tested(lam([x, y], y))

_bounded = each(measurable(basis(k)) & forall(x, abs(basis(k, x)) <= b), d)
_orthonormal = forall(
    [j, k],
    eq(expectation(P, lam(x, basis(k, x) * basis(j, x))), indicator(eq(j, k))),
    where=[label(d, j), label(d, k)],
)
orthonormal = define(
    "orthonormal",
    [P, d, b, basis],
    all_of(natural(d), _bounded, _orthonormal),
    "The first d functions are measurable, at most b in size, and orthonormal under P.",
    tex=r"#4 \text{ is orthonormal in } L^2(#1) \text{ up to } #2 \text{, bounded by } #3",
)
_partial = lam([w, i, x], total(i, lam(k, w(k) * basis(k, x))))
_expands = lam([f, w], forall(x, eq(f(x), _partial(w, d, x))))
combination_within = define(
    "combination_within",
    [d, basis, W, f],
    exists(w, _expands(f, w), squared_norm(d, w) <= W**2),
    "f is a combination of the first d functions, whose weights have a norm of at most W.",
    tex=r"#4 \in \{ \sum_{k < #1} w_k \, #2(k) : \lVert w \rVert \leq #3 \}",
)
system = orthonormal(P, d, b, basis)


@lemma(
    "oracle.basis-function",
    given=[system, label(d, j)],
    then=all_of(natural(d), observable(plain(basis(j))), forall(x, abs(basis(j, x)) <= b)),
)
def basis_function(p: Proof) -> None:
    """Each function of the system is a bounded cost."""
    p.have(natural(d) & _bounded, by=system, only=True)
    p.use(p.at(_bounded, j))
    p.use(bounded_observable(cost=plain(basis(j))))


def _linear(size: Term, function: Term) -> Term:
    """The mean and the gap of cost·function are those of the terms, weighted and added."""
    means, gaps = (
        eq(of(_times(cost, function)), total(size, lam(k, w(k) * of(_tested(cost, k)))))
        for of in (mean_cost, gap)
    )
    return all_of(observable(plain(function)), means, gaps)


@lemma(
    "oracle.expansion",
    given=[*sampled, system, observable(cost), _expands(f, w)],
    then=_linear(d, f),
)
def expansion(p: Proof) -> None:
    """Means and averages pass through a combination."""
    p.have(natural(d), by=system, only=True)
    p.idea("Use induction on the number of basis functions.")
    holds = lam(i, _linear(i, _partial(w, i)))
    summands = [lam(k, w(k) * of(_tested(cost, k))) for of in (mean_cost, gap)]

    with p.proving(holds(0)):
        first = _times(cost, _partial(w, 0))
        p.have(eq(plain(lam(x, 0)), plain(_partial(w, 0))), by=sum_empty, only=True)
        p.same(regular(p, observable(plain(lam(x, 0)))).formula, observable(plain(_partial(w, 0))))
        regular(p, observable(first))
        nothing = p.have(at_each_observation(eq(first(x, y), 0)), by=sum_empty, only=True)
        facts = [
            on_average(p, eq(mean_cost(first), 0), nothing),
            p.use(constant_cost(cost=first, c=0)),
        ]
        p.show(by=[*facts, *(sum_empty(g=summand) for summand in summands)])
    with p.proving(each(implies(holds(k), holds(k + 1)), d), fix=[i]):
        p.use(basis_function(j=i))
        added = lam(x, _partial(w, i, x) + w(i) * basis(i, x))
        with p.proving(forall(x, eq(added(x), _partial(w, i + 1, x)))) as step:
            p.use(sum_step(g=lam(k, w(k) * basis(k, x)), n=i))
        p.have(eq(plain(added), plain(_partial(w, i + 1))), by=step, only=True)
        p.same(regular(p, observable(plain(added))).formula, observable(plain(_partial(w, i + 1))))
        p.idea("One more term splits off, as means and averages are linear.")
        longer, shorter, last = (
            _times(cost, _partial(w, i + 1)),
            _times(cost, _partial(w, i)),
            _tested(cost, i),
        )
        for part in (longer, shorter, last):
            regular(p, observable(part))
        with p.proving(
            at_each_observation(eq(longer(x, y), 1 * shorter(x, y) + w(i) * last(x, y) + 0))
        ) as split:
            p.show(by=[step(x), p.times(p.use(step(x)), cost(x, y))], only=True)
        on_average(p, eq(mean_cost(longer), mean_cost(shorter) + w(i) * mean_cost(last)), split)
        p.use(gap_linear(cost=longer, a=1, c1=shorter, b=w(i), c2=last, c=0))
        for summand in summands:
            p.use(sum_step(g=summand, n=i))
    p.use(induction_up_to(K=d, A=holds))
    p.obtain(
        U,
        eq(U, f) & _linear(d, U),
        witness=[_partial(w, d)],
        by=p.have(eq(_partial(w, d), f), by=_expands(f, w), only=True),
    )
    p.rewrite(p.at(_linear(d, U)), p.at(eq(U, f)))


_squares = total(d, lam(k, v(k) ** 2))


@lemma(
    "oracle.parseval",
    given=[*sampled, system, _expands(U, v)],
    then=observable(plain(U)) & eq(mean_cost(_times(plain(U), U)), _squares),
)
def parseval(p: Proof) -> None:
    """The mean square of a combination is the sum of the squares of its weights."""
    p.have(natural(d) & _orthonormal, by=system, only=True)
    at = {"f": U, "w": v, "X": blank[0], "Y": blank[1]}
    p.use(expansion(cost=regular(p, observable(lam([x, y], 1))).formula.args[1], **at))
    p.use(expansion(cost=plain(U), **at))
    terms = lam(k, v(k) * mean_cost(_tested(plain(U), k)))
    with p.proving(each(eq(terms(k), v(k) ** 2), d), fix=[j]):
        p.use(basis_function())
        spread = p.use(expansion(cost=plain(basis(j)), **at)).formula.args[1]
        with p.proving(each(eq(mean_cost(pair(j, k)), indicator(eq(j, k))), d)) as unit_vector:
            product = lam(x, basis(k, x) * basis(j, x))
            p.have(eq(given_point(pair(j, k)), product), only=True)
            same = p.same(expectation(P, given_point(pair(j, k))), expectation(P, product))
            p.show(by=[same, p.use(p.at(_orthonormal, j, k)), joint_mean], only=True)
        inner = lam(k, v(k) * mean_cost(pair(j, k)))
        p.have(each(eq(k, j) | eq(inner(k), 0), d), by=unit_vector, only=True)
        single = p.use(sum_single(K=d, a=j, g=inner, c=0))
        p.show(by=[spread, single, p.use(unit_vector(j))], only=True)
    p.use(sum_equal(K=d, g=terms, h=lam(k, v(k) ** 2)))


@lemma(
    "oracle.combination",
    given=[*sampled, system, combination_within(d, basis, W, f), W >= 0],
    then=exists(
        w,
        _expands(f, w),
        each(abs(w(k)) <= W, d),
        observable(plain(f)),
        observable(margin_cost(squared, f)),
    ),
)
def combination(p: Proof) -> None:
    """A combination has bounded weights, and a bounded loss."""
    p.have(natural(d), by=system, only=True)
    p.obtain(w, p.at(combination_within(d, basis, W, f)))
    p.use(parseval(U=f, v=w))
    regular(p, observable(margin_cost(squared, f)))
    p.have(each(w(k) ** 2 >= 0, d), only=True)
    with p.proving(each(abs(w(k)) <= W, d)):
        term = p.use(sum_term(K=d, g=lam(k, w(k) ** 2), a=k))
        p.have(w(k) ** 2 <= W**2, by=[term, squared_norm(d, w) <= W**2, squared_norm], only=True)
        p.use(compare_squares(a=w(k), b=W))
    p.show(witness=[w])


@lemma(
    "oracle.combination-sum",
    given=[natural(d), _expands(f, w), _expands(f0, w0)],
    then=_expands(lam(x, f(x) + t * f0(x)), lam(k, w(k) + t * w0(k))),
)
def combination_sum(p: Proof) -> None:
    """Combinations add as their weights do."""
    p.fix(x)
    terms = [lam(k, weights(k) * basis(k, x)) for weights in (lam(k, w(k) + t * w0(k)), w, w0)]
    linear = p.use(sum_linear(K=d, z=terms[0], a=1, g=terms[1], b=t, h=terms[2], c=0))
    second = p.use(p.at(_expands(f0, w0), x))
    p.show(by=[linear, p.at(_expands(f, w), x), second, p.times(second, t)], only=True)


true_risk, seen_risk = phi_risk(squared, P, eta_X), sample_risk(squared, n, X, Y)
_members = forall(f, combination_within(d, basis, W, f), where=G(f))
setting = [*sampled, system, W >= 0, convex_class(G), _members, minimises(f0, true_risk, G)]
_apart = lam(x, f(x) + -1 * f0(x))


@lemma(
    "oracle.quadratic-growth",
    given=[*setting, G(f), observable(plain(_apart))],
    then=mean_cost(_times(plain(_apart), _apart)) <= 2 * (true_risk(f) - true_risk(f0)),
)
def quadratic_growth(p: Proof) -> None:
    """The midpoint of f and f0 is no better than f0, so the excess of f is at least half its mean
    square distance from f0."""
    middle = lam(x, HALF * f(x) + (1 - HALF) * f0(x))
    p.have(G(f0))
    p.use(p.at(convex_class(G), f, f0, HALF))
    best = p.have(true_risk(f0) <= true_risk(middle))
    scores = (f, f0, middle)
    for score, weights in zip(scores, (w, w0, v), strict=True):
        p.use(p.at(_members, score))
        p.obtain(weights, combination(f=score))
    square = _times(plain(_apart), _apart)
    regular(p, observable(square))
    one, other, half = (mean_cost(margin_cost(squared, score)) for score in scores)
    with averaging(p, eq(mean_cost(square), 2 * (one + other - 2 * half))) as identity:
        p.show(by=binary(y), only=True)
    p.show(by=[identity, best, phi_risk], only=True)


def moments_within(bound: Term) -> Term:
    """On the sample (X, Y), each second moment of the system, and each mean of Y times one of its
    functions, is estimated to within the bound."""
    close = each(abs(gap(pair(j, k))) <= bound, d) & (abs(gap(with_label(j))) <= bound)
    return forall(j, close, where=label(d, j))


_factor = lam([x, y], V(x) - 2 * y)
_reach = 2 * (W * d + 1) * t


@lemma(
    "oracle.quadratic-coordinate",
    given=[
        *sampled,
        system,
        _expands(V, v),
        each(abs(v(k)) <= 2 * W, d),
        moments_within(t),
        label(d, j),
    ],
    then=abs(gap(_tested(_factor, j))) <= _reach,
)
def coordinate(p: Proof) -> None:
    """The sample's error about one function of the system, times V − 2Y, is of the order of t."""
    p.use(basis_function())
    seconds, first = p.use(p.at(moments_within(t), j)).formula.args
    spread = p.use(expansion(cost=plain(basis(j)), f=V, w=v)).formula.args[2]
    terms = lam(k, v(k) * gap(pair(j, k)))
    with p.proving(each(abs(terms(k)) <= 2 * W * t, d)):
        sizes = [p.use(p.at(each(abs(v(k)) <= 2 * W, d), k)), p.use(p.at(seconds, k))]
        signs = [
            p.times(2 * W + one * v(k), t + other * gap(pair(j, k)))
            for one in (1, -1)
            for other in (1, -1)
        ]
        p.show(by=[*sizes, *signs], only=True)
    sums = [
        p.use(bound(K=d, z=terms, g=terms, h=terms, a=0, b=0, c=side * 2 * W * t))
        for bound, side in ((sum_below, 1), (sum_above, -1))
    ]
    parts = {"cost": _tested(_factor, j), "c1": _times(plain(basis(j)), V), "c2": with_label(j)}
    for part in parts.values():
        regular(p, observable(part))
    p.show(by=[p.use(gap_linear(**parts, a=1, b=-2, c=0)), spread, first, *sums], only=True)


@lemma("analysis.product-below-squares", given=abs(b) <= t, then=a * b <= a**2 / 4 + t**2)
def product_below(p: Proof) -> None:
    """A product is at most a weighted sum of squares."""
    p.show(by=[p.times(a / 2 - b, a / 2 - b), p.times(t - b, t + b)])


@lemma(
    "oracle.ratio-from-moments",
    given=[*setting, moments_within(t), G(f)],
    then=true_risk(f) - true_risk(f0) <= 2 * (seen_risk(f) - seen_risk(f0)) + 2 * d * _reach**2,
)
def ratio_from_moments(p: Proof) -> None:
    """If the moments are right to within t, the ratio inequality holds with ε of order t²."""
    p.have(natural(d), by=system, only=True)
    p.have(G(f0))
    for score, weights in ((f, w), (f0, w0)):
        p.use(p.at(_members, score))
        p.obtain(weights, combination(f=score))
    for side in (1, -1):
        p.use(combination_sum(t=side))
    p.idea(
        "The difference of two squared losses factors as (f − f₀)(f + f₀ − 2y). Expand f − f₀ in"
        " the basis."
    )
    both, step = lam(x, f(x) + 1 * f0(x)), lam(k, w(k) + -1 * w0(k))
    factor = lam([x, y], both(x) - 2 * y)
    # The difference of the losses is (f + f0 − 2Y)·(f − f0), and linear in the step of weights.
    norm = p.use(parseval(U=_apart, v=step)).formula.args[1]
    regret = _times(factor, _apart)
    for part in (factor, regret):
        regular(p, observable(part))
    spread = p.use(expansion(cost=factor, f=_apart, w=step)).formula.args[2]
    losses = {"c1": margin_cost(squared, f), "c2": margin_cost(squared, f0)}
    with p.proving(
        at_each_observation(eq(regret(x, y), 1 * losses["c1"](x, y) + -1 * losses["c2"](x, y) + 0))
    ):
        p.show(by=binary(y), only=True)
    linear = p.use(gap_linear(cost=regret, **losses, a=1, b=-1, c=0))
    # Each term is at most a quarter of the square of its step, plus the square of its error.
    p.idea(
        "Bound each coefficient times its gap by a quarter of its square, plus a term of order t²."
    )
    terms, squares = lam(k, step(k) * gap(_tested(factor, k))), lam(k, step(k) ** 2)
    sizes = [p.at(each(abs(weights(k)) <= W, d)) for weights in (w, w0)]
    p.have(each(abs(w(k) + 1 * w0(k)) <= 2 * W, d), by=sizes, only=True)
    with p.proving(each(terms(k) <= Q(1, 4) * squares(k) + 0 * squares(k) + _reach**2, d), fix=[j]):
        p.use(coordinate(V=both, v=lam(k, w(k) + 1 * w0(k))))
        p.show(by=p.use(product_below(a=step(j), b=gap(_tested(factor, j)), t=_reach)), only=True)
    summed = p.use(sum_below(K=d, z=terms, a=Q(1, 4), g=squares, b=0, h=squares, c=_reach**2))
    p.idea("The squares add up to the squared distance from f₀, which is at most the excess risk.")
    means = [risks_as_means(phi=squared, f=score) for score in (f, f0)]
    p.show(by=[norm, spread, linear, summed, p.use(quadratic_growth()), *means], only=True)
