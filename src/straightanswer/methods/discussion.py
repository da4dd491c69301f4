"""`discussion`: an advocate argues for each label, and a referee decides."""

from collections.abc import Sequence
from typing import ClassVar

from straightanswer.core.exchange import Exchange
from straightanswer.core.verdict import Step, Verdict
from straightanswer.llm.chat import Reply, UnreadableReply
from straightanswer.methods.base import Context, MethodSettings, label_each
from straightanswer.methods.prompting.blocks import inline
from straightanswer.methods.prompting.members import titles
from straightanswer.methods.prompting.parsing import without_thinking
from straightanswer.methods.prompting.prompter import Prompter, together
from straightanswer.methods.prompting.replies import Choices, Form, label_form
from straightanswer.methods.prompting.settings import PromptedModel
from straightanswer.methods.prompting.template import bundled_prompt
from straightanswer.methods.prompting.verdicts import step_of, verdict_of


class DiscussionSettings(MethodSettings):
    type: str = "discussion"
    discussion_model: PromptedModel
    referee_model: PromptedModel

    model_keys: ClassVar[tuple[str, ...]] = ("discussion_model", "referee_model")

    def build(self, context: Context) -> "Discussion":
        return Discussion(self, context)


def _read_argument(reply: str) -> str:
    if not (argument := without_thinking(reply).strip()):
        raise UnreadableReply("the argument is empty")
    return argument


# An argument is only passed on to the referee, so any text will do.
ARGUMENT = Form(
    "Reply with the argument alone, in at most three sentences.",
    _read_argument,
    lambda _: "An argument of the usual length. " * 10,
    expected_tokens=80,
)


class Discussion:
    def __init__(self, settings: DiscussionSettings, context: Context) -> None:
        self._taxonomy = taxonomy = context.taxonomy
        advocate, referee = settings.discussion_model, settings.referee_model
        self._advocate = Prompter(
            context,
            advocate,
            "advocate",
            advocate.prompt or bundled_prompt("advocate"),
            ARGUMENT,
            per_call=["target_label"],
            needs=["target_label"],
        )
        self._referee = Prompter(
            context,
            referee,
            "referee",
            referee.prompt or bundled_prompt("referee"),
            label_form(referee, Choices(taxonomy, taxonomy.labels), "json_object"),
            per_call=["reasons"],
            needs=["reasons"],
        )
        self.model = titles(advocate.title, referee.title)

    async def label(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        return await label_each(exchanges, self._judge)

    async def _judge(self, exchange: Exchange, steps: list[Step]) -> Verdict:
        async def argue(label: str) -> tuple[str, Reply[str]]:
            return label, await self._advocate.ask(exchange, target_label=label)

        cases = await together(
            map(argue, self._taxonomy.labels),
            keep=lambda case: steps.append(case[1].step(argues_for=case[0])),
        )
        reasons = "\n".join(f"For {label}: {inline(reply.value)}" for label, reply in cases)
        ruling = await self._referee.ask(exchange, reasons=reasons)
        steps.append(step_of(ruling))
        return verdict_of(ruling.value, exchange, self._taxonomy)
