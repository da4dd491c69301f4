"""Reading and local labelling on a Dask cluster. Workers need no shared disk and store nothing."""

import asyncio
import logging
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from straightanswer.core.errors import InputError, StraightAnswerError, require_extra
from straightanswer.core.exchange import Exchange, Item, text_hash
from straightanswer.core.verdict import Verdict
from straightanswer.reading.inputs import ReadOptions, Source, read_source
from straightanswer.reading.sources import MB, OnNote, OnProblem

require_extra("dask", "distributed")

from distributed import Client, KilledWorker, LocalCluster, WorkerPlugin, get_worker  # noqa: E402

# Larger files are tables, which stream here in less memory than a worker would need for them.
LARGEST_FILE_SENT = 8 * MB
# Small enough that one transcript keeps several workers busy.
ITEMS_PER_TASK = 32
SECONDS_TO_CONNECT = 15

Reading = tuple[list[Item], list[InputError], list[str]]


class Cluster:
    """A scheduler's address, or `local` for one worker process per core, on loopback only."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._stack = ExitStack()
        self._shared: dict[Path, str] = {}

    def __enter__(self) -> Self:
        target: Any = self._address
        if target == "local":
            target = self._stack.enter_context(local_cluster())
        try:
            client = Client(target, timeout=SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError) as error:
            self._stack.close()
            raise InputError(f"--scheduler {self._address}: cannot connect: {error}") from error
        self._client = self._stack.enter_context(client)
        self.slots = max(1, sum(client.nthreads().values()))
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    async def label(self, folder: Path | None, exchanges: Sequence[Exchange]) -> list[Verdict]:
        name = folder and self._share(folder)
        executor = self._client.get_executor(pure=False)
        tasks = [
            executor.submit(_label, name, _Opaque(exchanges[start : start + ITEMS_PER_TASK]))
            for start in range(0, len(exchanges), ITEMS_PER_TASK)
        ]
        try:
            parts = await asyncio.gather(*map(asyncio.wrap_future, tasks))
        except KilledWorker as error:
            raise StraightAnswerError(f"Workers keep dying on the same task: {error}") from error
        return [verdict for part in parts for verdict in part]

    def read(
        self,
        sources: Iterable[Source],
        options: ReadOptions,
        on_problem: OnProblem,
        on_note: OnNote,
    ) -> Iterator[Item]:
        """Yield what reading here would yield, with several files being read at a time."""
        ahead: deque[Any] = deque()

        def collect(leave: int) -> Iterator[Item]:
            while len(ahead) > leave:
                items, problems, notes = ahead.popleft().result()
                for problem in problems:
                    on_problem(problem)
                for note in notes:
                    on_note(note)
                yield from items

        for source in sources:
            if portable := _portable(source):
                # Labelling tasks wait in long queues, and would starve if reading waited too.
                task = self._client.submit(
                    _read, _Opaque(portable), options, pure=False, priority=1
                )
                ahead.append(task)
                yield from collect(leave=2 * self.slots)
            else:
                yield from collect(leave=0)
                yield from read_source(source, options, on_problem, on_note)
        yield from collect(leave=0)

    def _share(self, folder: Path) -> str:
        if folder not in self._shared:
            files = {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
            name = self._shared[folder] = f"straightanswer-{text_hash(os.urandom(8).hex())}"
            self._client.register_plugin(_ModelFiles(name, files), name=name)
            self._stack.callback(self._client.unregister_worker_plugin, name)
        return self._shared[folder]


def local_cluster(workers: int | None = None) -> Any:
    return LocalCluster(
        host="127.0.0.1",
        n_workers=workers,
        threads_per_worker=1,
        dashboard_address=None,
        # Without this the scheduler still serves HTTP on a fixed port.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.ERROR,
    )


class _Opaque:
    """Keeps Dask from searching an argument for tasks and keys, which is slow on records."""

    def __init__(self, value: Any) -> None:
        self.value = value


class _ModelFiles(WorkerPlugin):
    """Copies a model folder to every worker, including those that join later."""

    def __init__(self, name: str, files: dict[str, bytes]) -> None:
        self.name, self.files = name, files

    def setup(self, worker: Any) -> None:
        folder = Path(worker.local_directory, self.name)
        folder.mkdir()
        for name, content in self.files.items():
            (folder / name).write_bytes(content)

    def teardown(self, worker: Any) -> None:
        from shutil import rmtree

        rmtree(Path(worker.local_directory, self.name), ignore_errors=True)


def _portable(source: Source) -> Source | None:
    try:
        return source.loaded() if source.size() <= LARGEST_FILE_SENT else None
    except InputError:
        # Reading it here reports the problem in its place among the others.
        return None


def _label(name: str | None, exchanges: _Opaque) -> list[Verdict]:
    from straightanswer.local.folders import load_model

    folder = Path(get_worker().local_directory, name) if name else None
    return load_model(folder, threads=1).label(exchanges.value)


def _read(source: _Opaque, options: ReadOptions) -> Reading:
    problems: list[InputError] = []
    notes: list[str] = []
    items = list(read_source(source.value, options, problems.append, notes.append))
    return items, problems, notes
