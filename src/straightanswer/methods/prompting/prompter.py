"""One step of a method: a model, its template, and what fills the template."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Iterable, Mapping, Sequence
from typing import Generic, TypeVar

from straightanswer.core.exchange import Exchange
from straightanswer.llm.chat import CallPending, Reply, Request
from straightanswer.methods.base import Context
from straightanswer.methods.prompting.blocks import (
    ITEM_PLACEHOLDERS,
    definitions_block,
    examples_block,
)
from straightanswer.methods.prompting.cleaned_blocks import CLEANED_PLACEHOLDERS, CleanedBlocks
from straightanswer.methods.prompting.library import Example, Library, pick
from straightanswer.methods.prompting.replies import Form
from straightanswer.methods.prompting.settings import PromptedModel
from straightanswer.methods.prompting.template import Template

T = TypeVar("T")

# Pools of examples in priority order, each with how many to show (None for all).
Shots = Sequence[tuple[Sequence[Example], int | None]]

SHOWS_ANSWER = (
    "context",
    "cleaned_context",
    "answer",
    "interview_answer",
    "interview_answer_clean",
)
SHOWS_EXAMPLES = ("examples", "cleaned_examples")


class Prompter(Generic[T]):
    """Asks a model one kind of question about exchanges. Building it checks the template."""

    def __init__(
        self,
        context: Context,
        model: PromptedModel,
        stage: str,
        text: str,
        form: Form[T],
        *,
        labels: Sequence[str] | None = None,
        shots: Shots | None = None,
        fixed: Mapping[str, str] | None = None,
        per_call: Collection[str] = (),
        needs: Collection[str] = SHOWS_ANSWER,
        max_tokens: int = 800,
    ) -> None:
        """`fixed` adds placeholders with their text, and `per_call` those that `ask` is given."""
        taxonomy = context.taxonomy
        self.title = model.title
        self._stage, self._form, self._max_tokens = stage, form, max_tokens
        self._labels = labels or taxonomy.labels
        self._shots = [(Library.of_taxonomy(taxonomy).examples, None)] if shots is None else shots
        self._fixed = {
            "taxonomy": definitions_block(taxonomy, self._labels),
            "labels": " | ".join(self._labels),
            "response_format": form.instructions,
            **(fixed or {}),
        }
        self._fixed["ontology"] = self._fixed["taxonomy"]

        self._template = template = Template(text)
        known = [*ITEM_PLACEHOLDERS, *self._fixed, "examples", *CLEANED_PLACEHOLDERS, *per_call]
        template.check(known, f"the {stage} prompt", needs)
        self._item = {name: get for name, get in ITEM_PLACEHOLDERS.items() if template.uses(name)}
        self._cleaned = CleanedBlocks(template)
        self._shows_examples = template.uses(*SHOWS_EXAMPLES)
        self._retriever = None
        if model.retrieval and self._shows_examples:
            from straightanswer.methods.prompting.retrieval import retriever_for

            self._retriever = retriever_for(model, context)
        elif model.retrieval:
            context.note(f"The {stage} prompt has no {{examples}}, so nothing is retrieved for it.")
        self._chat = context.llm.model(model.plain)

    async def ask(
        self, exchange: Exchange, *, sample: int = 0, temperature: float = 0.0, **values: str
    ) -> Reply[T]:
        system, user = await self._render(exchange, values)
        request = Request(
            system=system,
            user=user,
            stage=self._stage,
            schema=self._form.schema,
            max_tokens=self._max_tokens,
            temperature=temperature,
            sample=sample,
            expected_tokens=self._form.expected_tokens,
            stand_in=self._form.stand_in(exchange),
        )
        return await self._chat.ask(request, self._form.read)

    async def _render(self, exchange: Exchange, values: dict[str, str]) -> tuple[str, str]:
        item = {name: str(get(exchange) or "") for name, get in self._item.items()}
        item |= self._cleaned.of_item(exchange) | values
        if not self._shows_examples:
            return self._template.render(item, self._fixed)
        if self._retriever:
            retrieved = await self._retriever.nearest(exchange, self._labels)
            return self._template.render(item | self._example_blocks(retrieved), self._fixed)
        examples = [shot for pool, count in self._shots for shot in pick(pool, count, exchange)]
        return self._template.render(item, self._fixed | self._example_blocks(examples))

    def _example_blocks(self, examples: Sequence[Example]) -> dict[str, str]:
        return {"examples": examples_block(examples)} | self._cleaned.of_examples(examples)


async def together(calls: Iterable[Awaitable[T]], keep: Callable[[T], object]) -> list[T]:
    """Run every call to its end, so that all are queued in one batch round.

    Each reply goes to `keep`, even if another call then leaves the item pending or failed.
    """
    outcomes = await asyncio.gather(*calls, return_exceptions=True)
    replies = [outcome for outcome in outcomes if not isinstance(outcome, BaseException)]
    for reply in replies:
        keep(reply)
    if problems := [outcome for outcome in outcomes if isinstance(outcome, BaseException)]:
        raise next((p for p in problems if not isinstance(p, CallPending)), problems[0])
    return replies
