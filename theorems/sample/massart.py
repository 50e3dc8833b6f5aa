"""Massart's lemma: the Rademacher average of a finite set grows like the root of the logarithm of
its size."""

from theorems.analysis import naturals
from theorems.analysis.elementary import exp_log, exp_positive, exp_sum, exp_tangent, log_increasing
from theorems.analysis.elementary import log_one, square_root
from theorems.analysis.euclidean import dot, squared_norm, termwise, u
from theorems.analysis.notions import natural
from theorems.analysis.sums import VECTOR, each, label, last_label, no_label, sum_empty, sum_step
from theorems.sample.moments import exp_monotone
from theorems.sample.signs import ONES, A, F, dot_empty, dot_last, majorant, over_signs, rademacher
from theorems.sample.signs import rademacher_below, sigma, sign_empty, sign_inner, sign_mean, u0
from theorems.symbols import a, b, c, i, j, k, m, n, r, s, t
from verify.logic import REAL, Proof, Term, claim, define, eq, exists, exp, forall, function, lam
from verify.logic import lemma, log, sqrt, variables
from verify.search.tactics.hints import Hint

(N,), (W,) = variables("N"), variables("W", function(REAL, VECTOR))


def in_list(vector: Term, size: Term, length: Term, entries: Term) -> Term:
    """In its first coordinates, the vector is one of the first entries of a list."""
    return exists(j, label(length, j), each(eq(vector(k), entries(j, k)), size))


listed = forall(u, in_list(u, n, m, W), where=A(u))
vectors_at_most = define(
    "vectors_at_most",
    [n, A, N],
    exists([m, W], natural(m), m <= N, listed),
    "A has at most N members, as a set of vectors in ℝⁿ.",
    tex=r"\lvert #2 \rvert_{\mathbb{R}^{#1}} \leq #3",
)
every_scale = forall(s, 2 * s * t <= a + s**2 * b, where=s > 0)


@lemma(
    "analysis.every-scale", given=[a >= 0, b >= 0, c >= 0, a * b <= c**2, every_scale], then=t <= c
)
def best_scale(p: Proof) -> None:
    """What is at most (a/s + s·b)/2 for every s > 0 is at most √(ab)."""
    p.by_contradiction()
    best = p.obtain(s, eq(s * t, a + 1), witness=[(a + 1) / t])
    with p.case(eq(b, 0)):
        p.have(s > 0, by=[best, a >= 0, t > 0, p.times(s, t)], only=True)
        p.show(by=[p.use(p.at(every_scale, s)), best, a >= 0, eq(b, 0)], only=True)
    with p.case(b > 0):
        best = p.obtain(r, eq(r * b, t), witness=[t / b])
        p.have(r > 0, by=[best, b > 0, t > 0, p.times(r, b)], only=True)
        half = p.have(
            r * t <= a, by=[p.use(p.at(every_scale, r)), best, p.times(best, r)], only=True
        )
        hints = [half, best, p.times(half, b), p.times(best, t), p.times(t - c, t + c)]
        p.show(by=[*hints, b > 0, t > c, c >= 0, a * b <= c**2], only=True)


_grown = lam([n, u, sigma], exp(s * dot(n, sigma, u)))
_normal = lam(t, exp(s**2 * t / 2))


