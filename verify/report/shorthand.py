"""A textbook's shorthand. The tables are filled by theorems/notation.py.

An argument is left out only where it is the very variable that the definition names. So ⟨q, z⟩ is
always the sum over K terms, and a sum over K − 1 terms keeps its subscript.
"""

import re
from collections.abc import Sequence
from functools import cache

from verify.report import templates
from verify.search.tactics.language import DEFINITIONS
from verify.trusted.kernel.printing import subterms
from verify.trusted.kernel.terms import BOOL, REAL, Term, function, variable

# For a definition's name, templates that leave out some of its arguments, the shortest first.
BRIEF: dict[str, tuple[str, ...]] = {}
# The letter for a set that a statement would otherwise spell out each time.
LETTERS: dict[str, str] = {}
# The names of conditions whose proof is bookkeeping, such as being measurable.
ROUTINE: set[str] = set()
# The arguments of an event: the size of a sample, a tolerance, the points and the labels.
SAMPLE = ("n", "epsilon", "X", "Y")

_CLASSES = variable("K")
_GENERAL = ("label", "total")  # These have a parameter K, and serve for any count.
_VECTOR = function(REAL, REAL)
_VECTOR_NAME = re.compile(r"[fqvwz]_?\d*")


def template(constant: Term, args: Sequence[Term]) -> str | None:
    """The shortest that these arguments allow, if the definition has a shorthand."""
    known = DEFINITIONS[constant]
    usual = [arg == var for arg, var in zip(args, known.parameters, strict=False)]
    needed = {n for n in range(len(known.parameters)) if not (n < len(usual) and usual[n])}
    return next((t for t in BRIEF.get(constant.name, ()) if needed <= templates.slots(t)), None)


@cache
def has_classes(term: Term) -> bool:
    """Whether it speaks of K classes. Its functions f, q, v, w and z are then vectors."""
    known = (DEFINITIONS.get(t) for t in subterms(term) if t.op == "constant")
    return any(_CLASSES in k.parameters for k in known if k and k.constant.name not in _GENERAL)


def is_vector(var: Term) -> bool:
    return var.op == "variable" and var.sort == _VECTOR and bool(_VECTOR_NAME.fullmatch(var.name))


def is_loss(var: Term) -> bool:
    """Whether it takes a vector to a vector, as Ψ does."""
    return var.op == "variable" and var.sort == function(_VECTOR, _VECTOR)


def goes_without_saying(var: Term) -> bool:
    """Among K classes, only a function of one number, or a set of numbers, needs declaring."""
    return is_vector(var) or var.sort not in (_VECTOR, function(REAL, BOOL))


def lettered(terms: Sequence[Term]) -> tuple[Term, Term] | None:
    """A letter and the one set that it can stand for here, if that makes these terms shorter."""
    parts = dict.fromkeys(part for term in terms for part in subterms(term))
    sets = [t for t in parts if t.op == "apply" and t.args[0].op == "constant"]
    sets = [t for t in sets if t.args[0].name in LETTERS]
    if len(sets) != 1 or sets[0].loose or not sets[0].sort.parts:
        return None
    head, *args = sets[0].args
    is_taken = any(t.op == "variable" and t.name == LETTERS[head.name] for t in parts)
    is_short = all(arg.op == "variable" for arg in args)
    return None if is_taken or is_short else (variable(LETTERS[head.name], sets[0].sort), sets[0])


def is_routine(formula: Term) -> bool:
    while formula.op in ("forall", "implies"):
        formula = formula.args[-1]
    if formula.op == "and":
        return all(map(is_routine, formula.args))
    head = formula.args[0] if formula.op == "apply" else formula
    return head.op == "constant" and head.name in ROUTINE
