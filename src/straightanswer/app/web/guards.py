"""What keeps other sites, open in the same browser, away from the user's transcripts."""

from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import JSONResponse

ADDRESS = "127.0.0.1"
HOSTS = (ADDRESS, "localhost")
MOST_UPLOAD_BYTES = 50_000_000
# A file comes as base64 inside JSON.
MOST_BODY_BYTES = MOST_UPLOAD_BYTES * 4 // 3 + 1_000_000

_HEADERS = {
    # This much holds for the OpenAPI page too. Our own pages narrow it to their own scripts.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' data:; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


async def only_own_pages(
    request: Request, call_next: Callable[[Request], Awaitable[Response]]
) -> Response:
    """Refuse what a page from elsewhere sends. Programs, which name no origin, are let in."""
    own = f"http://{request.headers['host']}"
    from_elsewhere = request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
    follows_link = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
    if request.headers.get("origin", own) != own or (from_elsewhere and not follows_link):
        return JSONResponse({"detail": "Requests from other sites are refused."}, 403)
    response = await call_next(request)
    response.headers.update(_HEADERS)
    return response
