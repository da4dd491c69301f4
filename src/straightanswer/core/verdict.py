"""What a method concludes about one exchange."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from straightanswer.core.exchange import Span

Status = Literal["ok", "failed", "pending"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Step:
    """One thing that a method did on the way to its verdict."""

    name: str
    model: str | None = None
    label: str | None = None
    # The cache key of the LLM call behind this step, under which the store has prompt and reply.
    call: str | None = None
    # This item's share of the call: a fraction of it when several items went in one request.
    input_tokens: float = 0
    output_tokens: float = 0
    # Anything else worth keeping, as JSON values: a stated confidence, a route, a distribution.
    details: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    """Labels with their evidence and doubt. Failure is a status, never a default label."""

    status: Status = "ok"
    error: str | None = None
    clarity: str | None = None
    evasion: str | None = None
    probabilities: Mapping[str, float] | None = None
    runner_up: str | None = None
    confidence: float | None = None
    unsure: bool = False
    evidence: Span | None = None
    explanation: str | None = None
    # Set when it differs by item, as in a cascade. Otherwise the method's own model applies.
    model: str | None = None
    steps: tuple[Step, ...] = ()

    @classmethod
    def failed(cls, error: str, steps: tuple[Step, ...] = ()) -> "Verdict":
        return cls(status="failed", error=error, steps=steps)

    @classmethod
    def pending(cls, steps: tuple[Step, ...] = ()) -> "Verdict":
        return cls(status="pending", error="waiting for batch results", steps=steps)

    @property
    def label(self) -> str | None:
        """The finest label given."""
        return self.evasion or self.clarity
