"""dkimpy judges the signature of a mail as Postfix delivered it."""

import base64
import email.policy

import dkim
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
)

from mail_system import MailSystem
from receivers import ADDRESS, EMAIL_CONTACT

REPLY_TO = "Bürgerbüro Riverton <desk@riverton.example>"
# What canonicalization, folding and dot-stuffing each get wrong.
TITLE = "Genehmigt:  Straßenfest im Café „Zur Brücke“, with a subject that is long enough to fold"
LINES = ["Grüße, 你好", "word " * 300, "x" * 1200, ".", "..", "two spaces  ", "\ta  tab", "end"]


@pytest.mark.parametrize(
    ("key_format", "domain"),
    [
        (PrivateFormat.TraditionalOpenSSL, None),
        (PrivateFormat.PKCS8, "town.example"),
    ],
    ids=["PKCS#1", "PKCS#8 for another domain"],
)
def test_the_signature_holds_until_the_mail_is_altered(
    mail: MailSystem, key_format: PrivateFormat, domain: str | None
) -> None:
    key = rsa.generate_private_key(65537, 2048)
    public = key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    name = f"sample._domainkey.{domain or 'riverton.example'}.".encode()
    zone = {name: b"v=DKIM1; k=rsa; p=" + base64.b64encode(public)}
    watcher = mail.watcher()
    pem = key.private_bytes(Encoding.PEM, key_format, NoEncryption())
    (watcher.config.parent / "dkim.pem").write_bytes(pem)
    watcher.configure("email", reply_to=REPLY_TO)
    watcher.configure("email", "dkim", selector="sample", key_file="dkim.pem")
    if domain:
        watcher.configure("email", "dkim", domain=domain)
    watcher.start()
    watcher.add("sample", EMAIL_CONTACT)

    watcher.tell("sample", TITLE, "\n".join(LINES))

    def verifies(raw: bytes) -> bool:
        return bool(dkim.verify(raw, dnsfunc=lambda name, timeout: zone.get(name)))

    raw = mail.only_mail(ADDRESS)
    assert verifies(raw)

    parsed = email.message_from_bytes(raw, policy=email.policy.default)
    assert parsed["Subject"].split() == TITLE.split()
    assert parsed["Reply-To"] == REPLY_TO
    assert parsed["List-Unsubscribe"].strip().startswith(f"<{watcher.url}/unsubscribe/")
    assert parsed["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    text = parsed.get_body(("plain",))
    assert text and "\n".join(LINES) in text.get_content().replace("\r\n", "\n")

    tags = dkim.util.parse_tag_value(parsed["DKIM-Signature"].encode())
    signed = {name.strip() for name in tags[b"h"].decode().lower().split(":")}
    for header in [
        "From",
        "To",
        "Subject",
        "Reply-To",
        "Content-Type",
        "MIME-Version",
        "List-Unsubscribe",
        "List-Unsubscribe-Post",
    ]:
        assert header.lower() in signed
        assert not verifies(raw.replace(f"\n{header}:".encode(), f"\n{header}: x".encode(), 1))
    for added in [b"Content-Type: text/plain", b"Content-Transfer-Encoding: base64", b"Subject: x"]:
        assert not verifies(raw.replace(b"\nFrom:", b"\n" + added + b"\nFrom:", 1))
    assert not verifies(raw + b"One more line.\r\n")
