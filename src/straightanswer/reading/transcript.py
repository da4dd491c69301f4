"""Read a transcript's bytes into exchanges: format, turns, speakers, roles, pairs."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange
from straightanswer.reading.dialogue.addressees import Panel
from straightanswer.reading.dialogue.exchanges import ExchangeBuilder
from straightanswer.reading.dialogue.overrides import chosen_roles, listed
from straightanswer.reading.dialogue.pairing import pair_speeches
from straightanswer.reading.dialogue.questions import split_question
from straightanswer.reading.dialogue.records import (
    PAGE_FURNITURE,
    Document,
    LeftOut,
    Role,
    Speaker,
    Transcript,
    Turn,
)
from straightanswer.reading.dialogue.roles import find_roles
from straightanswer.reading.dialogue.speeches import Speech, join_turns
from straightanswer.reading.dialogue.times import first_date
from straightanswer.reading.dialogue.turns import find_turns
from straightanswer.reading.formats.choice import SUFFIXES, read_document
from straightanswer.reading.formats.folders import drop_superseded
from straightanswer.reading.formats.speech_json import turns_from_speech_json
from straightanswer.reading.formats.text import plain

__all__ = [
    "SUFFIXES",
    "LeftOut",
    "NoQuestions",
    "Speaker",
    "Transcript",
    "Turn",
    "drop_superseded",
    "read_transcript",
    "split_question",
    "transcript_from_turns",
    "turns_from_speech_json",
]

_ROLE_ORDER: tuple[Role, ...] = ("respondent", "asker", "chair", "other")
_NO_SPEAKERS = (
    "no speakers are named, so questions cannot be told from answers. Export it again with "
    "speaker names (diarisation), or start each turn with one, as in 'Ada Okafor: ...'."
)


class NoQuestions(InputError):
    """No question with an answer was found. `speakers` lets the user choose other roles."""

    def __init__(self, message: str, speakers: tuple[Speaker, ...] = ()) -> None:
        super().__init__(message)
        self.speakers = speakers


def read_transcript(
    data: bytes,
    name: str,
    respondents: Sequence[str] = (),
    askers: Sequence[str] = (),
    debates: bool = False,
) -> Transcript:
    """Read one file. `name` gives the format, by its suffix, and each exchange's `source`."""
    try:
        document = read_document(data, name, debates)
        if document.lines:
            find_turns(document)
        return _transcript(document, name, respondents, askers)
    except InputError as error:
        raise _named(error, name) from error.__cause__


def transcript_from_turns(
    turns: Iterable[Turn], name: str, respondents: Sequence[str] = (), askers: Sequence[str] = ()
) -> Transcript:
    """Find the exchanges among turns that already have their speakers."""
    tidy = [
        replace(turn, speaker=plain(turn.speaker or "").rstrip(":") or None, text=plain(turn.text))
        for turn in turns
    ]
    try:
        return _transcript(Document(turns=tidy), name, respondents, askers)
    except InputError as error:
        raise _named(error, name) from None


def _named(error: InputError, name: str) -> InputError:
    message = str(error) if str(error).startswith(f"{name}:") else f"{name}: {error}"
    if isinstance(error, NoQuestions):
        return NoQuestions(message, error.speakers)
    return InputError(message)


def _transcript(
    document: Document, name: str, respondents: Sequence[str], askers: Sequence[str]
) -> Transcript:
    left_out, notes = document.left_out, document.notes
    speeches, labels = join_turns(document.turns, left_out)
    if not speeches:
        raise InputError(_NO_SPEAKERS)
    chosen = chosen_roles(respondents, askers, labels, notes)
    headers = " ".join([entry.text for entry in left_out if entry.reason == PAGE_FURNITURE][:6])
    builder = ExchangeBuilder(name, document.date or first_date(headers), left_out)
    exchanges: list[Exchange] = []
    roles: dict[str, Role] = {}
    in_doubt: list[str] = []
    for _, group in groupby(speeches, lambda speech: speech.first.session):
        session = list(group)
        cast = find_roles(session, labels, chosen)
        in_doubt += cast.in_doubt
        for speaker, role in cast.roles.items():
            roles[speaker] = min(role, roles.get(speaker, role), key=_ROLE_ORDER.index)
        panel = Panel(speaker for speaker, role in cast.roles.items() if role == "respondent")
        ids = {speech.speaker: speech.first.speaker_id for speech in session}
        for pair in pair_speeches(session, cast, panel, left_out):
            exchanges += builder.build(pair, panel, ids)
    speakers = _speakers(speeches, roles, labels)
    if not exchanges:
        raise NoQuestions(
            f"no question with an answer was found. The speakers are {listed(labels)}. If one of "
            "them is being questioned, name them with --respondent and the other with --asker.",
            speakers,
        )
    if in_doubt:
        answering = listed(speaker for speaker, role in roles.items() if role == "respondent")
        notes.append(
            f"Unsure of the roles: {listed(in_doubt)} both asked and answered. Taken as "
            f"answering: {answering}. If that is wrong, use --respondent and --asker."
        )
    return Transcript(name, tuple(exchanges), speakers, _in_source_order(left_out), tuple(notes))


def _speakers(
    speeches: list[Speech], roles: dict[str, Role], labels: dict[str, list[str]]
) -> tuple[Speaker, ...]:
    turns = Counter(speech.speaker for speech in speeches)
    speakers = [
        Speaker(
            speaker,
            role,
            turns[speaker],
            tuple(
                label for label in dict.fromkeys(labels[speaker]) if not label.startswith(speaker)
            ),
        )
        for speaker, role in roles.items()
    ]
    speakers.sort(key=lambda speaker: (_ROLE_ORDER.index(speaker.role), -speaker.turns))
    return tuple(speakers)


def _in_source_order(left_out: list[LeftOut]) -> tuple[LeftOut, ...]:
    def place(entry: LeftOut) -> list[int]:
        return [int(number) for number in re.findall(r"\d{1,9}", entry.location or "")]

    return tuple(sorted(left_out, key=place))
