"""Losses that are proper: `binary`, `separable` in the softmax, and `pairwise`.

Each risk is a sum of terms w·g(s) + h(s) that are least at the truth alone, as in Gibbs'
inequality. `slopes` reduces that to the derivatives of g and h.
"""

from theorems.analysis.derivatives import derivative_linear
from theorems.analysis.notions import A, has_derivative, natural
from theorems.analysis.sums import K, each, small_sums, sum_linear, sum_nonnegative, sum_term, total
from theorems.calculus.mean_value import mean_value
from theorems.multiclass.definitions import C, Psi, f, inner, q, simplex
from theorems.multiclass.families.notions import partition, softmax
from theorems.proper.links import gives, log_odds, log_scores, sigmoid_scores, softmax_inside
from theorems.proper.links import softmax_of_logarithms, two_labels
from theorems.proper.notions import best_scores, elicits, full_support, link, proper_loss
from theorems.proper.notions import sigmoid_link, w
from theorems.symbols import a, b, c, g, h, j, k, r, s, t
from verify.logic import if_else, TRUE, Proof, Term, between, claim, eq, exists, exp, forall
from verify.logic import functions, implies, lam, lemma, log, ne, strictly_between

slope, R = functions("slope R")
(f0,) = functions("f0")
reals, _inside = lam(s, TRUE), lam(s, strictly_between(0, s, 1))

_interval = forall([a, b, s], A(s), where=[A(a), A(b), between(a, s, b)])
_rising = forall([a, b], w(a) < w(b), where=[A(a), A(b), a < b])
_balanced = forall(
    s,
    has_derivative(g, s, slope(s)) & has_derivative(h, s, -w(s) * slope(s)) & (slope(s) < 0),
    where=A(s),
)


@claim("proper.slopes", given=[_interval, _rising, _balanced], then=elicits(A, w, g, h))
def slopes(p: Proof) -> None:
    """On an interval where w rises, g′ < 0 and h′ = −w·g′, the one minimiser of w(t)·g + h is t."""
    p.fix(s, t)
    # The derivative is (w(t) − w)·g′, which changes sign at t alone.
    mean, rate = lam(r, w(t) * g(r) + h(r)), lam(r, (w(t) - w(r)) * slope(r))
    for low, high in ((s, t), (t, s)):
        with p.case(low < high):
            with p.proving(
                forall(c, has_derivative(mean, c, rate(c)), where=between(low, c, high))
            ):
                p.use(p.at(_interval, low, high, c))
                p.use(p.at(_balanced, c))
                own = {"r": slope(c), "m": -w(c) * slope(c), "d": rate(c)}
                p.use(derivative_linear(F=mean, t=c, a=w(t), b=1, **own))
            chord = p.obtain(c, mean_value(g=mean, h=rate, a=low, b=high))
            p.use(p.at(_interval, low, high, c))
            falls = p.have(slope(c) < 0, by=p.at(_balanced, c))
            order = p.use(p.at(_rising, *((c, t) if high == t else (t, c))))
            signs = [p.times(w(t) - w(c), slope(c)), p.times(rate(c), high - low)]
            p.show(by=[chord, falls, order, low < high, *signs], only=True)


def risk(scores: Term, size: Term | int = K) -> Term:
    return inner(size, q, Psi(scores))


def least_at(best: Term, chosen: Term, size: Term | int = K) -> Term:
    gain = risk(f, size) - risk(best, size)
    return forall(f, (gain >= 0) & implies(gain <= 0, gives(chosen, size=size)))


_each_has_best = forall(q, exists(f0, C(f0), least_at(f0, link)), where=full_support(K, q))


@lemma("proper.divergence", given=_each_has_best, then=proper_loss(K, C, Psi, link))
def divergence(p: Proof) -> None:
    """A loss is proper if some scores are always least, and only scores that give q match them."""
    p.fix(q)
    p.obtain(f0, p.at(_each_has_best, q))
    p.have(best_scores(K, C, Psi, q, f0), by=best_scores)
    p.have(exists(f, best_scores(K, C, Psi, q, f)), witness=[f0])
    with p.proving(forall(f, gives(link), where=best_scores(K, C, Psi, q, f))):
        p.have(risk(f) <= risk(f0), by=best_scores)
        p.show(by=p.at(least_at(f0, link), f))


_two_sided = forall(f, eq(Psi(f, 1), g(f(0))) & eq(Psi(f, 0), h(f(0))))
_all_scores = lam(f, TRUE)


