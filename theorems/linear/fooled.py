"""The best linear predictor for a convex loss can be wrong nearly everywhere."""

from theorems.analysis.continuity import coercive, convex_combination
from theorems.analysis.convexity import below_line_between, derivative_is_slope, left_approach
from theorems.analysis.convexity import right_approach, slopes_ordered, supporting_line
from theorems.analysis.notions import convex, has_derivative, left_slope, right_slope
from theorems.analysis.tangents import derivative_mirrored
from theorems.calibration.convex import convex_criterion
from theorems.definitions import calibrated, loss
from theorems.linear.construction import best_weight, built, construction, ell, errors, linear_error
from theorems.linear.construction import linear_risk, sizes
from theorems.losses.method import mirrored_convex
from theorems.losses.named import hinge, mirrored, squared
from theorems.sources import lecture
from theorems.symbols import HALF, a, b, c, d, epsilon, m, n, phi, r, s, u, v, w
from verify.logic import Proof, Q, Term, all_of, define, eq, exists, forall, lam, lemma, maximum
from verify.logic import minimum, together

_least, _greatest = left_slope(ell, 0), right_slope(ell, 0)
regular = define(
    "regular",
    [ell, r],
    all_of(loss(ell), convex(ell), _least >= r * _greatest, r * _greatest > 0),
    "ℓ is a convex loss that rises at 0, and its least slope there is at least r times its"
    " greatest.",
    tex=r"#1 \text{ is } #2 \text{-regular}",
    transparent=True,
)
_risk, _best, _error = linear_risk(ell, n, c), best_weight(ell, n, c), linear_error(n, c)
_rising = [loss(ell), convex(ell), _least > 0, n > 1, c > 0]


@lemma("linear.rises", given=convex(ell), then=ell(m) >= ell(0) + _least * m)
def rises(p: Proof) -> None:
    """The loss lies above the line through ℓ(0) with the slope min ∂ℓ(0)."""
    p.use(supporting_line(g=ell, t=0, d=_least, u=m), by=slopes_ordered)


@lemma("linear.grows", given=_rising, then=exists(d, d > 0, forall(w, _risk(w) >= d * abs(w))))
def grows(p: Proof) -> None:
    """So J grows at least like |w|, since one of the two points has a margin that wrong."""
    p.let(s, minimum(c, n - 1) * _least)
    scale = p.solve(d, (d > 0) & eq(d * n, s))
    with p.proving(forall(w, _risk(w) >= d * abs(w))):
        total = (n - 1) * ell(-w) + ell(c * w)
        p.have(ell(0) >= 0)
        near = p.have((n - 1) * ell(-w) >= 0, by=p.times(n > 1, ell(-w)))
        with p.proving(total >= s * abs(w)) as bound:
            with p.case(w >= 0):
                smaller = p.have(s <= c * _least)
                p.show(by=[near, rises(m=c * w), p.times(smaller, w)])
            smaller = p.have(s <= (n - 1) * _least)
            line = p.have(ell(-w) >= -_least * w, by=rises(m=-w))
            p.show(by=[p.times(line, n - 1), p.times(smaller, w)])
        p.show(by=[bound, scale, n > 1], only=True)
    p.show(witness=[d])


@lemma(
    "linear.sublevel", given=_rising, then=exists(m, forall(w, abs(w) <= m, where=_risk(w) <= b))
)
def bounded_sublevels(p: Proof) -> None:
    """Its sublevel sets are bounded."""
    p.obtain(d, grows())
    p.solve(m, eq(d * m, b))
    with p.proving(forall(w, abs(w) <= m, where=_risk(w) <= b)):
        p.have(d * abs(w) <= b)
        p.show(by=[d * abs(w) <= b, eq(d * m, b), d > 0], only=True)
    p.show(witness=[m])


@lemma("linear.attained", given=_rising, then=exists(w, _best(w)))
def attained(p: Proof) -> None:
    """Being convex, it attains its minimum."""
    p.obtain(d, grows())
    shares = p.obtain([r, s], eq(r * n, n - 1) & eq(s * n, 1), witness=[(n - 1) / n, 1 / n])
    p.use(convex_combination(g=ell, c=-1, d=c))
    mixture = lam(v, r * ell(-1 * v) + s * ell(c * v))
    with p.proving(forall(v, eq(_risk(v), mixture(v)))):
        p.show(by=[shares, n > 1], only=True)
    p.same(convex(_risk), convex(mixture))
    p.obtain(w, coercive(g=_risk, c=d, d=0))
    p.show(witness=[w], by=best_weight)


minimisers_exist = together(
    "linear.minimisers-exist",
    """If a convex loss ℓ rises at 0, its risk on the two points has a minimiser among the linear
    predictors.""",
    [rises, grows, bounded_sublevels, attained],
    source=lecture("§2a"),
)

# The far point pulls the weight down harder than all the others push it up.
_outweighs = [convex(ell), n > 1, c > 0, _greatest > 0, c * _least >= n * _greatest]


