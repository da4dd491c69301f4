"""The one-line reply: `ID sSENTENCE Label70 Other30`, with an optional `| explanation`."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from straightanswer.core.taxonomy import Taxonomy, label_key

# Shares that add up to far from 100 are not what was asked for, such as a line cut short.
FEWEST_PERCENT, MOST_PERCENT = 80, 120


@dataclass(frozen=True, slots=True)
class Line:
    # In the order of the taxonomy's labels, adding up to 1.
    distribution: list[float]
    # Counted from 1. With 0, no sentence bears on the question.
    sentence: int
    explanation: str | None


class Codes:
    """A one-word name for each label: real words cost no more tokens than invented codes."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        self.labels = taxonomy.labels
        self.of: dict[str, str] = {}
        for category in taxonomy.categories:
            words = [name for name in (category.name, *category.aliases) if name.isalpha()]
            joined = "".join(word.capitalize() for word in re.findall(r"[^\W_]+", category.name))
            code = words[0] if words and taxonomy.find(words[0]) == category.name else joined
            # A share follows the code directly, so the code cannot end in a digit.
            self.of[category.name] = f"{code}_" if code[-1:].isdigit() else code
        self._labels = {label_key(code): label for label, code in self.of.items()}
        names = "|".join(sorted(map(re.escape, self.of.values()), key=len, reverse=True))
        self._share = re.compile(rf"({names})[ :=]{{0,3}}(\d{{1,3}})%?", re.IGNORECASE)

    def read(self, reply: str, sentences: Mapping[str, int]) -> dict[str, Line]:
        """Return the sound lines by id, given each id's number of sentences.

        An id that starts two lines has none: there is no telling which is meant.
        """
        found: dict[str, list[str]] = defaultdict(list)
        for text in reply.rpartition("</think>")[2].split("\n"):
            first, _, rest = " ".join(text.split()).strip("-*` ").partition(" ")
            if (name := first.strip(".:*").lower()) in sentences:
                found[name].append(rest)
        lines = {
            n: self._line(texts[0], sentences[n]) for n, texts in found.items() if not texts[1:]
        }
        return {name: line for name, line in lines.items() if line}

    def _line(self, text: str, sentences: int) -> Line | None:
        figures, _, explanation = text.partition("|")
        match = re.match(r"\[?s?(\d{1,6})\]?,? (.+)", figures, re.IGNORECASE)
        if not match or int(match[1]) > sentences or self._share.sub("", match[2]).strip(" ,;"):
            return None
        pairs = self._share.findall(match[2])
        shares = {self._labels.get(label_key(code)): int(share) for code, share in pairs}
        total = sum(shares.values())
        if (
            None in shares
            or len(shares) < len(pairs)
            or not FEWEST_PERCENT <= total <= MOST_PERCENT
        ):
            return None
        distribution = [shares.get(label, 0) / total for label in self.labels]
        return Line(distribution, int(match[1]), explanation.strip() or None)
