"""The plain words in which summaries count results."""

from straightanswer.core.result import Result
from straightanswer.core.taxonomy import Taxonomy

UNSURE = "unsure"
INTERRUPTED = "interrupted"
FAILED = "failed"
NOT_A_QUESTION = "not a question"


def outcomes(taxonomy: Taxonomy) -> tuple[str, ...]:
    """Return every word that `outcome` can give, in the order of a summary."""
    coarse = tuple(label for label in taxonomy.clarity_labels if label not in taxonomy.labels)
    return (*taxonomy.words, *coarse, UNSURE, INTERRUPTED, FAILED, NOT_A_QUESTION)


def outcome(result: Result, taxonomy: Taxonomy) -> str:
    """Return the one word that a result is counted under.

    Doubt and interruption come before the label, so that neither turns into an accusation.
    """
    if result.status != "ok":
        return FAILED
    if result.label is None:
        return NOT_A_QUESTION
    if result.interrupted and result.labelled_by == "model":
        return INTERRUPTED
    return UNSURE if result.unsure else plain_word(result.label, taxonomy)


def plain_word(label: str, taxonomy: Taxonomy) -> str:
    """Return a label's plain word. A clarity label that spans several words stands for itself."""
    if label in taxonomy.plain:
        return taxonomy.plain[label]
    words = {taxonomy.plain[child] for child, parent in taxonomy.parents.items() if parent == label}
    return words.pop() if len(words) == 1 else label
