"""Correcting labels, and exporting the corrections as training data."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from straightanswer.api.results import open_existing
from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Item
from straightanswer.core.result import Correction, Result
from straightanswer.core.settings import suggest
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.report.rows import check_output, exchange_row, write_rows
from straightanswer.store.corrections import (
    corrected_positions,
    result_at,
    save_correction,
    with_corrections,
)
from straightanswer.store.database import Store
from straightanswer.store.runs import Run, find_run, list_runs


def correct(
    result: Result,
    label: str | None = None,
    *,
    reviewer: str,
    sub_question: str | None = None,
    not_a_question: bool = False,
    taxonomy: str | Path | Taxonomy | None = None,
    store: str | Path | Store | None = None,
) -> Result:
    """Record a person's decision on top of any earlier one, and return the corrected result."""
    labels = Taxonomy.named(taxonomy)
    if label and not_a_question:
        raise InputError("What is not a question can have no label. Give one or the other.")
    if not (label or not_a_question) and sub_question is None:
        raise InputError("Nothing to correct. Give a label, a sub-question or not_a_question.")
    wording = sub_question and sub_question.strip()
    decision = Correction(
        reviewer=person_name(reviewer),
        label=known_label(label, labels) if label else None,
        sub_question="" if wording == result.item.exchange.sub_question else wording,
        not_a_question=not_a_question,
    )
    uncorrected = Result.build(result.item, result.verdict, result.method, labels)
    with nullcontext(store) if isinstance(store, Store) else Store.open(store) as opened:
        save_correction(opened, result.id, decision, labels)
        return with_corrections(opened, [uncorrected], labels)[0]


def export_corrections(
    path: str | Path, run: str | int | None = None, store: str | Path | None = None
) -> int:
    """Write the exchanges that people labelled as a table that `train` reads; return their count.

    Without `run`, they come from every run in the store, each exchange once.
    """
    target = Path(path).expanduser()
    check_output(target)
    with open_existing(store) as opened:
        runs = list_runs(opened) if run is None else [find_run(opened, run)]
        rows: dict[str, dict[str, Any]] = {}
        for result in (result for one in runs for result in _labelled_by_people(opened, one)):
            # A run with clarity labels only must not cost an exchange its finer label.
            if result.evasion or result.id not in rows:
                rows[result.id] = _training_row(result)
    if not rows:
        raise InputError("No labels have been reviewed yet. `straightanswer serve` is for that.")
    return write_rows(rows.values(), target)


def person_name(given: str) -> str:
    if not (name := " ".join(given.split())):
        raise InputError("Give your name: it is kept with each label that you give.")
    return name


def known_label(given: str, taxonomy: Taxonomy) -> str:
    if not (label := taxonomy.find(given)):
        raise InputError(f"Unknown label '{given}'. {suggest(given, taxonomy.labels)}")
    return label


def _labelled_by_people(store: Store, run: Run) -> Iterator[Result]:
    for position in corrected_positions(store, run.id):
        result = result_at(store, run, position)
        if result and result.labelled_by == "person" and result.label:
            yield result


def _training_row(result: Result) -> dict[str, Any]:
    exchange = replace(result.item.exchange, sub_question=result.sub_question, passages=())
    return exchange_row(Item(exchange)) | {
        "clarity_label": result.clarity,
        "evasion_label": result.evasion,
        "labelled_by": result.labelled_by,
        "reviewer": result.correction and result.correction.reviewer,
    }
