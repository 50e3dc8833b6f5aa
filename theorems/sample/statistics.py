"""Bounded measurable functions of a sample or of one observation, and the tactic `regular`, which
recognises them by their shape."""

from collections.abc import Iterator
from contextlib import contextmanager

from theorems.analysis.elementary import exp_increasing
from theorems.analysis.expectation import plain_form, varies
from theorems.analysis.notions import indicator, measurable, natural, nondecreasing
from theorems.analysis.sums import K, each, induction_up_to, sum_empty, sum_step, total
from theorems.definitions import cost, sign, y
from theorems.sample import product
from theorems.sample.notions import LABELS, POINTS, STATISTIC, S, Ss, T, X, Y, at_each_observation
from theorems.sample.notions import blank, holding, observable, of_sample, sample_measurable
from theorems.sample.notions import section, statistic, surely
from theorems.symbols import a, b, c, g, i, k, n, s, t, x
from verify.logic import Fact, Proof, Term, eq, exists, exp, forall, if_else, implies, lam, lemma
from verify.logic import maximum, variables
from verify.search.tactics.derived import replace
from verify.search.tactics.hints import Hint

(W,) = variables("W", STATISTIC)
SAMPLE = (*variables("X0", POINTS), *variables("Y0", LABELS))  # for tactics: no proof fixes these


def within(function: Term, bound: Term) -> Term:
    """A function of the sample is never greater in size than the bound."""
    return surely(abs(function(X, Y)) <= bound)


@lemma("sample.statistic-measurable", given=statistic(S), then=sample_measurable(S))
def statistic_measurable(p: Proof) -> None:
    """A statistic is measurable."""
    p.show(by=statistic)


@lemma("sample.statistic-bounded", given=statistic(S), then=exists(b, within(S, b)))
def statistic_bounded(p: Proof) -> None:
    """A statistic is bounded."""
    p.show(by=statistic)


@lemma("sample.statistic", given=[sample_measurable(S), within(S, b)], then=statistic(S))
def bounded_statistic(p: Proof) -> None:
    """A measurable function with a bound is a statistic."""
    p.have(exists(b, within(S, b)), witness=[b])
    p.show(by=statistic)


@lemma("sample.same-statistic", given=surely(eq(S(X, Y), T(X, Y))), then=eq(S, T))
def same_statistic(p: Proof) -> None:
    """Functions that agree on every sample are equal."""


@contextmanager
def agreeing(p: Proof, left: Term, right: Term) -> Iterator[None]:
    """Prove left = right, two applications whose last arguments are functions of the sample, with
    a block that proves those equal at an arbitrary sample (X, Y)."""
    one, other = left.args[-1], right.args[-1]
    with p.proving(surely(eq(one(X, Y), other(X, Y)))):
        yield
    p.use(same_statistic(S=one, T=other))
    p.same(left, right)


@lemma("sample.constant-statistic", then=statistic(of_sample(c)))
def constant_statistic(p: Proof) -> None:
    """A constant is a statistic."""
    p.use(product.of_constant())
    p.use(bounded_statistic(S=of_sample(c), b=abs(c)))


_sum, _product = of_sample(S(X, Y) + T(X, Y)), of_sample(S(X, Y) * T(X, Y))


@lemma(
    "sample.arithmetic-statistic",
    given=[statistic(S), statistic(T)],
    then=statistic(_sum) & statistic(_product),
)
def arithmetic_statistic(p: Proof) -> None:
    """So are sums and products of statistics."""
    sizes = [p.obtain(size, statistic_bounded(S=part)) for size, part in ((a, S), (b, T))]
    for part in (S, T):
        p.use(statistic_measurable(S=part))
    p.use(product.of_arithmetic())
    for combined, bound in ((_sum, a + b), (_product, a * b)):
        with p.proving(within(combined, bound)):
            signs = [p.times(a + u * S(X, Y), b + v * T(X, Y)) for u in (1, -1) for v in (1, -1)]
            p.show(by=[*(size(X, Y) for size in sizes), *signs], only=True)
        p.use(bounded_statistic(S=combined, b=bound))


_mapped = of_sample(g(S(X, Y)))


@lemma("sample.monotone-statistic", given=[nondecreasing(g), statistic(S)], then=statistic(_mapped))
def monotone_statistic(p: Proof) -> None:
    """So is a nondecreasing function of a statistic."""
    size = p.obtain(b, statistic_bounded())
    p.use(statistic_measurable())
    p.use(product.of_monotone())
    bound = maximum(g(b), -g(-b))
    with p.proving(within(_mapped, bound)):
        order = [p.at(nondecreasing(g), *pair) for pair in ((-b, S(X, Y)), (S(X, Y), b))]
        p.show(by=[size(X, Y), *order], only=True)
    p.use(bounded_statistic(S=_mapped, b=bound))


