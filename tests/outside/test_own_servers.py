"""The servers that a person has set up for their assistant, on the official SDKs."""

import json
from pathlib import Path

import pytest

from programs import eventually
from receivers import text_of
from sources import Server, Sources, Transport

KEY, URI = "sample-secret-key", "notes://sample/todo.md"
HEADERS = {"X-API-Key": KEY}


def notes_in(sources: Sources, name: str, script: str, *options: str) -> Server:
    server = Server(sources.folder / name, script, *options)
    server.write("notes", "Buy milk")
    sources.stack.callback(server.kill)
    return server


def entry_for(server: Server, transport: Transport, **more: object) -> dict[str, object]:
    if transport == "http":
        server.start()
        return {"url": f"http://127.0.0.1:{server.port}/mcp"} | more
    command, *arguments = server.command
    return {"command": command, "args": arguments, "env": server.environment | {"SAMPLE_KEY": KEY}}


def list_for_the_assistant(sources: Sources, **entries: object) -> None:
    file = sources.folder / "claude_desktop_config.json"
    file.write_text(json.dumps({"globalShortcut": "", "mcpServers": entries}, indent=2))
    sources.watcher.configure(mcp_servers=[str(file)])


def test_an_unedited_file_gives_three_working_watches(
    sources: Sources, monkeypatch: pytest.MonkeyPatch
) -> None:
    local, keyed, unwatched = (
        notes_in(sources, name, "legacy_notes.mjs") for name in ["local", "keyed", "unwatched"]
    )
    old = notes_in(sources, "old", "legacy_notes.mjs", "sse")
    monkeypatch.setenv("SAMPLE_NOTES_KEY", KEY)
    list_for_the_assistant(
        sources,
        local=entry_for(local, "stdio"),
        keyed=entry_for(keyed, "http", type="http", headers={"X-API-Key": "${SAMPLE_NOTES_KEY}"}),
        old=entry_for(old, "http", type="sse", headers=HEADERS),
        unwatched=entry_for(unwatched, "stdio"),
        lasthop={"command": sources.watcher.command[0], "args": ["mcp", "--person", "sample"]},
        socket={"type": "ws", "url": "ws://127.0.0.1:1"},
    )
    sources.start()

    for server in [local, keyed, old]:
        watch = sources.watch(server, tool="read_notes", every="1s", when={"added": True})
        server.write("notes", f"Buy milk\nRing {server.name}")
        subject = sources.mailbox.take()["Subject"]
        assert f"Ring {server.name}" in subject
        sources.assert_no_more_mail(watch, notices=1)

    assert unwatched.calls() == []
    log = sources.watcher.log.read_text()
    assert "socket cannot be used" in log and "stderr: Starting with …" in log
    sources.watcher.assert_never_logged(KEY)
    stored = b"".join(file.read_bytes() for file in sources.watcher.config.parent.iterdir())
    assert KEY.encode() not in stored
    listed = json.loads(sources.watcher.run("sources", "--json"))["sources"]
    assert [one["name"] for one in listed] == ["keyed", "local", "old", "unwatched", "socket"]


@pytest.mark.parametrize(
    ("script", "transport", "options"),
    [
        ("notes.py", "stdio", []),
        ("notes.py", "http", []),
        ("legacy_notes.mjs", "stdio", []),
        ("legacy_notes.mjs", "http", []),
        ("legacy_notes.mjs", "http", ["sse"]),
    ],
)
def test_a_resources_change_comes_by_subscription(
    sources: Sources, script: str, transport: Transport, options: list[str]
) -> None:
    server = notes_in(sources, "notes", script, *options)
    list_for_the_assistant(sources, notes=entry_for(server, transport, headers=HEADERS))
    sources.start()
    watch = sources.watch(server, resource=URI, every="1000d")
    assert sources.read(watch)["mode"] == "stream"

    # A reload leaves the subscription, and the command, as they are.
    sources.watcher.configure("limits", watches_per_person=5)
    eventually("the reload", lambda: "is reloaded" in sources.watcher.log.read_text())
    server.write("notes", "Buy milk\nWater the fern")

    mail = sources.mailbox.take()
    assert mail["Subject"] == "todo.md: added Water the fern"
    assert "Buy milk" not in text_of(mail)
    if script.startswith("legacy"):
        sources.watcher.request("DELETE", watch).raise_for_status()
        eventually("its end", lambda: server.calls() == ["start", "subscribe", "unsubscribe"])


def test_a_command_that_is_slow_to_start_is_given_the_time(sources: Sources) -> None:
    slow = {
        "python": notes_in(sources, "python", "notes.py", "17"),
        "installing": notes_in(sources, "installing", "legacy_notes.mjs", "32"),
    }
    list_for_the_assistant(sources, **{name: entry_for(it, "stdio") for name, it in slow.items()})
    sources.start()

    wishes = [sources.new_watch(server, {"resource": URI}) for server in slow.values()]
    for made in [sources.watcher.call("POST", "watches", wish) for wish in wishes]:
        sources.wait_for_state(f"watches/{made['id']}", "active")

    assert slow["installing"].calls().count("start") == 1
    assert "a check failed" not in sources.watcher.log.read_text()


def test_a_flood_on_stderr_is_capped_and_no_process_outlives_a_killed_watcher(
    sources: Sources,
) -> None:
    ids = sources.folder / "ids"
    script = f"trap '' TERM PIPE; sleep 600 & echo $$ $! > {ids}; yes | head -c 50000000 >&2; wait"
    sources.watcher.configure("sources", "hanging", command="sh", args=["-c", script])
    sources.start()
    wish = {"person": "sample", "source": "hanging", "tool": "status"}
    sources.watcher.call("POST", "watches", wish)
    eventually("the cap", lambda: "floods stderr" in sources.watcher.log.read_text())
    processes = [Path("/proc", number, "cmdline") for number in ids.read_text().split()]
    assert all(is_running(process) for process in processes)

    sources.watcher.kill()

    eventually("their end", lambda: not any(is_running(process) for process in processes))
    assert sources.watcher.log.stat().st_size < 50_000


def is_running(command_line: Path) -> bool:
    """That of a zombie is empty."""
    try:
        return bool(command_line.read_bytes())
    except OSError:
        return False
