"""Questions as tasks of the official npm client and server."""

import json
import subprocess
from pathlib import Path

from programs import HTTP
from receivers import text_of
from sources import Sources


def answer_the_mail(sources: Sources, about: str, choice: int) -> None:
    while about not in (text := text_of(sources.mailbox.take())):
        pass
    link = next(word for word in text.split() if "/notice/" in word)
    assert HTTP.post(link, data={"choice": str(choice)}).status_code == 303


def test_ask_is_a_task_that_outlives_its_connection(sources: Sources) -> None:
    watcher = sources.watcher
    watcher.configure("assistants", own_words=True)
    sources.start()
    key = watcher.call("POST", "people/sample/key")["key"]
    command = ["node", str(Path(__file__).parent / "asker.mjs"), f"{watcher.url}/mcp", key]
    host = sources.stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
    sources.stack.callback(host.kill)

    answer_the_mail(sources, "Kept", 1)

    dropped, kept = json.loads(host.communicate(timeout=60)[0])
    assert (dropped["status"], kept["status"]) == ("cancelled", "completed")
    assert kept["result"]["structuredContent"]["notice"]["answer"] == "Monday"


def test_a_watched_task_gets_the_answer_that_the_person_gave_on_the_page(sources: Sources) -> None:
    printer = sources.add("printer", "http", "printer.mjs")
    sources.start()
    watch = sources.watch(printer, task="sample-job")
    sizes = [{"const": "a4", "title": "Small"}, {"const": "a1", "title": "Large"}]
    schema = {"type": "object", "properties": {"size": {"type": "string", "oneOf": sizes}}}
    params = {"mode": "form", "message": "Which size?", "requestedSchema": schema}

    printer.write("question", {"paper": {"method": "elicitation/create", "params": params}})
    answer_the_mail(sources, "Which size?", 1)

    assert "paper.content.size: a1" in text_of(sources.mailbox.take())
    sources.wait_for_state(watch, "done")
