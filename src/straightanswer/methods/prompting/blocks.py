"""The text that fills a prompt's placeholders."""

import re
from collections.abc import Callable, Iterable, Sequence

from straightanswer.core.exchange import Exchange
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.methods.prompting.library import Example, Guide, Library

_QUOTE_RUN = re.compile('"{3,}')


def fenced(text: str) -> str:
    """Put text, unchanged, between lines of quotes longer than any run of quotes inside it."""
    fence = '"' * (1 + max(map(len, _QUOTE_RUN.findall(text)), default=2))
    return f"{fence}\n{text}\n{fence}"


def inline(text: str) -> str:
    """Fence text only if it has lines of its own, which could pass for the prompt's."""
    return f"\n{fenced(text)}" if "\n" in text.strip() else text.strip()


def context_block(question: str, answer: str) -> str:
    return f"Interviewer's turn:\n{fenced(question)}\nReply:\n{fenced(answer)}"


# `question` is the sub-question, and the later names are QEvasion's, as in the graph.
ITEM_PLACEHOLDERS: dict[str, Callable[[Exchange], object]] = {
    "context": lambda e: context_block(e.question, e.answer),
    "question": lambda e: inline(e.sub_question),
    "sub_question": lambda e: inline(e.sub_question),
    "answer": lambda e: e.answer,
    "asker": lambda e: e.asker,
    "respondent": lambda e: e.respondent,
    "date": lambda e: e.date,
    "section": lambda e: e.section,
    "interview": lambda e: e.interview,
    "interview_question": lambda e: e.question,
    "interview_answer": lambda e: e.answer,
    "president": lambda e: e.respondent,
    "url": lambda e: e.interview,
    "question_order": lambda e: e.turn,
}


def definitions_block(
    taxonomy: Taxonomy, labels: Sequence[str] | None = None, refined: Library | None = None
) -> str:
    """List labels with their descriptions, and with what a library adds to them."""
    more = dict(refined.definitions) if refined else {}
    texts = {c.name: f"{c.description} {more.get(c.name, '')}".split() for c in taxonomy.categories}
    return "\n".join(
        f"- {label}: {' '.join(texts[label])}".removesuffix(": ")
        for label in labels or taxonomy.labels
    )


def guides_block(guides: Sequence[Guide]) -> str:
    lines = [f"- {' or '.join(guide.labels)}? {guide.text.strip()}" for guide in guides]
    return "\n".join(["Telling close labels apart:", *lines]) if lines else ""


def examples_block(examples: Iterable[Example]) -> str:
    return "\n\n".join(_example(number, example) for number, example in enumerate(examples, 1))


def _example(number: int, example: Example) -> str:
    asked = example.sub_question or example.question
    mistake = f" (easily mistaken for {example.confused_as})" if example.confused_as else ""
    lines = {
        "Turn": example.question if example.question != asked else None,
        "Asked": asked,
        "Replied": example.answer,
        "Why": example.reason,
        "Confidence": example.confidence,
        "Label": example.label + mistake,
    }
    shown = (f"{name}: {' '.join(text.split())}" for name, text in lines.items() if text)
    return "\n".join([f"Example {number}", *shown])
