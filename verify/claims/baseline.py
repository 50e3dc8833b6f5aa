"""Comparison of a run with a committed `claims.json`."""

import json
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from verify.trusted.errors import InputError
from verify.trusted.kernel.steps import fingerprint
from verify.trusted.kernel.terms import BOOL, constant

SCHEMA = 1
FILE = "claims.json"

# `refuted` is on no such scale: to gain it or to lose it reverses what was known.
_STRENGTH = {"proved": 4, "conditional": 3, "tested": 2, "cited": 1, "unknown": 0, "blocked": 0}

Document = Mapping[str, Any]


@dataclass(frozen=True)
class Regression:
    """One way in which a claim has become less than it was."""

    id: str
    kind: str
    detail: str


def read(folder: Path) -> Document:
    """The `claims.json` of `folder`, checked for every field that `compare` will look at."""
    path = folder / FILE
    remedy = "restore it from version control, or run without --check to write it"
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path} ({error.strerror}): {remedy}") from None
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        cause = "it holds merge conflict markers" if b"\n<<<<<<< " in content else error
        raise InputError(f"{path} is damaged ({cause}): {remedy}") from None
    schema = document.get("schema") if isinstance(document, dict) else None
    if isinstance(schema, int) and schema > SCHEMA:
        raise InputError(
            f"{path} has schema {schema}, from a newer version of this toolkit, "
            f"which reads schema {SCHEMA}: upgrade the toolkit"
        )
    fault = next(_faults(document), None) if schema == SCHEMA else f"it has no schema {SCHEMA}"
    if fault:
        raise InputError(f"{path} is damaged ({fault}): {remedy}")
    return dict(document)


def compare(old: Document, new: Document, on_loan: Container[str] = ()) -> list[Regression]:
    """What was lost between two runs. New claims and stronger verdicts are no loss.

    A claim `on_loan` that the new run lacks still exists: it was only not needed.
    """
    current = {claim["id"]: claim for claim in new["claims"]}
    found = []
    for was in old["claims"]:
        now = current.get(was["id"])
        if now is None:
            if was["id"] not in on_loan:
                detail = f"was {was['verdict']}: {was['statement']}"
                found.append(Regression(was["id"], "gone", detail))
            continue
        details = {
            "restated": _restatement(was, now, old, new),
            "weaker": _weakening(was["verdict"], now["verdict"]),
            "rests on more": _new_burden(was, now, old, new),
        }
        found += [Regression(was["id"], kind, text) for kind, text in details.items() if text]
    return found


def _faults(document: Document) -> Iterator[str]:
    claims = document.get("claims")
    if not isinstance(claims, list) or not claims:
        yield "it lists no claims"
        return
    seen = set()
    for number, claim in enumerate(claims, 1):
        if not isinstance(claim, dict) or not isinstance(claim.get("id"), str):
            yield f"claim number {number} has no id"
            return
        name = claim["id"]
        if name in seen:
            yield f"{name} is listed twice"
        seen.add(name)
        if not isinstance(claim.get("statement"), str):
            yield f"{name} has no statement"
        if claim.get("verdict") not in (*_STRENGTH, "refuted"):
            yield f"{name} has no known verdict"
        if not _is_names(claim.get("rests_on")) or not _is_names(claim.get("definitions", [])):
            yield f"`rests_on` or `definitions` of {name} is not a list of names"
    for section in ("axioms", "definitions"):
        entries = document.get(section, {})
        if not isinstance(entries, dict) or not all(
            isinstance(entry, dict) and isinstance(entry.get("statement"), str)
            for entry in entries.values()
        ):
            yield f"`{section}` does not give a statement for each name"


def _is_names(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _restatement(was: Document, now: Document, old: Document, new: Document) -> str:
    in_words = was.get("fingerprint") == fingerprint(constant(was["statement"], BOOL))
    if in_words and now["verdict"] == "proved":
        return ""  # A cited result has no formula until it has a proof.
    if was["statement"] != now["statement"]:
        return _difference(was, now)
    if was.get("fingerprint") == now["fingerprint"]:
        return ""
    if changed := _changed("definition", was.get("definitions", ()), old, new):
        return "\n".join(changed)
    if _differ(was, now):
        return "it prints as before, but the formal statement is another"
    return ""


def _weakening(was: str, now: str) -> str:
    if was == now or _STRENGTH.get(was) == 0:
        return ""
    if "refuted" in (was, now) or _STRENGTH[now] < _STRENGTH[was]:
        return f"was {was}, now {now}"
    return ""


def _new_burden(was: Document, now: Document, old: Document, new: Document) -> str:
    # A claim that had no proof rested on nothing, and its first proof is no regression.
    if was["verdict"] not in ("proved", "conditional", "refuted"):
        return ""
    lines = _changed(
        "axiom", [name for name in now["rests_on"] if name in was["rests_on"]], old, new
    )
    if added := sorted(set(now["rests_on"]) - set(was["rests_on"])):
        lines.insert(0, f"now also on {', '.join(added)}")
    return "\n".join(lines)


def _changed(kind: str, names: list[str], old: Document, new: Document) -> list[str]:
    before, after = old.get(f"{kind}s", {}), new.get(f"{kind}s", {})
    return [
        f"the {kind} {name} has changed\n{_difference(before[name], after[name])}"
        for name in names
        if name in before and name in after and _differ(before[name], after[name])
    ]


def _differ(was: Document, now: Document) -> bool:
    same_form = "fingerprint" not in was or was["fingerprint"] == now["fingerprint"]
    return not (same_form and was["statement"] == now["statement"])


def _difference(was: Document, now: Document) -> str:
    return f"- {was['statement']}\n+ {now['statement']}"
