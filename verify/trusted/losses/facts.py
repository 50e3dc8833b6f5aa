"""What the checker has established about one loss, and the theorems that it applies."""

from dataclasses import dataclass, field
from typing import Generic, TypeVar

from verify.trusted.errors import Rejected
from verify.trusted.losses.curve import Curve
from verify.trusted.losses.mesh import MeshReader

T = TypeVar("T", covariant=True)

CONVEX_CALIBRATION = "calibration.convex"
H_BASIC = "calibration.h-basic"
H_CONCAVE = "calibration.h-concave"
WRONG_SIGN_CONVEX = "calibration.wrong-sign-convex"
MIRROR_CRITERION = "calibration.mirror-criterion"
TIE_CRITERION = "calibration.tie-criterion"
RIVAL_CRITERION = "calibration.rival-criterion"
MATCH_CRITERION = "calibration.match-criterion"
STATIONARY_CRITERION = "calibration.stationary-criterion"
PSI_PROPERTIES = "psi.properties"
PSI_CONVEX_CLOSED = "psi.convex-closed"
PSI_POSITIVE = "psi.positive"
EXCESS_RISK_BOUND = "psi.excess-risk-bound"
PROBABILITY_KINKS = "probability.kinks"
PROBABILITY_GAMMA = "probability.gamma"
PROBABILITY_LINK = "probability.link"


@dataclass(frozen=True)
class LossFact(Generic[T]):
    """An accepted finding: its value, the statement and reason in words, and the theorems used."""

    value: T
    statement: str
    reason: str = ""
    theorems: tuple[str, ...] = ()
    subject: str = ""
    """What the value is the value of, where its kind does not say."""


@dataclass
class Ledger:
    """A curve and the latest accepted fact of each kind, on which later findings may build."""

    curve: Curve
    facts: dict[str, LossFact[object]] = field(default_factory=dict)
    meshes: MeshReader = field(init=False)

    def __post_init__(self) -> None:
        self.meshes = MeshReader(self.curve, convex=False)

    def enter(self, kind: str, fact: LossFact[object]) -> None:
        if kind == "convex" and fact.value:
            self.meshes = MeshReader(self.curve, convex=True)
        self.facts[kind] = fact

    def known(self, kind: str) -> object:
        """The value of the fact of this kind, or None if there is none."""
        return self.facts[kind].value if kind in self.facts else None

    def require(self, kind: str) -> None:
        if not self.known(kind):
            raise Rejected(f"this step needs the property `{kind}`, which was not established")
