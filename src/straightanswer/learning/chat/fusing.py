"""A teacher's steps, fused into one reason that a student can learn to give."""

import json
import re

from straightanswer.core.exchange import Exchange
from straightanswer.core.sentences import sentence_spans
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Verdict
from straightanswer.learning.asking import exchange_block, own_prompt, text_under
from straightanswer.learning.chat.lessons import Lesson
from straightanswer.llm.chat import ChatModel, NeverReadable, Request
from straightanswer.methods.prompting.blocks import definitions_block
from straightanswer.methods.prompting.evidence import find_quote
from straightanswer.methods.prompting.replies import object_schema
from straightanswer.methods.prompting.template import Template

FEWEST_SENTENCES, MOST_SENTENCES = 2, 6
TRIES = 2
_QUOTED = re.compile(r"""["“]([^"“”]+)["”]|(?<!\w)['‘](.+?)['’](?!\w)""")
_MACHINERY = re.compile(
    r"\b(pipelines?|(?:step|stage) ?\d|(?:first|second|third|final|previous|earlier|review) "
    r"(?:step|stage)|gate|screening|subdivi\w+|traces?|(?:the|working) notes|the (?:model|teacher"
    r"|prompt)|classifier|few-shot|guidelines?|gold label|(?-i:OTHER))\b",
    re.IGNORECASE,
)


def flaw_of(reason: str, exchange: Exchange) -> str | None:
    """Say why a student should not learn this reason."""
    answer = exchange.answer
    quotes = [match[1] or match[2] for match in _QUOTED.finditer(reason)]
    fewest_words = min(2, len(answer.split()))
    if not any(len(q.split()) >= fewest_words and find_quote(q, answer) for q in quotes):
        return "it quotes no phrase of the reply"
    # Full stops inside a quotation end none of the reason's own sentences.
    own_words = _QUOTED.sub(lambda m: "That." if m[0][-2] in ".?!" else "That", reason)
    if not FEWEST_SENTENCES <= len(sentence_spans(own_words)) <= MOST_SENTENCES:
        return f"it does not have {FEWEST_SENTENCES} to {MOST_SENTENCES} sentences"
    # An interview can be about a pipeline.
    said = f"{exchange.question} {exchange.sub_question} {answer}"
    for term in _MACHINERY.findall(reason):
        if term == "OTHER" or not find_quote(term, said):
            return f"it speaks of how the label was reached ('{term}')"
    return None


async def fuse(exchange: Exchange, verdict: Verdict, chat: ChatModel, taxonomy: Taxonomy) -> Lesson:
    """Ask for a reason, and once more with its flaw named. Raises CallFailed without one."""
    label = str(verdict.label)
    thoughts = [step.details.get("explanation") for step in verdict.steps] + [verdict.explanation]
    notes = {f"Note {n}": text for n, text in enumerate(dict.fromkeys(filter(None, thoughts)), 1)}
    quote = exchange.answer[slice(*verdict.evidence)] if verdict.evidence else None
    case = exchange_block(exchange, {**notes, "Deciding words": quote, "Label": label})
    template, correction = Template(own_prompt("fuse")), ""
    opening = " ".join(re.findall(r"\w+", exchange.answer)[:4])
    for _ in range(TRIES):
        system, user = template.render(
            {"case": case, "correction": correction}, {"taxonomy": definitions_block(taxonomy)}
        )
        request = Request(
            system=system,
            user=user,
            stage="fuse",
            schema=object_schema(reason={"type": "string"}),
            max_tokens=600,
            readings=TRIES,
            stand_in=json.dumps({"reason": f'It opens with "{opening}" here. That decides it.'}),
        )
        reason = (await chat.ask(request, lambda reply: text_under("reason", reply))).value
        if not (flaw := flaw_of(reason, exchange)):
            return Lesson(exchange, label, reason)
        correction = f"Your last paragraph was refused, because {flaw}. Write another."
    raise NeverReadable(flaw)
