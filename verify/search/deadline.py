"""Time limits that nest, and that work in any thread and on any platform.

A watchdog thread raises an exception in the limited thread, which stops any Python code, SymPy
included. Native code is stopped only when it returns, so pass `remaining()` to a solver. An
import is left to finish, since a library that is half imported stays broken for the whole process.
"""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from verify.trusted.solver import deadline

# An exception raised inside a destructor is lost, so the watchdog repeats itself.
_REPEAT_SECONDS = 0.25


class OutOfTime(Exception):
    """Raised by the `with time_limit(...)` statement whose time ran out, and by no inner one."""


def _imports_under_way(thread: int) -> int:
    stack = traceback.walk_stack(sys._current_frames()[thread])
    return sum(frame.f_code.co_name == "_find_and_load" for frame, _ in stack)


class _Hook:
    """A destructor that is interrupted, or that meets a half-built object, would print a trace."""

    def __init__(self) -> None:
        self.limits: list[threading.Event] = []  # of all threads; each is set once it has fired
        self.report = sys.unraisablehook

    def __call__(self, lost: Any) -> None:
        if not any(fired.is_set() for fired in self.limits):
            self.report(lost)


def _silence(fired: threading.Event, starting: bool) -> None:
    """The hook is in place while any limit runs, in any thread."""
    with _HOOK_LOCK:
        if starting and sys.unraisablehook is not _HOOK:
            _HOOK.report, sys.unraisablehook = sys.unraisablehook, _HOOK
        _HOOK.limits = [own for own in _HOOK.limits if own is not fired] + [fired] * starting
        if not _HOOK.limits and sys.unraisablehook is _HOOK:
            sys.unraisablehook = _HOOK.report


_HOOK, _HOOK_LOCK = _Hook(), threading.Lock()


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Abandon the block with `OutOfTime` after this long. None sets no limit."""
    if seconds is None or seconds >= threading.TIMEOUT_MAX:
        yield
        return
    if seconds <= 0:
        raise OutOfTime

    class Expired(BaseException):
        """Private to this limit, and no `Exception`, so that no handler inside takes it."""

    thread = ctypes.c_ulong(threading.get_ident())
    imports_outside = _imports_under_way(thread.value)
    finished, fired, lock = threading.Event(), threading.Event(), threading.Lock()

    def watch(delay: float) -> None:
        while not finished.wait(delay):
            with lock:
                if not finished.is_set() and _imports_under_way(thread.value) == imports_outside:
                    fired.set()
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Expired))
            delay = _REPEAT_SECONDS

    _silence(fired, True)
    token = deadline.set(min(deadline.get(), time.monotonic() + seconds))
    try:
        try:
            threading.Thread(target=watch, args=(seconds,), daemon=True).start()
            yield
        finally:
            with lock:
                finished.set()
    except (Expired, ctypes.ArgumentError, SystemError) as error:
        # Native wrappers report an interruption as one of the last two.
        if not fired.is_set():
            raise
        traceback.clear_frames(error.__traceback__)
        raise OutOfTime from None
    finally:
        finished.set()
        fired.clear()
        _silence(fired, False)
        deadline.reset(token)
