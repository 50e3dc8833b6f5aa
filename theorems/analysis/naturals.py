"""The natural numbers, as a subset of the reals."""

from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import A, natural, sup, tends_to
from theorems.symbols import a, b, epsilon, k, m, n, t
from verify.logic import Proof, eq, exists, forall, iff, implies, lam, lemma, ne


@lemma("analysis.natural-zero", then=natural(0))
def zero(p: Proof) -> None:
    """0 is a natural number."""
    p.show(by=natural)


@lemma("analysis.natural-successor", given=natural(n), then=natural(n + 1))
def successor(p: Proof) -> None:
    """So is the successor of one."""
    p.fix(A)
    p.show(by=p.at(natural(n), A))


@lemma(
    "analysis.induction",
    given=[A(0), forall(k, A(k + 1), where=[natural(k), A(k)]), natural(n)],
    then=A(n),
)
def induction(p: Proof) -> None:
    """The principle of induction."""
    p.show(by=[p.at(natural(n), lam(t, natural(t) & A(t))), zero, successor])


@lemma("analysis.natural-cases", given=natural(n), then=eq(n, 0) | (natural(n - 1) & (n >= 1)))
def cases(p: Proof) -> None:
    """A natural number is 0 or a successor."""
    p.show(by=induction(A=lam(n, eq(n, 0) | (natural(n - 1) & (n >= 1)))))


@lemma("analysis.natural-nonnegative", given=natural(n), then=n >= 0)
def nonnegative(p: Proof) -> None:
    """No natural number is negative."""
    p.show(by=cases())


@lemma("analysis.natural-gap", given=[natural(m), natural(n), m < n], then=m + 1 <= n)
def discrete(p: Proof) -> None:
    """No natural number lies strictly between m and m + 1."""
    gap = lam(m, forall(t, m + 1 <= t, where=[natural(t), m < t]))
    p.have(gap(0), by=cases)
    p.have(forall(k, implies(natural(k) & gap(k), gap(k + 1))), by=[cases, nonnegative])
    p.use(induction(A=gap, n=m))


@lemma("analysis.natural-sum", given=[natural(m), natural(n)], then=natural(m + n))
def addition(p: Proof) -> None:
    """The natural numbers are closed under addition."""
    p.show(by=[induction(A=lam(n, natural(m + n))), successor])


@lemma("analysis.archimedean", then=exists(n, natural(n), b < n))
def archimedean(p: Proof) -> None:
    """The natural numbers are unbounded."""
    itself = lam(t, t)
    with p.proving(~forall(n, n <= b, where=natural(n))):
        top = sup(natural, itself)
        p.obtain(k, over_reals.sup_approach(D=natural, g=itself, s=0, b=top - 1), by=zero)
        p.show(by=[over_reals.sup_upper(D=natural, g=itself, s=k + 1), successor(n=k)])


@lemma("analysis.constant-limit", then=iff(tends_to(lam(n, a), b), eq(a, b)))
def constant_limit(p: Proof) -> None:
    """A constant sequence tends to its value, and to nothing else."""
    with p.proving(implies(eq(a, b), tends_to(lam(n, a), b)), fix=[epsilon]):
        p.show(witness=[0])
    with p.proving(implies(ne(a, b), ~tends_to(lam(n, a), b))):
        late = p.obtain(m, p.at(tends_to(lam(n, a), b), abs(a - b)))
        p.obtain(n, archimedean(b=m))
        p.show(by=late(n))
