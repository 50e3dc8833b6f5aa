"""The user's code: loading it, and pointing at its lines."""

import linecache
import sys
import sysconfig
import traceback
from collections.abc import Iterable
from functools import cache
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from verify.trusted.errors import InputError

_TOOLKIT = str(Path(__file__).parents[2] / "_")[:-1]
_CALLER = str(Path(__file__).with_name("calling.py"))
_EXTRAS = {"torch": "torch", "jax": "jax", "jaxlib": "jax", "optax": "jax", "keras": "audit"}


class Line(NamedTuple):
    file: str
    number: int

    def __str__(self) -> str:
        text = linecache.getline(self.file, self.number).strip()
        return f"{Path(self.file).name}:{self.number}" + (f": {text}" if text else "")


class Refusal(InputError):
    """The code has no formula that can be analysed."""

    def __init__(self, cause: str, line: Line | None = None) -> None:
        super().__init__(cause + (f" (at {line})" if line else ""))
        self.cause, self.line = cause, line

    def at(self, line: Line | None) -> "Refusal":
        return Refusal(self.cause, self.line or line)


def lacking(operation: object) -> Refusal:
    return Refusal(f"the operation `{operation}` cannot be turned into a formula")


RANDOM = "the loss is random: the same scores and labels give different values"
CONTROL_FLOW = (
    "control flow depends on the scores, or they are turned into plain numbers, which cannot be"
    " traced: use `where`, `maximum` or `clip`"
)


@cache
def is_users(file: str) -> bool:
    libraries = (sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)
    return not (installed or file.startswith((_TOOLKIT, "<frozen", "<eval_with", *libraries)))


def users_line(stack: Iterable[tuple[str, int]]) -> Line | None:
    """The first of these lines, innermost first, that is the user's and is within the loss."""
    for file, number in stack:
        if is_users(file):
            return Line(file, number)
        if file == _CALLER:
            break
    return None


def current_line() -> Line | None:
    frames = traceback.walk_stack(sys._getframe())
    return users_line((frame.f_code.co_filename, number) for frame, number in frames)


def line_of(error: BaseException) -> Line | None:
    frames = reversed(list(traceback.walk_tb(error.__traceback__)))
    return users_line((frame.f_code.co_filename, number) for frame, number in frames)


def failure(doing: str, error: BaseException) -> InputError:
    """What the user's code raised, as bad input."""
    if isinstance(error, ModuleNotFoundError) and error.name in _EXTRAS:
        return missing(error.name)
    message = str(error).strip().partition("\n")[0]
    return Refusal(f"{doing} raised {type(error).__name__}: {message}", line_of(error))


def missing(module: str) -> InputError:
    return InputError(
        f'{module} is not installed: run `pip install ".[{_EXTRAS[module]}]"` in a clone of'
        " surrogate-verify"
    )


def load(target: str) -> object:
    """Run the file of `FILE.py:NAME`, and fetch the name, which may have dots."""
    file, _, name = target.rpartition(":")
    if not file or not all(part.isidentifier() for part in name.split(".")):
        raise InputError(f"expected FILE.py:NAME, such as losses.py:criterion, not {target!r}")
    path = Path(file).expanduser()
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    sys.path[:0] = [str(path.resolve().parent), str(Path.cwd())]
    module = sys.modules["__loss__"] = ModuleType("__loss__")
    module.__file__ = str(path.resolve())
    try:
        exec(compile(path.read_bytes(), module.__file__, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise failure(f"running {path}", error) from None
    try:
        return attrgetter(name)(module)
    except AttributeError:
        raise InputError(f"{path} does not define `{name}`") from None
