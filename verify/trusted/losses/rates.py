"""Lower bounds on ψ by a formula, and the risk bound ΔR ≤ c · ΔR_φ^(1/s) that a power gives."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple, cast

from flint import fmpq

from verify.trusted.errors import Rejected
from verify.trusted.expr import ONE, ZERO, Expr, num, sqrt, to_json
from verify.trusted.losses import facts
from verify.trusted.losses.curve import START, Curve, Score, risk
from verify.trusted.losses.envelope import Line, interpolate
from verify.trusted.losses.facts import Ledger, LossFact
from verify.trusted.losses.forms import THETA, Forms, InTheta, approaching, regular
from verify.trusted.losses.junctions import derivatives, junction, slopes_at_zero
from verify.trusted.losses.mesh import Cuts, Mesh, MeshCell
from verify.trusted.losses.numbers import (
    Extended,
    Q,
    at_most,
    bounds,
    bounds_on,
    compare,
    fraction,
    rational,
    tidy,
    tight_bounds_on,
)
from verify.trusted.losses.optimality import require_at_least, spanned
from verify.trusted.losses.transform import Unit, psi_bounds, psi_floor
from verify.trusted.reals.check import truth_at
from verify.trusted.reals.constants import Number
from verify.trusted.reals.limits import limit
from verify.trusted.schema import read

_FINEST_STEP = Fraction(1, 2**16)


@dataclass(frozen=True)
class RiskBound:
    """Excess error ≤ c · (excess φ-risk)^(1/s), from ψ(θ) ≥ (θ/c)^s.

    `best` is True if no smaller s works, and no smaller c with this s; else that is left open.
    """

    c: Expr
    s: Fraction
    best: bool


@dataclass(frozen=True)
class PsiBound:
    """Whether ψ is at least a formula in `theta` on all of [0, 1], and a θ where it is not."""

    formula: Expr
    holds: bool
    theta: Fraction | None = None


class _Speed(NamedTuple):
    speed: Fraction


_Trial = Literal["closed", "mirror"] | _Speed | InTheta
"""How a bound is shown: by ψ's closed form, by mirror images, or by a trial score near 0."""
_NOUGHT = Fraction(0)


def _forms(ledger: Ledger) -> Forms | None:
    return cast(Forms | None, ledger.known("forms"))


def psi_at_least(
    ledger: Ledger,
    bound: InTheta,
    trial: _Trial,
    mesh: Cuts = (),
    slope: Fraction = _NOUGHT,
    until: Unit = _NOUGHT,
) -> LossFact[PsiBound]:
    """ψ(θ) ≥ the formula for every θ in [0, 1]."""
    ledger.curve.lemmas.require(bound <= bound, [THETA >= 0, THETA <= 1])
    if truth_at(bound <= 0, {THETA.name: ZERO}) is not True:
        raise Rejected("the bound is positive at 0")
    forms = _forms(ledger)
    if trial == "closed":
        if forms is None:
            raise Rejected("ψ has no checked closed form")
        for segment in forms.psi:
            ledger.curve.lemmas.require(segment.formula >= bound, segment.conditions(THETA))
            end = approaching(segment, THETA, segment.high)
            if not at_most(bound.substitute({THETA.name: segment.high}), end):
                raise Rejected(f"the bound fails at {segment.high}")
    elif isinstance(trial, str):
        ledger.curve.lemmas.require(bound <= slope * THETA, [THETA >= 0, THETA <= 1])
        if too_cheap(ledger.meshes.read(mesh), rational(slope)):
            raise Rejected("some wrong-signed score is not shown to cost enough")
    else:
        cells = ledger.meshes.read(mesh)
        if until > 0:
            _require_near_zero(ledger, cells, trial, bound, until)
        if until < 1 and not above_from(cells, bound, until):
            raise Rejected("the enclosure of ψ is not above the bound")
    used = (facts.H_CONCAVE, facts.PSI_PROPERTIES, facts.WRONG_SIGN_CONVEX)
    return LossFact(
        PsiBound(bound, True), f"ψ(theta) ≥ {bound} for 0 ≤ theta ≤ 1", "", used, str(bound)
    )


