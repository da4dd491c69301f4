"""Opening a model folder, whichever command made it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from straightanswer.core.decision import Calibration
from straightanswer.core.exchange import Exchange
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.core.verdict import Verdict
from straightanswer.local.layout import Manifest

# `finetune` and `distil` write this file; `train` does not.
CHAT_MODEL_FILE = "chat-model.json"


class FolderModel(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def fingerprint(self) -> str: ...

    @property
    def taxonomy(self) -> Taxonomy: ...

    @property
    def calibration(self) -> Calibration: ...

    def label(self, exchanges: Sequence[Exchange]) -> list[Verdict]:
        """Give verdicts whose last step holds the uncalibrated distribution as `raw`."""


def load_model(folder: Path | None, threads: int | None = None) -> FolderModel:
    """Return the model in a folder, or the bundled one. Each is loaded once."""
    if folder and (folder / CHAT_MODEL_FILE).exists():
        from straightanswer.local.causal import CausalModel

        return CausalModel.load(folder, threads)
    from straightanswer.local.model import LocalModel

    return LocalModel.load(folder, threads)


def model_title(model: FolderModel | Manifest) -> str:
    """Name a model in a way that changes with its weights."""
    return f"{model.name}@{model.fingerprint[:8]}"
