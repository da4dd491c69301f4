"""From lines of cells, as in a CSV or a worksheet, to rows by column name."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from straightanswer.reading.tables.cells import IsHeader, Row, as_text, continued_column

# How far down the header is looked for, past titles and notes.
HEAD_LINES = 50

Line = tuple[str, Sequence[Any]]
"""A place in the file, and the cells there."""


def find_header(head: Sequence[Sequence[Any]], is_header: IsHeader) -> int | None:
    """Return the position of the first line that holds the wanted column names."""
    return next((at for at, cells in enumerate(head) if is_header(names_in(cells))), None)


def likely_header(head: Sequence[Sequence[Any]]) -> int:
    """Without known names to go by, take the first of the fullest lines."""
    # A data frame saves its index in a first column with no name.
    filled = [sum(map(bool, names_in(cells[1:]))) or bool(cells) / 2 for cells in head]
    return filled.index(max(filled)) if filled else 0


def names_in(cells: Sequence[Any]) -> list[str]:
    return [as_text(cell) for cell in cells]


def named_rows(header: Sequence[Any], lines: Iterable[Line]) -> Iterator[Row]:
    """Name each cell. Empty lines and repeats of the header are passed over."""
    given = names_in(header)
    names = _distinct(given)
    unnamed = [name for name, as_given in zip(names, given, strict=True) if not as_given]
    continued = {name: base for name in names if (base := continued_column(name)) in names}
    for place, cells in lines:
        values = [None if cell == "" else cell for cell in cells]
        if cells == header or not any(map(_is_filled, values)):
            continue
        values += [None] * (len(names) - len(values))
        row = dict(zip(names, values, strict=False))
        for name in unnamed:
            if row[name] is None:
                del row[name]
        for name, base in continued.items():
            if rest := row.pop(name):
                row[str(base)] = f"{row[str(base)] or ''}{rest}"
        yield Row(place, row)


def _is_filled(value: Any) -> bool:
    return value is not None and not (isinstance(value, str) and value.isspace())


def _distinct(given: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for position, name in enumerate(given, 1):
        name = name or f"column_{position}"
        while name in names:
            name = f"{name}_{position}"
        names[name] = None
    return list(names)
