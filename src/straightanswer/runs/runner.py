"""The one runner: items in, stored results out, in order and in bounded memory."""

import asyncio
import pickle
import tempfile
from collections import deque
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterable, Iterator, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import Any, TypeVar

from straightanswer.core.exchange import Exchange, Item
from straightanswer.core.method import Surveying
from straightanswer.core.result import Result
from straightanswer.core.verdict import Verdict
from straightanswer.methods.base import Context
from straightanswer.runs.plan import Plan
from straightanswer.store.corrections import with_corrections
from straightanswer.store.results import drop_results_from, save_results
from straightanswer.store.runs import name_model

T = TypeVar("T")
Chunk = list[Item]
# Each item with its verdict, where that is settled before the method sees it.
Prepared = list[tuple[Item, Verdict | None]]

CHUNKS_IN_FLIGHT = 6
EMPTY_ANSWER = "the answer is empty"


class Runner:
    def __init__(self, plan: Plan, context: Context, chunk_items: int | None = None) -> None:
        self.context = context
        self.chunk_items = chunk_items or plan.strategy.chunk_items
        self.in_flight = max(CHUNKS_IN_FLIGHT, 2 * context.workers.slots if context.workers else 0)
        self.name = plan.strategy.type
        self.method = plan.strategy.build(context)
        if plan.clean:
            from straightanswer.methods.cleaned import with_cleaning

            self.method = with_cleaning(self.method, plan.clean)
        self.splitter = context.llm.model(plan.split_with) if plan.split_with else None

    async def results(self, items: Iterable[Item]) -> AsyncGenerator[list[Result]]:
        """Yield each chunk's results, once they are stored and people's corrections applied."""
        store, run_id = self.context.store, self.context.entries.run_id
        taxonomy = self.context.taxonomy
        if run_id:
            name_model(store, run_id, self.method.model)
        position = 0
        async with aclosing(self._labelled(chunked(items, self.chunk_items))) as chunks:
            async for chunk, verdicts in chunks:
                if run_id:
                    save_results(store, run_id, position, chunk, verdicts)
                position += len(chunk)
                results = [
                    Result.build(item, verdict, self.name, taxonomy)
                    for item, verdict in zip(chunk, verdicts, strict=True)
                ]
                yield with_corrections(store, results, taxonomy)
        if run_id:
            drop_results_from(store, run_id, position)

    async def _labelled(
        self, chunks: Iterable[Chunk]
    ) -> AsyncGenerator[tuple[Chunk, list[Verdict]]]:
        # Input such as a pipe can be read only once, so a second pass reads a nameless copy.
        with tempfile.TemporaryFile() as spool:
            if isinstance(self.method, Surveying):
                count = 0
                async with aclosing(in_order(self._survey, chunks, self.in_flight)) as surveyed:
                    async for chunk in surveyed:
                        pickle.dump(chunk, spool)
                        count += 1
                spool.seek(0)
                chunks = (pickle.load(spool) for _ in range(count))
            async with aclosing(in_order(self._label, chunks, self.in_flight)) as labelled:
                async for outcome in labelled:
                    yield outcome

    async def _survey(self, chunk: Chunk) -> Chunk:
        assert isinstance(self.method, Surveying)
        await self.method.survey(_open_exchanges(await self._prepare(chunk)))
        return chunk

    async def _label(self, chunk: Chunk) -> tuple[Chunk, list[Verdict]]:
        prepared = await self._prepare(chunk)
        exchanges = _open_exchanges(prepared)
        labelled = iter(await self.method.label(exchanges) if exchanges else ())
        verdicts = (verdict or next(labelled) for _, verdict in prepared)
        model = self.method.model
        return [item for item, _ in prepared], [
            verdict if verdict.model else replace(verdict, model=model) for verdict in verdicts
        ]

    async def _prepare(self, chunk: Chunk) -> Prepared:
        prepared: Prepared = [(item, None) for item in chunk]
        if self.splitter:
            from straightanswer.methods.splitting import split_turns

            prepared = await split_turns(chunk, self.splitter)
        return [(item, verdict or refusal(item.exchange)) for item, verdict in prepared]


def refusal(exchange: Exchange) -> Verdict | None:
    """Return the failed verdict of an exchange that no method should guess at."""
    if not exchange.answer.strip():
        return Verdict.failed(EMPTY_ANSWER)
    return None if exchange.sub_question.strip() else Verdict.failed("the question is empty")


def _open_exchanges(prepared: Prepared) -> Sequence[Exchange]:
    return [item.exchange for item, verdict in prepared if verdict is None]


def chunked(items: Iterable[Item], size: int) -> Iterator[Chunk]:
    """Cut items into chunks, keeping sub-questions with the answer that they share."""
    chunk: Chunk = []
    for item in items:
        new_answer = bool(chunk) and item.exchange.answer != chunk[-1].exchange.answer
        if len(chunk) >= (size if new_answer else 2 * size):
            yield chunk
            chunk = []
        chunk.append(item)
    if chunk:
        yield chunk


async def in_order(
    work: Callable[[Chunk], Coroutine[Any, Any, T]], chunks: Iterable[Chunk], at_once: int
) -> AsyncGenerator[T]:
    """Work on several chunks at once, and yield their outcomes in the order given."""
    running: deque[asyncio.Task[T]] = deque()
    try:
        for chunk in chunks:
            running.append(asyncio.create_task(work(chunk)))
            # Let it start before the next chunk is read.
            await asyncio.sleep(0)
            while running and (running[0].done() or len(running) >= at_once):
                yield await running.popleft()
        while running:
            yield await running.popleft()
    finally:
        for task in running:
            task.cancel()
        await asyncio.gather(*running, return_exceptions=True)
