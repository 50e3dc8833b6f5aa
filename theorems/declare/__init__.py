"""For users' own claims: the built-in theorems by id, and one-line claims about a typed formula,
for which the analysers find the proof or a disproof."""

from theorems.declare.classes import multiclass_is_calibrated
from theorems.declare.common import theorem
from theorems.declare.formulas import as_loss, holds, is_calibrated, psi_is_at_least
from theorems.declare.problems import is_calibrated_for

__all__ = [
    "as_loss",
    "holds",
    "is_calibrated",
    "is_calibrated_for",
    "multiclass_is_calibrated",
    "psi_is_at_least",
    "theorem",
]
