"""Speech-to-text results: WhisperX, AssemblyAI, Deepgram, Rev, and flat lists of timed words."""

import math
from itertools import chain
from typing import Any

from straightanswer.reading.dialogue.records import Turn
from straightanswer.reading.dialogue.times import clock

Record = dict[str, Any]

_TEXT_KEYS = ("punctuated_word", "text", "transcript", "word", "value")
_SPEAKER_KEYS = ("speaker_name", "speaker", "speaker_label", "speaker_id")
_START_KEYS = ("start", "ts", "start_time")
# Nobody spends this many seconds on a word, so the times must be milliseconds.
_SLOWEST_WORD = 20


def turns_from_speech_json(value: object) -> list[Turn] | None:
    """Return the turns in a speech-to-text result, or None if the JSON is something else."""
    found = [records for records in _candidates(value) if _is_timed_text(records)]
    if not found:
        return None
    with_speakers = (records for records in found if any(map(_speaker, records)))
    records = next(with_speakers, found[0])
    scale = 1000 if _in_milliseconds(records) else 1
    turns: list[Turn] = []
    for record in chain.from_iterable(map(_timed_words, records)):
        text, speaker = str(_first(record, _TEXT_KEYS) or "").strip(), _speaker(record)
        last = turns[-1] if turns else None
        # A sentence is enough to place a quote, and far fewer turns than one for each word.
        if (
            last
            and speaker in (None, last.speaker)
            and last.text[-1:] not in ".?!"
            and len(last.text) < 300
        ):
            last.text += f" {text}"
        else:
            start = _number(_first(record, _START_KEYS))
            before = last or Turn(None, "")
            location = before.location if start is None else clock(start / scale)
            turns.append(Turn(speaker or before.speaker, text, location))
    return turns


def _candidates(value: object) -> list[list[Record]]:
    """List the places where a vendor may keep its transcript, the best first."""
    if not isinstance(value, dict):
        return [_records(value)]
    results = value.get("results")
    results = results if isinstance(results, dict) else {}
    channels = [
        [
            {"speaker": number} | word if len(results["channels"]) > 1 else word
            for word in _records(best.get("words"))
        ]
        for number, channel in enumerate(_records(results.get("channels")))
        for best in _records(channel.get("alternatives"))[:1]
    ]
    words = sorted(
        (word for channel in channels for word in channel),
        key=lambda word: _number(word.get("start")) or 0,
    )
    return [
        *(_records(value.get(key)) for key in ("utterances", "segments")),
        *(_records(results.get(key)) for key in ("utterances", "audio_segments")),
        _rev_words(value),
        words,
        *(_records(value.get(key)) for key in ("words", "word_segments")),
    ]


def _rev_words(value: Record) -> list[Record]:
    """Rev lists punctuation and spaces as elements of their own."""
    names = {str(entry.get("id")): entry.get("name") for entry in _records(value.get("speakers"))}
    words: list[Record] = []
    for monologue in _records(value.get("monologues")):
        speaker = names.get(str(monologue.get("speaker"))) or _first(monologue, _SPEAKER_KEYS)
        for element in _records(monologue.get("elements")):
            text = str(element.get("value", ""))
            if element.get("type") == "punct" and words:
                words[-1]["text"] += text
            else:
                start = _number(_first(element, ("ts", "timestamp")))
                start = words[-1]["start"] if start is None and words else start or 0
                words.append({"speaker": speaker, "text": text, "start": start})
    return words


def _timed_words(record: Record) -> list[Record]:
    """Give a long utterance as its words, so that a quote from its end has the right time."""
    text, words = str(_first(record, _TEXT_KEYS) or ""), _records(record.get("words"))
    if words and [str(_first(word, _TEXT_KEYS)).strip() for word in words] == text.split():
        speaker = _speaker(record)
        return [word | {"speaker_name": speaker} for word in words] if speaker else words
    return [record]


def _is_timed_text(records: list[Record]) -> bool:
    return any(
        isinstance(_first(record, _TEXT_KEYS), str)
        and _number(_first(record, _START_KEYS)) is not None
        and "answer" not in record
        for record in records[:5]
    )


def _in_milliseconds(records: list[Record]) -> bool:
    starts = [
        start for record in records if (start := _number(_first(record, _START_KEYS))) is not None
    ]
    words = sum(len(str(_first(record, _TEXT_KEYS)).split()) for record in records[:-1])
    return (max(starts) - min(starts)) > _SLOWEST_WORD * max(words, 1)


def _speaker(record: Record) -> str | None:
    speaker = _first(record, _SPEAKER_KEYS)
    if speaker is None:
        return None
    name = str(speaker).strip()
    return f"Speaker {name}" if name.isdigit() or len(name) == 1 else name


def _records(value: object) -> list[Record]:
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []


def _first(record: Record, keys: tuple[str, ...]) -> Any:
    for key in keys:
        if (value := record.get(key)) is not None:
            return value
    return None


def _number(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) else None
