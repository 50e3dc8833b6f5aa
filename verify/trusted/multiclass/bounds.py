"""Lower bounds that let the solver confirm a least risk. Each is true at all feasible scores."""

from verify.trusted.errors import Rejected
from verify.trusted.expr import ONE, TRUE, ZERO, Expr, log
from verify.trusted.lemmas import Lemmas
from verify.trusted.multiclass.domain import check_defined
from verify.trusted.multiclass.surrogate import Surrogate, X
from verify.trusted.multiclass.terms import terms, tidy, total
from verify.trusted.reals.constants import Number, sign


def check_bound(
    surrogate: Surrogate,
    lemmas: Lemmas,
    at: Expr,
    statement: Expr = TRUE,
    weights: tuple[Number, ...] | None = None,
) -> Expr:
    """A proved inequality in x, such as a tangent, at a term in the scores; or Gibbs's."""
    if not at.variables <= {score.name for score in surrogate.scores}:
        raise Rejected(f"{at} is not a term in the scores")
    check_defined(surrogate, at, lemmas)
    if weights is not None:
        return _gibbs(at, weights)
    if not statement.variables <= {X.name}:
        raise Rejected(f"{statement} is not about {X} alone")
    lemmas.require(statement)
    return tidy(statement.substitute({X.name: at}))


def exponentials(term: Expr) -> list[tuple[Expr, Expr]] | None:
    """The pairs (c, a) of a sum of terms c * exp(a) with c > 0, if it is one."""
    parts = sorted(terms(term).items(), key=str)
    if not parts or not all(c > 0 and (key == ONE or key.op == "exp") for key, c in parts):
        return None
    return [(ZERO + c, ZERO if key == ONE else key.args[0]) for key, c in parts]


def _gibbs(term: Expr, weights: tuple[Expr, ...]) -> Expr:
    """The logarithm of a weighted mean is at least the weighted mean of the logarithms."""
    parts = exponentials(term)
    if (
        parts is None
        or len(parts) != len(weights)
        or sign(total(weights) - 1)
        or min(map(sign, weights)) < 0
    ):
        raise Rejected("Gibbs's inequality needs a probability for each exponential")
    shares = [w * (a + log(c / w)) for (c, a), w in zip(parts, weights, strict=True) if sign(w)]
    return tidy(log(term) >= total(shares))
