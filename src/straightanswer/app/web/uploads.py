"""A transcript as a request brings it, and what reading it finds."""

from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Self

from pydantic import Base64Bytes, BaseModel, ConfigDict, Field, model_validator

from straightanswer.app.web.guards import MOST_UPLOAD_BYTES
from straightanswer.app.web.workspace import LOCAL
from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Item
from straightanswer.reading.inputs import ReadOptions, Source, read_parts
from straightanswer.reading.transcript import NoQuestions, Speaker
from straightanswer.report.text import one_line

FIRST_QUESTIONS = 5
MOST_NOTES = 20
CHECK_ROLES = "No question with an answer was found. If one speaker is questioned, set the roles."


class Upload(BaseModel):
    """A transcript or table: give either `text` or `content`."""

    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={"examples": [{"text": "Q: Will fares rise?\nA: Yes, in April."}]},
    )

    name: str = Field("pasted text", description="Its suffix gives the format. It is never opened.")
    text: str | None = None
    content: Base64Bytes | None = Field(None, description="A file's bytes, in base64.")
    respondents: list[str] = Field([], description="Who answers, in place of the roles found.")
    askers: list[str] = Field([], description="Who asks, in place of the roles found.")
    method: str = Field(LOCAL, description="`local`, or the method that `serve` was started with.")

    @model_validator(mode="after")
    def _has_one_body(self) -> Self:
        if (self.text is None) == (self.content is None):
            raise ValueError("give either text or content")
        return self

    def source(self) -> Source:
        name = one_line(PureWindowsPath(self.name).name)[-200:] or "upload"
        data = self.content or (self.text or "").encode(errors="replace")
        if len(data) > MOST_UPLOAD_BYTES:
            raise InputError(
                f"{name}: larger than the app's limit of {MOST_UPLOAD_BYTES // 1_000_000} MB. "
                "Label it with `straightanswer label`, and it will be listed here."
            )
        return Source(name, data=data)


@dataclass(frozen=True)
class Asked:
    asker: str | None
    respondent: str | None
    sub_question: str


class Preview(BaseModel):
    questions: int = 0
    speakers: list[Speaker] = []
    first_questions: list[Asked] = []
    notes: list[str] = []


def preview(upload: Upload) -> Preview:
    """Speakers without questions are no error here: changing their roles may be the cure."""
    options = ReadOptions(respondents=tuple(upload.respondents), askers=tuple(upload.askers))
    found = Preview()
    problems: list[InputError] = []
    speakers: dict[str, Speaker] = {}
    for part in read_parts(upload.source(), options, problems.append, found.notes.append):
        exchanges = [part.exchange] if isinstance(part, Item) else part.exchanges
        if not isinstance(part, Item):
            found.notes += part.notes
            for speaker in part.speakers:
                seen = speakers.get(speaker.name) or Speaker(speaker.name, speaker.role, 0)
                speakers[speaker.name] = Speaker(seen.name, seen.role, seen.turns + speaker.turns)
        found.questions += len(exchanges)
        for one in exchanges[: FIRST_QUESTIONS - len(found.first_questions)]:
            asked = Asked(one.asker, one.respondent, one_line(one.sub_question, 200))
            found.first_questions.append(asked)
    if not found.questions:
        if problems and isinstance(problems[0], NoQuestions):
            return Preview(speakers=list(problems[0].speakers), notes=[CHECK_ROLES])
        raise problems[0] if problems else InputError(f"{upload.name}: no questions were found.")
    found.speakers = sorted(speakers.values(), key=lambda speaker: -speaker.turns)
    found.notes = [*(f"Not read: {problem}" for problem in problems), *found.notes][:MOST_NOTES]
    return found
