"""Calibration without sequences or predictors: no unlikely label may be tempting.

The set T confines the loss vectors that are considered. It is S itself for calibration, and a
box for calibration on bounded sequences, so that one argument serves both.
"""

from theorems.analysis import naturals
from theorems.analysis.notions import natural, tends_to
from theorems.analysis.subsequences import Z, always, eventually, eventually_all, null_sequence
from theorems.analysis.sums import K, argmax, argmin, argmin_exists, each, greatest_among, label
from theorems.analysis.sums import swapped, z
from theorems.multiclass.definitions import S, T, agree, calibrated_by, calibrated_set, inner
from theorems.multiclass.definitions import least_risk, minimising, nonnegative, picks_least, pred
from theorems.multiclass.definitions import q, right_along, simplex, symmetric, v
from theorems.multiclass.geometry.exchange import swap_difference, swap_optimum, swap_simplex
from theorems.multiclass.geometry.simplex import minimising_if_close, simplex_entry, simplex_size
from theorems.sources import TEWARI_BARTLETT, bartlett, several
from theorems.symbols import a, b, c, epsilon, h, k, m, n, s, t
from verify.logic import Proof, Term, all_of, claim, define, eq, exists, forall, iff, implies, lam
from verify.logic import lemma, maximum, ne, some, variables

favours = define(
    "favours",
    [K, S, q, b, epsilon, z],
    all_of(
        S(z),
        inner(K, q, z) < least_risk(K, S, q) + epsilon,
        each(implies(q(k) > 0, z(b) < z(k) + epsilon)),
    ),
    "Up to ε, z is optimal for q, and no label of positive probability has a smaller loss than b.",
    transparent=True,
)
tempting = define(
    "tempting",
    [K, S, T, q, b],
    forall(epsilon, exists(z, T(z), favours(K, S, q, b, epsilon, z)), where=epsilon > 0),
    "Vectors in T favour the label b, for every ε > 0.",
)
reliable = define(
    "reliable",
    [K, S, T],
    forall([q, b], argmax(K, q, b), where=[simplex(K, q), label(K, b), tempting(K, S, T, q, b)]),
    "Only a likeliest label is ever tempting within T.",
)
_right_within = forall(Z, right_along(K, S, pred, Z), where=always(T(Z(n))))


@lemma(
    "multiclass.tempting-sequence",
    given=tempting(K, S, T, q, b),
    then=exists(
        [h, Z],
        tends_to(h, 0),
        always(all_of(h(n) > 0, T(Z(n)), favours(K, S, q, b, h(n), Z(n)))),
    ),
)
def tempting_sequence(p: Proof) -> None:
    """A tempting label is favoured ever more closely along some sequence."""
    p.obtain(h, null_sequence)
    wanted = lam([n, z], T(z) & favours(K, S, q, b, h(n), z))
    chosen = lam(n, some(z, wanted(n, z)))
    with p.proving(always(all_of(h(n) > 0, T(chosen(n)), favours(K, S, q, b, h(n), chosen(n))))):
        p.use(p.at(tempting(K, S, T, q, b), h(n)))
    p.show(witness=[h, chosen])


@lemma(
    "multiclass.favoured-exchange",
    given=[
        symmetric(K, S),
        simplex(K, q),
        label(K, a),
        label(K, b),
        q(b) <= q(a),
        epsilon > 0,
        favours(K, S, q, b, epsilon, z),
    ],
    then=inner(K, swapped(q, a, b), z) <= least_risk(K, S, q) + 2 * epsilon,
)
def favoured_exchange(p: Proof) -> None:
    """A vector that favours b stays nearly optimal if b takes a likelier label's probability."""
    p.use(simplex_entry())
    p.use(simplex_entry(a=b))
    gap = q(a) - q(b)
    products = [p.times(gap, z(b) < z(a) + epsilon), p.times(gap <= 1, epsilon)]
    p.show(by=[swap_difference(), *products])


