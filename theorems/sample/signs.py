"""Means over independent fair signs, and the Rademacher average of a set of vectors.

`sign_step` is the recursion of these means, and the tactic `over_signs` uses their linearity.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from theorems.analysis import naturals
from theorems.analysis.euclidean import dot, u
from theorems.analysis.expectation import mean_of_constant
from theorems.analysis.extrema import over_reals, over_vectors
from theorems.analysis.notions import natural, sup, sup_vectors
from theorems.analysis.sums import VECTOR, each, sum_below, sum_empty, sum_equal, sum_step
from theorems.definitions import joint_mean
from theorems.sample.means import mean_empty, mean_inner
from theorems.sample.notions import X, Y, binary, of_sample, redrawn, sample_mean, section
from theorems.sample.observation import WEIGHTS, combination
from theorems.sample.statistics import agreeing
from theorems.symbols import HALF, P, a, b, c, k, m, n, s, t, x
from verify.logic import BOOL, REAL, TRUE, Fact, Proof, Q, Term, define, eq, forall, function
from verify.logic import if_else, lam, lemma, some, variables
from verify.search.tactics.derived import replace
from verify.search.tactics.hints import Hint
from verify.trusted.kernel import rules
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.terms import TermLike, as_term

SCORE = function(VECTOR, REAL)
sigma, u0 = variables("sigma u0", VECTOR)
(A,) = variables("A", function(VECTOR, BOOL))
(F,) = variables("F", SCORE)
F1, F2, *_ = _PARTS = variables("F1 F2 F3 F4", SCORE)
_OTHERS = variables("G1 G2 G3 G4", SCORE)
_LAW, _FAIR = some(P, TRUE), lam(x, HALF)

signs = define(
    "signs",
    [sigma],
    forall(k, binary(sigma(k))),
    "Every entry is 1 or −1.",
    tex=r"#1 \in \{\pm 1\}^{\infty}",
)
sign_mean = define(
    "sign_mean",
    [n, F],
    sample_mean(_LAW, _FAIR, n, of_sample(F(Y))),
    "The mean of F over n independent fair signs. They are the labels of a sample in which η is ½"
    " everywhere, whose points play no part.",
    tex=r"\mathbb{E}_{#{2.var} \in \{\pm 1\}^{#1}}\left[#{2.body}\right]",
)
correlation = lam([A, sigma], sup_vectors(A, lam(u, dot(n, sigma, u))))
rademacher = define(
    "rademacher",
    [n, A],
    sign_mean(n, correlation(A)),
    "The Rademacher average of a set A of vectors in ℝⁿ: how well, on average, its best member"
    " agrees with n fair signs. It is a sum, and is not divided by n.",
    tex=r"\mathcal{R}_{#1}(#2)",
)
ONES = lam(k, 1)
with_sign = lam([sigma, n, c, k], if_else(eq(k, n), c, sigma(k)))  # σ, with c in place n
both_signs = lam([F, n, sigma], F(with_sign(sigma, n, 1)) + F(with_sign(sigma, n, -1)))


def for_all_signs(formula: Term) -> Term:
    """The formula holds for all signs σ."""
    return forall(sigma, formula, where=signs(sigma))


@contextmanager
def alike(p: Proof, left: Term, right: Term, var: Term) -> Iterator[Fact]:
    """Prove left = right, two applications that differ in their last arguments, with a block that
    proves those functions equal at an arbitrary `var`."""
    one, other = left.args[-1], right.args[-1]
    with p.proving(forall(var, eq(one(var), other(var)))) as pointwise:
        yield (fact := Fact(eq(left, right)))
    assert pointwise.theorem is not None
    equal = rules.modus_ponens(rules.extensionality(one, other), pointwise.theorem)
    context = left.args[0](*left.args[1:-1])
    fact.theorem = rules.modus_ponens(rules.congruence(context, one, other), equal)
    p.have(fact.formula, by=fact)


_EXTREMA = {sup: over_reals, sup_vectors: over_vectors}


@contextmanager
def bounding(p: Proof, top: Term, bound: TermLike, var: Term, member: TermLike) -> Iterator[Fact]:
    """Prove that a supremum is at most a bound, with a block that does so for the value at any
    `var` of its set. The member shows that the set is not empty."""
    kind, among, value = top.args
    with p.proving(forall(var, value(var) <= bound, where=among(var))):
        yield (fact := Fact(top <= bound))
    fact.theorem = p.use(_EXTREMA[kind].sup_least(D=among, g=value, s=member, b=bound)).theorem


@contextmanager
def capped(p: Proof, top: Term, bound: TermLike, var: Term) -> Iterator[Fact]:
    """Prove that a supremum is at least each value, with a block that bounds the value at any
    `var` of its set."""
    kind, among, value = top.args
    below = forall(var, value(var) <= top, where=among(var))
    with p.proving(forall(var, value(var) <= bound, where=among(var))):
        yield (fact := Fact(below))
    with p.proving(below) as found:
        p.use(_EXTREMA[kind].sup_upper(D=among, g=value, s=var, b=bound))
    fact.theorem = found.theorem


@lemma("signs.ones", then=signs(ONES))
def ones(p: Proof) -> None:
    """There are signs."""
    p.show(by=signs)


@lemma("signs.changed", given=[signs(sigma), binary(c)], then=signs(with_sign(sigma, n, c)))
def changed_sign(p: Proof) -> None:
    """Signs stay signs when one of them is chosen."""
    p.fix(k)
    p.show(by=p.at(signs(sigma), k))


@lemma("signs.mean-empty", then=eq(sign_mean(0, F), F(ONES)))
def sign_empty(p: Proof) -> None:
    """With no sign to draw, the mean is a value."""
    p.show(by=[mean_empty(P=_LAW, eta_X=_FAIR, S=of_sample(F(Y))), sign_mean])


_halved = lam([F, n, sigma], both_signs(F, n, sigma) / 2)


@lemma(
    "signs.mean-inner", given=natural(n), then=eq(sign_mean(n + 1, F), sign_mean(n, _halved(F, n)))
)
def sign_inner(p: Proof) -> None:
    """The last sign takes each of its values half of the time."""
    whole = of_sample(F(Y))
    inner = p.use(mean_inner(P=_LAW, eta_X=_FAIR, S=whole)).formula.args[1]
    with agreeing(p, inner, sign_mean.unfolded(n, _halved(F, n))):
        value = joint_mean.unfolded(_LAW, _FAIR, section(whole, n, X, Y)).args[-1]
        p.use(mean_of_constant(P=_LAW, U=value, c=_halved(F, n, Y)))
        p.show(by=[redrawn, joint_mean])
    p.show(by=sign_mean)


def _nonnegative(parts: list[Term]) -> Term:
    return for_all_signs(combination([part(sigma) for part in parts]) >= 0)


def _in_the_mean(size: TermLike, parts: list[Term]) -> Term:
    return combination([sign_mean(size, part) for part in parts]) >= 0


@lemma(
    "signs.mean-inequality", given=[natural(n), _nonnegative(_PARTS)], then=_in_the_mean(n, _PARTS)
)
def sign_inequality(p: Proof) -> None:
    """A linear inequality that holds for all signs holds for the means."""
    holds = lam(n, forall(_OTHERS, _in_the_mean(n, _OTHERS), where=_nonnegative(_OTHERS)))

    def renamed(fact: Fact, equations: list[Fact]) -> None:
        for equation in equations:
            flipped = p.have(eq(*equation.formula.args[::-1]), by=equation, only=True)
            fact = p.rewrite(fact, flipped)

    p.use(ones)
    with p.proving(holds(0)):
        found = p.use(p.at(_nonnegative(_OTHERS), ONES))
        renamed(found, [p.use(sign_empty(F=part)) for part in _OTHERS])
    with p.proving(forall(m, holds(m + 1), where=[natural(m), holds(m)]), fix=[m, *_OTHERS]):
        fewer = [_halved(part, m) for part in _OTHERS]
        with p.proving(_nonnegative(fewer)):
            hints: list[Hint] = [signs(sigma)]
            for value in (1, -1):
                hints.append(changed_sign(n=m, c=value))
                hints.append(p.at(_nonnegative(_OTHERS), with_sign(sigma, m, value)))
            p.show(by=hints, only=True)
        found = p.use(p.at(holds(m), *fewer))
        renamed(found, [p.use(sign_inner(n=m, F=part)) for part in _OTHERS])
    p.use(p.use(naturals.induction(A=holds))(*_PARTS))


@contextmanager
def over_signs(p: Proof, relation: Term) -> Iterator[Fact]:
    """Prove a linear ≤ or = among up to four means over the same signs, with a block that proves
    it of their functions at any signs σ."""
    means = list(dict.fromkeys(t for t in subterms(relation) if t.args[:1] == (sign_mean,)))

    def put(term: Term, values: list[Term]) -> Term:
        for found, value in zip(means, values, strict=True):
            term = replace(term, found, value)
        return term

    at_signs = put(relation, [found.args[2](sigma) for found in means])
    with p.proving(for_all_signs(at_signs)) as everywhere:
        yield (fact := Fact(relation))
    left, right = relation.args
    sides = []
    for gap in [right - left, left - right][: 2 if relation.op == "=" else 1]:
        constant = put(gap, [Q(0)] * len(means))
        weights = [put(gap, [Q(int(t == one)) for t in means]) - constant for one in means]
        parts = [found.args[2] for found in means]
        spare = len(_PARTS) - len(means)
        values = [*weights, *[as_term(0)] * spare, *parts, *parts[:1] * spare]
        named = {var.name: value for var, value in zip([*WEIGHTS, *_PARTS], values, strict=True)}
        instance = sign_inequality(n=means[0].args[1], c=constant, **named)
        premise = lam([c, *WEIGHTS, *_PARTS], _nonnegative(_PARTS))(constant, *values)
        with p.proving(premise):
            p.show(by=p.use(everywhere(sigma)), only=True)
        sides.append(p.use(instance))
    fact.theorem = p.have(relation, by=sides, only=True).theorem


@lemma(
    "signs.mean-step",
    given=[natural(n), for_all_signs(eq(both_signs(F, n, sigma), F1(sigma) + F2(sigma)))],
    then=eq(2 * sign_mean(n + 1, F), sign_mean(n, F1) + sign_mean(n, F2)),
)
def sign_step(p: Proof) -> None:
    """A mean over n + 1 signs is the average of two over n."""
    p.use(sign_inner())
    with over_signs(p, eq(2 * sign_mean(n, _halved(F, n)), sign_mean(n, F1) + sign_mean(n, F2))):
        p.show()


@lemma("signs.dot-empty", then=eq(dot(0, sigma, u), 0))
def dot_empty(p: Proof) -> None:
    """An empty inner product is 0."""
    p.show(by=[dot, sum_empty(g=lam(k, sigma(k) * u(k)))])


@lemma(
    "signs.dot-last",
    given=natural(n),
    then=eq(dot(n + 1, with_sign(sigma, n, c), u), dot(n, sigma, u) + c * u(n)),
)
def dot_last(p: Proof) -> None:
    """The last sign adds one term to an inner product."""
    terms = lam(k, with_sign(sigma, n, c, k) * u(k))
    p.use(sum_step(g=terms))
    p.use(sum_equal(K=n, g=terms, h=lam(k, sigma(k) * u(k))))
    p.show(by=dot)


@lemma(
    "signs.dot-bounded",
    given=[natural(n), signs(sigma), each(abs(u(k)) <= b, n)],
    then=dot(n, sigma, u) <= b * n,
)
def dot_bounded(p: Proof) -> None:
    """A bounded vector has a bounded inner product with signs."""
    terms = lam(k, sigma(k) * u(k))
    with p.proving(each(terms(k) <= 0 * u(k) + 0 * u(k) + b, n)):
        p.show(by=[p.at(signs(sigma), k), p.use(p.at(each(abs(u(k)) <= b, n), k))], only=True)
    p.show(by=[p.use(sum_below(K=n, z=terms, g=u, h=u, a=0, b=0, c=b)), dot], only=True)


def in_box(among: Term, bound: Term) -> Term:
    """No entry of a member is greater in size than the bound."""
    return forall(u, each(abs(u(k)) <= bound, n), where=among(u))


_below_best = forall(u, dot(n, sigma, u) <= correlation(A, sigma), where=A(u))


@lemma("signs.below-best", given=[natural(n), signs(sigma), in_box(A, b)], then=_below_best)
def below_best(p: Proof) -> None:
    """In a bounded set, no member agrees with the signs better than the supremum says."""
    with capped(p, correlation(A, sigma), b * n, u):
        p.use(p.at(in_box(A, b), u))
        p.use(dot_bounded())


majorant = for_all_signs(forall(u, s * dot(n, sigma, u) <= a * F(sigma) + c, where=A(u)))


@lemma(
    "signs.majorant",
    given=[natural(n), A(u0), s > 0, majorant],
    then=s * rademacher(n, A) <= a * sign_mean(n, F) + c,
)
def rademacher_below(p: Proof) -> None:
    """What bounds the inner product of every member bounds the Rademacher average in the mean."""
    with over_signs(p, s * sign_mean(n, correlation(A)) <= a * sign_mean(n, F) + c) as found:
        top = a * F(sigma) + c
        level = p.obtain(t, eq(s * t, top), witness=[top / s])
        here = p.use(p.at(majorant, sigma))
        with bounding(p, correlation(A, sigma), t, u, u0) as least:
            p.show(by=[p.use(here(u)), level, s > 0, p.times(p.goal, s)], only=True)
        p.show(by=[least, level, s > 0, p.times(least, s)], only=True)
    p.rewrite(found, p.have(eq(sign_mean(n, correlation(A)), rademacher(n, A)), by=rademacher))
