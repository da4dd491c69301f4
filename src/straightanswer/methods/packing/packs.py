"""Putting many items into one request, each answer once."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count

from straightanswer.core.exchange import Exchange, text_hash
from straightanswer.core.sentences import sentence_spans
from straightanswer.llm.chat import estimate_tokens

Members = dict[str, Exchange]
"""Exchanges by their cache key."""

# An item's id and reply line, and a turn's heading, beyond the texts themselves.
ITEM_TOKENS, TURN_TOKENS = 20, 10
_SENTENCE_NUMBER = re.compile(r"\[(\d+)\]")
_LETTERS = "bcdfghjkmnpqrtvwxz"


@dataclass(frozen=True, slots=True)
class Pack:
    """A request's text and members: all that is needed to read its reply in a later process."""

    system: str
    user: str
    # By id: the item's cache key, and its answer's sentence spans.
    members: dict[str, tuple[str, list[tuple[int, int]]]]


def by_answer(members: Mapping[str, Exchange]) -> list[Members]:
    """Group items that share a turn and its answer, wherever they stand in the input."""
    groups: dict[tuple[str, str], Members] = defaultdict(dict)
    for key, exchange in members.items():
        groups[exchange.question, exchange.answer][key] = exchange
    return list(groups.values())


def group_tokens(group: Members) -> int:
    """Estimate what one answer with its sub-questions adds to a request and its reply."""
    first = next(iter(group.values()))
    texts = {first.question, *(exchange.sub_question for exchange in group.values())}
    shared = TURN_TOKENS + estimate_tokens(first.answer)
    return shared + sum(map(estimate_tokens, texts)) + ITEM_TOKENS * len(group)


def divide(groups: list[Members], most_items: int, most_tokens: int) -> Iterator[list[Members]]:
    """Cut groups into packs. Only a group with more items than a pack holds is itself cut."""
    pack: list[Members] = []
    items = tokens = 0
    for whole in groups:
        entries = list(whole.items())
        for start in range(0, len(entries), most_items):
            group = dict(entries[start : start + most_items])
            size = group_tokens(group)
            if pack and (items + len(group) > most_items or tokens + size > most_tokens):
                yield pack
                pack, items, tokens = [], 0, 0
            pack.append(group)
            items, tokens = items + len(group), tokens + size
    if pack:
        yield pack


def write_pack(groups: list[Members], preface: str = "") -> Pack:
    """Write items so that none can pose as another, or as a result.

    Each text stays on one line, and ids start with letters that no text has before a number.
    """
    exchanges = [exchange for group in groups for exchange in group.values()]
    prefix = _unused_prefix(
        " ".join(f"{e.question} {e.answer} {e.sub_question}" for e in exchanges)
    )
    ids = (f"{prefix}{number}" for number in count(1))
    members, blocks = {}, [preface] if preface else []
    for group in groups:
        first = next(iter(group.values()))
        spans = sentence_spans(first.answer)
        numbered = (f"[{n}] {_flat(first.answer[a:b])}" for n, (a, b) in enumerate(spans, 1))
        asked = [_flat(exchange.sub_question) for exchange in group.values()]
        turn = _flat(first.question)
        lines = [] if asked == [turn] else [f"Turn: {turn}"]
        for key, sub_question in zip(group, asked, strict=True):
            members[name := next(ids)] = (key, spans)
            lines.append(f"{name} {sub_question}")
        blocks.append("\n".join([*lines, f"Reply: {' '.join(numbered)}"]))
    return Pack("", "\n\n".join(blocks), members)


def _flat(text: str) -> str:
    return _SENTENCE_NUMBER.sub(r"(\1)", " ".join(text.split()))


def _unused_prefix(text: str) -> str:
    lowered, number, prefix = text.lower(), int(text_hash(text), 16), ""
    while not prefix or re.search(rf"(?<![a-z]){prefix}\d", lowered):
        number, letter = divmod(number, len(_LETTERS))
        prefix += _LETTERS[letter]
    return prefix
