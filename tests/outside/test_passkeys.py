"""The built-in sign-in from `init`, by the official clients and Chromium's virtual passkeys."""

import asyncio
import json
import re
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue
from typing import Any

import httpx2
import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth, ServerSettings
from mcp.client.streamable_http import streamable_http_client
from playwright.sync_api import expect

from assistant import Host, apply_and_pay, book
from authority import Authority
from inspector import Inspector
from npm_host import NpmClient
from programs import Office, eventually, free_port
from receivers import ADDRESS, text_of
from town import Town
from visitor import Visitor, visit

# Takes the link that a client opens, and gives the address at which the browser ends.
Person = Callable[[str], str]


def serve(stack: ExitStack, port: int, document: object, tls: Authority | None = None) -> None:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body := json.dumps(document).encode())))
            self.end_headers()
            self.wfile.write(body)

    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    if tls:
        server.socket = tls.server().wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    stack.callback(server.shutdown)


def as_python(url: str, redirect: str, document: str | None, person: Person, talk: Any) -> Any:
    links: Queue[str] = Queue()

    async def open_url(link: str) -> None:
        links.put(link)

    async def connect() -> Any:
        # A document names its redirects beforehand, so they cannot hold a hash of the issuer.
        fixed = ServerSettings(redirect_uri=redirect, allow_fixed_redirect_uri=True)
        auth = BrowserAuth(
            "Sample assistant",
            client_metadata_url=document,
            server_settings={url: fixed} if document else None,
            open_url=open_url,
        )
        async with asyncio.timeout(120), httpx2.AsyncClient(auth=auth, trust_env=False) as http:
            return await talk(streamable_http_client(url, http_client=http))

    # Playwright has this thread's event loop.
    with ThreadPoolExecutor() as threads:
        errand = threads.submit(asyncio.run, connect())
        eventually("the client's link", lambda: errand.done() or not links.empty())
        assert not errand.done(), errand.result()
        person(links.get())
        return errand.result()


def as_typescript(
    url: str, redirect: str, document: str | None, person: Person, stack: ExitStack
) -> Any:
    client = NpmClient(stack)
    serve(stack, httpx2.URL(redirect).port or 0, "You can close this page.")
    link = client.order("beginSignIn", url=url, redirectUrl=redirect, clientMetadataUrl=document)
    client.order("finishSignIn", url=url, back=person(link))

    async def connect() -> Any:
        async with client.connect(Host(), url=url) as call:
            return await apply_and_pay(call)

    with ThreadPoolExecutor() as threads:
        return threads.submit(asyncio.run, connect()).result()


def leave_for_the_client(visitor: Visitor) -> str:
    """What the client's own page then does is not ours to judge."""
    faults = list(visitor.faults)
    visitor.click("button[value=allow]")
    back = visitor.page.url
    visitor.page.goto("about:blank")
    visitor.faults[:] = faults
    assert "/connect/" not in back
    return back


@pytest.fixture
def named_town(office: Office, town: Town) -> Town:
    office.use_the_first_host()
    assert office.url.startswith("http://localhost:")
    town.watcher.follow(office)
    town.restart()
    return town


@pytest.mark.parametrize("by_document", [False, True], ids=["dynamically", "by-a-document"])
@pytest.mark.parametrize("client", ["python", "typescript"])
def test_a_client_registers_signs_in_by_passkey_and_finishes_an_application(
    named_town: Town, authority: Authority, stack: ExitStack, client: str, by_document: bool
) -> None:
    office, redirect, document = named_town.office, f"http://127.0.0.1:{free_port()}/callback", None
    if by_document:
        document = f"https://127.0.0.1:{(port := free_port())}/client.json"
        about = {"client_id": document, "client_name": "Sample assistant"}
        serve(stack, port, about | {"redirect_uris": [redirect]}, authority)
        office.configure("network", allow=["127.0.0.1/32"])
        office.kill()
        office.start(SSL_CERT_FILE=str(authority.file))

    with visit(named_town) as visitor:
        page, inspector = visitor.page, Inspector(visitor, "en")
        visitor.origins += ("http://127.0.0.1:",)
        visitor.get_a_new_device()

        def look(name: str, proof: str) -> None:
            """The pages are the same for every client, so axe judges them once."""
            expect(page.locator(proof).first).to_be_visible()
            if client == "python" and by_document:
                inspector.look(name, proof)

        def person(link: str) -> str:
            inspector.open(link)
            look("connect-sign-in", "[data-passkey=create] button")
            visitor.press("Make an account with a passkey")
            look("recovery-code", "#code")
            visitor.click("a.button")
            look("connect", "button[value=allow]")
            said = "described at 127.0.0.1" if by_document else "nobody has checked it"
            expect(page.locator("main")).to_contain_text(said)
            return leave_for_the_client(visitor)

        url = f"{office.url}/mcp"
        if client == "python":
            application = as_python(url, redirect, document, person, lambda it: book(it, "auto"))
        else:
            application = as_typescript(url, redirect, document, person, stack)
        assert office.payments(application) == [(47_000, "succeeded")]

        visitor.context.clear_cookies()
        inspector.open(application["status_url"])
        visitor.press("Use your passkey")
        expect(page.locator("main")).to_contain_text("Waiting for a decision")
        inspector.open(f"{office.url}/account")
        look("account", "text=Sample assistant")


