"""OpenAI's and Anthropic's batch APIs behind one interface."""

from typing import TYPE_CHECKING, Any, Protocol, cast

import orjson
from pydantic import TypeAdapter
from pydantic_ai.models.batch import Batch, BatchRequest, EncodedBatchRequest

from straightanswer.llm.batch_format import read_result, request_line
from straightanswer.llm.batches import Queued
from straightanswer.llm.calls import Cause, Fault, Response
from straightanswer.llm.client import Client, read_response
from straightanswer.llm.providers import redact

if TYPE_CHECKING:
    from openai import AsyncOpenAI

Results = dict[str, Response | Fault]


class BatchService(Protocol):
    """Its methods raise Fault. A handle is the text by which a batch is found again."""

    max_requests: int
    max_bytes: int

    async def encode(self, request: Queued) -> Any: ...

    def size(self, encoded: Any) -> int: ...

    async def create(self, encoded: list[Any]) -> str: ...

    def name(self, handle: str) -> str: ...

    async def results(self, handle: str) -> Results | Fault | None:
        """Return outcomes by custom id; a fault if the whole batch failed; None while it runs."""


class OpenAIBatches:
    """Through the SDK, since Pydantic AI batches only OpenAI's Responses endpoint."""

    max_requests = 50_000
    max_bytes = 190_000_000

    def __init__(self, client: Client) -> None:
        self._client = client
        self._sdk = cast("AsyncOpenAI", client.sdk)

    async def encode(self, request: Queued) -> bytes:
        return request_line(request)

    def size(self, encoded: bytes) -> int:
        return len(encoded)

    async def create(self, encoded: list[bytes]) -> str:
        with self._client.faults():
            file = ("requests.jsonl", b"".join(encoded))
            upload = await self._sdk.files.create(file=file, purpose="batch")
            batch = await self._sdk.batches.create(
                input_file_id=upload.id, endpoint="/v1/chat/completions", completion_window="24h"
            )
        return batch.id

    def name(self, handle: str) -> str:
        return handle

    async def results(self, handle: str) -> Results | Fault | None:
        results: Results = {}
        with self._client.faults():
            batch = await self._sdk.batches.retrieve(handle)
            if batch.status == "failed":
                errors = (batch.errors and batch.errors.data) or []
                words = " ".join(error.message or "" for error in errors[:3])
                return Fault(Cause.REJECTED, redact(words, self._client.settings))
            if batch.status not in ("completed", "expired", "cancelled"):
                return None
            for file_id in filter(None, (batch.error_file_id, batch.output_file_id)):
                content = (await self._sdk.files.content(file_id)).content
                for line in map(orjson.loads, filter(None, content.splitlines())):
                    outcome = read_result(line)
                    if isinstance(outcome, Fault):
                        outcome = Fault(outcome.cause, redact(str(outcome), self._client.settings))
                    results[line["custom_id"]] = outcome
        return results


class AnthropicBatches:
    max_requests = 100_000
    max_bytes = 240_000_000
    _handles = TypeAdapter(Batch)

    def __init__(self, client: Client) -> None:
        self._client = client
        self._model = client.model

    async def encode(self, request: Queued) -> EncodedBatchRequest:
        messages, settings, parameters = self._client.wire_request(request.call)
        with self._client.faults():
            return await self._model.batch_encode(
                BatchRequest(
                    custom_id=request.custom_id,
                    messages=messages,
                    model_settings=settings,
                    model_request_parameters=parameters,
                )
            )

    def size(self, encoded: EncodedBatchRequest) -> int:
        return self._model.batch_request_size(encoded)

    async def create(self, encoded: list[EncodedBatchRequest]) -> str:
        with self._client.faults():
            return self._handles.dump_json(await self._model.batch_create(encoded)).decode()

    def name(self, handle: str) -> str:
        return self._handles.validate_json(handle).id

    async def results(self, handle: str) -> Results | None:
        with self._client.faults():
            batch = await self._model.batch_status(self._handles.validate_json(handle))
            if batch.status != "ended":
                return None
            found = await self._model.batch_results(batch)
        results: Results = {}
        for result in found:
            request = BatchRequest(custom_id=result.custom_id, messages=[])
            try:
                with self._client.faults():
                    reply = self._model.batch_decode(result, request)
                results[result.custom_id] = read_response(reply)
            except Fault as fault:
                results[result.custom_id] = fault
        return results
