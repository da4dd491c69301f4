"""`best-guess`: one call for the k likeliest labels, whose commonest clarity label wins."""

from collections.abc import Sequence
from dataclasses import replace

from pydantic import Field

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange
from straightanswer.core.verdict import Step, Verdict
from straightanswer.methods.base import Context, label_each
from straightanswer.methods.prompting.library import Library
from straightanswer.methods.prompting.prompter import Prompter
from straightanswer.methods.prompting.replies import (
    Choices,
    Reading,
    label_keys,
    label_properties,
    list_form,
    object_schema,
    reading_of,
)
from straightanswer.methods.prompting.settings import PromptedSettings
from straightanswer.methods.prompting.verdicts import elect, verdict_of


class BestGuessSettings(PromptedSettings):
    type: str = "best-guess"
    k: int = Field(3, gt=0)

    def build(self, context: Context) -> "BestGuess":
        taxonomy = context.taxonomy
        if not taxonomy.has_levels:
            raise InputError(
                f"best-guess votes on coarse labels, so the taxonomy '{taxonomy.name}' "
                "needs the key 'mapping'."
            )
        if self.k > len(taxonomy.labels):
            raise InputError(f"best-guess: k is {self.k}, of only {len(taxonomy.labels)} labels.")
        return BestGuess(self, context)


class BestGuess:
    def __init__(self, settings: BestGuessSettings, context: Context) -> None:
        self.model = settings.model.title
        self._taxonomy = taxonomy = context.taxonomy
        choices = Choices(taxonomy, taxonomy.labels)

        def read(entries: list[object]) -> list[Reading]:
            guesses: dict[str, Reading] = {}
            for entry in entries[: settings.k]:
                guess = reading_of(entry if isinstance(entry, dict) else {"name": entry}, choices)
                guesses.setdefault(guess.label, guess)
            return list(guesses.values())

        form = list_form(
            settings.model,
            "guesses",
            f"{settings.k} objects with different labels, the likeliest first. Each has these "
            f"keys:\n{label_keys(choices)}",
            object_schema(**label_properties(choices)),
            read,
            likely=lambda _: taxonomy.labels[: settings.k],
            expected_tokens=80 * settings.k,
        )
        shots = None
        if settings.library:
            library = Library.load(settings.library, taxonomy)
            shots = [(library.anchors([label]), 1) for label in taxonomy.labels]
        self._prompter = Prompter(
            context,
            settings.model,
            settings.type,
            settings.prompt_text(),
            form,
            shots=shots,
            fixed={"k": str(settings.k)},
        )

    async def label(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        return await label_each(exchanges, self._judge)

    async def _judge(self, exchange: Exchange, steps: list[Step]) -> Verdict:
        reply = await self._prompter.ask(exchange)
        # A guess's own confidence says little about the clarity label that several share.
        votes = [
            replace(
                verdict_of(guess, exchange, self._taxonomy),
                evasion=None,
                confidence=None,
                unsure=False,
            )
            for guess in reply.value
        ]
        verdict = elect(votes, self._taxonomy)
        steps.append(reply.step(verdict.clarity, guesses=[guess.label for guess in reply.value]))
        return verdict
