"""That a formula is defined at all feasible scores."""

from verify.trusted.errors import Rejected
from verify.trusted.expr import FALSE, Expr, apply, rational_value
from verify.trusted.lemmas import Lemmas
from verify.trusted.multiclass.relaxation import impossible
from verify.trusted.multiclass.surrogate import Surrogate

_MOST_VARIABLES = 2


def check_defined(surrogate: Surrogate, term: Expr, lemmas: Lemmas) -> None:
    """Judge the term as typed, from the leaves up, so that only defined terms are tidied."""
    done: set[tuple[Expr, tuple[Expr, ...]]] = set()

    def visit(node: Expr, guards: tuple[Expr, ...]) -> None:
        if (node, guards) in done:
            return
        if node.op == "piecewise":
            # A branch need only be defined where it is taken.
            earlier = guards
            for branch, condition in node.branches:
                visit(condition, earlier)
                visit(branch, (*earlier, condition))
                earlier = (*earlier, ~condition)
        else:
            for argument in node.args:
                visit(argument, guards)
        fault = _fault(node)
        if fault is not None and not impossible(surrogate, *guards, fault):
            few = len(node.variables) <= _MOST_VARIABLES
            if not (few and lemmas.hold(apply("eq", node, node), guards)):
                raise Rejected(f"{node} is not shown to be defined at all scores")
        done.add((node, guards))

    visit(term, ())


def _fault(node: Expr) -> Expr | None:
    """The condition under which a node with defined arguments is undefined, if it can be."""
    match node.op:
        case "div" if not rational_value(node.args[1]):
            return apply("eq", node.args[1], 0)
        case "log":
            return node.args[0] <= 0
        case "sqrt":
            return node.args[0] < 0
        case "piecewise":
            return ~apply("or", FALSE, *node.args[1::2])
        case "pow":
            base, exponent = node.args
            count = rational_value(exponent)
            if count is not None and count.denominator == 1:
                return apply("eq", base, 0) if count < 0 else None
            return (base < 0) | (apply("eq", base, 0) & (exponent <= 0))
    return None