def _require_near_zero(
    ledger: Ledger, mesh: Mesh, trial: _Speed | Expr, bound: Expr, until: Fraction
) -> None:
    """The bound on (0, until], from a trial score for each θ."""
    curve, near = ledger.curve, [THETA > 0, until >= THETA]
    # If H⁻ = H(1/2) throughout, then ψ = H(1/2) − H, and every score bounds that from below.
    origin = curve.joints[0].right
    if isinstance(origin, float):
        raise Rejected("φ(0) is infinite")
    if not (ledger.known("convex") and regular(ledger)):
        for theta in (ZERO, num(-1)):
            require_at_least(mesh, theta, origin)
    if isinstance(trial, _Speed):
        gain = fraction(taylor_gain(curve, trial.speed, until)) * THETA**2
    else:
        score = {curve.name: trial}
        gain = origin - risk(THETA, *(term.substitute(score) for term in curve.terms))
    curve.lemmas.require(gain >= bound, near)


def taylor_gain(curve: Curve, speed: Fraction, until: Fraction) -> Q:
    """A k such that the score `speed`·θ does kθ² better than the score 0, for θ up to `until`.

    Its gain is (θ·D − S + 2φ(0))/2, where D and S are the difference and the sum of φ(−t) and φ(t).
    Taylor's theorem bounds D by its least slope, and S by its greatest second derivative.
    """
    piece, reach, origin = curve.pieces[0], speed * until, junction(curve, 0, 1)
    end = piece.inner[1]
    if reach <= 0 or (end is not None and reach >= end):
        raise Rejected("the trial score leaves the first piece")
    if origin.jumps or origin.bends:
        raise Rejected("the loss is not differentiable at 0")
    slope = tight_bounds_on(piece.slopes[1] - piece.slopes[0], curve.name, Fraction(0), reach)[0]
    (_, right), (_, left) = curve.bend_bounds(piece, Fraction(0), reach)
    if slope is None or right is None or left is None:
        raise Rejected("the derivatives near 0 could not be bounded")
    return slope * rational(speed) / 2 - (right + left) * rational(speed) ** 2 / 4


def too_cheap(mesh: Mesh, slope: Q) -> list[MeshCell | Score]:
    """The cells and joints t whose scores −t are not shown to cost H + `slope`·θ at every θ.

    The score −t costs θ·(φ(−t) − φ(t)) more than t does, which settles those where that is enough.
    """

    def dear(wrong: Line) -> bool:
        return mesh.above.beats(Line(wrong.gain - slope, wrong.mean))

    def settled(score: Score | None) -> bool:
        if score is None or isinstance(score.right, float) or isinstance(score.left, float):
            return False
        return dear(score.below) or at_most(num(fraction(slope)), score.left - score.right)

    def covered(cell: MeshCell) -> bool:
        ends = spanned(cell.piece)
        if ends is not None and all(map(settled, ends)):
            return True
        if cell.least_gain is not None and cell.least_gain >= slope:
            return True
        return all(map(dear, cell.corners))

    joints = [score for score in mesh.curve.joints if not settled(score)]
    return [*joints, *(cell for cell in mesh.cells if not covered(cell))]


def above_from(mesh: Mesh, bound: Expr, start: Fraction) -> bool:
    """Is the enclosure of ψ, which never falls, above `bound` from `start` to 1?"""
    floor, pending = psi_floor(mesh), [(start, Fraction(1))]
    while pending:
        low, high = pending.pop()
        most = bounds_on(bound, THETA.name, low, high)[1]
        if most is not None and most <= interpolate(floor, rational(low)):
            continue
        if high - low < _FINEST_STEP:
            return False
        pending += [((low + high) / 2, high), (low, (low + high) / 2)]
    return True


