"""LoRA training with transformers and PEFT, with loss on the reply alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from peft import LoraConfig, get_peft_model
from torch.nn.utils.rnn import pad_sequence

from straightanswer.learning.chat.recipe import ChatRecipe
from straightanswer.local.causal_network import fastest_dtype, open_weights

OnStep = Callable[[int, int, float], None]

IGNORED = -100
_DTYPES = {"fp16": torch.float16, "bf16": torch.bfloat16, "fp32": torch.float32}


@dataclass(frozen=True, slots=True)
class Tokens:
    prompt: list[int]
    reply: list[int]


def tuned(rows: Sequence[Tokens], recipe: ChatRecipe, checkpoints: Path, on_step: OnStep) -> Any:
    """Return the base with the trained adapter merged in, going on from the last checkpoint."""
    dtype = _DTYPES.get(recipe.precision) or fastest_dtype()
    base = open_weights(recipe.base, dtype)
    if not recipe.epochs:
        return base
    transformers.set_seed(recipe.seed)
    adapter = LoraConfig(
        task_type="CAUSAL_LM",
        r=recipe.rank,
        lora_alpha=recipe.alpha,
        lora_dropout=recipe.dropout,
        target_modules="all-linear",
    )
    model = get_peft_model(base, adapter)
    gpus = torch.cuda.device_count()
    arguments = transformers.TrainingArguments(
        output_dir=str(checkpoints),
        num_train_epochs=recipe.epochs,
        per_device_train_batch_size=recipe.micro_batch,
        gradient_accumulation_steps=max(1, recipe.batch_size // recipe.micro_batch // max(1, gpus)),
        learning_rate=recipe.learning_rate,
        lr_scheduler_type="cosine",
        # A number below 1 is a share of the steps.
        warmup_steps=recipe.warmup,
        fp16=dtype == torch.float16,
        bf16=dtype == torch.bfloat16,
        use_cpu=not gpus,
        activation_checkpointing=bool(gpus),
        save_steps=recipe.checkpoint_steps,
        save_total_limit=2,
        logging_steps=1,
        disable_tqdm=True,
        report_to="none",
        remove_unused_columns=False,
        seed=recipe.seed,
    )
    trainer = _ReplyTrainer(model, arguments, collate, list(rows), callbacks=[_Progress(on_step)])
    # The loss is a mean over its micro-batch, which the trainer then has to scale.
    trainer.model_accepts_loss_kwargs = False
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.train(resume_from_checkpoint=_last_whole(checkpoints))
    return trainer.accelerator.unwrap_model(model, keep_fp32_wrapper=False).merge_and_unload()


def collate(rows: Sequence[Tokens]) -> dict[str, torch.Tensor]:
    """Pad on the left, so that every reply is at the end and only those logits are needed."""

    def padded(sequences: Sequence[list[int]], filler: int) -> torch.Tensor:
        tensors = [torch.tensor(sequence) for sequence in sequences]
        return pad_sequence(tensors, batch_first=True, padding_value=filler, padding_side="left")

    inputs = [row.prompt + row.reply[:-1] for row in rows]
    return {
        "input_ids": padded(inputs, 0),
        "attention_mask": padded([[1] * len(tokens) for tokens in inputs], 0),
        "position_ids": padded([list(range(len(tokens))) for tokens in inputs], 0),
        "targets": padded([row.reply for row in rows], IGNORED),
    }


class _ReplyTrainer(transformers.Trainer):
    def compute_loss(self, model: Any, inputs: Any, *_: Any, **__: Any) -> torch.Tensor:
        targets = inputs.pop("targets")
        logits = model(**inputs, logits_to_keep=targets.shape[1], use_cache=False).logits
        return torch.nn.functional.cross_entropy(
            logits.float().flatten(0, 1), targets.flatten(), ignore_index=IGNORED
        )


class _Progress(transformers.TrainerCallback):
    def __init__(self, on_step: OnStep) -> None:
        self._on_step = on_step

    def on_log(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        if "loss" in (logs := given["logs"]):
            self._on_step(state.global_step, state.max_steps, float(logs["loss"]))


def _last_whole(checkpoints: Path) -> str | None:
    """The trainer writes its state last, so a checkpoint without it was cut short."""
    whole = (path.parent for path in checkpoints.glob("checkpoint-*/trainer_state.json"))
    last = max(whole, key=lambda folder: int(folder.name.rpartition("-")[2]), default=None)
    return str(last) if last else None
