"""On two classes, the three methods are the binary margin loss φ."""

from theorems.analysis.notions import unit
from theorems.analysis.sums import VECTOR, argmax, argmax_exists, label, small_labels
from theorems.analysis.sums import small_naturals, small_sums, z
from theorems.calibration.optimal_risk import h_greatest, h_lower, h_minus_lower
from theorems.definitions import H, calibrated, conditional_risk, loss, psi
from theorems.losses.hinge import hinge_calibrated
from theorems.losses.named import hinge
from theorems.multiclass.definitions import C, Psi, agree, argmax_calibrated, cs, f, hull, inner
from theorems.multiclass.definitions import least_risk, llw, loss_set, loss_vectors, q, simplex
from theorems.multiclass.definitions import sum_to_zero, surrogate, unconstrained, v, ww, y
from theorems.multiclass.geometry.simplex import inner_small, simplex_small
from theorems.multiclass.risks.bayes_rule import largest_entry
from theorems.multiclass.risks.distributions import argmax_consistent, largest
from theorems.multiclass.risks.transfer import bounds_calibrate, bounds_make_consistent
from theorems.multiclass.risks.transfer import linear_bounds
from theorems.multiclass.surrogates.loss_sets import scores_greatest, scores_lower, start
from theorems.multiclass.surrogates.methods import cs_set, cs_value, llw_set, without, ww_set
from theorems.multiclass.surrogates.optima import vector
from theorems.psi.equivalence import small_psi
from theorems.psi.transform import gap_at, psi_between, psi_zero
from theorems.sources import bartlett
from theorems.symbols import a, alpha, delta, epsilon, k, phi, t
from verify.logic import REAL, Proof, Term, all_of, define, eq, exists, forall, function, iff
from verify.logic import implies, lam, lemma, maximum, ne, together, variables

(margin,) = variables("margin", function(VECTOR, REAL))
_difference, _first = lam(f, f(0) - f(1)), lam(f, f(0))
_METHODS = (
    (unconstrained, ww(2, phi), _difference),
    (unconstrained, cs(2, phi), _difference),
    (sum_to_zero(2), llw(2, phi), _first),
)


def _mirrored(losses: Term, at: Term) -> Term:
    return eq(losses(0), phi(at)) & eq(losses(1), phi(-at))


_onto = forall(alpha, exists(f, C(f), eq(margin(f), alpha)))
margin_form = define(
    "margin_form",
    [C, Psi, phi, margin],
    forall(
        f,
        all_of(
            _mirrored(Psi(f), margin(f)),
            iff(margin(f) > 0, f(0) > f(1)),
            iff(margin(f) < 0, f(0) < f(1)),
        ),
        where=C(f),
    )
    & _onto,
    "On two classes Ψ is (φ(α), φ(−α)), for a margin α that takes every value and has the sign of"
    " f(0) − f(1).",
    tex=r"#2 = (#3(#4), #3(-#4)) \text{ on } #1",
)
_form = margin_form(C, Psi, phi, margin)
_set = loss_set(2, C, Psi)


@lemma(
    "multiclass.two-losses",
    then=all_of(
        _mirrored(ww(2, phi, f), f(0) - f(1)),
        _mirrored(cs(2, phi, f), f(0) - f(1)),
        implies(sum_to_zero(2, f), _mirrored(llw(2, phi, f), f(0)) & eq(f(0), -f(1))),
    ),
)
def two_losses(p: Proof) -> None:
    """Each method has the losses (φ(α), φ(−α)). The margin α is the difference of the two scores
    for WW and CS, and the first score for LLW."""
    p.use(small_naturals())
    for true, rival in ((0, 1), (1, 0)):
        against = phi(f(true) - f(rival))
        terms = without(lam(k, phi(f(true) - f(k))), true)
        p.have(eq(ww(2, phi, f, true), against), by=[ww, small_sums(g=terms)], only=True)
        p.use(cs_value(K=2, y=true, c=against), by=small_labels)
        terms = without(lam(k, phi(-f(k))), true)
        p.have(eq(llw(2, phi, f, true), phi(-f(rival))), by=[llw, small_sums(g=terms)], only=True)
    p.show(by=small_sums(g=f))


_halved = lam(k, f(k) / 2)


@lemma(
    "multiclass.two-rescaled",
    given=sum_to_zero(2, f),
    then=agree(2, llw(2, phi, f), ww(2, phi, _halved))
    & agree(2, llw(2, phi, f), cs(2, phi, _halved)),
)
def two_rescaled(p: Proof) -> None:
    """So LLW is WW, and CS, at half the scores."""
    p.use(two_losses())
    p.use(two_losses(f=_halved))
    p.show(by=small_labels)


