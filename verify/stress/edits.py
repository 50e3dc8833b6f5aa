"""Random structural edits to the JSON body of a certificate of any kind."""

import json
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from random import Random
from typing import Any, TypeAlias

Path: TypeAlias = tuple[str | int, ...]

_NUMBER = re.compile(r"-?[0-9]+(/[0-9]+)?")
# Words that can stand for each other without making a formula malformed.
_ALIKE = (
    ("lt", "le", "gt", "ge", "eq", "ne"),
    ("<", "<=", ">", ">=", "="),
    ("add", "sub", "mul", "div"),
    ("+", "-", "*", "/"),
    ("exp", "log", "sqrt", "tanh", "cosh", "sinh", "atan", "erf", "abs", "neg"),
    ("sum_all", "sum_others", "max_all", "max_others"),
    ("max", "min"),
    ("and", "or"),
    ("forall", "exists"),
    ("argmax", "least loss"),
    ("lipschitz", "smoothness"),
)
_JUNK: tuple[Any, ...] = (None, True, -1, 0.5, "", "1/0", [], {}, [[]], ["true"], 10**30)
# JSON inside a string, and a table keyed by such strings, are opened so that edits reach them.
_TEXT, _TABLE = "$text", "$table"


def edited(body: Any, donor: Any, random: Random) -> tuple[Any, str]:
    """`body` with one edit, and the edit in words. `donor` is a certificate of the same kind."""
    tree, spare = _opened(body), _opened(donor)
    nodes = list(_nodes(tree))[1:]
    grafts: dict[Path, list[Any]] = {}
    for path, node in (*_nodes(spare), *nodes):
        grafts.setdefault(_shape(path), []).append(node)
    edits: dict[str, tuple[Callable[[Path, Any], bool], Callable[[Path, Any], Any]]] = {
        "number": (lambda _, n: _is_number(n), lambda _, n: _other_number(n, random)),
        "word": (lambda _, n: bool(_alike(n)), lambda _, n: random.choice(_alike(n))),
        "flag": (lambda _, n: isinstance(n, bool), lambda _, n: not n),
        "order": (lambda _, n: isinstance(n, list) and bool(n), lambda _, n: _shuffled(n, random)),
        "graft": (lambda p, _: _shape(p) in grafts, lambda p, _: random.choice(grafts[_shape(p)])),
        "junk": (lambda *_: True, lambda *_: random.choice(_JUNK)),
    }
    while True:
        name = random.choices(list(edits), (6, 4, 1, 3, 4, 2))[0]
        applies, change = edits[name]
        if not (fitting := [(path, node) for path, node in nodes if applies(path, node)]):
            continue
        path, old = _pick(fitting, random)
        new = change(path, old)
        if json.dumps(new) == json.dumps(old) or path[0] == "version":
            continue
        # A forger who changes a statement changes it in the proof too.
        wide = name in ("number", "word") and isinstance(old, str) and random.random() < 1 / 2
        if wide:
            path, old, new = (
                _in_context(tree, path, new) if random.random() < 2 / 3 else (path, old, new)
            )
        mutant = _everywhere(tree, old, new) if wide else _put(tree, path, new)
        place = "everywhere" if wide else "at " + "/".join(map(str, path))
        return _closed(mutant), f"{name} {_brief(old)} → {_brief(new)} {place}"


def _pick(nodes: list[tuple[Path, Any]], random: Random) -> tuple[Path, Any]:
    """Each field is as likely as the next, so that a long mesh does not draw every edit."""
    for depth in range(5):
        key = random.choice(list(dict.fromkeys(path[depth : depth + 1] for path, _ in nodes)))
        nodes = [(path, node) for path, node in nodes if path[depth : depth + 1] == key]
    return random.choice(nodes)


def _in_context(tree: Any, path: Path, new: Any) -> tuple[Path, Any, Any]:
    """The same edit, as one of the node that holds the edited word."""
    for key in path[:-1]:
        tree = tree[key]
    return path[:-1], tree, _put(tree, path[-1:], new)


def _is_number(node: Any) -> bool:
    return type(node) is int or (isinstance(node, str) and bool(_NUMBER.fullmatch(node)))


def _other_number(node: int | str, random: Random) -> int | str:
    value, tiny = Fraction(node), Fraction(1, 10 ** random.choice((1, 3, 9)))
    whole = (value + 1, value - 1, -value, 2 * value, Fraction(0))
    if isinstance(node, int):
        return int(random.choice(whole))
    return str(random.choice((*whole, value / 2, value + tiny, value - tiny)))


def _alike(node: Any) -> tuple[str, ...]:
    return next((words for words in _ALIKE if node in words), ())


def _shuffled(items: list[Any], random: Random) -> list[Any]:
    """The list with an item dropped, repeated or moved, or with its end cut off."""
    first, second = (random.randrange(len(items)) for _ in range(2))
    swapped = list(items)
    swapped[first], swapped[second] = items[second], items[first]
    before, after = items[:first], items[first + 1 :]
    repeated = [*before, items[first], *items[first:]]
    return random.choice((swapped, before + after, before + after, before, repeated))


def _nodes(node: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    yield path, node
    if isinstance(node, dict | list):
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from _nodes(child, (*path, key))


def _shape(path: Path) -> Path:
    return tuple(key if isinstance(key, str) else 0 for key in path)


def _put(node: Any, path: Path, new: Any) -> Any:
    if not path:
        return new
    copy = node.copy()
    copy[path[0]] = _put(node[path[0]], path[1:], new)
    return copy


def _mapped(node: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(node, dict):
        return {key: change(child) for key, child in node.items()}
    return list(map(change, node)) if isinstance(node, list) else node


def _everywhere(node: Any, old: Any, new: Any) -> Any:
    return new if node == old else _mapped(node, lambda child: _everywhere(child, old, new))


def _opened(node: Any) -> Any:
    if isinstance(node, str) and node.startswith(('["', "[[", '{"')):
        return {_TEXT: _opened(json.loads(node))}
    if isinstance(node, dict) and any(key.startswith("[") for key in node):
        rows = [[json.loads(k) if k.startswith("[") else k, value] for k, value in node.items()]
        return {_TABLE: rows}
    return _mapped(list(node) if isinstance(node, tuple) else node, _opened)


def _closed(node: Any) -> Any:
    match node:
        case {"$text": inner}:
            return _compact(_closed(inner))
        case {"$table": list(rows)}:
            pairs = [row for row in rows if isinstance(row, list) and len(row) == 2]
            return {key if isinstance(key, str) else _compact(key): value for key, value in pairs}
    return _mapped(node, _closed)


def _compact(node: Any) -> str:
    return json.dumps(node, separators=(",", ":"))


def _brief(node: Any) -> str:
    text = _compact(node)
    return text if len(text) < 60 else f"{text[:57]}..."
