"""Someone at the `chromium` on PATH, driven by Playwright."""

import html
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from email.message import EmailMessage
from typing import Any

from playwright.sync_api import BrowserContext, CDPSession, ConsoleMessage, Request, sync_playwright

from programs import Office
from town import Town


class Visitor:
    office: Office

    def __init__(self, context: BrowserContext, urls: tuple[str, ...]) -> None:
        self.context, self.page = context, context.pages[0]
        self.origins = tuple(f"{url}/" for url in urls)
        self.faults: list[str] = []
        self.opened: set[str] = set()
        self.device: tuple[CDPSession, dict[str, str]] | None = None
        context.on("request", self.on_request)
        context.on("console", self.on_console)
        context.on("weberror", lambda thrown: self.faults.append(f"uncaught: {thrown.error}"))

    def on_request(self, request: Request) -> None:
        if not request.url.startswith(self.origins):
            self.faults.append(f"request to {request.url}")
        if request.is_navigation_request():
            self.opened.add(request.url)

    def on_console(self, message: ConsoleMessage) -> None:
        """Chromium reports here what a content security policy blocks."""
        url = message.location["url"]
        # It also logs the status of a page that is rightly a refusal.
        is_refusal = url in self.opened and "responded with a status of" in message.text
        if message.type == "error" and not is_refusal:
            self.faults.append(f"console at {url}: {message.text}")

    def click(self, selector: str) -> None:
        """Clicks something that leads to a new page, and waits for that."""
        with self.page.expect_event("load"):
            self.page.click(selector)

    def press(self, button: str) -> None:
        self.click(f'role=button[name="{button}"]')

    def submit(self, action: str, **fields: str) -> None:
        """Finds the form by where it posts, which is the same in every language."""
        form = f"form[action*='{action}']"
        for name, value in fields.items():
            self.page.fill(f"{form} [name={name}]", value)
        self.click(f"{form} button:visible")

    def get_a_new_device(self) -> None:
        """Chromium's virtual authenticator, with no passkey on it. It replaces any earlier one."""
        if self.device:
            session, device = self.device
            session.send("WebAuthn.removeVirtualAuthenticator", device)
        else:
            session = self.context.new_cdp_session(self.page)
            session.send("WebAuthn.enable")
        abilities = dict.fromkeys(["hasResidentKey", "hasUserVerification", "isUserVerified"], True)
        options = {"protocol": "ctap2", "transport": "internal", **abilities}
        self.device = (
            session,
            session.send("WebAuthn.addVirtualAuthenticator", {"options": options}),
        )

    def sign_in(self, role: str) -> None:
        self.submit("/sign-in", token=self.office.token(f"sample-{role}", role))

    def begin_signup(self, application: Any) -> None:
        self.page.goto(application["notify_url"])
        self.sign_in("citizen")
        self.press("Continue")

    def follow(self, mail: EmailMessage, route: str) -> None:
        [link] = re.findall(f'href="([^"]*{route}[^"]*)"', html.unescape(html_of(mail)))
        self.page.goto(link)


def html_of(mail: EmailMessage) -> str:
    part = mail.get_body(("html",))
    assert part
    return str(part.get_content())


@contextmanager
def visit(town: Town, **options: Any) -> Iterator[Visitor]:
    with visit_only(town.office.url, town.watcher.url, **options) as visitor:
        visitor.office = town.office
        yield visitor


@contextmanager
def visit_only(*urls: str, **options: Any) -> Iterator[Visitor]:
    """Fails if a page logs an error, or asks anything of a third party."""
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on PATH"
    # A profile on disk, because a private window has no notifications.
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch_persistent_context(
            "", executable_path=chromium, args=["--disable-gpu", "--disable-quic"], **options
        ) as context,
    ):
        visitor = Visitor(context, urls)
        yield visitor
    assert not visitor.faults, "\n".join(visitor.faults)
