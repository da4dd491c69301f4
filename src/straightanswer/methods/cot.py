"""`cot`: one call that reasons before it gives the label."""

from typing import ClassVar

from straightanswer.methods.prompting.classifier import ClassifierSettings
from straightanswer.methods.prompting.settings import Format


class CotSettings(ClassifierSettings):
    type: str = "cot"

    reply_format: ClassVar[Format] = "tags"
    max_tokens: ClassVar[int] = 1800
