"""The public language for stating and proving claims. See docs/claims.md."""

from verify.claims.declare import axiom, cited, claim, conjecture, lemma, refutation, together
from verify.claims.model import Claim, Evidence, Figure
from verify.search.tactics.elementary import atan, cosh, erf, exp, log, pi, power, sinh, sqrt, tanh
from verify.search.tactics.hints import Fact
from verify.search.tactics.language import (
    FALSE,
    TRUE,
    Q,
    all_of,
    any_of,
    between,
    define,
    eq,
    exists,
    forall,
    functions,
    if_else,
    iff,
    implies,
    lam,
    maximum,
    minimum,
    ne,
    primitive,
    some,
    strictly_between,
    variables,
)
from verify.search.tactics.proof import Proof, StepFailed
from verify.trusted.kernel.terms import BOOL, REAL, Sort, Term, function

__all__ = [
    "BOOL", "FALSE", "REAL", "TRUE", "Claim", "Evidence", "Fact", "Figure", "Proof", "Q", "Sort",
    "StepFailed", "Term", "all_of", "any_of", "atan", "axiom", "between", "cited", "claim",
    "conjecture", "cosh", "define", "eq", "erf", "exists", "exp", "forall", "function",
    "functions", "if_else", "iff", "implies", "lam", "lemma", "log", "maximum", "minimum", "ne",
    "pi", "power", "primitive", "refutation", "sinh", "some", "sqrt", "strictly_between", "tanh",
    "together", "variables",
]  # fmt: skip
