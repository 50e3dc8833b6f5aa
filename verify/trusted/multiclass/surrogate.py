"""A multiclass loss at a given number of classes, and the scores at which it is evaluated.

The formula language cannot tell one class from another except through y. So permuting the scores
permutes the losses, S is symmetric, and whatever holds of the first label's loss holds of all.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Annotated

from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import REDUCTIONS, ZERO, Expr, apply, exp, log, num, var
from verify.trusted.multiclass.terms import readable, tidy, total

MOST_CLASSES = 20
MOST_OPERATIONS = 100_000

X = var("x")
"""The argument of every function of one variable."""
InX = Annotated[Expr, lambda part: not part.is_condition and part.variables <= X.variables]
_LOG_PARTITION = var("L")

Vector = tuple[Fraction, ...]


def require_classes(classes: object) -> None:
    if isinstance(classes, bool) or not isinstance(classes, int):
        raise InputError(f"the number of classes must be an integer, not {classes!r}")
    if classes < 2:
        raise InputError(f"at least 2 classes are needed, not {classes}")
    if classes > MOST_CLASSES:
        raise InputError(f"the limit is {MOST_CLASSES} classes, not {classes}")


@dataclass(frozen=True)
class Surrogate:
    formula: Expr
    classes: int
    sum_to_zero: bool

    def __post_init__(self) -> None:
        require_classes(self.classes)
        if not isinstance(self.sum_to_zero, bool):
            raise InputError(f"sum_to_zero must be True or False, not {self.sum_to_zero!r}")
        if self.formula.is_condition or self.formula.variables:
            raise InputError("a multiclass loss is a number written in f[y] and f[j]")
        if self._size(self.formula, frozenset("y")) * self.classes > MOST_OPERATIONS:
            raise InputError(
                f"with {self.classes} classes the losses expand to more than"
                f" {MOST_OPERATIONS:,} operations: use fewer classes or fewer nested sums"
            )

    def _size(self, node: Expr, bound: frozenset[str]) -> int:
        if node.op == "score" and node.name not in bound:
            raise InputError(f"stray index in `{node}`")
        if node.op in REDUCTIONS:
            if node.name in bound:
                raise InputError(f"the index `{node.name}` is bound twice")
            return self.classes * self._size(node.args[0], bound | {node.name})
        return 1 + sum(self._size(argument, bound) for argument in node.args)

    def __str__(self) -> str:
        constraint = " and scores that sum to zero" if self.sum_to_zero else ""
        return f"{self.formula} with {self.classes} classes{constraint}"

    @cached_property
    def scores(self) -> tuple[Expr, ...]:
        return tuple(var(f"f{k + 1}") for k in range(self.classes))

    def feasible(self, scores: Sequence[Fraction]) -> Vector:
        """The scores, less their mean if they must sum to zero."""
        mean = sum(scores, Fraction(0)) / self.classes if self.sum_to_zero else 0
        return tuple(score - mean for score in scores)

    def typed(self, label: int, scores: Sequence[Expr] | None = None) -> Expr:
        """The loss for this true label, with the sums written out and nothing simplified."""
        scores = scores or self.scores
        return self._expand(self.formula, {"y": scores[label]}, label, scores, None)

    @cached_property
    def losses(self) -> tuple[Expr, ...]:
        return tuple(tidy(self.typed(label)) for label in range(self.classes))

    def risk(self, probabilities: Sequence[Fraction]) -> Expr:
        return tidy(total([p * z for p, z in zip(probabilities, self.losses, strict=True) if p]))

    @cached_property
    def negated(self) -> "Surrogate":
        """The loss of -f. It has the same S, and its argmax is this one's argmin."""
        formula = self.formula.rewrite(lambda node: -node if node.op == "score" else node)
        return Surrogate(formula, self.classes, self.sum_to_zero)

    @cached_property
    def may_be_centred(self) -> bool:
        """Whether the scores sum to zero, or can be shifted until they do with no loss changing."""
        shifted = self.typed(0, [score + var("shift") for score in self.scores])
        return self.sum_to_zero or tidy(shifted) == self.losses[0]

    @cached_property
    def margin_loss(self) -> Expr:
        """The loss when the true label leads all others by x."""
        return readable(tidy(self.typed(0, [X, *[ZERO] * (self.classes - 1)])))

    @cached_property
    def binary_loss(self) -> Expr:
        """With two classes, the loss at the scores (x, -x)."""
        return readable(tidy(self.typed(0, [X, -X])))

    def of_probabilities(self, rate: Expr) -> Expr:
        """The first label's loss, with f[j] now standing for the softmax of rate * f at j.

        The variable L, for the logarithm of the softmax's denominator, is left in a loss that
        depends on more than the softmax.
        """

        def partition(node: Expr, body: Callable[[Expr], Expr]) -> Expr | None:
            # Nested sums each need their own name for the summand's score.
            score = var(f"score_{node.name}")
            factor = tidy(body(score) * exp(-rate * score))
            if score.name in factor.variables:
                return None
            whole = exp(_LOG_PARTITION)
            return factor * (whole if node.op == "sum_all" else whole - exp(rate * self.scores[0]))

        loss = self._expand(self.formula, {"y": self.scores[0]}, 0, self.scores, partition)
        return tidy(
            loss.substitute({f.name: (_LOG_PARTITION + log(f)) / rate for f in self.scores})
        )

    def _expand(
        self,
        node: Expr,
        bound: Mapping[str, Expr],
        label: int,
        scores: Sequence[Expr],
        summed: Callable[[Expr, Callable[[Expr], Expr]], Expr | None] | None,
    ) -> Expr:
        if node.op == "score":
            return bound[node.name]
        if node.op not in REDUCTIONS:
            return node.with_args(
                *(self._expand(a, bound, label, scores, summed) for a in node.args)
            )

        def body(score: Expr) -> Expr:
            return self._expand(node.args[0], {**bound, node.name: score}, label, scores, summed)

        is_sum = node.op.startswith("sum")
        if is_sum and summed and (closed := summed(node, body)) is not None:
            return closed
        parts = [body(f) for k, f in enumerate(scores) if k != label or node.op.endswith("all")]
        return total(parts) if is_sum or len(parts) == 1 else apply("max", *parts)


