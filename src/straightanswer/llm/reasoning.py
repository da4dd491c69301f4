"""Hidden reasoning, which is off unless asked for, and which shares the reply's token limit."""

from functools import cache

from straightanswer.llm.settings import ModelSettings

# At least the thinking budgets that Pydantic AI gives Anthropic's models at each effort.
_ROOM = {"minimal": 1024, "low": 2048, "medium": 10000, "high": 16384, "xhigh": 32768, "max": 32768}
_ROOM_WHEN_ALWAYS_ON = 6000


def reasoning_room(settings: ModelSettings) -> int:
    """Return the tokens to allow on top of the limit that a method sets for its visible reply."""
    if settings.max_tokens:
        return 0
    if settings.reasoning_effort in _ROOM:
        return _ROOM[settings.reasoning_effort]
    return _ROOM_WHEN_ALWAYS_ON if _always_reasons(settings.provider, settings.name) else 0


@cache
def _always_reasons(provider: str, name: str) -> bool:
    if provider == "openai":
        from pydantic_ai.profiles.openai import openai_model_profile

        return bool(openai_model_profile(name).get("thinking_always_enabled"))
    if provider == "anthropic":
        from pydantic_ai.profiles.anthropic import anthropic_model_profile

        return bool((anthropic_model_profile(name) or {}).get("thinking_always_enabled"))
    return False
