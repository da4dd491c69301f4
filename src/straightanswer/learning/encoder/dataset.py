"""From table rows to examples, with every check that comes before the first training step."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Item, Span, text_hash
from straightanswer.core.gold import Gold, gold_of
from straightanswer.core.settings import suggest
from straightanswer.core.taxonomy import Taxonomy, label_key
from straightanswer.learning.encoder.example import Example
from straightanswer.reading.tables.cells import as_flag, as_nested, as_number, as_text
from straightanswer.scoring.calibration import FEWEST_ITEMS

FEWEST_EXAMPLES = 30
FEWEST_PER_LABEL = 3
# Where a row has people's labels and a model's distribution, the people's label stays on top.
PEOPLE_SHARE = 0.6
HELD_OUT_SHARE, MOST_HELD_OUT = 0.15, 2000

Note = Callable[[str], None]


def examples_from(items: Iterable[Item], taxonomy: Taxonomy, note: Note) -> list[Example]:
    """Read labelled rows. A person's correction replaces every other row of its exchange."""
    rows = [(item, {label_key(k): v for k, v in item.columns.items()}) for item in items]
    corrections = {item.exchange.id: item for item, cells in rows if _by_person(cells)}
    examples = [
        example
        for item, cells in rows
        if corrections.get(item.exchange.id, item) is item
        and (example := _example(item, cells, taxonomy))
    ]
    if not examples:
        source = rows[0][0].exchange.source if rows else "The input"
        raise InputError(
            f"{source}: no row has a label. Give each a '{taxonomy.label_property}' or "
            "'probabilities' column, as in the output of `straightanswer label`."
        )
    if left_out := len(rows) - len(examples):
        note(f"Left out {left_out:,} of {len(rows):,} rows: no label, no answer, or corrected.")
    # A labeller that seldom quotes says nothing by not quoting.
    if 2 * sum(example.evidence is not None for example in examples) < len(examples):
        return [replace(example, nothing_bears=False) for example in examples]
    return examples