@dataclass(frozen=True)
class Ray:
    """The scores `start + n * direction` for n = 1, 2, ...: one point if the direction is zero."""

    start: Vector
    direction: Vector

    @classmethod
    def point(cls, scores: Sequence[Fraction]) -> "Ray":
        return cls(tuple(scores), (Fraction(0),) * len(scores))

    @property
    def moves(self) -> bool:
        return any(self.direction)

    @property
    def scores(self) -> tuple[Expr, ...]:
        def score(start: Fraction, step: Fraction) -> Expr:
            moved = var("n") if step == 1 else -var("n") if step == -1 else step * var("n")
            return num(start) if not step else start + moved if start else moved

        return tuple(map(score, self.start, self.direction))

    def __str__(self) -> str:
        return show(self.scores)

    def require_feasible(self, surrogate: Surrogate) -> None:
        if not len(self.start) == len(self.direction) == surrogate.classes:
            raise Rejected(f"{surrogate.classes} scores are needed")
        if surrogate.sum_to_zero and (sum(self.start), sum(self.direction)) != (0, 0):
            raise Rejected(f"the scores {self} do not sum to zero")

    def leaders(self) -> set[int]:
        """The classes with the top score for all large n."""
        order = list(zip(self.direction, self.start, strict=True))
        return {k for k, key in enumerate(order) if key == max(order)}

    def limit(self, term: Expr) -> Expr | float:
        """The exact limit of a term in the scores, or an infinity."""
        along = tidy(term.substitute({f"f{k + 1}": f for k, f in enumerate(self.scores)}))
        if not along.variables:
            return along
        from verify.trusted.reals.limits import limit

        return limit(along, "n", None, 1)


def show(values: Sequence[object]) -> str:
    return f"({', '.join('∞' if value == math.inf else str(value) for value in values)})"
