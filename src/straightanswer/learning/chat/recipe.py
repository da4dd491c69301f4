"""How a chat model is trained. The defaults are those of Shi et al. (2026), Table 12."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from straightanswer.core.settings import Settings, resolve_path
from straightanswer.scoring.calibration import FEWEST_ITEMS


class ChatRecipe(Settings):
    # A name on the Hugging Face hub, or a folder.
    base: str = "Qwen/Qwen2.5-7B-Instruct"
    rank: int = Field(8, gt=0)
    alpha: int = Field(16, gt=0)
    dropout: float = Field(0.05, ge=0, lt=1)
    learning_rate: float = Field(1e-4, gt=0)
    warmup: float = Field(0.1, ge=0, lt=1)
    # 0 leaves the base as it is, to compare with.
    epochs: float = Field(3, ge=0)
    batch_size: int = Field(32, gt=0)
    # How many of a batch's items are in memory at once.
    micro_batch: int = Field(1, gt=0)
    max_length: int = Field(3072, gt=0)
    # `auto` is fp16 on a GPU, bf16 on a CPU that has it, and fp32 on any other.
    precision: Literal["auto", "fp16", "bf16", "fp32"] = "auto"
    # Trains on a sample of this many items.
    limit: int | None = Field(None, gt=0)
    validation_size: int = Field(500, ge=FEWEST_ITEMS)
    checkpoint_steps: int = Field(20, gt=0)
    seed: int = 0

    @field_validator("base", mode="before")
    @classmethod
    def _folder_or_name(cls, given: Any, info: ValidationInfo) -> Any:
        if isinstance(given, str | Path) and (folder := resolve_path(Path(given), info)).is_dir():
            return str(folder)
        return given

    @model_validator(mode="after")
    def _whole_micro_batches(self) -> Self:
        if self.batch_size % self.micro_batch:
            raise ValueError("batch-size must be a multiple of micro-batch")
        return self
