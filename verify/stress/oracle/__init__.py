"""A second opinion from floats and mpmath. It reads printed text, and imports no checker."""

from enum import StrEnum


class Opinion(StrEnum):
    AGREES = "agreed"
    UNSURE = "unconfirmed"  # The evidence lies beyond the samples or the precision.
    DISAGREES = "contradicted"


def required(holds: bool) -> Opinion:
    return Opinion.AGREES if holds else Opinion.DISAGREES


def hoped(holds: bool) -> Opinion:
    return Opinion.AGREES if holds else Opinion.UNSURE
