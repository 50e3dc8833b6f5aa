"""How well the empirical minimiser of a margin loss classifies, given so many samples."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from verify.analysis.certificates import certificates
from verify.read.binary import BinaryLoss, read_binary
from verify.read.names import quoted
from verify.read.parser import parse_number
from verify.search.answer import Answer
from verify.search.samples import LARGEST_SAMPLE, Setting, find_guarantee
from verify.search.workspace import Workspace
from verify.trusted.certificates.store import Certificate
from verify.trusted.errors import InputError
from verify.trusted.expr import Expr

_LARGEST_SCORE = 10**6
_MOST_BITS = 10_000  # of a count


@dataclass(frozen=True, repr=False)
class SampleBound:
    """With the setting's confidence, the empirical minimiser on `samples` observations has an
    excess error of at most `excess_error`, under every distribution. It is true only if proved.

    Of those two numbers, the one that was asked for is None unless the bound is proved.
    """

    loss: Expr
    setting: Setting
    samples: int | None
    excess_error: Fraction | None
    estimation_error: Fraction | None
    """What the sample may add to the approximation error, in φ-risk."""
    answer: Answer

    def __bool__(self) -> bool:
        return bool(self.answer)

    def __repr__(self) -> str:
        setting, bound = self.setting, _decimal(self.setting.bound)
        members = (
            f"{setting.class_size} predictors with scores in [-{bound}, {bound}]"
            if setting.vc_dimension is None
            else f"{bound} times the convex hull of ±1-valued predictors"
            f" of VC dimension {setting.vc_dimension}"
        )
        least = _decimal(setting.approximation)
        rows = {
            "class": members,
            "assumed": f"its approximation error, the least ΔR_φ in it, is at most {least}",
            "samples": self.samples and str(self.samples),
        }
        if self.excess_error is not None and self.estimation_error is not None:
            error, chance = _decimal(self.excess_error), _decimal(setting.confidence)
            rows["estimation error"] = f"at most {_decimal(self.estimation_error)}, in φ-risk"
            rows["excess error"] = f"ΔR ≤ {error}, with probability at least {chance}"
        else:
            wanted = f" of {_decimal(self.excess_error)}" if self.excess_error else ""
            rows[f"excess error{wanted}"] = f"undecided: {self.answer.reason}"
        lines = [f"  {label:<22} {text}" for label, text in rows.items() if text]
        return "\n".join([f"The empirical minimiser of {self.loss}", *lines])

    def to_json(self) -> dict[str, Any]:
        """Each number that need not be whole is exact, as text such as "0.95" or "1/3"."""
        numbers = {
            "excess_error": self.excess_error,
            "estimation_error": self.estimation_error,
            "approximation": self.setting.approximation,
            "confidence": self.setting.confidence,
            "bound": self.setting.bound,
        }
        return {
            "proved": bool(self),
            "samples": self.samples,
            **{key: None if value is None else _decimal(value) for key, value in numbers.items()},
            "class_size": self.setting.class_size,
            "vc_dimension": self.setting.vc_dimension,
            "reason": self.answer.reason,
            "theorems": list(self.answer.theorems),
        }

    def certificates(self) -> list[Certificate]:
        """A folder's worth that replays alone. It is empty unless the bound is proved."""
        return sample_certificates(self)


def sample_certificates(*bounds: SampleBound) -> list[Certificate]:
    """Those of several bounds, which share the built-in claims that they rest on."""
    names = ("; ".join(" ".join(row.split()) for row in repr(one).splitlines()) for one in bounds)
    return certificates({name: one.answer for name, one in zip(names, bounds, strict=True)})


def sample_bound(
    loss: object,
    *,
    samples: object = None,
    wanted: object = None,
    bound: object,
    class_size: object = None,
    vc_dimension: object = None,
    confidence: object = "0.95",
    approximation: object = 0,
    timeout: float = 30.0,
) -> SampleBound:
    """Bound the excess error of the empirical minimiser on `samples` observations, or find how many
    observations make it at most `wanted`.

    The class has `class_size` predictors with scores in [−bound, bound]. Or it is `bound` times the
    convex hull of ±1-valued predictors with this `vc_dimension`. Its least excess φ-risk is assumed
    to be at most `approximation`. A float stands for its shortest decimal.

    Raises InputError if a number is out of range, or the loss is malformed, undefined or negative.
    """
    if (samples is None) == (wanted is None):
        raise InputError("give either the number of samples or the wanted excess error")
    if (class_size is None) == (vc_dimension is None):
        raise InputError("give either the size of the class or its VC dimension")
    setting = Setting(
        _proper("the confidence", confidence, "0.95"),
        _number("the bound on the scores", bound),
        _number("the approximation error", approximation),
        _count("the size of the class", class_size),
        _count("the VC dimension", vc_dimension),
    )
    if not 0 < setting.bound <= _LARGEST_SCORE:
        raise InputError(f"the bound on the scores must be above 0 and at most {_LARGEST_SCORE}")
    size = _count("the number of samples", samples)
    if size is not None and size > LARGEST_SAMPLE:
        raise InputError(f"the number of samples must be at most {LARGEST_SAMPLE:.0e}")
    error = None if wanted is None else _proper("the wanted excess error", wanted, "0.05")
    read = loss if isinstance(loss, BinaryLoss) else read_binary(loss)
    if not read.is_margin_loss or read.conditions.parameters:
        raise InputError("a bound on samples needs a loss of the margin alone, with no conditions")
    formula = read.formula
    found = find_guarantee(formula, setting, size, error, Workspace(timeout))
    numbers = size or found.samples, error or found.excess_error, found.estimation_error
    return SampleBound(formula, setting, *numbers, found.answer)


def _number(name: str, given: object) -> Fraction:
    try:
        value = parse_number(str(given))
    except (InputError, ValueError) as error:
        raise InputError(f"{name} cannot be read: {error}") from None
    if value < 0:
        raise InputError(f"{name} must be at least 0, not {quoted(given)}")
    return value


def _proper(name: str, given: object, example: str) -> Fraction:
    if not 0 < (value := _number(name, given)) < 1:
        raise InputError(
            f"{name} must be strictly between 0 and 1, such as {example}, not {quoted(given)}"
        )
    return value


def _count(name: str, given: object) -> int | None:
    if given is None:
        return None
    if (value := _number(name, given)) < 1 or value.denominator != 1:
        raise InputError(f"{name} must be a whole number from 1 up, not {quoted(given)}")
    if value > 2**_MOST_BITS:
        raise InputError(f"{name} must be at most 2^{_MOST_BITS}")
    return value.numerator


def _decimal(value: Fraction) -> str:
    """A decimal where one of moderate length is exact, and else a fraction."""
    decimal = Decimal(value.numerator) / value.denominator
    return f"{decimal:g}" if Fraction(decimal) == value else str(value)
