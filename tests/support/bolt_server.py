"""ArcadeDB, a graph server that speaks Bolt, on loopback. Neo4j itself is not tested.

It runs in a process of its own, as its Java threads would keep this one from ending.
"""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

USER, PASSWORD = "root", "test-password"


@contextmanager
def bolt_server(folder):
    """Yield the address of a server whose one database is empty."""
    with (
        socket.create_server(("127.0.0.1", 0)) as one,
        socket.create_server(("127.0.0.1", 0)) as two,
    ):
        bolt, http = (str(listener.getsockname()[1]) for listener in (one, two))
    with subprocess.Popen(
        [sys.executable, __file__, bolt, http],
        cwd=folder,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as process:
        try:
            assert any(line.endswith("READY\n") for line in process.stdout), "it did not start"
            yield f"bolt://127.0.0.1:{bolt}"
        finally:
            process.kill()


def _serve(bolt, http):
    import arcadedb_embedded

    config = {"host": "127.0.0.1", "http_port": int(http), "bolt_port": int(bolt)}
    plugin = {"server_plugins": "Bolt:com.arcadedb.bolt.BoltProtocolPlugin"}
    server = arcadedb_embedded.create_server(
        root_path="arcadedb", root_password=PASSWORD, config=config | plugin
    )
    server.start()
    server.create_database("graph")
    print("READY", flush=True)
    # This returns when the tests end, however they do.
    sys.stdin.read()


if __name__ == "__main__":
    try:
        _serve(*sys.argv[1:])
    finally:
        os._exit(0)
