"""The records that pass between the stages of reading a transcript."""

from dataclasses import dataclass
from typing import Literal

from straightanswer.core.exchange import Exchange

Role = Literal["respondent", "asker", "chair", "other"]


@dataclass(slots=True)
class Turn:
    """Words of one speaker. Neighbouring turns of the same speaker are joined later."""

    speaker: str | None
    text: str
    location: str | None = None
    speaker_id: str | None = None
    date: str | None = None
    section: str | None = None


@dataclass(frozen=True, slots=True)
class Speaker:
    """Someone who speaks in a transcript."""

    name: str
    role: Role
    turns: int


@dataclass(frozen=True, slots=True)
class LeftOut:
    """Text that is in no exchange, and why."""

    location: str | None
    speaker: str | None
    text: str
    reason: str


@dataclass(frozen=True, slots=True)
class Transcript:
    """What was found in one file. `notes` are messages for the user."""

    source: str
    exchanges: tuple[Exchange, ...]
    speakers: tuple[Speaker, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    notes: tuple[str, ...] = ()
