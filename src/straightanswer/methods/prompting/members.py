"""The parts of a composed method: each is a model, asked as `single` asks it, or any method."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny, TypeAdapter, ValidationInfo

from straightanswer.core.method import Method
from straightanswer.core.verdict import Step, Verdict
from straightanswer.llm.chat import CallFailed, CallPending
from straightanswer.methods.base import Context, MethodSettings
from straightanswer.methods.prompting.classifier import Classifier
from straightanswer.methods.prompting.settings import PromptedModel
from straightanswer.methods.registry import AnyMethod
from straightanswer.methods.single import SingleSettings


def _model_or_method(given: Any, info: ValidationInfo) -> Any:
    if isinstance(given, MethodSettings | PromptedModel):
        return given
    if isinstance(given, Mapping) and "type" in given:
        return TypeAdapter(AnyMethod).validate_python(given, context=info.context)
    return PromptedModel.model_validate(given, context=info.context)


Member = Annotated[
    SerializeAsAny[PromptedModel | MethodSettings], BeforeValidator(_model_or_method)
]


def build_member(member: Member, context: Context, sample: int = 0) -> Method:
    settings = SingleSettings(model=member) if isinstance(member, PromptedModel) else member
    method = settings.build(context)
    return replace(method, sample=sample) if isinstance(method, Classifier) else method


def titles(*models: str) -> str:
    return " + ".join(dict.fromkeys(models))


def adopt(verdicts: Sequence[Verdict], steps: list[Step]) -> None:
    """Take over the members' steps, and share their fate: a vote is never held without one."""
    steps.extend(step for verdict in verdicts for step in verdict.steps)
    if failed := [verdict for verdict in verdicts if verdict.status == "failed"]:
        raise CallFailed(failed[0].error)
    if any(verdict.status == "pending" for verdict in verdicts):
        raise CallPending
