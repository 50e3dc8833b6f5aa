"""A witness in words that a reader can check by hand."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

from verify.problem import Problem
from verify.search.targets.smooth import numeric
from verify.search.targets.smooth.charts import Surrogate
from verify.search.targets.smooth.rays import Ray
from verify.search.targets.smooth.witnesses import Clash, Distribution
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.terms import Term

_NARROW = Fraction(1, 100)


def shared(
    problem: Problem,
    surrogate: Surrogate,
    ray: Ray,
    ps: Sequence[Distribution],
    floors: Sequence[Term],
) -> str:
    cases = ", and for ".join(
        f"{_under(p, floor)} and {_best(problem, surrogate, p)}"
        for p, floor in zip(ps, floors, strict=True)
    )
    return f"{_optimal(ray)} for {cases}. No decision is best for all.{_narrow(surrogate, ps)}"


def misled(problem: Problem, surrogate: Surrogate, ray: Ray, clash: Clash, floor: Term) -> str:
    p, takes = clash.distribution, "may take" if problem.breaks_ties_anyhow else "takes"
    return (
        f"{_optimal(ray)} for {_under(p, floor)}. There the rule {takes}"
        f" {problem.decision(clash.decision)}, but {_best(problem, surrogate, p)}."
        + _narrow(surrogate, [p])
    )


def outdone(problem: Problem, ray: Ray, p: Distribution, rival: int, margin: Fraction) -> str:
    return (
        f"For p = {_listed(p)}, {problem.decision(rival)} is best. But wherever the rule is sure"
        f" to be right, the risk is at least {_number(margin)} more than at f = {_scores(ray)}."
    )


def _under(p: Distribution, floor: Term) -> str:
    return f"p = {_listed(p)}, where the least risk is {_risk(floor)}"


def _optimal(ray: Ray) -> str:
    if any(ray.direction):
        return f"As n grows, f = {_scores(ray)} tends to optimal"
    return f"f = {_scores(ray)} is optimal"


def _scores(ray: Ray) -> str:
    listed = ", ".join(str(to_expr(score)) for score in ray.scores)
    return f"({listed})" if ray.start[1:] else listed


def _risk(floor: Term) -> str:
    return _number(floor.value) if floor.op == "number" else f"about {numeric.value(floor):.4g}"


def _costs(surrogate: Surrogate, p: Distribution) -> list[Fraction]:
    return [
        sum((a * b for a, b in zip(row, p, strict=True)), Fraction(0)) for row in surrogate.costs
    ]


def _best(problem: Problem, surrogate: Surrogate, p: Distribution) -> str:
    costs = _costs(surrogate, p)
    best = [problem.decision(k) for k, cost in enumerate(costs) if cost == min(costs)]
    return f"{' and '.join(best)} {'are' if best[1:] else 'is'} best"


def _narrow(surrogate: Surrogate, ps: Sequence[Distribution]) -> str:
    """A remark if some distribution is nearly a tie."""
    each = [_costs(surrogate, p) for p in ps]
    lead = min(cost - min(costs) for costs in each for cost in costs if cost > min(costs))
    if lead >= _NARROW:
        return ""
    return (
        f" This is close to a tie: a wrong decision costs only {float(lead):.1g} more, and the"
        " search met no failure of these scores that costs much more."
    )


def _listed(numbers: Iterable[Fraction]) -> str:
    return "(" + ", ".join(map(_number, numbers)) + ")"


def _number(value: Fraction) -> str:
    """Exactly. A long decimal near a simple fraction is written as that fraction and the rest."""
    near = value.limit_denominator(12)
    places = next((n for n in range(3, 60) if 10**n % value.denominator == 0), None)
    if value.denominator < 1_000 or places is None:
        return str(value)
    if abs(value - near) > 1e-4 or 10**places % near.denominator:
        near = Fraction(0)
    rest = f"{abs(value - near) * 10**places}e-{places}"
    sign = "-" if value < near else "+"
    return f"{near} {sign} {rest}" if near else sign.strip("+") + rest
