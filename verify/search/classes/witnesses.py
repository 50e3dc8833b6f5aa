"""A tie between two labels of different probability, in words and as formulas."""

from collections.abc import Sequence

from verify.search.classes.steps import Argument, Step
from verify.trusted.expr import Expr
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.terms import Term, substitute, variable

STEP = variable("t·")
"""A path of scores comes ever nearer to the least risk as this falls from 1 to 0."""


def tie(
    steps: Sequence[Step],
    classes: Term,
    odds: Sequence[Term],
    scores: Sequence[Term | None],
    *,
    softmax: bool = False,
    hints: Sequence[Term] = (),
    rest: str = "best for its probability",
) -> Argument:
    """The last of the probabilities and of the scores is that of all the labels that remain.

    A last score of None is described by `rest`.
    """
    taken = {name for term in (*odds, *scores) if term is not None for name, _ in term.free}
    step = variable(next(name for name in ("t", "tau", "step", "t0") if name not in taken))

    def entries(terms: Sequence[Term | None]) -> list[Expr]:
        known = [to_expr(substitute(t, {STEP: step})) for t in terms if t is not None]
        return known[: int(classes.value)] if classes.op == "number" else known

    def vector(terms: Sequence[Term | None]) -> str:
        listed = entries(terms)
        whole = classes.op == "number" and classes.value == len(listed)
        return f"({', '.join(map(str, listed))}{'' if whole else ', ...'})"

    name = "softmax" if softmax else "scores"
    reason = f"{'softmax(f)' if softmax else 'f'} = {vector(scores)}"
    if scores[-1] is None and vector(scores).endswith("...)"):
        reason += f", with each other score {rest},"
    reason += f" is best as {step} falls to 0" if STEP.name in taken else " is best"
    reason += f" for p = {vector(odds)}, and also with the first two probabilities exchanged"
    witness: dict[str, Sequence[Expr] | str] = {
        "probabilities": entries(odds),
        name: entries(scores),
    }
    if scores[-1] is None:
        witness["other_scores"] = rest
    return Argument(steps, reason, witness, hints)
