"""When a loss of the softmax probabilities is calibrated."""

from theorems.analysis.elementary import exp_increasing, exp_log, exp_positive
from theorems.analysis.notions import A, natural
from theorems.analysis.sums import K, argmax, each, label, small_naturals, sum_below, sum_equal
from theorems.analysis.sums import sum_linear, sum_pair, sum_term, total
from theorems.multiclass.definitions import M, agree, argmax_calibrated, f, q, surrogate
from theorems.multiclass.definitions import unconstrained, v, y
from theorems.multiclass.families.notions import SOURCE, difference, likelier_label, optimum
from theorems.multiclass.families.notions import other_scores, partition, replaced, replaced_sum
from theorems.multiclass.families.notions import separable, softmax, steep, u
from theorems.multiclass.families.separable import OVA, cost, cost_sign, gain, parts_break_ties
from theorems.multiclass.families.separable import present, risk, separable_move
from theorems.multiclass.families.separable import separable_nonnegative, separable_pair, tie_step
from theorems.multiclass.surrogates.methods import without
from theorems.symbols import HALF, a, b, c, d, delta, h, k, m, r, s, t, w
from verify.logic import Proof, Q, Term, between, claim, define, eq, exists, exp, forall, if_else
from verify.logic import lam, lemma, log, minimum, strictly_between
from verify.search.tactics.hints import Fact

open_simplex = define(
    "open_simplex",
    [K, f],
    each(f(k) > 0) & eq(total(K, f), 1),
    "Positive probabilities of K classes.",
    tex=r"#2 \in \Delta^{\circ}_{#1}",
)
_inside = open_simplex(K)
_signs = forall(w, (u(w) >= 0) & (h(w) >= 0), where=strictly_between(0, w, 1))
_falling = forall([s, t], difference(t) <= difference(s), where=[s > 0, s <= t, t < 1])
_middle = forall(w, A(w), where=between(m, w, Q(3, 4)))
_conditions = [
    natural(K),
    K >= 2,
    _signs,
    _falling,
    *parts_break_ties,
    m > 0,
    2 * K * m <= 1,
    _middle,
]
_of_softmax = lam([f, y], OVA(softmax(K, f), y))


@lemma(
    "multiclass.open-simplex-loss",
    given=[natural(K), K >= 2, _signs],
    then=forall(f, each((u(f(k)) >= 0) & (h(f(k)) >= 0)), where=_inside(f)),
)
def parts_nonnegative(p: Proof) -> None:
    """Each of several positive probabilities is below 1."""
    p.fix(f, k)
    rival = if_else(eq(k, 0), 1, 0)
    p.have(label(K, rival), by=small_naturals)
    p.have((f(rival) > 0) & (f(k) > 0) & eq(total(K, f), 1), by=open_simplex)
    p.use(sum_pair(g=f, a=k, b=rival), by=open_simplex)


@lemma("multiclass.open-simplex", given=_conditions, then=argmax_calibrated(K, _inside, OVA))
def on_probabilities(p: Proof) -> None:
    """Two probabilities in the wrong order are exchanged if far apart, and parted if close."""
    signs, falling, middle = map(p.have, (_signs, _falling, _middle))
    p.fix(q, b)
    p.obtain(a, likelier_label())
    nonnegative = p.use(parts_nonnegative())
    p.use(separable_nonnegative(C=_inside))
    p.have(4 * m <= 1, by=p.times(K >= 2, m))
    p.let(M, abs(optimum(_inside, OVA)) + 1)
    falls = p.obtain([c, delta], p.have(steep(difference, A)))
    step = p.obtain([t, gain], tie_step(alpha=q(a), beta=q(b), m=minimum(delta, m / 2)))
    p.let(d, (q(a) - q(b)) * c * t)
    p.have(d > 0, by=[p.times(c, t), p.times(q(a) - q(b), c * t)])
    p.let(r, minimum(minimum(gain, d), 1))
    p.take(r)
    wrong = [_inside(f), argmax(K, f, b)]
    with p.proving(forall(f, risk >= optimum(_inside, OVA) + r, where=wrong)), p.case(risk <= M):
        p.have(each(f(k) > 0) & eq(total(K, f), 1), by=open_simplex)
        p.have(each(f(k) <= f(b)), by=argmax)
        p.use(sum_pair(g=f))
        p.use(sum_below(z=f, g=f, h=f, a=0, b=0, c=f(b)))
        p.have(f(b) >= 2 * m, by=p.times(K, f(b) >= 2 * m))

        def move(first: Term, second: Term) -> Fact:
            p.use(replaced_sum(s=first, t=second))
            p.have(_inside(replaced(f, a, first, b, second)), by=open_simplex)
            return p.use(separable_move(C=_inside, s=first, t=second))

        p.idea("If the two probabilities are t apart, exchanging them gains d.")
        with p.case(f(a) + t <= f(b)):
            p.let(w, minimum(f(b) - t, HALF))
            p.use(middle(w))
            apart = p.have(
                difference(f(b)) <= difference(f(a)) - c * t,
                by=[falls(w, t), falling(f(a), w), falling(w + t, f(b))],
            )
            p.show(by=[move(f(b), f(a)), p.times(q(a) - q(b), apart)])
        p.idea("Otherwise both lie where the parts are smooth, and a step that parts them gains.")
        with p.case(f(a) + t > f(b)):
            p.use(separable_pair(), by=nonnegative(f))
            order = p.times(q(a) - q(b), p.use(falling(f(a), f(b))))
            p.have(cost(q(a), f(b)) + cost(q(b), f(a)) <= present, by=order)
            for weight in (q(a), q(b)):
                for score in (f(a), f(b)):
                    p.use(cost_sign(w=weight, t=score), by=signs(score))
            p.have(A(f(a)) & A(f(b)), by=[middle(f(a)), middle(f(b))])
            moves = move(f(a) + t, f(b) - t), move(f(b) + t, f(a) - t)
            p.show(by=[*moves, step(f(a)), step(f(b))])


