"""Where a method's fitted decision rule comes from: a named file, the user's own, or ours."""

from pathlib import Path
from typing import ClassVar, Protocol, runtime_checkable

from pydantic import Field

from straightanswer.core.decision import Calibration
from straightanswer.core.exchange import text_hash
from straightanswer.core.settings import ConfigPath
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.methods.base import Context, MethodSettings
from straightanswer.store.database import home

BUNDLED = Path(__file__).with_name("fitted")


class Fit(Calibration):
    # The local model's weight where its distribution is blended with an LLM's.
    blend: float = Field(0.25, ge=0, le=1)


@runtime_checkable
class Fitted(Protocol):
    """A method that decides from probabilities."""

    @property
    def fit_key(self) -> str:
        """Names the models whose probabilities a fit is for."""


class FittedSettings(MethodSettings):
    """Settings of a method that decides from probabilities, and so can be calibrated."""

    calibration: ConfigPath | None = None
    bundled_fit: ClassVar[str] = "packed"

    def fit(self, context: Context, model: str, default: Calibration | None = None) -> Fit:
        """Return the named fit, else what `calibrate` saved for this model, else the default."""
        if self.calibration:
            return Fit.load(self.calibration)
        saved = saved_fit_path(self.type, model, context.taxonomy)
        if saved.exists():
            context.note(f"Using the calibration saved in {saved}.")
            return Fit.load(saved)
        if default:
            return Fit(**default.model_dump())
        bundled = BUNDLED / f"{self.bundled_fit}.yaml"
        if context.taxonomy.parents == Taxonomy.default().parents and bundled.exists():
            return Fit.load(bundled)
        return Fit()


def saved_fit_path(method: str, model: str, taxonomy: Taxonomy) -> Path:
    return home() / "calibrations" / f"{method}-{text_hash(model, *taxonomy.labels)}.yaml"