@lemma(
    "multiclass.two-forms",
    then=all_of(*(margin_form(scores, losses, phi, of) for scores, losses, of in _METHODS)),
)
def two_forms(p: Proof) -> None:
    """All three have the form of a margin loss."""
    for scores, losses, of in _METHODS:
        with p.proving(margin_form(scores, losses, phi, of)):
            with p.proving(forall(alpha, exists(f, scores(f), eq(of(f), alpha)))):
                example = vector(alpha, -alpha) if of == _first else vector(alpha, 0)
                p.show(witness=[example], by=small_sums(g=example))
            with p.proving(forall(f, _mirrored(losses(f), of(f)), where=scores(f))):
                p.use(two_losses())
            p.show(by=[margin_form, small_sums])


_curve = lam(z, exists(alpha, _mirrored(z, alpha)))


@lemma("multiclass.form-set", given=_form, then=iff(_set(z), hull(_curve, z)))
def form_set(p: Proof) -> None:
    """The set S of such a surrogate is the convex hull of the curve (φ(α), φ(−α))."""
    vectors = loss_vectors(2, C, Psi)
    p.use(small_naturals())
    with p.proving(forall(v, iff(vectors(v), _curve(v)))) as alike:
        with p.proving(implies(vectors(v), _curve(v))):
            p.obtain(f, p.have(vectors(v)))
            p.show(witness=[margin(f)], by=margin_form)
        with p.proving(implies(_curve(v), vectors(v))):
            p.obtain(alpha, p.have(_curve(v)))
            p.obtain(f, C(f) & eq(margin(f), alpha), by=margin_form)
            p.have(_mirrored(Psi(f), margin(f)), by=margin_form)
            p.show(witness=[f], by=small_labels)
    p.same(hull(vectors, z), hull(_curve, z), by=alike)
    p.show(by=loss_set)


@lemma(
    "multiclass.two-sets",
    then=all_of(*(iff(method(2, phi)(z), hull(_curve, z)) for method in (ww_set, cs_set, llw_set))),
)
def two_sets(p: Proof) -> None:
    """They share one S, the convex hull of the curve (φ(α), φ(−α))."""
    p.use(two_forms())
    for scores, losses, of in _METHODS:
        p.use(form_set(C=scores, Psi=losses, margin=of))


@lemma(
    "multiclass.form-risk",
    given=[_form, simplex(2, q), C(f)],
    then=eq(inner(2, q, Psi(f)), conditional_risk(phi, q(0), margin(f))),
)
def form_risk(p: Proof) -> None:
    """Its conditional risk is the binary one, with η the probability of the first label."""
    p.have(_mirrored(Psi(f), margin(f)), by=margin_form)
    p.have(eq(q(1), 1 - q(0)), by=simplex_small())
    p.use(inner_small(z=Psi(f)))


@lemma("multiclass.form-surrogate", given=[_form, loss(phi)], then=surrogate(2, C, Psi))
def form_surrogate(p: Proof) -> None:
    """It is nonnegative if φ is."""
    p.fix(f, y)
    p.show(by=[margin_form, small_labels(k=y)])


@lemma(
    "multiclass.form-optimum",
    given=[_form, loss(phi), simplex(2, q)],
    then=eq(least_risk(2, _set, q), H(phi, q(0))),
)
def form_optimum(p: Proof) -> None:
    """Its optimal conditional risk is H(η)."""
    p.use(form_surrogate())
    p.have(unit(q(0)), by=simplex_small())
    reached = p.have(_onto, by=margin_form)
    with p.proving(forall(alpha, least_risk(2, _set, q) <= conditional_risk(phi, q(0), alpha))):
        p.obtain(f, reached(alpha))
        p.rewrite(p.use(form_risk()), p.have(eq(margin(f), alpha)))
        p.use(scores_lower(K=2))
    p.use(h_greatest(eta=q(0), b=least_risk(2, _set, q)))
    with p.proving(forall(f, H(phi, q(0)) <= inner(2, q, Psi(f)), where=C(f))):
        p.show(by=[form_risk(), h_lower(eta=q(0), alpha=margin(f))])
    p.obtain(start, reached(0))
    p.use(scores_greatest(K=2, c=H(phi, q(0))), by=small_naturals)