@lemma(
    "multiclass.right-makes-reliable",
    given=[nonnegative(K, S), symmetric(K, S), _right_within],
    then=reliable(K, S, T),
)
def right_makes_reliable(p: Proof) -> None:
    """The exchange argument. A sequence that favours an unlikely b is also minimising once b is
    exchanged with any likeliest label, and no one label is likeliest in all these cases."""
    p.fix(q, b)
    p.use(simplex_size())
    p.idea(
        "Suppose that an unlikely b is tempting. Some minimising sequence then favours b, and"
        " along it the predictor ends up naming likeliest labels."
    )
    p.by_contradiction()
    p.obtain([h, Z], tempting_sequence())
    p.use(p.at(_right_within, Z))

    def right_for(probabilities: Term) -> None:
        p.use(minimising_if_close(q=probabilities))
        p.use(p.at(right_along(K, S, pred, Z), probabilities))

    right_for(q)
    right = p.obtain(s, p.have(eventually(lam(n, argmax(K, q, pred(Z(n)))))))
    p.idea("But it also ends up avoiding each label a.")
    wrong = lam([a, n], argmax(K, q, pred(Z(n))) & ne(pred(Z(n)), a))
    with p.proving(each(eventually(wrong(k))), fix=[a]):
        with p.case(~argmax(K, q, a)):
            p.show(witness=[s], by=right)
        with p.case(argmax(K, q, a)):
            p.idea(
                "If a is likeliest, exchange its probability with that of b. The sequence still"
                " minimises, and now a is unlikely."
            )
            other = swapped(q, a, b)
            p.have(
                q(b) < q(a), by=[argmax, argmax(K, q, a), ~argmax(K, q, b), label(K, b)], only=True
            )
            p.use(swap_simplex())
            p.use(swap_optimum())
            with p.proving(always(inner(K, other, Z(n)) <= least_risk(K, S, q) + 2 * h(n))):
                p.use(favoured_exchange(z=Z(n), epsilon=h(n)))
            right_for(other)
            later = p.obtain(t, p.have(eventually(lam(n, argmax(K, other, pred(Z(n)))))))
            unlikely = p.have(
                ~argmax(K, other, a), by=[argmax, q(b) < q(a), label(K, b)], only=True
            )
            p.show(witness=[maximum(s, t)], by=[right, later, unlikely], only=True)
    p.idea("There are finitely many labels, so in the end the predictor names none.")
    never = p.obtain(m, eventually_all(B=wrong))
    p.obtain(n, naturals.archimedean(b=maximum(m, s)))
    p.have(label(K, pred(Z(n))), by=[right(n), argmax])
    p.show(by=never(n, pred(Z(n))))


@lemma(
    "multiclass.reliable-makes-right",
    given=[reliable(K, S, T), picks_least(K, pred)],
    then=_right_within,
)
def reliable_makes_right(p: Proof) -> None:
    """If no unlikely label is tempting, a label of least loss is eventually a likeliest one."""
    p.fix(Z, q)
    p.use(simplex_size())
    converges = tends_to(lam(n, inner(K, q, Z(n))), least_risk(K, S, q))
    p.have(always(S(Z(n))) & converges, by=minimising)
    p.idea(
        "An unlikely label never has the least loss within some ε of the optimum, and the sequence"
        " ends up within ε."
    )
    right = lam([b, n], implies(argmin(K, Z(n), b), argmax(K, q, b)))
    with p.proving(each(eventually(right(k))), fix=[b]):
        with p.case(argmax(K, q, b)):
            p.show(witness=[0])
        with p.case(~argmax(K, q, b)):
            p.have(~tempting(K, S, T, q, b), by=p.at(reliable(K, S, T), q, b))
            spurned = ~exists(z, T(z), favours(K, S, q, b, epsilon, z))
            p.obtain(epsilon, (epsilon > 0) & spurned, by=tempting)
            close = p.obtain(m, p.at(converges, epsilon))
            p.take(m)
            p.fix(n)
            p.have(favours(K, S, q, b, epsilon, Z(n)), by=[argmin, close(n)])
    p.idea("Wait until that holds for every label.")
    finally_right = p.obtain(m, eventually_all(B=right))
    p.take(m)
    p.fix(n)
    p.use(p.at(picks_least(K, pred), Z(n)))
    p.show(by=[finally_right(n, pred(Z(n))), argmin])


