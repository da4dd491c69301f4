"""Bytes to text."""

import io
from typing import IO

from straightanswer.core.errors import InputError

# What English text is saved in. Offering more code pages makes short files guess wrong.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "cp1252"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)
_BLOCK = 1 << 20


def decode(data: bytes, name: str) -> str:
    """Return a file's text, with every kind of line end as a newline."""
    try:
        return open_text(io.BytesIO(data), name).read()
    except UnicodeError as error:
        raise undecodable(name) from error


def open_text(stream: IO[bytes], name: str) -> io.TextIOWrapper:
    """Read a seekable stream as text, a piece at a time."""
    import chardet

    # A large file may be plain ASCII until near its end, and only what differs tells the encoding.
    sample = stream.read(_BLOCK)
    while sample.isascii() and b"\0" not in sample and (block := stream.read(_BLOCK)):
        sample = block
    # Text copied from a terminal holds its codes, which would make a short file look binary.
    sample = sample.translate(bytes.maketrans(b"\x07\x08\x1b", b"   "))
    encoding = chardet.detect(sample, max_bytes=_BLOCK, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError(f"{name}: this is not a text file. Give a transcript or a table.")
    stream.seek(0)
    return io.TextIOWrapper(stream, encoding)


def undecodable(name: str) -> InputError:
    return InputError(f"{name}: the text is damaged or mixes encodings. Save it again as UTF-8.")
