"""`packed`: many items in one request, and one short line of probabilities back for each."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from pydantic import Field

from straightanswer.core.decision import verdicts_from
from straightanswer.core.exchange import Exchange
from straightanswer.core.method import Method
from straightanswer.core.verdict import Verdict
from straightanswer.methods.base import Context
from straightanswer.methods.fits import FittedSettings
from straightanswer.methods.packing.asking import Packer
from straightanswer.methods.packing.prompt import PackedPrompt
from straightanswer.methods.prompting.settings import PromptedSettings
from straightanswer.methods.single import SingleSettings

# A self-hosted server's context is often a few thousand tokens. A pack that overflows is split.
ASSUMED_CONTEXT = {"local": 8_192}
HOSTED_CONTEXT = 32_000
CAN_SWITCH_OFF_REASONING = ("openai", "anthropic", "deepseek")


class PackedSettings(PromptedSettings, FittedSettings):
    type: str = "packed"
    pack_size: int = Field(40, gt=0, le=500)
    # How many of the library's examples to show. With a library of the user's, all by default.
    examples: int | None = Field(None, ge=0)
    explain: bool = False
    # Another number asks anew, with the items in another order.
    sample: int = Field(0, ge=0)
    # Sub-questions of one answer are packed together when they come in one chunk.
    chunk_items: ClassVar[int] = 2048

    def build(self, context: Context) -> "PackedMethod":
        return PackedMethod(self, context)


class PackedMethod:
    def __init__(self, settings: PackedSettings, context: Context) -> None:
        self.context = context
        self.model = self.fit_key = settings.model.title
        self.fit = settings.fit(context, self.fit_key)
        self._plain = plain = settings.model.plain
        if plain.reasoning_effort is None and plain.provider in CAN_SWITCH_OFF_REASONING:
            plain = plain.model_copy(update={"reasoning_effort": "none"})
        prompt = PackedPrompt(
            settings, context, settings.examples, settings.explain, settings.sample
        )
        room = plain.context_tokens or ASSUMED_CONTEXT.get(plain.provider, HOSTED_CONTEXT)
        self.packer = Packer(
            context.llm.model(plain), prompt, context.entries, settings.pack_size, room
        )

    async def label(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        outcomes = await self.packer.ask(exchanges)
        unpackable = [e for e, o in zip(exchanges, outcomes, strict=True) if o is None]
        singly = iter(await self._one_by_one.label(unpackable) if unpackable else ())
        return [self._decided(outcome) if outcome else next(singly) for outcome in outcomes]

    def _decided(self, reading: Verdict) -> Verdict:
        if reading.status != "ok":
            return reading
        (step,) = reading.steps
        (verdict,) = verdicts_from(step.details["raw"], self.context.taxonomy, self.fit)
        return replace(
            verdict,
            evidence=reading.evidence,
            explanation=reading.explanation,
            steps=(replace(step, label=verdict.label),),
        )

    @cached_property
    def _one_by_one(self) -> Method:
        """For a model that cannot keep to the line format even with a single item."""
        self.context.note(f"{self.model} could not follow the packed format; asking item by item.")
        model = {name: value for name, value in self._plain if value is not None}
        return SingleSettings.model_validate({"model": model, "shots": "zero"}).build(self.context)
