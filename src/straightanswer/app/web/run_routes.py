"""The API for stored runs: their results, corrections, blind codes and downloads."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Query, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, ConfigDict, Field
from starlette.background import BackgroundTask

from straightanswer.api.corrections import correct, export_corrections
from straightanswer.api.report import write_report
from straightanswer.app.web.workspace import TheResult, TheRun, TheStore, TheWorkspace
from straightanswer.core.result import ROW_FIELDS
from straightanswer.report.rows import write_rows
from straightanswer.store.corrections import corrected_results
from straightanswer.store.records import to_json
from straightanswer.store.runs import list_runs

router = APIRouter(prefix="/api", tags=["Runs"])
TableFormat = Literal["csv", "xlsx", "jsonl"]
Name = Annotated[str, Field(max_length=100)]


class Decision(BaseModel):
    """The model's own label confirms it. What is left out stays as it was."""

    model_config = ConfigDict(extra="forbid")

    reviewer: Name
    label: str | None = Field(None, max_length=200)
    sub_question: str | None = Field(None, max_length=20_000)
    not_a_question: bool = False


class Reviewer(BaseModel):
    reviewer: Name


class Code(BaseModel):
    coder: Name
    label: str = Field(max_length=200)


@router.get("/runs")
def runs(store: TheStore) -> list[dict[str, Any]]:
    """List the stored runs, oldest first."""
    shown = ("id", "name", "inputs", "method", "model", "status", "started", "items", "failed")
    return [{name: getattr(run, name) for name in shown} for run in list_runs(store)]


@router.get("/runs/{run}/results", response_model=list[dict[str, Any]])
def results(
    review: TheRun,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=5000)] = 1000,
) -> Response:
    """Return rows as `label` writes them. The first row of a run is number 1."""
    page = islice(corrected_results(review.store, review.run, first=offset), limit)
    return _json([result.to_row() for result in page])


@router.post("/runs/{run}/results/{number}/correction", response_model=dict[str, Any])
def correction(decision: Decision, review: TheRun, result: TheResult) -> Response:
    """Confirm or change a label, reword the sub-question, or mark it as not a question."""
    taxonomy, store = review.run.taxonomy, review.store
    return _json(correct(result, **decision.model_dump(), taxonomy=taxonomy, store=store).to_row())


@router.post("/runs/{run}/undo")
def undo(who: Reviewer, review: TheRun) -> dict[str, int]:
    """Take back this reviewer's last correction in the run, and return its row's number."""
    if (number := review.undo(who.reviewer)) is None:
        raise HTTPException(409, f"{who.reviewer} has nothing to undo in this run.")
    return {"number": number}


@router.post("/runs/{run}/results/{number}/code", status_code=204)
def blind_code(code: Code, review: TheRun, result: TheResult) -> None:
    """Keep a label given without sight of the model's. It changes no result."""
    review.code(result, code.label, code.coder)


@router.get("/runs/{run}/report.html", response_class=FileResponse)
def report(review: TheRun, workspace: TheWorkspace) -> Response:
    """Download the self-contained report."""
    number = review.run.id
    return _download(
        f"report-{number}.html", lambda path: write_report(number, path, store=workspace.store)
    )


@router.get("/runs/{run}/results.{suffix}", response_class=FileResponse)
def table(suffix: TableFormat, review: TheRun) -> Response:
    """Download every row, with corrections applied."""
    rows = (result.to_row() for result in corrected_results(review.store, review.run))
    name = f"results-{review.run.id}.{suffix}"
    return _download(name, lambda path: write_rows(rows, path, ROW_FIELDS))


@router.get("/runs/{run}/corrections.{suffix}", response_class=FileResponse)
def training_data(suffix: TableFormat, review: TheRun, workspace: TheWorkspace) -> Response:
    """Download the rows that people labelled, as a table that `train` reads."""
    number = review.run.id
    name = f"corrections-{number}.{suffix}"
    return _download(name, lambda path: export_corrections(path, number, workspace.store))


def _json(value: Any) -> Response:
    return Response(to_json(value), media_type="application/json")


def _download(name: str, write: Callable[[Path], object]) -> FileResponse:
    folder = TemporaryDirectory(prefix="straightanswer-")
    path = Path(folder.name, name)
    try:
        write(path)
    except BaseException:
        folder.cleanup()
        raise
    return FileResponse(path, filename=name, background=BackgroundTask(folder.cleanup))
