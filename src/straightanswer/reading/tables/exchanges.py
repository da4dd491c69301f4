"""A table whose rows are exchanges."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from straightanswer.core.exchange import Exchange, Item, Passage, text_hash
from straightanswer.core.taxonomy import label_key
from straightanswer.reading.options import ReadOptions
from straightanswer.reading.sources import OnNote
from straightanswer.reading.tables.cells import Row, as_flag, as_nested, as_text, as_whole_number
from straightanswer.reading.tables.columns import Columns, exchange_columns

_OUR_ID = re.compile(r"[0-9a-f]{16}")
_TOTAL = re.compile(r"(grand )?totals?:?", re.IGNORECASE)
_TEXTS = ("question", "answer", "sub_question")
_FACTS = (
    *("interview", "source", "location", "date", "section"),
    *("asker", "asker_id", "respondent", "respondent_id"),
)
_TYPED = (("turn", as_whole_number), ("thread", as_whole_number), ("interrupted", as_flag))


def items_from_rows(
    rows: Iterable[Row], names: Sequence[str], source: str, options: ReadOptions, on_note: OnNote
) -> Iterator[Item]:
    """Yield an item for each row. `names` are the first rows' columns; later rows may differ."""

    @lru_cache(maxsize=64)
    def layout(keys: tuple[str, ...]) -> tuple[Columns, frozenset[str]]:
        columns = exchange_columns((*keys, *names), options) or {}
        return columns, _not_carried(columns)

    turn, previous = 0, None
    for place, cells in rows:
        columns, not_carried = layout(tuple(cells))
        given = {field: cells.get(name) for field, name in columns.items()}
        question, answer, sub_question = (as_text(given.get(field)) for field in _TEXTS)
        if not answer and _holds_no_exchange(cells):
            on_note(f"{source}, {place}: left out, as it is empty or a row of totals.")
            continue
        question = question or sub_question
        facts: dict[str, Any] = {
            field: text for field in _FACTS if field in given and (text := as_text(given[field]))
        }
        facts.setdefault("interview", text_hash(question))
        if (current := (facts["interview"], question)) != previous:
            turn, previous = turn + 1, current
        facts = {"source": source, "location": place, "turn": turn, **facts}
        if len(options.respondents) == 1:
            facts.setdefault("respondent", options.respondents[0])

        carried = {name: value for name, value in cells.items() if name not in not_carried}
        for field, parse in _TYPED:
            if field in given and ((value := parse(given[field])) is not None or not given[field]):
                carried.pop(columns[field], None)
                facts |= {} if value is None else {field: value}
        if "sub_question" in given and _OUR_ID.fullmatch(str(given.get("id"))):
            del carried[columns["id"]]
            # A result or a row of a coding sheet keeps its id, as its sub-question may have been
            # fixed. Any other row gets the id of its text: the same one, unless it was edited.
            facts["id"] = given["id"] if "status" in given or "coder" in cells else None
        passages = _passages(given.get("passages"), answer, facts.get("respondent"))
        if passages is not None:
            carried.pop(columns["passages"], None)
            facts["passages"] = passages

        whole = not sub_question or sub_question == question
        parts = _split(question) if options.split and whole else []
        for part in parts or [sub_question]:
            kept = facts | {"id": None} if parts else facts
            yield Item(Exchange.of(question, answer, part, **kept), carried)


def _not_carried(columns: Columns) -> frozenset[str]:
    """A column that stands in for a field, as `url` does for `interview`, is carried as well."""
    return frozenset(
        name
        for field, name in columns.items()
        if field in _TEXTS or (field in _FACTS and label_key(name) == label_key(field))
    )


def _holds_no_exchange(cells: dict[str, Any]) -> bool:
    filled = [text for text in map(as_text, cells.values()) if text]
    return not filled or any(map(_TOTAL.fullmatch, filled))


def _split(question: str) -> list[str]:
    from straightanswer.reading.transcript import split_question

    return split_question(question)


def _passages(cell: Any, answer: str, respondent: str | None) -> tuple[Passage, ...] | None:
    """Return the passages that `read` wrote, if they still fit; None if the cell is not ours."""
    try:
        passages = tuple(
            Passage(**entry | {"start": int(entry["start"]), "end": int(entry["end"])})
            for entry in as_nested(cell)
        )
    except (TypeError, KeyError, ValueError):
        return None
    if not passages or passages[-1].end != len(answer):
        return ()
    speakers = {passage.speaker for passage in passages}
    if len(speakers) == 1 and respondent not in speakers:
        # The respondent was corrected by hand, and the passages must not undo that.
        return tuple(replace(entry, speaker=respondent, speaker_id=None) for entry in passages)
    return passages
