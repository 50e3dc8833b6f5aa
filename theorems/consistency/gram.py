"""A positive definite kernel is rich enough on a finite feature space."""

from theorems.analysis.euclidean import dot, termwise, u, v, z
from theorems.analysis.notions import indicator, natural
from theorems.analysis.sums import VECTOR, each, induction_up_to, label, last_label, no_label
from theorems.analysis.sums import sum_single, total
from theorems.sources import dhillon
from theorems.symbols import c, i, k, m, n
from verify.logic import REAL, Proof, Term, claim, define, eq, exists, forall, function, implies
from verify.logic import lam, lemma, ne, variables

SOURCE = dhillon("§2, §3")
(K,) = variables("K", function(REAL, VECTOR))  # K(i, k): the kernel at the points i and k


def _image(coefficients: Term) -> Term:
    return lam(i, dot(m, K(i), coefficients))


positive_definite = define(
    "positive_definite",
    [m, K],
    forall(v, dot(m, v, _image(v)) > 0, where=exists(k, label(m, k), ne(v(k), 0))),
    "The m × m matrix K has vᵀKv > 0 for every v other than 0.",
    tex=r"#2 \succ 0 \text{ on } \mathbb{R}^{#1}",
)


def _fits(size: Term, coefficients: Term, target: Term) -> Term:
    """The first coefficients alone give the target at the first points."""
    return forall(k, eq(coefficients(k), 0), where=k >= size) & each(
        eq(_image(coefficients)(k), target(k)), size
    )


def _solvable(size: Term) -> Term:
    return forall(z, exists(u, _fits(size, u, z)))


@lemma(
    "consistency.gram-pivot",
    given=[natural(m), positive_definite(m, K), label(m, n), _solvable(n)],
    then=exists(
        v, _image(v)(n) > 0, forall(k, eq(v(k), 0), where=k > n), each(eq(_image(v)(k), 0), n)
    ),
)
def pivot(p: Proof) -> None:
    """A step of Gaussian elimination: the next pivot of a positive definite matrix is positive."""
    p.obtain(u, p.at(_solvable(n), lam(i, K(i, n))))
    basis = lam(k, indicator(eq(k, n)))
    step = lam(k, basis(k) - u(k))
    with p.proving(each(eq(_image(step)(k), 0), n), fix=[i]):
        termwise(p, eq(_image(step)(i), _image(basis)(i) - _image(u)(i)), indicator)
        p.use(sum_single(K=m, a=n, c=0, g=lam(k, K(i, k) * basis(k))))
        p.have(eq(_image(basis)(i), K(i, n)), by=dot)
    p.have(eq(step(n), 1))
    p.have(exists(k, label(m, k), ne(step(k), 0)), witness=[n])
    p.use(p.at(positive_definite(m, K), step))
    terms = lam(k, step(k) * _image(step)(k))
    p.use(sum_single(K=m, a=n, c=0, g=terms))
    p.have(
        eq(dot(m, step, _image(step)), total(m, terms)), by=dot(m, step, _image(step)), only=True
    )
    p.show(witness=[step])


@claim(
    "consistency.gram-represents",
    given=[natural(m), positive_definite(m, K)],
    then=exists(u, each(eq(_image(u)(k), z(k)), m)),
    source=SOURCE,
)
def represents(p: Proof) -> None:
    """On m points, a positive definite Gram matrix represents every function z: some combination u
    of its columns equals z. So the kernel's space has no approximation error there."""
    holds = lam(n, _solvable(n))
    (target,) = variables("y", VECTOR)
    with p.proving(holds(0), fix=[target]):
        p.show(witness=[lam(k, 0)], by=no_label)
    with p.proving(each(implies(holds(k), holds(k + 1)), m), fix=[n, target]):
        p.obtain(u, p.at(holds(n), target))
        p.obtain(v, pivot())
        missing = target(n) - _image(u)(n)
        p.obtain(c, eq(c * _image(v)(n), missing), witness=[missing / _image(v)(n)])
        better = lam(k, u(k) + c * v(k))
        with p.proving(each(eq(_image(better)(k), target(k)), n + 1), fix=[i]):
            termwise(p, eq(_image(better)(i), _image(u)(i) + c * _image(v)(i)))
            p.show(by=last_label(k=i))
        p.show(witness=[better])
    p.obtain(u, p.use(induction_up_to(K=m, A=holds))(z))
    p.show(witness=[u])
