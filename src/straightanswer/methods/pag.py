"""`pag`: paraphrase the sub-question k ways, label each, and take the majority."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from pydantic import Field

from straightanswer.core.exchange import Exchange, text_hash
from straightanswer.core.verdict import Step, Verdict
from straightanswer.llm.chat import UnreadableReply
from straightanswer.methods.base import Context, MethodSettings, label_each
from straightanswer.methods.prompting.members import Member, adopt, build_member, titles
from straightanswer.methods.prompting.parsing import texts_of
from straightanswer.methods.prompting.prompter import Prompter
from straightanswer.methods.prompting.replies import TEXT, list_form
from straightanswer.methods.prompting.settings import PromptedModel
from straightanswer.methods.prompting.template import bundled_prompt
from straightanswer.methods.prompting.verdicts import ballots, elect


class PagSettings(MethodSettings):
    type: str = "pag"
    paraphrasing_model: PromptedModel
    classification_model: Member
    k: int = Field(3, gt=0)

    model_keys: ClassVar[tuple[str, ...]] = ("paraphrasing_model", "classification_model")

    def build(self, context: Context) -> "Pag":
        return Pag(self, context)


class Pag:
    def __init__(self, settings: PagSettings, context: Context) -> None:
        self._taxonomy = context.taxonomy
        k, writer = settings.k, settings.paraphrasing_model

        def read(entries: list[object]) -> list[str]:
            if len(texts := texts_of(entries)) < k:
                raise UnreadableReply(f"the reply has {len(texts)} paraphrases, not {k}")
            return texts[:k]

        form = list_form(
            writer,
            "paraphrases",
            f"{k} different strings.",
            TEXT,
            read,
            likely=lambda exchange: [exchange.sub_question] * k,
            expected_tokens=30 * k,
        )
        self._paraphraser = Prompter(
            context,
            writer,
            "paraphrase",
            writer.prompt or bundled_prompt("paraphrase"),
            form,
            fixed={"k": str(k)},
            needs=["question", "sub_question"],
        )
        # One draw per position, so that two paraphrases that come out alike still vote apart.
        self._voters = [build_member(settings.classification_model, context, n) for n in range(k)]
        self.model = titles(self._voters[0].model, writer.title)

    async def label(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        reworded: dict[Exchange, list[Exchange]] = {}

        async def paraphrase(exchange: Exchange, steps: list[Step]) -> Verdict:
            reply = await self._paraphraser.ask(exchange)
            steps.append(reply.step(paraphrases=reply.value))
            reworded[exchange] = [_asking(exchange, text) for text in reply.value]
            return Verdict()

        first = dict(zip(exchanges, await label_each(exchanges, paraphrase), strict=True))
        ready = [exchange for exchange in first if exchange in reworded]
        columns = await asyncio.gather(
            *(
                voter.label([reworded[exchange][position] for exchange in ready])
                for position, voter in enumerate(self._voters if ready else ())
            )
        )
        opinions = dict(zip(ready, zip(*columns, strict=True), strict=True))

        async def count(exchange: Exchange, steps: list[Step]) -> Verdict:
            verdicts = opinions.get(exchange, ())
            adopt([first[exchange], *verdicts], steps)
            verdict = elect(verdicts, self._taxonomy)
            steps.append(
                Step(name="vote", label=verdict.label, details={"votes": ballots(verdicts)})
            )
            return verdict

        return await label_each(exchanges, count)


def _asking(exchange: Exchange, sub_question: str) -> Exchange:
    new_id = text_hash(exchange.question, exchange.answer, sub_question)
    return replace(exchange, id=new_id, sub_question=sub_question)
