"""A full disk and a lost PostgreSQL: only what is stored is acknowledged, and nothing restarts."""

import re
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import Any

import httpx2
import pytest
from aiosmtpd.controller import Controller

from assistant import REVISIONS, book_over_http
from authority import Authority
from programs import HTTP, Office, Watcher, eventually, free_port
from receivers import EMAIL_CONTACT, Mailbox
from storage import Address, Postgres, SmallDisk, Storage

Requests = dict[str, Callable[[], httpx2.Response]]

# A service pings a connection to PostgreSQL only if that has been idle for longer, in seconds.
TRUSTED_FOR = 1


@pytest.fixture(params=[SmallDisk, Postgres])
def storage(request: pytest.FixtureRequest, open_folder: Path, stack: ExitStack) -> Any:
    return request.param(open_folder, stack)


def assert_unavailable(requests: Requests) -> None:
    # Together, because each may wait for the database before it gives up.
    with ThreadPoolExecutor(len(requests)) as pool:
        answers = zip(requests, pool.map(lambda send: send(), requests.values()), strict=True)
        assert not {name: answer.text for name, answer in answers if answer.status_code != 503}


def readiness(program: Office | Watcher) -> httpx2.Response:
    return HTTP.get(f"{program.url}/readyz")


def once_available(send: Callable[[], httpx2.Response]) -> Any:
    answers: list[httpx2.Response] = []

    def is_answered() -> bool:
        answers.append(send())
        return answers[-1].status_code != 503

    eventually("the service to recover", is_answered)
    return answers[-1].raise_for_status().json()


def start_relay(port: int, stack: ExitStack) -> Mailbox:
    mailbox = Mailbox()
    relay = Controller(mailbox, hostname="127.0.0.1", port=port)
    relay.start()
    stack.callback(relay.stop)
    return mailbox


