"""Sorting the client libraries' errors by what should be done about them."""

from pydantic_ai import exceptions

from straightanswer.llm.calls import Cause, Fault, says_too_long
from straightanswer.llm.providers import address, key_variable, redact
from straightanswer.llm.settings import ModelSettings, public_url


def as_fault(error: Exception, settings: ModelSettings) -> Fault:
    """Take an error of Pydantic AI's, or of an SDK's where we call that directly."""
    status: int = getattr(error, "status_code", None) or 0
    body = getattr(error, "body", None)
    words = redact(_message_in(body) or str(error), settings)
    if status:
        words = f"{words} (status {status})"
    if (
        isinstance(error, exceptions.ModelQuotaExceededError)
        or status == 402
        or "insufficient_quota" in str(body)
    ):
        return Fault(Cause.FATAL, f"The quota or credit for {settings.title} is spent: {words}")
    if isinstance(error, exceptions.ModelContextWindowExceededError) or (
        status in (400, 403, 413, 422) and says_too_long(str(body))
    ):
        return Fault(Cause.TOO_LONG, words)
    if isinstance(error, exceptions.ModelAuthenticationError) or status in (401, 403):
        variable = key_variable(settings)
        return Fault(Cause.FATAL, f"{settings.title} refused the key in {variable}: {words}")
    if isinstance(error, exceptions.ModelNotFoundError) or status in (404, 405):
        server = public_url(address(settings))
        advice = "Check the model's name and the address, which often ends in /v1."
        return Fault(Cause.FATAL, f"No model '{settings.name}' at {server}: {words}. {advice}")
    if status in (429, 529):
        return Fault(Cause.RATE_LIMIT, words, _asked_wait(error) or _reset_time(error))
    if 300 <= status < 500 and status not in (408, 409):
        return Fault(Cause.REJECTED, words)
    if not status and not isinstance(error, exceptions.UnexpectedModelBehavior) and body is None:
        return Fault(Cause.CONNECTION, words)
    return Fault(Cause.SERVER, words, _asked_wait(error))


def _message_in(body: object) -> str:
    if isinstance(body, dict):
        return _message_in(body.get("error") or body.get("message") or body.get("detail"))
    return str(body or "")


def _headers(error: Exception) -> dict[str, str]:
    return dict(getattr(getattr(error, "response", error), "headers", None) or {})


def _asked_wait(error: Exception) -> float | None:
    # Built only to have the library read Retry-After in all its forms.
    return exceptions.ModelHTTPError(429, "", headers=_headers(error)).retry_after


def _reset_time(error: Exception) -> float | None:
    """Together gives the seconds to wait in a header that other servers put a date in."""
    seconds = _headers(error).get("x-ratelimit-reset", "")
    return float(seconds) if seconds.isdecimal() and len(seconds) < 4 else None
