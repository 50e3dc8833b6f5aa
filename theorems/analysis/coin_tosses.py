"""The sum S of n independent labels, each +1 with probability η and −1 otherwise.

Its law is given by conditioning on the first label: if V(n, s) is the mean of g(s + S), then
V(0, s) = g(s) and V(n + 1, s) = η·V(n, s + 1) + (1 − η)·V(n, s − 1).
"""

from theorems.analysis import naturals
from theorems.analysis.notions import natural, unit
from theorems.analysis.sums import each, induction_up_to, last_label, no_label
from theorems.symbols import eta, g, j, k, n, s
from verify.logic import REAL, Proof, Term, define, eq, exists, forall, function, if_else, implies
from verify.logic import lam, lemma, some, variables

V, W = variables("V W", function(REAL, REAL, REAL))


def one_toss(table: Term, chance: Term = eta) -> Term:
    """The mean of table(k, s + Y) for one label Y."""
    return chance * table(k, s + 1) + (1 - chance) * table(k, s - 1)


def _steps(table: Term, size: Term) -> Term:
    return each(forall(s, eq(table(k + 1, s), one_toss(table))), size)


def tabulates(table: Term, size: Term = n, payoff: Term = g, chance: Term = eta) -> Term:
    """table(k, s) is the mean of payoff(s + Y₁ + … + Y_k), for each k up to the size."""
    steps = each(forall(s, eq(table(k + 1, s), one_toss(table, chance))), size)
    return forall(s, eq(table(0, s), payoff(s))) & steps


toss_mean = define(
    "toss_mean",
    [eta, n, g],
    some(V, tabulates(V))(n, 0),
    "The mean of g(Y₁ + … + Yₙ), for independent labels that are +1 with probability η and −1"
    " otherwise. It is defined by conditioning on one label at a time.",
    tex=r"\mathbb{E}_{#{3.var} = Y_1 + \dots + Y_{#2},\ \eta = #1}\left[#{3.body}\right]",
)


@lemma(
    "analysis.toss-table",
    given=natural(n),
    then=exists(V, tabulates(V), eq(toss_mean(eta, n, g), V(n, 0))),
)
def toss_table(p: Proof) -> None:
    """The recursion for the means has a solution: add one row at a time."""
    holds = lam(j, exists(V, tabulates(V, j)))
    p.have(holds(0), witness=[lam(k, g)], by=no_label)
    with p.proving(each(implies(holds(k), holds(k + 1)), n), fix=[j]):
        p.obtain(W, p.have(holds(j)))
        longer = lam([k, s], if_else(k > j, lam(k, one_toss(W))(j), W(k, s)))
        p.use(naturals.nonnegative(n=j))
        with p.proving(_steps(longer, j + 1)) as steps:
            p.fix(s)
            with p.case(k < j):
                p.use(naturals.discrete(m=k, n=j))
                p.use(p.at(_steps(W, j), k, s))
            p.show(by=last_label(n=j))
        p.show(witness=[longer], by=steps)
    p.use(induction_up_to(K=n, A=holds))
    chosen = some(V, tabulates(V))
    p.have(eq(toss_mean(eta, n, g), chosen(n, 0)), by=toss_mean, only=True)
    found = p.have(tabulates(chosen), by=holds(n), only=True)
    p.show(witness=[chosen], by=found)


def rows_dominate(table: Term) -> Term:
    return each(forall(s, one_toss(table) <= table(k + 1, s)), n)


@lemma(
    "analysis.toss-bound",
    given=[natural(n), unit(eta), forall(s, g(s) <= W(0, s)), rows_dominate(W)],
    then=toss_mean(eta, n, g) <= W(n, 0),
)
def toss_bound(p: Proof) -> None:
    """A table that starts above g, and gains at least its mean with each toss, bounds the mean."""
    p.obtain(V, toss_table())
    holds = lam(k, forall(s, V(k, s) <= W(k, s)))
    with p.proving(each(implies(holds(k), holds(k + 1)), n), fix=[k, s]):
        up, down = (p.use(p.at(holds(k), s + step)) for step in (1, -1))
        hints = [p.use(p.at(_steps(V, n), k, s)), p.use(p.at(rows_dominate(W), k, s)), up, down]
        p.show(by=[*hints, unit(eta), p.times(up, eta), p.times(down, 1 - eta)], only=True)
    p.use(p.use(induction_up_to(K=n, A=holds))(0))


@lemma(
    "analysis.toss-exact", given=[natural(n), tabulates(W)], then=eq(toss_mean(eta, n, g), W(n, 0))
)
def toss_exact(p: Proof) -> None:
    """The recursion has only one solution."""
    p.obtain(V, toss_table())
    holds = lam(k, forall(s, eq(V(k, s), W(k, s))))
    with p.proving(each(implies(holds(k), holds(k + 1)), n), fix=[k, s]):
        up, down = (p.use(p.at(holds(k), value)) for value in (s + 1, s - 1))
        steps = [p.use(p.at(_steps(table, n), k, s)) for table in (V, W)]
        p.show(by=[*steps, up, down], only=True)
    p.use(p.use(induction_up_to(K=n, A=holds))(0))
