"""From a loss to a simpler one with the same answer.

`multiclass.reduced-calibrated` and `multiclass.reduced-tie` carry the answer back. A loss is
reduced by an identity, by the softmax, or by centring its scores.
"""

from theorems.analysis import naturals
from theorems.analysis.notions import natural
from theorems.analysis.subsequences import null_sequence
from theorems.analysis.sums import K, argmax, each, label, small_naturals, sum_linear, swapped
from theorems.analysis.sums import total, z
from theorems.multiclass.definitions import C, Psi, agree, argmax_calibrated, calibrated_by
from theorems.multiclass.definitions import calibrated_set, equivariant, f, hull, inner, loss_set
from theorems.multiclass.definitions import loss_vectors, pred, q, simplex, sum_to_zero, surrogate
from theorems.multiclass.definitions import unconstrained, v, y
from theorems.multiclass.families.notions import SOURCE, D, Phi, optimum, softmax
from theorems.multiclass.families.over_labels import classes
from theorems.multiclass.families.softmax import open_simplex, partition_exceeds
from theorems.multiclass.families.softmax import softmax_probabilities
from theorems.multiclass.geometry.exchange import swap_difference, swap_optimum, swap_simplex
from theorems.multiclass.geometry.simplex import inner_agree, inner_shift, minimising_if_close
from theorems.multiclass.geometry.simplex import simplex_size
from theorems.multiclass.surrogates.argmax import argmax_suffices
from theorems.multiclass.surrogates.loss_sets import loss_set_member, loss_set_nonnegative
from theorems.multiclass.surrogates.loss_sets import loss_set_symmetric, scores_greatest
from theorems.multiclass.surrogates.loss_sets import scores_lower
from theorems.symbols import b, c, delta, epsilon, g, h, k, m, n, s, t
from verify.logic import Proof, Term, all_of, claim, define, eq, exists, exp, forall, iff, implies
from verify.logic import lam, lemma, log, maximum, ne, some

_no_more = each(Phi(v, k) <= Psi(f, k))
_same_top = forall(b, argmax(K, v, b), where=argmax(K, f, b))
_there = forall(f, exists(v, D(v), _no_more, _same_top), where=C(f))
_back = forall(v, exists(f, C(f), agree(K, Psi(f), Phi(v))), where=D(v))
reduces = define(
    "reduces_to",
    [K, C, Psi, D, Phi],
    _there & _back,
    "Each loss vector of Φ on D is one of Ψ on C, and any scores in C have a counterpart in D with"
    " the same top labels and no greater loss.",
    tex=r"#3 \text{ on } #2 \text{ reduces to } #5 \text{ on } #4 \text{ for } #1 \text{ classes}",
)


def nearly_best(scores: Term, losses: Term, slack: Term, at: Term = f) -> Term:
    """These scores give labels 0 and 1 one loss, and no others do better by more than the slack."""
    unbeaten = inner(K, q, losses(at)) <= inner(K, q, losses(g)) + slack
    return all_of(
        scores(at), eq(losses(at, 0), losses(at, 1)), forall(g, unbeaten, where=scores(g))
    )


first_likeliest = each(implies(ne(k, 0), q(k) < q(0)))
ties_at_best = define(
    "ties_at_best",
    [K, C, Psi, q],
    all_of(
        simplex(K, q),
        first_likeliest,
        forall(epsilon, exists(f, nearly_best(C, Psi, epsilon)), where=epsilon > 0),
    ),
    "Label 0 alone is likeliest under q, yet scores that give labels 0 and 1 the same loss come as"
    " near to the least risk as one likes.",
    tex=r"#3 \text{ on } #2 \text{ ties at } #4 \in \Delta_{#1}",
)
_reduced = [*classes, equivariant(K, C, Psi), reduces(K, C, Psi, D, Phi)]


def succeeds(scores: Term, losses: Term) -> Term:
    return surrogate(K, scores, losses) & argmax_calibrated(K, scores, losses)


def fails(scores: Term, losses: Term, at: Term = q) -> Term:
    return surrogate(K, scores, losses) & ties_at_best(K, scores, losses, at)


@lemma(
    "multiclass.reduced-nonnegative",
    given=[reduces(K, C, Psi, D, Phi), surrogate(K, D, Phi)],
    then=surrogate(K, C, Psi),
)
def reduced_nonnegative(p: Proof) -> None:
    """What reduces to a nonnegative loss is nonnegative."""
    there = p.have(_there, by=reduces)
    p.fix(f, y)
    p.obtain(v, there(f))
    p.use(p.at(surrogate(K, D, Phi), v, y))


