"""A chat model in PyTorch: opening it, and reading label probabilities from its logits."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers

from straightanswer.core.errors import InputError
from straightanswer.core.exchange import Exchange
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.local.causal_prompt import REASON_TOKENS, Prompts


def fastest_dtype() -> torch.dtype:
    if torch.cuda.is_available():
        return torch.float16
    # Without these instructions, a CPU emulates bfloat16 slowly.
    features = torch.cpu.get_capabilities()
    is_native = any(features.get(name) for name in ("avx512_bf16", "amx_bf16"))
    return torch.bfloat16 if is_native else torch.float32


def open_tokenizer(source: str | Path) -> Any:
    with _opening(source):
        return transformers.AutoTokenizer.from_pretrained(source, trust_remote_code=False)


def open_weights(source: str | Path, dtype: torch.dtype) -> Any:
    """Only safetensors are read, so opening a model runs none of its code."""
    with _opening(source):
        return transformers.AutoModelForCausalLM.from_pretrained(
            source, dtype=dtype, use_safetensors=True, trust_remote_code=False
        )


@contextmanager
def _opening(source: str | Path) -> Iterator[None]:
    transformers.logging.disable_progress_bar()
    try:
        yield
    # transformers, tokenizers and safetensors share no narrower class.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{source}: cannot be opened as a chat model: {cause}") from error


class Network:
    def __init__(
        self,
        folder: Path,
        taxonomy: Taxonomy,
        reasons: bool,
        max_length: int,
        threads: int | None = None,
    ) -> None:
        self._tokenizer, self._reasons, self._threads = open_tokenizer(folder), reasons, threads
        self._prompts = Prompts(self._tokenizer, taxonomy, reasons, max_length)
        model = open_weights(folder, fastest_dtype())
        # In half precision, logits move in steps of up to an eighth, and labels would tie.
        head = model.get_output_embeddings()
        head.weight = torch.nn.Parameter(head.weight.float())
        head.float().register_forward_pre_hook(lambda _, inputs: inputs[0].float())
        self._model = model.to("cuda" if torch.cuda.is_available() else "cpu").eval()

    def read(self, exchange: Exchange) -> tuple[list[float], str | None]:
        """Return each label's probability, and the reason if the model gives one.

        Exchanges go in one at a time, since padding in a batch changes the rounding.
        """
        if self._threads:
            torch.set_num_threads(self._threads)
        tokens, reason = self._prompts.prompt(exchange), None
        with torch.inference_mode():
            if self._reasons:
                reason = self._reason(tokens)
                tokens += self._prompts.before_code(reason)
            output = self._model(self._tensor(tokens), logits_to_keep=1, use_cache=False)
        logits = output.logits[0, -1, self._prompts.codes]
        return logits.double().softmax(0).tolist(), reason or None

    def _reason(self, tokens: list[int]) -> str:
        """Write one line greedily, whatever sampling the base model's own settings ask for."""

        def text_of(ids: torch.Tensor) -> str:
            written = self._tokenizer.decode(ids[0, len(tokens) :], skip_special_tokens=True)
            return str(written).lstrip()

        def line_ended(ids: torch.Tensor, *_: Any, **__: Any) -> torch.Tensor:
            return torch.tensor(["\n" in text_of(ids)], device=ids.device)

        prompt = self._tensor(tokens)
        ids = self._model.generate(
            prompt,
            attention_mask=torch.ones_like(prompt),
            max_new_tokens=REASON_TOKENS,
            do_sample=False,
            repetition_penalty=1.0,
            stopping_criteria=[line_ended],
            pad_token_id=self._tokenizer.eos_token_id,
        )
        return text_of(ids).partition("\n")[0].strip()

    def _tensor(self, tokens: list[int]) -> torch.Tensor:
        return torch.tensor([tokens], device=self._model.device)
