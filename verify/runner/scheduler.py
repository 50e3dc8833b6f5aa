"""Checking claims in dependency order, in parallel.

A claim starts once those that its code mentions have their verdicts. It gets its own once all
that its Theorem cites have theirs, so no verdict depends on the order in which workers finish.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Protocol, Self

import networkx as nx

from verify.claims.discovery import Library
from verify.claims.graph import dependency_graph, in_order
from verify.claims.results import Finding, Result, judge
from verify.runner.examination import Settings, examine, prepare
from verify.runner.pool import Lost, Pool
from verify.runner.remembered import Remembered
from verify.trusted.certificates.acceptance import Linker

_TICK = 0.2


class Observer(Protocol):
    def settled(self, result: Result) -> None: ...

    def waiting(self, done: int, total: int, running: list[str]) -> None: ...


class Runner:
    """Gives verdicts on request, and remembers them. Leaving the block ends its workers."""

    def __init__(self, library: Library, settings: Settings, observer: Observer | None = None):
        self._library, self._settings, self._observer = library, settings, observer
        self._pool = Pool(
            partial(examine, library, settings),
            settings.jobs,
            settings.timeout,
            partial(prepare, settings),
        )
        self._remembered = Remembered(library, settings)
        self._after = _without_cycles(library.mentions)
        self._rank = {name: rank for rank, name in enumerate(in_order(self._after))}
        self._linker = Linker(library.foundations)
        self._results: dict[str, Result] = {}
        self._findings: dict[str, Finding] = {}
        self._awaits: dict[str, set[str]] = {}
        self._awaited_by: defaultdict[str, list[str]] = defaultdict(list)
        self._free: list[str] = []
        self._ready: list[tuple[int, str]] = []
        self._ready_to_experiment: list[tuple[int, str]] = []
        self._experimenter = ""  # the first claim with experiments of its own to be started

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.__exit__()

    def check(self, names: Iterable[str], chores: Iterable[object] = ()) -> dict[str, Result]:
        """The results of these claims and all that they use, each after those that it uses.

        `chores` does some of the caller's later work at each step, and is stepped while workers
        are busy. It may be left unfinished.
        """
        chosen, undone = list(names), iter(chores)
        self._request(chosen)
        self._advance()
        while self._ready or self._ready_to_experiment or self._pool.running:
            self._hand_out()
            if self._observer:
                self._observer.waiting(len(self._results), len(self._awaits), self._pool.running)
            has_chores = bool(list(islice(undone, 1)))
            ended = self._pool.collect(0 if has_chores else _TICK)
            self._hand_out()  # No worker need wait while its answer is dealt with.
            for name, answer in ended:
                if isinstance(answer, Lost):
                    answer = Finding("unknown", answer.cause, killed=answer.killed)
                self._remembered.keep(name, answer)
                self._found(name, answer)
            self._advance()
        return self._gather(chosen)

    def _hand_out(self) -> None:
        while (self._ready or self._ready_to_experiment) and self._pool.has_room:
            self._pool.submit(self._next())

    def _next(self) -> str:
        """Experiments import large libraries, so they go to one worker while others have work."""
        is_its_turn = not self._experimenter or self._experimenter in self._pool.next_history
        if self._ready and not (is_its_turn and self._ready_to_experiment):
            return heapq.heappop(self._ready)[1]
        name = heapq.heappop(self._ready_to_experiment)[1]
        self._experimenter = self._experimenter or name
        return name

    def _request(self, names: Iterable[str]) -> None:
        waiting = list(names)
        for name in waiting:
            if name not in self._awaits:
                self._await(name, self._after[name])
                waiting += self._after[name]

    def _await(self, name: str, needs: Iterable[str]) -> None:
        self._awaits[name] = {need for need in needs if need not in self._results}
        for need in self._awaits[name]:
            self._awaited_by[need].append(name)
        if not self._awaits[name]:
            self._free.append(name)

    def _uses(self, name: str) -> Iterable[str]:
        cites = self._findings[name].cites if name in self._findings else None
        return self._after[name] if cites is None else cites

    def _found(self, name: str, finding: Finding) -> None:
        after = set(self._after[name])
        circle = [other for other in self._library.mentions[name] if other not in after]
        if circle and finding.cause and finding.cites is None:
            note = f"its proof names {circle[0]}, whose proof leads back to it: that may be a cycle"
            finding = replace(finding, cause=f"{finding.cause}\n{note}")
        self._findings[name] = finding
        self._request(self._uses(name))
        self._await(name, self._uses(name))

    def _advance(self) -> None:
        """Queue, block or judge each claim that no longer waits for another."""
        while self._free:
            name = self._free.pop()
            if name in self._findings:
                self._settle(name)
            elif self._settings.keep_going or all(
                self._results[need].can_be_used for need in self._after[name]
            ):
                if (finding := self._remembered.recall(name)) is not None:
                    self._found(name, finding)
                else:
                    queue = self._ready_to_experiment if self._experiments(name) else self._ready
                    heapq.heappush(queue, (self._rank[name], name))
            else:
                self._found(name, Finding("unknown"))

    def _experiments(self, name: str) -> bool:
        library = self._library
        return self._settings.searches(library.claims[name]) and bool(library.experiments(name))

    def _settle(self, name: str) -> None:
        uses = (self._results[need] for need in self._uses(name))
        claim, finding = self._library.claims[name], self._findings[name]
        result = self._results[name] = judge(claim, finding, uses, self._linker)
        if self._observer:
            self._observer.settled(result)
        for other in self._awaited_by.pop(name, ()):
            self._awaits[other].remove(name)
            if not self._awaits[other]:
                self._free.append(other)

    def _gather(self, chosen: list[str]) -> dict[str, Result]:
        uses: dict[str, Iterable[str]] = {}
        waiting = list(chosen)
        for name in waiting:
            if name not in uses:
                uses[name] = self._uses(name)
                waiting += uses[name]
        if any(name not in self._results for name in uses):
            # Only a cycle leaves a claim waiting, and this names it.
            dependency_graph({name: self._awaits[name] for name in sorted(self._awaits)})
        order = in_order({name: uses[name] for name in sorted(uses, key=self._rank.__getitem__)})
        return {name: self._results[name] for name in order}


def _without_cycles(mentions: dict[str, list[str]]) -> dict[str, list[str]]:
    """Claims may name each other without citing each other, so their proofs decide."""
    components = nx.strongly_connected_components(nx.DiGraph(mentions))
    component = {name: index for index, members in enumerate(components) for name in members}
    return {
        name: [other for other in named if component[other] != component[name]]
        for name, named in mentions.items()
    }