_excesses = [inner(K, q, x(at)) - optimum(z, x) for z, x, at in ((D, Phi, v), (C, Psi, f))]


@lemma(
    "multiclass.reduced-excess",
    given=[reduces(K, C, Psi, D, Phi), surrogate(K, D, Phi), simplex(K, q), C(f), argmax(K, f, b)],
    then=exists(v, D(v), argmax(K, v, b), _excesses[0] <= _excesses[1]),
)
def reduced_excess(p: Proof) -> None:
    """The counterpart of any scores has no greater excess risk."""
    there, back = p.have(_there, by=reduces), p.have(_back, by=reduces)
    p.use(reduced_nonnegative())
    p.use(simplex_size())
    with p.proving(forall(v, optimum(C, Psi) <= inner(K, q, Phi(v)), where=D(v))) as lower:
        p.obtain(g, back(v))
        p.use(inner_agree(z=Psi(g), v=Phi(v)))
        p.use(scores_lower(f=g))
    p.obtain(v, there(f))
    p.use(inner_shift(z=Phi(v), v=Psi(f), c=0))
    p.use(scores_greatest(C=D, Psi=Phi, f0=v, c=optimum(C, Psi)), by=lower)
    p.show(witness=[v])


@claim(
    "multiclass.reduced-calibrated",
    given=[*_reduced, succeeds(D, Phi)],
    then=calibrated_set(K, loss_set(K, C, Psi)) & argmax_calibrated(K, C, Psi),
    source=SOURCE,
)
def reduced_calibrated(p: Proof) -> None:
    """A loss that reduces to one for which argmax is calibrated is so too."""
    p.use(reduced_nonnegative())
    with p.proving(argmax_calibrated(K, C, Psi), fix=[q, b]):
        costly = p.obtain(delta, p.at(argmax_calibrated(K, D, Phi), q, b))
        p.take(delta)
        wrong = [C(f), argmax(K, f, b)]
        with p.proving(forall(f, inner(K, q, Psi(f)) >= optimum(C, Psi) + delta, where=wrong)):
            p.obtain(v, reduced_excess())
            p.use(costly(v))
    p.use(argmax_suffices())


@claim(
    "multiclass.tie-at-best",
    given=[*classes, equivariant(K, C, Psi), fails(C, Psi)],
    then=~calibrated_set(K, loss_set(K, C, Psi)),
    source=SOURCE,
)
def tie_at_best(p: Proof) -> None:
    """If the best scores tie the likeliest label with another, no prediction rule is calibrated:
    they are best as well once the two labels exchange their probabilities.
    """
    losses, exchanged = loss_set(K, C, Psi), swapped(q, 0, 1)
    near = forall(epsilon, exists(f, nearly_best(C, Psi, epsilon)), where=epsilon > 0)
    p.have(simplex(K, q), by=ties_at_best)
    likeliest, close = (p.have(part, by=ties_at_best) for part in (first_likeliest, near))
    p.have(label(K, 0) & label(K, 1), by=small_naturals)
    p.use(loss_set_nonnegative())
    p.use(swap_simplex(a=0, b=1))
    p.use(swap_optimum(S=losses, a=0, b=1), by=loss_set_symmetric())
    p.idea("Take tied scores whose risks tend to the least. They do so under both distributions.")
    p.obtain(h, null_sequence())
    chosen = lam(n, some(f, nearly_best(C, Psi, h(n))))
    sequence = lam(n, Psi(chosen(n)))
    p.by_contradiction()
    p.obtain(pred, p.have(calibrated_set(K, losses)))
    risks = [inner(K, weights, sequence(n)) for weights in (q, exchanged)]
    bounds = [risk <= optimum(C, Psi) + h(n) for risk in risks]
    with p.proving(forall(n, all_of(losses(sequence(n)), *bounds), where=natural(n))):
        p.use(close(h(n)))
        p.have(nearly_best(C, Psi, h(n), chosen(n)))
        p.use(loss_set_member(f=chosen(n), z=sequence(n)))
        p.use(scores_greatest(f0=chosen(n), c=risks[0] - h(n)))
        tied = p.times(q(0) - q(1), eq(sequence(n, 1), sequence(n, 0)))
        p.show(by=[swap_difference(a=0, b=1, z=sequence(n)), tied])
    p.idea("A calibrated rule must end up picking the likeliest label of each, and those differ.")
    right = []
    for weights, start in ((q, s), (exchanged, t)):
        p.use(minimising_if_close(S=losses, q=weights, Z=sequence))
        right.append(p.obtain(start, p.at(calibrated_by(K, losses, pred), sequence, weights)))
    p.obtain(n, naturals.archimedean(b=maximum(s, t)))
    p.let(m, pred(sequence(n)))
    tops = [
        p.have(argmax(K, w, m), by=fact(n)) for w, fact in zip((q, exchanged), right, strict=True)
    ]
    first = p.have(eq(m, 0), by=[argmax, tops[0], likeliest(m), label(K, 0)], only=True)
    p.show(by=[argmax, tops[1], first, likeliest(1), label(K, 1)], only=True)


