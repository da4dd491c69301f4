"""Parquet output, with each column typed by all that it holds."""

import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import orjson
from arro3 import io as arrow_io
from arro3.core import DataType, Field, Schema

from straightanswer.report.spool import Spool, json_line

_ROW_GROUP = 4096
# A mapping with more keys than this is data rather than a record, and is kept as JSON text.
_MAX_KEYS = 256


def write_parquet(spool: Spool, path: Path) -> None:
    types = _column_types(spool)
    as_text = [name for name, kind in types.items() if kind == DataType.string()]
    with tempfile.TemporaryFile(dir=path.parent) as lines:
        for row in spool:
            for name in as_text:
                if not isinstance(value := row.get(name), str | None):
                    row[name] = orjson.dumps(value).decode()
            lines.write(json_line(row))
        lines.seek(0)
        schema = Schema([Field(name, kind, nullable=True) for name, kind in types.items()])
        batches = arrow_io.read_json(lines, schema, batch_size=512)
        arrow_io.write_parquet(batches, path, compression="zstd(3)", max_row_group_size=_ROW_GROUP)


def _column_types(spool: Spool) -> dict[str, DataType]:
    kinds: dict[str, set[type]] = {name: set() for name in spool.columns}
    keys: dict[str, dict[str, Any]] = defaultdict(dict)
    for row in spool:
        for name, value in row.items():
            kind = type(value)
            if kind is dict:
                numeric = all(type(inner) in (int, float) for inner in value.values())
                if numeric and len(keys[name]) <= _MAX_KEYS:
                    keys[name] |= value
                else:
                    kind = str
            elif kind is int and value >= 2**63:
                kind = str
            kinds[name].add(kind)
    return {name: _type(found - {type(None)}, list(keys[name])) for name, found in kinds.items()}


def _type(kinds: set[type], keys: list[str]) -> DataType:
    if kinds == {bool}:
        return DataType.bool()
    if kinds == {int}:
        return DataType.int64()
    if kinds in ({float}, {int, float}):
        return DataType.float64()
    if kinds == {dict} and keys:
        return DataType.struct([Field(key, DataType.float64(), nullable=True) for key in keys])
    return DataType.string()
