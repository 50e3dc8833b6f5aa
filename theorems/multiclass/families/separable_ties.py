"""One-versus-all losses that no prediction rule calibrates.

Two labels of probabilities α > β share a best score, and the other labels have probability ρ each.
A best score that is only approached is given as a path, which comes within Mt of the least risk
as t falls to 0.
"""

from theorems.analysis import naturals
from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import inf, natural
from theorems.analysis.sums import K, each, induction_up_to, label, small_naturals, small_sums
from theorems.analysis.sums import sum_above, sum_constant, sum_linear, sum_step, total
from theorems.multiclass.definitions import C, M, f, inner, q, simplex, surrogate, unconstrained, y
from theorems.multiclass.families.differentiable import signs
from theorems.multiclass.families.mixture import cross_entropy_regular
from theorems.multiclass.families.wrong_order import confined
from theorems.multiclass.families.intervals import sigma, span
from theorems.multiclass.families.notions import SOURCE, cross_entropy, everywhere, partition
from theorems.multiclass.families.notions import separable, share, u
from theorems.multiclass.families.over_labels import classes
from theorems.multiclass.families.reduction import fails, first_likeliest, nearly_best, ties_at_best
from theorems.multiclass.families.separable import OVA, alpha, beta, cost, cost_sign, risk
from theorems.multiclass.families.separable import separable_apart, separable_nonnegative
from theorems.multiclass.families.separable import separable_risk
from theorems.multiclass.geometry.simplex import inner_shift
from theorems.multiclass.surrogates.optima import vector
from theorems.symbols import a, b, c, d, epsilon, g, h, k, m, n, r, s, t, w
from verify.logic import Proof, Q, Term, all_of, claim, eq, exists, exp, forall, functions, implies
from verify.logic import lam, lemma, log, ne, variables

rho, price, kappa = variables("rho mu kappa")
tied, others = functions("W R")  # the paths of the two tied scores, and of the rest
weights = vector(alpha, beta, rest=rho)
odds = [beta >= 0, beta < alpha, rho >= 0, rho < alpha, eq(alpha + beta + (K - 2) * rho, 1)]
_first = [natural(K), natural(n), n <= K]


@lemma(
    "multiclass.rest-above",
    given=[*_first, each(implies(k >= n, g(k) >= c))],
    then=total(K, g) >= total(n, g) + (K - n) * c,
)
def rest_above(p: Proof) -> None:
    """A lower bound on the last terms of a sum."""
    holds = lam(t, implies(t >= n, total(t, g) >= total(n, g) + (t - n) * c))
    with p.proving(each(implies(holds(k), holds(k + 1)))):
        p.show(by=[sum_step(n=k), naturals.discrete(m=k), p.times(k + 1 - n, c)])
    p.use(induction_up_to(A=holds), by=[naturals.nonnegative(), p.times(n, c)])


@lemma(
    "multiclass.rest-equal",
    given=[*_first, each(implies(k >= n, eq(g(k), c)))],
    then=eq(total(K, g), total(n, g) + (K - n) * c),
)
def rest_equal(p: Proof) -> None:
    """A sum whose last terms are all the same."""
    negated = lam(k, -g(k))
    p.use(rest_above())
    p.use(rest_above(g=negated, c=-c))
    for size in (K, n):
        p.use(sum_linear(K=size, z=negated, h=g, a=-1, b=0, c=0))


@lemma(
    "multiclass.two-and-rest",
    given=[*classes, each(implies(k >= 2, eq(g(k), c)))],
    then=eq(total(K, g), g(0) + g(1) + (K - 2) * c),
)
def two_and_rest(p: Proof) -> None:
    """A sum whose terms are the same from the third on."""
    p.use(rest_equal(n=2), by=small_naturals)
    p.show(by=small_sums())


@lemma(
    "multiclass.two-weights",
    given=[*classes, *odds],
    then=simplex(K, weights) & lam(q, first_likeliest)(weights),
)
def two_weights(p: Proof) -> None:
    """Under (α, β, ρ, ρ, …), the first label alone is likeliest."""
    p.use(two_and_rest(g=weights, c=rho))
    p.have(simplex(K, weights), by=simplex)


