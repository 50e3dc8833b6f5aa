"""A loss with its link, in the kernel's terms: the sigmoid of one score, or else the softmax."""

from functools import cached_property

from verify.search.calculus.assumptions import substituted
from verify.search.tactics.elementary import exp
from verify.search.tactics.language import eq, lam
from verify.search.targets import steps
from verify.search.targets.bridge import Bridge, Terms, weight_vector
from verify.search.targets.statements import SCORES
from verify.search.targets.steps import INDEX
from verify.search.theory import definition
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term


class Question(Bridge):
    """The problem's target and rule play no part. Its scores are free, or sum to zero."""

    @property
    def size(self) -> int:
        return self.problem.labels

    @property
    def has_one_score(self) -> bool:
        return len(self.problem.scores) == 1

    @property
    def point(self) -> list[Term]:
        return [SCORES(k) for k in range(len(self.problem.scores))]

    @property
    def link(self) -> Term:
        return definition("sigmoid_link") if self.has_one_score else definition("softmax")(self.K)

    @property
    def setting(self) -> dict[str, Term]:
        return {"K": self.K, "C": self.C, "Psi": self.Psi}

    @property
    def proper(self) -> Term:
        return definition("proper_loss")(*self.setting.values(), self.link)

    def full_support(self, p: Terms | None = None) -> Term:
        return definition("full_support")(self.K, weight_vector(p))

    def mean_loss(self, p: Terms | None = None) -> Theorem:
        """⊢ ∀f. the mean loss is `risk(p)`."""
        written = steps.inner(self.size, weight_vector(p), self.Psi(SCORES))
        return steps.for_all(
            [SCORES], rules.decide(eq(written.formula.args[0], self.risk(p)), written)
        )

    @cached_property
    def partition(self) -> Theorem:
        """⊢ Σ exp f is its terms, written out."""
        return steps.total(self.size, lam(INDEX, exp(SCORES(INDEX))))

    def link_at(self, k: int) -> Theorem:
        """⊢ the link at label k is its formula in f(0), f(1), …."""
        unfolded = rules.unfold(self.link(SCORES, k))
        stated, body = unfolded.formula.args
        if self.has_one_score:
            return rules.decide(eq(stated, body.args[1 + k]), unfolded)
        return substituted(unfolded, [self.partition])