@lemma("sample.exp-statistic", given=statistic(S), then=statistic(of_sample(exp(S(X, Y)))))
def exp_statistic(p: Proof) -> None:
    """So is its exponential."""
    with p.proving(nondecreasing(exp), fix=[s, t]):
        p.show(by=exp_increasing(s=t, t=s))
    p.use(monotone_statistic(g=exp))


_step = lam(t, if_else(t > 0, 1, 0))
_chosen = of_sample(if_else(W(X, Y) > 0, S(X, Y), T(X, Y)))


@lemma(
    "sample.choice-statistic",
    given=[sample_measurable(W), statistic(S), statistic(T)],
    then=statistic(_chosen),
)
def choice_statistic(p: Proof) -> None:
    """So is a choice between two statistics on a measurable event."""
    switch = of_sample(_step(W(X, Y)))
    p.have(nondecreasing(_step), by=nondecreasing, only=True)
    p.use(product.of_monotone(g=_step, S=W))
    p.use(bounded_statistic(S=switch, b=1))
    gap = of_sample(S(X, Y) + -1 * T(X, Y))
    p.use(constant_statistic(c=-1))
    for one, other in ((of_sample(-1), T), (S, of_sample(-1 * T(X, Y))), (switch, gap)):
        p.use(arithmetic_statistic(S=one, T=other))
    mixed = p.use(arithmetic_statistic(S=T, T=of_sample(switch(X, Y) * gap(X, Y)))).formula.args[0]
    with agreeing(p, mixed, statistic(_chosen)):
        p.show(only=True)


def cost_within(function: Term, bound: Term) -> Term:
    """A function of one observation is never greater in size than the bound."""
    return at_each_observation(abs(function(x, y)) <= bound)


def by_label(function: Term) -> list[Term]:
    """A function of one observation is measurable under each label."""
    return [measurable(lam(x, function(x, label))) for label in (1, -1)]


@lemma("sample.observable", given=[*by_label(cost), cost_within(cost, b)], then=observable(cost))
def bounded_observable(p: Proof) -> None:
    """A cost that is measurable under each label, and has a bound, is observable."""
    p.have(exists(b, cost_within(cost, b)), witness=[b])
    p.show(by=observable)


@lemma(
    "sample.observable-bounded",
    given=observable(cost),
    then=exists(b, cost_within(cost, b), *by_label(cost)),
)
def observable_bounded(p: Proof) -> None:
    """An observable cost has a bound, and is measurable under each label."""
    p.obtain(b, p.have(exists(b, cost_within(cost, b)), by=observable))
    p.show(witness=[b], by=observable)


observed = lam([cost, i, X, Y], cost(X(i), sign(Y(i))))


@lemma("sample.observed-statistic", given=observable(cost), then=statistic(observed(cost, i)))
def observed_statistic(p: Proof) -> None:
    """An observable cost of one observation is a statistic."""
    p.obtain(b, observable_bounded())
    sides = [of_sample(cost(X(i), label)) for label in (1, -1)]
    for label, side in zip((1, -1), sides, strict=True):
        p.use(product.of_point(U=lam(x, cost(x, label))))
        with p.proving(within(side, b)):
            p.use(p.at(cost_within(cost, b), X(i), label))
        p.use(bounded_statistic(S=side))
    p.use(product.of_label())
    chosen = p.use(choice_statistic(W=of_sample(Y(i)), S=sides[0], T=sides[1]))
    with agreeing(p, chosen.formula, statistic(observed(cost, i))):
        p.show(only=True)


_section = section(S, i, X, Y)


@lemma("sample.section-observable", given=statistic(S), then=observable(_section))
def section_observable(p: Proof) -> None:
    """A statistic is an observable function of each observation, while the others are held."""
    size = p.obtain(b, statistic_bounded())
    p.use(statistic_measurable())
    for label in (1, -1):
        p.use(product.section_measurable(S1=S, j=i, X1=X, Y1=Y, y=label))
    with p.proving(cost_within(_section, b)):
        p.use(size(*_section(x, y).args[1:]))
    p.use(bounded_observable(cost=_section))


_held = holding(S, i, x, y)


@lemma("sample.held-statistic", given=statistic(S), then=statistic(_held))
def held_statistic(p: Proof) -> None:
    """It is also a statistic of the others, while one observation is held."""
    size = p.obtain(b, statistic_bounded())
    p.use(statistic_measurable())
    p.use(product.reindexed(S1=S, A=lam(k, eq(k, i)), X1=lam(k, x), Y1=lam(k, y), h=lam(k, k)))
    with p.proving(within(_held, b)):
        p.use(size(*_held(X, Y).args[1:]))
    p.use(bounded_statistic(S=_held))


