"""The one interface that every way of labelling shares."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from straightanswer.core.exchange import Exchange
from straightanswer.core.verdict import Verdict


class Method(Protocol):
    @property
    def model(self) -> str:
        """The model or models behind the verdicts, as a result row names them."""

    async def label(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        """Return one verdict per exchange, in order.

        The runner passes a long input in chunks, several at a time, and never an empty answer.
        A problem with one exchange is that exchange's failed or pending verdict.
        """


@runtime_checkable
class Surveying(Protocol):
    """A method that must see the whole input before it labels any, to share out a budget."""

    async def survey(self, exchanges: Sequence[Exchange]) -> None:
        """Look at one chunk. Every chunk comes here before the first comes to `label`."""
