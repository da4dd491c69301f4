"""One call that names one label: the whole of `single` and `cot`, and a part of other methods."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from pydantic import Field

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Step, Verdict
from straightanswer.methods.base import Context, label_each
from straightanswer.methods.prompting.blocks import definitions_block, guides_block
from straightanswer.methods.prompting.library import Library
from straightanswer.methods.prompting.prompter import Prompter, Shots
from straightanswer.methods.prompting.replies import Choices, Reading, label_form
from straightanswer.methods.prompting.settings import Format, PromptedSettings
from straightanswer.methods.prompting.verdicts import step_of, verdict_of


@dataclass(frozen=True)
class Classifier:
    prompter: Prompter[Reading]
    taxonomy: Taxonomy
    # Which draw this is, when a vote holds the same model more than once.
    sample: int = 0

    @property
    def model(self) -> str:
        return self.prompter.title

    async def label(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        return await label_each(exchanges, self._judge)

    async def _judge(self, exchange: Exchange, steps: list[Step]) -> Verdict:
        reply = await self.prompter.ask(exchange, sample=self.sample)
        steps.append(step_of(reply))
        return verdict_of(reply.value, exchange, self.taxonomy)


class ClassifierSettings(PromptedSettings):
    # Left out, examples are shown only if a library supplies them.
    shots: Literal["few", "zero"] | None = None
    definitions: Literal["basic", "refined"] = "basic"
    guide: bool = False
    # How many of a library's boundaries follow its anchors.
    boundaries: int = Field(10, ge=0)

    reply_format: ClassVar[Format]
    max_tokens: ClassVar[int]

    def build(self, context: Context) -> Classifier:
        taxonomy = context.taxonomy
        if self.shots == "zero" and (self.library or self.model.retrieval):
            raise InputError(f"{self.type}: a library or rag needs 'shots: few'.")
        library = Library.load(self.library, taxonomy)
        refined = library if self.definitions == "refined" else None
        prompter = Prompter(
            context,
            self.model,
            self.type,
            self.prompt_text(),
            label_form(self.model, Choices(taxonomy, taxonomy.labels), self.reply_format),
            shots=self._shots(library, taxonomy),
            fixed={
                "taxonomy": definitions_block(taxonomy, refined=refined),
                "guide": guides_block(library.guides if self.guide else ()),
            },
            max_tokens=self.max_tokens,
        )
        return Classifier(prompter, taxonomy)

    def _shots(self, library: Library, taxonomy: Taxonomy) -> Shots:
        if self.library is None:
            return [(Library.of_taxonomy(taxonomy).examples, None)] if self.shots == "few" else []
        anchors: Shots = [(library.anchors([label]), 1) for label in taxonomy.labels]
        return [*anchors, (library.boundaries(taxonomy.labels), self.boundaries)]
