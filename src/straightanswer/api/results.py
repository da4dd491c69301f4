"""Results in memory, and results read back from a stored run or a file."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

from straightanswer.core.errors import InputError, require_extra
from straightanswer.core.result import ROW_FIELDS, Result
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.store.corrections import corrected_results
from straightanswer.store.database import Store, default_path
from straightanswer.store.runs import Run, find_run

if TYPE_CHECKING:
    import pandas as pd


class Results(list[Result]):
    """A list of results that becomes a data frame in one call, and a table in a notebook."""

    def __init__(self, results: Iterable[Result] = (), taxonomy: Taxonomy | None = None) -> None:
        super().__init__(results)
        self.taxonomy = taxonomy or Taxonomy.default()

    def to_frame(self) -> "pd.DataFrame":
        """Return one row per result, with the columns that `label` writes."""
        require_extra("frames", "pandas")
        import pandas as pd

        rows = [result.to_row() for result in self]
        frame = pd.DataFrame(rows, columns=None if rows else list(ROW_FIELDS))
        # One missing value would otherwise turn whole numbers into floats, and flags into objects.
        kinds = {"turn": "Int64", "thread": "Int64", "unsure": "boolean", "confidence": "float64"}
        return frame.astype(kinds)

    @overload
    def __getitem__(self, index: SupportsIndex) -> Result: ...
    @overload
    def __getitem__(self, index: slice) -> "Results": ...
    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        if isinstance(index, slice):
            return Results(super().__getitem__(index), self.taxonomy)
        return super().__getitem__(index)

    def _repr_html_(self) -> str:
        from straightanswer.report.notebook import notebook_html

        return notebook_html(self, self.taxonomy)


class ResultStream(Iterator[Result]):
    """Results that are read once, in order, as they are needed. `run` is None for a file."""

    def __init__(self, results: Iterator[Result], taxonomy: Taxonomy, run: Run | None) -> None:
        self._results = results
        self.taxonomy = taxonomy
        self.run = run

    def __next__(self) -> Result:
        return next(self._results)

    def all(self) -> Results:
        return Results(self, self.taxonomy)

    def to_frame(self) -> "pd.DataFrame":
        return self.all().to_frame()


def load_results(
    path_or_run: str | Path | int,
    store: str | Path | None = None,
    taxonomy: str | Path | Taxonomy | None = None,
) -> ResultStream:
    """Read a file that `label` wrote, or else a stored run by number, name or `last`.

    A run comes with its own taxonomy and today's corrections; a file, with those it was saved with.
    """
    given = str(path_or_run)
    is_path = isinstance(path_or_run, Path) or given == "-" or os.path.exists(given)  # noqa: PTH110
    if isinstance(path_or_run, int) or not is_path:
        try:
            return load_run(given, store)
        except InputError:
            if not Path(given).suffix:
                raise
    from straightanswer.api.result_rows import read_results

    labels = Taxonomy.named(taxonomy)
    return ResultStream(read_results(given, labels), labels, None)


def load_run(reference: str | int, store: str | Path | None = None) -> ResultStream:
    """Read a stored run, with people's corrections applied."""
    with open_existing(store) as opened:
        run = find_run(opened, reference)

    def read() -> Iterator[Result]:
        with Store.open(store) as opened:
            yield from corrected_results(opened, run)

    return ResultStream(read(), run.taxonomy, run)


def open_existing(store: str | Path | None) -> Store:
    """Open a store to read from it, so that a mistyped path does not make an empty one."""
    path = Path(store).expanduser() if store else default_path()
    if not path.exists():
        raise InputError(f"{path}: there is no store here. `straightanswer label` makes one.")
    return Store(path)
