"""Routine steps about measurability, integrability and means, and tactics that take them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial, reduce

from theorems.analysis.notions import expectation, indicator, integrable, measurable, probability
from theorems.foundations import constant_mean, domination, linearity, measurable_operations
from theorems.foundations import monotonicity
from theorems.symbols import RANDOM, P, U, V, c, x
from verify.logic import REAL, Fact, Proof, Q, eq, forall, if_else, lam, lemma, variables
from verify.search.tactics.hints import Hint
from verify.search.tactics.language import DEFINITIONS
from verify.search.tactics.proof import Hints
from verify.trusted.errors import Rejected
from verify.trusted.kernel.terms import Term, TermLike, as_term

(W,) = variables("W", RANDOM)
_WEIGHTS, _TERMS = variables("a1 a2 a3 a4"), variables("U1 U2 U3 U4", RANDOM)
_operations = measurable_operations.statement.args


@lemma("analysis.measurable-constant", then=measurable(lam(x, c)))
def measurable_constant(p: Proof) -> None:
    """A constant is measurable."""
    p.use(measurable_operations())
    p.use(p.at(_operations[0], c))


@lemma(
    "analysis.measurable-arithmetic",
    given=[measurable(U), measurable(V)],
    then=measurable(lam(x, U(x) + V(x))) & measurable(lam(x, U(x) * V(x))),
)
def measurable_arithmetic(p: Proof) -> None:
    """Sums and products of measurable functions are measurable."""
    p.use(measurable_operations())
    p.show(by=[p.at(_operations[1], U, V), p.at(_operations[2], U, V)])


@lemma(
    "analysis.measurable-choice",
    given=[measurable(W), measurable(U), measurable(V)],
    then=measurable(lam(x, if_else(W(x) > 0, U(x), V(x)))),
)
def measurable_choice(p: Proof) -> None:
    """So is a choice between two of them on a measurable event."""
    p.use(measurable_operations())
    p.use(p.at(_operations[3], W, U, V))


@lemma("analysis.integrable-measurable", given=integrable(P, V), then=measurable(V))
def integrable_is_measurable(p: Proof) -> None:
    """An integrable function is measurable."""
    p.use(domination())


@lemma(
    "analysis.dominated",
    given=[integrable(P, V), measurable(U), forall(x, abs(U(x)) <= V(x))],
    then=integrable(P, U),
)
def dominated(p: Proof) -> None:
    """A measurable function is integrable if an integrable one dominates it."""
    p.use(p.use(domination())(U))


@lemma("analysis.bounded", given=[measurable(U), forall(x, abs(U(x)) <= c)], then=integrable(P, U))
def bounded(p: Proof) -> None:
    """A bounded measurable function is integrable."""
    p.use(constant_mean())
    p.use(dominated(V=lam(x, c)))


def _combination(values: list[Term]) -> Term:
    return sum((weight * value for weight, value in zip(_WEIGHTS, values, strict=True)), c)


@lemma(
    "analysis.mean-inequality",
    given=[
        *(integrable(P, term) for term in _TERMS),
        forall(x, _combination([term(x) for term in _TERMS]) >= 0),
    ],
    then=_combination([expectation(P, term) for term in _TERMS]) >= 0,
)
def mean_inequality(p: Proof) -> None:
    """A linear inequality that holds at every point holds for the means."""
    total = lam(x, c)
    facts = [p.use(constant_mean()), p.use(constant_mean(c=0))]
    for weight, term in zip(_WEIGHTS, _TERMS, strict=True):
        facts.append(p.use(linearity(a=1, U=total, b=weight, V=term)))
        total = lam(x, 1 * total(x) + weight * term(x))
    p.show(by=[*facts, p.use(monotonicity(U=lam(x, 0), V=total))], only=True)


def varies(term: Term, moving: Sequence[Term] = (x,)) -> bool:
    return any(var.data in term.free for var in moving)


def _opened(term: Term) -> Term | None:
    """The meaning of a transparent definition of numbers alone, such as sign(f(x))."""
    if term.op != "apply" or any(arg.sort.parts for arg in term.args[1:]):
        return None
    known = DEFINITIONS.get(term.args[0])
    return term.args[0].unfolded(*term.args[1:]) if known and known.transparent else None


def _score(event: Term, moving: Sequence[Term]) -> Term:
    """A number that is positive just where the event holds."""
    op, args, score = event.op, event.args, partial(_score, moving=moving)
    if not varies(event, moving):
        return if_else(event, 1, 0)
    if op in (">", "<"):
        high, low = args if op == ">" else args[::-1]
        return plain_form(high if low == Q(0) else high - low, moving)
    if op in (">=", "<="):
        return score(~(args[0] < args[1] if op == ">=" else args[0] > args[1]))
    if op == "=" and args[0].sort == REAL:
        return score(~((args[0] < args[1]) | (args[0] > args[1])))
    if op == "not":
        return if_else(score(args[0]) > 0, 0, 1)
    if op == "and":
        return reduce(lambda one, other: if_else(one > 0, other, 0), map(score, args))
    if op == "or":
        return reduce(lambda one, other: if_else(one > 0, 1, other), map(score, args))
    meaning = _opened(event)
    return indicator(event) if meaning is None else score(meaning)


def plain_form(term: Term, moving: Sequence[Term] = (x,)) -> Term:
    """An equal term that is built with +, · and `if … > 0` alone, as far as it depends on the
    moving variables."""
    op, args, plain = term.op, term.args, partial(plain_form, moving=moving)
    if not varies(term, moving):
        return term
    if op in ("+", "*"):
        return Term(op, tuple(map(plain, args)))
    if op == "if":
        return if_else(_score(args[0], moving) > 0, plain(args[1]), plain(args[2]))
    if op == "neg":
        return -1 * plain(args[0])
    if op == "-":
        return plain(args[0] + -args[1])
    if op == "/" and not varies(args[1], moving):
        return plain(args[0]) * (1 / args[1])
    if op == "^":
        return reduce(Term.__mul__, [plain(args[0])] * term.exponent)
    if op == "abs":
        return plain(if_else(args[0] > 0, args[0], -args[0]))
    if op in ("max", "min"):
        return plain(if_else(args[0] > args[1], *(args if op == "max" else args[::-1])))
    meaning = _opened(term)
    return term if meaning is None else plain(meaning)


def measurability(p: Proof, function: Term, by: Hints = ()) -> Fact:
    """Prove a function measurable from its shape. What the shape does not explain, such as f(x)
    or φ(f(x)), must be measurable or integrable in scope."""
    reasons: dict[Term, Hint] = {}

    def explain(term: Term) -> Term:
        part = lam(x, term)
        if part in reasons:
            return part
        if not varies(term):
            reasons[part] = measurable_constant(c=term)
        elif term.op in ("+", "*"):
            reasons[part] = measurable_arithmetic(U=explain(term.args[0]), V=explain(term.args[1]))
        elif term.op == "if":
            test, then, otherwise = map(explain, (term.args[0].args[0], *term.args[1:]))
            reasons[part] = measurable_choice(W=test, U=then, V=otherwise)
        elif part.op == "variable":
            reasons[part] = measurable(part)
        else:
            reasons[part] = p.have(measurable(part), by=integrable_is_measurable(P=..., V=part))
        return part

    plain = explain(plain_form(function(x)))
    fact = p.have(measurable(plain), by=list(reasons.values()), only=True)
    if plain == function:
        return fact
    agree = p.same(measurable(plain), measurable(function), by=by)
    return p.have(measurable(function), by=[fact, agree], only=True)


def integrability(p: Proof, law: Term, function: Term, bound: TermLike, by: Hints = ()) -> Fact:
    """Prove a function integrable, as it is measurable and at most `bound` in size. The bound is
    a number, or a function that is integrable in scope."""
    measurability(p, function)
    if as_term(bound).sort == REAL:
        return p.use(bounded(P=law, U=function, c=bound), by=by)
    return p.use(dominated(P=law, U=function, V=bound), by=by)


def _mean_of(term: Term) -> tuple[Term, Term] | None:
    """The law and the function, if the term is a mean."""
    if term.op == "apply" and term.args[0] == probability:
        term = probability.unfolded(*term.args[1:])
    is_mean = term.op == "apply" and term.args[0] == expectation
    return (term.args[1], term.args[2]) if is_mean else None


def _at_point(term: Term) -> Term:
    if mean := _mean_of(term):
        return mean[1](x)
    if term.op in ("+", "-", "*", "/", "neg", "<=", ">=", "="):
        return Term(term.op, tuple(map(_at_point, term.args)))
    return term


def _summands(term: Term, weight: Term) -> Iterator[tuple[Term, tuple[Term, Term] | None]]:
    """weight·term as a sum of multiples of means and, marked by None, of plain numbers."""
    op, args = term.op, term.args
    if mean := _mean_of(term):
        yield weight, mean
    elif _at_point(term) == term:
        yield weight * term, None
    elif op in ("+", "-"):
        yield from _summands(args[0], weight)
        yield from _summands(args[1], weight if op == "+" else -weight)
    elif op == "neg":
        yield from _summands(args[0], -weight)
    elif op == "/":
        yield from _summands(args[0], weight / args[1])
    else:
        factor, rest = args if _at_point(args[0]) == args[0] else args[::-1]
        yield from _summands(rest, weight * factor)


def _by_means(p: Proof, relation: Term, everywhere: Fact) -> Fact:
    left, right = relation.args
    gaps = {"<=": [right - left], ">=": [left - right], "=": [left - right, right - left]}
    hints: list[Hint] = [everywhere]
    for gap in gaps[relation.op]:
        summands = list(_summands(gap, Q(1)))
        means = [(weight, mean) for weight, mean in summands if mean]
        if not 1 <= len(means) <= len(_TERMS):
            raise Rejected(f"one to {len(_TERMS)} means are needed in: {relation}")
        hints += [integrable(*mean) for _, mean in means]
        means += [(Q(0), means[0][1])] * (len(_TERMS) - len(means))
        values = {"P": means[0][1][0], "c": sum((w for w, mean in summands if not mean), Q(0))}
        for number, (weight, (_, function)) in enumerate(means, 1):
            values |= {f"a{number}": weight, f"U{number}": function}
        hints.append(mean_inequality(**values))
    return p.have(relation, by=hints, only=True)


def averaged(p: Proof, relation: Term, by: Hints = ()) -> Fact:
    """Prove a linear ≤, ≥ or = among means from the same relation at each point. The functions
    must be integrable in scope."""
    return _by_means(p, relation, p.have(forall(x, _at_point(relation)), by=by))


@contextmanager
def pointwise(p: Proof, relation: Term) -> Iterator[None]:
    """`averaged`, with a block that proves the relation at an arbitrary point x."""
    with p.proving(forall(x, _at_point(relation))) as everywhere:
        yield
    _by_means(p, relation, everywhere)


@lemma(
    "analysis.mean-constant",
    given=forall(x, eq(U(x), c)),
    then=integrable(P, U) & eq(expectation(P, U), c),
)
def mean_of_constant(p: Proof) -> None:
    """A function with one value has that mean."""
    p.use(constant_mean())
    p.same(integrable(P, U), integrable(P, lam(x, c)))
    p.same(expectation(P, U), expectation(P, lam(x, c)))
