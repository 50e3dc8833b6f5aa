"""The Bayes rule for K labels and any table of costs."""

from theorems.analysis.expectation import bounded, measurable_arithmetic, measurable_constant
from theorems.analysis.extrema import over_predictors
from theorems.analysis.notions import expectation, integrable, measurable, natural
from theorems.analysis.simple_functions import measurable_argmin, measurable_cases, measurable_sum
from theorems.analysis.sums import K, argmax, argmax_exists, argmin, each, greatest_among, label
from theorems.analysis.sums import sum_term, total, z
from theorems.foundations import linearity, monotonicity
from theorems.multiclass.definitions import inner, q, simplex, y
from theorems.multiclass.geometry.simplex import inner_shift, likeliest_exists, simplex_entry
from theorems.multiclass.geometry.simplex import simplex_size
from theorems.multiclass.risks.distributions import L, bayes_error, class_posterior, classifier
from theorems.multiclass.risks.distributions import cost, error, h_X, label_mean, largest, mistake
from theorems.multiclass.risks.distributions import q_X, table_risk
from theorems.multiclass.surrogates.optima import inner_constant, inner_single
from theorems.sources import kim
from theorems.symbols import RANDOM, P, a, b, c, delta, j, k, x
from verify.logic import TRUE, Proof, Term, all_of, eq, exists, forall, iff, lam, lemma, some
from verify.logic import together, variables

(other,) = variables("g_X", RANDOM)
_posterior = class_posterior(K, q_X)


def _costs(table: Term, probabilities: Term) -> Term:
    """The conditional cost of predicting each label."""
    return lam(j, inner(K, probabilities, lam(y, table(y, j))))


def _incurred(table: Term, rule: Term) -> Term:
    return lam(x, _costs(table, q_X(x))(rule(x)))


def _cheapest(table: Term, rule: Term) -> Term:
    return forall(x, argmin(K, _costs(table, q_X(x)), rule(x)))


shortfall = lam(x, largest(K, q_X(x)) - q_X(x, h_X(x)))


@lemma("multiclass.largest", given=argmax(K, q, a), then=eq(largest(K, q), q(a)))
def largest_entry(p: Proof) -> None:
    """The greatest entry is the one at any argmax."""
    p.have(exists(b, argmax(K, q, b)), witness=[a])
    p.have(argmax(K, q, some(b, argmax(K, q, b))))
    p.show(by=[largest, argmax])


@lemma(
    "multiclass.largest-bounds",
    given=[simplex(K, q), label(K, b)],
    then=all_of(q(b) >= 0, q(b) <= largest(K, q), largest(K, q) <= 1),
)
def largest_bounds(p: Proof) -> None:
    """The greatest probability lies between any other and 1."""
    p.obtain(a, likeliest_exists())
    p.show(by=[largest_entry(), argmax, simplex_entry(), simplex_entry(a=b)])


@lemma(
    "multiclass.likeliest-gap",
    given=simplex(K, q),
    then=exists(
        delta,
        delta > 0,
        forall(b, argmax(K, q, b), where=[label(K, b), largest(K, q) - q(b) < delta]),
    ),
)
def likeliest_gap(p: Proof) -> None:
    """A label whose probability is close enough to the greatest is a likeliest one."""
    p.obtain(a, likeliest_exists())
    p.use(largest_entry())
    p.have(each(q(k) <= q(a)), by=argmax)
    with p.case(exists(b, label(K, b), q(b) < q(a))):
        p.obtain(b, label(K, b) & (q(b) < q(a)))
        p.obtain(c, greatest_among(A=lam(k, q(k) < q(a)), z=q), by=simplex_size())
        p.show(witness=[q(a) - q(c)], by=argmax)
    with p.case(~exists(b, label(K, b), q(b) < q(a))):
        p.show(witness=[1], by=argmax)


@lemma(
    "multiclass.posterior-parts",
    given=_posterior,
    then=all_of(
        natural(K), K >= 1, forall(x, simplex(K, q_X(x))), each(measurable(lam(x, q_X(x, k))))
    ),
)
def posterior_parts(p: Proof) -> None:
    """What a posterior provides."""
    anywhere = q_X(some(x, TRUE))
    p.use(simplex_size(q=anywhere), by=class_posterior)
    p.show(by=class_posterior)


