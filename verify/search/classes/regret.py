"""The regret bound of a loss that is logarithmic in the softmax, with a constant in K."""

from dataclasses import dataclass

from verify.search.answer import Answer, settled
from verify.search.calculus.assumptions import Assumptions
from verify.search.classes.landmarks import slopes
from verify.search.classes.rewriting import X
from verify.search.classes.shapes import Shape
from verify.search.classes.symbolic import lifted, lowered, neat, symbol, written
from verify.search.theory import definition
from verify.trusted.expr import Expr, sqrt
from verify.trusted.kernel.rules import Theorem


@dataclass(frozen=True)
class RegretBound:
    """Where the condition holds, the regret of argmax is at most c·√(excess conditional risk)."""

    condition: Expr
    c: Expr
    answer: Answer


def logarithmic_bound(
    shape: Shape, condition: Expr, known: Assumptions, reduces: Theorem, nonnegative: Theorem
) -> RegretBound | None:
    """For −s·log p[y] − r·Σ log p[j]. `known` is the range with the condition."""
    family, x = shape.rewriter.family, symbol(X)
    own, r = (neat(-x * lifted(slopes(part)(X))) for part in (shape.u, shape.h))
    if own.has(x) or r.has(x):
        return None
    s = neat(own - r)
    square = neat(2 * (s + 2 * r) / s**2)
    values = {"K": family.K, "C": family.C, "Psi": family.Psi, "u": shape.u, "h": shape.h}
    values |= {"s": lowered(s), "r": lowered(r), "c": lowered(square)}
    proof = known.apply(
        "multiclass.logarithmic-bound", family.natural, reduces, nonnegative, **values
    )
    closed = family.range.close(proof, condition)
    statement = definition("argmax_root_bound")(family.K, family.C, family.Psi, values["c"])
    answer = settled(family.range.throughout(statement, condition), closed)
    return RegretBound(condition, sqrt(written(square)), answer)
