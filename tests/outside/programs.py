"""The real `permit-office` and `lasthop`, set up by their own commands."""

import base64
import json
import os
import random
import socket
import subprocess
import time
import tomllib
import uuid
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import httpx2

BINARIES = Path(os.environ["LASTHOP_BINARIES"]).resolve()
REGISTER = Path(os.environ["TRAFFORD_GEOJSON"]).resolve()
# A server may close a connection whose request it has refused unread, just as another thread
# takes that connection from the pool. So none is used twice.
HTTP = httpx2.Client(trust_env=False, timeout=60, limits=httpx2.Limits(max_keepalive_connections=0))

# A port must stay free until its server starts, or starts again. So ours lie below those that the
# kernel hands out, and no two workers of pytest-xdist share one.
WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw"))
WORKERS = int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1"))
PORTS = iter(range(random.randrange(11_000, 22_000, WORKERS) + WORKER, 32_768, WORKERS))


def eventually(what: str, holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline, f"still waiting for {what}"
        time.sleep(0.02)


def as_root(*command: str | Path) -> None:
    sudo = ["sudo", "--non-interactive"] if os.geteuid() else []
    subprocess.run([*sudo, *command], check=True, stdin=subprocess.DEVNULL)


def fake_time() -> dict[str, str]:
    """The environment in which libfaketime's own variables move a program's clock."""
    library = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"))
    return {"LD_PRELOAD": str(library), "FAKETIME_DONT_FAKE_MONOTONIC": "1"}


def free_port() -> int:
    for port in PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise AssertionError("no port is left")


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def serve_script(script: str, port: int, stack: ExitStack, **settings: object) -> None:
    """Runs one of our Node scripts until the stack closes."""
    command = ["node", str(Path(__file__).parent / script), json.dumps({"port": port} | settings)]
    process = stack.enter_context(subprocess.Popen(command))
    stack.callback(process.kill)
    eventually(f"{script} to start", lambda: process.poll() is not None or is_listening(port))
    assert process.poll() is None


def toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(one)}" for key, one in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False, default=str)


class Program:
    def __init__(self, name: str, folder: Path, config: str) -> None:
        self.config = folder / config
        self.log = folder / f"{name}.log"
        self.command = [str(BINARIES / name), "--config", str(self.config)]
        listen = f"127.0.0.1:{free_port()}"
        self.url = f"http://{listen}"
        self.process: subprocess.Popen[bytes] | None = None
        self.run("init", str(folder))
        self.first_public_url: str = tomllib.loads(self.config.read_text())["public_url"]
        self.configure(listen=listen, public_url=self.url)

    def use_the_first_host(self) -> None:
        """The one that `init` wrote, from the next start."""
        self.url = self.url.replace("127.0.0.1", httpx2.URL(self.first_public_url).host)
        self.configure(public_url=self.url)

    def configure(self, *table: str, **values: object) -> None:
        """Sets keys of one table, on top of what `init` wrote. None removes a table."""
        config = inner = tomllib.loads(self.config.read_text())
        for name in table:
            inner = inner.setdefault(name, {})
        inner.update(values)
        config = {key: one for key, one in config.items() if one is not None}
        self.config.write_text("".join(f"{key} = {toml(one)}\n" for key, one in config.items()))

    def run(self, *arguments: str) -> str:
        return subprocess.check_output([*self.command, *arguments], text=True).strip()

    def start(self, **environment: str) -> None:
        with self.log.open("a") as log:
            serve = [*self.command, "serve"]
            self.process = subprocess.Popen(serve, stderr=log, env=os.environ | environment)
        eventually("the service to start", self.is_up)

    def is_up(self) -> bool:
        assert self.process and self.process.poll() is None, self.log.read_text()
        try:
            return HTTP.get(f"{self.url}/healthz").is_success
        except httpx2.TransportError:
            return False

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()

    def assert_never_logged(self, *secrets: str) -> None:
        log = self.log.read_bytes()
        assert log
        for secret in map(str.encode, secrets):
            # A login is sent in base64, where a secret may begin at any of three offsets.
            encoded = [base64.b64encode(secret[offset:])[:-4] for offset in range(3)]
            for form in [secret, *encoded]:
                assert not [line for line in log.splitlines() if form in line]


