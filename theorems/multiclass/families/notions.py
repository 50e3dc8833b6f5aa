"""The families of multiclass losses that the analyser knows, and what it asks of their parts."""

from theorems.analysis import naturals
from theorems.analysis.notions import A, natural
from theorems.analysis.sums import K, argmax, each, label, sum_below, sum_change_one, sum_change_two
from theorems.analysis.sums import sum_constant, sum_linear, sum_pair, total
from theorems.multiclass.definitions import C, Psi, agree, argmax_calibrated, f, inner, least_risk
from theorems.multiclass.definitions import loss_set, q, simplex, sum_to_zero, surrogate
from theorems.multiclass.definitions import unconstrained, v, y
from theorems.multiclass.geometry.simplex import inner_agree, likeliest_exists, simplex_size
from theorems.multiclass.surrogates.loss_sets import scores_greatest, scores_lower
from theorems.symbols import a, b, c, delta, epsilon, g, h, k, s, t, w
from verify.logic import TRUE, Proof, Term, between, claim, define, eq, exists, exp, forall
from verify.logic import functions, if_else, iff, lam, lemma, log, ne, variables

SOURCE = "Derived for the multiclass analyser"
(u,) = functions("u")  # the loss on the true label's score; h is the loss on each other score
(D,) = variables("D", C.sort)
(Phi,) = variables("Phi", Psi.sort)
everywhere = lam(t, TRUE)
difference = lam(t, u(t) - h(t))

rounded = define(
    "rounded",
    [g, A],
    forall(
        epsilon,
        exists(
            delta,
            delta > 0,
            forall(
                [w, s, t],
                g(w + s) + g(w - s) <= 2 * g(w) + epsilon * t * (1 + g(w)),
                where=[A(w), abs(s) <= t, t <= delta],
            ),
        ),
        where=epsilon > 0,
    ),
    "g has no convex kink on A, uniformly in proportion to its size. On a bounded set a continuous"
    " derivative is enough, and on the whole line so is g″ ≤ M(1 + g).",
    tex=r"#1 \text{ is rounded on } #2",
)
steep = define(
    "steep",
    [g, A],
    exists(
        [c, delta],
        c > 0,
        delta > 0,
        forall([w, t], g(w + t) <= g(w) - c * t, where=[A(w), between(0, t, delta)]),
    ),
    "Just to the right of the points of A, g falls at some common rate.",
    tex=r"#1 \text{ is steep on } #2",
)
separable = define(
    "separable_loss",
    [K, u, h, f, y],
    u(f(y)) + total(K, lam(k, if_else(eq(k, y), 0, h(f(k))))),
    "The one-versus-all loss: u of the true label's score, plus h of each other score.",
    tex=r"\Psi^{\mathrm{OVA}}_{#1, #2, #3}(#4, #5)",
)
share = define(
    "score_risk",
    [u, h, w, t],
    w * u(t) + (1 - w) * h(t),
    "What the score t of a label of probability w adds to a one-versus-all risk.",
    tex=r"r_{#1, #2}(#3, #4)",
    transparent=True,
)
partition = total(K, lam(k, exp(f(k))))
softmax = define(
    "softmax",
    [K, f, y],
    exp(f(y)) / partition,
    "The probability that the scores f give to the label y.",
    tex=r"\mathrm{softmax}_{#1}(#2, #3)",
)
cross_entropy = define(
    "cross_entropy",
    [K, f, y],
    log(partition) - f(y),
    "Minus the logarithm of the softmax.",
    tex=r"\Psi^{\mathrm{CE}}_{#1}(#2, #3)",
)
replaced = define(
    "replaced",
    [f, a, s, b, t, k],
    if_else(eq(k, a), s, if_else(eq(k, b), t, f(k))),
    "The scores f, with s for label a and t for label b.",
    tex=r"{#1}^{#2 \mapsto #3, #4 \mapsto #5}(#6)",
    transparent=True,
)


def optimum(scores: Term, losses: Term) -> Term:
    return least_risk(K, loss_set(K, scores, losses), q)


@lemma(
    "multiclass.replaced-sum",
    given=[natural(K), label(K, a), label(K, b), ne(a, b)],
    then=eq(total(K, replaced(f, a, s, b, t)), total(K, f) - f(a) - f(b) + s + t),
)
def replaced_sum(p: Proof) -> None:
    """Replacing two scores changes the sum of the scores by as much."""
    p.use(sum_change_two(g=replaced(f, a, s, b, t), h=f))


