"""The dependency graph, coloured by verdict, as Mermaid or DOT.

An arrow leads from a claim to one that uses it.
"""

import json
import re
import textwrap
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import networkx as nx

from verify.claims.graph import topic
from verify.claims.results import Result, Results, tally, tally_text
from verify.report.markdown import block

# Fill and outline. The text is always dark, so they also read on a dark page.
COLOURS = {
    "proved": ("#c9efd4", "#1a7f37"),
    "conditional": ("#fff1b8", "#9a6700"),
    "refuted": ("#e9d8fd", "#8250df"),
    "tested": ("#ffdfc0", "#bc4c00"),
    "cited": ("#d3e9ff", "#0969da"),
    "unknown": ("#ffc9c9", "#cf222e"),
    "blocked": ("#dcdfe3", "#57606a"),
}
_SPACING = {"nodeSpacing": 16, "rankSpacing": 36, "padding": 8, "wrappingWidth": 300}
_MOST_BOXES, _MOST_ARROWS = 60, 200
_ROW = 4


@dataclass(frozen=True)
class Node:
    lines: tuple[str, ...]
    verdict: str
    elsewhere: bool = False  # drawn only because the others use it


@dataclass(frozen=True)
class Diagram:
    nodes: dict[str, Node]
    edges: list[tuple[str, str]]
    direction: str = "LR"


def is_headline(result: Result) -> bool:
    """Whether a claim is shown in graphs and indexes, unlike a lemma, a part or a foundation."""
    return result.claim.role == "result" or (result.is_axiom and not result.is_foundation)


def of_claims(
    results: Results,
    shown: Callable[[Result], bool] = is_headline,
    under: Mapping[str, str] | None = None,
) -> Diagram:
    """The claims that are `shown`. A path through others becomes one arrow.

    To use a part of a claim, or one that is told `under` it, is to use that claim.
    """
    boxes = {name for name, result in results.items() if shown(result)}
    whole = {part.id: n for n, r in results.items() if n in boxes for part in r.claim.parts}
    whole |= {name: root for name, root in (under or {}).items() if root in boxes}
    behind: dict[str, set[str]] = {}  # for each claim, the boxes that its users point back to
    nodes, edges = {}, []
    for name, result in results.items():
        needs = set().union(*(behind[need] for need in result.uses))
        box = name if name in boxes else whole.get(name)
        behind[name] = needs if box is None else {box}
        if box is not None:
            edges += [(need, box) for need in sorted(needs - {box})]
        if box == name:
            nodes[name] = _node(name, result)
    return Diagram(nodes, list(dict.fromkeys(edges)))


def of_page(whole: Diagram, labels: Mapping[str, str], alone: bool) -> Diagram:
    """The labelled claims and, unless `alone`, those that they use directly."""
    edges = [(a, b) for a, b in whole.edges if b in labels and (a in labels or not alone)]
    nodes = {
        name: Node((*_wrapped(label), *whole.nodes[name].lines[1:]), whole.nodes[name].verdict)
        for name, label in labels.items()
    }
    nodes |= {a: replace(whole.nodes[a], elsewhere=True) for a, _ in edges if a not in labels}
    return Diagram(nodes, _essential(edges))


def of_topics(
    results: Results, whole: Diagram | None = None, titles: Mapping[str, str] | None = None
) -> Diagram:
    """A box for each topic, in the colour of its commonest verdict or else of a surprise.

    Given the `titles` of all topics in reading order, it keeps only the arrows that lead onward.
    """
    whole = whole or of_claims(results)
    members = defaultdict(list)
    for name in whole.nodes:
        members[topic(name)].append(results[name])
    nodes = {}
    for name, group in members.items():
        counts = tally([r for r in group if not r.as_expected]) or tally(group)
        lines = ((titles or {}).get(name, name), tally_text(group))
        nodes[name] = Node(lines, max(counts, key=counts.__getitem__))
    edges = sorted({(topic(a), topic(b)) for a, b in whole.edges if topic(a) != topic(b)})
    if titles:
        order = list(titles)
        edges = [(a, b) for a, b in edges if order.index(a) < order.index(b)]
    return Diagram(nodes, _essential(edges), "TB")


def fenced(diagram: Diagram) -> str:
    """For a Markdown page, unless nobody could read it. That is well within Mermaid's limits."""
    legible = 0 < len(diagram.nodes) <= _MOST_BOXES and len(diagram.edges) <= _MOST_ARROWS
    return block(mermaid(diagram), "mermaid") if legible else ""


def mermaid(diagram: Diagram) -> str:
    key = {name: f"n{number}" for number, name in enumerate(diagram.nodes)}
    lines = []
    for name, node in diagram.nodes.items():
        label = "<br>".join(map(_entities, node.lines))
        shape = f'(["{label}"])' if node.elsewhere else f'["{label}"]'
        lines.append(f"{key[name]}{shape}:::{node.verdict}")
    lines += [f"{key[need]} --> {key[name]}" for need, name in diagram.edges]
    if diagram.direction == "LR":
        # Invisible links set the boxes that have no arrow in rows, and not in one tall column.
        joined = {name for edge in diagram.edges for name in edge}
        apart = [key[name] for name in diagram.nodes if name not in joined]
        rows = (apart[start : start + _ROW] for start in range(0, len(apart), _ROW))
        lines += [" ~~~ ".join(row) for row in rows if row[1:]]
    verdicts = {node.verdict for node in diagram.nodes.values()}
    lines += [
        f"classDef {verdict} fill:{fill},stroke:{stroke},color:#1f2328"
        for verdict, (fill, stroke) in COLOURS.items()
        if verdict in verdicts
    ]
    spacing = f"%%{{init: {json.dumps({'flowchart': _SPACING})}}}%%"
    return "\n  ".join([f"flowchart {diagram.direction}", spacing, *lines])


def dot(diagram: Diagram) -> str:
    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    lines = [f"rankdir={diagram.direction};", "node [shape=box, style=filled];"]
    for name, node in diagram.nodes.items():
        label, (fill, stroke) = quoted("\n".join(node.lines)), COLOURS[node.verdict]
        lines.append(f'{quoted(name)} [label={label}, fillcolor="{fill}", color="{stroke}"];')
    lines += [f"{quoted(need)} -> {quoted(name)};" for need, name in diagram.edges]
    return "\n  ".join(["digraph claims {", *lines]) + "\n}"


def _node(name: str, result: Result) -> Node:
    # Colour alone would not reach every reader.
    note = "axiom" if result.is_axiom and result.as_expected else result.verdict
    return Node((name,) if note == "proved" else (name, f"({note})"), result.verdict)


def _wrapped(label: str) -> list[str]:
    return textwrap.wrap(label, 22, break_long_words=False, break_on_hyphens=False)


def _entities(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9 .,()-]", lambda match: f"#{ord(match[0])};", text)


def _essential(edges: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """The edges, less each that a longer path implies. Topics may use each other both ways."""
    graph = nx.DiGraph(edges)
    for edge in edges:
        graph.remove_edge(*edge)
        if not nx.has_path(graph, *edge):
            graph.add_edge(*edge)
    return [edge for edge in edges if graph.has_edge(*edge)]