@claim(
    "proper.binary",
    given=[_two_sided, elicits(reals, exp, g, h)],
    then=proper_loss(2, _all_scores, Psi, sigmoid_link),
)
def binary(p: Proof) -> None:
    """Losses g for label 1 and h for label 0 are proper if, at the odds eᵗ, the best score is t."""
    best = lam(j, log_odds)
    wanted = exists(f0, TRUE, least_at(f0, sigmoid_link, 2))
    with p.proving(forall(q, wanted, where=full_support(2, q))):
        known = p.use(two_labels())
        with p.proving(least_at(best, sigmoid_link, 2)):
            scores = p.use(sigmoid_scores())
            odds = p.have(eq(exp(log_odds) * q(0), q(1)), by=scores)
            scaled = []
            for own in (f, best):
                terms = lam(k, q(k) * Psi(own, k))
                plain = q(0) * (exp(log_odds) * g(own(0)) + h(own(0)))
                by = [small_sums(g=terms), p.at(_two_sided, own), odds]
                scaled.append(p.have(eq(risk(own, 2), plain), by=[inner, *by], only=True))
            gap = p.let(r, exp(log_odds) * (g(f(0)) - g(log_odds)) + h(f(0)) - h(log_odds))
            gain = p.have(eq(risk(f, 2) - risk(best, 2), q(0) * r), by=[*scaled, gap], only=True)
            own_best = p.at(elicits(reals, exp, g, h), f(0), log_odds)
            apart = p.have(implies(ne(f(0), log_odds), r > 0), by=[own_best, gap], only=True)
            same = p.have(implies(eq(f(0), log_odds), eq(r, 0)), by=gap, only=True)
            p.show(by=[gain, apart, same, scores, known, p.times(q(0), r)], only=True)
        p.show(witness=[best])
    p.use(divergence(K=2, C=_all_scores, link=sigmoid_link))


def _log_partition(scores: Term) -> Term:
    return lam(f, log(partition))(scores)


_common = total(K, lam(j, h(softmax(K, f, j)))) + R(log(partition))
_separable = forall(f, each(eq(Psi(f, k), g(softmax(K, f, k)) + _common)))
_reaches = forall(q, exists(c, C(log_scores(c)), forall(t, R(c) <= R(t))), where=full_support(K, q))


def _part(scores: Term) -> Term:
    return lam(k, q(k) * g(softmax(K, scores, k)) + h(softmax(K, scores, k)))


@lemma(
    "proper.separable-risk",
    given=[_separable, simplex(K, q)],
    then=eq(risk(f), total(K, _part(f)) + R(log(partition))),
)
def separable_risk(p: Proof) -> None:
    """The risk of a separable loss has one term for each label."""
    whole = p.have(natural(K) & eq(total(K, q), 1), by=simplex)
    own, rest = lam(k, q(k) * g(softmax(K, f, k))), lam(j, h(softmax(K, f, j)))
    with p.proving(each(eq(q(k) * Psi(f, k), own(k) + _common * q(k)))):
        p.show(by=p.use(p.at(_separable, f, k)), only=True)
    mean = p.use(sum_linear(z=lam(k, q(k) * Psi(f, k)), g=own, h=q, a=1, b=_common, c=0))
    parts = p.use(sum_linear(z=_part(f), g=own, h=rest, a=1, b=1, c=0))
    p.show(by=[inner, mean, parts, whole], only=True)


@claim(
    "proper.separable",
    given=[K >= 2, _separable, elicits(_inside, lam(s, s), g, h), _reaches],
    then=proper_loss(K, C, Psi, softmax(K)),
)
def separable(p: Proof) -> None:
    """With s the softmax, g(s(y)) + Σ h(s(j)) + R(log Σ exp f) is proper if t·g + h is least at t
    alone, and R has a minimiser. Cross-entropy, the Brier score and the z-loss are such."""
    wanted = exists(f0, C(f0), least_at(f0, softmax(K)))
    with p.proving(forall(q, wanted, where=full_support(K, q))):
        p.have(simplex(K, q) & natural(K), by=[full_support, simplex])
        p.obtain(c, p.at(_reaches, q))
        best = log_scores(c)
        p.use(softmax_of_logarithms())
        with p.proving(least_at(best, softmax(K))):
            gap = lam(k, _part(f)(k) - _part(best)(k))
            signs = (gap(k) >= 0) & implies(gap(k) <= 0, eq(softmax(K, f, k), q(k)))
            with p.proving(each(signs)) as termwise:
                facts = [p.use(softmax_inside(f=own, a=k)) for own in (f, best)]
                facts.append(p.have(eq(softmax(K, best, k), q(k))))
                own_best = p.at(elicits(_inside, lam(s, s), g, h), softmax(K, f, k), q(k))
                facts.append(p.rewrite(_part(best)(k), facts[-1]))
                p.show(by=[*facts, own_best], only=True)
            facts = [p.use(separable_risk(f=own)) for own in (f, best)]
            facts.append(p.use(sum_linear(z=gap, g=_part(f), h=_part(best), a=1, b=-1, c=0)))
            facts.append(p.have(R(_log_partition(best)) <= R(log(partition))))
            above = p.have(risk(f) - risk(best) >= total(K, gap), by=facts, only=True)
            positive = p.have(each(gap(k) >= 0), by=termwise, only=True)
            p.use(sum_nonnegative(g=gap))
            with p.proving(implies(risk(f) - risk(best) <= 0, gives(softmax(K))), fix=[k]):
                p.show(by=[p.use(sum_term(g=gap, a=k), by=positive), termwise(k), above])
        p.show(witness=[best])
    p.use(divergence(link=softmax(K)))


_brier = {"g": lam(s, -2 * s), "h": lam(s, s**2)}
_brier_loss = -2 * softmax(2, f, k) + total(2, lam(j, softmax(2, f, j) ** 2))
separable.examples.append(
    {"K": 2, "C": _all_scores, "Psi": lam([f, k], _brier_loss), "R": lam(s, 0), **_brier}
)
_sides = {"g": lam(s, exp(-s)), "h": lam(s, s)}
binary.examples.append({"Psi": lam([f, k], if_else(eq(k, 0), f(0), exp(-f(0)))), **_sides})
