"""The two errors that cross package boundaries."""

# What Python raises on reading data of the wrong shape. A checker turns these into `Rejected`.
MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


class InputError(ValueError):
    """The user's input cannot be used. The message names the cause; a command exits with 2."""


class Rejected(Exception):
    """A checker did not accept a step or a certificate. Nothing follows about its truth."""
