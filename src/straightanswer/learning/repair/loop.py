"""The rounds of a repair. Run again, the loop replays its stored calls and so resumes."""

from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from random import Random

from straightanswer.core.errors import StraightAnswerError
from straightanswer.core.verdict import Verdict
from straightanswer.learning.cases import Case
from straightanswer.learning.repair.config import RepairConfig
from straightanswer.learning.repair.editor import Diagnosis, Editor, Patch
from straightanswer.learning.repair.guards import flaw_of
from straightanswer.learning.repair.trials import Trials
from straightanswer.llm.chat import CallPending, ContextOverflow, NeverReadable
from straightanswer.methods.base import Context
from straightanswer.methods.staged import OTHER
from straightanswer.scoring.scores import Scores


class Outcome(StrEnum):
    START = "start"
    KEPT = "kept"
    NO_BETTER = "no better"
    DROPPED = "dropped early"
    REFUSED = "refused"
    NO_MISTAKES = "no mistakes"


@dataclass(frozen=True, slots=True, kw_only=True)
class Attempt:
    """One round. Round 0 only scores the first prompt."""

    number: int
    outcome: Outcome
    # The prompt that the round began with.
    prompt: str
    why: str = ""
    cases: Sequence[Case] = ()
    verdicts: Sequence[Verdict] = ()
    mistakes: int = 0
    diagnosis: Diagnosis | None = None
    patch: Patch | None = None
    # Of the round's candidate, if it saw every validation item.
    scores: Scores | None = None

    @property
    def candidate(self) -> str:
        return self.patch.prompt if self.patch else self.prompt

    @property
    def adopted(self) -> bool:
        return self.outcome in (Outcome.START, Outcome.KEPT)


class Loop:
    """Building it checks every prompt and setting, without a call."""

    def __init__(
        self,
        config: RepairConfig,
        context: Context,
        training: Sequence[Case],
        validation: Sequence[Case],
    ) -> None:
        self._config, self._validation = config, validation
        self.trials = Trials(config, context)
        self._editor = Editor(
            config, context.llm.model(config.repair_model or config.method.model.plain)
        )
        self._names = (*context.taxonomy.labels, *context.taxonomy.clarity_labels, OTHER)
        distinct = list({case.exchange.id: case for case in training}.values())
        unseen = Random(config.seed).sample(distinct, len(distinct))
        starts = range(0, len(unseen), config.n)[: config.iterations]
        self.samples = [unseen[start : start + config.n] for start in starts]
        # A dry run counts every round in full.
        self._selective = config.accept == "better" and not context.llm.options.dry_run
        self._batched = context.llm.batches is not None
        self._prompt, self._best = config.first_prompt, 0.0
        self._standing: Sequence[Verdict] = ()
        self._rejected: list[str] = []

    async def attempts(self) -> AsyncIterator[Attempt]:
        yield await self._start()
        setbacks = 0
        for number, cases in enumerate(self.samples, 1):
            attempt = await self._round(number, cases)
            yield attempt
            if attempt.outcome is not Outcome.NO_MISTAKES:
                setbacks = 0 if attempt.adopted else setbacks + 1
            if attempt.patch and not attempt.adopted:
                notes = " ".join(attempt.patch.notes) or "A patch without notes."
                self._rejected.append(f"{notes} ({attempt.outcome}: {attempt.why})")
            if self._selective and setbacks >= self._config.patience:
                return

    async def _start(self) -> Attempt:
        await self._queue_ahead(0, [self._prompt])
        verdicts = await self.trials.label(self._prompt, self._validation)
        failed = [verdict for verdict in verdicts if verdict.status == "failed"]
        # Any patch would look like a gain on a score that failures have lowered.
        if 2 * len(failed) > len(verdicts):
            raise StraightAnswerError(
                f"The first prompt got no label for {len(failed)} of {len(verdicts)} validation "
                f"items: {failed[0].error}"
            )
        scores = self.trials.score(verdicts, self._validation)
        self._standing, self._best = verdicts, self._figure(scores)
        why = f"{len(failed)} items got no label, and count as wrong" if failed else ""
        return Attempt(number=0, outcome=Outcome.START, prompt=self._prompt, why=why, scores=scores)

    async def _round(self, number: int, cases: Sequence[Case]) -> Attempt:
        prompt = self._prompt
        verdicts = await self.trials.label(prompt, cases)
        mistakes = self.trials.mistakes(verdicts, cases)
        attempt = Attempt(
            number=number,
            outcome=Outcome.REFUSED if mistakes else Outcome.NO_MISTAKES,
            prompt=prompt,
            cases=cases,
            verdicts=verdicts,
            mistakes=len(mistakes),
        )
        if not mistakes:
            return attempt
        rendered = self.trials.instructions(mistakes[0].verdict)
        try:
            diagnosis = await self._editor.diagnose(prompt, rendered, mistakes)
            attempt = replace(attempt, diagnosis=diagnosis)
            patch = await self._editor.patch(prompt, rendered, diagnosis, self._rejected)
        except (NeverReadable, ContextOverflow) as failure:
            return replace(attempt, why=str(failure))
        attempt = replace(attempt, patch=patch)
        if patch.prompt.split() == prompt.split():
            return replace(attempt, why="it changes nothing")
        if flaw := flaw_of(patch.prompt, self._config.first_prompt, self._names):
            return replace(attempt, why=flaw)
        return await self._judge(attempt)

    async def _judge(self, attempt: Attempt) -> Attempt:
        candidate, cases = attempt.candidate, self._validation
        await self._queue_ahead(attempt.number, [candidate, *[self._prompt] * self._selective])
        # In a batch, every look at the score would be one more wait.
        if self._selective and not self._batched:
            verdicts = await self.trials.challenge(candidate, cases, self._standing)
        else:
            verdicts = await self.trials.label(candidate, cases)
        if len(verdicts) < len(cases):
            why = f"clearly worse after {len(verdicts)} validation items"
            return replace(attempt, outcome=Outcome.DROPPED, why=why)
        scores = self.trials.score(verdicts, cases)
        figure = self._figure(scores)
        attempt = replace(attempt, scores=scores, why=f"{figure:.3f} against {self._best:.3f}")
        if self._selective and figure <= self._best + self._config.min_gain:
            return replace(attempt, outcome=Outcome.NO_BETTER)
        self._prompt, self._standing, self._best = candidate, verdicts, figure
        return replace(attempt, outcome=Outcome.KEPT)

    async def _queue_ahead(self, finished: int, prompts: Sequence[str]) -> None:
        """Put the next round's items into this batch, under each prompt that may be in force."""
        if self._batched and finished < len(self.samples):
            for prompt in prompts:
                with suppress(CallPending):
                    await self.trials.label(prompt, self.samples[finished])

    def _figure(self, scores: Scores) -> float:
        score = scores.levels.get(self._config.deciding_level)
        return score.macro_f1 if score else 0.0