@lemma(
    "multiclass.partition",
    given=[natural(K), label(K, y)],
    then=(exp(f(y)) > 0) & (exp(f(y)) <= partition),
)
def partition_exceeds(p: Proof) -> None:
    """A sum of exponentials is at least each of them."""
    p.use(sum_term(g=lam(k, exp(f(k))), a=y), by=exp_positive)
    p.show(by=exp_positive)


@lemma(
    "multiclass.softmax-probabilities",
    given=[natural(K), K > 0],
    then=_inside(softmax(K, f)) & forall(b, argmax(K, softmax(K, f), b), where=argmax(K, f, b)),
)
def softmax_probabilities(p: Proof) -> None:
    """The softmax gives positive probabilities, in the order of the scores."""
    p.use(partition_exceeds(y=0), by=small_naturals)
    p.let(c, 1 / partition)
    p.have((c > 0) & eq(c * partition, 1))
    with p.proving(each(eq(softmax(K, f, k), c * exp(f(k))) & (softmax(K, f, k) > 0))):
        p.show(by=[softmax, exp_positive(t=f(k))])
    p.use(sum_linear(z=softmax(K, f), g=lam(k, exp(f(k))), h=f, a=c, b=0, c=0))
    p.have(_inside(softmax(K, f)), by=open_simplex)
    with p.proving(forall(b, argmax(K, softmax(K, f), b), where=argmax(K, f, b))):
        with p.proving(each(softmax(K, f, k) <= softmax(K, f, b))):
            order = p.have(exp(f(k)) <= exp(f(b)), by=[argmax, exp_increasing(s=f(b), t=f(k))])
            p.show(by=[argmax, p.times(c, order)])
        p.show(by=argmax)


@lemma(
    "multiclass.softmax-onto",
    given=[natural(K), _inside(v)],
    then=exists(f, agree(K, OVA(softmax(K, f)), OVA(v))),
)
def softmax_onto(p: Proof) -> None:
    """Any positive probabilities are the softmax of their logarithms."""
    scores = lam(k, log(v(k)))
    again = softmax(K, scores)
    p.have(each(v(k) > 0) & eq(total(K, v), 1), by=open_simplex)
    p.have(each(eq(exp(scores(k)), v(k))), by=exp_log)
    p.use(sum_equal(g=lam(k, exp(scores(k))), h=v))
    p.have(each(eq(again(k), v(k))), by=softmax)
    p.take(scores)
    with p.proving(agree(K, OVA(again), OVA(v)), fix=[y]):
        p.use(sum_equal(g=without(lam(k, h(again(k))), y), h=without(lam(k, h(v(k))), y)))
        p.show(by=separable)


@claim(
    "multiclass.softmax",
    given=_conditions,
    then=argmax_calibrated(K, unconstrained, _of_softmax),
    source=SOURCE,
)
def softmax_family(p: Proof) -> None:
    """A one-versus-all loss of the softmax probabilities, convex or not, is calibrated if u − h
    never rises, and if between 1/(2K) and 3/4 it falls and neither part has a convex kink. This
    covers cross-entropy, with or without label smoothing, and the focal and Brier losses.
    """
    p.use(on_probabilities())
    p.use(parts_nonnegative())
    p.use(separable_nonnegative(C=_inside))
    with p.proving(surrogate(K, unconstrained, _of_softmax), fix=[f, y]):
        p.use(softmax_probabilities())
        p.show(by=p.at(surrogate(K, _inside, OVA), softmax(K, f), y))
    alike = agree(K, _of_softmax(f), OVA(v))
    there = exists(v, _inside(v), argmax(K, v, b), alike)
    with p.proving(forall([f, b], there, where=[unconstrained(f), argmax(K, f, b)])):
        p.use(softmax_probabilities())
        p.show(witness=[softmax(K, f)])
    with p.proving(forall(v, exists(f, unconstrained(f), alike), where=_inside(v))):
        p.obtain(f, softmax_onto())
        p.show(witness=[f])
    p.use(other_scores(C=unconstrained, Psi=_of_softmax, D=_inside, Phi=OVA))
