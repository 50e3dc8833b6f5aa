"""One-versus-all risks are sums over the labels, so two scores can be improved on their own."""

from theorems.analysis.convexity import three_points
from theorems.analysis.notions import A, convex, natural, unit
from theorems.analysis.sums import K, each, label, sum_change_one, sum_change_two, sum_linear
from theorems.analysis.sums import sum_nonnegative, sum_pair, total
from theorems.multiclass.definitions import C, M, f, inner, q, simplex, surrogate, y
from theorems.multiclass.families.notions import difference, optimum, replaced, rounded, separable
from theorems.multiclass.families.notions import share, steep, u
from theorems.multiclass.geometry.simplex import simplex_entry, simplex_size
from theorems.multiclass.surrogates.loss_sets import scores_lower
from theorems.multiclass.surrogates.methods import without
from theorems.symbols import a, b, c, d, delta, epsilon, g, h, k, m, r, s, t, w
from verify.logic import Proof, Term, between, eq, exists, forall, lam, lemma, minimum, ne
from verify.logic import variables

OVA = separable(K, u, h)
risk = inner(K, q, OVA(f))
cost = share(u, h)
alpha, beta, gain = variables("alpha beta gamma")
_others = lam(k, h(f(k)))
_signs = each((u(f(k)) >= 0) & (h(f(k)) >= 0))


def _costs(scores: Term) -> Term:
    return lam(k, cost(q(k), scores(k)))


@lemma(
    "multiclass.separable-apart",
    given=[natural(K), label(K, y)],
    then=eq(OVA(f, y), difference(f(y)) + total(K, _others)),
)
def separable_apart(p: Proof) -> None:
    """The losses of the labels differ only by u − h at their own scores."""
    p.use(sum_change_one(g=_others, h=without(_others, y), a=y))
    p.show(by=separable)


@lemma(
    "multiclass.separable-nonnegative",
    given=[natural(K), forall(f, _signs, where=C(f))],
    then=surrogate(K, C, OVA),
)
def separable_nonnegative(p: Proof) -> None:
    """Nonnegative parts make a nonnegative loss."""
    signs = p.have(forall(f, _signs, where=C(f)))
    p.fix(f, y)
    p.use(signs(f))
    p.use(sum_nonnegative(g=without(_others, y)))
    p.show(by=separable)


@lemma("multiclass.separable-risk", given=simplex(K, q), then=eq(risk, total(K, _costs(f))))
def separable_risk(p: Proof) -> None:
    """Each score adds its own term to the conditional risk."""
    mass = p.have(eq(total(K, q), 1), by=simplex)
    p.use(simplex_size())
    p.let(c, total(K, _others))
    weighted, own = lam(k, q(k) * OVA(f, k)), lam(k, q(k) * difference(f(k)))
    with p.proving(each(eq(weighted(k), own(k) + c * q(k)))):
        apart = p.have(eq(OVA(f, k), difference(f(k)) + c), by=separable_apart(y=k))
        p.show(by=p.times(q(k), apart))
    p.use(sum_linear(z=weighted, g=own, h=q, a=1, b=c, c=0))
    p.use(sum_linear(z=_costs(f), g=own, h=_others, a=1, b=1, c=0))
    p.show(by=[inner, p.times(mass, c)])


_pair = [simplex(K, q), label(K, a), label(K, b), ne(a, b)]
present = cost(q(a), f(a)) + cost(q(b), f(b))


@lemma(
    "multiclass.separable-move",
    given=[*_pair, surrogate(K, C, OVA), C(replaced(f, a, s, b, t))],
    then=optimum(C, OVA) <= risk - present + cost(q(a), s) + cost(q(b), t),
)
def separable_move(p: Proof) -> None:
    """What other values for two scores would save is part of the excess risk."""
    moved = replaced(f, a, s, b, t)
    p.use(simplex_size())
    p.use(scores_lower(Psi=OVA, f=moved))
    p.use(separable_risk())
    p.use(separable_risk(f=moved))
    with p.proving(each(eq(k, a) | eq(k, b) | eq(_costs(moved)(k), _costs(f)(k)))):
        p.show(by=[p.times(q(k), eq(part(moved(k)), part(f(k)))) for part in (u, h)])
    p.use(sum_change_two(g=_costs(moved), h=_costs(f)))
    p.show(
        by=[
            p.times(q(at), eq(part(moved(at)), part(value)))
            for part in (u, h)
            for at, value in ((a, s), (b, t))
        ]
    )


@lemma("multiclass.score-risk-sign", given=[unit(w), u(t) >= 0, h(t) >= 0], then=cost(w, t) >= 0)
def cost_sign(p: Proof) -> None:
    """The term of one score is nonnegative."""
    p.show(by=[p.times(w, u(t)), p.times(1 - w, h(t))])


