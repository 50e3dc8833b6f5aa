"""From a step that lowers the risk to a regret bound with a square root, and one way to fail.

`best_step` chooses the length of the step, and `root_of_regret` takes the root. `right_is_worse`
refutes a rule without finding the optimum.
"""

from theorems.analysis.elementary import square_root
from theorems.analysis.notions import natural
from theorems.analysis.sums import K, label
from theorems.multiclass.definitions import C, M, Psi, f, inner, q, simplex
from theorems.symbols import a, b, c, delta, g, j, k, m, s, t, w
from theorems.targets.concrete import advantage, best_rival, bounded, optimum, optimum_above
from theorems.targets.concrete import optimum_below, setting
from theorems.targets.notions import N, rule, rule_calibrated
from verify.logic import Proof, Q, eq, exists, forall, lemma, minimum, power, sqrt, variables

(d,) = variables("d")


@lemma(
    "targets.best-step",
    given=[
        d * (k * t) <= w * s + M * t**2,
        (M > 0) & (k > 0) & eq(2 * M * t, k * d) & eq(c * k**2, 4 * M * w),
        (a >= 0) & (c * s <= a**2),
    ],
    then=d <= a,
)
def best_step(p: Proof) -> None:
    """If a step t gains k·d·t at a cost of M·t², and no more than w times the surrogate regret s
    can be gained, then the saving d is at most √(c·s)."""
    step, gain = eq(2 * M * t, k * d), d * (k * t) <= w * s + M * t**2
    hints = [p.times(step, M * t), p.times(step, k * d), p.times(M, gain)]
    p.have(k**2 * d**2 <= 4 * M * w * s, by=[*hints, gain, M > 0, step], only=True)
    p.have(k**2 * d**2 <= k**2 * (c * s), by=p.times(eq(c * k**2, 4 * M * w), s))
    square = p.have(d**2 <= c * s, by=[k**2 * d**2 <= k**2 * (c * s), k > 0], only=True)
    p.show(by=[square, a >= 0, c * s <= a**2], only=True)


_root = power(s, 1 / Q(2))


@lemma(
    "targets.root-of-regret",
    given=[s >= 0, c >= 0, m > 0, b * m**2 <= c**2, eq(m * a, c * _root)],
    then=(a >= 0) & (b * s <= a**2),
)
def root_of_regret(p: Proof) -> None:
    """A multiple of the root of s has a square that is at least a multiple of s."""
    same = p.inequality(eq(_root, sqrt(s)), where=s >= 0)
    root = p.use(square_root(t=s))
    scaled = eq(m * a, c * _root)
    p.have(a >= 0, by=[same, root, scaled, c >= 0, m > 0], only=True)
    square = p.have(eq(m**2 * a**2, c**2 * s), by=[same, root, scaled], only=True)
    wider = p.have(m**2 * (b * s) <= m**2 * a**2, by=[square, p.times(s, b * m**2 <= c**2)])
    p.have(b * s <= a**2, by=[wider, m > 0], only=True)


_wrong = exists([k, j], label(N, k), label(N, j), rule(f, k), advantage > 0)
_worse = inner(K, q, Psi(f)) >= inner(K, q, Psi(g)) + b


@lemma(
    "targets.right-is-worse",
    given=[natural(N), bounded, simplex(K, q), C(g), b > 0, forall(f, _worse | _wrong, where=C(f))],
    then=~rule_calibrated(*setting),
)
def right_is_worse(p: Proof) -> None:
    """A rule is not calibrated if some scores beat, by a margin, all at which it must be right."""
    p.by_contradiction()
    apart = p.obtain(delta, p.at(rule_calibrated(*setting), q))
    p.use(optimum_below(f=g))
    floor = optimum + minimum(b, delta)
    with p.proving(forall(f, floor <= inner(K, q, Psi(f)), where=C(f))), p.case(_wrong):
        p.obtain([k, j], p.have(_wrong))
        p.use(best_rival())
        p.use(apart(f, k))
    p.use(optimum_above(f=g, b=floor))
