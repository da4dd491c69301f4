"""A loopback server that speaks OpenAI's and Anthropic's wire formats, from a script.

    with MockServer(lambda asked: "<label>Explicit</label>") as server:
        ...  # --model local:mock --base-url {server.url}
        assert server.calls == 3

The script returns the reply's text, or an `Answer` for anything else. `flaky` adds faults to a
script, and `answer_batch_files` plays the user's part for `--batch-dir`.
"""

import json
import random
import sys
import threading
import time
from dataclasses import dataclass, field
from email.parser import BytesParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Asked:
    body: dict
    path: str = ""
    headers: dict = field(default_factory=dict)
    time: float = field(default_factory=time.monotonic)

    @property
    def system(self):
        return _text(self.body.get("system", "")) or self._said("system", "developer")

    @property
    def user(self):
        return self._said("user")

    def _said(self, *roles):
        messages = self.body.get("messages", [])
        return "".join(_text(each["content"]) for each in messages if each["role"] in roles)


@dataclass
class Answer:
    """With an error status, `text` is the error's message."""

    text: str = ""
    status: int = 200
    finish: str = "stop"
    code: str | None = None
    headers: dict = field(default_factory=dict)
    delay: float = 0.0
    usage: bool = True
    # Bytes to send in place of a well-formed body, or no response at all.
    raw: bytes | None = None
    hang_up: bool = False


FAULTS = {
    "429": Answer("Slow down", status=429, headers={"retry-after-ms": "20"}),
    "500": Answer("Oops", status=500),
    "timeout": Answer(hang_up=True, delay=2.0),
    "cut-off": Answer("<analysis>The answer", finish="length"),
    "empty": Answer(""),
    "garbage": Answer("lorem }{ ipsum"),
}


def flaky(script, rate=0.3, faults=FAULTS, seed=0):
    """Spoil a share of calls. Which ones depends on the prompt and its count, not on timing."""
    seen = {}

    def spoiled(asked):
        prompt = asked.system + asked.user
        seen[prompt] = seen.get(prompt, 0) + 1
        chance = random.Random(f"{seed} {seen[prompt]} {prompt}")
        return chance.choice(list(faults.values())) if chance.random() < rate else script(asked)

    return spoiled


def answer_batch_files(folder, script):
    """Write the results of every requests file that has none, and return how many there were."""
    answered = 0
    for requests in sorted(folder.glob("requests-*.jsonl")):
        results = requests.with_name(requests.name.replace("requests", "results"))
        if not results.exists():
            lines = _batch_results(requests.read_bytes(), script)
            results.write_bytes(_jsonl(lines))
            answered += len(lines)
    return answered


