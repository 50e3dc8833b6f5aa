"""The bridge from the kernel's terms to the checker of binary losses."""

import json

from verify.trusted.errors import InputError, Rejected
from verify.trusted.expr import Expr
from verify.trusted.kernel.elementary import to_expr
from verify.trusted.kernel.steps import fingerprint
from verify.trusted.kernel.terms import Term, variable
from verify.trusted.losses.check import examine

# The definitions that the checker speaks of. Under any other definition, whatever its name, the
# checker's word means nothing, so these are fixed here and not looked up.
NOTIONS = {
    "df0939b7f6d3c589a337092fef73c929c601bad62987049cfa034ed78738569f": "loss",
    "25bb4471436fc55314e78dd4738763174a9a6318451c22b3937237a01d312a7f": "convex",
    "e8ec67393cafc0be1479e775c87bd2e6c0c6500020110158f10bda7ff1f9a17b": "calibrated",
    "7ffce5333eb48f4ed8f9f05ae8e6fdf55a1ec1feeae6b237c991dd9892cfa26c": "bound",
}


def check(statement: Term, certificate: str) -> None:
    """Accept a conjunction of these notions and their negations, all about the certified loss."""
    if statement.free:
        raise Rejected(f"{statement} has free variables")
    try:
        curve, facts = examine(json.loads(certificate))
        shown: list[tuple[str, bool, Expr | None]] = [("loss", True, None)]
        for kind, fact in facts:
            if kind in ("convex", "calibrated"):
                shown.append((kind, fact.value, None))
            elif kind == "bound":
                shown.append((kind, fact.value.holds, fact.value.formula))
        for part in statement.args if statement.op == "and" else [statement]:
            atom = part.args[0] if part.op == "not" else part
            if atom.op != "apply" or fingerprint(atom.args[0]) not in NOTIONS:
                raise Rejected(f"the loss checker does not speak of {atom}")
            notion, loss, *rest = atom.args
            if to_expr(loss(variable(curve.name))) != curve.loss:
                raise Rejected(f"the certificate is about another loss: {curve.loss}")
            bound = to_expr(rest[0](variable("theta"))) if rest else None
            if (NOTIONS[fingerprint(notion)], part.op != "not", bound) not in shown:
                raise Rejected(f"the certificate does not show {part}")
    except (InputError, json.JSONDecodeError) as error:
        raise Rejected(str(error)) from None
