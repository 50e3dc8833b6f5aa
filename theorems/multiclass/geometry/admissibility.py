"""Admissibility is calibration on bounded sequences."""

from theorems.analysis import naturals
from theorems.analysis.notions import natural, tends_to
from theorems.analysis.subsequences import Z, always, convergent_subsequence, from_on, near
from theorems.analysis.sums import K, argmax, argmax_exists, argmin, argmin_exists, each, label, z
from theorems.multiclass.definitions import M, S, admissible, box, calibrated_if_bounded
from theorems.multiclass.definitions import calibrated_set, closure, inner, least_risk, nonnegative
from theorems.multiclass.definitions import normal, pred, q, right_along, simplex, symmetric, v
from theorems.multiclass.geometry.simplex import closure_lower, inner_shift, likeliest_positive
from theorems.multiclass.geometry.simplex import simplex_size
from theorems.multiclass.geometry.tempting import calibrated_iff_reliable, favours, least_predictor
from theorems.multiclass.geometry.tempting import reliable, reliable_makes_right
from theorems.multiclass.geometry.tempting import right_makes_reliable, tempting, tempting_sequence
from theorems.sources import TEWARI_BARTLETT, bartlett, several
from theorems.symbols import a, b, delta, epsilon, g, h, k, m, n, s, t
from verify.logic import Proof, all_of, exists, forall, iff, implies, lam, lemma, maximum, minimum
from verify.logic import together

_boxed = box(K, M)
_reliable_in_boxes = forall(M, reliable(K, S, _boxed))


@lemma(
    "multiclass.tempting-limit",
    given=[natural(K), tempting(K, S, _boxed, q, b)],
    then=exists(
        z,
        forall(
            epsilon,
            exists(v, favours(K, S, q, b, epsilon, v), near(K, v, z, epsilon)),
            where=epsilon > 0,
        ),
    ),
)
def tempting_limit(p: Proof) -> None:
    """Bounded vectors that favour a label have a limit point, by Bolzano–Weierstrass."""
    p.obtain([h, Z], tempting_sequence(T=_boxed))
    favoured = p.have(always(all_of(h(n) > 0, _boxed(Z(n)), favours(K, S, q, b, h(n), Z(n)))))
    p.obtain([g, z], convergent_subsequence(b=M), by=box)
    p.take(z)
    p.fix(epsilon)
    converges = exists(m, from_on(m, near(K, Z(g(n)), z, delta)))
    close = p.obtain(s, p.at(forall(delta, converges, where=delta > 0), epsilon))
    small = p.obtain(t, p.at(tends_to(h, 0), epsilon))
    p.obtain(n, naturals.archimedean(b=maximum(s, t)))
    p.have(natural(g(n)) & (g(n) >= n))
    facts = [p.use(fact) for fact in (close(n), small(g(n)), favoured(g(n)))]
    p.show(witness=[Z(g(n))], by=facts, only=True)


@lemma(
    "multiclass.tempting-point",
    given=[nonnegative(K, S), simplex(K, q), label(K, b), tempting(K, S, _boxed, q, b)],
    then=exists(z, closure(K, S, z), normal(K, S, z, q), each(implies(q(k) > 0, z(b) <= z(k)))),
)
def tempting_point(p: Proof) -> None:
    """That limit point is optimal, and no label of positive probability has a smaller loss."""
    approach = p.obtain(z, tempting_limit(), by=simplex_size())
    with p.proving(closure(K, S, z), fix=[epsilon]):
        p.show(witness=[v], by=p.obtain(v, approach(epsilon)), only=True)
    p.use(closure_lower())
    excess = inner(K, q, z) - least_risk(K, S, q)
    with p.proving(~(excess > 0)):
        p.let(epsilon, excess / 2)
        p.obtain(v, approach(epsilon))
        p.use(inner_shift(c=epsilon))
    with p.proving(each(implies(q(k) > 0, z(b) <= z(k))), fix=[a]):
        p.by_contradiction()
        p.obtain(v, approach((z(b) - z(a)) / 3))
    p.show(witness=[z])


@lemma(
    "multiclass.admissible-makes-reliable",
    given=[nonnegative(K, S), admissible(K, S)],
    then=reliable(K, S, _boxed),
)
def admissible_makes_reliable(p: Proof) -> None:
    """In an admissible set, bounded vectors never make an unlikely label tempting."""
    p.fix(q, b)
    p.obtain(z, tempting_point())
    p.obtain(a, argmin_exists(), by=simplex_size())
    p.use(p.at(admissible(K, S), z, q, a))
    p.use(likeliest_positive())
    p.have(argmin(K, z, b), by=argmin)
    p.use(p.at(admissible(K, S), z, q, b))


