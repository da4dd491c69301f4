"""Times in a recording, and dates in a heading."""

import datetime
import re

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
_DATE = re.compile(
    r"(?<!\d)(?P<iso>(?:19|20)\d\d-\d\d-\d\d)"
    r"|\b(?P<first>\d\d?)/(?P<second>\d\d?)/(?P<slashed_year>\d{4})\b"
    rf"|(?:\b(?P<day>\d\d?)(?:st|nd|rd|th)? )?(?P<month>{_MONTH})\.?"
    r"(?: (?P<day_after>\d\d?)(?:st|nd|rd|th)?)?,? (?P<year>\d{4})\b",
    re.I,
)


def clock(seconds: float) -> str:
    """Write a time from the start of a recording.

    >>> clock(3725.4)
    '01:02:05'
    """
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{second:02}"


def seconds_in(time: str) -> int:
    """Read "1:02:05", "62:05" or "3725"."""
    return sum(int(part) * 60**place for place, part in enumerate(reversed(time.split(":"))))


def first_date(text: str) -> str | None:
    """Return the first full date in ISO form. One such as 03/04/2021 is ambiguous and skipped."""
    for found in _DATE.finditer(text):
        if found["iso"]:
            year, month, day = map(int, found["iso"].split("-"))
        elif found["month"]:
            year, month = int(found["year"]), _MONTHS.index(found["month"][:3].casefold()) + 1
            day = int(found["day_after"] or found["day"] or 0)
        else:
            year = int(found["slashed_year"])
            month, day = sorted((int(found["first"]), int(found["second"])))
            if month != day <= 12:
                continue
        try:
            return datetime.date(year, month, day).isoformat()
        except ValueError:
            continue
    return None
