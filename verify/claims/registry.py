"""Remembers each claim in the module that declared it, so that none is silently passed over.

Looking through a module's names would miss a claim that is never assigned, and one whose
Python name is used again further down.
"""

import sys
from types import FrameType

from verify.search.theory import ATTRIBUTE

ATTACHED = "__attached__"
"""Where a module keeps the experiments that it attached to the claims of other files."""


def record(item: object, attribute: str = ATTRIBUTE) -> bool:
    """Add `item` to the module whose top level is running, if there is one."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    if frame is not None:
        frame.f_globals.setdefault(attribute, []).append(item)
    return frame is not None
