"""Collects nodes and relationships, and merges them into the graph in batches."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from straightanswer.core.exchange import text_hash
from straightanswer.runs.graph.connection import BATCH_ROWS, Graph
from straightanswer.runs.graph.items import properties
from straightanswer.store.records import to_json


class Node(NamedTuple):
    label: str
    key: str


class Writer:
    """Labels and relationship types come from this package's code, and never from users' text."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._nodes: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self._links: dict[tuple[str, str, str], list[dict[str, str]]] = defaultdict(list)

    def node(self, label: str, values: Mapping[str, Any], key: str | None = None) -> Node:
        """Add a node. Without a key it goes by its content, so that runs share it."""
        key = key or text_hash(to_json(values))
        self._nodes[label].append(properties({**values, "key": key}))
        return Node(label, key)

    def link(self, start: Node, kind: str, end: Node) -> None:
        self._links[start.label, kind, end.label].append({"start": start.key, "end": end.key})

    def flush_when_full(self) -> None:
        if any(len(rows) >= BATCH_ROWS for rows in self._nodes.values()):
            self.flush()

    def flush(self) -> None:
        for label, nodes in self._nodes.items():
            self._graph.index(label)
            # A loaded data set knows more about its items than a run does, such as their split.
            setting = "ON CREATE SET n += row" if label == "QA" else "SET n = row"
            self._graph.write_each(f"MERGE (n:`{label}` {{key: row.key}}) {setting}", nodes)
        for (start, kind, end), links in self._links.items():
            self._graph.write_each(
                f"MATCH (a:`{start}` {{key: row.start}}) MATCH (b:`{end}` {{key: row.end}})"
                f" MERGE (a)-[:`{kind}`]->(b)",
                links,
            )
        self._nodes.clear()
        self._links.clear()

    def keys_pointing_at(self, end: Node, kind: str) -> set[str]:
        query = f"MATCH (:`{end.label}` {{key: $key}})<-[:`{kind}`]-(n) RETURN n.key"
        return {key for (key,) in self._graph.read(query, key=end.key)}

    def delete(self, label: str, keys: Iterable[str]) -> None:
        statement = f"MATCH (n:`{label}` {{key: row.key}}) DETACH DELETE n"
        self._graph.write_each(statement, ({"key": key} for key in keys))
