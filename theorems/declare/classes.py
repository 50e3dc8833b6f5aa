"""One-line claims about a typed multiclass loss, with parameters and for every K."""

import functools
from typing import TYPE_CHECKING

from theorems.declare.common import SECONDS, Expected, either_way, explain
from verify.claims.declare import state
from verify.logic import Claim, Fact, Proof
from verify.search.tactics.elementary import is_elementary, to_term
from verify.search.targets.steps import at
from verify.search.workspace import Workspace
from verify.trusted.errors import Rejected
from verify.trusted.kernel.terms import variable

if TYPE_CHECKING:
    from verify.search.regions import Regions

__tracebackhide__ = True  # A claim made here is located where its caller declares it.


def multiclass_is_calibrated(
    id: str,
    formula: object,
    classes: int | None = None,
    *,
    sum_to_zero: bool = False,
    where: object = (),
    expected: Expected = "proved",
    description: str = "",
    source: str = "",
) -> Claim:
    """Some prediction rule is calibrated for the loss, wherever the conditions on its parameters
    hold. Without `classes`, that is for every K ≥ 2."""
    from verify.analysis.multiclass.families import read_family
    from verify.search.classes.family import natural

    family = read_family(formula, classes, sum_to_zero, where)
    within = family.range

    @functools.cache
    def decide() -> "Regions":
        from verify.search.classes.decide import decide_family

        return decide_family(family, Workspace(SECONDS)).calibrated

    def script(wanted: bool, p: Proof) -> None:
        regions = decide()
        region = regions.holds if wanted else regions.fails
        if regions.verdict is not wanted or (proof := region.answer.proof) is None:
            found = "; ".join(f"{label} {text}".strip() for label, text in regions.rows())
            raise Rejected(f"the analysis of the loss gives: {found}")
        explain(p, region.answer.reason)
        if wanted:
            shown = at(proof, *map(variable, within.parameters))
            p.use(Fact(shown.formula, shown))
            return
        member = {name: to_term(value) for name, value in (region.member or {}).items()}
        p.counterexample(**{name.name: member[name.name] for name in claim.variables})
        shown = at(proof, *(member[name] for name in within.parameters))
        if classes is None:
            whole = natural(int(member["K"].value))
            p.use(Fact(whole.formula, whole))
        if shown.formula.op == "implies":
            premise = shown.formula.args[0]
            for condition in premise.args if premise.op == "and" else [premise]:
                if is_elementary(condition):
                    p.inequality(condition)
        p.use(Fact(shown.formula, shown))

    scope = f", where {within}" if within.conditions else f" with {classes} classes"
    words = description or f"The multiclass loss {family.formula} is calibrated{scope}."
    claim = state(id, within.given, family.calibrated, words, source=source)
    return either_way(claim, expected, script)
