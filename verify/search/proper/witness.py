"""What shows that a loss is not proper."""

from dataclasses import dataclass
from fractions import Fraction

from verify.trusted.expr import Expr


@dataclass(frozen=True)
class Rival:
    """At these probabilities, `scores` do at least as well as any whose link gives them.

    With a softmax those are log p + c for any c, and `scores` may mention that c.
    """

    probabilities: tuple[Fraction, ...]
    scores: tuple[Expr, ...]

    def __str__(self) -> str:
        if len(self.scores) == 1:
            eta = self.probabilities[1]
            return f"at P(y = 1) = {eta}, the log-odds do no better than the score {self.scores[0]}"
        p, scores = (", ".join(map(str, row)) for row in (self.probabilities, self.scores))
        return f"at p = ({p}), the scores log p + c do no better than ({scores}), for any c"
