"""Calibration and consistency on a finite space, and where nothing depends on X."""

from theorems.analysis import naturals
from theorems.analysis.expectation import measurable_constant
from theorems.analysis.notions import tends_to
from theorems.analysis.subsequences import always, eventually, eventually_all
from theorems.analysis.sums import VECTOR, K, argmax, each, label, sum_constant, z
from theorems.foundations import constant_mean
from theorems.multiclass.definitions import C, Psi, S, calibrated_by, f, inner, least_risk, loss_set
from theorems.multiclass.definitions import minimising, nonnegative, pred, q, simplex, surrogate, v
from theorems.multiclass.geometry.simplex import inner_term, least_lower, simplex_entry
from theorems.multiclass.geometry.simplex import simplex_size
from theorems.multiclass.risks.bayes_rule import excess_error, largest_entry, likeliest_gap
from theorems.multiclass.risks.distributions import bayes_error, class_posterior, error
from theorems.multiclass.risks.distributions import finite_surrogate_risk, largest
from theorems.multiclass.risks.distributions import optimal_surrogate_risk, surrogate_risk
from theorems.multiclass.risks.inner_risk import optimal_is_mean, surrogate_risk_is_mean
from theorems.sources import bartlett
from theorems.symbols import P, a, b, delta, epsilon, i, j, k, m, n, s, x
from verify.logic import BOOL, REAL, Proof, all_of, claim, eq, exists, forall, function, functions
from verify.logic import lam, lemma, ne, variables

(mass,) = functions("mu")  # the probabilities of the points 0, 1, …, m − 1
(q_at,) = variables("q_at", function(REAL, VECTOR))  # the class probabilities at each of them
(Z_at,) = variables("Z_at", function(REAL, REAL, VECTOR))  # and a sequence of loss vectors
(D,) = variables("D", function(VECTOR, BOOL))  # a set of class probabilities
(F_n,) = variables("F_n", function(REAL, VECTOR))  # a sequence of scores

_excesses = lam([n, i], inner(K, q_at(i), Z_at(i, n)) - least_risk(K, S, q_at(i)))
_shortfalls = lam([n, i], largest(K, q_at(i)) - q_at(i, pred(Z_at(i, n))))
_finite_space = [
    nonnegative(K, S),
    simplex(m, mass),
    forall(i, simplex(K, q_at(i)) & always(S(Z_at(i, n))), where=label(m, i)),
    tends_to(lam(n, inner(m, mass, _excesses(n))), 0),
]


@lemma(
    "multiclass.minimising-at-point",
    given=[*_finite_space, label(m, j), mass(j) > 0],
    then=minimising(K, S, q_at(j), Z_at(j)),
)
def minimising_at_point(p: Proof) -> None:
    """On a finite space, if the excess Ψ-risk tends to 0, it does at each point with mass."""
    p.use(p.at(_finite_space[2], j))
    risks = lam(n, inner(K, q_at(j), Z_at(j, n)))
    with p.proving(tends_to(risks, least_risk(K, S, q_at(j))), fix=[epsilon]):
        p.have(mass(j) * epsilon > 0, by=p.times(mass(j), epsilon))
        close = p.obtain(s, p.at(_finite_space[3], mass(j) * epsilon))
        p.take(s)
        p.fix(n)
        with p.proving(each(_excesses(n, k) >= 0, m)) as nonnegatives:
            p.use(p.at(_finite_space[2], k))
            p.use(least_lower(q=q_at(k), z=Z_at(k, n)))
        p.use(inner_term(K=m, q=mass, z=_excesses(n), a=j))
        p.show(by=[close(n), nonnegatives(j), p.times(mass(j), _excesses(n, j) < epsilon)])
    p.show(by=minimising)


@claim(
    "multiclass.consistent-on-finite",
    given=[calibrated_by(K, S, pred), *_finite_space],
    then=eventually(lam(n, eq(inner(m, mass, _shortfalls(n)), 0))),
    source=bartlett("Consistency; Classification Calibration"),
)
def consistent_on_finite(p: Proof) -> None:
    """Let X take m values, with probabilities μ. If S is calibrated by a predictor and the excess
    Ψ-risk of a sequence tends to 0, then from some term on the excess error is 0."""
    p.idea(
        "At each point of positive mass the sequence is minimising, so there the predictor ends up"
        " right."
    )
    p.use(simplex_size(K=m, q=mass))
    right = lam([i, n], eq(mass(i) * _shortfalls(n, i), 0))
    with p.proving(each(eventually(right(k)), m), fix=[j]):
        p.use(simplex_entry(K=m, q=mass, a=j))
        with p.case(eq(mass(j), 0)):
            p.take(0)
            p.fix(n)
            p.show(by=p.times(mass(j), _shortfalls(n, j)))
        with p.case(mass(j) > 0):
            p.use(minimising_at_point())
            later = p.obtain(s, p.at(calibrated_by(K, S, pred), Z_at(j), q_at(j)))
            p.take(s)
            p.fix(n)
            p.use(largest_entry(q=q_at(j), a=pred(Z_at(j, n))), by=later(n))
            p.show(by=p.times(mass(j), _shortfalls(n, j)))
    p.idea("There are finitely many points, so in the end it is right at all of them.")
    all_right = p.obtain(s, eventually_all(K=m, B=right))
    p.take(s)
    p.fix(n)
    p.use(all_right(n))
    p.use(sum_constant(K=m, g=lam(k, right(k, n).args[0]), c=0))
    p.show(by=inner)


