"""Formats whose rows name their own columns: JSON, JSON Lines and Parquet."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import orjson

from straightanswer.core.decoding import decode
from straightanswer.core.errors import InputError
from straightanswer.reading.sources import OnProblem, Source
from straightanswer.reading.tables.cells import IsHeader, Row, plain
from straightanswer.reading.tables.lines import is_fence, text_lines

_PARQUET_BATCH = 256


def read_json_lines(source: Source, on_problem: OnProblem) -> Iterator[Row]:
    with source.open() as stream:
        for number, line in enumerate(text_lines(stream, source.name), 1):
            if line.isspace() or is_fence(line):
                continue
            try:
                cells = _parse(line)
                cause = "expected an object with a key for each column"
            except json.JSONDecodeError as error:
                cells, cause = None, f"not valid JSON at column {error.colno}: {error.msg}"
            if isinstance(cells, dict):
                yield Row(f"line {number}", cells)
            else:
                on_problem(InputError(f"{source.name}, line {number}: {cause}."))


def holds_json_lines(source: Source) -> bool:
    """Tell by the content: `.json` and `.jsonl` are each often used for the other."""
    with source.open() as stream, suppress(InputError):
        lines = (line for line in text_lines(stream, source.name) if not is_fence(line))
        filled = filter(None, map(str.strip, lines))
        first, second = next(filled, ""), next(filled, "")
        if first.startswith("{") and first.endswith("}"):
            return bool(second) or source.suffix in (".jsonl", ".ndjson")
        return second.startswith("{") and second.endswith("}") and not first.startswith("[")
    return False


def load_json(source: Source) -> Any:
    text = decode(source.read(), source.name)
    first, _, rest = text.partition("\n")
    try:
        return _parse("\n" + rest.rstrip().removesuffix("```") if is_fence(first) else text)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"{source.name}, {place}: not valid JSON: {error.msg}.") from error


def json_rows(value: Any, name: str, is_header: IsHeader) -> Iterator[Row]:
    """Read a list of objects, bare or under a key; an object of columns; or a single row."""
    if isinstance(value, dict):
        value = _rows_in(value, is_header)
    if not isinstance(value, list):
        raise InputError(f"{name}: expected a list of objects, one for each row.")
    for number, cells in enumerate(value, 1):
        if not isinstance(cells, dict):
            raise InputError(
                f"{name}, row {number}: expected an object with a key for each column."
            )
        yield Row(f"row {number}", cells)


def read_parquet(source: Source) -> Iterator[Row]:
    from arro3.io import read_parquet as read_batches

    number = 0
    with source.open() as stream:
        try:
            for batch in read_batches(stream, batch_size=_PARQUET_BATCH):
                columns = [map(plain, column.to_pylist()) for column in batch.columns]
                for values in zip(*columns, strict=True):
                    number += 1
                    yield Row(f"row {number}", dict(zip(batch.column_names, values, strict=True)))
        except (GeneratorExit, KeyboardInterrupt, SystemExit, InputError):
            raise
        except BaseException as error:  # A panic in the library is not an Exception.
            raise InputError(f"{source.name}: not a readable Parquet file ({error}).") from error


def _parse(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        # Python's own writer puts NaN for an empty cell, which strict JSON does not allow.
        with suppress(ValueError, RecursionError, TypeError):
            return orjson.loads(orjson.dumps(json.loads(text)))
        raise error


def _rows_in(value: dict[str, Any], is_header: IsHeader) -> list[Any]:
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        names = list(map(str, value["columns"]))
        lists = (cells for cells in value["data"] if isinstance(cells, list))
        if rows := [dict(zip(names, cells, strict=False)) for cells in lists]:
            return rows
    if is_header(list(value)):
        if not all(isinstance(column, list | dict) for column in value.values()):
            return [value]
        columns = {
            name: column if isinstance(column, dict) else dict(enumerate(column))
            for name, column in value.items()
        }
        keys = dict.fromkeys(chain.from_iterable(columns.values()))
        return [{name: column.get(key) for name, column in columns.items()} for key in keys]
    if all(isinstance(inner, dict) and is_header(list(inner)) for inner in value.values()):
        return [{"key": key} | inner for key, inner in value.items()]
    tables = [v for v in value.values() if v and isinstance(v, list) and isinstance(v[0], dict)]
    wanted = [table for table in tables if is_header(list(table[0]))]
    return list(chain.from_iterable(wanted or tables[:1])) or [value]
