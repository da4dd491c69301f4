"""The machine's own Chromium, driven by Playwright, and the app as a real server."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@contextmanager
def watched_page(browser, **options):
    """Yield a page, and fail if it raised an error, opened a dialog or called an outside host."""
    trouble = []
    with browser.new_context(**options) as context:
        page = context.new_page()
        page.on("pageerror", trouble.append)
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        own = ("file:", "data:", "http://127.0.0.1:")
        page.on("request", lambda sent: sent.url.startswith(own) or trouble.append(sent.url))
        yield page
    assert not trouble


@contextmanager
def served(*flags):
    """Run `straightanswer serve`, yield its address, and stop it as Ctrl+C would."""
    command = [sys.executable, "-m", "straightanswer", "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen([*command, *flags], stderr=subprocess.PIPE, text=True) as server:
        try:
            line = server.stderr.readline()
            address = re.search(r"http://127\.0\.0\.1:\d+", line)
            assert address, line + server.stderr.read()
            yield address[0]
        finally:
            server.send_signal(signal.SIGINT)
            try:
                said = server.communicate(timeout=30)[1]
            finally:
                server.kill()
    assert "Traceback" not in said, said
