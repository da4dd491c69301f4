"""Example libraries: anchors and boundaries in JSONL, with guides in a YAML file beside them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import Literal, Self

import orjson
import yaml
from pydantic import Field

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange
from straightanswer.core.files import replacing
from straightanswer.core.settings import Settings, parse_settings, suggest
from straightanswer.core.taxonomy import Taxonomy, label_key
from straightanswer.reading.tables.rows import having, read_rows

BUNDLED = Path(__file__).with_name("libraries") / "evasion.jsonl"

# The names that the CAMSR-CoT libraries use for our fields.
_OTHER_NAMES = {
    "gold_label": "label",
    "interview_question": "question",
    "interview_answer": "answer",
    "reasoning": "reason",
}


class Example(Settings):
    """An anchor is a typical case of its label. A boundary is easily taken for `confused_as`."""

    type: Literal["anchor", "boundary"] = "anchor"
    label: str
    confused_as: str | None = None
    question: str
    answer: str
    sub_question: str | None = None
    reason: str | None = None
    interview: str | None = None
    # Only the gate's worked examples state one.
    confidence: Literal["High", "Medium", "Low"] | None = None

    @cached_property
    def marks(self) -> frozenset[tuple[str, ...]]:
        return marks_of(
            Exchange.of(self.question, self.answer, self.sub_question, interview=self.interview)
        )


def marks_of(exchange: Exchange) -> frozenset[tuple[str, ...]]:
    """An example that shares any of these with an item could give its gold label away."""
    reply = label_key(exchange.answer)
    marks: set[tuple[str, ...]] = {
        # These two outlast cleaning, which changes the words.
        ("id", exchange.id),
        ("interview", exchange.interview or exchange.id),
        ("turn", label_key(exchange.question)),
        ("pair", label_key(exchange.sub_question), reply),
    }
    # Short replies such as "No comment" recur by chance; a long one is the same exchange.
    if len(reply) > 80:
        marks.add(("answer", reply))
    return frozenset(marks)


class Guide(Settings):
    """How to tell these labels apart."""

    labels: tuple[str, ...] = Field(min_length=1)
    text: str


class Notes(Settings):
    """The YAML file beside a library. A key that it leaves out keeps the bundled text."""

    definitions: dict[str, str] | None = None
    guides: tuple[Guide, ...] | None = None
    gate_examples: tuple[Example, ...] | None = None


def notes_path(library: Path) -> Path:
    return library.with_suffix(".guides.yaml")


@dataclass(frozen=True)
class Library:
    """Examples and guides in priority order, with labels spelled as the taxonomy spells them."""

    examples: tuple[Example, ...] = ()
    guides: tuple[Guide, ...] = ()
    # What the refined definitions add to each label's description in the taxonomy.
    definitions: tuple[tuple[str, str], ...] = ()
    gate_examples: tuple[Example, ...] = ()

    @classmethod
    def of_taxonomy(cls, taxonomy: Taxonomy) -> Self:
        """Return the examples in the taxonomy file, as anchors."""
        return cls(
            tuple(
                Example(label=c.name, question=e.question, answer=e.answer, reason=e.explanation)
                for c in taxonomy.categories
                for e in c.examples
            )
        )

    @classmethod
    def load(cls, path: Path | None, taxonomy: Taxonomy) -> "Library":
        """Read a library, or without a path return the default one for this taxonomy."""
        library: Library = cls.of_taxonomy(taxonomy)
        if taxonomy.has_default_labels:
            library = library._overlaid(BUNDLED, taxonomy)
        return library._overlaid(path, taxonomy) if path else library

    def save(self, path: Path) -> None:
        """Write the examples, and the guides beside them if there are any."""
        rows = (example.model_dump(exclude={"confidence"}) for example in self.examples)
        with replacing(path) as partial:
            partial.write_bytes(b"".join(orjson.dumps(row) + b"\n" for row in rows))
        if self.guides:
            notes = Notes(guides=self.guides).model_dump(mode="json", exclude_none=True)
            with replacing(notes_path(path)) as partial:
                text = yaml.safe_dump(notes, allow_unicode=True, sort_keys=False, width=100)
                partial.write_text(text, encoding="utf-8")

    def anchors(self, labels: Sequence[str]) -> list[Example]:
        """Return the anchors of these labels, one of each before a second of any."""
        return in_turns(
            [e for e in self.examples if e.type == "anchor" and e.label == label]
            for label in labels
        )

    def boundaries(self, labels: Collection[str], about: str | None = None) -> list[Example]:
        """Return the boundaries among these labels, or those around one: its false alarms first."""
        among = [
            e
            for e in self.examples
            if e.type == "boundary" and e.label in labels and e.confused_as in labels
        ]
        if about is None:
            return among
        return [e for e in among if e.confused_as == about] + [e for e in among if e.label == about]

    def guides_for(self, labels: Collection[str], about: str | None = None) -> list[Guide]:
        return [
            guide
            for guide in self.guides
            if all(label in labels for label in guide.labels) and about in (None, *guide.labels)
        ]

    def _overlaid(self, path: Path, taxonomy: Taxonomy) -> "Library":
        library = replace(self, examples=tuple(_read_examples(path, taxonomy)))
        if not (beside := notes_path(path)).exists():
            return library
        notes, origin = Notes.load(beside), str(beside)
        if notes.definitions is not None:
            texts = notes.definitions.items()
            named = tuple((_label(name, taxonomy, origin), text) for name, text in texts)
            library = replace(library, definitions=named)
        if notes.guides is not None:
            guides = tuple(
                Guide(labels=tuple(_label(x, taxonomy, origin) for x in g.labels), text=g.text)
                for g in notes.guides
            )
            library = replace(library, guides=guides)
        if notes.gate_examples is not None:
            examples = tuple(_respelled(e, taxonomy, origin) for e in notes.gate_examples)
            library = replace(library, gate_examples=examples)
        return library


def in_turns(groups: Iterable[Sequence[Example]]) -> list[Example]:
    return [example for turn in zip_longest(*groups) for example in turn if example]


def pick(pool: Iterable[Example], count: int | None, *exchanges: Exchange) -> list[Example]:
    """Return the first examples that come from none of these items' own turns or interviews."""
    marks = frozenset().union(*map(marks_of, exchanges))
    picked: list[Example] = []
    for example in pool:
        if len(picked) == count:
            break
        if marks.isdisjoint(example.marks):
            picked.append(example)
    return picked


