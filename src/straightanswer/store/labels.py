"""A run's labels without its texts and steps, so that a million rows can be read in seconds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Generic, NamedTuple, TypeVar

import orjson

from straightanswer.store.database import Store

T = TypeVar("T")


class Labels(NamedTuple):
    clarity: str | None
    evasion: str | None


@dataclass
class LabelColumns(Generic[T]):
    """One entry per row, in order."""

    positions: list[int] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    interviews: list[str | None] = field(default_factory=list)
    labels: list[Labels] = field(default_factory=list)
    carried: list[T] = field(default_factory=list)


def label_columns(
    store: Store, run_id: int, keep: Callable[[dict[str, Any]], T]
) -> LabelColumns[T]:
    """Read the model's own labels, and what `keep` takes from each row's input columns."""
    found: LabelColumns[T] = LabelColumns()
    # Rows share these few values, where each would otherwise hold a copy.
    labels, interviews = cache(Labels), dict[str | None, str | None]()
    for position, key, interview, clarity, evasion, columns in store.db.execute(
        "SELECT position, exchange_id, interview, clarity, evasion, columns FROM results"
        " WHERE run_id = ? ORDER BY position",
        (run_id,),
    ):
        found.positions.append(position)
        found.ids.append(key)
        found.interviews.append(interviews.setdefault(interview, interview))
        found.labels.append(labels(clarity, evasion))
        found.carried.append(keep(orjson.loads(columns)))
    return found


def sub_question_at(store: Store, run_id: int, position: int) -> str:
    (text,) = store.db.execute(
        "SELECT json_extract(exchange, '$.sub_question') FROM results"
        " WHERE run_id = ? AND position = ?",
        (run_id, position),
    ).fetchone()
    return str(text)