def call_tool(office: Office, token: str, tool: str, **arguments: object) -> httpx2.Response:
    """By hand, because the MCP client hides the HTTP status."""
    revision = REVISIONS["auto"]
    headers = {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream"}
    headers |= {"MCP-Protocol-Version": revision, "Mcp-Method": "tools/call", "Mcp-Name": tool}
    meta = {
        "io.modelcontextprotocol/protocolVersion": revision,
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    params = {"name": tool, "arguments": arguments, "_meta": meta}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    return HTTP.post(f"{office.url}/mcp", json=call, headers=headers)


def test_the_watcher_refuses_what_it_cannot_store_and_delivers_the_rest(
    storage: Storage, tmp_path: Path, stack: ExitStack
) -> None:
    office, watcher = Office(tmp_path / "office"), Watcher(tmp_path / "watcher", storage.url)
    relay_port = free_port()
    office.configure("webhooks", retry=[{"every": "500ms", "times": 200}])
    watcher.configure("email", smtp_url=f"smtp://127.0.0.1:{relay_port}")
    watcher.configure("deliveries", retry=[{"every": "1s", "times": 200}])
    watcher.follow(office)
    for program in [office, watcher]:
        stack.callback(program.kill)
        program.start()
    application = book_over_http(office, "auto")
    watch = watcher.watch(application, EMAIL_CONTACT)
    # The relay is still down, so these are only in the database.
    notices = [watcher.tell("sample", f"Before {number}") for number in range(3)]

    storage.fail()

    ask, contact = watcher.request, {"email": "second@example.org", "confirmed": True}
    late = {"title": "During", "body": "Sample text.", "link": "https://riverton.example/"}
    other = {"person": "sample", "source": "office", "event": "permit.decision"}
    other_watch = other | {"arguments": {"application_id": application["reference"]}}
    requests: Requests = {
        "person": partial(ask, "PUT", "people/second", {}),
        "contact": partial(ask, "POST", "people/sample/contacts", contact),
        "notice": partial(ask, "POST", "people/sample/notices", late, "late"),
        "watch": partial(ask, "POST", "watches", other_watch),
        "stop": partial(ask, "DELETE", watch),
    }
    if isinstance(storage, Postgres):
        reads = ["people/sample", "people/sample/watches", watch, notices[0]]
        requests |= {path: partial(ask, "GET", path) for path in reads}
    office.approve(application, "")
    assert_unavailable(requests)
    assert readiness(watcher).status_code == 503
    eventually(
        "a refused webhook",
        lambda: re.search(r"will be retried.*\b503\b", office.log.read_text()),
    )

    storage.recover()

    mailbox = start_relay(relay_port, stack)
    notices.append(f"notices/{once_available(requests['notice'])['id']}")
    for path in [*notices, watch]:
        watcher.wait_until_sent(path)
    subjects = [mail["Subject"] for mail in mailbox.mails]
    assert len(subjects) == 5 and set(subjects) > {"Before 0", "Before 1", "Before 2", "During"}
    assert any(application["reference"] in subject for subject in subjects)
    eventually("readiness", lambda: readiness(watcher).status_code == 200)
    assert watcher.contacts("sample") == ["active"]
    assert ask("GET", "people/second").status_code == 404


def test_the_office_refuses_what_it_cannot_store_and_tells_the_rest(
    storage: Storage, watcher: Watcher, tmp_path: Path, stack: ExitStack
) -> None:
    office, relay_port = Office(tmp_path / "office", storage.url), free_port()
    office.configure("webhooks", retry=[{"every": "500ms", "times": 200}])
    mailbox = start_relay(relay_port, stack)
    watcher.configure("email", smtp_url=f"smtp://127.0.0.1:{relay_port}")
    watcher.follow(office)
    for program in [office, watcher]:
        stack.callback(program.kill)
        program.start()
    citizens = ["other-citizen", "sample-citizen"]
    applications = before, during = [book_over_http(office, "auto", name) for name in citizens]
    watches = [watcher.watch(application, EMAIL_CONTACT) for application in applications]
    clerk = {"Authorization": f"Bearer {office.token('sample-clerk', 'clerk')}"}
    tool = partial(call_tool, office, office.token("sample-citizen", "citizen"))

    def approve(application: Any) -> httpx2.Response:
        url = f"{office.url}/v1/applications/{application['application_id']}/decision"
        return HTTP.post(url, json={"decision": "APPROVED", "detail": "Enjoy."}, headers=clerk)

    # With the watcher away, this decision is only in the office's database.
    watcher.kill()
    approve(before).raise_for_status()

    storage.fail()

    day = date.today() + timedelta(days=60)
    plan = {"starts_at": f"{day}T12:00:00", "ends_at": f"{day}T22:00:00", "attendees": 200}
    requests: Requests = {
        "decision": partial(approve, during),
        "draft": partial(tool, "select_permit_type", permit_type="festival", **plan),
    }
    if isinstance(storage, Postgres):
        requests["status"] = partial(tool, "check_status")
    assert_unavailable(requests)
    assert readiness(office).status_code == 503

    storage.recover()

    watcher.start()
    watcher.wait_until_sent(watches[0])
    # A 409 here would mean that the refused decision was stored after all.
    once_available(requests["decision"])
    watcher.wait_until_sent(watches[1])
    assert once_available(requests["draft"])["result"]["structuredContent"]["selected"]
    for application, mail in zip(applications, mailbox.mails, strict=True):
        assert application["reference"] in mail["Subject"]


def test_the_watcher_finds_its_way_back_from_a_standby(
    open_folder: Path, tmp_path: Path, stack: ExitStack
) -> None:
    primary = Postgres(open_folder, stack)
    address = Address(primary, stack)
    watcher = Watcher(tmp_path / "watcher", address.url)
    standby, mailbox = primary.standby(stack), Mailbox()
    watcher.configure("email", smtp_url=mailbox.open(stack))
    stack.callback(watcher.kill)
    watcher.start()
    watcher.add("sample", EMAIL_CONTACT)
    tell = partial(watcher.request, "POST", "people/sample/notices", {"title": "Sample"}, "key")
    requests: Requests = {"notice": tell, "readiness": partial(readiness, watcher)}

    address.point_at(standby)
    # These may meet only connections that were cut. The next ones reach the standby.
    assert_unavailable(requests)
    time.sleep(TRUSTED_FOR)
    assert_unavailable(requests)
    assert address.clients
    # Unlike a restart, a changed name leaves the connections to the standby open.
    address.server = primary

    watcher.wait_until_sent(f"notices/{once_available(tell)['id']}")
    assert readiness(watcher).status_code == 200
    assert len(mailbox.mails) == 1


def test_a_server_with_a_name_must_prove_it_unless_the_url_says_otherwise(
    open_folder: Path, watcher: Watcher, authority: Authority, stack: ExitStack
) -> None:
    server = Postgres(open_folder, stack)

    def refusal(host: str, more: str = "") -> str:
        options = f"hostaddr=127.0.0.1&sslrootcert={authority.file}{more}"
        watcher.configure(database=f"postgres://lasthop@{host}:{server.port}/postgres?{options}")
        command = [*watcher.command, "key", "list"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        return done.stderr if done.returncode else ""

    assert "sslmode" in refusal("db.example")
    assert not refusal("db.example", "&sslmode=disable")

    server.offer_tls(authority.ca.issue_cert("db.example").private_key_and_cert_chain_pem.bytes())

    assert not refusal("db.example")
    assert re.search("not valid for name.*sslmode", refusal("other.example"))
    assert not refusal("other.example", "&sslmode=require")
    assert not refusal("localhost")
