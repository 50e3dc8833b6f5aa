"""A convex loss gives a risk that is convex in the parameters of an affine predictor."""

from theorems.analysis.convex_borel import convex_measurable
from theorems.analysis.euclidean import between_points, dot, termwise, u, v, w
from theorems.analysis.expectation import averaged, integrability, measurability
from theorems.analysis.notions import convex, expectation, measurable, natural, unit
from theorems.analysis.sums import VECTOR, total
from theorems.bayes.surrogate import phi_risk_is_mean
from theorems.calibration.optimal_risk import risk_nonnegative
from theorems.definitions import conditional_risk, finite_risk, loss, phi_risk, posterior
from theorems.foundations import linearity
from theorems.losses.named import hinge
from theorems.smoothness.notions import EVERYWHERE, convex_over
from theorems.sources import lecture
from theorems.symbols import HALF, POINT, RANDOM, P, U, V, a, b, c, d, eta, eta_X, f, k, n, phi, s
from theorems.symbols import t, x
from verify.logic import REAL, Proof, Term, all_of, between, define, eq, forall, function, functions
from verify.logic import lam, lemma, together, variables

(X,) = variables("X", function(REAL, POINT))
(Y,) = functions("Y")
(features,) = variables("Phi", function(POINT, VECTOR))
(offset,) = variables("f0", RANDOM)

empirical_phi_risk = define(
    "empirical_phi_risk",
    [phi, n, X, Y, f],
    1 / n * total(n, lam(k, phi(Y(k) * f(X(k))))),
    "The mean of φ(Y f(X)) over a sample of n pairs.",
    tex=r"\hat R^{#1}_{#2}(#5; #3, #4)",
)
affine_predictor = define(
    "affine_predictor",
    [d, features, offset, w, x],
    dot(d, w, features(x)) + offset(x),
    "A predictor that is affine in its parameters w ∈ ℝ^d, with any features Φ and offset.",
    tex=r"f^{#2, #3}_{#4 \in \mathbb{R}^{#1}}(#5)",
)
_sample_risk, _true_risk = empirical_phi_risk(phi, n, X, Y), phi_risk(phi, P, eta_X)
_finite, _predictor = finite_risk(phi, P, eta_X), affine_predictor(d, features, offset)


def _mixes(mixture: Term, first: Term, second: Term) -> Term:
    return forall(x, eq(mixture(x), t * first(x) + (1 - t) * second(x)))


@lemma(
    "smoothness.margin-chord",
    given=[convex(phi), unit(t), eq(c, t * a + (1 - t) * b)],
    then=phi(s * c) <= t * phi(s * a) + (1 - t) * phi(s * b),
)
def margin_chord(p: Proof) -> None:
    """Whatever the label s, the loss of a mixture of scores is at most the mixture of losses."""
    p.use(p.at(convex(phi), s * a, s * b, t))
    p.have(eq(s * c, t * (s * a) + (1 - t) * (s * b)))


@lemma(
    "smoothness.empirical-chord",
    given=[convex(phi), natural(n), n >= 1, unit(t), _mixes(f, U, V)],
    then=_sample_risk(f) <= t * _sample_risk(U) + (1 - t) * _sample_risk(V),
)
def empirical_convex(p: Proof) -> None:
    """The empirical risk of a convex loss is convex in the predictor."""
    mixed, first, second = (lam(k, phi(Y(k) * score(X(k)))) for score in (f, U, V))
    with p.proving(forall(k, mixed(k) <= t * first(k) + (1 - t) * second(k))) as chords:
        p.use(margin_chord(s=Y(k), a=U(X(k)), b=V(X(k)), c=f(X(k))))
    chord = t * total(n, first) + (1 - t) * total(n, second)
    summed, positive = termwise(p, total(n, mixed) <= chord, chords), p.have(1 / n > 0)
    p.show(by=[empirical_phi_risk, summed, positive, p.times(summed, 1 / n)], only=True)


def _incurred(score: Term) -> Term:
    return lam(x, conditional_risk(phi, eta_X(x), score(x)))


@lemma(
    "smoothness.conditional-chord",
    given=[convex(phi), unit(eta), unit(t), eq(c, t * a + (1 - t) * b)],
    then=conditional_risk(phi, eta, c)
    <= t * conditional_risk(phi, eta, a) + (1 - t) * conditional_risk(phi, eta, b),
)
def conditional_chord(p: Proof) -> None:
    """The conditional risk of a convex loss is convex in the score."""
    plus = p.have(phi(c) <= t * phi(a) + (1 - t) * phi(b), by=margin_chord(s=1))
    minus = p.have(phi(-c) <= t * phi(-a) + (1 - t) * phi(-b), by=margin_chord(s=-1))
    weighted = [
        p.have(chance * low <= chance * high, by=[low <= high, chance >= 0], only=True)
        for chance, (low, high) in ((eta, plus.formula.args), (1 - eta, minus.formula.args))
    ]
    risk = conditional_risk(phi, eta)
    spelt = lam(s, eta * phi(s) + (1 - eta) * phi(-s))
    chord = p.have(spelt(c) <= t * spelt(a) + (1 - t) * spelt(b), by=weighted, only=True)
    for score in (a, b, c):
        chord = p.rewrite(chord, p.have(eq(spelt(score), risk(score)), only=True))


