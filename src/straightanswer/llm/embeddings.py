"""A provider's embeddings, under the job's retries and budget. The caller keeps the vectors."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import text_hash
from straightanswer.llm.batches import within_limits
from straightanswer.llm.chat import CallPending, estimate_tokens
from straightanswer.llm.prices import Tariff
from straightanswer.llm.providers import address
from straightanswer.llm.settings import public_url

if TYPE_CHECKING:
    from openai import AsyncOpenAI

    from straightanswer.llm.session import Session

STAGE = "embedding"
# Well inside OpenAI's limits of 8,192 tokens a text, and 2,048 texts and 300,000 tokens a request.
MAX_TEXT_BYTES = 16_000
MAX_TEXTS = 256
MAX_REQUEST_TOKENS = 100_000


class ProviderEmbedder:
    def __init__(self, session: "Session", tariff: Tariff) -> None:
        if tariff.settings.provider in ("anthropic", "deepseek"):
            raise InputError(
                f"{tariff.settings.title}: this provider has no embedding models. "
                "Use one from openai, together or a local server."
            )
        self._session = session
        self._tariff = tariff

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """Return a vector for the opening of each text. A dry run counts and raises CallPending."""
        openings = (text.encode()[:MAX_TEXT_BYTES].decode(errors="ignore") for text in texts)
        # Providers refuse an empty string.
        inputs = (text or " " for text in openings)
        groups = within_limits(inputs, estimate_tokens, MAX_TEXTS, MAX_REQUEST_TOKENS)
        outcomes = await asyncio.gather(*map(self._embed_group, groups), return_exceptions=True)
        vectors = []
        for outcome in outcomes:
            if isinstance(outcome, BaseException):
                raise outcome
            vectors += outcome
        return vectors

    async def _embed_group(self, texts: list[str]) -> list[list[float]]:
        session, settings = self._session, self._tariff.settings
        tokens = sum(map(estimate_tokens, texts))
        likely, worst = self._tariff.guess(tokens, 0), self._tariff.guess(2 * tokens, 0)
        if session.options.dry_run:
            session.ledger.expect(text_hash(settings.title, *texts), STAGE, likely, worst)
            raise CallPending
        client = session.client(settings)
        # Called directly, because Pydantic AI drops the index that ties a vector to its text.
        sdk = cast("AsyncOpenAI", client.sdk)

        async def attempt() -> list[list[float]]:
            with client.faults():
                result = await sdk.embeddings.create(
                    model=settings.name, input=texts, encoding_format="float"
                )
                used = result.usage.prompt_tokens if result.usage else 0
                session.ledger.charge(STAGE, self._tariff.usage(used, 0) if used else likely)
                vectors = {item.index: item.embedding for item in result.data}
                return [vectors[index] for index in range(len(texts))]

        return await session.dispatcher.send(public_url(address(settings)), attempt, lambda: worst)
