"""`search`: claims and definitions, by words or by the shape of a formula."""

import argparse
import re
import textwrap
import unicodedata

from verify.cli.common import FAILS, HOLDS, add_source_option, print_json
from verify.cli.entries import Entry, entries, public
from verify.read.shapes import is_shape, occurs, read_shape
from verify.trusted.errors import InputError
from verify.trusted.names import GREEK

_MOST_SHOWN = 20
_LONGEST_LINE = 300
_UNUSUAL = re.compile(rf"[\u0300-\u036f{''.join(GREEK)}]|['’]s\b")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "queries", nargs="+", metavar="QUERY", help="words, or a shape such as 'log(_ * _)'"
    )
    add_source_option(parser)
    parser.add_argument("--all", action="store_true", help=f"print more than {_MOST_SHOWN} matches")


def run(options: argparse.Namespace) -> int:
    found = _matching(options.queries, entries(options))
    if options.json:
        print_json({"matches": list(map(public, found))})
        return HOLDS if found else FAILS
    shown = found if options.all else found[:_MOST_SHOWN]
    for entry in shown:
        expected = entry.get("expected", "proved")
        is_usual = expected == "proved" or entry["role"] in ("foundation", "axiom")
        print(f"{entry['id']}  ({entry['role'] if is_usual else expected})")
        for text in filter(None, (entry["description"], entry["statement"])):
            print(f"  {textwrap.shorten(text, _LONGEST_LINE, placeholder=' …')}")
    if len(shown) < len(found):
        print(f"\n--all shows {len(found) - len(shown)} more")
    if not found:
        print("nothing matches")
    return HOLDS if found else FAILS


def _matching(queries: list[str], known: list[Entry]) -> list[Entry]:
    """Those that match every query. The best are named by its words, and then the shortest."""
    definitions = {entry["id"] for entry in known if entry["role"] == "definition"}
    shapes = [read_shape(query, definitions) for query in queries if is_shape(query)]
    words = [word for query in queries if not is_shape(query) for word in _words(query)]
    starts = [re.compile(rf"{word}(?<![^\W_]{word})") for word in words]
    if not shapes and not words:
        raise InputError("give words, or a shape such as `log(_ * _)`")

    def count(entry: Entry, *fields: str) -> int:
        text = _plain(" ".join(entry[field] for field in fields))
        return sum(start.search(text) is not None for start in starts)

    def rank(entry: Entry) -> tuple[int, int, int]:
        named, said = count(entry, "id", "heading"), count(entry, "id", "heading", "description")
        return -named, -said, len(entry["statement"])

    fields = "id", "heading", "description", "statement"
    fitting = (entry for entry in known if all(occurs(shape, entry["tree"]) for shape in shapes))
    return sorted((e for e in fitting if not words or count(e, *fields) == len(words)), key=rank)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", _plain(text))


def _plain(text: str) -> str:
    """Without case, accents or a possessive, and with Greek letters spelt out."""
    letters = unicodedata.normalize("NFKD", text)
    return _UNUSUAL.sub(lambda found: GREEK.get(found[0], ""), letters).casefold()
