"""A job's caps on money and tokens, with calls in flight counted at their worst case."""

import asyncio
from dataclasses import dataclass, field
from typing import NamedTuple

from straightanswer.store.calls import Usage, total


class Remaining(NamedTuple):
    """What is left under each cap; None where there is no cap."""

    tokens: int | None
    cost: float | None


@dataclass
class Spending:
    """Calls by stage. Replies served from the store are free, and are counted apart."""

    by_stage: dict[str, Usage] = field(default_factory=dict)
    stored: int = 0

    @property
    def total(self) -> Usage:
        return total(self.by_stage.values())

    def add(self, stage: str, usage: Usage) -> None:
        self.by_stage[stage] = self.by_stage.get(stage, Usage()) + usage


@dataclass
class Estimate(Spending):
    """What a dry run would have sent."""

    # The first prompt that the job built.
    prompt: str | None = None
    # The same calls, were every reply as long as it may be.
    at_most: Usage = field(default_factory=Usage)


class Budget:
    def __init__(self, max_cost: float | None, max_tokens: int | None) -> None:
        self._max_cost = max_cost
        self._max_tokens = max_tokens
        self.capped = max_cost is not None or max_tokens is not None
        self._cost = 0.0
        self._tokens = 0
        self._held: list[Usage] = []
        self._settled = asyncio.Event()

    def remaining(self) -> Remaining:
        return Remaining(
            None if self._max_tokens is None else max(0, self._max_tokens - self._tokens),
            None if self._max_cost is None else max(0.0, self._max_cost - self._cost),
        )

    def charge(self, usage: Usage, times: int = 1) -> None:
        self._tokens += times * usage.tokens
        self._cost += times * (usage.cost or 0.0)

    def refusal(self, worst: Usage) -> str | None:
        """Say which cap one more call could pass, if any."""
        tokens, cost = self.remaining()
        if tokens is not None and worst.tokens > tokens:
            return (
                f"--max-tokens-total {self._max_tokens} is reached: {tokens:,} tokens are left, "
                f"and the next call could take {worst.tokens:,}."
            )
        if cost is not None and (worst.cost or 0.0) > cost:
            return (
                f"--max-cost {self._max_cost:g} is reached: ${cost:.4f} is left, "
                f"and the next call could take ${worst.cost:.4f}."
            )
        return None

    async def hold(self, worst: Usage) -> str | None:
        """Set a call's worst case aside, or say why it cannot be afforded."""
        while refusal := self.refusal(worst):
            if not self._held:
                return refusal
            # Most calls take far less than was set aside for them.
            self._settled.clear()
            await self._settled.wait()
        self._held.append(worst)
        self.charge(worst)
        return None

    def release(self, worst: Usage) -> None:
        self._held.remove(worst)
        self.charge(worst, times=-1)
        self._settled.set()
