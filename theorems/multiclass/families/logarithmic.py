"""The regret bound of cross-entropy, smoothed or not: `multiclass.logarithmic-bound`."""

from theorems.analysis.sums import K, argmax, label, sum_pair
from theorems.multiclass.definitions import C, Psi, f, inner, q, simplex, surrogate, v
from theorems.multiclass.families.differentiable import inside, movable_scores
from theorems.multiclass.families.wrong_order import transfer_within
from theorems.multiclass.families.intervals import x1, x2
from theorems.multiclass.families.notions import SOURCE, optimum, u
from theorems.multiclass.families.over_labels import classes
from theorems.multiclass.families.reduction import reduced_excess, reduces
from theorems.multiclass.families.separable import OVA, alpha, beta, cost, separable_move
from theorems.multiclass.families.softmax import open_simplex
from theorems.multiclass.geometry.simplex import simplex_entry
from theorems.symbols import a, b, c, d, h, k, m, n, r, s, t, w
from verify.logic import Proof, Term, all_of, claim, define, eq, exists, forall, lemma, log

_odds = open_simplex(K)


def _bound(scores: Term, losses: Term) -> Term:
    excess = inner(K, q, losses(f)) - optimum(scores, losses)
    wrong = [simplex(K, q), scores(f), label(K, a), argmax(K, f, b), q(b) < q(a)]
    return forall([q, f, a, b], (q(a) - q(b)) ** 2 <= c * excess, where=wrong)


root_bound = define(
    "argmax_root_bound",
    [K, C, Psi, c],
    _bound(C, Psi),
    "The squared conditional regret of argmax is at most c times the excess conditional risk.",
    tex=r"\Delta R^2 \leq #4 \, \Delta R_{#3} \text{ on } #2 \text{ for } #1 \text{ classes}",
)
_gain = alpha * (log(x1 + t) - log(x1)) + beta * (log(x2 - t) - log(x2))


@lemma(
    "multiclass.logarithmic-gain",
    given=[x1 > 0, x1 <= x2, beta >= 0, d > 0, n > 0, eq(alpha, beta + n * d), alpha + beta <= n],
    then=exists(t, t >= 0, t < x2, _gain >= n * d**2 / 2),
)
def logarithmic_gain(p: Proof) -> None:
    """Two probabilities in the wrong order gain by sharing their sum in about the right ratio."""
    p.have(d <= 1, by=p.times(n, d - 1))
    step = d / (1 + d**2 / 4)
    p.inequality((step > 0) & (step < 1), where=[d > 0, d <= 1])
    both = log(1 + step) + log(1 - step)
    p.inequality((1 - d) / 2 * both + d * log(1 + step) >= d**2 / 2, where=[d > 0, d <= 1])
    p.let(r, step)
    p.let(s, log(1 + r) + log(1 - r))
    p.let(w, log(1 + r))
    enough = p.have((1 - d) / 2 * s + d * w >= d**2 / 2)
    p.inequality(log(1 + r) + log(1 - r) <= 0, where=[r > 0, r < 1])
    moved, within = (x1 + x2) * (1 + r) / 2 - x1, [x1 > 0, x1 <= x2, r > 0, r < 1]
    up, down = log(x1 + moved) - log(x1), log(x2 - moved) - log(x2)
    for fact in (moved >= 0, moved < x2, up >= log(1 + r), up + down >= log(1 + r) + log(1 - r)):
        p.inequality(fact, where=within)
    p.let(a, up)
    p.let(b, down)
    known = [a >= w, a + b >= s, s <= 0, beta >= 0, n * d > 0, n > 0, 2 * beta <= n - n * d]
    products = [(beta, a + b >= s), (n * d, a >= w), (s, known[-1]), (n, enough.formula)]
    gain = (beta + n * d) * a + beta * b >= n * d**2 / 2
    p.have(n * d > 0, by=p.times(n, d))
    shown = p.have(gain, by=[*known, enough, *(p.times(*pair) for pair in products)], only=True)
    p.let(m, moved)
    names = [eq(a, log(x1 + m) - log(x1)), eq(b, log(x2 - m) - log(x2)), eq(alpha, beta + n * d)]
    p.show(witness=[m], by=[shown, *names, m >= 0, m < x2], only=True)


