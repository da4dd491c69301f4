"""A run config that asks a served copy of the model in the words that it was trained on."""

import yaml

from straightanswer.core.taxonomy import Taxonomy
from straightanswer.local.causal_prompt import (
    LABEL_LINE,
    REASON_TOKENS,
    codes_of,
    system_text,
    user_text,
)

SERVED = "served.yaml"


def served_config(taxonomy: Taxonomy, reasons: bool) -> str:
    labels = taxonomy.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    for category, code in zip(labels["categories"], codes_of(taxonomy).values(), strict=True):
        category["aliases"] = [*category.get("aliases", ()), code]
    asked = user_text("{interview_question}", "{sub_question}", "{answer}")
    before_code = (
        rf"(?s)\A(?P<explanation>.*?)\s*{LABEL_LINE.lstrip()}"
        if reasons
        else r"\A(?P<explanation>)\s*"
    )
    model = {
        "provider": "local",
        "name": "tuned",
        "base-url": "http://127.0.0.1:8000/v1",
        "max-tokens": REASON_TOKENS + 32 if reasons else 4,
        "prompt": f"{system_text(taxonomy, reasons)}\n\n{asked}",
        "pattern": {"regex": before_code + r"(?P<name>[0-9A-Z])\b"},
    }
    keys = {"strategy": {"type": "single", "shots": "zero", "model": model}, "taxonomy": labels}
    return yaml.safe_dump(keys, allow_unicode=True, sort_keys=False, width=100)
