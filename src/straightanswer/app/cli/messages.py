"""Messages and progress, which go to standard error."""

import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from straightanswer.report.text import printable

T = TypeVar("T")

SECONDS_BETWEEN_LOG_LINES = 10


def say(message: str) -> None:
    lines = printable(message).split("\n")
    if sys.stderr.isatty():
        width = shutil.get_terminal_size().columns
        whole_words = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
        lines = list(map(whole_words.fill, lines))
    print(*lines, sep="\n", file=sys.stderr)


def with_progress(items: Iterable[T], describe: Callable[[], str]) -> Iterator[T]:
    """Show a live line on a terminal, and an occasional one in a log, while items come."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.live import Live
        from rich.spinner import Spinner
        from rich.text import Text

        spinner = Spinner("dots")

        def current() -> Spinner:
            spinner.update(text=Text(describe()))
            return spinner

        console = Console(stderr=True)
        with Live(console=console, get_renderable=current, transient=True, redirect_stdout=False):
            yield from items
        return
    due = time.monotonic() + SECONDS_BETWEEN_LOG_LINES
    for item in items:
        if time.monotonic() > due:
            say(describe())
            due = time.monotonic() + SECONDS_BETWEEN_LOG_LINES
        yield item
