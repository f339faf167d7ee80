"""An office and a watcher that know each other, with a relay and a push service to send to."""

from contextlib import ExitStack
from email.message import EmailMessage
from typing import Any

from programs import Office, Watcher, eventually
from push_services import PlainPushService
from receivers import Browser, Mailbox

DETAIL = "Music ends at 22:00. Café stalls stay on the paths."


class Town:
    def __init__(self, office: Office, watcher: Watcher, stack: ExitStack) -> None:
        self.office, self.watcher, self.mailbox = office, watcher, Mailbox()
        self.push_service = PlainPushService()
        stack.callback(self.push_service.stop)
        self.browser = Browser(self.push_service)
        watcher.configure("email", smtp_url=self.mailbox.open(stack))
        watcher.follow(office)
        self.restart()

    def restart(self) -> None:
        for program in [self.office, self.watcher]:
            program.kill()
            program.start()

    def next_mail(self) -> EmailMessage:
        return self.mailbox.take()

    def server_key(self) -> str:
        return str(self.watcher.call("GET", "push/key")["public_key"])

    def receipt(self, application: Any) -> object:
        return self.office.show(application).get("notice")

    def wait_for_receipt(self, application: Any, state: str) -> None:
        eventually(f"the receipt `{state}`", lambda: self.receipt(application) == state)
