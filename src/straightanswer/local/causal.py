"""Running a chat model that `finetune` or `distil` wrote."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from pydantic import Field, JsonValue

from straightanswer.core.decision import Calibration, verdicts_from
from straightanswer.core.errors import require_extra
from straightanswer.core.exchange import Exchange
from straightanswer.core.settings import Settings
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Step, Verdict
from straightanswer.local.folders import CHAT_MODEL_FILE

if TYPE_CHECKING:
    from straightanswer.local.causal_network import Network


class ChatManifest(Settings):
    """The marker file. The rest of the folder is a transformers model in safetensors."""

    name: str
    fingerprint: str
    taxonomy: Taxonomy
    # Whether the model gives a reason before the label.
    reasons: bool
    max_length: int
    calibration: Calibration = Calibration()
    training_items: int = 0
    validation_items: int = 0
    # Macro-F1 by level on the validation items, which also fitted the calibration.
    scores: dict[str, float] = Field(default_factory=dict)
    recipe: dict[str, JsonValue] = Field(default_factory=dict)
    # A hash of the recipe and the data.
    job: str = ""


class CausalModel:
    """The weights are read when the first exchange needs them."""

    def __init__(self, folder: Path, threads: int | None = None) -> None:
        require_extra("finetune", "torch", "transformers")
        self._manifest = manifest = ChatManifest.load(folder / CHAT_MODEL_FILE)
        self.name, self.fingerprint = manifest.name, manifest.fingerprint
        self.taxonomy, self.calibration = manifest.taxonomy, manifest.calibration
        self._folder, self._threads = folder, threads
        self._turn = Lock()

    @staticmethod
    def load(folder: Path, threads: int | None = None) -> "CausalModel":
        """Return the model in a folder. It is read once until it changes."""
        return _load(folder.absolute(), threads, (folder / CHAT_MODEL_FILE).stat().st_mtime_ns)

    def label(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        """Return one verdict per exchange. A row's verdict never depends on the other rows."""
        return [
            self._judge(each) if each.answer.strip() else Verdict.failed("the answer is empty")
            for each in exchanges
        ]

    def _judge(self, exchange: Exchange) -> Verdict:
        with self._turn:
            raw, reason = self._network.read(exchange)
        (verdict,) = verdicts_from(raw, self.taxonomy, self.calibration)
        return replace(
            verdict,
            explanation=reason,
            model=self.name,
            steps=(Step(name="local", label=verdict.label, details={"raw": raw}),),
        )

    @cached_property
    def _network(self) -> "Network":
        from straightanswer.local.causal_network import Network

        manifest = self._manifest
        return Network(
            self._folder, manifest.taxonomy, manifest.reasons, manifest.max_length, self._threads
        )


@lru_cache(maxsize=2)
def _load(folder: Path, threads: int | None, written: int) -> CausalModel:
    return CausalModel(folder, threads)