@lemma(
    "multiclass.label-mean",
    then=eq(label_mean(K, P, q_X, cost), expectation(P, lam(x, inner(K, q_X(x), cost(x))))),
)
def mean_by_inner(p: Proof) -> None:
    """A mean over X and Y is the mean over X of an inner product with the class probabilities."""
    by_label = lam(x, total(K, lam(y, q_X(x, y) * cost(x, y))))
    p.same(expectation(P, by_label), expectation(P, lam(x, inner(K, q_X(x), cost(x)))), by=inner)
    p.show(by=label_mean)


@lemma(
    "multiclass.inner-measurable",
    given=[_posterior, each(measurable(lam(x, cost(x, k))))],
    then=measurable(lam(x, inner(K, q_X(x), cost(x)))),
)
def inner_measurable(p: Proof) -> None:
    """Measurable losses have a measurable conditional risk."""
    p.use(posterior_parts())
    terms = lam([k, x], q_X(x, k) * cost(x, k))
    with p.proving(each(measurable(terms(k)))):
        p.use(measurable_arithmetic(U=lam(x, q_X(x, k)), V=lam(x, cost(x, k))))
    p.same(p.use(measurable_sum(F=terms)).formula, p.goal, by=inner)


@lemma(
    "multiclass.costs-measurable",
    given=_posterior,
    then=each(measurable(lam(x, _costs(L, q_X(x))(k)))),
)
def costs_measurable(p: Proof) -> None:
    """The conditional cost of each label is measurable."""
    p.fix(j)
    p.use(inner_measurable(cost=lam([x, y], L(y, j))), by=measurable_constant)


@lemma(
    "multiclass.inner-size",
    given=simplex(K, q),
    then=abs(inner(K, q, z)) <= total(K, lam(k, abs(z(k)))),
)
def inner_size(p: Proof) -> None:
    """A mean of K numbers is no larger than the sum of their sizes."""
    sizes = lam(k, abs(z(k)))
    p.use(simplex_size())
    p.let(c, total(K, sizes))
    with p.proving(each(abs(z(k)) <= c), fix=[a]):
        p.use(sum_term(g=sizes))
    p.use(inner_constant(z=lam(k, 0), c=0))
    p.use(inner_shift(v=lam(k, 0)))
    p.use(inner_shift(z=lam(k, 0), v=z))


@lemma(
    "multiclass.table-risk-mean",
    given=[_posterior, classifier(K, h_X)],
    then=integrable(P, _incurred(L, h_X))
    & eq(table_risk(K, L, P, q_X, h_X), expectation(P, _incurred(L, h_X))),
)
def table_risk_is_mean(p: Proof) -> None:
    """The risk of a classifier is the mean of the conditional cost of its label, and is finite."""
    p.use(posterior_parts())
    p.use(measurable_cases(F=lam([k, x], _costs(L, q_X(x))(k)), U=h_X), by=costs_measurable())
    sizes = lam(j, total(K, lam(k, abs(L(k, j)))))
    p.obtain(a, argmax_exists(z=sizes))
    with p.proving(forall(x, abs(_incurred(L, h_X)(x)) <= sizes(a))):
        p.use(inner_size(q=q_X(x), z=lam(y, L(y, h_X(x)))))
        p.show(by=p.at(p.have(each(sizes(k) <= sizes(a)), by=argmax).formula, h_X(x)))
    p.use(bounded(U=_incurred(L, h_X), c=sizes(a)))
    p.show(by=[table_risk, mean_by_inner(cost=lam([x, y], L(y, h_X(x))))])


@lemma(
    "bayes.cheapest-optimal",
    given=[_posterior, measurable(h_X), _cheapest(L, h_X), classifier(K, other)],
    then=table_risk(K, L, P, q_X, h_X) <= table_risk(K, L, P, q_X, other),
)
def cheapest_optimal(p: Proof) -> None:
    """No classifier beats one that picks a label of least conditional cost at each point."""
    p.use(table_risk_is_mean(), by=argmin)
    p.use(table_risk_is_mean(h_X=other))
    with p.proving(forall(x, _incurred(L, h_X)(x) <= _incurred(L, other)(x))):
        p.show(by=[p.at(_cheapest(L, h_X), x), argmin])
    p.use(monotonicity(U=_incurred(L, h_X), V=_incurred(L, other)))


