"""`cascade`: the local model labels everything, and an LLM looks at what is most in doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

from pydantic import Field, model_validator

from straightanswer.core.exchange import Exchange
from straightanswer.core.settings import ConfigPath, kebab
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Step, Verdict
from straightanswer.methods.base import Context
from straightanswer.methods.blending import blended_verdict, raw_distribution
from straightanswer.methods.fits import FittedSettings
from straightanswer.methods.local import LocalSettings
from straightanswer.methods.packing.packs import by_answer, group_tokens
from straightanswer.methods.registry import AnyMethod, models_in, settings_class
from straightanswer.methods.triage import Candidate, Triage

DEFAULT_SHARE = 0.8
# Sizes are estimates, and some requests are asked twice.
PLANNED_PART_OF_BUDGET = 0.85
# What a method that asks item by item spends on instructions and reasoning.
UNPACKED_TOKENS_PER_ITEM = 4_000
INSTRUCTION_TOKENS_PER_ITEM = 25
OUTPUT_PART_OF_TOKENS = 0.08


class CascadeSettings(FittedSettings):
    type: str = "cascade"
    llm: AnyMethod
    folder: ConfigPath | None = None
    # The share of items to send, or the local confidence below which to send one. With neither,
    # a capped job sends as many as its cap allows.
    share: float | None = Field(None, ge=0, le=1)
    threshold: float | None = Field(None, ge=0, le=1)
    chunk_items: ClassVar[int] = 2048
    bundled_fit: ClassVar[str] = "cascade"

    @model_validator(mode="before")
    @classmethod
    def _give_model_to_llm(cls, given: Any) -> Any:
        """Read `model: M` with `llm: NAME` as that method, by default `packed`, on that model.

        Keys that only that method knows, such as `pack-size`, are passed on to it.
        """
        if not isinstance(given, Mapping) or not ({"model", "llm"} & given.keys()):
            return given
        keys = dict(given)
        llm = keys.get("llm") or {}
        if isinstance(llm, str | Mapping):
            llm = {"type": llm} if isinstance(llm, str) else {"type": "packed", **llm}
            kind = settings_class(llm["type"])
            if model := keys.pop("model", None):
                for key in kind.model_keys:
                    llm[kebab(key)] = [model] if key == "models" else model
            theirs = set(map(kebab, kind.model_fields.keys() - cls.model_fields.keys()))
            llm |= {key: keys.pop(key) for key in given if kebab(key) in theirs - {"model"}}
        return keys | {"llm": llm}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.share is not None and self.threshold is not None:
            raise ValueError("give 'share' or 'threshold', not both")
        return self

    def build(self, context: Context) -> "Cascade":
        return Cascade(self, context)

    def own_taxonomy(self) -> Taxonomy:
        return LocalSettings(folder=self.folder).own_taxonomy()


class Cascade:
    def __init__(self, settings: CascadeSettings, context: Context) -> None:
        self.settings = settings
        self.context = context
        self.local = LocalSettings(folder=settings.folder).build(context)
        self.llm = settings.llm.build(context)
        self.model = f"{self.local.model}+{self.llm.model}"
        self.fit_key = f"{self.local.fit_key}+{self.llm.model}"
        self.fit = settings.fit(context, self.fit_key)
        tokens = self._affordable_tokens()
        unlimited = tokens is not None or settings.threshold is not None
        share = settings.share if settings.share is not None else 1 if unlimited else DEFAULT_SHARE
        self.triage = Triage(share, tokens)
        self._surveyed = False

    async def survey(self, exchanges: Sequence[Exchange]) -> None:
        self._surveyed = True
        self.triage.count(self._candidates(exchanges, await self.local.label(exchanges)))

    async def label(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        verdicts = await self.local.label(exchanges)
        candidates = self._candidates(exchanges, verdicts)
        if not self._surveyed:
            # Inside another method there is no first pass, so each chunk is ranked by itself.
            self.triage.count(candidates)
        sent, unaffordable = self.triage.choose(candidates)
        # Text that the local model refuses has no verdict to keep, whatever the share.
        sent = sorted({*sent, *(i for i, v in enumerate(verdicts) if v.status != "ok")})
        for index in unaffordable:
            verdicts[index] = _kept(verdicts[index], "the budget ran out")
        seconds = await self.llm.label([exchanges[index] for index in sent]) if sent else []
        for index, second in zip(sent, seconds, strict=True):
            verdicts[index] = self._combined(verdicts[index], second)
        return verdicts

    def _candidates(self, exchanges: Sequence[Exchange], local: list[Verdict]) -> list[Candidate]:
        """An answer is sent whole: once it is, its other sub-questions cost almost nothing."""
        packs = "pack_size" in type(self.settings.llm).model_fields
        candidates = []
        for group in by_answer({str(index): exchange for index, exchange in enumerate(exchanges)}):
            verdicts = [local[int(index)] for index in group]
            threshold = self.settings.threshold
            if threshold is not None and all((v.confidence or 0) >= threshold for v in verdicts):
                continue
            tokens = group_tokens(group) + INSTRUCTION_TOKENS_PER_ITEM * len(group)
            if not packs:
                tokens = (tokens + UNPACKED_TOKENS_PER_ITEM) * len(group)
            candidates.append(Candidate([*map(int, group)], sum(map(doubt, verdicts)), tokens))
        return candidates

    def _combined(self, local: Verdict, second: Verdict) -> Verdict:
        steps = local.steps + second.steps
        if second.status == "failed" and local.status == "ok":
            return _kept(replace(local, steps=second.steps + local.steps), second.error or "")
        taxonomy = self.context.taxonomy
        if second.status != "ok" or local.status != "ok" or not raw_distribution(second, taxonomy):
            return replace(second, steps=steps, model=self.llm.model)
        return blended_verdict(local, [second], taxonomy, self.fit)

    def _affordable_tokens(self) -> float | None:
        tokens, dollars = (
            self.context.llm.options.max_tokens_total,
            self.context.llm.options.max_cost,
        )
        limits = [] if tokens is None else [float(tokens)]
        output = round(10_000 * OUTPUT_PART_OF_TOKENS)
        for model in models_in(self.settings.llm) if dollars is not None else ():
            if price := self.context.llm.price(model, 10_000 - output, output):
                limits.append(10_000 * (dollars or 0) / price)
        return min(limits) * PLANNED_PART_OF_BUDGET if limits else None


def doubt(verdict: Verdict) -> float:
    """Return how many of a verdict's two labels the local model expects to have got wrong."""
    if not verdict.probabilities or verdict.confidence is None:
        return 2.0
    return 2 - verdict.confidence - verdict.probabilities[verdict.label or ""]


def _kept(local: Verdict, why: str) -> Verdict:
    if local.status != "ok":
        return local
    step = Step(name="kept local", details={"why": why})
    return replace(
        local, explanation=f"Labelled by the local model alone: {why}", steps=(step, *local.steps)
    )
