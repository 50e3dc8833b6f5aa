"""Choose a command, import it alone, and turn what it raises into an exit code."""

import argparse
import difflib
import gc
import importlib
import io
import os
import re
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

from verify import __version__
from verify.cli.common import BAD_INPUT, HOLDS, INTERRUPTED, UNDECIDED, print_json
from verify.memory import economise, with_room_for_frames
from verify.trusted.errors import InputError

COMMANDS = {
    "all": "check every claim in dependency order and write the reports",
    "check": "check some claims and what they depend on",
    "list": "list the claims",
    "search": "find claims and definitions, by words or by the shape of a formula",
    "show": "show a definition, or a claim with its proof and what it rests on",
    "graph": "print the dependency graph as Mermaid or DOT",
    "loss": "analyse a binary margin loss",
    "multiclass": "analyse a multiclass surrogate",
    "problem": "analyse a surrogate for any target loss",
    "code": "analyse a loss in PyTorch, JAX or NumPy; this runs the file that you name",
    "audit": "analyse the classification losses of torch.nn, optax and Keras",
    "prove": "prove or refute a real inequality",
    "replay": "re-check certificates without the code that found them",
    "stress": "try to get a false verdict, with mutants or random inputs",
}
_BROKEN_PIPE = 141
_LONGEST_LINE = 600
_LONG_OPTION = re.compile(r"--[a-z][a-z-]+(=.*)?", re.DOTALL)


class _Parser(argparse.ArgumentParser):
    """Reads `-x*log(x)` as a value, and reports a mistake in one line."""

    def _parse_optional(self, arg_string: str) -> Any:
        if arg_string in self._option_string_actions or _LONG_OPTION.fullmatch(arg_string):
            return super()._parse_optional(arg_string)
        return None

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see `{self.prog} --help`)")


def script() -> int:
    """The command line of a process that is all ours."""
    economise()
    if sys.stderr is None:  # It is closed, and the next file to be opened would take its place.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        sys.stderr = io.TextIOWrapper(io.FileIO(2, "w"), "utf-8")
    code = with_room_for_frames(main)
    gc.freeze()  # Or Python searches all that was built for garbage once more, as it exits.
    return code


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Statements are full of φ and ≤, which a redirected legacy code page cannot hold.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        code = _dispatch(arguments)
        sys.stdout.flush()
        return code
    except InputError as error:
        return _fail(str(error), BAD_INPUT, arguments)
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED, arguments)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except Exception as error:
        # Python's own exit code for a crash is 1, which a script would read as "refuted".
        sys.excepthook(type(error), error, error.__traceback__)
        return _fail(f"internal fault, so nothing was decided: {error!r}", UNDECIDED, arguments)


def _fail(message: str, code: int, arguments: Sequence[str]) -> int:
    message = "\n".join(map(_shortened, message.splitlines()))
    try:
        print(f"error: {message}", file=sys.stderr, flush=True)
    except OSError:  # Nobody is listening, and the exit code must still tell.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    if "--json" in arguments:
        print_json({"error": message})
    return code


def _shortened(line: str) -> str:
    """The cause of an error stands before or after the input that it quotes."""
    return line if len(line) <= _LONGEST_LINE else f"{line[:250]} … {line[-250:]}"


def _dispatch(arguments: list[str]) -> int:
    position = next((i for i, word in enumerate(arguments) if word != "--json"), None)
    if position is None:
        raise InputError(f"no command given\n\n{_usage()}")
    name = arguments[position]
    if name in ("-h", "--help", "help"):
        print(_usage())
        return HOLDS
    if name == "--version":
        print(__version__)
        return HOLDS
    if name not in COMMANDS:
        near = difflib.get_close_matches(name, COMMANDS, n=1)
        hint = f"did you mean `{near[0]}`?" if near else f"choose from {', '.join(COMMANDS)}"
        raise InputError(f"unknown command {name!r}: {hint}")
    command = importlib.import_module(f"verify.cli.{name}")
    parser = _Parser(
        prog=f"python -m verify {name}", description=COMMANDS[name], allow_abbrev=False
    )
    command.configure(parser)
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    rest = arguments[:position] + arguments[position + 1 :]
    code: int = command.run(parser.parse_intermixed_args(rest))
    return code


def _usage() -> str:
    commands = "\n".join(f"  {name:<12}{summary}" for name, summary in COMMANDS.items())
    return (
        f"usage: python -m verify COMMAND [--help] [--json] ...\n\n{commands}\n\n"
        "exit codes: 0 it holds, 1 it fails, 2 bad input, 3 undecided"
    )
