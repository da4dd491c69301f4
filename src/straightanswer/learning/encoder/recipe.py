"""The settings of a training run."""

from pydantic import Field

from straightanswer.core.settings import Settings
from straightanswer.local.window import SMALLEST_WINDOW
from straightanswer.scoring.calibration import SureTargets

BUNDLED_BASE = "bundled"


class Recipe(Settings):
    # `bundled`, a folder that `train` wrote, or a BERT or DeBERTa-v3 model by hub name or folder.
    base: str = BUNDLED_BASE
    # What result rows call the model. The folder's name when absent.
    name: str | None = None
    # The kind of text in `validation` and `test`, for reports. The file's name when absent.
    about: dict[str, str] = Field(default_factory=dict)
    window: int = Field(224, ge=SMALLEST_WINDOW, le=512)
    epochs: float = Field(2.0, gt=0, le=1000)
    learning_rate: float = Field(8e-5, gt=0, le=0.1)
    evidence_weight: float = Field(0.4, ge=0, le=100)
    # Whether to vary names, punctuation and surroundings, and to add made examples.
    augment: bool = True
    seed: int = 0
    sure: SureTargets = SureTargets()
