"""The placeholders that show text after all five cleaning steps."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from straightanswer.core.exchange import Exchange
from straightanswer.methods.prompting.blocks import context_block, examples_block
from straightanswer.methods.prompting.library import Example
from straightanswer.methods.prompting.template import Template
from straightanswer.reading.cleaning import STEPS, check_steps, clean

_OF_ITEM: dict[str, Callable[[Exchange], str]] = {
    "cleaned_context": lambda e: context_block(e.question, e.answer),
    "interview_question_clean": lambda e: e.question,
    "interview_answer_clean": lambda e: e.answer,
}
CLEANED_PLACEHOLDERS = (*_OF_ITEM, "cleaned_examples")


class CleanedBlocks:
    """Cleans only what a template shows."""

    def __init__(self, template: Template) -> None:
        if template.uses(*CLEANED_PLACEHOLDERS):
            check_steps(STEPS)
        self._shows_item = template.uses(*_OF_ITEM)
        self._shows_examples = template.uses("cleaned_examples")
        self._example = lru_cache(256)(_cleaned_example)

    def of_item(self, exchange: Exchange) -> dict[str, str]:
        if not self._shows_item:
            return {}
        cleaned = clean(exchange, STEPS).exchange
        return {name: get(cleaned) for name, get in _OF_ITEM.items()}

    def of_examples(self, examples: Sequence[Example]) -> dict[str, str]:
        if not self._shows_examples:
            return {}
        return {"cleaned_examples": examples_block(map(self._example, examples))}


def _cleaned_example(example: Example) -> Example:
    exchange = Exchange.of(example.question, example.answer, example.sub_question)
    cleaned = clean(exchange, STEPS).exchange
    texts = ("question", "answer", "sub_question")
    return example.model_copy(update={name: getattr(cleaned, name) for name in texts})
