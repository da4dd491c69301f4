"""Listing, inspecting, comparing and deleting stored runs."""

from collections.abc import Iterator
from pathlib import Path

from straightanswer.api.results import open_existing
from straightanswer.core.errors import InputError
from straightanswer.runs import comparison
from straightanswer.runs.inspection import Inspection, Trace, inspection_of, trace_of
from straightanswer.runs.references import current_runs, is_range, matching_runs
from straightanswer.store import runs as stored
from straightanswer.store.database import default_path
from straightanswer.store.runs import Run, find_run

Reference = int | str
StorePath = str | Path | None


def list_runs(store: StorePath = None) -> list[Run]:
    """Return every stored run, oldest first."""
    if store is None and not default_path().exists():
        return []
    with open_existing(store) as opened:
        return stored.list_runs(opened)


def inspect_run(run: Reference = "last", store: StorePath = None) -> Inspection:
    """Return a run's scores, its routes and stages, and what it cost."""
    with open_existing(store) as opened:
        return inspection_of(opened, find_run(opened, run))


def trace(run: Reference, item: int | str, store: StorePath = None) -> Trace:
    """Return one item's steps, prompts and replies. `item` is its id, or its row from 1."""
    with open_existing(store) as opened:
        return trace_of(opened, find_run(opened, run), str(item))


def compare_runs(
    *runs: Reference, baseline: Reference | None = None, store: StorePath = None
) -> comparison.Standings:
    """Score runs, and test each against the baseline, which is the first unless named.

    A run goes by its number, `NAME:VERSION` or `last`; several by a range (`3-7`) or a name.
    """
    if not runs:
        raise InputError("Name the runs to compare. `straightanswer runs` lists them.")
    with open_existing(store) as opened:
        chosen = current_runs(opened, runs)
        base = chosen[0] if baseline is None else find_run(opened, baseline)
        return comparison.compare(opened, chosen if base in chosen else [base, *chosen], base)


def differences(
    first: Reference, second: Reference, store: StorePath = None
) -> Iterator[comparison.Difference]:
    """Yield the items to which two runs gave different labels."""
    with open_existing(store) as opened:
        yield from comparison.differences(opened, find_run(opened, first), find_run(opened, second))


def delete_runs(*runs: Reference, store: StorePath = None) -> list[Run]:
    """Remove runs, and wipe from the disk every text and call that no other run uses."""
    with open_existing(store) as opened:
        doomed: dict[int, Run] = {}
        for reference in runs:
            found = matching_runs(opened, reference)
            if len(found) > 1 and not is_range(reference):
                numbers = ", ".join(str(run.id) for run in found)
                raise InputError(
                    f"'{reference}' names runs {numbers}. Give their numbers, or a range like 3-7."
                )
            doomed |= {run.id: run for run in found}
        stored.delete_runs(opened, list(doomed))
    return list(doomed.values())
