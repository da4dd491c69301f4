"""The placeholders that show cleaned text."""

from collections.abc import Sequence

from straightanswer.core.exchange import Exchange
from straightanswer.methods.prompting.library import Example
from straightanswer.methods.prompting.template import Template

CLEANED_PLACEHOLDERS: tuple[str, ...] = ()


class CleanedBlocks:
    def __init__(self, template: Template) -> None:
        self._template = template

    def of_item(self, exchange: Exchange) -> dict[str, str]:
        return {}

    def of_examples(self, examples: Sequence[Example]) -> dict[str, str]:
        return {}
