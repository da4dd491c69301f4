"""Repair configs: a method, its training items, and how the loop runs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from straightanswer.core.errors import InputError
from straightanswer.core.settings import ConfigPath, parse_settings, read_yaml
from straightanswer.llm.settings import ModelSettings
from straightanswer.methods.prompting.settings import PromptedSettings
from straightanswer.methods.prompting.template import PromptText
from straightanswer.runs.config import Overrides, RunConfig, blaming
from straightanswer.runs.keys import gather_strategy, spelled_out
from straightanswer.runs.selection import resolve_input
from straightanswer.scoring.calibration import FEWEST_ITEMS
from straightanswer.scoring.scores import Level

REPAIRABLE = ("single", "cot", "packed", "staged")


class RepairConfig(RunConfig):
    # Which prompt of `staged` to repair.
    stage: str | None = None
    iterations: int = Field(12, gt=0)
    n: int = Field(20, gt=0)
    seed: int = 0
    # `always` adopts every patch that is sound, whatever it scores, and runs every round.
    accept: Literal["better", "always"] = "better"
    # Without it, some interviews are held out of the data.
    validation: str | None = None
    validation_size: int = Field(150, ge=FEWEST_ITEMS)
    # Whose macro-F1 decides. Left out, the finest level of the taxonomy.
    level: Level | None = None
    min_gain: float = Field(0.0, ge=0)
    # The loop ends once this many patches in a row were not kept.
    patience: int = Field(3, gt=0)
    # A candidate may be dropped after this many items, and again each time they double. 0: never.
    drop_after: int = Field(20, ge=0)
    # Diagnoses and patches. Left out, the model that classifies.
    repair_model: ModelSettings | None = None
    classification_prompt: PromptText | None = None
    enhancement_prompt_diagnose: PromptText | None = None
    enhancement_prompt_patch: PromptText | None = None
    output: ConfigPath | None = None
    output_prompt: ConfigPath | None = None
    output_taxonomy: ConfigPath | None = None
    save_temporary_results: bool = False

    @field_validator("validation", mode="before")
    @classmethod
    def _resolve_file(cls, given: Any, info: ValidationInfo) -> Any:
        return resolve_input(given, info)

    @model_validator(mode="after")
    def _has_a_prompt(self) -> Self:
        if self.strategy.type not in REPAIRABLE:
            raise ValueError(f"strategy: repair takes one of {', '.join(REPAIRABLE)}")
        if self.split_with:
            raise ValueError("split-with: gold labels belong to whole rows, so none is split")
        if self.level == "evasion" and self.labels.clarity_only:
            raise ValueError("level: this taxonomy has clarity labels only")
        try:
            self.method.prompt_text(self.stage)
        except InputError as error:
            raise ValueError(f"stage: {error}") from None
        return self

    @property
    def method(self) -> PromptedSettings:
        assert isinstance(self.strategy, PromptedSettings)
        return self.strategy

    @property
    def first_prompt(self) -> str:
        return self.classification_prompt or self.method.prompt_text(self.stage)

    @property
    def deciding_level(self) -> Level:
        return self.level or ("clarity" if self.labels.clarity_only else "evasion")

    @property
    def recorded(self) -> dict[str, Any]:
        """The settings that decide the outcome, as the run stores them."""
        own = RepairConfig.model_fields.keys() - RunConfig.model_fields.keys()
        deciding = {name for name in own if not name.startswith(("output", "save"))}
        keys = self.model_dump(
            mode="json", by_alias=True, include={*deciding, "strategy", "clean"}, exclude_none=True
        )
        return keys | {"model": keys["strategy"]["model"]}


def load_repair_config(path: Path, overrides: Overrides | None = None) -> RepairConfig:
    given = read_yaml(path)
    with blaming(str(path)):
        if not isinstance(given, Mapping):
            raise InputError("expected keys and values, such as 'data:' and 'model:'.")
        keys = {"strategy": {"type": "single"}} | spelled_out(given)
        (overrides or Overrides()).apply(keys)
        gather_strategy(keys)
    return parse_settings(RepairConfig, keys, str(path), path.parent)
