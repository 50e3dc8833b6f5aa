"""The set S of the loss exp(−f(y)), on three scores that add up to 0."""

from theorems.analysis.elementary import exp_log, exp_positive, log_of
from theorems.analysis.notions import unit
from theorems.analysis.products import chord, log_concave, log_of_three, product_monotone
from theorems.analysis.sums import small_labels, small_naturals, small_sums, sum_swapped, swapped, z
from theorems.multiclass.definitions import agree, closure, convex_set, equivariant, f, loss_set
from theorems.multiclass.definitions import mixture, nonnegative, sum_to_zero, surrogate, symmetric
from theorems.multiclass.definitions import v, y
from theorems.multiclass.surrogates.loss_sets import loss_set_convex, loss_set_least
from theorems.multiclass.surrogates.loss_sets import loss_set_member, loss_set_nonnegative
from theorems.multiclass.surrogates.loss_sets import loss_set_symmetric, mixture_bound
from theorems.multiclass.surrogates.optima import vector
from theorems.symbols import a, b, c, epsilon, k, s, t, w
from verify.logic import Proof, Q, Term, all_of, define, eq, exists, exp, forall, functions, iff
from verify.logic import implies, lam, lemma, log, minimum

exp_loss = define(
    "exp_loss",
    [f, y],
    exp(-f(y)),
    "The exponential of minus the score of the true label.",
    tex=r"\Psi^{\exp}(#1, #2)",
    transparent=True,
)


EXP_SET = loss_set(3, sum_to_zero(3), exp_loss)


EXP_METHOD = {"K": Q(3), "C": sum_to_zero(3), "Psi": exp_loss}


def product_of_three(losses: Term) -> Term:
    return losses(0) * losses(1) * losses(2)


def all_positive(losses: Term) -> Term:
    return all_of(*(losses(at) > 0 for at in range(3)))


above_surface = lam(z, all_positive(z) & (product_of_three(z) >= 1))


@lemma(
    "multiclass.surface-convex",
    given=[above_surface(z), above_surface(v), unit(w)],
    then=above_surface(mixture(w, z, v)),
)
def surface_convex(p: Proof) -> None:
    """What lies above the surface z(0)·z(1)·z(2) = 1 is convex, as the logarithm is concave."""
    mixed = mixture(w, z, v)
    for at in range(3):
        p.use(log_concave(s=z(at), t=v(at)))
    for losses in (z, v, mixed):
        p.use(log_of_three(a=losses(0), b=losses(1), c=losses(2)))
    logs = [log(losses(0)) + log(losses(1)) + log(losses(2)) for losses in (z, v)]
    p.use(mixture_bound(a=logs[0], b=logs[1], c=0))


@lemma(
    "multiclass.surface-in-set",
    given=[all_positive(z), eq(product_of_three(z), 1)],
    then=EXP_SET(z),
)
def surface_in_set(p: Proof) -> None:
    """A point of the surface is the loss vector of the scores −log z."""
    scores = lam(k, -log(z(k)))
    p.use(log_of_three(a=z(0), b=z(1), c=z(2)))
    p.have(sum_to_zero(3, scores), by=small_sums(g=scores))
    with p.proving(agree(3, z, exp_loss(scores)), fix=[k]):
        p.use(exp_log(t=z(k)), by=small_labels())
    p.use(loss_set_member(**EXP_METHOD, f=scores))


