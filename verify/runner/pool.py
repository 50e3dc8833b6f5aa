"""Long-lived worker processes, any of which may hang or die without harm to the others.

The standard pools cannot stop one task, and break as a whole when one worker is killed.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, Self, TypeVar

from verify.memory import economise

Answer = TypeVar("Answer")

# A forked worker starts with the claims already imported. Elsewhere than Linux, fork is unsafe.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_LONGEST_START = 300


@dataclass(frozen=True)
class Lost:
    """Stands for the answer to a task whose worker died or ran out of time."""

    cause: str
    killed: bool = False  # by a signal, which may have nothing to do with the task


class _Worker:
    def __init__(self, work: Callable[[str], object], prepare: Callable[[], object]) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(work, prepare, far_end))
        self.process.start()
        far_end.close()
        self.task = ""
        self.history: set[str] = set()
        self.deadline = 0.0
        self.is_ready = False  # It says so once, before its first answer.

    def stop(self) -> None:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Pool(Generic[Answer]):
    """Up to `size` workers that apply `work` to named tasks. Leaving the block ends them all."""

    def __init__(
        self,
        work: Callable[[str], Answer],
        size: int,
        timeout: float,
        prepare: Callable[[], object] = tuple,
    ) -> None:
        """The time that a worker takes to start and to `prepare` counts against no task."""
        self._work, self._size, self._timeout, self._prepare = work, size, timeout, prepare
        self._idle: list[_Worker] = []
        self._busy: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._idle + self._busy:
            worker.stop()

    @property
    def running(self) -> list[str]:
        return [worker.task for worker in self._busy]

    @property
    def has_room(self) -> bool:
        return len(self._busy) < self._size

    @property
    def next_history(self) -> Collection[str]:
        """The tasks so far of the worker that would get the next one."""
        return self._idle[-1].history if self._idle else ()

    def start_one(self) -> None:
        """Have a worker `prepare` now, ahead of its first task."""
        self._idle.append(_Worker(self._work, self._prepare))

    def submit(self, task: str) -> None:
        while self._idle and not self._idle[-1].process.is_alive():
            self._idle.pop().stop()
        worker = self._idle.pop() if self._idle else _Worker(self._work, self._prepare)
        allowed = self._timeout + (0 if worker.is_ready else _LONGEST_START)
        worker.task, worker.deadline = task, time.monotonic() + allowed
        worker.history.add(task)
        self._busy.append(worker)
        with suppress(OSError):  # `collect` reports a worker that has just died.
            worker.pipe.send(task)

    def collect(self, patience: float) -> list[tuple[str, Answer | Lost]]:
        """The tasks that have ended, after waiting up to `patience` seconds for the first."""
        wait([worker.pipe for worker in self._busy], patience)
        ended: list[tuple[str, Answer | Lost]] = []
        for worker in list(self._busy):
            if worker.pipe.poll():
                with suppress(EOFError, OSError):
                    answer = worker.pipe.recv()
                    if not worker.is_ready:
                        worker.is_ready, worker.deadline = True, time.monotonic() + self._timeout
                        continue
                    ended.append((worker.task, answer))
                    self._idle.append(worker)
                    self._busy.remove(worker)
                    continue
            elif worker.process.is_alive():
                if time.monotonic() > worker.deadline:
                    cause = f"stopped after {self._timeout:g} s with no answer (see --timeout)"
                    ended.append((worker.task, Lost(cause)))
                    self._discard(worker)
                continue
            worker.process.join(1)
            self._discard(worker)
            ended.append((worker.task, _death(worker.process.exitcode)))
        return ended

    def map(self, tasks: Iterable[str]) -> Iterator[tuple[str, Answer | Lost]]:
        """Each task with its answer, in the order in which they end."""
        waiting = list(tasks)[::-1]
        while waiting or self._busy:
            while waiting and self.has_room:
                self.submit(waiting.pop())
            yield from self.collect(0.2)

    def _discard(self, worker: _Worker) -> None:
        worker.stop()
        self._busy.remove(worker)


def _death(exit_code: int) -> Lost:
    if exit_code >= 0:
        return Lost(f"its worker exited with code {exit_code}")
    name = {member.value: member.name for member in signal.Signals}.get(-exit_code, "a signal")
    hint = ", which may mean that memory ran out" if name == "SIGKILL" else ""
    return Lost(f"its worker was killed by {name}{hint}", killed=True)


def _serve(work: Callable[[str], object], prepare: Callable[[], object], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        # A group of its own keeps Ctrl-C from z3, and lets `stop` reach whatever a claim starts.
        os.setpgid(0, 0)
    # Standard output belongs to the command's JSON, whatever a claim or a C library prints.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # What was imported before the fork lives for ever, and need not be searched for garbage.
    gc.freeze()
    economise()
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, BrokenPipeError):
        prepare()
        pipe.send(None)
        while True:
            pipe.send(work(pipe.recv()))
            gc.collect(1)
            gc.freeze()  # What outlives a task is in a cache, and is not searched again.


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        if sys.platform != "win32":
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(1)
