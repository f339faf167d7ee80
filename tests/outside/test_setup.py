"""`lasthop setup`, in an empty home folder."""

import asyncio
import json
import os
import plistlib
import re
import signal
import subprocess
import sys
import tomllib
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pytest
from mcp import Client, StdioServerParameters

from endpoints import Ntfy
from programs import BINARIES, eventually, free_port, is_listening
from reader import REPOSITORY
from receivers import ADDRESS, Mailbox
from sources import Server

# It stands in for the machine's own, whose services a check must not touch.
SYSTEMCTL = """#!/bin/sh
echo "$@" >> "$HOME/systemctl-calls"
echo "Failed to connect to bus" >&2
exit 1
"""


class Home:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.path, self.stack, self.mailbox = folder / "home of 100%", stack, Mailbox()
        self.smtp_url, self.port = self.mailbox.open(stack), free_port()
        self.config = self.path / ".config/lasthop/lasthop.toml"
        self.program = [str(BINARIES / "lasthop")]
        self.path.mkdir()
        (programs := folder / "bin").mkdir()
        (programs / "systemctl").write_text(SYSTEMCTL)
        (programs / "systemctl").chmod(0o755)
        search_path = f"{programs}:{os.environ['PATH']}"
        self.environment = {"HOME": str(self.path), "PATH": search_path, "TZ": "Europe/Berlin"}

    def run(self, *arguments: str, answers: str = "") -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [*self.program, *arguments],
            input=answers,
            env=self.environment,
            cwd=self.path,
            capture_output=True,
            text=True,
        )
        for process in re.findall(r"runs as process (\d+)", done.stdout):
            self.stack.callback(os.kill, int(process), signal.SIGKILL)
        return done

    def set_up(self, *flags: str, answers: str = "") -> str:
        done = self.run("setup", "--listen", f"127.0.0.1:{self.port}", *flags, answers=answers)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def wish(self, entry: dict[str, Any], **wish: object) -> Any:
        async def ask() -> Any:
            async with Client(StdioServerParameters(**entry, env=self.environment)) as client:
                return (await client.call_tool("watch", wish)).structured_content

        return asyncio.run(ask())


@pytest.fixture
def home(tmp_path: Path, stack: ExitStack) -> Home:
    return Home(tmp_path, stack)


def test_from_the_wheel_setup_and_one_wish_give_a_notice(home: Home, tmp_path: Path) -> None:
    stripped = tmp_path / "lasthop"
    subprocess.run(["strip", "-o", stripped, BINARIES / "lasthop"], check=True)
    build = [REPOSITORY / "deploy/build-wheel", stripped, tmp_path]
    wheel = subprocess.check_output(build, text=True).strip()
    home.program = ["uvx", "--offline", "--python", sys.executable, "--from", wheel, "lasthop"]
    notes = Server(tmp_path / "notes", "legacy_notes.mjs")
    notes.write("notes", "Buy milk")
    entry = {"command": notes.command[0], "args": notes.command[1:], "env": notes.environment}
    claude = home.path / ".claude.json"
    claude.write_text(json.dumps({"numStartups": 3, "mcpServers": {"notes": entry}}, indent=2))

    closed_port = f"smtp://127.0.0.1:{free_port()}"
    answers = ["", "sample.citizen", ADDRESS, closed_port, home.smtp_url, "", "yse", "y"]
    said = home.set_up(answers="\n".join(answers) + "\n")

    assert "has these servers: notes" in said and "The test mail failed" in said
    assert home.mailbox.take()["Subject"] == "Test message from Lasthop"
    assert home.config.stat().st_mode & 0o777 == 0o600
    subprocess.run(["uv", "cache", "clean", "--force"], env=home.environment, check=True)
    settings = json.loads(claude.read_text())
    assert settings["numStartups"] == 3 and settings["mcpServers"]["notes"] == entry
    wish = {"source": "notes", "tool": "read_notes", "every": "1s", "label": "Notes"}
    assert home.wish(settings["mcpServers"]["lasthop"], **wish)["watch"]["state"] == "active"
    notes.write("notes", "Buy oat milk")
    assert home.mailbox.take()["Subject"] == "“Notes”: now Buy oat milk, was Buy milk"
    assert "read_notes" in home.run("watch", "list", "--person", "me").stdout


