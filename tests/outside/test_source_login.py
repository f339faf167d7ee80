"""A person signs in to a server on the official SDK, behind oidc-provider, in Chromium."""

import shutil
import subprocess
from contextlib import ExitStack
from copy import copy
from pathlib import Path
from typing import Any

from playwright.sync_api import expect

from inspector import Inspector
from programs import HTTP, Watcher, eventually, free_port, serve_script
from sources import Server, Sources
from storage import Postgres
from test_watcher_tools import converse
from visitor import Visitor, visit_only

TICKET = {"tool": "my_ticket", "every": "1s", "pointer": "/status"}


class Tracker:
    """Its access tokens last three seconds, and its refresh tokens work once."""

    def __init__(self, sources: Sources) -> None:
        port = free_port()
        self.issuer = f"http://localhost:{port}"
        settings = {"issuer": self.issuer, "scope": "tickets", "clients": [], "tokenSeconds": 3}
        serve_script("identity_provider.mjs", port, sources.stack, **settings)
        self.server = Server(sources.folder / "tracker", "tracker.py")
        self.server.environment["SAMPLE_ISSUER"] = self.issuer
        self.server.write("status", "open")
        sources.stack.callback(self.server.kill)
        self.server.start()
        url = f"http://127.0.0.1:{self.server.port}/mcp"
        sources.watcher.configure("sources", "tracker", url=url)

    def counts(self) -> Any:
        return HTTP.get(f"{self.issuer}/counts").json()

    def let_refreshes_pass(self, more: int) -> None:
        enough = self.counts()["refreshed"] + more
        eventually("more refreshes", lambda: self.counts()["refreshed"] >= enough)

    def log_in(self, visitor: Visitor) -> None:
        visitor.press("Continue to tracker")
        visitor.page.get_by_label("Account").fill("sample-resident")
        visitor.press("Log in")
        expect(visitor.page.locator("h1")).to_have_text("You are signed in to tracker")


def second_node(first: Watcher, stack: ExitStack) -> Watcher:
    node, listen = copy(first), f"127.0.0.1:{free_port()}"
    node.config, node.log = first.config.with_name("second.toml"), first.log.with_name("second.log")
    node.command, node.url = [*first.command[:-1], str(node.config)], f"http://{listen}"
    shutil.copy(first.config, node.config)
    node.configure(listen=listen)
    stack.callback(node.kill)
    node.start()
    return node


def restart(node: Watcher) -> None:
    assert node.process
    node.process.terminate()
    assert node.process.wait() == 0
    node.start()


def test_a_grant_lasts_on_two_nodes_through_restarts_until_erasure_revokes_it(
    open_folder: Path, tmp_path: Path, stack: ExitStack
) -> None:
    first = Watcher(tmp_path / "watcher", Postgres(open_folder, stack).url)
    stack.callback(first.kill)
    sources = Sources(first, tmp_path, stack)
    tracker = Tracker(sources)
    sources.start()
    second = second_node(first, stack)

    command = [*first.command, "login", "tracker", "--person", "sample"]
    login = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(login.kill)
    assert login.stdout
    with visit_only(first.url, tracker.issuer) as visitor:
        visitor.page.goto(login.stdout.readline())
        Inspector(visitor, "en").look("login", "text=s•••@example.org")
        tracker.log_in(visitor)
    assert login.wait() == 0
    watches = [sources.watch(tracker.server, **TICKET, arguments={"number": n}) for n in range(8)]

    for node in [first, second, first, second]:
        tracker.let_refreshes_pass(2)
        restart(node)
    tracker.let_refreshes_pass(2)
    tracker.server.write("status", "closed")

    assert sources.mailbox.take()["Subject"] == "status is now closed (tracker)"
    assert {sources.read(watch)["state"] for watch in watches} == {"active"}
    assert (tracker.counts()["refused"], tracker.counts()["revoked"]) == (0, 0)
    first.request("DELETE", "people/sample").raise_for_status()
    eventually("the revocation", lambda: tracker.counts()["revoked"])
    assert sources.mailbox.mails == []


def test_an_assistants_link_leads_by_a_code_to_a_working_watch(sources: Sources) -> None:
    tracker = Tracker(sources)
    sources.start()
    wish = TICKET | {"source": "tracker", "arguments": {"number": 1}}
    reply = converse(sources.watcher, "sample", lambda it: it.call("watch", **wish), "stdio")

    with visit_only(sources.watcher.url, tracker.issuer) as visitor:
        inspector = Inspector(visitor, "en")
        visitor.page.goto(reply["login_url"])
        visitor.press("Send me a code")
        mail = sources.mailbox.take()
        visitor.page.get_by_label("Code").fill("0000")
        visitor.press("Continue to tracker")
        inspector.look("login-wrong-code", "text=This code is wrong")
        visitor.page.get_by_label("Code").fill(mail["Subject"].split(" is ")[0])
        tracker.log_in(visitor)
        inspector.look("login-done", ".panel.good")
        sources.wait_for_state(f"watches/{reply['watch']['id']}", "active")

        visitor.follow(mail, "/manage/")
        inspector.look("manage-signed-in", "text=Signed in")
        visitor.press("Sign out tracker")
        eventually("the revocation", lambda: tracker.counts()["revoked"])
