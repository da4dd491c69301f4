"""The one retry policy: every live request passes its server's limiter and the job's budget."""

import asyncio
import random
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic
from typing import TypeVar

from straightanswer.llm.budget import Budget
from straightanswer.llm.calls import Cause, Fault
from straightanswer.llm.chat import CallFailed, CallsStopped
from straightanswer.llm.limiter import Limiter
from straightanswer.llm.settings import CallOptions
from straightanswer.store.calls import Usage

T = TypeVar("T")

FIRST_DELAY = 0.5
LONGEST_DELAY = 30.0
LONGEST_RETRY_AFTER = 900.0
# A rate limit says nothing against the request, and may last for a minute.
RATE_LIMITS_PER_ATTEMPT = 2


class Dispatcher:
    def __init__(self, options: CallOptions) -> None:
        self.options = options
        self.budget = Budget(options.max_cost, options.max_tokens_total)
        self.stopped: str | None = None
        self._stop = asyncio.Event()
        self._limiters: dict[str, Limiter] = defaultdict(Limiter)

    def stop(self, reason: str) -> CallsStopped:
        """Send nothing more. Calls in flight finish, since they are paid for."""
        self.stopped = self.stopped or reason
        self._stop.set()
        return CallsStopped(self.stopped)

    async def send(
        self,
        server: str,
        attempt: Callable[[], Awaitable[T]],
        worst_case: Callable[[], Usage],
        priority: int = 0,
    ) -> T:
        """Make attempts until one succeeds. The caller charges for it before it next awaits."""
        limiter = self._limiters[server]
        limiter.ceiling = self.options.concurrency
        began = monotonic()
        faults = rate_limits = 0
        while True:
            try:
                return await self._send_once(limiter, attempt, worst_case, priority)
            except Fault as fault:
                fault.raise_if_lasting()
                rate_limits += fault.cause is Cause.RATE_LIMIT
                faults += fault.cause is not Cause.RATE_LIMIT
                if max(faults, rate_limits / RATE_LIMITS_PER_ATTEMPT) >= self.options.attempts:
                    if fault.cause is Cause.CONNECTION and limiter.last_heard < began:
                        raise self.stop(f"{server} cannot be reached: {fault}") from None
                    tries = faults + rate_limits
                    raise CallFailed(f"no reply in {tries} attempts: {fault}") from None
            delay = min(LONGEST_DELAY, FIRST_DELAY * 2 ** min(faults + rate_limits - 1, 16))
            await self._sleep(delay * random.uniform(0.5, 1))
            priority += 1

    async def _send_once(
        self,
        limiter: Limiter,
        attempt: Callable[[], Awaitable[T]],
        worst_case: Callable[[], Usage],
        priority: int,
    ) -> T:
        await limiter.acquire(priority)
        try:
            worst = worst_case() if self.budget.capped else Usage()
            if refusal := await self.budget.hold(worst):
                raise self.stop(f"{refusal} A rerun on the same store goes on from here.")
            try:
                while not self.stopped and (pause := limiter.paused_until - monotonic()) > 0:
                    await self._sleep(pause)
                if self.stopped:
                    raise CallsStopped(self.stopped)
                return await self._attempt(limiter, attempt, worst)
            finally:
                self.budget.release(worst)
        finally:
            limiter.release()

    async def _attempt(
        self, limiter: Limiter, attempt: Callable[[], Awaitable[T]], worst: Usage
    ) -> T:
        sent_at = monotonic()
        try:
            async with asyncio.timeout(self.options.timeout):
                result = await attempt()
        except TimeoutError:
            # The provider may have finished the reply, and then bills it.
            self.budget.charge(worst)
            # A small server queues what it cannot take, and time runs out in that queue.
            limiter.slow_down(sent_at)
            raise Fault(Cause.TIMEOUT, f"timed out after {self.options.timeout:g} s") from None
        except Fault as fault:
            if fault.cause is Cause.FATAL:
                raise self.stop(str(fault)) from None
            if fault.cause is not Cause.CONNECTION:
                limiter.last_heard = monotonic()
            if fault.cause is Cause.RATE_LIMIT:
                limiter.slow_down(sent_at)
            if wait := fault.retry_after:
                if wait > LONGEST_RETRY_AFTER:
                    reason = f"The server asks for a wait of {wait / 60:.0f} minutes: {fault}"
                    raise self.stop(reason) from None
                limiter.paused_until = max(limiter.paused_until, monotonic() + wait)
            raise
        limiter.last_heard = monotonic()
        limiter.speed_up()
        return result

    async def _sleep(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stop.wait(), seconds)