@lemma(
    "signs.moment",
    given=natural(n),
    then=sign_mean(n, _grown(n, u)) <= _normal(squared_norm(n, u)),
)
def sign_moment(p: Proof) -> None:
    """A sum with fair signs has the exponential moments of a normal variable, or less."""
    holds, squares = lam(n, p.goal), lam(k, u(k) ** 2)
    with p.proving(holds(0)):
        none = p.have(eq(squared_norm(0, u), 0), by=[squared_norm, sum_empty(g=squares)], only=True)
        value = p.rewrite(sign_empty(F=_grown(0, u)), dot_empty(sigma=ONES))
        p.show(by=[value, p.rewrite(_normal(squared_norm(0, u)), none)], only=True)
    with p.proving(forall(m, holds(m + 1), where=[natural(m), holds(m)])):
        factor, size = _normal(u(m) ** 2), squared_norm(m, u)
        p.idea("For one sign, cosh t ≤ exp(t²/2).")
        with p.proving(forall(t, exp(t) + exp(-t) <= 2 * exp(t**2 / 2))) as coin:
            p.inequality(log(exp(t) + exp(-t)) <= log(2) + t**2 / 2)
            p.use(exp_monotone(s=log(exp(t) + exp(-t)), t=log(2) + t**2 / 2))
            hints: list[Hint] = [
                exp_log(t=exp(t) + exp(-t)),
                exp_log(t=2),
                exp_positive(),
                exp_positive(t=-t),
            ]
            p.show(by=[*hints, exp_sum(s=log(2), t=t**2 / 2)])
        pair = p.have(exp(s * u(m)) + exp(-(s * u(m))) <= 2 * factor, by=coin(s * u(m)), only=True)
        p.idea(
            "Integrate out the last sign. That factor comes out, and the induction bounds the rest."
        )
        inner = p.use(sign_inner(n=m, F=_grown(m + 1, u)))
        with over_signs(p, inner.formula.args[1] <= factor * sign_mean(m, _grown(m, u))) as step:
            before = s * dot(m, sigma, u)
            hints = [pair, exp_positive(t=before), p.times(pair, exp(before))]
            for side, term in ((1, s * u(m)), (-1, -(s * u(m)))):
                added = p.use(dot_last(n=m, c=side))
                hints.append(p.rewrite(exp(s * added.formula.args[0]), added))
                hints.append(exp_sum(s=before, t=term))
            p.show(by=hints, only=True)
        hints = [squared_norm, p.use(sum_step(n=m, g=squares))]
        longer = p.have(eq(squared_norm(m + 1, u), size + u(m) ** 2), by=hints, only=True)
        hints = [inner, step, holds(m), p.times(holds(m), factor), exp_positive(t=factor.args[1])]
        hints.append(p.rewrite(_normal(squared_norm(m + 1, u)), longer))
        p.show(by=[*hints, exp_sum(s=_normal(size).args[1], t=factor.args[1])], only=True)
    p.use(naturals.induction(A=holds))


_short = lam(u, squared_norm(n, u) <= r**2)
_above = lam(
    [m, F],
    forall(sigma, F(sigma) >= 0)
    & forall([sigma, j], _grown(n, W(j), sigma) <= F(sigma), where=[label(m, j), _short(W(j))]),
)
_has_majorant = lam(m, exists(F, _above(m, F), sign_mean(n, F) <= m * _normal(r**2)))


@lemma("sample.soft-maximum", given=[natural(n), natural(m)], then=_has_majorant(m))
def soft_maximum(p: Proof) -> None:
    """The sum of the exponentials, over the short vectors of a list, has a small mean."""
    positive = p.use(exp_positive(t=_normal(r**2).args[1]))
    with over_signs(p, sign_mean(n, lam(sigma, 0)) <= 0):
        p.show(only=True)
    p.have(_has_majorant(0), witness=[lam(sigma, 0)], by=no_label)
    with p.proving(forall(i, _has_majorant(i + 1), where=[natural(i), _has_majorant(i)])):
        p.obtain(F, p.at(_has_majorant(i)))
        term = _grown(n, W(i))
        with p.case(~_short(W(i))):
            p.show(witness=[F], by=[positive, last_label(n=i, k=...)])
        with p.case(_short(W(i))):
            longer = lam(sigma, F(sigma) + term(sigma))
            with over_signs(p, sign_mean(n, longer) <= sign_mean(n, F) + sign_mean(n, term)):
                p.show(only=True)
            moment = p.use(sign_moment(u=W(i))).formula.args[1].args[1]
            hints: list[Hint] = [_short(W(i)), p.times(s, s), p.times(_short(W(i)), s**2)]
            p.have(moment <= s**2 * r**2 / 2, by=hints, only=True)
            p.use(exp_monotone(s=moment, t=s**2 * r**2 / 2))
            p.show(witness=[longer], by=[exp_positive, last_label(n=i, k=...)])
    p.use(naturals.induction(A=_has_majorant, n=m))


