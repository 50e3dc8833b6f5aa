"""Cross-entropy is regular, and may be mixed with pairwise and one-versus-all losses."""

from theorems.analysis.elementary import exp_near_zero, exp_negative, exp_positive, exp_sum
from theorems.analysis.elementary import log_increasing, log_of, log_quotient, log_tangent
from theorems.analysis.notions import natural
from theorems.analysis.sums import K, argmax, each, sum_below, sum_linear, sum_swapped, swapped
from theorems.analysis.sums import total
from theorems.multiclass.definitions import C, argmax_calibrated, equivariant, f, surrogate
from theorems.multiclass.definitions import unconstrained, ww, y
from theorems.multiclass.families.notions import SOURCE, cross_entropy, partition, steep
from theorems.multiclass.families.pairwise import moves, only_zero, pairwise_parts
from theorems.multiclass.families.pairwise import pairwise_parts_ties, pairwise_regular
from theorems.multiclass.families.pairwise import separable_parts, separable_parts_ties
from theorems.multiclass.families.pairwise import separable_regular, steep_on_top
from theorems.multiclass.families.regular import bends_little, by_sum, keeps_order, kinkless
from theorems.multiclass.families.regular import mixture_parts_ties, mixture_regular, parted
from theorems.multiclass.families.regular import parts_at, parts_ties, regular, regular_calibrated
from theorems.multiclass.families.separable import OVA
from theorems.multiclass.families.softmax import partition_exceeds
from theorems.symbols import HALF, a, b, c, epsilon, k, phi, r, s, t, w
from verify.logic import Proof, any_of, claim, eq, exp, lam, lemma, log, minimum
from verify.trusted.kernel.terms import as_term

_WW, _CE = ww(K, phi), cross_entropy(K)


@lemma(
    "multiclass.exp-bend",
    given=[abs(s) <= t, t <= HALF],
    then=exp(w + s) + exp(w - s) <= (2 + 4 * t * t) * exp(w),
)
def exp_bend(p: Proof) -> None:
    """The second difference of the exponential is of second order."""
    p.use(exp_negative(t=s))
    p.use(exp_near_zero(t=s))
    p.use(exp_near_zero(t=-s))
    small = [p.have(abs(exp(step) - 1) <= 2 * t) for step in (s, -s)]
    even = p.have(
        exp(s) + exp(-s) <= 2 + 4 * t * t, by=[*small, eq(exp(s) * exp(-s), 1)], only=True
    )
    sums = [exp_sum(s=w, t=step) for step in (s, -s)]
    p.show(by=[*sums, exp_positive(t=w), p.times(exp(w), even)])


@lemma(
    "multiclass.log-bend",
    given=[a > 0, b > 0, c > 0, a + b <= (2 + r) * c],
    then=log(a) + log(b) <= 2 * log(c) + r,
)
def log_bend(p: Proof) -> None:
    """The logarithm lies below its tangent."""
    for value in (a, b):
        p.use(log_quotient(s=value, t=c))
        p.use(log_tangent(t=value / c))
    p.have(a / c + b / c <= 2 + r, by=[c > 0, a + b <= (2 + r) * c], only=True)


@lemma(
    "multiclass.cross-entropy-regular",
    given=natural(K),
    then=regular(K, _CE) & parts_ties(K, C, _CE),
)
def cross_entropy_regular(p: Proof) -> None:
    """Cross-entropy is regular, and parts ties."""
    summand = lam(f, lam(k, exp(f(k))))
    with p.proving(surrogate(K, unconstrained, _CE), fix=[f, y]):
        p.use(partition_exceeds())
        p.show(
            by=[
                cross_entropy,
                log_of(s=f(y), t=exp(f(y))),
                log_increasing(s=partition, t=exp(f(y))),
            ]
        )
    p.idea("The order and the symmetry are read off the formula.")
    with p.proving(keeps_order(K, _CE), fix=[f, a, b]):
        p.show(by=cross_entropy)
    with p.proving(equivariant(K, unconstrained, _CE), fix=[f, a, b]):
        moved = swapped(f, a, b)
        p.use(sum_swapped(g=summand(f), h=summand(moved)))
        with p.proving(each(eq(_CE(moved, k), swapped(_CE(f), a, b, k))), fix=[y]):
            p.show(by=cross_entropy)
    with p.proving(parts_at(_CE, as_term(1), as_term(1))):
        p.show(by=[cross_entropy, argmax])
    p.have(parts_ties(K, C, _CE), witness=[1, 1])
    p.idea(
        "Each exponential bends by a factor of order t², so the logarithm of their sum bends that"
        " little."
    )
    with p.proving(kinkless(K, _CE), fix=[epsilon]):
        p.take(minimum(HALF, epsilon / 4))
        with p.proving(bends_little(_CE, epsilon, minimum(HALF, epsilon / 4))):
            up, down, now = map(summand, moves)
            both = lam(k, up(k) + down(k))
            with p.proving(each(both(k) <= (2 + 4 * t * t) * now(k))):
                p.use(exp_bend(w=f(k), s=parted(t)(k) - f(k)))
            p.use(sum_below(z=both, g=now, h=now, a=2 + 4 * t * t, b=0, c=0))
            p.use(sum_linear(z=both, g=up, h=down, a=1, b=1, c=0))
            for scores in moves:
                p.use(partition_exceeds(f=scores))
            p.use(log_bend(a=total(K, up), b=total(K, down), c=partition, r=4 * t * t))
            p.have(_CE(f, y) >= 0, by=surrogate)
            p.have(4 * t * t <= epsilon * t, by=p.times(t, 4 * t <= epsilon))
            p.have(
                epsilon * t * _CE(f, y) >= 0,
                by=[p.times(epsilon, t), p.times(epsilon * t, _CE(f, y))],
            )
            p.show(by=cross_entropy)


_sum = lam([f, y], 1 * OVA(f, y) + _WW(f, y))
_mixture = lam([f, y], w * _CE(f, y) + _sum(f, y))


@claim(
    "multiclass.mixture",
    given=[
        natural(K),
        w >= 0,
        *separable_parts,
        *pairwise_parts,
        by_sum(K, C),
        any_of(w > 0, steep_on_top, steep(phi, only_zero)),
    ],
    then=argmax_calibrated(K, C, _mixture),
    source=SOURCE,
)
def mixture(p: Proof) -> None:
    """A sum of cross-entropy, a one-versus-all loss and a pairwise loss is calibrated if all three
    are regular and one of them parts ties.
    """
    p.use(pairwise_regular())
    p.use(separable_regular())
    p.use(cross_entropy_regular())
    p.use(mixture_regular(w=1, Psi=OVA, Phi=_WW))
    p.use(mixture_regular(Psi=_CE, Phi=_sum))
    inside = [
        pairwise_parts_ties(),
        separable_parts_ties(),
        mixture_parts_ties(w=1, Psi=OVA, Phi=_WW),
    ]
    p.use(mixture_parts_ties(Psi=_CE, Phi=_sum), by=inside)
    p.use(regular_calibrated(Psi=_mixture))
