"""What is known of a method's accuracy, in a sentence for a report's reader."""

from pathlib import Path

from straightanswer.core.settings import read_yaml
from straightanswer.local import layout
from straightanswer.local.folders import model_title

MEASURED = Path(__file__).with_name("fitted") / "measured.yaml"
CHECK = "Check a label before citing it."


def measured_accuracy(method: str, model: str | None) -> str:
    if method == "local":
        return _of_local_model(model)
    if (scores := read_yaml(MEASURED).get(method)) is None:
        return f"This method's accuracy has not been measured. {CHECK}"
    return (
        f"With a frontier model, this method had the right clarity label for {scores['right']:.0%} "
        f"of 308 questions from US presidential interviews (macro-F1 {scores['clarity']:.2f} on "
        f"clarity, {scores['evasion']:.2f} on evasion). Other models, settings and kinds of text "
        f"may do worse. {CHECK}"
    )


def _of_local_model(model: str | None) -> str:
    bundled = layout.read_manifest(layout.BUNDLED)
    scores = bundled.scores.get("test") or bundled.scores.get("validation")
    if model != model_title(bundled) or scores is None:
        return f"This is not today's bundled model; its own scores are in its folder. {CHECK}"
    return (
        f"This model had the right clarity label for {scores.clarity_accuracy:.0%} of "
        f"{scores.items:,} test questions (macro-F1 {scores.clarity_f1:.2f} on clarity, "
        f"{scores.evasion_f1:.2f} on evasion). They come from {scores.data}. "
        f"Other kinds of text may do worse. {CHECK}"
    )
