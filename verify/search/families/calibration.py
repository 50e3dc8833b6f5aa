"""For which parameters a margin loss is calibrated."""

from verify.search.families.arguments import Argument, Gap, Negative
from verify.search.families.family import Family
from verify.search.families.proposals import propose
from verify.search.families.survey import Survey
from verify.search.families.sweep import Sweep
from verify.search.regions import Part, Regions, regions
from verify.search.workspace import Workspace

_MOST_MEMBERS = 4


def decide_calibration(family: Family, workspace: Workspace) -> Regions:
    sweep = Sweep[Argument](family, workspace, propose, [lambda _: None, Survey.compare_marks])
    statement = family.says("calibrated")

    def search() -> None:
        sweep.run((), family.range.member)
        # One member that fails is enough to answer no.
        for member in sweep.open[: _MOST_MEMBERS if family.range.parameters else 0]:
            if all(proof.formula == statement for _, _, proof in sweep.found):
                sweep.propose = lambda *cell: (a for a in propose(*cell) if a.witness)
                sweep.run_on(member)

    workspace.attempt(search)
    parts: dict[bool, list[Part]] = {True: [], False: []}
    for condition, argument, proof in sweep.found:
        is_loss = not isinstance(argument, Negative | Gap)
        parts[is_loss].append(Part(condition, proof, str(argument), argument.witness))
    return regions(family.range, statement, parts[True], parts[False])
