"""Five optional cleaning steps, after the Rasende Rakete pipeline. All are off by default."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from straightanswer.core.errors import InputError, require_extra
from straightanswer.core.exchange import Exchange, Span
from straightanswer.core.settings import suggest
from straightanswer.reading.cleaning import phrases, words
from straightanswer.reading.cleaning.edits import Edit, Rewrite

_STEPS: dict[str, Callable[[str, Exchange], Iterable[Edit]]] = {
    "spelling": lambda text, _: words.spelling(text),
    "spacing": lambda text, _: words.spacing(text),
    "names": lambda text, exchange: phrases.names(text, exchange.respondent),
    "fillers": lambda text, _: phrases.fillers(text),
    "punctuation": lambda text, _: phrases.punctuation(text),
}
STEPS = tuple(_STEPS)


@dataclass(frozen=True, slots=True)
class Cleaned:
    """An exchange with its texts cleaned. It keeps its id."""

    exchange: Exchange
    rewrites: tuple[Rewrite, ...]

    def original_span(self, span: Span) -> Span:
        """Return the stretch of the original answer that a span of the cleaned one came from."""
        for rewrite in reversed(self.rewrites):
            span = rewrite.original_span(span)
        return span


def check_steps(steps: Iterable[str]) -> tuple[str, ...]:
    """Return the steps in the order that they run in, or fail before any work is done."""
    chosen = set(steps)
    for step in sorted(chosen - set(STEPS)):
        raise InputError(f"There is no cleaning step '{step}'. {suggest(step, STEPS)}")
    if chosen & {"spelling", "spacing"}:
        require_extra("clean", "wordfreq", "rapidfuzz", "wordninja")
    return tuple(step for step in STEPS if step in chosen)


def clean(exchange: Exchange, steps: Iterable[str]) -> Cleaned:
    """Clean the question, sub-question and answer."""
    steps = check_steps(steps)
    answer, rewrites = _cleaned(exchange.answer, exchange, steps)
    cleaned = replace(
        exchange,
        question=_cleaned(exchange.question, exchange, steps)[0],
        sub_question=_cleaned(exchange.sub_question, exchange, steps)[0],
        answer=answer,
        # Passages are positions in the original, which is where evidence is mapped back to.
        passages=() if rewrites else exchange.passages,
    )
    return Cleaned(cleaned, rewrites)


def _cleaned(
    text: str, exchange: Exchange, steps: Iterable[str]
) -> tuple[str, tuple[Rewrite, ...]]:
    rewrites = []
    for step in steps:
        rewrite = Rewrite(text, _STEPS[step](text, exchange))
        # A reply of nothing but "Right." is still the reply.
        if rewrite.text != text and any(map(str.isalnum, rewrite.text)):
            rewrites.append(rewrite)
            text = rewrite.text
    return text, tuple(rewrites)
