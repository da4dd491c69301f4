"""Where each provider answers and which key it takes."""

import os
import re
from urllib.parse import parse_qsl, unquote, urlsplit

from straightanswer.core.errors import InputError
from straightanswer.llm.settings import ModelSettings, Provider

_ADDRESSES: dict[Provider, str] = {
    "openai": "https://api.openai.com/v1",
    "anthropic": "https://api.anthropic.com",
    "together": "https://api.together.ai/v1",
    "deepseek": "https://api.deepseek.com",
}
# Providers quote a wrong key with its middle starred out.
_KEY_LIKE = re.compile(r"\bsk-[\w*.-]{6,}|[\w-]*\*{3,}[\w-]*")


def address(settings: ModelSettings) -> str:
    """Return the server's URL, with any credentials in it, or "" if there is none."""
    # The SDKs' own variables count: a key made for a gateway must go to that gateway.
    return (
        settings.base_url
        or os.environ.get(f"{settings.provider.upper()}_BASE_URL")
        or _ADDRESSES.get(settings.provider, "")
    )


def key_variable(settings: ModelSettings) -> str:
    return f"{settings.provider.upper()}_API_KEY"


def api_key(settings: ModelSettings) -> str:
    variable = key_variable(settings)
    key = os.environ.get(variable, "").strip()
    if not key and settings.provider != "local":
        raise InputError(
            f"{settings.title} needs a key: set {variable}. For a server that takes none, "
            f"use --model local:{settings.name} --base-url URL."
        )
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds characters that no key has. Copy the key again.")
    # Given no key at all, the SDK would look for OpenAI's.
    return key or "none"


def redact(message: str, settings: ModelSettings) -> str:
    """Make a server's or a library's words fit to show and to store."""
    url = urlsplit(address(settings))
    secrets = [
        os.environ.get(key_variable(settings), "").strip(),
        url.password or url.username or "",
        unquote(url.password or ""),
        url.query,
        *(value for _, value in parse_qsl(url.query)),
    ]
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= 4:
            message = message.replace(secret, "[hidden]")
    words = " ".join(message[:2000].split())
    return "".join(filter(str.isprintable, _KEY_LIKE.sub("[hidden]", words)))[:400]
