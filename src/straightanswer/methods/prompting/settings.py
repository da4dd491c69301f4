"""A model together with how it is prompted."""

import re
from collections.abc import Mapping
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from straightanswer.core.errors import InputError
from straightanswer.core.settings import ConfigPath, Settings, resolve_path, suggest
from straightanswer.llm.settings import ModelSettings
from straightanswer.methods.base import MethodSettings
from straightanswer.methods.prompting.template import PromptText, bundled_prompt
from straightanswer.reading import hub

Format = Literal["json_object", "tags", "text"]

# Configs written for the Java pipeline use Java's names.
_FLAGS = {
    "CASE_INSENSITIVE": re.IGNORECASE,
    "IGNORECASE": re.IGNORECASE,
    "MULTILINE": re.MULTILINE,
    "DOTALL": re.DOTALL,
    "COMMENTS": re.VERBOSE,
    "VERBOSE": re.VERBOSE,
    "UNICODE_CASE": re.UNICODE,
}


class PatternSettings(Settings):
    """Finds the label in a plain-text reply: the group `name`, else group 1, else the match."""

    regex: str
    flags: str = ""

    @model_validator(mode="after")
    def _compiles(self) -> Self:
        try:
            self.compiled()
        except re.error as error:
            raise ValueError(f"not a valid regular expression: {error}") from error
        return self

    def compiled(self) -> re.Pattern[str]:
        names = re.findall(r"\w+", self.flags.upper().replace("-", "_"))
        for name in names:
            if name not in _FLAGS:
                raise ValueError(f"unknown flag '{name}'. {suggest(name, _FLAGS)}")
        python_groups = re.sub(r"(?<!\\)\(\?<(?=[A-Za-z])", "(?P<", self.regex)
        return re.compile(python_groups, reduce(or_, map(_FLAGS.__getitem__, names), re.NOFLAG))


class RagSettings(Settings):
    """Show each item the `k` most similar labelled examples of every label."""

    # Left out, retrieval is on exactly when `examples` is given.
    enabled: bool | None = None
    k: int = Field(1, gt=0)
    embedding_index: Literal["qa_question", "qa_answer", "qa_question_and_answer"] = (
        "qa_question_and_answer"
    )
    # Any labelled input that `label` takes.
    examples: str | None = None
    # A provider's model, or the hub name or folder of an ONNX model to run on this machine.
    embedding_model: ModelSettings | str | None = None

    @field_validator("examples", mode="before")
    @classmethod
    def _file_or_benchmark(cls, given: Any, info: ValidationInfo) -> Any:
        if not isinstance(given, str | Path) or str(given).startswith(hub.PREFIX):
            return given
        return str(resolve_path(Path(given), info))

    @field_validator("embedding_model", mode="before")
    @classmethod
    def _remote_or_local(cls, given: Any, info: ValidationInfo) -> Any:
        if isinstance(given, str | Path) and (folder := resolve_path(Path(given), info)).is_dir():
            return str(folder)
        remote = isinstance(given, Mapping) or (isinstance(given, str) and ":" in given)
        return ModelSettings.model_validate(given) if remote else given


class PromptedModel(ModelSettings):
    """A model with its prompt and reply format. What is left out is the method's own."""

    prompt: PromptText | None = None
    response_format: Format | None = None
    pattern: PatternSettings | None = None
    rag: RagSettings | None = None

    @model_validator(mode="after")
    def _text_needs_pattern(self) -> Self:
        if self.response_format == "text" and not self.pattern:
            raise ValueError("response-format 'text' needs a 'pattern' that finds the label")
        return self

    @property
    def plain(self) -> ModelSettings:
        """The settings that reach the provider."""
        return ModelSettings(**{name: getattr(self, name) for name in ModelSettings.model_fields})

    @property
    def retrieval(self) -> RagSettings | None:
        """The `rag` settings, if they are switched on."""
        rag = self.rag
        return rag if rag and (rag.examples if rag.enabled is None else rag.enabled) else None

    def format_or(self, default: Format) -> Format:
        return self.response_format or ("text" if self.pattern else default)


class PromptedSettings(MethodSettings):
    """A method of one model, whose prompts can be read and replaced."""

    model: PromptedModel
    # A JSONL file of examples, in place of the method's own.
    library: ConfigPath | None = None
    # Named only by a method with more than one prompt.
    stages: ClassVar[tuple[str, ...]] = ()

    def prompt_text(self, stage: str | None = None) -> str:
        """Return the template that is in force."""
        self._check_stage(stage)
        return self.model.prompt or self.own_prompt()

    def with_prompt(self, text: str, stage: str | None = None) -> Self:
        self._check_stage(stage)
        return self.model_copy(update={"model": self.model.model_copy(update={"prompt": text})})

    def own_prompt(self) -> str:
        return bundled_prompt(self.type)

    def _check_stage(self, stage: str | None) -> None:
        if self.stages and stage not in self.stages:
            raise InputError(f"{self.type}: name a stage. {suggest(stage or '', self.stages)}")
        if not self.stages and stage not in (None, self.type):
            raise InputError(f"{self.type} has one prompt, so it takes no stage.")
