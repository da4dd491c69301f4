"""Conventions for cells, shared by the readers and the writers so that output reads back."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, NamedTuple

import orjson


class Row(NamedTuple):
    """A table's row by column name, and where it stands in its file."""

    place: str
    cells: dict[str, Any]


IsHeader = Callable[[Sequence[str]], bool]

_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_CONTINUED = re.compile(r"(.+) \(continued \d+\)")
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def guard(text: str) -> str:
    """Keep a spreadsheet from running a CSV cell as a formula.

    >>> guard("=1+1"), unguard("'=1+1")
    ("'=1+1", '=1+1')
    """
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguard(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text, 1) else text


def continuation(name: str, part: int) -> str:
    """Name the column that holds the rest of a text too long for one spreadsheet cell."""
    return f"{name} (continued {part})"


def continued_column(name: str) -> str | None:
    match = _CONTINUED.fullmatch(name)
    return match[1] if match else None


def plain(value: Any) -> Any:
    """Return a typed cell as a JSON value."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, datetime) and value.time() == time() and not value.tzinfo:
        return value.date().isoformat()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, dict):
        return {str(key): plain(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [plain(inner) for inner in value]
    return value.decode("utf-8", "backslashreplace") if isinstance(value, bytes) else str(value)


def as_text(value: Any) -> str:
    """Return a cell as text in one form, however it was typed or saved. Empty if there is none."""
    if not isinstance(value, str):
        if isinstance(value, dict | list):
            return orjson.dumps(value).decode() if value else ""
        return "" if value is None else str(value)
    if "\r" in value:
        value = value.replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", value.replace("\xa0", " ").replace("\0", "").strip())


def as_number(value: Any) -> float | None:
    try:
        number = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None


def as_whole_number(value: Any) -> int | None:
    number = as_number(value)
    return int(number) if number is not None and number.is_integer() else None


def as_flag(value: Any) -> bool | None:
    return _FLAGS.get(str(value).strip().lower())


def as_nested(value: Any) -> Any:
    """Return a list or mapping, which flat formats hold as JSON text. None if it is neither."""
    if isinstance(value, str):
        try:
            value = orjson.loads(value)
        except orjson.JSONDecodeError:
            return None
    return value if isinstance(value, list | dict) else None
