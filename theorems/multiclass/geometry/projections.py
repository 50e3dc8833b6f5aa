"""The theorem of Tewari and Bartlett, for every number of classes.

The proof is by induction on the number of coordinates. A label of probability 0 is moved to the
end and dropped. Where there is none, nearly optimal vectors are bounded, and admissibility applies.
"""

from theorems.analysis import naturals
from theorems.analysis.notions import greatest_lower_bound, inf_vectors, natural
from theorems.analysis.sums import K, argmax, argmin, each, greatest_among, induction_up_to, label
from theorems.analysis.sums import no_label, small_labels, z
from theorems.multiclass.definitions import M, S, admissible, box, calibrated_set, closure
from theorems.multiclass.definitions import convex_set, inner, least_risk, nonnegative, projection
from theorems.multiclass.definitions import q, simplex, symmetric, v
from theorems.multiclass.geometry.admissibility import admissible_makes_reliable
from theorems.multiclass.geometry.admissibility import reliable_is_admissible
from theorems.multiclass.geometry.padding import reliable_down, unused_label
from theorems.multiclass.geometry.simplex import inner_agree, inner_term, likeliest_exists
from theorems.multiclass.geometry.simplex import simplex_size
from theorems.multiclass.geometry.tempting import calibrated_iff_reliable, reliable, tempting
from theorems.sources import TEWARI_BARTLETT, bartlett, several
from theorems.symbols import a, b, c, epsilon, i, k, m, n, w
from verify.logic import Proof, between, claim, eq, exists, forall, functions, iff, implies, lam
from verify.logic import lemma, minimum, ne, some


@lemma(
    "multiclass.support-bounded",
    given=[nonnegative(K, S), simplex(K, q)],
    then=exists(
        M,
        forall([z, k], z(k) <= M, where=[S(z), inner(K, q, z) <= c, label(K, k), q(k) > 0]),
    ),
)
def support_bounded(p: Proof) -> None:
    """A bound on the conditional risk bounds the loss on each label of positive probability."""
    p.obtain(b, likeliest_exists())
    p.obtain(a, greatest_among(A=lam(k, q(k) > 0), z=lam(k, -q(k))), by=simplex_size())
    scale = p.solve(M, eq(M * q(a), c))
    p.take(M)
    p.fix(z, k)
    p.use(inner_term(a=k), by=nonnegative)
    p.have((z(k) >= 0) & (q(a) <= q(k)), by=nonnegative)
    p.show(by=[scale, p.times(z(k), q(a) <= q(k)), p.times(q(a), z(k) <= M)])


@lemma(
    "multiclass.full-support",
    given=[
        nonnegative(K, S),
        simplex(K, q),
        each(eq(k, b) | (q(k) > 0)),
        tempting(K, S, S, q, b),
    ],
    then=exists(M, tempting(K, S, box(K, M), q, b)),
)
def full_support(p: Proof) -> None:
    """If every other label has positive probability, the vectors that favour b are bounded."""
    p.obtain(a, likeliest_exists())
    bound = p.obtain(M, support_bounded(c=least_risk(K, S, q) + 1))
    p.take(M + 1)
    p.fix(epsilon)
    p.obtain(z, p.at(tempting(K, S, S, q, b), minimum(epsilon, 1)))
    with p.proving(box(K, M + 1, z), fix=[k]):
        p.show(by=[bound(z, k), bound(z, a), p.at(nonnegative(K, S), z, k)])
    p.show(witness=[z])


@lemma(
    "multiclass.reliable-up",
    given=[
        natural(n),
        nonnegative(n + 1, S),
        symmetric(n + 1, S),
        reliable(n, S, S),
        admissible(n + 1, S),
    ],
    then=reliable(n + 1, S, S),
)
def reliable_up(p: Proof) -> None:
    """The step of the induction, from n coordinates to n + 1."""
    p.fix(q, b)
    unused = label(n + 1, a) & ne(a, b) & eq(q(a), 0)
    with p.case(exists(a, unused)):
        p.obtain(a, unused)
        p.use(unused_label())
    with p.case(~exists(a, unused)):
        p.obtain(M, full_support(K=n + 1), by=simplex)
        p.use(admissible_makes_reliable(K=n + 1))
        p.use(p.at(reliable(n + 1, S, box(n + 1, M)), q, b))


