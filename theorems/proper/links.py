"""The scores at which the softmax or the sigmoid equals given probabilities (`softmax_scores`,
`sigmoid_scores`), and the test for a loss that is not proper (`rival`)."""

from theorems.analysis import naturals
from theorems.analysis.elementary import exp_positive, log_of
from theorems.analysis.notions import natural
from theorems.analysis.sums import K, each, label, small_labels, small_sums, sum_linear, sum_pair
from theorems.analysis.sums import sum_term, total
from theorems.multiclass.definitions import C, Psi, f, inner, q, simplex, v
from theorems.multiclass.families.notions import partition, softmax
from theorems.proper.notions import best_scores, full_support, link, proper_loss, sigmoid_link
from theorems.symbols import a, c, j, k, s
from verify.logic import Proof, Term, claim, eq, exists, exp, forall, if_else, iff, lam, lemma, log
from verify.logic import ne, strictly_between

powers = lam(k, exp(f(k)))


def gives(chosen: Term, scores: Term = f, size: Term | int = K) -> Term:
    """The link of these scores is q."""
    return each(eq(chosen(scores, k), q(k)), size)


def log_scores(shift: Term) -> Term:
    return lam(j, log(q(j)) + shift)


@lemma(
    "proper.softmax-entry",
    given=[natural(K), label(K, a)],
    then=(partition > 0) & (softmax(K, f, a) > 0) & eq(softmax(K, f, a) * partition, exp(f(a))),
)
def softmax_entry(p: Proof) -> None:
    """A softmax is positive, and so is its denominator."""
    p.use(sum_term(g=powers), by=exp_positive)
    p.have((partition > 0) & (exp(f(a)) > 0), by=exp_positive(t=f(a)))
    p.show(by=softmax)


@lemma(
    "proper.softmax-inside",
    given=[natural(K), K >= 2, label(K, a)],
    then=strictly_between(0, softmax(K, f, a), 1),
)
def softmax_inside(p: Proof) -> None:
    """With two labels or more, a softmax is less than 1."""
    p.let(j, if_else(eq(a, 0), 1, 0))
    p.have(label(K, j) & ne(a, j), by=[naturals.zero, naturals.successor(n=0)])
    p.use(sum_pair(g=powers, b=j), by=exp_positive)
    below = p.have(exp(f(a)) < partition, by=exp_positive(t=f(j)))
    p.show(by=[p.use(softmax_entry()), below], only=True)


@lemma(
    "proper.softmax-scores",
    given=[full_support(K, q), gives(softmax(K)), label(K, a)],
    then=eq(f(a), log(q(a)) + log(partition)),
)
def softmax_scores(p: Proof) -> None:
    """Scores whose softmax is q are log q, up to a shift."""
    p.have(natural(K), by=[full_support, simplex])
    entry = p.use(softmax_entry())
    same = p.have(eq(softmax(K, f, a), q(a)))
    product = p.have(eq(q(a) * partition, exp(f(a))) & (q(a) > 0), by=[entry, same], only=True)
    p.inequality(eq(log(q(a) * partition), log(q(a)) + log(partition)), [q(a) > 0, partition > 0])
    p.use(log_of(s=f(a), t=q(a) * partition), by=product)


@lemma(
    "proper.softmax-of-logarithms",
    given=full_support(K, q),
    then=gives(softmax(K), log_scores(c)) & eq(log(total(K, lam(k, exp(log(q(k)) + c)))), c),
)
def softmax_of_logarithms(p: Proof) -> None:
    """The softmax of log q is q, whatever shift is added."""
    p.have(natural(K) & each(q(k) > 0) & eq(total(K, q), 1), by=[full_support, simplex])
    own = lam(k, exp(log(q(k)) + c))
    with p.proving(each(eq(own(k), exp(c) * q(k)))) as scaled:
        p.have(q(k) > 0)
        p.inequality(p.goal, where=q(k) > 0)
    whole = p.use(sum_linear(z=own, g=q, h=q, a=exp(c), b=0, c=0))
    whole = p.have(eq(total(K, own), exp(c)), by=[whole, eq(total(K, q), 1)], only=True)
    p.use(log_of(s=c, t=total(K, own)))
    with p.proving(gives(softmax(K), log_scores(c))):
        p.show(by=[softmax, whole, p.use(scaled(k)), exp_positive(t=c)], only=True)


@lemma(
    "proper.two-labels", given=full_support(2, q), then=(q(0) > 0) & (q(1) > 0) & eq(q(0) + q(1), 1)
)
def two_labels(p: Proof) -> None:
    """Two probabilities with full support."""
    p.have(label(2, 0) & label(2, 1), by=[small_labels(k=0), small_labels(k=1)])
    p.have(each(q(k) > 0, 2) & eq(total(2, q), 1), by=[full_support, simplex])
    p.show(by=small_sums(g=q))


log_odds = log(q(1)) - log(q(0))


@lemma(
    "proper.sigmoid-scores",
    given=full_support(2, q),
    then=iff(gives(sigmoid_link, size=2), eq(f(0), log_odds)) & eq(exp(log_odds) * q(0), q(1)),
)
def sigmoid_scores(p: Proof) -> None:
    """The sigmoid is q at just one score, the log-odds."""
    known = p.use(two_labels())
    odds = p.inequality(eq(exp(log_odds) * q(0), q(1)), [q(0) > 0, q(1) > 0])
    share = p.let(s, 1 / (1 + exp(f(0))))
    other = p.inequality(eq(1 / (1 + exp(-f(0))), 1 - 1 / (1 + exp(f(0)))))
    p.have(eq(sigmoid_link(f, 0), s) & eq(sigmoid_link(f, 1), 1 - s), by=[sigmoid_link, other])
    facts = [known, odds, p.use(exp_positive(t=f(0))), share]
    p.have(iff(eq(s, q(0)), eq(exp(f(0)), exp(log_odds))), by=facts, only=True)
    inverse = [log_of(s=x, t=exp(x)) for x in (f(0), log_odds)]
    p.have(iff(eq(s, q(0)), eq(f(0), log_odds)), by=inverse)
    p.have(label(2, 0), by=small_labels(k=0))
    with p.case(eq(s, q(0))), p.proving(gives(sigmoid_link, size=2)):
        p.show(by=small_labels())
    p.have(iff(gives(sigmoid_link, size=2), eq(s, q(0))) | eq(s, q(0)))


_no_worse = inner(K, q, Psi(v)) <= inner(K, q, Psi(f))
_has_rival = forall(f, exists(v, C(v), _no_worse, ~gives(link, v)), where=[C(f), gives(link)])


@claim("proper.rival", given=[full_support(K, q), _has_rival], then=~proper_loss(K, C, Psi, link))
def rival(p: Proof) -> None:
    """A loss is not proper if, for one q, all scores that give q are matched or beaten by scores
    that do not."""
    p.by_contradiction()
    both = p.use(p.at(proper_loss(K, C, Psi, link), q))
    p.obtain(f, best_scores(K, C, Psi, q, f))
    p.have(C(f) & gives(link), by=[best_scores, both])
    p.obtain(v, p.at(_has_rival, f))
    p.have(best_scores(K, C, Psi, q, v), by=best_scores)
