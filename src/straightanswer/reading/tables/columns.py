"""Which column holds what."""

from collections.abc import Sequence

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import EXCHANGE_FIELDS
from straightanswer.core.settings import suggest
from straightanswer.core.taxonomy import label_key
from straightanswer.reading.options import ReadOptions

Columns = dict[str, str]
"""A field's name -> the column that holds it."""

_EXCHANGE_NAMES = {name: (name,) for name in (*EXCHANGE_FIELDS, "passages", "status")} | {
    "question": ("interview_question", "question", "questions", "question_text", "q"),
    "answer": ("interview_answer", "answer", "answers", "answer_text", "response", "reply", "a"),
    "interview": ("interview", "url"),
    "respondent": ("respondent", "president"),
}
_TURN_NAMES = {
    "speaker": ("speaker", "speaker_name", "speaker_label", "name", "person", "who", "speaker_id"),
    "text": (
        *("text", "utterance", "sentence", "speech", "speech_text", "content", "transcript"),
        *(
            "transcription",
            "dialogue",
            "statement",
            "paragraph",
            "message",
            "words",
            "body",
            "line",
        ),
    ),
    "speaker_id": ("speaker_id", "person_id"),
    "date": ("date",),
    "section": ("section",),
    "interview": ("interview", "url", "conversation_id", "transcript_id", "episode", "file"),
}


def exchange_columns(names: Sequence[str], options: ReadOptions) -> Columns | None:
    """Return the columns of a table of exchanges, or None if these are not such a table's."""
    found = _find(names, _EXCHANGE_NAMES, options)
    if "sub_question" not in found and label_key(found.get("question", "")) == "interviewquestion":
        # QEvasion calls the sub-question `question`.
        found |= _find(names, {"sub_question": ("question",)}, options)
    if "question" not in found and "sub_question" in found:
        found["question"] = found["sub_question"]
    if not {"source", "location"} <= found.keys():
        # One without the other would cite this file's line in some other source.
        found = {
            field: name for field, name in found.items() if field not in ("source", "location")
        }
    return found if {"question", "answer"} <= found.keys() else None


def turn_columns(names: Sequence[str], options: ReadOptions) -> Columns | None:
    """Return the columns of a table of turns, or None if these are not such a table's."""
    found = _find(names, _TURN_NAMES, options)
    return found if {"speaker", "text"} <= found.keys() else None


def check_named_columns(names: Sequence[str], options: ReadOptions, source: str) -> None:
    """Refuse a column option that names no column."""
    keys = set(map(label_key, names))
    for field in (*_EXCHANGE_NAMES, *_TURN_NAMES):
        if (given := _named(field, options)) and label_key(given) not in keys:
            raise InputError(f"{source}: there is no column '{given}'. {suggest(given, names)}")


def unknown_columns(names: Sequence[str], source: str) -> InputError:
    shown = ", ".join(name[:40] for name in names[:12]) + (", ..." if len(names) > 12 else "")
    return InputError(
        f"{source}: no question and answer columns were found among: {shown}. Call them "
        "'question' and 'answer', or name them with --question-column and --answer-column. "
        "A table of turns needs 'speaker' and 'text'."
    )


def _named(field: str, options: ReadOptions) -> str | None:
    return getattr(options, f"{field}_column", None)


def _find(names: Sequence[str], usual: dict[str, tuple[str, ...]], options: ReadOptions) -> Columns:
    by_key = {label_key(name): name for name in reversed(names)}
    found = {}
    for field, candidates in usual.items():
        given = _named(field, options)
        keys = map(label_key, (given,) if given else candidates)
        if name := next((by_key[key] for key in keys if key in by_key), None):
            found[field] = name
    return found
