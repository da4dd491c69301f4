"""One job's use of language models. Provider libraries load at the first call that needs them."""

import asyncio
from typing import TYPE_CHECKING

from straightanswer.core.errors import InputError
from straightanswer.llm.batch_folder import BatchFolder
from straightanswer.llm.batches import BatchQueue
from straightanswer.llm.budget import Estimate, Remaining, Spending
from straightanswer.llm.chat import CallFailed, ChatModel, Embedder
from straightanswer.llm.dispatch import Dispatcher
from straightanswer.llm.ledger import Ledger
from straightanswer.llm.model import Model
from straightanswer.llm.prices import Tariff
from straightanswer.llm.providers import address, api_key
from straightanswer.llm.settings import CallOptions, ModelSettings
from straightanswer.store.calls import Completion, run_usage, total
from straightanswer.store.database import Store

if TYPE_CHECKING:
    from straightanswer.llm.client import Client


class Session:
    """One budget, and one concurrency limit per server, for a job or sweep in one event loop."""

    def __init__(self, store: Store, options: CallOptions) -> None:
        self.dispatcher = Dispatcher(options)
        self.ledger = Ledger(store, self.dispatcher.budget)
        # Calls in flight by key, for identical requests to wait on.
        self.flights: dict[str, asyncio.Future[Completion | CallFailed | None]] = {}
        # Stages in order of appearance. Later ones are sent first, so that a job that is
        # stopped has finished items to show, not only first steps.
        self.stages: dict[str, int] = {}
        # After `close`: the files or batches whose results the job needs before it can go on.
        self.waiting: str | None = None
        self.batches: BatchQueue | None = None
        self._clients: dict[tuple[str, str, str], Client] = {}
        self._runs: set[int] = set()
        if options.batch_dir:
            self.batches = BatchQueue(BatchFolder(options.batch_dir), self.dispatcher)
        elif options.batch:
            from straightanswer.llm.batch_api import BatchApi

            self.batches = BatchQueue(BatchApi(self), self.dispatcher)

    @property
    def options(self) -> CallOptions:
        return self.dispatcher.options

    def adjust(self, concurrency: int | None = None, attempts: int | None = None) -> None:
        """Change these between runs. The budget and the batch mode hold for the whole job."""
        given = {"concurrency": concurrency, "attempts": attempts}
        changes = {name: value for name, value in given.items() if value is not None}
        self.dispatcher.options = self.options.model_copy(update=changes)

    @property
    def run_id(self) -> int | None:
        """The run that calls are stored under. With None, nothing is written."""
        return self.ledger.run_id

    @run_id.setter
    def run_id(self, run_id: int | None) -> None:
        self.ledger.flush()
        self.ledger.run_id = run_id
        if self.batches and run_id is not None and run_id not in self._runs:
            # A batch job takes several commands, and its cap covers them all.
            self._runs.add(run_id)
            self.dispatcher.budget.charge(total(run_usage(self.ledger.store, run_id).paid.values()))

    @property
    def stopped(self) -> str | None:
        """Why no more calls are sent."""
        return self.dispatcher.stopped

    @property
    def spent(self) -> Spending:
        return self.ledger.spent

    @property
    def estimate(self) -> Estimate:
        """After a dry run, what it would have sent."""
        return self.ledger.estimate

    def remaining(self) -> Remaining:
        return self.dispatcher.budget.remaining()

    def price(self, settings: ModelSettings, input_tokens: int, output_tokens: int) -> float | None:
        """Return the dollars that one call of this size costs, or None if that is unknown."""
        return self._tariff(settings).cost(input_tokens, output_tokens)

    def model(self, settings: ModelSettings) -> ChatModel:
        if self.options.batch and settings.provider not in ("openai", "anthropic"):
            raise InputError(
                f"{settings.title}: --batch works with openai and anthropic models. "
                "--batch-dir writes the requests of any model to files."
            )
        tariff = self._tariff(settings)
        self._check(tariff, needs_server=not (self.options.batch_dir or self.options.dry_run))
        return Model(self, tariff)

    def embedder(self, settings: ModelSettings) -> Embedder:
        from straightanswer.llm.embeddings import ProviderEmbedder

        tariff = Tariff(settings)
        self._check(tariff, needs_server=True)
        return ProviderEmbedder(self, tariff)

    def client(self, settings: ModelSettings) -> "Client":
        identity = (settings.provider, address(settings), settings.name)
        if identity not in self._clients:
            key = api_key(settings)

            from straightanswer.llm.client import Client

            self._clients[identity] = Client(settings, key)
        return self._clients[identity]

    async def close(self, send: bool = True) -> None:
        """Send the queued batch requests, unless told not to, and close the connections."""
        try:
            self.ledger.flush()
            if send and self.batches and not self.options.dry_run:
                self.waiting = await self.batches.flush()
        finally:
            while self._clients:
                await self._clients.popitem()[1].close()

    def _tariff(self, settings: ModelSettings) -> Tariff:
        # Only OpenAI's own batch API is sure to take a file in its format at batch rates.
        by_file = bool(self.options.batch_dir) and settings.provider == "openai"
        return Tariff(settings, batch=self.options.batch or by_file)

    def _check(self, tariff: Tariff, needs_server: bool) -> None:
        settings = tariff.settings
        if needs_server and not address(settings):
            raise InputError(
                f"{settings.title} needs its server's address, such as "
                "--base-url http://127.0.0.1:8080/v1 (base-url in YAML)."
            )
        if self.options.max_cost is not None and not tariff.known:
            raise InputError(
                f"The price of {settings.title} is unknown, so --max-cost cannot hold. Give its "
                "dollars per million tokens (--set model.input-price=0.5 "
                "--set model.output-price=2), or cap tokens with --max-tokens-total instead."
            )
