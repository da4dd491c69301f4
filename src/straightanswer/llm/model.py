"""Asking a model: from the store if it was asked before, else live or through a batch."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from time import perf_counter
from typing import TYPE_CHECKING, TypeVar

from straightanswer.core.exchange import text_hash
from straightanswer.llm.batches import BatchQueue, Queued, Waiting
from straightanswer.llm.calls import CUT_OFF, REFUSED, Call, Fault
from straightanswer.llm.chat import (
    CallFailed,
    CallPending,
    CallsStopped,
    ContextOverflow,
    NeverReadable,
    NotStored,
    Reply,
    Request,
    UnreadableReply,
)
from straightanswer.llm.prices import Tariff
from straightanswer.llm.providers import address
from straightanswer.llm.reasoning import reasoning_room
from straightanswer.llm.settings import ModelSettings, public_url
from straightanswer.store.calls import Completion, Prompt
from straightanswer.store.records import to_json

if TYPE_CHECKING:
    from straightanswer.llm.session import Session

T = TypeVar("T")

# A model that fails this many requests without one usable reply is not worth more money.
HOPELESS_AFTER = 50
# At temperature 0, a model that has repeated an unreadable reply would go on repeating it.
UNSTICKING_TEMPERATURE = 0.7


def identify(settings: ModelSettings) -> str:
    names = ("provider", "name", "max_tokens", "temperature", "top_p", "reasoning_effort")
    values = [getattr(settings, name) for name in names]
    return text_hash(public_url(address(settings)), to_json(values))


class Model:
    def __init__(self, session: "Session", tariff: Tariff) -> None:
        self.settings = tariff.settings
        self.identity = identify(self.settings)
        self._session = session
        self._ledger = session.ledger
        self._tariff = tariff
        self._server = public_url(address(self.settings))
        self._ever_usable = False
        self._failures = 0
        # How far above our estimate this model's count of input tokens may lie.
        self._margin = 1.5

    async def ask(self, request: Request, read: Callable[[str], T]) -> Reply[T]:
        call = self._call(request)
        flights, stages = self._session.flights, self._session.stages
        stages.setdefault(call.stage, len(stages))
        while flight := flights.get(call.prompt.key):
            shared = await asyncio.shield(flight)
            if isinstance(shared, CallFailed) and not isinstance(shared, NotStored):
                raise type(shared)(*shared.args)
            if isinstance(shared, Completion) and (reply := self._reuse(call, [shared], read)):
                return reply
        stored = self._ledger.replies(call)
        if reply := self._reuse(call, stored, read):
            return reply
        live = self._session.batches is None
        if live and request.stored_only:
            raise NotStored("not asked before")
        call = self._with_room(call, reasoning_room(self.settings))
        if live and self._session.options.dry_run:
            return self._rehearse(call, request, read)

        flight = flights[call.prompt.key] = asyncio.get_running_loop().create_future()
        outcome: Completion | CallFailed | None = None
        try:
            outcome, reply = await self._obtain(call, request, read, stored)
        except CallPending:
            if self._session.options.dry_run:
                return self._rehearse(call, request, read)
            raise
        except CallFailed as failure:
            outcome = failure
            # A method answers these two by asking for less at once.
            if request.readings != 1 and not isinstance(failure, ContextOverflow):
                self._count_failure(failure)
            raise
        finally:
            del flights[call.prompt.key]
            flight.set_result(outcome)
        return reply

    def _call(self, request: Request) -> Call:
        settings = self.settings
        max_tokens = settings.max_tokens or request.max_tokens
        temperature = request.temperature if settings.temperature is None else settings.temperature
        given = {
            "max_tokens": max_tokens,
            "temperature": None if temperature is None else float(temperature),
            "top_p": settings.top_p,
            "reasoning_effort": settings.reasoning_effort,
            "schema": request.schema and dict(request.schema),
            "sample": request.sample,
        }
        key = text_hash(self.identity, to_json(given), text_hash(request.system), request.user)
        return Call(
            prompt=Prompt(
                key=key,
                model=settings.title,
                system=request.system,
                user=request.user,
                settings={name: value for name, value in given.items() if value is not None},
            ),
            stage=request.stage,
            schema=request.schema,
            max_tokens=max_tokens,
            temperature=temperature,
            tariff=self._tariff,
        )

    def _read(
        self, call: Call, completion: Completion, read: Callable[[str], T]
    ) -> tuple[Completion, Reply[T] | None]:
        """Return the completion, marked if it is unreadable, and the reply if it is not."""
        if completion.problem:
            return completion, None
        try:
            value = read(completion.text)
        except UnreadableReply as error:
            return replace(completion, problem=str(error) or "the reply was unreadable"), None
        self._ever_usable = True
        usage, prompt = completion.usage, call.prompt
        return completion, Reply(
            value, prompt.key, prompt.model, call.stage, usage.input_tokens, usage.output_tokens
        )

    def _reuse(
        self, call: Call, completions: list[Completion], read: Callable[[str], T]
    ) -> Reply[T] | None:
        self._show(call)
        for completion in completions:
            if not completion.problem:
                completion, reply = self._read(call, completion, read)
                if reply:
                    self._ledger.count_stored()
                    return reply
                self._ledger.reject(call, completion)
        return None

    def _show(self, call: Call) -> None:
        if self._ledger.estimate.prompt is None:
            self._ledger.estimate.prompt = f"{call.prompt.system}\n\n{call.prompt.user}".strip()

    def _rehearse(self, call: Call, request: Request, read: Callable[[str], T]) -> Reply[T]:
        likely = self._tariff.guess(
            call.input_tokens, min(request.expected_tokens, call.max_tokens)
        )
        self._ledger.expect(call.prompt.key, call.stage, likely, call.worst_case())
        _, reply = self._read(call, Completion(text=request.stand_in, usage=likely), read)
        if reply is None:
            raise CallPending
        return reply

    async def _obtain(
        self, call: Call, request: Request, read: Callable[[str], T], stored: list[Completion]
    ) -> tuple[Completion, Reply[T]]:
        """Ask until a reply is readable, keeping and counting every one."""
        batches = self._session.batches
        attempts = count(1)
        receipts = {completion.receipt for completion in stored if completion.receipt}
        readings = request.readings or self._session.options.attempts
        asked, last_text = call, ""
        for reading in range(readings):
            if batches:
                completion = await self._collect(batches, asked, attempts, request.stored_only)
            else:
                completion = await self._send(asked, self._session.stages[call.stage] + reading)
            if completion.receipt not in receipts:
                self._ledger.charge(call.stage, completion.usage)
            try:
                completion, reply = self._read(call, completion, read)
            finally:
                # A reply that crashes its reader is paid for all the same.
                self._ledger.save(call, completion)
            if reply:
                return completion, reply
            if completion.problem == REFUSED:
                raise NeverReadable(REFUSED)
            if completion.problem == CUT_OFF:
                asked = replace(asked, max_tokens=self._with_room(call, call.max_tokens).max_tokens)
            repeated = last_text and completion.text.startswith(last_text)
            if repeated and call.temperature == 0 and self.settings.temperature is None:
                asked = replace(asked, temperature=UNSTICKING_TEMPERATURE)
            last_text = completion.text
        times = "1 attempt" if readings == 1 else f"{readings} attempts"
        raise NeverReadable(f"no readable reply in {times}: {completion.problem}")

    def _with_room(self, call: Call, more_tokens: int) -> Call:
        """Raise the limit on the reply, unless the user set it."""
        if self.settings.max_tokens or not more_tokens:
            return call
        room = call.max_tokens + more_tokens
        if context := self.settings.context_tokens:
            room = min(room, context - int(call.input_tokens * self._margin))
        return replace(call, max_tokens=max(room, call.max_tokens))

    async def _send(self, call: Call, priority: int) -> Completion:
        client = self._session.client(self.settings)

        async def attempt() -> Completion:
            began = perf_counter()
            response = await client.complete(call)
            return response.completion(call, seconds=perf_counter() - began)

        dispatcher = self._session.dispatcher
        completion = await dispatcher.send(
            self._server, attempt, lambda: call.worst_case(self._margin), priority
        )
        if dispatcher.budget.capped:
            self._margin = max(self._margin, completion.usage.input_tokens / call.input_tokens)
        return completion

    async def _collect(
        self, batches: BatchQueue, call: Call, attempts: Iterator[int], stored_only: bool
    ) -> Completion:
        """Replay the call's attempts up to its next reply, or queue the next attempt."""
        for _ in range(self._session.options.attempts):
            request = Queued(call, next(attempts), self.identity, self._ledger.run_id)
            outcome = await batches.channel.outcome(request)
            if outcome is None and stored_only:
                raise NotStored("not asked before")
            if outcome is None or isinstance(outcome, Waiting):
                batches.add(request, outcome)
                raise CallPending
            if not isinstance(outcome, Fault):
                return outcome.completion(call, receipt=text_hash(request.custom_id, outcome.text))
            outcome.raise_if_lasting()
        raise CallFailed(f"no reply in {request.attempt} batches: {outcome}")

    def _count_failure(self, failure: CallFailed) -> None:
        if self._ever_usable or self._session.batches or isinstance(failure, CallsStopped):
            return
        self._failures += 1
        if self._failures >= HOPELESS_AFTER:
            self._session.dispatcher.stop(
                f"{self.settings.title} failed {self._failures} requests and gave no usable "
                f"reply, so the rest were not sent. The last failure: {failure}"
            )
