"""The loose forms in which the public functions take inputs and names."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from straightanswer.core.exchange import Item
from straightanswer.reading.inputs import Input, Source
from straightanswer.store.records import to_json

Names = str | Sequence[str] | None


def listed(names: Any) -> tuple[str, ...]:
    return (str(names),) if isinstance(names, str | Path) else tuple(names or ())


def as_inputs(given: Any) -> list[Any]:
    """Return what the readers take, from a path, a data frame or a list of paths or rows."""
    if isinstance(given, Input):
        return [given]
    records = given.to_dict("records") if hasattr(given, "iloc") else given
    records = records.to_dicts() if hasattr(records, "to_dicts") else list(records)
    if all(isinstance(record, Input | Item) for record in records):
        return list(records)
    return [Source("rows.jsonl", data="\n".join(map(to_json, records)).encode())]


def roles(respondent: Names, asker: Names) -> dict[str, tuple[str, ...]]:
    """Return the reading options that `respondent=` and `asker=` stand for."""
    return {"respondents": listed(respondent), "askers": listed(asker)}
