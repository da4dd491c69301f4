"""Score predictions against gold labels."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from straightanswer.api import predictions as rows
from straightanswer.api.result_rows import (
    ResultsGiven,
    TaxonomyGiven,
    labelled_items,
    names_file,
    opened,
)
from straightanswer.core.errors import InputError
from straightanswer.core.gold import Gold, gold_of
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.reading.inputs import expand
from straightanswer.reading.tables.rows import having
from straightanswer.report.text import counted
from straightanswer.scoring.scores import Scores, score_verdicts

_PLAINLY_OTHER_DATA = 20


@dataclass(frozen=True, slots=True)
class Scored(Scores):
    """Scores, with anything about the join that bears on them."""

    joined_by: str | None = None
    notes: tuple[str, ...] = ()


def score(
    predictions: ResultsGiven,
    gold: str | Path | None = None,
    *,
    taxonomy: TaxonomyGiven = None,
    store: str | Path | None = None,
    seed: int = 0,
) -> Scored:
    """Score the model's labels, never a person's corrections. Failed or missing items are wrong.

    `predictions` is `label`'s output, a stored run, or a file with one label a line.
    Without `gold`, the gold columns carried in the predictions are used.
    """
    predicted, labels = _predictions(predictions, taxonomy, store, with_gold=gold is None)
    if not predicted:
        raise InputError(f"{_name(predictions)}: there are no predictions.")
    golds = predicted if gold is None else _golds(gold, labels)
    if not any(row.gold.labels for row in golds):
        raise InputError(
            f"{gold or _name(predictions)}: no gold labels. Give --gold a table with an "
            f"'{labels.label_property}' or 'clarity_label' column, or 'annotator1', 'annotator2'..."
        )
    matched, joined_by = (list[Any](golds), None) if gold is None else rows.join(predicted, golds)
    scores = score_verdicts(
        [row and row.verdict for row in matched],
        [row.gold for row in golds],
        [row.interview for row in golds],
        labels,
        seed,
    )
    return Scored(scores.clarity, scores.evasion, joined_by, _notes(predicted, matched, golds))


def _predictions(
    given: ResultsGiven, taxonomy: TaxonomyGiven, store: str | Path | None, with_gold: bool
) -> tuple[list[rows.Entry], Taxonomy]:
    if names_file(given):
        labels = Taxonomy.named(taxonomy)
        sources = expand(str(given))
        return [row for s in sources for row in rows.read_predictions(s, labels, with_gold)], labels
    with opened(given, taxonomy, store) as (results, labels):
        return [
            rows.entry(r.item, r.verdict, gold_of(r.item, labels) if with_gold else Gold())
            for r in results
        ], labels


def _golds(table: str | Path, taxonomy: Taxonomy) -> list[rows.Entry]:
    has_gold = having(taxonomy.label_property, "evasion_label", "clarity_label", "annotator1")
    items = labelled_items(table, has_gold)
    return [rows.entry(item, None, gold_of(item, taxonomy)) for item in items]


def _notes(
    predicted: list[rows.Entry], matched: list[rows.Entry | None], golds: list[rows.Entry]
) -> tuple[str, ...]:
    pairs = [(row, gold) for row, gold in zip(matched, golds, strict=True) if row]
    unused = sum(bool(row.verdict) for row in predicted) - sum(bool(p.verdict) for p, _ in pairs)
    differing = sum(
        bool(row.answer_hash and gold.answer_hash and row.answer_hash != gold.answer_hash)
        for row, gold in pairs
    )
    if differing >= _PLAINLY_OTHER_DATA and differing > 0.9 * len(pairs):
        raise InputError(
            f"{differing:,} of {len(pairs):,} joined rows have another answer in the gold file. "
            "Give the gold file that these predictions were made for."
        )
    counts = {
        "with no gold label, left out.": sum(not gold.gold.labels for gold in golds),
        "predicted but not in the gold file, left out.": unused,
        "whose answer differs from the gold file's. Is this the right gold file?": differing,
    }
    return tuple(f"{counted(n, 'row')} {what}" for what, n in counts.items() if n)


def _name(given: ResultsGiven) -> str:
    return str(given) if isinstance(given, str | Path | int) else "The results"
