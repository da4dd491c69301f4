"""Labelling in the background, one job at a time, so that a page can watch it and cancel it."""

import asyncio
import logging
import secrets
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Literal

from pydantic import BaseModel, Field

from straightanswer.api.label import Labelling
from straightanswer.core.errors import StraightAnswerError
from straightanswer.report.spending import describe_spending

State = Literal["queued", "running", "done", "cancelled", "failed"]
MOST_JOBS_REMEMBERED = 100


class JobStatus(BaseModel):
    id: str
    state: State
    finished: int = Field(description="Questions that have been labelled, or have failed.")
    total: int
    run: int | None = Field(description="The stored run that holds the results.")
    spent: str | None = Field(description="The LLM calls made so far, and their cost.")
    messages: Sequence[str]


class BackgroundJob:
    def __init__(self, labelling: Labelling, total: int) -> None:
        self.id = secrets.token_hex(8)
        self.state: State = "queued"
        self._labelling: Labelling | None = labelling
        self._total = total
        self._finished = 0
        self._messages: list[str] = []
        self._last = self._status_of(labelling)

    def run(self) -> None:
        labelling = self._labelling
        assert labelling
        self.state = "running"
        ending: State = "failed"
        try:
            for _ in labelling:
                self._finished += 1
            self._messages += [f"{n:,} failed: {why}" for why, n in labelling.failures.items()]
            self._messages += filter(None, [labelling.stopped])
            ending = "done" if labelling.labelled else "failed"
        except asyncio.CancelledError:
            ending = "cancelled"
        except StraightAnswerError as error:
            self._messages.append(str(error))
        except Exception:
            logging.getLogger(__name__).exception("Labelling failed")
            self._messages.append("Labelling failed. The terminal that runs the app says why.")
        # Keep the outcome and let go of the upload.
        self._last = self._status_of(labelling).model_copy(update={"state": ending})
        self._labelling, self.state = None, ending

    def cancel(self) -> None:
        if labelling := self._labelling:
            labelling.cancel()

    def status(self) -> JobStatus:
        labelling = self._labelling
        return self._status_of(labelling) if labelling else self._last

    def _status_of(self, labelling: Labelling) -> JobStatus:
        return JobStatus(
            id=self.id,
            state=self.state,
            finished=self._finished,
            total=self._total,
            run=labelling.run_id,
            spent=describe_spending(labelling.spent),
            messages=list(self._messages),
        )


class Jobs:
    def __init__(self) -> None:
        # One job already uses every core, or the provider's whole rate limit.
        self._worker = ThreadPoolExecutor(1, "straightanswer-job")
        self.by_id: dict[str, BackgroundJob] = {}

    def start(self, job: BackgroundJob) -> Future[None]:
        for old in list(self.by_id.values())[:-MOST_JOBS_REMEMBERED]:
            if old.state not in ("queued", "running"):
                self.by_id.pop(old.id, None)
        self.by_id[job.id] = job
        return self._worker.submit(job.run)

    def close(self) -> None:
        for job in list(self.by_id.values()):
            job.cancel()
        self._worker.shutdown(cancel_futures=True)
