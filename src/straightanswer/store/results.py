"""A run's items and verdicts, written as they finish and read back as a stream."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence

import orjson

from straightanswer.core.exchange import Item
from straightanswer.core.result import Result
from straightanswer.core.verdict import Verdict
from straightanswer.store.database import Store
from straightanswer.store.doubt import certainty
from straightanswer.store.records import exchange_facts, exchange_from, to_json, verdict_from
from straightanswer.store.runs import Run

PAGE = 500


def save_results(
    store: Store, run_id: int, first: int, items: Sequence[Item], verdicts: Sequence[Verdict]
) -> None:
    """Write verdicts at positions `first` onwards."""
    with store.writing() as db:
        texts = (text for item in items for text in (item.exchange.question, item.exchange.answer))
        text_ids = {text: _text_id(db, text) for text in dict.fromkeys(texts)}
        db.executemany(
            "INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (
                    run_id,
                    position,
                    item.exchange.id,
                    item.exchange.interview,
                    verdict.status,
                    verdict.clarity,
                    verdict.evasion,
                    certainty(verdict),
                    text_ids[item.exchange.question],
                    text_ids[item.exchange.answer],
                    to_json(exchange_facts(item.exchange)),
                    to_json(dict(item.columns)),
                    to_json(verdict),
                )
                for position, (item, verdict) in enumerate(zip(items, verdicts, strict=True), first)
            ),
        )


def drop_results_from(store: Store, run_id: int, position: int) -> None:
    """Forget rows that an earlier attempt at this run wrote past the end of today's input."""
    with store.writing() as db:
        db.execute("DELETE FROM results WHERE run_id = ? AND position >= ?", (run_id, position))


def stored_verdicts(
    store: Store, run_id: int, first: int = 0, exchange_id: str | None = None
) -> Iterator[tuple[int, Item, Verdict]]:
    """Yield positions with their items and verdicts in order, a page at a time."""
    while rows := store.db.execute(
        "SELECT position, exchange, q.text, a.text, columns, verdict FROM results"
        " JOIN texts q ON q.id = question_id JOIN texts a ON a.id = answer_id"
        " WHERE run_id = ?1 AND position >= ?2 AND (?3 IS NULL OR exchange_id = ?3)"
        " ORDER BY position LIMIT ?4",
        (run_id, first, exchange_id, PAGE),
    ).fetchall():
        for position, facts, question, answer, columns, verdict in rows:
            item = Item(exchange_from(orjson.loads(facts), question, answer), orjson.loads(columns))
            yield position, item, verdict_from(orjson.loads(verdict))
        first = rows[-1][0] + 1


def stored_results(
    store: Store, run: Run, first: int = 0, exchange_id: str | None = None
) -> Iterator[Result]:
    """Yield a run's results as the model gave them, with no correction applied."""
    for _, item, verdict in stored_verdicts(store, run.id, first, exchange_id):
        yield Result.build(item, verdict, run.method, run.taxonomy)


def _text_id(db: sqlite3.Connection, text: str) -> int:
    digest = hashlib.sha256(text.encode()).digest()[:16]
    if row := db.execute("SELECT id FROM texts WHERE hash = ?", (digest,)).fetchone():
        return int(row[0])
    return db.execute("INSERT INTO texts VALUES (NULL, ?, ?)", (digest, text)).lastrowid or 0
