"""What is known about a formula before it is read."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

from verify.trusted.expr import Expr

SCORE = "f_x"
"""The variable that `f(x)` and its like become in a binary loss."""


@dataclass(frozen=True)
class Setting:
    kind: Literal["plain", "binary", "multiclass"] = "plain"
    parameters: Collection[str] = ()
    """Names that are variables, whatever they look like."""
    classes: int | None = None
    constants: Mapping[str, tuple[Expr, ...]] = field(default_factory=dict)
    """For each name, one value for each class."""
    probability: bool = False
    """Whether a multiclass loss is written in the softmax of the scores."""
    extra_scores: int = 0
    """How many more scores than classes the vector f has."""
