"""Changes to a text that remember where each part came from."""

from bisect import bisect_right
from collections.abc import Iterable

from straightanswer.core.exchange import Span

Edit = tuple[int, int, str]
"""Start, end and what to put there."""


class Rewrite:
    """A text after edits, which are given in order and do not overlap."""

    def __init__(self, original: str, edits: Iterable[Edit]) -> None:
        pieces: list[str] = []
        self._starts: list[int] = []
        # For each piece: its span in the original, and whether it is a copy of that span.
        self._origins: list[tuple[int, int, bool]] = []
        position = length = 0
        for start, end, new in (*edits, (len(original), len(original), "")):
            kept = original[position:start], (position, start, True)
            for piece, origin in (kept, (new, (start, end, False))):
                if piece:
                    pieces.append(piece)
                    self._starts.append(length)
                    self._origins.append(origin)
                    length += len(piece)
            position = end
        self.text = "".join(pieces)

    def original_span(self, span: Span) -> Span:
        start, end = span
        return self._origin(start)[0], self._origin(max(end - 1, start))[1]

    def _origin(self, position: int) -> Span:
        """Return where one character came from."""
        piece = bisect_right(self._starts, position) - 1
        start, end, copied = self._origins[piece]
        offset = start + position - self._starts[piece]
        return (offset, offset + 1) if copied else (start, end)
