"""How inputs are read."""

from straightanswer.core.settings import Settings


class ReadOptions(Settings):
    # In transcripts: who answers and who asks, in place of the roles that are found.
    respondents: tuple[str, ...] = ()
    askers: tuple[str, ...] = ()
    # Read a parliament's debates as well as its question sessions.
    debates: bool = False
    # In tables: the names of columns that are not called what is usual.
    question_column: str | None = None
    answer_column: str | None = None
    sub_question_column: str | None = None
    respondent_column: str | None = None
    interview_column: str | None = None
    speaker_column: str | None = None
    text_column: str | None = None
    # Split a table row that has no sub-question into the things that its question asks.
    split: bool = False
