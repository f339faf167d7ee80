"""SMS, held against Twilio's API description and its own library's signatures."""

import json
import os
import re
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import pytest
from jsonschema import Draft202012Validator, ValidationError
from twilio.request_validator import RequestValidator

from endpoints import Endpoint
from inspector import Inspector
from programs import HTTP, Watcher
from visitor import visit_only

# Twilio ships its description in this package.
DESCRIPTION = Path(__file__).parent / "node_modules/@twilio-alpha/mcp/twilio-oai/spec/json"


@pytest.fixture(scope="module")
def paths() -> Any:
    return json.loads((DESCRIPTION / "twilio_api_v2010.json").read_text())["paths"]


@pytest.fixture
def requests() -> list[Any]:
    """What the mock Twilio of `cargo test` was sent."""
    return list(map(json.loads, Path(os.environ["TWILIO_REQUESTS"]).read_text().splitlines()))


def check(request: Any, paths: Any) -> None:
    [(operation, values)] = [
        (operations[request["method"].lower()], found.groupdict())
        for path, operations in paths.items()
        if (found := re.fullmatch(re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", path), request["path"]))
    ]
    for parameter in operation["parameters"]:
        Draft202012Validator(parameter["schema"]).validate(values[parameter["name"]])
    if request["method"] == "POST":
        schema = operation["requestBody"]["content"][request["type"]]["schema"]
        Draft202012Validator(schema | {"additionalProperties": False}).validate(request["form"])


def test_every_request_fits_the_description_and_a_spoilt_one_does_not(
    requests: list[Any], paths: Any
) -> None:
    for request in requests:
        check(request, paths)
    assert {request["method"] for request in requests} == {"GET", "POST"}
    fields = {field for request in requests for field in request["form"]}
    assert fields == {"To", "From", "MessagingServiceSid", "Body", "StatusCallback"}

    text = next(request for request in requests if request["form"])
    for spoilt in [{"form": text["form"] | {"Text": ""}}, {"path": text["path"].replace("AC", "")}]:
        with pytest.raises(ValidationError):
            check(text | spoilt, paths)


def test_a_number_is_confirmed_in_the_browser_and_stopped_by_a_signed_reply(
    watcher: Watcher, stack: ExitStack
) -> None:
    twilio, account = Endpoint(stack), {"account": "AC" + "0" * 32, "token": "sample-token"}
    sender = {"from": "+4915100000000", "countries": ["de"], "url": f"http://{twilio.address}"}
    watcher.configure(sms=account | sender, ntfy={"url": f"http://{twilio.address}"})
    watcher.start()

    with visit_only(watcher.url) as visitor:
        inspector = Inspector(visitor, "en")
        visitor.page.goto(watcher.run("person", "set", "sample"))
        visitor.submit("/sms", phone="030 123456")
        inspector.look("signup-landline", "#phone[aria-invalid]")
        visitor.submit("/sms", phone="0151 1234 5678")
        inspector.look("check-phone", "text=+4915112345678")
        text = dict(parse_qsl(twilio.take().body.decode()))
        visitor.submit("/code", code=re.findall(r"\d{6}", text["Body"])[0])
    assert watcher.contacts("sample") == ["active"]

    url, reply = f"{watcher.url}/sms?a=b", {"From": text["To"], "Body": "Arrêt", "FromCity": ""}
    signature = RequestValidator(account["token"]).compute_signature(url, reply)
    HTTP.post(url, data=reply, headers={"X-Twilio-Signature": signature}).raise_for_status()
    assert watcher.contacts("sample") == ["unsubscribed"]
    watcher.assert_never_logged("15112345678", account["token"])