def psi_below(ledger: Ledger, bound: InTheta, theta: Unit, mesh: Cuts | None) -> LossFact[PsiBound]:
    """ψ(θ) is below the formula at one θ."""
    value = read(Number, to_json(bound.substitute({THETA.name: theta})))
    if mesh is None:
        if (forms := _forms(ledger)) is None:
            raise Rejected("ψ has no checked closed form")
        segment = next(s for s in forms.psi if compare(num(theta), s.high) <= 0)
        below = compare(approaching(segment, THETA, num(theta)), value) < 0
    else:
        high = psi_bounds(ledger, ledger.meshes.read(mesh), rational(theta))[1]
        below = (bounds(value)[0] or fmpq(0)) > high
    if not below:
        raise Rejected(f"ψ({theta}) is not shown to be below the bound")
    statement = f"ψ(theta) < {bound} at theta = {theta}"
    return LossFact(
        PsiBound(bound, False, theta), statement, "", (facts.PSI_PROPERTIES,), str(bound)
    )


def leading_coefficient(ledger: Ledger, s: Fraction) -> Extended:
    """The limit of ψ(θ)/θ^s at 0."""
    forms = _forms(ledger)
    if forms is not None:
        return limit(forms.psi[0].formula / THETA**s, THETA.name, ZERO, 1)
    # Near 0 the risk of a convex loss is φ(0) + θφ′(0)t + (κ + o(1))t²/2 for t = O(θ), where κ is
    # the mean of the one-sided second derivatives.
    ledger.require("convex")
    ledger.require("calibrated")
    piece = ledger.curve.pieces[0]
    right, left = (piece.limit(bend, START) for bend in derivatives(piece, 2))
    if s != 2 or isinstance(right, float) or isinstance(left, float):
        raise Rejected("the order of ψ at 0 is not known")
    if compare(right + left, ZERO) == 0:
        raise Rejected("the order of ψ at 0 is not known")
    return tidy(slopes_at_zero(ledger.curve)[0] ** 2 / (right + left))


def power(k: Expr, s: Fraction) -> Expr:
    return k * (THETA if s == 1 else THETA**s)


def risk_bound(
    ledger: Ledger,
    k: Number,
    s: Fraction,
    trial: _Trial,
    mesh: Cuts = (),
    slope: Fraction = _NOUGHT,
    until: Unit = _NOUGHT,
) -> LossFact[RiskBound]:
    if s < 1 or compare(k, ZERO) <= 0:
        raise Rejected("a risk bound needs s ≥ 1 and a positive coefficient")
    used = psi_at_least(ledger, power(k, s), trial, mesh, slope, until).theorems
    c = tidy(1 / k if s == 1 else sqrt(tidy(1 / k)) if s == 2 else tidy(1 / k) ** (1 / s))
    best = _is_best(ledger, k, s)
    excess = "ΔR_φ" if s == 1 else f"ΔR_φ^({1 / s})"
    factor = "" if c == ONE else f"{c} · " if len(c.args) < 2 else f"({c}) · "
    statement = f"ΔR ≤ {factor}{excess}"
    reason = "no smaller s works, and no smaller c" if best else "the constants may not be the best"
    return LossFact(RiskBound(c, s, best), statement, reason, (*used, facts.EXCESS_RISK_BOUND))


def _is_best(ledger: Ledger, k: Expr, s: Fraction) -> bool:
    """A finite limit of ψ/θ^s rules out a smaller s, and a point of contact a smaller c."""
    try:
        leading = leading_coefficient(ledger, s)
        forms = _forms(ledger)
        contacts = (
            at_most(approaching(segment, THETA, segment.high), k * segment.high**s)
            for segment in (forms.psi if forms else ())
        )
        return not isinstance(leading, float) and (at_most(leading, k) or any(contacts))
    except Rejected:
        return False
