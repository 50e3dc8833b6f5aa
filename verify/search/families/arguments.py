"""The arguments that settle calibration on a part of the range. Each applies one theorem of
theorems/calibration/levels.py, and leaves inequalities in the score and the parameters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from verify.search.calculus.algebra import switch
from verify.search.calculus.assumptions import Assumptions, Tactic, schematic
from verify.search.calculus.derivatives import derivative, slope
from verify.search.calculus.shapes import along, first, limit
from verify.search.families.family import Family
from verify.search.tactics.elementary import to_term
from verify.search.tactics.language import any_of, lam
from verify.trusted import expr
from verify.trusted.expr import ONE, ZERO, Expr
from verify.trusted.kernel import rules
from verify.trusted.kernel.rules import Theorem
from verify.trusted.kernel.terms import Term, variable

Witness: TypeAlias = Mapping[str, Expr | str]


def in_score(known: Assumptions, goal: Term) -> Theorem:
    """A comparison for the scores on one side of 0, which is the last thing assumed."""
    score = known.conditions[-1].args[0]
    if switch(goal, score):
        return known.prove(goal)
    briefly = known.assuming(effort=known.effort / 5)
    return first(
        [
            partial(briefly.prove, goal),
            partial(along, briefly, goal, score, 0),
            partial(known.prove, goal),
        ]
    )


def _by_some(positions: Sequence[int]) -> Tactic:
    """Prove a disjunction by these of its parts alone."""

    def tactic(known: Assumptions, goal: Term) -> Theorem:
        if goal.op != "or":
            return known.prove(goal)
        enough = any_of(*(goal.args[position] for position in positions))
        return schematic(goal, in_score(known, enough), opaque=list(dict.fromkeys(goal.args)))

    return tactic


@dataclass(frozen=True)
class BySlope:
    slope: Expr

    def prove(self, family: Family, known: Assumptions, loss: Theorem, level: Term) -> Theorem:
        found = derivative(known, family.phi, 0, to_term(self.slope))
        values = {"phi": family.phi, "d": slope(found), "m": level}
        return known.apply("calibration.level-by-slope", loss, found, **values)

    def __str__(self) -> str:
        return f"φ′(0) = {self.slope} is not 0"


@dataclass(frozen=True)
class ByScore:
    score: Expr

    def prove(self, family: Family, known: Assumptions, loss: Theorem, level: Term) -> Theorem:
        values = {"phi": family.phi, "s": to_term(self.score), "m": level}
        return known.apply("calibration.level-by-score", loss, **values)

    def __str__(self) -> str:
        return f"the score {self.score} does better"


@dataclass(frozen=True)
class ByPieces:
    right: Expr
    left: Expr
    reach: Expr

    def prove(self, family: Family, known: Assumptions, loss: Theorem, level: Term) -> Theorem:
        g, h = (lam(variable(family.margin), to_term(piece)) for piece in (self.right, self.left))
        right, left = derivative(known, g, 0), derivative(known, h, 0)
        values = {"g": g, "h": h, "a": slope(right), "b": slope(left), "r": to_term(self.reach)}
        id = "calibration.level-by-pieces"
        return known.apply(id, loss, right, left, phi=family.phi, m=level, **values)

    def __str__(self) -> str:
        return "a small positive score does better"


@dataclass(frozen=True)
class Level:
    """H stays below a level. A score α ≤ 0 loses that much, or a rival gains `lead` on it."""

    level: Expr | None
    """None for φ(0)."""
    below: BySlope | ByScore | ByPieces
    lead: Expr | None = None
    rival: Expr | None = None
    """A fixed score, besides the mirror image."""

    def prove(self, family: Family, known: Assumptions) -> Theorem:
        loss = family.prove_loss(known)
        level = family.phi(0) if self.level is None else to_term(self.level)
        below = self.below.prove(family, known, loss, level)
        tactic = _by_some(range(1 + (self.lead is not None) + (self.rival is not None)))
        values = {"m": level, "delta": to_term(self.lead or ONE), "s": to_term(self.rival or ZERO)}
        id = "calibration.level-criterion"
        return known.apply_by(tactic, id, loss, below, phi=family.phi, **values)

    @property
    def witness(self) -> Witness:
        return {}

    def __str__(self) -> str:
        level = "φ(0)" if self.level is None else self.level
        others = "its mirror image" + (f" or to {self.rival}" if self.rival else "")
        beaten = f" or is second to {others}" if self.lead else ""
        return f"each score ≤ 0 loses at least {level}{beaten}, and {self.below}"


@dataclass(frozen=True)
class MirrorGains:
    """Each score α < 0 loses more than its mirror image, by this rate times min(1, |α|)."""

    rate: Expr

    def prove(self, family: Family, known: Assumptions) -> Theorem:
        found = derivative(known, family.phi, 0)
        values = {"phi": family.phi, "d": slope(found), "c": to_term(self.rate)}
        return known.apply("calibration.mirror-gains", family.prove_loss(known), found, **values)

    @property
    def witness(self) -> Witness:
        return {}

    def __str__(self) -> str:
        return "φ falls at 0, and each negative score is well behind its mirror image"


@dataclass(frozen=True)
class Matched:
    """At this η, each positive score is matched by a fixed score ≤ 0, or by its mirror image."""

    eta: Expr
    score: Expr
    uses: tuple[int, ...]
    """0 for the fixed score, and 1 for the mirror image."""

    def prove(self, family: Family, known: Assumptions) -> Theorem:
        eta, s, phi = to_term(self.eta), to_term(self.score), family.phi
        tactic = _by_some(self.uses)
        values = {"phi": phi, "eta": eta, "s": s, "b": family.risk(eta)(s)}
        return known.apply_by(
            tactic, "calibration.matched-score", family.prove_loss(known), **values
        )

    @property
    def witness(self) -> Witness:
        return {"eta": self.eta, "score": self.score if self.uses == (0,) else "mirror"}

    def __str__(self) -> str:
        rivals = (f"the score {self.score}", "its mirror image")
        matched = "both " * len(self.uses[1:]) + " and ".join(rivals[use] for use in self.uses)
        return f"at η = {self.eta} no positive score does better than {matched}"


@dataclass(frozen=True)
class MatchedFar:
    """At this η, no positive score beats the risk that scores tending to −∞ approach."""

    eta: Expr
    risk: Expr

    def prove(self, family: Family, known: Assumptions) -> Theorem:
        eta, b, phi = to_term(self.eta), to_term(self.risk), family.phi
        values = {"phi": phi, "eta": eta, "b": b}
        premises = family.prove_loss(known), limit(known, family.risk(eta), b, -1)
        return known.apply_by(_by_some([0]), "calibration.matched-limit", *premises, **values)

    @property
    def witness(self) -> Witness:
        return {"eta": self.eta, "score": "-inf"}

    def __str__(self) -> str:
        return f"at η = {self.eta} no positive score does better than scores that tend to −∞"


@dataclass(frozen=True)
class Negative:
    score: Expr

    def prove(self, family: Family, known: Assumptions) -> Theorem:
        law, score = rules.unfold(family.says("loss")), to_term(self.score)
        below = known.prove(family.phi(score) < 0)
        example = rules.instance(law.formula.args[1], score)
        opaque = [*law.formula.args, family.phi(score)]
        return schematic(~family.says("loss"), law, example, below, opaque=opaque)

    @property
    def witness(self) -> Witness:
        return {"score": self.score}

    def __str__(self) -> str:
        return f"it is negative at the score {self.score}"


@dataclass(frozen=True)
class Gap:
    """The formula has no value at a score."""

    score: Expr

    def prove(self, family: Family, known: Assumptions) -> Theorem:
        return known.prove(to_term(undefined(family.loss).substitute({family.margin: self.score})))

    @property
    def witness(self) -> Witness:
        return {"score": self.score}

    def __str__(self) -> str:
        return f"it is undefined at the score {self.score}"


def undefined(node: Expr) -> Expr:
    """The condition under which a formula has no value. Read from the left, it always has one."""
    op, args = node.op, node.args
    if op == "piecewise":
        rest = expr.TRUE
        for value, test in reversed(node.branches):
            rest = undefined(test) | (test & undefined(value)) | (~test & rest)
        return rest
    if op in ("and", "or"):
        head, rest = args[0], expr.apply(op, *args[1:]) if args[2:] else args[1]
        return undefined(head) | ((head if op == "and" else ~head) & undefined(rest))
    faults = [fault for fault in map(undefined, args) if fault != expr.FALSE]
    if op == "div":
        faults.append(expr.apply("eq", args[1], 0))
    elif op in ("log", "sqrt"):
        faults.append(args[0] <= 0 if op == "log" else args[0] < 0)
    elif op == "pow":
        whole, vanishes = expr.rational_value(args[1]), expr.apply("eq", args[0], 0)
        if whole is None or whole.denominator > 1:
            faults += [args[0] < 0, vanishes & (args[1] <= 0)]
        elif whole < 0:
            faults.append(vanishes)
    return expr.apply("or", *faults) if faults[1:] else faults[0] if faults else expr.FALSE


Argument: TypeAlias = Level | MirrorGains | Matched | MatchedFar | Negative | Gap
