"""Trying a prompt on labelled cases."""

from collections.abc import Sequence
from math import sqrt

from straightanswer.core.verdict import Verdict
from straightanswer.learning.cases import Case
from straightanswer.learning.repair.config import RepairConfig
from straightanswer.learning.repair.editor import Mistake
from straightanswer.llm.chat import CallPending, CallsStopped
from straightanswer.methods.base import Context
from straightanswer.methods.staged import StagedSettings
from straightanswer.runs.runner import Runner
from straightanswer.scoring.scores import Scores, score_verdicts
from straightanswer.store.calls import find_call

# How many standard deviations behind, in a sign test, makes a candidate hopeless.
HOPELESS = 2.0


class Trials:
    """Building it checks the method's settings and its first prompt."""

    def __init__(self, config: RepairConfig, context: Context) -> None:
        self._config, self._context = config, context
        self.model = self._runner(config.first_prompt).method.model

    async def label(self, prompt: str, cases: Sequence[Case]) -> list[Verdict]:
        verdicts = await self._runner(prompt).method.label([case.exchange for case in cases])
        # An item that was never asked must not count against a prompt.
        if stopped := self._context.llm.stopped:
            raise CallsStopped(stopped)
        if any(verdict.status == "pending" for verdict in verdicts):
            raise CallPending
        return verdicts

    async def challenge(
        self, prompt: str, cases: Sequence[Case], incumbent: Sequence[Verdict]
    ) -> list[Verdict]:
        """Label growing shares of the cases, and stop short once the prompt is clearly worse."""
        verdicts: list[Verdict] = []
        end = self._config.drop_after or len(cases)
        while len(verdicts) < len(cases):
            verdicts += await self.label(prompt, cases[len(verdicts) : end])
            leads = [
                self._right(old, case) - self._right(new, case)
                for new, old, case in zip(verdicts, incumbent, cases, strict=False)
            ]
            if sum(leads) >= HOPELESS * sqrt(sum(map(abs, leads)) or 1):
                break
            end *= 2
        return verdicts

    def score(self, verdicts: Sequence[Verdict], cases: Sequence[Case]) -> Scores:
        golds, interviews = [c.gold for c in cases], [c.example.interview for c in cases]
        return score_verdicts(verdicts, golds, interviews, self._context.taxonomy)

    def mistakes(self, verdicts: Sequence[Verdict], cases: Sequence[Case]) -> list[Mistake]:
        """Return the wrong labels for which the prompt under repair is to blame."""
        return [
            Mistake(case, verdict)
            for verdict, case in zip(verdicts, cases, strict=True)
            if verdict.label and not self._right(verdict, case) and self._blamed(verdict, case)
        ]

    def instructions(self, verdict: Verdict) -> str:
        """Return the prompt's fixed part as it was sent, with definitions and examples in place."""
        stage = self._config.stage or self._config.strategy.type
        keys = [step.call for step in verdict.steps if step.name == stage and step.call]
        call = find_call(self._context.store, keys[0]) if keys else None
        return call.prompt.system if call else ""

    def _runner(self, prompt: str) -> Runner:
        config = self._config
        strategy = config.method.with_prompt(prompt, config.stage)
        return Runner(config.plan.model_copy(update={"strategy": strategy}), self._context)

    def _right(self, verdict: Verdict, case: Case) -> bool:
        level = self._config.deciding_level
        return getattr(verdict, level) in getattr(case.gold, level)

    def _blamed(self, verdict: Verdict, case: Case) -> bool:
        method, stage = self._config.method, self._config.stage
        if not isinstance(method, StagedSettings):
            return True
        gate = set(self._context.taxonomy.gate if method.routing else ())
        steps = {step.name: step for step in verdict.steps}
        if stage not in steps:
            return False
        if stage == "gate" and steps["gate"].label in gate:
            return steps["gate"].label not in case.gold.labels
        # What the gate let through is its fault only if a gate label was the right one.
        missed = gate.issuperset(case.gold.labels)
        return {"gate": missed, "subdivide": not missed}.get(str(stage), True)
