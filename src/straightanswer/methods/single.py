"""`single`: one call that gives the label first, in JSON, with an example of each label."""

from typing import ClassVar, Literal

from straightanswer.methods.prompting.classifier import ClassifierSettings
from straightanswer.methods.prompting.settings import Format


class SingleSettings(ClassifierSettings):
    type: str = "single"
    shots: Literal["few", "zero"] = "few"

    reply_format: ClassVar[Format] = "json_object"
    max_tokens: ClassVar[int] = 800
