"""`best`: several packed readings, from one model or many, averaged with the local model's."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from pydantic import Field

from straightanswer.core.exchange import Exchange
from straightanswer.core.settings import ConfigPath
from straightanswer.core.verdict import Verdict
from straightanswer.methods.base import Context
from straightanswer.methods.blending import blended_verdict, raw_distribution
from straightanswer.methods.fits import FittedSettings
from straightanswer.methods.local import LocalSettings
from straightanswer.methods.packed import PackedSettings
from straightanswer.methods.prompting.settings import PromptedModel


class BestSettings(FittedSettings):
    type: str = "best"
    models: tuple[PromptedModel, ...] = Field(min_length=1)
    # Readings by each model.
    samples: int = Field(3, gt=0)
    library: ConfigPath | None = None
    explain: bool = False
    bundled_fit: ClassVar[str] = "cascade"
    model_keys: ClassVar[tuple[str, ...]] = ("models",)
    chunk_items: ClassVar[int] = PackedSettings.chunk_items

    def build(self, context: Context) -> "Best":
        return Best(self, context)


class Best:
    def __init__(self, settings: BestSettings, context: Context) -> None:
        self.taxonomy = context.taxonomy
        self.readers = [
            PackedSettings(
                model=model, sample=sample, library=settings.library, explain=settings.explain
            ).build(context)
            for model in settings.models
            for sample in range(settings.samples)
        ]
        # Under a taxonomy of the user's own, the LLM readings stand alone.
        knows_labels = context.taxonomy.labels == LocalSettings().own_taxonomy().labels
        self.local = LocalSettings().build(context) if knows_labels else None
        titles = [model.title for model in settings.models]
        self.model = self.fit_key = "+".join([self.local.model, *titles] if self.local else titles)
        self.fit = settings.fit(context, self.fit_key)

    async def label(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        readings = await asyncio.gather(*(reader.label(exchanges) for reader in self.readers))
        local = await self.local.label(exchanges) if self.local else None
        return [
            self._averaged(local[index] if local else None, verdicts)
            for index, verdicts in enumerate(zip(*readings, strict=True))
        ]

    def _averaged(self, local: Verdict | None, verdicts: Sequence[Verdict]) -> Verdict:
        steps = tuple(step for verdict in verdicts for step in verdict.steps)
        if any(verdict.status == "pending" for verdict in verdicts):
            return Verdict.pending(steps)
        if usable := [verdict for verdict in verdicts if raw_distribution(verdict, self.taxonomy)]:
            return blended_verdict(local, usable, self.taxonomy, self.fit)
        return replace(max(verdicts, key=lambda verdict: verdict.status == "ok"), steps=steps)
