"""Gold labels, read from an item's columns and kept apart from its exchange."""

import re
from dataclasses import dataclass
from typing import Any

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Item
from straightanswer.core.settings import suggest
from straightanswer.core.taxonomy import Taxonomy, label_key

_ANNOTATOR = re.compile(r"annotator\d+")


@dataclass(frozen=True, slots=True)
class Gold:
    """The accepted labels at each level: one entry per annotator, none where it is unlabelled."""

    clarity: tuple[str, ...] = ()
    evasion: tuple[str, ...] = ()

    @property
    def labels(self) -> tuple[str, ...]:
        """The finest labels given."""
        return self.evasion or self.clarity


def gold_of(item: Item, taxonomy: Taxonomy) -> Gold:
    """Read `evasion_label`, `clarity_label`, `annotatorN` or the taxonomy's own gold columns."""
    cells = {
        label_key(name): value
        for name, value in item.columns.items()
        if value is not None and str(value).strip()
    }
    fine = [value for key, value in cells.items() if _ANNOTATOR.fullmatch(key)]
    fine = fine or _first(cells, taxonomy.label_property, "evasion_label")
    coarse_column = taxonomy.mapping.label_property if taxonomy.mapping else "clarity_label"
    coarse = _first(cells, coarse_column, "clarity_label")

    if taxonomy.clarity_only:
        return Gold(clarity=_named(coarse or fine, item, taxonomy, coarse=True))
    evasion = _named(fine, item, taxonomy, coarse=False)
    if coarse and taxonomy.has_levels:
        return Gold(_named(coarse, item, taxonomy, coarse=True), evasion)
    return Gold(tuple(taxonomy.parents[label] for label in evasion), evasion)


def _first(cells: dict[str, Any], *names: str) -> list[Any]:
    return [cells[key] for key in map(label_key, names) if key in cells][:1]


def _named(values: list[Any], item: Item, taxonomy: Taxonomy, coarse: bool) -> tuple[str, ...]:
    labels = []
    for text in map(str, values):
        label = taxonomy.find_clarity(text) if coarse else taxonomy.find(text)
        if label is None:
            place = ", ".join(filter(None, (item.exchange.source, item.exchange.location)))
            hint = suggest(text, taxonomy.clarity_labels if coarse else taxonomy.labels)
            raise InputError(f"{place or item.exchange.id}: unknown label '{text}'. {hint}")
        labels.append(label)
    return tuple(labels)
