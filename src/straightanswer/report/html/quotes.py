"""Cutting an answer into what a reader sees: stretches by speaker, highlights and quotes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from straightanswer.core.exchange import Exchange, Passage, Span

SHORTEST_PARAGRAPH = 250


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    # The keys of the highlights that cover this text, and of those that end with it.
    marks: tuple[int, ...] = ()
    ends: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Stretch:
    """Words that one person spoke without a break."""

    speaker: str | None
    location: str | None
    after_gap: bool
    pieces: list[Piece]


@dataclass(frozen=True, slots=True)
class Quote:
    stretches: list[Stretch]
    starts_late: bool
    ends_early: bool


def paragraphs(exchange: Exchange, highlights: Mapping[int, Span]) -> list[Stretch]:
    """Return the whole answer, with long speeches divided where the source began a new passage."""
    answer = exchange.answer
    breaks: list[Passage] = []
    for before, after in pairwise(exchange.passages):
        long = after.start - (breaks[-1].start if breaks else 0) > SHORTEST_PARAGRAPH
        at_full_stop = answer[before.start : after.start].rstrip().endswith((".", "?", "!", "”"))
        if _is_break(before, after) or (long and at_full_stop):
            breaks.append(after)
    return _stretches(exchange, (0, len(answer)), breaks, highlights)


def quote(exchange: Exchange, evidence: Span, sentences: Sequence[Span]) -> Quote:
    """Return the evidence's whole sentences, with the one before and the one after."""
    answer = exchange.answer
    start, end = evidence
    touched = [index for index, span in enumerate(sentences) if span[0] < end and start < span[1]]
    if touched:
        start = min(start, sentences[max(touched[0] - 1, 0)][0])
        end = max(end, sentences[min(touched[-1] + 1, len(sentences) - 1)][1])
    pairs = pairwise(exchange.passages)
    breaks = [b for a, b in pairs if start < b.start < end and _is_break(a, b)]
    parts = _stretches(exchange, (start, end), breaks, {0: evidence})
    return Quote(parts, bool(answer[:start].strip()), bool(answer[end:].strip()))


def _is_break(before: Passage, after: Passage) -> bool:
    return after.after_gap or after.speaker != before.speaker


def _stretches(
    exchange: Exchange, within: Span, breaks: list[Passage], highlights: Mapping[int, Span]
) -> list[Stretch]:
    start, end = within
    first = exchange.passage_at(start)
    cuts = [start, *(passage.start for passage in breaks), end]
    return [
        Stretch(
            (passage and passage.speaker) or exchange.respondent,
            passage.location if passage else None,
            bool(passage and passage.after_gap and span[0] == passage.start),
            _pieces(exchange.answer, span, highlights),
        )
        for passage, span in zip([first, *breaks], pairwise(cuts), strict=True)
    ]


def _pieces(answer: str, within: Span, highlights: Mapping[int, Span]) -> list[Piece]:
    text = answer[within[0] : within[1]]
    start, end = within[1] - len(text.lstrip()), within[0] + len(text.rstrip())
    inside = {cut for span in highlights.values() for cut in span if start < cut < end}
    return [
        Piece(
            answer[left:right],
            tuple(key for key, span in highlights.items() if span[0] <= left < span[1]),
            tuple(key for key, span in highlights.items() if left < min(span[1], end) <= right),
        )
        for left, right in pairwise([start, *sorted(inside), end])
    ]
