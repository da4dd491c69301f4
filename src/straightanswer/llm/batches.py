"""Requests that are answered later, whether through files or a provider's batch API."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol, TypeVar

from straightanswer.llm.calls import Call, Fault, Response
from straightanswer.llm.dispatch import Dispatcher
from straightanswer.store.batches import Ticket

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Queued:
    call: Call
    attempt: int
    model_identity: str
    run_id: int | None

    @property
    def ticket(self) -> Ticket:
        return self.call.prompt.key, self.attempt

    @property
    def custom_id(self) -> str:
        return f"{self.call.prompt.key}-{self.attempt}"


def ticket_of(custom_id: str) -> Ticket:
    key, _, attempt = custom_id.rpartition("-")
    return key, int(attempt)


@dataclass(frozen=True, slots=True)
class Waiting:
    # The file or batch that holds the request.
    place: str


class Channel(Protocol):
    async def outcome(self, request: Queued) -> Response | Fault | Waiting | None:
        """Say what became of a request; None if it was never sent."""

    async def submit(self, requests: list[Queued]) -> list[str]:
        """Send one model's requests, and return the places where they now wait."""

    def describe(self, places: list[str]) -> str:
        """Tell the user what the job waits for, and what to do."""


class BatchQueue:
    """Collects a job's unanswered requests, and sends those that its budget allows."""

    def __init__(self, channel: Channel, dispatcher: Dispatcher) -> None:
        self.channel = channel
        self._dispatcher = dispatcher
        self._queued: dict[str, Queued] = {}
        self._sent: set[str] = set()
        self._places: dict[str, None] = {}

    def add(self, request: Queued, waiting: Waiting | None) -> None:
        if waiting is None:
            self._queued.setdefault(request.custom_id, request)
        elif request.custom_id not in self._sent:
            self._sent.add(request.custom_id)
            self._places[waiting.place] = None
            if self._dispatcher.budget.capped:
                self._dispatcher.budget.charge(request.call.worst_case())

    async def flush(self) -> str | None:
        """Send the queue, and say what the job now waits for."""
        # The budget is applied only now, when every result that has arrived has been charged.
        budget = self._dispatcher.budget
        queued, self._queued = list(self._queued.values()), {}
        by_model: dict[str, list[Queued]] = {}
        refusal = None
        for request in [] if self._dispatcher.stopped else queued:
            if budget.capped:
                worst = request.call.worst_case()
                if refusal := budget.refusal(worst):
                    break
                budget.charge(worst)
            self._sent.add(request.custom_id)
            by_model.setdefault(request.model_identity, []).append(request)
        for requests in by_model.values():
            self._places |= dict.fromkeys(await self.channel.submit(requests))
        if self._dispatcher.stopped:
            return None
        if not self._places:
            if refusal:
                self._dispatcher.stop(f"{refusal} The cap covers all rounds; raise it to go on.")
            return None
        message = self.channel.describe(list(self._places))
        if refusal:
            held_back = len(queued) - sum(map(len, by_model.values()))
            message += f" {held_back:,} more requests are held back to stay within the budget."
        return message


def within_limits(
    items: Iterable[T], size: Callable[[T], int], max_items: int, max_size: int
) -> Iterator[list[T]]:
    """Cut items into the groups that one batch or request can take."""
    group: list[T] = []
    used = 0
    for item in items:
        if group and (len(group) == max_items or used + size(item) > max_size):
            yield group
            group, used = [], 0
        group.append(item)
        used += size(item)
    if group:
        yield group
