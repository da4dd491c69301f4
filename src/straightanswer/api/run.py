"""Running experiments and sweeps from YAML."""

import json
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from straightanswer.core.errors import InputError
from straightanswer.core.result import Result
from straightanswer.llm.budget import Estimate, Spending
from straightanswer.llm.settings import CallOptions
from straightanswer.runs.comparison import Standings, compare
from straightanswer.runs.config import Overrides, RunConfig, blaming, load_configs
from straightanswer.runs.job import Job
from straightanswer.runs.runner import Runner
from straightanswer.store.runs import find_run

FileRun = tuple[Path, RunConfig]


class Sweep:
    """The runs that config files describe, which share one cache and one budget.

    Options are named as the flags of `straightanswer run` are; `settings` is `--set`, and
    `store=False` is `--no-store`. Iterating over it runs it, and yields each result.
    """

    def __init__(
        self,
        *configs: str | Path,
        data: str | Path | Sequence[str | Path] | None = None,
        limit: int | None = None,
        model: str | None = None,
        base_url: str | None = None,
        settings: Mapping[str, Any] | None = None,
        only: str | Sequence[str] | None = None,
        store: str | Path | bool | None = None,
        on_note: Callable[[str], None] = warnings.warn,
        **calls: Any,
    ) -> None:
        overrides = Overrides(
            data=[data] if isinstance(data, str | Path) else data or (),
            limit=limit,
            model=model,
            base_url=base_url,
            settings=settings or {},
        )
        self._runs = [
            (path, config if config.name else config.model_copy(update={"name": path.stem}))
            for path in _config_files(configs)
            for config in load_configs(path, overrides)
        ]
        if only:
            self._runs = _chosen(self._runs, [only] if isinstance(only, str) else only)
        self._flags = {name: value for name, value in calls.items() if value is not None}
        self.calls = CallOptions.from_options(self._flags)
        self._store, self._note = store, on_note

        # How far it has come, and what happened.
        self.started = 0
        self.labelled = 0
        self.failures: Counter[str] = Counter()
        self.stopped: str | None = None
        self.spent = Spending()
        self.estimate = Estimate()
        self.standings: Standings | None = None

    @property
    def configs(self) -> list[RunConfig]:
        return [config for _, config in self._runs]

    def check(self) -> None:
        """Build every method and read every file. No model is called and no graph is asked."""
        with Job(False, self.calls.model_copy(update={"dry_run": True})) as job:
            self._check(job, with_graph=False)

    def __iter__(self) -> Iterator[Result]:
        with Job(self._store, self.calls, self._note) as job:
            self.spent, self.estimate = job.llm.spent, job.llm.estimate
            # A mistake in the last config must show before the first is paid for.
            self._check(job, with_graph=True)
            numbers = []
            for path, config in self._runs:
                if job.llm.stopped:
                    break
                self.started += 1
                with blaming(_origin(path, config)):
                    yield from self._results(job, config)
                numbers.append(job.run_id)
            runs = [find_run(job.store, number) for number in dict.fromkeys(numbers) if number]
            self.standings = compare(job.store, runs, runs[0]) if runs else None
        self.stopped = job.llm.stopped

    def _results(self, job: Job, config: RunConfig) -> Iterator[Result]:
        pace = self.calls.model_copy(update=config.call_keys | self._flags)
        job.llm.adjust(pace.concurrency, pace.attempts)
        labelled = job.label(config.plan, config.items(), config.inputs, config.example_pool)
        with closing(labelled) as results:
            for result in results:
                self.labelled += result.status == "ok"
                if result.status == "failed":
                    self.failures[config.title] += 1
                yield result

    def _check(self, job: Job, with_graph: bool) -> None:
        read = set()
        for path, config in self._runs:
            with blaming(_origin(path, config)):
                context = job.context(config.labels)
                Runner(config.plan, replace(context, example_pool=config.example_pool))
                source = (*config.inputs, config.neo4j_credentials)
                if source not in read and (with_graph or not config.query):
                    read.add(source)
                    for _ in config.items(self._note):
                        pass


def run(*configs: str | Path, **options: Any) -> Standings:
    """Run every experiment in the files, and return their scores. Takes what `Sweep` takes."""
    sweep = Sweep(*configs, **options)
    for _ in sweep:
        pass
    if sweep.stopped:
        options.get("on_note", warnings.warn)(sweep.stopped)
    if sweep.standings is None:
        raise InputError("A dry run gives no scores. Iterate over a `Sweep`, and read `estimate`.")
    return sweep.standings


def config_schema() -> str:
    """Return the JSON schema of a run config."""
    from straightanswer.runs.schema import run_config_schema

    return json.dumps(run_config_schema(), indent=1)


def _config_files(given: Sequence[str | Path]) -> list[Path]:
    if not given:
        raise InputError("Name a config file, such as one in experiments/.")
    return list(dict.fromkeys(Path(name).expanduser() for name in given))


def _chosen(runs: list[FileRun], texts: Sequence[str]) -> list[FileRun]:
    kept: set[int] = set()
    for text in texts:
        found = {at for at, run in enumerate(runs) if text.casefold() in run[1].title.casefold()}
        if not found:
            raise InputError(f"--only {text}: no run has this in its name. --check lists them.")
        kept |= found
    return [runs[at] for at in sorted(kept)]


def _origin(path: Path, config: RunConfig) -> str:
    return f"{path} [{config.version}]" if config.version else str(path)
