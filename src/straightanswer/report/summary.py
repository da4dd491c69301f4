"""How the questions were answered, counted by respondent in plain words."""

from collections import Counter, defaultdict

from straightanswer.core.outcome import NOT_A_QUESTION, UNSURE, outcome, outcomes, plain_word
from straightanswer.core.result import Result
from straightanswer.core.taxonomy import Taxonomy

# With fewer exchanges, a percentage suggests a precision that is not there.
FEWEST_FOR_PERCENTAGES = 20
UNNAMED = "(unnamed)"


class Summary:
    def __init__(self, taxonomy: Taxonomy) -> None:
        self.taxonomy = taxonomy
        self.by_respondent: dict[str, Counter[str]] = defaultdict(Counter)
        self.total: Counter[str] = Counter()
        self._leanings: Counter[str] = Counter()

    def add(self, result: Result) -> None:
        word = outcome(result, self.taxonomy)
        if word != NOT_A_QUESTION:
            self.by_respondent[result.respondent or UNNAMED][word] += 1
            self.total[word] += 1
        if word == UNSURE and result.label:
            self._leanings[plain_word(result.label, self.taxonomy)] += 1

    @property
    def leanings(self) -> str | None:
        """Say which way the unsure verdicts lean, without adding them to anyone's count."""
        words = (word for word in outcomes(self.taxonomy) if self._leanings[word])
        listed = ", ".join(f"{self._leanings[word]:,} {word}" for word in words)
        return f"The model's best guesses where it is unsure: {listed}." if listed else None

    @property
    def words(self) -> list[str]:
        """The words to show: all of the taxonomy's, and the others where they occur."""
        always = self.taxonomy.words
        return [word for word in outcomes(self.taxonomy) if word in always or self.total[word]]

    def busiest(self) -> list[tuple[str, Counter[str]]]:
        """Return each respondent's counts, starting with whoever was asked most."""
        return sorted(self.by_respondent.items(), key=lambda entry: -entry[1].total())


def percentage(counts: Counter[str], word: str) -> str | None:
    """Return a word's share, or None where there are too few exchanges to give one."""
    total = counts.total()
    return f"{counts[word] / total:.0%}" if total >= FEWEST_FOR_PERCENTAGES else None
