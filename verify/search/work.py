"""Effort is counted, not timed, so that a busy machine finds the same proofs."""


class OutOfWork(Exception):
    """The whole search has done as much work as it may."""


class Work:
    """A counter, in units of roughly a millisecond."""

    def __init__(self, limit: float) -> None:
        self.limit, self.done = limit, 0.0

    def spend(self, units: float) -> None:
        self.done += units
        if self.done > self.limit:
            raise OutOfWork
