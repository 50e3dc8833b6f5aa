"""∀ and ∃: exact over a finite set or where a sweep succeeds, and otherwise sampled."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from flint import fmpq

from verify.experiments.construction import NEAR, NUMBERS, ValueBuilder, conjuncts, notable, within
from verify.experiments.evaluate import Closure, compiled, fresh, name_of, once_per_term
from verify.experiments.numbers import ZERO, is_exact
from verify.experiments.operations import Code, Values
from verify.experiments.registry import MODEL
from verify.experiments.sweep import Germ, Opaque, Unsweepable, ValueRange, sweep
from verify.experiments.truth import CERTAIN, SAMPLED, UNKNOWN, Grade, Undecided, meter
from verify.experiments.values import Collection, Naturals
from verify.search.tactics.language import FALSE, all_of, exists, forall, implies
from verify.search.tactics.matching import run_of
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.terms import BOOL, REAL, Term, body_at

# An ∃ is tried closer to the ends than a ∀, so that a δ can be found for each ε that is tried.
_VERY_NEAR = fmpq(1, 2**40)
_MOST_NUMBERS, _MOST_VALUES = 12, 5


def open_block(term: Term) -> tuple[list[Term], list[Term], Term]:
    """∀x y. a ∧ b → c as ([x, y], [a, b], c). An ∃ is opened as its negation, ∀x y. … → false."""
    op, bound = term.op, list[Term]()
    while term.op == op:
        run = [fresh(binder.hint, binder.bound_sort) for binder in run_of(term)]
        bound, term = bound + run, body_at(term, *run)
    if op == "exists":
        return bound, list(conjuncts(term)), FALSE
    if term.op == "implies":
        return bound, list(conjuncts(term.args[0])), term.args[1]
    return bound, [], term


def quantified(term: Term) -> Code:
    quantifier = QuantifiedFormula(term)
    if term.op == "forall":
        return lambda values: quantifier.search(values)[0]
    return lambda values: -quantifier.search(values)[0]


def superset(domain: Any) -> Collection | None:
    """A set with listed members that holds the domain: itself, or a conjunct of its condition."""
    if isinstance(domain, Closure):
        var, body = _opened(domain.source)
        found = ValueBuilder(_Dice(), body, conjuncts(body), domain.captured, var).collections()
        return found[0][1] if found else None
    return domain if isinstance(domain, Collection) else None


@once_per_term
def _opened(binder: Term) -> tuple[Term, Term]:
    var = fresh(binder.hint, binder.bound_sort)
    return var, body_at(binder, var)


class QuantifiedFormula:
    """The first variable of a ∀, or of the ∀ that an ∃ denies."""

    def __init__(self, term: Term) -> None:
        (self.var, *later), guards, conclusion = open_block(term)
        inner = {var.data for var in later}
        self.guards = [guard for guard in guards if inner.isdisjoint(guard.free)]
        rest = [guard for guard in guards if not inner.isdisjoint(guard.free)]
        self.universal = term.op == "forall"
        if later and not self.universal:
            conclusion = ~exists(later, *rest)
        elif later:
            conclusion = forall(later, conclusion, where=rest)
        self.body = implies(all_of(*self.guards), conclusion)
        self.code, self.name = compiled(self.body), name_of(self.var)
        self.plain_guards = compiled(all_of(*filter(_has_no_quantifier, self.guards)))
        self.most_values = 2 if any(var.sort.parts for var in later) else _MOST_VALUES
        self.free = sorted(term.free)

    def search(self, values: Values) -> tuple[Grade, Any]:
        """The grade of the ∀, and the value that comes closest to denying it."""
        values = {name: values[name] for name, _ in self.free}
        sort = self.var.sort
        if sort == BOOL or sort in MODEL.elements:
            return self._through(MODEL.elements.get(sort, (CERTAIN, -CERTAIN)), values, CERTAIN)
        builder = ValueBuilder(_Dice(), self.body, self.guards, values, self.var)
        for guard, listed in builder.collections()[:1]:
            if isinstance(listed, Naturals):
                with suppress(Unsweepable):
                    return self._swept_naturals(guard, values)
            return self._through(listed.members, values, CERTAIN if listed.complete else SAMPLED)
        if sort != REAL:
            return self._through(self._generated(builder), values, SAMPLED)
        with suppress(Unsweepable):
            return self._swept(values)
        samples, complete = self._numbers(builder)
        return self._through(samples, values, CERTAIN if complete else SAMPLED)

    def _through(self, candidates: Any, values: Values, best: Grade) -> tuple[Grade, Any]:
        witness = None
        for candidate in candidates:
            meter.spend()
            if (grade := self.code({**values, self.name: candidate})) < best:
                best, witness = grade, candidate
                if best == -CERTAIN:
                    break
        return best, witness

    def _swept(self, values: Values) -> tuple[Grade, Any]:
        best, witness = CERTAIN, None
        for span in sweep(lambda t: self.code({**values, self.name: t})):
            grade = SAMPLED if span.skipped else UNKNOWN if span.value is None else span.value
            if grade < best:
                best, witness = grade, span.inside()
                if best == -CERTAIN:
                    break
        return best, witness

    def _swept_naturals(self, guard: Term, values: Values) -> tuple[Grade, Any]:
        code = _code_without(self.body, guard)
        best, witness = CERTAIN, None
        for span in sweep(lambda t: code({**values, self.name: t}), ZERO):
            first = fmpq(span.low.floor() + (not span.is_point))
            if within(span, first) and (grade := span.value or UNKNOWN) < best:
                best, witness = grade, first
                if best == -CERTAIN:
                    break
        return best, witness

    def _numbers(self, builder: ValueBuilder) -> tuple[list[Any], bool]:
        """Reals that meet the guards, and whether they are all that do."""
        usual = [t for t in (*builder.landmarks(), *NUMBERS[:9]) if type(t) is not Germ]
        try:
            found = list(sweep(lambda t: self.plain_guards({**builder.values, self.name: t})))
            spans = [span for span in found if span.value != -CERTAIN]
        except Unsweepable:
            spans = [ValueRange(None, None, None)]
        if all(span.is_point for span in spans):
            return [span.low for span in spans], True
        near = NEAR if self.universal else _VERY_NEAR
        ends = [t for span in spans if not span.skipped for t in notable(span, near)]
        usual = [t for t in usual if any(within(span, t) for span in spans)]
        distinct = [t for n, t in enumerate(usual) if not is_exact(t) or t not in usual[:n]]
        return distinct[:_MOST_NUMBERS] + [t for t in ends if t not in distinct], False

    def _generated(self, builder: ValueBuilder) -> Iterator[Any]:
        for value in builder.values.values():
            if type(value) is Germ:
                raise Opaque(value.cell)
        yield from (builder.values[name] for name, sort in self.free if sort == self.var.sort)
        for maker in (replace(builder, choose=lambda _: 0), *[builder] * self.most_values):
            with suppress(Undecided):
                yield maker.generate()


class _Dice:
    """Choices that are the same whenever a quantifier is evaluated."""

    def __init__(self) -> None:
        self._random: Random | None = None

    def __call__(self, count: int) -> int:
        self._random = self._random or Random(0)
        return self._random.randrange(count)


@once_per_term
def _code_without(body: Term, guard: Term) -> Code:
    guards, conclusion = body.args
    return compiled(implies(all_of(*(g for g in conjuncts(guards) if g != guard)), conclusion))


def _has_no_quantifier(formula: Term) -> bool:
    return all(part.op not in ("forall", "exists") for part in subterms(formula))
