"""The connection to one model, through Pydantic AI. Loading this takes a few seconds."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import parse_qsl, unquote, urlsplit

import httpx2
from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings as WireSettings

from straightanswer.llm.calls import Call, Cause, Fault, Response
from straightanswer.llm.faults import as_fault
from straightanswer.llm.providers import address, redact
from straightanswer.llm.settings import ModelSettings, public_url

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic
    from openai import AsyncOpenAI

# Methods ask for temperature 0 wherever it is allowed, and many models allow none.
warnings.filterwarnings("ignore", category=exceptions.UnsupportedSettingWarning)
warnings.filterwarnings("ignore", "Sampling parameters", module="pydantic_ai")


class Client:
    """Makes single attempts. Retries and the deadline are the dispatcher's."""

    sdk: "AsyncOpenAI | AsyncAnthropic"
    model: Model

    def __init__(self, settings: ModelSettings, key: str) -> None:
        self.settings = settings
        url = urlsplit(address(settings))
        self._http = httpx2.AsyncClient(
            auth=(unquote(url.username), unquote(url.password or "")) if url.username else None,
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=None),
            # A proxy set for the internet must not be handed text meant for this machine.
            trust_env=url.hostname not in ("localhost", "127.0.0.1", "0.0.0.0", "::1"),
        )
        connection: dict[str, Any] = {
            "api_key": key,
            "base_url": public_url(address(settings)),
            "default_query": dict(parse_qsl(url.query)),
            "http_client": self._http,
            "timeout": httpx2.Timeout(None, connect=15),
            "max_retries": 0,
        }
        connect = _anthropic if settings.provider == "anthropic" else _openai_compatible
        self.sdk, self.model, self._sdk_error = connect(settings, connection)

    async def complete(self, call: Call) -> Response:
        messages, settings, parameters = self.wire_request(call)
        with self.faults():
            reply = await model_request(
                self.model,
                messages,
                model_settings=settings,
                model_request_parameters=parameters,
                instrument=False,
            )
        return read_response(reply)

    def wire_request(
        self, call: Call
    ) -> tuple[list[ModelMessage], WireSettings, ModelRequestParameters]:
        settings = call.tariff.settings
        given = {
            "max_tokens": call.max_tokens,
            "temperature": call.temperature,
            "top_p": settings.top_p,
            **_reasoning(settings),
        }
        if settings.provider == "anthropic":
            # Only the static part is worth the price of a cache write.
            given["cache"] = {"messages": False}
        parameters = ModelRequestParameters()
        if call.schema:
            native = self.model.profile.get("supports_json_schema_output")
            parameters = ModelRequestParameters(
                output_mode="native" if native else "prompted",
                output_object=OutputObjectDefinition(json_schema=dict(call.schema), name="reply"),
            )
        system = call.prompt.system or None
        message = ModelRequest.user_text_prompt(call.prompt.user, instructions=system)
        chosen = {name: value for name, value in given.items() if value is not None}
        return [message], cast(WireSettings, chosen), parameters

    async def close(self) -> None:
        await self._http.aclose()

    @contextmanager
    def faults(self) -> Iterator[None]:
        """Turn the library's errors into faults, whose messages hold no key."""
        try:
            yield
        except exceptions.UserError as error:
            message = redact(str(error), self.settings)
            raise Fault(Cause.FATAL, f"{self.settings.title}: {message}") from None
        except (exceptions.AgentRunError, httpx2.HTTPError, self._sdk_error) as error:
            raise as_fault(error, self.settings) from None
        except (ValueError, TypeError, LookupError, AttributeError, AssertionError) as error:
            # The SDKs do not validate a body before they use it.
            message = f"the response was malformed ({type(error).__name__})"
            raise Fault(Cause.SERVER, message) from None


def read_response(reply: ModelResponse) -> Response:
    usage = reply.usage
    return Response(
        reply.text or "",
        reply.finish_reason,
        usage.input_tokens,
        usage.output_tokens,
        usage.cache_read_tokens or usage.details.get("cached_tokens", 0),
        usage.cache_write_tokens,
    )


def _reasoning(settings: ModelSettings) -> dict[str, Any]:
    effort = settings.reasoning_effort
    if settings.provider == "together" and effort == "none":
        return {"extra_body": {"reasoning": {"enabled": False}}}
    if settings.provider in ("together", "local"):
        return {"openai_reasoning_effort": effort}
    if effort not in (None, "none"):
        return {"thinking": effort}
    if settings.provider == "deepseek":
        return {"thinking": False, "extra_body": {"thinking": {"type": "disabled"}}}
    return {"thinking": False}


def _anthropic(
    settings: ModelSettings, connection: dict[str, Any]
) -> tuple["AsyncAnthropic", Model, type[Exception]]:
    from anthropic import APIError, AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    # The SDK adds this itself, while every other provider's address includes it.
    sdk = AsyncAnthropic(**connection | {"base_url": connection["base_url"].removesuffix("/v1")})
    return (
        sdk,
        AnthropicModel(settings.name, provider=AnthropicProvider(anthropic_client=sdk)),
        APIError,
    )


def _openai_compatible(
    settings: ModelSettings, connection: dict[str, Any]
) -> tuple["AsyncOpenAI", Model, type[Exception]]:
    from openai import APIError, AsyncOpenAI
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.deepseek import DeepSeekProvider
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_ai.providers.together import TogetherProvider

    from straightanswer.llm.compatible import ChatModel, OtherServer

    name = settings.name
    if settings.provider == "openai":
        sdk = AsyncOpenAI(**connection)
        return sdk, ChatModel(name, provider=OpenAIProvider(openai_client=sdk)), APIError
    sdk = OtherServer(**connection)
    if settings.provider == "deepseek":
        return sdk, ChatModel(name, provider=DeepSeekProvider(openai_client=sdk)), APIError
    profile = OpenAIModelProfile(
        supports_json_schema_output=True,
        supports_json_object_output=True,
        openai_chat_supports_max_completion_tokens=False,
    )
    provider = TogetherProvider if settings.provider == "together" else OpenAIProvider
    return (
        sdk,
        ChatModel(name, provider=provider(openai_client=sdk), profile=profile),
        APIError,
    )