@lemma(
    "multiclass.likelier-label",
    given=[simplex(K, q), label(K, b), ~argmax(K, q, b)],
    then=exists(
        a, label(K, a), natural(K), K >= 2, between(0, q(b), 1 - q(a)), q(b) < q(a), K * q(a) > 1
    ),
)
def likelier_label(p: Proof) -> None:
    """If some label is wrong, another is likelier, and likelier than under the uniform law."""
    p.obtain(a, likeliest_exists())
    p.have(natural(K) & each(q(k) >= 0) & eq(total(K, q), 1), by=simplex)
    p.have(each(q(k) <= q(a)) & (q(b) < q(a)), by=argmax)
    p.use(sum_pair(g=q))
    raised = lam(k, if_else(eq(k, b), q(a), q(k)))
    p.use(sum_change_one(g=raised, h=q, a=b))
    p.use(sum_below(z=raised, g=q, h=q, a=0, b=0, c=q(a)))
    p.use(sum_pair(g=lam(k, 1)))
    p.use(sum_constant(g=lam(k, 1), c=1))
    p.show(witness=[a])


@lemma(
    "multiclass.top-nonnegative",
    given=[natural(K), sum_to_zero(K, f), argmax(K, f, b)],
    then=f(b) >= 0,
)
def top_nonnegative(p: Proof) -> None:
    """Of scores that add up to 0, the greatest is not negative."""
    p.have((K > 0) & each(f(k) <= f(b)), by=[argmax, naturals.nonnegative(n=b)])
    p.use(sum_below(z=f, g=f, h=f, a=0, b=0, c=f(b)))
    p.show(by=p.times(K, f(b)))


_alike = agree(K, Psi(f), Phi(v))


@lemma(
    "multiclass.other-scores",
    given=[
        surrogate(K, C, Psi),
        argmax_calibrated(K, D, Phi),
        forall([f, b], exists(v, D(v), argmax(K, v, b), _alike), where=[C(f), argmax(K, f, b)]),
        forall(v, exists(f, C(f), _alike), where=D(v)),
    ],
    then=argmax_calibrated(K, C, Psi),
)
def other_scores(p: Proof) -> None:
    """A change of scores that keeps the losses and the top label keeps calibration."""
    there = p.have(
        forall([f, b], exists(v, D(v), argmax(K, v, b), _alike), where=[C(f), argmax(K, f, b)])
    )
    back = p.have(forall(v, exists(f, C(f), _alike), where=D(v)))
    p.fix(q, b)
    p.use(simplex_size())
    with p.proving(forall(v, optimum(C, Psi) <= inner(K, q, Phi(v)), where=D(v))) as lower:
        p.obtain(f, back(v))
        p.use(inner_agree(z=Psi(f), v=Phi(v)))
        p.use(scores_lower())
    costly = p.obtain(delta, p.at(argmax_calibrated(K, D, Phi), q, b))
    p.take(delta)
    wrong = [C(f), argmax(K, f, b)]
    with p.proving(forall(f, inner(K, q, Psi(f)) >= optimum(C, Psi) + delta, where=wrong)):
        p.obtain(v, there(f, b))
        p.use(inner_agree(z=Psi(f), v=Phi(v)))
        p.use(scores_greatest(C=D, Psi=Phi, f0=v, c=optimum(C, Psi)), by=lower)
        p.show(by=costly)


_shift_invariant = forall([f, c], agree(K, Psi(lam(k, f(k) - c)), Psi(f)))


@claim(
    "multiclass.centring",
    given=[natural(K), K > 0, surrogate(K, unconstrained, Psi), _shift_invariant],
    then=iff(argmax_calibrated(K, unconstrained, Psi), argmax_calibrated(K, sum_to_zero(K), Psi)),
    source=SOURCE,
)
def centring(p: Proof) -> None:
    """If shifting all scores alike changes no loss, it does not matter whether they add up to 0."""
    invariant = p.have(_shift_invariant)
    same_top = forall(b, argmax(K, v, b), where=argmax(K, f, b))
    with p.proving(
        forall(f, exists(v, sum_to_zero(K, v), agree(K, Psi(f), Psi(v)), same_top))
    ) as centred:
        p.obtain(c, eq(c * K, total(K, f)), witness=[total(K, f) / K])
        shifted = lam(k, f(k) - c)
        p.use(sum_linear(z=shifted, g=f, h=f, a=1, b=0, c=-c))
        p.use(invariant(f, c))
        with p.proving(forall(b, argmax(K, shifted, b), where=argmax(K, f, b))):
            p.show(by=argmax)
        p.show(witness=[shifted])
    p.have(surrogate(K, sum_to_zero(K), Psi), by=surrogate)
    equal = agree(K, Psi(f), Psi(v))
    for scores, known in ((unconstrained, sum_to_zero(K)), (sum_to_zero(K), unconstrained)):
        with p.case(argmax_calibrated(K, known, Psi)):
            there = exists(v, known(v), argmax(K, v, b), equal)
            with p.proving(forall([f, b], there, where=[scores(f), argmax(K, f, b)])):
                p.obtain(v, centred(f))
                p.show(witness=[v])
            with p.proving(forall(v, exists(f, scores(f), equal), where=known(v))):
                p.obtain(f, centred(v))
                p.show(witness=[f])
            p.use(other_scores(C=scores, D=known, Phi=Psi))
