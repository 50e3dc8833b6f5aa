"""A claim as a pytest item, which passes when the claim has its expected verdict."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest

from verify.claims.discovery import discover
from verify.claims.model import Claim
from verify.report.terminal import problem
from verify.runner.examination import Settings
from verify.runner.scheduler import Runner
from verify.trusted.errors import InputError


class _Session:
    """The runner of the file being tested. Its worker and its verdicts serve the whole file."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._current: tuple[Path, Runner] | None = None

    def runner(self, path: Path) -> Runner:
        if self._current is None or self._current[0] != path:
            self.close()
            self._current = path, self._stack.enter_context(Runner(discover(path), Settings()))
        return self._current[1]

    def close(self) -> None:
        self._current = None
        self._stack.close()


_SESSION = pytest.StashKey[_Session]()


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: Claim, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._claim = claim

    def runtest(self) -> None:
        try:
            results = self.config.stash[_SESSION].runner(self.path).check([self._claim.id])
        except InputError as error:
            faults = [str(error)]
        else:
            faults = []
            if not results[self._claim.id].as_expected:
                faults = [problem(r) for r in reversed(results.values()) if not r.as_expected]
        if faults:
            pytest.fail("\n\n".join(faults), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self._claim.location[1] - 1, self.name


def items(collector: pytest.Collector, declared: list[object]) -> list[pytest.Item]:
    config = collector.config
    if _SESSION not in config.stash:
        config.stash[_SESSION] = _Session()
        config.add_cleanup(config.stash[_SESSION].close)
    claims = {str(claim.id): claim for claim in declared if isinstance(claim, Claim)}
    return [ClaimItem.from_parent(collector, name=name, claim=claims[name]) for name in claims]