def _floors(loss: Term, *levels: tuple[Term, Term], within: Term = span) -> list[Term]:
    return [forall(w, loss(p, w) >= least + price * w, where=within(w)) for p, least in levels]


_levels = (alpha, a), (beta, b), (rho, d)
_cases = eq(k, 0), eq(k, 1), ne(k, 0) & ne(k, 1)
_risk = lam(q, risk)(weights)
_level_risk = cost(alpha, w) + cost(beta, w) + (K - 2) * cost(rho, r)


@lemma(
    "multiclass.separable-floor",
    given=[*classes, *odds, *_floors(cost, *_levels), each(span(f(k)))],
    then=_risk >= a + b + (K - 2) * d + price * total(K, f),
)
def separable_floor(p: Proof) -> None:
    """A line below the term of each label gives a line below the risk."""
    floors = list(map(p.have, _floors(cost, *_levels)))
    p.use(two_weights())
    p.use(separable_risk(q=weights))
    terms, least = lam(k, cost(weights(k), f(k))), vector(a, b, rest=d)
    with p.proving(each(terms(k) >= 1 * least(k) + price * f(k) + 0)):
        for (at, _), floor, case in zip(_levels, floors, _cases, strict=True):
            with p.case(case):
                alike = [p.times(eq(weights(k), at), part(f(k))) for part in (u, h)]
                p.show(by=[floor(f(k)), *alike])
    p.use(sum_above(z=terms, g=least, h=f, a=1, b=price, c=0))
    p.use(two_and_rest(g=least, c=d))


_tie = vector(w, w, rest=r)


@lemma(
    "multiclass.separable-tie",
    given=[*classes, *odds],
    then=all_of(
        eq(inner(K, weights, OVA(_tie)), _level_risk),
        eq(OVA(_tie, 0), OVA(_tie, 1)),
        eq(total(K, _tie), 2 * w + (K - 2) * r),
    ),
)
def separable_tie(p: Proof) -> None:
    """The risk of the scores (w, w, r, r, …)."""
    p.use(two_weights())
    p.use(separable_risk(q=weights, f=_tie))
    terms = lam(k, cost(weights(k), _tie(k)))
    with p.proving(each(implies(k >= 2, eq(terms(k), cost(rho, r))))):
        p.show(by=[eq(weights(k), rho), eq(u(_tie(k)), u(r)), eq(h(_tie(k)), h(r))], only=True)
    for at, level in enumerate((alpha, beta)):
        same = [eq(part(_tie(at)), part(w)) for part in (u, h)]
        p.have(eq(terms(at), cost(level, w)), by=same, only=True)
        p.use(separable_apart(f=_tie, y=at), by=small_naturals)
    p.use(two_and_rest(g=terms, c=cost(rho, r)))
    p.use(two_and_rest(g=_tie, c=r))


def _along(formula: Term) -> Term:
    return forall(t, lam([w, r], formula)(tied(t), others(t)), where=[t > 0, t <= 1])


def _near_best(scores: Term, losses: Term) -> Term:
    near = forall(epsilon, exists(f, nearly_best(scores, losses, epsilon)), where=epsilon > 0)
    return lam(q, near)(weights)


def _unbeaten(scores: Term, losses: Term, at: Term) -> Term:
    return lam(q, nearly_best(scores, losses, epsilon, at).args[-1])(weights)


@lemma("multiclass.short-step", given=epsilon > 0, then=exists(t, t > 0, t <= 1, M * t <= epsilon))
def short_step(p: Proof) -> None:
    """A multiple of t can be made small."""
    p.show(witness=[epsilon / (abs(M) + epsilon)])


_fits = all_of(span(w), span(r), eq(2 * w + (K - 2) * r, sigma))
_path = _along(_fits & (_level_risk <= a + b + (K - 2) * d + price * sigma + M * t))