@lemma("linear.positive-weights", given=[*_outweighs, w >= 0], then=_risk(w) >= _risk(0))
def positive_weights(p: Proof) -> None:
    """If the far point outweighs the rest, no positive weight beats 0."""
    near = p.use(supporting_line(g=ell, t=0, d=_greatest, u=-w), by=slopes_ordered)
    by = [rises(m=c * w), p.times(near, n - 1), p.times(_outweighs[4], w), p.times(_greatest, w)]
    total = p.have((n - 1) * ell(-w) + ell(c * w) >= n * ell(0), by=by)
    p.show(by=[total, n > 1], only=True)


@lemma("linear.negative-weight", given=_outweighs, then=exists(w, _risk(w) < _risk(0)))
def negative_weight(p: Proof) -> None:
    """And a small negative weight does."""
    pull = (n - HALF) * _greatest
    p.obtain([a, b], eq(a * (n - 1), pull) & eq(b * c, pull), witness=[pull / (n - 1), pull / c])
    p.have(_greatest < a, by=p.times(_greatest - a, n - 1))
    p.have(b < _least, by=p.times(_least - b, c))
    p.obtain(u, right_approach(g=ell, t=0, c=a))
    p.obtain(v, left_approach(g=ell, t=0, c=b))
    small = all_of(w < 0, -w <= u, v <= c * w, c * w < 0)
    with p.proving(exists(w, small)) as step:
        p.show(witness=[maximum(-u, v / c)], by=[u > 0, v < 0, c > 0], only=True)
    p.obtain(w, step)
    near = p.use(below_line_between(g=ell, t=0, c=a, s=-w))
    far = p.use(below_line_between(g=ell, t=0, c=b, u=v, s=c * w))
    balance = p.have(eq(a * (n - 1), b * c))
    by = [far, p.times(near, n - 1), p.times(balance, w)]
    total = p.have((n - 1) * ell(-w) + ell(c * w) < n * ell(0), by=by)
    p.show(witness=[w], by=[total, n > 1], only=True)


@lemma("linear.good-predictor", given=built, then=exists(w, _error(w) <= epsilon))
def good_predictor(p: Proof) -> None:
    """Some linear predictor errs with probability at most ε."""
    p.use(sizes())
    p.use(errors(w=1, u=1))
    p.show(witness=[1])


def _all_fooled(cost: Term) -> Term:
    best = best_weight(cost, n, c, w)
    return exists(w, best) & forall(w, (w < 0) & (_error(w) >= 1 - epsilon), where=best)


@lemma("linear.regular-fooled", given=[built, regular(ell, r)], then=_all_fooled(ell))
def regular_fooled(p: Proof) -> None:
    """Yet for every r-regular loss, J has minimisers, and each errs with probability at least
    1 − ε."""
    p.idea(
        "The far point outweighs the near one, so a best weight exists and some negative weight"
        " beats all the others."
    )
    facts = [p.use(sizes()), p.have((r > 0) & eq(c * r, n))]
    slopes = p.have((_least >= r * _greatest) & (r * _greatest > 0))
    p.have(all_of(*_outweighs[1:], _least > 0), by=[*facts, slopes], only=True)
    p.use(attained())
    p.obtain(v, negative_weight())
    p.idea("A negative weight is wrong on the near point, which has nearly all the mass.")
    with p.proving(_all_fooled(ell).args[1]):
        p.have(w < 0, by=[p.at(_best(w), v), positive_weights()])
        p.use(errors(u=w))


@lemma(
    "linear.calibrated-fooled",
    given=[construction(epsilon, 1, n, c), loss(phi), convex(phi), calibrated(phi)],
    then=regular(mirrored(phi), 1) & _all_fooled(mirrored(phi)),
)
def calibrated_fooled(p: Proof) -> None:
    """Every calibrated convex loss is 1-regular, so one problem fools all of them at once."""
    p.use(mirrored_convex())
    p.obtain(d, has_derivative(phi, 0, d) & (d < 0), by=convex_criterion())
    p.use(derivative_mirrored(g=phi, t=0))
    p.same(has_derivative(mirrored(phi), 0, -d), has_derivative(lam(s, phi(-s)), 0, -d))
    p.use(derivative_is_slope(g=mirrored(phi), t=0, d=-d))
    p.have(regular(mirrored(phi), 1))
    p.use(regular_fooled(ell=mirrored(phi), r=1))


fooled = together(
    "linear.fooled",
    """Calibration promises nothing within a small class. For every ε there is a problem on which a
    linear predictor errs with probability at most ε, while the best linear predictor for any
    calibrated convex loss errs with probability at least 1 − ε.""",
    [good_predictor, regular_fooled, calibrated_fooled],
    source=lecture("§2a"),
)
_TENTH = {"epsilon": Q(1, 10), "n": Q(10), "c": Q(10)}
good_predictor.examples.append({**_TENTH, "r": 1})
regular_fooled.examples.append({**_TENTH, "r": 1, "ell": mirrored(hinge)})
calibrated_fooled.examples.append({**_TENTH, "phi": squared})
