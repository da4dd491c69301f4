"""`local`: the bundled model, or a trained model folder, with nothing leaving the machine."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, ClassVar, Literal

from straightanswer.core.decision import verdicts_from
from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange, text_hash
from straightanswer.core.settings import ConfigPath
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Step, Verdict
from straightanswer.local.folders import load_model, model_title
from straightanswer.methods.base import Context
from straightanswer.methods.fits import FittedSettings
from straightanswer.methods.prompting.evidence import evidence_for
from straightanswer.reading.language import is_plainly_not_english

NOT_ENGLISH = "the text is not English, which is all that the bundled model knows"

# A model uses every core itself. The second thread prepares one chunk while another is running.
_THREADS = ThreadPoolExecutor(2, "straightanswer-local")


class LocalSettings(FittedSettings):
    type: Literal["local"] = "local"
    folder: ConfigPath | None = None
    model_keys: ClassVar[tuple[str, ...]] = ()

    def build(self, context: Context) -> "LocalMethod":
        return LocalMethod(self, context)

    def own_taxonomy(self) -> Taxonomy:
        return load_model(self.folder).taxonomy


class LocalMethod:
    def __init__(self, settings: LocalSettings, context: Context) -> None:
        self.folder = settings.folder
        self.context = context
        self.loaded = load_model(settings.folder)
        self.model = model_title(self.loaded)
        if set(self.loaded.taxonomy.labels) != set(context.taxonomy.labels):
            raise InputError(
                f"The model {self.model} knows the labels {', '.join(self.loaded.taxonomy.labels)}."
                " For another taxonomy, name an LLM with --model, or `straightanswer train` on it."
            )
        self.fit_key = self.loaded.fingerprint
        self.fit = settings.fit(context, self.fit_key, self.loaded.calibration)

    async def label(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        # A user's own model may well have been trained on another language.
        foreign = set() if self.folder else _not_english(exchanges)
        keys = [
            None if index in foreign else self._key(exchange)
            for index, exchange in enumerate(exchanges)
        ]
        wanted = {key: exchange for key, exchange in zip(keys, exchanges, strict=True) if key}
        readings = self.context.entries.get(list(wanted))
        new = {key: exchange for key, exchange in wanted.items() if key not in readings}
        verdicts = dict(zip(new, await self._infer(list(new.values())), strict=True))
        fresh = {key: _reading(v, new[key]) for key, v in verdicts.items() if v.status == "ok"}
        self.context.entries.put(fresh)
        verdicts |= self._decide(readings | fresh)
        return [verdicts[key] if key else Verdict.failed(NOT_ENGLISH) for key in keys]

    def _key(self, exchange: Exchange) -> str:
        return text_hash(self.fit_key, exchange.question, exchange.answer, exchange.sub_question)

    async def _infer(self, exchanges: list[Exchange]) -> list[Verdict]:
        if not exchanges:
            return []
        if self.context.workers:
            return await self.context.workers.label(self.folder, exchanges)
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(_THREADS, self.loaded.label, exchanges)

    def _decide(self, readings: dict[str, Any]) -> dict[str, Verdict]:
        """Apply today's calibration, which may be newer than a stored reading."""
        taxonomy = self.context.taxonomy
        order = [self.loaded.taxonomy.labels.index(label) for label in taxonomy.labels]
        rows = [[raw[index] for index in order] for raw, _, _ in readings.values()]
        decided = verdicts_from(rows, taxonomy, self.fit)
        return {
            key: replace(
                verdict,
                evidence=evidence and (evidence[0], evidence[1]),
                explanation=explanation,
                model=self.model,
                steps=(Step(name="local", label=verdict.label, details={"raw": row}),),
            )
            for (key, (_, evidence, explanation)), row, verdict in zip(
                readings.items(), rows, decided, strict=True
            )
        }


def _reading(verdict: Verdict, exchange: Exchange) -> tuple[Any, ...]:
    # A distilled model marks no sentence, but quotes one in its reason.
    evidence = verdict.evidence or evidence_for(None, verdict.explanation, exchange.answer)
    return verdict.steps[-1].details["raw"], evidence, verdict.explanation


def _not_english(exchanges: Sequence[Exchange]) -> set[int]:
    """Judge a transcript as a whole, since "Oui." alone says too little, and table rows apart."""
    groups: dict[object, list[int]] = defaultdict(list)
    for index, exchange in enumerate(exchanges):
        groups[exchange.question, exchange.answer].append(index)
        if exchange.passages:
            groups[exchange.source].append(index)
    return {
        index
        for group in groups.values()
        if is_plainly_not_english(
            " ".join(dict.fromkeys(f"{exchanges[i].question} {exchanges[i].answer}" for i in group))
        )
        for index in group
    }
