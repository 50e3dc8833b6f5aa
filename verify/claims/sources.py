"""Importing the files that hold claims, and saying where in them something went wrong."""

import importlib
import importlib.util
import os
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from types import ModuleType

from verify.files import file_stem
from verify.folders import THEOREMS, TOOLKIT
from verify.trusted.errors import InputError, Rejected

_NOT_CLAIM_FILES = {"setup.py", "conftest.py", "noxfile.py", "__main__.py"}
_NOT_CLAIM_FOLDERS = {"__pycache__", "build", "node_modules", "site-packages"}


def place(file: str | Path, line: int | None) -> str:
    """`file:line`, as short as it can be while an editor can still open it."""
    path = Path(file)
    with suppress(ValueError):
        path = path.relative_to(Path.cwd())
    return f"{path}:{line}" if line else str(path)


def describe(error: BaseException) -> str:
    """An exception in one message, led by the last line of the author's own code that ran."""
    name = "" if isinstance(error, InputError | Rejected) else f"{type(error).__name__}: "
    if isinstance(error, SyntaxError) and error.filename:
        return f"{place(error.filename, error.lineno)}: {name}{error.msg}"
    libraries = [sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")]
    foreign = ("<", *(f"{folder}{os.sep}" for folder in (TOOLKIT, *libraries)))
    lines = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if "__tracebackhide__" not in frame.f_globals
    ]
    own = [(file, line) for file, line in lines if not file.startswith(foreign)] or lines
    return f"{place(*own[-1])}: {name}{error}" if own else f"{name}{error}"


def python_files(path: Path) -> list[Path]:
    """The file itself, or the Python files in and below a folder, environments aside."""
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if not path.is_dir():
        if path.suffix != ".py":
            raise InputError(f"{path} is not a Python file: claims are written in .py files")
        return [path.resolve()]

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read {error.filename}: {error.strerror}")

    found = []
    for parent, folders, files in os.walk(path.resolve(), onerror=refuse):
        folders[:] = sorted(name for name in folders if _may_hold_claims(Path(parent, name)))
        names = (n for n in files if n.endswith(".py") and n[0] != ".")
        found += [Path(parent, name) for name in sorted(names) if name not in _NOT_CLAIM_FILES]
    return found


def _may_hold_claims(folder: Path) -> bool:
    environment = (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()
    return not (environment or folder.name[0] == "." or folder.name in _NOT_CLAIM_FOLDERS)


def import_built_in(file: Path) -> ModuleType:
    """Import a module of `theorems`."""
    spec = importlib.util.find_spec("theorems")
    if spec is None or not _same_file(spec.origin, THEOREMS / "__init__.py"):
        found = f"{spec.origin or 'a folder'} hides" if spec else "Python cannot find"
        raise InputError(f"{found} the built-in package `theorems`; give yours another name")
    with _running(file):
        return importlib.import_module(_module_name(file, THEOREMS.parent))


def import_own(file: Path, folder: Path) -> ModuleType:
    """Import a user's file, under the name by which its neighbours would import it."""
    for loaded in list(sys.modules.values()):
        if getattr(loaded, "__dict__", {}).get("__file__") == str(file):
            return loaded
    with suppress(OSError), file.open("rb") as stream:
        if b"\0" in stream.read(4):
            raise InputError(f"{place(file, None)} is saved as UTF-16: Python needs UTF-8")
    root = _import_root(file.parent)
    # Last on the path, so that a file called hypothesis.py or random.py hides nothing.
    sys.path += [
        p for p in dict.fromkeys(map(str, (root, _import_root(folder)))) if p not in sys.path
    ]
    name = _module_name(file, root)
    with _running(file), _no_bytecode():
        if _would_import(name, root):
            return importlib.import_module(name)
        name = f"_claims_{file_stem(str(file))}".replace(".", "-")
        spec = importlib.util.spec_from_file_location(name, file)
        if spec is None or spec.loader is None:
            raise ImportError("it is not a Python file")
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
        return module


def _import_root(folder: Path) -> Path:
    return next(p for p in (folder, *folder.parents) if not (p / "__init__.py").exists())


def _module_name(file: Path, root: Path) -> str:
    return ".".join(file.relative_to(root).with_suffix("").parts).removesuffix(".__init__")


def _would_import(name: str, root: Path) -> bool:
    top = name.partition(".")[0]
    try:
        spec = importlib.util.find_spec(top)
    except ValueError:
        return False
    candidates = [root / top / "__init__.py", *([root / f"{top}.py"] if top == name else [])]
    return spec is not None and any(_same_file(spec.origin, path) for path in candidates)


def _same_file(origin: str | None, path: Path) -> bool:
    return origin is not None and Path(origin).resolve() == path.resolve()


@contextmanager
def _running(file: Path) -> Iterator[None]:
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        message, name = describe(error), place(file, None)
        suffix = "" if message.startswith(name) else f" (while importing {name})"
        raise InputError(message + suffix) from None


@contextmanager
def _no_bytecode() -> Iterator[None]:
    """Cached bytecode outlives an edit that keeps a file's size and its second."""
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = before
