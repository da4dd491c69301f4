"""Training a small encoder that labels without a key."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from straightanswer.core.errors import InputError, require_extra
from straightanswer.core.settings import kebab, parse_settings
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.learning.encoder import dataset
from straightanswer.learning.encoder.example import Example
from straightanswer.learning.encoder.recipe import Recipe
from straightanswer.local import layout
from straightanswer.reading.inputs import Inputs, read_items
from straightanswer.reading.options import ReadOptions
from straightanswer.reading.sources import ignore


def train(
    data: Inputs,
    output: str | Path,
    *,
    validation: str | Path | None = None,
    test: str | Path | None = None,
    taxonomy: str | Path | Taxonomy | None = None,
    recipe: str | Path | None = None,
    read: ReadOptions | None = None,
    on_note: Callable[[str], None] = ignore,
    on_step: Callable[[int, int, float], None] = lambda step, steps, loss: None,
    **settings: Any,
) -> layout.Manifest:
    """Train on tables of labelled exchanges, and write a folder for `label --model`.

    `validation` fits the calibration; without it, some interviews are held out of `data`.
    `test` is only scored. `settings` are keys of the recipe, such as `epochs=3`, and win over
    the `recipe` file. The same call resumes a run that was stopped.
    """
    require_extra("train", "torch", "transformers", "onnx", "safetensors")
    folder, labels = Path(output).expanduser(), Taxonomy.named(taxonomy)
    keys = (Recipe.load(Path(recipe)) if recipe else Recipe()).model_dump(by_alias=True)
    keys |= {kebab(key): value for key, value in settings.items() if value is not None}
    chosen = parse_settings(Recipe, keys, "train")
    _check_folder(folder)

    def examples(inputs: Inputs) -> list[Example]:
        return dataset.examples_from(read_items(inputs, read, on_note=on_note), labels, on_note)

    training = examples(data)
    sets = {}
    if validation:
        sets["validation"] = Path(validation).name, examples(validation)
    else:
        training, held = dataset.hold_out(training, chosen.seed)
        sets["validation"] = "interviews held out of the training data", held
    dataset.check_sets(training, sets["validation"][1])
    if test:
        sets["test"] = Path(test).name, examples(test)
        dataset.check_apart(training, sets["test"][1], "test")

    from straightanswer.learning.encoder.base import known_labels
    from straightanswer.learning.encoder.run import LabelledSet, run_training

    dataset.check_labels(training, labels, known_labels(chosen), on_note)
    scored = {
        role: LabelledSet(chosen.about.get(role, name), labelled)
        for role, (name, labelled) in sets.items()
    }
    return run_training(training, scored, folder, labels, chosen, on_note, on_step)


def _check_folder(folder: Path) -> None:
    """Refuse to write over files that are not an earlier model's."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: this is a file. Name a folder for the model.")
    is_ours = (folder / layout.ENCODER).exists() and (folder / layout.RANKER).exists()
    taken = [name for name in layout.FILES if (folder / name).exists()]
    if taken and not is_ours:
        raise InputError(f"{folder}: {taken[0]} would be overwritten. Name another folder.")
