"""Excel workbooks."""

import io
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from straightanswer.core.errors import InputError
from straightanswer.reading.sources import MB, Source
from straightanswer.reading.tables import grid
from straightanswer.reading.tables.cells import IsHeader, Row, plain

MAX_UNPACKED_BYTES = 1000 * MB


def read_workbook(source: Source, is_header: IsHeader) -> Iterator[Row]:
    """Read every visible sheet that has the wanted columns, or else the first with any rows."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    stream = io.BytesIO(source.read())
    try:
        _check_unpacked_size(stream, source.name)
        book = CalamineWorkbook.from_filelike(stream)
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        found, fallback = False, None
        for position, name in enumerate(names):
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            lines = _lines(sheet, f"{name}, " if position else "")
            head = list(islice(lines, grid.HEAD_LINES))
            at = grid.find_header([cells for _, cells in head], is_header)
            if at is not None:
                found = True
                yield from grid.named_rows(head[at][1], chain(head[at + 1 :], lines))
            elif head and not fallback:
                at = grid.likely_header([cells for _, cells in head])
                fallback = grid.named_rows(head[at][1], chain(head[at + 1 :], lines))
        if fallback and not found:
            yield from fallback
    except PasswordError as error:
        raise InputError(f"{source.name}: it has a password. Save a copy without one.") from error
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{source.name}: not a readable workbook ({error}). Save it again as .xlsx or .csv."
        ) from error


def _check_unpacked_size(stream: io.BytesIO, name: str) -> None:
    if zipfile.is_zipfile(stream):
        with zipfile.ZipFile(stream) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"{name}: unpacks to more than the limit of {MAX_UNPACKED_BYTES // MB:,} MB. "
                    "Save it as CSV, which may be any size."
                )
    stream.seek(0)


def _lines(sheet: Any, prefix: str) -> Iterator[grid.Line]:
    for number, cells in enumerate(sheet.iter_rows() if sheet.start else (), 1):
        if any(cell != "" for cell in cells):
            yield f"{prefix}row {number}", [_value(cell) for cell in cells]


def _value(cell: Any) -> Any:
    # A workbook keeps whole numbers as floats.
    whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53
    return int(cell) if whole else plain(cell)
