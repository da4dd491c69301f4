"""The rounds of a prompt repair."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import orjson

from straightanswer.store.database import Store
from straightanswer.store.records import to_json


@dataclass(frozen=True, slots=True, kw_only=True)
class Round:
    """One diagnosis and patch. A round without errors has neither, and round 0 is the start."""

    number: int
    initial_prompt: str
    diagnose_request: str | None = None
    diagnose_result: str | None = None
    patch_request: str | None = None
    patch_result: str | None = None
    revised_prompt: str | None = None
    # By a name such as `clarity_macro_f1`, for the revised prompt on the validation items.
    scores: Mapping[str, float] = field(default_factory=dict)
    kept: bool = False
    # The positions of the run's results that were classified for this round's diagnosis.
    positions: tuple[int, ...] = ()


def save_round(store: Store, run_id: int, finished: Round) -> None:
    """Record a round, in place of any that an earlier attempt at the run gave this number."""
    with store.writing() as db:
        db.execute(
            "INSERT OR REPLACE INTO rounds VALUES (?, ?, ?)",
            (run_id, finished.number, to_json(finished)),
        )


def rounds_of(store: Store, run_id: int) -> list[Round]:
    rows = store.db.execute("SELECT record FROM rounds WHERE run_id = ? ORDER BY number", (run_id,))
    records = (orjson.loads(record) for (record,) in rows)
    return [Round(**record | {"positions": tuple(record["positions"])}) for record in records]
