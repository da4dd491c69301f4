"""Teaching a chat model to label: LoRA fine-tuning and distillation."""
