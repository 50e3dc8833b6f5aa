"""Proof trees, and their encoding in the JSON that the checker reads."""

from typing import Any, NamedTuple

from verify.trusted.reals.forms import Atom, Form
from verify.trusted.reals.polynomials import ordered
from verify.trusted.reals.proofs import VERSION


class ProofTree(NamedTuple):
    """A rule with its arguments, and a proof of each subgoal that it leaves."""

    rule: str
    arguments: dict[str, Any]
    then: list["ProofTree"]


def encode(proof: ProofTree) -> dict[str, Any]:
    positions: dict[Form, int] = {}
    table: list[Any] = []

    def inside(atom: Atom) -> str | int:
        return atom.name if atom.kind in ("var", "pi") else position(atom.argument)

    def position(form: Form) -> int:
        if form not in positions:
            entry = [
                [
                    [str(c), *([a.kind, inside(a), str(q)] for a, q in key)]
                    for key, c in ordered(part)
                ]
                for part in (form.top, form.bottom)
            ]
            positions[form] = len(table)
            table.append(entry)
        return positions[form]

    def plain(value: Any) -> Any:
        if isinstance(value, list):
            return [cut and [cut[0], str(cut[1])] for cut in value]
        if isinstance(value, frozenset):
            return sorted(value)
        return position(value) if isinstance(value, Form) else value

    steps, pending = [], [proof]
    while pending:
        step = pending.pop()
        steps.append([step.rule, {key: plain(value) for key, value in step.arguments.items()}])
        pending += reversed(step.then)
    return {"version": VERSION, "forms": table, "steps": steps}
