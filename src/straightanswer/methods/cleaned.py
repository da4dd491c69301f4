"""Any method, shown cleaned text, with its evidence pointing into the original."""

from collections.abc import Sequence
from dataclasses import replace

from straightanswer.core.exchange import Exchange
from straightanswer.core.method import Method, Surveying
from straightanswer.core.verdict import Verdict
from straightanswer.reading.cleaning import check_steps, clean


def with_cleaning(method: Method, steps: Sequence[str]) -> Method:
    check_steps(steps)
    return (_CleanedSurvey if isinstance(method, Surveying) else _Cleaned)(method, steps)


class _Cleaned:
    def __init__(self, method: Method, steps: Sequence[str]) -> None:
        self.method = method
        self.steps = steps
        self.model = method.model

    async def label(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        cleaned = [clean(exchange, self.steps) for exchange in exchanges]
        verdicts = await self.method.label([each.exchange for each in cleaned])
        return [
            replace(verdict, evidence=verdict.evidence and each.original_span(verdict.evidence))
            for each, verdict in zip(cleaned, verdicts, strict=True)
        ]


class _CleanedSurvey(_Cleaned):
    async def survey(self, exchanges: Sequence[Exchange]) -> None:
        assert isinstance(self.method, Surveying)
        await self.method.survey([clean(exchange, self.steps).exchange for exchange in exchanges])