def test_flags_answer_every_question_and_a_second_run_changes_nothing(home: Home) -> None:
    cursor = home.path / ".cursor/mcp.json"
    cursor.parent.mkdir()
    cursor.write_text('{"mcpServers": {}}')
    flags = ["--yes", "--email", ADDRESS, "--smtp-url", home.smtp_url]

    said = home.set_up(*flags)

    assert is_listening(home.port) and cursor.read_text() == '{"mcpServers": {}}'
    assert json.loads(said[said.index("{") : said.rindex("}") + 1])["mcpServers"]["lasthop"]
    assert (home.path / "systemctl-calls").read_text() == "--user daemon-reload\n"
    unit = home.path / ".config/systemd/user/lasthop.service"
    subprocess.run(["systemd-analyze", "verify", unit], check=True)
    config = home.config.read_text() + "\n# Mine.\n"
    home.config.write_text(config)
    assert tomllib.loads(config)["mcp_servers"] == ["~/.cursor/mcp.json"]

    assert "stays as it is" in home.set_up(*flags, "--add-to", str(cursor))
    assert home.config.read_text() == config
    assert list(json.loads(cursor.read_text())["mcpServers"]) == ["lasthop"]


def test_a_failed_test_mail_or_a_no_leaves_the_config_as_it_was(home: Home) -> None:
    flags = ["--email", ADDRESS, "--no-service", "--smtp-url"]
    failed = home.run("setup", "--yes", *flags, f"smtp://127.0.0.1:{free_port()}")
    assert failed.returncode == 1 and not home.config.exists()
    assert "lasthop setup" in home.run("sources").stderr

    home.set_up("--yes", *flags, home.smtp_url)
    config = home.config.read_text()
    declined = home.run("setup", *flags, Mailbox().open(home.stack), answers="n\n")

    assert "nothing has been changed" in declined.stderr and home.config.read_text() == config


def test_setup_reaches_a_phone_with_no_mail_account_and_offers_what_is_on(
    home: Home, tmp_path: Path
) -> None:
    ntfy = Ntfy(tmp_path, home.stack)
    home.set_up("--yes", "--ntfy", "sample-topic", "--ntfy-url", ntfy.url)
    assert ntfy.messages("sample-topic", 1)[0]["title"] == "This is a test"

    with home.config.open("a") as config:
        config.write('[commands.desk]\nrun = ["touch", "ran"]\n')
    said = home.set_up("--no-service", answers="\nn\ny\n")

    assert "by the free app ntfy?" in said and "by the command desk?" in said
    eventually("the command", home.config.with_name("ran").exists)


def test_a_config_needs_no_key_but_its_port(home: Home, stack: ExitStack) -> None:
    (home.path / "lasthop.toml").write_text(f'listen = "127.0.0.1:{home.port}"')
    serve = stack.enter_context(subprocess.Popen([*home.program, "serve"], cwd=home.path))
    stack.callback(serve.kill)
    eventually("the service", lambda: is_listening(home.port))

    assert home.run("person", "set", "me").stdout.startswith(f"http://127.0.0.1:{home.port}/")
    assert "no channel is on" in home.run("check").stdout


def test_the_files_for_launchd_and_the_registry_are_valid(tmp_path: Path) -> None:
    agent = (REPOSITORY / "crates/lasthop-watcher/samples/lasthop.plist").read_bytes()
    assert plistlib.loads(agent)["ProgramArguments"][1:3] == ["serve", "--config"]

    server = json.loads((REPOSITORY / "server.json").read_text())
    version = subprocess.check_output([BINARIES / "lasthop", "--version"], text=True).split()[1]
    assert {server["version"], server["packages"][0]["version"]} == {version}
    lint = ["skillsaw", "lint", "--rule", "mcp-registry-server-json-valid", str(tmp_path)]
    for description, status in [(server["description"], 0), ("too long " * 20, 1)]:
        (tmp_path / "server.json").write_text(json.dumps(server | {"description": description}))
        assert subprocess.run(lint).returncode == status