@lemma(
    "multiclass.projection-alike",
    given=natural(K),
    then=iff(closure(K, projection(K, S), z), closure(K, S, z))
    & eq(least_risk(K, projection(K, S), q), least_risk(K, S, q)),
)
def projection_alike(p: Proof) -> None:
    """To project S on K coordinates is to read its vectors at those coordinates alone."""
    p.idea(
        "A vector of the projection agrees with one of S on the first K entries. So the two sets"
        " have the same limit points."
    )
    shadow = projection(K, S)
    (lifted,) = functions("v1")
    with p.proving(forall(v, shadow(v), where=S(v))) as inside:
        p.show(witness=[v])
    with p.proving(implies(closure(K, S, z), closure(K, shadow, z)), fix=[epsilon]):
        p.obtain(v, p.at(closure(K, S, z), epsilon))
        p.show(witness=[v])
    with p.proving(implies(closure(K, shadow, z), closure(K, S, z)), fix=[epsilon]):
        p.obtain(v, p.at(closure(K, shadow, z), epsilon))
        p.obtain(lifted, p.have(shadow(v)))
        p.show(witness=[lifted])
    p.idea("They also have the same risks, and so the same optimum.")
    values = [lam(w, exists(z, side(z), eq(w, inner(K, q, z)))) for side in (shadow, S)]
    with p.proving(forall(w, values[1](w), where=values[0](w))) as up:
        p.obtain(v, p.have(values[0](w)))
        p.obtain(lifted, p.have(shadow(v)))
        p.use(inner_agree(z=v, v=lifted))
        p.show(witness=[lifted])
    with p.proving(forall(w, iff(values[0](w), values[1](w)))) as alike:
        p.show(by=[up(w), inside], only=True)
    p.rewrite(some(m, greatest_lower_bound(values[0], m)), p.have(eq(*values), by=alike, only=True))
    p.show(by=[least_risk, inf_vectors])


@lemma(
    "multiclass.projection-admissible",
    given=natural(K),
    then=iff(admissible(K, projection(K, S)), admissible(K, S)),
)
def projection_admissible(p: Proof) -> None:
    """So admissibility of a projection can be read off S itself."""
    sides = admissible(K, projection(K, S)), admissible(K, S)
    for first, second in (sides, sides[::-1]):
        with p.proving(implies(first, second), fix=[z, q, b]):
            p.use(projection_alike())
            p.use(p.at(first, z, q, b))


_all_admissible = forall(i, admissible(i, projection(i, S)), where=[natural(i), between(2, i, K)])


@lemma(
    "multiclass.projections-necessary",
    given=[natural(K), reliable(K, S, S)],
    then=_all_admissible,
)
def projections_necessary(p: Proof) -> None:
    """If no unlikely label is tempting, every projection is admissible."""
    p.fix(i)
    holds = lam(n, implies((i <= n) & reliable(n, S, S), reliable(i, S, S)))
    with p.proving(each(implies(holds(k), holds(k + 1)))):
        p.show(by=[reliable_down(n=k), naturals.discrete(m=k, n=i)])
    p.use(induction_up_to(A=holds))
    p.show(by=[reliable_is_admissible(K=i), projection_admissible(K=i)])


@lemma(
    "multiclass.projections-sufficient",
    given=[natural(K), nonnegative(K, S), symmetric(K, S), _all_admissible],
    then=reliable(K, S, S),
)
def projections_sufficient(p: Proof) -> None:
    """If every projection is admissible, no unlikely label is tempting."""
    with p.proving(reliable(0, S, S), fix=[q, b]):
        p.show(by=no_label(k=b))
    with p.proving(admissible(1, S), fix=[z, q, b]):
        p.show(by=[argmin, argmax, small_labels])
    holds = lam(n, reliable(n, S, S))
    with p.proving(each(implies(holds(k), holds(k + 1))), fix=[n]):
        p.use(naturals.successor())
        p.use(naturals.discrete(m=n, n=K))
        with p.proving(nonnegative(n + 1, S), fix=[z, a]):
            p.use(p.at(nonnegative(K, S), z, a))
        with p.proving(symmetric(n + 1, S), fix=[z, a, b]):
            p.use(p.at(symmetric(K, S), z, a, b))
        given = [p.at(_all_admissible, n + 1), projection_admissible(K=n + 1), naturals.cases()]
        p.use(reliable_up(), by=given)
    p.use(induction_up_to(A=holds))


@claim(
    "multiclass.projections",
    given=[natural(K), K >= 2, nonnegative(K, S), symmetric(K, S), convex_set(S)],
    then=iff(calibrated_set(K, S), _all_admissible),
    source=several(bartlett("Necessary and sufficient condition"), TEWARI_BARTLETT),
)
def projections(p: Proof) -> None:
    """For any number K of classes, a symmetric convex set of loss vectors is calibrated exactly
    if its projections on the first 2, 3, …, K coordinates are all admissible. The projections see
    what the set itself hides: minimising sequences that run off to infinity on labels of
    probability 0. The proof does not use convexity."""
    p.idea(
        "S is calibrated exactly if no unlikely label can have the least loss near the optimum."
        " Such a label shows as a fault in some projection, and conversely."
    )
    p.use(calibrated_iff_reliable())
    p.show(by=[projections_necessary(), projections_sufficient()])
