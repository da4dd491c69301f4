"""What a method sees of a language model. Importing this loads no provider library."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from straightanswer.core.verdict import Step
from straightanswer.llm.settings import ModelSettings

T = TypeVar("T")


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    # The part that is the same for every item. It goes first, so that provider caches hit.
    system: str
    user: str
    # The step's name in traces and token counts. Not part of the cache key.
    stage: str
    schema: Mapping[str, Any] | None = None
    max_tokens: int = 1800
    temperature: float | None = 0.0
    # Tells repeated draws of one prompt apart in the cache.
    sample: int = 0
    # How often an unreadable reply is asked for in all; None means the job's setting.
    readings: int | None = None
    # Take up a call that was made before, but never make a new one.
    stored_only: bool = False
    # For a dry run: the likely length of a reply, and a readable one that lets the method go on
    # to its next step.
    expected_tokens: int = 150
    stand_in: str = ""


@dataclass(frozen=True, slots=True)
class Reply(Generic[T]):
    value: T
    call: str
    model: str
    stage: str
    input_tokens: int
    output_tokens: int

    def step(self, label: str | None = None, share: float = 1.0, **details: Any) -> Step:
        """Record this call, or one item's share of it, for a verdict."""
        return Step(
            name=self.stage,
            model=self.model,
            label=label,
            call=self.call,
            input_tokens=self.input_tokens * share,
            output_tokens=self.output_tokens * share,
            details=details,
        )


class UnreadableReply(Exception):
    """Raised by a method's reader: the reply is logged, never served again, and asked anew."""


class CallFailed(Exception):
    """No usable reply, for the reason given. The item fails; other items go on."""


class NeverReadable(CallFailed):
    """Every reply was empty, cut off or refused by the reader."""


class ContextOverflow(CallFailed):
    """The request is too long for the model."""


class CallsStopped(CallFailed):
    """The job's budget is spent, or the key, quota or model is bad. Stored replies still come."""


class NotStored(CallFailed):
    """A `stored_only` request has no reply, and none is on its way."""


class CallPending(Exception):
    """The request is queued for a batch, and the item waits for it."""


class ChatModel(Protocol):
    @property
    def settings(self) -> ModelSettings: ...

    @property
    def identity(self) -> str:
        """A hash of the endpoint, the model and the settings that affect its replies."""

    async def ask(self, request: Request, read: Callable[[str], T]) -> Reply[T]:
        """Return the reply as `read` understands it, from the store if it was asked before."""


class Embedder(Protocol):
    async def embed(self, texts: Sequence[str]) -> list[list[float]]: ...


def estimate_tokens(text: str) -> int:
    """Guess a token count without a tokenizer, which most providers do not publish."""
    return len(text.encode()) // 4 + 1
