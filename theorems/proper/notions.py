"""What it means for a loss to be proper, and for a map to recover the probabilities.

A link turns scores into probabilities: link(f, k) is that of label k. The usual ones are the
softmax of K scores, and the sigmoid of the one score f(0), which speaks for label 1.
"""

from theorems.analysis.notions import A
from theorems.analysis.sums import VECTOR, K, each
from theorems.multiclass.definitions import C, Psi, f, inner, q, simplex, v
from theorems.symbols import g, h, k, s, t
from verify.logic import define, eq, exists, exp, forall, function, functions, if_else, ne
from verify.logic import variables

link, T = variables("link T", function(VECTOR, VECTOR))
(w,) = functions("w")

full_support = define(
    "full_support",
    [K, q],
    simplex(K, q) & each(q(k) > 0),
    "q gives the probabilities of K classes, and none of them is 0.",
    tex=r"#2 \in \Delta_{#1}^{\circ}",
)
best_scores = define(
    "best_scores",
    [K, C, Psi, q, f],
    C(f) & forall(v, inner(K, q, Psi(f)) <= inner(K, q, Psi(v)), where=C(v)),
    "The scores f minimise the mean loss under the label probabilities q.",
    tex=r"#5 \in \mathrm{argmin}_{#2} \langle #4, #3 \rangle_{#1}",
)
sigmoid_link = define(
    "sigmoid_link",
    [f, k],
    if_else(eq(k, 0), 1 / (1 + exp(f(0))), 1 / (1 + exp(-f(0)))),
    "The probability that one score gives to label k of two: its sigmoid, for label 1.",
    tex=r"\mathrm{sigmoid}(#1, #2)",
)
best_scores_give = define(
    "best_scores_give",
    [K, C, Psi, link, T],
    forall(
        [q, f],
        each(eq(link(f, k), T(q, k))),
        where=[full_support(K, q), best_scores(K, C, Psi, q, f)],
    ),
    "Where no label has probability 0, the link of any minimiser is T of the probabilities.",
    tex=r"#4 \circ \mathrm{argmin}_{#2} \langle \cdot, #3 \rangle_{#1} = #5",
)
proper_loss = define(
    "proper_loss",
    [K, C, Psi, link],
    forall(
        q,
        exists(f, best_scores(K, C, Psi, q, f))
        & forall(f, each(eq(link(f, k), q(k))), where=best_scores(K, C, Psi, q, f)),
        where=full_support(K, q),
    ),
    "The loss is proper: for all probabilities with no zero entry, minimisers exist, and the link"
    " of each is those probabilities.",
    tex=r"(#3, #2) \text{ is proper for } #4 \text{ on } [#1]",
)
elicits = define(
    "elicits",
    [A, w, g, h],
    forall([s, t], w(t) * g(t) + h(t) < w(t) * g(s) + h(s), where=[A(s), A(t), ne(s, t)]),
    "Within A, the one best report under the weight w(t) on g is t itself.",
    tex=r"(#3, #4) \text{ elicits } #2 \text{ on } #1",
)
