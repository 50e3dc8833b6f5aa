"""What cannot be improved in the oracle inequality for ratio bounds."""

from collections.abc import Sequence

from theorems.analysis.extrema import over_reals
from theorems.analysis.notions import inf
from theorems.oracle.selection import A, F, I, R, R_hat, eps, f_hat, f_star, k_hat, nested
from theorems.oracle.selection import oracle_bound, ratio_general, ratio_guarantee, ratio_setting
from theorems.sources import bartlett
from theorems.symbols import c, f, j, k, x
from verify.logic import TRUE, Proof, Term, any_of, eq, exists, forall, if_else, lam, lemma, maximum
from verify.logic import minimum, some, together
from verify.trusted.kernel.terms import TermLike, substitute

_Risks = Sequence[tuple[TermLike, TermLike]]
_SETTING = [I, F, R, R_hat, f_hat, f_star, eps, k_hat]
_increasing = forall([j, k], eps(j) <= eps(k), where=[I(j), I(k), j <= k])


def _fails(*conditions: Term) -> Term:
    return exists(_SETTING, *conditions, _increasing, ~ratio_guarantee(c))


def _table(key: Term, values: Sequence[TermLike], first: int = 0) -> TermLike:
    head, *rest = values
    return if_else(eq(key, first), head, _table(key, rest, first + 1)) if rest else head


def _two_classes(
    p: Proof,
    *,
    risks: _Risks,
    second: Sequence[int],
    best: int,
    fit: int,
    epsilon: int,
    chosen: int,
) -> None:
    """Show the goal with the predictors 0, 1, …, which have these true and empirical risks.

    The first class holds predictor 0, and has ε = 0. The second holds those listed, of which
    `best` and `fit` minimise the two risks.
    """
    name = f(some(x, TRUE))
    values = {
        I: lam(k, eq(k, 1) | eq(k, 2)),
        F: lam([k, f], if_else(eq(k, 1), eq(name, 0), any_of(*(eq(name, n) for n in second)))),
        R: lam(f, _table(name, [true for true, _ in risks])),
        R_hat: lam(f, _table(name, [empirical for _, empirical in risks])),
        f_hat: lam([k, x], if_else(eq(k, 1), 0, fit)),
        f_star: lam([k, x], if_else(eq(k, 1), 0, best)),
        eps: lam(k, if_else(eq(k, 1), 0, epsilon)),
    }
    bound = substitute(oracle_bound(lam(k, c * eps(k))), values)
    least = minimum(bound(1), bound(2))
    ends = [over_reals.inf_lower(D=values[I], g=bound, s=s, b=least) for s in (1, 2)]
    p.have(inf(values[I], bound) <= least, by=ends)
    p.show(by=nested, witness=[*values.values(), chosen])


@lemma("oracle.ratio-constant-least", given=[A >= 3, c < 2 * A + 1], then=_fails(*ratio_setting(A)))
def constant_is_least(p: Proof) -> None:
    """No constant below 2A + 1 will do, even for increasing ε."""
    risks: _Risks = [(2 * A + 1, A), (0, 0)]
    _two_classes(p, risks=risks, second=[0, 1], best=1, fit=1, epsilon=1, chosen=1)


@lemma("oracle.ratio-weight-least", given=A < 3, then=_fails(*ratio_setting(A)))
def weight_is_least(p: Proof) -> None:
    """With penalties A·ε for A < 3, no constant will do."""
    first = maximum(0, (A - 1) / 2)
    risks: _Risks = [(first, 2 * first + 1), (0, 0), (1, 0)]
    _two_classes(p, risks=risks, second=[0, 1, 2], best=1, fit=2, epsilon=1, chosen=2)


@lemma("oracle.ratio-needs-nesting", then=forall([A, c], _fails(*ratio_setting(A)[1:])))
def nesting_is_needed(p: Proof) -> None:
    """Without nesting, no penalty and no constant will do."""
    _two_classes(p, risks=[(0, 1), (1, 0)], second=[1], best=1, fit=1, epsilon=0, chosen=2)


ratio_sharp = together(
    "oracle.ratio-sharp",
    "With penalties A·ε the best constant is 2A + 1, so 8 serves in place of 9, and A = 3 gives 7."
    " A cannot be less than 3, and the classes must be nested.",
    [ratio_general, constant_is_least, weight_is_least, nesting_is_needed],
    source="A sharpening of " + bartlett("Oracle Inequalities: Ratio Inequalities Suffice"),
)