@lemma("multiclass.exp-members", then=iff(EXP_SET(z), above_surface(z)))
def exp_members(p: Proof) -> None:
    """S is the set of positive vectors whose product is at least 1."""
    p.idea(
        "Scores that add up to 0 have losses whose product is 1. The region above that surface is"
        " convex, so it contains S."
    )
    p.use(small_naturals())
    with p.proving(implies(EXP_SET(z), above_surface(z))):
        first, second = functions("z1 z2")
        with p.proving(convex_set(above_surface), fix=[first, second, w]):
            p.use(surface_convex(z=first, v=second))
        inside = forall(
            [f, v], above_surface(v), where=[sum_to_zero(3, f), agree(3, v, exp_loss(f))]
        )
        with p.proving(inside):
            for at in range(3):
                p.have(
                    (v(at) > 0) & eq(log(v(at)), -f(at)),
                    by=[exp_positive(t=-f(at)), log_of(s=-f(at), t=v(at))],
                )
            p.show(by=[log_of_three(a=v(0), b=v(1), c=v(2)), small_sums(g=f)])
        p.use(loss_set_least(**EXP_METHOD, T=above_surface))
    p.idea("Conversely, a point above the surface lies on a chord between two points of it.")
    with p.proving(implies(above_surface(z), EXP_SET(z))):
        p.obtain([s, t, w], chord(a=z(0), b=z(1), c=z(2)))
        ends = vector(s, t, rest=z(k)), vector(t, s, rest=z(k))
        for end in ends:
            p.use(surface_in_set(z=end), by=eq(s * t * z(2), 1))
        p.use(loss_set_convex(**EXP_METHOD))
        p.use(p.at(convex_set(EXP_SET), *ends, w))
        with p.proving(forall(k, eq(mixture(w, *ends, k), z(k)))) as alike:
            p.show(by=[eq(s + t, z(0) + z(1)), eq(w * s + (1 - w) * t, z(0))], only=True)
        p.same(EXP_SET(mixture(w, *ends)), EXP_SET(z), by=alike)


@lemma(
    "multiclass.exp-shape",
    then=all_of(nonnegative(3, EXP_SET), symmetric(3, EXP_SET), convex_set(EXP_SET)),
)
def exp_shape(p: Proof) -> None:
    """It is nonnegative, symmetric and convex."""
    with p.proving(equivariant(3, sum_to_zero(3), exp_loss), fix=[f, a, b]):
        p.use(sum_swapped(K=3, g=f, h=swapped(f, a, b)), by=small_naturals)
    p.use(loss_set_symmetric(**EXP_METHOD))
    p.use(loss_set_nonnegative(**EXP_METHOD), by=[surrogate, exp_positive])
    p.use(loss_set_convex(**EXP_METHOD))


@lemma("multiclass.exp-closed", given=closure(3, EXP_SET, z), then=EXP_SET(z))
def exp_closed(p: Proof) -> None:
    """It is closed."""
    p.idea(
        "A limit point lies above the surface once it is raised by any ε, so its entries are"
        " nonnegative."
    )
    p.use(small_naturals())
    raised = lam(k, z(k) + epsilon)
    with p.proving(forall(epsilon, above_surface(raised), where=epsilon > 0)) as nearly:
        p.obtain(v, p.at(closure(3, EXP_SET, z), epsilon))
        p.have(above_surface(v), by=exp_members(z=v))
        pair = p.use(product_monotone(a=v(0), b=v(1), s=raised(0), t=raised(1)))
        p.use(
            product_monotone(a=v(0) * v(1), b=v(2), s=raised(0) * raised(1), t=raised(2)), by=pair
        )
    for at in range(3):
        p.have(z(at) >= 0, by=nearly(-z(at)), only=True)
    signs = [z(at) >= 0 for at in range(3)]
    p.idea("If their product were below 1, it would stay so after a small enough raise.")
    with p.proving(~(product_of_three(z) < 1)):
        size = p.let(c, product_of_three(lam(k, z(k) + 1)) - product_of_three(z))
        large = p.have(c >= 1, by=[size, *signs], only=True)
        small = all_of(epsilon > 0, epsilon <= 1, epsilon * c < 1 - product_of_three(z))
        gap = minimum(1, 1 - product_of_three(z)) / (2 * c)
        p.have(
            exists(epsilon, small), witness=[gap], by=[large, product_of_three(z) < 1], only=True
        )
        p.obtain(epsilon, small)
        p.have(
            product_of_three(raised) <= product_of_three(z) + epsilon * c,
            by=[size, *signs, epsilon > 0, epsilon <= 1],
            only=True,
        )
        p.use(nearly(epsilon))
    p.have(above_surface(z), by=[*signs, ~(product_of_three(z) < 1)], only=True)
    p.show(by=exp_members())
