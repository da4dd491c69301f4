"""What one server works with: its store, the methods that it offers and its jobs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Request

from straightanswer.api.label import Labelling
from straightanswer.api.review import Review
from straightanswer.app.web.jobs import Jobs
from straightanswer.core.errors import InputError
from straightanswer.core.result import Result
from straightanswer.reading.inputs import Source
from straightanswer.store.database import Store, default_path
from straightanswer.store.runs import find_run

LOCAL = "local"


@dataclass(frozen=True)
class Offer:
    """A way to label, as arguments of `Labelling`."""

    title: str
    remote: bool
    options: Mapping[str, Any]


@dataclass
class Workspace:
    """A request picks an offer by name, so it can name no path and no server to send a key to."""

    store: Path
    offers: dict[str, Offer]
    reviewer: str = ""
    jobs: Jobs = field(default_factory=Jobs)

    @classmethod
    def create(cls, store: Path | None = None, reviewer: str = "", **options: Any) -> "Workspace":
        """Offer the bundled model, and the method that `options` describe as `label` takes them."""
        path = store.expanduser() if store else default_path()
        Store(path).close()
        options = {name: value for name, value in options.items() if value not in (None, [], {})}
        plan = Labelling(Source("check"), **options).plan
        method, models = plan.strategy.type, ", ".join(map(str, options.get("model", ())))
        offers = {LOCAL: Offer("The bundled model", False, {})}
        if method == LOCAL and not plan.split_with:
            title = models or ("The configured model" if "config" in options else "")
            offers[LOCAL] = Offer(title or offers[LOCAL].title, False, options)
        else:
            offers[method] = Offer(f"{models} ({method})" if models else method, True, options)
        return cls(path, offers, reviewer)

    def offer(self, name: str) -> Offer:
        if name not in self.offers:
            raise InputError(
                f"This server offers {' and '.join(self.offers)}, not '{name}'. "
                "For another method, start `straightanswer serve` with --method and --model."
            )
        return self.offers[name]


def _workspace(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace


def _store(request: Request) -> Iterator[Store]:
    with Store(_workspace(request).store) as store:
        yield store


def _review(run: str, store: Annotated[Store, Depends(_store)]) -> Review:
    try:
        return Review(store, find_run(store, run))
    except InputError as error:
        raise HTTPException(404, f"There is no run '{run}'.") from error


def _result(number: int, review: Annotated[Review, Depends(_review)]) -> Result:
    try:
        return review.result(number)
    except InputError as error:
        raise HTTPException(404, str(error)) from error


TheWorkspace = Annotated[Workspace, Depends(_workspace)]
TheStore = Annotated[Store, Depends(_store)]
TheRun = Annotated[Review, Depends(_review)]
TheResult = Annotated[Result, Depends(_result)]
