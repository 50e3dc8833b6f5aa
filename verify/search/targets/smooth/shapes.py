"""The shape of a formula: its summands, its inner function, its normal form. Nothing is proved."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import product
from typing import TypeAlias

from verify.search.calculus.algebra import ONE, number
from verify.search.tactics import derived
from verify.search.tactics.elementary import exp, log
from verify.search.targets.steps import dot
from verify.trusted.kernel.terms import BOOL, Term, as_term, make, variable

Combination: TypeAlias = Mapping[Term, Fraction]
"""The rational coefficient of each atom. The constant is that of `ONE`."""

KINKS = ("abs", "max", "min", "if")
ARGUMENT = variable("argument·")
remembered = lru_cache(maxsize=20_000)
rational = remembered(number)


@remembered
def order(term: Term) -> tuple[object, ...]:
    """A key for sorting that is the same in every run."""
    own = term.name if term.op in ("variable", "constant") else str(term.data)
    return (term.op, own, *map(order, term.args))


def variables(*terms: Term) -> list[Term]:
    return [variable(*data) for data in sorted({data for term in terms for data in term.free})]


def operands(term: Term) -> list[Term]:
    """The numbers from which it is computed, those in its conditions included."""
    args = term.args[1:] if term.op == "apply" else term.args
    return [part for arg in args for part in (operands(arg) if arg.sort == BOOL else [arg])]


def walk(term: Term) -> Iterator[Term]:
    """The term, and the numbers within it, each once."""
    found = [term]
    for node in found:
        yield node
        found += [part for part in dict.fromkeys(operands(node)) if part not in found]


def replaced(term: Term, by: Mapping[Term, Term]) -> Term:
    """With all of these subterms replaced at once, the outermost first."""
    done = dict(by)

    def visit(node: Term) -> Term:
        if node not in done:
            args = tuple(map(visit, node.args))
            done[node] = Term(node.op, args, node.data, node.hint) if args else node
        return done[node]

    return visit(term)


def is_applied(term: Term, function: Term) -> bool:
    return term.op == "apply" and term.args[0] == function


def has_kink(term: Term) -> bool:
    return any(node.op in KINKS and node.free for node in walk(term))


# Linear combinations.


@remembered
def combination(term: Term) -> Combination:
    """Atoms that cancel are kept, with the coefficient 0."""
    if (value := rational(term)) is not None:
        return {ONE: value}
    if term.op in ("+", "-", "neg"):
        signs = {"+": (1, 1), "-": (1, -1), "neg": (-1,)}[term.op]
        return merged(zip(term.args, map(Fraction, signs), strict=True))
    if term.op in ("*", "/"):
        first, second = map(rational, term.args)
        if second is not None and (second or term.op == "*"):
            return merged([(term.args[0], second if term.op == "*" else 1 / second)])
        if first is not None and term.op == "*":
            return merged([(term.args[1], first)])
    return {term: Fraction(1)}


def merged(summands: Iterable[tuple[Term, Fraction]]) -> Combination:
    total: dict[Term, Fraction] = {}
    for summand, weight in summands:
        for atom, coefficient in combination(summand).items():
            total[atom] = total.get(atom, Fraction(0)) + weight * coefficient
    return total


def combined(parts: Combination) -> Term:
    atoms = sorted((atom for atom in parts if parts[atom] and atom != ONE), key=order)
    terms = [atom if parts[atom] == 1 else parts[atom] * atom for atom in atoms]
    terms += [as_term(parts[ONE])] if parts.get(ONE) else []
    return dot([1] * len(terms), terms)


def is_atom(term: Term) -> bool:
    return term in combination(term) and term != ONE


def is_affine(term: Term) -> bool:
    """Whether it is linear in the variables, with rational coefficients and any constant."""
    return all(atom.op == "variable" or not atom.free for atom in combination(term))


def is_piecewise_linear(term: Term) -> bool:
    atoms = (atom for atom in combination(term) if atom.free and atom.op != "variable")
    return all(atom.op in KINKS and all(map(is_piecewise_linear, operands(atom))) for atom in atoms)


def linear_pieces(term: Term) -> list[Term]:
    """What it may come to, once each of its outermost maxima, minima and sizes is decided."""
    choices = []
    for atom, weight in combination(term).items():
        options = atom.args if atom.op in ("abs", "max", "min") else ()
        options += (-atom.args[0],) if atom.op == "abs" else ()
        found = [piece for option in options for piece in linear_pieces(option)]
        choices.append([(piece, weight) for piece in found or [atom]])
    return [combined(merged(choice)) for choice in product(*choices)]


# Functions of one inner term.


@remembered
def core(term: Term) -> Term:
    """The smallest subterm through which alone it depends on the variables."""
    cores = {core(part) for part in operands(term) if part.free}
    return cores.pop() if len(cores) == 1 else term


def is_function(term: Term) -> bool:
    """Whether it is a function of its core, and not just a sum with a constant added."""
    return core(term) != term and by_core(combination(term)).keys() - {ONE} == {core(term)}


def outer(term: Term) -> Term:
    """The term as a function of `ARGUMENT`, which stands for its core."""
    return derived.replace(term, core(term), ARGUMENT)


def by_core(parts: Combination) -> dict[Term, Combination]:
    groups: dict[Term, dict[Term, Fraction]] = {}
    for atom, weight in parts.items():
        if weight:
            groups.setdefault(core(atom) if atom.free else ONE, {})[atom] = weight
    return dict(groups)


def log_sum(term: Term) -> Combination | None:
    """For the logarithm of a positive combination of exponentials and 1: that combination."""
    if not is_applied(term, log):
        return None
    parts = combination(term.args[1])
    fits = all(w > 0 and (atom == ONE or is_applied(atom, exp)) for atom, w in parts.items())
    return parts if fits and len(parts) > 1 else None


# The normal form, in which a sum, a product or a maximum has its operands in order.


def alike(term: Term) -> list[Term]:
    """The operands of a nest of maxima, or of minima."""
    return [x for arg in term.args for x in (alike(arg) if arg.op == term.op else [arg])]


@remembered
def normal(term: Term) -> Term:
    if not is_atom(term):
        parts = combination(term).items()
        return combined(merged((atom if atom == ONE else normal(atom), w) for atom, w in parts))
    return in_order(replaced(term, {part: normal(part) for part in operands(term)}))


def in_order(term: Term) -> Term:
    if term.op in ("max", "min"):
        return reduce(lambda a, b: make(term.op, a, b), sorted(set(alike(term)), key=order))
    return make("*", *sorted(term.args, key=order)) if term.op == "*" else term