_logarithmic = forall(w, eq(u(w), -(s + r) * log(w)) & eq(h(w), -r * log(w)), where=inside(w))


@claim(
    "multiclass.logarithmic-bound",
    given=[
        *classes,
        reduces(K, C, Psi, _odds, OVA),
        surrogate(K, _odds, OVA),
        s > 0,
        r >= 0,
        eq(c * s**2, 2 * (s + 2 * r)),
        _logarithmic,
    ],
    then=root_bound(K, C, Psi, c),
    source=SOURCE,
)
def logarithmic_bound(p: Proof) -> None:
    """For the loss −s log p(y) − r Σ log p(k), the square of the regret is at most 2(s + 2r)/s²
    times the excess risk. For cross-entropy that factor is 2, whatever K is.
    """
    parts = p.have(_logarithmic)
    p.fix(q, f, a, b)
    p.obtain(v, reduced_excess(D=_odds, Phi=OVA))
    p.use(movable_scores())
    p.use(simplex_entry(a=b), by=argmax)
    p.use(sum_pair(g=q), by=[simplex, argmax])
    p.use(sum_pair(g=v), by=[open_simplex, argmax])
    p.have(all_of(v(a) > 0, v(a) <= v(b), label(K, b)), by=[open_simplex, argmax])
    p.have((q(a) + q(b) <= 1) & (v(a) + v(b) <= 1), by=[simplex, open_simplex])
    p.idea("Move probability from the wrong top label to the likelier one.")
    p.let(n, s + 2 * r)
    share = p.obtain(d, eq(n * d, s * (q(a) - q(b))), witness=[s * (q(a) - q(b)) / n])
    p.have(d > 0, by=[share, n > 0, s > 0, q(b) < q(a)], only=True)
    odds = {"alpha": s * q(a) + r, "beta": s * q(b) + r}
    signs = [p.times(s, q(b)), p.times(s, q(a) + q(b) <= 1)]
    gain = p.obtain(t, logarithmic_gain(x1=v(a), x2=v(b), **odds), by=signs).formula.args[-1]
    p.use(transfer_within(C=_odds, I=inside, f=v))
    moved = p.use(separable_move(C=_odds, f=v, s=v(a) + t, t=v(b) - t))
    costs = []
    for at, point in ((a, v(a)), (a, v(a) + t), (b, v(b)), (b, v(b) - t)):
        same = p.use(parts(point))
        costs.append(
            p.have(eq(cost(q(at), point), -(s * q(at) + r) * log(point)), by=same, only=True)
        )
    p.idea("That gains at least n·d²/2, which the excess risk must then exceed.")
    p.let(m, inner(K, q, OVA(v)) - optimum(_odds, OVA))
    p.have(
        m >= n * d**2 / 2,
        by=[moved, gain, *costs, eq(m, inner(K, q, OVA(v)) - optimum(_odds, OVA))],
        only=True,
    )
    p.let(w, inner(K, q, Psi(f)) - optimum(C, Psi))
    p.let(k, q(a) - q(b))
    known = [w >= n * d**2 / 2, n > 0, s > 0, eq(d, s * k / n), eq(c, 2 * n / s**2)]
    p.have(known[3], by=[share, n > 0, eq(k, q(a) - q(b))], only=True)
    p.have(known[4], by=[eq(c * s**2, 2 * (s + 2 * r)), s > 0, eq(n, s + 2 * r)], only=True)
    final = p.inequality(k**2 <= c * w, where=known)
    p.show(by=[final, eq(k, q(a) - q(b)), eq(w, inner(K, q, Psi(f)) - optimum(C, Psi))], only=True)
