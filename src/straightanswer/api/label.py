"""Labelling: the main job."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from straightanswer.api.arguments import Names, as_inputs, listed, roles
from straightanswer.api.result_rows import check_not_input
from straightanswer.core.errors import InputError, StraightAnswerError
from straightanswer.core.exchange import Exchange, Item
from straightanswer.core.result import ROW_FIELDS, Result
from straightanswer.core.settings import suggest
from straightanswer.llm.budget import Estimate, Spending
from straightanswer.llm.settings import CallOptions
from straightanswer.reading.inputs import ReadOptions, Source, expand, read_source
from straightanswer.report import rows
from straightanswer.runs.job import Job
from straightanswer.runs.plan import plan_from_flags
from straightanswer.store.runs import add_note

if TYPE_CHECKING:
    from straightanswer.api.results import Results
    from straightanswer.runs.cluster import Cluster
    from straightanswer.runs.config import RunConfig

OUTPUT_SUFFIXES = (*rows.SUFFIXES, ".html")


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)


class Labelling:
    """A labelling job. Iterate over it, or `write` it, to run it in flat memory.

    Inputs are paths of files or folders, a data frame, or a list of rows. Options are named as the
    flags of `straightanswer label` are; `settings` is `--set`, and `store=False` is `--no-store`.
    """

    def __init__(
        self,
        *inputs: Any,
        method: str | None = None,
        model: str | Path | Sequence[str | Path] | None = None,
        base_url: str | None = None,
        settings: Mapping[str, Any] | None = None,
        taxonomy: Any = None,
        config: str | Path | None = None,
        clean: Names = None,
        split_with: str | None = None,
        respondent: Names = None,
        asker: Names = None,
        store: str | Path | bool | None = None,
        scheduler: str | None = None,
        on_note: Callable[[str], None] = _warn,
        chunk_items: int | None = None,
        **options: Any,
    ) -> None:
        self._config = _load_config(Path(config), model, base_url) if config else None
        self.plan = plan_from_flags(
            method,
            model,
            base_url,
            settings,
            split_with,
            base=self._config and self._config.plan,
            taxonomy=taxonomy,
            clean=listed(clean),
        )
        options |= roles(respondent, asker)
        self._reading, self.calls = _reading_and_calls(options, self._config)
        self._inputs = [source for given in inputs for source in as_inputs(given)]
        if not self._inputs and not self._config:
            raise InputError("Name a transcript, a table or a folder to label.")
        self._store, self._scheduler, self._note = store, scheduler, on_note
        self._chunk_items = chunk_items
        self._output: Path | None = None
        self._job: Job | None = None
        self._cancelled = False
        self.taxonomy = self.plan.labels

        # What happened, once the job has run.
        self.model: str | None = None
        self.labelled = 0
        self.failures: Counter[str] = Counter()
        self.problems: list[InputError] = []
        self.stopped: str | None = None
        self.spent = Spending()
        self.estimate = Estimate()

    def __iter__(self) -> Iterator[Result]:
        """Yield results in input order. In a dry run there are none: see `estimate`."""
        with ExitStack() as stack:
            cluster = stack.enter_context(_cluster(self._scheduler)) if self._scheduler else None
            items = self._items(cluster)
            job = self._job = Job(self._store, self.calls, self._note, cluster, self._chunk_items)
            stack.enter_context(job)
            if self._cancelled:
                job.cancel()
            self.spent, self.estimate = job.llm.spent, job.llm.estimate
            pool = self._config.example_pool if self._config else None
            for result in stack.enter_context(
                closing(job.label(self.plan, items, self._names, pool))
            ):
                self.model = result.model
                if result.status == "failed":
                    self._count_failure(result.error or "")
                self.labelled += result.status == "ok"
                if result.status != "pending" and not self.calls.dry_run:
                    yield result
            if self.problems and job.run_id:
                add_note(job.store, job.run_id, f"Files or rows not read: {len(self.problems):,}.")
        self.stopped = job.llm.stopped
        self._refuse_if_fruitless()

    def write(self, path: str | Path, results: Iterable[Result] | None = None) -> None:
        """Run the job into a file, in the format of its suffix. It is replaced only when whole."""
        path = Path(path)
        rows.check_output(path, OUTPUT_SUFFIXES)
        self._output = path.resolve()
        check_not_input(path, *(given for given in self._inputs if isinstance(given, str | Path)))
        results = self if results is None else results
        if path.suffix.lower() == ".html":
            from straightanswer.report.html import write_report

            write_report(results, path, self.taxonomy)
        else:
            rows.write_rows((result.to_row() for result in results), path, ROW_FIELDS)

    def cancel(self) -> None:
        """From any thread: end the iteration with `asyncio.CancelledError`."""
        self._cancelled = True
        if self._job:
            self._job.cancel()

    @property
    def run_id(self) -> int | None:
        return self._job.run_id if self._job else None

    @property
    def complete(self) -> bool:
        """Whether every input was read and every item labelled."""
        return not (self.failures or self.problems or self.stopped)

    @property
    def _names(self) -> list[str]:
        if self._config and not self._inputs:
            return self._config.inputs
        files = (given for given in self._inputs if not isinstance(given, Item))
        return [given.name if isinstance(given, Source) else str(given) for given in files]

    def _items(self, cluster: "Cluster | None") -> Iterator[Item]:
        """Read up to the first item now, so that bad input is refused before a run is stored."""
        report = self.problems.append
        if self._inputs and all(isinstance(given, Item) for given in self._inputs):
            return iter(self._inputs)
        if self._inputs:
            sources = (
                source
                for source in expand(self._inputs, report, self._note)
                if not (source.path and source.path.resolve() == self._output)
            )
            if cluster:
                items = cluster.read(sources, self._reading, report, self._note)
            else:
                read = (read_source(s, self._reading, report, self._note) for s in sources)
                items = chain.from_iterable(read)
        else:
            assert self._config
            items = iter(self._config.items(self._note))
        if (first := next(items, None)) is None:
            raise InputError("\n".join(map(str, self.problems)) or "The input holds no exchanges.")
        return chain([first], items)

    def _count_failure(self, error: str) -> None:
        # Errors can quote a reply, so there may be as many kinds as rows.
        known = error in self.failures or len(self.failures) < 20
        self.failures[error if known else "other causes"] += 1

    def _refuse_if_fruitless(self) -> None:
        """Keep an earlier output file from being replaced by nothing but failures."""
        from straightanswer.methods.local import NOT_ENGLISH

        if self.labelled:
            return
        if self.stopped:
            raise StraightAnswerError(self.stopped)
        if NOT_ENGLISH in self.failures:
            names = ", ".join(self._names) or "input"
            raise InputError(f"{names}: {NOT_ENGLISH}. Name an LLM with --model PROVIDER:NAME.")


def label(*inputs: Any, **options: Any) -> "Results":
    """Find each thing asked in the inputs, and label its answer. Takes what `Labelling` takes.

    With no `model`, nothing leaves this machine. A file that cannot be read among others that can,
    or a run that stops early, gives a warning.
    """
    from straightanswer.api.results import Results

    labelling = Labelling(*inputs, **options)
    if labelling.calls.dry_run:
        raise InputError("A dry run gives no results. Call `estimate` with the same arguments.")
    results = Results(list(labelling), labelling.taxonomy)
    for trouble in filter(None, [*labelling.problems, labelling.stopped]):
        options.get("on_note", _warn)(str(trouble))
    return results


def estimate(*inputs: Any, **options: Any) -> Estimate:
    """Return the calls, tokens and cost that `label` would take, and a real prompt."""
    options["dry_run"] = True
    labelling = Labelling(*inputs, **options)
    list(labelling)
    return labelling.estimate


def label_answer(
    question: str, answer: str, sub_question: str | None = None, **options: Any
) -> Result:
    """Label one answer. Only an LLM's replies are stored, unless `store` says otherwise."""
    remote = options.get("model") or options.get("config")
    options.setdefault("store", None if remote else False)
    item = Item(Exchange.of(question, answer, sub_question))
    return label([item], **options)[0]


def _reading_and_calls(
    options: dict[str, Any], config: "RunConfig | None"
) -> tuple[ReadOptions, CallOptions]:
    known = [*ReadOptions.model_fields, *CallOptions.model_fields]
    for name in options.keys() - set(known):
        raise InputError(f"Unknown option '{name}'. {suggest(name, known)}")
    given = {name: value for name, value in options.items() if value is not None}
    reading = {name: given.pop(name) for name in ReadOptions.model_fields if name in given}
    calls = (config.call_keys if config else {}) | given
    return ReadOptions.from_options(reading), CallOptions.from_options(calls)


def _load_config(path: Path, model: Any, base_url: str | None) -> "RunConfig":
    from straightanswer.runs.config import Overrides, load_config

    # A config may leave its model to the flags.
    first = next((str(name) for name in listed(model) if not Path(name).is_dir()), None)
    return load_config(path, Overrides(model=first, base_url=base_url))


def _cluster(address: str) -> "Cluster":
    from straightanswer.runs.cluster import Cluster

    return Cluster(address)
