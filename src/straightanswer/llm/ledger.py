"""A job's books: what it has spent, and its calls in the store under the current run."""

import asyncio

from straightanswer.llm.budget import Budget, Estimate, Spending
from straightanswer.llm.calls import Call
from straightanswer.store.calls import (
    Completion,
    Usage,
    find_replies,
    link_calls,
    reject_reply,
    save_reply,
)
from straightanswer.store.database import Store


class Ledger:
    """Without a run, as in a dry run, nothing is written."""

    def __init__(self, store: Store, budget: Budget) -> None:
        self.store = store
        self.run_id: int | None = None
        self.spent = Spending()
        self.estimate = Estimate()
        self._budget = budget
        self._expected: set[str] = set()
        self._uses: list[tuple[str, int, str]] = []

    def replies(self, call: Call) -> list[Completion]:
        """Return the call's stored replies, and keep them for as long as this run is kept."""
        replies = find_replies(self.store, call.prompt.key)
        if replies and self.run_id is not None:
            # One transaction then serves all the items that are being replayed.
            if not self._uses:
                asyncio.get_running_loop().call_soon(self.flush)
            self._uses.append((call.prompt.key, self.run_id, call.stage))
        return replies

    def count_stored(self) -> None:
        self.spent.stored += 1
        self.estimate.stored += 1

    def charge(self, stage: str, usage: Usage) -> None:
        self.spent.add(stage, usage)
        self._budget.charge(usage)

    def save(self, call: Call, reply: Completion) -> None:
        if self.run_id is not None:
            save_reply(self.store, self.run_id, call.stage, call.prompt, reply)

    def reject(self, call: Call, reply: Completion) -> None:
        if self.run_id is not None and reply.problem:
            reject_reply(self.store, call.prompt.key, reply.text, reply.problem)

    def expect(self, key: str, stage: str, likely: Usage, worst: Usage) -> None:
        """Count a call that a dry run leaves out."""
        if key not in self._expected:
            self._expected.add(key)
            self.estimate.add(stage, likely)
            self.estimate.at_most += worst

    def flush(self) -> None:
        uses, self._uses = self._uses, []
        if uses:
            link_calls(self.store, uses)