class MockServer(ThreadingHTTPServer):
    request_queue_size = 512
    block_on_close = False

    def __init__(self, script=lambda asked: "ok", delay=0.0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.delay = delay
        self.requests = []
        self.in_flight = self.most_in_flight = 0
        self.lock = threading.Lock()
        # Batches stay in progress until a test sets this.
        self.batches_end = False
        self.batches = {}
        self.files = {}
        # Anthropic's client adds /v1 itself, so it takes `root`.
        self.root = f"http://127.0.0.1:{self.server_port}"
        self.url = f"{self.root}/v1"

    @property
    def calls(self):
        return len(self.requests)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def answer(self, asked):
        with self.lock:
            self.requests.append(asked)
        return _as_answer(self.script(asked))


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def log_message(self, *_):
        pass

    def do_POST(self):
        data = self.rfile.read(int(self.headers["content-length"]))
        path = self.path.partition("?")[0]
        if path.endswith("/files"):
            self._upload(data)
        elif path.endswith("/batches"):
            self._create_batch(json.loads(data))
        else:
            headers = {name.lower(): value for name, value in self.headers.items()}
            self._complete(Asked(json.loads(data), self.path, headers), path)

    def do_GET(self):
        *_, parent, last = self.path.partition("?")[0].split("/")
        if last in ("content", "results"):
            self._send(self.server.files[parent])
        elif last in self.server.batches:
            self._send(self._batch(last))
        else:
            self._send(_error(Answer("Not found", status=404)), 404)

    def _complete(self, asked, path):
        server = self.server
        with server.lock:
            server.in_flight += 1
            server.most_in_flight = max(server.most_in_flight, server.in_flight)
        try:
            answer = server.answer(asked)
            time.sleep(server.delay + answer.delay)
        finally:
            with server.lock:
                server.in_flight -= 1
        if answer.hang_up:
            self.close_connection = True
            return
        shape = {"messages": _anthropic, "embeddings": _embeddings}.get(path.split("/")[-1], _chat)
        body = shape(asked, answer) if answer.status == 200 else _error(answer)
        self._send(body if answer.raw is None else answer.raw, answer.status, answer.headers)

    def _upload(self, data):
        header = f"content-type: {self.headers['content-type']}\r\n\r\n".encode()
        parts = BytesParser().parsebytes(header + data).get_payload()
        name = f"file-{len(self.server.files)}"
        self.server.files[name] = next(p for p in parts if p.get_filename()).get_payload(
            decode=True
        )
        self._send({"id": name, "object": "file", "purpose": "batch", "status": "processed"})

    def _create_batch(self, body):
        server = self.server
        name = f"batch_{len(server.batches) + 1}"
        if "requests" in body:
            lines = [_anthropic_result(request, server.answer) for request in body["requests"]]
        else:
            lines = _batch_results(server.files[body["input_file_id"]], server.answer)
        server.files[name] = _jsonl(lines)
        server.batches[name] = body | {"count": len(lines)}
        self._send(self._batch(name))

    def _batch(self, name):
        ended, given = self.server.batches_end, self.server.batches[name]
        if "requests" in given:
            counts = dict.fromkeys(("processing", "succeeded", "errored", "canceled", "expired"), 0)
            return {
                "id": name,
                "type": "message_batch",
                "processing_status": "ended" if ended else "in_progress",
                "request_counts": counts | {"succeeded" if ended else "processing": given["count"]},
                "created_at": "2027-01-01T00:00:00Z",
                "expires_at": "2027-01-02T00:00:00Z",
                "results_url": f"{self.server.url}/messages/batches/{name}/results",
            }
        return given | {
            "id": name,
            "object": "batch",
            "status": "completed" if ended else "in_progress",
            "created_at": 1798761600,
            "output_file_id": name if ended else None,
            "request_counts": {"total": given["count"], "completed": 0, "failed": 0},
        }

    def _send(self, body, status=200, headers=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        sized = {"content-type": "application/json", "content-length": len(data)}
        for name, value in (sized | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)


def _text(content):
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def _as_answer(reply):
    return reply if isinstance(reply, Answer) else Answer(reply)


def _jsonl(lines):
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def _tokens(asked, answer):
    return len(asked.system + asked.user) // 4 + 1, len(answer.text) // 4 + 1


def _error(answer):
    kind = answer.code or "api_error"
    return {"type": "error", "error": {"message": answer.text, "type": kind, "code": answer.code}}


def _chat(asked, answer):
    sent, received = _tokens(asked, answer)
    message = {"role": "assistant", "content": answer.text}
    usage = {"prompt_tokens": sent, "completion_tokens": received, "total_tokens": sent + received}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "created": 1798761600,
        "model": asked.body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": answer.finish}],
    } | ({"usage": usage} if answer.usage else {})


def _anthropic(asked, answer):
    sent, received = _tokens(asked, answer)
    reasons = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": asked.body["model"],
        "content": [{"type": "text", "text": answer.text}],
        "stop_reason": reasons[answer.finish],
        "usage": {"input_tokens": sent, "output_tokens": received},
    }


def _embeddings(asked, answer):
    """Each vector counts the vowels of its text. They come in reverse order, as they may."""
    texts = asked.body["input"]
    vectors = [
        {"object": "embedding", "index": index, "embedding": [text.count(v) + 0.0 for v in "aeiou"]}
        for index, text in enumerate(texts)
    ]
    tokens = sum(len(text) // 4 + 1 for text in texts)
    usage = {"prompt_tokens": tokens, "total_tokens": tokens}
    return {"object": "list", "model": asked.body["model"], "data": vectors[::-1], "usage": usage}


def _batch_results(requests, script):
    """Results come in reverse order, and a request that is hung up on gets none."""
    lines = []
    for request in map(json.loads, requests.splitlines()):
        asked = Asked(request["body"])
        answer = _as_answer(script(asked))
        body = _chat(asked, answer) if answer.status == 200 else _error(answer)
        response = {"status_code": answer.status, "request_id": "req_1", "body": body}
        if not answer.hang_up:
            lines.append({"custom_id": request["custom_id"], "response": response, "error": None})
    return lines[::-1]


def _anthropic_result(request, script):
    asked = Asked(request["params"])
    answer = script(asked)
    result = {"type": "succeeded", "message": _anthropic(asked, answer)}
    if answer.status != 200:
        result = {"type": "errored", "error": _error(answer)}
    if answer.hang_up:
        result = {"type": "expired"}
    return {"custom_id": request["custom_id"], "result": result}
