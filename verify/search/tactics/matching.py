"""Guess useful values for quantified variables, from the terms that a step mentions."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product

from verify.search.tactics.language import lam
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.terms import BINDERS, Sort, Term, apply, body_at, substitute, variable

Binding = dict[Term, Term]
_ARITHMETIC = frozenset(("+", "-", "*", "/", "neg", "^", "abs", "max", "min", "if"))
_MOST_TRIGGERS = 4


def head(term: Term) -> Term:
    return term.args[0] if term.op == "apply" else term


def run_of(formula: Term) -> list[Term]:
    """A binder, and those of its kind that stand directly within it."""
    run: list[Term] = []
    while formula.op in BINDERS and (not run or formula.op == run[0].op):
        run.append(formula)
        formula = formula.args[0]
    return run


def _is_unknown(term: Term) -> bool:
    return term.op == "variable" and term.name.startswith("?")


def _unknowns(term: Term) -> frozenset[str]:
    return _unknown_names(term.free)


@lru_cache(20_000)
def _unknown_names(free: frozenset[tuple[str, Sort]]) -> frozenset[str]:
    return frozenset(name for name, _ in free if name.startswith("?"))


def match(pattern: Term, target: Term, binding: Binding) -> bool:
    """Extend `binding` so that the pattern becomes the target. Arithmetic is not used."""
    if pattern.sort != target.sort:
        return False
    if not _unknowns(pattern):
        return pattern == target
    if pattern.op == "variable":
        return not target.loose and binding.setdefault(pattern, target) == target
    if pattern.op == "apply" and _is_unknown(pattern.args[0]):
        return _match_applied(pattern, target, binding)
    if pattern.op == "lambda" and target.op != "lambda" and not target.loose:
        target = Term("lambda", (target(Term("bound", (), (0, pattern.data))),), pattern.data)
    return (
        (pattern.op, pattern.data, len(pattern.args)) == (target.op, target.data, len(target.args))
    ) and all(match(p, t, binding) for p, t in zip(pattern.args, target.args, strict=True))


def _match_applied(pattern: Term, target: Term, binding: Binding) -> bool:
    unknown, *args = pattern.args
    if unknown in binding:
        return match(apply(binding[unknown], *args), target, binding)
    if len(args) == 1 and args[0].op == "bound" and args[0].index == 0:
        if not target.loose <= args[0].loose:
            return False
        x = variable("x·", args[0].sort)
        binding[unknown] = lam(x, body_at(Term("lambda", (target,), x.sort), x))
        return True
    if target.op != "apply" or len(target.args) <= len(args):
        return False
    front, back = target.args[: -len(args)], target.args[-len(args) :]
    pairs = zip(pattern.args, (apply(*front), *back), strict=True)
    return all(match(p, t, binding) for p, t in pairs)


class SeenTerms:
    """The applications seen so far, by their function, and the values worth trying blindly."""

    def __init__(self) -> None:
        self._by_head: dict[Term, dict[Term, None]] = {}
        self.seeds: dict[Term, None] = {}

    def add(self, application: Term) -> None:
        self._by_head.setdefault(head(application), {})[application] = None

    def like(self, pattern: Term) -> Iterable[Term]:
        if _is_unknown(head(pattern)):
            return [t for h, terms in self._by_head.items() if h.op != "constant" for t in terms]
        return list(self._by_head.get(head(pattern), ()))


class Quantifier:
    """A run of like quantifiers, and the patterns whose matches give values to its variables."""

    def __init__(self, formula: Term, guess: bool) -> None:
        self.formula = formula
        self.unknowns, self.body, self.triggers = _opened(formula, id(formula))
        self.guess = guess
        self.tried: set[tuple[Term, ...]] = set()

    def values(self, pool: SeenTerms) -> Iterator[tuple[Term, ...]]:
        """Values for the variables that have not been given before."""
        for trigger in self.triggers:
            for binding in _match_all(trigger, pool, {}):
                options = [self._options(unknown, binding, pool) for unknown in self.unknowns]
                for values in product(*options):
                    if values not in self.tried:
                        self.tried.add(values)
                        yield values

    def _options(self, unknown: Term, binding: Binding, pool: SeenTerms) -> list[Term]:
        if unknown in binding:
            return [binding[unknown]]
        if unknown.data not in self.body.free:
            return [variable("any", unknown.sort)]
        blind = self.guess and len(self.unknowns) - len(binding) <= 2
        return [seed for seed in pool.seeds if seed.sort == unknown.sort] if blind else []


@lru_cache(20_000)
def _opened(formula: Term, _identity: int) -> tuple[list[Term], Term, list[list[Term]]]:
    """Kept by identity, since equal formulas may name their bound variables differently."""
    unknowns = [variable(f"?{n}", binder.bound_sort) for n, binder in enumerate(run_of(formula))]
    body = body_at(formula, *unknowns)
    return unknowns, body, _triggers(body)


def _match_all(patterns: Sequence[Term], pool: SeenTerms, binding: Binding) -> Iterator[Binding]:
    if not patterns:
        yield binding
        return
    pattern = substitute(patterns[0], binding)
    for target in pool.like(pattern):
        extended = dict(binding)
        if match(pattern, target, extended):
            yield from _match_all(patterns[1:], pool, extended)


def _triggers(body: Term) -> list[list[Term]]:
    """Sets of applications that between them mention as many of the variables as possible."""
    candidates = [
        term
        for term in subterms(body)
        if term.op == "apply" and not term.loose and not term.sort.parts and _unknowns(term)
    ]
    rigid = [term for term in candidates if not _is_unknown(head(term))]
    wanted = frozenset[str]().union(*map(_unknowns, candidates))
    whole = [term for term in rigid if _unknowns(term) == wanted]
    if whole:
        return [[t] for t in whole if not any(o != t and o in subterms(t) for o in whole)]
    starts = rigid or candidates
    widest = [t for t in starts if not any(_unknowns(t) < _unknowns(o) for o in starts)]
    triggers: dict[frozenset[Term], list[Term]] = {}
    for start in sorted(widest, key=_awkward)[:_MOST_TRIGGERS]:
        trigger, missing = [start], wanted - _unknowns(start)
        while missing:
            useful = [term for term in candidates if _unknowns(term) & missing]
            trigger.append(min(useful, key=lambda t: (_awkward(t), len(missing - _unknowns(t)))))
            missing -= _unknowns(trigger[-1])
        triggers.setdefault(frozenset(trigger), trigger)
    return list(triggers.values()) or [[]]


def _awkward(pattern: Term) -> int:
    """Patterns with arithmetic or binders seldom match, and an unknown function matches all."""
    inexact = any(t.op in (*_ARITHMETIC, *BINDERS) and _unknowns(t) for t in subterms(pattern))
    return 2 * inexact + _is_unknown(head(pattern))