_setting = [natural(n), A(u0), forall(u, _short(u), where=A(u))]


@lemma(
    "sample.massart-scale",
    given=[*_setting, natural(m), listed, m <= N, N > 0, s > 0],
    then=s * rademacher(n, A) <= log(N) + s**2 * r**2 / 2,
)
def at_one_scale(p: Proof) -> None:
    """Jensen's inequality for exp, by the tangent at the level that is to be proved."""
    p.obtain(F, soft_maximum())
    level = p.goal.args[1]
    weight = p.let(a, exp(-level))
    p.have(a > 0, by=[weight, exp_positive(t=-level)], only=True)
    with p.proving(lam(c, majorant)(level - 1), fix=[sigma, u]):
        p.obtain(j, p.at(listed, u))
        agree = p.at(each(eq(u(k), W(j, k)), n))
        same = termwise(p, eq(dot(n, sigma, W(j)), dot(n, sigma, u)), agree)
        size = termwise(p, squared_norm(n, W(j)) <= squared_norm(n, u), agree)
        p.have(_short(W(j)), by=[size, p.use(p.at(_setting[2], u))], only=True)
        below = p.rewrite(p.use(p.at(_above(m, F).args[1], sigma, j)), same)
        value = s * dot(n, sigma, u)
        split = p.have(eq(exp(value + -level), exp(value) * a), by=[weight, exp_sum], only=True)
        hints: list[Hint] = [below, split, a > 0, p.times(below, a), exp_tangent(t=value + -level)]
        p.show(by=hints, only=True)
    found = p.use(rademacher_below(c=level - 1))
    one = p.inequality(eq(exp(-level) * N * _normal(r**2), 1), where=N > 0)
    small = sign_mean(n, F) <= N * _normal(r**2)
    p.have(small, by=[exp_positive(t=_normal(r**2).args[1]), p.times(m <= N, _normal(r**2))])
    hints = [one, weight, p.times(weight, N * _normal(r**2)), p.times(small, a)]
    p.show(by=[found, small, a > 0, *hints], only=True)


@claim(
    "sample.massart",
    given=[*_setting, r >= 0, vectors_at_most(n, A, N)],
    then=(N >= 1) & (rademacher(n, A) <= r * sqrt(2 * log(N))),
    source="P. Massart (2000), Some applications of concentration inequalities to statistics",
)
def massart(p: Proof) -> None:
    """Massart's lemma. A set of at most N vectors, none longer than r, has a Rademacher average of
    at most r·√(2·log N)."""
    p.obtain([m, W], p.at(vectors_at_most(n, A, N)))
    p.obtain(i, p.at(listed, u0))
    p.have(N >= 1, by=[naturals.discrete(m=i, n=m), naturals.nonnegative(n=i)])
    p.have(2 * log(N) >= 0, by=[log_increasing(s=N, t=1), log_one, N >= 1], only=True)
    average, bound = p.goal.args[1].args
    with p.proving(lam([t, a, b], every_scale)(average, 2 * log(N), r**2)):
        p.show(by=p.use(at_one_scale()), only=True)
    root = p.use(square_root(t=2 * log(N)))
    sizes = (r**2 >= 0) & (bound >= 0) & (2 * log(N) * r**2 <= bound**2)
    p.have(sizes, by=[root, r >= 0], only=True)
    p.use(best_scale(t=average, a=2 * log(N), b=r**2, c=bound))
