"""Rows written to a file, in memory that does not grow with their number."""

import csv
import tempfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

import orjson

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import EXCHANGE_FIELDS, Item
from straightanswer.core.files import replacing
from straightanswer.core.result import with_columns
from straightanswer.reading.tables.cells import guard
from straightanswer.report.spool import Spool, json_line

SUFFIXES = (".jsonl", ".json", ".csv", ".tsv", ".xlsx", ".parquet")

Rows = Iterable[Mapping[str, Any]]


def check_output(path: Path, suffixes: Collection[str] = SUFFIXES) -> None:
    """Refuse, before any work is done, a path that could not be written at the end of it."""
    if path.is_dir():
        raise InputError(f"{path}: this is a folder. Name a file to write.")
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: the name must end in one of {', '.join(suffixes)}.")
    try:
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from error


def write_rows(
    rows: Rows,
    path: Path,
    columns: Sequence[str] = (),
    choices: Mapping[str, Sequence[str]] | None = None,
) -> int:
    """Write rows in the format of the path's suffix, and return how many there were.

    Rows may differ in their columns. `columns` come first, and are written even with no rows.
    `choices` gives columns of a workbook a list to pick from.
    """
    check_output(path)
    suffix = path.suffix.lower()
    with replacing(path) as partial:
        if suffix in (".jsonl", ".json"):
            with partial.open("wb") as stream:
                return write_json_lines(rows, stream) if suffix == ".jsonl" else _json(rows, stream)
        with tempfile.TemporaryFile(dir=partial.parent) as scratch:
            spool = Spool(rows, columns, scratch)
            if suffix == ".xlsx":
                from straightanswer.report.workbook import write_workbook

                write_workbook(spool, partial, choices or {})
            elif suffix == ".parquet":
                from straightanswer.report.parquet import write_parquet

                write_parquet(spool, partial)
            else:
                _delimited(spool, partial, "\t" if suffix == ".tsv" else ",")
            return spool.count


def write_json_lines(rows: Rows, stream: IO[bytes]) -> int:
    count = 0
    for row in rows:
        stream.write(json_line(row))
        count += 1
    return count


def exchange_row(item: Item) -> dict[str, Any]:
    """Return the row that `read` writes, which reads back as the same item."""
    exchange = item.exchange
    row = {name: getattr(exchange, name) for name in EXCHANGE_FIELDS}
    if exchange.passages:
        row["passages"] = [asdict(passage) for passage in exchange.passages]
    return with_columns(row, item.columns)


def csv_cell(value: Any) -> Any:
    if isinstance(value, str):
        return guard(value)
    return orjson.dumps(value).decode() if isinstance(value, dict | list | bool) else value


def _json(rows: Rows, stream: IO[bytes]) -> int:
    count = 0
    stream.write(b"[\n")
    for row in rows:
        stream.write(b",\n" * bool(count) + json_line(row)[:-1])
        count += 1
    stream.write(b"\n]\n")
    return count


def _delimited(spool: Spool, path: Path, separator: str) -> None:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream, delimiter=separator)
        writer.writerow(map(guard, spool.columns))
        writer.writerows([csv_cell(row.get(name)) for name in spool.columns] for row in spool)
