"""Why one settles for a surrogate: the best halfspace is hard to find."""

from theorems.analysis.notions import indicator
from theorems.definitions import sign
from theorems.losses.named import hinge
from theorems.sources import bartlett, dhillon, kim, lecture, several
from theorems.symbols import u, w
from verify.logic import Proof, Q, all_of, cited, claim, eq, forall, iff, implies, lam, ne

SOURCE = several(
    lecture("§2a"), kim("§2"), dhillon("§3.1"), bartlett("The Pattern Classification Problem")
)
_SAMPLE = (1, 2, -4)  # each has the label +1
_errors = lam(
    w, sum((indicator(ne(sign(w * x), 1)) for x in _SAMPLE[1:]), indicator(ne(sign(w), 1)))
)
_cost = lam(w, sum((hinge(w * x) for x in _SAMPLE[1:]), hinge(w)))
_best = forall(u, _cost(w) <= _cost(u))


@claim(
    "linear.small-sample",
    then=all_of(
        _errors(w) >= 1,
        eq(_errors(1), 1),
        iff(_best, eq(w, Q(-1, 4))),
        implies(_best, eq(_errors(w), 2)),
    ),
    source=SOURCE,
)
def small_sample(p: Proof) -> None:
    """On the points 1, 2 and −4, all labelled +1, the best linear predictor wx errs once. The one
    with the least hinge loss is w = −1/4, and it errs twice."""
    with p.proving(implies(_best, eq(w, Q(-1, 4)))):
        p.use(p.at(_best, Q(-1, 4)))
    p.have(implies(eq(w, Q(-1, 4)), _best))


hardness = cited(
    "linear.hardness",
    """Finding the halfspace with the fewest errors on a sample is NP-hard, when the dimension is
    part of the input. It is hard even to come close: given that some halfspace errs on at most 1%
    of the sample, finding one that errs on at most 49% is NP-hard (Guruswami and Raghavendra).""",
    source=SOURCE,
    consequences=[small_sample],
)
