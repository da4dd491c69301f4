"""Choosing what to send to an LLM by expected gain per token, in memory that stays flat."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

# Candidates whose gain per token differs by under 1% share a rank, so ranks are few.
RANKS_PER_E_FOLD = 100


@dataclass(frozen=True, slots=True)
class Candidate:
    """Items that are sent together or not at all."""

    items: list[int]
    gain: float
    tokens: int

    @property
    def rank(self) -> int:
        return round(RANKS_PER_E_FOLD * math.log(max(self.gain, 1e-9) / self.tokens))


class _Quota:
    """An allowance that goes to the highest ranks first."""

    def __init__(self) -> None:
        self.demand: Counter[int] = Counter()
        self._left: dict[int, float] = {}

    def share_out(self, allowance: float) -> None:
        for rank in sorted(self.demand, reverse=True):
            self._left[rank] = allowance
            allowance -= self.demand[rank]
        self.demand.clear()

    def take(self, rank: int, amount: float) -> bool:
        if enough := self._left.get(rank, 0) >= amount:
            self._left[rank] -= amount
        return enough


class Triage:
    """`count` every candidate, then `choose` among the same ones, a chunk at a time."""

    def __init__(self, share: float, tokens: float | None) -> None:
        self._share = share
        self._budget = math.inf if tokens is None else tokens
        self._items, self._tokens = _Quota(), _Quota()

    def count(self, candidates: Iterable[Candidate]) -> None:
        for candidate in candidates:
            self._items.demand[candidate.rank] += len(candidate.items)
            self._tokens.demand[candidate.rank] += candidate.tokens

    def choose(self, candidates: Iterable[Candidate]) -> tuple[list[int], list[int]]:
        """Return the items to send, and those that only the budget holds back."""
        if self._items.demand:
            self._items.share_out(math.ceil(self._share * self._items.demand.total() - 1e-9))
            self._tokens.share_out(self._budget)
        sent: list[int] = []
        unaffordable: list[int] = []
        for candidate in candidates:
            if self._items.take(candidate.rank, len(candidate.items)):
                affordable = self._tokens.take(candidate.rank, candidate.tokens)
                (sent if affordable else unaffordable).extend(candidate.items)
        return sorted(sent), unaffordable
