"""A table whose rows are speakers' turns."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, islice

from straightanswer.core.errors import InputError
from straightanswer.reading.options import ReadOptions
from straightanswer.reading.sources import OnNote
from straightanswer.reading.tables.cells import Row, as_text
from straightanswer.reading.tables.columns import Columns
from straightanswer.reading.tables.grid import HEAD_LINES
from straightanswer.reading.transcript import Transcript, Turn, transcript_from_turns


def transcripts_from_rows(
    rows: Iterable[Row], columns: Columns, source: str, options: ReadOptions, on_note: OnNote
) -> Iterator[Transcript]:
    """Yield a transcript per interview, so that no question gets another interview's answer."""

    def cell(row: Row, field: str) -> str | None:
        return as_text(row.cells.get(columns[field])) or None if field in columns else None

    def turn(row: Row) -> Turn:
        return Turn(
            cell(row, "speaker"),
            cell(row, "text") or "",
            row.place,
            speaker_id=cell(row, "speaker_id"),
            date=cell(row, "date"),
            section=cell(row, "section"),
        )

    rows = iter(rows)
    head = list(islice(rows, HEAD_LINES))
    if len({cell(row, "interview") for row in head}) > max(len(head) / 2, 1):
        # A value for each row, such as a link to each speech, does not name an interview.
        columns = {field: name for field, name in columns.items() if field != "interview"}

    turns_before = 0
    for interview, its_rows in groupby(chain(head, rows), lambda row: cell(row, "interview")):
        turns = list(map(turn, its_rows))
        try:
            transcript = transcript_from_turns(turns, source, options.respondents, options.askers)
        except InputError as error:
            if interview is None:
                raise
            on_note(f"{error} (In interview '{interview}', from {turns[0].location}.)")
            continue
        if interview or turns_before:
            transcript = _as_part(transcript, interview or source, turns_before)
        turns_before = max(max(e.turn or 0, e.thread or 0) for e in transcript.exchanges)
        yield transcript
    if not turns_before:
        raise InputError(f"{source}: no questions were found. Try naming --respondent.")


def _as_part(transcript: Transcript, interview: str, turns_before: int) -> Transcript:
    """Number turns and threads through the whole file."""
    exchanges = tuple(
        replace(
            exchange,
            interview=interview,
            turn=exchange.turn and exchange.turn + turns_before,
            thread=exchange.thread and exchange.thread + turns_before,
        )
        for exchange in transcript.exchanges
    )
    return replace(transcript, exchanges=exchanges)
