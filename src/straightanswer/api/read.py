"""Reading without labelling: see what was found, or save it to edit."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from straightanswer.api.arguments import Names, as_inputs, roles
from straightanswer.api.result_rows import check_not_input
from straightanswer.core.errors import InputError
from straightanswer.core.exchange import EXCHANGE_FIELDS, Exchange, Item
from straightanswer.reading.inputs import ReadOptions, expand, read_parts
from straightanswer.reading.transcript import Transcript
from straightanswer.report import rows

Part = Item | Transcript


class Reading:
    """A reading job. Iterating gives each transcript whole, and a table's rows one by one.

    Takes the inputs and reading options of `label`. A file that cannot be read goes to `problems`.
    """

    def __init__(
        self,
        *inputs: Any,
        respondent: Names = None,
        asker: Names = None,
        on_note: Callable[[str], None] = warnings.warn,
        **options: Any,
    ) -> None:
        self._inputs = [source for given in inputs for source in as_inputs(given)]
        if not self._inputs:
            raise InputError("Name a transcript, a table or a folder to read.")
        self._options = ReadOptions.from_options(options | roles(respondent, asker))
        self._note = on_note
        self._output: Path | None = None
        self.problems: list[InputError] = []

    def __iter__(self) -> Iterator[Part]:
        parts = self._parts()
        if (first := next(parts, None)) is None:
            raise InputError("\n".join(map(str, self.problems)) or "The input holds no exchanges.")
        yield from chain([first], parts)

    def write(self, path: str | Path, parts: Iterable[Part] | None = None) -> int:
        """Save the exchange rows, which `label` reads back, and return how many there were."""
        path = Path(path)
        check_not_input(path, *(given for given in self._inputs if isinstance(given, str | Path)))
        self._output = path.resolve()
        return rows.write_rows(
            exchange_rows(self if parts is None else parts), path, EXCHANGE_FIELDS
        )

    def _parts(self) -> Iterator[Part]:
        for source in expand(self._inputs, self.problems.append, self._note):
            if source.path and source.path.resolve() == self._output:
                continue
            for part in read_parts(source, self._options, self.problems.append, self._note):
                for note in part.notes if isinstance(part, Transcript) else ():
                    self._note(f"{source.name}: {note}")
                yield part


class Exchanges(list[Exchange]):
    """The exchanges found. `transcripts` has each one's speakers and what was left out."""

    def __init__(self, parts: Sequence[Part]) -> None:
        super().__init__(item.exchange for item in _items(parts))
        self.transcripts = [part for part in parts if isinstance(part, Transcript)]


def read(*inputs: Any, **options: Any) -> Exchanges:
    """Find the exchanges in the inputs, without labelling them. Takes what `Reading` takes."""
    reading = Reading(*inputs, **options)
    exchanges = Exchanges(list(reading))
    for problem in reading.problems:
        options.get("on_note", warnings.warn)(str(problem))
    return exchanges


def exchange_rows(parts: Iterable[Part]) -> Iterator[dict[str, Any]]:
    return map(rows.exchange_row, _items(parts))


def _items(parts: Iterable[Part]) -> Iterator[Item]:
    for part in parts:
        yield from map(Item, part.exchanges) if isinstance(part, Transcript) else [part]
