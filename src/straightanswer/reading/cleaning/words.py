"""The steps that repair words which no dictionary knows."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from straightanswer.reading.cleaning.edits import Edit

# Capitalised words are left alone, as an unknown one is most likely a name.
_WORD = re.compile(r"(?<![\w'’/@-])[a-z]{4,40}(?![\w'’/@-])")
_KNOWN_WORDS = 250_000
# On the Zipf scale: once in a million words.
_COMMON = 3.0


def spelling(text: str) -> Iterator[Edit]:
    return _repairs(text, _respelled)


def spacing(text: str) -> Iterator[Edit]:
    return _repairs(text, _spaced)


def _repairs(text: str, repair: Callable[[str], str | None]) -> Iterator[Edit]:
    known = _known()
    for match in _WORD.finditer(text):
        if match[0] not in known and (repaired := repair(match[0])):
            yield match.start(), match.end(), repaired


@cache
def _known() -> frozenset[str]:
    from wordfreq import top_n_list

    return frozenset(top_n_list("en", _KNOWN_WORDS))


@cache
def _common() -> dict[str, int]:
    """Return the common words with their rank."""
    from wordfreq import get_frequency_dict

    frequent = (w for w, share in get_frequency_dict("en").items() if share > 10 ** (_COMMON - 9))
    return {word: rank for rank, word in enumerate(frequent) if word.isalpha()}


@lru_cache(maxsize=65_536)
def _respelled(word: str) -> str | None:
    """Find a common word that this is a slip for. A shorter one would drop a run-on word."""
    from rapidfuzz import fuzz, process

    ranks = _common()
    near = process.extract(word, ranks.keys(), scorer=fuzz.ratio, limit=15, score_cutoff=75)
    fitting = [(score, other) for other, score, _ in near if 0 <= len(other) - len(word) <= 3]

    def merit(candidate: tuple[float, str]) -> tuple[float, int, int]:
        score, other = candidate
        return score, (other[0] == word[0]) + (other[-1] == word[-1]), -ranks[other]

    return max(fitting, key=merit)[1] if fitting else None


@lru_cache(maxsize=65_536)
def _spaced(word: str) -> str | None:
    import wordninja

    parts = wordninja.split(word)
    sound = len(parts) > 1 and all(len(part) >= 3 and part in _common() for part in parts)
    return " ".join(parts) if sound else None
