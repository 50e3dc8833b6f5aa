"""Vectors of any length K, and their sums.

A vector is a function on ℝ that is read at 0, 1, …, K − 1. Its other values play no part.
"""

from theorems.analysis import naturals
from theorems.analysis.notions import A, natural
from theorems.analysis.recursion import recursion
from theorems.symbols import a, b, c, g, h, k, n, s, t
from verify.logic import REAL, Proof, Term, all_of, any_of, define, eq, exists, forall, function
from verify.logic import functions, if_else, iff, implies, lam, lemma, ne, some, variables

VECTOR = function(REAL, REAL)
(K,) = variables("K")
z, partial = functions("z sigma")

label = define(
    "label",
    [K, k],
    natural(k) & (k < K),
    "One of the K indices 0, 1, …, K − 1.",
    tex=r"#2 \in [#1]",
    transparent=True,
)


def each(formula: Term, size: Term | int = K) -> Term:
    """The formula holds at every index k."""
    return forall(k, formula, where=label(size, k))


_running = eq(partial(0), 0) & forall(n, eq(partial(n + 1), partial(n) + g(n)), where=natural(n))
total = define(
    "total",
    [K, g],
    some(partial, _running)(K),
    "The sum g(0) + … + g(K − 1), defined by recursion.",
    tex=r"\sum_{#{2.var} < #1} #{2.body}",
)
exchange = define(
    "exchange",
    [a, b, k],
    if_else(eq(k, a), b, if_else(eq(k, b), a, k)),
    "The permutation that exchanges a and b.",
    tex=r"\tau_{#1, #2}(#3)",
    transparent=True,
)
swapped = define(
    "swapped",
    [z, a, b, k],
    z(exchange(a, b, k)),
    "The vector z with its entries a and b exchanged.",
    tex=r"{#1}^{#2 \leftrightarrow #3}(#4)",
    transparent=True,
)
argmax = define(
    "argmax",
    [K, z, a],
    label(K, a) & each(z(k) <= z(a)),
    "No entry of z is greater than entry a.",
    tex=r"#3 \in \mathrm{argmax}_{[#1]}\, #2",
)
argmin = define(
    "argmin",
    [K, z, a],
    label(K, a) & each(z(a) <= z(k)),
    "No entry of z is less than entry a.",
    tex=r"#3 \in \mathrm{argmin}_{[#1]}\, #2",
)


@lemma(
    "analysis.induction-up-to", given=[natural(K), A(0), each(implies(A(k), A(k + 1)))], then=A(K)
)
def induction_up_to(p: Proof) -> None:
    """Induction that stops at K."""
    p.show(by=naturals.induction(A=lam(n, implies(n <= K, A(n))), n=K))


@lemma("analysis.no-label", then=~label(0, k))
def no_label(p: Proof) -> None:
    """A vector of length 0 has no entry."""
    p.show(by=naturals.nonnegative(n=k))


@lemma("analysis.last-label", given=natural(n), then=iff(label(n + 1, k), label(n, k) | eq(k, n)))
def last_label(p: Proof) -> None:
    """A vector of length n + 1 has one more index, n."""
    p.show(by=naturals.discrete(m=n, n=k))


@lemma("analysis.small-naturals", then=all_of(*map(natural, range(4))))
def small_naturals(p: Proof) -> None:
    """0, 1, 2 and 3 are natural numbers."""
    p.show(by=[naturals.zero, *(naturals.successor(n=size) for size in range(3))])


@lemma(
    "analysis.small-labels",
    then=all_of(
        *(iff(label(size, k), any_of(*(eq(k, at) for at in range(size)))) for size in (1, 2, 3))
    ),
)
def small_labels(p: Proof) -> None:
    """The indices of a vector of length 1, 2 or 3."""
    p.show(by=[small_naturals, no_label(), *(last_label(n=size) for size in range(3))])


@lemma(
    "analysis.sum-recursion",
    given=natural(n),
    then=eq(total(0, g), 0) & eq(total(n + 1, g), total(n, g) + g(n)),
)
def sum_step(p: Proof) -> None:
    """The empty sum is 0, and each term is added in its turn."""
    p.use(recursion(a=0, G=lam([t, s], s + g(t))))
    p.show(by=total)


@lemma("analysis.sum-empty", then=eq(total(0, g), 0))
def sum_empty(p: Proof) -> None:
    """The empty sum is 0."""
    p.show(by=[sum_step(n=0), naturals.zero])


