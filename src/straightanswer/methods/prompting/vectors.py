"""Embeddings from a provider or from an ONNX model on this machine, each computed once."""

import asyncio
import base64
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import text_hash
from straightanswer.llm.chat import CallPending, Embedder
from straightanswer.store.entries import Entries

Vectors = NDArray[np.float32]

# Texts are embedded and saved in groups, so that a stopped run loses little.
GROUP = 256
LOCAL_TOKENS = 256


class CachedVectors:
    """Unit vectors for texts, kept in the store under the name of the model that made them."""

    def __init__(self, embedder: Embedder, name: str, entries: Entries) -> None:
        self._embedder, self._name, self._entries = embedder, name, entries
        self._gathering: tuple[list[str], asyncio.Future[Vectors]] | None = None

    async def of(self, texts: Sequence[str]) -> Vectors:
        """Return a row for each text. In a dry run, which buys no vectors, rows may be empty."""
        distinct = list(dict.fromkeys(texts))
        found: dict[str, Vectors] = {}
        for start in range(0, len(distinct), GROUP):
            with suppress(CallPending):
                found |= await self._group(distinct[start : start + GROUP])
        if len(found) < len(distinct):
            return np.zeros((len(texts), 0), np.float32)
        return np.stack([found[text] for text in texts])

    async def of_one(self, text: str) -> Vectors:
        """Embed a text together with the others that are asked for at the same moment."""
        if self._gathering is None:
            texts: list[str] = []
            self._gathering = texts, asyncio.ensure_future(self._gathered(texts))
        texts, vectors = self._gathering
        position = len(texts)
        texts.append(text)
        return np.asarray((await vectors)[position])

    async def _gathered(self, texts: list[str]) -> Vectors:
        await asyncio.sleep(0)
        self._gathering = None
        return await self.of(texts)

    async def _group(self, texts: Sequence[str]) -> dict[str, Vectors]:
        keys = {text: f"embedding:{text_hash(self._name, text)}" for text in texts}
        stored = self._entries.get(list(keys.values()))
        if missing := [text for text in texts if keys[text] not in stored]:
            rows = np.asarray(await self._embedder.embed(missing), dtype="<f4")
            rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9)
            fresh = {
                keys[text]: base64.b64encode(row.tobytes()).decode()
                for text, row in zip(missing, rows, strict=True)
            }
            self._entries.put(fresh)
            stored |= fresh
        return {
            text: np.frombuffer(base64.b64decode(stored[key]), "<f4") for text, key in keys.items()
        }


class LocalEmbedder:
    """A sentence encoder in the hub's ONNX layout, with its token states averaged."""

    def __init__(self, name_or_folder: str) -> None:
        self._source = name_or_folder

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        loaded = self._loaded
        return await asyncio.to_thread(lambda: [_encode(text, *loaded) for text in texts])

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        # Read when the library is first imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        from onnxruntime import InferenceSession
        from tokenizers import Tokenizer

        graph = self._file("onnx/model_quantized.onnx", "onnx/model.onnx")
        tokenizer = Tokenizer.from_file(self._file("tokenizer.json"))
        tokenizer.no_padding()
        tokenizer.enable_truncation(LOCAL_TOKENS)
        return tokenizer, InferenceSession(graph, providers=["CPUExecutionProvider"])

    def _file(self, *names: str) -> str:
        """Return the first of these files that the model has."""
        from huggingface_hub import hf_hub_download

        folder, cause = Path(self._source), ""
        for name in names:
            if (folder / name).is_file():
                return str(folder / name)
            if not folder.is_dir():
                try:
                    return str(hf_hub_download(self._source, name))
                except Exception as error:
                    cause = f" ({type(error).__name__} from the hub)"
        raise InputError(
            f"rag.embedding-model: cannot get {names[-1]} of '{self._source}'{cause}. "
            "Name a hub model or a folder that has it, or a provider's embedding model."
        )


def _encode(text: str, tokenizer: Any, session: Any) -> list[float]:
    # One text at a time: in a quantised model, a vector would depend on the rest of its batch.
    encoding = tokenizer.encode(text)
    given = {
        "input_ids": encoding.ids,
        "attention_mask": encoding.attention_mask,
        "token_type_ids": encoding.type_ids,
    }
    feed = {entry.name: np.array([given[entry.name]], np.int64) for entry in session.get_inputs()}
    vector: list[float] = session.run(None, feed)[0][0].mean(axis=0).tolist()
    return vector
