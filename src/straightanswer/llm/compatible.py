"""Servers that speak OpenAI's format loosely."""

from typing import Any

from openai import AsyncOpenAI
from openai.types.chat import ChatCompletion
from pydantic_ai.models.openai import LenientChatCompletion, OpenAIChatModel


class OtherServer(AsyncOpenAI):
    """Leaves out the OpenAI account details and headers that the SDK finds in variables."""

    @property
    def default_headers(self) -> dict[str, Any]:
        json = "application/json"
        return {"Accept": json, "Content-Type": json, "User-Agent": self.user_agent}


class ChatModel(OpenAIChatModel):
    """Takes a reply that lacks only bookkeeping: it is paid for, and a retry would lack it too."""

    def validate_completion(self, response: ChatCompletion) -> LenientChatCompletion:
        body = response.model_dump(warnings=False)
        body["id"] = str(body["id"] or "")
        body["object"] = "chat.completion"
        body["model"] = body["model"] or self.model_name
        body["created"] = int(body["created"]) if isinstance(body["created"], int | float) else 0
        for index, choice in enumerate(body["choices"] or ()):
            choice["index"] = index
            choice["message"]["role"] = "assistant"
        if usage := body["usage"]:
            counts = {key: usage[key] or 0 for key in ("prompt_tokens", "completion_tokens")}
            usage |= counts | {"total_tokens": sum(counts.values())}
        return LenientChatCompletion.model_validate(body)
