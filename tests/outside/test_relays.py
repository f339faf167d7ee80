"""Each encrypted form of `smtp_url`, against aiosmtpd with a password."""

import ssl
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from assistant import book_over_http
from programs import Office, Watcher, eventually, free_port
from receivers import EMAIL_CONTACT, Mailbox

STARTTLS = "smtp://sample:p%2Fw@127.0.0.1:{}?tls=required"
TLS = "smtps://sample:p%2Fw@127.0.0.1:{}"


def authenticate(*arguments: Any) -> AuthResult:
    return AuthResult(success=tuple(arguments[-1]) == (b"sample", b"p/w"), handled=False)


# aiosmtpd does not see that implicit TLS is TLS, and warns of a password in the clear.
@pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")
@pytest.mark.parametrize(
    ("url", "encryption", "certified_name", "fault"),
    [
        (STARTTLS, "tls_context", "127.0.0.1", None),
        (TLS, "ssl_context", "127.0.0.1", None),
        (STARTTLS, None, "127.0.0.1", "does not offer STARTTLS"),
        (STARTTLS, "tls_context", "other.example", "certificate"),
        (TLS, "ssl_context", "other.example", "certificate"),
        (TLS.replace("p%2Fw", "wrong"), "ssl_context", "127.0.0.1", "535"),
    ],
)
def test_mail_goes_only_to_a_relay_that_is_what_the_url_says(
    office: Office,
    tmp_path: Path,
    url: str,
    encryption: str | None,
    certified_name: str,
    fault: str | None,
) -> None:
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(certified_name).configure_cert(context)
    options: dict[str, Any] = {encryption: context} if encryption else {}
    options |= {"authenticator": authenticate, "auth_required": True, "auth_require_tls": False}
    mailbox = Mailbox()
    relay = Controller(mailbox, hostname="127.0.0.1", port=free_port(), **options)
    watcher = Watcher(tmp_path / "watcher", office, url.format(relay.port))
    application = book_over_http(office, "auto")
    office.approve(application, "")

    with ExitStack() as stack:
        relay.start()
        stack.callback(relay.stop)
        stack.callback(watcher.kill)
        watcher.start(SSL_CERT_FILE=stack.enter_context(authority.cert_pem.tempfile()))
        watch = watcher.watch(application, EMAIL_CONTACT)

        eventually("an attempt", lambda: mailbox.mails or any(watcher.deliveries(watch, "reason")))

        assert len(mailbox.mails) == (0 if fault else 1)
        if fault:
            assert fault in watcher.deliveries(watch, "reason")[0]
            assert watcher.deliveries(watch, "state") == ["queued"]
