"""Asking for a label in a format, and reading the reply. Nothing is guessed from the reasoning."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from straightanswer.core.exchange import Exchange
from straightanswer.core.taxonomy import Taxonomy, label_key
from straightanswer.llm.chat import UnreadableReply
from straightanswer.methods.prompting.settings import Format, PromptedModel

T = TypeVar("T")

LEVELS = ("High", "Medium", "Low")
TEXT = {"type": "string"}

_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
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
            lambda reply: read_tags(reply, choices),
            lambda exchange: f"<label>{assumed(exchange)}</label>",
            expected_tokens=170,
        )
    if chosen == "text" and model.pattern:
        pattern = model.pattern.compiled()
        return Form(
            f"Name one of: {listed}. Reply in text that matches this pattern: {pattern.pattern}",
            lambda reply: _read_pattern(reply, pattern, choices),
            lambda exchange: _STAND_IN + assumed(exchange),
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


def json_values(reply: str) -> list[Any]:
    """Return the outermost JSON objects and arrays in a reply, skipping prose and fences."""
    decoder, values, position = json.JSONDecoder(strict=False), [], 0
    reply = _THINKING.sub("", reply)
    for opening in re.finditer(r"[{\[]", reply):
        if opening.start() >= position:
            try:
                value, position = decoder.raw_decode(reply, opening.start())
            except json.JSONDecodeError as error:
                # What lies inside a broken value may be quoted transcript text.
                unclosed = error.msg.startswith("Unterminated")
                position = len(reply) if unclosed else error.pos
            except (RecursionError, ValueError):
                break
            else:
                values.append(value)
    return values


def json_object(reply: str, *keys: str) -> dict[str, Any]:
    """Return the last object with one of these keys: an earlier one may be a quotation."""
    for value in reversed(json_values(reply)):
        if isinstance(value, dict):
            fields = {name.lower(): entry for name, entry in value.items()}
            if any(key in fields for key in keys):
                return fields
    raise UnreadableReply(f"the reply holds no JSON object with '{keys[0]}'")


def json_list(reply: str) -> list[Any]:
    """Return the list that a reply gives, bare or under any key, since prompts name it freely."""
    for value in reversed(json_values(reply)):
        for entry in value.values() if isinstance(value, dict) else [value]:
            if isinstance(entry, list) and entry:
                return entry
    raise UnreadableReply("the reply holds no JSON list")


def reading_of(fields: Mapping[str, Any], choices: Choices) -> Reading:
    stated, quote = fields.get("confidence"), fields.get("evidence", fields.get("quote"))
    return Reading(
        choices.resolve(fields.get("name", fields.get("label"))),
        _text(fields.get("explanation")),
        quote if isinstance(quote, str) else None,
        _number(stated),
        _level(stated),
    )


def read_tags(reply: str, choices: Choices) -> Reading:
    """Read a tagged reply. Tags inside the analysis or the evidence are quotations."""
    rest = _THINKING.sub("", reply)
    fields: dict[str, str] = {}
    for tag, key in (("analysis", "explanation"), ("evidence", "evidence")):
        if not (opened := re.search(f"<{tag}>", rest, re.IGNORECASE)):
            continue
        closed = list(re.finditer(f"</{tag}>", rest[opened.end() :], re.IGNORECASE))
        if closed:
            inside = rest[opened.end() :]
            fields[key] = inside[: closed[-1].start()]
            rest = rest[: opened.start()] + inside[closed[-1].end() :]
        elif not rest.rstrip().lower().endswith("</label>"):
            raise UnreadableReply(f"the reply stops inside <{tag}>")
    for tag in ("confidence", "label"):
        if found := re.findall(f"<{tag}>([^<]*)</{tag}>", rest, re.IGNORECASE):
            fields[tag] = found[-1]
    if "label" not in fields:
        raise UnreadableReply("the reply has no <label>")
    return reading_of(fields, choices)


def pattern_matches(reply: str, pattern: re.Pattern[str]) -> list[dict[str, Any]]:
    """Return each match's named groups, with what it picks out under `name`."""
    return [
        {"name": match[min(pattern.groups, 1)], "explanation": reply} | match.groupdict()
        for match in pattern.finditer(_THINKING.sub("", reply))
    ]


def _read_pattern(reply: str, pattern: re.Pattern[str], choices: Choices) -> Reading:
    if reply.startswith(_STAND_IN):
        return Reading(reply.removeprefix(_STAND_IN))
    if not (matches := pattern_matches(reply, pattern)):
        raise UnreadableReply("the reply does not match the pattern")
    return reading_of(matches[0], choices)


def _text(value: object) -> str | None:
    # A JSON escape can spell half a surrogate pair, which no file or store accepts.
    clean = value.encode(errors="replace").decode().strip() if isinstance(value, str) else None
    return clean or None


def _number(stated: object) -> float | None:
    try:
        number = float(str(stated))
    except ValueError:
        return None
    return number if 0 <= number <= 1 else None


def _level(stated: object) -> str | None:
    return next((level for level in LEVELS if label_key(str(stated)) == level.lower()), None)
