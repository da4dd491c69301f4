"""What people decided about exchanges. It is kept by exchange id, so it applies to every run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from straightanswer.core.result import Correction, Result
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.store.database import Store
from straightanswer.store.records import to_json
from straightanswer.store.results import PAGE, stored_results
from straightanswer.store.runs import Run


def with_corrections(store: Store, results: list[Result], taxonomy: Taxonomy) -> list[Result]:
    """Return the results with any correction applied."""
    found = corrections_of(store, [result.id for result in results], taxonomy)
    return [
        result.corrected(found[result.id], taxonomy) if result.id in found else result
        for result in results
    ]


def corrected_results(
    store: Store, run: Run, exchange_id: str | None = None, first: int = 0
) -> Iterator[Result]:
    """Yield a stored run's results in order from a position, with corrections applied."""
    results = stored_results(store, run, first, exchange_id)
    while page := list(islice(results, PAGE)):
        yield from with_corrections(store, page, run.taxonomy)


def result_at(store: Store, run: Run, position: int) -> Result | None:
    """Return one stored result, with any correction applied."""
    found = list(islice(stored_results(store, run, position), 1))
    return next(iter(with_corrections(store, found, run.taxonomy)), None)


def corrections_of(
    store: Store, exchange_ids: Sequence[str], taxonomy: Taxonomy
) -> dict[str, Correction]:
    """Sum up each exchange's decisions, passing over labels that the taxonomy lacks."""
    rows = store.db.execute(
        "SELECT exchange_id, reviewer, label, clarity, sub_question, not_a_question"
        " FROM corrections WHERE exchange_id IN (SELECT value FROM json_each(?)) ORDER BY id",
        (to_json(exchange_ids),),
    )
    found: dict[str, Correction] = {}
    for exchange_id, reviewer, given, clarity, sub_question, not_a_question in rows:
        state = found.get(exchange_id) or Correction(reviewer=reviewer)
        label = given and (taxonomy.find(given) or taxonomy.find(clarity))
        if label or not_a_question:
            state = replace(state, reviewer=reviewer, label=label, not_a_question=not label)
        if sub_question is not None:
            state = replace(state, sub_question=sub_question or None)
        found[exchange_id] = state
    return found


def save_correction(
    store: Store, exchange_id: str, correction: Correction, taxonomy: Taxonomy
) -> None:
    """Add a decision to the exchange's earlier ones. What it leaves as None stays as it was."""
    with store.writing() as db:
        db.execute(
            "INSERT INTO corrections (exchange_id, reviewer, label, clarity, sub_question,"
            " not_a_question) VALUES (?, ?, ?, ?, ?, ?)",
            (
                exchange_id,
                correction.reviewer,
                correction.label,
                taxonomy.parents.get(correction.label or ""),
                correction.sub_question,
                correction.not_a_question,
            ),
        )


def undo_correction(store: Store, run_id: int, reviewer: str) -> str | None:
    """Take back a reviewer's newest correction in a run, and return its exchange's id."""
    with store.writing() as db:
        rows = db.execute(
            "DELETE FROM corrections WHERE id = (SELECT max(id) FROM corrections WHERE reviewer = ?"
            " AND exchange_id IN (SELECT exchange_id FROM results WHERE run_id = ?))"
            " RETURNING exchange_id",
            (reviewer, run_id),
        ).fetchall()
    return str(rows[0][0]) if rows else None


def corrected_positions(store: Store, run_id: int) -> list[int]:
    """Return the positions in a run of the exchanges that have any correction."""
    rows = store.db.execute(
        "SELECT position FROM results WHERE run_id = ?"
        " AND exchange_id IN (SELECT exchange_id FROM corrections) ORDER BY position",
        (run_id,),
    )
    return [position for (position,) in rows]


def by_doubt(store: Store, run_id: int) -> list[tuple[int, str]]:
    """Return a run's positions and exchange ids: unsure first, then by confidence, failed last."""
    return store.db.execute(
        "SELECT position, exchange_id FROM results WHERE run_id = ? ORDER BY status != 'ok',"
        " json_extract(verdict, '$.unsure') DESC, coalesce(confidence, 1), position",
        (run_id,),
    ).fetchall()