def hold_out(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Split into training and validation, by interview."""
    groups: dict[str, list[Example]] = defaultdict(list)
    for example in examples:
        groups[example.interview].append(example)
    wanted = max(FEWEST_ITEMS, min(HELD_OUT_SHARE * len(examples), MOST_HELD_OUT))
    held: list[Example] = []
    for name in Random(seed).sample(sorted(groups), len(groups)):
        if len(held) < wanted and len(held) + len(groups[name]) <= len(examples) / 2:
            held += groups.pop(name)
    if len(examples) < FEWEST_EXAMPLES + FEWEST_ITEMS:
        raise InputError(
            f"Too few examples: {len(examples)} are labelled. Training needs {FEWEST_EXAMPLES}, "
            f"and validation {FEWEST_ITEMS} more. A few hundred make a useful model."
        )
    if len(held) < FEWEST_ITEMS:
        raise InputError(
            f"Too few interviews to keep {FEWEST_ITEMS} examples apart for validation. "
            "Add rows from other interviews, or name a file of them with --validation."
        )
    answers = set(filter(None, map(_distinctive_answer, held)))
    rest = [e for e in examples if e.interview in groups and _distinctive_answer(e) not in answers]
    return rest, held


def check_sets(training: Sequence[Example], validation: Sequence[Example]) -> None:
    for role, examples, fewest in (
        ("training", training, FEWEST_EXAMPLES),
        ("validation", validation, FEWEST_ITEMS),
    ):
        if len(examples) < fewest:
            raise InputError(f"Too few examples for {role}: {len(examples)}, of {fewest} needed.")
    check_apart(training, validation, "validation")


def check_apart(training: Sequence[Example], others: Sequence[Example], role: str) -> None:
    interviews = {example.interview for example in training}
    answers = set(filter(None, map(_distinctive_answer, training)))
    shared = {
        example.interview: None
        for example in others
        if example.interview in interviews or _distinctive_answer(example) in answers
    }
    if shared:
        raise InputError(
            f"Training and {role} overlap in {len(shared)} interview(s), which would flatter the "
            f"scores: {', '.join(list(shared)[:3])}. Keep each interview on one side."
        )


def check_labels(
    training: Sequence[Example], taxonomy: Taxonomy, known: Sequence[str], note: Note
) -> None:
    """Refuse a label with too few examples, unless the base model knows it already."""
    counts = map(sum, zip(*(example.target for example in training), strict=True))
    scarce = {
        label: int(count)
        for label, count in zip(taxonomy.labels, counts, strict=True)
        if count < FEWEST_PER_LABEL
    }
    listed = ", ".join(f"{label} ({count})" for label, count in scarce.items())
    if not set(scarce) <= set(known):
        raise InputError(
            f"Too few training examples of: {listed}. Give each label {FEWEST_PER_LABEL} or more, "
            "or take it out of the taxonomy."
        )
    if scarce:
        note(f"Too few training examples of: {listed}. The model may stop giving these labels.")


def _example(item: Item, cells: dict[str, Any], taxonomy: Taxonomy) -> Example | None:
    exchange = item.exchange
    usable = exchange.answer.strip() and as_flag(cells.get("isquestion")) is not False
    if not usable or (_by_person(cells) and not _stated_label(cells, taxonomy)):
        return None
    corrected = _by_person(cells)
    gold = Gold() if corrected else gold_of(item, taxonomy)
    if gold.clarity and not gold.evasion and not taxonomy.clarity_only:
        raise InputError(
            f"{_place(item)}: this row has a clarity label but no '{taxonomy.label_property}'. "
            "To train on clarity labels alone, add --taxonomy clarity."
        )
    stated = None if corrected else _probabilities(item, cells)
    if not stated and not gold.labels:
        if not (label := _stated_label(cells, taxonomy)):
            return None
        stated = {label: 1.0}

    target = _distribution(stated, item, taxonomy) if stated else None
    if gold.labels:
        votes = [gold.labels.count(label) / len(gold.labels) for label in taxonomy.labels]
        pairs = zip(votes, target or votes, strict=True)
        target = tuple(PEOPLE_SHARE * vote + (1 - PEOPLE_SHARE) * soft for vote, soft in pairs)
    assert target is not None
    # A table without interviews is grouped by question, and "Why?" is asked in many interviews.
    named = exchange.interview and exchange.interview != text_hash(exchange.question)
    example = Example(
        str(exchange.interview) if named else text_hash(exchange.question, exchange.answer),
        exchange.sub_question,
        exchange.question,
        exchange.answer,
        target,
        evidence=_evidence(cells.get("evidence"), exchange.answer),
        nothing_bears="evidence" in cells and not as_text(cells["evidence"]),
        gold=gold,
        corrected=corrected,
    )
    return replace(example, gold=example.reference(taxonomy)) if corrected else example


def _by_person(cells: dict[str, Any]) -> bool:
    return as_text(cells.get("labelledby")).lower() == "person"


def _stated_label(cells: dict[str, Any], taxonomy: Taxonomy) -> str:
    """Return the label in a result row, or in a plain `label` column."""
    names = ("clarity" if taxonomy.clarity_only else "evasion", "label")
    return next(filter(None, (as_text(cells.get(name)) for name in names)), "")


def _probabilities(item: Item, cells: dict[str, Any]) -> dict[str, Any] | None:
    if not as_text(cell := cells.get("probabilities")):
        return None
    if not isinstance(given := as_nested(cell), dict):
        raise InputError(f"{_place(item)}: 'probabilities' must map labels to numbers, as JSON.")
    return given


def _distribution(given: dict[str, Any], item: Item, taxonomy: Taxonomy) -> tuple[float, ...]:
    weights = dict.fromkeys(taxonomy.labels, 0.0)
    for name, value in given.items():
        label = taxonomy.find(name)
        if label is None and taxonomy.clarity_only and (fine := Taxonomy.default().find(name)):
            label = taxonomy.find(Taxonomy.default().parents[fine])
        if label is None:
            hint = suggest(name, taxonomy.labels)
            raise InputError(f"{_place(item)}: unknown label '{name}'. {hint}")
        # Parquet gives every row every label, with null for those that it lacked.
        if (number := 0 if value is None else as_number(value)) is None or number < 0:
            raise InputError(f"{_place(item)}: the probability of '{name}' is '{value}'.")
        weights[label] += number
    if not (total := sum(weights.values())):
        raise InputError(f"{_place(item)}: every probability is zero.")
    return tuple(weight / total for weight in weights.values())


def _evidence(cell: Any, answer: str) -> Span | None:
    """Read a start and end character, or the quoted words."""
    match as_nested(cell):
        case [int(start), int(end)]:
            return (start, end) if 0 <= start < min(end, len(answer)) else None
    quote = as_text(cell)
    start = answer.find(quote) if quote else -1
    return (start, start + len(quote)) if start >= 0 else None


def _distinctive_answer(example: Example) -> str | None:
    """Return an answer that is too long to have been given twice by chance."""
    return example.answer if len(example.answer) > 200 else None


def _place(item: Item) -> str:
    return f"{item.exchange.source}, {item.exchange.location}"
