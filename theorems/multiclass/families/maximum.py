"""The Crammer–Singer construction with any φ and any number of classes."""

from theorems.analysis.notions import natural, nonincreasing
from theorems.analysis.sums import K, argmax, argmax_exists, argmin, each, greatest_among, label
from theorems.analysis.sums import small_naturals
from theorems.definitions import conditional_risk, loss
from theorems.multiclass.definitions import argmax_calibrated, calibrated_set, cs, f, inner, q
from theorems.multiclass.definitions import simplex, unconstrained, v
from theorems.multiclass.families.notions import SOURCE, likelier_label, optimum
from theorems.multiclass.geometry.simplex import simplex_entry
from theorems.multiclass.surrogates.loss_sets import scores_lower
from theorems.multiclass.surrogates.methods import cs_attained, cs_equivariant, cs_nonnegative
from theorems.multiclass.surrogates.methods import cs_set, cs_upper, cs_value
from theorems.multiclass.surrogates.optima import inner_constant, inner_single, inner_single_lower
from theorems.multiclass.surrogates.optima import scores_optimal, three_labels, wrong_scores
from theorems.symbols import HALF, a, b, c, d, delta, eta, j, k, phi, r, t, w
from verify.logic import Proof, claim, eq, exists, forall, if_else, lam, lemma, minimum, ne

_CS = cs(K, phi)
_risk, _least = inner(K, q, _CS(f)), optimum(unconstrained, _CS)
_binary = conditional_risk(phi)
_origin = lam(k, 0)
_classes = [natural(K), K >= 2]


@lemma(
    "multiclass.max-lead",
    given=[*_classes, simplex(K, q), label(K, a), t >= 0, loss(phi), nonincreasing(phi)],
    then=_least <= _binary(q(a), t),
)
def max_lead(p: Proof) -> None:
    """One label may lead all the others by t."""
    lead = lam(k, if_else(eq(k, a), t, 0))
    p.use(cs_value(f=lead, y=a, c=phi(t)))
    with p.proving(each(eq(k, a) | eq(_CS(lead, k), phi(-t))), fix=[b]):
        p.obtain(j, cs_attained(f=lead, y=b))
        p.show(by=[cs_upper(f=lead, y=b), p.at(nonincreasing(phi), -t, 0)])
    p.use(inner_single(z=_CS(lead), c=phi(-t)))
    p.use(scores_lower(C=unconstrained, Psi=_CS, f=lead), by=cs_nonnegative())
    p.show(by=p.times(q(a), eq(_CS(lead, a), phi(t))))


@lemma(
    "multiclass.max-lower",
    given=[*_classes, simplex(K, q), argmax(K, f, b), nonincreasing(phi)],
    then=exists(w, w >= 0, _risk >= _binary(q(b), w)),
)
def max_lower(p: Proof) -> None:
    """If label b leads, the risk is at least a binary risk with its probability."""
    p.have(label(K, b) & each(f(k) <= f(b)), by=argmax)
    rival = if_else(eq(b, 0), 1, 0)
    p.obtain(j, greatest_among(A=lam(k, ne(k, b)), z=f, b=rival), by=small_naturals)
    p.let(w, f(b) - f(j))
    with p.proving(each(_CS(f, k) >= if_else(eq(k, b), phi(w), phi(-w))), fix=[a]):
        falls = p.at(nonincreasing(phi), f(a) - f(b), -w)
        p.show(by=[cs_upper(y=a, a=b), cs_upper(y=b, a=j), falls])
    p.use(inner_single_lower(z=_CS(f), a=b, b=phi(w), c=phi(-w)))
    p.show(witness=[w])


@lemma(
    "multiclass.max-origin",
    given=[*_classes, simplex(K, q)],
    then=each(eq(_CS(_origin, k), phi(0))) & eq(inner(K, q, _CS(_origin)), phi(0)),
)
def max_origin(p: Proof) -> None:
    """Equal scores cost φ(0), whatever the label."""
    with p.proving(each(eq(_CS(_origin, k), phi(0))), fix=[a]):
        p.use(cs_value(f=_origin, y=a, c=phi(0)))
    p.use(inner_constant(z=_CS(_origin), c=phi(0)))


