"""A job: the store, budget and event loop that one command's runs and calls share."""

import asyncio
from collections.abc import Awaitable, Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeVar

from straightanswer.core.errors import BatchPending, InputError
from straightanswer.core.exchange import Item
from straightanswer.core.result import Result
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.llm.session import Session
from straightanswer.llm.settings import CallOptions
from straightanswer.methods.base import Context, Workers
from straightanswer.runs.plan import Plan
from straightanswer.runs.runner import Runner
from straightanswer.store.database import Store
from straightanswer.store.entries import Entries
from straightanswer.store.runs import RunStatus, drop_if_unused, finish_run, start_run

T = TypeVar("T")


class Job:
    """Use as a context manager. Leaving it raises BatchPending if requests await a batch."""

    def __init__(
        self,
        store: str | Path | bool | None = None,
        calls: CallOptions | None = None,
        note: Callable[[str], None] = lambda message: None,
        workers: Workers | None = None,
        chunk_items: int | None = None,
    ) -> None:
        self.calls = calls or CallOptions()
        self.store = Store.open(store)
        self.llm = Session(self.store, self.calls)
        self.note = note
        self.workers = workers
        self.chunk_items = chunk_items
        self._cancelled = False
        self._task: asyncio.Future[Any] | None = None
        # The latest run's number; None in a dry run.
        self.run_id: int | None = None
        self._loop = asyncio.Runner(loop_factory=asyncio.new_event_loop)

    def label(
        self,
        plan: Plan,
        items: Iterable[Item],
        inputs: Sequence[str] = (),
        example_pool: Callable[[], Iterable[Item]] | None = None,
    ) -> Generator[Result]:
        """Store and yield a result for each item, in order. `inputs` names where they are from.

        Closing the iterator early stops the run; what had finished stays in the store.
        """
        settings = plan.model_dump(
            mode="json", by_alias=True, exclude={"name", "version", "taxonomy"}, exclude_none=True
        )
        with self.run(
            plan.strategy.type, plan.labels, inputs, settings, plan.name, plan.version, example_pool
        ) as context:
            chunks = Runner(plan, context, self.chunk_items).results(items)
            try:
                while (results := self.wait(anext(chunks, None))) is not None:
                    yield from results
            finally:
                self._run(chunks.aclose())

    @contextmanager
    def run(
        self,
        method: str,
        taxonomy: Taxonomy,
        inputs: Sequence[str] = (),
        settings: dict[str, Any] | None = None,
        name: str | None = None,
        version: str | None = None,
        example_pool: Callable[[], Iterable[Item]] | None = None,
    ) -> Iterator[Context]:
        """Record a run, to which the calls and entries made inside the block belong."""
        run_id = None
        if not self.calls.dry_run:
            run_id = start_run(
                self.store,
                method=method,
                taxonomy=taxonomy,
                inputs=inputs,
                settings=settings or {},
                name=name,
                version=version,
            )
        outer_run = self.llm.run_id
        self.run_id = self.llm.run_id = run_id
        status: RunStatus = "stopped"
        try:
            yield replace(self.context(taxonomy, run_id), example_pool=example_pool)
            if not self.llm.stopped:
                status = "done"
        except BatchPending:
            status = "waiting"
            raise
        except InputError:
            # Settings that were refused before any work leave no run to be taken for the last.
            if run_id and drop_if_unused(self.store, run_id):
                run_id = self.run_id = None
            raise
        finally:
            self.llm.run_id = outer_run
            if run_id:
                finish_run(self.store, run_id, status, self.llm.stopped)

    def context(self, taxonomy: Taxonomy, run_id: int | None = None) -> Context:
        """Without a run, the context serves only to build a method and so check its settings."""
        entries = Entries(self.store, run_id)
        return Context(taxonomy, self.store, entries, self.llm, self.note, workers=self.workers)

    def wait(self, work: Awaitable[T]) -> T:
        """Run async work to its end on the job's event loop."""

        async def cancellable() -> T:
            task: asyncio.Future[T] = asyncio.ensure_future(work)
            self._task = task
            if self._cancelled:
                task.cancel()
            return await task

        return self._run(cancellable())

    def cancel(self) -> None:
        """From any thread: make `label` or `wait` raise `asyncio.CancelledError` at once."""
        self._cancelled = True
        if (task := self._task) and not task.done():
            task.get_loop().call_soon_threadsafe(task.cancel)

    def _run(self, work: Awaitable[T]) -> T:
        async def awaited() -> T:
            return await work

        return _outside_any_loop(lambda: self._loop.run(awaited()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        # After Ctrl-C or a mistake, nothing that was queued may be sent and paid for.
        unbroken = error in (None, BatchPending)
        try:
            self._run(self.llm.close(send=unbroken))
        finally:
            _outside_any_loop(self._loop.close)
            self.store.close()
        if self.llm.waiting and unbroken:
            raise BatchPending(self.llm.waiting)


def _outside_any_loop(action: Callable[[], T]) -> T:
    # A notebook already runs an event loop on this thread, and loops do not nest.
    if asyncio._get_running_loop() is None:
        return action()
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(action).result()
