"""`staged`: a gate, then a review or a subdivision, after CAMSR-CoT (Shi et al., 2026)."""

import zlib
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange
from straightanswer.core.settings import kebab
from straightanswer.core.verdict import Step, Verdict
from straightanswer.methods.base import Context, label_each
from straightanswer.methods.prompting.blocks import definitions_block, guides_block, inline
from straightanswer.methods.prompting.library import Example, Library
from straightanswer.methods.prompting.prompter import Prompter, Shots, together
from straightanswer.methods.prompting.replies import Choices, Reading, label_form
from straightanswer.methods.prompting.settings import PromptedSettings
from straightanswer.methods.prompting.template import PromptText, bundled_prompt
from straightanswer.methods.prompting.verdicts import elect, step_of, verdict_of

OTHER = "OTHER"
MAX_TOKENS = 1800
# What counts as High from a gate that replies in JSON, and so states a number.
HIGH = 0.9

_SHORT_DEFAULTS = {
    "definitions": "basic",
    "guide": False,
    "anchors": 0,
    "boundaries": 0,
    "gate-examples": 0,
    "review-guide": False,
    "review-anchors": 0,
    "review-boundaries": 0,
}


class Route(StrEnum):
    EXIT = "exit"
    REVIEW = "review"
    SUBDIVIDE = "subdivide"


def route(gate: Reading, by_confidence: bool) -> Route:
    if gate.label == OTHER:
        return Route.SUBDIVIDE
    high = gate.level == "High" or (gate.confidence or 0) >= HIGH
    return Route.EXIT if high or not by_confidence else Route.REVIEW