_set = loss_set(K, C, Psi)
_constant = lam(x, q)


@lemma(
    "multiclass.constant-posterior",
    given=simplex(K, q),
    then=class_posterior(K, _constant),
)
def constant_posterior(p: Proof) -> None:
    """The class probabilities may be the same at every point."""
    p.show(by=[class_posterior, measurable_constant])


@lemma(
    "multiclass.constant-scores",
    given=[surrogate(K, C, Psi), simplex(K, q), C(f)],
    then=all_of(
        finite_surrogate_risk(K, C, Psi, P, _constant, lam(x, f)),
        eq(surrogate_risk(K, Psi, P, _constant, lam(x, f)), inner(K, q, Psi(f))),
        eq(optimal_surrogate_risk(K, C, Psi, P, _constant), least_risk(K, _set, q)),
    ),
)
def constant_scores(p: Proof) -> None:
    """Constant scores then have their conditional risk as their Ψ-risk."""
    p.use(constant_posterior())
    p.use(optimal_is_mean(q_X=_constant, f0=f))
    p.use(surrogate_risk_is_mean(q_X=_constant, f_X=lam(x, f)))
    means = [constant_mean(c=mean) for mean in (inner(K, q, Psi(f)), least_risk(K, _set, q))]
    p.show(by=[finite_surrogate_risk, measurable_constant, *means])


@lemma(
    "multiclass.constant-label",
    given=[simplex(K, q), label(K, b)],
    then=eq(error(K, P, _constant, lam(x, b)) - bayes_error(K, P, _constant), largest(K, q) - q(b)),
)
def constant_label(p: Proof) -> None:
    """And a constant label has the excess error max q − q(b)."""
    p.use(constant_posterior())
    p.use(excess_error(q_X=_constant, h_X=lam(x, b)), by=measurable_constant(c=b))
    p.show(by=constant_mean(c=largest(K, q) - q(b)))


_losses = lam(n, Psi(F_n(n)))
_risks = lam(n, surrogate_risk(K, Psi, P, _constant, lam(x, F_n(n))))
_errors = lam(n, error(K, P, _constant, lam(x, pred(_losses(n)))))
_risk_converges = tends_to(_risks, optimal_surrogate_risk(K, C, Psi, P, _constant))
_error_converges = tends_to(_errors, bayes_error(K, P, _constant))
_in_scores, _names_labels = always(C(F_n(n))), forall(z, label(K, pred(z)))


@lemma(
    "multiclass.constant-risks-converge",
    given=[surrogate(K, C, Psi), simplex(K, q), _in_scores, minimising(K, _set, q, _losses)],
    then=_risk_converges,
)
def constant_risks_converge(p: Proof) -> None:
    """A minimising sequence of scores, taken as constants, has Ψ-risks that tend to the optimum."""
    p.fix(epsilon)
    converges = tends_to(lam(n, inner(K, q, _losses(n))), least_risk(K, _set, q))
    close = p.obtain(m, p.have(converges, by=minimising)(epsilon))
    p.take(m)
    p.fix(n)
    p.use(constant_scores(f=F_n(n)))
    p.use(close(n))


@lemma(
    "multiclass.eventually-avoided",
    given=[simplex(K, q), _names_labels, _error_converges, ~argmax(K, q, a)],
    then=eventually(lam(n, ne(pred(_losses(n)), a))),
)
def eventually_avoided(p: Proof) -> None:
    """If the errors tend to the Bayes error, an unlikely label is eventually never predicted."""
    gaps = p.obtain(delta, likeliest_gap())
    close = p.obtain(m, p.at(_error_converges, delta))
    p.take(m)
    p.fix(n)
    p.use(constant_label(b=pred(_losses(n))))
    p.use(gaps(pred(_losses(n))), by=close(n))


_all_minimised = forall(q, simplex(K, q) & minimising(K, _set, q, _losses), where=D(q))
_no_common_label = forall(a, exists(q, D(q), ~argmax(K, q, a)), where=label(K, a))


@claim(
    "multiclass.shared-sequence-inconsistent",
    given=[surrogate(K, C, Psi), _in_scores, _all_minimised, _no_common_label, _names_labels],
    then=exists(q, D(q), _risk_converges, ~_error_converges),
    source=bartlett("Consistency; Classification Calibration"),
)
def shared_sequence(p: Proof) -> None:
    """Let one sequence of scores be minimising for several class probabilities that have no
    likeliest label in common. Then no predictor is consistent: under one of those, the Ψ-risk
    tends to its optimum and the error does not tend to the Bayes error."""
    denied = forall(q, _error_converges, where=[D(q), _risk_converges])
    with p.proving(~denied):
        p.obtain(v, p.at(_no_common_label, pred(_losses(0))))
        p.use(simplex_size(q=v), by=p.at(_all_minimised, v))
        avoided = lam([a, n], ne(pred(_losses(n)), a))
        with p.proving(each(eventually(avoided(k))), fix=[a]):
            p.obtain(q, p.at(_no_common_label, a))
            p.use(p.at(_all_minimised, q))
            p.use(constant_risks_converge())
            p.use(p.at(denied, q))
            p.use(eventually_avoided())
        never = p.obtain(m, eventually_all(B=avoided))
        p.obtain(n, naturals.archimedean(b=m))
        p.show(by=never(n, pred(_losses(n))))
    p.obtain(q, D(q) & _risk_converges & ~_error_converges)
    p.show(witness=[q])
