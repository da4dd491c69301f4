"""The pages that people see."""

from itertools import islice
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from straightanswer.api.audit import DEFAULT_SIZE
from straightanswer.app.web.guards import MOST_UPLOAD_BYTES
from straightanswer.app.web.workspace import TheResult, TheRun, TheStore, TheWorkspace
from straightanswer.report.html.contents import Contents, file_name
from straightanswer.report.html.rendering import environment
from straightanswer.report.html.tones import tones
from straightanswer.report.html.transcript import Finding, Turn
from straightanswer.store.corrections import corrected_results
from straightanswer.store.runs import list_runs

router = APIRouter(include_in_schema=False)
SAMPLE = Path(__file__).parents[2] / "samples" / "interview.txt"
MOST_RUNS_LISTED = 100
PAGE_EXCHANGES = 2_000
REVIEW_SCRIPTS = ["requests.js", "review.js"]


def render(template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    found = environment(Path(__file__).parent).get_template(template)
    page = found.render(frame="app.html", file_name=file_name, **values)
    return HTMLResponse(page.encode(errors="replace"), status)


@router.get("/")
def home(workspace: TheWorkspace, store: TheStore) -> Response:
    return render(
        "home.html",
        title="Did they answer the question?",
        more_scripts=["requests.js", "upload.js"],
        offers=workspace.offers,
        runs=[run for run in reversed(list_runs(store)) if run.items][:MOST_RUNS_LISTED],
        most_bytes=MOST_UPLOAD_BYTES,
        sample=SAMPLE.read_text(encoding="utf-8"),
    )


@router.get("/runs/{run}")
def report(review: TheRun, start: Annotated[int, Query(ge=1, le=10**9)] = 1) -> Response:
    run = review.run
    results = islice(corrected_results(review.store, run, first=start - 1), PAGE_EXCHANGES)
    contents = Contents(results, run.taxonomy, start)
    return render(
        "run.html",
        title=contents.title,
        run=run,
        report=contents,
        unfinished=run.status != "done",
        page_size=PAGE_EXCHANGES,
        review_url=f"/runs/{run.id}/review/",
    )


@router.get("/runs/{run}/review")
def start_review(review: TheRun, workspace: TheWorkspace) -> Response:
    queue = review.queue()
    if number := next((number for number, decided in queue if not decided), None):
        return RedirectResponse(f"/runs/{review.run.id}/review/{number}")
    return render(
        "message.html",
        title="Every label has been reviewed",
        message="The report and the downloads show your decisions.",
        more_scripts=REVIEW_SCRIPTS,
        run=review.run,
        undo=True,
        reviewer=workspace.reviewer,
    )


@router.get("/runs/{run}/review/{number}")
def review_one(number: int, review: TheRun, result: TheResult, workspace: TheWorkspace) -> Response:
    queue = review.queue()
    at = next(index for index, (other, _) in enumerate(queue) if other == number)
    waiting = (other for other, decided in queue[at + 1 :] + queue[:at] if not decided)
    url = f"/runs/{review.run.id}/review"
    return _question_page(
        "review.html",
        review,
        Finding(number, result, review.run.taxonomy),
        reviewer=workspace.reviewer,
        done=sum(decided for _, decided in queue),
        total=len(queue),
        previous_url=f"{url}/{queue[at - 1][0]}" if at else None,
        next_url=f"{url}/{following}" if (following := next(waiting, None)) else url,
    )


@router.get("/runs/{run}/audit")
def audit(
    review: TheRun,
    workspace: TheWorkspace,
    coder: str = "",
    size: Annotated[int, Query(ge=1, le=100_000)] = DEFAULT_SIZE,
    seed: Annotated[int, Query(ge=0)] = 0,
    at: Annotated[int | None, Query(ge=0)] = None,
) -> Response:
    """Show a sampled question with nothing that the model or another coder said about it."""
    if not coder.strip():
        values = {"run": review.run, "size": size, "seed": seed, "reviewer": workspace.reviewer}
        return render("audit_start.html", title="Blind coding", **values)
    sample = review.sample(size, seed, coder)
    if at is None or at >= len(sample):
        at = next((index for index, (_, code) in enumerate(sample) if not code), None)
    if at is None:
        how = f"straightanswer rates {review.run.id} --audit app"
        message = f"To correct the model's rates with them, run: {how}"
        title = f"All {len(sample):,} are coded"
        return render("message.html", title=title, message=message, run=review.run)
    number, given = sample[at]
    url = f"/runs/{review.run.id}/audit?{urlencode({'coder': coder, 'size': size, 'seed': seed})}"
    return _question_page(
        "audit.html",
        review,
        Finding(number, review.blind(number), review.run.taxonomy),
        reviewer=coder,
        given=given,
        done=sum(bool(code) for _, code in sample),
        total=len(sample),
        previous_url=f"{url}&at={at - 1}" if at else None,
        next_url=f"{url}&at={at + 1}",
    )


def _question_page(template: str, review: TheRun, finding: Finding, **values: Any) -> Response:
    return render(
        template,
        title=f"Question {finding.number}",
        more_scripts=REVIEW_SCRIPTS,
        run=review.run,
        one=finding,
        its_turn=Turn([finding]),
        tones=tones(review.run.taxonomy),
        **values,
    )
