"""What training starts from: a model that `train` made, or a pretrained encoder."""

from dataclasses import dataclass
from pathlib import Path

import torch
from tokenizers import Tokenizer

from straightanswer.core.errors import InputError
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.learning.encoder.graph import from_onnx
from straightanswer.learning.encoder.network import HEAD_SIZE, Network
from straightanswer.learning.encoder.pretrained import load_pretrained
from straightanswer.learning.encoder.recipe import BUNDLED_BASE, Recipe
from straightanswer.local import layout
from straightanswer.local.model import LocalModel
from straightanswer.local.ranker import Ranker
from straightanswer.local.text import Splitter


@dataclass(frozen=True, slots=True)
class Base:
    network: Network
    split: Splitter
    ranker: Ranker | None


def _trained_folder(recipe: Recipe) -> Path | None:
    """Return the folder of the base, if it is one that `train` wrote."""
    folder = layout.BUNDLED if recipe.base == BUNDLED_BASE else Path(recipe.base).expanduser()
    return folder if folder == layout.BUNDLED or (folder / layout.MANIFEST).is_file() else None


def known_labels(recipe: Recipe) -> tuple[str, ...]:
    """Return the labels that the base has learned already."""
    folder = _trained_folder(recipe)
    return LocalModel.load(folder).taxonomy.labels if folder else ()


def load_base(recipe: Recipe, taxonomy: Taxonomy) -> Base:
    torch.manual_seed(recipe.seed)
    folder = _trained_folder(recipe)
    base = _trained(folder, taxonomy) if folder else _pretrained(recipe.base, taxonomy)
    if recipe.window > (longest := base.network.encoder.shape.longest):
        raise InputError(f"{recipe.base} reads {longest} tokens at most. Set a smaller window.")
    return base


def _trained(folder: Path, taxonomy: Taxonomy) -> Base:
    known = LocalModel.load(folder).taxonomy.labels
    try:
        network = from_onnx(folder / layout.ENCODER)
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{folder}: this model can label, but its graph is not one that training can start "
            "from. Leave out --base to start from the bundled model."
        ) from error
    old, network.output = network.output, torch.nn.Linear(HEAD_SIZE, len(taxonomy.labels))
    for row, label in enumerate(taxonomy.labels):
        if label in known:
            network.output.weight.data[row] = old.weight.data[known.index(label)]
            network.output.bias.data[row] = old.bias.data[known.index(label)]
    split = Splitter(Tokenizer.from_file(str(folder / layout.TOKENIZER)))
    return Base(network, split, Ranker.load(folder / layout.RANKER))


def _pretrained(name: str, taxonomy: Taxonomy) -> Base:
    encoder, tokenizer = load_pretrained(name)
    return Base(Network(encoder, len(taxonomy.labels)), Splitter(tokenizer), None)
