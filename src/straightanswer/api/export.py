"""Exporting a run as rows or a competition submission, and runs or data sets as a graph."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from straightanswer.api.results import load_run, open_existing
from straightanswer.core.errors import InputError
from straightanswer.core.result import ROW_FIELDS
from straightanswer.core.settings import parse_settings, suggest
from straightanswer.reading.inputs import Inputs, read_items
from straightanswer.report.rows import write_rows
from straightanswer.runs.graph.connection import Credentials, connect, read_credentials
from straightanswer.runs.graph.export import export_run
from straightanswer.runs.graph.items import SPLITS, Split, load_items
from straightanswer.runs.references import current_runs
from straightanswer.runs.submission import submission_labels, write_submission
from straightanswer.scoring.scores import Level
from straightanswer.store.runs import find_run, list_runs

_SUBTASKS: dict[str, Level] = {
    "1": "clarity",
    "2": "evasion",
    "clarity": "clarity",
    "evasion": "evasion",
}
# The competition's development set is the "test" split of the graph's queries.
_SPLITS: dict[str, Split] = {**{split: split for split in SPLITS}, "dev": "test"}


@dataclass(frozen=True, slots=True)
class Exported:
    items: int = 0
    runs: int = 0
    results: int = 0


def export_results(
    run: int | str,
    path: str | Path,
    store: str | Path | None = None,
    on_note: Callable[[str], None] = warnings.warn,
) -> int:
    """Write a stored run's rows as `label` does, with corrections, and return their number."""
    results = load_run(run, store)
    if results.run and results.run.status != "done":
        on_note(f"Run {results.run.id} is {results.run.status}, so rows may be missing.")
    return write_rows((result.to_row() for result in results), Path(path).expanduser(), ROW_FIELDS)


def export_submission(
    run: int | str,
    path: str | Path,
    subtask: int | str = 1,
    store: str | Path | None = None,
    on_note: Callable[[str], None] = warnings.warn,
) -> int:
    """Write the zip for subtask 1 (clarity) or 2 (evasion), and return its number of labels."""
    if not (level := _SUBTASKS.get(str(subtask).lower())):
        raise InputError(f"--subtask {subtask}: {suggest(str(subtask), _SUBTASKS)}")
    target = Path(path).expanduser()
    if target.suffix.lower() != ".zip":
        raise InputError(f"{path}: a submission is a .zip file.")
    with open_existing(store) as opened:
        labels = submission_labels(opened, find_run(opened, run), level, on_note)
    write_submission(labels, target)
    return len(labels)


def export_neo4j(
    runs: Sequence[int | str] = (),
    *,
    data: Inputs | None = None,
    split: str | None = None,
    credentials: str | Path | Credentials | None = None,
    url: str | None = None,
    user: str | None = None,
    database: str | None = None,
    store: str | Path | None = None,
    on_note: Callable[[str], None] = warnings.warn,
) -> Exported:
    """Load `data` as a split, and export `runs`. With neither, export every stored run."""
    if bool(data) != bool(split):
        raise InputError("--data and --split go together: --data FILE --split test.")
    if split and split.lower() not in _SPLITS:
        raise InputError(f"--split {split}: {suggest(split, _SPLITS)}")
    if isinstance(credentials, str | Path):
        credentials = read_credentials(Path(credentials).expanduser())
    given = {"neo4j_url": url, "neo4j_user": user, "neo4j_database": database}
    keys = dict(credentials or Credentials()) | {k: value for k, value in given.items() if value}

    with connect(parse_settings(Credentials, keys, "options")) as graph:
        items = 0
        if data and split:
            items = load_items(graph, read_items(data, on_note=on_note), _SPLITS[split.lower()])
            if not runs:
                return Exported(items)
        with open_existing(store) as opened:
            chosen = current_runs(opened, runs) if runs else list_runs(opened)
            results = sum(export_run(graph, opened, run, on_note) for run in chosen)
    return Exported(items, len(chosen), results)
