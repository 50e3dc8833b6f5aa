"""The fooled predictor for three losses, with n = c = 10."""

from theorems.analysis.elementary import exp_log, exp_sum, log_tangent
from theorems.definitions import loss
from theorems.linear.construction import best_weight, ell, linear_error, linear_risk
from theorems.losses.exponential import exponential_tangents
from theorems.losses.lin import lin, lin_conditions, lin_examples
from theorems.losses.named import exponential, hinge, mirrored, squared
from theorems.sources import kim, lecture, several
from theorems.symbols import c, n, phi, u, v, w
from verify.logic import Proof, Q, Term, eq, exp, forall, iff, lemma, log, ne, refutation, together

_error = linear_error(10, 10)


def _only_minimiser(named: Term, weight: Term) -> Term:
    best = best_weight(mirrored(named), 10, 10, w)
    return forall(w, iff(best, eq(w, weight))) & eq(_error(weight), Q(9, 10))


_strictly_least = forall(u, linear_risk(ell, n, c, v) < linear_risk(ell, n, c, u), where=ne(u, v))


@lemma(
    "linear.unique", given=_strictly_least, then=forall(w, iff(best_weight(ell, n, c, w), eq(w, v)))
)
def unique(p: Proof) -> None:
    """A weight that beats every other is the only minimiser."""
    p.fix(w)
    with p.proving(best_weight(ell, n, c, v), fix=[u]):
        p.show(by=p.at(_strictly_least, u))
    with p.case(best_weight(ell, n, c, w)):
        p.show(by=[p.at(best_weight(ell, n, c, w), v), p.at(_strictly_least, w)])


@lemma("linear.fooled-hinge", then=_only_minimiser(hinge, Q(-1, 10)))
def hinge_fooled(p: Proof) -> None:
    """The hinge loss chooses w = −1/10."""
    p.use(unique(ell=mirrored(hinge), n=10, c=10, v=Q(-1, 10)))


@lemma("linear.fooled-squared", then=_only_minimiser(squared, Q(-1, 109)))
def squared_fooled(p: Proof) -> None:
    """The squared loss chooses w = −1/109."""
    p.use(unique(ell=mirrored(squared), n=10, c=10, v=Q(-1, 109)))


_exponential_weight = log(Q(9, 10)) / 11


@lemma("linear.fooled-exponential", then=_only_minimiser(exponential, _exponential_weight))
def exponential_fooled(p: Proof) -> None:
    """The exponential loss chooses w = log(9/10)/11."""
    best, cost = _exponential_weight, linear_risk(mirrored(exponential), 10, 10)
    p.use(log_tangent(t=Q(9, 10)))
    by = [exp_sum(s=-best, t=log(Q(9, 10))), exp_log(t=Q(9, 10))]
    stationary = p.have(eq(10 * exp(10 * best), 9 * exp(-best)), by=by)
    with p.proving(forall(u, cost(best) < cost(u), where=ne(u, best))):
        p.use(exponential_tangents(t=best))
        p.use(exponential_tangents(u=-10 * u, t=-10 * best))
        slope = p.have(eq(exp(-(-10 * best)), exp(10 * best)))
        p.show(by=[p.times(stationary, u - best), p.times(slope, u - best)])
    p.use(unique(ell=mirrored(exponential), n=10, c=10, v=best))


@lemma("linear.fooled-baseline", given=w > 0, then=eq(_error(w), Q(1, 10)))
def baseline(p: Proof) -> None:
    """Any positive weight errs only one time in ten."""


fooled_instances = together(
    "linear.fooled-instances",
    """With nine points at 1 and one at −10, the hinge, squared and exponential losses each have one
    best linear predictor, and it is wrong on the nine.""",
    [hinge_fooled, squared_fooled, exponential_fooled, baseline],
    source=lecture("§2a (examples supplied here)"),
)


@refutation(
    "calibration.lin-needs-all-functions",
    given=[loss(phi), lin_conditions(phi), n >= 2, c > 0, best_weight(mirrored(phi), n, c, w)],
    then=linear_error(n, c, w) <= linear_error(n, c, v),
    source=several(kim("§4"), lecture("§2a")),
    needed_by=(lin, "the risk is minimised over all functions"),
)
def needs_all_functions(p: Proof) -> None:
    """Fisher consistency says nothing of the best predictor in a class. The hinge meets Lin's
    conditions, yet its best linear predictor errs nine times in ten, where another errs once."""
    p.counterexample(phi=hinge, n=10, c=10, w=Q(-1, 10), v=1)
    p.use(lin_examples(b=1))
    p.use(hinge_fooled())
    p.have(best_weight(mirrored(hinge), 10, 10, Q(-1, 10)))
