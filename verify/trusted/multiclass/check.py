"""The checker of every verdict on a multiclass loss. It imports no SymPy, CVXPY or search code.

A certificate holds the loss, some steps, and proofs of inequalities in one variable. A step holds
only hints: what follows from it is computed here.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, NamedTuple

from verify.trusted.errors import Rejected
from verify.trusted.expr import Expr, to_json
from verify.trusted.lemmas import Lemmas
from verify.trusted.multiclass import families
from verify.trusted.multiclass.bounds import check_bound
from verify.trusted.multiclass.domain import check_defined
from verify.trusted.multiclass.polyhedral import check_corners
from verify.trusted.multiclass.relaxation import impossible
from verify.trusted.multiclass.rescaling import rescaled
from verify.trusted.multiclass.surrogate import Ray, Surrogate, Vector
from verify.trusted.multiclass.witness import Witness, along
from verify.trusted.schema import call, reading
from verify.trusted.shown import Shown

VERSION = 2

_SWAP, _PROJECTIONS = "multiclass.swap", "multiclass.projections"
_CENTRING, _SUFFICES = "multiclass.centring", "multiclass.argmax-suffices"
_FAMILIES: dict[str, tuple[Callable[..., str], str]] = {
    "one-versus-all": (families.one_versus_all, "multiclass.one-versus-all"),
    "link": (families.link, "multiclass.one-versus-all-link"),
    "sum-to-zero": (families.sum_to_zero, "multiclass.sum-to-zero"),
    "saturating": (families.saturating, "multiclass.sum-to-zero-bounded"),
    "softmax": (families.softmax, "multiclass.softmax"),
    "pairwise": (families.pairwise_sum, "multiclass.pairwise"),
    "mixture": (families.mixture, "multiclass.mixture"),
    "max": (families.max_bounded, "multiclass.max-bounded"),
    "two classes": (families.two_classes, "multiclass.two-argmax"),
    "two margins": (families.two_margins, "multiclass.one-versus-all-two"),
}
_OPTIMAL_AT_ZERO = {
    "max-midpoint": (families.max_midpoint, "multiclass.max-midpoint"),
    "max-tie": (families.max_tie, "multiclass.max-tie"),
}


@dataclass(frozen=True)
class Conclusion:
    holds: bool
    reason: str
    theorems: tuple[str, ...] = ()
    witness: Witness | None = None


class Findings:
    """What the steps accepted so far show about a loss, which is defined at all its scores.

    The steps are about `surrogate`, which is the `typed` loss, in other units if need be.
    """

    def __init__(self, surrogate: Surrogate, lemmas: Lemmas) -> None:
        check_defined(surrogate, surrogate.typed(0), lemmas)
        self.typed, self._units, self._lemmas = surrogate, rescaled(surrogate), lemmas
        self.surrogate = self._units.surrogate
        self.calibrated: Conclusion | None = None
        self.argmax: Conclusion | None = None
        self.admissible: dict[int, bool] = {}
        self.history: list[
            Shown
        ] = []  # so that a later step cannot hide what an earlier one showed
        self._steps: list[dict[str, object]] = []

    def accept(self, step: dict[str, object]) -> None:
        """Check a step and record what it shows, or raise Rejected and record nothing."""
        match step["step"]:
            case "family":
                call(Findings._family, step, self, step)
            case "optimum":
                call(Findings._optimum, step, self)
            case "corners":
                call(Findings._corners, step, self)
            case other:
                raise Rejected(f"unknown step {other!r}")
        self._steps.append(step)
        self.history += self.statements()

    def _optimum(
        self,
        p: Vector,
        start: Vector,
        direction: Vector,
        method: str,
        bounds: tuple[object, ...] = (),
    ) -> None:
        surrogate, ray = self.surrogate, Ray(start, direction)
        optimum, theorems = along(surrogate, p, ray), list[str]()
        if method == "solver":
            known = [call(check_bound, bound, surrogate, self._lemmas) for bound in bounds]
            if not impossible(surrogate, surrogate.risk(p) < optimum.risk, *known):
                raise Rejected(f"the risk is not shown to be at least {optimum.risk}")
        else:
            check, theorem = _OPTIMAL_AT_ZERO[method]
            if any(ray.start) or ray.moves:
                raise Rejected("this method shows only that f = 0 is optimal")
            check(surrogate, p, self._lemmas)
            theorems.append(theorem)
        optimum = replace(optimum, units=(self._units.score_unit, self._units.loss_unit))
        violated = [size for size in range(2, surrogate.classes + 1) if optimum.violates(size)]
        if witness := optimum.against_every_rule():
            self.calibrated = Conclusion(False, str(witness), (*theorems, _SWAP), witness)
            self.argmax = Conclusion(False, "no prediction rule is", (*theorems, _SWAP), witness)
        elif witness := optimum.against_argmax():
            self.argmax = Conclusion(False, str(witness), tuple(theorems), witness)
        else:
            raise Rejected("the optimal scores pick a most likely class")
        self.admissible |= dict.fromkeys(violated, False)

    def _corners(
        self,
        size: int,
        rule: Literal["argmax", "least loss"],
        points: tuple[Vector, ...],
        gap: Fraction,
    ) -> None:
        count = check_corners(self.surrogate, size, points, rule, gap)
        reason = (
            f"the least risk is piecewise linear in p, and at each of its {count} corners with"
            " p1 >= p2 >= ... all scores that nearly attain it pick a most likely class"
        )
        if rule == "argmax":
            self._holds(Conclusion(True, reason), by_argmax=True)
        elif size == self.surrogate.classes:
            self._holds(Conclusion(True, f"{reason} by its least loss", (_PROJECTIONS,)))
        else:
            self.admissible |= dict.fromkeys(range(2, size + 1), True)

    def _family(self, step: object, family: str, negated: bool) -> None:
        check, theorem = _FAMILIES[family]
        surrogate = self.surrogate.negated if negated else self.surrogate
        reason = call(check, step, surrogate, self._lemmas)
        theorems = (theorem, _CENTRING) if surrogate.may_be_centred else (theorem,)
        if not negated:
            self._holds(Conclusion(True, reason, theorems), by_argmax=True)
            return
        reason = f"argmin f is calibrated, since as a loss of -f {reason}"
        self._holds(Conclusion(True, reason, (*theorems, _SUFFICES, _PROJECTIONS)))
        if self.argmax is None:
            self.argmax = Conclusion(
                False, "argmin f is, and the two differ at a sure class", theorems
            )

    def _holds(self, answer: Conclusion, by_argmax: bool = False) -> None:
        if by_argmax:
            self.argmax = answer
            answer = Conclusion(True, "argmax f is", (*answer.theorems, _SUFFICES, _PROJECTIONS))
        self.calibrated = answer
        self.admissible = dict.fromkeys(range(2, self.surrogate.classes + 1), True)

    def certificate(self) -> dict[str, object]:
        return {
            "version": VERSION,
            "loss": to_json(self.typed.formula),
            "classes": self.surrogate.classes,
            "sum_to_zero": self.surrogate.sum_to_zero,
            "steps": list(self._steps),
            "lemmas": dict(self._lemmas.used),
        }

    def statements(self) -> list[Shown]:
        answers = (("the loss", self.calibrated), ("argmax f", self.argmax))
        found = [(subject, "calibrated", a.holds) for subject, a in answers if a is not None]
        found += [(f"S^({n})", "admissible", holds) for n, holds in sorted(self.admissible.items())]
        about = f"for {self.typed}:"
        return [
            Shown(f"{about} {subject} is {'' if yes else 'not '}{what}", about + subject, yes, yes)
            for subject, what, yes in found
        ]


class _Body(NamedTuple):
    version: Literal[1, 2]
    loss: Expr
    classes: int
    sum_to_zero: bool
    steps: tuple[dict[str, object], ...]
    lemmas: dict[str, object]


def examine(data: object) -> Findings:
    """What a certificate shows, or Rejected."""
    with reading("multiclass certificate"):
        body = call(_Body, data)
        surrogate = Surrogate(body.loss, body.classes, body.sum_to_zero)
        findings = Findings(surrogate, Lemmas(body.lemmas))
        for step in body.steps:
            findings.accept(step)
    return findings


def replay(body: object) -> list[Shown]:
    """The statements that a certificate proves, printed from what was checked."""
    findings = examine(body)
    return list(dict.fromkeys([*findings.statements(), *findings.history]))