class StagedSettings(PromptedSettings):
    type: str = "staged"
    # Off: no gate, and the last step chooses among all labels.
    routing: bool = True
    # Off: each of the gate's labels is final, whatever its confidence.
    confidence: bool = True
    definitions: Literal["basic", "refined"] = "refined"
    guide: bool = True
    anchors: int = Field(6, ge=0)
    boundaries: int = Field(10, ge=0)
    gate_examples: int = Field(8, ge=0)
    review_guide: bool = True
    review_anchors: int = Field(2, ge=0)
    review_boundaries: int = Field(3, ge=0)
    # More than one: the review is drawn this often, at `vote-temperature`, and the majority wins.
    votes: int = Field(1, gt=0)
    vote_temperature: float = Field(0.7, gt=0)
    # For a small context: brief prompts, and no guides or examples unless they are asked for.
    short: bool = False
    gate_prompt: PromptText | None = None
    review_prompt: PromptText | None = None
    subdivide_prompt: PromptText | None = None

    stages: ClassVar[tuple[str, ...]] = ("gate", "review", "subdivide")

    @model_validator(mode="before")
    @classmethod
    def _shorten(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and given.get("short") is True:
            return _SHORT_DEFAULTS | {kebab(str(key)): value for key, value in given.items()}
        return given

    @model_validator(mode="after")
    def _one_prompt_per_stage(self) -> Self:
        if self.model.prompt:
            keys = ", ".join(f"{stage}-prompt" for stage in self.stages)
            raise ValueError(f"staged has three prompts. In place of model.prompt, set: {keys}")
        return self

    def prompt_text(self, stage: str | None = None) -> str:
        self._check_stage(stage)
        own = f"{stage}-short" if self.short else str(stage)
        return getattr(self, f"{stage}_prompt") or bundled_prompt(own)

    def with_prompt(self, text: str, stage: str | None = None) -> Self:
        self._check_stage(stage)
        return self.model_copy(update={f"{stage}_prompt": text})

    def build(self, context: Context) -> "Staged":
        taxonomy = context.taxonomy
        if self.routing and not set() < set(taxonomy.gate) < set(taxonomy.labels):
            raise InputError(
                f"staged needs the key 'gate' in the taxonomy '{taxonomy.name}': a list of some, "
                "not all, of its labels, for the first step to decide."
            )
        if self.routing and taxonomy.find(OTHER) in taxonomy.gate:
            raise InputError(f"gate: staged keeps the name {OTHER} for the labels outside it.")
        return Staged(self, context)


class Staged:
    def __init__(self, settings: StagedSettings, context: Context) -> None:
        self.model = settings.model.title
        self._settings, self._context, self._taxonomy = settings, context, context.taxonomy
        self._library = Library.load(settings.library, context.taxonomy)
        gated = context.taxonomy.gate if settings.routing else ()
        self._gate = self._gate_step(gated) if gated else None
        self._reviews = {label: self._review_step(label) for label in gated}
        self._subdivide = self._last_step([x for x in self._taxonomy.labels if x not in gated])

    async def label(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        return await label_each(exchanges, self._judge)

    async def _judge(self, exchange: Exchange, steps: list[Step]) -> Verdict:
        if self._gate:
            gate = await self._gate.ask(exchange)
            taken = route(gate.value, self._settings.confidence)
            steps.append(step_of(gate, route=taken.value))
            if taken is Route.EXIT:
                return verdict_of(gate.value, exchange, self._taxonomy)
            if taken is Route.REVIEW:
                return await self._review(exchange, gate.value, steps)
        reply = await self._subdivide.ask(exchange)
        steps.append(step_of(reply))
        return verdict_of(reply.value, exchange, self._taxonomy)

    async def _review(self, exchange: Exchange, gate: Reading, steps: list[Step]) -> Verdict:
        votes = self._settings.votes
        temperature = self._settings.vote_temperature if votes > 1 else 0.0
        review, prior = self._reviews[gate.label], _prior_block(gate)
        replies = await together(
            (
                review.ask(exchange, sample=sample, temperature=temperature, prior=prior)
                for sample in range(votes)
            ),
            keep=lambda reply: steps.append(step_of(reply)),
        )
        verdicts = [verdict_of(reply.value, exchange, self._taxonomy) for reply in replies]
        return elect(verdicts, self._taxonomy)

    def _gate_step(self, gated: Sequence[str]) -> Prompter[Reading]:
        settings, library = self._settings, self._library
        rest = [label for label in self._taxonomy.labels if label not in gated]
        worked = library.gate_examples or library.anchors([*gated, *rest])
        shots = [([_as_gate_sees(example, gated) for example in worked], settings.gate_examples)]
        ties = [] if settings.short else library.guides_for(gated)

        def likely(exchange: Exchange) -> str:
            # A dry run counts two calls for every item, and sends about one in twelve to review.
            return OTHER if zlib.crc32(exchange.id.encode()) % 12 else gated[0]

        return Prompter(
            self._context,
            settings.model.model_copy(update={"rag": None}),
            "gate",
            settings.prompt_text("gate"),
            label_form(settings.model, Choices(self._taxonomy, gated, OTHER), "tags", likely),
            labels=gated,
            shots=shots,
            fixed={
                # The gate keeps its strict conditions in every ablation of the later steps.
                "taxonomy": self._definitions(gated, refined=not settings.short),
                "guide": guides_block(ties),
                "other_labels": ", ".join(rest),
            },
            max_tokens=MAX_TOKENS,
        )

    def _review_step(self, proposed: str) -> Prompter[Reading]:
        settings, library, labels = self._settings, self._library, self._taxonomy.labels
        shots = [
            (library.anchors([proposed]), settings.review_anchors),
            (library.boundaries(labels, about=proposed), settings.review_boundaries),
        ]
        guides = library.guides_for(labels, about=proposed) if settings.review_guide else []
        return self._choosing("review", labels, shots, guides_block(guides), per_call=["prior"])

    def _last_step(self, labels: Sequence[str]) -> Prompter[Reading]:
        settings, library = self._settings, self._library
        shots = [
            (library.anchors(labels), settings.anchors),
            (library.boundaries(labels), settings.boundaries),
        ]
        guides = library.guides_for(labels) if settings.guide else []
        return self._choosing("subdivide", labels, shots, guides_block(guides))

    def _choosing(
        self,
        stage: str,
        labels: Sequence[str],
        shots: Shots,
        guide: str,
        per_call: Sequence[str] = (),
    ) -> Prompter[Reading]:
        settings = self._settings
        definitions = self._definitions(labels, refined=settings.definitions == "refined")
        return Prompter(
            self._context,
            settings.model,
            stage,
            settings.prompt_text(stage),
            label_form(settings.model, Choices(self._taxonomy, labels), "tags"),
            labels=labels,
            shots=shots,
            fixed={"taxonomy": definitions, "guide": guide},
            per_call=per_call,
            max_tokens=MAX_TOKENS,
        )

    def _definitions(self, labels: Sequence[str], refined: bool) -> str:
        return definitions_block(self._taxonomy, labels, self._library if refined else None)


def _as_gate_sees(example: Example, gated: Sequence[str]) -> Example:
    return example if example.label in gated else example.model_copy(update={"label": OTHER})


def _prior_block(gate: Reading) -> str:
    block = f"The screening proposed: {gate.label} (confidence: {gate.level or 'not stated'})."
    return f"{block}\nIts reasoning: {inline(gate.explanation)}" if gate.explanation else block
