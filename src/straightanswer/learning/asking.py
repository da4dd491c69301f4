"""The calls that write reasons, guides, diagnoses and patches."""

from collections.abc import Awaitable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from straightanswer.core.exchange import Exchange
from straightanswer.core.files import read_text
from straightanswer.llm.chat import CallFailed, UnreadableReply
from straightanswer.methods.prompting.blocks import context_block, inline
from straightanswer.methods.prompting.parsing import json_object, text_of
from straightanswer.methods.prompting.prompter import together

T = TypeVar("T")


def own_prompt(name: str) -> str:
    return read_text(Path(__file__).with_name("prompts") / f"{name}.txt")


def exchange_block(exchange: Exchange, notes: Mapping[str, str | None] | None = None) -> str:
    lines = {"Sub-question": exchange.sub_question, **(notes or {})}
    shown = (f"{name}: {inline(text)}" for name, text in lines.items() if text)
    return "\n".join([context_block(exchange.question, exchange.answer), *shown])


def text_under(key: str, reply: str) -> str:
    if not (text := text_of(json_object(reply, key)[key])):
        raise UnreadableReply(f"'{key}' holds no text")
    return text


async def each_or_failure(calls: Iterable[Awaitable[T]]) -> list[T | CallFailed]:
    """Make calls side by side. One that fails costs its own result and no other's."""

    async def attempt(call: Awaitable[T]) -> list[T | CallFailed]:
        try:
            return [await call]
        except CallFailed as failure:
            # In a list, or `together` would raise it.
            return [failure]

    return [outcome for (outcome,) in await together(map(attempt, calls), keep=lambda _: None)]
