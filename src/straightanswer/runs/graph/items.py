"""Items as QA nodes, and back."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, Literal, get_args

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import EXCHANGE_FIELDS, Item
from straightanswer.core.result import with_columns
from straightanswer.reading.options import ReadOptions
from straightanswer.reading.sources import ignore
from straightanswer.reading.tables.cells import Row, as_text, as_whole_number
from straightanswer.reading.tables.exchanges import items_from_rows
from straightanswer.runs.graph.connection import Graph
from straightanswer.store.records import to_json

Split = Literal["train", "valid", "test", "evaluation"]
SPLITS: tuple[Split, ...] = get_args(Split)
TRAINING_ITEMS = "MATCH (n:QA) WHERE n.train = true RETURN n"

# QA nodes name the three texts as QEvasion does.
_TEXTS = {
    "question": "interview_question",
    "answer": "interview_answer",
    "sub_question": "question",
}
_OWN = ("id", "key", "position", *SPLITS)
_ORDERED = re.compile(r"\bORDER\s+BY\b", re.IGNORECASE)


@lru_cache(maxsize=1024)
def camel(name: str) -> str:
    """
    >>> camel("clarity_label"), camel("max-tokens"), camel("gpt3.5_summary")
    ('clarityLabel', 'maxTokens', 'gpt3_5Summary')
    """
    return re.sub(r"(?<=[^\W_])[_-]([a-z])", lambda part: part[1].upper(), name).replace(".", "_")


@lru_cache(maxsize=1024)
def _snake(name: str) -> str:
    return re.sub(r"(?<=[a-z\d])[A-Z](?![A-Z])", lambda capital: f"_{capital[0].lower()}", name)


def properties(values: Mapping[str, Any]) -> dict[str, Any]:
    """Return values as a node can hold them. What Neo4j has no type for becomes JSON text."""
    return {
        camel(name): value if _is_storable(value) else to_json(value)
        for name, value in values.items()
        if value is not None and name
    }


def _is_storable(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(isinstance(entry, str) for entry in value)
    return isinstance(value, str | float) or (isinstance(value, int) and abs(value) < 2**63)


class ItemNodes:
    """Gives the items of one input their nodes. The same row gets the same key in any run."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()
        self._position = 0

    def node(self, item: Item) -> dict[str, Any]:
        exchange, columns = item.exchange, dict(item.columns)
        index = as_whole_number(columns.get("index"))
        if index is not None:
            columns["index"] = index
        # Identical rows share an id, and yet each has its own gold labels.
        row = f"{exchange.id}:{as_text(columns.get('index'))}"
        self._seen[row] += 1
        facts = {_TEXTS.get(name, name): getattr(exchange, name) for name in EXCHANGE_FIELDS}
        own = {"key": f"{row}:{self._seen[row]}", "position": self._position}
        self._position += 1
        return properties(with_columns(facts | dict.fromkeys(SPLITS, False) | own, columns))


def load_items(graph: Graph, items: Iterable[Item], split: Split | None) -> int:
    """Write a data set. An item keeps the flags of the splits that it was loaded with before."""
    graph.index("QA")
    nodes = ItemNodes()
    flags = ", ".join(f"n.{flag} = coalesce(n.{flag}, false) OR row.{flag}" for flag in SPLITS)
    rows = (
        {flag: flag == split for flag in SPLITS}
        | {"node": {name: value for name, value in node.items() if name not in SPLITS}}
        for node in map(nodes.node, items)
    )
    return graph.write_each(f"MERGE (n:QA {{key: row.node.key}}) SET n += row.node, {flags}", rows)


def query_items(graph: Graph, query: str) -> Iterator[Item]:
    """Return the QA nodes that a query finds, in the data set's order unless it orders them."""
    from neo4j.graph import Node

    found: dict[str, dict[str, Any]] = {}
    for record in graph.read(query):
        node = next((n for n in record if isinstance(n, Node) and "QA" in n.labels), None)
        if node is None or "interviewAnswer" not in node:
            raise InputError("query: it must return QA nodes, as in MATCH (n:QA) RETURN n.")
        found[node.element_id] = {k: v for k, v in node.items() if not k.endswith("Embedding")}
    nodes = list(found.values())
    if not _ORDERED.search(query):
        nodes.sort(key=lambda node: (node.get("source", ""), _place(node), node.get("key", "")))
    rows = [Row(f"node {number}", _cells(node)) for number, node in enumerate(nodes, 1)]
    names = list(dict.fromkeys(name for row in rows for name in row.cells))
    return items_from_rows(rows, names, "graph", ReadOptions(), ignore)


def _place(node: Mapping[str, Any]) -> int:
    index = as_whole_number(node.get("index"))
    return int(node.get("position", 0)) if index is None else index


def _cells(node: Mapping[str, Any]) -> dict[str, Any]:
    cells = {_snake(name): value for name, value in node.items() if name not in _OWN}
    for name in _OWN:
        if f"input_{name}" in cells:
            cells[name] = cells.pop(f"input_{name}")
    return cells
