"""Join turns into speeches: all that one person says before the next one starts."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from straightanswer.reading.dialogue import broadcast
from straightanswer.reading.dialogue.furniture import remove_embedded_headers
from straightanswer.reading.dialogue.names import merge_names
from straightanswer.reading.dialogue.records import LeftOut, Turn

# Labels that stand for whoever has the floor, so two in a row may be two people.
_ANYONE = re.compile(
    r"q|question|journalist|reporter|correspondent|(?:audience|unidentified|unknown)\b.*", re.I
)
_DIRECTION = re.compile(r"[(\[][^()\[\]]{1,200}[)\]]\.?")
_RECORDING = re.compile(r"\b(?:recording|clip|archival)\b", re.I)
# Anything shorter, like "Well, Senator?", only repeats what was asked before a clip.
_OWN_QUESTION = 40
_EXAMINER = re.compile(r"(?:\w+[- ])?(?:EXAMINATION |QUESTIONS )?BY (M\w{1,3}\.? .+)", re.I)


@dataclass(slots=True, eq=False)
class Speech:
    """One speaker's uninterrupted words, and where each part of them stands in the source."""

    speaker: str
    first: Turn
    text: str = ""
    starts: list[int] = field(default_factory=list)
    locations: list[str | None] = field(default_factory=list)
    paragraphs: list[int] = field(default_factory=list)
    spoken_over: bool = False
    after_break: bool = False

    @property
    def anonymous(self) -> bool:
        return bool(_ANYONE.fullmatch(self.speaker))

    def location_at(self, position: int) -> str | None:
        return self.locations[bisect_right(self.starts, position) - 1]

    def left_out(self, reason: str, start: int = 0) -> LeftOut:
        return LeftOut(self.location_at(start), self.speaker, self.text[start:], reason)


def join_turns(
    turns: Iterable[Turn], left_out: list[LeftOut]
) -> tuple[list[Speech], dict[str, list[str]]]:
    """Return the speeches, and the labels that each speaker had in the source."""
    grouping = _Runs(left_out)
    runs = grouping.read(turns)
    remove_embedded_headers([turn for run in runs for turn in run.turns], left_out)
    names = merge_names([run.label for run in runs])
    labels = defaultdict(list)
    for label, name in names.items():
        labels[name].append(label)
    for examiner in names.keys() & grouping.examiners:
        labels[names[examiner]].append("Q")
    joined: list[_Run] = []
    for run in runs:
        run.label = names[run.label]
        last = joined[-1] if joined else None
        if last and last.label == run.label and run.after_clip:
            # A host's headlines before a clip are not put to the guest who is asked after it.
            run.after_break |= _asks(last.turns[-3:]) and _asks(run.turns, at_least=_OWN_QUESTION)
        if last and last.label == run.label and _carries_on(last, run):
            last.turns += run.turns
            last.spoken_over |= run.spoken_over
        else:
            joined.append(run)
    return [speech for speech in map(_speech, joined) if speech.text], labels


@dataclass(slots=True)
class _Run:
    """The turns under one label."""

    label: str
    first: Turn
    turns: list[Turn] = field(default_factory=list)
    played: bool = False
    after_clip: bool = False
    spoken_over: bool = False
    after_break: bool = False


