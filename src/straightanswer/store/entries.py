"""A cache of per-item work, which lasts as long as some run has used it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import orjson

from straightanswer.store.database import Store
from straightanswer.store.records import to_json


@dataclass(frozen=True)
class Entries:
    """JSON values by key. Without a run, as in a dry run, nothing is written."""

    store: Store
    run_id: int | None

    def get(self, keys: Sequence[str]) -> dict[str, Any]:
        rows = self.store.db.execute(
            "SELECT key, value FROM entries WHERE key IN (SELECT value FROM json_each(?))",
            (to_json(keys),),
        )
        found = {key: orjson.loads(value) for key, value in rows}
        self._write({}, list(found))
        return found

    def put(self, values: Mapping[str, Any]) -> None:
        self._write(values, list(values))

    def _write(self, values: Mapping[str, Any], used: list[str]) -> None:
        if self.run_id is None or not used:
            return
        with self.store.writing() as db:
            db.executemany(
                "INSERT OR REPLACE INTO entries VALUES (?, ?)",
                ((key, to_json(value)) for key, value in values.items()),
            )
            db.executemany(
                "INSERT OR IGNORE INTO run_entries VALUES (?, ?)",
                ((key, self.run_id) for key in used),
            )
