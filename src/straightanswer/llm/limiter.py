"""How many calls one server is given at once: halved on a rate limit, then regained slowly."""

import asyncio
import heapq
from itertools import count
from time import monotonic


class Limiter:
    def __init__(self) -> None:
        self.ceiling = 1
        # When the server last sent anything, and the time before which it asked to be left alone.
        self.last_heard = 0.0
        self.paused_until = 0.0
        self._limit = float("inf")
        self._last_cut = 0.0
        self._in_flight = 0
        self._just_admitted = False
        self._arrivals = count()
        self._waiting: list[tuple[int, int, asyncio.Future[None]]] = []

    async def acquire(self, priority: int = 0) -> None:
        """Wait for a place, behind callers of a higher priority and earlier ones of the same."""
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (-priority, next(self._arrivals), turn))
        self._admit()
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.release()
            raise

    def release(self) -> None:
        self._in_flight -= 1
        self._admit()

    def speed_up(self) -> None:
        self._limit += 1 / self._limit

    def slow_down(self, sent_at: float) -> None:
        # Calls sent before the last cut report the same congestion again.
        if sent_at >= self._last_cut:
            self._limit = max(1.0, min(self._limit, self.ceiling) / 2)
            self._last_cut = monotonic()

    def _admit(self) -> None:
        # One caller in each turn of the event loop. Calls that start together also end together,
        # and each then waits while all the others are processed.
        while self._waiting and self._has_room() and not self._just_admitted:
            *_, turn = heapq.heappop(self._waiting)
            if not turn.done():
                self._in_flight += 1
                self._just_admitted = True
                turn.set_result(None)
                turn.get_loop().call_soon(self._admit_next)

    def _admit_next(self) -> None:
        self._just_admitted = False
        self._admit()

    def _has_room(self) -> bool:
        return self._in_flight + 1 <= min(self._limit, self.ceiling)