@claim(
    "multiclass.reduced-tie",
    given=[*_reduced, fails(D, Phi)],
    then=~calibrated_set(K, loss_set(K, C, Psi)) & ~argmax_calibrated(K, C, Psi),
    source=SOURCE,
)
def reduced_tie(p: Proof) -> None:
    """No prediction rule is calibrated for a loss that reduces to one with such a tie."""
    there, back = p.have(_there, by=reduces), p.have(_back, by=reduces)
    p.use(reduced_nonnegative())
    p.have(simplex(K, q) & first_likeliest, by=ties_at_best)
    p.have(label(K, 0) & label(K, 1), by=small_naturals)
    near = forall(epsilon, exists(f, nearly_best(D, Phi, epsilon)), where=epsilon > 0)
    close = p.have(near, by=ties_at_best)
    with p.proving(forall(epsilon, exists(f, nearly_best(C, Psi, epsilon)), where=epsilon > 0)):
        best = p.obtain(z, close(epsilon))
        p.obtain(f, back(z))
        p.use(inner_agree(z=Psi(f), v=Phi(z)))
        with p.proving(nearly_best(C, Psi, epsilon).args[-1]):
            p.obtain(v, there(g))
            p.use(inner_shift(z=Phi(v), v=Psi(g), c=0))
            p.use(best(v))
        p.show(witness=[f])
    p.have(ties_at_best(K, C, Psi, q), by=ties_at_best(K, C, Psi, q).args[0])
    p.use(tie_at_best())
    p.show(by=argmax_suffices())


@lemma(
    "multiclass.reduces-alike",
    given=forall([v, y], eq(Psi(v, y), Phi(v, y)), where=[C(v), label(K, y)]),
    then=reduces(K, C, Psi, C, Phi),
)
def reduces_alike(p: Proof) -> None:
    """A loss reduces to any that has the same values."""
    with p.proving(forall(f, exists(v, C(v), _no_more, _same_top), where=C(f))):
        p.show(witness=[f])
    with p.proving(forall(v, exists(f, C(f), agree(K, Psi(f), Phi(v))), where=C(v))):
        p.show(witness=[v])
    p.show(by=reduces)


def _with_level(simpler: Term, scores: Term) -> list[Term]:
    """At any level t the scores cost no less than Φ, and at some level in C they cost the same."""
    attained = exists(t, C(scores), agree(K, Psi(scores), Phi(v)))
    return [
        forall([v, y, t], Psi(scores, y) >= Phi(v, y), where=[simpler(v), label(K, y)]),
        forall(v, attained, where=simpler(v)),
    ]


def _by_levels(p: Proof, simpler: Term, scores: Term) -> None:
    attained = p.have(_with_level(simpler, scores)[1])
    with p.proving(forall(v, exists(f, C(f), agree(K, Psi(f), Phi(v))), where=simpler(v))):
        p.obtain(t, attained(v))
        p.show(witness=[scores])
    p.show(by=reduces)


_logits, _shifted = lam(k, (log(v(k)) + t) / c), lam(k, v(k) + t)


@lemma(
    "multiclass.reduces-by-softmax",
    given=[*classes, c > 0, *_with_level(open_simplex(K), _logits)],
    then=reduces(K, C, Psi, open_simplex(K), Phi),
)
def reduces_by_softmax(p: Proof) -> None:
    """All scores are (log v + t)/c, where v is the softmax of c times the scores."""
    above = p.have(_with_level(open_simplex(K), _logits)[0])
    with p.proving(forall(f, exists(v, open_simplex(K, v), _no_more, _same_top), where=C(f))):
        scaled = lam(k, c * f(k))
        odds, mass = softmax(K, scaled), total(K, lam(k, exp(scaled(k))))
        p.use(softmax_probabilities(f=scaled))
        p.use(partition_exceeds(f=scaled, y=0), by=small_naturals)
        again = lam([v, t], _logits)(odds, log(mass))
        with p.proving(forall(k, eq(again(k), f(k)))) as alike:
            p.let(s, mass)
            p.inequality(eq((log(exp(c * f(k)) / s) + log(s)) / c, f(k)), where=[s > 0, c > 0])
            p.show(by=softmax)
        with p.proving(each(Phi(odds, k) <= Psi(f, k)), fix=[y]):
            p.same(Psi(again, y), Psi(f, y), by=alike)
            p.use(above(odds, y, log(mass)))
        with p.proving(forall(b, argmax(K, odds, b), where=argmax(K, f, b))):
            with p.proving(each(scaled(k) <= scaled(b))):
                p.show(by=[argmax, p.times(c, f(k) <= f(b))])
            p.have(argmax(K, scaled, b), by=argmax)
        p.show(witness=[odds])
    _by_levels(p, open_simplex(K), _logits)


