"""Predictions and gold labels, and which prediction belongs to which gold item."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from straightanswer.api.result_rows import (
    HAS_PREDICTIONS,
    keyed,
    labelled_items,
    levels_of,
    model_verdict,
)
from straightanswer.core.decoding import decode
from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Item, text_hash
from straightanswer.core.gold import Gold, gold_of
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Verdict
from straightanswer.reading.sources import Source
from straightanswer.reading.tables.cells import as_text, as_whole_number
from straightanswer.reading.tables.rows import format_of, read_rows


class Entry(NamedTuple):
    """What scoring keeps of a row, so that the texts need not stay in memory."""

    verdict: Verdict | None = None
    gold: Gold = Gold()
    interview: str | None = None
    row_index: str | None = None
    # The hash of the texts, and the table's own id for the row.
    text_id: str | None = None
    given_id: str | None = None
    answer_hash: int | None = None


def entry(item: Item, verdict: Verdict | None, gold: Gold) -> Entry:
    cells, exchange = keyed(item), item.exchange
    index = as_whole_number(cells.get("index"))
    given_id = as_text(cells.get("inputid", cells.get("id")))
    # A table of bare labels has no texts, and so no id or question turn to go by.
    has_text = bool(exchange.question or exchange.answer)
    return Entry(
        verdict and _labels_only(verdict.clarity, verdict.evasion),
        gold,
        exchange.interview if has_text or exchange.interview != _NO_QUESTION else None,
        str(index) if index is not None else as_text(cells.get("index")) or None,
        exchange.id if has_text else given_id or None,
        given_id or None,
        hash(exchange.answer) if exchange.answer else None,
    )


def read_predictions(source: Source, taxonomy: Taxonomy, with_gold: bool) -> Iterator[Entry]:
    """Read `label`'s output, another table of predictions, or one label a line."""
    if not _is_table(source):
        yield from _lines(source, taxonomy)
        return
    for item in labelled_items(source, HAS_PREDICTIONS):
        gold = gold_of(item, taxonomy) if with_gold else Gold()
        yield entry(item, model_verdict(item, taxonomy), gold)


def join(predictions: Sequence[Entry], golds: Sequence[Entry]) -> tuple[list[Entry | None], str]:
    """Return each gold item's prediction, and the name of what they were joined by."""
    indexes = [[row.row_index for row in rows] for rows in (predictions, golds)]
    if all(None not in index and len(set(index)) == len(index) for index in indexes):
        return _matched(predictions, *indexes), "index"
    for field in ("text_id", "given_id"):
        ids = [[getattr(row, field) for row in rows] for rows in (predictions, golds)]
        if any(matched := _matched(predictions, *ids)):
            return matched, "id"
    # Empty lines at the end of a file are not predictions.
    if len(predictions) >= len(golds) and not any(p.verdict for p in predictions[len(golds) :]):
        return list(predictions[: len(golds)]), "order"
    given = max((at for at, row in enumerate(predictions, 1) if row.verdict), default=0)
    raise InputError(
        f"There are {given:,} predictions for {len(golds):,} gold items, and no shared 'index' or "
        "'id' to join them by. Give one prediction for each item, with an empty line for a gap."
    )


def _matched(
    predictions: Sequence[Entry], keys: Iterable[str | None], wanted: Iterable[str | None]
) -> list[Entry | None]:
    """Identical rows share an id, and are paired off in order."""
    by_key = defaultdict(list)
    for key, prediction in zip(keys, predictions, strict=True):
        if key is not None:
            by_key[key].append(prediction)
    used: Counter[str | None] = Counter()
    matched: list[Entry | None] = []
    for key in wanted:
        candidates = by_key.get(key or "", [])
        matched.append(candidates[used[key]] if used[key] < len(candidates) else None)
        used[key] += 1
    return matched


def _is_table(source: Source) -> bool:
    table_format = format_of(source, HAS_PREDICTIONS)
    if table_format is None:
        return False
    with suppress(StopIteration):
        names = list(next(read_rows(source, HAS_PREDICTIONS)).cells)
        if HAS_PREDICTIONS(names):
            return True
        if table_format != "delimited" or len(names) > 1:
            raise InputError(
                f"{source.name}: no 'clarity', 'evasion' or 'prediction' column. Give the output "
                "of `label`, or one label a line."
            )
    return table_format != "delimited"


def _lines(source: Source, taxonomy: Taxonomy) -> Iterator[Entry]:
    lines = decode(source.read(), source.name).removesuffix("\n").split("\n")
    for number, line in enumerate(lines, 1):
        levels = line.strip() and levels_of(line.strip(), taxonomy, f"{source.name}, line {number}")
        yield Entry(_labels_only(*levels) if isinstance(levels, tuple) else None)


@cache
def _labels_only(clarity: str | None, evasion: str | None) -> Verdict:
    return Verdict(clarity=clarity, evasion=evasion)


_NO_QUESTION = text_hash("")
