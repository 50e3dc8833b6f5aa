"""The steps of a certificate, as the search writes them."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from verify.trusted.multiclass.surrogate import Ray, Vector

Step = dict[str, Any]
LEMMA_EFFORT = 4_000


def texts(numbers: Iterable[Fraction]) -> list[str]:
    return [str(number) for number in numbers]


def optimum_step(p: Vector, ray: Ray, method: str = "solver", bounds: Iterable[Step] = ()) -> Step:
    return {
        "step": "optimum",
        "p": texts(p),
        "start": texts(ray.start),
        "direction": texts(ray.direction),
        "method": method,
        "bounds": list(bounds),
    }
