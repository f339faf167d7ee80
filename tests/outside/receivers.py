"""Where notices end up: aiosmtpd for mail, and a push service whose browser uses http_ece."""

import base64
import email.policy
import json
import os
from email.message import EmailMessage
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from typing import Any

import http_ece
import jwt
from aiosmtpd.smtp import SMTP, Envelope, Session
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

ADDRESS = "sample.citizen@example.org"
EMAIL_CONTACT = {"email": ADDRESS, "confirmed": True}


class Mailbox:
    def __init__(self) -> None:
        self.mails: list[EmailMessage] = []

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        assert envelope.rcpt_tos == [ADDRESS] and envelope.original_content
        content = envelope.original_content
        self.mails.append(email.message_from_bytes(content, policy=email.policy.default))
        return "250 OK"


def base64url(raw: bytes) -> str:
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")


class Browser:
    def __init__(self) -> None:
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.auth = os.urandom(16)
        self.posts: list[tuple[str, bytes]] = []
        posts = self.posts

        class PushService(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers["Content-Length"]))
                posts.append((self.headers["Authorization"], body))
                self.send_response(201)
                self.end_headers()

        self.service = HTTPServer(("127.0.0.1", 0), PushService)
        self.origin = f"http://127.0.0.1:{self.service.server_port}"
        Thread(target=self.service.serve_forever, daemon=True).start()

    def contact(self) -> object:
        point = self.key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": base64url(point), "auth": base64url(self.auth)}
        return {"push": {"endpoint": f"{self.origin}/sample-endpoint", "keys": keys}}

    def pushes(self, server_key: str) -> list[Any]:
        """Checks each sender as a push service would, and decrypts as a browser would."""
        point = base64.urlsafe_b64decode(server_key + "=")
        public_key = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        messages = []
        for authorization, body in self.posts:
            token = authorization.removeprefix("vapid t=").removesuffix(f", k={server_key}")
            jwt.decode(token, public_key, algorithms=["ES256"], audience=self.origin)
            plain = http_ece.decrypt(body, private_key=self.key, auth_secret=self.auth)
            messages.append(json.loads(plain))
        return messages
