"""ntfy, Apprise and a webhook, and an assistant that has no email to fall back on."""

import json
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect
from standardwebhooks import Webhook, WebhookVerificationError

from assistant import REVISIONS, Mode
from endpoints import Endpoint, Ntfy
from inspector import Inspector
from programs import HTTP, Watcher, eventually
from test_watcher_tools import converse
from visitor import visit_only

QUESTION = {"title": "Deploy the sample?", "body": "All tests pass.", "choices": ["Now", "Monday"]}


@pytest.fixture
def ntfy(watcher: Watcher, tmp_path: Path, stack: ExitStack) -> Ntfy:
    ntfy = Ntfy(tmp_path, stack, guarded=True)
    watcher.configure(email=None, push=None, ntfy={"url": ntfy.url, "token": ntfy.token})
    watcher.start()
    return ntfy


@pytest.mark.parametrize("mode", REVISIONS)
def test_an_assistant_asks_leaves_and_reads_the_answer_in_a_new_connection(
    watcher: Watcher, ntfy: Ntfy, mode: Mode
) -> None:
    watcher.run("person", "set", "sample", "--ntfy", "sample-topic")
    asked = converse(watcher, "sample", lambda it: it.call("ask", **QUESTION), "stdio", mode)

    [message] = ntfy.messages("sample-topic", 1)
    assert message["title"] == "Your assistant: “Deploy the sample?”"
    assert [action["label"] for action in message["actions"]] == QUESTION["choices"]
    statuses = [HTTP.post(action["url"]).status_code for action in message["actions"][::-1]]
    assert statuses == [204, 409]

    listed = converse(watcher, "sample", lambda it: it.call("list_notices"), "stdio", mode)
    [notice] = listed["notices"]
    assert (notice["id"], notice["answer"]) == (asked["notice"]["id"], "Monday")


def test_the_qr_code_on_the_sign_up_page_leads_to_the_question(
    watcher: Watcher, ntfy: Ntfy, tmp_path: Path
) -> None:
    asked = converse(watcher, "sample", lambda it: it.call("ask", **QUESTION), "stdio")

    with visit_only(watcher.url, "data:image") as visitor:
        inspector, page = Inspector(visitor, "en"), visitor.page
        page.goto(asked["signup_url"])
        expect(page.get_by_label("Email address")).to_have_count(0)
        visitor.press("Set up ntfy")
        inspector.look("topic", "text=Subscribe in ntfy")
        page.get_by_alt_text("QR code").screenshot(path=tmp_path / "code.png")
        scan = ["zbarimg", "--quiet", "--raw", "--nodbus", str(tmp_path / "code.png")]
        server, topic = subprocess.check_output(scan, text=True).strip().rsplit("/", 1)
        assert server == ntfy.url
        visitor.click("text=Continue, and bookmark")
        settings = page.url

        page.goto(ntfy.messages(topic, 1)[0]["click"])
        inspector.look("question", "text=Your first answer stands")
        visitor.press("Now")
        inspector.look("question-answered", "text=Your answer: Now")
        assert "/manage" not in page.content()

        watcher.add("sample", {"ntfy": {"topic": "sample-tablet"}})
        watcher.run("ask", "--person", "sample", "--title", "Lunch?", "--choices", "Yes", "No")
        page.goto(settings)
        page.click("text=Choose an order")
        visitor.press("Use this order")
        inspector.look("manage-history", "text=We begin with number 1")
    watcher.assert_never_logged(topic, ntfy.token)


@pytest.mark.parametrize("character", ["🎪", "\x01"])
def test_ntfy_takes_the_longest_message_as_a_message(
    watcher: Watcher, ntfy: Ntfy, character: str
) -> None:
    watcher.add("sample", {"ntfy": {"topic": "sample-topic"}})
    long = {"title": f"a{character * 999}", "body": f"a{character * 9999}"}
    link = "https://riverton.example/" + "a" * 1770
    watcher.call("POST", "people/sample/notices", long | {"link": link}, key="long")

    [message] = ntfy.messages("sample-topic", 1)
    assert (message["click"], message["message"][-1], "attachment" in message) == (link, "…", False)


def test_a_wrong_token_fails_the_check_and_loses_nothing(watcher: Watcher, ntfy: Ntfy) -> None:
    assert "the server answers, and takes us" in watcher.run("check")
    watcher.configure("ntfy", token="tk_" + "w" * 29)
    checked = subprocess.run([*watcher.command, "check"], capture_output=True, text=True)
    assert checked.returncode and "answered 401" in checked.stdout
    eventually("the reload", lambda: "is reloaded" in watcher.log.read_text())
    watcher.add("sample", {"ntfy": {"topic": "sample-topic"}})
    notice = watcher.tell("sample")
    eventually("a refusal", lambda: "ntfy.token" in str(watcher.deliveries(notice, "reason")))

    watcher.configure("ntfy", token=ntfy.token)

    assert len(ntfy.messages("sample-topic", 1)[0]["sequence_id"]) == 32


def test_apprise_gets_words_that_look_like_its_options(watcher: Watcher, stack: ExitStack) -> None:
    chat = Endpoint(stack)
    watcher.configure(
        "commands", "chat", run=["apprise", "-t", "{title}", "-b", "{message}", "{to}"]
    )
    watcher.start()
    watcher.add("sample", {"command": {"name": "chat", "to": f"json://{chat.address}/secret-path"}})

    watcher.wait_until_sent(watcher.tell("sample", "--version", "$(id); “größer”\n--help"))

    sent = json.loads(chat.take().body)
    assert sent["title"] == "--version"
    assert sent["message"] == "$(id); “größer”\n--help\nhttps://riverton.example/sample"
    watcher.assert_never_logged("secret-path")


def test_a_standard_webhooks_library_verifies_a_notice(watcher: Watcher, stack: ExitStack) -> None:
    agent, secret = Endpoint(stack), "whsec_c2FtcGxlIHNhbXBsZSBzYW1wbGUgc2Ft"
    watcher.start()
    watcher.add("sample", {"webhook": {"url": f"http://{agent.address}/wake", "secret": secret}})

    watcher.tell("sample", "Größe")

    post = agent.take()
    notice = Webhook(secret).verify(post.body, post.headers)
    assert (notice["title"], notice["link"]) == ("Größe", "https://riverton.example/sample")
    with pytest.raises(WebhookVerificationError):
        Webhook(secret).verify(post.body.replace(b"Sample", b"Simple"), post.headers)