_reads_labels = forall([z, v], eq(pred(z), pred(v)), where=agree(K, z, v))


@lemma(
    "multiclass.first-least",
    given=[natural(K), K > 0],
    then=exists(pred, picks_least(K, pred), _reads_labels),
)
def first_least(p: Proof) -> None:
    """Some predictor names a label of least loss and reads nothing but the K losses: take the first
    such label. So a predictor gains nothing from the other values of a function."""
    first = lam([z, a], argmin(K, z, a) & each(implies(argmin(K, z, k), a <= k)))
    chosen = lam(z, some(a, first(z, a)))
    with p.proving(forall(z, first(z, chosen(z)))):
        p.obtain(b, argmin_exists())
        p.obtain(c, greatest_among(A=argmin(K, z), z=lam(k, -k)), by=argmin)
        p.have(exists(a, first(z, a)), witness=[c])
    named = p.obtain(pred, forall(z, first(z, pred(z))), witness=[chosen])
    with p.proving(_reads_labels):
        for one, other in ((z, v), (v, z)):
            least = p.have(argmin(K, one, pred(one)), by=named(one))
            p.have(argmin(K, other, pred(one)), by=[argmin, least, agree(K, z, v)], only=True)
        p.show(by=[named(z), named(v), argmin])
    p.show(witness=[pred], by=picks_least)


@lemma(
    "multiclass.least-predictor", given=[natural(K), K > 0], then=exists(pred, picks_least(K, pred))
)
def least_predictor(p: Proof) -> None:
    """Some predictor names a label of least loss."""
    p.obtain(pred, first_least())
    p.show(witness=[pred])


@lemma(
    "multiclass.reliable-calibrates",
    given=[reliable(K, S, S), picks_least(K, pred)],
    then=calibrated_by(K, S, pred),
)
def reliable_calibrates(p: Proof) -> None:
    """If no unlikely label is tempting, every argmin predictor is calibrated."""
    right = p.use(reliable_makes_right(T=S))
    p.fix(Z, q)
    p.use(right(Z), by=minimising)
    p.use(p.at(right_along(K, S, pred, Z), q))


_symmetric_set = [natural(K), K > 0, nonnegative(K, S), symmetric(K, S)]


@lemma(
    "multiclass.calibrated-iff-reliable",
    given=_symmetric_set,
    then=iff(calibrated_set(K, S), reliable(K, S, S)),
)
def calibrated_iff_reliable(p: Proof) -> None:
    """A symmetric set is calibrated exactly if no unlikely label is tempting."""
    with p.proving(implies(calibrated_set(K, S), reliable(K, S, S))):
        p.obtain(pred, p.have(calibrated_set(K, S)))
        p.use(right_makes_reliable(T=S), by=calibrated_by)
    with p.proving(implies(reliable(K, S, S), calibrated_set(K, S))):
        p.obtain(pred, least_predictor())
        p.show(witness=[pred], by=reliable_calibrates())


@claim(
    "multiclass.argmin-predictor",
    given=[nonnegative(K, S), symmetric(K, S), calibrated_set(K, S), picks_least(K, pred)],
    then=calibrated_by(K, S, pred),
    source=several(bartlett("Admissibility"), TEWARI_BARTLETT),
)
def argmin_predictor(p: Proof) -> None:
    """If a symmetric set is calibrated by some predictor, it is calibrated by every predictor
    that names a label of least loss. So nothing is gained by decoding scores more cleverly."""
    (other,) = variables("pred0", pred.sort)
    p.obtain(other, p.have(calibrated_set(K, S)))
    p.use(right_makes_reliable(T=S, pred=other), by=calibrated_by(K, S, other))
    p.use(reliable_calibrates())
