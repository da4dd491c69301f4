"""Batches through a provider's API. The store remembers them from one command to the next."""

import asyncio
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from straightanswer.core.errors import InputError
from straightanswer.llm.batches import Queued, Waiting, ticket_of, within_limits
from straightanswer.llm.calls import Cause, Fault, Response
from straightanswer.llm.settings import ModelSettings
from straightanswer.store import batches
from straightanswer.store.calls import save_prompt

if TYPE_CHECKING:
    from straightanswer.llm.batch_services import BatchService
    from straightanswer.llm.session import Session


class BatchApi:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self._store = session.ledger.store
        if self._store.path is None:
            raise InputError(
                "--batch needs a store to remember the batch in. "
                "Leave out --no-store, or use --batch-dir."
            )
        self._checked: set[str] = set()
        self._checking = asyncio.Lock()
        self._names: dict[int, str] = {}

    async def outcome(self, request: Queued) -> Response | Fault | Waiting | None:
        if request.model_identity not in self._checked and not self._session.options.dry_run:
            async with self._checking:
                if request.model_identity not in self._checked:
                    await self._fetch_ended(request.model_identity, request.call.tariff.settings)
                    self._checked.add(request.model_identity)
        found = batches.find_request(self._store, request.ticket)
        if found is None:
            return None
        batch_id, outcome = found
        if outcome is None:
            return Waiting(self._names.get(batch_id, "of another command"))
        if "cause" in outcome:
            return Fault(Cause(outcome["cause"]), outcome["message"])
        return Response(**outcome)

    async def submit(self, requests: list[Queued]) -> list[str]:
        service = self._service(requests[0].call.tariff.settings)
        names = []
        try:
            encoded = [(request, await service.encode(request)) for request in requests]
            for group in within_limits(
                encoded, lambda pair: service.size(pair[1]), service.max_requests, service.max_bytes
            ):
                names.append(await self._create(service, group))
        except Fault as fault:
            self._session.dispatcher.stop(f"A batch could not be submitted: {fault}")
        return names

    def describe(self, places: list[str]) -> str:
        return (
            f"Waiting for batch {', '.join(places)}, which can take up to 24 hours. "
            "Run the same command again to fetch the results."
        )

    async def _create(self, service: "BatchService", group: list[tuple[Queued, Any]]) -> str:
        requests = [request for request, _ in group]
        with self._store.writing():
            for request in requests:
                assert request.run_id is not None, "a batch belongs to a run"
                save_prompt(self._store, request.run_id, request.call.stage, request.call.prompt)
            tickets = (request.ticket for request in requests)
            batch_id = batches.open_batch(self._store, requests[0].model_identity, tickets)
        try:
            # Never retried: the provider may have made the batch before the connection failed.
            handle = await service.create([encoded for _, encoded in group])
        except Fault as fault:
            if fault.cause not in (Cause.CONNECTION, Cause.SERVER):
                batches.close_batch(self._store, batch_id, {})
            raise
        batches.confirm_batch(self._store, batch_id, handle)
        return service.name(handle)

    async def _fetch_ended(self, model_identity: str, settings: ModelSettings) -> None:
        for batch_id, handle in batches.open_batches(self._store, model_identity):
            if handle is None:
                batches.close_batch(self._store, batch_id, {})
                self._session.dispatcher.stop(
                    f"An earlier batch for {settings.title} was being submitted when its command "
                    "ended, and may be running. Cancel it in the provider's console if it is, "
                    "then run this command again to submit the requests anew."
                )
            else:
                await self._fetch(batch_id, handle, settings)

    async def _fetch(self, batch_id: int, handle: str, settings: ModelSettings) -> None:
        service, dispatcher = self._service(settings), self._session.dispatcher
        name = self._names[batch_id] = service.name(handle)
        try:
            results = await service.results(handle)
        except Fault as fault:
            dispatcher.stop(
                f"Batch {name} could not be fetched: {fault}\nRun the same command to try again. "
                "If the batch is gone for good, run it without --batch."
            )
            return
        if isinstance(results, Fault):
            batches.close_batch(self._store, batch_id, {})
            dispatcher.stop(f"Batch {name} failed: {results} A rerun submits it again.")
        elif results is not None:
            outcomes = {ticket_of(key): _record(outcome) for key, outcome in results.items()}
            unanswered = Fault(Cause.SERVER, f"batch {name} ended without a result for it")
            batches.close_batch(self._store, batch_id, outcomes, _record(unanswered))

    def _service(self, settings: ModelSettings) -> "BatchService":
        client = self._session.client(settings)

        from straightanswer.llm.batch_services import AnthropicBatches, OpenAIBatches

        return (AnthropicBatches if settings.provider == "anthropic" else OpenAIBatches)(client)


def _record(outcome: Response | Fault) -> dict[str, Any]:
    if isinstance(outcome, Fault):
        return {"cause": outcome.cause, "message": str(outcome)}
    return asdict(outcome)