def _read_examples(path: Path, taxonomy: Taxonomy) -> list[Example]:
    names = {name: name for name in Example.model_fields} | _OTHER_NAMES
    fields = {label_key(name): field for name, field in names.items()}
    examples = []
    for row in read_rows(path, having("label", "gold_label")):
        origin = f"{path}, {row.place}"
        cells = ((fields.get(label_key(name)), value) for name, value in row.cells.items())
        known = {field: value for field, value in cells if field and value is not None}
        example = parse_settings(Example, known, origin)
        if example.type == "boundary" and not example.confused_as:
            raise InputError(f"{origin}: a boundary needs 'confused_as', the label it resembles.")
        examples.append(_respelled(example, taxonomy, origin))
    if not examples:
        raise InputError(f"{path}: this library holds no examples.")
    return examples


def _respelled(example: Example, taxonomy: Taxonomy, origin: str) -> Example:
    label, other = _label(example.label, taxonomy, origin), example.confused_as
    confused_as = _label(other, taxonomy, origin) if other else None
    return example.model_copy(update={"label": label, "confused_as": confused_as})


def _label(name: str, taxonomy: Taxonomy, origin: str) -> str:
    if (label := taxonomy.find(name)) is None:
        raise InputError(f"{origin}: unknown label '{name}'. {suggest(name, taxonomy.labels)}")
    return label
