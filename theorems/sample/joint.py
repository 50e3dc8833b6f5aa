"""The risks, from the joint law of (X, Y). They are defined through η, and `joint_risk` shows that
this agrees with the usual definition and leaves out no distribution.

A joint law is given by its integral J of bounded measurable functions. By the Daniell–Stone theorem
these are the positive linear functionals with total mass 1 and monotone convergence.
"""

from collections.abc import Callable

from theorems.analysis.expectation import averaged, measurability, pointwise
from theorems.analysis.notions import expectation, indicator, integrable, measurable, unit
from theorems.analysis.null_sets import exhaustion
from theorems.bayes.selection import incurred
from theorems.bayes.surrogate import phi_risk_is_mean, risk_measurable
from theorems.definitions import cost, finite_risk, joint_mean, loss, phi_risk, posterior, risk
from theorems.definitions import sign, y
from theorems.sample.averages import c1, c2
from theorems.sample.countable import costs, every, rising_costs
from theorems.sample.means import on_average
from theorems.sample.notions import at_each_observation, observable
from theorems.sample.observation import cost_integrable, given_point, mean_cost
from theorems.sample.statistics import bounded_observable, by_label, cost_within, observable_bounded
from theorems.sample.statistics import regular
from theorems.sample.suprema import rises_to
from theorems.sources import bartlett, dhillon, lecture, several
from theorems.symbols import P, U, a, b, eta_X, f, k, m, phi, t, x
from verify.logic import REAL, Proof, Term, all_of, define, eq, exists, forall, function, iff
from verify.logic import implies, lam, lemma, maximum, minimum, ne, together, variables

(J,) = variables("J", function(cost.sort, REAL))
_combined = lam([x, y], a * c1(x, y) + b * c2(x, y))
_both = [observable(c1), observable(c2)]
_below = at_each_observation(c1(x, y) <= c2(x, y))
_rise = at_each_observation(rises_to(lam(k, costs(k, x, y)), cost(x, y)))


def _laws(integral: Term) -> list[Term]:
    """Total mass 1, linearity, monotonicity and monotone convergence."""
    rises = rises_to(lam(k, integral(costs(k))), integral(cost))
    return [
        eq(integral(lam([x, y], 1)), 1),
        forall(
            [a, c1, b, c2],
            eq(integral(_combined), a * integral(c1) + b * integral(c2)),
            where=_both,
        ),
        forall([c1, c2], integral(c1) <= integral(c2), where=[*_both, _below]),
        forall([costs, cost], rises, where=[every(observable(costs(k))), observable(cost), _rise]),
    ]


joint_law = define(
    "joint_law",
    [J],
    all_of(*_laws(J)),
    "J is the integral of bounded measurable functions of (X, Y) under a probability measure: it is"
    " linear and monotone, gives 1 to the constant 1, and has monotone convergence.",
    tex=r"#1 \text{ is a joint law}",
)
_of_point, _if_positive = lam([U, x, y], U(x)), lam([U, x, y], indicator(eq(y, 1)) * U(x))
_weighted = lam([U, x], eta_X(x) * U(x))


def _matches(integral: Term) -> Term:
    marginal = eq(integral(_of_point(U)), expectation(P, U))
    conditional = eq(integral(_if_positive(U)), expectation(P, _weighted(U)))
    return forall(U, marginal & conditional, where=observable(_of_point(U)))


disintegrates = define(
    "disintegrates",
    [J, P, eta_X],
    _matches(J),
    "Under J, X has the law P, and η is a version of P(Y = 1 | X): E[1[Y = 1]·U(X)] = E[η(X)·U(X)]"
    " for each bounded measurable U.",
    tex=r"#1 \text{ has marginal } #2 \text{ and posterior } #3",
)


@lemma(
    "bayes.point-cost",
    given=[posterior(eta_X), observable(_of_point(U))],
    then=all_of(observable(_if_positive(U)), integrable(P, U), integrable(P, _weighted(U))),
)
def point_cost(p: Proof) -> None:
    """A bounded measurable function of X alone is integrable, also with the weight η."""
    regular(p, observable(_if_positive(U)))
    for part, plain in ((_of_point(U), U), (_if_positive(U), _weighted(U))):
        p.use(cost_integrable(cost=part))
        p.same(integrable(P, given_point(part)), integrable(P, plain))


_setting = [joint_law(J), posterior(eta_X), disintegrates(J, P, eta_X)]


@lemma("bayes.joint-mean", given=[*_setting, observable(cost)], then=eq(J(cost), mean_cost(cost)))
def joint_is_mean(p: Proof) -> None:
    """Split a bounded cost on the label: it is its value at −1, plus a difference where Y = 1."""
    _, linear, monotone, _ = _laws(J)
    p.have(linear & monotone, by=joint_law(J), only=True)
    p.obtain(b, observable_bounded())
    low, rise = lam(x, cost(x, -1)), lam(x, cost(x, 1) - cost(x, -1))
    for label in (1, -1):
        side = _of_point(lam(x, cost(x, label)))
        with p.proving(cost_within(side, b)):
            p.use(p.at(cost_within(cost, b), x, label))
        p.use(bounded_observable(cost=side))
    regular(p, observable(_of_point(rise)))
    for part in (low, rise):
        p.use(point_cost(U=part))
        p.use(p.at(disintegrates(J, P, eta_X), part))
    split = p.use(p.at(linear, 1, _of_point(low), 1, _if_positive(rise))).formula.args[0].args[1]
    regular(p, observable(split))
    for one, other in ((cost, split), (split, cost)):
        p.have(at_each_observation(one(x, y) <= other(x, y)), only=True)
        p.use(p.at(monotone, one, other))
    p.use(cost_integrable())
    averaged(
        p,
        eq(
            expectation(P, given_point(cost)), expectation(P, low) + expectation(P, _weighted(rise))
        ),
    )


