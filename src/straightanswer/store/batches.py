"""Jobs given to a provider's batch API, kept so that a later command can fetch their results."""

from collections.abc import Iterable, Mapping
from typing import Any

import orjson

from straightanswer.store.database import Store
from straightanswer.store.records import to_json

# A call's key, and which attempt at that call this is.
Ticket = tuple[str, int]


def open_batch(store: Store, model_identity: str, tickets: Iterable[Ticket]) -> int:
    """Note a batch that is about to be submitted, so that a crash cannot hide it."""
    with store.writing() as db:
        cursor = db.execute("INSERT INTO batches VALUES (NULL, ?, NULL)", (model_identity,))
        batch_id = cursor.lastrowid or 0
        db.executemany(
            "INSERT OR REPLACE INTO batch_requests VALUES (?, ?, ?, NULL)",
            ((*ticket, batch_id) for ticket in tickets),
        )
    return batch_id


def confirm_batch(store: Store, batch_id: int, handle: str) -> None:
    with store.writing() as db:
        db.execute("UPDATE batches SET handle = ? WHERE id = ?", (handle, batch_id))


def open_batches(store: Store, model_identity: str) -> list[tuple[int, str | None]]:
    """Return the ids and handles of the batches that some request still waits for."""
    return store.db.execute(
        "SELECT id, handle FROM batches WHERE model_identity = ?"
        " AND id IN (SELECT batch_id FROM batch_requests) ORDER BY id",
        (model_identity,),
    ).fetchall()


def close_batch(
    store: Store, batch_id: int, outcomes: Mapping[Ticket, Any], otherwise: Any = None
) -> None:
    """Keep a batch's outcomes. Other requests get `otherwise`, or count as never sent."""
    with store.writing() as db:
        db.executemany(
            "UPDATE batch_requests SET outcome = ? WHERE key = ? AND attempt = ?",
            ((to_json(outcome), *ticket) for ticket, outcome in outcomes.items()),
        )
        unanswered = "WHERE batch_id = ? AND outcome IS NULL"
        if otherwise is None:
            db.execute(f"DELETE FROM batch_requests {unanswered}", (batch_id,))
        else:
            db.execute(
                f"UPDATE batch_requests SET outcome = ? {unanswered}",
                (to_json(otherwise), batch_id),
            )
        db.execute("DELETE FROM batches WHERE id = ?", (batch_id,))


def find_request(store: Store, ticket: Ticket) -> tuple[int, Any] | None:
    """Return a request's batch and its outcome, which is None while the batch runs."""
    row = store.db.execute(
        "SELECT batch_id, outcome FROM batch_requests WHERE key = ? AND attempt = ?", ticket
    ).fetchone()
    return None if row is None else (row[0], row[1] and orjson.loads(row[1]))
