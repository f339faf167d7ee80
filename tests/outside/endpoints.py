"""A real ntfy server, and an endpoint that keeps what is posted to it."""

import json
import subprocess
import threading
from contextlib import ExitStack
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from programs import HTTP, eventually, free_port, is_listening

# In the form of bcrypt, and of no password.
SAMPLE_HASH = "$2a$10$" + "s" * 53


class Ntfy:
    """Anyone may read. If it is `guarded`, only the holder of `token` may write."""

    token = "tk_" + "s" * 29

    def __init__(self, folder: Path, stack: ExitStack, guarded: bool = False) -> None:
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        settings: dict[str, object] = {"listen-http": f"127.0.0.1:{port}", "log-level": "warn"}
        # The checks poll it faster than it would allow.
        settings["visitor-request-limit-exempt-hosts"] = "127.0.0.1"
        if guarded:
            settings |= {
                "auth-file": str(folder / "ntfy.db"),
                "auth-default-access": "read-only",
                "auth-users": [f"sample:{SAMPLE_HASH}:admin"],
                "auth-tokens": [f"sample:{self.token}"],
            }
        (config := folder / "ntfy.yml").write_text(json.dumps(settings))
        process = stack.enter_context(subprocess.Popen(["ntfy", "serve", "--config", config]))
        stack.callback(process.kill)
        eventually("ntfy to start", lambda: is_listening(port))

    def messages(self, topic: str, count: int) -> list[Any]:
        def read() -> list[Any]:
            lines = HTTP.get(f"{self.url}/{topic}/json?poll=1").raise_for_status().iter_lines()
            return [json.loads(line) for line in lines]

        eventually("a message in ntfy", lambda: len(read()) >= count)
        return read()


@dataclass
class Post:
    headers: dict[str, str]
    body: bytes


class Endpoint:
    def __init__(self, stack: ExitStack) -> None:
        posts: list[Post] = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["Content-Length"]))
                posts.append(Post(dict(self.headers), body))
                self.send_response(200)
                self.end_headers()

        server = ThreadingHTTPServer(("127.0.0.1", free_port()), Handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stack.callback(server.shutdown)
        self.posts, self.address = posts, f"127.0.0.1:{server.server_port}"

    def take(self) -> Post:
        eventually("a post", lambda: self.posts)
        return self.posts.pop(0)
