"""What a chat model is taught, and the same as a plain chat data set."""

from dataclasses import dataclass
from typing import Any

from straightanswer.core.exchange import Exchange
from straightanswer.core.taxonomy import Taxonomy
from straightanswer.local.causal_prompt import reply_text, system_text, user_text


@dataclass(frozen=True, slots=True)
class Lesson:
    exchange: Exchange
    label: str
    reason: str | None = None

    def to_row(self, taxonomy: Taxonomy) -> dict[str, Any]:
        exchange = self.exchange
        said = {
            "system": system_text(taxonomy, reasons=self.reason is not None),
            "user": user_text(exchange.question, exchange.sub_question, exchange.answer),
            "assistant": reply_text(self.label, taxonomy, self.reason),
        }
        return {"messages": [{"role": role, "content": text} for role, text in said.items()]}
