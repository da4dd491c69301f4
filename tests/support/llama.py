"""A real llama.cpp server with a very small model. Assert the shape of replies, never labels."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import pytest
from platformdirs import user_cache_path

FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]


def model_file():
    """Download and convert the model once, into the user's cache folder."""
    path = user_cache_path("straightanswer-tests") / "smollm2-135m-instruct.gguf"
    if not path.exists():
        pytest.importorskip("gguf")
        from huggingface_hub import snapshot_download
        from support.to_gguf import MODEL_ID, convert

        convert(Path(snapshot_download(MODEL_ID, allow_patterns=FILES)), path)
    return path


@contextmanager
def llama_server(context_tokens=8192):
    """Yield the base URL of a server whose model is called smollm2."""
    program = os.environ.get("STRAIGHTANSWER_LLAMA_SERVER") or shutil.which("llama-server")
    if not program:
        pytest.skip("llama-server is not on PATH or named by STRAIGHTANSWER_LLAMA_SERVER")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    flags = f"--alias smollm2 --host 127.0.0.1 --port {port} -c {context_tokens} -np 1 -t 1"
    command = [program, "-m", model_file(), *flags.split(), "--no-webui", "--offline"]
    # Without this, so small a model repeats one sentence until it is cut off.
    command += ["--repeat-penalty", "1.3"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            _wait_until_healthy(process, f"http://127.0.0.1:{port}/health")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def _wait_until_healthy(process, url):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx2.TransportError):
            if httpx2.get(url, trust_env=False).is_success:
                return
        time.sleep(0.2)
    pytest.fail(f"llama-server did not start (exit status {process.returncode})")