@claim(
    "multiclass.fixed-sum-tie",
    given=[*classes, confined(K, C, span, sigma), *odds, signs(), *_floors(cost, *_levels), _path],
    then=fails(C, OVA, weights),
    source=SOURCE,
)
def fixed_sum_tie(p: Proof) -> None:
    """For scores with a fixed sum, (w, w, r, r, …) is best if one slope μ supports the term of
    every label there. That ties the likeliest label with another.
    """
    path, nonnegative = p.have(_path), p.have(signs())
    with p.proving(forall(f, each((u(f(k)) >= 0) & (h(f(k)) >= 0)), where=C(f)), fix=[f, k]):
        p.have(span(f(k)), by=p.at(confined(K, C, span, sigma), f))
        p.use(nonnegative(f(k)))
    p.use(separable_nonnegative())
    p.use(two_weights())
    with p.proving(_near_best(C, OVA)):
        p.obtain(t, short_step())
        p.use(path(t))
        scores = lam([w, r], _tie)(tied(t), others(t))
        p.use(separable_tie(w=tied(t), r=others(t)))
        p.have(each(span(scores(k))))
        p.have(C(scores), by=p.at(confined(K, C, span, sigma), scores))
        with p.proving(_unbeaten(C, OVA, scores)):
            p.have(
                each(span(g(k))) & eq(total(K, g), sigma), by=p.at(confined(K, C, span, sigma), g)
            )
            p.use(separable_floor(f=g))
            p.show(by=p.times(price, eq(total(K, g), sigma)))
        p.show(witness=[scores])
    p.show(by=ties_at_best)


_free_floors = [forall(w, cost(at, w) >= least) for at, least in _levels[:2]]
_free_path = _along(cost(alpha, w) + cost(beta, w) <= a + b + M * t)


@claim(
    "multiclass.one-versus-all-tie",
    given=[*classes, *odds, signs(everywhere), *_free_floors, _free_path],
    then=fails(unconstrained, OVA, weights),
    source=SOURCE,
)
def one_versus_all_tie(p: Proof) -> None:
    """With free scores it is enough that one score is best both for α and for β."""
    path = p.have(_free_path)
    p.use(separable_nonnegative(C=unconstrained))
    p.use(two_weights())
    p.have(alpha <= 1, by=p.times(K - 2, rho))
    with p.proving(forall(w, cost(rho, w) >= 0)):
        p.use(cost_sign(w=rho, t=w))
    p.let(d, inf(everywhere, cost(rho)))
    with p.proving(forall(w, cost(rho, w) >= d)):
        p.use(over_reals.inf_lower(D=everywhere, g=cost(rho), s=w, b=0))
    with p.proving(_near_best(unconstrained, OVA)):
        p.obtain(t, short_step(M=M + K - 2))
        close = p.obtain(r, over_reals.inf_approach(D=everywhere, g=cost(rho), s=0, b=d + t))
        p.use(path(t))
        scores = lam(w, _tie)(tied(t))
        p.use(separable_tie(w=tied(t)))
        with p.proving(_unbeaten(unconstrained, OVA, scores)):
            p.use(separable_floor(f=g, I=everywhere, mu=0))
            p.show(by=p.times(K - 2, close.formula.args[-1]))
        p.show(witness=[scores])
    p.show(by=ties_at_best)


_CE = cross_entropy(K)


@lemma(
    "multiclass.cross-entropy-tangent",
    given=[*classes, eq(kappa * K, 1)],
    then=_CE(f, y) >= log(K) + kappa * total(K, f) - f(y),
)
def cross_entropy_tangent(p: Proof) -> None:
    """Cross-entropy lies above its tangent at equal scores."""
    p.let(m, kappa * total(K, f))
    mean = p.have(eq(K * m, total(K, f)), by=p.times(eq(kappa * K, 1), total(K, f)))
    with p.proving(each(exp(f(k)) >= exp(m) * f(k) + 0 * f(k) + exp(m) * (1 - m))):
        p.inequality(exp(f(k)) >= exp(m) * (1 + f(k) - m))
    p.use(sum_above(z=lam(k, exp(f(k))), g=f, h=f, a=exp(m), b=0, c=exp(m) * (1 - m)))
    p.have(partition >= K * exp(m), by=p.times(exp(m), mean))
    p.inequality(log(partition) >= log(K) + m, where=[K >= 2, partition >= K * exp(m)])
    p.show(by=cross_entropy)


