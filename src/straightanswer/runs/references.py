"""From what a user types to several stored runs."""

import re
from collections.abc import Iterable

from straightanswer.store.database import Store
from straightanswer.store.runs import Run, find_run, list_runs

_RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")


def is_range(reference: int | str) -> bool:
    return bool(_RANGE.fullmatch(str(reference)))


def matching_runs(store: Store, reference: int | str) -> list[Run]:
    """Return the run with this number, those in a range such as `3-7`, or all with this name."""
    text, runs = str(reference), list_runs(store)
    span = _RANGE.fullmatch(text)
    return (
        [run for run in runs if str(run.id) == text]
        or [run for run in runs if text in (run.name, f"{run.name}:{run.version}")]
        or [run for run in runs if span and int(span[1]) <= run.id <= int(span[2])]
        or [find_run(store, reference)]
    )


def current_runs(store: Store, references: Iterable[int | str]) -> list[Run]:
    """Return each run once. A name stands for the newest run of each of its versions and models."""
    chosen: dict[int, Run] = {}
    for reference in references:
        runs = matching_runs(store, reference)
        if not is_range(reference):
            runs = list({(run.version, run.model): run for run in runs}.values())
        chosen |= {run.id: run for run in runs}
    return list(chosen.values())
