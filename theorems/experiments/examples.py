"""Values that meet hypotheses too particular for a generator to hit upon."""

from theorems.consistency.costs import lugosi_vayatis_lemma
from theorems.consistency.jiang import population_adaboost
from theorems.consistency.radius_growth import growth_exponential, growth_logistic
from theorems.losses.named import hinge, ramp, squared, squared_hinge
from theorems.multiclass.definitions import unconstrained, ww
from theorems.multiclass.examples.exponential import exp_normals
from theorems.multiclass.families.convex import one_versus_all, zero_sum
from theorems.multiclass.families.mixture import mixture
from theorems.multiclass.families.nonconvex import saturating
from theorems.multiclass.families.regular import regular_calibrated
from theorems.multiclass.families.softmax import softmax_family
from theorems.oracle.boosting import boosting_variance
from theorems.probability.examples import exponential_link
from theorems.probability.invertibility import first_plateau
from theorems.symbols import HALF, U, k, n, t, x
from verify.logic import TRUE, Q, Term, exp, forall, lam, log

lugosi_vayatis_lemma.examples.append(
    {"ell": exp, "eta_X": lam(x, Q(4, 5)), "f": lam([n, x], log(2) + 1 / (n + 1))}
)
population_adaboost.examples.append(
    {"m": 1, "q": lam(k, 1), "eta": lam(k, HALF), "F": lam([n, k], 0)}
)
for _kappa in (Q(1, 4), Q(1)):
    growth_exponential.examples.append({"kappa": _kappa, "h": exp})
    growth_logistic.examples.append({"kappa": _kappa, "h": lam(t, 1 / (1 + exp(-t)) / log(2))})

_least_squares: dict[str, Term | int] = {
    "K": 2,
    "u": squared,
    "h": lam(t, squared(-t)),
    "A": lam(t, TRUE),
}
one_versus_all.examples.append({**_least_squares, "s": 1, "c": 1, "eta": 0, "T": 0, "L": 0})
zero_sum.examples.append({**_least_squares, "s": 1, "c": 1, "T": 1, "d": 0})
mixture.examples.append({**_least_squares, "w": 0, "phi": squared_hinge, "C": unconstrained})
softmax_family.examples.append({**_least_squares, "h": lam(t, t**2), "m": Q(1, 4)})
regular_calibrated.examples.append({"K": 2, "Psi": ww(2, squared_hinge), "C": unconstrained})
saturating.examples.append({"K": 2, "h": lam(t, ramp(1, HALF - t)), "c": 1})
exp_normals.examples.append({"z": lam(k, 1), "q": lam(k, Q(1, 3))})
exponential_link.examples += [{"eta": Q(4, 5), "t": log(2)}, {"eta": Q(1, 10), "t": -log(3)}]
first_plateau.examples.append({"phi": hinge, "t": 1})
boosting_variance.examples.append(
    {
        "k": 3,
        "G": lam(U, forall(x, abs(U(x)) <= 1)),
        "eta_X": lam(x, HALF),
        "f_star": lam(x, 0),
        "f": lam(x, 1),
    }
)