class Office(Program):
    def __init__(self, folder: Path, database: str = "sqlite://office.db") -> None:
        super().__init__("permit-office", folder, "office.toml")
        self.configure(database=database)
        self.run("parcels", "import", str(REGISTER), "--name", "site_name")

    def token(self, name: str, role: str) -> str:
        return self.run("token", "create", name, "--role", role)

    def approve(self, application: dict[str, Any], detail: str) -> None:
        self.run("decide", application["application_id"], "approve", "--detail", detail)

    def show(self, application: dict[str, Any]) -> Any:
        return json.loads(self.run("show", application["application_id"], "--json"))

    def payments(self, application: dict[str, Any]) -> list[tuple[int, str]]:
        return [(one["amount_minor"], one["state"]) for one in self.show(application)["payments"]]

    def parcels(self) -> Any:
        return json.loads(self.run("parcels", "list", "--json"))


class Watcher(Program):
    def __init__(self, folder: Path, database: str = "sqlite://lasthop.db") -> None:
        super().__init__("lasthop", folder, "lasthop.toml")
        self.configure(database=database, sources={})
        # Nothing listens there: a check that expects mail names its own relay.
        self.configure("email", smtp_url=f"smtp://127.0.0.1:{free_port()}")
        self.configure("network", allow=["127.0.0.0/8"])
        self.key = self.run("key", "create", "outside check")

    def follow(self, office: Office) -> None:
        """Both take it up at their next start."""
        office.configure("handoff", watcher_url=self.url, source="office")
        token = office.token("lasthop", "watcher")
        self.configure("sources", "office", url=f"{office.url}/mcp", token=token, profile="permit")

    def request(
        self, method: str, path: str, body: object = None, key: str = ""
    ) -> httpx2.Response:
        headers = {"Authorization": f"Bearer {self.key}"}
        if key:
            headers["Idempotency-Key"] = key
        return HTTP.request(method, f"{self.url}/v1/{path}", json=body, headers=headers)

    def call(self, method: str, path: str, body: object = None, key: str = "") -> Any:
        return self.request(method, path, body, key).raise_for_status().json()

    def add(self, person: str, *contacts: object) -> None:
        self.call("PUT", f"people/{person}", {})
        for contact in contacts:
            self.call("POST", f"people/{person}/contacts", contact)

    def contacts(self, person: str) -> list[str]:
        return [contact["state"] for contact in self.call("GET", f"people/{person}")["contacts"]]

    def tell(self, person: str, title: str = "Sample title", body: str = "Sample text.") -> str:
        notice = {"title": title, "body": body, "link": "https://riverton.example/sample"}
        stored = self.call("POST", f"people/{person}/notices", notice, key=str(uuid.uuid4()))
        return f"notices/{stored['id']}"

    def watch(self, application: dict[str, Any], *contacts: object) -> str:
        self.add("sample", *contacts)
        arguments = {"application_id": application["application_id"]}
        new = {"person": "sample", "source": "office", "event": "permit.decision"}
        watch = f"watches/{self.call('POST', 'watches', new | {'arguments': arguments})['id']}"
        eventually("the watch", lambda: self.call("GET", watch)["state"] == "active")
        return watch

    def deliveries(self, path: str, field: str) -> list[Any]:
        """One field of each delivery of a watch or of a direct notice."""
        found = self.call("GET", path)
        notices = found.get("notices", [found])
        return [delivery[field] for notice in notices for delivery in notice["deliveries"]]

    def wait_until_sent(self, path: str) -> None:
        eventually(f"{path} to be sent", lambda: set(self.deliveries(path, "state")) == {"sent"})
