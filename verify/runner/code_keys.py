"""Keys that change whenever an edit to a file of claims could change what a claim's check finds.

A proof's body matters to its own claim alone, since others see only the statement. Everything else
in a file, such as a definition or a helper function, matters to all that import the file.
"""

import ast
import functools
import hashlib
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from verify.cache import Cache, key_of, toolkit_key
from verify.claims.sources import python_files
from verify.folders import THEOREMS, TOOLKIT

_DECORATORS = ("claim", "lemma", "refutation")


class _Parts(NamedTuple):
    shared: str  # the key of all but the bodies of its proofs
    proofs: list[tuple[int, str]]  # the first line of each, and the key of its body
    imports: list[str]  # of modules in `theorems`, or of names in them


class CodeKeys:
    def __init__(self, cache: Cache, source: Path | None) -> None:
        self._cache, self._source = cache, source
        self._parts = functools.cache(self._read)
        self.with_imports = functools.cache(self._with_imports)

    def body(self, file: Path, line: int) -> str | None:
        """Of the proof that begins at this line. Any other function is part of what is shared."""
        return dict(self._parts(file).proofs).get(line) if file.is_file() else None

    def _with_imports(self, file: Path) -> str:
        """Of all that a file shares, with all that it may import."""
        if THEOREMS not in file.parents:
            return self._project
        files = {file: None}
        for reached in (waiting := [file]):
            for name in self._parts(reached).imports:
                if (found := _built_in_file(name)) and found not in files:
                    files[found] = None
                    waiting.append(found)
        return self._shared(files)

    @functools.cached_property
    def _project(self) -> str:
        """A user's file may import anything: their whole project, and the whole theory."""
        installed = [sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")]
        loaded = (
            getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())
        )
        own = {
            Path(file)
            for file in loaded
            if isinstance(file, str) and file.endswith(".py") and Path(file).is_file()
            if not file.startswith((*installed, str(TOOLKIT), str(THEOREMS)))
        }
        declared = python_files(self._source) if self._source else []
        return self._shared({*own, *declared, *python_files(THEOREMS)})

    def _shared(self, files: Iterable[Path]) -> str:
        return key_of(sorted(self._parts(file).shared for file in files))

    def _read(self, file: Path) -> _Parts:
        content = file.read_bytes()
        slot, key = ("parts", str(file)), key_of(toolkit_key(), hashlib.sha256(content).hexdigest())
        if (known := self._cache.get(slot, key)) is None:
            self._cache.put(slot, key, known := _split(content))
        return _Parts(*known)


def _split(content: bytes) -> _Parts:
    try:
        tree = ast.parse(content)
    except (SyntaxError, ValueError):  # It was edited after it was imported.
        return _Parts(hashlib.sha256(content).hexdigest(), [], [])
    imports = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            within = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            imports += [within + alias.name for alias in node.names] + [within[:-1]]
    proofs = []
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and _is_proof(node):
            proofs.append((node.decorator_list[0].lineno, key_of(ast.dump(node))))
            node.body = []
    return _Parts(key_of(ast.dump(tree)), proofs, sorted({n for n in imports if "theorems" in n}))


def _is_proof(function: ast.FunctionDef) -> bool:
    match function.decorator_list:
        case [ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name))]:
            return name in _DECORATORS
    return False


@functools.cache
def _built_in_file(module: str) -> Path | None:
    path = THEOREMS.parent.joinpath(*module.split("."))
    return next((f for f in (path.with_suffix(".py"), path / "__init__.py") if f.is_file()), None)
