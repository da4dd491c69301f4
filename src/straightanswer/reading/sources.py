"""One input's bytes, wherever they are kept, within the limits on size."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath
from typing import IO, cast

from straightanswer.core.decoding import undecodable
from straightanswer.core.errors import InputError

MB = 1_000_000
# For the formats that are read whole. CSV, JSONL and Parquet stream, and may be any size.
MAX_WHOLE_BYTES = 200 * MB
# Past MAX_WHOLE_BYTES, a .gz may unpack to this many times its size. Transcripts reach about 10.
MAX_UNPACK_RATIO = 200

OnProblem = Callable[[InputError], None]
OnNote = Callable[[str], None]


def stop(problem: InputError) -> None:
    """The default way to handle a problem."""
    raise problem


def ignore(note: str) -> None:
    """The default way to handle a note."""


@dataclass(frozen=True, slots=True)
class Source:
    """A file on disk or bytes in memory. `name` gives the format, by its suffix."""

    name: str
    path: Path | None = None
    data: bytes = field(default=b"", repr=False)

    @classmethod
    def of(cls, given: "str | Path | Source") -> "Source":
        return given if isinstance(given, Source) else cls(str(given), Path(given).expanduser())

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    def size(self) -> int:
        """Return the size as stored, before any unpacking."""
        with self._stored() as stream:
            return stream.seek(0, io.SEEK_END)

    def loaded(self) -> "Source":
        """Return a copy that holds its bytes, for a process that cannot see this disk."""
        with self._stored() as stream:
            return replace(self, path=None, data=stream.read())

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Yield the unpacked bytes as a seekable stream."""
        with self._stored() as stream:
            packed = stream.read(2) == b"\x1f\x8b"
            size = stream.seek(0, io.SEEK_END)
            stream.seek(0)
            if not size:
                raise InputError(f"{self.name}: the file is empty.")
            try:
                limit = max(MAX_WHOLE_BYTES, size * MAX_UNPACK_RATIO)
                yield cast(IO[bytes], _Unpacked(stream, self.name, limit)) if packed else stream
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                raise InputError(f"{self.name}: the .gz is damaged or cut short.") from error
            except UnicodeError as error:
                raise undecodable(self.name) from error

    def read(self) -> bytes:
        """Return all the unpacked bytes."""
        blocks, total = [], self.size()
        with self.open() as stream:
            while total <= MAX_WHOLE_BYTES and (block := stream.read(MB)):
                blocks.append(block)
                total = stream.tell()
        if total > MAX_WHOLE_BYTES:
            raise InputError(
                f"{self.name}: larger than the limit of {MAX_WHOLE_BYTES // MB} MB. Split it, "
                "or save a table as CSV, JSONL or Parquet, which may be any size."
            )
        return b"".join(blocks)

    @contextmanager
    def _stored(self) -> Iterator[IO[bytes]]:
        try:
            stream = self.path.open("rb") if self.path else io.BytesIO(self.data)
        except OSError as error:
            raise InputError(f"{self.name}: cannot be read: {error.strerror}.") from error
        with stream:
            yield stream


def suffix_of(name: str) -> str:
    """Return the suffix that tells a file's format.

    >>> suffix_of("Calls.CSV.gz")
    '.csv'
    """
    return PurePath(name.lower().removesuffix(".gz")).suffix


class _Unpacked(gzip.GzipFile):
    def __init__(self, stream: IO[bytes], source: str, limit: int) -> None:
        super().__init__(fileobj=stream, mode="rb")
        self._source, self._limit = source, limit

    def read(self, size: int | None = -1) -> bytes:
        return self._within_limit(super().read(size))

    def read1(self, size: int = -1) -> bytes:
        return self._within_limit(super().read1(size))

    def _within_limit(self, data: bytes) -> bytes:
        if self.tell() > self._limit:
            raise InputError(
                f"{self._source}: unpacks to more than the limit of {self._limit // MB} MB. "
                "If it is real, unpack it first."
            )
        return data