@lemma(
    "analysis.small-sums",
    then=eq(total(2, g), g(0) + g(1)) & eq(total(3, g), g(0) + g(1) + g(2)),
)
def small_sums(p: Proof) -> None:
    """Sums of two and of three terms, written out."""
    p.show(by=[small_naturals, *(sum_step(n=size) for size in range(3))])


def by_terms(p: Proof, formula: Term, *summands: Term) -> None:
    """Prove a formula about sums of n terms at n = K, by adding one term at a time."""
    holds = lam(n, formula)
    with p.proving(each(implies(holds(k), holds(k + 1)))):
        p.show(by=[sum_step(g=summand, n=k) for summand in summands])
    p.use(induction_up_to(A=holds), by=[sum_empty(g=summand) for summand in summands])


@lemma(
    "analysis.sum-monotone", given=[natural(K), each(g(k) <= h(k))], then=total(K, g) <= total(K, h)
)
def sum_monotone(p: Proof) -> None:
    """Greater terms have a greater sum."""
    by_terms(p, total(n, g) <= total(n, h), g, h)


@lemma(
    "analysis.sum-equal",
    given=[natural(K), each(eq(g(k), h(k)))],
    then=eq(total(K, g), total(K, h)),
)
def sum_equal(p: Proof) -> None:
    """A sum depends on its K terms alone."""
    p.use(sum_monotone())
    p.use(sum_monotone(g=h, h=g))


@lemma(
    "analysis.sum-linear",
    given=[natural(K), each(eq(z(k), a * g(k) + b * h(k) + c))],
    then=eq(total(K, z), a * total(K, g) + b * total(K, h) + c * K),
)
def sum_linear(p: Proof) -> None:
    """Sums are linear."""
    holds = lam(n, eq(total(n, z), a * total(n, g) + b * total(n, h) + c * n))
    with p.proving(each(implies(holds(k), holds(k + 1)))):
        _, first, second = (
            p.have(eq(total(k + 1, v), total(k, v) + v(k)), by=sum_step(g=v, n=k))
            for v in (z, g, h)
        )
        p.show(by=[p.times(first, a), p.times(second, b)])
    p.use(induction_up_to(A=holds), by=[sum_empty(g=v) for v in (z, g, h)])


@lemma(
    "analysis.sum-below",
    given=[natural(K), each(z(k) <= a * g(k) + b * h(k) + c)],
    then=total(K, z) <= a * total(K, g) + b * total(K, h) + c * K,
)
def sum_below(p: Proof) -> None:
    """A linear upper bound on each term adds up."""
    bound = lam(k, a * g(k) + b * h(k) + c)
    p.use(sum_monotone(g=z, h=bound))
    p.use(sum_linear(z=bound))


@lemma(
    "analysis.sum-above",
    given=[natural(K), each(z(k) >= a * g(k) + b * h(k) + c)],
    then=total(K, z) >= a * total(K, g) + b * total(K, h) + c * K,
)
def sum_above(p: Proof) -> None:
    """A linear lower bound on each term adds up."""
    bound = lam(k, a * g(k) + b * h(k) + c)
    p.use(sum_monotone(g=bound, h=z))
    p.use(sum_linear(z=bound))


@lemma("analysis.sum-constant", given=[natural(K), each(eq(g(k), c))], then=eq(total(K, g), c * K))
def sum_constant(p: Proof) -> None:
    """K equal terms."""
    p.use(sum_linear(z=g, h=g, a=0, b=0))


@lemma("analysis.sum-nonnegative", given=[natural(K), each(g(k) >= 0)], then=total(K, g) >= 0)
def sum_nonnegative(p: Proof) -> None:
    """A sum of nonnegative terms is nonnegative."""
    p.use(sum_above(z=g, h=g, a=0, b=0, c=0))


@lemma(
    "analysis.sum-change-one",
    given=[natural(K), label(K, a), each(eq(k, a) | eq(g(k), h(k)))],
    then=eq(total(K, g) - total(K, h), g(a) - h(a)),
)
def sum_change_one(p: Proof) -> None:
    """Changing one term changes the sum by as much."""
    p.have(~label(0, a), by=no_label(k=a))
    p.have(each(iff(label(k + 1, a), label(k, a) | eq(a, k))), by=last_label(n=..., k=a))
    by_terms(p, eq(total(n, g) - total(n, h), if_else(label(n, a), g(a) - h(a), 0)), g, h)


