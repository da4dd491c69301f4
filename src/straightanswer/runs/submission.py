"""The competition's submission: a zip with one file, which holds one label a line."""

import zipfile
from collections.abc import Callable
from pathlib import Path

from straightanswer.core.errors import InputError
from straightanswer.core.files import replacing
from straightanswer.reading.tables.cells import as_whole_number
from straightanswer.runs.selection import narrowing_of
from straightanswer.scoring.scores import Level
from straightanswer.store.database import Store
from straightanswer.store.labels import label_columns
from straightanswer.store.runs import Run

MEMBER = "prediction"


def submission_labels(
    store: Store, run: Run, level: Level, note: Callable[[str], None]
) -> list[str]:
    """Return the model's own labels in the data set's order.

    Lines carry no id, so one missing item would shift every later label onto the wrong item.
    """
    narrowing = narrowing_of(run.inputs)
    if run.status != "done":
        raise _refusal(run, f"it is {run.status}, so items are missing. Run it again to finish it")
    if run.failed:
        cause = f"{run.failed:,} of its {run.items:,} items failed. Run it again to retry them"
        raise _refusal(run, cause)
    if run.note:
        raise _refusal(run, f"items are missing: {run.note.rstrip('.')}")
    if narrowing.get("limit") == str(run.items):
        raise _refusal(run, f"its limit of {run.items:,} may have left items out. Run it without")
    if run.settings.get("split-with"):
        raise _refusal(run, "it split the data set's rows anew. Run it without split-with")

    columns = label_columns(store, run.id, lambda cells: as_whole_number(cells.get("index")))
    labels = [getattr(given, level) for given in columns.labels]
    if not labels or None in labels or (level == "clarity" and _lacks_clarity(run)):
        raise _refusal(run, f"it gives no {level} labels")
    indexes = [index for index in columns.carried if index is not None]
    if len(indexes) < len(labels):
        return labels
    start = 1 if min(indexes) == 1 and not narrowing else 0
    missing = sorted(set(range(start, start + len(labels))) - set(indexes))
    if not missing:
        return [label for _, label in sorted(zip(indexes, labels, strict=True))]
    if narrowing.keys() - {"limit"}:
        raise _refusal(run, f"items are missing, the first at index {missing[0]}")
    note(f"The input has no index {missing[0]}, so it may not be the whole data set.")
    return labels


def write_submission(labels: list[str], path: Path) -> None:
    with replacing(path) as partial, zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MEMBER, "".join(f"{label}\n" for label in labels))


def _lacks_clarity(run: Run) -> bool:
    """Without a mapping, the `clarity` column only repeats the fine labels."""
    return not (run.taxonomy.has_levels or run.taxonomy.clarity_only)


def _refusal(run: Run, cause: str) -> InputError:
    return InputError(f"Run {run.id} cannot be submitted: {cause}.")
