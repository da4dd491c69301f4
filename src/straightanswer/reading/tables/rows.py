"""Any table as plain rows."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Literal

from straightanswer.core.errors import InputError
from straightanswer.core.taxonomy import label_key
from straightanswer.reading.sources import OnProblem, Source, stop
from straightanswer.reading.tables import delimited, grid, records, workbook
from straightanswer.reading.tables.cells import IsHeader, Row
from straightanswer.reading.tables.lines import text_lines

Format = Literal["delimited", "workbook", "json", "parquet"]

FORMATS: dict[str, Format] = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".tab": "delimited",
    ".xlsx": "workbook",
    ".xlsm": "workbook",
    ".xls": "workbook",
    ".ods": "workbook",
    ".json": "json",
    ".jsonl": "json",
    ".ndjson": "json",
    ".parquet": "parquet",
}
_TELL_NOTHING = ("", ".txt", ".dat")


def having(*names: str) -> IsHeader:
    """Recognise a header by any one of these column names."""
    keys = set(map(label_key, names))
    return lambda header: not keys.isdisjoint(map(label_key, header))


def read_rows(
    table: str | Path | Source, is_header: IsHeader | None = None, on_problem: OnProblem = stop
) -> Iterator[Row]:
    """Yield a table's rows. Empty cells are None, and every value is a JSON value.

    `is_header` finds the column names below any title. A malformed row goes to `on_problem`.
    """
    source, is_header = Source.of(table), is_header or having()
    match format_of(source, is_header):
        case "workbook":
            return workbook.read_workbook(source, is_header)
        case "parquet":
            return records.read_parquet(source)
        case "json" if records.holds_json_lines(source):
            return records.read_json_lines(source, on_problem)
        case "json":
            return records.json_rows(records.load_json(source), source.name, is_header)
        case _:
            return delimited.read_delimited(source, is_header, on_problem)


def format_of(source: Source, is_header: IsHeader) -> Format | None:
    """Tell a table's format by its suffix, else by its content. None if it is not a table."""
    if source.suffix in _TELL_NOTHING:
        return _format_by_content(source, is_header)
    if source.suffix == ".xls":
        # Many programs export plain text under this suffix, since Excel opens it all the same.
        return _format_by_content(source, is_header) or "workbook"
    return FORMATS.get(source.suffix)


def _format_by_content(source: Source, is_header: IsHeader) -> Format | None:
    with source.open() as stream:
        start = stream.read(4)
        stream.seek(0)
        if start == b"PAR1":
            return "parquet"
        with suppress(InputError, UnicodeError, zipfile.BadZipFile):
            if start == b"PK\x03\x04":
                parts = zipfile.ZipFile(stream).namelist()
                stream.seek(0)
                is_ods = b"opendocument.spreadsheet" in stream.read(100)
                return "workbook" if is_ods or "xl/workbook.xml" in parts else None
            head = list(islice(text_lines(stream, source.name), grid.HEAD_LINES))
            opening = "".join("".join(head)[:200].split())
            if opening.startswith(('{"', '[{"')):
                return "json"
            if delimited.find_layout(head, is_header):
                return "delimited"
    return None
