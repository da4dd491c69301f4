"""The records that pass between the stages of reading a transcript."""

from dataclasses import dataclass, field
from typing import Literal

from straightanswer.core.exchange import Exchange

Role = Literal["respondent", "asker", "chair", "other"]
PAGE_FURNITURE = "page header or footer"


@dataclass(slots=True)
class Line:
    """A line of a file whose speakers are not yet known, with its spaces made plain."""

    text: str
    location: str
    opens_paragraph: bool = True
    heading: bool = False
    # The words in bold type that it starts with.
    bold: str = ""
    after_the_end: bool = False


@dataclass(slots=True)
class Turn:
    """Words of one speaker. Neighbours with the same speaker, or with none, are joined later."""

    speaker: str | None
    text: str
    location: str | None = None
    speaker_id: str | None = None
    date: str | None = None
    section: str | None = None
    # What the source itself says of the speaker's part.
    role: Role | None = None
    # A parliament's day has several sessions, each with its own respondents.
    session: int | None = None
    question_time: bool = False
    # A heading announced this as a prepared statement.
    prepared: bool = False
    opens_paragraph: bool = False
    # The label was written out here, so a second "Q" may be a second person.
    labelled: bool = False


@dataclass(frozen=True, slots=True)
class LeftOut:
    """Text that is in no exchange, and why."""

    location: str | None
    speaker: str | None
    text: str
    reason: str


@dataclass(slots=True)
class Document:
    """What a format's reader gives: turns where the format marks its speakers, else lines."""

    lines: list[Line] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    date: str | None = None


@dataclass(frozen=True, slots=True)
class Speaker:
    """Someone who speaks in a transcript. `aliases` are their other labels in the source."""

    name: str
    role: Role
    turns: int
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Transcript:
    """What was found in one file. `notes` are messages for the user."""

    source: str
    exchanges: tuple[Exchange, ...]
    speakers: tuple[Speaker, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    notes: tuple[str, ...] = ()
