"""A shop's page and Notion's API, on loopback. Both change a little with every request."""

import itertools
import json
import threading
import uuid
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from programs import free_port

PAGE = """<!doctype html><html><head><title>Sample kettle</title></head><body><article>
<h1>Sample kettle</h1><p>It boils sample water, and is made of sample steel.</p>
<p>Price: {price}</p><p><b>{stock}</b></p><p>You are visitor number {visitor}.</p>
</article></body></html>"""
COLOURS = {"Done": "green", "Blocked": "red"}


class SampleSite:
    def __init__(self, stack: ExitStack) -> None:
        self.price, self.stock = "€1,049.50", "Sold out"
        self.statuses: dict[str, str] = {}
        self.refusals_left = 0
        self.visitors = itertools.count(1)
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                status, kind, body = site.answer(self.path)
                self.send_response(status)
                self.send_header("Content-Type", f"{kind}; charset=utf-8")
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, format: str, *args: object) -> None:
                pass

        server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", free_port()), Handler))
        threading.Thread(target=server.serve_forever).start()
        stack.callback(server.shutdown)
        self.url = f"http://127.0.0.1:{server.server_port}"

    def answer(self, path: str) -> tuple[int, str, str]:
        visitor = next(self.visitors)
        if not path.startswith("/v1/pages/"):
            return (
                200,
                "text/html",
                PAGE.format(price=self.price, stock=self.stock, visitor=visitor),
            )
        if self.refusals_left:
            self.refusals_left -= 1
            error = {"object": "error", "status": 429, "code": "rate_limited"}
            return 429, "application/json", json.dumps(error | {"message": "Slow down."})
        page_id = path.removeprefix("/v1/pages/").partition("?")[0]
        name = self.statuses[page_id]
        option = {"id": name.encode().hex(), "name": name, "color": COLOURS.get(name, "default")}
        status = {"id": "abc", "type": "status", "status": option}
        page = {
            "object": "page",
            "id": page_id,
            "last_edited_time": f"2027-01-01T00:00:00.{visitor:06}Z",
            "properties": {"Status": status},
            "url": f"https://notion.example/{page_id}",
            "request_id": str(uuid.uuid4()),
        }
        return 200, "application/json", json.dumps(page)
