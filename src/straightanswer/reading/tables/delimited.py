"""CSV and TSV, with whichever separator they were saved with."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, Literal

from straightanswer.core.errors import InputError
from straightanswer.reading.sources import OnProblem, Source
from straightanswer.reading.tables import grid
from straightanswer.reading.tables.cells import IsHeader, Row, unguard
from straightanswer.reading.tables.lines import MAX_ROW_CHARACTERS, is_fence, text_lines

SEPARATORS = ",\t;|"


def read_delimited(source: Source, is_header: IsHeader, on_problem: OnProblem) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    with source.open() as stream:
        lines = text_lines(stream, source.name)
        head = list(islice(lines, grid.HEAD_LINES))
        separator, at = find_layout(head, is_header) or _likely_layout(head)
        header = _split(head[at], separator) if head else []
        # Tab-separated files are often written with no quoting, so a quotation mark is just text.
        quoted = separator != "\t" or _quotes_pair_up(head[at:])
        reader = csv.reader(
            chain(head[at + 1 :], lines),
            delimiter=separator,
            skipinitialspace=True,
            strict=True,
            quoting=_quoting(quoted),
        )
        body = _body(reader, at + 1, len(header), source.name, on_problem)
        yield from grid.named_rows([unguard(name) for name in header], body)


def find_layout(head: list[str], is_header: IsHeader) -> tuple[str, int] | None:
    """Return the separator and the position of the line that has the wanted column names."""
    for at, line in enumerate(head):
        for separator in SEPARATORS:
            if is_header(grid.names_in(_split(line, separator))):
                return separator, at
    return None


def _likely_layout(head: list[str]) -> tuple[str, int]:
    """Take the first line that splits into as many cells as most lines do."""
    best = (0, 0, ",", 0)
    for separator in SEPARATORS:
        split = [_split(line, separator) for line in head]
        widths = [len(cells) for cells in split]
        for width in set(widths) - {0, 1}:
            at = grid.likely_header([cells if len(cells) == width else [] for cells in split])
            best = max(best, (widths.count(width), width, separator, at))
    return best[2:]


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _quoting(quoted: bool) -> Literal[0, 3]:
    return csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE


def _quotes_pair_up(head: Iterable[str]) -> bool:
    try:
        list(csv.reader(head, delimiter="\t", skipinitialspace=True, strict=True))
    except csv.Error as error:
        # The head may end inside a quoted cell.
        return "end of data" in str(error)
    return True


def _body(
    reader: Any, lines_above: int, width: int, name: str, on_problem: OnProblem
) -> Iterator[grid.Line]:
    with suppress(StopIteration):
        while True:
            place = f"line {lines_above + reader.line_num + 1}"
            try:
                cells = next(reader)
            except csv.Error as error:
                # Nothing after this can be trusted to start where a row starts.
                raise InputError(
                    f"{name}, {place}: a quotation mark is unclosed or out of place ({error}), so "
                    "the rows from here on were not read. Put the cell in quotation marks and "
                    "double those inside it."
                ) from error
            if any(cell.strip() for cell in cells[width:]):
                on_problem(
                    InputError(
                        f"{name}, {place}: {len(cells)} cells under {width} column names. "
                        "Put text that holds the separator in quotation marks."
                    )
                )
            elif len(cells) != 1 or not is_fence(cells[0]):
                yield place, [unguard(cell) for cell in cells]