@lemma("sample.statistic-observable", given=statistic(observed(cost, 0)), then=observable(cost))
def statistic_observable(p: Proof) -> None:
    """A cost is observable if it makes a statistic of one observation."""
    found = p.use(section_observable(S=observed(cost, 0), i=0, X=blank[0], Y=blank[1]))
    seen = found.formula.args[1]
    p.obtain(b, observable_bounded(cost=seen))
    for old, new in zip(by_label(seen), by_label(cost), strict=True):
        p.same(old, new)
    with p.proving(cost_within(cost, b)):
        p.show(by=[p.use(p.at(cost_within(seen, b), x, y)), eq(y, 1) | eq(y, -1)], only=True)
    p.use(bounded_observable())


def _as_cost(term: Term) -> tuple[Term, Term] | None:
    """The cost and the index, if the term reads the sample only through one observation."""
    points, labels = SAMPLE
    (point,), (label,) = variables("x0", x.sort), variables("y0")
    pending = [term]
    while pending:
        part = pending.pop()
        if part.op == "apply" and part.args[0] in SAMPLE and not part.loose:
            index = part.args[1]
            body = replace(replace(term, points(index), point), sign(labels(index)), label)
            return None if varies(body, SAMPLE) else (lam([point, label], body), index)
        pending += part.args
    return None


def regular(p: Proof, wanted: Term, *by: Hint) -> Fact:
    """Prove statistic(S), event(E) or observable(cost) from its shape: arithmetic, exp, max, min,
    abs, cases, comparisons and connectives. What the shape does not explain must be a statistic,
    an event or an observable cost in scope. `by` says that a divisor is not 0."""
    if wanted.args[0] == observable:
        regular(p, statistic(observed(wanted.args[1], 0)), *by)
        return p.use(statistic_observable(cost=wanted.args[1]))
    reasons: dict[Term, list[Hint]] = {}

    def explain(term: Term) -> Term:
        part = lam(SAMPLE, term)
        if part in reasons:
            return part
        if not varies(term, SAMPLE):
            reasons[part] = [constant_statistic(c=term)]
        elif term.op in ("+", "*"):
            reasons[part] = [arithmetic_statistic(S=explain(term.args[0]), T=explain(term.args[1]))]
        elif term.op == "if":
            test, (then, otherwise) = term.args[0].args[0], map(explain, term.args[1:])
            if test.args[:1] == SAMPLE[1:]:  # a label, which is measurable but has no bound
                decides = product.of_label(i=test.args[1])
            else:
                decides = statistic_measurable(S=explain(test))
            reasons[part] = [decides, choice_statistic(W=lam(SAMPLE, test), S=then, T=otherwise)]
        elif term.args[0] == exp:
            power = lam(SAMPLE, term.args[1])
            reasons[part] = [regular(p, statistic(power), *by), exp_statistic(S=power)]
        elif term.args[0] != indicator and (read := _as_cost(term)):
            known = p.at(observable(read[0]))
            reasons[part] = [known, observed_statistic(cost=read[0], i=read[1])]
        else:
            reasons[part] = [p.at(statistic(part))]
        return part

    function = wanted.args[1]
    plain = explain(plain_form(function(*SAMPLE), SAMPLE))
    hints = [hint for found in reasons.values() for hint in found]
    if plain != function:
        p.have(forall(SAMPLE, eq(plain(*SAMPLE), function(*SAMPLE))), by=by, only=True)
        p.use(same_statistic(S=plain, T=function))
        hints.append(p.same(statistic(plain), wanted))
    return p.have(wanted, by=hints, only=True)


_total = lam([n, X, Y], total(n, lam(k, Ss(k, X, Y))))


@lemma(
    "sample.sum-statistic", given=[natural(K), each(statistic(Ss(k)))], then=statistic(_total(K))
)
def sum_statistic(p: Proof) -> None:
    """A finite sum of statistics is a statistic."""
    holds = lam(n, statistic(_total(n)))
    with agreeing(p, p.use(constant_statistic(c=0)).formula, holds(0)):
        p.use(sum_empty(g=lam(k, Ss(k, X, Y))))
    with p.proving(each(implies(holds(k), holds(k + 1))), fix=[n]):
        p.use(p.at(each(statistic(Ss(k))), n))
        longer = p.use(arithmetic_statistic(S=_total(n), T=Ss(n))).formula.args[0]
        with agreeing(p, longer, holds(n + 1)):
            p.use(sum_step(g=lam(k, Ss(k, X, Y))))
    p.use(induction_up_to(A=holds))
