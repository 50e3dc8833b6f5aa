"""A sum over the other labels of a proper margin loss is proper (`pairwise`)."""

from theorems.analysis import naturals
from theorems.analysis.notions import natural
from theorems.analysis.sums import VECTOR, K, each, induction_up_to, label, sum_constant, sum_empty
from theorems.analysis.sums import sum_equal, sum_linear, sum_nonnegative, sum_step, sum_term, total
from theorems.multiclass.definitions import C, Psi, f, inner, q, simplex
from theorems.multiclass.families.notions import softmax
from theorems.proper.gibbs import divergence, f0, least_at, reals, risk
from theorems.proper.links import gives, log_scores, softmax_of_logarithms
from theorems.proper.notions import elicits, full_support, proper_loss
from theorems.symbols import a, b, c, i, j, k, n, phi, r, s
from verify.logic import REAL, Proof, Q, Term, claim, eq, exists, exp, forall, function, implies
from verify.logic import lam, lemma, log, ne, variables

(G,) = variables("G", function(REAL, VECTOR))


def _rows(entries: Term, count: Term = K) -> Term:
    return total(count, lam(i, total(K, entries(i))))


def _columns(count: Term) -> Term:
    return lam(j, total(count, lam(i, G(i, j))))


@lemma("proper.double-sum", given=natural(K), then=eq(_rows(G), total(K, _columns(K))))
def double_sum(p: Proof) -> None:
    """A table may be added up by rows or by columns."""
    holds, row = lam(n, eq(_rows(G, n), total(K, _columns(n)))), lam(i, total(K, G(i)))
    with p.proving(each(eq(_columns(Q(0))(k), 0))):
        p.show(by=sum_empty(g=lam(i, G(i, k))))
    p.use(sum_constant(g=_columns(Q(0)), c=0))
    with p.proving(forall(n, implies(holds(n), holds(n + 1)), where=label(K, n))):
        with p.proving(each(eq(_columns(n + 1)(k), _columns(n)(k) + G(n, k)))):
            p.show(by=sum_step(g=lam(i, G(i, k))))
        p.use(sum_linear(z=_columns(n + 1), g=_columns(n), h=G(n), a=1, b=1, c=0))
        p.show(by=sum_step(g=row))
    p.use(induction_up_to(A=holds), by=sum_empty(g=row))


_both_ways = lam([i, j], G(i, j) + G(j, i))
_pairs_gain = forall([i, j], _both_ways(i, j) >= 0, where=[label(K, i), label(K, j)])


@lemma(
    "proper.pairs",
    given=[natural(K), _pairs_gain, label(K, a), label(K, b)],
    then=2 * _rows(G) >= _both_ways(a, b),
)
def pairs(p: Proof) -> None:
    """If each entry and its mirror image add to 0 or more, twice the sum is at least any pair."""
    row = lam(i, total(K, _both_ways(i)))
    with p.proving(each((row(k) >= 0) & eq(row(k), total(K, G(k)) + _columns(K)(k)))):
        with p.proving(forall(j, _both_ways(k, j) >= 0, where=label(K, j))):
            p.show(by=p.at(_pairs_gain, k, j))
        p.use(sum_nonnegative(g=_both_ways(k)))
        p.use(sum_linear(z=_both_ways(k), g=G(k), h=lam(i, G(i, k)), a=1, b=1, c=0))
    p.use(sum_linear(z=row, g=lam(i, total(K, G(i))), h=_columns(K), a=1, b=1, c=0))
    p.use(double_sum())
    p.use(sum_term(g=row))
    with p.proving(each(_both_ways(a, k) >= 0)):
        p.show(by=p.at(_pairs_gain, a, k))
    p.use(sum_term(g=_both_ways(a), a=b))


_mirrored = lam(s, phi(-s))
_elicits = elicits(reals, exp, phi, _mirrored)
_best = log_scores(c)
_gain = lam([i, j], q(i) * (phi(f(i) - f(j)) - phi(_best(i) - _best(j))))
_pair = _gain(a, b) + _gain(b, a)


