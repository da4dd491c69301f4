"""Lines of OpenAI's batch format for chat completions."""

from typing import Any

import orjson

from straightanswer.llm.batches import Queued
from straightanswer.llm.calls import Call, Cause, Fault, Response, says_too_long
from straightanswer.store.records import to_json


def request_line(request: Queued) -> bytes:
    line = {
        "custom_id": request.custom_id,
        "method": "POST",
        "url": "/v1/chat/completions",
        "body": _body(request.call),
    }
    return orjson.dumps(line, option=orjson.OPT_APPEND_NEWLINE)


def read_result(line: dict[str, Any]) -> Response | Fault:
    """Raises LookupError, TypeError, ValueError or AttributeError for a line of another shape."""
    response = line.get("response") or {}
    body = response.get("body") or {}
    status = int(response.get("status_code") or 200)
    if (error := line.get("error") or body.get("error")) or status >= 400:
        words = error.get("message") if isinstance(error, dict) else error
        if says_too_long(to_json(error)):
            return Fault(Cause.TOO_LONG, str(words))
        cause = Cause.REJECTED if status in (400, 413, 422) else Cause.SERVER
        return Fault(cause, str(words or f"status {status}"))
    choice = (body["choices"] or [{"message": {}}])[0]
    message = choice["message"]
    text = message.get("content") or ""
    if isinstance(text, list):
        text = "".join(part.get("text", "") for part in text)
    usage = body.get("usage") or {}
    return Response(
        text if isinstance(text, str) else to_json(text),
        "content_filter" if message.get("refusal") else str(choice.get("finish_reason")),
        int(usage.get("prompt_tokens") or 0),
        int(usage.get("completion_tokens") or 0),
        int((usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0),
    )


def _body(call: Call) -> dict[str, Any]:
    settings = call.tariff.settings
    messages = [("system", call.prompt.system), ("user", call.prompt.user)]
    body: dict[str, Any] = {
        "model": settings.name,
        "messages": [{"role": role, "content": text} for role, text in messages if text],
        "max_tokens": call.max_tokens,
        "temperature": call.temperature,
        "top_p": settings.top_p,
        "reasoning_effort": settings.reasoning_effort,
    }
    if call.schema:
        schema = {"name": "reply", "schema": dict(call.schema)}
        body["response_format"] = {"type": "json_schema", "json_schema": schema}
    if settings.provider == "openai":
        _follow_openai_rules(body)
    return {key: value for key, value in body.items() if value is not None}


def _follow_openai_rules(body: dict[str, Any]) -> None:
    """OpenAI rejects a whole file for a setting that its model does not take."""
    from pydantic_ai.profiles.openai import OpenAIJsonSchemaTransformer, openai_model_profile

    body["max_completion_tokens"] = body.pop("max_tokens")
    profile: dict[str, Any] = dict(openai_model_profile(body["model"]))
    effort = body["reasoning_effort"] or "none"
    if not profile.get("openai_supports_reasoning"):
        effort = None
    elif effort != "none" or not profile.get("openai_supports_reasoning_effort_none"):
        body.update(temperature=None, top_p=None)
        effort = None if effort == "none" else effort
    body["reasoning_effort"] = effort
    if "response_format" in body:
        schema = body["response_format"]["json_schema"]
        transformer = OpenAIJsonSchemaTransformer(schema["schema"], strict=None)
        schema.update(schema=transformer.walk(), strict=transformer.is_strict_compatible)