@lemma(
    "smoothness.risk-chord",
    given=[
        loss(phi),
        convex(phi),
        posterior(eta_X),
        unit(t),
        _mixes(f, U, V),
        _finite(U),
        _finite(V),
    ],
    then=_finite(f) & (_true_risk(f) <= t * _true_risk(U) + (1 - t) * _true_risk(V)),
)
def risk_convex(p: Proof) -> None:
    """The φ-risk of a convex loss is convex in the predictor, and so is the set where it is
    finite."""
    mixture = lam(x, t * U(x) + (1 - t) * V(x))
    measurability(p, mixture)
    p.same(measurable(mixture), measurable(f))
    p.have(measurable(f))
    measurability(p, lam(x, -f(x)))
    for score in (f, lam(x, -f(x))):
        p.use(convex_measurable(g=phi, U=score))
    spelt = lam(x, eta_X(x) * phi(f(x)) + (1 - eta_X(x)) * phi(-f(x)))
    measurability(p, spelt)
    p.same(measurable(spelt), measurable(_incurred(f)))
    chord = lam(x, t * _incurred(U)(x) + (1 - t) * _incurred(V)(x))
    means = p.use(linearity(a=t, U=_incurred(U), b=1 - t, V=_incurred(V)))
    with p.proving(forall(x, between(0, _incurred(f)(x), chord(x)))) as below:
        p.use(risk_nonnegative(eta=eta_X(x), alpha=f(x)))
        p.use(conditional_chord(eta=eta_X(x), a=U(x), b=V(x), c=f(x)))
    integrability(p, P, _incurred(f), bound=chord, by=below)
    averaged(p, expectation(P, _incurred(f)) <= expectation(P, chord), by=below)
    p.show(by=[means, *(phi_risk_is_mean(f=score) for score in (f, U, V))])


_between = _predictor(between_points(t, u, v))


@lemma(
    "smoothness.affine-mixture",
    given=natural(d),
    then=_mixes(_between, _predictor(u), _predictor(v)),
)
def affine_mixture(p: Proof) -> None:
    """Mixing the parameters mixes the scores."""
    p.fix(x)
    first, second = (dot(d, weights, features(x)) for weights in (u, v))
    termwise(p, eq(dot(d, between_points(t, u, v), features(x)), t * first + (1 - t) * second))
    p.show(by=affine_predictor)


@lemma(
    "smoothness.empirical-convexity",
    given=[convex(phi), natural(d), natural(n), n >= 1],
    then=convex_over(EVERYWHERE, lam(w, _sample_risk(_predictor(w)))),
)
def empirical_convexity(p: Proof) -> None:
    """The empirical φ-risk is convex in w."""
    p.fix(u, v, t)
    p.use(affine_mixture())
    p.use(empirical_convex(f=_between, U=_predictor(u), V=_predictor(v)))


@lemma(
    "smoothness.risk-convexity",
    given=[loss(phi), convex(phi), natural(d), posterior(eta_X)],
    then=convex_over(lam(w, _finite(_predictor(w))), lam(w, _true_risk(_predictor(w)))),
)
def risk_convexity(p: Proof) -> None:
    """The φ-risk is convex in w under any distribution, as a function that may be +∞."""
    p.fix(u, v, t)
    p.use(affine_mixture())
    p.use(risk_convex(f=_between, U=_predictor(u), V=_predictor(v)))


_bent = lam(t, hinge(t**2))


@lemma(
    "smoothness.not-affine",
    then=all_of(eq(_bent(-1), 0), eq(_bent(1), 0), eq(_bent(0), 1), ~convex(_bent)),
)
def not_affine(p: Proof) -> None:
    """With the score t², which is not affine in its parameter t, and the label 1, the hinge risk
    is 0 at ±1 and 1 between them."""
    with p.proving(~convex(_bent)):
        p.use(p.at(convex(_bent), -1, 1, HALF))


parameter_convexity = together(
    "smoothness.parameter-convexity",
    "For a convex loss and a predictor that is affine in its parameters, the φ-risk is convex in"
    " those parameters. For other predictors it need not be.",
    [risk_convexity, empirical_convexity, not_affine],
    source=lecture("§1"),
)
