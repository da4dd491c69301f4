"""Which items a config works on, and how hard it drives the server. Runs and repairs share it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import EXCHANGE_FIELDS, Item
from straightanswer.core.settings import Settings, resolve_path, suggest
from straightanswer.core.taxonomy import label_key
from straightanswer.reading import hub
from straightanswer.reading.inputs import read_items
from straightanswer.reading.tables.cells import as_number, as_text
from straightanswer.runs.graph.connection import NO_SERVER, Credentials, connect, read_credentials
from straightanswer.runs.graph.items import TRAINING_ITEMS, query_items
from straightanswer.store.records import to_json

_NARROWING = ("query", "filter", "limit")


class Selection(Settings):
    # Anything that `label` takes.
    data: tuple[str, ...] = ()
    # Cypher that returns QA nodes, in place of `data`.
    query: str | None = None
    # Keeps the items whose columns each hold the given value, or one of the given values.
    filter: dict[str, Any] = Field(default_factory=dict)
    limit: int | None = Field(None, gt=0)
    neo4j_credentials: Credentials = Field(default_factory=Credentials, exclude=True)
    worker_threads: int | None = Field(None, gt=0)
    attempts: int | None = Field(None, gt=0)

    @field_validator("data", mode="before")
    @classmethod
    def _resolve_files(cls, given: Any, info: ValidationInfo) -> Any:
        entries = given if isinstance(given, list | tuple) else [] if given is None else [given]
        return [resolve_input(entry, info) for entry in entries]

    @field_validator("neo4j_credentials", mode="before")
    @classmethod
    def _read_file(cls, given: Any, info: ValidationInfo) -> Any:
        try:
            if isinstance(given, str | Path):
                return read_credentials(resolve_path(Path(given), info))
        except InputError as error:
            raise ValueError(str(error)) from None
        return given or {}

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.data and self.query:
            raise ValueError("give 'data' or 'query', not both")
        return self

    @property
    def call_keys(self) -> dict[str, int]:
        """The call options that the file sets."""
        given = {"concurrency": self.worker_threads, "attempts": self.attempts}
        return {name: value for name, value in given.items() if value is not None}

    @property
    def inputs(self) -> list[str]:
        """Where the items come from, as a run records it."""
        given = (
            self.query and self.query.strip(),
            self.filter and to_json(self.filter),
            self.limit,
        )
        narrowing = (
            f"{key}: {value}" for key, value in zip(_NARROWING, given, strict=True) if value
        )
        return [*self.data, *narrowing]

    @property
    def has_graph(self) -> bool:
        return bool(self.neo4j_credentials.completed().neo4j_url)

    @property
    def example_pool(self) -> Callable[[], Iterable[Item]] | None:
        """Fetches the graph's training items, if there is a graph."""
        return (lambda: self._from_graph(TRAINING_ITEMS)) if self.query or self.has_graph else None

    def items(self, on_note: Callable[[str], None] | None = None) -> Iterator[Item]:
        """Yield the chosen items. A row that cannot be read is an error, and so is finding none."""
        if not (self.data or self.query):
            raise InputError("there is nothing to label. Add 'data: FILE' or 'query:'.")
        items = (
            self._from_graph(self.query)
            if self.query
            else read_items(self.data, None, None, on_note)
        )
        empty = True
        for item in islice(_matching(items, self.filter) if self.filter else items, self.limit):
            empty = False
            yield item
        if empty and self.query:
            raise InputError(
                "query: it found no items. `straightanswer export neo4j --data FILE --split test` "
                "loads a data set into the graph."
            )
        if empty:
            raise InputError(f"data: {', '.join(self.data)} holds no exchanges.")

    def _from_graph(self, query: str) -> Iterator[Item]:
        if not self.has_graph:
            raise InputError(f"query: {NO_SERVER} Without one, use `data: FILE` in its place.")
        with connect(self.neo4j_credentials) as graph:
            return query_items(graph, query)


def resolve_input(given: Any, info: ValidationInfo) -> Any:
    """Resolve a file or folder from the config file. The benchmark's names stay as they are."""
    if not isinstance(given, str | Path) or str(given).startswith(hub.PREFIX):
        return given
    return str(resolve_path(Path(given), info))


def narrowing_of(inputs: Iterable[str]) -> dict[str, str]:
    """Return the query, filter and limit among a stored run's inputs."""
    parts = (entry.partition(": ") for entry in inputs)
    return {key: value for key, _, value in parts if key in _NARROWING}


def _matching(items: Iterable[Item], wanted: Mapping[str, Any]) -> Iterator[Item]:
    accepted = {
        label_key(column): set(map(_comparable, given if isinstance(given, list) else [given]))
        for column, given in wanted.items()
    }
    names: dict[str, Any] = {}
    matched = False
    for item in items:
        cells = {name: getattr(item.exchange, name) for name in EXCHANGE_FIELDS} | {**item.columns}
        names |= cells
        by_key = {label_key(name): value for name, value in cells.items()}
        if all(_comparable(by_key.get(key)) in values for key, values in accepted.items()):
            matched = True
            yield item
    if names and not matched:
        for column in wanted:
            if label_key(column) not in map(label_key, names):
                raise InputError(f"filter: there is no column '{column}'. {suggest(column, names)}")
        raise InputError(f"filter: no item matches {to_json(wanted)}.")


def _comparable(value: Any) -> str | float:
    """A cell equals a YAML value however either was typed: 7 and "7.0", true and "Yes"."""
    text = as_text(value).casefold()
    number = as_number({"true": 1, "yes": 1, "false": 0, "no": 0}.get(text, text))
    return text if number is None else number
