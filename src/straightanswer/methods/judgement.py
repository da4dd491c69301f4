"""`judgement`: one model labels, and a second confirms the label or overrules it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from straightanswer.core.exchange import Exchange
from straightanswer.core.verdict import Step, Verdict
from straightanswer.methods.base import Context, MethodSettings, label_each
from straightanswer.methods.prompting.blocks import inline
from straightanswer.methods.prompting.members import Member, adopt, build_member, titles
from straightanswer.methods.prompting.parsing import json_object
from straightanswer.methods.prompting.prompter import Prompter
from straightanswer.methods.prompting.replies import (
    Choices,
    Form,
    Reading,
    label_form,
    label_properties,
    object_schema,
    reading_of,
)
from straightanswer.methods.prompting.settings import PromptedModel
from straightanswer.methods.prompting.template import bundled_prompt
from straightanswer.methods.prompting.verdicts import step_of, verdict_of

CONFIRMED = "confirmed"


class JudgementSettings(MethodSettings):
    type: str = "judgement"
    classification_model: Member
    judgement_model: PromptedModel

    model_keys: ClassVar[tuple[str, ...]] = ("classification_model", "judgement_model")

    def build(self, context: Context) -> "Judgement":
        return Judgement(self, context)


class Judgement:
    def __init__(self, settings: JudgementSettings, context: Context) -> None:
        self._taxonomy = taxonomy = context.taxonomy
        self._first = build_member(settings.classification_model, context)
        judge = settings.judgement_model
        self._judge = Prompter(
            context,
            judge,
            "judge",
            judge.prompt or bundled_prompt("judge"),
            _judge_form(judge, Choices(taxonomy, taxonomy.labels, extra={CONFIRMED: CONFIRMED})),
            per_call=["classification_result"],
            needs=["classification_result"],
        )
        self.model = titles(self._first.model, judge.title)

    async def label(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        proposals = dict(zip(exchanges, await self._first.label(exchanges), strict=True))

        async def judge(exchange: Exchange, steps: list[Step]) -> Verdict:
            first = proposals[exchange]
            adopt([first], steps)
            shown = f"Label: {first.label}\nExplanation: {inline(first.explanation or 'none')}"
            reply = await self._judge.ask(exchange, classification_result=shown)
            if reply.value.label == CONFIRMED:
                steps.append(replace(step_of(reply, confirmed=True), label=first.label))
                return replace(first, model=None)
            steps.append(step_of(reply, confirmed=reply.value.label == first.label))
            verdict = verdict_of(reply.value, exchange, self._taxonomy)
            return replace(verdict, runner_up=None if verdict.label == first.label else first.label)

        return await label_each(exchanges, judge)


def _judge_form(model: PromptedModel, choices: Choices) -> Form[Reading]:
    form = label_form(model, choices, "json_object")
    if form.schema is None:
        return form

    def read(reply: str) -> Reading:
        fields = json_object(reply, CONFIRMED, "name", "label")
        assents = str(fields.get(CONFIRMED)).lower() == "true"
        return reading_of(fields | {"name": CONFIRMED} if assents else fields, choices)

    return replace(
        form,
        instructions=f'{form.instructions}\n"{CONFIRMED}": true if your label is the proposed one',
        read=read,
        schema=object_schema(**label_properties(choices), confirmed={"type": "boolean"}),
    )
