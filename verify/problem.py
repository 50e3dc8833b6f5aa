"""The one form that a question about a surrogate takes. A margin loss, a multiclass loss at a
given number of classes, a problem file and traced code are ways to write one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from verify.trusted.expr import Expr, all_of


@dataclass(frozen=True)
class Problem:
    """A surrogate, the target that it stands in for, and perhaps a prediction rule.

    Any variable that is not one of the `scores` is a parameter, within `parameter_range`.
    """

    scores: tuple[str, ...]
    surrogate: tuple[Expr, ...]
    """One formula for each label."""
    target: tuple[tuple[Expr, ...], ...]
    """The cost of each decision on each label, by [decision][label]."""
    constraints: tuple[Expr, ...] = ()
    """What the scores must meet."""
    rule: tuple[Expr, ...] | None = None
    """One condition for each decision. The first that holds is taken."""
    breaks_ties_anyhow: bool = False
    """Any decision whose condition holds may be taken, as with argmax."""
    parameter_range: tuple[Expr, ...] = ()
    label_names: tuple[str, ...] = ()
    decision_names: tuple[str, ...] = ()
    """What to call them in words. Without names they are numbered from 1."""

    def label(self, y: int) -> str:
        return self.label_names[y] if self.label_names else f"label {y + 1}"

    def decision(self, k: int) -> str:
        return self.decision_names[k] if self.decision_names else f"decision {k + 1}"

    @property
    def labels(self) -> int:
        return len(self.surrogate)

    @property
    def decisions(self) -> int:
        return len(self.target)

    @property
    def parameters(self) -> tuple[str, ...]:
        names = frozenset[str]().union(*(condition.variables for condition in self.parameter_range))
        return tuple(sorted(names - set(self.scores)))

    def member(self, values: Mapping[str, Expr]) -> "Problem":
        """The problem at these values of its parameters."""

        def there(formulas: tuple[Expr, ...]) -> tuple[Expr, ...]:
            return tuple(formula.substitute(values) for formula in formulas)

        return replace(
            self,
            surrogate=there(self.surrogate),
            target=tuple(map(there, self.target)),
            constraints=there(self.constraints),
            rule=self.rule and there(self.rule),
            parameter_range=(),
        )

    @property
    def regions(self) -> tuple[Expr, ...]:
        """For each decision, the scores at which the rule may take it."""
        if self.rule is None or self.breaks_ties_anyhow:
            return self.rule or ()
        return tuple(
            all_of(*(~earlier for earlier in self.rule[:k]), own) for k, own in enumerate(self.rule)
        )
