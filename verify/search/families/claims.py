"""From the regions of a family to the facts that a one-line claim needs."""

import functools

from verify.search.calculus.assumptions import Assumptions
from verify.search.cells import Member, find_member
from verify.search.families.family import Family
from verify.search.regions import Region, Regions
from verify.search.tactics import derived
from verify.search.tactics.elementary import to_term
from verify.trusted.errors import Rejected
from verify.trusted.expr import var
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, variable


def throughout(family: Family, region: Region) -> list[Theorem]:
    """`loss(φ)`, and what is proved of a region that is the whole range. Each has the range
    as its premises."""
    names = list(map(variable, family.range.parameters))
    facts = [family.prove_loss(family.known), _at(region, names, family.known)]
    return [functools.reduce(_conditional, family.range.given, fact) for fact in facts]


def _conditional(fact: Theorem, premise: Term) -> Theorem:
    return rules.discharge(premise, fact)


def at_member(family: Family, region: Region) -> list[Theorem]:
    """What is proved of a region, at its member."""
    values = [to_term((region.member or {})[name]) for name in family.range.parameters]
    return [_at(region, values, Assumptions())]


def _at(region: Region, values: list[Term], known: Assumptions) -> Theorem:
    if region.answer.proof is None:
        raise Rejected("the region is empty")
    theorem = derived.at_values(region.answer.proof, values)
    if theorem.formula.op != "implies":
        return theorem
    return rules.modus_ponens(theorem, known.prove(theorem.formula.args[0]))


def open_members(regions: Regions) -> list[Member]:
    """A few members that are undecided, and are not known to be no loss."""
    left = [*regions.range.conditions, regions.undecided, ~regions.no_loss.condition]
    if (first := find_member(left)) is None:
        return []
    sides = [side for name, v in first.items() for side in (var(name) < v, var(name) > v)]
    return [first, *filter(None, (find_member([*left, side]) for side in sides))]