@lemma(
    "proper.one-pair",
    given=[_elicits, q(a) > 0, q(b) > 0],
    then=(_pair >= 0) & implies(_pair <= 0, eq(f(a) - f(b), _best(a) - _best(b))),
)
def one_pair(p: Proof) -> None:
    """Two labels together are a binary problem, whose best margin is their log-odds."""
    margin, best = f(a) - f(b), _best(a) - _best(b)
    odds = p.inequality(eq(exp(best) * q(b), q(a)), [q(a) > 0, q(b) > 0])
    turned = [
        p.have(eq(phi(-margin), phi(f(b) - f(a))), only=True),
        p.have(eq(phi(-best), phi(_best(b) - _best(a))), only=True),
    ]
    gap = p.let(r, exp(best) * (phi(margin) - phi(best)) + phi(-margin) - phi(-best))
    scaled = p.have(eq(_pair, q(b) * r), by=[odds, gap, *turned], only=True)
    apart = p.have(
        implies(ne(margin, best), r > 0), by=[p.at(_elicits, margin, best), gap], only=True
    )
    same = p.have(implies(eq(margin, best), eq(r, 0)), by=gap, only=True)
    p.show(by=[scaled, apart, same, q(b) > 0, p.times(q(b), r)], only=True)


@lemma(
    "proper.softmax-shifted",
    given=[full_support(K, q), each(eq(f(k), log(q(k)) + c))],
    then=gives(softmax(K)),
)
def softmax_shifted(p: Proof) -> None:
    """Scores that are log q plus a shift, at the K labels, have the softmax q."""
    p.have(natural(K), by=[full_support, simplex])
    same = p.use(sum_equal(g=lam(k, exp(f(k))), h=lam(k, exp(_best(k)))))
    logarithms = p.use(softmax_of_logarithms())
    with p.proving(gives(softmax(K))):
        facts = [p.have(eq(f(k), _best(k))), p.have(eq(softmax(K, _best, k), q(k)), by=logarithms)]
        p.show(by=[softmax, same, *facts], only=True)


_pairwise = forall(f, each(eq(Psi(f, k), total(K, lam(j, phi(f(k) - f(j)))) + b)))
_reaches = forall(q, exists(c, C(_best)), where=full_support(K, q))


@claim(
    "proper.pairwise",
    given=[K >= 2, _pairwise, _elicits, _reaches],
    then=proper_loss(K, C, Psi, softmax(K)),
)
def pairwise(p: Proof) -> None:
    """Σ φ(f(y) − f(j)) is proper for the softmax if, at the odds eᵗ, φ's best margin is t."""
    wanted = exists(f0, C(f0), least_at(f0, softmax(K)))
    with p.proving(forall(q, wanted, where=full_support(K, q))):
        p.have(natural(K) & each(q(k) > 0), by=[full_support, simplex])
        p.have(label(K, 0), by=naturals.zero)
        p.obtain(c, p.at(_reaches, q))
        with p.proving(least_at(_best, softmax(K))):
            # The excess risk is the sum of a table, whose mirrored entries are binary problems.
            p.idea(
                "Write the excess over the scores log q as a double sum, with one entry for each"
                " ordered pair."
            )
            means = [lam(k, q(k) * Psi(own, k)) for own in (f, _best)]
            with p.proving(each(eq(total(K, _gain(k)), means[0](k) - means[1](k)))):
                own, best = (lam(j, phi(scores(k) - scores(j))) for scores in (f, _best))
                facts = [p.use(sum_linear(z=_gain(k), g=own, h=best, a=q(k), b=-q(k), c=0))]
                facts += [p.use(p.at(_pairwise, scores, k)) for scores in (f, _best)]
                p.show(by=facts, only=True)
            row = lam(i, total(K, _gain(i)))
            whole = p.use(sum_linear(z=row, g=means[0], h=means[1], a=1, b=-1, c=0))
            excess = p.have(eq(risk(f) - risk(_best), _rows(_gain)), by=[inner, whole], only=True)
            p.idea(
                "The two entries of a pair add up to at least 0, and to 0 only at the pair's log-"
                " odds."
            )
            both = forall([i, j], _gain(i, j) + _gain(j, i) >= 0, where=[label(K, i), label(K, j)])
            with p.proving(both):
                p.show(by=p.use(one_pair(a=i, b=j)), only=True)
            shift = f(0) - log(q(0))
            tight = implies(risk(f) - risk(_best) <= 0, eq(f(k), log(q(k)) + shift))
            with p.proving(each((risk(f) - risk(_best) >= 0) & tight)) as each_label:
                facts = [p.use(pairs(G=_gain, a=k, b=0)), p.use(one_pair(a=k, b=0)), excess]
                p.show(by=facts, only=True)
            least = p.have(risk(f) - risk(_best) >= 0, by=each_label(0))
            p.idea("So a minimiser differs from log q by a shift, and its softmax is q.")
            with p.proving(implies(risk(f) - risk(_best) <= 0, gives(softmax(K)))) as only_there:
                with p.proving(each(eq(f(k), log(q(k)) + shift))):
                    p.show(by=each_label(k))
                p.use(softmax_shifted(c=shift))
            p.show(by=[least, only_there], only=True)
        p.show(witness=[_best])
    p.use(divergence(link=softmax(K)))
