"""Taking values out of a reply, past any prose, fences and quoted transcript text around them."""

import json
import re
from collections.abc import Iterable
from typing import Any

from straightanswer.llm.chat import UnreadableReply

_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)


def without_thinking(reply: str) -> str:
    """Drop the reasoning that some servers leave at the start of a reply."""
    return _THINKING.sub("", reply)


def json_values(reply: str) -> list[Any]:
    """Return the outermost JSON objects and arrays in a reply, skipping prose and fences."""
    decoder, values, position = json.JSONDecoder(strict=False), [], 0
    reply = without_thinking(reply)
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


def tagged_fields(reply: str) -> dict[str, str]:
    """Read a tagged reply. Tags inside the analysis or the evidence are quotations."""
    rest = without_thinking(reply)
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
    return fields


def pattern_matches(reply: str, pattern: re.Pattern[str]) -> list[dict[str, Any]]:
    """Return each match's named groups, with what it picks out under `name`."""
    return [
        {"name": match[min(pattern.groups, 1)], "explanation": reply} | match.groupdict()
        for match in pattern.finditer(without_thinking(reply))
    ]


def text_of(value: object) -> str | None:
    # A JSON escape can spell half a surrogate pair, which no file or store accepts.
    clean = value.encode(errors="replace").decode().strip() if isinstance(value, str) else None
    return clean or None


def texts_of(entries: Iterable[object]) -> list[str]:
    """Return a list's strings. An object stands for the first string in it."""
    inner = (entry.values() if isinstance(entry, dict) else [entry] for entry in entries)
    firsts = (next(filter(None, map(text_of, values)), None) for values in inner)
    return [text for text in firsts if text]
