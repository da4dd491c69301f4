"""Results on a terminal: the summary by respondent, then each exchange with its quote."""

import shutil
import sys
import tempfile
import textwrap
from collections import Counter
from collections.abc import Iterable

from rich.console import Console
from rich.style import Style

from straightanswer.core.outcome import FAILED, INTERRUPTED, UNSURE, outcome, plain_word
from straightanswer.core.result import Result
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.report.summary import Summary, percentage
from straightanswer.report.table import Table
from straightanswer.report.text import counted, one_line

MOST_RESPONDENTS = 15
# More columns than this do not fit a terminal, so the words go down the page.
MOST_WORDS_ACROSS = 7
LONGEST_QUOTE = 400
WIDEST = 110


def summary_table(summary: Summary) -> Table:
    def row(name: str, counts: Counter[str]) -> list[str | int]:
        shares = ((counts[word], percentage(counts, word)) for word in summary.words)
        return [name, counts.total(), *(f"{n} ({share})" if share else n for n, share in shares)]

    respondents = summary.busiest()
    rows = [row(name, counts) for name, counts in respondents[:MOST_RESPONDENTS]]
    if rest := respondents[MOST_RESPONDENTS:]:
        rows.append(row(counted(len(rest), "other"), sum((c for _, c in rest), Counter())))
    if len(respondents) > 1:
        rows.append(row("All", summary.total))
    notes = [summary.leanings] if summary.leanings else []
    if len(summary.words) <= MOST_WORDS_ACROSS:
        return Table(["Respondent", "asked", *summary.words], rows, notes=notes)
    down = [
        [*(cells[:2] if at == 0 else (None, None)), word, count]
        for cells in rows
        for at, (word, count) in enumerate(zip(summary.words, cells[2:], strict=True))
    ]
    return Table(["Respondent", "asked", "label", "count"], down, notes=notes)


def print_results(results: Iterable[Result], taxonomy: Taxonomy) -> None:
    """Print the summary first. The exchanges wait in a file, as there may be any number."""
    summary, writer = Summary(taxonomy), _ExchangeWriter(taxonomy)
    with tempfile.TemporaryFile("w+", encoding="utf-8") as spool:
        for result in results:
            summary.add(result)
            spool.write(writer.describe(result))
        summary_table(summary).print()
        spool.seek(0)
        shutil.copyfileobj(spool, sys.stdout)


class _ExchangeWriter:
    """Builds plain strings: Rich's layout takes longer per exchange than the model does."""

    def __init__(self, taxonomy: Taxonomy) -> None:
        console = Console()
        self.taxonomy = taxonomy
        self.coloured = console.is_terminal and not (console.no_color or console.legacy_windows)
        self.width = min(console.width, WIDEST) if console.is_terminal else None
        self.colours = dict.fromkeys(taxonomy.words, "yellow") | {
            taxonomy.words[0]: "green",
            taxonomy.unanswered or FAILED: "red",
            FAILED: "magenta",
        }
        self.source: str | None = None
        self.turn: tuple[str | None, ...] | None = None

    def describe(self, result: Result) -> str:
        lines = []
        if result.source != self.source:
            self.source = result.source
            lines += ["", self._line(result.source or "", style="bold underline")]
        turn = (result.source, result.location, result.question, result.respondent)
        if turn != self.turn:
            self.turn = turn
            people = " → ".join(filter(None, (result.asker, result.respondent)))
            lines += ["", self._line(" · ".join(filter(None, (result.location, people))), 0, "dim")]
        lines.append(self._line(one_line(result.sub_question, LONGEST_QUOTE), 2, "bold"))
        word = outcome(result, self.taxonomy)
        lines.append(self._line(self._verdict(result, word), 4, self.colours.get(word, "cyan")))
        if result.evidence:
            speaker = (
                None if result.evidence_speaker == result.respondent else result.evidence_speaker
            )
            place = ", ".join(filter(None, (speaker, result.evidence_location)))
            quote = f"“{one_line(result.evidence, LONGEST_QUOTE)}”"
            lines.append(self._line(f"{quote} ({place})" if place else quote, 4))
        if result.explanation:
            lines.append(self._line(result.explanation, 4, "dim"))
        return "\n".join(lines) + "\n"

    def _verdict(self, result: Result, word: str) -> str:
        if result.label is None:
            return f"{word}: {result.error}" if result.error else word
        if result.labelled_by == "person":
            return f"{word} ({result.label}), as reviewed by a person"
        if word in (UNSURE, INTERRUPTED):
            other = f", or {result.runner_up}" if result.runner_up and word == UNSURE else ""
            leaning = plain_word(result.label, self.taxonomy)
            return f"{word}: leans to {leaning} ({result.label}{other})"
        return f"{word} ({result.label})" if word != result.label else word

    def _line(self, text: str, indent: int = 0, style: str = "") -> str:
        margin = " " * indent
        line = margin + one_line(text)
        if self.width and len(line) > self.width:
            line = textwrap.fill(line, self.width, subsequent_indent=margin)
        return Style.parse(style).render(line) if style and self.coloured else line
