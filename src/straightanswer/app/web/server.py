"""Putting the app together, and running it where only this machine can reach it."""

import errno
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.middleware.trustedhost import TrustedHostMiddleware

from straightanswer.app.web import label_routes, pages, run_routes
from straightanswer.app.web.guards import ADDRESS, HOSTS, MOST_BODY_BYTES, only_own_pages
from straightanswer.app.web.workspace import Workspace
from straightanswer.core.errors import InputError, StraightAnswerError
from straightanswer.report.text import printable

DEFAULT_PORT = 8642


def create_app(workspace: Workspace) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        workspace.jobs.close()

    app: FastAPI = FastAPIOffline(
        title="straightanswer",
        summary="Label transcripts, read the results and correct them.",
        version=version("straightanswer"),
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        lifespan=lifespan,
        max_body_size=MOST_BODY_BYTES,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.workspace = workspace
    for routes in (label_routes, run_routes, pages):
        app.include_router(routes.router)
    for kind in (StraightAnswerError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _explain)
    app.middleware("http")(only_own_pages)
    # Another site can point its own name at 127.0.0.1, but cannot change the name that it asks for.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=HOSTS, www_redirect=False)
    return app


def serve(workspace: Workspace, port: int | None, on_listening: Callable[[str], None]) -> None:
    """Run until interrupted. With no port named, take the usual one or else any that is free."""
    app = create_app(workspace)
    with _listen(port) as listener:
        on_listening(f"http://{ADDRESS}:{listener.getsockname()[1]}/")
        config = uvicorn.Config(
            app, log_level="warning", proxy_headers=False, ws="none", timeout_graceful_shutdown=3
        )
        uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((ADDRESS, DEFAULT_PORT if port is None else port))
    except OSError as error:
        in_use = error.errno == errno.EADDRINUSE
        if port is None and in_use:
            return _listen(0)
        cause = "another program is using it" if in_use else error.strerror
        raise InputError(f"Cannot listen on port {port}: {cause}. Try another --port.") from error


def _explain(request: Request, error: Exception) -> Response:
    status, message = 400, str(error)
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        # The usual reply would repeat the whole upload.
        problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        status, message = 422, "; ".join(problems)
    if request.url.path.startswith("/api/"):
        return JSONResponse({"detail": printable(message)}, status)
    return pages.render("message.html", status, title="That did not work", message=message)
