"""Asking for a label in a format, and reading the reply. Nothing is guessed from the reasoning."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange
from straightanswer.core.taxonomy import Taxonomy, label_key
from straightanswer.llm.chat import UnreadableReply
from straightanswer.methods.prompting.parsing import (
    json_list,
    json_object,
    pattern_matches,
    tagged_fields,
    text_of,
)
from straightanswer.methods.prompting.settings import Format, PromptedModel

T = TypeVar("T")

LEVELS = ("High", "Medium", "Low")
TEXT = {"type": "string"}

# Text cannot be written to fit an arbitrary pattern, so a dry run's reply is marked as such.
_STAND_IN = "\0dry run: "
_QUOTE_HINT = "the words of the reply that decide the label, copied exactly, one sentence at most"


@dataclass(frozen=True, slots=True)
class Form(Generic[T]):
    """One kind of reply: how to ask for it, how to read it, and what a dry run assumes."""

    instructions: str
    read: Callable[[str], T]
    stand_in: Callable[[Exchange], str]
    expected_tokens: int
    schema: Mapping[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class Reading:
    """What a reply says about one item."""

    label: str
    explanation: str | None = None
    quote: str | None = None
    # A stated number from 0 to 1, or a stated level.
    confidence: float | None = None
    level: str | None = None


@dataclass(frozen=True)
class Choices:
    """The labels that a reply may name."""

    taxonomy: Taxonomy
    labels: Sequence[str]
    # A choice that stands for every label outside `labels`.
    rest: str | None = None
    # Further choices by key, such as a judge's assent.
    extra: Mapping[str, str] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [*self.labels, *filter(None, [self.rest])]

    def resolve(self, text: object) -> str:
        """Return the choice that `text` names, or refuse the reply."""
        name = re.sub(r"^\s*\d+[.)]\s+", "", text) if isinstance(text, str) else ""
        label = self.taxonomy.find(name)
        if label and label in self.labels:
            return label
        if self.rest and (label or label_key(name) == label_key(self.rest)):
            return self.rest
        if label_key(name) in self.extra:
            return self.extra[label_key(name)]
        raise UnreadableReply(f"the reply names none of the labels: {str(text)[:60]!r}")


def label_form(
    model: PromptedModel,
    choices: Choices,
    default: Format,
    likely: Callable[[Exchange], str] | None = None,
) -> Form[Reading]:
    """Return the model's format for naming one label. A dry run assumes the `likely` one."""
    chosen, assumed = model.format_or(default), likely or (lambda _: choices.names[0])
    listed = " | ".join(choices.names)
    if chosen == "tags":
        return Form(
            "Reply in exactly this form:\n"
            "<analysis>your reasoning, in a few sentences</analysis>\n"
            f"<evidence>{_QUOTE_HINT}; leave it empty if none do</evidence>\n"
            f"<confidence>{' | '.join(LEVELS)}</confidence>\n"
            f"<label>{listed}</label>",
            lambda reply: reading_of(tagged_fields(reply), choices),
            lambda exchange: f"<label>{assumed(exchange)}</label>",
            expected_tokens=170,
        )
    if chosen == "text" and model.pattern:
        pattern = model.pattern.compiled()
        return Form(
            f"Name one of: {listed}. Reply in text that matches this pattern: {pattern.pattern}",
            lambda reply: reading_of(_matches(reply, pattern)[0], choices),
            lambda exchange: _STAND_IN + json.dumps([assumed(exchange)]),
            expected_tokens=100,
        )
    return Form(
        "Reply with one JSON object and nothing else, with these keys in this order:\n"
        + label_keys(choices),
        lambda reply: reading_of(json_object(reply, "name", "label"), choices),
        lambda exchange: json.dumps({"name": assumed(exchange)}),
        expected_tokens=90,
        schema=object_schema(**label_properties(choices)),
    )


def list_form(
    model: PromptedModel,
    key: str,
    holding: str,
    entry_schema: Mapping[str, Any],
    read: Callable[[list[Any]], T],
    likely: Callable[[Exchange], Sequence[str]],
    expected_tokens: int,
) -> Form[T]:
    """Return the model's format for a list: JSON, or every match of its pattern."""
    chosen = model.format_or("json_object")
    if chosen == "tags":
        raise InputError(f"response-format: a list of {key} needs 'json_object' or 'text'.")
    if chosen == "text" and model.pattern:
        pattern = model.pattern.compiled()
        return Form(
            f"Write each of the {key} so that it matches this pattern: {pattern.pattern}",
            lambda reply: read(_matches(reply, pattern)),
            lambda exchange: _STAND_IN + json.dumps(likely(exchange)),
            expected_tokens,
        )
    return Form(
        f'Reply with one JSON object and nothing else. Its key "{key}" holds a list of {holding}',
        lambda reply: read(json_list(reply)),
        lambda exchange: json.dumps(likely(exchange)),
        expected_tokens,
        schema=object_schema(**{key: {"type": "array", "items": entry_schema}}),
    )


def label_keys(choices: Choices) -> str:
    return (
        f'"name": one of {" | ".join(choices.names)}\n'
        '"explanation": why, in one or two sentences\n'
        '"confidence": the chance that the label is right, a number from 0 to 1\n'
        f'"evidence": {_QUOTE_HINT}; "" if none do'
    )


def label_properties(choices: Choices) -> dict[str, Any]:
    return {
        "name": {"type": "string", "enum": choices.names},
        "explanation": TEXT,
        "confidence": {"type": "number"},
        "evidence": TEXT,
    }


def object_schema(**properties: Any) -> dict[str, Any]:
    """Return a schema in the strict form that every provider accepts."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def reading_of(fields: Mapping[str, Any], choices: Choices) -> Reading:
    stated, quote = fields.get("confidence"), fields.get("evidence", fields.get("quote"))
    return Reading(
        choices.resolve(fields.get("name", fields.get("label"))),
        text_of(fields.get("explanation")),
        quote if isinstance(quote, str) else None,
        _number(stated),
        _level(stated),
    )


def _matches(reply: str, pattern: re.Pattern[str]) -> list[dict[str, Any]]:
    if reply.startswith(_STAND_IN):
        return [{"name": name} for name in json_list(reply)]
    if not (matches := pattern_matches(reply, pattern)):
        raise UnreadableReply("the reply does not match the pattern")
    return matches


def _number(stated: object) -> float | None:
    try:
        number = float(str(stated))
    except ValueError:
        return None
    return number if 0 <= number <= 1 else None


def _level(stated: object) -> str | None:
    return next((level for level in LEVELS if label_key(str(stated)) == level.lower()), None)
