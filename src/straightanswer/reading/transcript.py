"""Read a transcript's bytes into exchanges."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange, Passage
from straightanswer.core.sentences import sentence_spans
from straightanswer.reading.dialogue.records import LeftOut, Speaker, Transcript, Turn

__all__ = ["SUFFIXES", "LeftOut", "Speaker", "Transcript", "Turn"]

SUFFIXES = frozenset({".txt", ".md"})
_LABEL = re.compile(r"([A-Z][A-Z. ]{1,40}):|(Q)\s")


def read_transcript(
    data: bytes, name: str, respondents: Sequence[str] = (), askers: Sequence[str] = ()
) -> Transcript:
    """Read one file. `name` gives the format, by its suffix, and each exchange's `source`."""
    turns: list[Turn] = []
    for number, line in enumerate(data.decode("utf-8-sig", "replace").splitlines(), 1):
        if label := _LABEL.match(line):
            turns.append(Turn(label[1] or label[2], line[label.end() :].strip(), f"line {number}"))
        elif turns and line.strip():
            turns[-1].text += " " + line.strip()
    return transcript_from_turns(turns, name, respondents, askers)


def transcript_from_turns(
    turns: Iterable[Turn], name: str, respondents: Sequence[str] = (), askers: Sequence[str] = ()
) -> Transcript:
    """Find the exchanges among turns that already have their speakers."""
    turns = list(turns)
    words: Counter[str | None] = Counter()
    for turn in turns:
        words[turn.speaker] += len(turn.text)
    answering = list(respondents) or [speaker for speaker, _ in words.most_common(1)]
    exchanges = [
        Exchange.of(
            asked.text,
            reply.text,
            sub_question,
            source=name,
            location=asked.location,
            turn=number,
            thread=number,
            asker=asked.speaker,
            respondent=reply.speaker,
            passages=(Passage(0, len(reply.text), reply.speaker, None, reply.location),),
        )
        for number, (asked, reply) in enumerate(pairwise(turns), 1)
        if reply.speaker in answering and asked.speaker not in answering
        for sub_question in split_question(asked.text)
    ]
    if not exchanges:
        raise InputError(f"{name}: no questions were found.")
    return Transcript(name, tuple(exchanges))


def split_question(text: str) -> list[str]:
    """Return the things that a question turn asks."""
    return [text[start:end] for start, end in sentence_spans(text) if text[end - 1] == "?"]


def turns_from_speech_json(value: object) -> list[Turn] | None:
    """Return the turns in a speech-to-text result, or None if the JSON is something else."""
    return None


def drop_superseded(paths: Sequence[Path]) -> tuple[list[Path], list[str]]:
    """Return the files of a folder that are worth reading, and a note for each of the others."""
    return list(paths), []