@lemma("multiclass.largest-of-two", then=eq(largest(2, q), maximum(q(0), q(1))))
def largest_two(p: Proof) -> None:
    """The greater of two entries."""
    p.use(small_naturals())
    p.obtain(a, argmax_exists(K=2, z=q))
    p.have(all_of(label(2, a), q(0) <= q(a), q(1) <= q(a)), by=argmax)
    p.show(by=[largest_entry(K=2), small_labels(k=a)])


_shortfall = largest(2, q) - q(t)


@lemma(
    "multiclass.form-bound",
    given=[_form, loss(phi), simplex(2, q), C(f), argmax(2, f, t)],
    then=unit(_shortfall) & (psi(phi, _shortfall) <= inner(2, q, Psi(f)) - least_risk(2, _set, q)),
)
def form_bound(p: Proof) -> None:
    """The ψ-transform bounds its excess conditional risk, however a tie is broken."""
    p.use(small_naturals())
    p.use(form_risk())
    p.use(form_optimum())
    p.have(all_of(unit(q(0)), eq(q(1), 1 - q(0))), by=simplex_small())
    p.have(eq(largest(2, q), maximum(q(0), q(1))), by=largest_two())
    p.have(
        (eq(t, 0) & (margin(f) >= 0)) | (eq(t, 1) & (margin(f) <= 0)),
        by=[argmax, margin_form, small_labels(k=t)],
    )
    with p.case(eq(_shortfall, 0)):
        p.show(by=[psi_zero(), h_lower(eta=q(0), alpha=margin(f))])
    with p.case(ne(_shortfall, 0)):
        p.have(eq(_shortfall, abs(2 * q(0) - 1)))
        p.use(h_minus_lower(eta=q(0), alpha=margin(f)), by=p.times(margin(f), 2 * q(0) - 1))
        p.show(by=[gap_at(eta=q(0)), psi_between(theta=abs(2 * q(0) - 1))])


@lemma(
    "multiclass.form-consistent",
    given=[_form, loss(phi), calibrated(phi)],
    then=argmax_consistent(2, C, Psi) & argmax_calibrated(2, C, Psi),
)
def form_consistent(p: Proof) -> None:
    """So if φ is calibrated, predicting the greater score is calibrated and consistent."""
    with p.proving(linear_bounds(2, C, Psi)):
        small = p.obtain(delta, small_psi())
        p.take(delta)
        with p.proving(p.goal.args[1]):
            p.use(form_bound())
            p.use(psi_between(theta=_shortfall))
            products = [p.times(delta, _shortfall - epsilon < limit) for limit in (0, 1)]
            p.show(by=[small(_shortfall), *products])
    p.use(bounds_make_consistent(K=2), by=form_surrogate())
    p.use(bounds_calibrate(K=2))


@lemma(
    "multiclass.two-consistent",
    given=[loss(phi), calibrated(phi)],
    then=all_of(*(argmax_consistent(2, scores, losses) for scores, losses, _ in _METHODS)),
)
def two_consistent(p: Proof) -> None:
    """If φ is calibrated, predicting the greater score is consistent for each of them."""
    p.use(two_forms())
    for scores, losses, of in _METHODS:
        p.use(form_consistent(C=scores, Psi=losses, margin=of))


@lemma(
    "multiclass.two-argmax",
    given=[loss(phi), calibrated(phi)],
    then=all_of(*(argmax_calibrated(2, scores, losses) for scores, losses, _ in _METHODS)),
)
def two_argmax(p: Proof) -> None:
    """It is also calibrated for each of them."""
    p.use(two_forms())
    for scores, losses, of in _METHODS:
        p.use(form_consistent(C=scores, Psi=losses, margin=of))


@lemma(
    "multiclass.two-hinge",
    then=all_of(
        *(
            argmax_consistent(2, scores, method(2, hinge))
            for scores, method in ((unconstrained, ww), (unconstrained, cs), (sum_to_zero(2), llw))
        )
    ),
)
def two_hinge(p: Proof) -> None:
    """So it is with the hinge."""
    p.use(two_consistent(phi=hinge), by=hinge_calibrated)


binary = together(
    "multiclass.binary",
    "On two classes the three methods are one and the same, up to a factor 2 in the scores: each is"
    " the margin loss φ. They are consistent for any calibrated φ, so they differ only from three"
    " classes on.",
    [two_losses, two_rescaled, two_sets, two_consistent, two_hinge],
    source=bartlett("Different behaviors"),
)