@lemma(
    "analysis.sum-change-two",
    given=[
        natural(K),
        label(K, a),
        label(K, b),
        ne(a, b),
        each(eq(k, a) | eq(k, b) | eq(g(k), h(k))),
    ],
    then=eq(total(K, g) - total(K, h), g(a) - h(a) + g(b) - h(b)),
)
def sum_change_two(p: Proof) -> None:
    """Changing two terms changes the sum by as much."""
    halfway = lam(k, if_else(eq(k, a), h(k), g(k)))
    p.use(sum_change_one(h=halfway))
    p.use(sum_change_one(g=halfway, a=b))


@lemma(
    "analysis.sum-single",
    given=[natural(K), label(K, a), each(eq(k, a) | eq(g(k), c))],
    then=eq(total(K, g), g(a) + c * (K - 1)),
)
def sum_single(p: Proof) -> None:
    """A sum whose terms are all c, but for one."""
    p.use(sum_change_one(h=lam(k, c)))
    p.use(sum_constant(g=lam(k, c)))


@lemma(
    "analysis.sum-term", given=[natural(K), each(g(k) >= 0), label(K, a)], then=g(a) <= total(K, g)
)
def sum_term(p: Proof) -> None:
    """A sum of nonnegative terms is at least each of them."""
    rest = lam(k, if_else(eq(k, a), 0, g(k)))
    p.use(sum_change_one(h=rest))
    p.use(sum_nonnegative(g=rest))


@lemma(
    "analysis.sum-pair",
    given=[natural(K), each(g(k) >= 0), label(K, a), label(K, b), ne(a, b)],
    then=g(a) + g(b) <= total(K, g),
)
def sum_pair(p: Proof) -> None:
    """A sum of nonnegative terms is at least any two of them."""
    rest = lam(k, if_else(eq(k, a), 0, g(k)))
    p.use(sum_change_one(h=rest))
    p.use(sum_term(g=rest, a=b))


@lemma(
    "analysis.sum-swapped",
    given=[natural(K), label(K, a), label(K, b), each(eq(h(k), g(exchange(a, b, k))))],
    then=eq(total(K, h), total(K, g)),
)
def sum_swapped(p: Proof) -> None:
    """Exchanging two terms does not change a sum."""
    with p.case(eq(a, b)):
        p.use(sum_equal())
    with p.case(ne(a, b)):
        p.use(sum_change_two())


@lemma(
    "analysis.sum-padded",
    given=[natural(K), natural(n), n <= K, each(implies(k >= n, eq(g(k), 0)))],
    then=eq(total(K, g), total(n, g)),
)
def sum_padded(p: Proof) -> None:
    """Zeros at the end do not change a sum."""
    holds = lam(t, implies(t >= n, eq(total(t, g), total(n, g))))
    with p.proving(each(implies(holds(k), holds(k + 1)))):
        p.show(by=[sum_step(n=k), naturals.discrete(m=k)])
    p.use(induction_up_to(A=holds), by=naturals.nonnegative())


@lemma(
    "analysis.greatest-among",
    given=[natural(K), label(K, b), A(b)],
    then=exists(a, label(K, a), A(a), each(implies(A(k), z(k) <= z(a)))),
)
def greatest_among(p: Proof) -> None:
    """Among the indices that meet a condition, if there are any, one has the greatest entry."""
    best = lam([n, a], label(K, a) & A(a) & each(implies(A(k), z(k) <= z(a)), n))
    holds = lam(n, exists(a, best(n, a)))
    p.have(holds(0), witness=[b], by=no_label)
    with p.proving(each(implies(holds(k), holds(k + 1))), fix=[n]):
        p.obtain(a, best(n, a))
        p.show(witness=[if_else(A(n) & (z(n) > z(a)), n, a)], by=last_label(k=...))
    p.use(induction_up_to(A=holds))


@lemma("analysis.argmax-exists", given=[natural(K), K > 0], then=exists(a, argmax(K, z, a)))
def argmax_exists(p: Proof) -> None:
    """A vector has a greatest entry."""
    p.obtain(a, greatest_among(A=natural, b=0), by=naturals.zero)
    p.show(witness=[a], by=argmax)


@lemma("analysis.argmin-exists", given=[natural(K), K > 0], then=exists(a, argmin(K, z, a)))
def argmin_exists(p: Proof) -> None:
    """A vector has a least entry."""
    p.obtain(a, argmax_exists(z=lam(k, -z(k))))
    p.show(witness=[a], by=[argmax, argmin])