@lemma("multiclass.separable-pair", given=[*_pair, _signs], then=present <= risk)
def separable_pair(p: Proof) -> None:
    """The terms of two scores are at most the whole risk."""
    with p.proving(each(_costs(f)(k) >= 0)):
        p.use(simplex_entry(a=k))
        p.use(cost_sign(w=q(k), t=f(k)))
    p.use(sum_pair(g=_costs(f)), by=simplex_size())
    p.use(separable_risk())


parts_break_ties = [rounded(u, A), rounded(h, A), steep(difference, A)]
_tied, _parted = cost(alpha, w) + cost(beta, w), cost(alpha, w + t) + cost(beta, w - t)


@lemma(
    "multiclass.tie-step",
    given=[*parts_break_ties, beta >= 0, beta < alpha, alpha <= 1, M > 0, m > 0],
    then=exists(
        [t, gain],
        (t > 0) & (t <= m),
        gain > 0,
        forall(w, _parted <= _tied - gain, where=[A(w), cost(beta, w) <= M]),
    ),
)
def tie_step(p: Proof) -> None:
    """Two equal scores are improved by a small step towards the likelier label."""
    first, second, slack = variables("delta1 delta2 slack")
    falls = p.obtain([c, delta], p.have(steep(difference, A)))
    p.let(d, alpha - beta)
    p.have(d * c > 0, by=p.times(d, c))
    p.idea("Take a step so short that both parts bend by less than u − h falls.")
    small = p.obtain(
        epsilon, (epsilon > 0) & eq(2 * epsilon * (1 + M), d * c), witness=[d * c / (2 + 2 * M)]
    )
    bounds = [
        p.obtain(reach, p.at(rounded(part, A), epsilon))
        for part, reach in ((u, first), (h, second))
    ]
    p.let(t, minimum(minimum(m, delta), minimum(first, second)))
    p.let(slack, epsilon * t)
    p.have((slack > 0) & (d * c * t > 0), by=[p.times(epsilon, t), p.times(d * c, t)])
    scaled = p.have(
        eq(2 * slack * (1 + M), d * c * t), by=[small, eq(slack, epsilon * t)], only=True
    )
    p.take(t, d * c * t / 2)
    with p.proving(forall(w, _parted <= _tied - d * c * t / 2, where=[A(w), cost(beta, w) <= M])):
        bends = []
        for part, bound in zip((u, h), bounds, strict=True):
            spread = part(w + t) + part(w - t) - 2 * part(w)
            p.have(spread <= epsilon * t * (1 + part(w)), by=bound(w, t, t))
            named = p.times(eq(slack, epsilon * t), 1 + part(w))
            bends.append(p.have(spread <= slack * (1 + part(w)), by=named))
        p.idea(
            "The step up and the step down nearly cancel. What is left is the fall of u − h,"
            " times α − β."
        )
        drop = p.have(difference(w + t) <= difference(w) - c * t, by=falls(w, t))
        size = p.have(beta * u(w) + (1 - beta) * h(w) <= M)
        bend = p.have(
            cost(beta, w + t) + cost(beta, w - t) <= 2 * cost(beta, w) + slack * (1 + M),
            by=[p.times(beta, bends[0]), p.times(1 - beta, bends[1]), p.times(slack, size)],
        )
        rate = p.times(eq(d, alpha - beta), c * t)
        lead = p.have(
            (alpha - beta) * (difference(w + t) - difference(w)) <= -d * c * t,
            by=[p.times(alpha - beta, drop), rate],
        )
        p.show(by=[bend, lead, scaled], only=True)


@lemma(
    "multiclass.increments",
    given=[convex(g), s <= w, t > 0],
    then=g(s + t) - g(s) <= g(w + t) - g(w),
)
def increments(p: Proof) -> None:
    """A convex function gains more over a step that starts further right."""
    ends = [p.use(three_points(a=s, t=between_them, b=w + t)) for between_them in (s + t, w)]
    p.show(by=[*ends, p.times(w + t - s, g(s + t) - g(s) <= g(w + t) - g(w))])


@lemma(
    "multiclass.score-risk-increments",
    given=[convex(u), convex(h), unit(alpha), s <= w, t > 0],
    then=cost(alpha, s + t) - cost(alpha, s) <= cost(alpha, w + t) - cost(alpha, w),
)
def cost_increments(p: Proof) -> None:
    """So does the term of one score, if both parts are convex."""
    own, other = p.use(increments(g=u)), p.use(increments(g=h))
    p.show(by=[p.times(alpha, own), p.times(1 - alpha, other)])


@lemma(
    "multiclass.score-risk-between",
    given=[between(m, w, r), *(cost(end, t) + c <= cost(end, s) for end in (m, r))],
    then=cost(w, t) + c <= cost(w, s),
)
def cost_between(p: Proof) -> None:
    """What a change of score saves at two probabilities, it saves between them."""
    p.show(by=[p.times(w - end, difference(t) - difference(s)) for end in (m, r)])
