"""From what the user names (files, folders, standard input, the benchmark) to items."""

import atexit
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import IO

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Item
from straightanswer.reading import hub, transcript
from straightanswer.reading.options import ReadOptions
from straightanswer.reading.sources import OnNote, OnProblem, Source, ignore, stop, suffix_of
from straightanswer.reading.tables import columns, records
from straightanswer.reading.tables.cells import Row
from straightanswer.reading.tables.exchanges import items_from_rows
from straightanswer.reading.tables.grid import HEAD_LINES
from straightanswer.reading.tables.rows import FORMATS, format_of, read_rows
from straightanswer.reading.tables.turns import transcripts_from_rows
from straightanswer.reading.transcript import Transcript

__all__ = [
    "Input",
    "Inputs",
    "ReadOptions",
    "Source",
    "expand",
    "read_items",
    "read_parts",
    "read_source",
]

Input = str | Path | Source
Inputs = Input | Iterable[Input]
_MAX_SKIPPED_NAMED = 5


def read_items(
    inputs: Inputs,
    options: ReadOptions | None = None,
    on_problem: OnProblem | None = None,
    on_note: OnNote | None = None,
) -> Iterator[Item]:
    """Yield every input's items in order, one file at a time.

    A bad file or row is raised, or passed to `on_problem` while the rest is read.
    """
    for source in expand(inputs, on_problem, on_note):
        yield from read_source(source, options, on_problem, on_note)


def read_source(
    source: Source,
    options: ReadOptions | None = None,
    on_problem: OnProblem | None = None,
    on_note: OnNote | None = None,
) -> Iterator[Item]:
    """Yield one source's items."""
    for part in read_parts(source, options, on_problem, on_note):
        if isinstance(part, Item):
            yield part
        else:
            for note in part.notes:
                (on_note or ignore)(note if source.name in note else f"{source.name}: {note}")
            yield from map(Item, part.exchanges)


def read_parts(
    source: Source,
    options: ReadOptions | None = None,
    on_problem: OnProblem | None = None,
    on_note: OnNote | None = None,
) -> Iterator[Item | Transcript]:
    """Yield a table of exchanges as items, and anything else as transcripts with their speakers."""
    try:
        yield from _parts(source, options or ReadOptions(), on_problem or stop, on_note or ignore)
    except InputError as problem:
        (on_problem or stop)(problem)


def expand(
    inputs: Inputs, on_problem: OnProblem | None = None, on_note: OnNote | None = None
) -> Iterator[Source]:
    """Yield a source for each file that the inputs stand for, without reading it."""
    for given in [inputs] if isinstance(inputs, Input) else inputs:
        try:
            yield from _sources(given, on_problem or stop, on_note or ignore)
        except InputError as problem:
            (on_problem or stop)(problem)


def _parts(
    source: Source, options: ReadOptions, on_problem: OnProblem, on_note: OnNote
) -> Iterator[Item | Transcript]:
    def is_header(names: Sequence[str]) -> bool:
        found = columns.exchange_columns(names, options) or columns.turn_columns(names, options)
        return found is not None

    roles = options.respondents, options.askers
    table_format = format_of(source, is_header)
    if table_format is None:
        # The reader goes by the suffix, and the bytes are unpacked already.
        name = source.name[:-3] if source.name.lower().endswith(".gz") else source.name
        yield transcript.read_transcript(source.read(), name, *roles, debates=options.debates)
        return
    if table_format == "json" and not records.holds_json_lines(source):
        value = records.load_json(source)
        if turns := transcript.turns_from_speech_json(value):
            yield transcript.transcript_from_turns(turns, source.name, *roles)
            return
        rows = records.json_rows(value, source.name, is_header)
    else:
        rows = read_rows(source, is_header, on_problem)

    head, rows = _peek(rows)
    names = list(dict.fromkeys(name for row in head for name in row.cells))
    if not head:
        raise InputError(f"{source.name}: the table has no rows under its column names.")
    columns.check_named_columns(names, options, source.name)
    if columns.exchange_columns(names, options):
        yield from items_from_rows(rows, names, source.name, options, on_note)
    elif found := columns.turn_columns(names, options):
        yield from transcripts_from_rows(rows, found, source.name, options, on_note)
    else:
        raise columns.unknown_columns(names, source.name)


def _peek(rows: Iterator[Row]) -> tuple[list[Row], Iterator[Row]]:
    """Look at the first rows. Those before a fault in the file are not lost to it."""
    head: list[Row] = []
    try:
        head.extend(islice(rows, HEAD_LINES))
    except InputError as fault:
        if not head:
            raise
        return head, _then_raise(head, fault)
    return head, chain(head, rows)


def _then_raise(rows: list[Row], fault: InputError) -> Iterator[Row]:
    yield from rows
    raise fault


def _sources(given: Input, on_problem: OnProblem, on_note: OnNote) -> Iterator[Source]:
    if isinstance(given, Source):
        yield given
        return
    name, path = str(given), Path(given).expanduser()
    if name == "-":
        yield Source("stdin", _spooled(sys.stdin.buffer))
    elif name.startswith(hub.PREFIX):
        yield from hub.benchmark_sources(name)
    elif os.path.isdir(path):  # noqa: PTH112 - Path raises on a name that is too long.
        yield from _folder(path, on_problem, on_note)
    elif not os.path.exists(path):  # noqa: PTH110
        advice = " Save the page and name the saved file." if "://" in name else ""
        raise InputError(f"{name[:200]}: there is no such file or folder.{advice}")
    elif path.is_fifo():
        with path.open("rb") as pipe:
            yield Source(name, _spooled(pipe))
    else:
        yield Source(name, path)


@cache
def _spooled(pipe: IO[bytes]) -> Path:
    """Copy a pipe to a private file that lasts until exit, so that it can be read twice."""
    with tempfile.NamedTemporaryFile(prefix="straightanswer-", delete=False) as copy:
        atexit.register(Path(copy.name).unlink, missing_ok=True)
        shutil.copyfileobj(pipe, copy)
    return Path(copy.name)


def _folder(root: Path, on_problem: OnProblem, on_note: OnNote) -> Iterator[Source]:
    def unreadable(error: OSError) -> None:
        on_problem(InputError(f"{error.filename}: cannot be read: {error.strerror}."))

    known, found = {*FORMATS, *transcript.SUFFIXES}, False
    for folder, inner, names in os.walk(root, onerror=unreadable):
        inner[:] = sorted(name for name in inner if not name.startswith((".", "__MACOSX")))
        # "~$" marks the lock file of a document that is open in Office.
        visible = sorted(name for name in names if not name.startswith((".", "~$")))
        if skipped := [name for name in visible if suffix_of(name) not in known]:
            more = len(skipped) - _MAX_SKIPPED_NAMED
            listed = ", ".join(skipped[:_MAX_SKIPPED_NAMED]) + f" and {more} more" * (more > 0)
            on_note(f"{folder}: skipped, as not a known kind of transcript or table: {listed}.")
        paths = [Path(folder, name) for name in visible if suffix_of(name) in known]
        kept, notes = transcript.drop_superseded([path for path in paths if not path.is_fifo()])
        for note in notes:
            on_note(note)
        found = found or bool(kept)
        yield from map(Source.of, kept)
    if not found:
        raise InputError(f"{root}: this folder holds no transcript or table.")
