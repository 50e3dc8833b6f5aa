"""Settings of the allocators, for a process that is all ours."""

import ctypes
import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h
_YOUNG_OBJECTS = 200_000
_FRAME_SLOTS = 2**16


def economise() -> None:
    # Terms hold no cycles, and looking for some at the default rate costs a tenth of a run.
    gc.set_threshold(_YOUNG_OBJECTS)
    # Each solver call takes megabytes and frees them. By default glibc hands them back to the
    # system every time, and faulting them in again costs a third of a typical proof's time.
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_TRIM_THRESHOLD, 128 * 2**20)
        mallopt(_M_MMAP_THRESHOLD, 32 * 2**20)


def with_room_for_frames(job: Callable[[], int]) -> int:
    """CPython keeps frames in blocks of 16 KiB, and asks the system for one each time that a call
    crosses into it. A block is doubled until a frame fits, so a huge frame leaves as much again."""

    def huge() -> int:
        return job()

    huge.__code__ = huge.__code__.replace(co_stacksize=_FRAME_SLOTS)
    return huge()


@contextmanager
def building_for_good() -> Iterator[None]:
    """Nothing made in this block is garbage, so no time is spent looking for some."""
    if gc.get_threshold()[0] != _YOUNG_OBJECTS:  # The process is not ours.
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
