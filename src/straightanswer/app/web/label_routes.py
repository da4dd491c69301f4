"""The API for reading and labelling an upload."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query
from pydantic import BaseModel, Field

from straightanswer.api.label import Labelling, estimate
from straightanswer.app.web.jobs import BackgroundJob, JobStatus
from straightanswer.app.web.uploads import Preview, Upload, preview
from straightanswer.app.web.workspace import TheWorkspace, Workspace
from straightanswer.reading.sources import ignore
from straightanswer.report.spending import describe_usage

router = APIRouter(prefix="/api", tags=["Labelling"])
# Small enough for the progress bar to move. LLM methods keep large chunks, to pack them.
LOCAL_CHUNK_ITEMS = 16


class Cost(BaseModel):
    calls: int
    tokens: int
    dollars: float | None = Field(description="Null when the model's price is unknown.")
    expected: str
    at_most: str = Field(description="Were every reply as long as it may be.")


@router.post("/read")
def read(upload: Upload) -> Preview:
    """Find the speakers, their roles and the questions. Nothing is labelled or stored."""
    return preview(upload)


@router.post("/estimate")
def cost(upload: Upload, workspace: TheWorkspace) -> Cost:
    """Say what labelling would cost, without making a call."""
    likely = estimate(upload.source(), **_options(upload, workspace))
    total = likely.total
    return Cost(
        calls=total.calls,
        tokens=total.tokens,
        dollars=total.cost,
        expected=describe_usage(total),
        at_most=describe_usage(likely.at_most),
    )


@router.post("/jobs")
def start_job(
    upload: Upload,
    workspace: TheWorkspace,
    wait: Annotated[bool, Query(description="Reply only when the job has ended.")] = False,
) -> JobStatus:
    """Label an upload. Its results are then under `/api/runs/{run}`."""
    chunk_items = None if workspace.offer(upload.method).remote else LOCAL_CHUNK_ITEMS
    if not (found := preview(upload)).questions:
        raise HTTPException(400, " ".join(found.notes))
    labelling = Labelling(upload.source(), chunk_items=chunk_items, **_options(upload, workspace))
    job = BackgroundJob(labelling, found.questions)
    ended = workspace.jobs.start(job)
    if wait:
        ended.result()
    return job.status()


@router.get("/jobs/{job}")
def job_status(job: str, workspace: TheWorkspace) -> JobStatus:
    return _job(job, workspace).status()


@router.delete("/jobs/{job}")
def cancel_job(job: str, workspace: TheWorkspace) -> JobStatus:
    """Stop a job. What it finished stays in the store, and is not paid for again."""
    found = _job(job, workspace)
    found.cancel()
    return found.status()


def _job(job: str, workspace: Workspace) -> BackgroundJob:
    if not (found := workspace.jobs.by_id.get(job)):
        raise HTTPException(404, "There is no such job. The app may have been restarted.")
    return found


def _options(upload: Upload, workspace: Workspace) -> dict[str, Any]:
    return {
        **workspace.offer(upload.method).options,
        "respondent": upload.respondents,
        "asker": upload.askers,
        "store": workspace.store,
        # The preview has shown the reader's notes.
        "on_note": ignore,
    }
