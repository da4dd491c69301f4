"""Reading a published BERT or DeBERTa-v3 encoder into our transformer."""

from typing import Any

import torch
import transformers
from tokenizers import Tokenizer

from straightanswer.core.errors import InputError
from straightanswer.learning.encoder.transformer import (
    BUCKETS,
    Layer,
    Shape,
    Transformer,
    distance_buckets,
)
from straightanswer.learning.encoder.vocabulary import uncased


def load_pretrained(name: str) -> tuple[Transformer, Tokenizer]:
    # Its report that the pretrained head goes unused would read as a fault.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        config = transformers.AutoConfig.from_pretrained(name)
        if not (_is_bert(config) or _is_deberta_v3(config)):
            raise InputError(
                f"{name} is a {config.model_type} model. The base must be of the BERT or "
                "DeBERTa-v3 type, such as cross-encoder/nli-deberta-v3-base."
            )
        model = transformers.AutoModel.from_pretrained(name, dtype=torch.float32)
        tokenizer = transformers.AutoTokenizer.from_pretrained(name).backend_tokenizer
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"The base model {name} could not be loaded: {cause}") from error
    if _is_bert(config):
        return _from_bert(model), tokenizer
    tokenizer, rows = uncased(tokenizer)
    return _from_deberta(model, rows), tokenizer


def _is_bert(config: Any) -> bool:
    return bool(config.model_type == "bert" and config.hidden_act == "gelu")


def _is_deberta_v3(config: Any) -> bool:
    """The second version has the same type, and a convolution that we do not."""
    return bool(
        config.model_type == "deberta-v2"
        and getattr(config, "share_att_key", False)
        and not getattr(config, "conv_kernel_size", 0)
        and not config.position_biased_input
    )


@torch.no_grad()
def _from_bert(model: Any) -> Transformer:
    embeddings = model.embeddings
    ours = _shared_parts(model, embeddings.word_embeddings.weight, relative=False)
    ours.places.copy_(embeddings.position_embeddings.weight)
    ours.segments.copy_(embeddings.token_type_embeddings.weight[:2])
    return ours


@torch.no_grad()
def _from_deberta(model: Any, rows: list[int]) -> Transformer:
    """Average the distance vectors in each of our buckets, and project them once for all."""
    ours = _shared_parts(model, model.embeddings.word_embeddings.weight[rows], relative=True)
    shape, vectors = ours.shape, model.encoder.get_rel_embedding()
    theirs = model.encoder.get_rel_pos(torch.empty(1, shape.longest + 1, 1))[0]
    by_distance = torch.cat([theirs[0, 1:].flip(0), theirs[:, 0]]) + len(vectors) // 2
    vectors = vectors[by_distance.clamp(0, len(vectors) - 1)]
    buckets = torch.from_numpy(distance_buckets(shape.longest))
    means = torch.stack([vectors[buckets == bucket].mean(dim=0) for bucket in range(BUCKETS)])
    for layer in ours.layers:
        assert isinstance(layer, Layer)
        for table, project in (
            (layer.distance_keys, layer.key),
            (layer.distance_queries, layer.query),
        ):
            table.copy_(project(means).T.reshape(table.shape) * shape.attention_scale)
    return ours


def _shared_parts(model: Any, words: torch.Tensor, relative: bool) -> Transformer:
    config = model.config
    shape = Shape(
        vocabulary=len(words),
        size=config.hidden_size,
        inner_size=config.intermediate_size,
        layers=config.num_hidden_layers,
        heads=config.num_attention_heads,
        longest=config.max_position_embeddings,
        epsilon=config.layer_norm_eps,
        relative=relative,
    )
    ours = Transformer(shape)
    ours.words.copy_(words)
    ours.norm.load_state_dict(model.embeddings.LayerNorm.state_dict())
    suffix = "_proj" if relative else ""
    names = {name: f"attention.self.{name}{suffix}" for name in ("query", "key", "value")} | {
        "attended": "attention.output.dense",
        "attended_norm": "attention.output.LayerNorm",
        "widen": "intermediate.dense",
        "narrow": "output.dense",
        "output_norm": "output.LayerNorm",
    }
    for layer, source in zip(ours.layers, model.encoder.layer, strict=True):
        for name, their_name in names.items():
            layer.get_submodule(name).load_state_dict(source.get_submodule(their_name).state_dict())
    return ours
