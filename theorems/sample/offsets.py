"""Rademacher averages with an offset: the mean of the supremum of h(z) + ⟨σ, W(z)⟩ over z.

Once the last sign is drawn, its term joins the offset. So the offset is what lets contraction and
symmetrisation go by induction, one coordinate at a time.
"""

from dataclasses import dataclass

from theorems.analysis.euclidean import dot
from theorems.analysis.notions import natural, sup, sup_vectors
from theorems.analysis.sums import VECTOR, each, induction_up_to
from theorems.sample.signs import ONES, alike, both_signs, dot_empty, dot_last, for_all_signs, sigma
from theorems.sample.signs import sign_empty, sign_mean, sign_step, with_sign
from theorems.symbols import g, h, j, k, m, n
from verify.logic import REAL, Claim, Proof, Term, eq, forall, function, implies, lam, lemma
from verify.logic import variables
from verify.search.tactics.hints import Hint


@dataclass(frozen=True)
class Offsets:
    """Terms and lemmas in a size n, a set D of indices, an offset h and vectors W."""

    score: Term  # of n, D, h, W and σ: the supremum
    mean: Term  # of n, D, h and W: its mean over the signs
    plain: Term  # of n, D and W: the same with no offset
    empty: Claim
    step: Claim
    none: Claim


def _offsets(top: Term, indices: str) -> Offsets:
    set_sort = top.sort.parts[0]
    (D,), (z,) = variables("D", set_sort), variables("z", set_sort.parts[0])
    (h,), (W,) = variables("h", function(z.sort, REAL)), variables("W", function(z.sort, VECTOR))
    score = lam([n, D, h, W, sigma], top(D, lam(z, h(z) + dot(n, sigma, W(z)))))
    mean = lam([n, D, h, W], sign_mean(n, score(n, D, h, W)))
    plain = lam([n, D, W], sign_mean(n, lam(sigma, top(D, lam(z, dot(n, sigma, W(z)))))))
    moved = lam(z, h(z) + W(z, n)), lam(z, h(z) - W(z, n))

    @lemma(f"signs.offset-empty-{indices}", then=eq(mean(0, D, h, W), top(D, h)))
    def empty(p: Proof) -> None:
        """With no signs, only the offset is left."""
        with alike(p, score(0, D, h, W, ONES), top(D, h), z):
            p.show(by=dot_empty(sigma=ONES, u=W(z)))
        p.show(by=sign_empty(F=score(0, D, h, W)))

    @lemma(
        f"signs.offset-step-{indices}",
        given=natural(n),
        then=eq(2 * mean(n + 1, D, h, W), mean(n, D, moved[0], W) + mean(n, D, moved[1], W)),
    )
    def step(p: Proof) -> None:
        """The last term joins the offset, with either sign."""
        whole, (up, down) = score(n + 1, D, h, W), (score(n, D, one, W) for one in moved)
        with p.proving(for_all_signs(eq(both_signs(whole, n, sigma), up(sigma) + down(sigma)))):
            for value, part in ((1, up), (-1, down)):
                with alike(p, whole(with_sign(sigma, n, value)), part(sigma), z):
                    p.show(by=p.use(dot_last(c=value, u=W(z))), only=True)
        p.use(sign_step(F=whole, F1=up, F2=down))

    @lemma(f"signs.offset-none-{indices}", then=eq(mean(n, D, lam(z, 0), W), plain(n, D, W)))
    def none(p: Proof) -> None:
        """An offset of 0 changes nothing."""
        shifted, unshifted = (side.args[-1](sigma) for side in p.goal.args)
        with alike(p, p.goal.args[0], p.goal.args[1], sigma), alike(p, shifted, unshifted, z):
            p.show()

    return Offsets(score, mean, plain, empty, step, none)


by_number, by_vector = _offsets(sup, "reals"), _offsets(sup_vectors, "vectors")
W1, W2 = variables("W1 W2", function(REAL, VECTOR))
mirrored = lam([W1, W2, k], forall(j, eq(W1(j, k), W2(j, k))) | forall(j, eq(W1(j, k), -W2(j, k))))
_same_offset = lam([g, h], forall(j, eq(g(j), h(j))))
_same_mean = lam(
    [n, g, h], eq(by_number.mean(n, natural, g, W1), by_number.mean(n, natural, h, W2))
)


@lemma(
    "signs.offset-same",
    given=[natural(n), each(mirrored(W1, W2, k), n), _same_offset(g, h)],
    then=_same_mean(n, g, h),
)
def same_up_to_sign(p: Proof) -> None:
    """Only the first n coordinates matter, and each of them only up to its sign."""
    g1, h1 = variables("g1 h1", VECTOR)
    holds = lam(m, forall([g1, h1], _same_mean(m, g1, h1), where=_same_offset(g1, h1)))
    sides = ((g1, W1), (h1, W2))
    with p.proving(holds(0)):
        hints: list[Hint] = [
            by_number.empty(D=natural, h=offset, W=vectors) for offset, vectors in sides
        ]
        p.show(by=[p.same(sup(natural, g1), sup(natural, h1)), *hints], only=True)
    with p.proving(each(implies(holds(k), holds(k + 1)), n), fix=[m, g1, h1]):
        p.have(natural(m))
        steps = [p.use(by_number.step(n=m, D=natural, h=one, W=vectors)) for one, vectors in sides]
        first, second = (
            [lam(j, one(j) + vectors(j, m)), lam(j, one(j) - vectors(j, m))]
            for one, vectors in sides
        )
        either = p.use(p.at(each(mirrored(W1, W2, k), n), m))
        for way, partners in zip(either.formula.args, (second, second[::-1]), strict=True):
            with p.case(way):
                hints = []
                for pair in zip(first, partners, strict=True):
                    with p.proving(_same_offset(*pair)):
                        p.show(by=[p.at(way, j), p.at(_same_offset(g1, h1), j)], only=True)
                    hints.append(p.use(p.at(holds(m), *pair)))
                p.show(by=[*steps, *hints], only=True)
    p.use(p.use(induction_up_to(K=n, A=holds))(g, h))
