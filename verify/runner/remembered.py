"""Findings from the cache, for the claims that nothing has changed for."""

import base64
import inspect
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from verify.cache import Cache, key_of, toolkit_key
from verify.claims.discovery import Library
from verify.claims.model import Claim, Evidence, Figure
from verify.claims.results import Finding, OutlineStep, Value
from verify.folders import THEOREMS
from verify.runner.code_keys import CodeKeys
from verify.runner.examination import Settings

_MEANINGS = THEOREMS / "experiments" / "meanings"


class Remembered:
    """A finding is about one statement and those that it cites, by their fingerprints.

    So even one that is out of date is true. The code is in the key so that none is out of date.
    """

    def __init__(self, library: Library, settings: Settings) -> None:
        self._library, self._settings = library, settings
        self._cache = Cache(fresh=settings.fresh)
        self._code = CodeKeys(self._cache, library.source)

    def recall(self, name: str) -> Finding | None:
        entry = (place := self._place(name)) and self._cache.get(*place)
        if not entry or entry["cites"] != self._fingerprints(entry["cites"]):
            return None
        settings, finding = self._settings, _decode(entry["finding"])
        if settings.outlines > entry["outlines"] or settings.certificates > entry["certificates"]:
            return None
        if name in settings.typeset and not entry["typeset"]:
            return None
        return finding if settings.outlines else replace(finding, outline=())

    def keep(self, name: str, finding: Finding) -> None:
        if finding.outcome != "unknown" and (place := self._place(name)):
            entry = {
                "cites": self._fingerprints(finding.cites or ()),
                "outlines": self._settings.outlines,
                "typeset": name in self._settings.typeset,
                "certificates": self._settings.certificates,
                "finding": _encode(finding),
            }
            self._cache.put(*place, entry)

    def _fingerprints(self, names: Any) -> dict[str, str]:
        claims = self._library.claims
        return {name: claims[name].fingerprint for name in names if name in claims}

    def _place(self, name: str) -> tuple[object, str] | None:
        """The slot and the key. None if what the check depends on cannot be known."""
        if self._cache.folder is None:
            return None
        claim, settings = self._library.claims[name], self._settings
        searched = settings.searches(claim)
        functions = [claim.proof, *(self._library.experiments(name) if searched else ())]
        files = [Path(claim.location[0]), *filter(None, map(_file_of, functions))]
        # A user's experiment may read data, and a file that is gone cannot be keyed.
        foreign = any(THEOREMS not in (_file_of(f) or Path()).parents for f in functions[1:])
        if foreign or not all(file.is_file() for file in files):
            return None
        code = getattr(claim.proof, "__code__", None)
        body = code and self._code.body(Path(code.co_filename), code.co_firstlineno)
        slot = ("finding", claim.location[0], name, settings.cvc5, searched and settings.seed + 1)
        declared = (claim.fingerprint, claim.expected, claim.role, _examples(claim) * searched)
        shared = list(map(self._code.with_imports, files))
        return slot, key_of(toolkit_key(), declared, body, shared, searched and self._meanings)

    @cached_property
    def _meanings(self) -> str:
        return key_of(list(map(self._code.with_imports, sorted(_MEANINGS.glob("*.py")))))


def _examples(claim: Claim) -> str:
    """Any file may have added one, to the claim or to a part of it."""
    return str([claim.examples, *map(_examples, claim.parts)])


def _file_of(function: object) -> Path | None:
    return Path(function.__code__.co_filename) if inspect.isfunction(function) else None


def _encode(finding: Finding) -> dict[str, Any]:
    fields = asdict(replace(finding, proof=None, seconds=0.0)) | {"proof": finding.proof}
    for figure in (figure for item in fields["evidence"] for figure in item["figures"]):
        figure["svg"] = base64.b64encode(figure["svg"]).decode()
    return fields


def _decode(fields: dict[str, Any]) -> Finding:
    def evidence(item: dict[str, Any]) -> Evidence:
        figures = (Figure(**f | {"svg": base64.b64decode(f["svg"])}) for f in item["figures"])
        return replace(
            Evidence(**item),
            formulas=tuple(item["formulas"]),
            table=tuple(map(tuple, item["table"])),
            figures=tuple(figures),
        )

    parts: dict[str, Any] = {
        "cites": None if fields["cites"] is None else tuple(fields["cites"]),
        "evidence": tuple(map(evidence, fields["evidence"])),
        "outline": tuple(
            OutlineStep(**s | {"cites": tuple(s["cites"])}) for s in fields["outline"]
        ),
        "counterexample": tuple(Value(**value) for value in fields["counterexample"]),
    }
    return Finding(**fields | parts)