_penalised = lam([f, y], c * _CE(f, y) + OVA(f, y))
_own = lam(t, u(t) + c * (log(K) + kappa * t - t))
_other = lam(t, h(t) + c * kappa * t)
_tilted = [
    forall(s, cost(at, s) + c * (kappa - at) * (s - w) >= cost(at, w)) for at in (alpha, beta, rho)
]


@claim(
    "multiclass.penalised-tie",
    given=[*classes, *odds, c >= 0, eq(kappa * K, 1), signs(everywhere), *_tilted],
    then=fails(unconstrained, _penalised, weights),
    source=SOURCE,
)
def penalised_tie(p: Proof) -> None:
    """Cross-entropy plus a one-versus-all term is best at equal scores w, if a kink of that term
    outweighs the slope of the cross-entropy, as with a penalty on the sum of |f|.
    """
    tilted = list(map(p.have, _tilted))
    p.use(separable_nonnegative(C=unconstrained))
    p.use(cross_entropy_regular(C=unconstrained))
    with p.proving(surrogate(K, unconstrained, _penalised), fix=[f, y]):
        p.show(by=[surrogate, p.times(c, _CE(f, y))])
    p.use(two_weights())
    p.idea(
        "Replace the cross-entropy by its tangent at equal scores. That leaves a one-versus-all"
        " loss."
    )
    below, lowered = separable(K, _own, _other), share(_own, _other)
    parts = {"u": _own, "h": _other}
    tangent = log(K) + kappa * total(K, f) - f(y)
    with p.proving(
        forall([f, y], eq(below(f, y), c * tangent + OVA(f, y)), where=label(K, y))
    ) as split:
        p.use(separable_apart(**parts))
        p.use(separable_apart())
        p.use(sum_linear(z=lam(k, _other(f(k))), g=lam(k, h(f(k))), h=f, a=1, b=c * kappa, c=0))
    for (at, _), fact in zip(_levels, tilted, strict=True):
        with p.proving(forall(s, lowered(at, s) >= lowered(at, w) + 0 * s)):
            p.show(by=fact(s), only=True)
    p.idea("Each of its terms is least at w, where it agrees with the loss.")
    level = lam(r, _tie)(w)
    p.use(separable_tie(**parts, r=w))
    p.use(sum_constant(g=lam(k, exp(level(k))), c=exp(w)))
    p.inequality(eq(log(exp(w) * K), log(K) + w), where=K >= 2)
    mean = p.have(eq(total(K, level), K * w))
    p.have(eq(kappa * total(K, level), w), by=[p.times(kappa, mean), p.times(eq(kappa * K, 1), w)])
    with p.proving(each(eq(_penalised(level, k), below(level, k))), fix=[y]):
        touches = p.have(eq(_CE(level, y), lam(f, tangent)(level)), by=cross_entropy)
        p.show(by=[split(level, y), p.times(c, touches)])
    p.use(inner_shift(q=weights, z=_penalised(level), v=below(level), c=0))
    p.idea("Elsewhere it lies below the loss, so no scores do better.")
    with p.proving(_near_best(unconstrained, _penalised)):
        with p.proving(_unbeaten(unconstrained, _penalised, level)):
            with p.proving(each(below(g, k) <= _penalised(g, k) + 0), fix=[y]):
                p.show(by=[split(g, y), p.times(c, p.use(cross_entropy_tangent(f=g)))])
            p.use(inner_shift(q=weights, z=below(g), v=_penalised(g), c=0))
            least = {name: lowered(at, w) for name, (at, _) in zip("abd", _levels, strict=True)}
            p.use(separable_floor(**parts, **least, f=g, I=everywhere, mu=0))
        p.show(witness=[level], by=small_naturals)
    p.show(by=ties_at_best)


_size = lam(t, abs(t))
penalised_tie.examples.append(
    {
        "K": 2,
        "u": _size,
        "h": _size,
        "c": 1,
        "kappa": Q(1, 2),
        "w": 0,
        "alpha": 1,
        "beta": 0,
        "rho": 0,
    }
)
