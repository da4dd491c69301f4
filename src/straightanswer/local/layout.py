"""What a trained model's folder holds. None of it is a pickle, so loading runs no code."""

from pathlib import Path

from pydantic import Field, JsonValue

from straightanswer.core.decision import Calibration
from straightanswer.core.errors import InputError
from straightanswer.core.settings import Settings
from straightanswer.local.window import SMALLEST_WINDOW

BUNDLED = Path(__file__).with_name("bundled")

MANIFEST = "model.yaml"
ENCODER = "encoder.onnx"
TOKENIZER = "tokenizer.json"
RANKER = "ranker.npz"
TAXONOMY = "taxonomy.yaml"
FILES = (ENCODER, TOKENIZER, RANKER, TAXONOMY, MANIFEST)
# While `train` runs, the folder also holds a folder of this name and a key.
CHECKPOINT_PREFIX = "checkpoint-"
# The fields of a window that the encoder takes.
INPUTS = ("tokens", "slots", "features", "summary")


class Measured(Settings):
    """Scores of the exported model on one labelled set. Intervals are 95%, by interview."""

    # The set and who labelled it, in words that a report can quote.
    data: str
    items: int
    clarity_f1: float
    clarity_interval: tuple[float, float] | None = None
    clarity_accuracy: float
    evasion_f1: float | None = None
    evasion_interval: tuple[float, float] | None = None
    calibration_error: float
    # The share of verdicts not marked unsure, and how many of those have the right clarity label.
    sure_share: float
    sure_accuracy: float | None = None
    # How often the quote overlaps the recorded sentence, among items that have one.
    evidence_found: float | None = None


class Manifest(Settings):
    name: str
    fingerprint: str
    window: int = Field(ge=SMALLEST_WINDOW)
    calibration: Calibration = Calibration()
    # By the set's role: `validation` also fitted the calibration; `test` was only scored.
    scores: dict[str, Measured] = Field(default_factory=dict)
    recipe: dict[str, JsonValue] = Field(default_factory=dict)


def read_manifest(folder: Path) -> Manifest:
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder. Name one that `straightanswer train` wrote.")
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise InputError(
            f"{folder}: this is not a complete model folder: it lacks {', '.join(missing)}. "
            "Name one that `straightanswer train` wrote."
        )
    return Manifest.load(folder / MANIFEST)
