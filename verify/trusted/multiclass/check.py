"""The checker of every verdict on a multiclass loss. It imports no SymPy, CVXPY or search code.

A certificate holds the loss, some steps, and proofs of inequalities in one variable. A step holds
only hints: what follows from it is computed here.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from verify.trusted.errors import MALFORMED, Rejected
from verify.trusted.expr import from_json, to_json
from verify.trusted.lemmas import Lemmas
from verify.trusted.multiclass import families
from verify.trusted.multiclass.bounds import check_bound
from verify.trusted.multiclass.domain import check_defined
from verify.trusted.multiclass.polyhedral import check_corners
from verify.trusted.multiclass.relaxation import impossible
from verify.trusted.multiclass.rescaling import rescaled
from verify.trusted.multiclass.surrogate import Ray, Surrogate, Vector, exact
from verify.trusted.multiclass.witness import Witness, along

VERSION = 2

_SWAP, _PROJECTIONS = "multiclass.swap", "multiclass.projections"
_CENTRING, _SUFFICES = "multiclass.centring", "multiclass.argmax-suffices"
_FAMILIES = {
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
THEOREMS = (
    *(_SWAP, _PROJECTIONS, _CENTRING, _SUFFICES),
    *(theorem for _, theorem in (*_FAMILIES.values(), *_OPTIMAL_AT_ZERO.values())),
)
"""The ids of the claims that the checker applies."""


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
        self._steps: list[Mapping[str, Any]] = []

    def accept(self, step: Mapping[str, Any]) -> None:
        """Check a step and record what it shows, or raise Rejected and record nothing."""
        rules = {"optimum": self._optimum, "corners": self._corners, "family": self._family}
        rules[step["step"]](step)
        self._steps.append(step)

    def _optimum(self, step: Mapping[str, Any]) -> None:
        surrogate, p = self.surrogate, _vector(step["p"])
        ray = Ray(_vector(step["start"]), _vector(step["direction"]))
        optimum, theorems = along(surrogate, p, ray), list[str]()
        if step["method"] == "solver":
            bounds = [check_bound(surrogate, bound, self._lemmas) for bound in step["bounds"]]
            if not impossible(surrogate, surrogate.risk(p) < optimum.risk, *bounds):
                raise Rejected(f"the risk is not shown to be at least {optimum.risk}")
        else:
            check, theorem = _OPTIMAL_AT_ZERO[step["method"]]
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

    def _corners(self, step: Mapping[str, Any]) -> None:
        size, rule, points = step["size"], step["rule"], list(map(_vector, step["points"]))
        if rule not in ("argmax", "least loss"):
            raise Rejected(f"unknown prediction rule {rule!r}")
        count = check_corners(self.surrogate, size, points, rule, exact(step["gap"]))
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

    def _family(self, step: Mapping[str, Any]) -> None:
        check, theorem = _FAMILIES[step["family"]]
        surrogate = self.surrogate.negated if step["negated"] else self.surrogate
        reason = check(surrogate, step, self._lemmas)
        theorems = (theorem, _CENTRING) if surrogate.may_be_centred else (theorem,)
        if not step["negated"]:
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

    def certificate(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "loss": to_json(self.typed.formula),
            "classes": self.surrogate.classes,
            "sum_to_zero": self.surrogate.sum_to_zero,
            "steps": list(self._steps),
            "lemmas": dict(self._lemmas.used),
        }

    def statements(self) -> list[str]:
        found = [
            f"{subject} is {'' if answer.holds else 'not '}calibrated"
            for subject, answer in (("the loss", self.calibrated), ("argmax f", self.argmax))
            if answer is not None
        ]
        found += [
            f"S^({size}) is {'' if holds else 'not '}admissible"
            for size, holds in sorted(self.admissible.items())
        ]
        return [f"for {self.typed}: {statement}" for statement in found]


def _vector(texts: Iterable[object]) -> Vector:
    return tuple(map(exact, texts))


def examine(body: Any) -> Findings:
    """What a certificate shows, or Rejected."""
    try:
        if body["version"] not in (1, VERSION):
            raise Rejected(f"this release reads multiclass certificates up to version {VERSION}")
        surrogate = Surrogate(from_json(body["loss"]), body["classes"], body["sum_to_zero"])
        findings = Findings(surrogate, Lemmas(body["lemmas"]))
        for step in body["steps"]:
            findings.accept(step)
    except MALFORMED as error:
        raise Rejected(f"malformed certificate: {type(error).__name__}: {error}") from None
    return findings


def replay(body: Any) -> list[str]:
    """The statements that a certificate proves, printed from what was checked."""
    return examine(body).statements()