@lemma(
    "multiclass.point-tempts",
    given=[closure(K, S, z), normal(K, S, z, q), argmin(K, z, b)],
    then=exists(M, tempting(K, S, _boxed, q, b)),
)
def point_tempts(p: Proof) -> None:
    """A label of least loss at an optimal point of the closure is tempting within a box."""
    p.obtain(a, argmax_exists(z=lam(k, abs(z(k)))), by=simplex_size())
    bound = abs(z(a)) + 1
    p.take(bound)
    p.fix(epsilon)
    p.let(delta, minimum(1, epsilon / 2))
    p.obtain(v, p.at(closure(K, S, z), delta))
    p.use(inner_shift(z=v, v=z, c=delta))
    p.have(box(K, bound, v), by=[box, argmax])
    p.show(witness=[v], by=argmin)


@lemma("multiclass.reliable-makes-admissible", given=_reliable_in_boxes, then=admissible(K, S))
def reliable_makes_admissible(p: Proof) -> None:
    """If bounded vectors never make an unlikely label tempting, the set is admissible."""
    p.fix(z, q, b)
    p.obtain(M, point_tempts())
    p.use(p.at(_reliable_in_boxes, M, q, b), by=argmin)


@lemma("multiclass.reliable-is-admissible", given=reliable(K, S, S), then=admissible(K, S))
def reliable_is_admissible(p: Proof) -> None:
    """So it is if no vectors at all do."""
    with p.proving(_reliable_in_boxes, fix=[M, q, b]):
        with p.proving(tempting(K, S, S, q, b), fix=[epsilon]):
            p.obtain(z, p.at(tempting(K, S, _boxed, q, b), epsilon))
            p.show(witness=[z])
        p.use(p.at(reliable(K, S, S), q, b))
    p.use(reliable_makes_admissible())


_symmetric_set = [natural(K), K > 0, nonnegative(K, S), symmetric(K, S)]


@lemma(
    "multiclass.bounded-iff",
    given=_symmetric_set,
    then=iff(admissible(K, S), calibrated_if_bounded(K, S)),
)
def bounded_iff(p: Proof) -> None:
    """A symmetric set is admissible exactly if it is calibrated on bounded sequences."""
    right = forall([Z, M], right_along(K, S, pred, Z), where=always(_boxed(Z(n))))
    with p.proving(implies(admissible(K, S), calibrated_if_bounded(K, S))):
        p.obtain(pred, least_predictor())
        p.take(pred)
        p.fix(Z, M)
        p.use(admissible_makes_reliable())
        p.use(p.use(reliable_makes_right(T=_boxed))(Z))
    with p.proving(implies(calibrated_if_bounded(K, S), admissible(K, S))):
        p.obtain(pred, p.have(calibrated_if_bounded(K, S)))
        with p.proving(_reliable_in_boxes):
            with p.proving(forall(Z, right_along(K, S, pred, Z), where=always(_boxed(Z(n))))):
                p.use(p.at(right, Z, M))
            p.use(right_makes_reliable(T=_boxed))
        p.use(reliable_makes_admissible())


@lemma(
    "multiclass.calibrated-is-admissible",
    given=[*_symmetric_set, calibrated_set(K, S)],
    then=admissible(K, S),
)
def calibrated_is_admissible(p: Proof) -> None:
    """A symmetric calibrated set is admissible."""
    p.show(by=[calibrated_iff_reliable(), reliable_is_admissible()])


bounded = together(
    "multiclass.bounded",
    "A symmetric set is admissible exactly if one predictor is eventually right along every"
    " bounded minimising sequence. So a calibrated set is admissible. The converse fails, as the"
    " exponential loss on three classes shows. Convexity is not needed.",
    [bounded_iff, calibrated_is_admissible],
    source=several(bartlett("Necessary and sufficient condition"), TEWARI_BARTLETT),
)


@lemma(
    "multiclass.wrong-optimum",
    given=[
        nonnegative(K, S),
        symmetric(K, S),
        closure(K, S, z),
        normal(K, S, z, q),
        argmin(K, z, b),
        label(K, a),
        q(b) < q(a),
    ],
    then=~admissible(K, S) & ~calibrated_set(K, S),
)
def wrong_optimum(p: Proof) -> None:
    """One optimal point whose least loss is on an unlikely label rules out every predictor."""
    with p.proving(~admissible(K, S)):
        p.show(by=[p.at(admissible(K, S), z, q, b), argmax])
    p.show(by=[calibrated_is_admissible(), simplex_size()])