@claim(
    "multiclass.max-midpoint",
    given=[natural(K), K >= 3, loss(phi), forall(t, phi(t) + phi(-t) >= 2 * phi(0))],
    then=~calibrated_set(K, cs_set(K, phi)),
    source=SOURCE,
)
def max_midpoint(p: Proof) -> None:
    """With three classes or more, the Crammer–Singer construction is not calibrated if
    φ(t) + φ(−t) ≥ 2φ(0), as for every convex φ and the sigmoid: f = 0 is optimal for (½, ½, 0, …).
    """
    midpoint = p.have(forall(t, phi(t) + phi(-t) >= 2 * phi(0)))
    halves = lam(k, if_else(k < 2, HALF, 0))
    p.use(small_naturals())
    p.use(three_labels(q=halves))
    p.use(max_origin(q=halves))
    with p.proving(forall(v, inner(K, halves, _CS(v)) >= phi(0))):
        p.show(by=[cs_upper(f=v, y=0, a=1), cs_upper(f=v, y=1, a=0), midpoint(v(0) - v(1))])
    p.use(cs_nonnegative())
    p.use(cs_equivariant())
    chosen = {"C": unconstrained, "Psi": _CS, "f": _origin, "q": halves}
    p.use(scores_optimal(**chosen))
    p.have(argmin(K, _CS(_origin), 2), by=argmin)
    p.use(wrong_scores(**chosen, a=0, b=2))


@claim(
    "multiclass.max-tie",
    given=[
        *_classes,
        loss(phi),
        nonincreasing(phi),
        simplex(K, q),
        each(q(k) <= eta),
        forall(t, _binary(eta, t) >= phi(0), where=t >= 0),
    ],
    then=eq(inner(K, q, _CS(_origin)), _least),
    source=SOURCE,
)
def max_tie(p: Proof) -> None:
    """If φ never rises, and no lead pays at probability η, equal scores are optimal for the
    Crammer–Singer construction whenever no class is likelier than η.
    """
    no_lead = p.have(forall(t, _binary(eta, t) >= phi(0), where=t >= 0))
    p.use(max_origin())
    with p.proving(forall(v, inner(K, q, _CS(v)) >= phi(0))):
        p.obtain(b, argmax_exists(z=v))
        p.obtain(w, max_lower(f=v))
        falls = p.use(p.at(nonincreasing(phi), -w, w))
        p.show(by=[no_lead(w), p.times(p.have(q(b) <= eta, by=argmax), falls)])
    p.use(scores_optimal(C=unconstrained, Psi=_CS, f=_origin), by=cs_nonnegative())


@claim(
    "multiclass.max-bounded",
    given=[
        loss(phi),
        nonincreasing(phi),
        phi(t) < phi(0),
        phi(t) + (K - 1) * phi(-t) <= K * phi(0),
    ],
    then=argmax_calibrated(K, unconstrained, _CS),
    source=SOURCE,
)
def max_bounded(p: Proof) -> None:
    """The Crammer–Singer construction is calibrated if φ never rises and some lead t costs no more
    than a tie even under the uniform law, as for a ramp that is flat below 0.
    """
    p.fix(q, b)
    p.obtain(a, likelier_label())
    p.use(simplex_entry())
    p.have(t >= 0, by=p.at(nonincreasing(phi), t, 0))
    spread = p.have(phi(t) < phi(-t), by=p.at(nonincreasing(phi), -t, 0))
    p.use(max_lead())
    p.idea("The lead t for the likeliest label beats a tie, by some c.")
    p.let(c, phi(0) - _binary(q(a), t))
    p.have(
        K * (phi(0) - q(a) * phi(t) - (1 - q(a)) * phi(-t)) > 0, by=p.times(K * q(a) > 1, spread)
    )
    p.have(c > 0, by=p.times(K, phi(0) - q(a) * phi(t) - (1 - q(a)) * phi(-t)))
    p.let(d, q(a) - q(b))
    p.have(d * c > 0, by=p.times(d, c))
    p.let(delta, minimum(c, d * c) / 2)
    p.take(delta)
    with p.proving(forall(f, _risk >= _least + delta, where=[unconstrained(f), argmax(K, f, b)])):
        p.idea(
            "Let the wrong label lead by w. A wide lead loses to an exchange, and a narrow one is"
            " like a tie."
        )
        p.obtain(w, max_lower())
        p.use(max_lead(t=w))
        p.let(r, phi(-w) - phi(w))
        p.have(phi(w) <= phi(0), by=p.at(nonincreasing(phi), 0, w))
        p.have(phi(0) <= phi(-w), by=p.at(nonincreasing(phi), -w, 0))
        with p.case(r >= c / 2):
            wide = p.times(q(a) - q(b), phi(-w) - phi(w) >= c / 2)
            p.show(by=[wide, p.times(eq(d, q(a) - q(b)), c)])
        p.show(by=p.times(1 - q(b), phi(-w) - phi(w)))
