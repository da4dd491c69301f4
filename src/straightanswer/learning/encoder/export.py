"""Writing a model folder's files."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import yaml
from pydantic import BaseModel

from straightanswer.core.taxonomy import Taxonomy
from straightanswer.learning.encoder.example import Example
from straightanswer.learning.encoder.graph import to_onnx
from straightanswer.learning.encoder.network import Network
from straightanswer.local import layout
from straightanswer.local.window import Reader

TYPICAL_WINDOWS = 128


def write_model(
    folder: Path,
    name: str,
    network: Network,
    reader: Reader,
    taxonomy: Taxonomy,
    training: Sequence[Example],
) -> layout.Manifest:
    """Write a folder that loads, with neither calibration nor scores yet."""
    spread = training[:: max(1, len(training) // TYPICAL_WINDOWS)]
    typical = [reader.read(each.sub_question, each.question, each.answer) for each in spread]
    (folder / layout.ENCODER).write_bytes(to_onnx(network, typical).SerializeToString())
    reader.split.tokenizer.save(str(folder / layout.TOKENIZER), pretty=False)
    reader.ranker.save(folder / layout.RANKER)
    write_yaml(folder / layout.TAXONOMY, taxonomy)
    digest = hashlib.sha256(str(reader.size).encode())
    for part in (layout.ENCODER, layout.TOKENIZER, layout.RANKER):
        digest.update((folder / part).read_bytes())
    manifest = layout.Manifest(name=name, fingerprint=digest.hexdigest()[:16], window=reader.size)
    write_yaml(folder / layout.MANIFEST, manifest)
    return manifest


def write_yaml(path: Path, settings: BaseModel) -> None:
    values = settings.model_dump(mode="json", by_alias=True, exclude_none=True)
    path.write_text(yaml.safe_dump(values, sort_keys=False, allow_unicode=True), "utf-8")
