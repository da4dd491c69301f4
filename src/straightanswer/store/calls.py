"""Calls to language models: what was asked, every reply paid for, and which runs used them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import orjson

from straightanswer.core.exchange import text_hash
from straightanswer.store.database import Store
from straightanswer.store.records import to_json


@dataclass(frozen=True, slots=True, kw_only=True)
class Usage:
    """Calls with their tokens and cost. Usages add up, and an unknown cost stays unknown."""

    calls: int = 0
    # The input count includes the tokens that the provider read from its prompt cache.
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    # How many of the calls have token counts that were estimated, not reported.
    estimated: int = 0
    cost: float | None = 0.0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            calls=self.calls + other.calls,
            input_tokens=self.input_tokens + other.input_tokens,
            cached_tokens=self.cached_tokens + other.cached_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            estimated=self.estimated + other.estimated,
            cost=None if self.cost is None or other.cost is None else self.cost + other.cost,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Prompt:
    key: str
    model: str
    system: str
    user: str
    settings: Mapping[str, Any]


@dataclass(frozen=True, slots=True, kw_only=True)
class Completion:
    text: str
    usage: Usage
    # Why the text cannot be used, if it cannot.
    problem: str | None = None
    seconds: float | None = None
    receipt: str | None = None
    received: str | None = None


@dataclass(frozen=True, slots=True)
class StoredCall:
    prompt: Prompt
    # Oldest first.
    replies: list[Completion]


@dataclass(frozen=True, slots=True)
class RunUsage:
    """A run's calls by stage."""

    paid: dict[str, Usage] = field(default_factory=dict)
    # What the run would have taken had no other run paid for any of its calls.
    uncached: dict[str, Usage] = field(default_factory=dict)


def total(usages: Iterable[Usage]) -> Usage:
    return sum(usages, Usage())


def save_prompt(store: Store, run_id: int, stage: str, prompt: Prompt) -> None:
    system_hash = text_hash(prompt.system)
    with store.writing() as db:
        db.execute(
            "INSERT OR IGNORE INTO system_prompts VALUES (?, ?)", (system_hash, prompt.system)
        )
        db.execute(
            "INSERT OR IGNORE INTO calls VALUES (?, ?, ?, ?, ?)",
            (prompt.key, prompt.model, system_hash, prompt.user, to_json(prompt.settings)),
        )
        link_calls(store, [(prompt.key, run_id, stage)])


def save_reply(store: Store, run_id: int, stage: str, prompt: Prompt, reply: Completion) -> None:
    usage = reply.usage
    with store.writing() as db:
        save_prompt(store, run_id, stage, prompt)
        db.execute(
            "INSERT INTO replies (key, paid_by, receipt, text, problem, seconds, input_tokens,"
            " cached_tokens, output_tokens, estimated, cost)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            " ON CONFLICT (key, receipt) DO UPDATE SET problem = excluded.problem",
            (
                *(prompt.key, run_id, reply.receipt, reply.text, reply.problem, reply.seconds),
                *(usage.input_tokens, usage.cached_tokens, usage.output_tokens),
                *(usage.estimated, usage.cost),
            ),
        )


def link_calls(store: Store, uses: Iterable[tuple[str, int, str]]) -> None:
    """Record each (key, run, stage), which keeps that call for as long as that run is kept."""
    with store.writing() as db:
        db.executemany("INSERT OR IGNORE INTO run_calls VALUES (?, ?, ?)", uses)


def reject_reply(store: Store, key: str, text: str, problem: str) -> None:
    with store.writing() as db:
        db.execute(
            "UPDATE replies SET problem = ? WHERE key = ? AND text = ?", (problem, key, text)
        )


def find_replies(store: Store, key: str) -> list[Completion]:
    """Return every reply to a call, oldest first."""
    rows = store.db.execute(
        "SELECT text, problem, seconds, receipt, received,"
        " 1, input_tokens, cached_tokens, output_tokens, estimated, cost"
        " FROM replies WHERE key = ? ORDER BY id",
        (key,),
    )
    return [
        Completion(
            text=text,
            problem=problem,
            seconds=seconds,
            receipt=receipt,
            received=received,
            usage=_usage(*counts),
        )
        for text, problem, seconds, receipt, received, *counts in rows
    ]


def find_call(store: Store, key: str) -> StoredCall | None:
    """Return the call that a verdict's step names."""
    row = store.db.execute(
        "SELECT model, text, user, settings FROM calls JOIN system_prompts ON hash = system_hash"
        " WHERE key = ?",
        (key,),
    ).fetchone()
    if row is None:
        return None
    model, system, user, settings = row
    prompt = Prompt(key=key, model=model, system=system, user=user, settings=orjson.loads(settings))
    return StoredCall(prompt, find_replies(store, key))


def run_usage(store: Store, run_id: int) -> RunUsage:
    """Add up a run's replies, unreadable ones included."""
    rows = store.db.execute(
        "SELECT stage, paid_by = ?1, count(*), sum(input_tokens), sum(cached_tokens),"
        " sum(output_tokens), sum(estimated), iif(count(cost) = count(*), sum(cost), NULL)"
        " FROM run_calls JOIN replies USING (key) WHERE run_id = ?1 GROUP BY 1, 2 ORDER BY min(id)",
        (run_id,),
    )
    found = RunUsage()
    for stage, paid_here, *counts in rows:
        usage = _usage(*counts)
        found.uncached[stage] = found.uncached.get(stage, Usage()) + usage
        if paid_here:
            found.paid[stage] = usage
    return found


def _usage(
    calls: int, sent: int, cached: int, received: int, estimated: int, cost: float | None
) -> Usage:
    return Usage(
        calls=calls,
        input_tokens=sent,
        cached_tokens=cached,
        output_tokens=received,
        estimated=estimated,
        cost=cost,
    )
