"""What the methods have found out about one problem. Each fills in what is still open."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING

from verify.search.answer import Answer, undecided
from verify.trusted.expr import Expr, var
from verify.trusted.kernel.rules import Theorem

if TYPE_CHECKING:
    from verify.search.regions import Regions

LIMIT = var("t")
"""The scores of a witness may mention it. They are then a sequence, in which it tends to 0+."""


@dataclass(frozen=True)
class Witness:
    """Scores that are optimal for each of the distributions, at least in the limit.

    With a `decision`, numbered from 0, the rule takes that one at the scores, and it is not a best
    one. Without, the distributions have no best decision in common. Against a rule for a
    curved surrogate, the scores may only beat all those at which the rule is right.
    """

    distributions: tuple[tuple[Expr, ...], ...]
    scores: tuple[Expr, ...]
    decision: int | None = None


@dataclass(frozen=True)
class RegretBound:
    """Target regret ≤ c · (surrogate regret)^(1/s)."""

    c: Expr
    s: Expr
    holds: Answer
    """Of `regret_bound(c, s)`."""
    least: Answer = field(default_factory=undecided)
    """That no smaller c will do. Its reason tells the case that attains c."""
    case: Witness | None = None
    """That case, whose scores need not be optimal."""


@dataclass
class Findings:
    """An answer's reason tells its witness, in words that a reader can check by hand."""

    calibrated: Answer = field(default_factory=undecided)
    rule_calibrated: Answer = field(default_factory=undecided)
    regret_bound: RegretBound | None = None
    witness: Witness | None = None
    """Against every rule."""
    rule_witness: Witness | None = None
    found_rule: tuple[Expr, ...] | None = None
    """A calibrated rule, if none was given or the given one fails."""
    found_bound: RegretBound | None = None
    """The regret bound of `found_rule`."""
    bounded: Theorem | None = None
    """Of `Bridge.bounded`. With it, a regret bound is stated for every distribution."""
    excess_risk_bound: Answer = field(default_factory=undecided)
    pieces: tuple[tuple[Fraction, ...], ...] = ()
    """For a piecewise-linear surrogate, the loss vectors whose means make up the least risk."""
    regions: "Regions | None" = None
    rule_regions: "Regions | None" = None
    """With parameters: where some rule is calibrated, and where the given one is."""
    obstacles: list[str] = field(default_factory=list)
    """Why a method that took up the problem left it open."""