class _Runs:
    """Groups turns under their labels, less stage directions and played recordings."""

    def __init__(self, left_out: list[LeftOut]) -> None:
        self.left_out = left_out
        self.runs: list[_Run] = []
        # The lawyers whom "Q" stands for, from headings such as "BY MS. OKAFOR:".
        self.examiners: list[str] = []
        self.clip_at: int | None = None
        # The stage direction since anyone last spoke.
        self.direction = ""

    def read(self, turns: Iterable[Turn]) -> list[_Run]:
        for turn in turns:
            if turn.speaker:
                self._label(turn, turn.speaker)
            if not turn.speaker and _DIRECTION.fullmatch(turn.text):
                self._direction(turn)
            elif turn.text:
                self._words(turn)
        self.left_out += _played(run for run in self.runs if run.played)
        return [run for run in self.runs if run.turns and not run.played]

    def _label(self, turn: Turn, label: str) -> None:
        last = self.runs[-1].first if self.runs else None
        if by := _EXAMINER.fullmatch(label):
            self.examiners.append(by[1])
        elif last and not turn.labelled and (last.speaker, last.session) == (label, turn.session):
            return
        elif label == "Q" and self.examiners:
            self.runs.append(_Run(self.examiners[-1], replace(turn, role="asker")))
        else:
            played = broadcast.SOUNDBITE.match(self.direction) or _RECORDING.search(label)
            run = _Run(label, turn, played=bool(played))
            run.after_break = bool(broadcast.BREAK.match(self.direction))
            run.after_clip = bool(broadcast.CLIP_ENDS.match(self.direction))
            self.runs.append(run)
            self.direction = ""

    def _words(self, turn: Turn) -> None:
        if not self.runs:
            self.left_out.append(
                LeftOut(turn.location, None, turn.text, "before the first speaker")
            )
            return
        if broadcast.BREAK.match(self.direction):
            self.runs.append(_Run(self.runs[-1].label, self.runs[-1].first, after_break=True))
        self.direction = ""
        self.runs[-1].turns.append(turn)
        self.runs[-1].spoken_over |= bool(broadcast.CROSSTALK.search(turn.text))

    def _direction(self, turn: Turn) -> None:
        self.left_out.append(LeftOut(turn.location, None, turn.text, "stage direction"))
        if not broadcast.BREAK.match(self.direction):
            self.direction = turn.text
        if broadcast.CLIP_STARTS.match(turn.text):
            self.clip_at = len(self.runs)
        elif broadcast.CLIP_ENDS.match(turn.text) and self.clip_at is not None:
            if not _is_an_interview(clip := self.runs[self.clip_at :]):
                self.left_out += _played(clip)
                del self.runs[self.clip_at :]
            self.clip_at = None
        elif self.runs and broadcast.CROSSTALK.match(turn.text):
            self.runs[-1].spoken_over = True


def _is_an_interview(clip: list[_Run]) -> bool:
    """Tell a whole interview that was taped earlier from a sound bite."""
    return (
        len(clip) >= 6 and sum(run.turns[-1].text.endswith("?") for run in clip if run.turns) >= 3
    )


def _asks(turns: list[Turn], at_least: int = 0) -> bool:
    text = " ".join(turn.text for turn in turns)
    return "?" in text and len(text) > at_least


def _played(runs: Iterable[_Run]) -> list[LeftOut]:
    return [_speech(run).left_out("played recording") for run in runs if run.turns]


def _carries_on(last: _Run, run: _Run) -> bool:
    if run.after_break or last.first.session != run.first.session:
        return False
    # Captions repeat the label on every cue.
    timed = (run.first.location or "")[:1].isdigit()
    return timed or not run.first.labelled or not _ANYONE.fullmatch(run.label)


def _speech(run: _Run) -> Speech:
    speech = Speech(run.label, run.first, spoken_over=run.spoken_over, after_break=run.after_break)
    pieces: list[str] = []
    position = 0
    for turn in (turn for turn in run.turns if turn.text):
        # A word that was broken at its hyphen by the end of a line is put together again.
        if pieces and not (
            pieces[-1][-1] == "-" and pieces[-1][-2:-1].isalpha() and not turn.opens_paragraph
        ):
            pieces.append(" ")
            position += 1
        if not speech.locations or speech.locations[-1] != turn.location:
            speech.starts.append(position)
            speech.locations.append(turn.location)
        if turn.opens_paragraph and position:
            speech.paragraphs.append(position)
        pieces.append(turn.text)
        position += len(turn.text)
    speech.text = "".join(pieces)
    return speech
