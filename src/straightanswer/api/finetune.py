"""Fine-tuning a chat model to give a label's digit."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from straightanswer.api.learning_jobs import read_cases
from straightanswer.core.errors import require_extra
from straightanswer.core.settings import kebab, parse_settings
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.learning.cases import Case, Note, examples_of, sample, split
from straightanswer.learning.chat.lessons import Lesson
from straightanswer.learning.chat.recipe import ChatRecipe
from straightanswer.learning.encoder.dataset import check_labels
from straightanswer.local.causal import ChatManifest
from straightanswer.reading.sources import ignore

OnStep = Callable[[int, int, float], None]


def finetune(
    data: Any,
    out: str | Path,
    *,
    validation: str | Path | None = None,
    taxonomy: str | Path | Taxonomy | None = None,
    recipe: str | Path | None = None,
    on_note: Note = ignore,
    on_step: OnStep = lambda step, steps, loss: None,
    **settings: Any,
) -> ChatManifest:
    """Train a LoRA adapter on labelled exchanges, and write a folder for `label --model`.

    `validation` fits the calibration; without it, some interviews are held out of `data`.
    `settings` are keys of the recipe, such as `epochs=1`, and win over the `recipe` file.
    The same call resumes a run that was stopped.
    """
    require_training()
    labels, chosen = Taxonomy.named(taxonomy), chosen_recipe(recipe, settings)
    training, held = checked_sets(data, validation, labels, chosen, on_note)

    from straightanswer.learning.chat.student import Student

    student = Student(Path(out).expanduser(), chosen, labels, reasons=False)
    lessons = [Lesson(case.exchange, case.label) for case in training]
    return student.learn(lessons, held, on_note, on_step)


def require_training() -> None:
    require_extra("finetune", "torch", "transformers", "peft", "accelerate")


def chosen_recipe(path: str | Path | None, settings: Mapping[str, Any]) -> ChatRecipe:
    keys = ChatRecipe.load(Path(path)).model_dump(by_alias=True) if path else {}
    keys |= {kebab(key): value for key, value in settings.items() if value is not None}
    return parse_settings(ChatRecipe, keys, "settings")


def checked_sets(
    data: Any, validation: str | Path | None, taxonomy: Taxonomy, recipe: ChatRecipe, note: Note
) -> tuple[list[Case], list[Case]]:
    named = read_cases(validation, taxonomy, note) if validation else None
    cases = read_cases(data, taxonomy, note)
    training, held = split(cases, named, recipe.validation_size, recipe.seed)
    if recipe.limit:
        training = sample(training, recipe.limit, recipe.seed)
    check_labels(examples_of(training), taxonomy, (), note)
    return training, held
