"""`multi`: several models or methods label each item, and vote."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange
from straightanswer.core.settings import suggest
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Step, Verdict
from straightanswer.methods.base import Context, MethodSettings, label_each
from straightanswer.methods.prompting.members import Member, adopt, build_member, titles
from straightanswer.methods.prompting.verdicts import ballots, elect
from straightanswer.store.doubt import certainty

Rule = Annotated[
    Literal["MAJORITY_VOTE", "CONFIDENCE_WEIGHTED", "PRIORITY_ORDER"],
    BeforeValidator(lambda name: str(name).upper().replace("-", "_")),
]

# The weight of a vote that comes with no confidence at all.
UNSTATED_WEIGHT = 0.5


class MultiSettings(MethodSettings):
    type: str = "multi"
    models: tuple[Member, ...]
    decision_type: Rule = "MAJORITY_VOTE"
    fallback_decision_type: Rule = "PRIORITY_ORDER"
    # Labels of either level, the preferred first.
    priority_order: tuple[str, ...] = ()

    model_keys: ClassVar[tuple[str, ...]] = ("models",)

    def build(self, context: Context) -> "Multi":
        if not self.models:
            raise InputError("multi: 'models' is empty. List the models or methods that vote.")
        return Multi(self, context)


class Multi:
    def __init__(self, settings: MultiSettings, context: Context) -> None:
        self._taxonomy = context.taxonomy
        self._rules = settings.decision_type, settings.fallback_decision_type
        self._priority = [_known(name, context.taxonomy) for name in settings.priority_order]
        self._members = [
            build_member(member, context, sample=settings.models[:position].count(member))
            for position, member in enumerate(settings.models)
        ]
        self.model = titles(*(member.model for member in self._members))

    async def label(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        columns = await asyncio.gather(*(member.label(exchanges) for member in self._members))
        opinions = dict(zip(exchanges, zip(*columns, strict=True), strict=True))

        async def judge(exchange: Exchange, steps: list[Step]) -> Verdict:
            verdicts = opinions[exchange]
            adopt(verdicts, steps)
            votes = ballots(verdicts)
            scores = [self._scores(rule, verdicts, votes) for rule in self._rules]
            # Of labels that tie under both rules, `max` keeps the earliest member's.
            winner = max(votes, key=lambda label: [round(each[label], 9) for each in scores])
            steps.append(Step(name="vote", label=winner, details={"votes": votes}))
            return elect(verdicts, self._taxonomy, winner)

        return await label_each(exchanges, judge)

    def _scores(self, rule: str, verdicts: Sequence[Verdict], votes: list[str]) -> dict[str, float]:
        if rule == "MAJORITY_VOTE":
            return dict(Counter(votes))
        scores = dict.fromkeys(votes, 0.0)
        for verdict, vote in zip(verdicts, votes, strict=True):
            if rule == "CONFIDENCE_WEIGHTED":
                scores[vote] += _weight(verdict)
            else:
                ranks = (i for i, x in enumerate(self._priority) if x in (vote, verdict.clarity))
                scores[vote] = -next(ranks, len(self._priority))
        return scores


def _weight(verdict: Verdict) -> float:
    return UNSTATED_WEIGHT if (sure := certainty(verdict)) is None else sure


def _known(name: str, taxonomy: Taxonomy) -> str:
    if (label := taxonomy.find(name) or taxonomy.find_clarity(name)) is None:
        hint = suggest(name, (*taxonomy.labels, *taxonomy.clarity_labels))
        raise InputError(f"priority-order: unknown label '{name}'. {hint}")
    return label
