"""Proofs and exact counterexamples for surrogate losses in classification.

The names here, `verify.logic` and `theorems` are the public API. Each is imported on first use,
so that `replay` and the pytest plugin load no search code.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from verify.analysis.code.api import analyze_code
    from verify.analysis.inequalities import prove
    from verify.analysis.losses.api import analyze_loss
    from verify.analysis.multiclass.api import analyze_multiclass
    from verify.analysis.samples import sample_bound
    from verify.analysis.targets.api import analyze_problem
    from verify.trusted.errors import InputError

__version__ = "0.2.0"
__all__ = [
    "InputError",
    "analyze_code",
    "analyze_loss",
    "analyze_multiclass",
    "analyze_problem",
    "prove",
    "sample_bound",
]

_MODULES = {
    "InputError": "verify.trusted.errors",
    "analyze_code": "verify.analysis.code.api",
    "analyze_loss": "verify.analysis.losses.api",
    "analyze_multiclass": "verify.analysis.multiclass.api",
    "analyze_problem": "verify.analysis.targets.api",
    "prove": "verify.analysis.inequalities",
    "sample_bound": "verify.analysis.samples",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
