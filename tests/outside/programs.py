"""The real `permit-office` and `lasthop`, set up by their own commands."""

import json
import os
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx2

BINARIES = Path(os.environ["LASTHOP_BINARIES"]).resolve()
REGISTER = Path(os.environ["TRAFFORD_GEOJSON"]).resolve()
HTTP = httpx2.Client(trust_env=False)


def eventually(what: str, holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline, f"still waiting for {what}"
        time.sleep(0.02)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


class Program:
    def __init__(self, name: str, folder: Path, config: str, usual_port: int) -> None:
        self.config = folder / config
        self.log = folder / f"{name}.log"
        self.command = [str(BINARIES / name), "--config", str(self.config)]
        self.url = f"http://127.0.0.1:{free_port()}"
        self.process: subprocess.Popen[bytes] | None = None
        self.run("init", str(folder))
        self.edit(f"127.0.0.1:{usual_port}", self.url.removeprefix("http://"))

    def edit(self, old: str, new: str) -> None:
        assert old in self.config.read_text()
        self.config.write_text(self.config.read_text().replace(old, new))

    def run(self, *arguments: str) -> str:
        return subprocess.check_output([*self.command, *arguments], text=True).strip()

    def start(self, **environment: str) -> None:
        with self.log.open("a") as log:
            serve = [*self.command, "serve"]
            self.process = subprocess.Popen(serve, stderr=log, env=os.environ | environment)
        eventually("the service to start", self.is_up)

    def is_up(self) -> bool:
        try:
            return HTTP.get(f"{self.url}/healthz").is_success
        except httpx2.TransportError:
            return False

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()


class Office(Program):
    def __init__(self, folder: Path) -> None:
        super().__init__("permit-office", folder, "office.toml", 8460)
        self.run("parcels", "import", str(REGISTER), "--name", "site_name")

    def token(self, name: str, role: str) -> str:
        return self.run("token", "create", name, "--role", role)

    def approve(self, application: dict[str, Any], detail: str) -> None:
        self.run("decide", application["application_id"], "approve", "--detail", detail)

    def parcels(self) -> Any:
        return json.loads(self.run("parcels", "list", "--json"))


class Watcher(Program):
    def __init__(self, folder: Path, office: Office, smtp_url: str) -> None:
        super().__init__("lasthop", folder, "lasthop.toml", 8470)
        self.edit("http://127.0.0.1:8460", office.url)
        self.edit('token = ""', f'token = "{office.token("lasthop", "watcher")}"')
        self.edit("smtp://127.0.0.1:2525", smtp_url)
        self.edit("# allow = []", 'allow = ["127.0.0.0/8"]')
        self.key = self.run("key", "create", "outside check")

    def call(self, method: str, path: str, body: object = None) -> Any:
        headers = {"Authorization": f"Bearer {self.key}"}
        response = HTTP.request(method, f"{self.url}/v1/{path}", json=body, headers=headers)
        return response.raise_for_status().json()

    def watch(self, application: dict[str, Any], *contacts: object) -> str:
        self.call("PUT", "people/sample", {})
        for contact in contacts:
            self.call("POST", "people/sample/contacts", contact)
        arguments = {"application_id": application["application_id"]}
        new = {"person": "sample", "source": "office", "event": "permit.decision"}
        watch = f"watches/{self.call('POST', 'watches', new | {'arguments': arguments})['id']}"
        eventually("the watch", lambda: self.call("GET", watch)["state"] == "active")
        return watch

    def deliveries(self, watch: str, field: str) -> list[Any]:
        notices = self.call("GET", watch)["notices"]
        return [delivery[field] for notice in notices for delivery in notice["deliveries"]]
