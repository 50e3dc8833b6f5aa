"""That a loss is defined at all feasible scores, and that it is never negative."""

from verify.errors import Rejected
from verify.formulas.expr import FALSE, Expr, apply, rational_value
from verify.multiclass.lemmas import Lemmas
from verify.multiclass.relaxation import impossible
from verify.multiclass.surrogate import Surrogate

_MOST_VARIABLES = 3


def check_defined(surrogate: Surrogate, lemmas: Lemmas) -> None:
    """Judge the formula as typed, from the leaves up, so that only defined terms are tidied."""
    defined: dict[Expr, bool] = {}
    loss = surrogate.typed(0)
    for node in loss.walk():
        defined[node] = all(defined[argument] for argument in node.args) and all(
            impossible(surrogate, fault) for fault in _faults(node)
        )

    def settle(node: Expr) -> None:
        # A branch may be defined only where it is taken, which is a question for the prover.
        if defined[node]:
            return
        few = len(node.variables) <= _MOST_VARIABLES and not node.is_condition
        if _faults(node):
            if not (few and lemmas.holds(apply("eq", node, node))):
                raise Rejected(f"{node} is not shown to be defined at all scores")
        else:
            for argument in node.args:
                settle(argument)

    settle(loss)


def _faults(node: Expr) -> list[Expr]:
    """The conditions under which a node with defined arguments is undefined."""
    match node.op:
        case "div" if not rational_value(node.args[1]):
            return [apply("eq", node.args[1], 0)]
        case "log":
            return [node.args[0] <= 0]
        case "sqrt":
            return [node.args[0] < 0]
        case "piecewise":
            return [~apply("or", FALSE, *node.args[1::2])]
        case "pow":
            base, exponent = node.args
            count = rational_value(exponent)
            if count is not None and count.denominator == 1:
                return [apply("eq", base, 0)] if count < 0 else []
            return [(base < 0) | (apply("eq", base, 0) & (exponent <= 0))]
    return []


def check_nonnegative(surrogate: Surrogate, lemmas: Lemmas) -> None:
    loss = surrogate.losses[0]
    if impossible(surrogate, loss < 0):
        return
    if not (len(loss.variables) <= _MOST_VARIABLES and lemmas.holds(loss >= 0)):
        raise Rejected("the loss is not shown to be nonnegative")
