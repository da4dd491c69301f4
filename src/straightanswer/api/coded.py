"""Labels that people gave without seeing the model's: audit sheets, the app's, a benchmark's."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from straightanswer.api.result_rows import keyed, labelled_items, levels_of, place_of
from straightanswer.api.results import open_existing
from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Item
from straightanswer.core.outcome import NOT_A_QUESTION, plain_word
from straightanswer.core.taxonomy import Taxonomy, label_key
from straightanswer.reading.tables.cells import as_number, as_text
from straightanswer.reading.tables.rows import having
from straightanswer.store.codes import Codes, blind_codes

Level = Literal["clarity", "evasion", "plain"]
CodesGiven = str | Path | Codes | Iterable[str | Path]
"""Coded tables, `app` for the codes given in the web app, or labels by exchange id and coder."""

FROM_APP = "app"
_CODER_COLUMN = re.compile(r"(annotator|coder)\d+")
_GOLD_COLUMNS = ("evasion_label", "clarity_label")
HAS_CODES = having("label", *_GOLD_COLUMNS, "annotator1", "coder1")


@dataclass(frozen=True, slots=True)
class Scale:
    """The categories that are counted at one level of a taxonomy."""

    taxonomy: Taxonomy
    level: Level

    @property
    def labels(self) -> tuple[str, ...]:
        by_level = {"clarity": self.taxonomy.clarity_labels, "plain": self.taxonomy.words}
        return by_level.get(self.level, self.taxonomy.labels)

    def of(self, clarity: str, evasion: str | None) -> str:
        """Return the category that a pair of labels falls in."""
        if self.level == "clarity":
            return clarity
        label = evasion or clarity
        found = plain_word(label, self.taxonomy) if self.level == "plain" else label
        if found not in self.labels:
            raise InputError(f"'{label}' is a clarity label only. Use --level clarity.")
        return found

    def of_code(self, label: str) -> str:
        if label == NOT_A_QUESTION:
            return label
        return self.of(*levels_of(label, self.taxonomy, "A coded label"))


def read_codes(given: CodesGiven, taxonomy: Taxonomy, store: str | Path | None = None) -> Codes:
    """Gather coded labels by exchange id, then by coder."""
    if isinstance(given, dict):
        return given
    codes: Codes = {}
    for table in [given] if isinstance(given, str | Path) else given:
        for exchange_id, labels in _codes_in(table, taxonomy, store):
            known = codes.setdefault(exchange_id, {})
            for coder, label in labels.items():
                # Two sheets under one name are still two opinions.
                known[coder if coder not in known else f"{coder} ({table})"] = label
    return codes


def codes_of(
    item: Item, taxonomy: Taxonomy, default_coder: str, sheet: bool = True
) -> dict[str, str]:
    """Return the labels in one row, by coder. Outside a sheet, `label` may mean anything."""
    cells = {key: text for key, value in keyed(item).items() if (text := as_text(value))}
    given = {key: text for key, text in cells.items() if _CODER_COLUMN.fullmatch(key)}
    columns = map(label_key, (*["label"] * sheet, taxonomy.label_property, *_GOLD_COLUMNS))
    if not given and (column := next((key for key in columns if key in cells), None)):
        given = {cells.get("coder", default_coder): cells[column]}
    return {coder: _checked(text, item, taxonomy) for coder, text in given.items()}


def id_of(item: Item) -> str:
    """Go by the row's id, or by its texts where a spreadsheet has turned the id into a number."""
    given = as_text(keyed(item).get("id"))
    mangled = item.exchange.question and as_number(given) is not None
    return given if given and not mangled else item.exchange.id


def numbered(ids: Counter[str], exchange_id: str) -> str:
    """Tell identical rows apart by their order."""
    ids[exchange_id] += 1
    return exchange_id if ids[exchange_id] == 1 else f"{exchange_id}#{ids[exchange_id]}"


def _codes_in(
    table: str | Path, taxonomy: Taxonomy, store: str | Path | None
) -> Iterator[tuple[str, dict[str, str]]]:
    if table == FROM_APP:
        with open_existing(store) as database:
            found = list(blind_codes(database).items())
        advice = "No blind coding has been done in the app."
    else:
        items, coder, ids = labelled_items(table, HAS_CODES), Path(table).stem, Counter[str]()
        rows = ((numbered(ids, id_of(item)), codes_of(item, taxonomy, coder)) for item in items)
        found = [(exchange_id, labels) for exchange_id, labels in rows if labels]
        advice = "Fill in its 'label' column."
    if not found:
        raise InputError(f"{table}: no coded labels. {advice}")
    return iter(found)


def _checked(text: str, item: Item, taxonomy: Taxonomy) -> str:
    if label_key(text) == label_key(NOT_A_QUESTION):
        return NOT_A_QUESTION
    clarity, evasion = levels_of(text, taxonomy, place_of(item))
    return evasion or clarity
