"""Rows held on disk, for formats that must know every column before the first row."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import IO, Any

import orjson

from straightanswer.reading.tables.cells import plain


def json_line(row: Mapping[str, Any]) -> bytes:
    options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    try:
        return orjson.dumps(row, _as_json, options)
    except TypeError:
        # A lone surrogate, as in a file name in another encoding, or a number past 64 bits.
        line = json.dumps(row, default=_as_json, ensure_ascii=False)
        return line.encode("utf-8", "replace") + b"\n"


def _as_json(value: Any) -> Any:
    return dict(value) if isinstance(value, Mapping) else plain(value)


class Spool:
    """Takes in all the rows, then gives them back as JSON values as often as asked."""

    def __init__(
        self, rows: Iterable[Mapping[str, Any]], columns: Sequence[str], scratch: IO[bytes]
    ) -> None:
        self.count = 0
        self._scratch = scratch
        seen = dict.fromkeys(columns)
        for row in rows:
            if not row.keys() <= seen.keys():
                seen |= dict.fromkeys(row)
            scratch.write(json_line(row))
            self.count += 1
        self.columns = list(seen)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        self._scratch.seek(0)
        return map(orjson.loads, self._scratch)
