"""What holds eventually, and the Bolzano–Weierstrass theorem in K dimensions."""

from theorems.analysis import naturals
from theorems.analysis.compactness import subsequence
from theorems.analysis.notions import A, natural, tends_to
from theorems.analysis.sums import VECTOR, K, argmin, argmin_exists, each, induction_up_to, label
from theorems.analysis.sums import last_label, no_label, z
from theorems.symbols import a, b, delta, epsilon, h, i, k, m, n, s, t
from verify.logic import BOOL, REAL, Proof, Q, Term, all_of, define, eq, exists, forall, function
from verify.logic import functions, if_else, implies, lam, lemma, maximum, some, variables

(Z,) = variables("Z", function(REAL, VECTOR))  # a sequence of vectors
(B,) = variables("B", function(REAL, REAL, BOOL))
(sigma,) = functions("sigma")

eventually = define(
    "eventually",
    [A],
    exists(m, forall(n, A(n), where=[natural(n), n >= m])),
    "It holds for all large enough natural numbers.",
    tex=r"#{1.body} \text{ for all large } #{1.var}",
)


def always(formula: Term) -> Term:
    """The formula holds at every natural number n."""
    return forall(n, formula, where=natural(n))


def from_on(start: Term, formula: Term) -> Term:
    """The formula holds at every natural number n from the start on."""
    return forall(n, formula, where=[natural(n), n >= start])


def near(size: Term, first: Term, second: Term, radius: Term) -> Term:
    return each(abs(first(k) - second(k)) < radius, size)


@lemma(
    "analysis.eventually-all",
    given=[natural(K), each(eventually(B(k)))],
    then=exists(m, from_on(m, each(B(k, n)))),
)
def eventually_all(p: Proof) -> None:
    """If each of finitely many things holds eventually, then eventually they all do."""
    holds = lam(i, exists(m, from_on(m, each(B(k, n), i))))
    p.have(holds(0), witness=[0], by=no_label)
    with p.proving(each(implies(holds(k), holds(k + 1))), fix=[i]):
        earlier = p.obtain(s, from_on(s, each(B(k, n), i)))
        last = p.obtain(t, p.have(eventually(B(i))))
        p.take(maximum(s, t))
        p.fix(n, k)
        p.show(by=[earlier(n, k), last(n), last_label(n=i)])
    p.use(induction_up_to(A=holds))


@lemma(
    "analysis.common-radius",
    given=[natural(K), each(exists(delta, delta > 0, forall(t, B(k, t), where=t <= delta)))],
    then=exists(delta, delta > 0, each(B(k, delta))),
)
def common_radius(p: Proof) -> None:
    """Finitely many conditions that each hold up to some δ > 0 hold at a common one."""
    enough = lam([k, delta], (delta > 0) & forall(t, B(k, t), where=t <= delta))
    radius = lam(k, some(delta, enough(k, delta)))
    with p.case(eq(K, 0)):
        p.show(witness=[1], by=naturals.nonnegative)
    with p.case(K > 0):
        found = p.have(each(enough(k, radius(k))))
        p.obtain(a, argmin_exists(z=radius))
        p.have(label(K, a) & each(radius(a) <= radius(k)), by=argmin)
        p.take(radius(a))
        with p.proving(each(B(k, radius(a)))):
            p.show(by=p.at(forall(t, B(k, t), where=t <= radius(k)), radius(a)))
        p.show(by=found(a))
    p.show(by=naturals.nonnegative(n=K))


@lemma(
    "analysis.falling-null-sequence",
    then=exists(h, always(all_of(h(n + 1) > 0, h(n + 1) < h(n), h(n) <= 1)), tends_to(h, 0)),
)
def falling_null_sequence(p: Proof) -> None:
    """Some sequence in (0, 1] falls strictly to 0, such as 1/(n + 1)."""
    terms = lam(n, 1 / (n + 1))
    with p.proving(always(all_of(terms(n + 1) > 0, terms(n + 1) < terms(n), terms(n) <= 1))):
        p.show(by=p.use(naturals.nonnegative()), only=True)
    with p.proving(tends_to(terms, 0), fix=[epsilon]):
        p.take(1 / epsilon)
        p.fix(n)
        p.use(naturals.nonnegative())
        p.have(n * epsilon >= 1)
    p.show(witness=[terms])


@lemma("analysis.null-sequence", then=exists(h, always(h(n) > 0), tends_to(h, 0)))
def null_sequence(p: Proof) -> None:
    """Some positive sequence tends to 0."""
    p.obtain(h, falling_null_sequence)
    p.show(witness=[h])


def _escapes(index: Term) -> Term:
    return always(natural(index(n)) & (index(n) >= n))


def _converges(size: Term, index: Term, limit: Term) -> Term:
    close = exists(m, from_on(m, near(size, Z(index(n)), limit, epsilon)))
    return forall(epsilon, close, where=epsilon > 0)


@lemma(
    "analysis.bolzano-weierstrass",
    given=[natural(K), always(each(abs(Z(n, k)) <= b))],
    then=exists([h, z], _escapes(h), _converges(K, h, z)),
)
def convergent_subsequence(p: Proof) -> None:
    """A bounded sequence in ℝ^K has a convergent subsequence: take one coordinate at a time."""
    p.idea("Induct on the number of coordinates that converge.")
    bounded = p.have(always(each(abs(Z(n, k)) <= b)))
    holds = lam(i, exists([h, z], _escapes(h) & _converges(i, h, z)))
    with p.proving(holds(0)):
        p.take(lam(n, n), lam(k, 0))
        with p.proving(_converges(Q(0), lam(n, n), lam(k, 0))):
            p.show(witness=[0], by=no_label)
    with p.proving(each(implies(holds(k), holds(k + 1))), fix=[i]):
        p.idea(
            "Along the subsequence so far, the next coordinate is bounded, so it converges along a"
            " further one."
        )
        p.obtain([sigma, z], p.have(holds(i)))
        with p.proving(always(abs(Z(sigma(n), i)) <= b)):
            p.show(by=bounded(sigma(n), i))
        p.obtain([h, a], subsequence(g=lam(n, Z(sigma(n), i))))
        both, limit = lam(n, sigma(h(n))), lam(k, if_else(eq(k, i), a, z(k)))
        with p.proving(_escapes(both)) as escapes:
            steps = [p.at(_escapes(h), n), p.at(_escapes(sigma), h(n))]
            p.show(by=[*steps, natural(n)], only=True)
        p.idea("The earlier coordinates still converge along that.")
        with p.proving(_converges(i + 1, both, limit)) as converges:
            earlier = p.obtain(s, p.at(_converges(i, sigma, z), epsilon))
            last = p.obtain(t, p.at(tends_to(lam(n, Z(sigma(h(n)), i)), a), epsilon))
            p.take(maximum(s, t))
            p.fix(n, k)
            within = [natural(i), natural(n), n >= maximum(s, t), label(i + 1, k)]
            hints = [earlier(h(n), k), last(n), p.at(_escapes(h), n), last_label(n=i)]
            p.show(by=[*hints, *within], only=True)
        p.show(witness=[both, limit], by=[escapes, converges], only=True)
    p.use(induction_up_to(A=holds))
