"""The labels and how they nest. No label name appears in code outside the taxonomy files."""

import re
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from straightanswer.core.settings import Settings, suggest

BUNDLED = Path(__file__).with_name("taxonomies")


class Example(Settings):
    question: str
    answer: str
    explanation: str = ""


class Category(Settings):
    name: str
    description: str = ""
    map_to: str | None = None
    plain: str | None = None
    aliases: tuple[str, ...] = ()
    examples: tuple[Example, ...] = ()


class LevelMapping(Settings):
    """The coarse level that categories map to."""

    enabled: bool = True
    label_property: str = "clarity_label"
    labels: tuple[str, ...] = ()
    aliases: dict[str, str] = Field(default_factory=dict)


class Taxonomy(Settings):
    """Fine labels (`categories`), optionally grouped under coarse ones (`mapping`).

    Without a mapping each label is its own coarse label.
    """

    name: str = "custom"
    version: str = "1"
    description: str = ""
    label_property: str = "evasion_label"
    mapping: LevelMapping | None = None
    categories: tuple[Category, ...] = Field(min_length=2)
    # The labels that the first step of `staged` decides.
    gate: tuple[str, ...] = ()
    # The plain word that accuses someone, which is held to a higher standard of confidence.
    unanswered: str | None = None

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        if len({label_key(label) for label in self.labels}) < len(self.labels):
            raise ValueError("two categories have the same name")
        for label, parent in self.parents.items():
            if parent not in self.clarity_labels:
                hint = suggest(parent, self.clarity_labels)
                raise ValueError(f"category '{label}' needs a 'map-to' from the mapping. {hint}")
        for label in self.gate:
            if label not in self.labels:
                raise ValueError(f"gate: unknown label '{label}'. {suggest(label, self.labels)}")
        if self.unanswered and self.unanswered not in self.words:
            hint = suggest(self.unanswered, self.words)
            raise ValueError(f"unanswered: no category has this plain word. {hint}")
        return self

    @staticmethod
    def default() -> "Taxonomy":
        return _bundled("evasion")

    @staticmethod
    def named(name_or_path: "str | Path | Taxonomy | None") -> "Taxonomy":
        """Return a bundled taxonomy (`evasion`, the default, or `clarity`) or read a file."""
        if isinstance(name_or_path, Taxonomy):
            return name_or_path
        name = str(name_or_path or "evasion")
        return _bundled(name) if name in bundled_names() else Taxonomy.load(Path(name))

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(category.name for category in self.categories)

    @cached_property
    def has_default_labels(self) -> bool:
        """Whether the bundled examples and guides, which are keyed by label, apply."""
        return set(self.labels) == set(Taxonomy.default().labels)

    @cached_property
    def has_levels(self) -> bool:
        return self.mapping is not None and self.mapping.enabled

    @cached_property
    def clarity_only(self) -> bool:
        """Whether the categories are themselves clarity labels, with no evasion level below."""
        return not self.has_levels and label_key(self.label_property) == "claritylabel"

    @cached_property
    def parents(self) -> dict[str, str]:
        return {
            category.name: (category.map_to or "") if self.has_levels else category.name
            for category in self.categories
        }

    @cached_property
    def clarity_labels(self) -> tuple[str, ...]:
        listed = self.mapping.labels if self.mapping and self.has_levels else ()
        return listed or tuple(dict.fromkeys(filter(None, self.parents.values())))

    @cached_property
    def plain(self) -> dict[str, str]:
        """Each label's word in summaries for people."""
        return {category.name: category.plain or category.name for category in self.categories}

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.plain.values()))

    def levels(self, label: str) -> tuple[str, str | None]:
        """Return the clarity and evasion labels that a category stands for.

        >>> Taxonomy.default().levels("Deflection")
        ('Ambivalent', 'Deflection')
        """
        return self.parents[label], None if self.clarity_only else label

    def find(self, text: str) -> str | None:
        """Return the category that `text` names, ignoring case, spacing and punctuation."""
        return self._categories_by_key.get(label_key(text))

    def find_clarity(self, text: str) -> str | None:
        """Return the clarity label that `text` names."""
        return self._clarity_by_key.get(label_key(text)) if self.has_levels else self.find(text)

    @cached_property
    def _categories_by_key(self) -> dict[str, str]:
        return {
            label_key(name): category.name
            for category in self.categories
            for name in (*category.aliases, category.name)
        }

    @cached_property
    def _clarity_by_key(self) -> dict[str, str]:
        aliases = self.mapping.aliases if self.mapping else {}
        names = aliases | {label: label for label in self.clarity_labels}
        return {label_key(name): label for name, label in names.items()}


@lru_cache(maxsize=1024)
def label_key(text: str) -> str:
    """Reduce a label or column name to what stays the same however people type it."""
    return re.sub(r"[\W_]+", "", text.casefold())


@cache
def bundled_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in BUNDLED.glob("*.yaml")))


@cache
def _bundled(name: str) -> Taxonomy:
    return Taxonomy.load(BUNDLED / f"{name}.yaml")
