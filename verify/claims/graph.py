"""The dependency graph of claims."""

from collections.abc import Iterable, Mapping

import networkx as nx

from verify.trusted.errors import InputError

_LONGEST_CYCLE_SHOWN = 12


def topic(claim_id: str) -> str:
    """The part of an id before its first dot."""
    head, dot, _ = claim_id.partition(".")
    return head if dot else "general"


def dependency_graph(needs: Mapping[str, Iterable[str]]) -> nx.DiGraph:
    """The graph with an edge from each claim to those that need it. A cycle is refused."""
    graph = nx.DiGraph()
    graph.add_nodes_from(needs)
    graph.add_edges_from((need, name) for name in needs for need in sorted(needs[name]))
    if not nx.is_directed_acyclic_graph(graph):
        cycle = [edge[0] for edge in reversed(nx.find_cycle(graph))]
        start = cycle.index(min(cycle))
        cycle = cycle[start:] + cycle[: start + 1]
        if len(cycle) > _LONGEST_CYCLE_SHOWN:
            cycle[6:-3] = [f"({len(cycle) - 9} more)"]
        raise InputError(f"claims depend on each other in a cycle: {' → '.join(cycle)}")
    return graph


def in_order(needs: Mapping[str, Iterable[str]]) -> list[str]:
    """Every claim after those that it needs, and otherwise in the order given."""
    graph = dependency_graph(needs)
    position = {name: index for index, name in enumerate(graph)}
    return list(nx.lexicographical_topological_sort(graph, key=position.get))
