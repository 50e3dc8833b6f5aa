"""Proofs and exact counterexamples for surrogate losses in classification.

The names here, `verify.logic` and `theorems` are the public API. Each is imported on first use,
so that `replay` and the pytest plugin load no search code.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verify.errors import InputError
    from verify.losses.api import analyze_loss
    from verify.multiclass.api import analyze_multiclass
    from verify.reals.api import prove

__all__ = ["InputError", "analyze_loss", "analyze_multiclass", "prove"]

_MODULES = {
    "InputError": "verify.errors",
    "analyze_loss": "verify.losses.api",
    "analyze_multiclass": "verify.multiclass.api",
    "prove": "verify.reals.api",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