def test_a_citizen_with_a_lost_phone_gets_in_by_code_and_ends_its_passkey(named_town: Town) -> None:
    account = f"{named_town.office.url}/account"
    with visit(named_town) as visitor:
        page = visitor.page
        visitor.get_a_new_device()
        page.goto(account)
        visitor.press("Make an account with a passkey")
        code = page.inner_text("#code")

        visitor.context.clear_cookies()
        visitor.get_a_new_device()
        page.goto(account)
        page.click("text=Use your passkey")
        expect(page.get_by_text("This device gave no passkey")).to_be_visible()
        page.fill("#token", code.lower())
        visitor.press("Sign in")
        visitor.press("Add a passkey")
        visitor.click("[name=passkey] >> nth=0")
        expect(page.locator("[name=passkey]")).to_have_count(1)
        visitor.submit("/sign-out")
        page.goto(account)
        visitor.press("Use your passkey")
        visitor.click("[name=passkey]")
        visitor.submit("/sign-out")
        page.goto(account)
        visitor.press("Use your passkey")
        expect(page.get_by_role("alert").first).to_contain_text("does not open this page")


def test_a_clerk_joins_by_passkey_which_is_no_citizens(named_town: Town) -> None:
    office = named_town.office
    with visit(named_town) as visitor:
        page, inspector = visitor.page, Inspector(visitor, "en")
        visitor.get_a_new_device()
        office.run("clerk", "invite", "Second sample clerk")
        inspector.open(office.run("clerk", "invite", "Sample clerk"))
        inspector.look("join", "[data-passkey] button")
        visitor.press("Make an account with a passkey")
        visitor.click("a.button")
        visitor.submit("/sign-out")
        visitor.press("Use your passkey")
        inspector.open(f"{office.url}/desk/clerks")
        inspector.look("clerks", "text=Remove Second sample clerk")
        inspector.open(f"{office.url}/desk/account")
        inspector.look("clerk-account", "[name=passkey]")

        page.goto(f"{office.url}/apply")
        visitor.press("Use your passkey")
        expect(page.get_by_role("alert").first).to_contain_text("does not open this page")


def test_a_client_reaches_a_persons_own_watcher_by_a_code(town: Town) -> None:
    watcher, redirect = town.watcher, f"http://127.0.0.1:{free_port()}/callback"
    watcher.add("sample", {"email": ADDRESS, "confirmed": True})

    async def talk(server: Any) -> Any:
        async with Client(server) as client:
            return (await client.call_tool("list_notices", {})).structured_content

    with visit(town) as visitor:
        inspector = Inspector(visitor, "en")
        visitor.origins += ("http://127.0.0.1:",)

        def person(link: str) -> str:
            inspector.open(link)
            inspector.look("watcher-connect", "#address")
            visitor.page.fill("#address", ADDRESS.upper())
            visitor.click("button[value=allow]")
            inspector.look("watcher-connect-code", "#code")
            [code] = re.findall(r"\d{4} \d{4}", text_of(town.next_mail()))
            visitor.page.fill("#code", code)
            watcher.tell("sample", "A sample title")
            return leave_for_the_client(visitor)

        notices = as_python(f"{watcher.url}/mcp", redirect, None, person, talk)
    assert "A sample title" in json.dumps(notices)
