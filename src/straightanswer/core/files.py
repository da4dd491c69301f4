"""Reading text as people save it, and writing files without losing what was there."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from straightanswer.core.decoding import decode
from straightanswer.core.errors import InputError


def read_text(path: Path) -> str:
    """Read a small text file, whatever its encoding."""
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of `path` only if the block finishes."""
    target = path.resolve()
    partial = target.with_name(f".{target.stem}.{os.getpid()}.partial{target.suffix}")
    if target.is_dir():
        raise InputError(f"{path}: this is a folder. Name a file to write.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.touch(target.stat().st_mode if target.exists() else 0o666)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from error
    try:
        yield partial
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
