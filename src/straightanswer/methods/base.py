"""What every method's module builds on: its settings, its surroundings and its failures."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol

from straightanswer.core.exchange import Exchange, Item
from straightanswer.core.method import Method
from straightanswer.core.settings import Settings
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Step, Verdict
from straightanswer.llm.chat import CallFailed, CallPending
from straightanswer.store.database import Store
from straightanswer.store.entries import Entries

if TYPE_CHECKING:
    from straightanswer.llm.session import Session


class Workers(Protocol):
    """Other processes or machines that run a local model."""

    @property
    def slots(self) -> int:
        """How many chunks they can work on at once."""

    async def label(self, folder: Path | None, exchanges: Sequence[Exchange]) -> list[Verdict]: ...


@dataclass(frozen=True)
class Context:
    """What a method may use during one run."""

    taxonomy: Taxonomy
    store: Store
    entries: Entries
    llm: "Session"
    note: Callable[[str], None] = field(default=lambda message: None)
    # Labelled items to retrieve examples from, when a model's settings name no file of them.
    example_pool: Callable[[], Iterable[Item]] | None = None
    # Where local models run, when not in this process.
    workers: Workers | None = None


class MethodSettings(Settings):
    """A method as YAML or flags describe it. Each subclass is listed in the registry."""

    type: str
    # The keys that repeated `--model` flags fill, in order; the last model fills the rest.
    model_keys: ClassVar[tuple[str, ...]] = ("model",)
    # How many items the runner hands over at a time.
    chunk_items: ClassVar[int] = 256

    def build(self, context: Context) -> Method:
        """Make the method, raising InputError for anything wrong, and without any call."""
        raise NotImplementedError

    def own_taxonomy(self) -> Taxonomy:
        """Return the taxonomy to use when the user names none."""
        return Taxonomy.default()


async def label_each(
    exchanges: Sequence[Exchange], judge: Callable[[Exchange, list[Step]], Awaitable[Verdict]]
) -> list[Verdict]:
    """Judge exchanges side by side.

    `judge` appends to the list of steps as it goes, so a failed or pending verdict keeps them.
    """

    async def settle(exchange: Exchange) -> Verdict:
        steps: list[Step] = []
        try:
            return replace(await judge(exchange, steps), steps=tuple(steps))
        except CallPending:
            return Verdict.pending(tuple(steps))
        except CallFailed as failure:
            return Verdict.failed(str(failure), tuple(steps))

    return list(await asyncio.gather(*map(settle, exchanges)))