@lemma(
    "bayes.cheapest-exists",
    given=_posterior,
    then=exists(h_X, classifier(K, h_X), _cheapest(L, h_X)),
)
def cheapest_exists(p: Proof) -> None:
    """There is such a classifier."""
    p.use(posterior_parts())
    p.obtain(h_X, measurable_argmin(F=lam([k, x], _costs(L, q_X(x))(k))), by=costs_measurable())
    p.show(witness=[h_X], by=argmin)


@lemma(
    "multiclass.mistake-cost",
    given=[simplex(K, q), label(K, a)],
    then=eq(_costs(mistake, q)(a), 1 - q(a)),
)
def mistake_cost(p: Proof) -> None:
    """A label is wrong with one minus its probability."""
    p.use(inner_single(z=lam(y, mistake(y, a)), c=1))
    p.show(by=p.times(q(a), mistake(a, a)))


@lemma(
    "bayes.cheapest-is-likeliest",
    given=simplex(K, q),
    then=iff(argmin(K, _costs(mistake, q), a), argmax(K, q, a)),
)
def cheapest_is_likeliest(p: Proof) -> None:
    """For the 0-1 table, the labels of least cost are the likeliest."""
    p.have(each(eq(_costs(mistake, q)(k), 1 - q(k))), by=mistake_cost(a=...))
    p.show(by=[argmin, argmax])


@lemma(
    "multiclass.bayes-error",
    given=[_posterior, measurable(h_X), _cheapest(mistake, h_X)],
    then=eq(bayes_error(K, P, q_X), error(K, P, q_X, h_X)),
)
def bayes_error_attained(p: Proof) -> None:
    """Picking a likeliest label attains the Bayes error."""
    errors = error(K, P, q_X)
    with p.proving(forall(other, errors(h_X) <= errors(other), where=classifier(K, other))):
        p.show(by=[error, cheapest_optimal(L=mistake)])
    p.have(classifier(K, h_X), by=argmin)
    for bound in (over_predictors.inf_lower, over_predictors.inf_greatest):
        p.use(bound(D=classifier(K), g=errors, s=h_X, b=errors(h_X)))
    p.show(by=bayes_error)


@lemma(
    "bayes.excess-error",
    given=[_posterior, classifier(K, h_X)],
    then=integrable(P, shortfall)
    & eq(error(K, P, q_X, h_X) - bayes_error(K, P, q_X), expectation(P, shortfall)),
)
def excess_error(p: Proof) -> None:
    """The excess error is the mean of the greatest probability less that of the label h(X)."""
    p.use(posterior_parts())
    p.obtain(other, cheapest_exists(L=mistake))
    p.use(bayes_error_attained(h_X=other))
    ours, best = _incurred(mistake, h_X), _incurred(mistake, other)
    for rule in (h_X, other):
        p.use(table_risk_is_mean(L=mistake, h_X=rule))
    difference = lam(x, 1 * ours(x) + -1 * best(x))
    p.use(linearity(a=1, U=ours, b=-1, V=best))
    with p.proving(forall(x, eq(difference(x), shortfall(x)))) as alike:
        here = {"q": q_X(x), "a": other(x)}
        p.use(
            largest_entry(**here),
            by=[cheapest_is_likeliest(**here), p.at(_cheapest(mistake, other), x)],
        )
        p.show(by=[mistake_cost(**here), mistake_cost(q=q_X(x), a=h_X(x))])
    for notion in (integrable, expectation):
        p.same(notion(P, difference), notion(P, shortfall), by=alike)
    p.show(by=error)


general_loss = together(
    "bayes.general-loss",
    "With K labels and any table of costs, the risk is least for a classifier that picks a label of"
    " least conditional cost at each point. For the 0-1 table that is a likeliest label, and any"
    " other classifier pays, on average, the probability that its label gives up.",
    [cheapest_optimal, cheapest_exists, cheapest_is_likeliest, excess_error],
    source=kim("§1.2"),
)
