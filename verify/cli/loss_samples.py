"""The options of `loss` that ask what a sample guarantees."""

import argparse
from typing import TYPE_CHECKING

from verify.read.binary import BinaryLoss
from verify.trusted.errors import InputError

if TYPE_CHECKING:
    from verify.analysis.samples import SampleBound

_QUESTIONS = {"samples": "sample_bound", "wanted": "sample_size"}  # and their keys in JSON
_OPTIONS = {
    "samples": ("N", "bound its excess error, given N observations"),
    "wanted": ("E", "find how many observations make its excess error at most E"),
    "confidence": ("Q", "with probability at least Q (default 0.95)"),
    "bound": ("B", "every score in the class lies in [-B, B]"),
    "class_size": ("M", "the class has at most M predictors"),
    "vc_dimension": ("D", "or it is B times the convex hull of ±1 predictors of VC dimension D"),
    "approximation": ("A", "assume that its least excess φ-risk is at most A (default 0)"),
}


def add_sample_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the empirical minimiser over a class")
    for name, (metavar, purpose) in _OPTIONS.items():
        group.add_argument(f"--{name.replace('_', '-')}", metavar=metavar, help=purpose)


def sample_bounds(
    options: argparse.Namespace, losses: list[BinaryLoss]
) -> "dict[str, SampleBound]":
    """The answer to `--samples` and to `--wanted`, each by its key in JSON."""
    given = {name: value for name in _OPTIONS if (value := getattr(options, name)) is not None}
    asked = {name: given.pop(name) for name in _QUESTIONS if name in given}
    if not asked:
        if given:
            raise InputError(f"--{min(given).replace('_', '-')} needs --samples or --wanted")
        return {}
    if len(losses) > 1:
        raise InputError("--samples and --wanted take one formula")
    if "bound" not in given:
        raise InputError("--samples and --wanted need --bound B, the greatest size of a score")
    if ("class_size" in given) == ("vc_dimension" in given):
        raise InputError("--samples and --wanted need one of --class-size and --vc-dimension")
    from verify.analysis.samples import sample_bound

    return {
        _QUESTIONS[name]: sample_bound(losses[0], **{name: value}, **given, timeout=options.timeout)
        for name, value in asked.items()
    }
