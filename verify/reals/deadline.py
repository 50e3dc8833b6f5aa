"""Time limits that nest, and that work in any thread and on any platform.

A watchdog thread raises an exception in the limited thread, which stops any Python code, SymPy
included. Native code is stopped only when it returns, so pass `remaining()` to a solver.
"""

import ctypes
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# An exception raised inside a destructor is lost, so the watchdog repeats itself.
_REPEAT_SECONDS = 0.25

_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


class OutOfTime(Exception):
    """Raised by the `with time_limit(...)` statement whose time ran out, and by no inner one."""


def remaining() -> float:
    """Seconds until the nearest enclosing limit; infinite if there is none."""
    return max(0.0, _deadline.get() - time.monotonic())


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
    finished, fired, lock = threading.Event(), threading.Event(), threading.Lock()

    def watch(delay: float) -> None:
        while not finished.wait(delay):
            with lock:
                if not finished.is_set():
                    fired.set()
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Expired))
            delay = _REPEAT_SECONDS

    token = _deadline.set(min(_deadline.get(), time.monotonic() + seconds))
    try:
        try:
            threading.Thread(target=watch, args=(seconds,), daemon=True).start()
            yield
        finally:
            with lock:
                finished.set()
    except Expired:
        raise OutOfTime from None
    except (ctypes.ArgumentError, SystemError):
        # Native wrappers report an interruption as one of these.
        if fired.is_set():
            raise OutOfTime from None
        raise
    finally:
        finished.set()
        _deadline.reset(token)
