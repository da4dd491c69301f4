"""The list of runs: starting, finishing, finding and deleting them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal

import orjson

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import text_hash
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.store.database import Store
from straightanswer.store.records import to_json

RunStatus = Literal["running", "waiting", "stopped", "done"]


@dataclass(frozen=True, slots=True)
class Run:
    id: int
    name: str | None
    version: str | None
    method: str
    model: str | None
    inputs: list[str]
    settings: dict[str, Any]
    taxonomy: Taxonomy
    status: RunStatus
    note: str | None
    started: str
    finished: str | None
    items: int
    failed: int


def start_run(
    store: Store,
    *,
    method: str,
    taxonomy: Taxonomy,
    inputs: Sequence[str],
    settings: Mapping[str, Any],
    name: str | None = None,
    version: str | None = None,
) -> int:
    """Return a new run's id, or the same job's if its run is named or was left unfinished.

    A nameless run in progress is never shared: two pipes have one name, but not one content.
    """
    texts = (to_json(inputs), to_json(settings), taxonomy.model_dump_json(by_alias=True))
    job = text_hash(method, name or "", version or "", *texts)
    with store.writing() as db:
        row = db.execute(
            "UPDATE runs SET status = 'running', note = NULL, finished = NULL"
            " WHERE job = ? AND (status IN ('waiting', 'stopped') OR name IS NOT NULL)"
            " RETURNING id",
            (job,),
        ).fetchall()
        row = (
            row
            or db.execute(
                "INSERT INTO runs (job, name, version, method, inputs, settings, taxonomy, status,"
                " started) VALUES (?, ?, ?, ?, ?, ?, ?, 'running', ?) RETURNING id",
                (job, name, version, method, *texts, _now()),
            ).fetchall()
        )
    return int(row[0][0])


def name_model(store: Store, run_id: int, model: str) -> None:
    with store.writing() as db:
        db.execute("UPDATE runs SET model = ? WHERE id = ?", (model, run_id))


def finish_run(store: Store, run_id: int, status: RunStatus, note: str | None = None) -> None:
    """Count the run's rows and record how it ended. With a row pending, it is not done."""
    with store.writing() as db:
        items, failed, pending = db.execute(
            "SELECT count(*), count(*) FILTER (WHERE status = 'failed'),"
            " count(*) FILTER (WHERE status = 'pending') FROM results WHERE run_id = ?",
            (run_id,),
        ).fetchone()
        db.execute(
            "UPDATE runs SET status = ?, note = ?, finished = ?, items = ?, failed = ?"
            " WHERE id = ?",
            ("waiting" if pending else status, note, _now(), items, failed, run_id),
        )


def add_note(store: Store, run_id: int, note: str) -> None:
    with store.writing() as db:
        db.execute(
            "UPDATE runs SET note = coalesce(note || ' ', '') || ? WHERE id = ?", (note, run_id)
        )


def drop_if_unused(store: Store, run_id: int) -> bool:
    """Remove a run that has no result, call or entry, and say whether it was one."""
    with store.writing() as db:
        dropped = db.execute(
            "DELETE FROM runs WHERE id = ?1"
            " AND NOT EXISTS (SELECT 1 FROM results WHERE run_id = ?1)"
            " AND NOT EXISTS (SELECT 1 FROM run_calls WHERE run_id = ?1)"
            " AND NOT EXISTS (SELECT 1 FROM run_entries WHERE run_id = ?1)",
            (run_id,),
        )
    return dropped.rowcount > 0


def list_runs(store: Store) -> list[Run]:
    """Return every run, oldest first."""
    return _select(store, "ORDER BY id")


def find_run(store: Store, reference: int | str) -> Run:
    """Return the run with this number, or the newest called `NAME` or `NAME:VERSION`, or `last`."""
    found = _select(
        store,
        "WHERE ?1 IN (CAST(id AS TEXT), name, name || ':' || version, 'last')"
        " ORDER BY CAST(id AS TEXT) = ?1 DESC, id DESC LIMIT 1",
        str(reference),
    )
    if not found:
        raise InputError(f"No run '{reference}' in {store.path}. `straightanswer runs` lists them.")
    return found[0]


def delete_runs(store: Store, run_ids: Sequence[int]) -> None:
    """Remove runs, with every text, call and entry that no other run uses."""
    with store.writing() as db:
        db.executemany("DELETE FROM runs WHERE id = ?", ((run_id,) for run_id in run_ids))
        db.execute(
            "DELETE FROM texts WHERE id NOT IN"
            " (SELECT question_id FROM results UNION SELECT answer_id FROM results)"
        )
    store.scrub()


def _select(store: Store, clause: str, *values: str) -> list[Run]:
    rows = store.db.execute(
        "SELECT id, name, version, method, model, inputs, settings, taxonomy, status, note,"
        f" started, finished, items, failed FROM runs {clause}",
        values,
    )
    return [
        Run(
            row[0],
            row[1],
            row[2],
            row[3],
            row[4],
            orjson.loads(row[5]),
            orjson.loads(row[6]),
            Taxonomy.model_validate_json(row[7]),
            *row[8:],
        )
        for row in rows
    ]


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
