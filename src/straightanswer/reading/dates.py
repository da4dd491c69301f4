"""Dates as people write them."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache
from typing import Literal

from dateutil import parser

DateOrder = Literal["day-first", "month-first"]

_DAY_OR_MONTH_FIRST = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-]\d{2}(\d{2})?\b")
_SPREADSHEET_DAY = re.compile(r"[1-6]\d{4}(\.\d+)?")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


class AmbiguousDate(ValueError):
    """Day and month could be either way round."""


def order_shown(texts: Iterable[str]) -> DateOrder | None:
    """Return the order that one table's dates show, as 30/06/2020 does, if they show just one."""
    pairs = [(int(m[1]), int(m[2])) for m in map(_DAY_OR_MONTH_FIRST.match, texts) if m]
    day_first, month_first = (any(pair[place] > 12 for pair in pairs) for place in (0, 1))
    if day_first == month_first:
        return None
    return "day-first" if day_first else "month-first"


@lru_cache(maxsize=16_384)
def period(text: str, order: DateOrder | None = None) -> tuple[date, date]:
    """Return the first and last day that a text may mean, or raise ValueError.

    >>> [str(day) for day in period("February 2024")]
    ['2024-02-01', '2024-02-29']
    """
    if _SPREADSHEET_DAY.fullmatch(text):
        day = _SPREADSHEET_EPOCH + timedelta(int(float(text)))
        return day, day
    numeric = _DAY_OR_MONTH_FIRST.match(text)
    if numeric and not order:
        one, other = int(numeric[1]), int(numeric[2])
        if one != other and max(one, other) <= 12:
            raise AmbiguousDate(text)
    day_first = bool(numeric) and order == "day-first"
    try:
        first, last = (
            parser.parse(text, default=default, dayfirst=day_first, ignoretz=True).date()
            for default in (datetime(1904, 1, 1), datetime(1908, 12, 31))
        )
    except OverflowError as error:
        raise ValueError(text) from error
    if first.year != last.year:
        raise ValueError(f"no year in {text}")
    return first, last
