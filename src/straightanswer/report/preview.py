"""What `read` shows: the speakers, the exchanges, and what was left out and why."""

import shutil
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from straightanswer.core.exchange import Exchange, Item
from straightanswer.reading.transcript import LeftOut, Speaker, Transcript
from straightanswer.report.table import Table
from straightanswer.report.text import counted, one_line

MOST_SPEAKERS = 30
MOST_ROWS = 200
EXAMPLES_PER_REASON = 4
WIDTH_IN_A_FILE = 160


class Preview:
    """Prints parts as they pass. `brief` leaves out the text; `in_full` shortens nothing."""

    def __init__(self, brief: bool = False, in_full: bool = False) -> None:
        self.brief, self.in_full = brief, in_full
        self.width = shutil.get_terminal_size().columns if sys.stdout.isatty() else WIDTH_IN_A_FILE

    def passing(self, parts: Iterable[Item | Transcript]) -> Iterator[Item | Transcript]:
        def table_name(part: Item | Transcript) -> str | None:
            return part.exchange.source or "" if isinstance(part, Item) else None

        for table, group in groupby(parts, table_name):
            count = 0
            for count, part in enumerate(group, 1):
                if isinstance(part, Transcript):
                    self._transcript(part)
                elif not self.brief and (self.in_full or count <= MOST_ROWS):
                    self._turn([part.exchange])
                yield part
            if table is not None:
                hidden = count > MOST_ROWS and not (self.brief or self.in_full)
                shown = f" (the first {MOST_ROWS} are shown; --all shows the rest)" * hidden
                print(f"\n{one_line(table)}: a table of {counted(count, 'exchange')}{shown}\n")

    def _transcript(self, transcript: Transcript) -> None:
        turns = [
            list(group) for _, group in groupby(transcript.exchanges, lambda found: found.turn)
        ]
        interrupted = sum(exchange.interrupted for exchange in transcript.exchanges)
        print(
            f"{one_line(transcript.source)}: {counted(len(transcript.exchanges), 'exchange')} in "
            f"{counted(len(turns), 'question turn')}"
            + f", {interrupted} interrupted"
            * bool(interrupted)
        )
        self._speakers(transcript.speakers)
        for exchanges in () if self.brief else turns:
            self._turn(exchanges)
        self._left_out(transcript.left_out)
        print()

    def _speakers(self, speakers: Sequence[Speaker]) -> None:
        rows: list[list[str | int]] = []
        for role, group in groupby(speakers, lambda speaker: speaker.role):
            members = list(group)
            shown = members if self.in_full else members[:MOST_SPEAKERS]
            for speaker in shown:
                also = f" (also {', '.join(speaker.aliases[:3])})" if speaker.aliases else ""
                rows.append([one_line(speaker.name + also, 60), role, speaker.turns])
            if rest := members[len(shown) :]:
                rows.append([f"{len(rest)} more", role, sum(speaker.turns for speaker in rest)])
        Table(["Speaker", "role", "turns"], rows).print()

    def _turn(self, exchanges: Sequence[Exchange]) -> None:
        first = exchanges[0]
        replying = dict.fromkeys(passage.speaker for passage in first.passages) or [
            first.respondent
        ]
        facts = (
            first.location,
            first.asker,
            first.thread and f"thread {first.thread}",
        )
        print()
        self._print(" · ".join(fact for fact in facts if fact))
        for exchange in exchanges:
            put_to = (
                f"(to {exchange.respondent}) "
                if exchange.respondent and list(replying) != [exchange.respondent]
                else ""
            )
            cut = "(interrupted) " * exchange.interrupted
            self._print(cut + put_to + exchange.sub_question, "  Q  ", lines=3)
        names = ", ".join(name for name in replying if name)
        self._print(f"{names}: {first.answer}" if names else first.answer, "  A  ")

    def _left_out(self, left_out: Sequence[LeftOut]) -> None:
        by_reason = defaultdict(list)
        for entry in left_out:
            by_reason[entry.reason].append(entry)
        if self.brief:
            counts = ", ".join(
                f"{reason} ({len(entries)})" for reason, entries in by_reason.items()
            )
            print(f"\nLeft out: {counts or 'nothing'}.")
            return
        print("\nLeft out" if left_out else "\nNothing was left out.")
        for reason, entries in by_reason.items():
            print(f"  {reason} ({len(entries)})")
            shown = entries if self.in_full else entries[:EXAMPLES_PER_REASON]
            for entry in shown:
                place = " · ".join(filter(None, (entry.location, entry.speaker)))
                self._print(f"{place}: {entry.text}", "    ")
            if len(entries) > len(shown):
                print(f"    and {len(entries) - len(shown):,} more (--all shows them)")

    def _print(self, text: str, prefix: str = "", lines: int = 1) -> None:
        width = max(self.width - len(prefix), 20)
        text = (
            one_line(text) if self.in_full else one_line(text[: 2 * lines * width], lines * width)
        )
        wrapped = textwrap.wrap(text, width) if sys.stdout.isatty() else [text]
        print(prefix + ("\n" + " " * len(prefix)).join(wrapped))
