"""A text table's lines, one at a time."""

from collections.abc import Iterator
from typing import IO

from straightanswer.core.decoding import open_text
from straightanswer.core.errors import InputError

MAX_ROW_CHARACTERS = 10_000_000


def text_lines(stream: IO[bytes], name: str) -> Iterator[str]:
    text = open_text(stream, name)
    try:
        number = 0
        while line := text.readline(MAX_ROW_CHARACTERS + 1):
            number += 1
            if len(line) > MAX_ROW_CHARACTERS:
                raise InputError(
                    f"{name}, line {number}: longer than the limit of {MAX_ROW_CHARACTERS:,} "
                    "characters. Give each row a line of its own."
                )
            yield line
    finally:
        if not stream.closed:
            text.detach()


def is_fence(line: str) -> bool:
    """Tell the line that a chat or a README puts around a pasted table."""
    return line.startswith("```") and (line[3:].strip().isalpha() or not line[3:].strip())
