"""Users' text, made safe to print."""

import re

# Control characters drive a terminal, and direction marks reorder what is shown around them.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: object) -> str:
    r"""Replace what a terminal would act on. Line breaks and tabs stay.

    >>> printable("\x1b[2Jno")
    '�[2Jno'
    """
    return _UNSAFE.sub("�", str(text).replace("\r\n", "\n"))


def one_line(text: object, width: int | None = None) -> str:
    """Return printable text on one line, cut to `width` characters with an ellipsis."""
    line = printable(" ".join(str(text).split()))
    return line if width is None or len(line) <= width else line[: width - 1].rstrip() + "…"


def literal(text: object) -> str:
    """Return printable text for use inside Rich markup."""
    from rich.markup import escape

    return escape(printable(text))


def counted(number: int, noun: str) -> str:
    """Return a count with its noun.

    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