@lemma(
    "multiclass.reduces-by-centring",
    given=[*classes, *_with_level(sum_to_zero(K), _shifted)],
    then=reduces(K, C, Psi, sum_to_zero(K), Phi),
)
def reduces_by_centring(p: Proof) -> None:
    """All scores are v + t, where v adds up to 0."""
    above = p.have(_with_level(sum_to_zero(K), _shifted)[0])
    with p.proving(forall(f, exists(v, sum_to_zero(K, v), _no_more, _same_top), where=C(f))):
        p.obtain(m, eq(m * K, total(K, f)), witness=[total(K, f) / K])
        centred = lam(k, f(k) - m)
        p.use(sum_linear(z=centred, g=f, h=f, a=1, b=0, c=-m))
        with p.proving(each(Phi(centred, k) <= Psi(f, k)), fix=[y]):
            p.same(Psi(lam(k, centred(k) + m), y), Psi(f, y))
            p.use(above(centred, y, m))
        p.have(forall(b, argmax(K, centred, b), where=argmax(K, f, b)), by=argmax)
        p.show(witness=[centred])
    _by_levels(p, sum_to_zero(K), _shifted)


@lemma(
    "multiclass.logits-centred",
    given=[*classes, c > 0],
    then=exists(t, sum_to_zero(K, _logits)),
)
def logits_centred(p: Proof) -> None:
    """At some level the scores add up to 0."""
    logs = lam(k, log(v(k)))
    p.obtain(t, eq(t * K, -total(K, logs)), witness=[-total(K, logs) / K])
    p.obtain(s, eq(s * c, 1), witness=[1 / c])
    with p.proving(each(eq(_logits(k), s * logs(k) + 0 * logs(k) + s * t))):
        p.show(by=[eq(s * c, 1)], only=True)
    p.use(sum_linear(z=_logits, g=logs, h=logs, a=s, b=0, c=s * t))
    p.show(witness=[t], by=p.times(s, eq(t * K, -total(K, logs))))


def _negated(scores: Term) -> Term:
    return lam(k, -scores(k))


_mirror = lam(f, Psi(_negated(f)))


@lemma(
    "multiclass.mirror",
    given=[natural(K), eq(C, unconstrained) | eq(C, sum_to_zero(K))],
    then=eq(loss_set(K, C, _mirror), loss_set(K, C, Psi)),
)
def mirror(p: Proof) -> None:
    """The loss of −f has the same set S."""
    with p.proving(forall(f, C(_negated(f)), where=C(f))) as closed:
        p.use(sum_linear(z=_negated(f), g=f, h=f, a=-1, b=0, c=0))
        for scores in (unconstrained, sum_to_zero(K)):
            with p.case(eq(C, scores)):
                for at in (f, _negated(f)):
                    p.rewrite(C(at), p.have(eq(C, scores)))
    one, other = loss_vectors(K, C, _mirror), loss_vectors(K, C, Psi)
    with p.proving(forall(z, iff(one(z), other(z)))) as alike:
        with p.proving(implies(one(z), other(z))):
            p.obtain(f, p.have(one(z)))
            p.show(witness=[_negated(f)], by=closed(f))
        with p.proving(implies(other(z), one(z))):
            p.obtain(f, p.have(other(z)))
            with p.proving(agree(K, z, _mirror(_negated(f))), fix=[y]):
                p.same(_mirror(_negated(f), y), Psi(f, y))
            p.show(witness=[_negated(f)], by=closed(f))
    with p.proving(forall(z, iff(loss_set(K, C, _mirror, z), loss_set(K, C, Psi, z)))):
        p.same(hull(one, z), hull(other, z), by=alike)
        p.show(by=loss_set)
