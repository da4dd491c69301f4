"""Rewriting a question turn as standalone sub-questions, with a language model."""

import asyncio
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from straightanswer.core.exchange import Item, text_hash
from straightanswer.core.verdict import Verdict
from straightanswer.llm.chat import CallFailed, CallPending, ChatModel, Request, UnreadableReply
from straightanswer.methods.prompting.blocks import fenced
from straightanswer.methods.prompting.parsing import json_list, texts_of
from straightanswer.methods.prompting.replies import TEXT, object_schema
from straightanswer.methods.prompting.template import Template, bundled_prompt

MAX_SUB_QUESTIONS = 20

Split = list[tuple[Item, Verdict | None]]


async def split_turns(items: Sequence[Item], model: ChatModel) -> Split:
    """Replace each turn's items with one per sub-question, at one call a turn.

    A turn whose call failed or is pending keeps its items, each with that verdict.
    """
    template = Template(bundled_prompt("split"))
    turns = await asyncio.gather(*(_split(turn, model, template) for turn in _turns(items)))
    return [entry for turn in turns for entry in turn]


def _turns(items: Sequence[Item]) -> Iterator[list[Item]]:
    """Group neighbours that differ only in their sub-question."""

    def turn_of(item: Item) -> object:
        exchange = item.exchange
        return exchange.source, exchange.turn, exchange.question, exchange.answer, item.columns

    turn: list[Item] = []
    for item in items:
        repeated = any(item.exchange.id == earlier.exchange.id for earlier in turn)
        if turn and (repeated or turn_of(item) != turn_of(turn[0])):
            yield turn
            turn = []
        turn.append(item)
    if turn:
        yield turn


async def _split(turn: list[Item], model: ChatModel, template: Template) -> Split:
    exchange = turn[0].exchange
    # A table's own sub-question stays, since the row's other columns are about it.
    given = len(turn) == 1 and turn[0].columns and exchange.sub_question != exchange.question
    if given or not (exchange.question.strip() and exchange.answer.strip()):
        return [(item, None) for item in turn]
    # The model never sees the answer, so it cannot shape the questions to fit it.
    system, user = template.render({"turn": fenced(exchange.question)})
    assumed = [item.exchange.sub_question for item in turn][:MAX_SUB_QUESTIONS]
    request = Request(
        system=system,
        user=user,
        stage="split",
        schema=object_schema(sub_questions={"type": "array", "items": TEXT}),
        expected_tokens=30 * len(turn),
        stand_in=json.dumps(assumed),
    )
    try:
        reply = await model.ask(request, _read)
    except CallPending:
        return [(item, Verdict.pending()) for item in turn]
    except CallFailed as failure:
        return [(item, Verdict.failed(f"the turn could not be split: {failure}")) for item in turn]
    return [(_asking(text, turn), None) for text in reply.value]


def _read(reply: str) -> list[str]:
    texts = list(dict.fromkeys(texts_of(json_list(reply))))
    if not 0 < len(texts) <= MAX_SUB_QUESTIONS:
        raise UnreadableReply(f"the reply has {len(texts)} sub-questions")
    return texts


def _asking(sub_question: str, turn: list[Item]) -> Item:
    """Take the place and thread from the item whose words are most like the new ones."""
    words = sub_question.lower().split()
    nearest = max(
        turn,
        key=lambda i: SequenceMatcher(None, i.exchange.sub_question.lower().split(), words).ratio(),
    )
    exchange = nearest.exchange
    new_id = text_hash(exchange.question, exchange.answer, sub_question)
    return replace(nearest, exchange=replace(exchange, id=new_id, sub_question=sub_question))
