"""The variance condition, with the square that the slides put on its right side."""

from theorems.analysis.closed_convex import mixture_between
from theorems.analysis.notions import measurable
from theorems.bayes.one_point import constant_phi_risks, constant_risks
from theorems.definitions import joint_mean, loss, phi_risk, y
from theorems.foundations import constant_mean
from theorems.losses.named import squared
from theorems.oracle.selection import G
from theorems.oracle.variance import convex_class, lipschitz_within, mean_change
from theorems.oracle.variance import mean_squared_change, strongly_convex_problem
from theorems.oracle.variance import strongly_convex_within, variance_condition
from theorems.sources import bartlett
from theorems.symbols import HALF, P, U, V, a, b, c, f, t, w, x
from verify.logic import TRUE, Proof, Term, eq, exists, forall, lam, lemma, refutation, some

LAW_OF_X, TOSS, ZERO_SCORE = some(P, TRUE), lam(x, HALF), lam(x, 0)
CONSTANTS = lam(U, exists(t, abs(t) <= 1, eq(U, lam(x, t))))
_change = squared(y * t) - squared(y * 0)


@lemma(
    "errata.squared-regular",
    then=lipschitz_within(squared, 4, 1) & strongly_convex_within(squared, 2, 1),
)
def squared_regular(p: Proof) -> None:
    """On [−1, 1] the squared loss is 4-Lipschitz and 2-strongly convex."""
    p.have(p.goal.args[0], by=lipschitz_within)
    p.have(p.goal.args[1], by=strongly_convex_within)


@lemma("errata.constants-convex", then=convex_class(CONSTANTS))
def constants_convex(p: Proof) -> None:
    """The constants in [−1, 1] form a convex class."""
    p.fix(U, V, w)
    for member, value in ((U, a), (V, b)):
        p.obtain(value, (abs(value) <= 1) & eq(member, lam(x, value)))
    mixed = w * a + (1 - w) * b
    p.use(mixture_between(u=-1, s=a, t=b, v=1))
    mixture = lam(x, w * U(x) + (1 - w) * V(x))
    first = p.rewrite(mixture, p.have(eq(U, lam(x, a))))
    p.rewrite(first.formula.args[1], p.have(eq(V, lam(x, b))))
    p.show(witness=[mixed])


def moment(cost: Term) -> Term:
    """The mean of a function of the label, if that is a coin toss."""
    return joint_mean(P, TOSS, lam([x, y], cost))


@lemma("errata.moments", then=eq(moment(_change), t**2) & eq(moment(_change**2), t**4 + 4 * t**2))
def moments(p: Proof) -> None:
    """If the label is a coin toss, moving the score from 0 to t changes the squared loss by t² in
    the mean, and by t⁴ + 4t² in mean square."""
    for cost in (_change, _change**2):
        given_label = lam(y, cost)
        p.use(constant_mean(c=HALF * given_label(1) + (1 - HALF) * given_label(-1)))
    p.show(by=joint_mean)


def zero_is_best(p: Proof, margin_loss: Term) -> None:
    """Prove that the constants are admissible scores, and that on a coin toss none beats 0."""
    cost = phi_risk(margin_loss, LAW_OF_X, TOSS)
    p.use(constant_risks(P=LAW_OF_X, eta=HALF, alpha=0))
    p.use(constant_phi_risks(phi=margin_loss, P=LAW_OF_X, eta=HALF, alpha=0))
    p.have(CONSTANTS(ZERO_SCORE), witness=[0])
    admissible = measurable(U) & forall(x, abs(U(x)) <= 1) & (cost(ZERO_SCORE) <= cost(U))
    with p.proving(forall(U, admissible, where=CONSTANTS(U))):
        p.obtain(t, (abs(t) <= 1) & eq(U, lam(x, t)))
        p.use(constant_phi_risks(phi=margin_loss, P=LAW_OF_X, eta=HALF, alpha=t))
        p.rewrite(p.goal, p.have(eq(U, lam(x, t))))


@refutation(
    "errata.variance-condition",
    given=strongly_convex_problem,
    then=exists(c, forall(f, mean_squared_change <= c * mean_change**2, where=G(f))),
    source=bartlett("Oracle Inequalities: Ratio Inequalities Suffice"),
    corrected_by=[variance_condition],
)
def squared_right_side(p: Proof) -> None:
    """The slides bound the mean of Δ² by a constant times the square of the mean of Δ. Take the
    squared loss, η = ½ and the constants in [−1, 1], of which 0 is best. At the constant t the
    ratio of the two sides is 1 + 4/t², so no constant will do. The bound holds without the
    square."""
    p.counterexample(
        eta_X=TOSS, G=CONSTANTS, B=1, f_star=ZERO_SCORE, phi=squared, P=LAW_OF_X, L=4, m=2
    )
    p.have(loss(squared))
    zero_is_best(p, squared)
    change = squared(y * f(x)) - squared(y * 0)
    mean, square = (joint_mean(LAW_OF_X, TOSS, lam([x, y], value)) for value in (change, change**2))
    printed = forall(f, square <= c * mean**2, where=CONSTANTS(f))
    bound = p.obtain(c, printed, by=[squared_regular, constants_convex])
    small = p.obtain(t, (t > 0) & (t <= 1) & (c * t**2 <= 1), witness=[1 / (abs(c) + 1)])
    p.have(CONSTANTS(lam(x, t)), witness=[t])
    p.show(by=[p.use(bound(lam(x, t))), moments(P=LAW_OF_X), small], only=True)
