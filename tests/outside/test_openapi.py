"""Schemathesis holds a watcher, with people, watches and notices in it, to its own document."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

from aiosmtpd.controller import Controller
from aiosmtpd.handlers import Sink

from assistant import book_over_http
from programs import HTTP, Office, Watcher, free_port, toml
from push_services import PlainPushService
from receivers import EMAIL_CONTACT, Browser
from sources import APPROVED, Sources

CHECKS = {
    # JSON Schema cannot say which sources, time zones and curve points there are, nor count bytes.
    "positive_data_acceptance": {"enabled": False},
}
OPERATIONS: list[object] = [
    # A webhook for a subscription that is not known yet gets 503, so that the source tries again.
    {
        "include-operation-id": "receive_webhook",
        "checks": {"not_a_server_error": {"expected-statuses": ["2xx", "4xx", "503"]}},
    },
    # DELETE only stops a watch, which can still be read.
    {"include-operation-id": "get_watch", "checks": {"use_after_free": {"enabled": False}}},
]


def seed(watcher: Watcher, office: Office, browser: Browser) -> dict[str, list[object]]:
    """Gives the ids under each route. The last of each kind is the spare."""
    application = book_over_http(office, "auto")
    decision = watcher.watch(application, EMAIL_CONTACT, browser.contact())
    office.approve(application, "Sample detail.")
    watcher.wait_until_sent(decision)
    watcher.add("ada", EMAIL_CONTACT, browser.contact())
    watcher.add("spare")
    poll = {"source": "shop", "tool": "check_status", "every": "1h", "token": "sample-token"}
    polls = [watcher.call("POST", "watches", poll | {"person": it}) for it in ["ada", "sample"]]
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    planned = {"title": "Sample plan", "send_at": tomorrow.isoformat()}
    notices = [
        watcher.call("GET", decision)["notices"][0],
        watcher.call("GET", watcher.tell("ada")),
        # Only one that has not gone out can be cancelled.
        watcher.call("POST", "people/ada/notices", planned, key="sample-planned"),
    ]
    return {
        "people": ["ada", "sample", "spare"],
        "watches": [watch["id"] for watch in [watcher.call("GET", decision), *polls]],
        "notices": [notice["id"] for notice in notices],
    }


def configure(folder: Path, watcher: Watcher, seeds: dict[str, list[object]]) -> None:
    def often(name: str) -> object:
        return {"dictionary": name, "probability": 0.7}

    with_seeds = [
        {"include-path-regex": f"^/v1/{name}/", "parameters": {'"path.id"': often(name)}}
        for name in seeds
    ]
    config = {
        "hooks": str(Path(__file__).with_name("schemathesis_hooks.py")),
        "headers": {"Authorization": f"Bearer {watcher.key}"},
        "seed": int(os.environ.get("SCHEMATHESIS_SEED", "1")),
        "generation": {
            "max-examples": int(os.environ.get("SCHEMATHESIS_EXAMPLES", "15")),
            "database": "none",
        },
        # These judge the speed of the machine.
        "suppress-health-check": ["too_slow"],
        "checks": CHECKS,
        "dictionaries": {name: {"values": ids} for name, ids in seeds.items()},
        "operations": OPERATIONS + with_seeds,
    }
    lines = [f"{key} = {toml(value)}\n" for key, value in config.items()]
    (folder / "schemathesis.toml").write_text("".join(lines))


def test_schemathesis_finds_no_server_error_and_no_mismatch(
    watcher: Watcher, office: Office, sources: Sources, stack: ExitStack, tmp_path: Path
) -> None:
    relay, push_service = Controller(Sink(), "127.0.0.1", free_port()), PlainPushService()
    relay.start()
    stack.callback(relay.stop)
    stack.callback(push_service.stop)
    watcher.configure("email", smtp_url=f"smtp://127.0.0.1:{relay.port}")
    watcher.follow(office)
    sources.add("shop", "http", "status.py", tools=["check_status"]).write("status", APPROVED)
    watcher.start()
    seeds = seed(watcher, office, Browser(push_service))
    configure(tmp_path, watcher, seeds)
    # From a file, because it leaves out the route that it loads the document from.
    document = HTTP.get(f"{watcher.url}/openapi.json")
    (tmp_path / "openapi.json").write_text(document.text)
    successes = tmp_path / "successes"
    settings = {
        "endpoint": f"{push_service.origin}/made-up",
        "spares": {one: ids[-1] for ids in seeds.values() for one in ids},
        "successes": str(successes),
    }

    subprocess.run(
        [sys.executable, "-m", "schemathesis.cli", "run", "openapi.json", "--url", watcher.url],
        cwd=tmp_path,
        env=os.environ | {"SAMPLE_SETTINGS": json.dumps(settings), "NO_PROXY": "127.0.0.1"},
        check=True,
    )

    paths = document.json()["paths"]
    described = {f"{method.upper()} {path}" for path, item in paths.items() for method in item}
    # It cannot sign a webhook.
    assert described - set(successes.read_text().splitlines()) == {"POST /hooks/{source}"}
    # The 503 that is allowed above must not hide a fault of the database.
    assert "a request failed" not in watcher.log.read_text()
