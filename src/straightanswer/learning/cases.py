"""Labelled items for the loops that study a method's mistakes."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from random import Random

from straightanswer.core.exchange import Exchange, Item
from straightanswer.core.gold import Gold
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.learning.encoder import dataset
from straightanswer.learning.encoder.example import Example

Note = Callable[[str], None]


@dataclass(frozen=True, slots=True)
class Case:
    item: Item
    example: Example
    gold: Gold

    @property
    def exchange(self) -> Exchange:
        return self.item.exchange

    @property
    def label(self) -> str:
        """The label that most annotators gave, and the first annotator's on a tie."""
        return max(self.gold.labels, key=self.gold.labels.count)


def cases_from(items: Iterable[Item], taxonomy: Taxonomy, note: Note) -> list[Case]:
    """Keep the rows that have a label, read and checked as `train` reads them."""
    rows = list(items)
    by_text: dict[tuple[str, ...], deque[Item]] = defaultdict(deque)
    for item in rows:
        by_text[_texts(item.exchange)].append(item)
    return [
        Case(by_text[_texts(example)].popleft(), example, example.reference(taxonomy))
        for example in dataset.examples_from(rows, taxonomy, note)
        if example.sub_question.strip()
    ]


def split(
    cases: Sequence[Case], validation: Sequence[Case] | None, size: int, seed: int
) -> tuple[list[Case], list[Case]]:
    """Return training cases, and at most `size` validation cases from other interviews."""
    training = list(cases)
    if validation is None:
        by_example = {id(case.example): case for case in cases}
        parts = dataset.hold_out(examples_of(cases), seed)
        training, validation = ([by_example[id(e)] for e in part] for part in parts)
    dataset.check_sets(examples_of(training), examples_of(validation))
    return training, sample(validation, size, seed)


def sample(cases: Sequence[Case], size: int, seed: int) -> list[Case]:
    """Draw cases in random order. A third of the places go evenly to the labels.

    Macro-F1 weighs every label alike, and a plain draw would leave the rare ones out. The
    sub-questions of an answer are drawn together, since `packed` then sends it once.
    """
    turns: dict[tuple[str, ...], list[Case]] = defaultdict(list)
    for case in cases:
        turns[case.exchange.question, case.exchange.answer].append(case)
    drawn = Random(seed).sample(list(turns.values()), len(turns))
    shuffled = [case for turn in drawn for case in turn]
    places: dict[str, list[int]] = defaultdict(list)
    for place, case in enumerate(shuffled):
        places[case.label].append(place)
    reserved = [place for own in places.values() for place in own[: size // (3 * len(places))]]
    chosen = list(dict.fromkeys([*reserved, *range(len(shuffled))]))[:size]
    return [shuffled[place] for place in sorted(chosen)]


def examples_of(cases: Iterable[Case]) -> list[Example]:
    return [case.example for case in cases]


def _texts(row: Exchange | Example) -> tuple[str, ...]:
    return row.question, row.answer, row.sub_question
