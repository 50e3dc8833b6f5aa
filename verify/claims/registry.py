"""Remembers each claim in the module that declared it, so that none is silently passed over.

Looking through a module's names would miss a claim that is never assigned, and one whose
Python name is used again further down.
"""

import sys
from types import FrameType

from verify.search.theory import ATTRIBUTE


def record(claim: object) -> None:
    """Add `claim` to the module whose top level is running."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    if frame is not None:
        frame.f_globals.setdefault(ATTRIBUTE, []).append(claim)