_mistake = lam([x, y], indicator(ne(sign(f(x)), y)))


@lemma(
    "bayes.joint-error", given=[*_setting, measurable(f)], then=eq(J(_mistake), risk(P, eta_X, f))
)
def joint_error(p: Proof) -> None:
    """The risk is the probability that the sign of f(X) is not Y."""
    for side in by_label(_mistake):
        measurability(p, side.args[1])
    p.use(bounded_observable(cost=_mistake, b=1))
    p.show(by=[p.use(joint_is_mean(cost=_mistake)), risk], only=True)


_capped = lam([t, x, y], minimum(phi(y * f(x)), t))
_losses = [measurable(f), measurable(lam(x, phi(f(x)))), measurable(lam(x, phi(-f(x))))]
_given_x = lam([t, x], eta_X(x) * minimum(phi(f(x)), t) + (1 - eta_X(x)) * minimum(phi(-f(x)), t))


@lemma(
    "bayes.joint-capped",
    given=[*_setting, loss(phi), *_losses, t >= 0],
    then=integrable(P, _given_x(t)) & eq(J(_capped(t)), expectation(P, _given_x(t))),
)
def joint_capped(p: Proof) -> None:
    """A loss that is capped at t is a bounded cost."""
    for label, score in ((1, f(x)), (-1, -f(x))):
        plain = measurability(p, lam(x, minimum(phi(score), t)))
        p.same(plain.formula, measurable(lam(x, _capped(t, x, label))))
    p.use(bounded_observable(cost=_capped(t), b=t))
    p.use(cost_integrable(cost=_capped(t)))
    p.use(joint_is_mean(cost=_capped(t)))
    p.have(eq(given_point(_capped(t)), _given_x(t)), only=True)
    for notion in (integrable, expectation):
        p.same(notion(P, given_point(_capped(t))), notion(P, _given_x(t)))


_caps_below = forall(t, J(_capped(t)) <= b, where=t >= 0)
_risk_below = finite_risk(phi, P, eta_X, f) & (phi_risk(phi, P, eta_X, f) <= b)


@lemma(
    "bayes.joint-phi-risk",
    given=[*_setting, loss(phi), *_losses],
    then=iff(_caps_below, _risk_below),
)
def joint_phi_risk(p: Proof) -> None:
    """The mean of φ(Y f(X)) is the supremum over t of the mean of min(φ(Y f(X)), t). It has the
    same upper bounds as the φ-risk, so the two are equal, or both infinite."""
    p.use(phi_risk_is_mean())
    weights = (eta_X(x), phi(f(x))), (1 - eta_X(x), phi(-f(x)))

    def compare(low: Term, high: Callable[[Term], Term]) -> None:
        products = [p.times(weight, high(value) - minimum(value, low)) for weight, value in weights]
        p.show(by=[*products, p.have(unit(eta_X(x)))], only=True)

    p.idea("A capped loss is at most the loss, so a bound on the φ-risk bounds each capped mean.")
    with p.proving(implies(_risk_below, _caps_below), fix=[t]):
        p.use(joint_capped())
        p.have(integrable(P, incurred))
        with pointwise(p, expectation(P, _given_x(t)) <= expectation(P, incurred)):
            compare(t, lambda value: value)
    p.idea("Conversely, the capped losses rise with t and reach the loss at each x.")
    with p.proving(implies(_caps_below, _risk_below)):
        with p.proving(
            forall(t, integrable(P, _given_x(t)) & (expectation(P, _given_x(t)) <= b), where=t >= 0)
        ):
            p.use(joint_capped())
            p.use(p.at(_caps_below, t))
        with p.proving(forall([t, x], _given_x(t, x) <= _given_x(t + 1, x), where=t >= 0)):
            compare(t, lambda value: minimum(value, t + 1))
        with p.proving(
            forall(x, exists(m, forall(t, eq(_given_x(t, x), incurred(x)), where=t >= m)))
        ):
            p.show(witness=[maximum(phi(f(x)), phi(-f(x)))], only=True)
        p.use(risk_measurable())
        p.use(exhaustion(U=incurred, F=_given_x))


@lemma(
    "bayes.joint-exists",
    given=posterior(eta_X),
    then=joint_law(mean_cost) & disintegrates(mean_cost, P, eta_X),
)
def joint_exists(p: Proof) -> None:
    """Conversely, every law of X and every measurable η come from a joint law."""
    mass, linear, monotone, convergence = _laws(mean_cost)
    regular(p, observable(lam([x, y], 1)))
    on_average(p, mass)
    with p.proving(linear):
        regular(p, observable(_combined))
        on_average(p, p.goal)
    with p.proving(monotone):
        on_average(p, p.goal, _below)
    with p.proving(convergence):
        p.use(rising_costs())
    with p.proving(_matches(mean_cost)):
        for part, plain in ((_of_point(U), U), (_if_positive(U), _weighted(U))):
            p.same(
                expectation(P, given_point(part)),
                expectation(P, plain),
                by=p.have(eq(given_point(part), plain), only=True),
            )
        p.show(by=joint_mean)
    p.show(by=[joint_law, disintegrates])


joint_risk = together(
    "bayes.joint-risk",
    "Start from a joint law of (X, Y), and let η be a version of P(Y = 1 | X). The probability of"
    " an error and the mean of φ(Y f(X)) are then the risks that the theory defines through η.",
    [joint_error, joint_phi_risk, joint_exists],
    source=several(bartlett("Definitions and Facts"), dhillon("§3.2 (16)"), lecture("§2b")),
)
