"""Inner products and distances in ℝ^d, for every d."""

from collections.abc import Iterator

from theorems.analysis.elementary import square_root
from theorems.analysis.notions import natural
from theorems.analysis.sums import VECTOR, each, sum_constant, sum_linear, sum_nonnegative, total
from theorems.symbols import a, b, c, d, k, t
from verify.logic import Fact, Proof, Q, Term, define, eq, forall, lam, lemma, sqrt, variables
from verify.search.tactics.hints import Hint
from verify.trusted.errors import Rejected

u, v, w, z = variables("u v w z", VECTOR)
(xi,) = variables("xi", VECTOR)  # a slope: a gradient, or the argument of a conjugate

dot = define(
    "dot",
    [d, u, v],
    total(d, lam(k, u(k) * v(k))),
    "The inner product in ℝ^d.",
    tex=r"\langle #2, #3 \rangle_{#1}",
)
squared_norm = define(
    "squared_norm",
    [d, u],
    total(d, lam(k, u(k) ** 2)),
    "The square of the Euclidean norm in ℝ^d.",
    tex=r"\lVert #2 \rVert_{\mathbb{R}^{#1}}^{2}",
)
squared_distance = define(
    "squared_distance",
    [d, u, v],
    total(d, lam(k, (u(k) - v(k)) ** 2)),
    "The square of the Euclidean distance in ℝ^d.",
    tex=r"\lVert #2 - #3 \rVert_{\mathbb{R}^{#1}}^{2}",
)
distance = define(
    "distance",
    [d, u, v],
    sqrt(squared_distance(d, u, v)),
    "The Euclidean distance in ℝ^d.",
    tex=r"\lVert #2 - #3 \rVert_{\mathbb{R}^{#1}}",
)
_SUMS = (dot, squared_norm, squared_distance)
_WEIGHTS, _TERMS = variables("a1 a2 a3 a4 a5"), variables("g1 g2 g3 g4 g5", VECTOR)


def between_points(share: Term, first: Term, second: Term) -> Term:
    """The vector share·first + (1 − share)·second."""
    return lam(k, share * first(k) + (1 - share) * second(k))


def _combination(values: list[Term]) -> Term:
    first, *rest = (weight * value for weight, value in zip(_WEIGHTS, values, strict=True))
    return sum(rest, first)


@lemma(
    "analysis.sum-inequality",
    given=[natural(d), each(_combination([term(k) for term in _TERMS]) >= 0, d)],
    then=_combination([total(d, term) for term in _TERMS]) >= 0,
)
def sum_inequality(p: Proof) -> None:
    """A linear inequality that holds term by term holds for the sums."""
    running = lam(k, 0)
    facts = [p.use(sum_constant(K=d, g=running, c=0))]
    for weight, term in zip(_WEIGHTS, _TERMS, strict=True):
        longer = lam(k, running(k) + weight * term(k))
        facts.append(p.use(sum_linear(K=d, z=longer, a=1, g=running, b=weight, h=term, c=0)))
        running = longer
    p.show(by=[*facts, p.use(sum_nonnegative(K=d, g=running))], only=True)


def _as_sum(term: Term) -> Term | None:
    if term.op == "apply" and term.args[0] in _SUMS:
        return _as_sum(term.args[0].unfolded(*term.args[1:]))
    return term if term.op == "apply" and term.args[0] == total else None


def _multiples(term: Term, weight: Term) -> Iterator[tuple[Term, Term]]:
    """weight·term as multiples of sums. In a product, the sum is the last factor."""
    if (found := _as_sum(term)) is not None:
        yield weight, found
    elif term.op in ("+", "-"):
        yield from _multiples(term.args[0], weight)
        yield from _multiples(term.args[1], weight if term.op == "+" else -weight)
    elif term.op == "*":
        yield from _multiples(term.args[1], weight * term.args[0])
    elif term != Q(0):
        raise Rejected(f"{term} is not a linear combination of sums")


def termwise(p: Proof, relation: Term, *by: Hint) -> Fact:
    """Prove a linear ≤, ≥ or = among sums, inner products and squared norms, from the same
    relation among their k-th terms."""
    left, right = relation.args
    gaps = {"<=": [right - left], ">=": [left - right], "=": [left - right, right - left]}
    facts: list[Hint] = []
    for gap in gaps[relation.op]:
        multiples = list(_multiples(gap, Q(1)))
        size = multiples[0][1].args[1]
        multiples += [(Q(0), multiples[0][1])] * (len(_TERMS) - len(multiples))
        values = {"d": size}
        for number, (weight, summed) in enumerate(multiples, 1):
            values |= {f"a{number}": weight, f"g{number}": summed.args[2]}
        facts += [sum_inequality(**values), natural(size)]
    return p.have(relation, by=[*facts, *_SUMS, *by], only=True)


@lemma(
    "analysis.distance",
    given=natural(d),
    then=(distance(d, u, v) >= 0)
    & (squared_distance(d, u, v) >= 0)
    & eq(distance(d, u, v) ** 2, squared_distance(d, u, v)),
)
def distance_squared(p: Proof) -> None:
    """A distance is the nonnegative root of its square."""
    termwise(p, squared_distance(d, u, v) >= 0)
    p.show(by=[distance, square_root(t=squared_distance(d, u, v))])


@lemma("analysis.compare-squares", given=[b >= 0, a**2 <= b**2], then=abs(a) <= b)
def compare_squares(p: Proof) -> None:
    """The number with the smaller square is the smaller in size."""


@lemma(
    "analysis.discriminant",
    given=[a >= 0, forall(t, a * t**2 - 2 * b * t + c >= 0)],
    then=b**2 <= a * c,
)
def discriminant(p: Proof) -> None:
    """A quadratic that is never negative has no positive discriminant."""
    positive = forall(t, a * t**2 - 2 * b * t + c >= 0)
    with p.case(a > 0):
        p.solve(t, eq(a * t, b))
        p.use(p.at(positive, t))
    with p.case(eq(a, 0)):
        p.by_contradiction()
        p.solve(t, eq(2 * b * t, c + 1))
        p.use(p.at(positive, t))


_change = dot(d, u, z) - dot(d, v, z)


@lemma(
    "analysis.cauchy-schwarz",
    given=natural(d),
    then=(squared_norm(d, z) >= 0) & (_change**2 <= squared_norm(d, z) * squared_distance(d, u, v)),
)
def cauchy_schwarz(p: Proof) -> None:
    """The Cauchy–Schwarz inequality: ⟨u − v, z⟩² ≤ ‖z‖²·‖u − v‖²."""
    size, apart = squared_norm(d, z), squared_distance(d, u, v)
    termwise(p, size >= 0)
    with p.proving(forall(t, size * t**2 - 2 * _change * t + apart >= 0)):
        square = total(d, lam(k, (t * z(k) - u(k) + v(k)) ** 2))
        termwise(p, square >= 0)
        termwise(p, eq(square, t**2 * size - 2 * t * _change + apart))
    p.use(discriminant(a=size, b=_change, c=apart))
