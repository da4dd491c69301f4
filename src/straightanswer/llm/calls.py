"""One request to one model, and the ways in which it can go wrong."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from straightanswer.llm.chat import CallFailed, ContextOverflow, estimate_tokens
from straightanswer.llm.prices import Tariff
from straightanswer.store.calls import Completion, Prompt, Usage
from straightanswer.store.records import to_json

CUT_OFF = "the reply was cut off at the token limit"
REFUSED = "the model refused to reply"
EMPTY = "the reply was empty"
# Role markers, and the framing that some providers put around a schema.
_FRAMING_TOKENS = 64


@dataclass(frozen=True, slots=True, kw_only=True)
class Call:
    prompt: Prompt
    stage: str
    schema: Mapping[str, Any] | None
    max_tokens: int
    temperature: float | None
    tariff: Tariff

    @property
    def input_tokens(self) -> int:
        """An estimate."""
        schema = to_json(self.schema) if self.schema else ""
        return sum(map(estimate_tokens, (self.prompt.system, self.prompt.user, schema)))

    def worst_case(self, margin: float = 1.5) -> Usage:
        """The most it should take: a full-length reply, and input written to a prompt cache."""
        sent = int(self.input_tokens * margin) + _FRAMING_TOKENS
        return self.tariff.usage(sent, self.max_tokens, written=sent)


@dataclass(frozen=True, slots=True)
class Response:
    """What a server sent with a status of success."""

    text: str
    finish_reason: str | None = None
    # Zero where the server reported no usage.
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    written_tokens: int = 0

    def completion(
        self, call: Call, seconds: float | None = None, receipt: str | None = None
    ) -> Completion:
        # Half of a surrogate pair is valid in JSON, but cannot be stored.
        text = self.text.encode(errors="replace").decode()
        if self.input_tokens:
            usage = call.tariff.usage(
                self.input_tokens, self.output_tokens, self.cached_tokens, self.written_tokens
            )
        else:
            usage = call.tariff.guess(call.input_tokens, estimate_tokens(text))
        problem = {"length": CUT_OFF, "content_filter": REFUSED}.get(self.finish_reason or "")
        if not problem and not text.strip():
            problem = EMPTY
        return Completion(text=text, usage=usage, problem=problem, seconds=seconds, receipt=receipt)


class Cause(StrEnum):
    RATE_LIMIT = "rate limit"
    SERVER = "server"
    TIMEOUT = "timeout"
    CONNECTION = "connection"
    # The same request would fail again.
    TOO_LONG = "too long"
    REJECTED = "rejected"
    # Every request would fail.
    FATAL = "fatal"


class Fault(Exception):
    """A request got no reply. The message holds no key."""

    def __init__(self, cause: Cause, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.cause = cause
        self.retry_after = retry_after

    def raise_if_lasting(self) -> None:
        if self.cause is Cause.TOO_LONG:
            raise ContextOverflow(f"too long for the model: {self}") from None
        if self.cause is Cause.REJECTED:
            raise CallFailed(f"the request was rejected: {self}") from None


def says_too_long(message: str) -> bool:
    """Recognise overflows that arrive under a general status, as llama.cpp's and Together's do."""
    signs = ("context_length", "context length", "context_size", "context size", "max_new_tokens")
    return any(sign in message.lower() for sign in signs)
