"""Running a trained encoder: int8 ONNX, with no PyTorch and no network."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from straightanswer.core.decision import verdicts_from
from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange, Span
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Step, Verdict
from straightanswer.local import layout
from straightanswer.local.quote import quote
from straightanswer.local.ranker import Ranker
from straightanswer.local.text import Splitter
from straightanswer.local.window import Reader

# Tokenised texts kept during one call. Rows that share an answer are handled side by side.
_RECENT_TEXTS = 64
# One window is too little work to share among more threads.
_MOST_THREADS_PER_ROW = 4


class LocalModel:
    """The bundled model, or any folder that `train` wrote."""

    def __init__(self, folder: Path, threads: int | None = None) -> None:
        manifest = layout.read_manifest(folder)
        self.name = manifest.name
        self.fingerprint = manifest.fingerprint
        self.calibration = manifest.calibration
        self.scores = manifest.scores
        self.taxonomy = Taxonomy.load(folder / layout.TAXONOMY)
        self._folder = folder
        self._threads = threads or _usable_cores()
        try:
            self._session = _open_session(folder / layout.ENCODER, threads=1)
            split = Splitter(Tokenizer.from_file(str(folder / layout.TOKENIZER)))
            self._reader = Reader(split, Ranker.load(folder / layout.RANKER), manifest.window)
        # onnxruntime and tokenizers raise nothing more specific.
        except Exception as error:
            raise InputError(f"{folder}: the model's files are damaged: {error}") from error

    @staticmethod
    def load(folder: Path | None = None, threads: int | None = None) -> "LocalModel":
        """Return the model in a folder, or the bundled one. It is read once until it changes."""
        folder = folder or layout.BUNDLED
        manifest = folder / layout.MANIFEST
        written = manifest.stat().st_mtime_ns if manifest.is_file() else 0
        return _load(folder.absolute(), threads, written)

    def label(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        """Return one verdict per exchange. A row's verdict never depends on the other rows."""
        rows = [(each.answer, each.question, each.sub_question) for each in exchanges]
        distinct = sorted({row for row in rows if row[0].strip()})
        split = lru_cache(_RECENT_TEXTS)(self._reader.split)
        # A user's folder may have been removed or retrained since it was read.
        alone = len(distinct) == 1 and self._threads > 1 and self._folder == layout.BUNDLED
        session = self._lone_row_session if alone else self._session

        # One sequence per call: in a batch, quantisation scales would be shared between rows.
        def predict(row: tuple[str, str, str]) -> tuple[list[float], Span | None]:
            window = self._reader.window(*map(split, reversed(row)))
            inputs = {name: getattr(window, name) for name in layout.INPUTS}
            labels, slots = session.run(None, inputs)
            return labels.tolist(), quote(row[0], window.spans, slots)

        if min(len(distinct), self._threads) > 1:
            # Closing the pool's iterator on an interrupt cancels the rows that are still queued.
            with ThreadPoolExecutor(self._threads) as pool:
                outputs = list(pool.map(predict, distinct))
        else:
            outputs = list(map(predict, distinct))

        raws = np.array([raw for raw, _ in outputs])
        decided = verdicts_from(raws, self.taxonomy, self.calibration)
        verdicts = {
            row: replace(verdict, evidence=evidence, steps=(self._step(verdict, raw),))
            for row, verdict, (raw, evidence) in zip(distinct, decided, outputs, strict=True)
        }
        return [verdicts.get(row) or Verdict.failed("the answer is empty") for row in rows]

    @cached_property
    def _lone_row_session(self) -> Any:
        """Many rows take a core each. One row is quicker when the cores share it."""
        threads = min(self._threads, _MOST_THREADS_PER_ROW)
        return _open_session(self._folder / layout.ENCODER, threads)

    def _step(self, verdict: Verdict, raw: list[float]) -> Step:
        details = {"raw": [float(f"{share:.5g}") for share in raw]}
        return Step(name="local", model=self.name, label=verdict.label, details=details)


@lru_cache(maxsize=4)
def _load(folder: Path, threads: int | None, written: int) -> LocalModel:
    return LocalModel(folder, threads)


def _open_session(path: Path, threads: int) -> Any:
    # Read when the library is first imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # The graph is written already fused, and every length differs.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.enable_mem_pattern = False
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


@cache
def _usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
