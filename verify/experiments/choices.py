"""A backend for Hypothesis whose choices depend on the seed alone.

Its own backend mixes in the constants of whatever local modules happen to be imported, and caches
them in the working folder. Shrinking is Hypothesis's under any backend.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from random import Random
from typing import Any, NoReturn

# Hypothesis documents both names, at this path, for the authors of backends.
from hypothesis.internal.conjecture.providers import AVAILABLE_PROVIDERS, PrimitiveProvider

BACKEND = "surrogate-verify"
_random: ContextVar[Random] = ContextVar("random")


@contextmanager
def seeded(seed: str) -> Iterator[None]:
    token = _random.set(Random(seed))
    try:
        yield
    finally:
        _random.reset(token)


class _Uniform(PrimitiveProvider):
    """Cases are built from whole numbers in a range, and nothing else."""

    def draw_integer(self, min_value: Any = None, max_value: Any = None, **_: Any) -> int:
        return _random.get().randint(min_value, max_value)

    def _unused(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("a case is built from whole numbers only")

    draw_boolean = draw_float = draw_string = draw_bytes = _unused


AVAILABLE_PROVIDERS[BACKEND] = _Uniform
