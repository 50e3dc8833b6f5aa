"""Sequences may be defined by recursion: a consequence of induction."""

from theorems.analysis import naturals
from theorems.analysis.notions import natural
from theorems.symbols import a, g, h, k, m, n, t
from verify.logic import REAL, Proof, Term, eq, exists, forall, function, if_else, lam, lemma, some
from verify.logic import variables

(G,) = variables("G", function(REAL, REAL, REAL))


def _steps(sequence: Term, end: Term) -> Term:
    return forall(k, eq(sequence(k + 1), G(k, sequence(k))), where=[natural(k), k < end])


def _solves(sequence: Term, end: Term) -> Term:
    return eq(sequence(0), a) & _steps(sequence, end)


@lemma("analysis.recursion-segment", given=natural(n), then=exists(g, _solves(g, n)))
def segment(p: Proof) -> None:
    """A first term and a rule for the next one give the first n terms: add one at a time."""
    solvable = lam(n, exists(g, _solves(g, n)))
    p.have(solvable(0), witness=[lam(t, a)], by=naturals.nonnegative)
    with p.proving(forall(m, solvable(m + 1), where=[natural(m), solvable(m)])):
        p.obtain(g, p.have(solvable(m)))
        longer = lam(t, if_else(eq(t, m + 1), G(m, g(m)), g(t)))
        with p.proving(_steps(longer, m + 1)):
            p.show(by=[p.at(_steps(g, m), k), naturals.discrete(n=k)])
        p.show(witness=[longer], by=naturals.nonnegative(n=m))
    p.use(naturals.induction(A=solvable))


@lemma(
    "analysis.recursion-unique",
    given=[natural(n), n <= m, _solves(g, n), _solves(h, m)],
    then=eq(g(n), h(n)),
)
def unique(p: Proof) -> None:
    """Two solutions of one recursion agree as far as both go."""
    agree = lam(t, (t > n) | eq(g(t), h(t)))
    with p.proving(forall(t, agree(t + 1), where=[natural(t), agree(t)])):
        p.show(by=[p.at(_steps(g, n), t), p.at(_steps(h, m), t)])
    p.use(naturals.induction(A=agree))


@lemma(
    "analysis.recursion",
    then=exists(g, eq(g(0), a), forall(n, eq(g(n + 1), G(n, g(n))), where=natural(n))),
)
def recursion(p: Proof) -> None:
    """Dedekind's recursion theorem: a first term and a rule for the next one define a sequence."""
    up_to = lam(n, some(g, _solves(g, n)))
    with p.proving(forall(n, _solves(up_to(n), n), where=natural(n))) as solved:
        p.use(segment())
    diagonal = lam(n, up_to(n, n))
    with p.proving(forall(n, eq(diagonal(n + 1), G(n, diagonal(n))), where=natural(n))):
        p.use(solved(n))
        p.use(solved(n + 1), by=naturals.successor())
        p.use(unique(g=up_to(n), h=up_to(n + 1), m=n + 1))
        p.show(by=p.at(_steps(up_to(n + 1), n + 1), n))
    p.use(solved(0), by=naturals.zero)
    p.show(witness=[diagonal])
