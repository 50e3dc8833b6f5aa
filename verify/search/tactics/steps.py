"""A Theorem's steps as JSON, from which the kernel can make it again."""

from collections.abc import Sequence
from typing import Any

from verify.trusted.certificates.store import Certificate
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.steps import TermTable
from verify.trusted.kernel.terms import Term


def dump_theorem(theorem: Theorem) -> dict[str, Any]:
    table = TermTable()
    table.add(theorem.formula)  # first, so that it keeps the names of its bound variables
    steps: list[list[Any]] = []
    index: dict[Theorem, int] = {}

    def reference(given: Any) -> Any:
        if isinstance(given, Theorem):
            return {"step": index[given]}
        return {"term": table.add(given)} if isinstance(given, Term) else given

    waiting = [theorem]
    while waiting:
        current = waiting[-1]
        missing = [x for x in current.inputs if isinstance(x, Theorem) and x not in index]
        if missing:
            waiting.extend(missing)
        elif waiting.pop() not in index:
            index[current] = len(steps)
            steps.append([current.rule, *map(reference, current.inputs)])
    return {"terms": table.rows, "steps": steps}


def certificate(name: str, refuted: bool, proof: Any, unproved: Sequence[str]) -> Certificate:
    """`unproved` names the citations that no other certificate will back."""
    body = {"id": name, "refuted": refuted, "unproved": list(unproved), "proof": proof}
    return Certificate("claim", name, body)
